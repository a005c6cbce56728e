"""A range that is not known, as some finite list of values. An integral gives each a weight."""

from collections.abc import Sequence
from dataclasses import replace

from numerics.terms import definitions as notions
from numerics.terms.sorts import Sort, Type
from numerics.terms.tree import (
    ONE,
    Op,
    Term,
    all_of,
    any_of,
    call,
    fresh_name,
    function,
    ge,
    gt,
    le,
    lt,
)
from theory.documents.elaboration.arrays import times
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.errors import Declined
from theory.documents.elaboration.inference import Guise
from theory.documents.elaboration.labels import Grant, label_of, spelt
from theory.documents.elaboration.unknowns import moving_in, unknown
from theory.documents.syntax.syntax import Node, Shape, letters_in
from theory.documents.syntax.tokens import Tokens

MEMBER = "member"  # how the label of a list's values starts


def is_in_a_set(node: Node) -> bool:
    return [condition.mark for condition in node.args[1:]] == ["set"]


def is_summed_over(context: Elaborator, members: Node) -> bool:
    parts = context.symbols.nodes()
    sums = (part for part in parts if part.mark == "sum" and is_in_a_set(part))
    return any(part.args[1].args[1].latex == members.latex for part in sums)


def size_of_set(context: Elaborator, members: Node) -> Term:
    sources, moving = _sources(context, members, (), members.tokens)
    label = f"size({spelt(members.tokens)})"
    size = unknown(context, members, label, sources, Sort.INTEGER, moving)
    context.record.notation.setdefault(label, rf"\lvert {members.latex}\rvert")
    if context.is_closed(size):
        context.record.granted[ge(size, 0)] = None
    return size


def _grant_a_sign(context: Elaborator, integral: Node, measure: Tokens) -> None:
    name = Node(Shape.NAME, measure[:1], mark=measure[0].text)
    is_defined = any(own.head.mark == name.mark for own in context.definitions)
    if is_defined or context.custom.may_be_complex(name):
        raise Declined(integral, "its measure may take negative values")
    context.record.assumed.append(Grant(spelt(measure), "nonnegative measure"))


def over_a_list(context: Elaborator, node: Node, variables: Sequence[Node], limits: Tokens) -> Term:
    if context.custom.is_complete:
        raise Declined(node, f"the range of {node.latex} is not read")
    named = node.args[1].args[1] if node.shape is Shape.BINDER and is_in_a_set(node) else None
    if named is not None and variables[0].mark in letters_in(named.tokens):
        named = None
    text = _range_text(node, variables) if named is None else spelt(named.tokens)
    sources, moving = _sources(context, named, variables, limits if named is None else named.tokens)
    k, inner = fresh_name(Sort.INTEGER, label_of(variables[0])), context
    since = len(context.typing.consulted)

    def listed(word: str, own: Type) -> Term:
        label = f"{word}({text})"
        return unknown(context, node, label, [k, *sources], own, moving, are_variables=True)

    for place, variable in enumerate(variables, 1):
        own: Type = Sort.INTEGER
        if not context.symbols.counts(variable.spelling, node):
            own = context.typing.type_of((text, place), [Guise.NUMBER, Guise.COLUMN])
        member = listed(f"{MEMBER}{place if variables[1:] else ''}", own)
        if own is Sort.REAL:
            context.record.untyped[member.args[0]] = variable
        inner = inner.binding(variable, member, node.shape, since)
    if named is None:
        size = unknown(context, node, f"size({text})", sources, Sort.INTEGER, moving)
    else:
        size = size_of_set(context, named)
    if node.shape is Shape.INTEGRAL:
        if measure := node.above[:-3]:
            _grant_a_sign(context, node, measure)
        weighted = times([call(Op.ABS, listed("weight", Sort.REAL)), inner.term(node.args[0])])
        return call(Op.SUM, function(k, weighted), ONE, size)
    if node.mark in ("forall", "exists"):
        return _quantified(node.mark, k, size, inner.term(node.args[0]))
    if node.mark not in ("prod", "max", "min"):
        return call(Op.SUM, function(k, inner.term(node.args[0])), ONE, size)
    body = function(k, inner.number(node.args[0]))
    if node.mark == "prod":
        return call(Op.PRODUCT, body, ONE, size)
    if context.is_closed(size):
        context.record.granted[ge(size, 1)] = None
    return (
        call(Op.MAXIMUM, body, ONE, size)
        if node.mark == "max"
        else notions.minimum(body, ONE, size)
    )


def _quantified(mark: str, k: Term, size: Term, body: Term) -> Term:
    if mark == "exists":
        return call(Op.EXISTS, function(k, all_of(ge(k, 1), le(k, size), body)))
    return call(Op.FORALL, function(k, any_of(lt(k, 1), gt(k, size), body)))


def _sources(
    context: Elaborator, named: Node | None, variables: Sequence[Node], limits: Tokens
) -> tuple[list[Term], tuple[str, ...]]:
    """All that the range may depend on, and the spellings of the variables among that."""
    own = {x.spelling for x in variables}
    outer = replace(context, bound={x: v for x, v in context.bound.items() if x not in own})
    moving = moving_in(outer, Node(Shape.OPAQUE, limits)) if limits else []
    if named is None:
        drawn = {x.name.spelling for x in context.symbols.uses if context.custom.is_random(x.name)}
        is_drawn = not letters_in(limits) <= own | (context.custom.integers - drawn)
    else:
        is_drawn = context.custom.is_random(named)
    chance = [context.outcome] if is_drawn and context.symbols.has_a_mean else []
    return [*(context.bound[x] for x in moving), *chance], tuple(moving)


def _range_text(node: Node, variables: Sequence[Node]) -> str:
    conditions = map(_condition_text, node.args[1:]) if node.shape is Shape.BINDER else ()
    scripts = [spelt(script) for script in (node.below, node.above) if script]
    return "; ".join([*map(label_of, variables), *conditions, *scripts])


def _condition_text(condition: Node) -> str:
    if not condition.is_a_statement:
        return spelt(condition.tokens)
    parts = ", ".join(map(_condition_text, condition.args))
    return f"{condition.op or condition.mark}{spelt(condition.below)}({parts})"
