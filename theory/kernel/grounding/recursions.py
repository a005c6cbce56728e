"""A sequence of which a point gives only the beginning, since a hypothesis says how it goes on.

The rest exists by induction on the index, if each step reads only earlier terms and has a value
whatever those are. Nothing that is shown of the point may depend on the rest.
"""

from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from numerics.terms.definitions import bound
from numerics.terms.sorts import Fn, fits
from numerics.terms.tree import (
    ZERO,
    Op,
    Sort,
    Term,
    call,
    flatten,
    fresh_name,
    function,
    gt,
    le,
    negation,
    open_function,
    substitute,
    subterms,
)
from theory.kernel.evidence import Rejected
from theory.kernel.grounding.folding import built, keeping
from theory.kernel.grounding.matrices import Entries
from theory.kernel.grounding.points import BoundValues, Grounding
from theory.kernel.grounding.tails import line_in


class Recursion(NamedTuple):
    """For all k, one of the guards holds or else the equation: term == step."""

    k: Term
    guards: tuple[Term, ...]
    equation: Term
    term: Term
    step: Term

    @property
    def head(self) -> Term:
        return self.term.args[0]

    def lag(self, read: Term) -> int:
        """By how much this term of a sequence comes before its own, or -1."""
        line = line_in(self.term.args[1] - read.args[-1], self.k)
        return int(line[1]) if line is not None and line[0] == 0 and line[1] >= 0 else -1

    def reads(self, heads: Iterable[Term]) -> list[Term]:
        parts, sought = subterms(self.step, inside_functions=True), set(heads)
        return [part for part in parts if part.op is Op.APPLY and part.args[0] in sought]


def beginning(sequence: Term, last: int) -> Term:
    """Without a value after the last index."""
    return bound(Sort.INTEGER, lambda k: call(Op.CASES, gt(k, last), sequence(k) / 0, sequence(k)))


def last_index(term: Term) -> Term | None:
    """Of a beginning."""
    if term.op is Op.FUNCTION and term.value is Sort.INTEGER and term.args[0].op is Op.CASES:
        condition, after, before = term.args[0].args
        if condition.op is Op.GT and condition.args[0].op is Op.BOUND:
            is_cut = after.op is Op.DIV and after.args == (before, ZERO)
            return condition.args[1] if is_cut and condition.args[1].op is Op.NUMBER else None
    return None


def recursions_in(formula: Term) -> Iterator[Recursion]:
    if formula.op is not Op.FORALL or formula.args[0].value is not Sort.INTEGER:
        return
    k, body = open_function(formula.args[0])
    parts = tuple(flatten(Op.OR, body))
    if not parts or parts[-1].op not in (Op.EQ, Op.EQUAL):
        return
    for term, step in (parts[-1].args, parts[-1].args[::-1]):
        if term.op is Op.APPLY and term.args[0].sort is Fn((Sort.INTEGER,), term.sort):
            recursion, line = (
                Recursion(k, parts[:-1], parts[-1], term, step),
                line_in(term.args[1], k),
            )
            if line is not None and line[0] == 1 and fits(step.sort, term.sort):
                if all(recursion.lag(read) > 0 for read in recursion.reads([recursion.head])):
                    yield recursion


def unwound(given: Iterable[Term], point: Mapping[Term, Term]) -> tuple[list[Term], list[Term]]:
    """The hypotheses as far as the beginnings go, and what lets the recursions go on from there."""
    ends = {x: last for x, term in point.items() if (last := last_index(term)) is not None}
    waits_for: dict[Term, list[Term]] = {}
    so_far, going_on = [], []
    for formula in flatten(Op.AND, *given):
        new = (r for r in recursions_in(formula) if r.head in ends and r.head not in waits_for)
        if (recursion := next(new, None)) is None:
            so_far.append(formula)
            continue
        reads, index, last = recursion.reads(ends), recursion.term.args[1], ends[recursion.head]
        if any(recursion.lag(read) < 0 for read in reads):
            raise Rejected(f"the recursion of {recursion.head} reads a later term")
        waits_for[recursion.head] = [read.args[0] for read in reads if recursion.lag(read) == 0]
        so_far.append(
            _for_all(
                call(Op.OR, gt(index, last), *recursion.guards, recursion.equation), recursion.k
            )
        )
        free = {read: fresh_name(read.sort) for read in reads}
        has_step = call(Op.DEFINED, substitute(recursion.step, free | {x: x for x in ends}))
        lacks_value = negation(call(Op.DEFINED, recursion.equation))
        guards = [
            negation(has_step) if guard == lacks_value else guard for guard in recursion.guards
        ]
        demand = call(Op.OR, le(index, last), *guards, has_step)
        if not demand.names.isdisjoint(ends):
            raise Rejected(
                f"the recursion of {recursion.head} holds only on a condition on its terms"
            )
        going_on.append(_for_all(demand, *free.values(), recursion.k))
    try:
        TopologicalSorter(waits_for).prepare()
    except CycleError:
        raise Rejected("the recursions go round in a circle") from None
    if waits_for.keys() != ends.keys():
        raise Rejected("a sequence has only a beginning, and no recursion")
    return so_far, going_on


def _for_all(formula: Term, *variables: Term) -> Term:
    for x in variables:
        formula = call(Op.FORALL, function(x, formula))
    return formula


class Continued(Grounding):
    """A term after a beginning is a new name, which may stand for any value."""

    def applied(self, head: Term, arguments: BoundValues) -> Entries:
        if head not in self.point or (last := last_index(self.point[head])) is None:
            return super().applied(head, arguments)
        ((index,),) = arguments
        is_after = self.scalar(Op.GT, index, last)
        values = self.entries(self.point[head].args[0].args[2], arguments)
        return tuple(keeping(built(Op.CASES, is_after, fresh_name(), v), [index]) for v in values)
