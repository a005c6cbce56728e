"""Rules about single function values, integers and certified numbers."""

from flint import fmpq

from numerics.exact.balls import Point, refined
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.tree import (
    BINDERS,
    ONE,
    PI,
    POWERS,
    ZERO,
    Op,
    Sort,
    Term,
    all_of,
    any_of,
    call,
    eq,
    ge,
    gt,
    implies,
    is_natural_literal,
    le,
    lt,
    ne,
    negation,
    product,
    subterms,
)
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import is_integer, is_natural, is_regular, own_domain
from theory.kernel.rules.axiom import Axiom, demand

_LONGEST_BINOMIAL = 32
_ARCSINES = {-2: -2, -1: -6, 1: 6, 2: 2}  # asin(n/2) is pi/d
SINES_SQUARED = {fmpq(q, 12): n for n, q in enumerate((0, 2, 3, 4, 6))}  # sin(q pi)**2 is n/4


def same_sign(left: Term, right: Term) -> Term:
    """Written both ways round, so that a sign known of either passes to the other."""
    pairs = [(left, right), (right, left)]
    same = [implies(call(op, a, 0), call(op, b, 0)) for op in (Op.LT, Op.GT) for a, b in pairs]
    return all_of(*same)


def basics(y: Term) -> Axiom:
    """What defines or bounds a function's value y = f(u), each fact guarded by its domain."""
    return Axiom((), all_of(*_basics(y, *y.args)))


def _basics(y: Term, *args: Term) -> list[Term]:
    if y.op is Op.PI:
        return [gt(y, 3), lt(y, 4)]
    demand(bool(args), "a function's value")
    u, v = args[0], args[-1]
    if y.op in POWERS:
        return [
            implies(gt(u, 0), gt(y, 0)),
            implies(ge(u, 0), ge(y, 0)),
            implies(all_of(eq(u, 0), gt(v, 0)), eq(y, 0)),
            implies(any_of(eq(u, 1), eq(v, 0)), eq(y, 1)),
            implies(eq(v, 1), eq(y, u)),
        ]
    exp_u, exp_minus_u = call(Op.EXP, u), call(Op.EXP, -u)
    match y.op:
        case Op.DIV:
            return [implies(ne(v, 0), eq(y * v, u))]
        case Op.EXP:
            return [gt(y, 0), same_sign(y - 1, u), implies(eq(u, 0), eq(y, 1))]
        case Op.LOG:
            return [implies(gt(u, 0), same_sign(y, u - 1)), implies(eq(u, 1), eq(y, 0))]
        case Op.SQRT:
            return [ge(y, 0), implies(ge(u, 0), eq(y**2, u)), implies(gt(u, 0), gt(y, 0))]
        case Op.ABS:
            cases = [implies(ge(u, 0), eq(y, u)), implies(le(u, 0), eq(y, -u))]
            return [ge(y, 0), implies(ne(u, 0), gt(y, 0)), *cases]
        case Op.MAX | Op.MIN:
            beats = ge if y.op is Op.MAX else le
            cases = [implies(beats(u, v), eq(y, u)), implies(beats(v, u), eq(y, v))]
            return [beats(y, u), beats(y, v), *cases]
        case Op.FLOOR:
            return [le(y, u), lt(u, y + 1)]
        case Op.CEIL:
            return [ge(y, u), gt(u, y - 1)]
        case Op.FACTORIAL:
            return [implies(is_natural(u), all_of(ge(y, 1), ge(y, u), implies(le(u, 1), eq(y, 1))))]
        case Op.BINOMIAL if is_natural_literal(v) and v.value <= _LONGEST_BINOMIAL:
            return [eq(y, product((u - i) / (i + 1) for i in range(int(v.value))))]
        case Op.BINOMIAL:
            return [
                implies(eq(v, 0), eq(y, 1)),
                implies(all_of(is_natural(v), gt(u, v - 1)), gt(y, 0)),
            ]
        case Op.SIN | Op.COS:
            sin, cos = call(Op.SIN, u), call(Op.COS, u)
            return [
                eq(sin**2 + cos**2, 1),
                all_of(le(-1, y), le(y, 1)),
                implies(eq(u, 0), all_of(eq(sin, 0), eq(cos, 1))),
                implies(all_of(gt(u, -PI), lt(u, PI)), same_sign(sin, u)),
                implies(all_of(gt(u, -PI / 2), lt(u, PI / 2)), gt(cos, 0)),
                same_sign(u - sin, u),
            ]
        case Op.TAN:
            return [implies(ne(call(Op.COS, u), 0), eq(y, call(Op.SIN, u) / call(Op.COS, u)))]
        case Op.ATAN:
            bounds = [gt(y, -PI / 2), lt(y, PI / 2), same_sign(y, u), same_sign(u - y, u)]
            return [*bounds, *(implies(eq(u, n), eq(y, n * PI / 4)) for n in (-1, 1))]
        case Op.SINH:
            return [eq(y, (exp_u - exp_minus_u) / 2)]
        case Op.COSH:
            return [eq(y, (exp_u + exp_minus_u) / 2)]
        case Op.TANH:
            return [eq(y, (exp_u - exp_minus_u) / (exp_u + exp_minus_u))]
        case Op.ASIN:
            circle = eq(call(Op.SIN, y), u), eq(call(Op.COS, y), call(Op.SQRT, 1 - u**2))
            bounds = [ge(y, -PI / 2), le(y, PI / 2), same_sign(y, u), same_sign(y - u, u)]
            angles = (implies(eq(2 * u, n), eq(y, PI / d)) for n, d in _ARCSINES.items())
            odd = eq(call(Op.ASIN, -u), -y)
            return [implies(own_domain(y), all_of(*circle, *bounds, *angles, odd))]
        case Op.ACOS:
            circle = eq(call(Op.COS, y), u), eq(call(Op.SIN, y), call(Op.SQRT, 1 - u**2))
            return [implies(own_domain(y), all_of(eq(y, PI / 2 - call(Op.ASIN, u)), *circle))]
        case Op.ERF:
            return [gt(y, -1), lt(y, 1), same_sign(y, u), eq(call(Op.ERF, -u), -y)]
        case Op.GAMMA:
            return [
                implies(gt(u, 0), gt(y, 0)),
                implies(own_domain(y), ne(y, 0)),
                implies(eq(2 * u, 1), eq(y, call(Op.SQRT, PI))),
                implies(is_natural(u - 1), eq(y, call(Op.FACTORIAL, u - 1))),
            ]
        case Op.BETA:
            first, second, both = (call(Op.GAMMA, w) for w in (u, v, u + v))
            quotient = implies(own_domain(both), eq(y, first * second / both))
            return [implies(own_domain(y), all_of(quotient, any_of(own_domain(both), eq(y, 0))))]
    raise Rejected(f"no basic facts are known of {y}")


