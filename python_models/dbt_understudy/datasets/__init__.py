"""A model's real rows in memory, with their individuals, their split and their parents."""
