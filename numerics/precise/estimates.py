"""Numerical zeros, limits, derivatives and integrals in mpmath. None of this is a certificate."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise, takewhile
from typing import Any

from numerics.terms.failures import NoValue, Unknown

Number = Any  # an mpf of the context in hand
RealFunction = Callable[[Number], Number]

_FARTHEST = 44  # doublings of a logarithm
_MATCHED_BITS = 2048
_HEAD = 7  # terms of a series that are added as they are
_NEAR = 4  # a logarithm up to this is scanned in quarters


def zeros(mp: Any, f: RealFunction, lower: Number, upper: Number) -> list[Number]:
    """The zeros at which a scan over all magnitudes sees f change sign, or meets it exactly."""

    def position(u: Number) -> Number:
        if mp.isinf(lower) and mp.isinf(upper):
            return mp.sinh(u)
        if mp.isinf(lower) or mp.isinf(upper):
            return lower + mp.exp(u) if mp.isinf(upper) else upper - mp.exp(-u)
        share = (upper - lower) / (1 + mp.exp(abs(u)))
        return lower + share if u < 0 else upper - share

    def g(u: Number) -> Number | None:
        x = position(u)
        try:
            return f(x) if lower < x < upper else None
        except (NoValue, Unknown):
            return None

    def scan(points: list[Number]) -> Iterator[Number]:
        values = [(u, value) for u in points if (value := g(u)) is not None]
        # Where f tends to zero at an end, rounding makes it zero a little before.
        at_ends = {
            u
            for inwards in (values, values[::-1])
            for u, _ in takewhile(lambda pair: pair[1] == 0 and abs(pair[0]) > _NEAR, inwards)
        }
        yield from (u for u, value in values if value == 0 and u not in at_ends)
        for (a, at_a), (b, at_b) in pairwise(values):
            if at_a * at_b < 0 and (u := _refined(mp, g, a, b, at_a, at_b)) is not None:
                yield u

    near = [mp.mpf(k) / 4 for k in range(-4 * _NEAR, 4 * _NEAR + 1)]
    for reach in (8, _FARTHEST):
        far = [mp.mpf(k << j) / 2 for j in range(2, reach) for k in (3, 4)]
        if found := list(scan(sorted([*(-u for u in far), *near, *far]))):
            return [position(u) for u in found]
    return []


def _refined(
    mp: Any, g: Callable[[Number], Number | None], a: Number, b: Number, at_a: Number, at_b: Number
) -> Number | None:
    """Bisection, then the secant method. None if the change of sign is a pole or a jump."""
    scale = max(abs(at_a), abs(at_b))
    while b - a > 1e-6:
        middle = (a + b) / 2
        value = g(middle)
        if value is None or value == 0:
            return None if value is None else middle
        a, at_a, b, at_b = (
            (middle, value, b, at_b) if value * at_a > 0 else (a, at_a, middle, value)
        )
    for _ in range(mp.prec.bit_length() * 2 + 10):
        if at_a == at_b or at_b == 0 or abs(b - a) <= mp.eps * 256 * max(abs(b), 1):
            break
        a, at_a, b = b, at_b, b - at_b * (b - a) / (at_b - at_a)
        if (at_b := g(b)) is None:
            return None
    return b if abs(at_b) <= scale * mp.sqrt(mp.eps) else None


def limit(mp: Any, f: RealFunction, point: Number, side: int, bits: int) -> Number:
    """Follow f along x = 2**(2**k), or its reciprocal from the point, until `bits` bits settle."""
    history: list[Number] = []
    cancels = False
    for k in range(3, _FARTHEST - 6):
        reach = 1 << k
        if reach > max(_MATCHED_BITS, 4 * bits) and (cancels or (point and not mp.isinf(point))):
            break
        far = mp.ldexp(1, reach)
        with mp.extraprec(
            3 * reach if cancels or reach <= 64 or (mp.isfinite(point) and point) else k
        ):
            x = far * mp.sign(point) if mp.isinf(point) else point + side / far
            try:
                value = f(x)
            except Unknown:
                break
            except NoValue:
                if history or reach > _MATCHED_BITS // 4:
                    raise
                continue  # only what happens near the point matters
        if reach == 64:
            cancels = _needs_precision(mp, f, point, side, bits)
        history.append(value)
        if len(history) < 3:
            continue
        first, second, third = history[-3:]
        if reach >= bits // 4 and all(
            mp.almosteq(third, v, mp.ldexp(1, -bits), 0) for v in (first, second)
        ):
            return +third
        if reach >= 4 * bits and third and abs(mp.mag(third)) > 64 * bits:
            break
    return _trend(mp, history, bits)


def _needs_precision(mp: Any, f: RealFunction, point: Number, side: int, bits: int) -> bool:
    """Whether rounding spoils f far along the way, as it does (1 + 1/x)**x."""
    far = mp.ldexp(1, mp.prec + 64)
    values = []
    for extra in (16, 3 * mp.prec):
        with mp.extraprec(extra):
            try:
                values.append(f(far * mp.sign(point) if mp.isinf(point) else point + side / far))
            except (NoValue, Unknown):
                return True
    return not mp.almosteq(*values, mp.ldexp(1, -bits), 0)


def _trend(mp: Any, history: list[Number], bits: int) -> Number:
    """The limit of values that have not settled: infinite, zero, or not to be had."""
    last = history[-4:]
    if len(last) >= 3:
        steps = [b - a for a, b in pairwise(last)]
        if all(s * steps[0] > 0 for s in steps) and all(
            abs(b) >= abs(a) * 0.99 for a, b in pairwise(steps)
        ):
            return mp.inf * mp.sign(steps[0])
        if all(abs(b) <= abs(a) / 1.2 for a, b in pairwise(last)):
            return mp.zero
    raise Unknown


def integral(mp: Any, f: RealFunction, ends: list[Number], bits: int) -> Number:
    cuts = mp.linspace(*ends, 9) if all(map(mp.isfinite, ends)) else ends
    if ends[0] == -ends[1] and mp.isinf(ends[0]):
        cuts = [ends[0], mp.zero, ends[1]]  # or two halves that diverge could cancel
    value, error = mp.quad(f, cuts, error=True)
    scale = max(abs(value), 1)
    if error >= 1:  # mpmath reports no larger error, even for an integral that diverges
        scaled, error = mp.quad(lambda x: f(x) / scale, cuts, error=True)
        error = scale * error + abs(scale * scaled - value)
    if error > mp.ldexp(scale, -bits // 2):
        raise Unknown
    return value


def derivative(mp: Any, f: RealFunction, x: Number) -> Number:
    """From one-sided slopes over two steps, which close up unless there is a corner."""
    f(x)
    gaps, means = [], []
    for shrink in (0, 8):
        step = mp.ldexp(abs(x) or 1, -mp.prec - shrink)
        with mp.extraprec(mp.prec):
            left, right = (mp.diff(f, x, h=step, direction=side) for side in (-1, 1))
            gaps.append(abs(left - right))
            means.append((left + right) / 2)
    if gaps[1] > max(gaps[0] / 2, abs(means[1]) * mp.eps) or abs(means[1]) > 2 * abs(means[0]):
        raise NoValue("its slopes from the left and the right do not meet")
    # What shrinks with the step, or is no more than rounding x could leave, is zero.
    vanishes = abs(means[1]) <= max(abs(means[0]) / 2, mp.ldexp(gaps[0], 20))
    return mp.zero if vanishes else +means[1]


def peak(mp: Any, f: RealFunction, a: Number, b: Number, bits: int) -> Number:
    """The greatest value of a function that rises and then falls, by golden sections."""
    ratio = (mp.sqrt(5) - 1) / 2
    u, v = b - ratio * (b - a), a + ratio * (b - a)
    at_u, at_v = f(u), f(v)
    for _ in range(2 * bits + 32):
        if at_u < at_v:
            a, u, at_u, v = u, v, at_v, u + ratio * (b - u)
            at_v = f(v)
        else:
            b, v, at_v, u = v, u, at_u, v - ratio * (v - a)
            at_u = f(u)
    return max(at_u, at_v)


def series(mp: Any, f: RealFunction, bits: int) -> Number:
    """f(0) + f(1) + ..., if extrapolations from two starts agree.

    Extrapolation also gives a value to many a series that diverges, so the terms must fall first.
    """
    early, late = (max(abs(f(mp.mpf(n + i))) for i in range(4)) for n in (1 << 9, 1 << 13))
    if late > early * 0.9:
        raise Unknown
    head = [f(mp.mpf(k)) for k in range(_HEAD)]
    is_one_signed = len({mp.sign(f(mp.mpf((1 << 13) + i))) for i in range(8)}) == 1
    if is_one_signed and late * 16 > early * 0.99:  # no faster than the harmonic series
        raise Unknown
    for method in ("richardson+shanks", "levin"):
        with suppress(ZeroDivisionError, ValueError, mp.NoConvergence):
            first, second = (
                mp.fsum(head[:n])
                + mp.nsum(f, [n, mp.inf], method=method, strict=True, maxterms=6 * bits)
                for n in (0, _HEAD)
            )
            if mp.almosteq(first, second, mp.ldexp(1, -bits), mp.ldexp(max(map(abs, head)), -bits)):
                return second
    raise Unknown
