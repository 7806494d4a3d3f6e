import numpy as np
import pytest
import torch

from earsay import EarsayError
from earsay.lips.decoding import best_words
from earsay.lips.model import at_pauses, in_chunks
from earsay.lips.network import LipNetwork, Shape
from earsay.lips.phrases import fit_phrases
from earsay.lips.protocol import Samples
from earsay.lips.training import Effort
from earsay.lips.words import WordClassifier


def test_the_search_finds_words_their_times_and_repeats():
    states = [0, 0, 1, 2, 2, 1, 1, 2, 0, 3, 4, 0]
    logs = np.log(np.eye(7)[states] + 1e-3)
    assert best_words(logs, fit_phrases([[0, 0, 1]], 3)) == ((0, 2, 5), (0, 5, 8), (1, 9, 11))
    assert best_words(logs[:2], fit_phrases([[0]], 3)) == ()


def test_the_training_text_settles_what_the_lips_leave_open():
    logs = np.log(np.eye(7)[[1, 2, 3, 4]] + np.eye(7)[[1, 2, 5, 6]] + 1e-3)
    for second in (1, 2):
        assert [w[0] for w in best_words(logs, fit_phrases([[0, second]] * 5, 3))] == [0, second]


@pytest.mark.parametrize("count", [1, 250, 251, 290, 1234])
def test_chunks_give_what_the_whole_would(count):
    frames = np.random.default_rng(0).random(count)

    def smoothed(part):
        return np.convolve(part, np.ones(41))[20:-20]

    parts = list(at_pauses(in_chunks(frames, smoothed), np.abs))
    assert np.allclose(np.concatenate(parts), smoothed(frames))
    assert max(map(len, parts)) <= 750


@pytest.mark.parametrize(
    "shape", [Shape("narrow", "gated", 2, 16, 5), Shape("deep", "lstm", 1, 16), Shape("wide")]
)
def test_every_kind_of_network_runs_on_any_length(shape):
    network = LipNetwork(shape, 5).eval()
    for count in (1, 47):
        assert np.isfinite(outputs := network.run(np.zeros((count, 32, 64), np.uint8))).all()
        assert outputs.shape == (count, 5)
    assert network(torch.zeros(2, 7, 32, 48)).shape == (2, 7, 5)


def samples(count, classifier="lstm"):
    """Two words of one length: in one the mouth opens, and in the other it closes."""
    rng, words = np.random.default_rng(0), np.arange(count) % 2
    tracks = rng.normal(0, 0.01, (count, 8, 53, 2))
    tracks[:, :, 30:40, 1] += np.outer(words - 0.5, np.linspace(-0.1, 0.1, 8))[..., None]
    return Samples(["a", "b"], [*tracks], words, np.arange(count) // 2, classifier, Effort())


@pytest.mark.parametrize("classifier", ["lstm", "qcnn"])
def test_words_are_told_apart_by_their_movement_and_not_their_length(classifier):
    own = samples(120, classifier)
    taught, tested = own.split(0)
    assert (len(tested), set(own.utterances[taught]) & set(own.utterances[tested])) == (30, set())
    model, by_length = own.accuracies(0).mean(axis=1)
    assert (model > 0.9, by_length) == (True, 0.5)
    fitted = own.fitted(taught)
    fitted.provenance["words"] = own.names
    reopened = WordClassifier.from_file(fitted.to_file())
    assert (reopened.classify(own.tracks) == fitted.classify(own.tracks)).all()


def test_a_rare_word_is_named():
    with pytest.raises(EarsayError, match='"a" is seen 16 times'):
        samples(32).split(0)
