"""Exact patterns in the rows. Each kind has one file, which finds it, encodes it and restores it."""
