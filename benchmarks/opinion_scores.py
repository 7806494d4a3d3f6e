"""Recover the Voice Conversion Challenge 2020's ranking from a tenth of its real ratings.

The full ranking is the organisers': plain means over all valid listeners of one panel.
"""

import csv
import gzip

import numpy as np
from scipy.stats import kendalltau
from stopwatch import DATA

from earsay.study.opinion import analyse

DRAWS = 30


def tenth(rows, rng, *, whole_people):
    """Either a tenth of the people, as in a smaller study, or of the ratings at random."""
    keys = rows["listener"] if whole_people else np.arange(len(rows["listener"]))
    names = np.unique(keys)
    kept = np.isin(keys, rng.choice(names, len(names) // 10, replace=False))
    return {name: column[kept] for name, column in rows.items()}


def opinions_of(rows):
    return analyse(rows["system"], rows["listener"], rows["sample"], rows["score"])


def flags(rows, opinions):
    """Invalid listeners who were flagged, those present, and valid ones flagged."""
    invalid, flagged = set(rows["listener"][rows["valid"] == "0"]), set(opinions.flagged)
    return len(flagged & invalid), len(invalid), len(flagged - invalid)


def main():
    with gzip.open(DATA / "vcc2020_ratings/ratings.csv.gz", "rt") as file:
        table = list(csv.DictReader(file))
    for language in ("English", "Japanese"):
        own = [row for row in table if row["listener_language"] == language]
        rows = {name: np.array([row[name] for row in own]) for name in own[0]}
        full = opinions_of({k: column[rows["valid"] == "1"] for k, column in rows.items()})
        print(
            f"{language}, all ratings: flags %d of %d invalid, and %d valid"
            % flags(rows, opinions_of(rows))
        )
        for whole_people in (False, True):
            results, rng = [], np.random.default_rng(0)
            for _ in range(DRAWS):
                found = opinions_of(part := tenth(rows, rng, whole_people=whole_people))
                truth = full.plain_means[np.isin(full.systems, found.systems)]
                taus = [kendalltau(truth, x).statistic for x in (found.scores, found.plain_means)]
                results.append([*taus, *flags(part, found)])
            ours, plain, caught, present, wrongly = np.mean(results, axis=0)
            print(
                f"  a tenth of the {'people' if whole_people else 'ratings'}: Kendall's tau "
                f"{ours:.3f}, plain means {plain:.3f}; flags {caught:.1f} of {present:.1f} "
                f"invalid, and {wrongly:.1f} valid"
            )


if __name__ == "__main__":
    main()
