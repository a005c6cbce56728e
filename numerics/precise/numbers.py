"""Arithmetic, and the functions of numbers."""

from numerics.precise.estimates import Number
from numerics.precise.rounding import GUARD_BITS, Run
from numerics.precise.scope import Evaluators, Valuation
from numerics.terms.failures import NoValue, Unknown
from numerics.terms.tree import POWERS, Op, Term, infinite_sign

_LARGEST_EXPONENT_BITS = 4096
_SHIFTED_FROM = 1000  # bits
_PLAIN = (Op.SIN, Op.COS, Op.TAN, Op.ATAN, Op.SINH, Op.COSH, Op.TANH, Op.EXP, Op.ERF)
_OTHERS = (Op.ADD, Op.MUL, Op.DIV, Op.LOG, Op.SQRT, Op.ABS, Op.MAX, Op.MIN, Op.FLOOR, Op.CEIL)
_SPECIAL = (Op.FACTORIAL, Op.BINOMIAL, Op.GAMMA, Op.BETA, Op.ASIN, Op.ACOS)


def applied(run: Run, op: Op, *args: Number) -> Number:
    mp, u, v = run.mp, args[0], args[-1]
    if op in POWERS:
        return _power(run, u, v, whole=op is Op.INTEGER_POW and mp.isint(v))
    if op in _PLAIN:
        if op not in (Op.ATAN, Op.TANH, Op.ERF) and u and mp.mag(u) > _LARGEST_EXPONENT_BITS:
            raise Unknown
        if op is Op.TAN and applied(run, Op.COS, u) == 0:
            raise NoValue("tan is outside its domain")
        value = getattr(mp, op)(u)
        wave = op in (Op.SIN, Op.COS, Op.TAN)
        return run.unless_noise(value, abs(u)) if wave and abs(u) > 1 else value
    match op:
        case Op.ADD:
            return run.sum(args)
        case Op.MUL:
            return mp.fprod(args)
        case Op.DIV if v != 0:
            return u / v
        case Op.LOG if u > 0:
            return run.unless_noise(mp.log(u), mp.one)
        case Op.SQRT if u >= 0:
            return mp.sqrt(u)
        case Op.ABS:
            return abs(u)
        case Op.MAX | Op.MIN:
            return max(args) if op is Op.MAX else min(args)
        case Op.FLOOR | Op.CEIL:
            return getattr(mp, op)(run.snapped(u))
        case Op.FACTORIAL | Op.BINOMIAL if mp.isint(k := run.snapped(v)) and k >= 0:
            return mp.factorial(k) if op is Op.FACTORIAL else mp.ff(u, k) / mp.factorial(k)
        case Op.ASIN | Op.ACOS if abs(sine := run.snapped(u)) <= 1:
            return getattr(mp, op)(sine)
        case Op.GAMMA | Op.BETA if not any(_is_pole(run, arg) for arg in args):
            if op is Op.GAMMA:
                return _gamma(run, u)
            if _is_pole(run, both := run.sum(args)):
                return mp.zero
            return _gamma(run, u) * _gamma(run, v) / _gamma(run, both)
    raise NoValue("it divides by zero" if op is Op.DIV else f"{op} is outside its domain")


def _is_pole(run: Run, x: Number) -> bool:
    if x and run.mp.mag(x) > _LARGEST_EXPONENT_BITS:
        raise Unknown
    return bool(x <= 0 and run.mp.isint(run.snapped(x)))


def _gamma(run: Run, x: Number) -> Number:
    """At a high precision, mpmath spends many seconds on the tables for a small argument."""
    mp = run.mp
    if mp.prec < _SHIFTED_FROM or mp.isint(2 * x):
        return mp.gamma(x)
    with mp.extraprec(GUARD_BITS):
        return mp.gamma(x + mp.prec) / mp.fprod(x + k for k in range(mp.prec))


def _power(run: Run, base: Number, exponent: Number, whole: bool) -> Number:
    if not (base > 0 or (base == 0 and exponent > 0) or (whole and (base or exponent >= 0))):
        raise NoValue("the power is outside its domain")
    if exponent and run.mp.mag(exponent) > _LARGEST_EXPONENT_BITS and abs(base) not in (0, 1):
        raise Unknown
    return base**exponent


def _negated(scope: Valuation, term: Term) -> Number:
    if infinite_sign(term):
        return scope.end(term)
    return scope.mp.fneg(scope.finite(term.args[0]), exact=True)


EVALUATORS: Evaluators = {
    Op.NUMBER: lambda scope, term: scope.run.rational(term.value),
    Op.PI: lambda scope, _: +scope.mp.pi,
    Op.INFINITY: lambda scope, _: scope.mp.inf,
    Op.NEG: _negated,
    **dict.fromkeys(
        (*POWERS, *_PLAIN, *_OTHERS, *_SPECIAL),
        lambda scope, term: applied(scope.run, term.op, *scope.arguments(term)),
    ),
}
