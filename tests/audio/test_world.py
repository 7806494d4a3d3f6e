import numpy as np
from scipy.signal import welch

from earsay.audio.world import Frames, HeldSource


def test_the_quick_render_has_the_spectrum_of_worlds_own(space):
    envelope = space.mean + np.array([1, -1]) @ space.axes
    held = [np.tile(part, (200, 1)) for part in (envelope, space.aperiodicity)]
    direct = Frames(np.full(200, space.pitch), *held).synthesise()
    quick = HeldSource(space.pitch, space.aperiodicity).shaped(envelope)
    spectra = [10 * np.log10(welch(clip.samples, nperseg=128)[1]) for clip in (direct, quick)]
    assert np.abs(spectra[0] - spectra[1])[2:36].max() < 1  # decibels, up to 4.5 kHz
