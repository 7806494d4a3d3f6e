"""Search for the active learner's constants with mirrored random perturbations.

It draws listeners from seeds 10 and up. Figures are reported on seeds 0 to 2, which it never sees.
"""

import argparse
import json
import time
from dataclasses import asdict
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from trial import FAMILIES, TUNING, score

from earsay.learners.active.tuning import Tuning

CASES = [(2, 100), (2, 200), (8, 100), (8, 400), (16, 200), (16, 400), (16, 800), (32, 800)]
PAIRS = 16
GENTLE = {"natural_reach": 0.3, "label_reach": 0.4, "slope": 0.5}  # the score is steep in these


def advantage(names, centre, step, rng):
    """How much better one study goes with `centre + step` than with `centre - step`."""
    family, (dimensions, budget) = rng.choice(list(FAMILIES)), rng.choice(CASES).tolist()
    seed, draw = int(rng.integers(10, 16)), int(rng.integers(10**6))
    tunings = [
        Tuning(**dict(zip(names, np.exp(logs).tolist(), strict=True)))
        for logs in (centre + step, centre - step)
    ]
    plus, minus = (score(family, dimensions, budget, seed, 0.04, t, draw) for t in tunings)
    return np.clip(plus - minus, -0.12, 0.12)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--rate", type=float, default=3)
    parser.add_argument("--out", type=Path, required=True, help="a JSON file; resumed if present")
    options = parser.parse_args()
    start = asdict(TUNING) | (json.loads(options.out.read_text()) if options.out.exists() else {})
    names, centre = list(start), np.log(list(start.values()))
    widths = np.array([0.4 * GENTLE.get(name, 1) for name in names])
    rng, end = np.random.default_rng(), time.monotonic() + 60 * options.minutes
    with Parallel(-1) as parallel:
        while time.monotonic() < end:
            steps = widths * rng.choice([-1, 1], (PAIRS, len(names)))
            jobs = zip(steps, rng.spawn(PAIRS), strict=True)
            gains = parallel(delayed(advantage)(names, centre, *job) for job in jobs)
            centre += options.rate * np.array(gains) @ steps / PAIRS
            found = dict(zip(names, np.exp(centre).round(3).tolist(), strict=True))
            options.out.write_text(json.dumps(found, indent=1))


if __name__ == "__main__":
    main()
