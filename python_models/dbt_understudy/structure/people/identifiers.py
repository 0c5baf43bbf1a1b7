"""Tells identifiers from labels and amounts by their values alone."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dbt_understudy.structure.people.check_digits import MIN_DIGITS, has_check_digits
from dbt_understudy.structure.people.sample import USUAL, Sample
from dbt_understudy.tabular.sql import is_instant

Look = Literal[
    "national_id",  # It has check digits.
    "opaque",  # A long or sparse code.
    "serial",  # Numbers that were handed out one after another. Counts and scores can look the same.
    "short_code",
    "words",
    "amount",  # Or a date that falls anywhere, as a birth date does.
    "calendar",  # Dates that follow one another.
    "place",
]
# With no more values than this, a column is a list of labels, whatever they look like.
MAX_LABELS = 12
LOOKED_AT, MIN_SHARE = 300, 0.8
MIN_CODE_DIGITS, MIN_CODE_LENGTH = 4, 6
# Numbers are sparse when they fill under a quarter of a range this long, and serial when they fill half of theirs.
MIN_SPARSE_RANGE, MAX_SPARSE_FILL, MIN_SERIAL_FILL = 5_000, 0.25, 0.5
# A count would start near 0, and an age or a score under the first of these. From the second on, it can only be an id.
SERIAL_STARTS = 100, 100_000
MAX_CORRELATION, MIN_AMONG_BLANKS = 0.1, 100
# The share of rows that a placeholder may have before its rows would be missed.
MAX_PLACEHOLDERS = 0.05
# Birth dates span this many days at least, and half of them come before the year 2000.
BIRTH_SPAN, BIRTH_MEDIAN = 15 * 365, 30 * 365
_POSTCODE = re.compile(r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|\d{5}-\d{4}|[A-Z]\d[A-Z] \d[A-Z]\d|\d{4} [A-Z]{2}")
_DIAGNOSIS = re.compile(r"[A-Z]\d[\dA-Z](\.?[\dA-Z]{1,4})?|[EV]\d{2,3}\.\d{1,2}")
_DIGITS = r"(\d{1,3}([.,]\d{3})*|\d+)"
_AMOUNT = re.compile(
    rf"[-+]?([$€£¥] ?)?-?{_DIGITS}[.,]\d+( ?[%€£$]| [a-z]{{1,4}})?|-?[$€£¥] ?{_DIGITS}|-?{_DIGITS} ?[%€£$]"
    r"|\d\d?:\d\d(:\d\d)?( ?[AP]M)?",
    re.I,
)
_RANGE = re.compile(r"\D{0,2}[\d,.]*[05]k? ?(-|to) ?\D?[\d,.]*[0459]k?\D{0,2}")
_WHOLE, _WITH_A_DIGIT = re.compile(r"[1-9][0-9]{0,37}|0"), re.compile(r"\S*\d\S*")


def look_of(sample: Sample, column: int) -> Look:
    clue, values = sample.clues[column], sample.values[column]
    if len(values) < 2:
        return "words"
    if is_instant(clue.data_type):
        return "calendar" if _is_regular(values) and not are_births(sample, column) else "amount"
    if clue.meaning == "place":
        return "place"
    if sample.is_number(column):
        look = _number_look(sample, column, values)
        return "short_code" if look == "amount" and clue.meaning == "thing" else look
    texts = [text.strip() for text in values[:: len(values) // LOOKED_AT + 1]]
    if _most(_POSTCODE, texts):
        return "place"
    if clue.holds_dates:
        return "calendar" if _is_crowded(texts, clue.counts.distinct) else "amount"
    if _most(_WHOLE, texts, 0.98):
        numbers = sorted({int(text) for text in values if _WHOLE.fullmatch(text.strip())})
        return _number_look(sample, column, np.array(numbers, dtype=object if numbers[-1] >= 2**63 else np.int64))
    return _text_look(texts, clue.counts.distinct)


def are_births(sample: Sample, column: int) -> bool:
    """Whether these look like the birth dates of grown people."""
    days = sample.values[column]
    if not is_instant(sample.clues[column].data_type) or len(days) < 2:
        return False
    is_spread = days[-1] - days[0] > BIRTH_SPAN and np.median(days) < BIRTH_MEDIAN and not (days % 1).any()
    # A long daily or monthly series has no gaps at all.
    return bool(is_spread and np.mean(np.diff(days) <= 1.15 * np.diff(days).min()) < 0.97)


def has_placeholder(sample: Sample, column: int) -> bool:
    """Whether many rows have a value unlike the codes, such as 0 or "guest". Those rows are not one busy person's."""
    counts, values = sample.counts[column], sample.values[column]
    if len(values) <= MAX_LABELS or counts.max() <= MAX_PLACEHOLDERS * counts.sum():
        return False
    # A serial's first number may be a busy person's, but hardly of so many rows.
    commonest, is_huge = values[counts.argmax()], counts.max() > USUAL * counts.sum()
    if sample.is_number(column):
        is_first = commonest == 0 and values[1] == 1 and not is_huge
        return bool(commonest <= 0 and not is_first) or set(str(int(commonest))) == {"9"}
    lengths = {len(text) for text in values[counts < counts.max() / 4] if any(map(str.isdigit, text))}
    is_filler = not set("12345678") & set(commonest) and (is_huge or not any(map(str.isdigit, commonest)))
    return bool(lengths) and (len(commonest) not in lengths or is_filler)


