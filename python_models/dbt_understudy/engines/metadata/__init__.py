"""The `metadata` engine: rows from what the project declares, and from no real data."""
