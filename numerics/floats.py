"""The mpmath evaluator: a second opinion on any term, at any precision, and never a certificate.

It shares nothing with the certified evaluator but the tree. Derivatives, limits and zeros are
numerical here, so that comparing the two tests the rules.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from threading import get_ident
from typing import Any, NamedTuple

import mpmath

from numerics import estimates
from numerics.estimates import Number
from numerics.reals import NoValue, Unknown
from numerics.terms import (
    HOLDS_AT,
    POWERS,
    QUANTIFIERS,
    Op,
    Sort,
    Term,
    fresh_name,
    infinite_sign,
    subterms,
)

_GUARD_BITS = 40
_CAREFUL_BITS = 4096  # a result that cancels to nothing is not believed below this precision
_LONGEST_SUM = 1_000_000
_LARGEST_EXPONENT_BITS = 4096
_PLAIN = {Op.SIN, Op.COS, Op.TAN, Op.ATAN, Op.SINH, Op.COSH, Op.TANH, Op.EXP}
_ESTIMATED = QUANTIFIERS | {Op.DIFF, Op.LIMIT, Op.INTEGRAL, Op.ROOT}


class Comparison(NamedTuple):
    relation: Term
    lhs: Number
    rhs: Number
    holds: bool


@dataclass
class _Run:
    """One evaluation at one precision."""

    mp: Any
    bits: int  # that the caller wants
    estimated: bool  # a numerical method takes part, and is good to `bits` only
    comparisons: list[Comparison] = field(default_factory=list)
    cancelled: bool = False


@lru_cache(maxsize=8)
def _context(thread: int) -> Any:
    """One for each thread, so that a precision set here changes nobody else's."""
    return mpmath.MPContext()


def evaluate_formula(
    formula: Term, values: Mapping[Term, Term], digits: int
) -> tuple[bool, list[Comparison]]:
    """A formula's truth and the comparisons made on the way, at rising precision until stable.

    Sides count as equal if they agree to half the careful precision or, where a numerical method
    takes part, to `digits` digits.
    """
    parts = subterms(formula, *values.values(), inside_functions=True)
    estimated = any(part.op in _ESTIMATED for part in parts)
    bits = int(digits * 3.33) + 4
    precision, previous = bits + _GUARD_BITS, None
    while True:
        last = precision >= max(_CAREFUL_BITS, 4 * bits)
        run = _Run(_context(get_ident()), bits, estimated)
        run.mp.prec = precision
        try:
            numbers = {x: _Scope(run).value(term) for x, term in values.items()}
            truth = _Scope(run, numbers).truth(formula)
        except NoValue:
            if last or not run.cancelled:
                raise
        else:
            sides = [side for c in run.comparisons for side in (c.lhs, c.rhs)]
            if _agree(run, sides, previous) and (last or not run.cancelled):
                return truth, [_exported(comparison) for comparison in run.comparisons]
            previous = sides
        if precision >= max(8 * _CAREFUL_BITS, 16 * bits):
            raise Unknown
        precision = max(2 * precision, _CAREFUL_BITS if run.cancelled else 0)


def _agree(run: _Run, sides: list[Number], previous: list[Number] | None) -> bool:
    if previous is None or len(previous) != len(sides):
        return False
    return all(_tied(run, a, run.mp.convert(b)) for a, b in zip(sides, previous, strict=True))


def _tied(run: _Run, a: Number, b: Number) -> bool:
    if run.mp.isinf(a) or run.mp.isinf(b):
        return bool(a == b)
    return bool(run.mp.almosteq(a, b, run.mp.ldexp(1, -run.bits), 0))


