"""Elaborating statements, and the table of the rules for every shape."""

from collections.abc import Callable
from dataclasses import replace

from numerics.terms.operators import ORDERS
from numerics.terms.sorts import NUMBERS, Sort
from numerics.terms.tree import (
    RELATIONS,
    TRUE,
    Op,
    Term,
    all_of,
    any_of,
    call,
    eq,
    flatten,
    function,
    infinite_sign,
    substitute,
)
from theory.documents.elaboration import (
    arrays,
    binders,
    calculus,
    chance,
    derivatives,
    dots,
    names,
    operations,
    unknowns,
)
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.declarations import EVENT, is_function, is_random
from theory.documents.elaboration.errors import Declined, Foreign, Infinite, Misfit
from theory.documents.elaboration.information import information
from theory.documents.elaboration.labels import spelt
from theory.documents.elaboration.properties import PROPERTIES, Property
from theory.documents.elaboration.statements import IN_PAIRS, conjuncts
from theory.documents.syntax.extended import as_limit
from theory.documents.syntax.syntax import Node, Shape, letters_in
from theory.kernel.meaning import is_integer

_LOGIC = (Op.AND, Op.OR, Op.NOT)


def stated(context: Elaborator, node: Node) -> Term:
    """What is said of a random quantity outside a mean is said of every outcome."""
    if node.op is Op.AND:
        return call(Op.AND, *(stated(context, arg) for arg in node.args))
    is_general = node.shape is Shape.BINDER and node.mark == "forall"
    if is_general and not binders.is_over_a_finite_set(context, node):
        own = binders.opened(context, node)
        if not any(context.outcome in condition.names for condition in own.conditions):
            body = stated(own.context, own.node.args[0])
            return binders.quantified(own, all_of(*flatten(Op.AND, body)))
    formula = context.term(node)
    if context.outcome not in formula.names:
        return formula
    if node.op is Op.NE or (node.shape is Shape.BINDER and node.mark == "exists"):
        raise Declined(node, "this may be said of every outcome, or of some")
    return call(Op.FORALL, function(context.outcome, formula))


def _operation(context: Elaborator, node: Node) -> Term:
    op = node.op or Op.AND
    if op in _LOGIC:
        inner = context if op is Op.AND else replace(context, is_assumed=False)
        parts = list(map(inner.term, node.args))
        is_pointwise = [context.outcome in part.names for part in parts]
        if op is Op.OR and not context.is_averaged and any(is_pointwise):
            if not any(x.shape is Shape.EVENT for x in node.walk()) and node.args[0].op is Op.NOT:
                raise Declined(node, "this may be said of each outcome, or of all at once")
        return call(op, *parts)
    if op not in (*RELATIONS, Op.DEFINITE, Op.SEMIDEFINITE):
        return operations.arithmetic(context, node)
    if op is Op.EQ and all(_is_an_event(context, arg) for arg in node.args):
        raise Declined(node, "write an equation of events as two inclusions")
    left, right = (_side(context, node, side) for side in node.args)
    if op not in RELATIONS:
        if not (arrays.is_array(left) or arrays.is_array(right)):
            raise Misfit(node, "this order is one of matrices")
        return arrays.ordered(op, left, right, is_assumed=context.is_assumed)
    if infinite_sign(left) or infinite_sign(right):
        labels = {x.label for x in (*left.names, *right.names)}
        if left.is_typed or right.is_typed or not labels.isdisjoint(context.record.untied):
            raise Infinite(node, "it says whether a quantity is finite")
        return call(op, *map(as_limit, (left, right))) if op is Op.EQ else call(op, left, right)
    return arrays.compared(op, left, right)


def _side(context: Elaborator, relation: Node, side: Node) -> Term:
    """One that is no number or array can still be told from others, and be compared."""
    if relation in context.blurred and relation.op in RELATIONS and letters_in(side.tokens):
        return unknowns.as_spelt(context, side, Sort.REAL)
    try:
        is_ordered = relation.op in ORDERS and not context.custom.is_complete
        return context.number(side) if is_ordered else context.term(side)
    except Foreign:
        if side.shape is Shape.NAME:
            return unknowns.as_spelt(context, side, Sort.REAL)
        return unknowns.opaque(context, side)


def _is_an_event(context: Elaborator, node: Node) -> bool:
    return node.shape is Shape.NAME and names.declared(context, node) is EVENT


def _member(context: Elaborator, node: Node) -> Term:
    if node.mark == "array" or (node.mark == "set" and context.custom.is_complete):
        raise Declined(node, "this set is not read")
    if node.mark == "set":
        return names.of_a_name(
            context, node.args[1], "in({})", [context.term(node.args[0])], Sort.TRUTH
        )
    value = context.number(node.args[0])
    if node.mark == "integer":
        return is_integer(value)
    return TRUE if node.args[0].shape is Shape.NAME else eq(value, value)


def _declaration(context: Elaborator, node: Node) -> Term:
    if node not in context.declarations.heeded:
        raise Declined(node, "only a hypothesis can give a name its type")
    return TRUE


