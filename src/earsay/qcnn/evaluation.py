"""Cross-validate the Quadratic CNN beside two simple baselines."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix

from earsay.core.errors import EarsayError
from earsay.core.parallel import Progress
from earsay.core.questions import Array
from earsay.qcnn.classifier import QuadraticCNNClassifier

FOLDS = 3
MOST_CELLS = 20_000_000
"""The logistic regression trains on no more than this."""


def evaluate(
    model: QuadraticCNNClassifier, table: pd.DataFrame, targets: Array, progress: Progress
) -> dict[str, Any]:
    """Each row is predicted once, by models that were trained on the other two thirds."""
    classes, truth = np.unique(targets, return_inverse=True)
    if np.sum(np.bincount(truth) > 1) < 2:
        raise EarsayError("An evaluation needs two classes with two rows each. Check the target.")
    order = np.random.default_rng(model.random_state).permutation(len(truth))
    fold = np.argsort(order[np.argsort(truth[order], kind="stable")]) % FOLDS  # stratified
    names = "Quadratic CNN", "logistic regression", "commonest class"
    chances = np.zeros((len(names), len(truth), len(classes)))
    for number in range(FOLDS):
        train, test = order[fold[order] != number], np.flatnonzero(fold == number)
        model.fit(table.iloc[train], truth[train])
        chances[0, test[:, None], model.classes_] = model.predict_proba(table.iloc[test])
        some = train[: MOST_CELLS // model.encoding_.width]
        seen, unseen = (
            model.encoding_(table.iloc[some])[:].numpy(),
            model.encoding_(table.iloc[test]),
        )
        for place, baseline in enumerate([LogisticRegression(max_iter=1000), DummyClassifier()], 1):
            baseline.fit(seen, truth[some])
            for first in range(0, len(test), 10_000):
                part = slice(first, first + 10_000)
                found = baseline.predict_proba(unseen[part].numpy())
                chances[place, test[part, None], baseline.classes_] = found
        progress(number + 1, FOLDS)

    def scores(name: str, own: Array) -> dict[str, Any]:
        right = own.argmax(axis=1) == truth
        figures = {
            "accuracy": right.mean(),
            "balanced accuracy": np.mean(np.bincount(truth, right) / np.bincount(truth)),
            "log loss": -np.log(np.maximum(own[np.arange(len(truth)), truth], 1e-7)).mean(),
        }
        return {"model": name} | {key: round(float(value), 4) for key, value in figures.items()}

    return {
        "scores": list(map(scores, names, chances, strict=True)),
        "classes": classes.tolist(),
        "confusion": confusion_matrix(truth, chances[0].argmax(axis=1)).tolist(),
    }
