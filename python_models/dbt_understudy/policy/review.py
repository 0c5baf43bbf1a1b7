"""The committed record of which readings of a document a person has accepted."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from pydantic import ValidationError

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.policy.rules import Rule
from dbt_understudy.records import Record
from dbt_understudy.storage.digests import digest
from dbt_understudy.storage.files import write_whole
from dbt_understudy.storage.layout import Layout


class Acceptance(Record):
    rule_id: str
    document: str
    location: str
    # For whoever reads the pull request.
    sentence: str
    # Of the clause, its context and what was made of them.
    digest: str
    by: str
    on: date


class Review(Record):
    format: Literal[1] = 1
    accepted: tuple[Acceptance, ...] = ()

    @classmethod
    def read(cls, layout: Layout) -> "Review":
        path = layout.review
        try:
            return cls.model_validate_json(path.read_text("utf-8-sig")) if path.exists() else cls()
        except (ValidationError, UnicodeError):
            raise UnderstudyError(
                f"{path.name}: the file is damaged, or is from a later version. Restore it from git, or upgrade. After "
                "a merge, keep the acceptances of both sides."
            ) from None

    def write(self, layout: Layout) -> None:
        write_whole(layout.review, f"{self.model_dump_json(indent=1)}\n".encode())

    def applied_to(self, rules: Sequence[Rule]) -> list[Rule]:
        signed = {(entry.rule_id, entry.digest): f"{entry.by}, {entry.on}" for entry in self.accepted}
        ids = {entry.rule_id for entry in self.accepted}
        return [
            rule.model_copy(update={"accepted_by": signed.get((rule.id, _digest(rule)), "")})
            if rule.id in ids
            else rule
            for rule in rules
        ]

    def has_lapsed(self, rule: Rule) -> bool:
        return not rule.accepted_by and any(entry.rule_id == rule.id for entry in self.accepted)

    def with_accepted(self, chosen: Sequence[Rule], rules: Sequence[Rule], by: str, on: date) -> "Review":
        """Drops the acceptances that no longer match any of the `rules`."""
        current = {(rule.id, _digest(rule)) for rule in rules}
        kept = [entry for entry in self.accepted if (entry.rule_id, entry.digest) in current]
        added = [
            Acceptance(
                rule_id=rule.id,
                document=rule.document,
                location=rule.clause.location,
                sentence=rule.clause.sentence,
                digest=_digest(rule),
                by=by,
                on=on,
            )
            for rule in chosen
        ]
        return Review(accepted=(*kept, *added))


def _digest(rule: Rule) -> str:
    """Renumbering and rewrapping change nothing."""
    clause = rule.clause
    reading = [clause.meaning, rule.sensitivity, clause.is_repealed, sorted(clause.overrides), rule.problem]
    return digest([clause.sentence, clause.context, reading])[:20]
