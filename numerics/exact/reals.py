"""Real numbers as exact rationals or Arb balls, and the functions on them.

The contract: a result is, or encloses, the true value at every point of the arguments.
`NoValue` is raised only if there is a value at none of them; all doubt is `Unknown`.
Arb's own answers say nothing about domains, so each is checked here first.
"""

from collections.abc import Callable
from operator import neg

from flint import arb, ctx, fmpq, fmpz

from numerics.terms.failures import NoValue as NoValue
from numerics.terms.failures import Unknown as Unknown
from numerics.terms.tree import Op

_FEW_FACTORS = 64
_ZERO_BALL = arb(0)

Real = fmpq | arb

# Rationals may be this many times longer than the working precision before they become balls.
_EXACT_RATIO = 64


def _exact_bits() -> int:
    return _EXACT_RATIO * int(ctx.prec)


def checked(x: Real) -> Real:
    if isinstance(x, fmpq):
        return x if x.height_bits() <= _EXACT_RATIO * ctx.prec else arb(x)
    if not x.is_finite():
        raise Unknown
    return fmpq(0) if x.is_zero() else x


def sign(x: Real) -> int:
    if isinstance(x, fmpq):  # which is slower to compare than its numerator
        return 1 if x.p > 0 else -1 if x else 0
    if x > _ZERO_BALL:  # Arb is slow to convert an integer
        return 1
    if x < _ZERO_BALL:
        return -1
    if x.is_zero():
        return 0
    raise Unknown


def rational(x: Real) -> fmpq:
    """The exact value of a ball's midpoint."""
    if isinstance(x, fmpq):
        return x
    mantissa, exponent = x.mid().man_exp()
    if abs(exponent) > _exact_bits():
        raise Unknown
    return mantissa * fmpq(2) ** int(exponent)


def floor(x: Real) -> fmpq:
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    whole = x.floor()
    if not whole.is_exact():
        raise Unknown
    return rational(whole)


def integer(x: Real, reason: str) -> int:
    if isinstance(x, fmpq) and x.q == 1:
        return int(x.p)
    if isinstance(x, fmpq) or not x.contains_integer():
        raise NoValue(reason)
    raise Unknown


def _natural(x: Real, reason: str) -> int:
    if x < 0:
        raise NoValue(reason)
    return integer(x, reason)


def divide(top: Real, bottom: Real) -> Real:
    if not (bottom if isinstance(bottom, fmpq) else sign(bottom)):
        raise NoValue("it divides by zero")
    return top / bottom


def _whole_power(base: Real, n: int) -> Real:
    if n < 0:
        return _whole_power(divide(fmpq(1), base), -n)
    if n == 0:
        return fmpq(1)
    if isinstance(base, fmpq):
        if (bits := base.height_bits()) <= 1:  # it is 0, 1 or -1
            return base ** (2 - n % 2)
        if n * bits <= _exact_bits():
            return base**n
        base = arb(base)
    if base > _ZERO_BALL or base < _ZERO_BALL:
        return base**n
    # Arb's power of a ball around zero is nan.
    reach = base.abs_upper() ** n
    return reach.union(-reach if n % 2 else arb(0))


def integer_power(base: Real, exponent: Real) -> Real:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return _whole_power(base, int(exponent.p))
    if isinstance(exponent, arb) and not base > 0:
        raise Unknown
    return power(base, exponent)


def power(base: Real, exponent: Real) -> Real:
    if (side := sign(base)) < 0:
        raise NoValue("a negative number is raised to a power that is not integer-typed")
    if side == 0:
        if sign(exponent) <= 0:
            raise NoValue("zero is raised to a power that is not positive")
        return fmpq(0)
    if base == 1:
        return fmpq(1)
    if isinstance(exponent, fmpq):
        root = _exact_root(base, exponent.q)
        if root is not None:
            return _whole_power(root, int(exponent.p))
    return arb(base) ** arb(exponent)


