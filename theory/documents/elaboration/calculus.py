"""Elaborating derivatives, gradients, integrals, limits and `[F]_a^b`."""

import re

from numerics.terms import definitions as notions
from numerics.terms.sorts import NUMBERS, Array, Fn, Sort, Type
from numerics.terms.tree import Op, Term, fresh_name, function, infinite_sign
from theory.documents.elaboration.arrays import fitted, is_column, is_matrix
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.errors import Declined, Misfit
from theory.documents.elaboration.inference import Guise
from theory.documents.elaboration.labels import label_of
from theory.documents.elaboration.lists import over_a_list
from theory.documents.elaboration.names import as_function, declared, of_a_name
from theory.documents.elaboration.symbols import listed_variables
from theory.documents.syntax.extended import side_of_domain
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in
from theory.documents.syntax.tokens import written

_CURVES = re.compile(r"\\[gG]amma|C|\\partial")  # whose direction gives the integral a sign
_SIDES = {"+": 1, "-": -1}


def _variable(node: Node) -> Node:
    if node.variable is None or node.variable.shape is not Shape.NAME:
        raise Declined(node, f"the variable of {node.latex} is not read")
    return node.variable


def _body(context: Elaborator, node: Node, x: Term) -> Term:
    body = context.binding(_variable(node), x, node.shape).number(node.args[0])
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
    if context.custom.is_a_process(_variable(node)):
        raise Declined(node, "this may be an integral along a path")
    x = fresh_name(Sort.REAL, label_of(_variable(node)))
    ends = map(context.number, node.args[1:])
    return Term(Op.INTEGRAL, (function(x, _body(context, node, x)), *ends))


def limit(context: Elaborator, node: Node) -> Term:
    variable, point = _variable(node), context.number(node.args[1])
    is_counted = node.mark == "integers" or variable.spelling in context.custom.integers
    x = fresh_name(
        Sort.INTEGER if is_counted and infinite_sign(point) else Sort.REAL, label_of(variable)
    )
    body = _body(context, node, x)
    side = 0 if infinite_sign(point) else _SIDES.get(node.mark) or side_of_domain(x, body, point)
    return Term(Op.LIMIT, (function(x, body), point), side)


def derivative(context: Elaborator, node: Node) -> Term:
    """Also a gradient whose variable is written."""
    variable = _variable(node)
    point = context.term(variable)
    if point.op is not Op.NAME or point.sort is Sort.INTEGER:
        raise Declined(node, f"{variable.latex} is not read as a variable")
    if point.sort not in NUMBERS and (node.shape is Shape.DERIVATIVE or not is_column(point)):
        raise Declined(node, "a derivative in an array is read only as a gradient")
    x = fresh_name(point.sort, label_of(variable))
    body = _body(context, node, x)
    if x not in body.names and (node.mark == "of" or node.shape is Shape.GRADIENT):
        raise Declined(node, f"it does not show how it depends on {variable.latex}")
    if node.shape is Shape.GRADIENT and not _is_at_its_variable(node):
        raise Declined(node, "the subscript may name an argument, or the variable")
    return Term(Op.DIFF if x.sort in NUMBERS else Op.GRADIENT, (function(x, body), point))


def _is_at_its_variable(node: Node) -> bool:
    """In ∇_x f(2x) the subscript may only say which argument is meant."""
    operand, own = node.args[0], _variable(node).latex
    arguments = operand.args[1:] if operand.shape is Shape.CALL else ()
    mentioning = [arg for arg in arguments if any(x.latex == own for x in arg.walk())]
    return not arguments or [arg.latex for arg in mentioning] == [own]


def _is_unknown(context: Elaborator, operand: Node) -> bool:
    """Whether it is a call of a function to arrays, or of one of which nothing is said."""
    if context.custom.is_complete or operand.shape is not Shape.CALL:
        return False
    head = operand.args[0]
    parts = (part for root in context.symbols.roots for part in root.walk())
    described = (x.mark for part in parts if part.shape is Shape.PROPERTY for x in part.args)
    defined = (definition.head.mark for definition in context.definitions)
    if (own := declared(context, head)) is not None:
        return _gives_arrays(own)
    return head.mark not in {*described, *defined}


def _gives_arrays(own: Type | None) -> bool:
    return isinstance(own, Fn) and isinstance(own.gives, Array)


def _of_an_unknown(context: Elaborator, node: Node) -> Term:
    head, *arguments = node.args[0].args
    values = list(map(context.term, arguments))
    is_a_matrix = any(map(is_matrix, values)) or _gives_arrays(declared(context, head))
    forms = [Guise.MATRIX] if is_a_matrix else context.custom.forms_of_gradient(head)
    below = node.variable.tokens if node.variable else ()
    if not letters_in(below).isdisjoint(context.bound) or any(map(is_capital, letters_in(below))):
        raise Declined(node, "the variable of this gradient is not read")
    if node.variable is not None and not _is_at_its_variable(node):
        raise Declined(node, "the subscript may name an argument, or the variable")
    place = [arg.latex for arg in arguments].index(node.variable.latex) + 1 if node.variable else ""
    gives = context.typing.type_of(("gradient", place, context.symbols.key(head), *forms), forms)
    return of_a_name(context, head, f"∇{place}{{}}", values, gives)


def gradient(context: Elaborator, node: Node) -> Term:
    if _is_unknown(context, node.args[0]):
        return _of_an_unknown(context, node)
    if node.variable is not None:
        return derivative(context, node)
    operand = node.args[0]
    if operand.shape is not Shape.CALL or len(operand.args) != 2:
        raise Declined(node, "this gradient needs its variable as a subscript")
    point = context.term(operand.args[1])
    if point.sort in NUMBERS and context.is_untyped(point):
        raise Misfit(node, f"{operand.args[1].latex} is not declared")
    f = as_function(context, operand.args[0], Sort.REAL if point.sort in NUMBERS else point.sort)
    return notions.gradient(
        f, fitted(point, f.sort.takes[0] if isinstance(f.sort, Fn) else f.value)
    )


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
    parts = (part for root in context.symbols.roots for part in root.walk())
    integrated = {x.variable.spelling for x in parts if x.shape is Shape.INTEGRAL and x.variable}
    own = [name for spelling, name in names.items() if spelling in integrated or not integrated]
    if len(own) != 1 or any(x.latex == own[0].latex for end in node.args[1:] for x in end.walk()):
        raise Declined(node, "write the variable in the subscript, as in x = a")
    if context.declarations.of(own[0]) not in (None, *NUMBERS):
        raise Declined(node, f"{node.latex} may be a power of an entry")
    return own[0]
