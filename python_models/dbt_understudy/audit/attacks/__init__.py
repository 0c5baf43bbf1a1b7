"""Attacks on the synthetic rows. Each is aimed at members and at held-out people alike, and only the excess counts."""
