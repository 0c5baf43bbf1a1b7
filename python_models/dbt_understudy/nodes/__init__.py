"""One function for each dbt Python model. Each takes dbt's session and its refs, and returns a relation."""

from dbt_understudy.nodes.auditing import audit, public_audit
from dbt_understudy.nodes.exporting import export, withdrawals
from dbt_understudy.nodes.generating import candidate, generator
from dbt_understudy.nodes.planning import plan, salt, spec

__all__ = ["audit", "candidate", "export", "generator", "plan", "public_audit", "salt", "spec", "withdrawals"]
