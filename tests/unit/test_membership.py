"""The limits, the copies that held-out people cannot show, density ratios, cross-fitting and giving up detail."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dbt_understudy.audit.finding import judge
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.privacy.membership_scores import Trial
from dbt_understudy.audit.privacy.surplus import ALPHA, surplus
from dbt_understudy.audit.run import new_context
from dbt_understudy.audit.shadows import Shadow
from dbt_understudy.audit.statistics import Estimate
from dbt_understudy.engines.registry import parse_settings
from dbt_understudy.pipeline.shadows import cross_fitting_shadows, dealt, shadow_count
from dbt_understudy.pipeline.steering import choose_coarsening
from dbt_understudy.synthesis.coarsening import with_noisy_counts
from dbt_understudy.synthesis.encoding.codec import Codec
from support.sources import audit_rows, decided, make_source


def survey(seed, count=4000, columns=8, levels=6):
    rng = np.random.default_rng(seed)
    answers = {f"q{n}": rng.integers(levels, size=count).astype(str) for n in range(columns)}
    return pa.table(answers | {"weight": np.round(rng.gamma(2, 200, count), 1)})


def audit(source, rows, **options):
    findings = audit_rows(source, make_source(rows).rows, None, **options)
    return {f.measure: f for f in findings if f.column is None and f.check != "detector_below"}


def failed(findings):
    return {measure for measure, finding in findings.items() if finding.status != "pass"}


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(*[st.floats(0, 1)] * 4)
def test_a_figure_passes_just_when_it_is_within_the_limit_that_is_shown(value, noise, margin, cap):
    finding = judge("check", None, "m", Estimate(value, value - noise, value), margin, figure="", fix="", cap=cap)
    assert (finding.status == "pass") == (value <= finding.threshold)
    assert finding.threshold <= cap
    assert f"the limit is {finding.threshold:g}" in finding.message


def limits_for(ceiling, members, sides, **options):
    scores = [np.arange(size)[None] / size for size in sides]
    trial = Trial(*scores, MembershipLimits(ceiling, members), new_context(10, is_ours=True), "", **options)
    return [finding.threshold for finding in trial.findings()]


@pytest.mark.parametrize(("ceiling", "caps"), [(0.02, [0.035, 0.62]), (0.04, [0.04, 0.65]), (0.08, [0.05, 0.68])])
def test_the_caps_bind_a_small_tables_cross_fitted_figure(ceiling, caps):
    assert limits_for(ceiling, 400, (2000, 500), is_capped=True) == caps


def test_a_large_table_is_allowed_only_its_noise():
    assert limits_for(0.02, 24_000, (6000, 6000), is_capped=True) == pytest.approx([0.0235, 0.5408], abs=0.0005)


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
def test_matches_by_chance_are_seldom_a_surplus(share):
    rng = np.random.default_rng(0)
    found = [surplus(rng.random(300) < share, share) for _ in range(1000)]
    assert np.mean([one.synthetic > one.limit for one in found]) <= 2 * ALPHA


def test_twenty_copies_are_caught():
    source = make_source(real := survey(0))
    rows = pa.concat_tables([real.filter(source.training)[:20], survey(1, 3180)])
    assert {"rare_copies", "near_copies"} <= failed(audit(source, rows))
    assert failed(audit(source, survey(1, 3200))) == set()


def test_twenty_rare_copies_are_caught_among_equal_real_rows():
    real = survey(0)
    rarest = np.flatnonzero(make_source(real).training)[:32]
    real = real.set_column(0, "q0", pa.array(np.where(np.isin(np.arange(4000), rarest), "x", real["q0"])))
    twice = pa.concat_tables([real, real.take(rarest[20:]), real[-40:]])
    source = make_source(twice)
    copied = real.take([row for row in rarest[:20] if source.training[row]])
    assert "rare_copies" in failed(audit(source, pa.concat_tables([copied, survey(1, 3180)])))


@pytest.mark.parametrize("seed", range(6))
def test_a_fresh_sample_of_a_crowded_table_has_no_rare_copies(seed):
    def crowded(seed, count):
        rng = np.random.default_rng(seed)
        return pa.table({"age": rng.geometric(0.03, count), "place": rng.geometric(0.4, count)})

    assert "rare_copies" not in failed(audit(make_source(crowded(seed, 1500)), crowded(seed + 10, 5000)))


def test_near_copies_of_held_out_people_too_are_caught():
    real = survey(0)
    moved = real.set_column(8, "weight", pa.array(real["weight"].to_numpy() + 0.05))
    found = failed(audit(make_source(real), moved))
    assert "near_copies" in found
    assert "auc" not in found


def test_copies_of_a_few_columns_are_caught_and_named():
    real, rows = (survey(seed, levels=20) for seed in (0, 1))
    for name in ("q1", "q2", "q5", "q6"):
        rows = rows.set_column(rows.column_names.index(name), name, real[name])
    finding = audit(make_source(real), rows)["copied_columns"]
    assert finding.status == "fail"
    assert '"q1", "q2", "q5", "q6"' in finding.message


def shuffled(source, is_out, rng):
    """No row is near any member, and every column's frequencies are theirs."""
    rows = source.rows.filter(~is_out)
    return pa.table({name: rows[name].take(rng.permutation(len(rows))) for name in rows.column_names})


