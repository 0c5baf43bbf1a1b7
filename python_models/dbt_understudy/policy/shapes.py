"""What a sample of values looks like: emails, cards, names, coordinates."""

import re
from collections.abc import Sequence
from functools import cache
from importlib import import_module

from dbt_understudy.policy.taxonomy import categories, word_set

_LOCALES = (
    "en",
    "en_US",
    "en_GB",
    "en_IN",
    "en_KE",
    "en_NG",
    "de_DE",
    "es_ES",
    "fr_FR",
    "it_IT",
    "nl_NL",
    "pl_PL",
    "pt_BR",
    "sw",
)
_NAME = r"(?:(?:Mr|Mrs|Ms|Dr)\.? )?[^\W\d_](?:[^\W\d_]|['\u2019.-])*(?:,? [^\W\d_](?:[^\W\d_]|['\u2019.-])*){0,3}"
# A name with one of these is a firm's.
_FIRM = frozenset(
    re.findall(
        r"\S+",
        "ltd limited llc llp inc plc corp corporation co company group holdings gmbh ag sarl srl bv and & sons "
        "brothers partners trust foundation bank university hospital school council association",
    )
)
_PLACE = (
    r"(?i)^(north|south|east|west|new|port|lake|fort|saint|st\.?|san|bad) \w"
    r"|\w{3}(ville|town|burgh?|borough|mouth|port|shire|chester|haven|side|stadt?|furt|dorf)$"
)
# One label, such as "Labour" among costs, can be chance.
MIN_LABELS = 2


def text_shares(sample: Sequence[str]) -> dict[str, float]:
    """The share of the values that look like each category."""
    shares = {name: _share([bool(pattern.fullmatch(v)) for v in sample]) for name, pattern in _patterns().items()}
    shares["account_number"] = max(shares["account_number"], card_share(sample))
    for name, pattern in _labels().items():
        hits = [bool(pattern.search(value)) for value in sample]
        shares[name] = max(shares.get(name, 0), _share(hits) if sum(hits) >= MIN_LABELS else 0)
    shares["health"] = max(shares["health"], _undotted_icd_share(sample))
    given, family = _known_names()
    parts = [
        re.findall(r"\w+", value.lower()) for value in sample if re.fullmatch(_NAME, value) and not _is_a_firm(value)
    ]
    shares["things"] = _share([_is_a_firm(value) or _is_a_thing(value) for value in sample])
    # A few labels, such as Rose, Violet and Amber, can all be names by chance.
    if len(sample) >= 8:
        shares["full_name"] = sum(len(p) > 1 and bool(given & {*p[:2]}) for p in parts) / len(sample)
        shares["given_and_family"] = _share([_is_given_and_family(value) for value in sample])
        shares["first_name"] = sum(len(p) == 1 and p[0] in given for p in parts) / len(sample)
        shares["last_name"] = sum(len(p) == 1 and p[0] in family for p in parts) / len(sample)
    return shares


def card_share(sample: Sequence[str]) -> float:
    return _share([_is_card(re.sub("[ -]", "", value)) for value in sample])


def zip_share(sample: Sequence[str]) -> float:
    return _share([bool(re.fullmatch(r"[0-9]{5}(-[0-9]{4})?", value)) for value in sample])


def could_be_degrees(sample: Sequence[str]) -> bool:
    """Numbers given to ten metres or better, within one country's reach, and not mere shares or scores."""
    if len(sample) < 20 or _share([bool(re.fullmatch(r"-?\d{1,3}\.\d{4,8}", value)) for value in sample]) < 0.8:
        return False
    degrees = [float(value) for value in sample]
    spread, size = max(degrees) - min(degrees), max(map(abs, degrees))
    return 1 < size <= 180 and spread <= 60 and (spread < size / 2 or min(degrees) < 0)


def _share(hits: Sequence[bool]) -> float:
    return sum(hits) / max(len(hits), 1)


def _is_card(digits: str) -> bool:
    """Luhn's check."""
    if not re.fullmatch(r"[2-6][0-9]{12,18}", digits):
        return False
    return sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits))) % 10 == 0


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {name: re.compile("|".join(category.values)) for name, category in categories().items() if category.values}


@cache
def _known_names() -> tuple[frozenset[str], frozenset[str]]:
    providers = [import_module(f"faker.providers.person.{locale}").Provider for locale in _LOCALES]
    given, family = (
        frozenset(name.lower() for provider in providers for name in getattr(provider, kind))
        for kind in ("first_names", "last_names")
    )
    return given, family


@cache
def _labels() -> dict[str, re.Pattern[str]]:
    return {
        name: re.compile("|".join([rf"\b(?:{'|'.join(category.labels)})\b", *category.stems]), re.IGNORECASE)
        for name, category in categories().items()
        if category.labels
    }


def _undotted_icd_share(sample: Sequence[str]) -> float:
    """Seats and shelves run through the alphabet from A. Diagnoses are scattered over its chapters."""
    codes = [value for value in sample if re.fullmatch(r"[A-TV-Z][0-9]{2}[0-9]{0,2}", value)]
    chapters = {code[0] for code in codes}
    return (
        len(codes) / len(sample)
        if len(chapters) >= 3 and len(chapters & set("EFIJKMNRZ")) >= 0.6 * len(chapters)
        else 0
    )


def _is_a_firm(value: str) -> bool:
    return bool(_FIRM & {*re.findall(r"\w+|&", value.lower())})


def _is_a_thing(value: str) -> bool:
    """A place, or plain words. A name that is merely unknown may be a person's, so that is no evidence."""
    words, (given, family) = re.findall(r"[^\W\d_]+", value.lower()), _known_names()
    if re.search(_PLACE, value) and value.lower() not in family:
        return True
    return any(word in _plain_words() and word not in given and word not in family for word in words)


def _is_given_and_family(value: str) -> bool:
    """In either order, as in "Given Family" and "Family, Given"."""
    words, (given, family) = value.lower().replace(",", "").split(), _known_names()
    if len(words) < 2 or _is_a_firm(value):
        return False
    first, last = words[::-1][:: len(words) - 1] if "," in value else words[:: len(words) - 1]
    return first in given and last in family


@cache
def _plain_words() -> frozenset[str]:
    common = import_module("faker.providers.lorem.en_US").Provider.word_list
    return frozenset(word for word in (*common, *word_set("ordinary")) if len(word) > 3)
