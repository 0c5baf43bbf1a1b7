"""The export node: copies a gated mart from the warehouse to `release/`."""

from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.layout import mart_name
from dbt_understudy.domain.sql import as_text
from dbt_understudy.nodes.planning import Plan
from dbt_understudy.nodes.runtime import Relation, Session, log, node, one_row, only_row, project
from dbt_understudy.release.publish import DATA, DATABASE, Mart, publish


@node
def export(session: Session, plan: Relation, mart: Relation) -> Relation:
    checked = Plan.read(plan)
    # The gate runs as this model's pre-hook, and leaves its word in the session.
    if only_row(session.sql("select getvariable('understudy_cleared') as model"))["model"] != checked.model:
        raise UnderstudyError(f"{checked.model}__export ran without its gate. Run `understudy sync` to restore it.")
    rows = as_text(mart, checked.types)
    changed = publish(project(), {checked.model: Mart(rows, checked.types)})
    path = f"release/{mart_name(checked.model)}/{DATA}"
    log(
        checked.model,
        f"{'released' if changed else 'kept the same'} {len(rows):,} rows in {path} and release/{DATABASE}",
    )
    return one_row(session, mart=mart_name(checked.model), row_count=len(rows), path=path)
