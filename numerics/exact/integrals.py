"""Integrals, proper or not. An end that is infinite or singular is carried to t = oo."""

from flint import arb, ctx, fmpq

from numerics.exact import reals
from numerics.exact.asymptotics import Asymptotics
from numerics.exact.quadrature import Integrand
from numerics.exact.reals import Real, Unknown, checked
from numerics.exact.series import TermValue
from numerics.terms.tree import Op, Term, call, fresh_name, infinite_sign, number, substitute

_FINEST = 400  # bits; more would only be spent on identities, which no ball shows
_TAIL_STARTS = (6, 10, 24, 96, 384)  # powers of 2


def integral(value: TermValue, fn: Term, lower: Term, upper: Term) -> Real:
    """`value` gives the terms that are free of the variable."""
    if ctx.prec > _FINEST or infinite_sign(lower) == infinite_sign(upper) != 0:
        raise Unknown
    a, b = (_place(value, end) for end in (lower, upper))
    if a > b:
        return -integral(value, fn, upper, lower)
    x = fresh_name()
    f = Integrand(value, x, fn(x))
    if not a < b:
        return f.at(arb(a).union(arb(b))) * (b - a)
    step = fmpq(1)
    if not (infinite_sign(lower) or infinite_sign(upper)):
        count = reals.rational(checked((4 / arb(b - a)).upper().ceil()))
        step = fmpq(1, 1 << int(count).bit_length())
    a, before = _near_end(value, fn, f, lower, step, b)
    b, after = _near_end(value, fn, f, upper, -step, a)
    return before + f.integral(a, b, ctx.prec * 3 // 4) + after


def _place(value: TermValue, end: Term) -> Real:
    return arb.pos_inf() * infinite_sign(end) if infinite_sign(end) else value(end)


def _near_end(
    value: TermValue, fn: Term, f: Integrand, end: Term, inwards: fmpq, other: Real
) -> tuple[Real, Real]:
    """Where the proper part ends, and the integral over the rest, from left to right."""
    t = fresh_name()
    if direction := infinite_sign(end):
        reach = arb(direction * other)
        scale = fmpq(1) if reach < -1 else reals.rational(checked(reach.upper().ceil())) + 2
        return direction * scale, _from_one_on(value, t, fn(t * (direction * scale)) * scale)
    place = value(end)
    try:
        f.at(place + arb(0, abs(inwards) / 1024))
    except Unknown:
        body = fn(end + number(inwards) / t) * abs(inwards) / t**2
        return place + inwards, _from_one_on(value, t, body)
    return place, fmpq(0)


def _from_one_on(value: TermValue, t: Term, body: Term) -> arb:
    """Quadrature in log(t) as far as some start, and the expansion beyond it."""
    u = fresh_name()
    power = call(Op.EXP, u * call(Op.LOG, 2))
    f = Integrand(value, u, substitute(body, {t: power}) * power * call(Op.LOG, 2))
    head, reached, best = arb(0), 0, None
    for start in _TAIL_STARTS:
        try:
            expansions = Asymptotics(value, t, 1 << start)
            tail = sum((c * expansions.beyond.integral(m) for c, m in expansions.of(body)), arb(0))
        except Unknown:
            continue
        try:
            head, reached = head + f.integral(fmpq(reached), fmpq(start), ctx.prec // 2), start
        except Unknown:
            break
        if (whole := head + tail).is_finite() and (best is None or whole.rad() < best.rad()):
            best = whole
        if tail.rad() < head.rad() or whole.rel_accuracy_bits() > ctx.prec // 3:
            break
    if best is None:
        raise Unknown
    return best