def absolute(u: Term) -> Axiom:
    """|u| is at least u and -u, with no case to tell apart."""
    return Axiom((), all_of(ge(call(Op.ABS, u), u), ge(call(Op.ABS, u), -u)))


def against_extremum(y: Term, t: Term) -> Axiom:
    """t is above max(u, v) only if above both, and below it only if below one; so too for min."""
    demand(y.op in (Op.MAX, Op.MIN), "a maximum or a minimum")
    beyond, short = (Op.GT, Op.LT) if y.op is Op.MAX else (Op.LT, Op.GT)
    facts = []
    for strict, join in ((beyond, all_of), (short, any_of)):
        whole, parts = call(strict, t, y), join(*(call(strict, t, u) for u in y.args))
        facts += [implies(whole, parts), implies(parts, whole)]
    return Axiom((), all_of(*facts))


def congruence(left: Term, right: Term) -> Axiom:
    """A function has equal values at equal arguments."""
    demand(left.op is right.op and len(left.args) == len(right.args) > 0, "one function, twice")
    demand(left.op not in (*BINDERS, Op.SYMBOL), "a function of numbers")
    return Axiom(tuple(map(eq, left.args, right.args)), eq(left, right))


def angle_sum(a: Term, b: Term) -> Axiom:
    """The sine and cosine of a + b, of -b, and of a right angle."""

    def circle(angle: Term) -> tuple[Term, Term]:
        return call(Op.SIN, angle), call(Op.COS, angle)

    (sin_a, cos_a), (sin_b, cos_b) = circle(a), circle(b)
    values = {
        -b: (-sin_b, cos_b),
        a + b: (sin_a * cos_b + cos_a * sin_b, cos_a * cos_b - sin_a * sin_b),
        **({PI / 2: (ONE, ZERO)} if PI in subterms(b) else {}),
    }
    return Axiom((), all_of(*(f for x, pair in values.items() for f in map(eq, circle(x), pair))))


