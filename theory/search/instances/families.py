"""A term with parameters for each name: arrays, tables, simple functions and a finite space."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum, auto
from itertools import combinations_with_replacement, product
from math import prod
from typing import NamedTuple

from numerics.terms import tree as terms
from numerics.terms.definitions import zero
from numerics.terms.sorts import Array, Dimension, Fn, Type, with_dimensions
from numerics.terms.tree import (
    FALSE,
    ONE,
    Op,
    Sort,
    Term,
    call,
    fresh_name,
    function,
    gt,
    name,
    number,
    total,
)
from theory.kernel.evidence import Rejected
from theory.kernel.grounding.points import WEIGHTS
from theory.search.instances.screen import entries_of_variable

_LONGEST_TABLE, _MOST_OUTCOMES, _MOST_PARAMETERS = 24, 16, 400


class Tail(StrEnum):
    """How a sequence goes on, where a hypothesis speaks of all its terms."""

    RECURSIVE = auto()  # by its recursion if it has one, and otherwise as the next
    CONSTANT = auto()
    STEP = auto()  # one constant before the table, and another after
    GEOMETRIC = auto()  # and no table
    LINEAR = auto()  # and no table
    DECAYING = auto()  # a table, with geometric tails
    NONE = auto()  # the hypothesis is met only at the indices in use, so it can be no witness


class CurveShape(StrEnum):
    QUADRATIC = auto()
    KINKED = auto()
    CLIPPED = auto()
    QUARTIC = auto()
    EXPONENTIAL = auto()


class FamilyVariant(NamedTuple):
    tail: Tail = Tail.CONSTANT
    curve: CurveShape = CurveShape.QUADRATIC
    outcomes: int = 2  # of each factor, if there are factors
    is_product: bool = False


IndicesRead = Mapping[tuple[Term, int], Sequence[int]]  # the indices in use, by name and argument


class Family:
    """`factors` gives, for each name that is to be independent, the name that it goes with."""

    def __init__(
        self,
        counts: Mapping[Term, int],
        variant: FamilyVariant,
        reach: IndicesRead,
        shown: IndicesRead,  # in the conclusion alone
        endless: frozenset[Term],
        factors: Mapping[Term, Term],
    ) -> None:
        self.point = {x: number(n) for x, n in counts.items()}
        self.parameters: list[Term] = []
        self._owner, self._begun = WEIGHTS, 0  # of the next parameter, and where its own begin
        self.conditions: list[Term] = []
        self._sizes: dict[Dimension, Dimension] = {x.label: n for x, n in counts.items()}
        self._variant, self._reach, self._endless = variant, reach, endless
        self._factors = factors if variant.is_product else {}
        self._axes = self._independent_parts(shown)
        sides = range(variant.outcomes)
        self._outcomes = list(product(sides, repeat=max(len(self._axes), 1)))

    def add(self, x: Term) -> None:
        self._owner, self._begun = x, len(self.parameters)
        own = with_dimensions(x.sort, self._sizes)
        if not isinstance(own, Fn):
            self.point[x] = self._value(own, self._parameter)
            return
        variables = [fresh_name(taken, _spelling(taken)) for taken in own.takes]
        body = self._body(x, own.gives, variables, 0, ())
        for variable in reversed(variables):
            body = function(variable, body)
        self.point[x] = body

    def add_space(self) -> None:
        sides = [self._weights() for _ in self._outcomes[0]]
        weights = (
            terms.product(s[i] for s, i in zip(sides, w, strict=True)) for w in self._outcomes
        )
        self.point[WEIGHTS] = Term(Op.ARRAY, tuple(weights), Array(len(self._outcomes)))

    def _weights(self) -> list[Term]:
        masses = [ONE, *(self._parameter() for _ in range(self._variant.outcomes - 1))]
        self.conditions += [gt(mass, 0) for mass in masses[1:]]
        return [mass / total(masses) for mass in masses]

    def _independent_parts(self, shown: IndicesRead) -> list[tuple[Term, tuple[int, ...]]]:
        """Those that find no room in the space are constant, and so independent too."""
        parts = []
        for x, leader in self._factors.items():
            takes = x.sort.takes if isinstance(x.sort, Fn) else ()
            places = [(x, i) for i, taken in enumerate(takes) if taken is Sort.INTEGER]
            indices = product(*(shown.get(key) or self._reach.get(key, ()) for key in places))
            parts += [(leader, own) for own in indices]
        room = max(n for n in range(9) if self._variant.outcomes**n <= _MOST_OUTCOMES)
        return list(dict.fromkeys(parts))[:room]

    def _parameter(self, sort: Type = Sort.REAL) -> Term:
        if len(self.parameters) >= _MOST_PARAMETERS:
            raise Rejected("the instance is too large")
        # Spelt alike each time, so that what was written out for one instance serves the next.
        self.parameters.append(name((self._owner, len(self.parameters) - self._begun), sort))
        return self.parameters[-1]

    def _value(self, own: Type, entry: Callable[[], Term]) -> Term:
        if isinstance(own, Array):
            return Term(
                Op.ARRAY, tuple(entry() for _ in range(prod(map(int, own.dimensions)))), own
            )
        if own is Sort.INTEGER:
            return self._parameter(own)
        if own is Sort.TRUTH:
            return gt(entry(), 0)
        if own is not Sort.REAL:
            raise Rejected(f"there is no term of the type {own}")
        return entry()

    def _body(
        self,
        x: Term,
        gives: Type,
        variables: list[Term],
        place: int,
        indices: tuple[int | None, ...],
    ) -> Term:
        """Tables over the integer variables from this place on, then over the outcome."""
        if place < len(variables):
            if variables[place].sort is not Sort.INTEGER:
                return self._body(x, gives, variables, place + 1, indices)
            is_shaped = x in self._endless and gives not in (Sort.TRUTH, Sort.INTEGER)
            return self._sequence(
                variables[place],
                self._reach.get((x, place), ()),
                self._variant.tail if is_shaped else Tail.CONSTANT,
                lambda index: self._body(x, gives, variables, place + 1, (*indices, index)),
                x in self._endless,
            )
        continuous = (v for v in variables if v.sort not in (Sort.INTEGER, Sort.OUTCOME))
        inputs = [entry for variable in continuous for entry in entries_of_variable(variable)]

        def value() -> Term:
            return self._value(gives, lambda: self._curve(inputs))

        outcome = next((v for v in variables if v.sort is Sort.OUTCOME), None)
        if outcome is None:
            return value()
        if x not in self._factors:
            values = [value() for _ in self._outcomes]
        elif (part := (self._factors[x], indices)) in self._axes:
            sides = [value() for _ in range(self._variant.outcomes)]
            values = [sides[w[self._axes.index(part)]] for w in self._outcomes]
        else:
            return value()
        return call(Op.TABLE, outcome, nothing(gives), *values)

    def _sequence(
        self,
        k: Term,
        used: Sequence[int],
        tail: Tail,
        value: Callable[[int | None], Term],
        is_endless: bool,
    ) -> Term:
        if tail is Tail.GEOMETRIC:
            return value(None) * self._parameter() ** k + value(None)
        if tail is Tail.LINEAR:
            return value(None) * k + value(None)
        first = max(min([0, *used]), -_LONGEST_TABLE)
        places = range(first, min(max(used, default=2) + 1, _LONGEST_TABLE))
        default = value(None)
        values = [value(i) if i in used or is_endless or not used else default for i in places]
        if tail is Tail.STEP:
            default = call(Op.CASES, terms.lt(k, first), value(None), default)
        if tail is Tail.DECAYING:
            default = (
                call(Op.CASES, terms.lt(k, first), value(None), default) * self._parameter() ** k
            )
        return call(Op.TABLE, k - first if first else k, default, *values)

    def _curve(self, inputs: list[Term]) -> Term:
        def combination(parts: Sequence[Term]) -> Term:
            return total([*(self._parameter() * part for part in parts), self._parameter()])

        if not inputs:
            return self._parameter()
        match self._variant.curve:
            case CurveShape.QUADRATIC:
                pairs = combinations_with_replacement(inputs, 2)
                return combination([*(u**2 if u == v else u * v for u, v in pairs), *inputs])
            case CurveShape.KINKED:
                return combination([call(Op.ABS, combination(inputs)), *inputs])
            case CurveShape.EXPONENTIAL:
                return combination([call(Op.EXP, total(self._parameter() * u for u in inputs))])
            case CurveShape.CLIPPED:
                return combination([call(Op.MAX, 0, call(Op.MIN, 1, combination(inputs)))])
        return combination([u**n if n > 1 else u for n in (4, 3, 2, 1) for u in inputs])


def nothing(own: Type) -> Term:
    return FALSE if own is Sort.TRUTH else zero(own)


def _spelling(own: Type) -> str:
    return "k" if own is Sort.INTEGER else "w" if own is Sort.OUTCOME else "u"
