"""The positive root of x**s = c1*x**q + c2, for s > q > 0 and c1, c2 > 0, with a certificate.

Around a point x0, put x = x0*exp(h), so that the equation is F(h) = 0 with
F(h) = H*exp(s*h) - L*exp(q*h) - c2, H = x0**s and L = c1*x0**q. Newton's method doubles the
precision at each step. Its last step divides F(0) by an enclosure of F' on an interval; if the
quotient lies in that interval, it encloses a root. Descartes' rule of signs allows only one.
"""

import math
from contextlib import suppress

from flint import arb, ctx, fmpq

from numerics.exact.precision import arb_precision
from numerics.exact.reals import Real, Unknown
from numerics.exact.roots import positive_zero

_SEED_BITS = 38  # that floats are sure to give
_LARGEST_LOG = 500  # beyond which they are not
_LARGEST_EXPONENT = 16
_SPARSE_FROM = 4000  # bits, from which whole powers beat exp
_TALLEST = 40  # bits in an exponent, up to which they do
_GUARD = 6


def trinomial_root(s: Real, q: Real, c1: Real, c2: Real) -> arb:
    """At Arb's working precision."""
    with suppress(Unknown, OverflowError):
        return _by_newton(s, q, arb(c1), arb(c2))
    return positive_zero([(fmpq(1), s), (-c1, q), (-c2, fmpq(0))])


def _seed(s: float, q: float, log_1: float, log_2: float) -> float:
    """log x. From the larger of Lemma 7's two lower bounds, the steps rise to it."""
    if not (0.5 <= s - q <= s <= _LARGEST_EXPONENT and abs(log_1) + abs(log_2) < _LARGEST_LOG):
        raise Unknown
    u = max(log_1 / (s - q), log_2 / s)
    for _ in range(7):
        first, second = math.exp(log_1 - (s - q) * u), math.exp(log_2 - s * u)
        whole = first + second
        u += math.log(whole) * whole / ((s - q) * first + s * second)
    return u


def _schedule(bits: int) -> list[int]:
    steps = [bits]
    while (half := steps[-1] // 2 + _GUARD) > _SEED_BITS:
        steps.append(half)
    return steps[::-1]


def _by_newton(s: Real, q: Real, c1: arb, c2: arb) -> arb:
    bits = ctx.prec
    try:
        with arb_precision(53):  # which also undoes each change below
            rough = float(s), float(q), float(c1.log()), float(c2.log())
            try:
                u = arb(_seed(*rough))
            except Unknown:
                ctx.prec = 256 + 2 * max(abs(int(log)) for log in rough[2:]).bit_length()
                u = positive_zero([(fmpq(1), s), (-(+c1), q), (-(+c2), fmpq(0))]).log().mid()
            return _doubling(s, q, c1, c2, u, bits)
    except ValueError:  # a logarithm is not finite
        raise Unknown from None


def _doubling(s: Real, q: Real, c1: arb, c2: arb, u: arb, bits: int) -> arb:
    # With s = a/b and q = c/b, the equation is a sparse polynomial in w = x**(1/b).
    b = int(s.q.lcm(q.q)) if isinstance(s, fmpq) and isinstance(q, fmpq) else 0
    is_sparse = 0 < b and (b * int(float(s) + 1)).bit_length() <= _TALLEST
    extra = (b.bit_length() if is_sparse else 0) + int(abs(float(u))).bit_length() + 8
    w = None
    for step in _schedule(bits):
        ctx.prec = step + extra
        if isinstance(s, fmpq) and isinstance(q, fmpq) and is_sparse and step >= _SPARSE_FROM:
            w = (u / b).exp().mid() if w is None else w
            x, high, low = _whole_powers(w, b, s, q)
        else:
            high, low, x = (u * s).exp(), (u * q).exp(), u.exp() if step == bits else u
        low *= +c1
        residual = c2 + low - high
        ctx.prec = step // 2 + 4 * _GUARD + extra
        slope = +high * s - +low * q
        h = residual / slope
        if step == bits:
            reach = 2 * h.abs_upper() + arb((1, -bits))
            # For |s*h| <= 1, exp(s*h) is within 2|s*h| of 1.
            h = residual / (slope + arb(0, 1) * (2 * reach * (+high * s * s + +low * q * q)))
            if not (h.abs_upper() < reach and reach * s < 1 and reach < 1):
                raise Unknown
            growth = x * (h + arb(0, 1) * (reach * reach))
            ctx.prec = bits
            return x + growth
        if w is None:
            ctx.prec = step + extra
            u = (u + h).mid()
        else:
            change = w * h / b
            ctx.prec = step + extra
            w = (w + change).mid()
    raise Unknown


def _whole_powers(w: arb, b: int, s: fmpq, q: fmpq) -> tuple[arb, arb, arb]:
    """x, x**s and x**q, for x = w**b."""
    known = {1: w}

    def power(n: int) -> arb:
        if n not in known:
            parts = (k for k in sorted(known, reverse=True) if n - k in known)
            k = next(parts, n // 2 if n % 2 == 0 else n - 1)
            known[n] = power(k) * power(n - k)
        return known[n]

    def of_x(exponent: fmpq) -> arb:
        whole, rest = divmod(int((exponent * b).p), b)
        factors = [power(n) for n in (rest, whole * b) if n]
        return factors[0] * factors[1] if factors[1:] else factors[0]

    x = power(b)
    return x, of_x(s), of_x(q)
