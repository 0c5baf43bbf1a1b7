"""Personal numbers that carry a check digit, and so can be told from amounts and times of the same length."""

from collections.abc import Sequence
from importlib import import_module

# Modules of python-stdnum. Each is for a number that can be written in digits alone.
SCHEMES = (
    *("be.nn", "bg.egn", "br.cpf", "ca.sin", "ch.ssn", "cn.ric", "cz.rc", "de.idnr", "ee.ik", "fr.nir", "gb.nhs"),
    *("gr.amka", "hr.oib", "il.idnr", "in_.aadhaar", "nl.bsn", "no.fodselsnummer", "pl.pesel", "ro.cnp"),
    *("se.personnummer", "th.pin", "tr.tckimlik", "za.idnr", "luhn"),
)
MIN_DIGITS, MAX_DIGITS = 8, 18
TRIED, MAX_MISTYPED = 30, 0.1


def has_check_digits(codes: Sequence[str]) -> bool:
    """One number in ten passes a check by chance, so a dozen distinct ones are enough to tell."""
    tried = codes[:: len(codes) // TRIED + 1]
    width = max(map(len, tried))
    if not MIN_DIGITS <= width <= MAX_DIGITS:
        return False
    # A number has lost its leading zeros.
    padded = [code.zfill(width) for code in tried]
    schemes = (import_module(f"stdnum.{name}") for name in SCHEMES)
    return any(sum(not scheme.is_valid(code) for code in padded) <= MAX_MISTYPED * len(padded) for scheme in schemes)
