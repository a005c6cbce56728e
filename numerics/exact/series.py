"""Infinite sums: the first terms as they are, and an expansion of the rest."""

from collections.abc import Callable
from contextlib import suppress

from flint import ctx, fmpq

from numerics.exact import reals
from numerics.exact.asymptotics import Asymptotics
from numerics.exact.expansions import constant
from numerics.exact.reals import NoValue, Real, Unknown, checked
from numerics.terms.tree import Sort, Term, fresh_name, function, infinite_sign

TermValue = Callable[[Term], Real]
SeriesTerm = Callable[[int], Real]

_FINEST = 400  # bits; more would only be spent on identities, which no ball shows
_TAIL_STARTS = (64, 512, 4096)
_LONGEST_HEAD = 5000


def series(value: TermValue, summand: SeriesTerm, fn: Term, first: Term, last: Term) -> Real:
    """`value` gives the terms that are free of the variable. Each infinite end must converge."""
    ends = infinite_sign(first), infinite_sign(last)
    if ctx.prec > _FINEST or ends not in ((0, 1), (-1, 0), (-1, 1)):
        raise Unknown
    k = fresh_name(Sort.INTEGER)

    def whole(end: Term) -> int:
        return reals.integer(value(end), "a sum needs integer limits")

    result: Real = fmpq(0)
    if ends[1]:
        result += _upwards(value, summand, fn, 0 if ends[0] else whole(first))
    if ends[0]:
        start = 1 if ends[1] else -whole(last)
        result += _upwards(value, lambda n: summand(-n), function(k, fn(-k)), start)
    return result


def _upwards(value: TermValue, summand: SeriesTerm, fn: Term, first: int) -> Real:
    head: Real = fmpq(0)
    reached, best = first, None
    for least in _TAIL_STARTS:
        start = max(least, first + first % 2)
        if start - first > _LONGEST_HEAD:
            break
        with suppress(Unknown):
            tail = _tail(value, fn, start)
            for n in range(reached, start):
                head, reached = checked(head + summand(n)), n + 1
            best = checked(head + tail)
            if isinstance(best, fmpq) or best.rel_accuracy_bits() > ctx.prec // 3:
                break
    if best is None:
        raise Unknown
    return best


def _tail(value: TermValue, fn: Term, start: int) -> Real:
    """From an even start on: term by term, or in pairs, as signs that alternate need."""
    k = fresh_name(Sort.INTEGER)
    with suppress(Unknown):
        singly = Asymptotics(value, k, start)
        return checked(sum((c * singly.beyond.sum(m) for c, m in singly.of(fn(k))), fmpq(0)))
    paired = Asymptotics(value, k, start // 2)
    even, odd = paired.of(fn(2 * k)), paired.of(fn(2 * k + 1))
    with suppress(Unknown):
        if paired.sign(even) == -paired.sign(odd) != 0:
            paired.values(paired.over(constant(1), even))
            raise NoValue("its terms alternate, and do not tend to 0")
    if not all(paired.beyond.decay(m) > 0 for _, m in even):
        raise Unknown
    return checked(sum((c * paired.beyond.sum(m) for c, m in paired.add(even, odd)), fmpq(0)))
