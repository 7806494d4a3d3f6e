"""Train lip models on a corpus, and use them on files."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from earsay.api.kinds import opened
from earsay.audio.clip import LONGEST_SECONDS, save_clips
from earsay.audio.media import sound_blocks
from earsay.audio.world import RATE
from earsay.core.errors import EarsayError, choices
from earsay.core.files import PathLike
from earsay.core.modelfile import ModelFile
from earsay.core.parallel import Progress, unwatched
from earsay.core.resuming import made_once
from earsay.corpus.provenance import fingerprint, provenance, require_consent
from earsay.corpus.store import Corpus
from earsay.lips import motion, reading, speaking
from earsay.lips.film import drawn, write_film
from earsay.lips.footage import FRAME
from earsay.lips.scenes import Scene, scenes_of, split
from earsay.lips.training import MINUTES, Effort
from earsay.nn.training import check_minutes

TASKS: dict[str, Any] = {"words": None, "sentences": reading, "speech": speaking, "motion": motion}
MOST_HOURS, FEWEST_SCENES, MOST_TRIALS = 20, 4, 10_000


def _scenes(corpus: Corpus) -> list[Scene]:
    recordings = corpus.recordings()
    if sum(recording.seconds for recording in recordings) > 3600 * MOST_HOURS:
        raise EarsayError(f"Lip models learn from at most {MOST_HOURS} hours. Give it less.")
    scenes = [scene for recording in recordings for scene in scenes_of(recording)]
    if len(scenes) < FEWEST_SCENES:
        raise EarsayError(
            f"{corpus.folder} has {len(scenes)} utterances with the speaker's face in view, and "
            f"this needs at least {FEWEST_SCENES}. Add video with `earsay corpus build`."
        )
    return scenes


def train_lips(
    corpus: PathLike,
    out: PathLike,
    task: str,
    *,
    minutes: float | None = None,
    search: int = 0,
    words: Sequence[str] = (),
    classifier: str = "lstm",
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    overwrite: bool = False,
    progress: Progress = unwatched,
) -> Any:
    """Train for one of `TASKS`. A search takes half of `minutes`. A stopped run resumes."""
    if task not in TASKS:
        raise EarsayError(f'There is no task "{task}". Tasks: {choices(task, TASKS)}')
    if classifier not in ("lstm", "qcnn"):
        raise EarsayError(f'The classifier is lstm or qcnn, not "{classifier}".')
    if task != "words" and (words or classifier != "lstm"):
        raise EarsayError("--words and --classifier go with --task words.")
    if not 0 <= search <= MOST_TRIALS * (task != "words"):
        raise EarsayError(f"--search takes up to {MOST_TRIALS} trials, for any task but words.")
    check_minutes(minutes)
    source = Corpus(corpus)
    if task == "speech":
        require_consent(source)

    def make(work: Path) -> ModelFile:
        scenes, facts = _scenes(source), provenance([source])
        effort = Effort(
            minutes=minutes, seed=seed, checkpoint=work / "checkpoint", progress=progress
        )
        if (module := TASKS[task]) is None:
            from earsay.lips import protocol

            model = protocol.fit(scenes, words, classifier, effort, jobs or -1)
        else:
            taught, held_out = split(scenes, seed)
            lesson, effort = module.lesson(taught), replace(effort, shape=module.SHAPE)
            if search:
                from earsay.lips.search import search as searched

                effort = replace(effort, minutes=(minutes or MINUTES) / 2)
                shape, facts["search"] = searched(
                    lesson, effort, search, work / "trials", jobs, cluster
                )
                effort = replace(effort, shape=shape)
            facts["network"] = vars(effort.shape)
            model = module.fit(lesson, taught, held_out, effort)
        return replace(model, provenance={**model.provenance, **facts}).to_file()

    recipe = fingerprint(source), task, minutes, search, [*words], classifier, seed
    return opened(made_once(out, recipe, make, overwrite=overwrite))


def _apart(source: PathLike, out: PathLike) -> None:
    if Path(out).exists() and Path(source).exists() and Path(out).samefile(source):
        raise EarsayError(f"{out} is the input, and would be lost. Choose another name.")


def speak_video(model: speaking.LipSpeaker, video: PathLike, out: PathLike) -> float:
    """Write the speech as WAV, or as MP4 with the picture. Return its seconds."""
    from earsay.corpus.picture.video import pictures

    _apart(video, out)
    if Path(out).suffix.lower() != ".mp4":
        return save_clips(out, model.speech(video))
    with tempfile.TemporaryDirectory() as folder:
        seconds = save_clips(sound := Path(folder) / "speech.wav", model.speech(video))
        write_film(out, ((time, image) for time, image, _ in pictures(Path(video))), sound)
    return seconds


def animate_sound(model: motion.LipMover, sound: PathLike, out: PathLike) -> None:
    """Write an MP4 of drawn lips that say a sound file, with its sound."""
    _apart(sound, out)
    lips = model.motion(block for block, _ in sound_blocks(sound, RATE, LONGEST_SECONDS))
    write_film(out, zip(count(0, FRAME), map(drawn, lips), strict=False), sound)
