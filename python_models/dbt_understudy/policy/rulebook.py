"""Loads the rules of packs and documents. A document is parsed once for each content."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from dbt_understudy.errors import Problems, UnderstudyError, refuse
from dbt_understudy.extras import require_extra
from dbt_understudy.policy.effects import to_rule
from dbt_understudy.policy.files import BUILT_IN, policy_files
from dbt_understudy.policy.packs import read_pack
from dbt_understudy.policy.review import Review
from dbt_understudy.policy.rules import Clause, Rule
from dbt_understudy.storage.digests import digest, file_digest, folder_digest
from dbt_understudy.storage.files import write_whole
from dbt_understudy.storage.layout import Layout

_CLAUSES = TypeAdapter(list[Clause])


def load_rules(files: Sequence[Path], cache: Path) -> list[Rule]:
    rules, problems = list[Rule](), Problems()
    for path in files:
        with problems.caught():
            is_pack = path.suffix.lower() in (".yml", ".yaml")
            found = read_pack(path) if is_pack else [to_rule(clause, path.name) for clause in _clauses(path, cache)]
            if not found:
                raise UnderstudyError(
                    f"{path.name}: it has no rules: nothing in it says what must, may or must not be done. "
                    "Check that it is the right file, or remove it."
                )
            rules += found
    problems.refuse()
    said: dict[str, str] = {}
    refuse(
        [
            f'policy_rules/{rule.document}: another rule has the id "{rule.clause.rule_id}". Give each its own.'
            for rule in rules
            if said.setdefault(rule.clause.rule_id, meaning := _meaning(rule)) != meaning
        ]
    )
    return rules


def _meaning(rule: Rule) -> str:
    """Two copies of one policy share their ids, and that is no conflict."""
    return repr((rule.clause, rule.sensitivity, rule.scope.words)) if rule.is_from_pack else ""


def _clauses(path: Path, cache: Path) -> list[Clause]:
    key = digest(
        [
            file_digest(path),
            path.suffix.lower(),
            folder_digest(Path(__file__).parent),
            [file_digest(words) for words in sorted(BUILT_IN.glob("*.yml"))],
        ]
    )
    stored = cache / f"{key}.json"
    # A damaged file is made again.
    with suppress(FileNotFoundError, ValidationError):
        return _CLAUSES.validate_json(stored.read_bytes())
    require_extra("documents", f"{path.name}: reading a policy document")
    from dbt_understudy.policy.documents.read import read_document
    from dbt_understudy.policy.extraction.extract import extract

    clauses = extract(read_document(path))
    write_whole(stored, _CLAUSES.dump_json(clauses))
    return clauses


def project_rules(layout: Layout) -> list[Rule]:
    """With the acceptances that still hold."""
    return Review.read(layout).applied_to(load_rules(policy_files(layout), layout.policy_cache))
