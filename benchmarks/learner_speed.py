"""How long listeners wait between rounds, and how long a saved generator takes to sample."""

import tempfile
import time
from pathlib import Path

import numpy as np
from yardstick import listeners

import earsay


def main():
    perception = listeners.FAMILIES["bent"](32, 0)
    for answered in (1600, 16_000):
        crowd, answers = listeners.Crowd(perception, 0), []
        first = earsay.make_learner(perception.examples, answered, rounds=2)
        while questions := first.ask():
            values, people = crowd.answer(
                [q.points for q in questions], [q.label for q in questions]
            )
            answers += map(earsay.Answer, questions, values.tolist(), people, strict=True)
            first.tell(answers[-len(questions) :])
        start = time.perf_counter()
        learner = earsay.make_learner(perception.examples, answered * 5 // 4, rounds=3)
        learner.tell(answers)
        asked = len(learner.ask())
        seconds = time.perf_counter() - start
        print(f"32 dimensions, {answered} answers: {asked} new questions in {seconds:.1f} s")

    with tempfile.TemporaryDirectory() as folder:
        earsay.SoundGenerator(learner.generator()).save(path := Path(folder) / "generator")
        start = time.perf_counter()
        points = earsay.load(path).sample(1000, "i")
        seconds = time.perf_counter() - start
    print(f"{len(np.unique(points, axis=0))} samples from a saved file in {seconds:.2f} s")


if __name__ == "__main__":
    main()
