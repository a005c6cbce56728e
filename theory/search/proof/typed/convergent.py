"""Series, integrals and limits of functions that are not written out."""

from numerics.terms.tree import (
    ONE,
    ZERO,
    Op,
    Term,
    fresh_name,
    function,
    le,
    open_function,
    subterms,
    total,
)
from theory.kernel.meaning import has_value
from theory.kernel.normal.polynomials import UNIT, Monomial, Polynomial
from theory.kernel.rules.convergent import (
    are_alike,
    combined_limits,
    is_a_limit,
    mass,
    ordered_limits,
)
from theory.kernel.rules.limits import limit_law, limit_of_leaf
from theory.search.proof.forms import small_and_big
from theory.search.proof.prover import QUICK
from theory.search.proof.typed.functions import ratio
from theory.search.proof.typed.state import Found, State
from theory.search.proof.typed.terms import surplus

_CONTINUOUS = (
    Op.ADD,
    Op.NEG,
    Op.MUL,
    Op.DIV,
    Op.ABS,
    Op.EXP,
    Op.LOG,
    Op.INTEGER_POW,
    Op.MAX,
    Op.MIN,
)


def _limits(*formulas: Term) -> list[Term]:
    return [t for t in subterms(*formulas) if is_a_limit(t) and t.is_typed]


def settle(state: State, target: Term) -> None:
    """Work out each in the goal from the others that have values."""
    for whole in _limits(target):
        if state.first_time("limit", whole):
            others = (t for t in _limits(target, *state.written) if are_alike(whole, t))
            known = [t for t in others if t != whole and state.known.has(has_value(t))]
            if _combine(state, whole, known):
                continue
            if whole.op is Op.LIMIT:
                _value(state, whole, known)
            elif plain := _plain_parts(state, whole):
                _combine(state, whole, plain)


def _plain_parts(state: State, whole: Term) -> list[Term]:
    """What is left of it without its constant factors, if that is about numbers and has values."""
    x, body = open_function(whole.args[0])
    moving = (Polynomial.of(own).term() for own in _split(state.form(body), x) if own != UNIT)
    parts = [whole.with_args([function(x, own), *whole.args[1:]]) for own in moving]
    if any(part.is_typed for part in parts):
        return []
    return parts if all(state.glance(has_value(part), QUICK) for part in parts) else []


def _split(form: Polynomial, x: Term) -> dict[Monomial, Polynomial]:
    """The coefficient of each product of what varies."""
    parts: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in form:
        moving = frozenset(power for power in monomial.powers if x in power[0].names)
        steady = Polynomial.of(Monomial(monomial.powers - moving), coefficient)
        parts[Monomial(moving)] = parts.get(Monomial(moving), Polynomial()) + steady
    return parts


def _combine(state: State, whole: Term, others: list[Term]) -> bool:
    x, rest = open_function(whole.args[0])
    parts: list[Term] = []
    for other in sorted(others, key=lambda t: -len(state.form(t.args[0](x)))):
        wanted, own = (_split(state.form(body), x) for body in (rest, other.args[0](x)))
        pivots = [m for m in own if m != UNIT and own[m].constant]
        if pivots and own.keys() - {UNIT} <= wanted.keys():
            weight = state.canonical(wanted[pivots[0]].term() / own[pivots[0]].term())
            rest, parts = rest - weight * other.args[0](x), [*parts, weight, other]
    constant = state.canonical(rest)
    return x not in constant.names and state.establish(combined_limits, whole, constant, *parts)


def _value(state: State, limit: Term, known: list[Term]) -> Term | None:
    """By the laws of limits, down to those that are known."""
    x, body = open_function(limit.args[0])
    if limit in known:
        return limit
    if x not in body.names or body == x:
        value = limit.args[1] if body == x else body
        return value if state.establish(limit_of_leaf, limit) else None
    if body.op not in _CONTINUOUS:
        return None
    inner = (limit.with_args([function(x, arg), limit.args[1]]) for arg in body.args)
    parts = [own for part in inner if (own := _value(state, part, known)) is not None]
    if len(parts) < len(body.args):
        return None
    value = body.with_args(parts)
    return value if state.establish(limit_law, limit, value, *parts) else None


def by_equal_terms(state: State, target: Term, depth: int) -> Found | None:
    """The goal is that two of them are equal, and their functions are."""
    if target.op is not Op.EQ or not _limits(target) or not are_alike(*target.args):
        return None
    for one, other in (target.args, target.args[::-1]):
        if state.establish(combined_limits, one, ZERO, ONE, other, depth=depth - 1):
            return state.close(target)
    return None


def by_order(state: State, target: Term, depth: int) -> Found | None:
    """The goal is that some of them add up to no less than 0, and their functions do."""
    if target.op not in (Op.LE, Op.GE) or not _limits(target):
        return None
    small, big = small_and_big(target)
    if small.op is Op.ABS and _limits(small):
        sides = (le(sign * small.args[0], big) for sign in (1, -1))
        return state.close(target) if all(state.prove(own, depth) for own in sides) else None
    gap, first = state.canonical(surplus(target)), _limits(target)[0]
    weights = {t: ratio(state, gap, t) for t in _limits(gap) if are_alike(first, t)}
    parts = [own for t, weight in weights.items() if weight is not None for own in (weight, t)]
    rest = state.canonical(gap - total(c * t for c, t in zip(parts[::2], parts[1::2], strict=True)))
    if rest != ZERO and (size := mass(first)) is not None and size != ONE:
        share = ratio(state, rest, first.args[2])
        rest = share if share is not None and not state.form(share * size - rest) else rest / size
    x = fresh_name(first.args[0].value)
    body = total([rest, *(c * t.args[0](x) for c, t in zip(parts[::2], parts[1::2], strict=True))])
    nothing, whole = (first.with_args([function(x, own), *first.args[1:]]) for own in (ZERO, body))
    is_shown = (
        state.establish(combined_limits, whole, rest, *parts)
        and state.establish(combined_limits, nothing, ZERO, ZERO, first)
        and state.establish(ordered_limits, nothing, whole, depth=depth - 1)
    )
    return state.close(target) if is_shown else None
