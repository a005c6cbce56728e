"""What every reader demands of a term, whatever it was read from."""

from numerics.errors import InputError
from numerics.terms import BINDERS, RELATIONS, Op, Sort, Term, infinite_sign

DEEPEST_NESTING = 100
LARGEST_TERM = 20_000

_CONNECTIVES = (Op.AND, Op.OR, Op.NOT)
_RANGES = (Op.LIMIT, Op.INTEGRAL, Op.SUM, Op.ROOT)


def wellformed(term: Term, *, statement: bool) -> Term:
    """Return the term if it is a statement, or else a number, as asked."""
    if term.size > LARGEST_TERM:
        raise InputError(f"the formula has more than {LARGEST_TERM} parts, which is the limit")
    _check(term, statement, 0)
    return term


def _check(term: Term, statement: bool, depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise InputError(f"the formula is nested more than {DEEPEST_NESTING} deep, the limit")
    if term.op is Op.FUNCTION:
        _check(term.args[0], statement, depth)
        return
    if (term.sort is Sort.TRUTH) != statement:
        raise InputError(
            "a statement such as `x > 0` is needed where there is only an expression"
            if statement
            else "a statement stands where a number is needed"
        )
    if term.op is Op.INFINITY:
        raise InputError("oo is no number: it may be the end of a range, or one side of a relation")
    if term.op in BINDERS:
        _check_variable(term)
    for position, arg in enumerate(term.args):
        may_be_infinite = term.op in RELATIONS or (term.op in _RANGES and position > 0)
        if not (may_be_infinite and infinite_sign(arg)):
            _check(arg, term.op in (*_CONNECTIVES, Op.EXISTS), depth + 1)


def _check_variable(term: Term) -> None:
    fn = term.args[0]
    sequence = term.op is Op.LIMIT and infinite_sign(term.args[1])
    if fn.value is Sort.INTEGER and term.op is not Op.SUM and not sequence:
        raise InputError(f"{term.op} needs a real variable here, but {fn.hint} is an integer")
