"""A trained voice."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch

from earsay.audio import codes
from earsay.audio.clip import Clip, joined
from earsay.audio.loudness import amplified, ducked
from earsay.core.errors import EarsayError, choices
from earsay.core.modelfile import ModelFile
from earsay.core.questions import Array
from earsay.nn.devices import one_thread
from earsay.nn.weights import set_weights, weights_of
from earsay.voice.deepvoice3 import DeepVoice3
from earsay.voice.fast import FastVoice
from earsay.voice.postfilter import sharpened
from earsay.voice.style import Style
from earsay.voice.symbols import symbols
from earsay.voice.text import sentences

NETWORKS: dict[str, type[FastVoice | DeepVoice3]] = {"fast": FastVoice, "deepvoice3": DeepVoice3}
BREATH = 0.25
"""Seconds of silence between sentences."""
GAIN = 3
"""In decibels. A voice learns at a listening test's level, which is quiet for everyday use."""


@dataclass(frozen=True, eq=False)
class Voice:
    network: FastVoice | DeepVoice3
    centres: Array
    """(speakers, 43): with `scales`, what turns the network's output into each speaker's codes."""
    scales: Array
    provenance: Mapping[str, Any]

    @property
    def speakers(self) -> list[str]:
        return list(self.provenance["speakers"])

    def shares(self, speaker: str | Array | None) -> Array:
        """Each speaker's share in the sound. The first speaks, unless another is named."""
        if speaker is not None and not isinstance(speaker, str):
            return np.asarray(speaker, np.float32)
        if speaker not in (None, *self.speakers):
            raise EarsayError(
                f'This voice has no speaker "{speaker}". '
                f"Speakers: {choices(str(speaker), self.speakers)}"
            )
        return np.array([name == (speaker or self.speakers[0]) for name in self.speakers], "f4")

    def speech(
        self, text: str, speaker: str | Array | None = None, style: Style | None = None
    ) -> Iterator[Clip]:
        """Speak a text of any length, a sentence at a time."""
        shares, spoken = self.shares(speaker), False
        centre, scale = shares @ self.centres, shares @ self.scales
        for sentence in sentences(text, self.provenance["languages"]):
            with torch.inference_mode(), one_thread():
                scores = self.network.speak(torch.tensor(symbols(sentence)), torch.tensor(shares))
            frames = centre + scale * sharpened(scores.numpy())
            clip = (style or Style()).voiced(frames, centre[codes.PITCH])
            if spoken:
                yield replace(clip, samples=np.zeros(round(BREATH * clip.rate)))
            yield ducked(amplified(clip.faded(0.02), GAIN))
            spoken = True
        if not spoken:
            raise EarsayError("The text has no words to say. Check it.")

    def say(
        self, text: str, speaker: str | Array | None = None, style: Style | None = None
    ) -> Clip:
        return joined(self.speech(text, speaker, style))

    def to_file(self) -> ModelFile:
        arrays = weights_of(self.network) | {"centres": self.centres, "scales": self.scales}
        return ModelFile(
            "voice", arrays, {"width": self.network.embedding.out_channels}, self.provenance
        )

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        centres, scales = file.arrays["centres"], file.arrays["scales"]
        network = NETWORKS[file.provenance["model"]](len(centres), file.settings["width"])
        return cls(set_weights(network, file.arrays).eval(), centres, scales, file.provenance)
