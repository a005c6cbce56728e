"""What is not understood in a step of a document, as a function of all that may vary in it."""

from collections.abc import Sequence

from numerics.terms.sorts import NUMBERS, Fn, Sort, Type
from numerics.terms.tree import Term, name
from theory.documents.elaboration.arrays import fitted
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.errors import Declined
from theory.documents.elaboration.inference import Guise
from theory.documents.elaboration.labels import spelt
from theory.documents.elaboration.symbols import may_hide_chance
from theory.documents.syntax.labels import symbol_label
from theory.documents.syntax.syntax import ANY_LETTER, Node, Shape, letters_in

_NUMBERS = ("scalar", "probability", "indicator")


def opaque(context: Elaborator, node: Node) -> Term:
    if context.custom.is_complete or node.mark not in (*_NUMBERS, "array"):
        raise Declined(node, f"{node.latex} is not read")
    if node.mark in _NUMBERS:
        return as_spelt(context, node, Sort.REAL)
    return as_spelt(context, node, context.typing.type_of(node.latex, [Guise.MATRIX, Guise.COLUMN]))


def as_spelt(context: Elaborator, node: Node, gives: Type) -> Term:
    letters = letters_in(node.tokens)
    stems = [symbol_label(token.text) + end for token in node.tokens for end in ("", "_")]
    moving = [x for x in context.bound if x in letters or "{" in x]
    is_hidden = any(
        context.dependence.ties(stem, symbol_label(x))
        for x in context.bound
        for stem in stems
        if x not in moving
    )
    is_continuous = any(shape not in (Shape.SUM, Shape.BINDER) for _, shape in context.varying)
    if is_hidden or is_continuous or (context.bound and ANY_LETTER in letters):
        raise Declined(node, f"{node.latex} may depend on a bound variable")
    label = spelt(node.tokens) + "".join(f";{symbol_label(x)}" for x in sorted(moving))
    return unknown(context, node, label, [context.bound[x] for x in sorted(moving)], gives)


def unknown(
    context: Elaborator, node: Node, label: str, arguments: Sequence[Term], gives: Type
) -> Term:
    """An operator of which only its arguments are known. Beside a mean it may be random too."""
    is_random = (node.shape is Shape.NAME and context.custom.is_random(node)) or (
        context.symbols.has_a_mean and may_hide_chance(node)
    )
    values = [*arguments, context.outcome] if is_random else arguments
    sorts = tuple(Sort.REAL if x.sort in NUMBERS else x.sort for x in values)
    takes = context.record.domains.setdefault(label, sorts)
    if len(takes) != len(values):
        raise Declined(node, f"{node.latex} has another number of arguments elsewhere")
    context.record.untied[label] = None
    return (
        name(label, Fn(takes, gives))(*map(fitted, values, takes)) if takes else name(label, gives)
    )
