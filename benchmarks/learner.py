"""Score the active learner beside the baselines, with simulated listeners.

A full run takes about half an hour on two cores. With --keep, finished cells are reused.
"""

import argparse
import json
from itertools import product
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from shapes import SHAPES
from trial import FAMILIES, crowd_of, judge_of, score
from yardstick import baselines

BUDGETS = (100, 200, 400, 800, 1600)
METHODS = {
    "no listeners": [(widening,) for widening in baselines.WIDENINGS],
    "paper's update": baselines.NES_SETTINGS,
    "level set": [(budget,) for budget in BUDGETS[2:]],
    "earsay": [(budget,) for budget in BUDGETS],
    "earsay, 20% careless": [(400,)],
}


def run(cell):
    method, setting, family, dimensions, seed = cell
    if method.startswith("earsay"):
        careless = 0.2 if "careless" in method else 0.02
        return cell, score(family, dimensions, *setting, seed, careless)
    judge = judge_of(family, dimensions, seed)
    baseline = {
        "no listeners": baselines.no_listeners,
        "paper's update": baselines.nes,
        "level set": baselines.level_set,
    }[method]
    return cell, baseline(judge, crowd_of(family, dimensions, seed), *setting)


def rows(results, method, families, dimensions, seeds):
    """A baseline without a budget gets its best setting and stopping point, in hindsight."""
    means = {
        setting: np.mean(
            [results[method, setting, f, dimensions, s] for f in families for s in seeds], 0
        )
        for setting in METHODS[method]
    }
    if method in ("no listeners", "paper's update"):
        return {method: np.max(list(means.values()))}
    return {f"{method}, {budget}": mean for (budget,), mean in means.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=list(SHAPES))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--dimensions", type=int, nargs="+", default=[2, 8, 16])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--each", action="store_true", help="also show each family alone")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--keep", type=Path, help="a file of finished cells")
    options = parser.parse_args()

    results = {}
    if options.keep and options.keep.exists():
        for (method, setting, *rest), result in map(json.loads, options.keep.open()):
            results[method, tuple(setting), *rest] = result
    cells = [
        (method, setting, family, dimensions, seed)
        for seed, dimensions, family in product(options.seeds, options.dimensions, options.families)
        for method in options.methods
        for setting in METHODS[method]
    ]
    work = (delayed(run)(cell) for cell in cells if cell not in results)
    for cell, result in Parallel(options.jobs, return_as="generator")(work):
        results[cell] = result
        if options.keep:
            with options.keep.open("a") as file:
                print(json.dumps([cell, result]), file=file)

    for families in [options.families, *([family] for family in options.families * options.each)]:
        print(
            f"\n{' '.join(families)}\n{'dimensions':<28}", *(f"{d:5}" for d in options.dimensions)
        )
        for method in options.methods:
            columns = [
                rows(results, method, families, d, options.seeds) for d in options.dimensions
            ]
            for name in columns[0]:
                print(f"{name:<28}", *(f"{column[name]:.3f}" for column in columns))


if __name__ == "__main__":
    main()
