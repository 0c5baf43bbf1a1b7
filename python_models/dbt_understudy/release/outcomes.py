"""The outcomes of `verify` as text, JSON or JUnit XML."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from xml.etree import ElementTree

from dbt_understudy.release.verify import Outcome


def has_passed(outcomes: Sequence[Outcome]) -> bool:
    return all(outcome.status != "fail" for outcome in outcomes)


def as_text(name: str, outcomes: Sequence[Outcome]) -> str:
    lines = [f"{outcome.status:<8} {outcome.name:<14} {outcome.message}" for outcome in outcomes]
    return "\n".join([*lines, f"{name} {'is verified' if has_passed(outcomes) else 'FAILS verification'}."])


def as_json(name: str, outcomes: Sequence[Outcome]) -> str:
    return json.dumps({"mart": name, "passed": has_passed(outcomes), "checks": list(map(asdict, outcomes))}, indent=1)


def as_junit(name: str, outcomes: Sequence[Outcome]) -> str:
    statuses = [outcome.status for outcome in outcomes]
    counts = {"tests": len(statuses), "failures": statuses.count("fail"), "skipped": statuses.count("skipped")}
    suite = ElementTree.Element("testsuite", {key: str(count) for key, count in counts.items()}, name=name)
    for outcome in outcomes:
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=outcome.name)
        if outcome.status != "pass":
            ElementTree.SubElement(case, "failure" if outcome.status == "fail" else "skipped", message=outcome.message)
    # A column's name can hold control characters, and XML cannot.
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "?", ElementTree.tostring(suite, "unicode"))


FORMATS = {"text": as_text, "json": as_json, "junit": as_junit}
