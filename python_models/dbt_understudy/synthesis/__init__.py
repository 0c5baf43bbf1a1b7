"""What every engine shares: encoding, stand-ins, constraints, related rows and sampling."""
