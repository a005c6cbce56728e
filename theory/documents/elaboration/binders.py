"""Elaborating sums, products, extrema and quantifiers: their variables and their ranges."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from numerics.terms import definitions as notions
from numerics.terms.operators import DENIAL, MIRRORED
from numerics.terms.sorts import Array, Fn, Sort, Type
from numerics.terms.tree import (
    ONE,
    TRUE,
    ZERO,
    Op,
    Term,
    all_of,
    any_of,
    call,
    dimension,
    flatten,
    fresh_name,
    function,
    ge,
    infinite_sign,
    lt,
    negation,
    number,
    subterms,
    unfold,
)
from theory.documents.elaboration.arrays import is_column
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.declarations import declared_type
from theory.documents.elaboration.errors import Declined
from theory.documents.elaboration.inference import Guise
from theory.documents.elaboration.labels import label_of
from theory.documents.elaboration.lists import is_in_a_set, is_summed_over, over_a_list
from theory.documents.elaboration.names import may_count
from theory.documents.elaboration.statements import IN_AN_INTERVAL, OF_A_FACT, PERHAPS
from theory.documents.elaboration.symbols import listed_variables, stem_of
from theory.documents.elaboration.unknowns import as_spelt, unknown
from theory.documents.syntax.natures import Topic
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in
from theory.kernel.meaning import has_value

UNSTATED_RANGE = "range("  # how its label starts
_OPPOSITES = {**DENIAL, Op.NE: Op.EQ, Op.EQ: Op.NE}
_COUNTERS = (*"ijkmn", r"\ell")
_OF_OBJECTIVES = ("convex", "concave", "# smooth", "# strongly convex", "# strongly concave")
_QUANTIFIERS = ("forall", "exists")


class _OddRange(Declined):
    """The variable does not run over known integers."""


class Opened(NamedTuple):
    """A binder with a name put for its variable."""

    node: Node
    variable: Term
    context: Elaborator
    conditions: list[Term]
    is_index: bool  # it is an integer only because of where it stands


def plain_sum(context: Elaborator, node: Node) -> Term:
    if node.variable is None:
        if not (variables := listed_variables(node, context.bound)):
            raise Declined(node, "the range of this sum is not read")
        return over_a_list(context, node, variables, node.below)
    ends = [_end(context, end) for end in node.args[1:]]
    k = fresh_name(Sort.INTEGER, label_of(node.variable))
    body = context.binding(node.variable, k, node.shape).term(node.args[0])
    return call(Op.SUM, function(k, body), *ends)


def _end(context: Elaborator, node: Node) -> Term:
    """In a document, a limit such as lg n is some integer that goes with it."""
    end = context.number(node)
    if infinite_sign(end) or (ONE**end).op is Op.INTEGER_POW:
        return end
    if context.custom.is_complete:
        raise Declined(node, "a limit of this sum may not be an integer")
    return as_spelt(context, node, Sort.INTEGER)


def binder(context: Elaborator, node: Node) -> Term:
    if node.mark in ("sum", "prod"):
        node = _without_outer_variables(context, node)
        body, index = letters_in(node.args[0].tokens), letters_in((node.variable or node).tokens)
        if body and not node.args[1:] and body.isdisjoint(index) and is_capital(min(index)):
            raise Declined(node, "its subscript may be its range, and not its index")
        try:
            return _accumulated(opened(context, node))
        except _OddRange:
            if context.custom.is_complete:
                raise
            limits = [token for condition in node.args[1:] for token in condition.tokens]
            return over_a_list(context, node, [node.variable or node], limits)
    if is_over_a_finite_set(context, node):
        return over_a_list(context, node, [node.variable or node], node.args[1].tokens)
    own = opened(context, node)
    if node.mark in _QUANTIFIERS:
        return quantified(own, own.context.term(own.node.args[0]))
    if node.mark in ("max", "min", "sup", "inf"):
        return _extremum(own)
    raise Declined(node, f"\\{node.mark} is read only in a hypothesis that names its value")


def is_over_a_finite_set(context: Elaborator, node: Node) -> bool:
    """One that the step also sums over."""
    is_ranged = node.mark in (*_QUANTIFIERS, "max", "min") and is_in_a_set(node)
    is_of_a_document = is_ranged and not context.custom.is_complete
    return is_of_a_document and is_summed_over(context, node.args[1].args[1])


def opened(context: Elaborator, node: Node) -> Opened:
    node = _without_outer_variables(context, node)
    variable = node.variable or node
    if node.mark in ("sum", "prod") and any(c.mark == "set" for c in node.args[1:]):
        raise _OddRange(node, "this set is not read")
    since = len(context.typing.consulted)
    own, is_index = _type_of_variable(context, node, variable)
    x = fresh_name(own, label_of(variable))
    if own is not Sort.INTEGER and not any(_declares(c, variable) for c in node.args[1:]):
        context.record.untyped[x] = variable
    is_fixed = node.mark in _QUANTIFIERS and (context.custom.is_complete or node.signs == OF_A_FACT)
    inner = context.binding(variable, x, None if is_fixed else node.shape, since)
    stated = (c for c in node.args[1:] if not _declares(c, variable))
    conditions = all_of(*map(replace(inner, is_assumed=False).term, stated))
    if conditions == TRUE:
        context.record.unranged.add(x)
    return Opened(node, x, inner, list(flatten(Op.AND, conditions)), is_index)


def _declares(condition: Node, variable: Node) -> bool:
    return bool(declared_type(condition)) and condition.args[0].latex == variable.latex


def _without_outer_variables(context: Elaborator, node: Node) -> Node:
    """Under `j \\ne i`, either letter may belong to an operator further out, or be free."""
    body = node.args[0]
    if body.signs != PERHAPS or body.tokens is not node.tokens:
        return node
    first, second = ((own.variable or own).spelling for own in (node, body))
    free = set() if node.mark in _QUANTIFIERS else context.symbols.free
    if second in {*context.bound, *free} and first not in context.bound:
        return replace(node, args=(*body.args, *node.args[1:]))
    if first in context.bound and second not in context.bound and len(node.args) == 1:
        return body
    if first in {*context.bound, *free}:
        raise Declined(node, "it is not clear which letter this binds")
    return node


def _type_of_variable(context: Elaborator, node: Node, variable: Node) -> tuple[Type, bool]:
    stated = [declared_type(c) for c in node.args[1:] if _declares(c, variable)]
    is_counted = node.mark in ("sum", "prod") or context.symbols.counts(variable.spelling, node)
    if stated and stated[0] is not None:
        return stated[0], False
    if is_counted:
        is_unit = node.mark in ("sup", "inf") and "1" in (c.args[-1].latex for c in node.args[1:])
        if _is_a_mere_label(context, node, variable):
            return Sort.INTEGER, False
        if node.signs == IN_AN_INTERVAL or not may_count(variable) or is_unit:
            raise _OddRange(node, f"{variable.latex} may not be an integer")
        return Sort.INTEGER, True
    ends = (x.spelling for c in node.args[1:] for x in c.walk() if x.shape is Shape.NAME)
    is_beside_integers = may_count(variable) and not context.custom.integers.isdisjoint(ends)
    is_ranged = node.signs == IN_AN_INTERVAL or is_in_a_set(node)
    if (variable.mark in _COUNTERS or is_beside_integers) and not is_ranged:
        raise Declined(node, f"say whether {variable.latex} is an integer")
    forms = [Guise.NUMBER, Guise.COLUMN]
    if is_capital(variable.mark):
        forms.append(Guise.MATRIX)
    return context.typing.type_of(variable, forms), False


def _is_a_mere_label(context: Elaborator, node: Node, variable: Node) -> bool:
    """The θ of a supremum of f_θ over an unknown range only tells one f from another."""
    is_open = not node.args[1:] or is_in_a_set(node)
    if context.custom.is_complete or may_count(variable) or not (is_open and node.is_a_number):
        return False
    uses = context.symbols.uses_in(node.args[0])
    return all(use.owner for use in uses if use.name.spelling == variable.spelling)


def _ends(own: Opened) -> tuple[Term | None, Term | None, list[Term]]:
    """The first and last values that the conditions give, and the other conditions."""
    ends: dict[bool, Term] = {}
    others = []
    for condition in own.conditions:
        op, k = condition.op, own.variable
        if op in MIRRORED and k in condition.args:
            left, right = condition.args
            op, end = (op, right) if left == k else (MIRRORED[op], left)
            is_upper = op in (Op.LT, Op.LE)
            if k not in end.names and is_upper not in ends and end.sort is Sort.INTEGER:
                ends[is_upper] = end - 1 if op is Op.LT else end + 1 if op is Op.GT else end
                continue
        others.append(condition)
    return ends.get(False), ends.get(True), others


def _range(own: Opened, body: Term) -> tuple[Term, Term, list[Term]]:
    first, last, others = _ends(own)
    if first is not None and last is not None:
        return first, last, others
    moving = {x for value in own.context.bound.values() for x in value.names} - {own.variable}
    if (
        first is None
        and last is not None
        and (start := _start_of_a_like_sum(own, last)) is not None
    ):
        return start, last, others
    if not all(c.op is Op.NE or not moving.isdisjoint(c.names) for c in own.conditions):
        raise _OddRange(own.node, "this range is not read")
    implied = set(_implied_ranges(own, body))
    if len(implied) != 1:
        raise _OddRange(own.node, "this needs the range of its index")
    lower, upper = implied.pop()
    return lower if first is None else first, upper if last is None else last, others


def _start_of_a_like_sum(own: Opened, last: Term) -> Term | None:
    """Under i ≤ n, the index starts where that of the step's sums up to n does."""
    if last.op is not Op.NAME or own.context.custom.is_complete:
        return None
    sums = (x for x in own.context.symbols.roots[0].walk() if x.shape is Shape.SUM and x.variable)
    starts = {x.args[1].latex for x in sums if x.args[2].latex == last.label}
    return number(int(starts.pop())) if starts in ({"0"}, {"1"}) else None


