"""Make a learner by the name of its method."""

from collections.abc import Iterable
from typing import Any

from earsay.core.errors import EarsayError, choices
from earsay.core.questions import Answer, Examples, mean_ratings
from earsay.learners.active.learner import ActiveLearner
from earsay.learners.humangan import HumanGAN, Recipe

METHODS = ("active", "humanacgan", "humangan")


def make_learner(
    examples: Examples,
    budget: int | None = None,
    rounds: int = 5,
    seed: int = 0,
    method: str = "active",
    *,
    rated_map: Iterable[Answer] | None = None,
    **recipe: Any,
) -> ActiveLearner | HumanGAN:
    """Make a learner that spends `budget` answers: by default 400, or the paper's four updates.

    `rounds` is for the active method. The paper's make as many updates as the budget pays for,
    may start from the answers to a `rated_map`, and take the fields of `Recipe` as keywords.
    """
    if method not in METHODS:
        raise EarsayError(f'There is no method "{method}". Methods: {choices(method, METHODS)}')
    if method == "active":
        if recipe or rated_map is not None:
            name = next(iter(recipe), "A rated map")
            raise EarsayError(f"{name} is for humanacgan and humangan, not the active method.")
        return ActiveLearner(examples, 400 if budget is None else budget, rounds, seed)
    accepted = None
    if rated_map is not None:
        accepted = {k: cells[means > 3] for k, (cells, means) in mean_ratings(rated_map).items()}
    conditional = method == "humanacgan"
    return HumanGAN(
        examples, budget, seed, conditional=conditional, recipe=Recipe(**recipe), accepted=accepted
    )
