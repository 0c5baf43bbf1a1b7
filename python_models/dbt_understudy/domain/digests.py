"""Content digests of configuration."""

import hashlib
import json


def digest(value: object) -> str:
    """SHA-256 of anything JSON can hold. Unkeyed: real rows go through `Secret` instead."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
