"""The search for a claim about learning problems: trials on finite ones, then a proof."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from theory.claims.answers import Progress
from theory.kernel import verdicts
from theory.kernel.evidence import Model, Rejected, Use
from theory.kernel.models import confirm
from theory.kernel.verdicts import Judgement, Verdict
from theory.search.budget import Budget
from theory.search.proof.prover import QUICK, THOROUGH
from theory.search.stages import Search, Stage
from theory.search.task import Task
from theory.search.witness.hunt import Sighting
from theory.search.witness.models import Choices
from theory.search.witness.trials import ModelHunt

_FIRST_DRAWS, _MORE_DRAWS, _STEPS = 40, 200, 10_000
ModelSource = Callable[[int, Budget], Iterator[tuple[Model, Choices]]]


class ProblemSearch(Search):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.hunt = ModelHunt(task.statement)

    def stages(self) -> Iterator[Stage]:
        hunt = self.hunt
        yield partial(self._finding, hunt.draw, _FIRST_DRAWS, 0.15)
        if not self.hunt.models:
            yield self.vacuous
        if not self.undefined:
            yield lambda: self.hunt.simulate(self.budget.share(0.25))
            yield partial(self.proof, QUICK, 0.7)
        yield partial(self._finding, hunt.draw, _MORE_DRAWS, 0.4)
        if not self.undefined:
            yield partial(
                self._finding, hunt.descend, _MORE_DRAWS if self.task.cited else _STEPS, 0.6
            )
        if not (self.undefined or self.task.cited):
            yield partial(self.proof, THOROUGH[1], 0.6)

    def progress(self, judgement: Judgement | None) -> Progress:
        stands = judgement is None or judgement.verdict is Verdict.PROVED
        tested = self.hunt.outcomes[Sighting.HOLDS]
        return Progress(judgement, trials=self.hunt.trials if stands else None, tested=tested)

    def _finding(self, source: ModelSource, draws: int, share: float) -> Judgement | None:
        sought = (Sighting.FAILS, *(() if self.undefined else (Sighting.NO_VALUE,)))
        found = source(draws, self.budget.share(share))
        for outcome, model in self.hunt.findings(found, self.budget.share(0.8), *sought):
            with suppress(Rejected):
                judge = verdicts.refuted if outcome is Sighting.FAILS else verdicts.undefined
                return judge(self.statement, model)
        return None

    def consistent_point(self, uses: list[Use]) -> Model | None:
        instances = verdicts.doubtful_instances(self.task.citable, uses, self.task.doubted)
        for model, _ in ModelHunt(self.statement, *instances).draw(
            _MORE_DRAWS, self.budget.share(0.3)
        ):
            with suppress(Rejected):
                confirm(model, *self.statement.given, *instances)
                return model
        return None
