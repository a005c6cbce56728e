"""Elaborating events, probabilities, means, variances and covariances."""

import re
from collections.abc import Callable
from dataclasses import replace

from numerics.terms import definitions as notions
from numerics.terms.sorts import Sort
from numerics.terms.tree import TRUE, Op, Term, all_of, call, fresh_name, function, negation
from theory.documents.elaboration.arrays import is_array, is_column, times
from theory.documents.elaboration.constancy import check_mean
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.declarations import EVENT
from theory.documents.elaboration.errors import Declined, Misfit
from theory.documents.elaboration.labels import spelt
from theory.documents.elaboration.measures import conditions_of, measure_of
from theory.documents.elaboration.names import declared, event_named
from theory.documents.elaboration.unknowns import as_spelt, may_be_no_chance, moving_in, unknown
from theory.documents.syntax.brackets import split
from theory.documents.syntax.natures import Topic
from theory.documents.syntax.operators import is_event
from theory.documents.syntax.survey import sketches
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in, root_letter
from theory.documents.syntax.tokens import written
from theory.documents.syntax.vocabulary import INDICATORS

_A_TIME = re.compile(r"[tk]([-+]1)?")
_DRAWS = (r"\sim", r"\gets", r"\leftarrow")
_VARIABLES = re.compile(r"(\\mathbf\{)?[T-Z]\}?|\\mathcal\{[FGH]\}")


def random(context: Elaborator, node: Node) -> Term:
    """As a function of the outcome."""
    w = fresh_name(Sort.OUTCOME, "w")
    return function(w, replace(context, outcome=w, is_averaged=True, is_assumed=False).term(node))


def event(context: Elaborator, node: Node) -> Term:
    if not node.args:
        return TRUE
    name = node.args[0]
    is_plain = context.is_averaged and is_event(node.tokens)
    if name.shape is not Shape.NAME:
        if not context.custom.is_complete and (is_plain or _is_about_sets(context)):
            return as_spelt(context, node, Sort.TRUTH)
        raise Declined(node, f"{node.latex} is not read as an event")
    own = declared(context, name)
    if own is None and (barred := re.fullmatch(r"\\bar\{(.*)\}", name.mark)):
        if declared(context, plain := replace(name, mark=barred[1])) is EVENT:
            return negation(event_named(context, plain, EVENT))
    if own is not EVENT and (own is not None or not _may_be_an_event(context, name)):
        raise Declined(node, f"{node.latex} is not declared as an event")
    if own is None:
        context.record.untied[name.latex] = None
    return event_named(context, name, EVENT)


def _may_be_an_event(context: Elaborator, name: Node) -> bool:
    is_defined = any(d.head.mark == name.mark for d in context.definitions)
    if context.custom.is_complete or is_defined:
        return False
    if context.symbols.has_a_mean:
        return context.is_averaged and bool(re.fullmatch(r"[A-E]|\\mathcal\{[A-E]\}", name.mark))
    return is_capital(name.mark) and _is_about_sets(context)


def _is_about_sets(context: Elaborator) -> bool:
    """Any sets do as events, unless a bar may be a closure, or Ω only one of them."""
    marks = {token.text for root in context.symbols.roots for token in root.tokens}
    return not context.symbols.has_a_mean and marks.isdisjoint((r"\bar", r"\Omega", *INDICATORS))


def indicator(context: Elaborator, node: Node) -> Term:
    return notions.indicator(replace(context, is_assumed=False).term(node.args[0]))


def moment(context: Elaborator, node: Node) -> Term:
    measures, count = context.custom.measures, 2 if node.mark == "Cov" else 1
    if may_be_no_chance(context, node):
        raise Declined(node, "the text gives P another meaning")
    if context.custom.may_be_infinite(node):
        raise Declined(node, f"the text says that {node.latex} may not exist")
    if measures is not None and measures.are_several and node.below:
        return _under_its_own_measure(context, node)
    if measures is not None and measures.shared_condition:
        moves = any(letters_in(x.tokens) & {*context.bound} for x in conditions_of(node))
        if moves or measure_of(node) != measures.shared_condition:
            raise Declined(node, "this mean is under another condition than those of the step")
        context.record.untied[spelt(node.tokens)] = None
        node = replace(node, args=node.args[:count])
    if measures is None or not measures.are_several:
        _note_measure(context, node)
    bodies = [random(context, arg) for arg in node.args[:count]]
    given = [_given(context, arg) for arg in node.args[count:]]
    values = [body.args[0] for body in bodies]
    for value in values:
        check_mean(context, value)
    if node.mark == "P" and not given:
        return notions.probability(bodies[0])
    if node.mark not in ("P", "E") and not all(is_column(x) or not is_array(x) for x in values):
        raise Misfit(node, f"{node.latex} is not read for these arrays")
    if node.mark != "P" and values[0].sort is Sort.TRUTH:
        raise Misfit(node, "an event stands where a quantity is needed")
    if not given:
        if node.mark == "E":
            return call(Op.MEAN, bodies[0])
        return notions.covariance(*bodies) if bodies[1:] else notions.variance(bodies[0])
    return _conditional(context, node, bodies, given)


