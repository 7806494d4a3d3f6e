"""One simulated study of the active learner, scored by the yardstick."""

from functools import cache

from shapes import SHAPES
from yardstick import listeners

from earsay.core.questions import Answer
from earsay.learners.active.learner import TUNING, ActiveLearner
from earsay.learners.active.region import NothingAccepted

FAMILIES = listeners.FAMILIES | SHAPES


@cache
def judge_of(family, dimensions, seed):
    return listeners.Judge(FAMILIES[family](dimensions, seed))


def crowd_of(family, dimensions, seed, careless=0.02, draw=0):
    """No two cases share a crowd, or one harsh crowd would lower them all."""
    key = [list(FAMILIES).index(family), dimensions, seed, draw]
    return listeners.Crowd(judge_of(family, dimensions, seed).perception, key, careless)


def score(family, dimensions, budget, seed, careless=0.02, tuning=TUNING, draw=0):
    judge = judge_of(family, dimensions, seed)
    crowd = crowd_of(family, dimensions, seed, careless, draw)
    examples = judge.perception.examples
    learner = ActiveLearner(examples, budget, 5, draw, tuning)
    while questions := learner.ask():
        values, people = crowd.answer([q.points for q in questions], [q.label for q in questions])
        learner.tell(map(Answer, questions, values.tolist(), people, strict=True))
    generator = learner.generator()
    try:
        return judge.score({label: generator.sample(1000, label) for label in examples})
    except NothingAccepted:
        return 0.0