def _implied_ranges(own: Opened, body: Term) -> Iterator[tuple[Term, Term]]:
    """That of the entries which it indexes, or else that of the claim's other sums."""
    context = own.context
    entries = (t for t in subterms(body, inside_functions=True) if t.op is Op.ENTRY)
    sizes = [
        size
        for t in entries
        if isinstance(t.args[0].sort, Array)
        for index, size in zip(t.args[1:], t.args[0].sort.dimensions, strict=True)
        if index == own.variable
    ]
    yield from ((ONE, dimension(size)) for size in sizes)
    if not sizes and not context.custom.is_complete and not own.conditions:
        labels = (f"{end}({own.variable.label})" for end in ("first", "last"))
        first, last = (unknown(context, own.node, x, (), Sort.INTEGER) for x in labels)
        yield first, last
    elif not sizes and context.custom.is_complete:
        for part in context.symbols.nodes():
            if part.shape is Shape.SUM and part.variable is not None:
                first, last = map(replace(context, bound={}, varying=()).index, part.args[1:])
                yield first, last


def _accumulated(own: Opened) -> Term:
    if own.variable.sort is not Sort.INTEGER or not may_count(own.node.variable or own.node):
        raise _OddRange(own.node, "this does not run over integers")
    is_sum = own.node.mark == "sum"
    body = (own.context.term if is_sum else own.context.number)(own.node.args[0])
    first, last, others = _range(own, body)
    if others:
        body = call(Op.CASES, all_of(*others), body, notions.zero(body.sort) if is_sum else ONE)
    return call(Op.SUM if is_sum else Op.PRODUCT, function(own.variable, body), first, last)


