"""Indices that go below the place where a reader takes them to start."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from numerics.terms.operators import RANGED
from numerics.terms.sorts import Sort
from numerics.terms.tree import (
    ONE,
    Op,
    Term,
    call,
    free_names,
    function,
    ge,
    infinite_sign,
    lt,
    open_function,
    substitute,
    subterms,
    unfold,
)
from theory.documents.syntax.syntax import Node
from theory.kernel.evidence import Rejected
from theory.kernel.normal.forms import Normaliser
from theory.kernel.normal.polynomials import Polynomial

IndexRanges = tuple[tuple[Term, Term, Term], ...]  # each variable with its limits, innermost first


def counts_entries_from_zero(formula: Term) -> bool:
    uses = _indices_in(formula) if formula.has(Op.ENTRY) else ()
    entries = (least.constant for use, least in uses if use.op is Op.ENTRY)
    return any(c is not None and c < 1 for c in entries)


def sequences_before_zero(formula: Term) -> set[Term]:
    """Those that it may read at a negative index, though its free integers are not negative."""
    uses = _indices_in(formula)
    return {
        use.args[0] for use, least in uses if use.op is Op.APPLY and any(c < 0 for _, c in least)
    }


def names_a_start(facts: Iterable[Node]) -> bool:
    """Whether a quantifier's own range may begin at 0."""
    parts = (part for fact in facts for part in fact.walk() if part.mark == "forall")
    texts = (token.text for part in parts for own in part.args[1:] for token in own.tokens)
    return not {"0", r"\mathbb{N}"}.isdisjoint(texts)


def counted_from_one(show: Term, given: list[Term]) -> list[Term]:
    """Where a_1 is the first term that is named, a recursion does not derive it from an a_0."""
    uses = [
        (use, least.constant)
        for formula in (show, *given)
        for use, least in _indices_in(formula)
        if use.op is Op.APPLY and least.constant is not None
    ]
    if any(least < 1 for _, least in uses):
        return given
    sequences = {use.args[0] for use, _ in uses if use.args[1] == ONE}
    moved = [_from_one(formula, sequences) for formula in given]
    if moved == given:
        return given
    parts = subterms(unfold(show), inside_functions=True)
    indices = (t.args[1] for t in parts if t.op is Op.APPLY and t.args[0] in sequences)
    return [*moved, *(ge(x, 1) for x in free_names(*indices) if x.sort is Sort.INTEGER)]


def _from_one(formula: Term, sequences: set[Term]) -> Term:
    if formula.op is not Op.FORALL or formula.args[0].value is not Sort.INTEGER:
        return formula
    k, body = open_function(formula.args[0])
    parts = subterms(body, inside_functions=True)
    uses = (t for t in parts if t.op is Op.APPLY and t.args[0] in sequences)
    if body.op is not Op.OR or body.args[0] != lt(k, 0) or all(t.args[1] != k + 1 for t in uses):
        return formula
    return call(Op.FORALL, function(k, body.with_args([lt(k, 1), *body.args[1:]])))


@lru_cache(maxsize=1 << 8)
def _indices_in(formula: Term) -> list[tuple[Term, Polynomial]]:
    return list(_least_indices(unfold(formula), ()))


def _least_indices(term: Term, ranges: IndexRanges) -> Iterator[tuple[Term, Polynomial]]:
    """For the indices that are literal, or that run."""
    if term.op in (Op.APPLY, Op.ENTRY):
        for index in (x for x in term.args[1:] if x.sort is Sort.INTEGER):
            if not index.names or any(k in index.names for k, _, _ in ranges):
                if (least := _least(index, ranges)) is not None:
                    yield term, least
    for arg in (arg for arg in term.args if arg.has(Op.APPLY, Op.ENTRY)):
        if arg.op is Op.FUNCTION:
            k, body = open_function(arg)
            own = ((k, term.args[1], term.args[2]),) if term.op in RANGED else ()
            yield from _least_indices(body, own + ranges)
        else:
            yield from _least_indices(arg, ranges)


def _least(index: Term, ranges: IndexRanges) -> Polynomial | None:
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
