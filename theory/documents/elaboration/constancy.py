"""Names that are read as constants, though the author treats them as random."""

from numerics.terms.sorts import Sort
from numerics.terms.tree import Op, Term, open_function, unfold
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.declarations import is_random
from theory.documents.elaboration.errors import Conflict
from theory.documents.syntax.syntax import Node

_USUAL_CONSTANTS = ("a", "b", "c")
_USUALLY_RANDOM = (*"SUVWXYZ", r"\epsilon", r"\varepsilon", r"\xi", r"\zeta")


def check_mean(context: Elaborator, body: Term) -> None:
    """Nobody takes the mean of what has nothing random in it, except to state that law."""
    if not any(is_random(x.sort) for x in body.names):
        for name in _constants_in(context, body):
            if name.latex not in _USUAL_CONSTANTS:
                raise _undeclared(name)


def check_hypothesis(context: Elaborator, fact: Node, formula: Term) -> None:
    """Read with a constant S, the equation S = X + Y would say that X + Y does not vary."""
    if context.symbols.has_a_mean:
        is_sure = formula.op is Op.FORALL and formula.args[0].value is Sort.OUTCOME
        if is_sure and fact.mark == "optimal":
            _check_definition(context, context.term(fact.args[0]))
        _check(context, unfold(formula), None)


def _check(context: Elaborator, formula: Term, outcome: Term | None) -> None:
    if formula.op is Op.FORALL:
        x, body = open_function(formula.args[0])
        _check(context, body, x if x.sort is Sort.OUTCOME else outcome)
    elif formula.op in (Op.AND, Op.OR):
        for part in formula.args:
            _check(context, part, outcome)
    elif formula.op in (Op.EQ, Op.EQUAL):
        _check_equation(context, formula, outcome)


def _check_equation(context: Elaborator, equation: Term, outcome: Term | None) -> None:
    left, right = equation.args
    if outcome not in equation.names:
        return
    if outcome not in left.names:
        _check_definition(context, left)
    if left.op is Op.CONDITIONAL:  # a conditional mean may well be constant
        return
    key = context.symbols.key
    averaged = {key(use.name) for use in context.symbols.uses if use.is_averaged}
    for side in (left, right):
        for name in _constants_in(context, side):
            is_suspect = name.mark in _USUALLY_RANDOM and context.declarations.of(name) is None
            if is_suspect or (outcome not in side.names and key(name) in averaged):
                raise _undeclared(name)


def _check_definition(context: Elaborator, subject: Term) -> None:
    if subject.op in (Op.NAME, Op.APPLY):
        head = subject.args[0] if subject.args else subject
        name = context.record.symbols.get(head)
        if name and not is_random(head.sort) and name.spelling not in context.custom.constants:
            raise _undeclared(name)


def _constants_in(context: Elaborator, term: Term) -> list[Node]:
    symbols, stated = context.record.symbols.items(), context.custom.constants
    own = (name for x, name in symbols if x in term.names and not is_random(x.sort))
    return [x for x in own if x.spelling not in {*stated, *context.custom.integers}]


def _undeclared(name: Node) -> Conflict:
    return Conflict(name, f"{name.latex} is used as a random quantity, but not declared as one")
