"""The truth of a kernel formula with no free number, by an evaluator and by no rule.

A judge answers True, False, or None if it cannot tell. A quantifier over numbers is tried on a
grid, which holds the zeros, corners and poles of the functions in `rule_instances`.
"""

from contextlib import suppress
from functools import cache
from itertools import combinations_with_replacement

import mpmath
from flint import fmpq

from numerics.exact.balls import Point
from numerics.exact.finite import FinitePoint
from numerics.exact.problems import Measure
from numerics.exact.reals import NoValue, Unknown
from numerics.precise import arrays, calculus
from numerics.precise.evaluator import Evaluator
from numerics.precise.rounding import Run
from numerics.precise.scope import World
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import (
    BINDERS,
    HOLDS_AT,
    POWERS,
    QUANTIFIERS,
    ZERO,
    Op,
    Sort,
    call,
    fresh_name,
    infinite_sign,
    name,
    number,
    subterms,
)
from theory.kernel.meaning import total

_GRID = [fmpq(n, 2) for n in range(-5, 7)] + [fmpq(n) for n in (-41, -20, 20, 41)]
_GRID += [n + fmpq(side, 128) for n in (-1, 0, 1, 2) for side in (-1, 1)]
_TYPED_CONTEXT = mpmath.MPContext()
_MARGINS = [fmpq(1, 64), fmpq(16)]  # each leaves some of the grid near a point, or beyond itself


def _any(truths):
    doubt = False
    for truth in truths:
        if truth:
            return True
        doubt |= truth is None
    return None if doubt else False


def _not(truth):
    return None if truth is None else not truth


class Judge:
    def __init__(self):
        self.truth, self.total = cache(self._truth), cache(self._total)

    def _truth(self, formula):
        op, args = formula.op, formula.args
        if op is Op.NOT:
            return _not(self.truth(args[0]))
        if op is Op.OR:
            return _any(map(self.truth, args))
        if op is Op.AND:
            return _not(_any(_not(self.truth(arg)) for arg in args))
        if op is Op.SOME:
            return _any(self.truth(args[0](x)) for x in self.candidates(args[0]))
        with suppress(Unknown):
            if op in HOLDS_AT:
                return self.compare(op, *map(self.total, args))
            if op is Op.DEFINED:
                return self.has_value(args[0])
            return self.proposition(formula)
        return None

    def _total(self, term):
        """A term with the kernel's value for this one: see `theory.kernel.meaning`."""
        if term.op not in (*BINDERS, Op.PRODUCT):
            term = term.with_args(self.total(t) if t.sort in NUMBERS else t for t in term.args)
        repeated = call(Op.INTEGER_POW, *term.args) if term.op in POWERS else term
        return repeated if self.has_value(repeated) else ZERO

    def has_value(self, term):
        try:
            self.evaluate(term)
        except NoValue:
            return False
        return True

    def candidates(self, fn):
        if fn.value is Sort.INTEGER:
            return [number(n) for n in (*range(-3, 7), -41, -20, 20, 41)]
        is_margin = any(part.op is Op.SOME for part in subterms(fn.args[0]))
        return map(number, _MARGINS if is_margin else _GRID)


class MpmathJudge(Judge):
    """At one precision, since raising it until a cancellation is believed takes seconds."""

    def __init__(self):
        super().__init__()
        self.mp = mpmath.MPContext()
        self.mp.prec = 80
        self.scope = Evaluator.at(Run(self.mp, 24, estimated=True), {})
        self.outcome = cache(self._outcome)

    def _outcome(self, term):
        try:
            return (self.scope.truth if term.sort is Sort.TRUTH else self.scope.value)(term)
        except (NoValue, Unknown) as error:
            return type(error)

    def evaluate(self, term, infinite=False):
        value = self.outcome(term)
        if value is Unknown:
            raise Unknown
        if value is NoValue or (self.mp.isinf(value) and not infinite):
            raise NoValue("it has none")
        return value

    def compare(self, op, left, right):
        a, b = self.evaluate(left), self.evaluate(right)
        estimated = any(part.op in (*BINDERS, Op.PRODUCT) for part in subterms(left, right))
        tied = self.mp.almosteq(a, b, 1e-6, 1e-6) if estimated else self.mp.almosteq(a, b, 1e-17, 0)
        return (0 if tied else 1 if a > b else -1) in HOLDS_AT[op]

    def proposition(self, diverges):
        limit, end = diverges.args
        try:
            return self.evaluate(limit, infinite=True) == infinite_sign(end) * self.mp.inf
        except NoValue:
            return False


class BallJudge(Judge):
    def __init__(self, point=None):
        super().__init__()
        self.point = point or Point()

    def evaluate(self, term):
        return self.point.evaluate(term)

    def compare(self, op, left, right):
        return self.point.truth(call(op, left, right))

    def proposition(self, formula):
        with suppress(NoValue):
            return self.point.truth(formula)
        return None


class ProblemJudge(BallJudge):
    """On a finite learning problem. It tries every point, and every sample of one or two."""

    def __init__(self, problem, values):
        points = range(len(problem.points))
        drawn = (z for size in (1, 2) for z in combinations_with_replacement(points, size))
        self.members = {name(f"point {i}", Sort.POINT): i for i in points}
        self.members |= {
            name(f"sample {z}", Sort.SAMPLE): Measure.of_counts(tuple(map(z.count, points)))
            for z in drawn
        }
        super().__init__(FinitePoint(problem, values | self.members))

    def candidates(self, fn):
        return [x for x in self.members if x.sort is fn.value]


def typed_scope(point, kind=Evaluator, bits=60):
    """At one precision, which is ample for the small rationals of `typed_terms`."""
    _TYPED_CONTEXT.prec = 5 * bits
    return kind.at(Run(_TYPED_CONTEXT, bits, estimated=True), point.values, World(point.weights))


class KernelValues(Evaluator):
    """The values that `theory.kernel.meaning` gives to terms, where they have none as written."""

    def compute(self, term):
        op, args = term.op, term.args
        if op in QUANTIFIERS:
            return self.compute(total(term))
        try:
            if op in (Op.DIFF, Op.GRADIENT):
                point = fresh_name(args[1].sort)
                there = self._as_written().moved(point, self.value(args[1]))
                return there.value(term.with_args([args[0], point]))
            if op in (*calculus.EVALUATORS, Op.SUPREMUM, Op.DEFINED):
                return self._as_written().finite(term)
            return super().compute(call(Op.INTEGER_POW, *args) if op in POWERS else term)
        except NoValue:
            return arrays.zero(self, term.sort)

    def _as_written(self):
        scope, names = self, {}
        while scope is not None:
            scope, names = scope.outer, scope.own | names
        return Evaluator(self.run, self.world, names)


class TypedJudge:
    """At a point of `typed_terms`."""

    def __init__(self, point):
        self.scope = typed_scope(point, KernelValues)

    def truth(self, formula):
        with suppress(Unknown):
            return self.scope.value(formula)
        return None
