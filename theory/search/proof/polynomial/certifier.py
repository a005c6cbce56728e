"""Steps that prove an inequality between quotients of polynomials and radicals, with no solver."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, islice, product

from numerics.terms.operators import DENIAL
from numerics.terms.tree import ONE, Op, Term, call, ge, implies, lt, negation, number, total
from theory.kernel.algebra import Algebra
from theory.kernel.context import Context
from theory.kernel.evidence import Apply, Have, Proof, ProofStep, Rejected
from theory.kernel.polynomials import NEGATIVE, NONZERO, NULL, sparse
from theory.kernel.replay import added_by
from theory.kernel.rules import axiom
from theory.kernel.rules.cones import Orthant, orthant
from theory.kernel.rules.multipliers import combination, surplus
from theory.search.budget import Budget
from theory.search.proof.branch import at
from theory.search.proof.forms import polynomial_term, power_product
from theory.search.proof.polynomial.charts import Chart, charts
from theory.search.proof.polynomial.constrained import Constrained, WeightedFacts
from theory.search.proof.polynomial.cuts import Counterexample, Cutter
from theory.search.proof.polynomial.facts import (
    SignFact,
    by_radicals,
    facts_for,
    linked,
    radicals_among,
    scaled,
)

_MOST_CHARTS = 6
_MOST_UNSIGNED = 4
_MOST_SQUARINGS = 2
_MOST_SQUARED_ATOMS = 6
_LONGEST_SQUARED = 150
_LITTLE_WORK, _MUCH_WORK = 20_000, 250_000  # see `cuts._cost`

ProofSteps = list[ProofStep]
ConeSearch = Callable[[Cutter, int], list[Term] | None]


def _split(algebra: Algebra, goal: Term) -> tuple[SignFact, Term]:
    """The gap as a polynomial times a factor that is plainly positive, or not negative."""
    form, strict = algebra.product(surplus(goal)), goal.op in (Op.LT, Op.GT)
    way, kept, rest = -1 if form.constant < 0 else 1, [], [(number(abs(form.constant)), 1)]
    for factor, exponent in form.factors:
        signs, term = algebra.factor_sign(factor), polynomial_term(algebra, factor.terms)
        may_vanish = strict and signs & NULL and exponent > 0
        if signs & NONZERO == NONZERO or may_vanish:
            kept_power = exponent if may_vanish else exponent % 2
            kept.append((term, kept_power))
            rest.append((term, exponent - kept_power))
        else:
            way *= (-1) ** (exponent % 2) if signs & NEGATIVE else 1
            rest.append((-term if signs & NEGATIVE else term, exponent))
    core = algebra.ratio(way * power_product(kept)).top
    return SignFact(sparse(core), Op.GT if strict else Op.GE), power_product(rest)


def _after(context: Context, steps: Iterable[ProofStep]) -> Context:
    for step in steps:
        context = context.assume(*added_by(step, {}))
    return context


class _Atlas:
    """The charts on which a polynomial may yet be shown to have its sign."""

    def __init__(
        self,
        context: Context,
        algebra: Algebra,
        goal: SignFact,
        facts: list[SignFact],
        budget: Budget,
    ) -> None:
        self.context = context
        self.cutters: list[tuple[Chart, Cutter]] = []
        for chart in islice(charts(algebra, goal, facts), _MOST_CHARTS if goal.atoms else 0):
            with suppress(Rejected):
                problem = Orthant(*chart.arguments)
                groups = [[problem.variables.index(y) for y in group] for group in chart.groups]
                cutter = Cutter(problem.whole, problem.variables, groups, budget)
                if cutter.is_plausible():
                    self.cutters.append((chart, cutter))

    def settled(self, search: ConeSearch, work: int) -> tuple[ProofSteps, Term] | None:
        """Some steps, and the formula that they show. Much work is shared among the charts."""
        share = max(work // max(len(self.cutters), 1), _LITTLE_WORK)
        for chart, cutter in list(self.cutters):
            try:
                if (moves := search(cutter, share)) is not None:
                    return self._steps(chart, moves), chart.goals[0]
            except (Counterexample, Rejected):
                self.cutters.remove((chart, cutter))
        return None

    def _steps(self, chart: Chart, moves: list[Term]) -> ProofSteps:
        instance = at(orthant, *chart.arguments, Term(Op.AND, tuple(moves)))
        laws = tuple(radical.law for radical in chart.radicals if radical.law is not None)
        steps: ProofSteps = [Apply(laws)] if laws else []
        view = _after(self.context, steps).copy()
        for condition in axiom(instance).conditions:
            if not view.truth(condition):
                if not view.assume(negation(condition)).absurd:
                    raise Rejected(f"signs do not show {condition}")
                steps.append(Have(condition, Proof()))
        return [*steps, Apply((instance,))]


class Certifier:
    """Each method gives steps after which the goal's negation is absurd by signs, or None."""

    def __init__(self, context: Context, goal: Term, budget: Budget) -> None:
        self.context, self.goal, self.budget = context, goal, budget
        self.denial = call(DENIAL[goal.op], *goal.args)
        self.algebra = context.algebra.copy()
        self.core, self.cofactor = _split(self.algebra, goal)
        self.facts = facts_for(self.algebra, self.core)
        self.atoms = linked(self.core.atoms, self.facts)
        self.near = [fact for fact in self.facts if fact.atoms <= self.atoms]

    @cached_property
    def _atlas(self) -> _Atlas:
        return _Atlas(self.context, self.algebra, self.core, self.facts, self.budget)

    def _checked(self, steps: ProofSteps) -> ProofSteps | None:
        return steps if _after(self.context, steps).assume(self.denial).absurd else None

    def _closed(self, steps: ProofSteps, summands: list[tuple[Term, Term]]) -> ProofSteps | None:
        """The summands, each a multiplier and facts, add up to the core."""
        parts = (part for m, facts in summands for part in (self.cofactor * m, facts))
        return self._checked([*steps, Apply((at(combination, *parts, ONE, self.denial),))])

    def _on_charts(self, search: ConeSearch, work: int) -> ProofSteps | None:
        found = self._atlas.settled(search, work)
        return found and self._closed(found[0], [(ONE, found[1])])

    def _lemma(
        self, goal: Term, method: Callable[["Certifier"], ProofSteps | None]
    ) -> ProofSteps | None:
        if self.context.assume(negation(goal)).absurd:
            return [Have(goal, Proof())]
        steps = method(Certifier(self.context, goal, self.budget))
        return steps and [Have(goal, Proof(tuple(steps)))]

    def _formulas(self, summands: list[WeightedFacts]) -> list[tuple[Term, Term]]:
        return [
            (multiplier, Term(Op.AND, tuple(fact.formula(self.algebra) for fact in facts)))
            for multiplier, facts in summands
        ]

    def by_differences(self) -> ProofSteps | None:
        return self._on_charts(Cutter.by_differences, _LITTLE_WORK)

    def by_cones(self) -> ProofSteps | None:
        searches = product((_LITTLE_WORK, _MUCH_WORK), (Cutter.by_differences, Cutter.by_squares))
        return next(
            filter(None, (self._on_charts(search, work) for work, search in searches)), None
        )

    def by_squares(self) -> ProofSteps | None:
        least = max(fact.degree for fact in (self.core, *self.near))
        if len(self.atoms) > _MOST_SQUARED_ATOMS and (self.core.degree > 2 or self.near):
            return None
        problem = Constrained(self.algebra, self.core, self.near)
        for degree in [self.core.degree] if problem.is_homogeneous else range(least, least + 3):
            if (found := problem.summands(degree, self.budget)) is not None:
                if steps := self._closed([], self._formulas(found)):
                    return steps
        return None

    def by_contraposition(self) -> ProofSteps | None:
        """Where the goal fails, a curved hypothesis does. The goal's denial may have a chart."""
        denied = self.context.assume(self.denial)
        algebra = denied.algebra.copy()
        facts = facts_for(algebra, self.core)
        roots = {radical.atom for radical in radicals_among(algebra, sorted(self.atoms))}
        for fact in [f for f in self.near if f.degree > 1 and f.atoms.isdisjoint(roots)][:2]:
            others = [other for other in facts if other != fact]
            for way in (-1, 1) if fact.op is Op.EQ else (-1,):
                breach = SignFact(scaled(fact.terms, way), Op.GE if fact.op is Op.GT else Op.GT)
                atlas = _Atlas(denied, algebra, breach, others, self.budget)
                found = atlas.settled(Cutter.by_differences, _LITTLE_WORK)
                if found and _after(denied, found[0]).absurd:
                    return [Have(implies(self.denial, self.goal), Proof(tuple(found[0])))]
        return None

    def by_squaring(self, depth: int = _MOST_SQUARINGS) -> ProofSteps | None:
        """A >= C from A >= 0 and A**2 >= C**2, if that has fewer square roots."""
        algebra, core = self.algebra, self.core
        roots = {r.atom for r in radicals_among(algebra, sorted(core.atoms)) if r.index == 2}
        groups = by_radicals(core.terms, roots)
        plain = groups.pop((), ())
        gains = [
            g for g in groups.values() if not algebra.sign(polynomial_term(algebra, g)) & NEGATIVE
        ]
        if not (depth and 0 < len(groups) <= 3 and len(core.terms) <= _LONGEST_SQUARED):
            return None
        if not gains or not algebra.sign(polynomial_term(algebra, plain)) & NEGATIVE:
            gains.append(plain)
        whole, larger = (
            polynomial_term(algebra, core.terms),
            total(polynomial_term(algebra, g) for g in gains),
        )
        squared = SignFact(sparse(algebra.ratio(whole * (2 * larger - whole)).top), core.op)
        laws = [f for f in self.near if f.op is Op.EQ and not f.atoms.isdisjoint(roots)]
        multiples, rest = Constrained(algebra, squared, laws).reduced()
        if len(by_radicals(sparse(algebra.ratio(rest).top), roots).keys() - {()}) >= len(groups):
            return None
        sign, square = call(core.op, larger, 0), call(core.op, rest, 0)
        first = self._lemma(sign, Certifier.by_cones)
        second = first and self._lemma(square, partial(Certifier.by_any_means, depth=depth - 1))
        if not (first and second):
            return None
        # With N = C - A, the denial's surplus: (A**2 - C**2) + 2 A N + N**2 = 0.
        shown = call(core.op, whole, 0)
        denial = call(DENIAL[core.op], whole, 0)
        summands = [(ONE, square), *self._formulas(multiples)]
        summands += [(number(2), call(Op.AND, sign, denial)), (ONE, call(Op.AND, denial, denial))]
        inner = [*first, *second, Apply((at(combination, *chain(*summands)),))]
        if not _after(self.context, inner).assume(denial).absurd:
            return None
        return self._closed([Have(shown, Proof(tuple(inner)))], [(ONE, shown)])

    def by_quadrants(self) -> ProofSteps | None:
        """By the sign of each atom that no linear fact bounds."""
        bounded = {a for f in self.near if f.degree == 1 and f.op is not Op.EQ for a in f.atoms}
        free = sorted(self.atoms - bounded)
        if not 0 < len(free) <= _MOST_UNSIGNED:
            return None
        steps: ProofSteps = []
        x = self.algebra.atoms[free[0]]
        for case in (ge(x, 0), lt(x, 0)):
            context, inner = self.context.assume(case), []
            if not context.assume(self.denial).absurd:
                kept_power = Certifier(context, self.goal, self.budget)
                if not (inner := kept_power.by_quadrants() or kept_power.by_differences() or []):
                    return None
            steps.append(Have(implies(case, self.goal), Proof(tuple(inner))))
        return steps

    def by_any_means(self, depth: int = _MOST_SQUARINGS) -> ProofSteps | None:
        methods = (self.by_cones, self.by_contraposition, partial(self.by_squaring, depth))
        if self.core.atoms:
            for method in (*methods, self.by_squares, self.by_quadrants):
                with suppress(Rejected):
                    if steps := method():
                        return steps
        return None