def _number_look(sample: Sample, column: int, values: NDArray[Any]) -> Look:
    clue = sample.clues[column]
    if len(values) <= MAX_LABELS or (values.dtype.kind == "f" and (values % 1).any()):
        return "amount"
    # A placeholder at either end, such as -1 or 99999999, does not stretch the range.
    inner = values[len(values) // 100 + 1 : -(len(values) // 100 + 1)]
    low, high = int(inner[0]), int(inner[-1])
    fill = clue.counts.distinct / (high - low + 1)
    is_round, is_long = np.mean(inner % 5 == 0) > 0.6, high - low >= MIN_SPARSE_RANGE
    could_be_checked = is_long and not is_round and low > 0 and high >= 10 ** (MIN_DIGITS - 1)
    if could_be_checked and has_check_digits([str(int(number)) for number in inner[:: len(inner) // LOOKED_AT + 1]]):
        return "national_id"
    if clue.holds_dates and not (is_long and fill >= MIN_SERIAL_FILL and high > 10**9):
        return "calendar" if _is_regular(values) else "amount"
    if is_round or clue.meaning == "attribute":
        return "amount"
    if fill >= MIN_SERIAL_FILL:
        if low < 0 or 2 < values[0] < SERIAL_STARTS[0] or not _is_flat(sample, column):
            return "amount"
        return "opaque" if low >= SERIAL_STARTS[1] else "serial"
    if low >= 10 ** (MIN_DIGITS - 1) and len(str(low)) == len(str(high)) and not _predicts(sample, column):
        return "opaque"
    # A few scattered amounts among zeros or NULLs can look even by chance.
    is_heaped = 2 * sample.counts[column].max() > sample.counts[column].sum() or not clue.is_mostly_filled
    is_heaped &= len(values) < MIN_AMONG_BLANKS
    is_sparse = is_long and fill <= MAX_SPARSE_FILL and (low >= 0 or high > 2**30) and not is_heaped
    return "opaque" if is_sparse and _is_even(inner) and not _predicts(sample, column) else "amount"


def _text_look(texts: Sequence[str], distinct: int) -> Look:
    if _most(_AMOUNT, texts):
        return "amount"
    # One letter and a number is a serial. Diagnoses begin with many letters, or have a point.
    is_diagnosis = len({text[:1] for text in texts}) > 4 or sum("." in text for text in texts) > len(texts) / 5
    if (is_diagnosis and _most(_DIAGNOSIS, texts, 0.9) and not _has_one_length(texts)) or _most(_RANGE, texts):
        return "words"
    digits = [re.sub(r"[ ./-]", "", text) for text in texts]
    if distinct > MAX_LABELS and all(map(str.isdecimal, digits)) and has_check_digits(digits):
        return "national_id"
    if sum(map(_is_long_code, texts)) >= MIN_SHARE * len(texts) or _are_random_letters(texts):
        return "opaque"
    numbered = [found for text in texts if (found := re.fullmatch(r"(\D*)(\d+)", text))]
    if len(numbered) >= MIN_SHARE * len(texts) and len({found[1] for found in numbered}) == 1:
        return "serial"
    return "short_code" if _most(_WITH_A_DIGIT, texts) else "words"


def _is_long_code(text: str) -> bool:
    """Words with a number among them, such as "Class of 2019", are no code."""
    digits = sum(map(str.isdigit, text))
    if " " in text and re.search(r"[^\W\d_][a-z]{2}", text):
        return digits >= MIN_CODE_LENGTH and len(text.split()) == 2
    is_mixed = len(text) >= MIN_CODE_LENGTH and len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", text)) >= 2
    return (digits >= MIN_CODE_DIGITS and len(text) > MIN_CODE_DIGITS) or is_mixed


def _are_random_letters(texts: Sequence[str]) -> bool:
    """Words differ in length and are a third vowels. Booking references and tokens are neither."""
    letters = "".join(texts).lower()
    if len(texts) <= MAX_LABELS or not (letters.isascii() and letters.isalnum()):
        return False
    return _has_one_length(texts) and sum(map(letters.count, "aeiou")) < 0.28 * sum(map(str.isalpha, letters))


def _has_one_length(texts: Sequence[str]) -> bool:
    [(length, count)] = Counter(map(len, texts)).most_common(1)
    return length >= MIN_CODE_LENGTH and count >= 0.95 * len(texts)


def _most(pattern: re.Pattern[str], texts: Sequence[str], share: float = MIN_SHARE) -> bool:
    return sum(bool(pattern.fullmatch(text)) for text in texts) >= share * len(texts)


def _is_even(values: NDArray[Any]) -> bool:
    """Kolmogorov's test of distinct values in order against an even spread, at about one in a thousand."""
    numbers = values.astype(np.float64)
    places = (numbers - numbers[0]) / max(numbers[-1] - numbers[0], 1)
    noise = len(places) ** -0.5
    # A bell's few values can pass that test, and still lie too near their middle.
    is_wide = places.std() >= 12**-0.5 - 0.01 - 0.4 * noise
    return bool(is_wide and np.abs(places - np.linspace(0, 1, len(places))).max() <= 0.03 + 1.95 * noise)


def _is_flat(sample: Sample, column: int) -> bool:
    """Whether every stretch of the values has about as many rows each. A count or a score has a peak."""
    counts = np.minimum(sample.counts[column], np.quantile(sample.counts[column], 0.95))
    means = [part.mean() for part in np.array_split(counts, 4)]
    return bool(max(means) <= 2 * min(means))


def _predicts(sample: Sample, column: int) -> bool:
    """Whether its size says something about another column. An id's may about a date, or about another id."""
    others = [
        place
        for place, clue in enumerate(sample.clues)
        if place != column and not (clue.holds_dates or clue.is_identifier or clue.is_key)
    ]
    trials = [min(len(sample.values[column]), int(sample.counts[place].sum()), 2_000) for place in others]
    return bool((sample.correlations(column, others) > MAX_CORRELATION + 4 / np.sqrt(np.clip(trials, 1, None))).any())


def _is_regular(values: NDArray[Any]) -> bool:
    """Whether most dates are a day, a week or a month after the one before."""
    gaps = np.diff(values).astype(np.float64)
    return bool(np.mean(gaps <= 1.15 * np.quantile(gaps, 0.1)) >= 0.5)


def _is_crowded(texts: Sequence[str], distinct: int) -> bool:
    """The same for dates as text in any format: whether they fill half of the years that they name."""
    years = {year for text in texts for year in re.findall(r"(?:19|20)\d\d", text)[:1]}
    return len(years) <= 3 or distinct >= 180 * len(years)