def _under_its_own_measure(context: Elaborator, node: Node) -> Term:
    """Any such mean is a conditional one, weighted by a density. That of a past has none."""
    is_of_a_past = _A_TIME.fullmatch(written(node.below)) is not None
    if is_of_a_past and context.custom.has_spoken_of(Topic.OTHER_MEANS):
        raise Declined(node, "the subscript of this mean is not read")
    drawn = split(node.below, _DRAWS)[0]
    moves_an_index = not is_of_a_past and any(
        own.name.spelling in {*context.bound, *context.custom.integers} and own.owner is None
        for part in sketches(drawn)
        for own in context.symbols.uses_in(part)
    )
    if node.mark != "E" or node.args[1:] or moves_an_index:
        raise Declined(node, "the subscript of this mean is not read")
    body, moving = random(context, node.args[0]), moving_in(context, Node(Shape.OPAQUE, node.below))
    check_mean(context, body.args[0])
    if body.args[0].sort is Sort.TRUTH:
        raise Misfit(node, "an event stands where a quantity is needed")

    def of_the_measure(word: str) -> Term:
        label, values = f"{word}({spelt(node.below)})", [context.bound[x] for x in moving]

        def at(w: Term) -> Term:
            own = [*values, w]
            return unknown(context, node, label, own, Sort.REAL, tuple(moving), are_variables=True)

        return notions.bound(Sort.OUTCOME, at, "w")

    def mean(quantity: Callable[[Term], Term]) -> Term:
        return notions.conditional_mean(quantity, [of_the_measure("rest")], context.outcome)

    if is_of_a_past:
        return mean(body)
    density = of_the_measure("density")
    weighted = mean(lambda w: times([call(Op.EXP, density(w)), body(w)]))
    return weighted / mean(lambda w: call(Op.EXP, density(w)))


def _note_measure(context: Elaborator, node: Node) -> None:
    """Means under one subscript are means on one space. Those under any other are not read."""
    if context.custom.is_complete and (node.below or not context.declarations.has_chance):
        raise Declined(node, "nothing here is declared to be random")
    outside = {use.name.mark for use in context.symbols.uses if not use.is_averaged}
    letters = letters_in(node.below)
    drawn = letters_in(split(node.below, _DRAWS)[0])
    is_also_free = not drawn.isdisjoint(map(root_letter, outside - {*"tkn"}))
    if (
        spelt(node.below) != context.symbols.measure
        or not letters.isdisjoint(context.bound)
        or is_also_free
    ):
        raise Declined(node, "the subscript of this mean is not read")
    if node.below:
        context.record.untied[spelt(node.tokens)] = None


def _given(context: Elaborator, node: Node) -> Term:
    """A name may be an event or a quantity, whichever the parser took it for."""
    name = node.args[0] if node.shape is Shape.EVENT and node.args else node
    if name.shape is Shape.NAME:
        own = declared(context, name)
        is_a_variable = own is not EVENT if own else _VARIABLES.fullmatch(name.mark)
        node = name if is_a_variable else Node(Shape.EVENT, name.tokens, (name,))
    elif node.op is Op.EQ or (
        node.shape in (Shape.OPERATION, Shape.CALL) and context.is_untyped(random(context, node))
    ):
        raise Declined(node, "this condition may have probability 0, or be an event")
    given = random(context, node)
    if not given.args[0].loose:
        raise Declined(node, f"{node.latex} is not declared to be random")
    return given


def _conditional(context: Elaborator, node: Node, bodies: list[Term], given: list[Term]) -> Term:
    events = [own for own in given if own.args[0].sort is Sort.TRUTH]
    if events and len(events) < len(given):
        raise Declined(node, "a condition on both an event and a quantity is not read")
    happens = notions.bound(Sort.OUTCOME, lambda w: all_of(*(own(w) for own in events)), "w")

    def mean(body: Callable[[Term], Term], outcome: Term) -> Term:
        if not events:
            return notions.conditional_mean(body, given, outcome)
        inside = notions.mean(lambda w: times([notions.indicator(happens(w)), body(w)]))
        return inside / notions.probability(happens)

    def product(w: Term) -> Term:
        u, v = (x(w) - mean(x, w) for x in (bodies[0], bodies[-1]))
        return u @ v.T if is_array(u) else u * v

    if node.mark == "P" and events:
        both = notions.bound(Sort.OUTCOME, lambda w: all_of(bodies[0](w), happens(w)), "w")
        return notions.probability(both) / notions.probability(happens)
    if node.mark == "P":
        return mean(lambda w: notions.indicator(bodies[0](w)), context.outcome)
    return mean(bodies[0] if node.mark == "E" else product, context.outcome)
