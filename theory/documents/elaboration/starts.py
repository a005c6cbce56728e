"""Indices that go below the place where a reader takes them to start."""

from collections.abc import Iterator

from numerics.sorts import Sort
from numerics.terms import Op, Term, infinite_sign, open_function, substitute, unfold
from theory.kernel.evidence import Rejected
from theory.kernel.normal.forms import Normaliser
from theory.kernel.normal.polynomials import Polynomial

Ranges = tuple[tuple[Term, Term, Term], ...]  # each variable with its limits, innermost first
_RANGED = (Op.SUM, Op.PRODUCT, Op.MAXIMUM)


def counts_entries_from_zero(formula: Term) -> bool:
    uses = _least_indices(unfold(formula), ())
    entries = (least.constant for use, least in uses if use.op is Op.ENTRY)
    return any(c is not None and c < 1 for c in entries)


def sequences_before_zero(formula: Term) -> set[Term]:
    """Those that it may read at a negative index, though its free integers are not negative."""
    uses = _least_indices(unfold(formula), ())
    return {
        use.args[0] for use, least in uses if use.op is Op.APPLY and any(c < 0 for _, c in least)
    }


def _least_indices(term: Term, ranges: Ranges) -> Iterator[tuple[Term, Polynomial]]:
    """For the indices that are literal, or that run."""
    if term.op in (Op.APPLY, Op.ENTRY):
        for index in (x for x in term.args[1:] if x.sort is Sort.INTEGER):
            if not index.names or any(k in index.names for k, _, _ in ranges):
                if (least := _least(index, ranges)) is not None:
                    yield term, least
    for arg in term.args:
        if arg.op is Op.FUNCTION:
            k, body = open_function(arg)
            own = ((k, term.args[1], term.args[2]),) if term.op in _RANGED else ()
            yield from _least_indices(body, own + ranges)
        else:
            yield from _least_indices(arg, ranges)


def _least(index: Term, ranges: Ranges) -> Polynomial | None:
    form = Normaliser().form
    try:
        for k, first, last in (own for own in ranges if own[0] in index.names):
            slope = form(substitute(index, {k: k + 1}) - index).constant
            end = last if slope is not None and slope < 0 else first
            if infinite_sign(end):
                return Polynomial.of(coefficient=-1)
            index = substitute(index, {k: end})
        return form(index)
    except Rejected:
        return None
