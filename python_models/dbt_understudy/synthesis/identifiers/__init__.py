"""Made-up values for identifiers and free text."""
