"""Proper integrals, by Arb's quadrature.

Arb bounds its error by the integrand's size on a complex box, and trusts its caller to return
nothing finite unless the integrand is holomorphic there. So each function checks its own argument.
"""

from collections.abc import Callable
from functools import reduce
from operator import add, mul, neg, truediv
from typing import Any

from flint import acb, arb, ctx, fmpq

from numerics.exact import reals
from numerics.exact.reals import NoValue, Real, Unknown, checked
from numerics.terms import work
from numerics.terms.tree import Op, Term, subterms

_EVALUATIONS_A_BIT = 50
_NAN = acb("nan")


def _provided(condition: bool, z: acb) -> acb:
    if not condition:
        raise Unknown
    return z


def _log(z: acb) -> acb:
    return _provided(z.real > 0, z).log()


def _integer_power(base: acb, exponent: acb) -> acb:
    """An exponent that is exact on a box is constant there."""
    n = exponent.unique_fmpz() if exponent.is_exact() else None
    return (exponent * _log(base)).exp() if n is None else base ** acb(n)


def _absolute(z: acb) -> acb:
    return z * reals.sign(z.real)


# Each is holomorphic on the box, and is the real function at the real numbers in it.
_CONTINUED: dict[Op, Callable[..., acb]] = {
    Op.ADD: lambda *parts: reduce(add, parts),
    Op.MUL: lambda *parts: reduce(mul, parts),
    Op.NEG: neg,
    Op.DIV: truediv,
    Op.POW: lambda base, exponent: (exponent * _log(base)).exp(),
    Op.INTEGER_POW: _integer_power,
    Op.LOG: _log,
    Op.SQRT: lambda z: _provided(z.real > 0, z).sqrt(),
    Op.ABS: _absolute,
    Op.MAX: lambda a, b: a if reals.sign((a - b).real) > 0 else b,
    Op.MIN: lambda a, b: b if reals.sign((a - b).real) > 0 else a,
    Op.FLOOR: lambda z: acb(reals.floor(z.real)),
    Op.CEIL: lambda z: -acb(reals.floor(-z.real)),
    Op.ATAN: lambda z: _provided(abs(z.imag) < 1 or abs(z.real) > 0, z).atan(),
    Op.ASIN: lambda z: _provided(abs(z.real) < 1, z).asin(),
    Op.ACOS: lambda z: _provided(abs(z.real) < 1, z).acos(),
    Op.BETA: lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(),
    Op.GAMMA: acb.gamma,
    **{op: getattr(acb, op) for op in (Op.EXP, Op.SIN, Op.COS, Op.TAN, Op.ERF)},
    **{op: getattr(acb, op) for op in (Op.SINH, Op.COSH, Op.TANH)},
}
_ON_THE_LINE: dict[Op, Callable[..., Any]] = {
    **reals.FUNCTIONS,
    Op.ADD: _CONTINUED[Op.ADD],
    Op.MUL: _CONTINUED[Op.MUL],
    Op.FLOOR: lambda x: arb(x).floor(),  # a jump is enclosed
    Op.CEIL: lambda x: arb(x).ceil(),
}


class Integrand:
    """`value` gives the parts that are free of x."""

    def __init__(self, value: Callable[[Term], Real], x: Term, body: Term) -> None:
        self._x, self._body = x, body
        self._steps = [part for part in subterms(body) if x in part.names and part != x]
        if not all(part.op in _CONTINUED for part in self._steps):
            raise Unknown
        operands = [body, *(arg for part in self._steps for arg in part.args)]
        try:
            self._constants = {part: value(part) for part in operands if x not in part.names}
        except NoValue:
            raise Unknown from None
        self._complex = {part: acb(ball) for part, ball in self._constants.items()}

    def at(self, x: Real) -> Real:
        """Raises unless it has a value throughout the ball."""
        work.QUADRATURE.count += len(self._steps)
        known = {**self._constants, self._x: x}
        try:
            for part in self._steps:
                known[part] = checked(_ON_THE_LINE[part.op](*(known[arg] for arg in part.args)))
        except NoValue:
            raise Unknown from None
        return known[self._body]

    def _continued(self, z: acb) -> acb:
        work.QUADRATURE.count += len(self._steps)
        known = {**self._complex, self._x: z}
        for part in self._steps:
            ball = _CONTINUED[part.op](*(known[arg] for arg in part.args))
            known[part] = _provided(ball.is_finite(), ball)
        return known[self._body]

    def integral(self, lower: Real, upper: Real, bits: int) -> arb:
        """It aims at so many bits, and may return a wider ball."""
        interruptions: list[BaseException] = []

        def f(z: acb, is_holomorphic: bool) -> acb:
            try:
                if is_holomorphic or not z.imag.is_zero():
                    return self._continued(z)
                return acb(self.at(z.real))
            except Unknown:
                return _NAN
            except BaseException as error:  # Arb's callback cannot raise
                interruptions.append(error)
                return _NAN

        goal, most = arb(fmpq(1, 1 << bits)), _EVALUATIONS_A_BIT * ctx.prec
        quadrature: Any = acb.integral
        result = quadrature(f, lower, upper, None, goal, goal**2, eval_limit=most, use_heap=True)
        if interruptions:
            raise interruptions[0]
        return _provided(result.is_finite(), result).real
