"""The engines, each in a folder, behind one interface and one registry."""