def domain(own: Opened, body: Term) -> Term:
    """The condition on the variable of an extremum."""
    if len(own.node.args) == 1 and not (own.context.custom.is_complete or _is_on_a_space(own)):
        label = f"{UNSTATED_RANGE}{own.variable.label})"  # the text may limit it
        return unknown(own.context, own.node, label, [own.variable], Sort.TRUTH)
    if own.is_index and not is_in_a_set(own.node) and own.node.mark not in ("sup", "inf"):
        first, last, others = _range(own, body)
        return all_of(ge(own.variable, first), ge(last, own.variable), *others)
    is_from_zero = own.is_index and _ends(own)[0] is None and not is_in_a_set(own.node)
    return all_of(*own.conditions, ge(own.variable, ZERO) if is_from_zero else TRUE)


def _is_on_a_space(own: Opened) -> bool:
    """Whether it is the extremum of a function that is declared, or described, on a whole space."""
    body, declarations = own.node.args[0], own.context.declarations
    is_constrained = own.context.custom.has_spoken_of(Topic.CONSTRAINTS)
    if body.shape is not Shape.CALL or body.args[2:]:
        return "arg" in own.node.mark and is_column(own.variable) and not is_constrained
    head, is_bare = body.args[0], body.args[1].latex == (own.node.variable or own.node).latex
    kind = declarations.of(head)
    is_whole = isinstance(kind, Fn) and kind.takes == (own.variable.sort,)
    if is_constrained:
        is_whole &= "arg" in own.node.mark
    elif kind is None:
        facts = (x for x in own.context.symbols.nodes() if x.shape is Shape.PROPERTY)
        is_whole = any(x.args[0].latex == head.latex and x.mark in _OF_OBJECTIVES for x in facts)
    return is_bare and is_whole and stem_of(head) not in declarations.partial