def test_frequencies_alone_give_away_a_wide_table_and_cross_fitting_holds_it_to_the_cap():
    source, rng = make_source(survey(0, 600, columns=70)), np.random.default_rng(0)
    folds = [source.training & (fold == number) for fold in [dealt(source, 4, rng)] for number in range(4)]
    shadows = [Shadow(is_out, [shuffled(source, is_out, rng) for _ in range(2)]) for is_out in folds]
    findings = {f.measure: f for f in audit_rows(source, shuffled(source, source.holdout, rng), None, shadows=shadows)}
    assert findings["cross_fitted_auc"].threshold == 0.62 < findings["auc"].threshold
    assert findings["cross_fitted_auc"].estimate.value > 0.65
    assert findings["cross_fitted_auc"].status == "fail"


def test_each_member_is_left_out_of_one_shadow():
    source = make_source(survey(0, 600, columns=2))
    shadows = cross_fitting_shadows(source, parse_settings({}, ""), 0, np.random.default_rng(0))
    assert (np.sum([source.holdout, *(shadow.is_out for shadow in shadows)], axis=0) == 1).all()
    assert shadow_count(replace(source, focus=source.training)) == 0


def test_a_wide_table_gives_up_more_detail_at_high_than_at_low():
    table, said = survey(0, 600, columns=70), []
    low = {name: {"sensitivity": "low", "reason": "a test"} for name in table.column_names}
    steps = [
        choose_coarsening(source, parse_settings({}, ""), np.random.default_rng(0), said.append)
        for source in (make_source(table), make_source(table, overrides=low), make_source(survey(0, 2000, columns=2)))
    ]
    assert steps[0] > steps[1] >= steps[2] == 0
    assert "each count has noise" in said[0]


def test_noise_on_counts_keeps_the_total_and_every_label():
    codec = Codec.of("VARCHAR", labels=dict.fromkeys(map(str, range(400)), 100.0))
    rows = with_noisy_counts(codec, 2.5, np.random.default_rng(0)).bin_rows
    assert (rows.sum(), rows.std()) == (pytest.approx(40_000), pytest.approx(25, rel=0.15))
    assert rows.min() > 0


def test_the_detector_leaves_rare_labels_out_of_both_sides():
    def table(seed):
        rng = np.random.default_rng(seed)
        labels = (
            np.where(rng.random(4000) < 0.015, rng.integers(5, 30, 4000), rng.integers(3, size=4000)) for _ in range(20)
        )
        return make_source({f"q{n}": column.astype(str) for n, column in enumerate(labels)})

    [finding] = [
        f for f in audit_rows(table(0), table(1).rows, None) if (f.check, f.measure) == ("detector_below", "auc")
    ]
    assert finding.estimate.value == pytest.approx(0.5, abs=0.04)


def test_max_t_at_medium_can_bind_a_number():
    assert decided({"income": np.arange(1000) % 97 * 100.5})["income"].max_t == 0.4


def test_where_matches_are_common_the_limit_allows_for_a_faithful_table_and_nowhere_else():
    small, large = (MembershipLimits(0.02, members) for members in (1000, 24_000))
    assert small.match_allowance(0.7) == pytest.approx(0.047, abs=0.002)
    assert small.match_allowance(0) == large.match_allowance(0.7) == 0
