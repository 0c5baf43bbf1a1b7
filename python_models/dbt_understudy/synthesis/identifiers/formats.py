"""The format of an identifying code, narrowed to a range that no real code is in.

Only what many individuals' codes share is kept. Skipping over real codes one by one would reveal them.
"""

import itertools
import math
import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from dbt_understudy.records import Record
from dbt_understudy.synthesis.identifiers.real_codes import RealCodes
from dbt_understudy.tabular.sql import literal
from dbt_understudy.tabular.values import Ints

MAX_FORMATS, MAX_LENGTH = 6, 100
MIN_SHARE = 0.02
COVERAGE = 0.95
# A range is reserved only where this share of such ranges are free, so that its being free says next to nothing.
MIN_FREE_SHARE = 0.3
_CLASSES = (string.digits, string.ascii_lowercase, string.ascii_uppercase)
_IPV4 = re.compile(r"\d{1,3}(\.\d{1,3}){3}")
# Addresses from 240.0.0.0 up are reserved, and belong to nobody.
_RESERVED_IPV4 = ["2", "4", string.digits, *[".", "1", string.digits, string.digits] * 3]


class Format(Record):
    """The characters that each place may hold. Where more room is needed, the last free place repeats."""

    places: list[str]
    share: float

    @property
    def room(self) -> int:
        return _room(self.places)

    def draw(self, count: int, rng: np.random.Generator, first: int = 0, total: int = 0) -> list[str]:
        """Distinct codes, which are the `count` from `first` on among `total`."""
        places, total = self.places, max(total, count)
        while _room(places) < total:
            places = _widened(places)
        # The last places spell distinct numbers. Any before them are more than a 64-bit number can count.
        counted = next(start for start in itertools.count() if _room(places[start:]) < 2**62)
        numbers = spread(_room(places[counted:]), first, count, total, rng)
        letters = np.empty((count, len(places)), dtype="U1")
        for place in reversed(range(len(places))):
            alphabet = np.array(list(places[place]))
            numbers, pick = np.divmod(numbers, len(alphabet))
            letters[:, place] = alphabet[pick if place >= counted else rng.integers(len(alphabet), size=count)]
        return list(letters.view(f"U{len(places)}").ravel().tolist())


def spread(room: int, first: int, count: int, total: int, rng: np.random.Generator) -> Ints:
    """Each of `total` serial numbers has its own stretch of the room, so chunks need not know one another's picks."""
    stride = room // max(total, 1)
    return (first + rng.permutation(count)) * stride + rng.integers(stride, size=count)


def fit_formats(sample: Sequence[str], real: RealCodes, minimum: int, rng: np.random.Generator) -> list[Format]:
    """`sample` holds distinct codes of distinct individuals, and `real` every code in the column."""
    # Formats differ in their punctuation, so two of them never spell the same code.
    groups = defaultdict(list)
    for code in map(str.strip, sample):
        groups[re.sub(r"[^\W_]+", "a", code)].append(code)
    common = [group for group in groups.values() if len(group) >= max(minimum, MIN_SHARE * len(sample))]
    found = []
    for group in sorted(common, key=len, reverse=True)[:MAX_FORMATS]:
        needed = math.ceil(real.distinct * len(group) / len(sample))
        reserved = (_reserve(places, real, needed, rng) for places in _options(group, minimum))
        if places := next(filter(None, reserved), None):
            found.append((places, len(group)))
    return [Format(places=places, share=round(size / sum(size for _, size in found), 2)) for places, size in found]


def _options(codes: list[str], minimum: int) -> Iterator[list[str]]:
    """Formats from the closest fit to ever wider ones."""
    layouts = [re.sub(r"[^\W_]", "a", code) for code in codes]
    layout, count = Counter(layouts).most_common(1)[0]
    if count < minimum or not 0 < len(layout) <= MAX_LENGTH or "\0" in layout:
        return
    if _IPV4.fullmatch(codes[0]):
        yield _RESERVED_IPV4
    seen = [Counter(place) for place in zip(*itertools.compress(codes, map(layout.__eq__, layouts)), strict=True)]
    tight = ["".join(sorted(c for c, n in place.items() if n >= minimum)) for place in seen]
    tight = [
        letters if sum(map(place.__getitem__, letters)) >= COVERAGE * count else ""
        for letters, place in zip(tight, seen, strict=True)
    ]
    varied = "".join(
        itertools.chain.from_iterable(place for letters, place in zip(tight, seen, strict=True) if len(letters) != 1)
    )
    is_hex = set(varied) <= set(string.hexdigits)
    loose = list(tight)
    for word in re.finditer("a+", layout):
        is_fixed = all(len(letters) == 1 for letters in tight[word.start() : word.end()])
        for place in range(*word.span()):
            # A leading zero is a place not yet used. A fixed word or letter is a label.
            if not is_fixed and (len(tight[place]) != 1 or tight[place].isdigit()):
                loose[place] = _classes(seen[place], minimum, is_hex)
    tight = [letters or wide for letters, wide in zip(tight, loose, strict=True)]
    if _room(tight) == 1:
        return
    yield tight
    yield loose
    while len(tight) < MAX_LENGTH:
        tight = _widened(tight)
        yield tight


def _classes(seen: Counter[str], minimum: int, is_hex: bool) -> str:
    counts = {letters: sum(map(seen.__getitem__, letters)) for letters in _CLASSES}
    alphabet = "".join(letters for letters, count in counts.items() if count >= minimum) or max(
        counts, key=counts.__getitem__
    )
    return "".join(c for c in alphabet if c in string.hexdigits or not is_hex)


def _reserve(places: list[str], real: RealCodes, needed: int, rng: np.random.Generator) -> list[str] | None:
    """Fixes the fewest leading places that set the format apart from every real code, however far it widens."""
    last = _last_free(places)
    pattern = "".join(
        "[" + "".join(f"\\x{{{ord(c):x}}}" for c in letters + letters.lower()) + ("]+" if place == last else "]")
        for place, letters in enumerate(places)
    )
    alike = real.like(pattern)
    for fixed in range(last + 1):
        if _room(places[fixed:]) < needed:
            break
        taken = alike.mapped(f"left(x, {fixed})")
        if taken.distinct <= (1 - MIN_FREE_SHARE) * _room(["".join({*letters.lower()}) for letters in places[:fixed]]):
            while True:
                prefix = [letters[rng.integers(len(letters))] for letters in places[:fixed]]
                if not taken.has(f"x = {literal(''.join(prefix).lower())}"):
                    return prefix + places[fixed:]
    return None


def _room(places: Sequence[str]) -> int:
    return math.prod(map(len, places))


def _last_free(places: Sequence[str]) -> int:
    return max(place for place, letters in enumerate(places) if len(letters) > 1)


def _widened(places: list[str]) -> list[str]:
    last = _last_free(places)
    return [*places[: last + 1], *places[last:]]
