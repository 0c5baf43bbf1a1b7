"""Finds the identifiers, the individuals and the groups from a table's values."""
