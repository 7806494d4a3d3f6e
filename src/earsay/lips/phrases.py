"""A small language model: the odds of each word after the five before it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from earsay.core.questions import Array
from earsay.nn.devices import seeded
from earsay.nn.training import Plan, train

HISTORY, WIDTH, BATCH = 5, 128, 256
PASSES, MOST_STEPS = 80, 5000

type History = tuple[int, ...]


class Phrases(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.edge = words
        """The number that stands for what lies before and after a sentence."""
        self.embedding = nn.EmbeddingBag(HISTORY * (words + 1), WIDTH, mode="sum")
        self.embedding.weight.data *= 0.1
        self.out = nn.Linear(WIDTH, words + 1)

    def forward(self, histories: Tensor) -> Tensor:
        places = histories + (self.edge + 1) * torch.arange(HISTORY)
        return self.out.forward(self.embedding(places).relu())

    @torch.inference_mode()
    def log_odds(self, history: History) -> Array:
        return self.forward(torch.tensor([history]))[0].log_softmax(dim=0).numpy()


def fit_phrases(sentences: Sequence[Sequence[int]], words: int, seed: int = 0) -> Phrases:
    """Strong weight decay keeps it to patterns that recur, and from reciting the text."""
    padded = (torch.tensor([*[words] * HISTORY, *sentence, words]) for sentence in sentences)
    runs = torch.cat([sentence.unfold(0, HISTORY + 1, 1) for sentence in padded])

    def loss_at(step: int) -> Tensor:
        batch = runs[torch.randint(len(runs), (BATCH,))]
        return functional.cross_entropy(phrases(batch[:, :-1]), batch[:, -1])

    with seeded(seed):
        phrases = Phrases(words)
        train(phrases, loss_at, Plan(min(PASSES * len(runs) // BATCH + 20, MOST_STEPS), 1e-2, 1))
    return phrases
