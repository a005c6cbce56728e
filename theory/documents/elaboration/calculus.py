"""Elaborating integrals, limits and `[F]_a^b`."""

import re

from numerics.terms.sorts import NUMBERS, Sort
from numerics.terms.tree import Op, Term, fresh_name, function, infinite_sign
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.errors import Declined
from theory.documents.elaboration.labels import label_of
from theory.documents.elaboration.lists import over_a_list
from theory.documents.elaboration.symbols import listed_variables
from theory.documents.syntax.extended import side_of_domain
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import written

_CURVES = re.compile(r"\\[gG]amma|C|\\partial")  # whose direction gives the integral a sign
_SIDES = {"+": 1, "-": -1}


def variable_of(node: Node) -> Node:
    if node.variable is None or node.variable.shape is not Shape.NAME:
        raise Declined(node, f"the variable of {node.latex} is not read")
    return node.variable


def body_at(context: Elaborator, node: Node, x: Term) -> Term:
    body = context.binding(variable_of(node), x, node.shape).number(node.args[0])
    if infinite_sign(body):
        raise Declined(node, "∞ is no number")
    return body


def integral(context: Elaborator, node: Node) -> Term:
    if node.variable is None and (variables := listed_variables(node, context.bound)):
        is_free = variables[0].spelling in {*context.bound, *context.symbols.free}
        is_an_antiderivative = is_free and not node.below
        is_along_a_curve = _CURVES.match(written(node.below)) is not None
        is_along_a_curve |= written(node.above) in ("z", "w") and "=" in written(node.below)
        if not (
            is_an_antiderivative or is_along_a_curve or context.custom.is_a_process(variables[0])
        ):
            return over_a_list(context, node, variables, [*node.below, *node.above])
    if context.custom.is_a_process(variable_of(node)):
        raise Declined(node, "this may be an integral along a path")
    x = fresh_name(Sort.REAL, label_of(variable_of(node)))
    ends = map(context.number, node.args[1:])
    return Term(Op.INTEGRAL, (function(x, body_at(context, node, x)), *ends))


def limit(context: Elaborator, node: Node) -> Term:
    variable, point = variable_of(node), context.number(node.args[1])
    is_counted = node.mark == "integers" or variable.spelling in context.custom.integers
    x = fresh_name(
        Sort.INTEGER if is_counted and infinite_sign(point) else Sort.REAL, label_of(variable)
    )
    body = body_at(context, node, x)
    side = 0 if infinite_sign(point) else _SIDES.get(node.mark) or side_of_domain(x, body, point)
    return Term(Op.LIMIT, (function(x, body), point), side)


def evaluation(context: Elaborator, node: Node) -> Term:
    variable = node.variable or _implied_variable(context, node)
    lower, upper = map(context.number, node.args[1:])
    if variable.shape is not Shape.NAME:
        raise Declined(node, f"{node.latex} is not read")

    def at(end: Term) -> Term:
        x = fresh_name(Sort.REAL, label_of(variable)) if infinite_sign(end) else end
        value = context.binding(variable, x, node.shape).number(node.args[0])
        return Term(Op.LIMIT, (function(x, value), end), 0) if infinite_sign(end) else value

    return at(upper) - at(lower)


def _implied_variable(context: Elaborator, node: Node) -> Node:
    """That of the integrals beside it, or else its only name."""
    uses = (use for use in context.symbols.uses_in(node.args[0]) if use.is_free)
    names = {use.name.spelling: use.name for use in uses if not use.is_applied}
    parts = context.symbols.nodes()
    integrated = {x.variable.spelling for x in parts if x.shape is Shape.INTEGRAL and x.variable}
    own = [name for spelling, name in names.items() if spelling in integrated or not integrated]
    if len(own) != 1 or any(x.latex == own[0].latex for end in node.args[1:] for x in end.walk()):
        raise Declined(node, "write the variable in the subscript, as in x = a")
    if context.declarations.of(own[0]) not in (None, *NUMBERS):
        raise Declined(node, f"{node.latex} may be a power of an entry")
    return own[0]
