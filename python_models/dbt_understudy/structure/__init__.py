"""Learns a table's structure: its people, its keys, the formats of its values and the patterns in its rows."""
