"""A glance at a few instances, which says whether a proof is worth looking for."""

from contextlib import suppress
from dataclasses import dataclass

from theory.kernel import verdicts
from theory.kernel.statement import Statement
from theory.search.clock import Clock
from theory.search.instances.equations import Solving
from theory.search.instances.hunt import UNFIT
from theory.search.instances.shapes import even_counts, parts_of
from theory.search.instances.trial import Trial
from theory.search.witness.hunt import Sighting

_DRAWS, _ENOUGH, _STEPS = 800, 30, 12
_SHAPES = ((0, 0), (1, 0), (1, 1), (2, 0))  # by the counts' place and the family's
_MOST_PARAMETERS = 40  # past which no larger shape is tried


@dataclass
class Screening:
    fails: bool = False
    lacks_value: bool = False
    tested: int = 0

    @property
    def allows_a_proof(self) -> bool:
        return not (self.fails or self.lacks_value)


def screened(statement: Statement, clock: Clock) -> Screening:
    statement = Statement(statement.given, verdicts.at_each_outcome(statement.show))
    main, found = parts_of(statement)[0], Screening()
    counts = list(dict.fromkeys(map(main.own, even_counts(statement))))
    shapes = (
        (counts[min(i, len(counts) - 1)], main.variants[min(j, len(main.variants) - 1)][1])
        for i, j in (_SHAPES if counts else ())
    )
    for shape in dict.fromkeys(shapes):
        clock.check()
        with suppress(*UNFIT):
            instance = main.instance(*shape)
            trial = Trial(instance, Solving.EQUATIONS, 0, clock)
            trial.scatter(_DRAWS)
            if trial.held < _ENOUGH and not trial.shows(Sighting.FAILS):
                trial.descend(_STEPS, clock)
            found.tested += trial.held
            found.fails = trial.shows(Sighting.FAILS)
            found.lacks_value |= not found.fails and trial.shows(Sighting.NO_VALUE)
            if found.fails or len(instance.parameters) > _MOST_PARAMETERS:
                break
    return found
