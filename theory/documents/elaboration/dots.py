"""Elaborating sums, products and lists that are written out with dots."""

from collections import Counter
from functools import reduce
from typing import NamedTuple

from numerics.terms import definitions as notions
from numerics.terms.sorts import Sort
from numerics.terms.tree import (
    ONE,
    POWERS,
    ZERO,
    Op,
    Term,
    call,
    fresh_name,
    function,
    number,
    subterms,
)
from theory.documents.elaboration import arrays
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.errors import Declined
from theory.documents.elaboration.symbols import is_dots
from theory.documents.syntax.syntax import Node

LinearForm = dict[Term | None, int]  # coefficients, with the constant under None
_STEPS = (1, 2, -1)
_BINDERS = {Op.ADD: Op.SUM, Op.MUL: Op.PRODUCT, Op.MAX: Op.MAXIMUM}


class _Run(NamedTuple):
    before: list[Term]
    term: Term  # a function of the index
    first: Term
    last: Term
    after: list[Term]


class _Hole(NamedTuple):
    first: Term
    last: Term
    is_index: bool


def dots(context: Elaborator, node: Node) -> Term:
    places = [i for i, arg in enumerate(node.args) if is_dots(arg)]
    if len(places) != 1 or places[0] in (0, len(node.args) - 1):
        raise Declined(node, "these dots are not read")
    before, after = (
        [*map(context.term, part)] for part in (node.args[: places[0]], node.args[places[0] + 1 :])
    )
    if node.op is Op.MUL and before[0] == ONE and before[2:]:  # whichever term it stands for
        before = before[1:]
    run = next(filter(None, (_run(before, after, step) for step in _STEPS)), None)
    if run is None or (node.op is not Op.ADD and arrays.is_array(run.term.args[0])):
        raise Declined(node, "the pattern of these dots is not read")
    op, parts = node.op or Op.ADD, (run.term, run.first, run.last)
    whole = notions.minimum(*parts) if op is Op.MIN else call(_BINDERS[op], *parts)
    return reduce(lambda a, b: call(op, *arrays.alike([a, b])), [*run.before, whole, *run.after])