def _property(context: Elaborator, node: Node) -> Term:
    if node.mark == "optimal":
        return _optimal(context, node)
    if node.signs == IN_PAIRS and node.mark.endswith("independent") and "pair" not in node.mark:
        context.record.untied[spelt(node.tokens)] = None  # it says more than is read
    count = len(node.args) - node.mark.count("#")
    subjects, parameters = node.args[:count], list(map(context.number, node.args[count:]))
    kinds = {_kind(context, subject) for subject in subjects}
    own = PROPERTIES[node.mark]
    chosen = next((one for one in own if kinds == {one.subject}), own[-1])
    values = [_subject(context, subject, chosen) for subject in subjects]
    if not chosen.is_joint:
        if count > 1 and node.mark == "orthogonal":
            raise Declined(node, "these may each be orthogonal, or be so to each other")
        return all_of(*(chosen.meaning(value, *parameters) for value in values))
    if count < 2:
        raise Declined(node, "this needs two subjects or more")
    return chosen.meaning(*(arrays.alike(values) if chosen.subject == "value" else values))


def _kind(context: Elaborator, subject: Node) -> str:
    own = names.declared(context, subject) if subject.shape is Shape.NAME else None
    if own is not None and is_function(own):
        return "function"
    uses = (use.name for use in context.symbols.uses_in(subject))
    types = (names.declared(context, name) for name in uses)
    return "random" if any(own and is_random(own) for own in types) else "value"


def _subject(context: Elaborator, subject: Node, chosen: Property) -> Term:
    if chosen.subject == "function":
        return names.as_function(context, subject)
    if chosen.subject == "value":
        if subject.shape is Shape.NAME and subject.mark in context.symbols.conventions.functions:
            raise Declined(subject, f"the domain of {subject.latex} is not known")
        return context.term(subject)
    if _is_an_event(context, subject):
        subject = Node(Shape.EVENT, subject.tokens, (subject,))
    body = chance.random(context, subject)
    if not body.args[0].loose:
        raise Declined(subject, f"{subject.latex} is not declared to be random")
    return body


def _optimal(context: Elaborator, node: Node) -> Term:
    """The left side is a point at which the extremum is attained."""
    problem = node.args[1]
    is_meant = context.is_assumed or not context.custom.is_complete  # a claim may say "the only"
    if not is_meant or problem.shape is not Shape.BINDER or "arg" not in problem.mark:
        raise Declined(node, "an argmin or argmax is read only as a hypothesis")
    if not context.is_assumed:
        context.record.untied[spelt(problem.tokens)] = None
    own = binders.opened(context, problem)
    x, value = own.variable, own.context.number(own.node.args[0])
    point, domain = arrays.fitted(context.term(node.args[0]), x.sort), binders.domain(own, value)
    if x.sort is Sort.INTEGER and point.sort in NUMBERS - {Sort.INTEGER}:
        raise Declined(node, f"{node.args[0].latex} is not known to be an integer")
    best = call(Op.LE if problem.mark == "argmin" else Op.GE, substitute(value, {x: point}), value)
    excused = binders.excuses(list(flatten(Op.AND, domain)))
    return all_of(
        substitute(domain, {x: point}), call(Op.FORALL, function(x, any_of(*excused, best)))
    )


def attainments(context: Elaborator, show: Node) -> list[Term]:
    """An equation for a maximum over a set that may be open says that the value is reached."""
    found = []
    for fact in (own for own in conjuncts(show) if own.op is Op.EQ):
        for side, other in (fact.args, fact.args[::-1]):
            if side.bare.shape is Shape.BINDER and side.bare.mark in ("max", "min"):
                own = binders.opened(context, side.bare)
                if own.variable.sort is not Sort.INTEGER and not _is_compact(own):
                    reached = eq(own.context.number(own.node.args[0]), context.number(other))
                    body = all_of(*own.conditions, reached)
                    found.append(call(Op.EXISTS, function(own.variable, body)))
    return found


def _is_compact(own: binders.Opened) -> bool:
    ops = [condition.op for condition in own.conditions]
    is_a_ball = any(
        c.args[0].op in (Op.NORM, Op.ABS, Op.NAMED) and c.op is not Op.GE
        for c in own.conditions
        if c.args
    )
    return {*ops} <= {Op.LE, Op.GE, Op.EQ} and (len(ops) > 1 or is_a_ball)


RULES: dict[Shape, Callable[[Elaborator, Node], Term]] = {
    **dict.fromkeys((Shape.NUMBER, Shape.CONSTANT, Shape.INFINITY), operations.literal),
    **dict.fromkeys((Shape.TRACE, Shape.DETERMINANT), operations.of_a_square),
    Shape.OPAQUE: unknowns.opaque,
    Shape.GROUP: operations.group,
    Shape.TRANSPOSE: operations.transpose,
    Shape.NORM: operations.norm,
    Shape.INNER: operations.inner,
    Shape.CASES: operations.cases,
    Shape.MATRIX: operations.matrix,
    Shape.INFORMATION: information,
    Shape.NAME: names.named,
    Shape.CALL: names.called,
    Shape.ENTRY: names.entry,
    Shape.SUM: binders.plain_sum,
    Shape.BINDER: binders.binder,
    Shape.DOTS: dots.dots,
    Shape.INTEGRAL: calculus.integral,
    Shape.LIMIT: calculus.limit,
    Shape.DERIVATIVE: derivatives.derivative,
    Shape.GRADIENT: derivatives.gradient,
    Shape.EVALUATION: calculus.evaluation,
    Shape.EVENT: chance.event,
    Shape.INDICATOR: chance.indicator,
    Shape.MOMENT: chance.moment,
    Shape.OPERATION: _operation,
    Shape.MEMBER: _member,
    Shape.DECLARATION: _declaration,
    Shape.PROPERTY: _property,
}
