"""Names that are read as constants, though the author treats them as random."""

from numerics.sorts import Sort
from numerics.terms import Op, Term, open_function, unfold
from theory.documents.elaboration.context import Context
from theory.documents.elaboration.declarations import is_random
from theory.documents.elaboration.errors import Conflict
from theory.latex.syntax import Node

_USUAL_CONSTANTS = ("a", "b", "c")


def check_mean(context: Context, body: Term) -> None:
    """Nobody takes the mean of what has nothing random in it, except to state that law."""
    if not any(is_random(x.sort) for x in body.names):
        for name in _constants_in(context, body):
            if name.latex not in _USUAL_CONSTANTS:
                raise _undeclared(name)


def check_hypothesis(context: Context, formula: Term) -> None:
    """Read with a constant S, the equation S = X + Y would say that X + Y does not vary."""
    if context.symbols.has_a_mean:
        _check(context, unfold(formula), None)


def _check(context: Context, formula: Term, outcome: Term | None) -> None:
    if formula.op is Op.FORALL:
        x, body = open_function(formula.args[0])
        _check(context, body, x if x.sort is Sort.OUTCOME else outcome)
    elif formula.op in (Op.AND, Op.OR):
        for part in formula.args:
            _check(context, part, outcome)
    elif formula.op in (Op.EQ, Op.EQUAL):
        left, right = formula.args
        if outcome in right.names and outcome not in left.names:
            is_lone = left.op in (Op.NAME, Op.APPLY)
            _check_side(context, left, is_defined=is_lone)
        elif outcome in left.names and outcome not in right.names and not _is_a_moment(left):
            _check_side(context, right, is_defined=False)


def _is_a_moment(term: Term) -> bool:
    return term.op is Op.CONDITIONAL


def _check_side(context: Context, side: Term, *, is_defined: bool) -> None:
    key = context.symbols.key
    averaged = {key(use.name) for use in context.symbols.uses if use.is_averaged}
    for name in _constants_in(context, side):
        if is_defined or key(name) in averaged:
            raise _undeclared(name)


def _constants_in(context: Context, term: Term) -> list[Node]:
    symbols, stated = context.record.symbols.items(), context.custom.constants
    own = (name for x, name in symbols if x in term.names and not is_random(x.sort))
    return [x for x in own if x.spelling not in {*stated, *context.custom.integers}]


def _undeclared(name: Node) -> Conflict:
    return Conflict(name, f"{name.latex} is used as a random quantity, but not declared as one")