def _run(before: list[Term], after: list[Term], step: int) -> _Run | None:
    """If the terms beside the dots show that their integers change by this step."""
    first, last, k = before[-1], after[0], _index_for([*before, *after])
    first = first**1 if last.op in POWERS and last.args[0] == first else first
    holes = _holes(first, last, is_index=False) or []
    spans = [_minus(_linear(hole.last), _linear(hole.first)) for hole in holes]
    if not holes or any(span != spans[0] for span in spans):
        return None
    if not _is_forwards({x: size * step for x, size in spans[0].items()}):
        return None
    if any(size % step for size in spans[0].values()):
        return None
    lead = max(holes, key=lambda hole: (hole.is_index, not hole.last.args))
    span = {x: size // step for x, size in spans[0].items()}
    start: LinearForm = _linear(lead.first) if step == 1 else {None: -span.get(None, 0)}
    ends = [start, _minus(start, {x: -size for x, size in span.items()})]
    pattern = _pattern(first, last, {k: step, **{x: -step * size for x, size in start.items()}})
    fn, rests = function(k, pattern), [before[:-1], after[1:]]
    for side, rest in enumerate(rests):
        while rest:
            end = _minus(ends[side], {None: -1 if side else 1})
            if _normal(rest[side - 1]) != _normal(fn(_term(end))):
                break
            ends[side] = end
            rest.pop(side - 1)
        if rest and _is_like(rest[side - 1], pattern):
            return None
    is_shown = len(rests[0]) + len(rests[1]) < len(before) + len(after) - 2
    is_plain = (
        lead.is_index and abs(step) == 1 and all(x is None or abs(n) == 1 for x, n in span.items())
    )
    return (
        _Run(rests[0], fn, _term(ends[0]), _term(ends[1]), rests[1])
        if is_shown or is_plain
        else None
    )


def _index_for(terms: list[Term]) -> Term:
    taken = {name.label for term in terms for name in term.names}
    return fresh_name(Sort.INTEGER, next((x for x in "kjil" if x not in taken), "k"))


def _is_forwards(span: LinearForm) -> bool:
    sizes = [size for x, size in span.items() if x is not None]
    return max(sizes) > 0 if sizes else span.get(None, 0) > 0


def _holes(first: Term, last: Term, *, is_index: bool) -> list[_Hole] | None:
    """The integers in which they differ, or None if they differ in more."""
    if first == last:
        return []
    if _is_a_hole(first, last):
        return None if first.loose or last.loose else [_Hole(first, last, is_index)]
    if (first.op, first.value, len(first.args)) != (last.op, last.value, len(last.args)):
        return None
    is_indexed = first.op in (Op.APPLY, Op.ENTRY)
    parts = [_holes(a, b, is_index=is_indexed) for a, b in zip(first.args, last.args, strict=True)]
    return None if None in parts else [hole for part in parts for hole in part or ()]


def _is_a_hole(first: Term, last: Term) -> bool:
    is_compound = first.op is last.op and first.op in (Op.APPLY, Op.MUL, Op.INTEGER_POW)
    return first.sort is last.sort is Sort.INTEGER and not is_compound


def _pattern(first: Term, last: Term, shift: LinearForm) -> Term:
    """The first term, with `shift` added in each hole."""
    if first == last:
        return first
    if _is_a_hole(first, last):
        return _term(_minus(_linear(first), {x: -size for x, size in shift.items()}))
    return first.with_args(
        _pattern(a, b, shift) for a, b in zip(first.args, last.args, strict=True)
    )


def _is_like(term: Term, pattern: Term) -> bool:
    """Whether it may be meant as one of the run."""
    heads = [{x for x in own.names if x.is_typed} for own in (term, pattern)]
    is_same_kind = _holes(term, pattern, is_index=False) is not None
    return (
        is_same_kind
        or (bool(heads[1]) and heads[0] == heads[1])
        or (
            not heads[1]
            and not any(t.op is Op.NAME and t not in pattern.names for t in subterms(term))
        )
    )


def _linear(term: Term) -> LinearForm:
    total = Counter[Term | None]()
    if term.op is Op.NUMBER:
        total[None] = int(term.value)
    elif term.op in (Op.ADD, Op.NEG):
        for arg in term.args:
            (total.update if term.op is Op.ADD else total.subtract)(_linear(arg))
    elif term.op is Op.MUL and len(term.args) == 2 and term.args[0].op is Op.NUMBER:
        total.update(
            {x: size * int(term.args[0].value) for x, size in _linear(term.args[1]).items()}
        )
    else:
        total[term] = 1
    return {x: size for x, size in total.items() if size}


def _minus(a: LinearForm, b: LinearForm) -> LinearForm:
    return {x: size for x in {**a, **b} if (size := a.get(x, 0) - b.get(x, 0))}


def _term(linear: LinearForm) -> Term:
    parts = []
    for x, size in sorted(linear.items(), key=lambda pair: (pair[0] is None, repr(pair[0]))):
        part = number(abs(size)) if x is None else x if abs(size) == 1 else abs(size) * x
        parts.append(part if size > 0 else -part)
    return call(Op.ADD, *parts) if parts[1:] else parts[0] if parts else number(0)


def _normal(term: Term) -> Term:
    """The first terms of a run are written without their factors and exponents of 1 or 0."""
    if term.sort is Sort.INTEGER and term.op in (Op.ADD, Op.NEG) and not term.loose:
        return _term(_linear(term))
    args = list(map(_normal, term.args))
    if term.op in (*POWERS, Op.DIV) and args[1] == ONE:
        return args[0]
    if term.op in POWERS and (args[1] == ZERO or args[0] == ONE):
        return ONE
    if term.op is Op.MUL and term.sort is Sort.INTEGER and not term.names and not term.loose:
        return _term(_linear(term.with_args(args)))
    return term.with_args(args)
