"""Made-up names and addresses, put together from Faker's lists."""

import math
import string

import numpy as np
from faker.providers.address.en_US import Provider as Addresses
from faker.providers.person.en_US import Provider as People

from dbt_understudy.config.columns import Treatment

_FIRST, _LAST = sorted(set(People.first_names)), sorted(set(People.last_names))
_RECIPES: dict[str, tuple[str, list[list[str]]]] = {
    "fake_first_name": ("{}", [_FIRST]),
    "fake_last_name": ("{}", [_LAST]),
    # The initial keeps a made-up name from being a common real one.
    "fake_full_name": ("{} {}. {}", [_FIRST, list(string.ascii_uppercase), _LAST]),
    "fake_address": ("{} {} {}", [list(map(str, range(1, 10_000))), _LAST, sorted(set(Addresses.street_suffixes))]),
    "fake_email": ("{}.{}", [[name.lower() for name in names] for names in (_FIRST, _LAST)]),
}


def draw_names(treatment: Treatment, count: int, rng: np.random.Generator) -> list[str]:
    """Distinct for as long as the lists last."""
    template, lists = _RECIPES[treatment]
    sizes = [len(words) for words in lists]
    numbers = np.resize(rng.choice(math.prod(sizes), min(count, math.prod(sizes)), replace=False), count)
    picks = (
        np.array(words, dtype=object)[pick] for words, pick in zip(lists, np.unravel_index(numbers, sizes), strict=True)
    )
    return list(map(template.format, *picks))
