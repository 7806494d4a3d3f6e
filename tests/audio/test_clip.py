import av
import numpy as np
import pytest
import soundfile

from earsay import EarsayError
from earsay.audio.clip import read_clip

CODECS = {"wav": "pcm_s24le", "flac": "flac", "mp3": "mp3", "m4a": "aac", "ogg": "libopus"}


def tone(rate):
    return 0.3 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate, dtype=np.float32)


@pytest.mark.parametrize("layout", ["mono", "stereo"])
@pytest.mark.parametrize("suffix", CODECS)
def test_every_format_keeps_its_pitch_and_length(tmp_path, suffix, layout):
    path, rate = tmp_path / f"音 1.{suffix}", 48_000 if suffix == "ogg" else 44_100
    with av.open(path, "w") as file:
        stream = file.add_stream(CODECS[suffix], rate, layout=layout)
        channels = np.tile(tone(rate), (1 + (layout == "stereo"), 1))
        frame = av.AudioFrame.from_ndarray(channels, "fltp", layout)
        frame.rate, frame.pts = rate, 0
        file.mux(stream.encode(frame) + stream.encode(None))
    clip = read_clip(path, 16_000)
    assert clip.seconds == pytest.approx(1, abs=0.05)
    assert np.abs(np.fft.rfft(clip.samples, 16_000)).argmax() == 440


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no file"), (b"", "empty"), (b"RIFF and no more", "damaged")]
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(EarsayError, match=cause):
        read_clip(tmp_path / "a.wav")


def test_a_file_past_the_limit_is_refused(tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(8000), 8000)
    with pytest.raises(EarsayError, match=r"longer than 0\.5 s"):
        read_clip(tmp_path / "a.wav", longest=0.5)
