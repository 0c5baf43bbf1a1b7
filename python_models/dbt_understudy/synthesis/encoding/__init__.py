"""Turns values into modes that a network can learn and that reveal nobody, and back."""
