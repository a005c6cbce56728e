"""A rate as bounds between terms."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import ONE, ZERO, Op, Term, flatten, product, total, unfold
from theory.documents.elaboration.claims import Elaborated, elaborated
from theory.documents.rates.notation import SIGNS, OrderSymbol, Spelt, spelt_exactly
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.syntax import Shape
from theory.documents.syntax.tokens import Unreadable
from theory.search.rates.bounds import RateBound, size

_WAYS = {Op.EQ: 0, Op.LE: 1, Op.LT: 1, Op.GE: -1, Op.GT: -1}
_UPPER, _LOWER = ("O", "o", r"\Theta"), (r"\Omega", r"\Theta")


class RateReading(NamedTuple):
    reading: Elaborated
    bounds: Sequence[RateBound]
    gauge: Term  # its right side, or what its O's there hold
    is_of_sizes: bool  # it bounds an absolute value
    supposed: tuple[tuple[str, Term], ...] = ()  # the rates that are put in, with their constants


class _NotRead(Exception):
    pass


class _Summand(NamedTuple):
    sign: int
    term: Term
    order: OrderSymbol | None = None


def rates_in(draft: Draft) -> list[RateReading]:
    """One for each reading of its notation."""
    spelt = spelt_exactly(draft.show)
    if spelt is None:
        raise Unreadable(draft.sign, "this is no rate")
    named = {*draft.scope.functions, *(own.head.spelling for own in draft.scope.definitions)}
    if spelt.orders and any(token.text in named & {*_UPPER, *_LOWER} for token in draft.show):
        raise Unreadable(draft.sign, "its O, o, Ω or Θ is the name of a function here")
    letters, scope = {order.letter.text for order in spelt.orders}, draft.scope
    scope = replace(scope, scalars=scope.scalars | letters, constants=scope.constants | letters)
    is_soft = scope.settled.get("lesssim") == "logarithms"
    exact = replace(draft, show=spelt.tokens, chain=(), scope=scope)
    try:
        return [_rate(reading, spelt, is_soft=is_soft) for reading in _readings(exact)]
    except _NotRead as error:
        raise Unreadable(draft.sign, str(error)) from None


def _readings(draft: Draft) -> list[Elaborated]:
    """A stale definition can stop the reading."""
    with suppress(Unreadable):
        return elaborated(replace(draft, takes_values_for_granted=draft.scope.usage is not None))
    return elaborated(draft.without_context())


def _rate(reading: Elaborated, spelt: Spelt, *, is_soft: bool) -> RateReading:
    show = unfold(reading.show)
    if show.op not in _WAYS or any(side.sort not in NUMBERS for side in show.args):
        raise _NotRead("a rate is read only between numbers")
    left, right = show.args
    if spelt.sign in SIGNS:
        up, down = RateBound(left, right, is_soft=is_soft), RateBound(right, left, is_soft=is_soft)
        bounds = {r"\lesssim": [up], r"\gtrsim": [down]}.get(spelt.sign, [up, down])
        return RateReading(reading, bounds, right, is_of_sizes=False)
    names = {node.mark: term for node, term in reading.parts if node.shape is Shape.NAME}
    orders = {names[own.letter.text]: own for own in spelt.orders if own.letter.text in names}
    sides = [list(_summands(side, orders)) for side in (left, right)]
    given, allowed = ([own for own in side if own.order] for side in sides)
    if len(given) + len(allowed) != len(spelt.orders) or not allowed:
        raise _NotRead("an O inside a sum, a mean or a function hides what its constant depends on")
    bounds = list(_bounds(_rest(*sides), given, allowed, _WAYS[show.op]))
    granted = tuple(own for own in reading.granted if own.names.isdisjoint(orders))
    gauge = total(own.term for own in allowed)
    return RateReading(replace(reading, granted=granted), bounds, gauge, show.op is Op.EQ)


def _summands(term: Term, orders: Mapping[Term, OrderSymbol], sign: int = 1) -> Iterator[_Summand]:
    inside = [arg for arg in term.args if not arg.names.isdisjoint(orders)]
    if term.op in (Op.ADD, Op.NEG):
        for arg in term.args:
            yield from _summands(arg, orders, -sign if term.op is Op.NEG else sign)
    elif term in orders or term.names.isdisjoint(orders):
        yield _Summand(sign, ONE, orders[term]) if term in orders else _Summand(sign, term)
    elif term.op is Op.MUL and len(inside) == 1:
        others = [arg for arg in term.args if arg is not inside[0]]
        for factor in (own for arg in others for own in flatten(Op.MUL, arg)):
            is_negative = factor.op is Op.NEG or (factor.op is Op.NUMBER and factor.value < 0)
            if is_negative:
                yield from _summands(-_with_opposite(term, factor), orders, sign)
                return
        for own in _summands(inside[0], orders, sign):
            yield own._replace(term=product([own.term, *others]))
    elif term.op is Op.DIV and inside == [term.args[0]]:
        for own in _summands(inside[0], orders, sign):
            yield own._replace(term=own.term / term.args[1])
    else:
        raise _NotRead("an O is read only as a summand or a factor")


def _with_opposite(term: Term, negative: Term) -> Term:
    """The product, with the sign of this factor changed."""
    factors = list(flatten(Op.MUL, term))
    opposite = negative.args[0] if negative.args else Term(Op.NUMBER, (), -negative.value)
    factors[factors.index(negative)] = opposite
    return product(factors)


def _rest(left: Sequence[_Summand], right: Sequence[_Summand]) -> Term:
    """The left side less the right, without their O's and what cancels."""
    counts = Counter[Term]()
    for way, side in ((1, left), (-1, right)):
        for own in (own for own in side if own.order is None):
            counts[own.term] += way * own.sign
    return total(x if n > 0 else -x for x, n in counts.items() for _ in range(abs(n)))


