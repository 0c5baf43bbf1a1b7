"""Finds which columns name the same person, how each spells the name, and which labels tell the person's sex."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.datasets.source import Source
from dbt_understudy.synthesis.identifiers.locales import folded, locale_of_names
from dbt_understudy.synthesis.identifiers.name_forms import (
    FIRST,
    FULL_FORMS,
    HANDLE_FORMS,
    LAST,
    WITH_INITIAL,
    Case,
    NameForm,
    Parts,
    plain_letters,
)
from dbt_understudy.synthesis.identifiers.personas import Persona, SexLabels, read_names
from dbt_understudy.synthesis.identifiers.stand_ins import StandIns
from dbt_understudy.tabular.rarity import SURELY_SHOWN, first_rows
from dbt_understudy.tabular.text_columns import beside, take

SAMPLE_ROWS, MAX_COLUMNS, MAX_LABELS = 1_000, 24, 12
MIN_AGREEING, MIN_SAME_SEX, FEWEST_LISTED = 0.5, 0.85, 100
# The most that a made-up whole name may be a real person's, by chance. An initial makes that so many times less.
MAX_CHANCE, INITIALS = 0.01, 10
_NAMES = {"fake_full_name": FULL_FORMS[0], "fake_first_name": FIRST, "fake_last_name": LAST}
_WORDS = (re.compile(r"(?i)f|female|woman|mrs\.?|ms\.?|miss"), re.compile(r"(?i)m|male|man|mr\.?"))


def fit_personas(
    source: Source,
    stand_ins: Mapping[str, StandIns],
    constants: Container[str],
    apart: Container[str],
    rng: np.random.Generator,
) -> list[Persona]:
    """`constants` are the same in all of one individual's rows. The columns `apart` keep their own stand-ins."""
    own = [c for c in source.columns if c.column in stand_ins and c.column not in apart and c.data_type == "VARCHAR"]
    places = rng.permutation(np.flatnonzero(source.training))
    places = places[first_rows(source.person[places])][:SAMPLE_ROWS]
    rows, inherited = source.rows.take(places), list[ColumnPolicy]()
    if owner := source.owner:
        inherited = [c for c in owner.real.columns if c.treatment in (*_NAMES, "fake_email") and not c.is_key]
        rows = beside(rows, take(owner.real.rows.select([c.column for c in inherited]), owner.row[places]))
    people = _people(rows, [column for column in (*inherited, *own) if column.treatment in _NAMES][:MAX_COLUMNS])
    for column in [c for c in (*inherited, *own) if c.treatment in ("fake_email", "fake_code")][:MAX_COLUMNS]:
        _add_handle(rows, column, people)

    personas, names = [], {column.column for column in own}
    for found in people:
        if not (forms := [form for form in found if form.column in names]) or all(form.is_handle for form in found):
            continue
        is_constant = any(form.column in constants for form in forms)
        varying = [form.column for form in forms if is_constant and form.is_handle and form.column not in constants]
        parts = read_names(rows, found)
        locale = locale_of_names(*([name for name in side if name] for side in zip(*parts, strict=True)))
        sexes = tuple(_sex_labels(rows, source.columns, parts, locale, is_only=len(people) == 1))
        share = max(stand_ins[form.column].distinct_share for form in forms if form.column not in varying)
        if {FIRST, LAST} >= {form.template for form in forms} and len(forms) > 1:
            share = max(share, len(set(parts)) / len(parts))
        forms = [_with_title(rows, form, sexes) for form in forms]
        if has_initial := {form.template for form in found if not form.is_handle} == {FULL_FORMS[0]}:
            forms = [form if form.is_handle else form.model_copy(update={"template": WITH_INITIAL}) for form in forms]
        chance = _chance(parts, locale, share * len(source.prepared or ())) / (INITIALS if has_initial else 1)
        personas.append(
            Persona(
                forms=tuple(forms),
                locale=locale,
                distinct_share=share,
                is_constant=is_constant,
                varying=tuple(varying),
                has_double_names=chance > MAX_CHANCE,
                sexes=sexes,
                share_of_men=_share_of_men(parts, locale),
                inherited=tuple(form for form in found if form.column not in names),
            )
        )
    return personas


def _people(rows: pa.Table, columns: Sequence[ColumnPolicy]) -> list[list[NameForm]]:
    """A column joins the person whose name it has. A first and a last name that join nobody are one person's."""
    people: list[list[NameForm]] = []
    for column in sorted(columns, key=lambda column: column.treatment != "fake_full_name"):
        form = _name_form(rows[column.column].drop_null().to_pylist(), column)
        parts = read_names(rows, [form])
        same = (known for known in people if _agreement(read_names(rows, known), parts) >= MIN_AGREEING)
        halves = (known for known in people if {f.template for f in known} ^ {form.template} == {FIRST, LAST})
        if joined := next(same, None) or next(halves, None):
            joined.append(form)
        else:
            people.append([form])
    return people


