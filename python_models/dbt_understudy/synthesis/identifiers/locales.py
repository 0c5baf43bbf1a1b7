"""The names and streets of each language, and which language some real ones are in."""

import math
import re
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

DEFAULT = "en_US"
# The words that give a language's addresses away, and how it writes one. The default has Faker's street types.
STREETS: dict[str, tuple[str, tuple[str, ...]]] = {
    "de_DE": (r"stra(ß|ss)e\b|str\.|gasse\b|platz\b|allee\b", ("{first}-{last}-Straße {n}", "{first}-{last}-Weg {n}")),
    "fr_FR": (r"\b(rue|chemin|impasse|allée|quai)\b", ("{n} rue {first} {last}", "{n} avenue {first} {last}")),
    "es_ES": (r"\b(calle|paseo|carrera|camino|c/)", ("Calle {first} {last} {n}", "Avenida {first} {last} {n}")),
    "it_IT": (r"\b(via|viale|piazza|corso|vicolo)\b", ("Via {first} {last} {n}", "Piazza {first} {last} {n}")),
    "nl_NL": (r"(straat|laan|gracht|plein|kade)\b", ("{first} {last}straat {n}", "{first} {last}laan {n}")),
    "pt_BR": (r"\b(rua|travessa|praça|estrada)\b", ("Rua {first} {last}, {n}", "Avenida {first} {last}, {n}")),
    "pl_PL": (r"\b(ul\.|ulica|aleja|plac\b)", ("ul. {first} {last} {n}",)),
    "sv_SE": (r"(gatan|vägen|gränd)\b", ("{first} {last}s gata {n}", "{first} {last}s väg {n}")),
    "da_DK": (r"(vej|gade|stræde)\b", ("{first} {last}s Vej {n}", "{first} {last}s Gade {n}")),
    "no_NO": (r"(veien|vegen|gata|gate)\b \d", ("{first} {last}s vei {n}", "{first} {last}s gate {n}")),
    "fi_FI": (r"(katu|tie|kuja)\b \d", ("{first} {last} katu {n}",)),
    "tr_TR": (r"\b(sokak|sok\.|caddesi|cad\.|mah\.)", ("{first} {last} Sokak No: {n}",)),
    "ru_RU": (r"ул\.|улица|проспект", ("ул. {first} {last}, д. {n}",)),
}
OTHERS = ("cs_CZ", "el_GR", "en_IN", "hu_HU", "id_ID", "ja_JP", "ko_KR", "ro_RO", "sw", "uk_UA", "zh_CN", "ar_AA")
MIN_STREET_SHARE = 0.25
# The chance of a name that is on no list, and how many nats a row another language must gain on the default.
UNLISTED, MIN_LEAD = 1e-5, 0.2


class Names(NamedTuple):
    """Each has the women's, and then the men's. No first name is on both."""

    first: tuple[list[str], list[str]]
    last: tuple[list[str], list[str]]


@cache
def names_in(locale: str) -> Names:
    provider = import_module(f"faker.providers.person.{locale}").Provider

    def listed(*attributes: str) -> set[str]:
        found = next(filter(None, (getattr(provider, name, None) for name in attributes)))
        return {name for name in found if name.isalpha()}

    women, men = listed("first_names_female"), listed("first_names_male")
    hers, his = (sorted(listed(f"last_names_{sex}", "unisex_last_names", "last_names")) for sex in ("female", "male"))
    return Names((sorted(women - men), sorted(men - women)), (hers, his))


@cache
def folded(locale: str) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """Women's first names, men's, and last names, without their letter case."""
    (women, men), (hers, his) = names_in(locale)
    return (
        frozenset(map(str.casefold, women)),
        frozenset(map(str.casefold, men)),
        frozenset(map(str.casefold, hers + his)),
    )


def locale_of_names(first: Sequence[str], last: Sequence[str]) -> str:
    def likelihood(locale: str) -> float:
        women, men, surnames = folded(locale)
        sides = ((first, women | men), (last, surnames))
        total = sum(math.log((name in known) / len(known) + UNLISTED) for names, known in sides for name in names)
        return total / max(len(first) + len(last), 1) + MIN_LEAD * (locale == DEFAULT)

    return max((DEFAULT, *STREETS, *OTHERS), key=likelihood)


def locale_of_streets(addresses: Sequence[str]) -> str:
    counts = {
        locale: sum(bool(re.search(words, text, re.IGNORECASE)) for text in addresses)
        for locale, (words, _) in STREETS.items()
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > MIN_STREET_SHARE * len(addresses) else DEFAULT
