"""The main job from end to end, with simulated listeners and the built-in vowels."""

from pathlib import Path
from typing import Any

from earsay.api.generation import generate
from earsay.api.planning import new_study
from earsay.api.reporting import report
from earsay.api.studies import OpenStudy
from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.parallel import Progress, unwatched
from earsay.space.envelope import BUILT_IN
from earsay.study.folder import SETTINGS

PROMPTS = {"iy": "ee, as in heed", "eh": "e, as in head"}


def demo(out: PathLike, seed: int = 0, progress: Progress = unwatched) -> dict[str, Any]:
    """Make `out/study` and `out/sounds`. Return the report's figures."""
    folder = Path(out) / "study"
    if not (folder / SETTINGS).exists():
        new_study(folder, BUILT_IN, seed=seed, prompts=PROMPTS)
    with OpenStudy(folder) as study:
        if (study.settings.wording.en.prompts, study.settings.seed) != (PROMPTS, seed):
            raise EarsayError(f"{folder} is another study. Choose another --out, or remove it.")
        study.simulate(progress=progress)
        generate(study.generator(), Path(out) / "sounds", count=5, seed=seed)
        return report(study)
