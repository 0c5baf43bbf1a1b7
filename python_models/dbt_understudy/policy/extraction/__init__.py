"""From sentences to clauses, with spaCy's tags and dependency parse."""
