"""What every reader demands of a term, whatever it was read from."""

from numerics.errors import InputError
from numerics.sorts import FUNCTION_SORTS, NUMBERS
from numerics.terms import BINDERS, QUANTIFIERS, RELATIONS, Op, Sort, Term, infinite_sign

DEEPEST_NESTING = 100
LARGEST_TERM = 20_000

_LOGIC = (Op.AND, Op.OR, Op.NOT, *QUANTIFIERS)
_RANGES = (Op.LIMIT, Op.INTEGRAL, Op.SUM, Op.ROOT)


def wellformed(term: Term, *, statement: bool) -> Term:
    """Return the term if it is a statement, or else is not, as asked."""
    if term.size > LARGEST_TERM:
        raise InputError(f"the formula has more than {LARGEST_TERM} parts, which is the limit")
    _check(term, statement, 0)
    return term


def is_statement(term: Term) -> bool:
    return (term.args[0] if term.op is Op.FUNCTION else term).sort is Sort.TRUTH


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
    if term.op in QUANTIFIERS and term.args[0].value in FUNCTION_SORTS:
        raise InputError(f"{term.op} cannot range over functions")
    if term.op in BINDERS:
        _check_variable(term)
    for position, arg in enumerate(term.args):
        may_be_infinite = term.op in RELATIONS or (term.op in _RANGES and position > 0)
        if not (may_be_infinite and infinite_sign(arg)):
            # A symbol's own signature has already seen to the sorts of its arguments.
            free = term.op in (Op.SYMBOL, Op.DEFINED, Op.NAMED)
            _check(arg, is_statement(arg) if free else term.op in _LOGIC, depth + 1)


def _check_variable(term: Term) -> None:
    fn = term.args[0]
    if fn.value not in NUMBERS:
        raise InputError(f"{term.op} needs a number as its variable, but {fn.hint} is a {fn.value}")
    sequence = term.op is Op.LIMIT and infinite_sign(term.args[1])
    if fn.value is Sort.INTEGER and term.op is not Op.SUM and not sequence:
        raise InputError(f"{term.op} needs a real variable here, but {fn.hint} is an integer")
