"""The temporal attack: membership inference on the candidate together with recent releases of the same model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.attacks.membership import membership
from dbt_understudy.audit.attacks.trial import new_trial
from dbt_understudy.audit.compared import Compared, compare
from dbt_understudy.audit.finding import Finding, Rules
from dbt_understudy.domain.source import Source

_FIX = "Together they reveal their members. Release less often with `keep_days`, or raise `regularisation`."


def pooled_membership(
    columns: Sequence[Compared],
    source: Source,
    candidate: pa.Table,
    earlier: Sequence[pa.Table],
    rules: Rules,
    rng: np.random.Generator,
) -> list[Finding]:
    """The split is by a stable hash of the individual, so today's held-out people were held out then too."""
    usable = [rows for rows in earlier if any(column.name in rows.column_names for column in columns)]
    if not usable:
        return []
    # A column that an earlier release lacks is NULL in its rows.
    pooled = pa.concat_tables([candidate, *usable], promote_options="default")
    trial = new_trial([compare(source, pooled, column.policy) for column in columns], source, rules, rng)
    opening = f"pooled with {len(usable)} earlier release{'s' * (len(usable) > 1)}, "
    return [
        replace(
            finding,
            measure=f"pooled_{finding.measure}",
            message=opening + finding.message.replace(rules.leak_fix, _FIX),
        )
        for finding in membership(trial)
    ]
