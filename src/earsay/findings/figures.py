"""The figures of reports and of the dashboard."""

import io
import warnings
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import product
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import MaxNLocator

from earsay.core.questions import Array, Examples, Label, pooled
from earsay.learners.active.region import Region

type Clouds = Mapping[Label, Array]

REACH, ACROSS = 4.0, 4
RATINGS = ScalarMappable(Normalize(1, 5), "Blues")
_JAPANESE = {"Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "IPAGothic"}
_STYLE: Any = {
    "font.family": ["DejaVu Sans", *sorted(_JAPANESE & set(fontManager.get_font_names()))],
    "font.size": 9,
    "text.parse_math": False,  # A label may hold dollar signs.
}


def styled() -> AbstractContextManager[None]:
    return mpl.rc_context(_STYLE)


def png(figure: Figure) -> bytes:
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # glyphs that no font has
        figure.savefig(file, format="png", dpi=110)
    return file.getvalue()


def title_of(label: Label) -> str:
    return "naturalness" if label is None else f"“{label}”"


def panels(count: int, across: int = ACROSS) -> tuple[Figure, list[Axes]]:
    columns, rows = min(count, across), -(-count // across)
    figure = Figure((3 * columns + 0.6, 3 * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def _planes(dimensions: int) -> list[list[int]]:
    return [[0, 1], [2, 3] if dimensions > 3 else [0, 2]] if dimensions > 2 else [[0, 1]]


def _scatter(axes: Axes, points: Array, plane: list[int], colour: str, name: str) -> None:
    if points.shape[1] == 1:  # A line of points is easier to read with some height.
        points = np.c_[points, np.random.default_rng(0).uniform(-1, 1, len(points))]
    x, y = points[:300, plane].T
    axes.scatter(x, y, s=9, c=colour, linewidths=0.3, edgecolors="w", label=name)


def _shade(axes: Axes, region: Region, examples: Examples, label: Label, plane: list[int]) -> Array:
    """Draw predicted ratings on a plane through the question's examples, and return those."""
    own = pooled(examples) if label is None else examples[label]
    size, ticks = region.dimensions, np.linspace(-REACH, REACH, 80)
    grid = np.tile(np.r_[own.mean(axis=0) if len(own) else np.zeros(size), 0], (80 * 80, 1))
    grid[:, plane] = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    ratings = region.predict(grid[:, :size], label).reshape(80, 80)
    axes.contourf(ticks, ticks, ratings, np.linspace(1, 5, 17), cmap="Blues", alpha=0.75)
    if ratings.min() < 3 < ratings.max():
        axes.contour(ticks, ticks, ratings, [3], colors="#08306b", linewidths=1)
    axes.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), xlabel=f"coordinate {plane[0] + 1}")
    axes.set_ylabel(f"coordinate {plane[1] + 1}")
    axes.yaxis.set_visible(size > 1)
    return own


def maps(region: Region, examples: Examples) -> bytes:
    """Each question's predicted ratings, under the recorded examples."""
    cases = list(product(_planes(region.dimensions), region.surfaces))
    with styled():
        figure, grid = panels(len(cases), min(len(region.surfaces), ACROSS))
        for axes, (plane, label) in zip(grid, cases, strict=True):
            _scatter(axes, _shade(axes, region, examples, label, plane), plane, "k", "recorded")
            axes.set_title(title_of(label))
        figure.colorbar(RATINGS, ax=grid, label="predicted rating", aspect=30)
        return png(figure)


def before_and_after(region: Region, examples: Examples, before: Clouds, after: Clouds) -> bytes:
    cases = list(product(_planes(region.dimensions), before, ("before", "after")))
    with styled():
        figure, grid = panels(len(cases))
        for axes, (plane, label, stage) in zip(grid, cases, strict=True):
            _shade(axes, region, examples, label, plane)
            _scatter(axes, (before if stage == "before" else after)[label], plane, "#d95f02", stage)
            axes.set_title(f"{title_of(label)}, {stage}")
        return png(figure)


def history(answers: Sequence[int], shares: Mapping[str, Sequence[float]]) -> bytes:
    with styled():
        figure = Figure((6, 2.8), layout="constrained")
        axes = figure.add_subplot(xlabel="answers", ylim=(0, 1.03))
        for (name, values), marker in zip(shares.items(), "os", strict=True):
            axes.plot(answers, values, marker=marker, label=name)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend(loc="lower right")
        return png(figure)


def rated_grids(cells: Mapping[Label, tuple[Array, Array]], examples: Examples) -> bytes:
    """cells: for each question, points of a grid and their mean ratings."""
    with styled():
        figure, grid = panels(len(cells))
        for axes, (label, (points, means)) in zip(grid, cells.items(), strict=True):
            shade_cells(axes, points, means)
            _scatter(axes, pooled(examples) if label is None else examples[label], [0, 1], "k", "")
            axes.set(title=title_of(label), xlabel="coordinate 1", ylabel="coordinate 2")
        figure.colorbar(RATINGS, ax=grid, label="mean rating", aspect=30)
        return png(figure)


def shade_cells(axes: Axes, points: Array, means: Array) -> None:
    plane = np.c_[points, np.zeros(len(points))]
    (xs, column), (ys, row) = (np.unique(plane[:, i], return_inverse=True) for i in (0, 1))
    image = np.full((len(ys), len(xs)), np.nan)
    image[row, column] = means
    step = np.diff(xs).min() / 2 if len(xs) > 1 else 0.5
    tall = step if len(ys) > 1 else 1.2
    extent = xs[0] - step, xs[-1] + step, ys[0] - tall, ys[-1] + tall
    axes.imshow(image, "Blues", vmin=1, vmax=5, origin="lower", extent=extent, aspect="auto")


def intervals(questions: Mapping[str, Mapping[str, tuple[float, float, float]]]) -> bytes:
    """For each question, each system's score between the ends of its interval."""
    with styled():
        tallest = max(map(len, questions.values()))
        figure = Figure((5 * len(questions), min(1 + 0.22 * tallest, 60)), layout="constrained")
        for place, (question, systems) in enumerate(questions.items(), 1):
            axes = figure.add_subplot(1, len(questions), place, title=question, xlim=(0.8, 5.2))
            score, low, high = np.array(list(systems.values())).T
            axes.errorbar(score, range(len(score)), xerr=[score - low, high - score], fmt="o", ms=4)
            axes.set_yticks(range(len(score)), [name[:40] for name in systems])
            axes.set(ylim=(len(score) - 0.5, -0.5), xlabel="score, with 95% interval")
        return png(figure)
