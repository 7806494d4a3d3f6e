"""What every learner must do."""

import numpy as np
import pytest
from support import clouds, teach

from earsay import Answer, EarsayError, Question, make_learner

BUDGETS = {"active": 60, "humanacgan": 1000, "humangan": 500}
every_method = pytest.mark.parametrize("method", BUDGETS)


def learner(method, seed=0):
    return make_learner(clouds(), BUDGETS[method], 2, seed, method)


@every_method
def test_it_spends_its_budget_and_is_rebuilt_from_the_answers(method):
    first, second = learner(method), learner(method)
    answers = teach(first, clouds())
    second.tell(answers)
    assert len(answers) == BUDGETS[method]
    assert second.ask() == []
    assert np.array_equal(first.generator().sample(20), second.generator().sample(20))


@every_method
def test_the_seed_fixes_the_questions(method):
    same, again, other = ([q.points for q in learner(method, s).ask()] for s in (1, 1, 2))
    assert np.array_equal(same, again)
    assert not np.array_equal(same, other)


@every_method
def test_answers_about_another_space_are_refused(method):
    with pytest.raises(EarsayError, match="shape"):
        learner(method).tell([Answer(Question(np.zeros((1, 3))), 3)])
    with pytest.raises(EarsayError, match='no label "c"'):
        learner(method).tell([Answer(Question(np.zeros((1, 2)), "c"), 3)])


@pytest.mark.parametrize("value", [0, 6, 2.5, "3", None])
def test_an_answer_off_the_scale_is_refused(value):
    with pytest.raises(EarsayError, match="1 to 5"):
        Answer(Question(np.zeros((1, 2))), value)
