import csv
import gzip

import numpy as np
from scipy.stats import spearmanr
from support import shared

from earsay.study.opinion import analyse

TRUTH = np.array([2.0, 3.0, 3.2, 4.0])


def panel(seed, people=30, careless=0):
    rng = np.random.default_rng(seed)
    who = np.repeat(np.arange(people), 20)
    system = rng.integers(4, size=len(who))
    values = TRUTH[system] + rng.normal(0, 0.5, people)[who] + rng.normal(0, 0.7, len(who))
    values = np.where(who < careless, rng.integers(1, 6, len(who)), values)
    return analyse(system.astype(str), who.astype(str), np.arange(len(who)).astype(str), values)


def test_intervals_hold_the_truth_about_as_often_as_they_claim():
    hits = [
        low < weights @ TRUTH < high
        for opinions in map(panel, range(150))
        for weights in (np.array([1, 0, 0, 0]), np.array([0, -1, 1, 0]))
        for _, low, high in [opinions.estimate(weights)]
    ]
    assert 0.91 < np.mean(hits) < 0.99


def test_a_system_gains_nothing_from_a_generous_listener():
    ratings = [("a", "kind", 5), ("c", "kind", 4), ("b", "harsh", 3), ("c", "harsh", 2)] * 20
    systems, listeners, values = zip(*ratings, strict=True)
    opinions = analyse(systems, listeners, list(map(str, range(80))), values)
    assert opinions.plain_means[0] - opinions.plain_means[1] == 2
    assert abs(opinions.scores[0] - opinions.scores[1]) < 0.2


def test_listeners_who_answer_at_random_are_flagged():
    flagged = set(panel(0, careless=5).flagged)
    assert len(flagged) >= 3
    assert flagged <= set("01234")


def test_the_two_real_panels_rank_the_systems_alike():
    with gzip.open(shared("vcc2020_ratings/ratings.csv.gz"), "rt") as file:
        rows = list(csv.DictReader(file))[::10]
    scores = []
    for language in ("English", "Japanese"):
        own = [row for row in rows if row["listener_language"] == language]
        columns = ([row[key] for row in own] for key in ("system", "listener", "sample", "score"))
        scores.append(analyse(*columns).scores)
    assert spearmanr(*scores).statistic > 0.9
