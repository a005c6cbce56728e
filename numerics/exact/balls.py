"""The certified evaluator: exact rationals where it can, Arb balls where it must."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from operator import add, mul
from typing import Any, Self, TypeVar

from flint import arb, ctx, fmpq, fmpz

from numerics.exact import reals
from numerics.exact.derivatives import NoFormula, derivative
from numerics.exact.integrals import integral
from numerics.exact.precision import arb_precision
from numerics.exact.reals import NoValue, Real, Unknown, checked, sign
from numerics.exact.roots import monotone_zero, positive_zero
from numerics.exact.series import series
from numerics.terms import work
from numerics.terms.tree import (
    HOLDS_AT,
    INFINITY,
    POWERS,
    Op,
    Sort,
    Term,
    infinite_sign,
    is_endless,
    is_structured,
    open_function,
)

PRECISIONS = (96, 384, 1536, 6144)
_LONGEST_SUM = 5000
_MOST_POWERS = 64
_COMBINING: dict[Op, Callable[[Real, Real], Real]] = {Op.ADD: add, Op.MUL: mul}
_NUMBER = Op.NUMBER  # an enum's member is slow to look up
_ENDS = frozenset({Op.INFINITY, Op.NEG})

Answer = TypeVar("Answer")
RaisedFactors = list[tuple[Real, Real]]


def refined(question: Callable[[], Answer], precisions: tuple[int, ...] = PRECISIONS) -> Answer:
    """Ask at rising precision until the answer is not `Unknown`."""
    for bits in precisions:
        with arb_precision(bits):
            try:
                return question()
            except Unknown:
                continue
    raise Unknown


opened = lru_cache(maxsize=1024)(open_function)


@lru_cache(maxsize=1024)
def _slope(body: Term, x: Term) -> tuple[Term, Term]:
    try:
        return derivative(body, x)
    except NoFormula:
        raise Unknown from None


class Point:
    """Values for names. Evaluates at Arb's working precision, under the contract of `reals`."""

    def __init__(self, values: Mapping[Term, Real] | None = None) -> None:
        self.values = dict(values or {})
        self._known: dict[Term, Any] = self.values.copy()
        self._origin: tuple[Self, Term] | None = None

    def moved(self, variable: Term, value: Any) -> Self:
        """It leaves the terms without the variable to this point, which may be moved again."""
        there = self._blank()
        there.values = {**self.values, variable: value}
        there._known, there._origin = there.values.copy(), (self, variable)
        return there

    def _blank(self) -> Self:
        return object.__new__(type(self))

    def value(self, term: Term) -> Real:
        known: Real | None = term.value if term.op is _NUMBER else self._known.get(term)
        if known is not None:
            return known
        if self._origin is not None and self._origin[1] not in term.names:
            known = self._origin[0].value(term)
        else:
            work.VALUES.count += 1
            try:
                known = checked(self._compute(term))
            except NoValue as error:
                if error.term is None:
                    error.term = term
                raise
        self._known[term] = known
        return known

    def truth(self, formula: Term) -> bool:
        """Read left to right. Raises `NoValue` or `Unknown` rather than guess."""
        op, args = formula.op, formula.args
        if op in HOLDS_AT:
            return self._order(args[0], args[1]) in HOLDS_AT[op]
        if op is Op.AND:
            return all(map(self.truth, args))
        if op is Op.OR:
            return any(map(self.truth, args))
        if op is Op.NOT:
            return not self.truth(args[0])
        if op is Op.DEFINED:
            try:
                self.evaluate(args[0])
            except NoValue:
                return False
            return True
        raise Unknown

    def evaluate(self, term: Term) -> object:
        return self.truth(term) if term.sort is Sort.TRUTH else self.value(term)

    def _order(self, left: Term, right: Term) -> int:
        """The sign of left - right."""
        if (left.op in _ENDS or right.op in _ENDS) and (
            infinite_sign(left) or infinite_sign(right)
        ):
            ends = infinite_sign(left) - infinite_sign(right)
            for side in (left, right):
                if not infinite_sign(side):
                    self.value(side)
            return (ends > 0) - (ends < 0)
        gap = self.value(left) - self.value(right)
        return 0 if isinstance(gap, arb) and left == right else sign(gap)

    def _compute(self, term: Term) -> Real:
        op, args = term.op, term.args
        if (combine := _COMBINING.get(op)) is not None:
            result = self.value(args[0])
            for arg in args[1:]:
                result = combine(result, self.value(arg))
            return result
        if (function := reals.FUNCTIONS.get(op)) is not None:
            work.VALUE_BITS.count += ctx.prec
            if len(args) == 2:  # spelt out, since a call with a star is several times as slow
                return function(self.value(args[0]), self.value(args[1]))
            return function(self.value(args[0])) if args else function()
        if op is Op.DIFF:
            return self._derivative(args[0], self.value(args[1]))
        if op is Op.SUM and not is_endless(term):
            return self._sum(*args)
        if op in (Op.SUM, Op.INTEGRAL, Op.ROOT):
            inputs = [(x, self.values.get(x)) for x in term.names]
            exact = [(x, value.p, value.q) for x, value in inputs if isinstance(value, fmpq)]
            if len(exact) < len(inputs) or is_structured(term):
                return self._laborious(term)
            if (known := _remembered(term, tuple(exact), ctx.prec)) is not None:
                return known
        raise Unknown

    def _at(self, fn: Term, point: Real) -> Real:
        x, body = opened(fn)
        return self.moved(x, point).value(body)

    def _derivative(self, fn: Term, point: Real) -> Real:
        x, body = opened(fn)
        there = self.moved(x, point)
        there.value(body)
        slope, smooth = _slope(body, x)
        try:
            if there.truth(smooth):
                return there.value(slope)
        except NoValue:
            pass  # The formula fails here, which does not show that the derivative does.
        raise Unknown

    def _sum(self, fn: Term, *limits: Term) -> Real:
        first, last = (reals.integer(self.value(n), "a sum needs integer limits") for n in limits)
        if last - first > _LONGEST_SUM:
            raise Unknown
        result: Real = fmpq(0)
        for k in range(first, last + 1):
            result = checked(result + self._at(fn, fmpq(k)))
        return result

    def _laborious(self, term: Term) -> Real:
        fn, lower, upper = term.args
        if term.op is Op.INTEGRAL:
            return integral(self.value, fn, lower, upper)
        if term.op is Op.SUM:
            return series(self.value, lambda k: self._at(fn, fmpq(k)), fn, lower, upper)
        return self._root(fn, lower, upper)

    def _root(self, fn: Term, lower: Term, upper: Term) -> Real:
        start = self.value(lower)
        if upper == INFINITY:
            x, body = opened(fn)
            if not start >= 0:
                raise Unknown
            zero = positive_zero(self._powers(body, x))
            if sign(zero - start) <= 0:
                raise NoValue("the function has no zero there")
            return zero

        def slope(ball: Real) -> Real:
            try:
                return self._derivative(fn, ball)
            except NoValue:
                raise Unknown from None

        return monotone_zero(lambda x: self._at(fn, x), slope, start, self.value(upper))

    def _powers(self, term: Term, x: Term) -> RaisedFactors:
        """The term as a sum of c * x**e, for x > 0."""
        op, args = term.op, term.args
        if x not in term.names:
            return [(self.value(term), fmpq(0))]
        if op is Op.NAME:
            return [(fmpq(1), fmpq(1))]
        if op is Op.NEG:
            return [(-c, e) for c, e in self._powers(args[0], x)]
        if op is Op.ADD:
            return _collected([pair for arg in args for pair in self._powers(arg, x)])
        if op is Op.MUL:
            result: RaisedFactors = [(fmpq(1), fmpq(0))]
            for arg in args:
                result = _multiplied(result, self._powers(arg, x))
            return result
        if op is Op.DIV:
            c, e = self._single_power(args[1], x)
            return _multiplied(self._powers(args[0], x), [(reals.divide(fmpq(1), c), -e)])
        if op is Op.SQRT or (op in POWERS and x not in args[1].names):
            c, e = self._single_power(args[0], x)
            exponent = fmpq(1, 2) if op is Op.SQRT else self.value(args[1])
            if c > 0:
                return [(checked(reals.power(c, exponent)), e * exponent)]
        raise Unknown

    def _single_power(self, term: Term, x: Term) -> tuple[Real, Real]:
        powers = self._powers(term, x)
        if len(powers) != 1:
            raise Unknown
        return powers[0]


@lru_cache(maxsize=4096)
def _remembered(term: Term, inputs: tuple[tuple[Term, fmpz, fmpz], ...], bits: int) -> Real | None:
    """A rational is slow to hash, and its two parts are not."""
    with suppress(Unknown):
        return Point({x: fmpq(p, q) for x, p, q in inputs})._laborious(term)
    return None


def _multiplied(left: RaisedFactors, right: RaisedFactors) -> RaisedFactors:
    return _collected([(c * d, e + f) for c, e in left for d, f in right])


def _collected(powers: RaisedFactors) -> RaisedFactors:
    if len(powers) > _MOST_POWERS:
        raise Unknown
    merged: RaisedFactors = []
    for c, e in powers:
        same = next((i for i, (_, f) in enumerate(merged) if e == f), None)
        if same is None:
            merged.append((c, e))
        else:
            merged[same] = (merged[same][0] + c, e)
    return merged
