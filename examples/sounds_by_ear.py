"""From video or sound to a corpus, a space of two vowels, a study and generated sounds.

./run python examples/sounds_by_ear.py talks/ out
"""

import sys
from pathlib import Path

import earsay

if __name__ == "__main__":
    media, out = map(Path, sys.argv[1:])
    print(earsay.build_corpus(media, out / "corpus"))
    space = earsay.fit_space(out / "corpus", labels=["iy", "eh"])
    earsay.new_study(out / "study", space, budget=100)
    with earsay.OpenStudy(out / "study") as study:
        study.simulate()  # For people, call earsay.serve(study), and press Ctrl-C when they finish.
        print(earsay.report(study)["report"])
        print(*earsay.generate(study.generator(), out / "sounds", "iy", count=3), sep="\n")