def special_angle(turns: Term, share: Term) -> Axiom:
    """The sine and cosine of (n + q)π for an integer n, and the inverse functions that give qπ.

    The share q is one of 0, ±1/6, ±1/4, ±1/3 and ±1/2.
    """
    demand(share.op is Op.NUMBER and abs(share.value) in SINES_SQUARED, "a special angle")

    def sine(q: fmpq) -> Term:
        size = call(Op.SQRT, SINES_SQUARED[abs(q)]) / 2
        return -size if q < 0 else size

    sin, cos = sine(share.value), sine(fmpq(1, 2) - abs(share.value))
    angle, flip = (turns + share) * PI, call(Op.INTEGER_POW, -1, turns)
    facts = [eq(call(Op.SIN, angle), flip * sin), eq(call(Op.COS, angle), flip * cos)]
    facts.append(eq(call(Op.ASIN, sin), share * PI))
    facts.append(implies(gt(cos, 0), eq(call(Op.ATAN, sin / cos), share * PI)))
    return Axiom((is_integer(turns),), all_of(*facts))


def arctangent_sum(a: Term, b: Term) -> Axiom:
    """atan a + atan b = atan((a + b)/(1 - ab)) if ab < 1."""
    left, right, both = (call(Op.ATAN, u) for u in (a, b, (a + b) / (1 - a * b)))
    return Axiom((lt(a * b, 1),), all_of(eq(both, left + right), eq(call(Op.ATAN, -b), -right)))


def negative_base(y: Term) -> Axiom:
    """a**n = (-1)**n (-a)**n for a < 0 and an integer n."""
    demand(y.op is Op.INTEGER_POW, "a power with an integer-typed exponent")
    a, n = y.args
    parity = n - 2 * call(Op.FLOOR, n / 2)
    return Axiom((lt(a, 0), is_integer(n)), eq(y, (1 - 2 * parity) * y.with_args([-a, n])))


def radical(y: Term, exponent: Term) -> Axiom:
    """(u**(p/q))**q = u**p, for the literal `exponent` p/q, and u > 0 or else u = 0 < p."""
    demand(y.op is Op.POW and exponent.op is Op.NUMBER, "a power and a literal")
    u, v = y.args
    base = ge(u, 0) if exponent.value > 0 else gt(u, 0)
    return Axiom((base, eq(v, exponent)), eq(y**exponent.value.q, u**exponent.value.p))


def factorial_step(n: Term) -> Axiom:
    """(n + 1)! = (n + 1) n! for a natural n."""
    step = eq(call(Op.FACTORIAL, n + 1), (n + 1) * call(Op.FACTORIAL, n))
    return Axiom((is_natural(n),), step)


def gamma_step(u: Term) -> Axiom:
    """Γ(u + 1) = u Γ(u), away from the poles."""
    return Axiom((is_regular(u),), eq(call(Op.GAMMA, u + 1), u * call(Op.GAMMA, u)))


def binomial_step(a: Term, k: Term) -> Axiom:
    """From binomial(a, k) to the two coefficients with k + 1 below."""
    here, beside, beneath = (call(Op.BINOMIAL, *p) for p in ((a, k), (a, k + 1), (a + 1, k + 1)))
    steps = all_of(eq(beside, here * (a - k) / (k + 1)), eq(beneath, here * (a + 1) / (k + 1)))
    return Axiom((is_natural(k),), steps)


def integer_gap(a: Term, b: Term) -> Axiom:
    """Integers that differ, differ by at least 1."""
    demand(a.sort is Sort.INTEGER and b.sort is Sort.INTEGER, "integers")
    return Axiom((), all_of(implies(lt(a, b), le(a + 1, b)), implies(gt(a, b), ge(a, b + 1))))


def compute(formula: Term) -> Axiom:
    """A formula with no names, or its negation, as exact or ball arithmetic finds it."""
    demand(formula.sort is Sort.TRUTH, "a formula")
    try:
        truth = refined(lambda: Point().truth(formula))
    except (Unknown, NoValue):
        raise Rejected(f"ball arithmetic does not decide {formula}") from None
    return Axiom((), formula if truth else negation(formula))


RULES = (
    basics,
    absolute,
    against_extremum,
    congruence,
    angle_sum,
    special_angle,
    arctangent_sum,
    negative_base,
    radical,
    factorial_step,
    gamma_step,
    binomial_step,
    integer_gap,
    compute,
)
