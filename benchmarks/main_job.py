"""How well generated vowels are heard.

The classifier that hears them knows the real recordings alone, and shares no code with Earsay.
"""

import csv
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from scipy.fft import dct
from scipy.signal import welch
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GroupKFold, cross_val_score
from stopwatch import DATA

import earsay

TABLE = DATA / "vowels/vowels.csv"
FIVE = ["iy", "eh", "ah", "oa", "uw"]
CASES = [
    ("female", "iy,eh", 2),
    ("male", "iy,eh", 2),
    ("female", "ah,uw", 2),
    ("male", "eh,oa", 2),
    ("female", "iy,eh", 8),
    ("male", "iy,ah,uw", 4),
    ("female", "iy,eh,ah,oa,uw", 8),
    ("male", "iy,eh,ah,oa,uw", 16),
]


def cepstrum(path, start=0.0, end=1.0):
    """Twelve mel cepstral coefficients of the middle half."""
    samples, rate = soundfile.read(path)
    quarter = (end - start) / 4
    middle = samples[int((start + quarter) * rate) : int((end - quarter) * rate)]
    hertz, power = welch(np.pad(middle, (0, max(0, 256 - len(middle)))), rate)
    mels = np.log1p(hertz / 700)
    centres, width = np.linspace(mels[2], mels[80], 22, retstep=True)
    bands = np.maximum(1 - np.abs(mels - centres[:, None]) / width, 0) @ power
    return dct(np.log(bands + 1e-20), norm="ortho")[1:13]


def spread(features):
    return np.sqrt(np.var(features, axis=0).sum())


def hear(folder):
    rows = [row for row in csv.DictReader(TABLE.open()) if row["label"] in FIVE]
    real = np.array(
        [cepstrum(TABLE.parent / r["file"], float(r["start"]), float(r["end"])) for r in rows]
    )
    labels, sexes, speakers = (np.array([r[k] for r in rows]) for k in ("label", "sex", "speaker"))
    ear = LinearDiscriminantAnalysis().fit(real, labels)
    fair = cross_val_score(ear, real, labels, groups=speakers, cv=GroupKFold(5)).mean()
    print(f"The classifier hears {fair:.1%} of new speakers' real vowels as intended.")
    print("voices  labels          dimensions  heard  worst label  variation  least")
    for number, (sex, wanted, dimensions) in enumerate(CASES):
        space = earsay.fit_space(TABLE, wanted.split(","), {"sex": sex}, dimensions)
        earsay.new_study(folder / f"{number}", space)
        with earsay.OpenStudy(folder / f"{number}") as study:
            study.simulate()
        heard, varied = [], []
        for label in space.examples:
            paths = earsay.generate(folder / f"{number}", folder / f"{number}{label}", label, 100)
            made = np.array([cepstrum(path) for path in paths])
            heard.append(np.mean(ear.predict(made) == label))
            varied.append(spread(made) / spread(real[(labels == label) & (sexes == sex)]))
        print(
            f"{sex:<8}{wanted:<16}{dimensions:<12}{np.mean(heard):<7.0%}{min(heard):<13.0%}"
            f"{np.mean(varied):<11.2f}{min(varied):.2f}",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        hear(Path(scratch))
