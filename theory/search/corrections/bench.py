"""Ordinary instances of a statement, at which many variants of it can be tried cheaply.

At one of them each count is above 1 and each quantity positive, unless a hypothesis says otherwise.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product

import numpy as np

from numerics.terms import work
from numerics.terms.sorts import Array, dimensions_in
from numerics.terms.tree import (
    RELATIONS,
    Op,
    Sort,
    Term,
    all_of,
    call,
    flatten,
    ge,
    substitute,
    subterms,
    unfold,
)
from theory.claims.instance_texts import array_text, instance_texts
from theory.kernel.evidence import Rejected
from theory.kernel.grounding.matrices import Entries
from theory.kernel.grounding.points import WEIGHTS, BoundValues
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.instances.counts import Counts, allows, counts_in
from theory.search.instances.equations import Solving, loosened, slacks_for, solved
from theory.search.instances.families import CurveShape
from theory.search.instances.hunt import UNFIT
from theory.search.instances.points import Draws, complexity, has_a_binder, rational
from theory.search.instances.screen import TIE, Floats, Screen, is_estimated, sees
from theory.search.instances.shapes import Cluster, Lenient, WrittenOut

_DRAWS, _POINTS, _FEWEST = 1200, 48, 6
_CLEARLY = -0.01  # a margin that an estimate does not explain
_WILDEST_EXPONENT = 40  # an edit may multiply it, and the screen clips it at 200
_LARGEST = 1500  # distinct nodes of a relation that is written out
_MOST_COUNTS, _VARIANTS_TRIED = 6, 2
_DIMENSIONS, _COUNTS = (2, 3, 4), (3, 4, 2, 5, 6, 8, 10, 16)
_SMALL = np.array([1 / 2, 1 / 4, 3 / 4, 1 / 3, 2 / 3, 1 / 5, 2 / 5, 3 / 5, 4 / 5, 1 / 10, 9 / 10])
_LARGE = np.array([2, 3, 4, 5, 3 / 2, 5 / 2, 7 / 2, 4 / 3, 5 / 4, 7])
_WHOLE = np.arange(2.0, 8.0)


class _OrdinaryDraws(Draws):
    def __init__(
        self, parameters: Sequence[Term], conditions: Sequence[Term], is_signed: bool
    ) -> None:
        super().__init__(parameters, conditions, seed=0)
        self._is_signed = is_signed

    def fresh(self, parameters: Sequence[Term], count: int) -> Floats:
        shape = len(parameters), count
        work.DRAWN_FLOATS.count += len(parameters) * count
        is_small = self.random.random(shape) < self.any_of([0, 0.5, 0.5, 1], count)
        rows = np.where(is_small, self.any_of(_SMALL, shape), self.any_of(_LARGE, shape))
        if self._is_signed:
            rows *= self.any_of([-1, 1], shape)
        for row, x in zip(rows, parameters, strict=True):
            if x.sort is Sort.INTEGER:
                row[:] = self.any_of(_WHOLE, count)
            if not self._alone[x]:
                continue
            screen = Screen({x: row}, {})
            is_allowed = np.all([screen(condition) > 0 for condition in self._alone[x]], axis=0)
            if not is_allowed.any():
                row[:] = super().fresh([x], count)
            elif not is_allowed.all():
                row[:] = np.where(is_allowed, row, self.any_of(row[is_allowed], count))
        return rows


class _Knowing(Lenient):
    """Takes some terms to have the values that are stated for them."""

    def __init__(self, point: Mapping[Term, Term], known: Mapping[Term, Term]) -> None:
        super().__init__(point)
        self._known = known

    def entries(self, term: Term, scope: BoundValues = ()) -> Entries:
        is_known = term.op is Op.MEAN and self._known and unfold(term) in self._known
        return super().entries(self._known[unfold(term)] if is_known else term, scope)


class Bench:
    """Points of one shape that seem to meet the hypotheses. Nothing here is certified."""

    def __init__(
        self,
        instance: WrittenOut,
        show: Term,
        known: Mapping[Term, Term],
        budget: Budget,
        *,
        is_signed: bool,
    ) -> None:
        self._instance, self._show = instance, show
        self._ground, self._known = _Knowing(instance.point, known), known
        slacks = slacks_for(instance.given)
        parameters = [*instance.parameters, *slacks.values()]
        signs = [ge(slack, 0) for slack in slacks.values()]
        draws = _OrdinaryDraws(parameters, [*instance.given, *signs], is_signed)
        exact = solved(instance.parameters, instance.given, draws, Solving.EQUATIONS, budget)
        self._solved = (
            loosened(exact, parameters, instance.given, slacks, draws) if slacks else exact
        )
        self._free = [x for x in parameters if x not in self._solved]
        self._keep(draws.fresh(self._free, _DRAWS))
        is_kept = np.ones(_DRAWS, bool)
        for x in self._solved:
            is_kept &= np.isfinite(self._screen(x))
        growing = (own for own in (instance.show, *instance.given) if own.has(Op.EXP))
        for power in (t for t in subterms(*growing) if t.op is Op.EXP):
            is_kept &= ~(np.abs(self._screen(power.args[0])) > _WILDEST_EXPONENT)
        for condition in (own for own in instance.given if not has_a_binder(own)):
            is_kept &= self._screen(condition) > 0
        self._keep(self._points[:, is_kept])
        for condition in filter(has_a_binder, instance.given):
            self._keep(self._points[:, : 4 * _POINTS])
            self._keep(self._points[:, self._spread(self._screen(condition) > 0)])
        self._keep(self._points[:, : _POINTS if is_estimated(instance.show) else 4 * _POINTS])
        margins = self.margins(show)
        defined_first = np.argsort(np.isnan(margins), kind="stable")[:_POINTS]
        self._keep(self._points[:, defined_first])
        self._margins = margins[defined_first]
        self._is_rough = is_estimated(instance.show)
        self.size = len(subterms(instance.show, inside_functions=True))

    def _keep(self, points: Floats) -> None:
        if not points.shape[1]:
            raise Rejected("no ordinary instance meets the hypotheses")
        self._points = points
        self._screen = Screen(dict(zip(self._free, points, strict=True)), self._solved)

    def _spread(self, values: np.ndarray) -> np.ndarray:
        shape = self._points.shape[1:]
        return values if values.shape == shape else np.broadcast_to(values, shape)

    def margins(self, formula: Term) -> Floats:
        """Above 0 where it holds, below where it fails, and NaN where it has no value."""
        with suppress(*UNFIT):
            return self._spread(self._screen(self._ground(formula)))
        return self._spread(np.array(np.nan))

    @property
    def has_points(self) -> bool:
        return len(self._margins) >= _FEWEST

    @property
    def has_values(self) -> bool:
        return int(np.sum(~np.isnan(self._margins))) >= _FEWEST

    @property
    def failing_share(self) -> float:
        is_failing = self._margins < (_CLEARLY if self._is_rough else 0)
        return float(np.sum(is_failing) / max(np.sum(~np.isnan(self._margins)), 1))

    def has_slack(self, formula: Term) -> bool:
        """Whether an inequality holds strictly at some of the points."""
        return int(np.sum(self.margins(formula) > TIE)) >= _FEWEST

    def holds(self, formula: Term) -> bool:
        """And not merely by having no value where the statement has one."""
        return self._hold(self.margins(formula))

    def _hold(self, margins: Floats) -> bool:
        needed = max(_FEWEST, int(np.sum(~np.isnan(self._margins))) // 3)
        # Quadrature goes astray at some points, and no false equation holds at most.
        astray = np.sum(margins == 1) // 2 if self._is_rough else 0
        return bool(np.sum(margins < 0) <= astray and np.sum(margins > 0) >= needed)

    def is_tight(self, formula: Term) -> bool:
        """Whether the sides of an inequality are equal wherever they have values."""
        margins = self.margins(formula)
        return self._hold(margins) and not np.any(margins > TIE)

    def solutions(self, formula: Term, unknown: Term, values: Sequence[int]) -> list[int]:
        """The values of a name at which the formula fails nowhere."""
        tried = {unknown: np.array(values, float)[:, None]}
        with suppress(*UNFIT):
            screen = Screen(tried, self._solved, outer=self._screen)
            shape = (len(values), self._points.shape[1])
            margins = np.broadcast_to(screen(self._ground(formula)), shape)
            fits = ~np.any(margins < 0, axis=1) & np.any(margins > 0, axis=1)
            return [value for value, fit in zip(values, fits, strict=True) if fit]
        return []

    def failure(self) -> tuple[dict[str, str], tuple[str, str] | None]:
        """The simplest point at which the statement does not hold, and its sides there."""
        is_failing = self._margins < 0 if self.has_values else np.isnan(self._margins)
        cost = complexity(self._points).sum(axis=0)
        place = int(np.argmin(np.where(is_failing, cost, np.inf)))
        values = {
            x: rational(self._spread(self._screen(x))[place], 1000 if x in self._free else 10**4)
            for x in self._instance.parameters
        }
        point = tuple((x, substitute(term, values)) for x, term in self._instance.point.items())
        unmet = {x.label for mean in self._known for x in (*mean.names, WEIGHTS)}
        texts = {x: text for x, text in instance_texts(point).items() if x not in unmet}
        return texts, self._sides(place)

    def _sides(self, place: int) -> tuple[str, str] | None:
        if self._show.op not in (*RELATIONS, Op.EQUAL):
            return None

        def text(side: Term) -> str:
            entries = [self._spread(self._screen(e))[place] for e in self._ground.entries(side)]
            texts = ["undefined" if np.isnan(e) else f"{e:.5g}" for e in entries]
            columns = self._ground.shape(side.sort)[1] if isinstance(side.sort, Array) else 1
            return array_text(texts, side.sort, columns)

        return text(self._show.args[0]), text(self._show.args[1])


def _gives_a_covariance(fact: Term) -> bool:
    is_of_a_mean = fact.op is Op.EQUAL and fact.args[0].op is Op.MEAN
    return is_of_a_mean and len(dimensions_in(fact.args[0].sort)) == 2


def benches(statement: Statement, budget: Budget, *, is_signed: bool = False) -> Iterator[Bench]:
    """The first few shapes that have instances. Signed ones have negative quantities too."""
    names = counts_in(statement)
    formulas = (*statement.given, statement.show)
    has_a_supremum = any(own.has(Op.SUPREMUM) for own in formulas)  # slow, and often missed
    if len(names) > _MOST_COUNTS or has_a_supremum or not sees(statement.show):
        return
    given = [part for formula in statement.given for part in flatten(Op.AND, formula)]
    covariances = [c for c in given if _gives_a_covariance(c)]  # few outcomes cannot have it
    known = {c.args[0]: c.args[1] for c in covariances}
    met = [c for c in given if c not in covariances]
    cluster = Cluster(
        met, all_of(statement.show, *(call(Op.DEFINED, x) for x in known.values())), names
    )
    variants = sorted(cluster.local_variants, key=lambda v: v.outcomes == 2 and not v.is_product)
    shapes = [
        (own, variants[:_VARIANTS_TRIED]) for own in _ordinary_counts(statement, names, given)
    ]
    # Much holds of a quadratic that holds of no other function.
    shapes += [
        (own, [v for v in variants if v.curve is CurveShape.QUARTIC][:1]) for own, _ in shapes[:1]
    ]
    for counts, families in shapes:
        for variant in families:
            budget.check()
            try:
                instance = cluster.instance(counts, variant)
                if len(subterms(instance.show, inside_functions=True)) > _LARGEST:
                    return
                bench = Bench(instance, statement.show, known, budget, is_signed=is_signed)
            except UNFIT:
                continue
            yield bench
            break


def _ordinary_counts(
    statement: Statement, names: Sequence[Term], given: Sequence[Term]
) -> Iterator[Counts]:
    """All different; then in the opposite order, since none may be stated; then all alike."""
    conditions = [c for c in given if not c.is_typed] + [ge(d, 1) for d in statement.dimensions]
    sizes = {x: _DIMENSIONS if x in statement.dimensions else _COUNTS for x in names}
    choices = [[n for n in sizes[x] if allows(conditions, {x: n})] or [1] for x in names]

    def cost(values: Sequence[int]) -> int:
        ranks = sum(own.index(n) for own, n in zip(choices, values, strict=True))
        return ranks - 2 * len(set(values))

    def allowed(settings: Sequence[Sequence[int]]) -> Iterator[Counts]:
        for values in settings[:40]:
            if allows(conditions, counts := dict(zip(names, values, strict=True))):
                yield tuple(counts.items())

    settings = sorted(product(*(own[:4] for own in choices)), key=cost)
    if (first := next(allowed(settings), None)) is None:
        return
    yield first
    values = [n for _, n in first]

    def agreements(other: Sequence[int]) -> int:
        pairs = product(zip(values, other, strict=True), repeat=2)
        same = sum(a == b for a, b in zip(values, other, strict=True))
        return same + sum(a < c and b <= d for (a, b), (c, d) in pairs)

    others = sorted((own for own in settings if list(own) != values), key=agreements)
    yield from islice(allowed(others), 1)
    yield from islice(allowed([own for own in others if len(set(own)) == 1]), 1)
