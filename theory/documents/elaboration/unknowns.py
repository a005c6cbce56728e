"""What is not understood in a step of a document, as a function of all that may vary in it."""

from collections.abc import Sequence
from functools import lru_cache

from numerics.terms import definitions as notions
from numerics.terms.sorts import NUMBERS, Fn, Sort, Type
from numerics.terms.tree import Op, Term, call, name
from theory.documents.elaboration.arrays import fitted, kind_of
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.errors import Declined
from theory.documents.elaboration.inference import Guise
from theory.documents.elaboration.labels import as_an_operand, spelt
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.labels import symbol_label
from theory.documents.syntax.natures import Topic
from theory.documents.syntax.operators import is_event
from theory.documents.syntax.syntax import (
    ANY_LETTER,
    Node,
    Shape,
    is_capital,
    root_letter,
)
from theory.documents.syntax.tokens import Kind
from theory.documents.syntax.vocabulary import ALL_RELATIONS

_DISCRETE = (Shape.SUM, Shape.BINDER)
_NUMBER_FIRST = (Guise.NUMBER, Guise.COLUMN, Guise.MATRIX)


def opaque(context: Elaborator, node: Node) -> Term:
    """It is an array if it may be one and that fits, so that it commutes with no other."""
    if context.custom.is_complete or node.mark == "dots":
        raise Declined(node, f"{node.latex} is not read")
    if node.mark == "indicator":
        context.record.coined.append("indicator")
        return notions.indicator(as_spelt(context, node, Sort.TRUTH))
    if node.shape is Shape.NORM or (node.op is Op.ABS and not _may_be_a_determinant(node)):
        context.record.coined.append("abs")
        return call(Op.ABS, as_spelt(context, node, Sort.REAL))
    is_a_chance = node.shape is Shape.MOMENT and node.mark == "P" and is_event(node.args[0].tokens)
    if is_a_chance and may_be_no_chance(context, node):
        return as_spelt(context, node, Sort.REAL)
    if is_a_chance or node.mark == "probability":
        context.record.coined.append("min")
        return call(Op.MIN, call(Op.ABS, as_spelt(context, node, Sort.REAL)), 1)
    if node.is_a_number:
        return as_spelt(context, node, Sort.REAL)
    if node.shape is Shape.NAME:
        forms = context.custom.forms(node, is_applied=False)
        return as_spelt(context, node, context.typing.type_of((node.family, *forms), forms))
    is_shapeless = node.mark == "array" or context.custom.may_be_an_array(node)
    forms = _NUMBER_FIRST[::-1] if is_shapeless else _NUMBER_FIRST
    if node in context.blurred and context.custom.may_be_complex(node):
        forms = forms[:-1]
    term = as_spelt(context, node, context.typing.type_of((_meaning(node), *forms), forms))
    if is_shapeless:
        context.record.shapeless.add(term)
    return term


def _may_be_a_determinant(bars: Node) -> bool:
    letters = (token.text for token in bars.tokens if token.kind is not Kind.CHARACTER)
    return any(
        (is_capital(x) and not x.startswith(r"\mathcal"))
        or x in (r"\nabla", r"\partial")
        or x.endswith("matrix")
        for x in letters
    )


@lru_cache(maxsize=1 << 10)
def _meaning(node: Node) -> object:
    """Some parts have the tokens of the whole that they are in."""
    return node.shape, node.op, tuple(spelt(part.tokens) for part in (node, *node.args))


def moving_in(context: Elaborator, node: Node) -> list[str]:
    """The spellings of the bound variables that it has, or may depend on."""
    if not context.bound:
        return []
    letters, texts = node.letters, {token.text for token in node.tokens}
    stems = [symbol_label(text) + end for text in texts for end in ("", "_")]
    continuous = {x.spelling for x, shape in context.varying if shape not in _DISCRETE}
    return sorted(
        x
        for x in context.bound
        if not letters.isdisjoint({root_letter(x), ANY_LETTER})
        or "_" in x
        or "^" in x
        or x in continuous
        or any(context.ties(stem, symbol_label(x), x) for stem in stems)
    )


def as_spelt(context: Elaborator, node: Node, gives: Type) -> Term:
    moving = moving_in(context, node)
    values = [context.bound[x] for x in moving]
    if context.symbols.has_a_mean or context.declarations.has_chance or node.shape is Shape.EVENT:
        values.append(context.outcome)
    meaning = _meaning(node), tuple(moving)
    return unknown(
        context, node, as_an_operand(node)[0], values, gives, meaning, are_variables=True
    )


def unknown(
    context: Elaborator,
    node: Node,
    text: str,
    arguments: Sequence[Term],
    gives: Type,
    meaning: object = None,
    *,
    are_variables: bool = False,
) -> Term:
    """An operator of which only its arguments are known."""
    sorts = tuple(Sort.REAL if x.sort in NUMBERS else x.sort for x in arguments)
    if are_variables:  # an index stays an integer
        sorts = tuple(x.sort for x in arguments)
    kinds = ((kind_of(own), own is Sort.INTEGER) for own in (*sorts, gives))
    label = context.record.label(text, (meaning, *kinds))
    takes = context.record.domains.setdefault(label, sorts)
    context.record.untied[label] = None
    own, latex = as_an_operand(node)
    if text == own:
        context.record.notation.setdefault(label, latex)
    if takes or text != own:
        context.record.coined.append(label)
    if not takes:
        return name(label, gives)
    return name(label, Fn(takes, gives))(*map(fitted, arguments, takes))


def may_be_no_chance(context: Elaborator, node: Node) -> bool:
    """As P(A) is none for a polynomial P. P(X > 0) can be nothing else."""
    if node.tokens[0].text != "P" or not ALL_RELATIONS.isdisjoint(texts(node.tokens)):
        return False
    is_known = context.custom.is_complete or context.custom.has_spoken_of(Topic.CHANCES)
    return not is_known or context.custom.has_spoken_of(Topic.OTHER_CHANCES)
