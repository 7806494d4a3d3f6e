import io
from itertools import product

import numpy as np
import pyloudnorm
import pytest
import soundfile

import earsay


@pytest.mark.parametrize("point", list(product([-6, 0, 6], repeat=2)))
def test_every_stimulus_is_equally_loud_soft_edged_and_unclipped(space, point):
    samples, rate = soundfile.read(io.BytesIO(space.render(point).wav()))
    assert len(samples) == rate
    assert pyloudnorm.Meter(rate).integrated_loudness(samples) == pytest.approx(-26, abs=0.1)
    assert np.abs(samples).max() < 0.98
    assert np.abs(samples[[*range(16), *range(-16, 0)]]).max() < 0.001


@pytest.mark.parametrize("point", [[1], [0, 0, 0], [np.nan, 0], [1e9, 0]])
def test_a_point_outside_the_space_is_refused(space, point):
    with pytest.raises(earsay.EarsayError, match=r"dimensions|standard deviations"):
        space.render(point)


def test_the_built_in_space_carries_its_credit(space):
    assert "Hillenbrand" in space.provenance["credit"]
