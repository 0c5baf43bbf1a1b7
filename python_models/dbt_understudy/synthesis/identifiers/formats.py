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
from dbt_understudy.synthesis.identifiers.issuing import check_places, completable, completed, scheme_of, unissued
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
    # The check that its codes pass, and the two places that are worked out for that.
    scheme: str = ""
    checked: tuple[int, ...] = ()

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
        codes = list(letters.view(f"U{len(places)}").ravel().tolist())
        # A code that has outgrown its format is no longer one of the scheme's.
        is_checked = self.checked and len(places) == len(self.places)
        return [completed(code, self.checked, self.scheme) for code in codes] if is_checked else codes


def draw_codes(formats: Sequence[Format], serials: range, total: int, rng: np.random.Generator) -> list[str]:
    """Distinct codes for some of `total` serial numbers, with each format's share."""
    shares = np.array([form.share for form in formats])
    # How many of the serial numbers up to each mark fall to each format. The first takes what rounding leaves.
    marks = np.array([serials.start, serials.stop, total])
    reached = np.outer(shares / shares.sum(), marks).astype(np.int64)
    reached[0] += marks - reached.sum(0)
    parts = zip(formats, reached.tolist(), strict=True)
    return [code for form, (low, high, most) in parts for code in form.draw(high - low, rng, low, max(most, high))]


def spread(room: int, first: int, count: int, total: int, rng: np.random.Generator) -> Ints:
    """Each of `total` serial numbers has its own stretch of the room, so chunks need not know one another's picks."""
    stride = room // max(total, 1)
    return (first + rng.permutation(count)) * stride + rng.integers(stride, size=count)


def fit_formats(
    sample: Sequence[str], real: RealCodes, minimum: int, rng: np.random.Generator, *, is_phone: bool = False
) -> list[Format]:
    """`sample` holds distinct codes of distinct individuals, and `real` every code in the column."""
    # Formats differ in their punctuation, so two of them never spell the same code.
    groups = defaultdict(list)
    for code in map(str.strip, sample):
        groups[re.sub(r"[^\W_]+", "a", code)].append(code)
    common = [group for group in groups.values() if len(group) >= max(minimum, MIN_SHARE * len(sample))]
    found = []
    for group in sorted(common, key=len, reverse=True)[:MAX_FORMATS]:
        needed = math.ceil(real.distinct * len(group) / len(sample))
        scheme = "" if is_phone else scheme_of(group)
        for places in _options(group, minimum, "phone" if is_phone else scheme):
            checked = check_places(places, scheme) if scheme and len(places) in map(len, group) else []
            usable = completable(places, checked, scheme, rng) if checked else places
            if reserved := _reserve(usable, checked, real, needed, rng):
                found.append((Format(places=reserved, share=0, scheme=scheme, checked=tuple(checked)), len(group)))
                break
    total = sum(size for _, size in found)
    return [form.model_copy(update={"share": round(size / total, 2)}) for form, size in found]


def _options(codes: list[str], minimum: int, kind: str) -> Iterator[list[str]]:
    """Formats from the closest fit to ever wider ones, after any that is issued to nobody."""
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
    if nobodys := unissued(tight, codes[layouts.index(layout)], kind):
        yield nobodys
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


def _reserve(
    places: list[str], checked: Sequence[int], real: RealCodes, needed: int, rng: np.random.Generator
) -> list[str] | None:
    """Fixes the fewest leading places that set the format apart from every real code, however far it widens.

    The `checked` places may come to hold any digit, so they give no room, and set nothing apart.
    """
    free = ["0" if place in checked else letters for place, letters in enumerate(places)]
    if _room(free) == 1:
        return None
    places = [string.digits if place in checked else letters for place, letters in enumerate(places)]
    last = _last_free(free)
    pattern = "".join(
        "[" + "".join(f"\\x{{{ord(c):x}}}" for c in letters + letters.lower()) + ("]+" if place == last else "]")
        for place, letters in enumerate(places)
    )
    alike = real.like(pattern)
    for place in checked:
        alike = alike.mapped(f"left(x, {place}) || '0' || x[{place + 2}:]")
    for fixed in range(last + 1):
        if _room(free[fixed:]) < needed:
            break
        taken = alike.mapped(f"left(x, {fixed})")
        if taken.distinct <= (1 - MIN_FREE_SHARE) * _room(["".join({*letters.lower()}) for letters in free[:fixed]]):
            while True:
                prefix = [letters[rng.integers(len(letters))] for letters in free[:fixed]]
                if not taken.has(f"x = {literal(''.join(prefix).lower())}"):
                    return prefix + free[fixed:]
    return None


def _room(places: Sequence[str]) -> int:
    return math.prod(map(len, places))


def _last_free(places: Sequence[str]) -> int:
    return max(place for place, letters in enumerate(places) if len(letters) > 1)


def _widened(places: list[str]) -> list[str]:
    last = _last_free(places)
    return [*places[: last + 1], *places[last:]]
