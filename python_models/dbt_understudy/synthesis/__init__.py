"""Fitting a generator to real rows, and drawing synthetic ones."""
