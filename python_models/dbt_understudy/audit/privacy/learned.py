"""The attacker's model: randomised trees, grown in full on the synthetic rows so that they recall any copy."""

import numpy as np

from dbt_understudy.audit.neighbours import FAR, Points

TREES = 7
MAX_ROWS = 20_000
# On a wider table, columns share a model, which learns from the first few of them and reads the rest from its leaves.
MAX_MODELS, MAX_OUTPUTS = 32, 4
MAX_CLASSES = 24


def learned_guesses(targets: Points, synthetic: Points, tolerance: int, seed: int) -> Points:
    """For each column and target, the value that the most trees agree on, given the target's other columns."""
    from sklearn.tree import ExtraTreeClassifier

    rng, synthetic = np.random.default_rng(seed), synthetic[:, :MAX_ROWS]
    guesses = np.empty_like(targets)
    for hidden in np.array_split(rng.permutation(len(targets)), min(len(targets), MAX_MODELS)):
        examples, known = (np.delete(points, hidden, axis=0).T.astype(np.float32) for points in (synthetic, targets))
        answers = synthetic[hidden[:MAX_OUTPUTS]]
        classes = np.minimum(np.where(answers <= FAR, answers // (FAR // 10), 9 + answers // FAR), MAX_CLASSES).T
        votes = []
        for _ in range(TREES):
            tree = ExtraTreeClassifier(random_state=int(rng.integers(2**31))).fit(examples, classes)
            row_in_leaf = np.zeros(tree.tree_.node_count, dtype=np.int64)
            row_in_leaf[tree.apply(examples)] = np.arange(len(examples))
            votes.append(synthetic[hidden][:, row_in_leaf[tree.apply(known)]])
        stacked = np.stack(votes)
        support = (np.abs(stacked[:, None] - stacked) <= tolerance).sum(axis=1)
        guesses[hidden] = np.take_along_axis(stacked, support.argmax(axis=0)[None], axis=0)[0]
    return guesses
