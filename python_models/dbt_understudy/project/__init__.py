"""Making and syncing the user's dbt project."""
