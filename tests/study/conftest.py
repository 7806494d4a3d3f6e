import pytest

import earsay
from earsay.study.desk import Arrival, Desk


class Room:
    """A study's desk with a clock of its own. A listener's name serves as their token."""

    def __init__(self, study):
        self.study, self.now = study, 1000.0
        study.prepare()
        while study.advance():
            pass
        self.desk = Desk(study)

    def _do(self, action, *arguments):
        with self.study.store.writing() as db:
            return action(db, *arguments, self.now)

    def join(self, name, worker=None, site="other"):
        return self._do(self.desk.join, name, Arrival(worker or name, site))

    def step(self, name):
        return self._do(self.desk.step, name)

    def answer(self, name, trial, value=None):
        """Without a value, pass any check and call all else good."""
        right = 6 - trial.expected if trial.swapped and trial.expected else trial.expected
        value = value or (int(right) if trial.kind in ("headphones", "check") else 4)
        return self._do(self.desk.answer, name, trial.id, value, 2.0)

    def work(self, name, reply=lambda trial: None):
        """Answer until there is nothing to answer. Return the last step, and the trials."""
        step, trials = self.join(name), []
        while step.view == "trial":
            trials.append(step.trials[0])
            self.answer(name, trials[-1], reply(trials[-1]))
            self.study.advance()
            step = self.step(name)
        return step, trials


@pytest.fixture
def open_room(database):
    rooms = []

    def make(folder):
        rooms.append(Room(earsay.OpenStudy(folder, database)))
        return rooms[-1]

    yield make
    for room in rooms:
        room.study.close()
