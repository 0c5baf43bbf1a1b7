"""Makes drawn rows keep the user's constraints and the table's patterns."""
