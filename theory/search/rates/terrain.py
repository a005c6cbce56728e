"""The values that the names of a rate can take. They only guide the search."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from flint import arb, fmpq

from numerics.exact.balls import Point
from numerics.exact.precision import arb_precision
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.tree import Op, Sort, Term, all_of, subterms
from theory.search.rates.bounds import Tendency

RationalPoint = Mapping[Term, fmpq]

_BITS, _DRAWS_FOR_EACH = 1200, 12  # a remainder is what is left once many digits cancel
_ORDINARY = [fmpq(*x) for x in ((2, 1), (1, 2), (3, 1), (3, 10), (7, 4), (4, 5), (7, 1), (1, 9))]
_EXTREME = [fmpq(1), *(fmpq(10) ** k for k in (2, -2, 5, -5, 9, -9))]
_FAR = 10**12


def value(term: Term, values: RationalPoint) -> arb | None:
    with arb_precision(_BITS), suppress(NoValue, Unknown):
        found = arb(Point(values).value(term))
        return found if found.is_finite() else None
    return None


def is_met(formula: Term, values: RationalPoint) -> bool:
    with arb_precision(_BITS), suppress(NoValue, Unknown):
        return Point(values).truth(formula)
    return False


def place(end: Tendency, nearness: int) -> fmpq:
    return fmpq(nearness) if end.point is None else end.point + fmpq(end.side or 1, nearness)


class Terrain:
    def __init__(self, names: Sequence[Term], facts: Sequence[Term]) -> None:
        self.names = list(names)
        self.facts = [fact for fact in facts if fact.names and fact.names <= {*names}]
        self._ranges = {x: all_of(*(f for f in self.facts if f.names == {x})) for x in names}
        self._ties = all_of(*(fact for fact in self.facts if len(fact.names) > 1))
        self.ordinary = {x: self._within(x, _ORDINARY) or self._beside_its_ends(x) for x in names}
        self.wide = {
            x: [*self.ordinary[x], *self._within(x, _EXTREME), *self._beside_its_ends(x)]
            for x in names
        }

    def allows(self, x: Term, point: fmpq) -> bool:
        return (x.sort is not Sort.INTEGER or point.q == 1) and is_met(self._ranges[x], {x: point})

    def admits(self, values: RationalPoint) -> bool:
        return all(self.allows(*pair) for pair in values.items()) and is_met(self._ties, values)

    def reaches(self, x: Term, end: Tendency) -> bool:
        return any(self.allows(x, place(side, _FAR)) for side in end.one_sided)

    def marks(self, x: Term) -> list[fmpq]:
        """The numerals in its range."""
        return [part.value for part in subterms(self._ranges[x]) if part.op is Op.NUMBER]

    def _within(self, x: Term, sizes: Sequence[fmpq]) -> list[fmpq]:
        return [point for point in (*sizes, *(-size for size in sizes)) if self.allows(x, point)]

    def _beside_its_ends(self, x: Term) -> list[fmpq]:
        gaps = (fmpq(1), fmpq(1, 20), fmpq(1, 10**6), fmpq(0))
        near = (end + way * gap for gap in gaps for end in self.marks(x) for way in (1, -1))
        return [point for point in dict.fromkeys(near) if self.allows(x, point)]

    def points(self, choices: Mapping[Term, Sequence[fmpq]], count: int) -> list[RationalPoint]:
        """Distinct ones that meet the facts, with each name among its choices."""
        return list(islice(filter(self.admits, drawn(choices, count * _DRAWS_FOR_EACH)), count))


def drawn(choices: Mapping[Term, Sequence[fmpq]], count: int) -> Iterator[RationalPoint]:
    """The first has each name's first choice."""
    random, seen = Random(0), set()
    for turn in range(count if all(choices.values()) else 0):
        point = tuple(random.choice(among) if turn else among[0] for among in choices.values())
        if point not in seen:
            seen.add(point)
            yield dict(zip(choices, point, strict=True))
