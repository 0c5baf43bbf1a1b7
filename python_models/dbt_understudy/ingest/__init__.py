"""Reads users' files and data frames as DuckDB relations."""
