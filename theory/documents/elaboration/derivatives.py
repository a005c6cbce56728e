"""Elaborating derivatives and gradients."""

from dataclasses import replace

from numerics.terms import definitions as notions
from numerics.terms.sorts import NUMBERS, Array, Fn, Sort, Type
from numerics.terms.tree import Op, Term, fresh_name, function
from theory.documents.elaboration.arrays import fitted, is_column, is_matrix
from theory.documents.elaboration.calculus import body_at, variable_of
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.errors import Declined, Misfit
from theory.documents.elaboration.inference import Guise
from theory.documents.elaboration.labels import label_of
from theory.documents.elaboration.names import as_function, declared, of_a_name
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in


def derivative(context: Elaborator, node: Node) -> Term:
    """Also a gradient whose variable is written."""
    whole, variable = _with_arguments(context, node), variable_of(node)
    if whole is not node:
        node, context = whole, _holding_the_others(context, whole)
    point = context.term(variable)
    if point.op is not Op.NAME or point.sort is Sort.INTEGER:
        raise Declined(node, f"{variable.latex} is not read as a variable")
    may_be_a_gradient = node.shape is Shape.GRADIENT or not context.custom.is_complete
    if point.sort not in NUMBERS and not (may_be_a_gradient and is_column(point)):
        raise Declined(node, "a derivative in an array is read only as a gradient")
    if not context.custom.is_complete and _may_hold_a_defined_name_still(context, node):
        raise Declined(node, "what this partial derivative holds still is not said")
    x = fresh_name(point.sort, label_of(variable))
    body = body_at(context, node, x)
    if x not in body.names and (node.mark == "of" or node.shape is Shape.GRADIENT):
        raise Declined(node, f"it does not show how it depends on {variable.latex}")
    if node.shape is Shape.GRADIENT and not _is_at_its_variable(node):
        raise Declined(node, "the subscript may name an argument, or the variable")
    if x.sort in NUMBERS:
        return Term(Op.DIFF, (function(x, body), point))
    return _laid_out(context, node, Term(Op.GRADIENT, (function(x, body), point)))


def _with_arguments(context: Elaborator, node: Node) -> Node:
    """In ∂ℓ/∂μ, a function that is defined as ℓ(μ, σ) stands at its own letters."""
    operand = node.args[0]
    if operand.shape is Shape.NAME:
        for definition in reversed(list(context.definitions)):
            if definition.head.spelling == operand.spelling:
                is_its_own = variable_of(node).latex in definition.parameters
                return replace(node, args=(definition.subject,)) if is_its_own else node
    return node


def _holding_the_others(context: Elaborator, node: Node) -> Elaborator:
    """∂ℓ/∂μ leaves σ as it is, whatever ties the two elsewhere."""
    for argument in node.args[0].args[1:]:
        if argument.spelling != variable_of(node).spelling and r"\partial" in texts(node.tokens):
            context = context.binding(argument, context.term(argument))
    return context


def _may_hold_a_defined_name_still(context: Elaborator, node: Node) -> bool:
    """With x = μ + σε, ∂/∂μ (x - μ)² is 0 to some authors and -2(x - μ) to others."""
    own = variable_of(node).spelling
    shown = {x.spelling for x in node.args[0].walk() if x.shape is Shape.NAME}
    if r"\partial" not in texts(node.tokens) or own not in shown:
        return False
    return any(
        not definition.parameters and not definition.declared and own in texts(definition.body)
        for definition in context.definitions
        if definition.head.spelling in shown
    )


def _laid_out(context: Elaborator, node: Node, gradient: Term) -> Term:
    """Some authors make it a row. Only one that is a whole side is given that chance."""
    is_a_side = node in context.symbols.roots[0].args and not context.custom.is_complete
    if is_a_side and context.typing.pick("layout", [Guise.COLUMN, Guise.ROW]) is Guise.ROW:
        return gradient.T
    return gradient


def _is_at_its_variable(node: Node) -> bool:
    """In ∇_x f(2x) the subscript may only say which argument is meant."""
    operand, own = node.args[0], variable_of(node).latex
    arguments = operand.args[1:] if operand.shape is Shape.CALL else ()
    mentioning = [arg for arg in arguments if any(x.latex == own for x in arg.walk())]
    return not arguments or [arg.latex for arg in mentioning] == [own]


def _is_unknown(context: Elaborator, operand: Node) -> bool:
    """Whether it is a call of a function to arrays, or of one of which nothing is said."""
    if context.custom.is_complete or operand.shape is not Shape.CALL:
        return False
    head = operand.args[0]
    parts = context.symbols.nodes()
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
    moved = replace(context, is_moved=True)
    f = as_function(moved, operand.args[0], Sort.REAL if point.sort in NUMBERS else point.sort)
    slope = notions.gradient(
        f, fitted(point, f.sort.takes[0] if isinstance(f.sort, Fn) else f.value)
    )
    return _laid_out(context, node, slope) if is_column(slope) else slope
