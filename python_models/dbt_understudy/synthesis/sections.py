"""Cuts a wide table's columns into sections, each of which a network takes as a whole."""

import numpy as np

from dbt_understudy.tabular.values import Ints

# Columns are compared with one another only within a section, which keeps the cost linear in columns.
SECTION_COLUMNS = 96


def sections(columns: int) -> list[Ints]:
    return np.array_split(np.arange(columns), -(-columns // SECTION_COLUMNS))
