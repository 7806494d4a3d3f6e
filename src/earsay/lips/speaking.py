"""From silent video to its speaker's speech."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from earsay.audio import codes
from earsay.audio.clip import Clip, joined
from earsay.audio.loudness import levelled, limited
from earsay.core.files import PathLike
from earsay.core.parallel import parallel_map, unwatched
from earsay.core.questions import Array
from earsay.lips.labels import Labels
from earsay.lips.model import LipModel, at_pauses, in_chunks, mouths_in
from earsay.lips.network import LipNetwork, Shape
from earsay.lips.scenes import SAMPLES, Scene
from earsay.lips.speech_error import CODES, OUTPUTS, SpeechError
from earsay.lips.training import Effort, Lesson, emphasis, teach

SHAPE = Shape()
PASSES = 120


def _scores(network: LipNetwork, mouths: Array) -> Array:
    return network.run(mouths)[:, :OUTPUTS].reshape(-1, CODES, codes.WIDTH)


class LipSpeaker(LipModel):
    KIND = "lips speech"

    def _codes(self, mouths: Array) -> Array:
        """(frames, 4, 43), and NaN where there is no face."""
        found = self.arrays["centre"] + self.arrays["scale"] * _scores(self.network, mouths)
        found[~mouths.any(axis=(1, 2))] = np.nan
        return np.asarray(found)

    def voice_mouths(self, mouths: Iterable[Array]) -> Iterator[Clip]:
        def strength(found: Array) -> Array:
            return np.nan_to_num(found[:, 0, 0], nan=codes.QUIETEST)

        for found in at_pauses(in_chunks(mouths, self._codes), strength):
            seen = ~np.isnan(found[:, 0, 0])
            found[~seen] = self.arrays["centre"]
            clip = codes.decode(found.reshape(-1, codes.WIDTH)).synthesise()
            # The gate closes within the last frame that shows a face.
            edges = np.r_[seen, seen[-1]] & np.r_[seen[0], seen]
            gate = np.interp(np.arange(len(seen) * SAMPLES) / SAMPLES, range(len(edges)), edges)
            yield limited(replace(clip, samples=np.resize(clip.samples, len(gate)) * gate))

    def speech(self, video: PathLike) -> Iterator[Clip]:
        """A video of any length, in parts."""
        return self.voice_mouths(mouths_in(video))

    def speak(self, video: PathLike) -> Clip:
        return joined(self.speech(video))


def _encoded(clip: Clip) -> Array:
    return codes.encode(levelled(clip))[: len(clip.samples) // SAMPLES * CODES]


def _analysed(scenes: Sequence[Scene]) -> list[Array]:
    clips = [scene.clip() for scene in scenes]
    return list(parallel_map(_encoded, clips, -1 if len(clips) > 20 else 1, unwatched))


def _spoken(frames: Sequence[Array], scenes: Sequence[Scene]) -> Array:
    """The codes from each scene's first word to its last."""
    parts = (f.reshape(len(s), -1)[s.speaking] for f, s in zip(frames, scenes, strict=True))
    return np.concatenate(list(parts)).reshape(-1, codes.WIDTH)


def lesson(scenes: Sequence[Scene]) -> Lesson:
    labels, frames = Labels.of(scenes), _analysed(scenes)
    error = SpeechError(labels, *codes.moments(_spoken(frames, scenes)))
    scores = (codes.standardised(own, error.centre, error.scale) for own in frames)
    return Lesson(
        [scene.footage.mouths for scene in scenes],
        [
            np.hstack([own.reshape(-1, OUTPUTS), labels.targets(scene)])
            for own, scene in zip(scores, scenes, strict=True)
        ],
        [emphasis(scene.footage.seen, scene.speaking) for scene in scenes],
        OUTPUTS + labels.outputs,
        error,
        PASSES,
    )


def fit(
    lesson: Lesson, taught: Sequence[Scene], held_out: Sequence[Scene], effort: Effort
) -> LipSpeaker:
    assert isinstance(lesson.error, SpeechError)
    network, centre, scale = teach(lesson, effort), lesson.error.centre, lesson.error.scale
    real = codes.standardised(_spoken(_analysed(held_out), held_out), centre, scale)
    predicted = _spoken([_scores(network, scene.footage.mouths) for scene in held_out], held_out)
    scores = {
        "this model": codes.distance(real, predicted, scale),
        "a constant": codes.distance(real, 0, scale),
    }
    arrays = {"centre": centre, "scale": scale}
    return LipSpeaker(network, arrays, {"held-out spectral error, dB": scores})
