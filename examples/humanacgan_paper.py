"""Run the HumanACGAN paper's three experiments with simulated listeners, and draw its figures.

./run python examples/humanacgan_paper.py --out paper
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

import earsay
from earsay.core.questions import mean_ratings
from earsay.findings import figures
from earsay.findings.measures import coverage
from earsay.space.envelope import BUILT_IN
from earsay.study.record import answer_rows
from earsay.study.simulated import Ear

SPACE = earsay.load(BUILT_IN)
EAR, LABELS = Ear(SPACE.examples), list(SPACE.examples)
COLOURS = dict(zip(LABELS, ("#d95f02", "#1b9e77"), strict=True))


def simulated(folder, make, *arguments, **options):
    if not folder.exists():
        make(folder, *arguments, **options)
    study = earsay.OpenStudy(folder)
    study.simulate()
    return study


def over_the_map(cells, titles_and_labels):
    figure, grid = figures.panels(len(titles_and_labels))
    for axes, (title, label) in zip(grid, titles_and_labels, strict=True):
        figures.shade_cells(axes, *cells[label])
        axes.set(title=title, xlim=(-4, 4), ylim=(-4, 4))
    return figure, grid


def gradients(cells, study):
    """Figure 4: the first update's points, and the slopes that listeners' answers give them."""
    learner = study.trained(study.answers())
    points, (natural, fitting) = learner.outputs(learner.initial), learner.gradients(0)
    figure, grid = over_the_map(cells, [(figures.title_of(k), k) for k in [None, *LABELS]])
    uphill = []
    for index, (axes, label) in enumerate(zip(grid, [None, *LABELS], strict=True), -1):
        own = (learner.classes == index) | (label is None)
        at, slopes = points[own], (fitting if label else natural)[own]
        axes.quiver(*at.T, *slopes.T, color="#d95f02", angles="xy", scale_units="xy", scale=0.15)
        axes.scatter(*at.T, s=8, c="k")
        best = cells[label][0][cells[label][1] > 3].mean(axis=0)
        toward = np.sum(slopes * (best - at), axis=1)[slopes.any(axis=1)]
        uphill.append(f"{label or 'naturalness'} {np.mean(toward > 0):.0%}")
    print("Arrows that point toward the accepted cells:", ", ".join(uphill))
    return figure


def movement(cells, study):
    """Figure 5: samples before and after training."""
    stages = {"initial": study.trained([]).generator(), "trained": study.generator()}
    cases = [(stage, label) for label in LABELS for stage in stages]
    figure, grid = over_the_map(cells, [(f"“{k}”, {stage}", k) for stage, k in cases])
    for axes, (stage, label) in zip(grid, cases, strict=True):
        axes.scatter(*stages[stage].sample(150, label).T, s=8, c="#d95f02")
    return figure


def evaluation(study):
    """Figure 6: each sound's mean rating from 0 to 1, by condition."""
    ratings = defaultdict(lambda: defaultdict(list))
    with study.store.reading() as db:
        for row in answer_rows(db):
            ratings[row.label is not None, row.condition][row.item].append((row.value - 1) / 4)
    figure, grid = figures.panels(2)
    names = [f"{a}, {b}" for b in ("closed", "open") for a in ("initial", "trained")]
    for of_label, axes in enumerate(grid):
        means = [list(map(np.mean, ratings[of_label, name].values())) for name in names]
        axes.boxplot(means, tick_labels=[name.replace(", ", "\n") for name in names])
        axes.set(title="fit to the label" if of_label else "naturalness", ylim=(-0.03, 1.03))
    for row in earsay.report(study)["differences"]:
        if row["higher"].split()[1] == row["lower"].split()[1]:
            print(
                "  {question}: {higher} over {lower} by {difference} ({low} to {high})".format(
                    **row
                )
            )
    return figure


def scores(generator):
    """Acceptability and coverage, by the simulated listeners' true regions."""
    anywhere, results = np.random.default_rng(0).normal(0, 2, (100_000, 2)), []
    for label in generator.labels or [None]:
        samples = generator.sample(1000, label)
        accepted = samples[EAR.accepts(samples, label)]
        region = anywhere[EAR.accepts(anywhere, label)][:2000]
        results.append((len(accepted) / 1000, coverage(accepted, region)))
    return np.mean(results, axis=0)


def systems(generators):
    figure, grid = figures.panels(len(generators))
    ticks = np.linspace(-4, 4, 200)
    plane = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    print(f"{'':<44}acceptability  coverage")
    for axes, (name, generator) in zip(grid, generators.items(), strict=True):
        for label in generator.labels or [None]:
            axes.scatter(*generator.sample(200, label).T, s=5, c=COLOURS.get(label, "#525e6d"))
            accepted = EAR.accepts(plane, label).reshape(200, 200)
            axes.contour(ticks, ticks, accepted, [0.5], colors="k", linewidths=1)
        axes.set(title=name.replace(", ", "\n", 1), xlim=(-4, 4), ylim=(-4, 4))
        print("{:<44}{:<15.2f}{:.2f}".format(name, *scores(generator)))
    return figure


def main(out):
    rated = simulated(out / "map", earsay.new_map, SPACE, cells=11)
    cells = mean_ratings(rated.answers())
    cells = {label: cells[label] for label in [None, *LABELS]}
    (out / "figure3.png").write_bytes(figures.rated_grids(cells, SPACE.examples))

    def trained(name, method, **options):
        return simulated(out / name, earsay.new_study, SPACE, method, **options)

    paper = trained("humanacgan", "humanacgan", rated_map=out / "map")
    drawn = {"figure4": gradients(cells, paper), "figure5": movement(cells, paper)}
    drawn["figure6"] = evaluation(simulated(out / "blind", earsay.new_evaluation, [paper.folder]))
    longer = trained("longer", "humanacgan", rated_map=out / "map", budget=20_000)
    studies = {
        "HumanGAN, 1,000 answers and a map": trained("humangan", "humangan", rated_map=out / "map"),
        "HumanACGAN, 2,000 and a map": paper,
        "HumanACGAN, 20,000 and a map": longer,
        "HumanACGAN, 2,000, from the examples": trained("from-examples", "humanacgan"),
        "Active, 200 answers": trained("active", "active", budget=200),
    }
    generators = {
        "GAN, no listeners": earsay.train_on_examples(SPACE, "gan"),
        "ACGAN, no listeners": earsay.train_on_examples(SPACE, "acgan"),
        "HumanACGAN, its start on the map": paper.trained([]).generator(),
    }
    drawn["systems"] = systems(generators | {k: s.generator() for k, s in studies.items()})
    for name, figure in drawn.items():
        (out / f"{name}.png").write_bytes(figures.png(figure))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    with figures.styled():
        main(parser.parse_args().out)
