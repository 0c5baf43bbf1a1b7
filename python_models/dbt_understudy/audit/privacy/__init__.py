"""Checks that the synthetic rows give nobody away. An attack aims at members and held-out people alike."""
