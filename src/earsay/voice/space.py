"""A voice as a space: one text, in every style and mix of speakers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import helmert
from scipy.special import softmax

from earsay.audio.clip import Clip
from earsay.audio.loudness import levelled
from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.modelfile import ModelFile, pack_examples, unpack_examples
from earsay.core.questions import MOST_DIMENSIONS, Array, Examples, checked_point
from earsay.core.tables import plain
from earsay.voice.model import Voice
from earsay.voice.style import AXES, Style

LONGEST_SECONDS = 20


@dataclass(frozen=True, eq=False)
class VoiceSpace:
    voice: Voice
    text: str
    speaker: str | None
    """Without one, the coordinates after the style's mix all the voice's speakers."""
    examples: Examples

    @classmethod
    def of(cls, voice: Voice, text: str, labels: Sequence[str], speaker: str | None = None) -> Self:
        """The labels have no examples. Points near the recorded voice count as natural."""
        size = len(AXES) + (0 if speaker else len(voice.speakers) - 1)
        if size > MOST_DIMENSIONS:
            raise EarsayError("This voice has too many speakers to mix. Choose one with --speaker.")
        seconds = 0.0
        for clip in voice.speech(text, speaker):
            if (seconds := seconds + clip.seconds) > LONGEST_SECONDS:
                raise EarsayError(
                    f"The text takes over {LONGEST_SECONDS} s to say, and listeners hear it for "
                    "every question. Give one short sentence."
                )
        usual = np.random.default_rng(0).standard_normal((100, size))
        unknown: Examples = {plain(label): np.empty((0, size)) for label in labels}
        return cls(voice, text, speaker, {None: usual, **unknown})

    @property
    def dimensions(self) -> int:
        return int(self.examples[None].shape[1])

    def manner(self, point: ArrayLike) -> tuple[str | Array | None, Style]:
        """The speaker and the style at a point, as `Voice.say` takes them."""
        style, mix = np.split(checked_point(point, self.dimensions), [len(AXES)])
        shares = softmax(2 * mix @ helmert(len(mix) + 1)) if len(mix) else self.speaker
        return shares, Style(*style.tolist())

    def render(self, point: ArrayLike) -> Clip:
        return levelled(self.voice.say(self.text, *self.manner(point)))

    def to_file(self) -> ModelFile:
        axes = AXES + [f"mix {n + 1}" for n in range(self.dimensions - len(AXES))]
        facts = {"text": self.text, "speaker": self.speaker, "coordinates": axes}
        parts = {"voice": self.voice.to_file(), "examples": pack_examples(self.examples)}
        return ModelFile("voice space", {}, {}, facts, parts)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        voice, facts = Voice.from_file(file.parts["voice"]), file.provenance
        return cls(voice, facts["text"], facts["speaker"], unpack_examples(file.parts["examples"]))

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        self.to_file().write(path, overwrite=overwrite)
