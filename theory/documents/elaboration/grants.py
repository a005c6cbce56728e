"""That a step has a value: an author who writes 1/x or log y takes that for granted."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from numerics.terms.operators import OPERATORS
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
)
from theory.kernel.context import Context
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import has_value, holds, own_domain

COUNTERS = frozenset("ijklmnpqrdtKMNT")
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
    return exponent.sort is not Sort.INTEGER and any(x.label in COUNTERS for x in exponent.names)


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