def _name_form(texts: Sequence[str], column: ColumnPolicy) -> NameForm:
    form = NameForm(column=column.column, template=_NAMES[column.treatment], case=_case(texts))
    if column.treatment != "fake_full_name":
        return form
    usual, comma, reversed_, joined = (form.model_copy(update={"template": template}) for template in FULL_FORMS)
    if 2 * sum("," in text for text in texts) > len(texts):
        return comma
    if 2 * sum(" " not in text and text[:1] > "\u2e80" for text in texts) > len(texts):
        return joined
    first, last = ([usual.read(text)[side] for text in texts] for side in (0, 1))

    def listed(first: Sequence[str], last: Sequence[str]) -> int:
        women, men, surnames = folded(locale_of_names(first, last))
        return sum(name in women or name in men for name in first) + sum(name in surnames for name in last)

    return reversed_ if listed(last, first) > 1.2 * listed(first, last) else usual


def _add_handle(rows: pa.Table, column: ColumnPolicy, people: list[list[NameForm]]) -> None:
    """An email that spells no name at all is given the first person's."""
    texts, is_email = rows[column.column].to_pylist(), column.treatment == "fake_email"
    stems = [re.sub(r"[\W\d_]*(@.*)?$", "", (text or "").casefold()) for text in texts]
    forms = [NameForm(column=column.column, template=one, case="lower", is_handle=True) for one in HANDLE_FORMS]
    for known in people:
        named = [
            (parts, stem) for parts, stem in zip(read_names(rows, known), stems, strict=True) if stem and any(parts)
        ]
        hits = [sum(form.written(*parts) == stem for parts, stem in named) for form in forms]
        inside = sum(any(len(part) > 2 and plain_letters(part) in stem for part in parts) for parts, stem in named)
        if named and max(*hits, inside) >= MIN_AGREEING * len(named):
            known.append(forms[int(np.argmax(hits))])
            return
    if is_email and 2 * sum(all(forms[0].read(text)) for text in texts) > sum(map(bool, texts)):
        people.append([forms[0]])
    elif is_email and people and not any(form.is_handle for form in people[0]):
        people[0].append(forms[0])


def _agreement(known: Sequence[Parts], others: Sequence[Parts]) -> float:
    """A family shares its last name, so both parts must agree where both are there."""
    compared = [[a == b for a, b in zip(*pair, strict=True) if a and b] for pair in zip(known, others, strict=True)]
    return sum(all(same) for same in compared if same) / max(sum(map(bool, compared)), 1)


def _case(texts: Sequence[str]) -> Case:
    upper, lower = (2 * sum(map(test, texts)) > len(texts) for test in (str.isupper, str.islower))
    return "upper" if upper else "lower" if lower else "listed"


def _sex_labels(
    rows: pa.Table, columns: Sequence[ColumnPolicy], names: Sequence[Parts], locale: str, *, is_only: bool
) -> Iterator[SexLabels]:
    """By the first names that each label goes with. Where the row names one person, by the label's own word too."""
    women, men, _ = folded(locale)
    sexes = [0 if first in women else 1 if first in men else None for first, _ in names]
    for column in (column for column in columns if column.treatment == "synthesise"):
        if len(rows[column.column].unique()) > MAX_LABELS:
            continue
        labels, least = rows[column.column].to_pylist(), SURELY_SHOWN * column.min_individuals
        held, sides = Counter(zip(labels, sexes, strict=True)), (list[str](), list[str]())
        for label in (label for label, count in Counter(labels).items() if label is not None and count >= least):
            known = held[label, 0] + held[label, 1]
            for sex, side in enumerate(sides):
                is_usual = known >= least and held[label, sex] >= MIN_SAME_SEX * known
                is_usual &= not (column.counted_by or _WORDS[1 - sex].fullmatch(label))
                if is_usual or (is_only and _WORDS[sex].fullmatch(label)):
                    side.append(label)
        if all(sides):
            yield SexLabels(column=column.column, women=tuple(sides[0]), men=tuple(sides[1]))


def _share_of_men(names: Sequence[Parts], locale: str) -> float:
    """In tenths, and even where few names are on the lists."""
    women, men = (sum(first in listed for first, _ in names) for listed in folded(locale)[:2])
    return round(men / (women + men), 1) if women + men >= FEWEST_LISTED else 0.5


def _with_title(rows: pa.Table, form: NameForm, sexes: Sequence[SexLabels]) -> NameForm:
    for labels in sexes if form.template == FULL_FORMS[0] else ():
        pairs = zip(rows[labels.column].to_pylist(), rows[form.column].to_pylist(), strict=True)
        if sum(bool(title and name and name.startswith(f"{title} ")) for title, name in pairs) > len(rows) / 2:
            return form.model_copy(update={"title": labels.column})
    return form


def _chance(names: Sequence[Parts], locale: str, distinct: float) -> float:
    """That a first and a last name from the lists are those of one of so many real people."""
    women, men, surnames = folded(locale)
    whole = set(names)
    listed = sum((first in women or first in men) and last in surnames for first, last in whole) / len(whole)
    # Where the sample's names repeat, the table has hardly any others.
    distinct = len(whole) if 2 * len(whole) < len(names) else distinct
    return listed * distinct / (len(women | men) * len(surnames))
