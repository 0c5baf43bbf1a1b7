"""A sample's columns, sorted into amounts, places and codes by how their values look."""

import numpy as np

from dbt_understudy.datasets.limits import MIN_INDIVIDUALS
from dbt_understudy.structure.people.identifiers import look_of
from dbt_understudy.structure.people.sample import ABSENT, Sample
from dbt_understudy.tabular.values import Ints, Mask


class Survey:
    """Columns are given by their places."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.clues = sample, sample.clues
        self.looks = [look_of(sample, column) for column in range(len(sample.clues))]
        self.distinct: Ints = np.array([clue.counts.distinct for clue in sample.clues])
        # The fewest holders that any column asks for.
        self.minimum = min(clue.minimum for clue in sample.clues)
        self.is_amount: Mask = np.equal(self.looks, "amount") & ~np.array([clue.is_identifier for clue in self.clues])
        self.is_place: Mask = np.equal(self.looks, "place")

    def is_opaque(self, column: int) -> bool:
        return self.looks[column] in ("opaque", "national_id") and not self.clues[column].is_cleared

    def is_sparse(self, column: int) -> bool:
        """Whether it is an amount with far more room than values. Counts and small codes fill theirs."""
        values = self.sample.values[column]
        if not self.is_amount[column] or len(values) < 2:
            return False
        if not self.sample.is_number(column):
            return max(map(len, values)) > 3
        return bool((values % 1).any() or float(values[-1]) - float(values[0]) > 10 * self.distinct[column])

    def may_be_an_id(self, column: int) -> bool:
        """Whether an amount might be an unevenly spread id: it has many sparse whole numbers, which are not round."""
        values = self.sample.values[column]
        if not (self.is_sparse(column) and self.sample.is_number(column)) or self.distinct[column] < MIN_INDIVIDUALS:
            return False
        return not (values % 1).any() and bool(np.mean(values % 5 == 0) < 0.5)

    def is_mostly_repeated(self, column: int) -> bool:
        clue = self.clues[column]
        return 2 * clue.counts.distinct < clue.counts.present and clue.is_mostly_filled

    def rows_by(self, key: tuple[int, ...]) -> Ints:
        """Numbers the rows that share these columns. A zero is nobody's amount, so its rows are `ABSENT`."""
        rows, first = self.sample.key(key), key[0]
        if self.is_amount[first] and self.sample.is_number(first) and not self.clues[first].holds_dates:
            rows[np.append(self.sample.values[first] == 0, False)[self.sample.ranks[:, first]]] = ABSENT
        return rows