def _kinds(summands: Sequence[_Summand]) -> set[str]:
    return {own.order.kind for own in summands if own.order}


def _bounds(
    rest: Term, given: Sequence[_Summand], allowed: Sequence[_Summand], way: int
) -> Iterator[RateBound]:
    """Whatever the O's on the left are, those on the right can make the relation hold."""
    kinds, gauge = _kinds(allowed), total(size(own.term) for own in allowed)
    softness = {own.order.is_soft for own in allowed if own.order}
    is_soft, kind = True in softness, min(kinds)
    helps = {own.sign * way for own in allowed}  # 1 where a larger value makes it easier
    if len(kinds) > 1 or len(softness) > 1 or len(helps) > 1 or (is_soft and kind == "o"):
        raise _NotRead("its right side mixes orders of several kinds")
    if not is_soft and any(own.order and own.order.is_soft for own in given):
        raise _NotRead("its left side hides logarithms, and its right does not")
    is_upper, is_lower = kind in _UPPER and -1 not in helps, kind in _LOWER and 1 not in helps
    if not (is_upper or is_lower) or (is_upper and r"\Omega" in _kinds(given)):
        raise _NotRead("its O or Ω stands on the side where it bounds nothing")
    if is_upper:
        if rest != ZERO or not given:
            excess = {0: size(rest), 1: rest, -1: -rest}[way]
            yield RateBound(excess, gauge, kind == "o", is_soft)
        for own in given:
            is_little = kind == "o" and _kinds([own]) != {"o"}
            yield RateBound(size(own.term), gauge, is_little, is_soft, not way or rest == ZERO)
    if is_lower:
        sign = allowed[0].sign
        is_alike = rest == ZERO and _kinds(given) <= {*_LOWER}
        if any(own.sign != sign for own in (*given, *allowed)) or (given and not is_alike):
            raise _NotRead("an Ω or Θ is read beside no other order but its like")
        large = total(size(own.term) for own in given) if given else rest if sign > 0 else -rest
        yield RateBound(gauge, large, is_soft=is_soft)
