"""Types that nothing states: trying those that a name may have, and keeping the best that fit."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import TypeVar

from numerics.terms.sorts import Array, Dimension, IllSorted, Sort, Type
from numerics.terms.tree import Op, Term, subterms
from theory.documents.elaboration.errors import Misfit

_OPEN = "#"
_MOST_ATTEMPTS = 250


class Guise(Enum):
    NUMBER = auto()
    COLUMN = auto()
    MATRIX = auto()
    SQUARE = auto()
    OBLONG = auto()  # a matrix that nothing may force to be square


Forms = Sequence[Guise]  # the first is preferred


def is_open(size: Dimension | None) -> bool:
    return isinstance(size, str) and size.startswith(_OPEN)


class Typing:
    """One attempt. A dimension that nothing states is open, until something must fit it."""

    def __init__(self, plan: Mapping[object, int], sizes: Mapping[Dimension, Dimension]) -> None:
        self._plan, self.sizes = plan, sizes
        self.picks: dict[object, tuple[int, int]] = {}  # the place of each form, and their number
        self.opened: dict[object, Dimension] = {}

    def dimension(self, key: object) -> Dimension:
        size = self.opened.setdefault(key, f"{_OPEN}{len(self.opened)}")
        return self.sizes.get(size, size)

    def type_of(self, key: object, forms: Forms) -> Type:
        place, _ = self.picks.setdefault(key, (self._plan.get(key, 0), len(forms)))
        if forms[place] is Guise.NUMBER:
            return Sort.REAL
        rows = self.dimension((key, "rows"))
        if forms[place] in (Guise.MATRIX, Guise.OBLONG):
            columns = self.dimension((key, "columns"))
            if forms[place] is Guise.OBLONG and rows == columns:
                raise IllSorted("a matrix that need not be square stands where a square one must")
            return Array(rows, columns)
        return Array(rows, rows if forms[place] is Guise.SQUARE else None)

    def again(self, sizes: Mapping[Dimension, Dimension]) -> "Typing":
        twin = Typing(self._plan, sizes)
        twin.opened = self.opened
        return twin

    def is_no_worse_than(self, other: "Typing") -> bool:
        return all(place <= other.picks.get(x, (place,))[0] for x, (place, _) in self.picks.items())


def unified(*terms: Term) -> dict[Dimension, Dimension]:
    """The least identification of open dimensions under which all that can fit does."""
    parents: dict[Dimension, Dimension] = {}

    def root(size: Dimension) -> Dimension:
        return root(parents[size]) if size in parents else size

    for fit in (term for term in subterms(*terms, inside_functions=True) if term.op is Op.FIT):
        own = fit.args[0].sort
        for pair in zip(
            own.dimensions if isinstance(own, Array) else (), fit.value.dimensions, strict=True
        ):
            loose, other = sorted(map(root, pair), key=is_open, reverse=True)
            if is_open(loose) and loose != other:
                parents[loose] = other
    return {size: root(size) for size in parents}


Outcome = TypeVar("Outcome")


def best_typings(attempt: Callable[[Typing], Outcome]) -> list[tuple[Typing, Outcome]]:
    """Those that fit, but for any in which each name does as well or better in another."""
    found, misfits = list[tuple[Typing, Outcome]](), list[Misfit]()
    plans: list[dict[object, int]] = [{}]
    for _ in range(_MOST_ATTEMPTS):
        plan = plans.pop()
        typing = Typing(plan, {})
        if not any(_outdoes(other, plan) for other, _ in found):
            try:
                found.append((typing, attempt(typing)))
            except Misfit as misfit:
                misfits.append(misfit)
            plans += _alternatives(plan, typing)
        if not plans:
            break
    if plans or not found:
        raise misfits[0]
    return [
        pair
        for pair in found
        if not any(other is not pair[0] and other.is_no_worse_than(pair[0]) for other, _ in found)
    ]


def _outdoes(typing: Typing, plan: Mapping[object, int]) -> bool:
    return all(place <= plan.get(key, 0) for key, (place, _) in typing.picks.items())


def _alternatives(plan: Mapping[object, int], typing: Typing) -> Iterator[dict[object, int]]:
    earlier = dict(plan)
    for key, (_, count) in typing.picks.items():
        if key not in plan:
            yield from ({**earlier, key: place} for place in reversed(range(1, count)))
            earlier[key] = 0