def _exact_root(x: Real, degree: fmpz) -> Real | None:
    if degree == 1 or (isinstance(x, fmpq) and x in (0, 1)):
        return x
    if isinstance(x, arb) or degree > x.height_bits():
        return None
    root = fmpq(x.p.root(int(degree)), x.q.root(int(degree)))
    return root if root ** int(degree) == x else None


def _sqrt(x: Real) -> Real:
    if sign(x) < 0:
        raise NoValue("it takes the square root of a negative number")
    root = _exact_root(x, fmpz(2))
    return arb(x).sqrt() if root is None else root


def _log(x: Real) -> Real:
    if sign(x) <= 0:
        raise NoValue("it takes the logarithm of a number that is not positive")
    return arb(x).log()


def _maximum(a: Real, b: Real) -> Real:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def _factorial(x: Real) -> Real:
    n = _natural(x, "the factorial needs a natural number")
    return fmpq(fmpz.fac_ui(fmpz(n))) if n * n.bit_length() <= _exact_bits() else arb(n + 1).gamma()


def _binomial(a: Real, lower: Real) -> Real:
    k = _natural(lower, "the binomial needs a natural number below")
    if k > _exact_bits():
        raise Unknown
    if isinstance(a, fmpq) and a.q == 1 and 0 <= a <= _exact_bits():
        return fmpq(fmpz.bin_uiui(int(a), k))
    result: Real = fmpq(1)
    for i in range(k):
        result = checked(result * (a - i) / (i + 1))
    return result


def _gamma(x: Real) -> Real:
    if isinstance(x, arb) or x.q != 1:
        return checked(arb(x).gamma())  # not finite on a ball that holds a pole
    if x <= 0:
        raise NoValue("Gamma has a pole there")
    return _factorial(x - 1)


def _beta(a: Real, b: Real) -> Real:
    few, other = (a, b) if a < b else (b, a)
    if isinstance(few, fmpq) and few.q == 1 and 0 < few <= _FEW_FACTORS and other > 0:
        return checked(1 / (few * _binomial(other + few - 1, few)))
    top, both = _gamma(a) * _gamma(b), a + b
    return top / _gamma(both) if both > 0 else top * arb(both).rgamma()


def _sine(x: Real) -> arb:
    if x > 1 or x < -1:
        raise NoValue("a sine or a cosine lies between -1 and 1")
    if not (x >= -1 and x <= 1):
        raise Unknown
    return arb(x)


def _transcendental(method: Callable[[arb], arb], at_zero: int) -> Callable[[Real], Real]:
    return lambda x: fmpq(at_zero) if x == 0 else method(arb(x))


FUNCTIONS: dict[Op, Callable[..., Real]] = {
    Op.PI: arb.pi,
    Op.NEG: neg,
    Op.DIV: divide,
    Op.POW: power,
    Op.INTEGER_POW: integer_power,
    Op.LOG: _log,
    Op.SQRT: _sqrt,
    Op.ABS: abs,
    Op.MAX: _maximum,
    Op.MIN: lambda a, b: -_maximum(-a, -b),
    Op.FLOOR: floor,
    Op.CEIL: lambda x: -floor(-x),
    Op.FACTORIAL: _factorial,
    Op.BINOMIAL: _binomial,
    Op.GAMMA: _gamma,
    Op.BETA: _beta,
    Op.ASIN: lambda x: _sine(x).asin(),
    Op.ACOS: lambda x: _sine(x).acos(),
    Op.ERF: _transcendental(arb.erf, 0),
    Op.EXP: _transcendental(arb.exp, 1),
    Op.SIN: _transcendental(arb.sin, 0),
    Op.COS: _transcendental(arb.cos, 1),
    Op.TAN: _transcendental(arb.tan, 0),
    Op.ATAN: _transcendental(arb.atan, 0),
    Op.SINH: _transcendental(arb.sinh, 0),
    Op.COSH: _transcendental(arb.cosh, 1),
    Op.TANH: _transcendental(arb.tanh, 0),
}
