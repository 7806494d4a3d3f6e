"""Each frame's word and phone, as targets for a network."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from torch import Tensor
from torch.nn import functional

from earsay.core.questions import Array
from earsay.lips.scenes import Scene

MOST_WORDS = 1000


@dataclass(frozen=True)
class Labels:
    """State 0 is quiet. Word number i has state 1 + 2i for its first half, and then 2 + 2i."""

    words: list[str]
    """The commonest. The last is "", for any other."""
    phones: list[str]

    @classmethod
    def of(cls, scenes: Sequence[Scene]) -> Self:
        counts = Counter(word.text for scene in scenes for word in scene.words)
        phones = {phone.text for scene in scenes for phone in scene.phones}
        return cls([*sorted(dict(counts.most_common(MOST_WORDS))), ""], ["", *sorted(phones)])

    @property
    def states(self) -> int:
        return 1 + 2 * len(self.words)

    @property
    def outputs(self) -> int:
        return self.states + len(self.phones)

    def numbers(self, scene: Scene) -> list[int]:
        return [self.words.index(w.text if w.text in self.words else "") for w in scene.words]

    def targets(self, scene: Scene) -> Array:
        """(frames, 2): a state and a phone."""
        found = np.zeros((len(scene), 2), np.float32)
        for word, number in zip(scene.words, self.numbers(scene), strict=True):
            own = found[scene.span(word.start, word.end), 0]
            own[:] = 1 + 2 * number + (2 * np.arange(len(own)) >= len(own))
        for phone in scene.phones:
            if phone.text in self.phones:
                found[scene.span(phone.start, phone.end), 1] = self.phones.index(phone.text)
        return found

    def error(self, outputs: Tensor, targets: Tensor) -> Tensor:
        """Phones are taught as well because words share them, so a rare word learns from others."""
        parts = outputs[..., : self.states], outputs[..., self.states :]
        first, second = (
            functional.cross_entropy(
                logits.flatten(0, 1), wanted.flatten().long(), reduction="none", label_smoothing=0.1
            )
            for logits, wanted in zip(parts, targets.unbind(-1), strict=True)
        )
        return (first + second).reshape(outputs.shape[:2])
