"""What a training study found."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from earsay.core.protocols import Generator, Space
from earsay.core.questions import Answer, Array, Label
from earsay.findings import figures
from earsay.findings.measures import coverage
from earsay.findings.page import Findings, Section
from earsay.learners.active.learner import ActiveLearner
from earsay.learners.active.region import NothingAccepted
from earsay.study.stimuli import stimulus

SAMPLES, SOUNDS, MOST_STAGES = 500, 4, 11


def _drawn(generator: Generator, count: int, label: Label, size: int, seed: int = 0) -> Array:
    try:
        return generator.sample(count, label, seed)
    except NothingAccepted:
        return np.empty((0, size))


def _stages(answers: Sequence[Answer]) -> list[list[Answer]]:
    """The answers as they stood before the first round, and after each."""
    last = max(answer.question.round for answer in answers)
    ends = np.unique(np.linspace(0, last + 1, MOST_STAGES).round())
    return [[answer for answer in answers if answer.question.round < end] for end in ends]


def training_findings(
    answers: Sequence[Answer],
    train: Callable[[Sequence[Answer]], Generator],
    referee: ActiveLearner,
    labels: Sequence[Label],
    space: Space | None,
) -> Findings:
    """`referee` has been told every answer, and judges what `train` made of the first few."""
    region, belief, examples = referee.generator(), referee.belief(), referee.examples
    size, whole = region.dimensions, replace(region, margins=dict.fromkeys(region.surfaces, 0.0))
    targets = {label: _drawn(whole, 2 * SAMPLES, label, size, seed=1) for label in labels}
    rounds, clouds = [], []
    for stage in _stages(answers):
        generator = train(stage)
        clouds.append({label: _drawn(generator, SAMPLES, label, size) for label in labels})
        shares = [
            (
                belief.chance_accepted(points, label).mean(),
                coverage(points[whole.height(label)(points) > 0], targets[label]),
            )
            if len(points)
            else (0, 0)
            for label, points in clouds[-1].items()
        ]
        accepted, covered = np.mean(shares, axis=0).round(3).tolist()
        number = 1 + max((answer.question.round for answer in stage), default=-1)
        rounds.append(
            {"round": number, "answers": len(stage), "acceptability": accepted, "coverage": covered}
        )

    sounds = {
        f"{figures.title_of(label)}, {stage}": [
            stimulus(space, p).wav() for p in cloud[label][:SOUNDS]
        ]
        for label in labels
        for stage, cloud in (("before", clouds[0]), ("after", clouds[-1]))
        if space and len(cloud[label])
    }
    projected = (
        f" The space has {size} dimensions: points are projected onto two planes, and the shading "
        "is the slice through the mean of the examples."
    ) * (size > 2)
    empty = [label for label in labels if not len(targets[label])]
    refusal = "".join(
        f" Listeners accepted almost nothing for {figures.title_of(k)}." for k in empty
    )
    flagged = sorted(belief.careless)
    curves = {name: [row[name] for row in rounds] for name in ("acceptability", "coverage")}
    sections = [
        Section(
            "What listeners accept",
            "Predicted ratings, under the recorded examples. Inside the line they are above 3."
            + projected
            + refusal
            + f" Listeners given little weight for disagreeing with the rest: {len(flagged)}.",
            figures.maps(region, examples),
        ),
        Section(
            "The generator, before and after",
            "Samples before any answer and after the last.",
            figures.before_and_after(region, examples, clouds[0], clouds[-1]),
            sounds=sounds,
        ),
        Section(
            "Acceptability and coverage",
            "Acceptability is the share of samples that listeners accept, both as natural and as "
            "their label. Coverage is how much of the accepted region those reach. Both are "
            "estimates by the model of all the answers; an evaluation tests them on new ears.",
            figures.history([row["answers"] for row in rounds], curves),
            rounds,
        ),
    ]
    return Findings(sections, {"rounds": rounds, "nothing_accepted": empty, "flagged": flagged})
