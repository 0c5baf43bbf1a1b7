"""Paths, atomic files, digests and the project secret."""
