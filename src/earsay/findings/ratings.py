"""What a map, an evaluation or a ratings study found."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from earsay.core.questions import Examples, mean_ratings
from earsay.findings import figures
from earsay.findings.page import Findings, Section
from earsay.study import script
from earsay.study.opinion import analyse
from earsay.study.record import answer_of
from earsay.study.store import Row

MOST_COMPARED = 6
"""With more systems, differences are given only between neighbours in the ranking."""


def map_findings(rows: Sequence[Row], examples: Examples) -> Findings:
    rated = mean_ratings(map(answer_of, rows))
    cells = {label: rated[label] for label in dict.fromkeys([None, *examples]) if label in rated}
    table = [
        {"label": label, "point": point.tolist(), "rating": round(float(mean), 2)}
        for label, (points, means) in cells.items()
        for point, mean in zip(points, means, strict=True)
    ]
    text = "The mean rating of each cell, under the recorded examples."
    return Findings(
        [Section("The map", text, figures.rated_grids(cells, examples))], {"cells": table}
    )


def _rounded(names: tuple[str, str, str], estimate: tuple[float, float, float]) -> dict[str, Any]:
    return {name: round(value, 2) for name, value in zip(names, estimate, strict=True)}


def opinion_findings(rows: Sequence[Row]) -> Findings:
    by_question = defaultdict(list)
    for row in rows:
        by_question["naturalness" if row.label is None else "fit to the label"].append(row)
    scores, differences, flagged, plotted = [], [], set(), {}
    for question, asked in sorted(by_question.items(), reverse=True):
        opinions = analyse(
            [row.condition for row in asked],
            [f"p{row.listener}" for row in asked],
            [row.item for row in asked],
            [row.value for row in asked],
            [script.weight(row.checks_failed) for row in asked],
        )
        names, unit = opinions.systems, np.eye(len(opinions.systems))
        order = np.argsort(-opinions.scores).tolist()
        plotted[question] = {names[i]: opinions.estimate(unit[i]) for i in order}
        scores += [
            {"question": question, "system": names[i]}
            | _rounded(("score", "low", "high"), plotted[question][names[i]])
            | {"plain mean": round(opinions.plain_means[i], 2), "ratings": int(opinions.counts[i])}
            for i in order
        ]
        compared = combinations(order, 2) if len(order) <= MOST_COMPARED else pairwise(order)
        differences += [
            {"question": question, "higher": names[i], "lower": names[j]}
            | _rounded(("difference", "low", "high"), opinions.estimate(unit[i] - unit[j]))
            for i, j in compared
        ]
        flagged.update(opinions.flagged)
    sections = [
        Section(
            "Scores",
            "Mean opinion scores, corrected for each listener's bias and care. The 95% intervals "
            "allow for one person giving many answers, and for one sound getting many. "
            f"Listeners given little weight for disagreeing with the rest: {len(flagged)}.",
            figures.intervals(plotted),
            scores,
        ),
        Section(
            "Differences",
            "Each interval stands alone: none is widened for the number of comparisons.",
            table=differences,
        ),
    ]
    numbers = {"scores": scores, "differences": differences, "flagged": sorted(flagged)}
    return Findings(sections if differences else sections[:1], numbers)
