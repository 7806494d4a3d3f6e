"""Put another synthesiser before listeners. Here they are simulated.

./run python examples/own_space.py out
"""

import sys
from pathlib import Path

import numpy as np

import earsay


class Whistle:
    """Two coordinates, each with a mean near 0 and a standard deviation near 1."""

    dimensions = 2

    def __init__(self):
        self.examples = {"calm": np.random.default_rng(0).normal(size=(20, 2))}

    def render(self, point):
        time = np.arange(16_000) / 16_000
        tremolo = 1 + np.tanh(point[1]) * np.sin(30 * time)
        return earsay.Clip(tremolo * np.sin(3000 * 1.2 ** point[0] * time), 16_000).faded()


if __name__ == "__main__":
    out = Path(sys.argv[1])
    earsay.new_study(out / "study", Whistle(), budget=100, solo=True)
    with earsay.OpenStudy(out / "study", space=Whistle()) as study:
        study.simulate()  # For your own ears, call earsay.serve(study).
        print(*earsay.generate(study.generator(), out / "sounds"), sep="\n")
