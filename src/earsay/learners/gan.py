"""GAN and ACGAN (equations 1 and 2): the same generator, judged by networks that saw recordings."""

import numpy as np
import torch
from torch.nn.functional import cross_entropy, softplus

from earsay.core.errors import EarsayError
from earsay.core.parallel import Progress, unwatched
from earsay.core.questions import Examples, labels_of, pooled
from earsay.learners.network import Network, draw_weights, forward
from earsay.nn.devices import one_thread

STEPS, BATCH, HIDDEN = 1500, 128, 48
PENALTY = 0.1
"""On the discriminator's slope at real points, without which so small a game only circles."""


@one_thread()
def train_gan(
    examples: Examples, *, conditional: bool, seed: int = 0, progress: Progress = unwatched
) -> Network:
    labels = labels_of(examples) if conditional else []
    if conditional and not labels:
        raise EarsayError("acgan needs labels, and this space has none. Use gan.")
    clouds = [examples[label] for label in labels] or [pooled(examples)]
    if not all(map(len, clouds)):
        raise EarsayError("A GAN learns from examples, and some labels here have none.")
    size, rng = clouds[0].shape[1], np.random.default_rng(seed)
    weights = {
        name: torch.tensor(w, dtype=torch.float32, requires_grad=True)
        for name, w in draw_weights(size, len(clouds), rng).items()
    }
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        # The first output tells real from generated; the others are the auxiliary classifier.
        critic = torch.nn.Sequential(
            *(torch.nn.Linear(size, HIDDEN), torch.nn.SiLU()),
            *(torch.nn.Linear(HIDDEN, HIDDEN), torch.nn.SiLU()),
            torch.nn.Linear(HIDDEN, 1 + len(clouds)),
        )
    generating = torch.optim.Adam(weights.values(), 0.01, (0.5, 0.99), fused=True)
    judging = torch.optim.Adam(critic.parameters(), 0.005, (0.5, 0.99), fused=True)
    optimisers = generating, judging
    schedules = [torch.optim.lr_scheduler.CosineAnnealingLR(o, STEPS) for o in optimisers]
    each = -(-BATCH // len(clouds))
    classes = torch.arange(len(clouds)).repeat_interleave(each)

    def loss(points: torch.Tensor, sign: int) -> tuple[torch.Tensor, torch.Tensor]:
        """The cost of calling points real (1) or generated (-1), and of their classes."""
        scores = critic(points)
        return softplus(-sign * scores[:, 0]).mean() + cross_entropy(scores[:, 1:], classes), scores

    for step in range(STEPS):
        drawn = np.vstack([rng.choice(cloud, each) for cloud in clouds])
        real = torch.tensor(drawn, dtype=torch.float32, requires_grad=True)
        noise = torch.from_numpy(rng.random(drawn.shape, np.float32))
        fake = forward(weights, noise, classes, torch)
        on_real, scores = loss(real, 1)
        (slope,) = torch.autograd.grad(scores[:, 0].sum(), real, create_graph=True)
        judging.zero_grad()
        penalty = PENALTY * slope.square().sum(dim=1).mean()
        torch.autograd.backward(on_real + loss(fake.detach(), -1)[0] + penalty)
        judging.step()
        generating.zero_grad()
        torch.autograd.backward(loss(fake, 1)[0])
        generating.step()
        for schedule in schedules:
            schedule.step()
        progress(step + 1, STEPS)
    return Network({name: w.detach().double().numpy() for name, w in weights.items()}, labels)
