"""The values that are not granted: a singular matrix has no inverse, and a supremum may be ∞."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from numerics.terms.sorts import Array
from numerics.terms.tree import ZERO, Op, Term, flatten, open_function, subterms, unfold
from theory.documents.elaboration.arrays import is_column
from theory.documents.elaboration.binders import UNSTATED_RANGE
from theory.documents.elaboration.context import Record
from theory.documents.elaboration.grants import COUNTERS
from theory.documents.syntax.natures import NOTHING_SAID, Said
from theory.documents.syntax.syntax import Shape
from theory.kernel.meaning import is_total

_PRODUCTS = (Op.MATMUL, Op.MUL, Op.DIV, Op.NEG, Op.FIT)
_WEAK = (Op.LE, Op.GE)
_RISING, _FALLING = (Op.LT, Op.LE), (Op.GT, Op.GE)


class Withholding:
    def __init__(self, show: Term, record: Record, said: Mapping[str, Said]) -> None:
        self._show, self._record, self._said = show, record, said

    def denied(self, values: Sequence[Term]) -> tuple[Term, ...]:
        """Those that the text speaks against."""
        return tuple(
            own
            for own in values
            if self._inverts_a_singular_matrix(own)
            or any(map(self._is_said_to_be_infinite, self._suprema(own)))
        )

    def doubted(self, values: Sequence[Term]) -> tuple[Term, ...]:
        """Those that rest on a formula alone, so that a proof must show them."""
        return tuple(own for own in values if any(map(self._is_unconfined, self._suprema(own))))

    @cached_property
    def _families(self) -> dict[Term, str]:
        """Of the symbols, and of the values that have been put for defined names."""
        names = ((x, term) for x, term in self._record.parts if x.shape is Shape.NAME)
        values = {unfold(term): x.family for x, term in names if self._heard(x.family).singular}
        return values | {term: x.family for term, x in self._record.symbols.items()}

    def _heard(self, family: str) -> Said:
        return self._said.get(family, NOTHING_SAID)

    def _inverts_a_singular_matrix(self, value: Term) -> bool:
        """One that nothing has typed may pass for a number."""
        parts = subterms(value, inside_functions=True)
        inverted = [own.args[0] for own in parts if own.op in (Op.DET, Op.INVERSE)]
        inverted += value.args[:1] if value.op is Op.NE and value.args[0].op is Op.NAME else ()
        has_singular = bool(inverted) and any(own.singular for own in self._said.values())
        return any(map(_has_rank_one, inverted)) or (
            has_singular
            and any(_is_singular(tuple(self._factors(x)), self._said) for x in inverted)
        )

    def _factors(self, matrix: Term) -> Iterator[str]:
        """As `Said.singular` has them. A sum may have an inverse though none of its terms has."""
        if matrix in self._families:
            yield self._families[matrix]
        elif matrix.op is Op.TRANSPOSE:
            own = list(self._factors(matrix.args[0]))[::-1]
            yield from (x[:-1] if x.endswith("'") else f"{x}'" for x in own)
        elif matrix.op in _PRODUCTS:
            arrays = (arg for arg in matrix.args if isinstance(arg.sort, Array))
            yield from (x for arg in arrays for x in self._factors(arg))
        else:
            yield self._families.get(matrix.args[0], "") if matrix.op is Op.APPLY else ""

    def _suprema(self, value: Term) -> Iterator[Term]:
        if value.op is Op.DEFINED:
            yield from (x for x in _suprema_in(value) if not _holds_if_infinite(x, self._show))

    def _is_said_to_be_infinite(self, supremum: Term) -> bool:
        def heard(term: Term) -> Iterator[Said]:
            return (self._heard(self._families.get(x, "")) for x in term.names)

        x, pair = open_function(supremum.args[0])
        body = pair.args[0]
        is_an_infimum = body.op is Op.NEG and body.args[0].op is Op.APPLY
        moving = (own.args[0] for own in _applications(body, x) if not is_an_infimum)
        return any(own.is_unbounded for own in heard(supremum)) or any(
            own.tends_to_infinity for head in moving for own in heard(head)
        )

    def _is_unconfined(self, supremum: Term) -> bool:
        """It is of a formula that is written out, so no unsaid bound on a function makes it finite.

        Its range then has no end on one side, or leaves out a point where the formula has a pole.
        """
        x, pair = open_function(supremum.args[0])
        body, condition = pair.args
        if _applications(body, x):
            return False
        bounds = [own for own in flatten(Op.AND, condition) if x in own.names]
        if any(own.op is Op.APPLY for own in bounds):  # a set that is only named, or not even that
            is_unstated = len(bounds) == 1 and _is_an_unstated_range(bounds[0])
            return is_unstated and self._has_an_open_extremum
        ends = [own for own in bounds if own.op is not Op.NE]
        ways = {_is_an_upper_end(own, x) for own in ends}
        is_open = any(own.op in (Op.LT, Op.GT, Op.NE) for own in bounds)
        return (None not in ways and len(ways) < 2) or (is_open and not is_total(body))

    @property
    def _has_an_open_extremum(self) -> bool:
        """Whoever writes a maximum says that it is attained on the range that is meant."""
        return any(node.mark in ("sup", "inf") for node, _ in self._record.parts)


def names_what_may_be_infinite(family: str, said: Mapping[str, Said]) -> bool:
    """A supremum that is never unfolded, so that no proof could show it to be finite."""
    sources = (family, *said.get(family, NOTHING_SAID).depends_here_on)
    return any(
        own.may_be_infinite or any(said.get(x, NOTHING_SAID).is_unbounded for x in own.extremum_of)
        for own in (said.get(x, NOTHING_SAID) for x in sources)
    )


def _suprema_in(term: Term) -> Iterator[Term]:
    """With names put for the variables of the operators round each."""
    if term.op is Op.SUPREMUM:
        yield term
    for part in [open_function(term)[1]] if term.op is Op.FUNCTION else term.args:
        if part.has(Op.SUPREMUM):
            yield from _suprema_in(part)


def _applications(term: Term, x: Term) -> list[Term]:
    parts = subterms(term, inside_functions=True)
    return [own for own in parts if own.op is Op.APPLY and x in own.names]


def _is_an_unstated_range(bound: Term) -> bool:
    head = bound.args[0]
    return head.op is Op.NAME and head.label.startswith(UNSTATED_RANGE)


def _is_an_upper_end(bound: Term, x: Term) -> bool | None:
    """None if it is no plain end, as ‖x‖ ≤ 1 is not."""
    if bound.op not in (*_RISING, *_FALLING) or x not in bound.args:
        return None
    return (bound.op in _RISING) == (bound.args[0] == x)


def _has_rank_one(matrix: Term) -> bool:
    """At most, as uvᵀ and its multiples have."""
    if not isinstance(matrix.sort, Array) or matrix.op not in _PRODUCTS:
        return False
    arrays = [arg for arg in matrix.args if isinstance(arg.sort, Array)]
    return any(is_column(arg) or _has_rank_one(arg) for arg in arrays)


def _is_singular(factors: tuple[str, ...], said: Mapping[str, Said]) -> bool:
    """X'X may be singular where XX' is not. A name that is made of X alone may be either."""
    for i, factor in enumerate(factors):
        heard = said.get(family := factor.rstrip("'"), NOTHING_SAID)
        if any(own in ((family,), factors[i : i + len(own)]) for own in heard.singular):
            return True
        sources = {*heard.depends_here_on} - COUNTERS
        if sources and all(said.get(x, NOTHING_SAID).singular for x in sources):
            return True
    return False


def _holds_if_infinite(supremum: Term, show: Term) -> bool:
    """Whether the step does, as a ≤ sup f and inf f ≤ a do."""
    small, large = show.args[:: 1 if show.op is Op.LE else -1] if show.op in _WEAK else (ZERO, ZERO)
    return large == supremum or (small.op is Op.NEG and small.args[0] == supremum)
