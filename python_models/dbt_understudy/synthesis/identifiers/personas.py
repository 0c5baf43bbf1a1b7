"""One made-up person, whose name, user name and email agree with one another and with the row's sex."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.records import Record
from dbt_understudy.synthesis.identifiers.locales import names_in
from dbt_understudy.synthesis.identifiers.name_forms import NameForm, Parts
from dbt_understudy.synthesis.identifiers.names import distinct_picks
from dbt_understudy.synthesis.identifiers.stand_ins import Chunk, StandIns, deal, marker_of
from dbt_understudy.tabular.text_columns import places_in, with_column
from dbt_understudy.tabular.values import Ints


class SexLabels(Record):
    """The common labels of a column that go with women's names, and with men's."""

    column: str
    women: tuple[str, ...]
    men: tuple[str, ...]


class Persona(Record):
    forms: tuple[NameForm, ...]
    locale: str
    distinct_share: float
    # Whether all the rows of one individual or parent have the same one.
    is_constant: bool = False
    # The handles that differ between those rows all the same.
    varying: tuple[str, ...] = ()
    # Whether last names come in pairs, where a single one would too often make up a real person's whole name.
    has_double_names: bool = False
    # The first that tells a row's sex is heeded.
    sexes: tuple[SexLabels, ...] = ()
    # Among the rows whose sex none of those tells.
    share_of_men: float = 0.5
    # The owner's columns that name the same person.
    inherited: tuple[NameForm, ...] = ()


def with_persona(
    rows: pa.Table,
    persona: Persona,
    stand_ins: Mapping[str, tuple[ColumnPolicy, StandIns]],
    group: Ints,
    owners: pa.Table | None,
    rng: np.random.Generator,
    chunk: Chunk | None,
) -> pa.Table:
    """`group` numbers each row's individual or parent from 0, and `owners` has the row of each row's owner."""
    firsts, group = np.unique(group if persona.is_constant else np.arange(len(rows)), True, True)[1:]
    dealt = deal(persona.distinct_share, persona.forms[0].column, np.ones(len(firsts), dtype=bool), rng, chunk)
    (women, men), (hers, his) = names = names_in(persona.locale)
    sizes = [min(len(women), len(men)), *[min(len(hers), len(his))] * (1 + persona.has_double_names)]
    coin = (dealt.rng.random(len(dealt.serials)) < persona.share_of_men).astype(np.int64)[dealt.picks]
    first, *last = (pick[dealt.picks].tolist() for pick in distinct_picks(sizes, len(dealt.serials), dealt.rng))
    sexes = _sexes(rows.take(firsts), persona.sexes, coin).tolist()
    people = [
        (_spread(names.first[sex], given, sizes[0]), "-".join(_spread(names.last[sex], n, sizes[1]) for n in family))
        for sex, given, *family in zip(sexes, first, *last, strict=True)
    ]
    if owners is not None and persona.inherited:
        known = read_names(owners.take(firsts), persona.inherited)
        people = [(a.title() or c, b.title() or d) for (a, b), (c, d) in zip(known, people, strict=True)]

    for form in persona.forms:
        column, fitted = stand_ins[form.column]
        cells = pa.array([form.written(*person) for person in people], pa.string()).take(group)
        if form.is_handle:
            own = dealt._replace(picks=dealt.picks[group])
            if form.column in persona.varying:
                own = deal(fitted.distinct_share, form.column, np.ones(len(rows), dtype=bool), rng, chunk)
            serials, marker = (
                pa.array(own.serials.start + 1 + own.picks).cast(pa.string()),
                marker_of(column, fitted.marker),
            )
            ending = (serials, marker) if column.treatment == "fake_email" else ("_", marker, serials)
            cells = pc.binary_join_element_wise(cells, *ending, "")
        if form.title:
            cells = pc.coalesce(pc.binary_join_element_wise(rows[form.title], cells, " "), cells)
        rows = with_column(rows, form.column, pc.if_else(pc.is_valid(rows[form.column]), cells, None))
    return rows


def read_names(rows: pa.Table, forms: Sequence[NameForm]) -> list[Parts]:
    """Each part comes from the first column that has it."""
    readings = ([form.read(text) for text in rows[form.column].to_pylist()] for form in forms)
    return [
        (next(filter(None, firsts), ""), next(filter(None, lasts), ""))
        for firsts, lasts in (zip(*row, strict=True) for row in zip(*readings, strict=True))
    ]


def _spread(names: Sequence[str], pick: int, size: int) -> str:
    """The lists are in order, so picks that fit the shorter are spread over the whole of the longer."""
    return names[pick * len(names) // size]


def _sexes(rows: pa.Table, telling: Sequence[SexLabels], otherwise: Ints) -> Ints:
    """0 for a woman, and 1 for a man."""
    for labels in reversed(telling):
        place = places_in(rows[labels.column], pa.chunked_array([labels.women + labels.men], pa.string()))
        otherwise = np.where(place < 0, otherwise, place >= len(labels.women))
    return otherwise