def _order(run: _Run, a: Number, b: Number) -> int:
    if not _tied(run, a, b):
        return 1 if a > b else -1
    if run.estimated or run.mp.isinf(a):
        return 0
    run.cancelled = True
    if run.mp.almosteq(a, b, run.mp.ldexp(1, -run.mp.prec // 2), 0):
        return 0
    return 1 if a > b else -1


def _exported(comparison: Comparison) -> Comparison:
    lhs, rhs = (mpmath.mp.make_mpf(side._mpf_) for side in (comparison.lhs, comparison.rhs))
    return comparison._replace(lhs=lhs, rhs=rhs)


class _Scope:
    def __init__(
        self, run: _Run, names: Mapping[Term, Number] | None = None, outer: _Scope | None = None
    ) -> None:
        self.run, self.mp, self.outer = run, run.mp, outer
        self.own = dict(names or {})
        self.known = dict(self.own)

    def value(self, term: Term) -> Number:
        if self.outer is not None and term.names.isdisjoint(self.own):
            return self.outer.value(term)
        if term not in self.known:
            self.known[term] = self._compute(term)
        return self.known[term]

    def number(self, term: Term) -> Number:
        value = self.value(term)
        if self.mp.isinf(value):
            raise NoValue("it is infinite", term)
        return value

    def _end(self, term: Term) -> Number:
        """A number, or an infinity that is written as one."""
        return self.value(term) if infinite_sign(term) else self.number(term)

    def truth(self, formula: Term) -> bool:
        op, args = formula.op, formula.args
        if op in (Op.AND, Op.OR):
            return (all if op is Op.AND else any)(self.truth(arg) for arg in args)
        if op is Op.NOT:
            return not self.truth(args[0])
        if op in QUANTIFIERS:
            return self._somewhere(args[0], op is Op.EXISTS) == (op is Op.EXISTS)
        if op is Op.DEFINED:
            try:
                (self.truth if args[0].sort is Sort.TRUTH else self.number)(args[0])
            except NoValue:
                return False
            return True
        # An infinite limit may be compared with oo, and with nothing else.
        lhs, rhs = map(self.value if any(map(infinite_sign, args)) else self.number, args)
        holds = _order(self.run, lhs, rhs) in HOLDS_AT[op]
        self.run.comparisons.append(Comparison(formula, lhs, rhs, holds))
        return holds

    def _curve(self, x: Term, body: Term) -> Callable[[Number], Number]:
        return lambda value: _Scope(self.run, {x: value}, self).number(body)

    def _compute(self, term: Term) -> Number:
        mp, op = self.mp, term.op
        if op is Op.NUMBER:
            # Exact enough for any precision that a derivative or a limit may raise.
            with mp.extraprec(2 * mp.prec + int(term.value.height_bits())):
                return mp.mpf(int(term.value.p)) / int(term.value.q)
        if op in (Op.PI, Op.INFINITY):
            return +mp.pi if op is Op.PI else mp.inf
        if op is Op.NEG:
            return mp.fneg(
                (self.value if infinite_sign(term) else self.number)(term.args[0]), exact=True
            )
        if term.args[0].op is Op.FUNCTION:
            return self._binder(term)
        args = [self.number(arg) for arg in term.args]
        try:
            return self._function(op, *args)
        except NoValue as error:
            raise NoValue(error.reason, term) from None

    def _function(self, op: Op, *args: Number) -> Number:
        mp, u, v = self.mp, args[0], args[-1]
        if op is Op.ADD:
            return self._sum(list(args))
        if op is Op.MUL:
            return mp.fprod(args)
        if op in POWERS:
            return self._power(u, v, whole=op is Op.INTEGER_POW and mp.isint(v))
        if op in _PLAIN:
            if op not in (Op.ATAN, Op.TANH) and u and mp.mag(u) > _LARGEST_EXPONENT_BITS:
                raise Unknown
            if op is Op.TAN and self._function(Op.COS, u) == 0:
                raise NoValue("tan is outside its domain")
            value = getattr(mp, op)(u)
            wave = op in (Op.SIN, Op.COS, Op.TAN)
            return self._unless_noise(value, abs(u)) if wave and abs(u) > 1 else value
        match op:
            case Op.DIV if v != 0:
                return u / v
            case Op.LOG if u > 0:
                return self._unless_noise(mp.log(u), mp.one)
            case Op.SQRT if u >= 0:
                return mp.sqrt(u)
            case Op.ABS:
                return abs(u)
            case Op.MAX | Op.MIN:
                return max(args) if op is Op.MAX else min(args)
            case Op.FLOOR | Op.CEIL:
                return getattr(mp, op)(self._snapped(u))
            case Op.FACTORIAL | Op.BINOMIAL if mp.isint(k := self._snapped(v)) and k >= 0:
                return mp.factorial(k) if op is Op.FACTORIAL else mp.ff(u, k) / mp.factorial(k)
        raise NoValue("it divides by zero" if op is Op.DIV else f"{op} is outside its domain")

    def _sum(self, terms: list[Number]) -> Number:
        return self._unless_noise(self.mp.fsum(terms), max(map(abs, terms), default=0))

    def _unless_noise(self, value: Number, scale: Number) -> Number:
        """Zero for what rounding alone could have left of quantities of this scale."""
        if scale and abs(value) <= scale * self.mp.ldexp(1, _GUARD_BITS // 2 - self.mp.prec):
            self.run.cancelled = True
            return self.mp.zero
        return value

    def _snapped(self, value: Number) -> Number:
        nearest = self.mp.nint(value)
        return nearest if self._sum([value, -nearest]) == 0 else value

    def _power(self, base: Number, exponent: Number, whole: bool) -> Number:
        if not (base > 0 or (base == 0 and exponent > 0) or (whole and (base or exponent >= 0))):
            raise NoValue("the power is outside its domain")
        if exponent and self.mp.mag(exponent) > _LARGEST_EXPONENT_BITS and abs(base) not in (0, 1):
            raise Unknown
        return base**exponent

    def _binder(self, term: Term) -> Number:
        mp, bits = self.mp, self.run.bits + 8
        x = fresh_name(spelling=term.args[0].hint)
        body = term.args[0](x)
        f, ends = self._curve(x, body), [self._end(end) for end in term.args[1:]]
        for part in subterms(body):
            if part.op is Op.ROOT and x not in part.names:
                self.value(part)  # so that a missing inner root is named as the cause
        cancelled = self.run.cancelled
        if term.op is Op.SUM:
            return self._finite_sum(f, *ends)
        if term.op is Op.DIFF:
            value = estimates.derivative(mp, f, ends[0])
        elif term.op is Op.LIMIT:
            sides = (-1, 1) if term.value == 0 and mp.isfinite(ends[0]) else (term.value,)
            value, *other = (estimates.limit(mp, f, ends[0], side, bits) for side in sides)
            if other and not _tied(self.run, value, other[0]):
                raise NoValue("its limits from the left and the right differ", term)
        elif term.op is Op.INTEGRAL:
            value = estimates.integral(mp, f, ends, bits)
        else:
            found = estimates.zeros(mp, f, *ends)
            if len(found) != 1:
                raise NoValue(f"a scan finds {len(found)} zeros, and there must be one", term)
            value = found[0]
        self.run.cancelled = cancelled  # these methods cancel by design
        return value

    def _finite_sum(self, f: Callable[[Number], Number], *ends: Number) -> Number:
        if not all(map(self.mp.isfinite, ends)) or ends[1] - ends[0] > _LONGEST_SUM:
            raise Unknown
        first, last = map(self._snapped, ends)
        if not (self.mp.isint(first) and self.mp.isint(last)):
            raise NoValue("a sum needs integer limits")
        return self._sum([f(self.mp.mpf(k)) for k in range(int(first), int(last) + 1)])

    def _somewhere(self, fn: Term, holding: bool) -> bool:
        """Whether the body holds somewhere, or fails to: where a relation turns, or in between."""
        mp, x = self.mp, fresh_name(spelling=fn.hint)
        body, cancelled = fn(x), self.run.cancelled
        turns = [mp.zero]
        for relation in (t for t in subterms(body) if t.op in HOLDS_AT and x in t.names):
            f = self._curve(x, relation.args[0] - relation.args[1])
            turns += estimates.zeros(mp, f, -mp.inf, mp.zero) + estimates.zeros(
                mp, f, mp.zero, mp.inf
            )
        self.run.cancelled = cancelled
        turns.sort()
        fences = [2 * turns[0] - 1, *turns, 2 * turns[-1] + 1]
        points = fences + [(a + b) / 2 for a, b in pairwise(fences)]
        if fn.value is Sort.INTEGER:
            points = [mp.floor(self._snapped(p)) + step for p in points for step in (0, 1)]
        start = len(self.run.comparisons)
        for point in points:
            try:
                holds = _Scope(self.run, {x: point}, self).truth(body)
            except NoValue:
                holds = False
            if holds == holding:
                return True
            del self.run.comparisons[start:]
        return False