def _extremum(own: Opened) -> Term:
    node, x, inner = own.node, own.variable, own.node.args[0]
    is_joint = inner.tokens is node.tokens and any(
        part.latex == (node.variable or node).latex for c in inner.args[1:] for part in c.walk()
    )
    if is_joint and x.sort is not Sort.INTEGER:
        raise Declined(node, "a condition on several variables is not read")
    body, is_upper = own.context.number(inner), node.mark in ("max", "sup")
    if x not in body.names and own.context.is_untyped(body) and not own.context.custom.is_complete:
        raise Declined(node, "it does not show how it depends on its variable")
    is_implied = own.is_index and node.mark in ("max", "min") and not is_in_a_set(node)
    is_finite = None not in _ends(own)[:2] or is_implied
    if x.sort is Sort.INTEGER and is_finite:
        first, last, others = _range(own, body)
        if not others:
            fn = function(x, body)
            return (
                call(Op.MAXIMUM, fn, first, last) if is_upper else notions.minimum(fn, first, last)
            )
    fn = function(x, call(Op.TUPLE, body, domain(own, body)))
    return call(Op.SUPREMUM, fn) if is_upper else notions.infimum(fn)


def excuses(conditions: Sequence[Term]) -> list[Term]:
    """Their negations."""
    return [
        call(_OPPOSITES[c.op], *c.args) if c.op in _OPPOSITES else negation(c) for c in conditions
    ]


def quantified(own: Opened, body: Term) -> Term:
    """An index with no range starts at 0, and stays where the body has a value."""
    x, conditions = own.variable, own.conditions
    first, last, _ = _ends(own)
    is_from_zero = own.is_index and first is None
    if own.node.mark == "exists":
        start = ge(x, ZERO) if is_from_zero else TRUE
        return call(Op.EXISTS, function(x, all_of(start, *conditions, body)))
    if body == TRUE:
        return TRUE
    excused = [lt(x, ZERO)] if is_from_zero else []
    excused += excuses(conditions)
    if not is_from_zero or last is not None:
        return call(Op.FORALL, function(x, any_of(*excused, body)))
    return call(Op.FORALL, function(x, any_of(*excused, _where_defined(body))))


def _where_defined(body: Term) -> Term:
    """Under further quantifiers it is the innermost statement that may lack a value."""
    if body.op is Op.FORALL and body.args[0].value is Sort.OUTCOME:
        return notions.for_every(Sort.OUTCOME, lambda w: _where_defined(body.args[0](w)), "w")
    if has_value(unfold(body)) == TRUE:
        return body
    return Term(Op.OR, (negation(call(Op.DEFINED, body)), body))
