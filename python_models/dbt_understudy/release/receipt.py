"""`receipt.json`: binds a release's rows, schema, policy, thresholds, checks and versions.

Nothing in it is a digest of real rows, and its figures are rounded, so no real row can be confirmed from it.
"""

from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, Field, ValidationError

from dbt_understudy.audit.registry import CHECKS
from dbt_understudy.audit.result import AuditResult
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.privacy import Privacy
from dbt_understudy.config.settings import Assessment
from dbt_understudy.records import Record
from dbt_understudy.release.parquet import DATA
from dbt_understudy.release.signing import sign, signing_key
from dbt_understudy.storage.digests import digest, file_digest
from dbt_understudy.storage.layout import mart_name

RECEIPT, CONTRACT, REPORT = "receipt.json", "datacontract.yaml", "report.html"
# It describes other marts too, so no one receipt binds it.
RELATED = "related.html"
BOUND_FILES = (DATA, CONTRACT, REPORT)
_PACKAGES = ("dbt-understudy", "dbt-core", "dbt-duckdb", "duckdb", "torch", "scikit-learn")
SCORES = {
    "detector_auc": ("detector_below", "auc"),
    "dependence_lost": ("dependence_kept", "share_lost"),
    "utility": ("utility_above", "mean"),
    "membership_auc": ("membership_below", "auc"),
    "inference_excess": ("attack_accuracy_below", "mean_learned_excess"),
}


class Tally(Record):
    findings: int
    passed: int


class Receipt(Record):
    format: Literal[2, 3] = 3
    mart: str
    release: str
    released_at: AwareDatetime
    # False for a table that is declared public.
    synthetic: bool = True
    rows: int
    rows_fingerprint: str
    policy_hash: str
    policy_documents: list[str]
    engine: str
    columns: list[ColumnPolicy]
    checks: dict[str, Tally]
    scores: dict[str, float | None]
    versions: dict[str, str]
    files: dict[str, str]
    # The fingerprint of the rows of each mart that these rows join to.
    parents: dict[str, str] = Field(default_factory=dict)
    real_data_used: bool = True
    privacy: Privacy | None = None
    # Of everything above. The signature is on this.
    digest: str = ""
    signature: str | None = None

    def content_digest(self) -> str:
        # Only what the file itself holds, so that a field added by a later version leaves older digests alone.
        return digest(self.model_dump(mode="json", exclude={"digest", "signature"}, exclude_unset=True))

    def sealed(self) -> "Receipt":
        whole = Receipt.model_validate(self.model_dump())
        return whole.model_copy(
            update={"digest": whole.content_digest(), "signature": sign(signing_key(), whole.content_digest())}
        )


def release_id(result: AuditResult) -> str:
    """The same for the same rows under the same terms, whenever and wherever they are built."""
    terms = result.model_dump(mode="json", exclude={"findings", "plot_data", "settings", "engine_description"})
    assessment = result.settings.model_dump(mode="json", include=set(Assessment.model_fields))
    return digest([terms, assessment, result.settings.purpose, result.settings.target, list(CHECKS)])[:16]


def new_receipt(result: AuditResult, at: datetime, folder: Path) -> Receipt:
    statuses = {check: [f["status"] for f in result.findings if f["check"] == check] for check in CHECKS}
    distances = [f["value"] for f in result.findings if f["measure"] in ("ks", "total_variation")]
    scores = {name: (result.figure(*where) or {}).get("value") for name, where in SCORES.items()}
    scores["mean_distance"] = sum(distances) / len(distances) if distances else None
    return Receipt(
        mart=mart_name(result.model),
        release=release_id(result),
        released_at=at,
        synthetic=not result.settings.public,
        parents={mart_name(name): fingerprint for name, fingerprint in result.parents.items()},
        real_data_used=result.settings.capabilities.reads_real_rows,
        privacy=result.privacy,
        rows=result.rows,
        rows_fingerprint=result.rows_fingerprint,
        policy_hash=result.policy,
        policy_documents=result.documents,
        engine="none" if result.settings.public else result.settings.engine,
        columns=result.columns,
        checks={check: Tally(findings=len(found), passed=found.count("pass")) for check, found in statuses.items()},
        scores={name: None if score is None else round(score, 3) for name, score in scores.items()},
        versions=versions(),
        files={name: file_digest(folder / name) or "" for name in BOUND_FILES},
    ).sealed()


def versions() -> dict[str, str]:
    return {name: version(name) for name in _PACKAGES}


def read_receipt(folder: Path) -> Receipt | None:
    """None where it is missing or malformed."""
    try:
        return Receipt.model_validate_json((folder / RECEIPT).read_bytes())
    except (OSError, ValidationError):
        return None
