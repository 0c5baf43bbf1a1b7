"""Cells that hold several values: lists, structs, JSON and multi-select text."""
