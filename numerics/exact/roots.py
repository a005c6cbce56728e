"""Certified zeros: of sums of real powers on (0, oo), and of monotone functions."""

from collections.abc import Callable, Sequence
from functools import reduce

from flint import arb, ctx, fmpq

from numerics.exact.precision import arb_precision
from numerics.exact.reals import NoValue, Real, Unknown, rational, sign

PowerSum = Sequence[tuple[Real, Real]]  # (coefficient, exponent) pairs

_START_BITS = 64
_NEWTON_STEPS = 200


def positive_zero(powers: PowerSum) -> arb:
    """The one positive zero of sum(c * x**e), whose coefficients change sign once.

    Write the equation as high(x) = low(x), with positive coefficients, and with every exponent
    of `high` above every exponent of `low` by at least `gap`. Then h(u) = log(high/low) at
    x = exp(u) has slope at least `gap`, so it has exactly one zero, within |h(u)|/gap of any u.
    That bound is the certificate; Newton's method only chooses u.
    """
    high = [(arb(c), arb(e)) for c, e in powers if sign(c) > 0]
    low = [(arb(-c), arb(e)) for c, e in powers if sign(c) < 0]
    if not high or not low:
        raise NoValue("the function does not have exactly one zero there")
    if high[0][1] < low[0][1]:
        high, low = low, high
    gap = reduce(arb.min, (e - f for _, e in high for _, f in low))
    if not gap > 0:
        raise Unknown
    upper, lower = ([(c.log(), e) for c, e in side] for side in (high, low))

    def h(u: arb) -> tuple[arb, arb]:
        (top, top_slope), (bottom, bottom_slope) = _log_sum(upper, u), _log_sum(lower, u)
        return top - bottom, top_slope - bottom_slope

    u = _newton(h, int(ctx.prec))
    return (u + arb(0, (h(u)[0] / gap).abs_upper())).exp()


def _log_sum(lines: Sequence[tuple[arb, arb]], u: arb) -> tuple[arb, arb]:
    """log(sum(exp(a + e*u))) and its derivative, scaled so that nothing is huge."""
    logs = [a + e * u for a, e in lines]
    if len(lines) == 1:
        return logs[0], lines[0][1]
    peak = max(log.mid() for log in logs)
    weights = [(log - peak).exp() for log in logs]
    whole = sum(weights, arb(0))
    slope = sum((w * e for w, (_, e) in zip(weights, lines, strict=True)), arb(0))
    return peak + whole.log(), slope / whole


def _newton(h: Callable[[arb], tuple[arb, arb]], bits: int) -> arb:
    """Approximate the zero of an increasing h, from the answer at half the precision."""
    u = _newton(h, bits // 2) if bits > 4 * _START_BITS else arb(0)
    below: arb | None = None
    above: arb | None = None
    with arb_precision(bits):
        for _ in range(_NEWTON_STEPS):
            value, slope = h(u)
            if value < 0:
                below = u
            elif value > 0:
                above = u
            else:
                break
            u = (u - value.mid() / slope.mid()).mid()
            if below is not None and above is not None and not below < u < above:
                u = ((below + above) / 2).mid()
    return u


def monotone_zero(
    f: Callable[[Real], Real], slope: Callable[[arb], Real], lower: Real, upper: Real
) -> Real:
    """The one zero strictly between two points, where `slope` shows that f is monotone."""
    ball = arb(lower).union(arb(upper))
    if not lower < upper or sign(slope(ball)) == 0:
        raise Unknown
    if sign(f(lower)) * sign(f(upper)) >= 0:
        raise NoValue("the function has no zero there")
    while True:
        middle: fmpq = rational(ball)
        value = f(middle)
        if value == 0:
            return middle
        newton = middle - arb(value) / slope(ball)
        narrower = ball.intersection(newton) if newton.is_finite() else ball
        if not narrower.rad() < ball.rad() * fmpq(3, 4):
            return narrower
        ball = narrower
