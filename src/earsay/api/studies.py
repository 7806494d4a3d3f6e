"""An open study, joined with its space and its learner.

Learners and sound are imported where they are used, so that reading a study starts quickly.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from earsay.api.kinds import SPACES, opened
from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.modelfile import ModelFile, unpack_examples
from earsay.core.parallel import Progress, unwatched
from earsay.core.protocols import Space
from earsay.core.questions import Answer, Examples, Question, check_label, labels_of
from earsay.study import record, rounds, simulation
from earsay.study.desk import check_kind
from earsay.study.folder import GENERATOR, MAP, REPORT, SPACE, Study
from earsay.study.status import Status, status

if TYPE_CHECKING:
    from earsay.api.generator import SoundGenerator
    from earsay.learners.active.learner import ActiveLearner
    from earsay.learners.humangan import HumanGAN

STOCK = 500
DOUBT_WORTH_ASKING = 0.08
"""More answers are likely to help while more of the region than this may be rejected."""


class OpenStudy(Study):
    """Use it in a `with` block. A space of your own class must be given again as `space`."""

    def __init__(
        self, folder: PathLike, database: str | None = None, space: Space | None = None
    ) -> None:
        super().__init__(folder, database)
        self.given_space = space

    @cached_property
    def _space_file(self) -> ModelFile | None:
        return ModelFile.read(self.folder / SPACE) if (self.folder / SPACE).exists() else None

    @cached_property
    def space(self) -> Space | None:
        file = self._space_file
        return opened(file) if file and file.kind in SPACES else self.given_space

    @cached_property
    def examples(self) -> Examples:
        if (file := self._space_file) is None:
            raise EarsayError(
                f"{self.folder} rates sounds that come from no single space, so it can't be "
                "simulated or modelled. Try it by ear with `earsay study serve --preview`."
            )
        return unpack_examples(file.parts.get("examples", file))

    def learner(self, budget: int, rounds: int, method: str = "") -> ActiveLearner | HumanGAN:
        """A learner that has been told nothing, of the study's method unless another is named."""
        from earsay.learners.methods import make_learner

        settings, method = self.settings, method or self.settings.method
        if method == "active":
            return make_learner(self.examples, budget, min(rounds, budget), settings.seed)
        rated_map = None
        if (self.folder / MAP).exists():
            rated_map = [
                Answer(Question(row[None, 2:], label), int(row[0]), weight=row[1])
                for label, rows in unpack_examples(ModelFile.read(self.folder / MAP)).items()
                for row in rows
            ]
        recipe = settings.paper.model_dump(exclude_none=True)
        return make_learner(
            self.examples, budget, rounds, settings.seed, method, rated_map=rated_map, **recipe
        )

    def trained(self, answers: Sequence[Answer], method: str = "") -> ActiveLearner | HumanGAN:
        learner = self.learner(self.settings.budget, self.settings.rounds, method)
        learner.tell(answers)
        return learner

    def referee(self, answers: Sequence[Answer]) -> ActiveLearner:
        """The active learner's view of any study's answers."""
        from earsay.learners.active.learner import ActiveLearner

        referee = ActiveLearner(self.examples, 1, 1, self.settings.seed)
        referee.tell(answers)
        return referee

    def answers(self) -> list[Answer]:
        """The answers that count, in the order given."""
        with self.store.reading() as db:
            return record.counted_answers(db)

    def _check_budget(self, budget: int) -> None:
        if self.settings.design == "train" and self.settings.method != "active":
            usable = self.learner(budget, 1).budget
            if usable != budget:
                raise EarsayError(
                    f"{self.settings.method} spends answers in whole updates, and {budget} "
                    f"leaves {budget - usable} over. Make the budget {usable}."
                )

    def begin(self, kind: str) -> None:
        """Get ready for real or simulated listeners."""
        with self.store.reading() as db:
            check_kind(self, db, kind)
        if kind == "real" and self.space is None and self.settings.design == "train":
            raise EarsayError(
                f"{self.folder} was made from a space of your own class. "
                "Serve it from Python: earsay.serve(earsay.OpenStudy(folder, space=yours))"
            )
        for _, wording in self.settings.wording:
            for label in wording.prompts:
                check_label(label, labels_of(self.examples) if self._space_file else [label])
        self._check_budget(self.settings.budget)
        self.move_to_database()
        rounds.adopt_settings(self, kind)

    def prepare(self) -> None:
        """Make the opening steps and a stock of questions for people, unless they are there."""
        self.begin("real")
        # A server that is restarted again and again must still get its rounds planned.
        while self._count("free") < STOCK and self.advance():
            pass
        if not self._count("reusable"):
            from earsay.study.stimuli import add_reusable

            add_reusable(self, self.space)

    def _count(self, status: str) -> int:
        with self.store.reading() as db:
            return int(db.one("SELECT count(*) FROM questions WHERE status = :s", s=status)[0])

    def advance(self) -> bool:
        """Do the next piece of work toward questions for people, and say whether there was any."""
        planned = rounds.advance(self, self.learner, for_people=True)
        if self.space is None or not self._count("silent"):
            return planned
        from earsay.study.stimuli import voice_some

        voice_some(self, self.space)
        return True

    def simulate(
        self,
        hire: simulation.ListenerMaker | None = None,
        seed: int | None = None,
        progress: Progress = unwatched,
    ) -> None:
        """Spend the budget on simulated listeners. `hire` makes each from a random generator."""
        from earsay.study.simulated import Ear

        hire = hire or Ear(self.examples).listener
        seed = self.settings.seed if seed is None else seed
        self.begin("simulated")
        simulation.simulate(self, self.learner, hire, seed, progress)
        if self.settings.design == "train":
            self.generator()

    def _saved_generator_is_current(self) -> ModelFile | None:
        try:
            file = ModelFile.read(self.folder / GENERATOR)
        except EarsayError:  # It is derived, so a missing or damaged one is simply made again.
            return None
        with self.store.reading() as db:
            return file if file.provenance.get("record") == db.state.changes else None

    def generator(self, method: str = "") -> SoundGenerator:
        """The generator of the answers so far. That of the study's own method is also saved."""
        from earsay.api.generator import SoundGenerator

        own = self.settings.design == "train" and method in ("", self.settings.method)
        if not own and method != "active":
            raise EarsayError(
                f"{self.folder} can't train a generator by {method or 'itself'}. "
                "The active method can refit any study of a space: `study report --method active`."
            )
        if own and (file := self._saved_generator_is_current()):
            return replace(SoundGenerator.from_file(file), space=self.space)
        with self.store.reading() as db:
            state, answers = db.state, record.counted_answers(db)
        if not answers:
            raise EarsayError(f"{self.folder} has no answers yet. Run `study serve` or `simulate`.")
        method, referee = method or self.settings.method, self.referee(answers)
        provenance = {"method": method, "listeners": state.kind, "answers": len(answers)}
        provenance |= {"people": len({answer.listener for answer in answers})}
        provenance |= {"record": state.changes, "doubt": round(referee.doubt(), 3)}
        made = SoundGenerator(referee.generator(), self.space, None, provenance)
        if method != "active":
            made = replace(made, source=self.trained(answers).generator(), ratings=made.region)
        if own:
            made.save(self.folder / GENERATOR, overwrite=True)
        return made

    def status(self) -> Status:
        """The doubt is that of the last saved generator, which a server renews every round."""
        found = status(self)
        if found.method == "active" and (self.folder / GENERATOR).exists():
            doubt = ModelFile.read(self.folder / GENERATOR).provenance["doubt"]
            return replace(found, doubt=doubt, more_answers_help=doubt > DOUBT_WORTH_ASKING)
        return found

    def extend(self, answers: int) -> None:
        """Add to the budget. The active method spends it in rounds of about the usual size."""
        if answers < 1:
            raise EarsayError(f"A study is extended by at least one answer, not by {answers}.")
        budget, count = self.settings.budget, self.settings.rounds
        self._check_budget(budget + answers)
        more = int(np.clip(round(count * answers / budget), 1, count))
        self.change_settings(budget=budget + answers, rounds=min(count + more, 1000))
        rounds.adopt_settings(self)

    def export(self, out: PathLike, *, everything: bool = False) -> int:
        """Write the counted answers as CSV, or every answer. Return how many."""
        return record.export_answers(self, out, everything=everything)

    def export_payments(self, out: PathLike) -> int:
        return record.export_payments(self, out)

    def forget(self, worker: str) -> int:
        """Remove one person and refit without them. Return how many counted answers went."""
        reported = (self.folder / REPORT).exists()
        removed = record.forget(self, worker)
        for pattern in ("generator*.safetensors", "report*.html", "maps.png"):
            for derived in self.folder.glob(pattern):
                derived.unlink()
        if status(self).counted:
            if reported:
                from earsay.api.reporting import report

                report(self)
            elif self.settings.design == "train":
                self.generator()
        return removed
