"""Brings a stored generator's JSON up to the present format."""

from typing import Any

Json = dict[str, Any]


def upgraded(stored: Json) -> Json:
    """Formats 2 and 3 have other names for the parts, and keep formulas and orderings apart."""
    if stored["format"] > 3:
        return stored
    relational = stored["kinship"]
    timing = relational["timing"]
    relational |= {
        "counts": relational["counts"] and _spec(relational["counts"]),
        "timing": timing and _without(timing, "blueprint") | {"spec": _spec(timing["blueprint"])},
        "others": [other | {"counts": _spec(other["counts"])} for other in relational["others"]],
    }
    spec = _spec(stored["blueprint"])
    spec["patterns"] += [{"kind": "group_constant", "column": name} for name in relational["steady"]]
    spec["patterns"] += [
        {"kind": "parent_copy", "column": name, "parent_column": parent_column}
        for name, parent_column in relational["copies"].items()
    ]
    return stored | {"spec": spec, "relational": _without(relational, "steady", "copies")}


def _spec(old: Json) -> Json:
    rules = old["rules"]
    formulas = [
        _without(formula, "is_found", "is_offset")
        | {"kind": "offset" if formula["is_offset"] else "sum" if formula["is_found"] else "declared_formula"}
        for formula in rules["formulas"]
    ]
    return _without(old, "links", "rules") | {
        "codecs": [_without(codec, "rhythm") | {"seasonality": codec["rhythm"]} for codec in old["codecs"]],
        "dependencies": old["links"],
        "patterns": [*formulas, *(ordering | {"kind": "ordering"} for ordering in rules["orderings"])],
        "constraints": rules["constraints"],
    }


def _without(record: Json, *names: str) -> Json:
    return {name: value for name, value in record.items() if name not in names}
