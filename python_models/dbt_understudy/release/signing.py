"""Ed25519 signatures on receipts."""

import os
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key

from dbt_understudy.errors import UnderstudyError

VARIABLE = "UNDERSTUDY_SIGNING_KEY"
# A signature on a receipt can pass for nothing else that the key signs.
_CONTEXT = b"dbt-understudy receipt "


def signing_key() -> Ed25519PrivateKey | None:
    if VARIABLE not in os.environ:
        return None
    try:
        key = load_pem_private_key(_pem(os.environ[VARIABLE]), password=None)
    except (OSError, ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise UnderstudyError(
            f"{VARIABLE}: this is neither an unencrypted Ed25519 key in PEM nor the path of one. "
            "Make one with `openssl genpkey -algorithm ed25519`."
        )
    return key


def public_key(given: str) -> Ed25519PublicKey:
    try:
        key = load_pem_public_key(_pem(given))
    except (OSError, ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise UnderstudyError(
            "--public-key: this is neither an Ed25519 public key in PEM nor the path of one. "
            "Get it from the signing key with `openssl pkey -pubout`."
        )
    return key


def sign(key: Ed25519PrivateKey | None, digest: str) -> str | None:
    return key.sign(_CONTEXT + digest.encode()).hex() if key else None


def is_signed_by(key: Ed25519PublicKey, digest: str, signature: str) -> bool:
    try:
        key.verify(bytes.fromhex(signature), _CONTEXT + digest.encode())
    except (InvalidSignature, ValueError):
        return False
    return True


def _pem(given: str) -> bytes:
    return given.encode() if "-----BEGIN" in given else Path(given).read_bytes()
