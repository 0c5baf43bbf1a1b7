"""The report's list of uses follows from the findings."""

import pytest

from dbt_understudy.audit.result import AuditResult, PlotData
from dbt_understudy.report.fitness import fitness

SOUND = {
    ("ks_within_bound", "total_variation", "town"): 0.02,
    ("dependence_kept", "share_lost", None): 0.05,
    ("detector_below", "auc", None): 0.52,
    ("detector_below", "sharp_auc", None): 0.55,
}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, ([], True, True)),
        ({("ks_within_bound", "total_variation", "town"): 0.4}, (["town"], True, True)),
        ({("dependence_kept", "share_lost", None): 0.5}, ([], False, True)),
        ({("detector_below", "sharp_auc", None): 0.9}, ([], True, False)),
        ({("detector_below", "rule_lost", "total"): 0.1}, ([], True, False)),
    ],
)
def test_each_poor_figure_takes_away_its_own_use(change, expected):
    findings = [
        {"check": check, "measure": measure, "column": column, "value": value, "baseline": 0}
        for (check, measure, column), value in (SOUND | change).items()
    ]
    found = fitness(AuditResult.model_construct(findings=findings, plot_data=PlotData(), columns=[]))
    assert (found.changed, found.keeps_dependence, found.is_believable) == expected
