"""Open sound and video files, and decode their sound on the file's own clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import av
from av.container import InputContainer
from av.filter import Graph

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.questions import Array


@contextmanager
def opened(path: PathLike) -> Iterator[InputContainer]:
    if not Path(path).is_file():
        raise EarsayError(f"There is no file {path}. Check the path.")
    if Path(path).stat().st_size == 0:
        raise EarsayError(f"{path} is empty. Replace it or leave it out.")
    try:
        # A playlist under a sound's name could otherwise make the decoder fetch addresses.
        options = {"protocol_whitelist": "file"}
        with av.open(Path(path).absolute(), options=options) as container:
            yield container
    except av.FFmpegError as error:
        raise EarsayError(
            f"{path} is damaged or not sound or video. Replace it or leave it out."
        ) from error


def origin(container: InputContainer) -> float:
    """The timestamp, in seconds, of whichever track starts first. Players call it zero."""
    return (container.start_time or 0) / av.time_base


def moving_picture(container: InputContainer) -> av.VideoStream | None:
    """The video track, if there is one. An album's cover is none."""
    cover = av.stream.Disposition.attached_pic
    return next((s for s in container.streams.video if not s.disposition & cover), None)


def sound_blocks(path: PathLike, rate: int | None, longest: float) -> Iterator[tuple[Array, int]]:
    """Yield mono samples with their rate. A late start and any gap are filled with silence."""
    with opened(path) as container:
        if not container.streams.audio:
            raise EarsayError(f"{path} has no sound track. Replace it or leave it out.")
        stream, start = container.streams.audio[0], origin(container)
        rate, graph, form, done = rate or stream.codec_context.rate, None, None, 0
        for frame in chain(container.decode(stream), [None]):
            # Joined files may change their form midway, and a graph takes only one.
            if graph and (frame is None or _form_of(frame) != form):
                graph.push(None)
                for block in _pulled(graph):
                    done += len(block)
                    yield block, rate
                graph = None
            if frame is None:
                break
            if max((frame.time or 0) - start, done / rate) > longest:
                raise EarsayError(f"{path} is longer than {longest:g} s. Split it.")
            if graph is None:
                graph, form = _resampler(frame, start + done / rate, rate), _form_of(frame)
            graph.push(frame)
            for block in _pulled(graph):
                done += len(block)
                yield block, rate
        # Only some formats count their frames, and only their stated length can be trusted.
        stated = (stream.duration or 0) * (stream.time_base or 0) if stream.frames else 0
        if done == 0 or done / rate < stated - 1:
            raise EarsayError(f"{path} is cut short or holds no sound. Replace it or leave it out.")


def _form_of(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.rate, frame.format.name, frame.layout.name


def _resampler(frame: av.AudioFrame, start: float, rate: int) -> Graph:
    graph = Graph()
    graph.threads = 1
    own_rate, format, layout = _form_of(frame)
    timing = f"async=1:min_hard_comp=0.02:first_pts={round(start * own_rate)}"
    graph.link_nodes(
        graph.add_abuffer(None, own_rate, format, layout, time_base=frame.time_base),
        graph.add("aresample", f"{rate}:{timing}:rematrix_maxval=1"),
        graph.add("aformat", "sample_fmts=flt:channel_layouts=mono"),
        graph.add("abuffersink"),
    ).configure()
    return graph


def _pulled(graph: Graph) -> Iterator[Array]:
    try:
        while True:
            yield graph.pull().to_ndarray()[0]
    except av.BlockingIOError, av.EOFError:
        return
