"""Checks that the synthetic rows are like the real ones."""
