"""How official codes are issued: their check digits, and the ranges that go to nobody."""

import re
import string
from collections.abc import Callable, Sequence
from importlib import import_module

import numpy as np

from dbt_understudy.structure.people.check_digits import MAX_MISTYPED, MIN_DIGITS, SCHEMES, TRIED

_SCHEMES = ("iban", *SCHEMES, "ean", "verhoeff")
FEWEST_CODES, TRIAL_CODES, MAX_NARROWINGS = 12, 300, 12
# By a code's scheme, or "phone", and its digits and letters: how a code that is issued to nobody begins. A dot is free.
_UNISSUED = (
    ("gb.nhs", r"\d{10}", "999"),  # For testing.
    ("luhn", r"\d{13,19}", "9999"),  # A card of the country 999, which there is not.
    ("iban", r"[A-Z]{2}\d+", "....000"),  # No bank's code begins so.
    ("iban", r"[A-Z]{2}\d\d[A-Z]{4}\w+", "....ZZZZ"),
    ("phone", r"07\d{9}", "07700900"),  # Ofcom keeps these for drama.
    ("phone", r"447\d{9}", "447700900"),
    ("phone", r"[2-9]\d{9}", "...55501"),  # North America keeps these for fiction.
    ("phone", r"1[2-9]\d{9}", "1...55501"),
)
_SOCIAL_SECURITY = re.compile(r"\d{3}-\d\d-\d{4}")


def bare(code: str) -> str:
    return re.sub(r"[\W_]", "", code)


def scheme_of(codes: Sequence[str]) -> str:
    """The check that nearly all these distinct codes pass, if there is one."""
    tried = [bare(code) for code in codes[:TRIED]]
    if len(tried) < FEWEST_CODES or min(map(len, tried)) < MIN_DIGITS:
        return ""
    failures = ((name, sum(not _validator(name)(code) for code in tried)) for name in _SCHEMES)
    return next((name for name, count in failures if count <= MAX_MISTYPED * len(tried)), "")


def check_places(places: Sequence[str], scheme: str) -> list[int]:
    """Two places are left for the check, since no single digit completes some numbers."""
    digits = [place for place, letters in enumerate(places) if letters.isdigit()]
    return digits[:2] if scheme == "iban" else digits[-2:]


def completed(code: str, places: Sequence[int], scheme: str) -> str:
    """With the first digits at these two places that pass the check."""
    (first, second), is_valid = places, _validator(scheme)
    head, middle, tail = code[:first], code[first + 1 : second], code[second + 1 :]
    if scheme == "iban":
        return head + str(import_module("stdnum.iban").calc_check_digits(bare(code))) + tail
    start = sum(map(ord, code))
    tried = (f"{head}{(start + n) % 10}{middle}{digit}{tail}" for n in range(10) for digit in string.digits)
    return next((one for one in tried if is_valid(bare(one))), code)


def completable(places: Sequence[str], checked: Sequence[int], scheme: str, rng: np.random.Generator) -> list[str]:
    """Drops the digits that keep codes from passing, such as the 3 that would begin a 39th day of birth."""
    places, is_valid = list(places), _validator(scheme)
    for _ in range(MAX_NARROWINGS):
        letters = np.array([rng.choice(list(choices), TRIAL_CODES) for choices in places])
        fails = np.array([not is_valid(bare(completed("".join(code), checked, scheme))) for code in letters.T])
        blame = {
            (place, letter): (fails[line == letter] - fails.mean()).sum() / (line == letter).sum() ** 0.5
            for place, line in enumerate(letters)
            for letter in np.unique(line).tolist()
            if place not in checked and len(places[place]) > 1
        }
        place, letter = max(blame, key=blame.__getitem__, default=(0, ""))
        # Some schemes fail a share of all numbers, for which no digit is to blame.
        if not letter or blame[place, letter] <= 3.5 * fails.std():
            break
        places[place] = places[place].replace(letter, "")
    return places


def unissued(places: Sequence[str], example: str, kind: str) -> list[str] | None:
    """The format, narrowed to codes that are issued to nobody. `kind` is a scheme, or "phone"."""
    beginnings = (start for name, shape, start in _UNISSUED if name == kind and re.fullmatch(shape, bare(example)))
    beginning = "666" if kind != "phone" and _SOCIAL_SECURITY.fullmatch(example) else next(beginnings, "")
    fixed = dict(zip((n for n, letters in enumerate(places) if letters.isalnum()), beginning, strict=False))
    narrowed = [letters if fixed.get(n, ".") == "." else fixed[n] for n, letters in enumerate(places)]
    return narrowed if beginning else None


def _validator(scheme: str) -> Callable[[str], bool]:
    """Of an IBAN, only its own check is kept, and not those of the account number within it."""
    is_valid: Callable[..., bool] = import_module(f"stdnum.{scheme}").is_valid
    return (lambda code: is_valid(code, check_country=False)) if scheme == "iban" else is_valid
