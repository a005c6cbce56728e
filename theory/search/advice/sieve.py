"""Whether samples allow a statement under further conditions. A failure is kept for the next."""

from collections.abc import Callable
from functools import partial

from numerics.exact.balls import Point
from numerics.terms.sorts import Fn
from numerics.terms.tree import Op, Term, call, function, unfold
from theory.kernel.statement import Statement
from theory.search.advice.conditions import Conditions
from theory.search.budget import Budget
from theory.search.instances.screening import screened
from theory.search.witness.hunt import Hunt, Sighting
from theory.search.witness.sampler import observe

_MOST_SAMPLINGS, _DRAWS = 30, 30
_FEWEST = 3  # values or instances, lest the conditions leave the statement nothing to say
_STRICT = {Op.LE: Op.LT, Op.GE: Op.GT}


class Sieve:
    def __init__(self, statement: Statement, budget: Budget) -> None:
        self._statement, self._budget = statement, budget
        self._failures: list[Callable[[list[Term]], bool]] = []  # whether formulas hold at each
        self._answers: dict[Conditions, bool | None] = {}

    def under(self, conditions: Conditions) -> Statement:
        statement = self._statement
        return Statement((*statement.given, *map(self._closed, conditions)), statement.show)

    def _closed(self, condition: Term) -> Term:
        """What is said of a term under a binder is said at each value of the variable."""
        formula, own = unfold(condition), self._statement.names
        for x in sorted(formula.names.difference(own), key=repr):
            formula = call(Op.FORALL, function(x, formula))
        return formula

    def allows(self, conditions: Conditions) -> bool | None:
        """None if too few samples meet the conditions, or enough has been sampled."""
        strangers = {x for own in conditions for x in own.names}.difference(self._statement.names)
        if any(isinstance(x.sort, Fn) for x in strangers):  # no variable ranges over functions
            return None
        if conditions not in self._answers:
            formulas = list(map(self._closed, conditions))
            if any(are_met(formulas) for are_met in self._failures):
                return False
            if len(self._answers) >= _MOST_SAMPLINGS:
                return None
            sampled = self._instances if self._statement.is_typed else self._points
            self._answers[conditions] = sampled(self.under(conditions), conditions)
        return self._answers[conditions]

    def leaves_room(self, conditions: Conditions) -> bool:
        """Whether they are met off their boundaries too."""
        strict = tuple(call(_STRICT[c.op], *c.args) if c.op in _STRICT else c for c in conditions)
        return bool(self.allows(strict))

    def _points(self, statement: Statement, conditions: Conditions) -> bool | None:
        hunt, unsolved = Hunt(statement), [h for h in statement.given if h.op is not Op.EQ]
        for _ in range(_DRAWS if statement.names else 1):
            self._budget.check()
            if (sample := hunt.sampler.draw()) and all(observe(sample.point, h) for h in unsolved):
                hunt.visit(sample)
            for bad in (*hunt.found[Sighting.FAILS], *hunt.found[Sighting.NO_VALUE]):
                self._failures.append(partial(_are_met, bad.point))
                return False
        good = [*hunt.found[Sighting.HOLDS], *hunt.found[Sighting.UNCLEAR]]
        names = {x for condition in conditions for x in condition.names} & {*statement.names}
        is_varied = all(len({str(s.point.values[x]) for s in good}) >= _FEWEST for x in names)
        return (bool(good) and is_varied) or None

    def _instances(self, statement: Statement, conditions: Conditions) -> bool | None:
        seen = screened(statement, self._budget)
        if (trial := seen.at_fault) is None:
            return seen.tested >= _FEWEST or None
        met = statement.given
        self._failures.append(lambda own: trial.goes_wrong_where(x for x in own if x not in met))
        return False


def _are_met(point: Point, formulas: list[Term]) -> bool:
    return all(observe(point, formula) for formula in formulas)
