"""Steps that prove an inequality between quotients of polynomials and radicals, with no solver."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice

from numerics.terms.tree import ONE, Op, Term, call, ge, implies, lt, negation, number
from theory.kernel.context import Context
from theory.kernel.evidence import Apply, Have, Proof, Rejected, Step
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE, sparse
from theory.kernel.replay import added_by
from theory.kernel.rules import axiom
from theory.kernel.rules.cones import Orthant, orthant
from theory.kernel.rules.multipliers import combination, surplus
from theory.search.clock import Clock
from theory.search.proof.branch import at
from theory.search.proof.forms import DENIAL, polynomial_term, power_product
from theory.search.proof.polynomial.charts import Chart, charts
from theory.search.proof.polynomial.constrained import Constrained
from theory.search.proof.polynomial.cuts import Counterexample, Cutter
from theory.search.proof.polynomial.facts import Fact, known_facts, linked

_MOST_CHARTS = 6
_MOST_UNSIGNED = 4
_WORK = (6_000, 150_000)  # terms of polynomials to cut, at a first and at a second try


class Certifier:
    """Each method gives steps after which the goal's negation is absurd by signs, or None."""

    def __init__(self, context: Context, goal: Term, clock: Clock) -> None:
        self.context, self.goal, self.clock = context, goal, clock
        self.view = context.copy()
        self.algebra = self.view.algebra
        self.core, self.cofactor = self._split(surplus(goal))
        self.facts = known_facts(self.algebra)
        self.atoms = linked(self.core.atoms, self.facts)

    def _split(self, gap: Term) -> tuple[Fact, Term]:
        """The gap as a polynomial times a factor that is plainly positive, or not negative."""
        algebra, strict = self.algebra, self.goal.op in (Op.LT, Op.GT)
        form = algebra.product(gap)
        way, kept, rest = -1 if form.constant < 0 else 1, [], [(number(abs(form.constant)), 1)]
        for factor, exponent in form.factors:
            signs, term = algebra.factor_sign(factor), polynomial_term(algebra, factor.terms)
            may_vanish = strict and signs & NULL and exponent > 0
            if signs & (NEGATIVE | POSITIVE) == NEGATIVE | POSITIVE or may_vanish:
                own = exponent if may_vanish else exponent % 2
                kept.append((term, own))
                rest.append((term, exponent - own))
            else:
                way *= (-1) ** (exponent % 2) if signs & NEGATIVE else 1
                rest.append((-term if signs & NEGATIVE else term, exponent))
        core = algebra.ratio(way * power_product(kept)).top
        return Fact(sparse(core), Op.GT if strict else Op.GE), power_product(rest)

    @cached_property
    def _cutters(self) -> list[tuple[Chart, Cutter]]:
        found = []
        for chart in islice(charts(self.algebra, self.core, self.facts), _MOST_CHARTS):
            with suppress(Rejected):
                problem = Orthant(*chart.arguments)
                groups = [[problem.variables.index(y) for y in group] for group in chart.groups]
                cutter = Cutter(problem.whole, problem.variables, groups, self.clock)
                if cutter.is_plausible():
                    found.append((chart, cutter))
        return found

    def _on_charts(self, search: Callable[[Cutter], list[Term] | None]) -> list[Step] | None:
        for chart, cutter in list(self._cutters):
            try:
                if (moves := search(cutter)) is not None and (steps := self._on(chart, moves)):
                    return steps
            except (Counterexample, Rejected):
                self._cutters.remove((chart, cutter))
        return None

    def _on(self, chart: Chart, moves: list[Term]) -> list[Step] | None:
        instance = at(orthant, *chart.arguments, Term(Op.AND, tuple(moves)))
        laws = tuple(radical.law for radical in chart.radicals if radical.law is not None)
        steps: list[Step] = [Apply(laws)] if laws else []
        view = self._after(steps).copy()
        for condition in axiom(instance).conditions:
            if not view.truth(condition):
                if not view.assume(negation(condition)).absurd:
                    return None
                steps.append(Have(condition, Proof()))
        return self._closed([*steps, Apply((instance,))], [(ONE, chart.goals[0])])

    def _after(self, steps: Iterable[Step]) -> Context:
        context = self.context
        for step in steps:
            context = context.assume(*added_by(step, {}))
        return context

    def _closed(self, steps: list[Step], summands: list[tuple[Term, Term]]) -> list[Step] | None:
        """The summands, each a multiplier and facts, add up to the core."""
        denial = call(DENIAL[self.goal.op], *self.goal.args)
        parts = (part for m, facts in summands for part in (self.cofactor * m, facts))
        steps = [*steps, Apply((at(combination, *parts, ONE, denial),))]
        return steps if self._after(steps).assume(negation(self.goal)).absurd else None

    def by_differences(self, tries: int = len(_WORK)) -> list[Step] | None:
        found = (self._on_charts(partial(Cutter.by_differences, work=w)) for w in _WORK[:tries])
        return next(filter(None, found), None)

    def by_squares_in_cones(self) -> list[Step] | None:
        return self._on_charts(partial(Cutter.by_squares, work=_WORK[-1]))

    def by_squares(self) -> list[Step] | None:
        near = [fact for fact in self.facts if fact.atoms <= self.atoms]
        problem = Constrained(self.algebra, self.core, near)
        least = max(self.core.degree, *(fact.degree for fact in near), 1)
        for degree in [self.core.degree] if problem.is_homogeneous else range(least, least + 3):
            if (found := problem.summands(degree, self.clock)) is not None:
                summands = [
                    (multiplier, Term(Op.AND, tuple(fact.formula(self.algebra) for fact in facts)))
                    for multiplier, facts in found
                ]
                if steps := self._closed([], summands):
                    return steps
        return None

    def by_quadrants(self) -> list[Step] | None:
        """By the sign of each atom that no linear fact bounds."""
        bounded = {a for f in self.facts if f.degree == 1 and f.op is not Op.EQ for a in f.atoms}
        free = sorted(self.atoms - bounded)
        if not 0 < len(free) <= _MOST_UNSIGNED:
            return None
        steps: list[Step] = []
        x = self.algebra.atoms[free[0]]
        for case in (ge(x, 0), lt(x, 0)):
            context, inner = self.context.assume(case), []
            if not context.assume(negation(self.goal)).absurd:
                own = Certifier(context, self.goal, self.clock)
                if not (inner := own.by_quadrants() or own.by_differences() or []):
                    return None
            steps.append(Have(implies(case, self.goal), Proof(tuple(inner))))
        return steps

    def by_any_means(self) -> list[Step] | None:
        if not self.core.atoms:
            return None
        return (
            self.by_differences()
            or self.by_squares_in_cones()
            or self.by_squares()
            or self.by_quadrants()
        )
