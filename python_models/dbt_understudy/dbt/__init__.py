"""The user's dbt project: reading its manifest, and writing the generated files."""
