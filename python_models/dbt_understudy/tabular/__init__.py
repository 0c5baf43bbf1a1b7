"""Tables and their values: DuckDB's types, codes, rarity and t-closeness. Nothing here knows of settings."""
