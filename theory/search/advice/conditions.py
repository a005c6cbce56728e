"""The conditions that are worth trying: signs, domains, bounds, and what is left of the sides."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from numerics.terms.operators import MIRRORED
from numerics.terms.sorts import NUMBERS, Sort
from numerics.terms.tree import (
    ONE,
    POWERS,
    RELATIONS,
    Op,
    Term,
    call,
    flatten,
    ge,
    gt,
    lt,
    ne,
    product,
    total,
    unfold,
)
from theory.kernel.meaning import own_domain

_MOST_PARTS, _MOST_BOUNDED = 14, 5
_ARITHMETIC = (Op.ADD, Op.NEG, Op.MUL, Op.DIV, *POWERS, Op.SQRT, Op.EXP, Op.LOG, Op.ABS)
_KEEP_POSITIVE = frozenset(_ARITHMETIC) - {Op.NEG, Op.LOG}

Conditions = tuple[Term, ...]


class Vocabulary(NamedTuple):
    """What a condition may speak of."""

    show: Term  # with its abbreviations
    parts: Sequence[Term]  # of it. A name that it does not have stands for a bound variable.
    remarks: Conditions = ()  # that stand beside it
    is_a_step: bool = False  # so some quantities are known to its author, and none is to be tuned

    @property
    def quantities(self) -> list[Term]:
        """The numbers of which nothing but a hypothesis can tell."""
        numbers = (x for x in self.parts if x.sort in NUMBERS)
        own = (x for x in numbers if unfold(x).op in (Op.NAME, Op.APPLY))
        free = (x for x in own if x.op is not Op.NAME or x in self.show.names)
        return list({str(x): x for x in free}.values())  # x_i under each of two sums is one


def candidates(words: Vocabulary) -> Iterator[Conditions]:
    """Each has every quantity positive, and most have one condition more."""
    signs = {x: gt(x, 0) for x in words.quantities}
    domains = [own for own in map(_domain, words.parts) if own is not None and _is_simple(own)]
    base = tuple(dict.fromkeys([*domains, *signs.values()]))
    yield base
    remarks = tuple(
        x for x in words.remarks if x.op in MIRRORED and {*x.args} != {*words.show.args}
    )
    remarks = tuple(x for x in remarks if x.names <= words.show.names)
    if remarks:
        yield *base, *remarks
    if words.is_a_step:
        yield from ((*base, rest) for rest in _remainders(words.show))
    # A bound on a name of one side alone would only make that side large or small.
    sides = words.show.args if words.show.op in RELATIONS and words.is_a_step else ()
    names = (x for x in signs if x.op is Op.NAME)
    shared = [x for x in names if all(x in side.names for side in sides if side.names)]
    for x in shared[:_MOST_BOUNDED]:
        others = tuple(condition for condition in base if condition != signs[x])
        if x.sort is Sort.INTEGER:
            yield from ((*others, ge(x, least)) for least in (2, 3, 4, 5))
        else:
            yield from ((*base, lt(x, 1)), (*others, gt(x, 1)), (*others, ge(x, 2)))
            if not words.is_a_step:
                yield *others, lt(x, 0)


def weakened(condition: Term) -> list[Term]:
    """What may do in its place."""
    if condition.op not in (Op.LT, Op.GT):
        return []
    loose = call(Op.LE if condition.op is Op.LT else Op.GE, *condition.args)
    return [loose, ne(*condition.args)] if unfold(condition.args[1]).op is Op.NUMBER else [loose]


def restates(show: Term, conditions: Conditions) -> bool:
    """Whether the statement only compares a multiple or a sum of its quantities with a numeral."""
    if show.op not in RELATIONS or all(side.names for side in show.args):
        return show in conditions
    parts = [part for side in show.args for part in _leaves(side, (Op.ADD, Op.NEG, Op.MUL))]
    quantities = [part for part in parts if part.names]
    is_bare = len(quantities) == 1 and any(quantities[0] in c.args for c in conditions)
    return is_bare or show in conditions


def _leaves(term: Term, through: Sequence[Op] | frozenset[Op]) -> Iterator[Term]:
    if term.op in through:
        for arg in term.args:
            yield from _leaves(arg, through)
    else:
        yield term


def _is_simple(condition: Term) -> bool:
    leaves = sum(1 for side in condition.args for _ in _leaves(side, _ARITHMETIC))
    return condition.op in RELATIONS and 2 * leaves <= _MOST_PARTS


def _domain(term: Term) -> Term | None:
    """The condition for a value, unless positive quantities meet it anyway."""
    if term.op is Op.INTEGRAL and not any(end.op is Op.INFINITY for end in term.args[1:]):
        return lt(*term.args[1:]) if all(end.names for end in term.args[1:]) else None
    if term.op not in (Op.DIV, Op.LOG, Op.SQRT, Op.POW):
        return None
    subject = term.args[-1 if term.op is Op.DIV else 0]
    is_positive = all(
        unfold(x).op in (Op.NAME, Op.APPLY) or not x.names for x in _leaves(subject, _KEEP_POSITIVE)
    )
    if is_positive:
        return None
    return gt(subject, 0) if term.op is Op.POW else own_domain(term)


def _remainders(show: Term) -> Iterator[Term]:
    """A bound of one quantity by others, if that is all in which the sides of an order differ.

    Sides that differ in a sign, a factor or an exponent leave none, for that may be a slip.
    """
    if show.op not in MIRRORED:
        return
    left, right = show.args
    while (pair := _stripped(left, right)) is not None:
        left, right = pair
    rest = call(show.op, left, right)
    is_apart = left.names.isdisjoint(right.names) and bool(left.names and right.names)
    is_lone = any(side.op not in _ARITHMETIC or side.op is Op.ABS for side in (left, right))
    is_shorter = _size(rest) < _size(show)
    if is_apart and is_lone and is_shorter and {left.sort, right.sort} <= NUMBERS:
        yield from filter(_is_simple, (rest, call(MIRRORED[show.op], left, right)))


def _size(relation: Term) -> int:
    return sum(bool(x.names) for side in relation.args for x in _leaves(side, _ARITHMETIC))


def _factors(term: Term) -> Iterator[tuple[Term, int]]:
    if term.op in (Op.MUL, Op.DIV):
        for i, arg in enumerate(term.args):
            yield from ((x, -way if term.op is Op.DIV and i else way) for x, way in _factors(arg))
    elif term != ONE:
        yield term, 1


def _quotient(factors: Counter[tuple[Term, int]]) -> Term:
    top, bottom = (product(x for x, way in factors.elements() if way == w) for w in (1, -1))
    return top if bottom == ONE else top / bottom


def _stripped(left: Term, right: Term) -> tuple[Term, Term] | None:
    """Without one layer of what they share."""
    if left == right:
        return None
    own, other = (Counter(flatten(Op.ADD, side)) for side in (left, right))
    if own & other:
        return total((own - other).elements()), total((other - own).elements())
    above, below = Counter(_factors(left)), Counter(_factors(right))
    if above & below:
        return _quotient(above - below), _quotient(below - above)
    if left.op is right.op and left.op in _ARITHMETIC and left.op not in (Op.ADD, Op.MUL):
        pairs = [(a, b) for a, b in zip(left.args, right.args, strict=True) if a != b]
        return pairs[0] if len(pairs) == 1 else None
    return None
