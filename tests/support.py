"""What many tests need: synthetic recordings, and the programs and data beside the checkout."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import lfilter

from earsay.audio.clip import Clip
from earsay.core.questions import Answer
from earsay.study.simulated import Ear

ROOT = Path(__file__).parents[1]
EARSAY = [sys.executable, "-m", "earsay"]
FORMANTS = {"iy": (320, 2600, 3300), "eh": (700, 1900, 2900)}
SENTENCES = [
    f"{who} {what}."
    for who in ("We saw", "They sell", "She made", "You lost")
    for what in ("a red boat", "nine small maps")
]
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def required(found, what):
    """Skip where something is missing, except in CI, which must test everything."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")
    return found


def program(name, *folders):
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, folders)])
    return required(shutil.which(name, path=path), name)


def shared(name):
    path = ROOT.parent / "shared" / "data" / name
    return required(path.exists() and path, f"../shared/data/{name}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as bound:
        return bound.getsockname()[1]


def earsay_process(*arguments, prefix=()):
    command = [*prefix, *EARSAY, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def vowel(label, seed=0, rate=16_000, seconds=0.3):
    """Pulses through three resonators, a little different for each seed."""
    rng = np.random.default_rng(seed)
    samples = np.diff(np.arange(int(seconds * rate) + 1) * rng.uniform(180, 230) // rate)
    for hertz in FORMANTS[label] * rng.uniform(0.9, 1.1, 3):
        radius = np.exp(-np.pi * 90 / rate)
        poles = [1, -2 * radius * np.cos(2 * np.pi * hertz / rate), radius**2]
        samples = lfilter([1], poles, samples)
    samples -= samples.mean()
    samples = 0.5 * samples / np.abs(samples).max() + rng.normal(0, 1e-3, len(samples))
    return Clip(samples, rate).faded(0.01)


def clouds(labels="ab", count=60, dimensions=2):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(len(labels), dimensions))
    centres[:2, 0] = [-1.2, 1.2][: len(labels)]
    return {
        k: rng.normal(c, 0.5, (count, dimensions)) for k, c in zip(labels, centres, strict=True)
    }


def teach(learner, examples, seed=0):
    """Spend a learner's budget on simulated listeners, and return their answers."""
    ear, rng, answers = Ear(examples), np.random.default_rng(seed), []
    while questions := learner.ask():
        told = []
        for index, question in enumerate(questions, len(answers)):
            if index % 20 == 0 or not told:
                listener, name = ear.listener(rng), f"p{index}"
            told.append(Answer(question, listener.answer(question), name))
        learner.tell(told)
        answers += told
    return answers
