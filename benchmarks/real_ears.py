"""Replay what 20 real people heard in each recorded vowel as the learner's answers.

Each question goes to the nearest recording of the asked-about speakers, and one of its 20
identifications, not used before, answers it: 5 if that person heard the label, else 1. Naturalness
is answered 5, as all are real speech. The test is on other speakers, who were never asked about.
"""

import csv
from collections import defaultdict

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import roc_auc_score
from stopwatch import DATA

import earsay

TABLE, DIMENSIONS, BUDGETS = DATA / "vowels/vowels.csv", 8, (400, 1600, 6400)


def replayed(examples, points, heard, budget, rng):
    learner, labels = earsay.make_learner(examples, budget), list(examples)
    left = heard.copy()
    while questions := learner.ask():
        answers = []
        for question in questions:
            distances = cdist(question.points, points)[0] + np.where(left.any(axis=1), 0, np.inf)
            at, value = distances.argmin(), 5
            if question.label is not None:
                said = rng.choice(len(labels), p=left[at] / left[at].sum())
                left[at, said] -= 1
                value = 5 if labels[said] == question.label else 1
            asked = earsay.Question(points[at][None], question.label, question.round)
            answers.append(earsay.Answer(asked, value))
        learner.tell(answers)
    return learner


def predicted_shares(learner, points):
    region = learner.generator()
    fits = np.column_stack([region.predict(points, label) - 1 for label in region.labels])
    return fits / fits.sum(axis=1, keepdims=True)


def main():
    space = earsay.fit_space(TABLE, dimensions=DIMENSIONS)
    labels = list(space.examples)
    rows = sorted(csv.DictReader(TABLE.open()), key=lambda row: row["label"])
    points, said = np.vstack(list(space.examples.values())), np.array([r["label"] for r in rows])
    heard = np.array([[int(row[f"heard_{label}"]) for label in labels] for row in rows])
    shares, speakers = heard / heard.sum(axis=1, keepdims=True), [row["speaker"] for row in rows]
    results = defaultdict(list)
    for seed in range(3):
        rng = np.random.default_rng(seed)
        test = np.isin(speakers, rng.choice(np.unique(speakers), 31, replace=False))
        examples = {label: points[~test & (said == label)] for label in labels}
        classifier = LogisticRegressionCV(l1_ratios=[0], scoring="neg_log_loss", max_iter=2000).fit(
            points[~test], said[~test]
        )
        models = {
            "labels alone: logistic regression": classifier.predict_proba(points[test]),
            "labels alone: Earsay, no answers": predicted_shares(
                earsay.make_learner(examples), points[test]
            ),
        }
        for budget in BUDGETS:
            learner = replayed(examples, points[~test], heard[~test], budget, rng)
            models[f"Earsay, {budget} answers"] = predicted_shares(learner, points[test])
        intended = said[test][:, None] == labels
        for name, predicted in models.items():
            results[name].append(
                [
                    ((predicted - shares[test]) ** 2).sum(axis=1).mean(),
                    np.mean(predicted.argmax(axis=1) == shares[test].argmax(axis=1)),
                    roc_auc_score(shares[test][intended] < 0.9, -predicted[intended]),
                ]
            )
    print(f"{'':<36}squared error  commonest answer  AUC for often misheard")
    for name, scores in results.items():
        error, agreement, area = np.mean(scores, axis=0)
        print(f"{name:<36}{error:<15.3f}{agreement:<18.1%}{area:.2f}")


if __name__ == "__main__":
    main()
