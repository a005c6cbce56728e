"""What every reader demands of a term, whatever it was read from.

The operator table has seen to the types. What is left is where each kind of part may stand.
"""

from numerics.terms.errors import InputError
from numerics.terms.operators import OPERATORS
from numerics.terms.sorts import FUNCTION_SORTS, NUMBERS, SYMBOLS, Fn, Tuple
from numerics.terms.tree import BINDERS, RELATIONS, Op, Sort, Term, infinite_sign

DEEPEST_NESTING = 100
LARGEST_TERM = 20_000
TOO_DEEP = f"the formula's operations are nested more than {DEEPEST_NESTING} deep, the limit"

_RANGES = (Op.LIMIT, Op.INTEGRAL, Op.SUM, Op.PRODUCT, Op.ROOT)


def wellformed(term: Term, *, statement: bool) -> Term:
    """Return the term if it is a statement, or else is not, as asked."""
    if is_statement(within_limit(term)) != statement:
        raise InputError(
            "a statement such as `x > 0` is needed where there is only an expression"
            if statement
            else "a statement stands where a number is needed"
        )
    if statement and term.op is Op.FUNCTION:
        raise InputError("a function stands where a statement is needed")
    _check(term, 0)
    return term


def wellformed_value(term: Term) -> Term:
    """An expression, or a function, which may be an event."""
    if term.op is not Op.FUNCTION:
        return wellformed(term, statement=False)
    _check(within_limit(term), 0)
    return term


def within_limit(term: Term) -> Term:
    if term.size > LARGEST_TERM:
        raise InputError(f"the formula has more than {LARGEST_TERM} parts, which is the limit")
    return term


def is_statement(term: Term) -> bool:
    return (term.args[0] if term.op is Op.FUNCTION else term).sort is Sort.TRUTH


def check_places(term: Term) -> None:
    """A function, a function's name and a tuple each stand only where one is taken."""
    op = term.op
    if op is Op.FUNCTION and isinstance(term.value, Fn):
        raise InputError(f"{term.hint} is a function, and no variable can range over functions")
    for position, arg in enumerate(term.args[:1] if op is Op.NAMED else term.args):
        if isinstance(arg.sort, Fn) and (op, position) != (Op.APPLY, 0):
            raise InputError(f"{arg} is a function, and must be applied to something")
        if isinstance(arg.sort, Tuple) and op is not Op.FUNCTION:
            raise InputError("a tuple stands where a value is needed")
        takes_function = op is Op.FUNCTION or (position == 0 and _binds(term))
        if arg.sort is Sort.FUNCTION and not takes_function:
            raise InputError("a function stands where a value is needed")
    if op is not Op.FUNCTION and _binds(term) and term.args[0].value in FUNCTION_SORTS:
        raise InputError(f"{op} cannot range over functions")


def _binds(term: Term) -> bool:
    if term.op is Op.SYMBOL:
        return SYMBOLS[term.value][0].binds is not None
    return term.op in OPERATORS and OPERATORS[term.op].binds


def _check(term: Term, depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise InputError(TOO_DEEP)
    if term.op is Op.INFINITY:
        raise InputError("oo is no number: it may be the end of a range, or one side of a relation")
    check_places(term)
    if term.op in BINDERS:
        _check_variable(term)
    for position, arg in enumerate(term.args):
        may_be_infinite = term.op in RELATIONS or (term.op in _RANGES and position > 0)
        if not (may_be_infinite and infinite_sign(arg)):
            _check(arg, depth + (term.op is not Op.FUNCTION))


def _check_variable(term: Term) -> None:
    fn = term.args[0]
    if fn.value not in NUMBERS:
        raise InputError(f"{term.op} needs a number as its variable, but {fn.hint} is a {fn.value}")
    sequence = term.op is Op.LIMIT and infinite_sign(term.args[1])
    if fn.value is Sort.INTEGER and term.op is not Op.SUM and not sequence:
        raise InputError(f"{term.op} needs a real variable here, but {fn.hint} is an integer")
