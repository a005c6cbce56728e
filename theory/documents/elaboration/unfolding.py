"""A defined name as its definition, where that can be put for it without changing its meaning."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from numerics.terms.tree import Op, Sort, Term
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.errors import Boundless, Declined, Misfit
from theory.documents.elaboration.labels import label_of
from theory.documents.elaboration.symbols import stem_of
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in
from theory.documents.syntax.tokens import written

_MOST_UNFOLDINGS = 400
_DERIVATIVES = (Shape.DERIVATIVE, Shape.GRADIENT)
_OPERATORS = (*_DERIVATIVES, Shape.INTEGRAL, Shape.LIMIT, Shape.SUM, Shape.BINDER)
_EXTREMA = ("sup", "inf")
_INTEGRANDS = frozenset({*"fghuvwy", r"\phi", r"\varphi", r"\psi", r"\rho"})


def unfolded(context: Elaborator, head: Node, arguments: Sequence[Term]) -> Term | None:
    """None if the name stands as it is. Then a failure may be for want of its definition."""
    stem = stem_of(head)
    if not (kin := [d for d in context.definitions if stem_of(d.head) == stem]):
        return None
    covering = [d for d in kin if d.covers(head, len(arguments), context.bound)]
    exact = [d for d in covering if d.head.spelling == head.spelling]
    definition = next(reversed(exact or covering), None)
    body = None if definition is None else context.definitions[definition]
    if definition is None or body is None or _may_be_a_special_case(definition, kin, head):
        if covering or stem in context.symbols.sequences:
            context.record.untied[label_of(head)] = None
        return None
    context.record.unfoldings += 1
    if definition in context.unfolding or context.record.unfoldings > _MOST_UNFOLDINGS:
        raise Declined(head, f"{head.latex} is defined through itself, or through too many others")
    own = dict(zip(definition.parameters, arguments, strict=True))
    if definition.index is not None and not exact:
        (index,) = context.symbols.indices(replace(head, above=())) or [head]
        own[definition.index] = context.number(index)
    shown = {x: value for x, value in context.bound.items() if x in texts(head.tokens) and exact}
    is_moved = context.is_moved or bool(_continuous_variables(context))
    inner = replace(context, unfolding=[*context.unfolding, definition], is_moved=is_moved)
    if definition.is_read and (remote := _remote_extrema(context, body)):
        inner = replace(inner, blurred={*context.blurred, *remote})
    try:
        _check_means(context, head, body, own)
        _check_operators(context, head, body, own.keys())
        shown |= _differentiated_in(context, body, definition)
        _check_capture(context, head, body, {*own, *shown}, definition)
        if is_moved:
            _hold_still(context, head, body, {*own, *shown})
        guesses = context.guesses_with(own.values())
        value = replace(inner, bound={**shown, **own}, guesses=guesses, varying=()).term(body)
    except Declined as refusal:
        if not definition.is_read and any(map(context.custom.may_be_infinite, body.walk())):
            raise Boundless(head, f"{head.latex} may be infinite") from None
        if isinstance(refusal, Misfit | Boundless) or context.unfolding or definition.declared:
            raise
        context.record.untied[label_of(head)] = None
        return None
    if context.custom.may_be_infinite(head):
        raise Boundless(head, f"{head.latex} may be infinite")
    if own or not context.is_closed(value):
        context.record.unfolded.setdefault(definition, None)
        return value
    abbreviation = Term(Op.NAMED, (value,), label_of(head))
    context.record.unfolded[definition] = abbreviation
    context.record.notation.setdefault(label_of(head), head.latex)
    return abbreviation


def _remote_extrema(context: Elaborator, body: Node) -> list[Node]:
    """Those of a definition whose insides the step does not touch. Only their values can matter."""
    parts = list(context.symbols.roots[0].walk())
    shown = {part.args[0].mark for part in parts if part.shape is Shape.CALL}
    if any(part.mark in _EXTREMA for part in parts):
        return []
    return [
        extremum
        for extremum in body.walk()
        if extremum.mark in _EXTREMA and extremum.shape is not Shape.NAME
        if shown.isdisjoint(x.args[0].mark for x in extremum.walk() if x.shape is Shape.CALL)
    ]


def _differentiated_in(context: Elaborator, body: Node, definition: Definition) -> dict[str, Term]:
    """In dy/dx, the x of the definition of y is the one that moves."""
    uses = (use.name.spelling for use in context.symbols.uses_in(body) if use.is_free)
    free = {*uses} - {*definition.parameters}
    variables = (x.spelling for x, shape in context.varying if shape in _DERIVATIVES)
    return {x: context.bound[x] for x in variables if x in free}


def _may_be_a_special_case(definition: Definition, kin: list[Definition], head: Node) -> bool:
    """As x_t may be x_0, which has a definition of its own."""
    special = [d.head for d in kin if d.index is None]
    return definition.index is not None and not all(
        written(own.below).isdigit() and written(head.below).isdigit() for own in special
    )


def _check_means(context: Elaborator, head: Node, body: Node, values: Mapping[str, Term]) -> None:
    """In σ(X) = √Var(X) the argument is a whole random variable, and not one of its values."""
    for mean in (part for part in body.walk() if part.shape is Shape.MOMENT):
        free = (use for use in context.symbols.uses_in(mean) if use.is_free)
        inside = {use.name.spelling for use in free if not use.is_applied}
        own = inside & values.keys()
        is_drawn = any(x.sort is Sort.OUTCOME for name in own for x in values[name].names)
        if own and (is_drawn or own == inside or any(map(is_capital, own))):
            raise Declined(head, f"{head.latex} takes a random variable")


def _check_operators(context: Elaborator, head: Node, body: Node, parameters: Set[str]) -> None:
    """In J(u) = ∫ u² dx the argument is a whole function, and not one of its values."""
    for operator in (part for part in body.walk() if part.shape in _OPERATORS and part.args):
        uses = [use for use in context.symbols.uses_in(operator) if use.bound]
        bare = {use.name.spelling for use in uses if use.is_free and not use.is_applied}
        own = {x for x in bare & parameters if x not in context.custom.integers}
        shows_its_variable = any(not use.is_free for use in uses)
        may_be_a_function = operator.shape is Shape.INTEGRAL and not own.isdisjoint(_INTEGRANDS)
        may_be_a_function |= any(
            use.name.spelling in own and context.custom.is_a_process(use.name) for use in uses
        )
        if own and (may_be_a_function or not shows_its_variable):
            raise Declined(head, f"{head.latex} may take a function")


def _continuous_variables(context: Elaborator) -> set[str]:
    return {x.spelling for x, shape in context.varying if shape not in (Shape.SUM, Shape.BINDER)}


def _hold_still(context: Elaborator, head: Node, body: Node, given: set[str]) -> None:
    """That the other names of a body are constants is a grant, since they may hide a variable."""
    custom, moving = context.custom, given | _continuous_variables(context)
    defined = {definition.head.spelling for definition in context.definitions}
    for use in context.symbols.uses_in(body):
        if use.is_free and not use.is_applied and use.name.spelling not in given | defined:
            if custom.may_move(use.name) or any(custom.may_follow(use.name, x) for x in moving):
                raise Declined(head, f"{use.name.latex} may vary in the definition of {head.latex}")
            context.grant(use.name, "constant")


def _check_capture(
    context: Elaborator, head: Node, body: Node, given: set[str], definition: Definition
) -> None:
    """The body may depend only on the variables that it is given, and must show how."""
    names = [use.name for use in context.symbols.uses_in(body) if use.is_free]
    others = [name for name in names if name.spelling not in given]
    moving = {*context.bound, *given}
    is_hidden = any(
        name.spelling in moving
        or (name.mark in definition.parameters and (name.below or name.above))
        or (not letters_in(name.tokens[:1]).isdisjoint(given) and name.mark not in given)
        or any(context.ties(stem_of(name), x, x) for x in moving - {*texts(name.tokens)})
        for name in others
    )
    # Whoever lists a function's arguments has named all that moves in it.
    are_steady = all(
        context.custom.is_steady(name, context.varying)
        or (definition.parameters and not context.custom.may_move(name))
        for name in others
    )
    if is_hidden or (_continuous_variables(context) and not are_steady):
        raise Declined(head, f"the definition of {head.latex} may depend on a bound variable")
