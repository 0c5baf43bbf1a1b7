"""What a table's values show of its structure: which columns are identifiers, and whose rows they are."""
