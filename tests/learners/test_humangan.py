from itertools import product

import numpy as np
import pytest
from support import clouds, teach

import earsay
from earsay.learners.gan import train_gan
from earsay.learners.humangan import nes_gradient
from earsay.study.simulated import Ear


def test_the_gradient_estimate_points_up_a_known_function():
    rng = np.random.default_rng(0)
    points, steps = rng.normal(size=(5, 1, 3)), rng.normal(0, 0.5, (5, 4000, 3))

    def height(x):
        return -(x**2 * [1, 2, 3]).sum(axis=-1)

    estimate = nes_gradient(steps, height(points + steps) - height(points - steps), 0.5)
    slope = -2 * points[:, 0] * [1, 2, 3]
    assert (np.linalg.norm(estimate - slope, axis=1) < 0.1 * np.linalg.norm(slope, axis=1)).all()


def test_each_label_moves_toward_what_its_listeners_prefer():
    learner = earsay.make_learner(clouds(), 500, method="humanacgan", learning_rate=0.005)
    before = learner.generator()

    def reply(question):
        first_is_higher = question.points[0, 1] > question.points[1, 1]
        return (
            3 if question.label is None else 1 if first_is_higher == (question.label == "a") else 5
        )

    learner.tell([earsay.Answer(q, reply(q)) for q in learner.ask()])
    moves = {k: (learner.generator().sample(500, k) - before.sample(500, k)).mean(0) for k in "ab"}
    assert moves["a"][1] > 0 > moves["b"][1]


def test_the_defaults_are_the_published_ones():
    learner = earsay.make_learner(clouds(), method="humanacgan")
    questions = learner.ask()
    assert (learner.budget, len(questions)) == (2000, 500)
    assert np.std([np.subtract(*q.points) / 2 for q in questions]) == pytest.approx(2, abs=0.15)
    assert [learner.initial.weights[f"w{n}"].shape for n in "123"] == [(2, 4), (4, 4), (4, 2)]


def test_without_a_map_it_starts_on_the_widened_examples():
    samples = earsay.make_learner(clouds(), method="humanacgan").generator().sample(2000, "b")
    assert np.allclose(samples.mean(axis=0), clouds()["b"].mean(axis=0), atol=0.15)
    assert np.allclose(samples.std(axis=0), 0.7, atol=0.15)


def test_with_a_map_it_starts_by_covering_the_accepted_cells():
    ear, cells = Ear(clouds()), np.array(list(product(np.linspace(-3, 3, 7), repeat=2)))
    rated = [
        earsay.Answer(earsay.Question(cell[None], label), round(1 + 4 * heard))
        for label in (None, "a", "b")
        for cell, heard in zip(cells, ear.acceptability(cells, label), strict=True)
    ]
    start = earsay.make_learner(clouds(), method="humanacgan", rated_map=rated).generator()
    wanted = cells[ear.acceptability(cells, "a") > 0.7]
    gaps = np.linalg.norm(wanted[:, None] - start.sample(1000, "a"), axis=2).min(axis=1)
    assert np.mean(gaps < 0.75) >= 0.8


def test_a_budget_too_small_for_one_update_is_refused():
    with pytest.raises(earsay.EarsayError, match="One update takes 500"):
        earsay.make_learner(clouds(), 400, method="humanacgan")


def test_the_active_learner_can_use_its_pairs():
    truth = {label: points + np.array([0, 1.0]) for label, points in clouds().items()}
    active = earsay.make_learner(clouds())
    before = Ear(truth).accepts(active.generator().sample(500, "a"), "a").mean()
    active.tell(teach(earsay.make_learner(clouds(), method="humanacgan"), truth))
    assert Ear(truth).accepts(active.generator().sample(500, "a"), "a").mean() > before + 0.2


def test_an_acgan_imitates_each_labels_examples():
    network = train_gan(clouds(), conditional=True)
    for label, examples in clouds().items():
        samples = network.sample(1000, label)
        assert np.allclose(samples.mean(axis=0), examples.mean(axis=0), atol=0.2)
        assert np.allclose(samples.std(axis=0), examples.std(axis=0), atol=0.2)
