"""Changes of variable that may make an integral easier."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from numerics.exact.derivatives import derivative
from numerics.terms.tree import (
    INFINITY,
    ONE,
    PI,
    POWERS,
    ZERO,
    Op,
    Term,
    call,
    eq,
    function,
    gt,
    infinite_sign,
    number,
    substitute,
    subterms,
)
from theory.kernel.evidence import Instance
from theory.kernel.meaning import compare
from theory.kernel.rules.calculus import from_inside
from theory.kernel.rules.existence import between
from theory.kernel.rules.spans import substitution
from theory.kernel.rules.unity import WAVES
from theory.search.isolate import isolate
from theory.search.proof.branch import Branch, at
from theory.search.proof.expansions import SummandExpander
from theory.search.proof.forms import all_swapped, constant_of, simplified, swapped
from theory.search.proof.limit_forms import factors_of
from theory.search.proof.limits import find_limit

_TWO = number(2)
_HYPERBOLIC = (Op.SINH, Op.COSH, Op.TANH)
_SUBSTITUTED = (Op.SIN, Op.COS, Op.ATAN, Op.ASIN, Op.ACOS, Op.ERF)


@dataclass(frozen=True)
class ChangeOfIntegral:
    """Another integral, and the instance that makes it the same."""

    integral: Term
    instance: Instance


def shifts(branch: Branch, integral: Term) -> Iterator[ChangeOfIntegral]:
    """To a range from 0, where the library's integrals start."""
    (fn, a, b), t = integral.args, branch.session.new_name()
    if infinite_sign(a) and infinite_sign(b):
        return
    length = INFINITY if infinite_sign(a) or infinite_sign(b) else simplified(branch.algebra, b - a)
    if length != INFINITY and branch.algebra.ratio(length - PI / 2).top.is_zero():
        length = PI / 2
    if (a, b) != (ZERO, length):
        x = b - t if infinite_sign(a) else t if a == ZERO else a + t
        other = integral.with_args([function(t, fn(x)), ZERO, length])
        yield ChangeOfIntegral(
            other, at(substitution, integral, other, function(t, x), _sign(not infinite_sign(a)))
        )


def _sign(is_rising: bool) -> Term:
    return number(1 if is_rising else -1)


def simplifications(branch: Branch, integral: Term) -> Iterator[ChangeOfIntegral]:
    """To a new variable that stands for a part of the integrand, or for a tangent."""
    from theory.search.proof.guesses import sympy_tidied  # SymPy is slow to import

    (fn, a, b), x, t = integral.args, branch.session.new_name(), branch.session.new_name()
    inside = branch.child(between(a, x, b))
    inverted = (
        (new, fn(old) * derivative(old, t)[0]) for new, old in _new_variables(inside, fn(x), x, t)
    )
    for new, body in chain(_beside_their_slopes(inside, fn(x), x, t), inverted):
        slope, change = derivative(new, x)[0], function(x, new)
        is_rising = inside.plausible(gt(slope, 0))
        if not inside.plausible(call(Op.DEFINED, new)):
            continue
        if not is_rising and not inside.plausible(gt(0, slope)):
            continue
        ends = [find_limit(branch, from_inside(change, *end)) for end in ((a, 1), (b, -1))]
        lower, upper = ends if is_rising else ends[::-1]
        if lower is None or upper is None or not branch.plausible(compare(Op.LT, lower, upper)):
            continue
        algebra = branch.child(between(lower, t, upper)).algebra
        tidy = sympy_tidied(algebra, _sign(is_rising) * body, t)
        if tidy is not None and tidy.size <= 2 * fn.size + 12:
            other = integral.with_args([function(t, tidy), lower, upper])
            yield ChangeOfIntegral(
                other, at(substitution, other, integral, change, _sign(is_rising))
            )


def _beside_their_slopes(
    inside: Branch, body: Term, x: Term, t: Term
) -> Iterator[tuple[Term, Term]]:
    """Each u for which the body is h(u) u', with h(t)."""
    for part in subterms(body)[::-1]:
        if x in part.names and part.op in _SUBSTITUTED:
            quotient, scratch = swapped(body, part, t) / derivative(part, x)[0], inside.fork()
            scratch.prepare(quotient.args[1], ONE / quotient.args[1])
            if x not in (rest := simplified(scratch.algebra, quotient)).names:
                yield part, rest


