"""Train on synthetic, test on real: how well models learn the `target` from the release, and from the real rows."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.finding import Estimate, Finding, Rules, counted, judge, not_applicable, z_score
from dbt_understudy.domain.rarity import first_rows
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.values import Floats, Ints

CHECK = "utility_above"
MAX_ROWS, MIN_ROWS, MAX_FEATURES = 10_000, 20, 100
# A number with more values than this is an amount. Labels past this many are one class.
MAX_CLASSES = 20
NUMBER_BINS, LABELS, COARSER = 100, 100, 10


def utility(columns: Sequence[Compared], source: Source, rules: Rules, rng: np.random.Generator) -> list[Finding]:
    if rules.target is None:
        return [not_applicable(CHECK, "mean", "no `target` is set")]
    target = next(column for column in columns if column.name == rules.target)
    answers, is_amount = _answers(target)
    training, holdout = (np.flatnonzero(source.in_focus(part)) for part in (source.training, source.holdout))
    made, real, test = (
        rng.permutation(rows[~np.isnan(answers[codes[rows]])])[:MAX_ROWS]
        for rows, codes in (
            (np.arange(len(target.synthetic)), target.synthetic),
            (training, target.real),
            (holdout[first_rows(source.person[holdout])], target.real),
        )
    )
    others = [column for column in columns if column is not target and column.is_shown]
    if not others or min(len(made), len(real), len(test)) < MIN_ROWS:
        figure = f'"{target.name}" has too few values, or no other column, to learn from'
        limit = None if rules.min_utility is None else 0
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

    features = sorted(others, key=lambda c: -_relevance(c, target, real))[:MAX_FEATURES]
    bins = [column.bins(NUMBER_BINS, LABELS) for column in features]
    test_x, real_x = (
        np.column_stack([b[c.real[rows]] for b, c in zip(bins, features, strict=True)]) for rows in (test, real)
    )
    made_x = np.column_stack([b[c.synthetic[made]] for b, c in zip(bins, features, strict=True)])
    steps = np.array([COARSER if len(column.axis) else 1 for column in features])
    truth = answers[target.real[test]]
    lessons = (made_x, answers[target.synthetic[made]]), (real_x, answers[target.real[real]])
    scores = {
        name: [_row_scores(model, x, y, test_x, truth, is_amount) for x, y in lessons]
        for name, model in _models(is_amount, steps).items()
    }
    scores["mean"] = list(np.mean(list(scores.values()), axis=0))

    unit, findings = "R²" if is_amount else "accuracy", []
    guessing = (
        "" if is_amount else f", and {np.unique(truth, return_counts=True)[1].max() / len(truth):.3f} by guessing"
    )
    for name, (own, control) in scores.items():
        value, half = float(own.mean()), z_score(rules.table_alpha) * float(own.std()) / len(own) ** 0.5
        who = "the four models predict" if name == "mean" else f"a {name.replace('_', ' ')} model predicts"
        findings.append(
            judge(
                CHECK,
                None,
                name,
                Estimate(value, value - half, value + half),
                rules.min_utility if name == "mean" else None,
                figure=f'{who} "{target.name}" with an {unit} of {value:.3f} from synthetic rows, '
                f"{control.mean():.3f} from real ones{guessing}",
                fix="Lower `min_utility`, or add rows or columns that bear on the target.",
                baseline=float(control.mean()),
                sampled=f"{len(made):,} synthetic and {len(real):,} real rows in {len(features):,} columns, tested on "
                f"{len(test):,} held-out people",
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
    """Pearson's chi-squared less its degrees of freedom. It picks the features of a wide table."""
    a, b = (own.bins(5, 5)[own.real[rows]] for own in (column, target))
    joint = np.bincount(a * 11 + b, minlength=121).reshape(11, 11)
    expected = np.outer(joint.sum(1), joint.sum(0)) / len(rows)
    return float(((joint - expected) ** 2 / np.maximum(expected, 1e-9)).sum() - (len(set(a)) - 1) * (len(set(b)) - 1))


def _models(is_amount: bool, steps: Ints) -> dict[str, Any]:
    one_hot = FunctionTransformer(lambda x: -(-x // steps)), OneHotEncoder(handle_unknown="ignore")
    tree = {"min_samples_leaf": 20, "random_state": 0}
    forest = {"n_estimators": 50, "min_samples_leaf": 3, "max_features": "sqrt", "random_state": 0}
    boosting = {"early_stopping": False, "max_iter": 60, "random_state": 0}
    if is_amount:
        return {
            "linear_regression": make_pipeline(*one_hot, Ridge()),
            "decision_tree": DecisionTreeRegressor(**tree),
            "random_forest": RandomForestRegressor(**forest),
            "gradient_boosting": HistGradientBoostingRegressor(**boosting),
        }
    return {
        "logistic_regression": make_pipeline(*one_hot, LogisticRegression(max_iter=200)),
        "decision_tree": DecisionTreeClassifier(**tree),
        "random_forest": RandomForestClassifier(**forest),
        "gradient_boosting": HistGradientBoostingClassifier(**boosting),
    }


def _row_scores(model: Any, x: Ints, y: Floats, test_x: Ints, truth: Floats, is_amount: bool) -> Floats:
    """Their mean is the accuracy, or R²."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        guesses = model.fit(x, y).predict(test_x) if np.ptp(y) else np.full(len(truth), y[0])
    return np.asarray(1 - (guesses - truth) ** 2 / max(truth.var(), 1e-300) if is_amount else 1.0 * (guesses == truth))
