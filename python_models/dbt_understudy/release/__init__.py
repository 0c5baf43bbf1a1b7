"""Writing gated marts to `release/`."""
