"""That a step has a value: an author who writes 1/x or log y takes that for granted."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from numerics.terms.operators import OPERATORS
from numerics.terms.sorts import Array, Fn
from numerics.terms.tree import (
    POWERS,
    TRUE,
    ZERO,
    Op,
    Sort,
    Term,
    call,
    flatten,
    function,
    ne,
    open_function,
    subterms,
)
from theory.documents.syntax.natures import NOTHING_SAID, Said
from theory.documents.syntax.syntax import Node
from theory.kernel.context import Context
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import has_value, holds, own_domain

_COUNTERS = frozenset("ijklmnpqrdtKMNT")
_WEAK = (Op.LE, Op.GE)
_OF_SOME_PARTS = (Op.CASES, Op.OR, Op.FORALL, Op.EXISTS)  # a part of one may have no value


def granted_values(show: Term, given: Sequence[Term]) -> tuple[Term, ...]:
    """Without those that plainly follow from the hypotheses, or from the others."""
    granted, known = list[Term](), Context()
    with suppress(Rejected):
        known = known.assume(*(holds(h) for h in given if not h.is_typed))
    for condition in (part for own in _conditions(show) for part in _simplest(own)):
        if condition.names and condition not in granted:
            with suppress(Rejected):
                if not condition.is_typed and known.truth(condition):
                    continue
                known = known if condition.is_typed else known.assume(condition)
            granted.append(condition)
    return tuple(granted)


def without_denied(
    granted: Sequence[Term], show: Term, symbols: Mapping[Term, Node], said: Mapping[str, Said]
) -> tuple[Term, ...]:
    """A matrix that the text calls singular has no inverse, and a supremum may be infinite."""

    def is_denied(part: Term) -> bool:
        if part.op in (Op.DET, Op.INVERSE):
            return _is_singular(tuple(_factors(part.args[0], symbols)), said)
        if part.op is not Op.SUPREMUM or _holds_if_infinite(part, show):
            return False
        heard = (said.get(symbols[x].family, NOTHING_SAID) for x in part.names if x in symbols)
        return any(own.is_unbounded for own in heard) or _is_plainly_unconfined(part)

    has_singular = any(own.singular for own in said.values())

    def may_be_denied(own: Term) -> bool:
        return own.op is Op.DEFINED or (has_singular and own.is_typed)

    return tuple(
        own
        for own in granted
        if not (may_be_denied(own) and any(map(is_denied, subterms(own, inside_functions=True))))
    )


def _factors(matrix: Term, symbols: Mapping[Term, Node]) -> Iterator[str]:
    """As `Said.singular` has them. A sum may have an inverse though none of its terms has."""
    if matrix.op is Op.TRANSPOSE:
        own = list(_factors(matrix.args[0], symbols))[::-1]
        yield from (x[:-1] if x.endswith("'") else f"{x}'" for x in own)
    elif matrix.op in (Op.MATMUL, Op.MUL, Op.DIV, Op.NEG, Op.FIT):
        arrays = (arg for arg in matrix.args if isinstance(arg.sort, Array))
        yield from (x for arg in arrays for x in _factors(arg, symbols))
    else:
        node = symbols.get(matrix.args[0] if matrix.op is Op.APPLY else matrix)
        yield "" if node is None else node.family


def _is_singular(factors: tuple[str, ...], said: Mapping[str, Said]) -> bool:
    """X'X may be singular where XX' is not. A name that is made of X alone may be either."""
    for i, factor in enumerate(factors):
        heard = said.get(family := factor.rstrip("'"), NOTHING_SAID)
        if any(own in ((family,), factors[i : i + len(own)]) for own in heard.singular):
            return True
        sources = {*heard.depends_here_on} - _COUNTERS
        if sources and all(said.get(x, NOTHING_SAID).singular for x in sources):
            return True
    return False


def _holds_if_infinite(supremum: Term, show: Term) -> bool:
    """Whether the step does, as a ≤ sup f and inf f ≤ a do."""
    small, large = show.args[:: 1 if show.op is Op.LE else -1] if show.op in _WEAK else (ZERO, ZERO)
    return large == supremum or (small.op is Op.NEG and small.args[0] == supremum)


def _is_plainly_unconfined(supremum: Term) -> bool:
    """It is of a formula that is written out, so no unsaid bound on a function makes it finite."""
    if supremum.loose or any(isinstance(x.sort, Fn) for x in supremum.names):
        return False
    x, inside = open_function(supremum.args[0])
    bounds = [own for own in flatten(Op.AND, inside.args[1]) if x in own.names]
    is_one_sided = len(bounds) == 1 and bounds[0].op is not Op.EQ and x in bounds[0].args
    return not bounds or is_one_sided


def _simplest(condition: Term) -> Iterator[Term]:
    """A product is not 0 if no factor is."""
    for part in flatten(Op.AND, condition):
        subject = part.args[0] if part.op is Op.NE and part.args[1] == ZERO else ZERO
        if subject.op in (Op.MUL, Op.DIV, Op.NEG):
            factors = subject.args[: 1 if subject.op is Op.DIV else None]
            yield from (own for factor in factors for own in _simplest(ne(factor, 0)))
        elif subject.op in (Op.SQRT, Op.ABS) or (
            subject.op in POWERS and not subject.args[1].names and subject.args[1] != ZERO
        ):
            yield from _simplest(ne(subject.args[0], 0))
        else:
            yield part


def _may_be_whole(exponent: Term) -> bool:
    """Then the base may well be negative."""
    return exponent.sort is not Sort.INTEGER and any(x.label in _COUNTERS for x in exponent.names)


def _conditions(term: Term) -> Iterator[Term]:
    """Shapes that must fit are not granted, since a misfit is a slip."""
    if term.op is Op.FORALL and term.args[0].value is Sort.OUTCOME:
        w, body = open_function(term.args[0])
        for part in (part for own in _conditions(body) for part in _simplest(own)):
            yield call(Op.FORALL, function(w, part)) if w in part.names else part
    elif term.op in _OF_SOME_PARTS or any(arg.op is Op.FUNCTION for arg in term.args):
        if has_value(term) != TRUE:
            yield call(Op.DEFINED, term)
        if term.op in (Op.DIFF, Op.GRADIENT):  # where a function has a slope, it has a value
            yield from _conditions(term.args[0](term.args[1]))
    else:
        for arg in term.args:
            yield from _conditions(arg)
        if term.op in POWERS and _may_be_whole(term.args[1]):
            return
        if term.op in OPERATORS and OPERATORS[term.op].needs and term.op is not Op.FIT:
            yield own_domain(term)
