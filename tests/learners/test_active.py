from dataclasses import replace

import numpy as np
import pytest
from support import clouds, teach

import earsay
from earsay.findings.measures import coverage
from earsay.learners.active.prior import make_prior
from earsay.learners.active.sampling import climb, wander
from earsay.learners.active.tuning import Tuning
from earsay.study.simulated import Ear

TRUTH = {label: points * [1, 1.4] + [0, 0.6] for label, points in clouds().items()}
"""Listeners accept a region that the examples only hint at."""


@pytest.fixture(scope="module")
def taught():
    learner = earsay.make_learner(clouds(), 300)
    return learner, teach(learner, TRUTH)


def test_it_finds_the_whole_accepted_region(taught):
    samples, ear = taught[0].generator().sample(500, "a"), Ear(TRUTH)
    anywhere = np.random.default_rng(0).normal(0, 2, (30_000, 2))
    accepted = samples[ear.accepts(samples, "a")]
    assert len(accepted) > 0.85 * 500
    assert coverage(accepted, anywhere[ear.accepts(anywhere, "a")][:1000]) > 0.85


def test_a_higher_floor_trades_spread_for_quality(taught):
    plain, strict = (taught[0].generator().sample(500, "a", at_least=x) for x in (3, 4))
    heard = [Ear(TRUTH).acceptability(points, "a").mean() for points in (plain, strict)]
    assert heard[1] > heard[0] + 0.05
    assert strict.var(axis=0).sum() < plain.var(axis=0).sum()


def test_a_listener_who_answers_at_random_is_discounted(taught):
    rng, learner = np.random.default_rng(0), earsay.make_learner(clouds())
    noise = [replace(a, value=rng.integers(1, 6), listener="random") for a in taught[1][::5]]
    learner.tell(taught[1] + noise)
    assert learner.belief().careless == {"random"}


def test_answers_lessen_the_doubt(taught):
    assert taught[0].doubt() < earsay.make_learner(clouds()).doubt() / 2


def test_rejected_sounds_are_never_passed_off_as_accepted():
    learner, rng = earsay.make_learner(clouds(), 100), np.random.default_rng(0)
    while questions := learner.ask():
        learner.tell([earsay.Answer(q, rng.choice([1, 1, 2])) for q in questions])
    with pytest.raises(earsay.EarsayError, match="accepted almost nothing"):
        learner.generator().sample(10, "a")


@pytest.mark.parametrize(
    ("truth", "shown", "budget"),
    [
        (clouds("a"), {"a": 60}, 100),
        (clouds("abcdefghijkl", dimensions=4), dict.fromkeys("abcdefghijkl", 20), 600),
        (clouds(dimensions=4), {"a": 5, "b": 5}, 300),
        (clouds(), {"a": 60, "b": 0}, 300),
        (clouds(dimensions=1), {"a": 60, "b": 60}, 100),
        ({None: clouds()["a"]}, {None: 60}, 100),
    ],
    ids=["one label", "twelve", "five examples", "no examples", "one dimension", "no labels"],
)
def test_it_learns_from_whatever_examples_there_are(truth, shown, budget):
    learner = earsay.make_learner({k: truth[k][:count] for k, count in shown.items()}, budget)
    teach(learner, truth)
    generator = learner.generator()
    shares = [Ear(truth).accepts(generator.sample(300, k), k).mean() for k in truth]
    assert np.mean(shares) > 0.75
    assert min(shares) > 0.5


def test_a_surfaces_derivatives_match_finite_differences():
    rng = np.random.default_rng(0)
    prior = make_prior(clouds(dimensions=3), "a", Tuning(), rng)
    at = prior.mean + prior.sd * rng.normal(size=len(prior.sd)) / 2
    points = rng.normal(size=(30, 3))
    slopes = prior.surface(at).logit_and_slopes(points)[1]
    for index, step in enumerate(2e-3 * np.eye(len(at))):
        rise = prior.surface(at + step).logit(points) - prior.surface(at - step).logit(points)
        assert np.allclose(rise / 4e-3, slopes[:, index], atol=0.02, rtol=0.02)


def test_sampling_keeps_separate_parts_in_proportion():
    def height(points):
        return 0.3 - np.linalg.norm(points[:, None] - [[0, 0], [3, 0]], axis=2).min(axis=1)

    rng = np.random.default_rng(0)
    points, _ = wander(height, climb(height, 4000, 2, rng)[0], 0, 20, rng)
    assert (height(points) > 0).all()
    far = np.exp(-(3**2) / (2 * 2**2))
    assert np.mean(points[:, 0] > 1.5) == pytest.approx(far / (1 + far), abs=0.05)