def _new_variables(inside: Branch, body: Term, x: Term, t: Term) -> Iterator[tuple[Term, Term]]:
    """Each is t in terms of x, and x in terms of t. Outer parts come first."""
    parts = [part for part in subterms(body) if x in part.names][::-1]
    for part in parts:
        if (order := _order_of_root(inside, part)) is not None:
            root = call(Op.SQRT, part.args[0]) if order == 2 else part.args[0] ** (ONE / order)
            if solutions := isolate(part.args[0], t**order, x):
                if order != 2 or not _has_square(part.args[0], x):
                    yield root, solutions[0]
                    continue
            if order == 2:
                yield from _of_conics(inside, root, body, x, t)
    for part in parts:
        if part.op is Op.LOG or part.op is Op.EXP:
            yield from ((part, old) for old in isolate(part, t, x)[:1])
    if any(part.op in _HYPERBOLIC for part in parts):
        yield call(Op.EXP, x), call(Op.LOG, t)
    yield from _of_divisors(inside, body, x, t)
    multiples = (p for p in parts if p.op in WAVES and x not in derivative(p.args[0], x)[0].names)
    waves = dict.fromkeys(multiples, ONE)
    if waves and x not in all_swapped(body, waves).names:
        yield call(Op.TAN, x), call(Op.ATAN, t)
        yield call(Op.TAN, x / 2), 2 * call(Op.ATAN, t)


def _has_square(term: Term, x: Term) -> bool:
    return any(part.op is Op.INTEGER_POW and x in part.args[0].names for part in subterms(term))


def _order_of_root(inside: Branch, term: Term) -> int | None:
    if term.op is Op.SQRT:
        return 2
    exponent = constant_of(inside.algebra, term.args[1]) if term.op is Op.POW else None
    return None if exponent is None or exponent.q == 1 else int(exponent.q)


def _completed_square(inside: Branch, term: Term, x: Term) -> tuple[Term, Term, Term] | None:
    """The p, c and h of p (x - c)**2 + h."""
    expander = SummandExpander(inside.algebra, x)
    powers = expander.powers(term) or {}
    if not {_TWO} <= powers.keys() <= {ZERO, ONE, _TWO}:
        return None
    r, q, p = (powers.get(degree, ZERO) for degree in (ZERO, ONE, _TWO))
    return p, expander.tidy(-q / (2 * p)), expander.tidy(r - q**2 / (4 * p))


def _of_conics(
    inside: Branch, root: Term, body: Term, x: Term, t: Term
) -> Iterator[tuple[Term, Term]]:
    """For the root of a quadratic: the root itself, or one of Euler's."""
    if (square := _completed_square(inside, root.args[0], x)) is None:
        return
    p, centre, height = square
    is_odd = inside.plausible(eq(substitute(body, {x: 2 * centre - x}), -body))
    if is_odd and inside.plausible(gt(x, centre)):
        yield root, centre + call(Op.SQRT, (t**2 - height) / p)
    elif inside.plausible(gt(p, 0)):
        scale = ONE if p == ONE else call(Op.SQRT, p)
        yield root + scale * (x - centre), centre + (t**2 - height) / (2 * scale * t)
    else:
        yield (x - centre) / root, centre + t * call(Op.SQRT, height / (1 - p * t**2))


def _of_divisors(inside: Branch, body: Term, x: Term, t: Term) -> Iterator[tuple[Term, Term]]:
    """SymPy cannot tell that a quadratic with parameters has no zero."""
    for divisor in (factor for factor, exponent in factors_of(body) if exponent < 0):
        base = divisor.args[0] if divisor.op in POWERS else divisor
        if base.names - {x} and (square := _completed_square(inside, base, x)) is not None:
            scale = call(Op.SQRT, simplified(inside.algebra, square[2] / square[0]))
            yield (x - square[1]) / scale, square[1] + scale * t
