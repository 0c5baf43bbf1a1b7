"""Made-up names and addresses, put together from Faker's lists."""

import math
import string
from collections.abc import Sequence

import numpy as np
from faker.providers.address.en_US import Provider as Addresses
from faker.providers.person.en_US import Provider as People

from dbt_understudy.config.columns import Treatment
from dbt_understudy.synthesis.identifiers.locales import DEFAULT, STREETS, names_in
from dbt_understudy.tabular.values import Ints

_FIRST, _LAST = sorted(set(People.first_names)), sorted(set(People.last_names))
_RECIPES: dict[str, tuple[str, list[list[str]]]] = {
    "fake_first_name": ("{}", [_FIRST]),
    "fake_last_name": ("{}", [_LAST]),
    # The initial keeps a made-up name from being a common real one.
    "fake_full_name": ("{} {}. {}", [_FIRST, list(string.ascii_uppercase), _LAST]),
    "fake_address": ("{} {} {}", [list(map(str, range(1, 10_000))), _LAST, sorted(set(Addresses.street_suffixes))]),
    "fake_email": ("{}.{}", [[name.lower() for name in names] for names in (_FIRST, _LAST)]),
}


def draw_names(treatment: Treatment, locale: str, count: int, rng: np.random.Generator) -> list[str]:
    """Distinct for as long as the lists last."""
    if treatment == "fake_address" and locale != DEFAULT:
        names = names_in(locale)
        parts = (STREETS[locale][1], names.first[1], names.last[1], list(map(str, range(1, 200))))
        picked = zip(*_combinations(parts, count, rng), strict=True)
        return [form.format(first=first, last=last, n=number) for form, first, last, number in picked]
    template, lists = _RECIPES[treatment]
    return list(map(template.format, *_combinations(lists, count, rng)))


def distinct_picks(sizes: Sequence[int], count: int, rng: np.random.Generator) -> tuple[Ints, ...]:
    """A place in each of some lists. No combination repeats until all have been used."""
    numbers = np.resize(rng.choice(math.prod(sizes), min(count, math.prod(sizes)), replace=False), count)
    return np.unravel_index(numbers, sizes)


def _combinations(lists: Sequence[Sequence[str]], count: int, rng: np.random.Generator) -> list[list[str]]:
    picks = distinct_picks([len(words) for words in lists], count, rng)
    return [np.array(words, dtype=object)[pick].tolist() for words, pick in zip(lists, picks, strict=True)]
