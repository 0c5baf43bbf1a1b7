"""Checks of synthetic rows against real ones. Nothing here knows how the rows were made."""
