"""Types that nothing states: trying those that a name may have, and keeping the best that fit."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import StrEnum, auto
from typing import TypeVar

from numerics.terms.sorts import Array, Dimension, IllSorted, Sort, Type
from numerics.terms.tree import Op, Term, subterms
from theory.documents.elaboration.errors import Misfit

_OPEN = "#"
_MOST_ATTEMPTS, _MOST_TURNS, _MOST_FOUND = 100, 5000, 12


class Guise(StrEnum):
    NUMBER = auto()
    COLUMN = auto()
    ROW = auto()  # of a gradient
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
        self.settled: Mapping[object, int] = {}  # places that are not tried again
        self.consulted: list[object] = []  # the keys on which the terms in hand depend

    def dimension(self, key: object) -> Dimension:
        size = self.opened.setdefault(key, f"{_OPEN}{len(self.opened)}")
        return self.sizes.get(size, size)

    def pick(self, key: object, forms: Forms) -> Guise:
        if key in self.settled:
            forms = forms[self.settled[key] :][:1] or forms[:1]
        place, _ = self.picks.setdefault(key, (self._plan.get(key, 0), len(forms)))
        self.consulted.append(key)
        return forms[place]

    def type_of(self, key: object, forms: Forms, kin: object = None) -> Type:
        """Kin, such as x_t and x_{t+1}, have one form, though each has its own dimensions."""
        form = self.pick(kin or key, forms)
        if form is Guise.NUMBER:
            return Sort.REAL
        rows = self.dimension((key, "rows"))
        if form in (Guise.MATRIX, Guise.OBLONG):
            columns = self.dimension((key, "columns"))
            if form is Guise.OBLONG and rows == columns:
                raise IllSorted("a matrix that need not be square stands where a square one must")
            return Array(rows, columns)
        return Array(rows, rows if form is Guise.SQUARE else None)

    def again(self, sizes: Mapping[Dimension, Dimension]) -> "Typing":
        twin = Typing(self._plan, sizes)
        twin.opened, twin.settled = self.opened, self.settled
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
_Plan = dict[object, int]
_NONE = frozenset[int]()


def best_typings(attempt: Callable[[Typing], Outcome]) -> list[tuple[Typing, Outcome]]:
    """Those that fit, but for any in which each name does as well or better in another."""
    found, misfits = list[tuple[Typing, Outcome]](), list[Misfit]()
    clashes = _Clashes()
    plan: _Plan | None = {}
    while plan is not None and len(misfits) < _MOST_ATTEMPTS and len(found) < _MOST_FOUND:
        typing = Typing(plan, {})
        try:
            found.append((typing, attempt(typing)))
            clashes.note(typing, {x: range(*pick) for x, pick in typing.picks.items() if pick[0]})
        except Misfit as misfit:
            misfit.__context__ = None  # its frames would hold the whole attempt in a cycle
            misfits.append(misfit.with_traceback(None))
            misfit.blamed = list(typing.picks) if misfit.blamed is None else misfit.blamed
            clashes.note(typing, {x: typing.picks[x][:1] for x in misfit.blamed})
        plan = clashes.first_plan()
    if not found:
        raise _worst(misfits)
    best = (
        pair
        for pair in found
        if not any(other is not pair[0] and other.is_no_worse_than(pair[0]) for other, _ in found)
    )
    return sorted(best, key=lambda pair: sum(place for place, _ in pair[0].picks.values()))


def _worst(misfits: Sequence[Misfit]) -> Misfit:
    """The first misfit at the last operator that any attempt has reached."""
    by_site: dict[object, Misfit] = {}
    for misfit in misfits:
        by_site.setdefault(misfit.site, misfit)
    return by_site.popitem()[1]


class _Clashes:
    """Places that cannot all be taken at once. A set of them is a number, with a bit for each."""

    def __init__(self) -> None:
        self._depths: dict[object, int] = {}  # of the keys, in the order in which they were met
        self._avoided: list[list[int]] = []  # the clashes that each place of each key is not in
        self._due: list[int] = []  # those of which it is the last key
        self._members: list[frozenset[int]] = []

    def note(self, typing: Typing, clash: Mapping[object, Collection[int]]) -> None:
        for key, (_, count) in typing.picks.items():
            if self._depths.setdefault(key, len(self._due)) == len(self._due):
                self._avoided.append([0] * count)
                self._due.append(0)
        bit, depths = 1 << len(self._members), [self._depths[key] for key in clash]
        self._members.append(frozenset(depths))
        for depth, places in zip(depths, clash.values(), strict=True):
            for place in range(len(avoided := self._avoided[depth])):
                avoided[place] |= 0 if place in places else bit
        if depths:
            self._due[max(depths)] |= bit

    def first_plan(self) -> _Plan | None:
        """In the order of preference. After a dead end it goes back to the last key to blame."""
        places, turns = [0] * len(self._due), iter(range(_MOST_TURNS))
        if not all(self._members) or self._culprits(0, -1, places, turns) is not None:
            return None
        return dict(zip(self._depths, places, strict=True))

    def _culprits(
        self, depth: int, looming: int, places: list[int], turns: Iterator[int]
    ) -> frozenset[int] | None:
        if depth == len(places):
            return None
        blamed = _NONE
        for place, escapes in enumerate(self._avoided[depth]):
            if next(turns, None) is None:
                return _NONE
            places[depth], left = place, looming & ~escapes
            if met := left & self._due[depth]:
                own = self._members[(met & -met).bit_length() - 1]
            elif (below := self._culprits(depth + 1, left, places, turns)) is None:
                return None
            elif depth not in (own := below):
                return own
            blamed |= own
        return blamed - {depth}
