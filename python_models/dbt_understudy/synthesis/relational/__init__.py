"""Rows that hang together: children of a parent, and one individual's rows in time order."""
