"""Train a sound generator with human ears."""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from earsay.api.corpora import build_corpus as build_corpus
    from earsay.api.corpora import check_corpus as check_corpus
    from earsay.api.corpora import import_corpus as import_corpus
    from earsay.api.demo import demo as demo
    from earsay.api.generation import generate as generate
    from earsay.api.generation import train_on_examples as train_on_examples
    from earsay.api.generator import SoundGenerator as SoundGenerator
    from earsay.api.inspection import info as info
    from earsay.api.kinds import load as load
    from earsay.api.lips import train_lips as train_lips
    from earsay.api.planning import copy_study as copy_study
    from earsay.api.planning import new_evaluation as new_evaluation
    from earsay.api.planning import new_map as new_map
    from earsay.api.planning import new_ratings as new_ratings
    from earsay.api.planning import new_study as new_study
    from earsay.api.reporting import report as report
    from earsay.api.serving import serve as serve
    from earsay.api.studies import OpenStudy as OpenStudy
    from earsay.api.voices import learnt_style as learnt_style
    from earsay.api.voices import train_voice as train_voice
    from earsay.audio.clip import Clip as Clip
    from earsay.core.errors import EarsayError as EarsayError
    from earsay.core.protocols import Generator as Generator
    from earsay.core.protocols import Learner as Learner
    from earsay.core.protocols import Listener as Listener
    from earsay.core.protocols import Space as Space
    from earsay.core.questions import Answer as Answer
    from earsay.core.questions import Question as Question
    from earsay.corpus.exports import export_corpus as export_corpus
    from earsay.corpus.store import Corpus as Corpus
    from earsay.learners.methods import make_learner as make_learner
    from earsay.qcnn.classifier import QuadraticCNNClassifier as QuadraticCNNClassifier
    from earsay.qcnn.network import OuterProduct as OuterProduct
    from earsay.space.fit import fit_space as fit_space
    from earsay.voice.space import VoiceSpace as VoiceSpace
    from earsay.voice.style import Style as Style

# Each name is imported on first use, so that `import earsay` costs nothing.
_HOMES = {
    name: module
    for module, names in {
        "api.corpora": "build_corpus check_corpus import_corpus",
        "api.demo": "demo",
        "api.generation": "generate train_on_examples",
        "api.generator": "SoundGenerator",
        "api.inspection": "info",
        "api.kinds": "load",
        "api.lips": "train_lips",
        "api.planning": "copy_study new_evaluation new_map new_ratings new_study",
        "api.reporting": "report",
        "api.serving": "serve",
        "api.studies": "OpenStudy",
        "api.voices": "learnt_style train_voice",
        "audio.clip": "Clip",
        "core.errors": "EarsayError",
        "core.protocols": "Generator Learner Listener Space",
        "core.questions": "Answer Question",
        "corpus.exports": "export_corpus",
        "corpus.store": "Corpus",
        "learners.methods": "make_learner",
        "qcnn.classifier": "QuadraticCNNClassifier",
        "qcnn.network": "OuterProduct",
        "space.fit": "fit_space",
        "voice.space": "VoiceSpace",
        "voice.style": "Style",
    }.items()
    for name in names.split()
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'earsay' has no attribute {name!r}")
    return getattr(import_module(f"earsay.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
