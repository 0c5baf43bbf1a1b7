"""Keys and foreign keys: proposing them, reading the declared ones, and arranging related tables."""
