"""The certified evaluator on a finite learning problem: every symbol, even a probability.

A quantity that cannot be had exactly is enclosed in a ball, under the contract of `reals`.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import reduce
from math import comb, prod
from operator import add, mul
from typing import Any, Self

from flint import arb, fmpq

from numerics.exact import problems, reals
from numerics.exact.balls import Point, opened
from numerics.exact.problems import FiniteProblem, Linear, Measure
from numerics.exact.reals import NoValue, Real, Unknown
from numerics.terms import work
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import QUANTIFIERS, Op, Sort, Term, is_symbol, number, subterms, symbol

_MOST_SAMPLES = 130
_TWO = number(2)
_OF_NUMBERS = frozenset(Op) - {Op.SYMBOL, Op.INTEGER_POW}
_TRIAL_NUMBERS = [fmpq(0), fmpq(1, 8), fmpq(1), fmpq(8), fmpq(-1)]
_TRIALS = {Sort.REAL: _TRIAL_NUMBERS, Sort.INTEGER: [n for n in _TRIAL_NUMBERS if n.q == 1]}
_sqrt, _maximum = reals.FUNCTIONS[Op.SQRT], reals.FUNCTIONS[Op.MAX]


def _rational(number: Real) -> fmpq:
    if not isinstance(number, fmpq):
        raise Unknown
    return number


def _between(lower: Real, upper: Real) -> Real:
    return lower if lower == upper else arb(lower).union(arb(upper))


class FinitePoint(Point):
    def __init__(self, problem: FiniteProblem, values: Mapping[Term, Any]) -> None:
        super().__init__(values)
        self.problem = problem
        self._tables: dict[Hashable, dict[int, Any]] = {}

    def _blank(self) -> Self:
        there = object.__new__(type(self))
        there.problem, there._tables = self.problem, {}
        return there

    def evaluate(self, term: Term) -> Any:
        """The value of a term of any sort."""
        if (known := self._known.get(term)) is not None:
            return known
        if term.sort in NUMBERS:
            return self.value(term)
        if term.sort is Sort.TRUTH:
            return self.truth(term)
        if self._origin is not None and self._origin[1] not in term.names:
            known = self._origin[0].evaluate(term)
        else:
            known = self._compute(term)
        self._known[term] = known
        return known

    def truth(self, formula: Term) -> bool:
        if formula.op in QUANTIFIERS:
            return self._quantified(formula.args[0], settling=formula.op is Op.EXISTS)
        if formula.op is Op.SYMBOL and formula.value == "same":
            left, right = (self.problem.values(self.evaluate(f)) for f in formula.args)
            return bool(left == right)
        return Point.truth(self, formula)

    def _of(self, fn: Term, value: Any) -> Any:
        x, body = opened(fn)
        return self.moved(x, value).evaluate(body)

    def _at_points(self, fn: Term, points: list[int]) -> list[Any]:
        """They are kept, since a function of points is often the same in each sample."""
        home, places = self, []
        while home._origin is not None:
            origin, moved = home._origin
            if moved in fn.names:
                if moved.sort is not Sort.POINT:
                    break
                places.append((moved, home.values[moved]))
            home = origin
        table = home._tables.setdefault((fn, *places), {})
        for i in points:
            if i not in table:
                table[i] = self._of(fn, i)
        return [table[i] for i in points]

    def holds_for(self, fn: Term, value: Any) -> bool | None:
        x, body = opened(fn)
        try:
            return self.moved(x, value).truth(body)
        except NoValue:
            return False
        except Unknown:
            return None

    def _quantified(self, fn: Term, *, settling: bool) -> bool:
        """Points are all tried. A few numbers can settle a quantifier one way only."""
        is_sure = fn.value is Sort.POINT
        for value in range(len(self.problem.points)) if is_sure else _TRIALS.get(fn.value, ()):
            if (truth := self.holds_for(fn, value)) is settling:
                return settling
            is_sure &= truth is not None
        if not is_sure:
            raise Unknown
        return not settling

    def _compute(self, term: Term) -> Any:
        work.MODEL_VALUES.count += 1
        op, args = term.op, term.args
        if op in _OF_NUMBERS and term.sort in NUMBERS:  # as most are
            return Point._compute(self, term)
        if op is Op.SYMBOL:
            if args and args[0].op is Op.FUNCTION:
                return self._binder(term, args[0], *map(self.evaluate, args[1:]))
            return self._symbol(term, *map(self.evaluate, args))
        if op is Op.INTEGER_POW and args[1] == _TWO and is_symbol(args[0], "norm", "norm_K"):
            u, *space = args[0].args  # exact, where the norm itself is irrational
            return self.value(symbol("inner" if space else "inner_K", u, u, *space))
        if term.sort in NUMBERS or op is Op.NAME:
            return Point._compute(self, term)
        parts = [self.evaluate(arg) for arg in term.args]
        linear = [part for part in parts if isinstance(part, Linear)]
        if term.sort is Sort.VARIABLE:
            linear = [Linear(Sort.VARIABLE, self.problem.values(part)) for part in linear]
        if term.op in (Op.ADD, Op.NEG):
            return reduce(add, linear).scaled(fmpq(1 if term.op is Op.ADD else -1))
        scale = prod((_rational(p) for p in parts if not isinstance(p, Linear)), start=fmpq(1))
        if term.op is Op.DIV:
            scale = _rational(reals.divide(fmpq(1), scale))
        matrix = reduce(lambda a, b: problems.diagonal(a.entries()) * b, (f.matrix for f in linear))
        return Linear(linear[0].sort, matrix, linear[0].rest).scaled(scale)

    def _symbol(self, term: Term, *args: Any) -> Any:
        problem = self.problem
        a: Any = args[0] if args else None
        b: Any = args[-1] if args else None
        match term.value:
            case "at":
                return problem.values(a)[b, 0]
            case "kernel":
                return problem.kernel_at(a, b)
            case "rho":
                return problem.rho
            case "Y":
                return problem.outputs
            case "f_rho":
                return problem.regression
            case "Id":
                return Linear(Sort.OPERATOR, problems.identity(len(problem.points)), fmpq(1))
            case "size":
                return fmpq(a.size)
            case "section":
                return problem.section(a)
            case "ridge":
                if reals.sign(a) <= 0:
                    raise NoValue("the regularization parameter is not positive")
                return problem.ridge(_rational(a), b)
            case "L":
                return problem.integral_operator(a)
            case "inverse":
                return problems.inverse(a)
            case "outer":
                return Linear(Sort.TENSOR, a.matrix * a.matrix.transpose())
            case "apply" if a.sort is Sort.TENSOR:
                return Linear(Sort.VECTOR, a.matrix * problem.K * b.matrix)
            case "apply" if term.sort is Sort.VECTOR:
                weighing = problem.weighing(self.evaluate(term.args[0].args[0]))
                return Linear(Sort.VECTOR, weighing * problem.values(b))
            case "apply":
                return Linear(Sort.VARIABLE, a.matrix * problem.values(b))
            case "inner" | "norm":
                f, g = (problem.values(h).entries() for h in (a, args[-2]))
                mean = sum(map(prod, zip(f, g, b.weights, strict=True)))
                return mean if term.value == "inner" else _sqrt(mean)
            case "inner_K" | "norm_K":
                inner = (a.matrix.transpose() * problem.K * b.matrix)[0, 0]
                return inner if term.value == "inner_K" else _sqrt(inner)
            case "norm_HS":
                square = a.matrix * problem.K * a.matrix.transpose() * problem.K
                return _sqrt(sum(square[i, i] for i in range(square.nrows())))
            case "operator_norm":
                if any(is_symbol(t, "L") and t.args[0] != term.args[1] for t in subterms(term)):
                    raise Unknown  # `rest` is about the measure's own operator
                return _sqrt(reduce(_maximum, problems.squared_singular_values(a, b)))
            case "covering":
                return self._covering(a, b)
            case "deviation":
                return self._deviation(a, b)
        raise Unknown

    def _reaches(self, radius: Real) -> list[Real]:
        """For each input x, the largest |f(x)| in the ball of this radius."""
        if not radius >= 0:
            raise NoValue("the radius is negative") if radius < 0 else Unknown
        return [radius * _sqrt(row[x]) for x, row in enumerate(self.problem.kernel)]

    def _covering(self, radius: Real, mesh: Real) -> Real:
        """At least as many as the longest axis needs, and at most a grid; exact for rank 1."""
        reaches = self._reaches(radius)
        if reals.sign(mesh) <= 0:
            raise NoValue("the covering balls have no positive radius")
        counts = [_maximum(fmpq(1), _ceiling(reach / mesh)) for reach in reaches]
        least = reduce(_maximum, counts)
        return least if self.problem.K.rank() <= 1 else _between(least, reduce(mul, counts))

    def _deviation(self, radius: Real, measure: Measure) -> Real:
        """At least its value at f = 0, and at most that of each point's worst loss."""
        problem, reaches = self.problem, self._reaches(radius)
        gaps = [p - w for p, w in zip(problem.probabilities, measure.weights, strict=True)]
        pairs = list(zip(gaps, problem.points, strict=True))
        least = abs(sum((gap * y**2 for gap, (_, y) in pairs), fmpq(0)))
        worst = (abs(gap) * reaches[x] * (reaches[x] + 2 * abs(y)) for gap, (x, y) in pairs)
        return _between(least, reduce(add, worst, least))

    def _binder(self, term: Term, fn: Term, *args: Any) -> Any:
        if term.value == "spectral_sum":
            spectrum = self.problem.spectrum(*args)
            return sum((weight * self._of(fn, node) for node, weight in spectrum), fmpq(0))
        if term.value in ("probability", "expectation"):
            m = reals.integer(args[0], "a sample needs a whole size")
            if m < 1:
                raise NoValue("a sample needs at least one point")
            if term.value == "probability":
                return self.probability(fn, m)
            return sum((chance * self._of(fn, z) for z, chance in self._samples(m)), fmpq(0))
        measure = args[0]
        values = self._at_points(fn, measure.support)
        if term.value == "sup":
            return reduce(_maximum, values)
        scaled = Linear.scaled if isinstance(values[0], Linear) else mul
        return reduce(add, map(scaled, values, [measure.weights[i] for i in measure.support]))

    def probability(self, event: Term, m: int) -> Real:
        chances = {True: fmpq(0), False: fmpq(0), None: fmpq(0)}
        for sample, chance in self._samples(m):
            chances[self.holds_for(event, sample)] += chance
        return _between(chances[True], 1 - chances[False])

    def _samples(self, m: int) -> list[tuple[Measure, fmpq]]:
        if m > _MOST_SAMPLES or comb(m + len(self.problem.points) - 1, m) > _MOST_SAMPLES:
            raise Unknown
        return self.problem.samples(m)


def _ceiling(x: Real) -> Real:
    with suppress(Unknown):
        return -reals.floor(-x)
    return arb(x).ceil()
