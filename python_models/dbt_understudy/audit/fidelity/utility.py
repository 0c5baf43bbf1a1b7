"""Train on synthetic, test on real: how well models learn the `target` from the release, and from the real rows."""

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.finding import Finding, judge, not_applicable
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.statistics import Estimate, chi_squared_excess, counted, z_score
from dbt_understudy.tabular.rarity import first_rows
from dbt_understudy.tabular.values import Floats, Ints

CHECK = "utility_above"
MAX_ROWS, MIN_ROWS, MAX_FEATURES = 10_000, 20, 100
# A number with more values than this is an amount. Labels past this many are one class.
MAX_CLASSES = 20
NUMBER_BINS, LABELS, COARSER = 100, 100, 10


def utility_above(inputs: AuditInputs) -> list[Finding]:
    columns, source, context, rng = inputs.modelled, inputs.source, inputs.context, inputs.rng
    if context.target is None:
        return [not_applicable(CHECK, "mean", "no `target` is set")]
    target = next(column for column in columns if column.name == context.target)
    answers, is_amount = _answers(target)
    training, holdout = (np.flatnonzero(source.in_focus(part)) for part in (source.training, source.holdout))
    synthetic, real, test = (
        rng.permutation(rows[~np.isnan(answers[codes[rows]])])[:MAX_ROWS]
        for rows, codes in (
            (np.arange(len(target.synthetic)), target.synthetic),
            (training, target.real),
            (holdout[first_rows(source.person[holdout])], target.real),
        )
    )
    others = [column for column in columns if column is not target and column.is_shown]
    if not others or min(len(synthetic), len(real), len(test)) < MIN_ROWS:
        figure = f'"{target.name}" has too few values, or no other column, to learn from'
        limit = None if context.min_utility is None else 0
        fix = "Choose another `target`, or remove `min_utility`."
        return [
            judge(
                CHECK,
                None,
                "mean",
                counted(1),
                limit,
                figure=figure,
                fix=fix,
                otherwise="inconclusive",
                says_limit=False,
            )
        ]

    from dbt_understudy.audit.fidelity.utility_models import models, row_scores

    features = sorted(others, key=lambda c: -_relevance(c, target, real))[:MAX_FEATURES]
    bins = [column.bins(NUMBER_BINS, LABELS) for column in features]
    test_x, real_x = (
        np.column_stack([b[c.real[rows]] for b, c in zip(bins, features, strict=True)]) for rows in (test, real)
    )
    synthetic_x = np.column_stack([b[c.synthetic[synthetic]] for b, c in zip(bins, features, strict=True)])
    steps = np.array([COARSER if len(column.axis) else 1 for column in features])
    truth = answers[target.real[test]]
    lessons = (synthetic_x, answers[target.synthetic[synthetic]]), (real_x, answers[target.real[real]])
    scores = {
        name: [row_scores(model, x, y, test_x, truth, is_amount) for x, y in lessons]
        for name, model in models(is_amount, steps).items()
    }
    scores["mean"] = list(np.mean(list(scores.values()), axis=0))

    unit, findings = "R²" if is_amount else "accuracy", []
    guessing = (
        "" if is_amount else f", and {np.unique(truth, return_counts=True)[1].max() / len(truth):.3f} by guessing"
    )
    for name, (achieved, control) in scores.items():
        value, half = (
            float(achieved.mean()),
            z_score(context.table_alpha) * float(achieved.std()) / len(achieved) ** 0.5,
        )
        who = "the four models predict" if name == "mean" else f"a {name.replace('_', ' ')} model predicts"
        findings.append(
            judge(
                CHECK,
                None,
                name,
                Estimate(value, value - half, value + half),
                context.min_utility if name == "mean" else None,
                figure=f'{who} "{target.name}" with an {unit} of {value:.3f} from synthetic rows, '
                f"{control.mean():.3f} from real ones{guessing}",
                fix="Lower `min_utility`, or add rows or columns that bear on the target.",
                baseline=float(control.mean()),
                sampled=f"{len(synthetic):,} synthetic and {len(real):,} real rows in {len(features):,} columns, "
                f"tested on {len(test):,} held-out people",
                is_floor=True,
            )
        )
    return findings


def _answers(target: Compared) -> tuple[Floats, bool]:
    """What each code stands for, with NaN for NULL, and whether that is an amount."""
    on_axis, answers = len(target.axis), np.full(target.null + 1, np.nan)
    if np.count_nonzero(target.counts[:on_axis]) > MAX_CLASSES:
        answers[:on_axis] = target.axis / np.abs(target.axis).max()
        return answers, True
    answers[:-1] = np.minimum(np.argsort(np.argsort(-target.counts[:-1], kind="stable")), MAX_CLASSES)
    return answers, False


def _relevance(column: Compared, target: Compared, rows: Ints) -> float:
    """Picks the features of a wide table."""
    a, b = (compared.bins(5, 5)[compared.real[rows]] for compared in (column, target))
    return chi_squared_excess(np.bincount(a * 11 + b, minlength=121).reshape(11, 11))
