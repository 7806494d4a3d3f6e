"""Train a voice on examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from earsay.audio import codes
from earsay.core.parallel import Progress, unwatched
from earsay.core.questions import Array
from earsay.nn.devices import best_device, quick_precision, seeded
from earsay.nn.training import Plan, train
from earsay.nn.weights import set_weights, weights_of
from earsay.voice.clarity import PhoneClassifier
from earsay.voice.deepvoice3 import REDUCTION, DeepVoice3
from earsay.voice.examples import Example
from earsay.voice.fast import FastVoice, Utterance
from earsay.voice.model import NETWORKS, Voice
from earsay.voice.postfilter import lost_variance

MOST_HELD_OUT = 40
LEARNING_RATE = 3e-3


@dataclass(frozen=True)
class Recipe:
    minutes: float
    passes: int
    """Over the examples, if there is time. More would only learn them by heart."""
    batch_frames: int
    clarity: float
    """The weight of the phone classifier's loss."""


RECIPES = {"fast": Recipe(5, 60, 2000, 0.15), "deepvoice3": Recipe(60, 100, 3000, 0)}


def _batch(lengths: Array, frames: int, rng: np.random.Generator) -> Array:
    """Draw the places of utterances of similar length. `lengths` are sorted."""
    centre = rng.choice(len(lengths), p=lengths / lengths.sum())
    count = min(max(frames // lengths[centre], 1), len(lengths))
    distances = np.abs(np.arange(len(lengths)) - centre) * rng.exponential(size=len(lengths))
    return np.argsort(distances)[:count]


def _network(
    model: str, speakers: int, examples: Sequence[Example], base: Voice | None
) -> FastVoice | DeepVoice3:
    if base:
        network = NETWORKS[model](speakers, base.network.embedding.out_channels)
        weights = weights_of(base.network)
        # Each new speaker starts as the mean of the old ones.
        weights["voices.weight"] = (
            weights["voices.weight"].mean(1, keepdims=True).repeat(speakers, 1)
        )
        return set_weights(network, weights)
    network = NETWORKS[model](speakers)
    # An input that training never sees must add nothing, rather than something random.
    seen = np.any([example.symbols.any(axis=0) for example in examples], axis=0)
    network.embedding.weight.data[:, torch.tensor(~seen)] = 0
    if isinstance(network, DeepVoice3):
        network.ratio.fill_(np.concatenate([e.durations for e in examples]).mean() / REDUCTION)
    return network


def fit_voice(
    examples: Sequence[Example],
    model: str = "fast",
    minutes: float | None = None,
    seed: int = 0,
    base: Voice | None = None,
    checkpoint: Path | None = None,
    progress: Progress = unwatched,
) -> Voice:
    """`base` is a voice of the same model to start from."""
    recipe, device = RECIPES[model], best_device()
    speakers = list(dict.fromkeys(example.speaker for example in examples))
    own = [np.vstack([e.codes for e in examples if e.speaker == name]) for name in speakers]
    centres, scales = np.array([codes.moments(frames) for frames in own]).swapaxes(0, 1)

    def utterance(example: Example) -> Utterance:
        who = speakers.index(example.speaker)
        scores = codes.standardised(example.codes, centres[who], scales[who])
        parts = example.symbols, np.eye(len(speakers), dtype="f4")[who], example.durations, scores
        return Utterance(*(torch.as_tensor(part, device=device) for part in parts))

    order = np.random.default_rng(seed).permutation(len(examples)).tolist()
    count = min(len(examples) // 25 + 1, MOST_HELD_OUT)
    held_out = [utterance(examples[index]) for index in order[:count]]
    taught = sorted((utterance(examples[i]) for i in order[count:]), key=lambda u: len(u.codes))
    lengths = np.array([len(u.codes) for u in taught])
    steps = recipe.passes * max(int(lengths.sum()) // recipe.batch_frames, 3)
    plan = Plan(steps, LEARNING_RATE, 0.1, minutes or recipe.minutes, longest_gradient=1)

    def loss_at(step: int) -> torch.Tensor:
        places = _batch(lengths, recipe.batch_frames, np.random.default_rng([seed, step]))
        batch = [taught[place] for place in places]
        with quick_precision(device):
            loss, frames = network.forward(batch)
            return (
                loss + classifier.forward(batch, frames, recipe.clarity) if recipe.clarity else loss
            )

    with seeded(seed):
        network = _network(model, len(speakers), examples, base)
        both = torch.nn.ModuleList([network, classifier := PhoneClassifier()]).to(device)
        taken = train(
            both, loss_at, plan, checkpoint, progress, lambda: float(network(held_out)[0])
        )
    with torch.inference_mode():
        predicted = network(held_out)[1].numpy(force=True)
    real = torch.cat([u.codes for u in held_out]).numpy(force=True)

    seconds = Counter[str]()
    for example in examples:
        seconds[example.speaker] += len(example.codes) * codes.STEP_MS
    provenance = {
        "model": model,
        "speakers": {name: f"{seconds[name] / 60_000:.1f} minutes" for name in speakers},
        "languages": sorted({example.language for example in examples}),
        "steps": taken,
        "held-out spectral error, dB": {
            "this voice": codes.distance(real, predicted, scales.mean(axis=0)),
            "a constant": codes.distance(real, 0, scales.mean(axis=0)),
        },
    }
    return Voice(network.cpu(), centres, scales * lost_variance(real, predicted), provenance)
