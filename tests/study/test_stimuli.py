import numpy as np
import pytest

from earsay.audio.loudness import loudness
from earsay.study.stimuli import damaged, huggins


@pytest.mark.parametrize("place", [1, 2, 3])
def test_the_huggins_tone_lies_only_between_the_ears(place):
    clip = huggins(place, np.random.default_rng(0))
    for burst in (1, 2, 3):
        start = 1.5 * (burst - 1)
        left, right = np.fft.rfft(clip.cut(start, start + 1).samples.T)
        agreement = (left * right.conj()).real
        assert (agreement[580:620].sum() < 0) == (burst == place)
        assert agreement[700:3000].sum() > 0
        assert np.abs(left).mean() == pytest.approx(np.abs(right).mean(), rel=0.01)


def test_a_hidden_check_is_as_long_and_loud_as_any_sound(space):
    clean = space.render([0, 0])
    broken = damaged(clean, np.random.default_rng(0))
    assert len(broken.samples) == len(clean.samples)
    assert loudness(broken) == pytest.approx(loudness(clean), abs=0.1)
