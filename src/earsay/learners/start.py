"""Where the paper's network begins: on a rated map if there is one, or else on the examples."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist
from scipy.special import ndtri

from earsay.core.errors import EarsayError
from earsay.core.questions import Array, Examples, pooled
from earsay.learners.network import Network, draw_weights, forward
from earsay.nn.devices import one_thread

WIDENING = 1.5
COVERED, OVERLAP, ON_THE_MAP = 0.8, 0.2, 0.5
"""The least shares of accepted cells reached, of outputs near another label's, and of outputs
within the accepted cells' bounds. The paper gives the first two conditions without figures."""
MOST_DRAWS = 20_000


@one_thread()
def fit_to_examples(examples: Examples, labels: Sequence[str], rng: np.random.Generator) -> Network:
    """Fit the network to a widened normal distribution around each label's examples."""
    everything = pooled(examples)
    size = everything.shape[1]
    everything = everything if len(everything) > 1 else rng.normal(size=(100, size))
    clouds = [examples[k] if len(examples[k]) > 1 else everything for k in labels] or [everything]
    means = np.array([cloud.mean(axis=0) for cloud in clouds])
    # The label only shifts this network's output, so all labels share one spread.
    spread = WIDENING * np.mean([cloud.std(axis=0) for cloud in clouds], axis=0)
    inputs = rng.random((600, size))
    classes = np.arange(len(inputs)) % len(clouds)
    targets = torch.tensor(means[classes] + spread * ndtri(0.02 + 0.96 * inputs))

    # Begin near a map that is linear in each input, which the fit then only has to bend.
    start = {name: 0.03 * w for name, w in draw_weights(size, len(clouds), rng).items()}
    for layer, gain in zip("123", (3, 4, 6 * spread), strict=True):
        start[f"w{layer}"][np.arange(size), np.arange(size)] += gain
        start[f"b{layer}"] = -start[f"w{layer}"].sum(axis=0) / 2
    start["by_label"] = means
    weights = {name: torch.tensor(w, requires_grad=True) for name, w in start.items()}
    optimiser = torch.optim.Adam(weights.values(), 0.02)
    for _ in range(150):
        optimiser.zero_grad()
        misses = forward(weights, torch.tensor(inputs), classes, torch) - targets
        misses.square().mean().backward()
        optimiser.step()
    return Network({name: w.detach().numpy() for name, w in weights.items()}, labels)


def redraw_until_covering(
    accepted: Examples, labels: Sequence[str], rng: np.random.Generator
) -> Network:
    """Draw networks until the outputs cover the accepted cells and the labels overlap."""
    for label in [None, *labels]:
        if len(accepted.get(label, ())) == 0:
            raise EarsayError(
                f"Listeners accepted no cell of the map as {label or 'natural'}, so the network "
                "has nothing to cover. Finish the map, or start without one."
            )
    cells = np.unique(pooled(accepted), axis=0)
    near = 0.75 * float(pdist(cells).min()) if len(cells) > 1 else 0.75
    low, high = cells.min(axis=0) - near, cells.max(axis=0) + near
    inputs, classes = rng.random((200, cells.shape[1])), max(1, len(labels))
    for _ in range(MOST_DRAWS):
        # Gentle hidden layers fill a region evenly; the last layer stretches it over the map.
        weights = draw_weights(cells.shape[1], classes, rng, gain=2)
        plain = forward(weights, inputs, 0) - weights["by_label"][0]
        stretch = rng.uniform(0.6, 1.2) * cells.std(axis=0) / plain.std(axis=0)
        weights["w3"] *= stretch
        weights["b3"] = (weights["b3"] - plain.mean(axis=0)) * stretch + cells.mean(axis=0)
        clouds = np.array([forward(weights, inputs, index) for index in range(classes)])
        if ((clouds > low) & (clouds < high)).all(axis=2).mean() < ON_THE_MAP:
            continue
        outputs = {None: np.vstack(list(clouds))} | dict(zip(labels, clouds, strict=False))
        covered = min(_share_near(accepted[k], cloud, near) for k, cloud in outputs.items())
        if covered >= COVERED and all(
            _share_near(clouds[i - 1], clouds[i], near) >= OVERLAP for i in range(classes)
        ):
            return Network(weights, labels)
    raise EarsayError(f"None of {MOST_DRAWS} networks covered the map. Start without one.")


def _share_near(points: Array, others: Array, distance: float) -> float:
    return float(np.mean(KDTree(others).query(points)[0] <= distance))
