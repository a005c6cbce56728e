"""The operators, each with its signature and its domain."""

from collections.abc import Callable, Hashable, Sequence
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from numerics.terms.sorts import (
    LEARNING,
    NUMBERS,
    Array,
    Fn,
    IllSorted,
    Sort,
    Tuple,
    Type,
    fits,
    product_sort,
    sum_sort,
)


class Op(StrEnum):
    """The values are words of the plain syntax, so they must outlive a renaming."""

    NUMBER = "number"
    NAME = "name"
    BOUND = "bound"
    PI = "pi"
    INFINITY = "infinity"
    NAMED = "named"  # (definition, *shown arguments): means its definition, prints as its label
    FUNCTION = "function"  # (body); the value is the type of the variable that it binds

    ADD = "add"
    NEG = "neg"
    MUL = "mul"
    DIV = "div"
    POW = "pow"
    INTEGER_POW = "integer_pow"  # integer-typed as written, so the base may be negative
    EXP = "exp"
    LOG = "log"
    SQRT = "sqrt"
    ABS = "abs"
    MAX = "max"
    MIN = "min"
    FLOOR = "floor"
    CEIL = "ceil"
    FACTORIAL = "factorial"
    BINOMIAL = "binomial"
    SIN = "sin"
    COS = "cos"
    TAN = "tan"
    ATAN = "atan"
    SINH = "sinh"
    COSH = "cosh"
    TANH = "tanh"
    ASIN = "asin"
    ACOS = "acos"
    ERF = "erf"
    GAMMA = "Gamma"
    BETA = "Beta"  # Γ(a) Γ(b) / Γ(a + b), which is 0 at a pole of the divisor

    DIFF = "diff"  # (function, point)
    LIMIT = "limit"  # (function, point); the value is the side: -1, +1, or 0 for both
    INTEGRAL = "integral"  # (function, lower, upper), as are the next two
    SUM = "sum"
    ROOT = "root"

    SYMBOL = "symbol"  # the value is its name, one of `sorts.SYMBOLS`

    APPLY = "application"  # (name of a function, *arguments)
    TABLE = "table"  # (index, default, *the values at 0, 1, ...)
    TUPLE = "tuple"  # several bodies under one variable
    CASES = "cases"  # (condition, value if it holds, value otherwise)
    PRODUCT = "product"  # (function, first, last), as is the next
    MAXIMUM = "maximum"
    SUPREMUM = "supremum"  # (function) of the tuple (value, the condition on its variable)

    ARRAY = "array"  # (*entries by rows); the value is its type, as for the next three
    ZEROS = "zeros"
    IDENTITY = "eye"
    FIT = "fit"  # (array), where its dimensions are those of the type
    ENTRY = "entry"  # (array, *indices), which count from 1
    TRANSPOSE = "transpose"
    MATMUL = "matmul"  # a row times a column is a number
    TRACE = "trace"
    DET = "det"
    INVERSE = "inv"
    NORM = "norm2"  # the root of the sum of the squared entries
    OPERATOR_NORM = "opnorm"
    GRADIENT = "grad"  # (function, point)
    EQUAL = "equal"  # of arrays
    SEMIDEFINITE = "semidefinite"  # symmetric, and positive semidefinite
    DEFINITE = "definite"

    MEAN = "E"  # (function of the outcome)
    CONDITIONAL = "E_given"  # (function, outcome) of the tuple (value, *what is given)
    INDEPENDENT = "independent"  # (function) of a tuple, whose members are mutually independent

    LT = "lt"
    LE = "le"
    GT = "gt"
    GE = "ge"
    EQ = "eq"
    NE = "ne"
    AND = "and"
    OR = "or"
    NOT = "not"
    EXISTS = "exists"
    FORALL = "forall"
    DEFINED = "defined"  # (term): it has a value

    # No reader builds the rest: they are how the kernel speaks about having a value.
    SOME = "some"  # (function): like EXISTS, for a body that is true or false everywhere
    DIVERGES = "diverges"  # (limit, +oo or -oo)


RELATIONS = frozenset({Op.LT, Op.LE, Op.GT, Op.GE, Op.EQ, Op.NE})
ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE)
MIRRORED = {Op.LT: Op.GT, Op.LE: Op.GE, Op.GT: Op.LT, Op.GE: Op.LE}  # with its sides exchanged
DENIAL = {Op.LT: Op.GE, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT}
DEFINITENESS = (Op.SEMIDEFINITE, Op.DEFINITE)
RANGED = (Op.SUM, Op.PRODUCT, Op.MAXIMUM)  # from a first index to a last
POWERS = frozenset({Op.POW, Op.INTEGER_POW})
BINDERS = frozenset({Op.DIFF, Op.LIMIT, Op.INTEGRAL, Op.SUM, Op.ROOT})  # those of the calculus
QUANTIFIERS = frozenset({Op.EXISTS, Op.FORALL})

# The signs of (left - right) at which each relation holds.
HOLDS_AT = {
    Op.LT: (-1,),
    Op.LE: (-1, 0),
    Op.GT: (1,),
    Op.GE: (0, 1),
    Op.EQ: (0,),
    Op.NE: (-1, 1),
}


class Need(Enum):
    """What an operator asks of one argument, if it is to have a value."""

    NONZERO = auto()
    POSITIVE = auto()
    NONNEGATIVE = auto()
    NATURAL = auto()
    NO_POLE = auto()  # its cosine is not 0
    A_SINE = auto()  # from -1 to 1
    REGULAR = auto()  # none of 0, -1, -2, ...
    INVERTIBLE = auto()
    AN_INDEX = auto()  # of the array that is the first argument
    FITTING = auto()  # it has the dimensions of the result
    A_BASE = auto()  # for the exponent that is the next argument
    EACH_TERM = auto()  # the function has a value throughout its range
    SOME_TERM = auto()  # and that range is not empty
    ANALYSIS = auto()  # no formula says where: a limit, a derivative or a bound must exist


class Application(NamedTuple):
    """What a signature sees. A function counts by its body."""

    types: Sequence[Type]
    value: Hashable
    variable: Type | None  # of the function that is the first argument


class Operator(NamedTuple):
    signature: Callable[[Application], Type | None]  # None if it does not take these
    arity: int | None = 1  # None for any number
    needs: tuple[tuple[int, Need], ...] = ()  # by the argument's place
    binds: bool = False  # the first argument is a function
    is_typed: bool = False  # the rules for numbers know nothing of it


def _when(condition: object, result: Type | None) -> Type | None:
    return result if condition else None


def _are_numbers(types: Sequence[Type]) -> bool:
    return NUMBERS.issuperset(types)


def _numeric(result: Type) -> Callable[[Application], Type | None]:
    return lambda node: _when(_are_numbers(node.types), result)


def _logical(node: Application) -> Type | None:
    return _when(all(sort is Sort.TRUTH for sort in node.types), Sort.TRUTH)


def _common(types: Sequence[Type]) -> Type | None:
    if _are_numbers(types):
        return Sort.REAL if Sort.REAL in types else Sort.INTEGER
    return _when(len(set(types)) == 1, types[0])


def _linear(sort: Type) -> Type | None:
    """Of a sum or a mean of these."""
    return Sort.REAL if sort in NUMBERS else _when(isinstance(sort, Array), sort)


def _added(node: Application) -> Type | None:
    is_of_a_problem = not LEARNING.isdisjoint(node.types)
    if is_of_a_problem or Sort.TRUTH in node.types:
        return sum_sort(list(node.types)) if is_of_a_problem else None
    sort = _common(node.types)
    return _when(sort and _linear(sort), sort)


def _multiplied(node: Application) -> Type | None:
    others = [sort for sort in node.types if sort not in NUMBERS]
    if not LEARNING.isdisjoint(others):
        return product_sort(list(node.types))
    if others:
        return _when(len(others) == 1 and isinstance(others[0], Array), others[0])
    return _common(node.types)


def _divided(node: Application) -> Type | None:
    top, bottom = node.types
    return _multiplied(node._replace(types=(top, Sort.REAL))) if bottom in NUMBERS else None


def _of_a_number(node: Application) -> Type | None:
    return _when(node.variable in NUMBERS and _are_numbers(node.types), Sort.REAL)


def _summed(node: Application) -> Type | None:
    is_ranged = node.variable in NUMBERS and _are_numbers(node.types[1:])
    return _linear(node.types[0]) if is_ranged else None


def _over_a_range(node: Application) -> Type | None:
    return _when(node.variable is Sort.INTEGER and _are_numbers(node.types), Sort.REAL)


def _applied(node: Application) -> Type | None:
    head, *arguments = node.types
    if not isinstance(head, Fn) or len(arguments) != len(head.takes):
        return None
    return _when(all(map(fits, arguments, head.takes)), head.gives)


def _tabulated(node: Application) -> Type | None:
    index, *values = node.types
    return _common(values) if values and index in (Sort.INTEGER, Sort.OUTCOME) else None


def _chosen(node: Application) -> Type | None:
    condition, *values = node.types
    return _common(values) if condition is Sort.TRUTH and _linear(values[0]) else None


def _bounded(node: Application) -> Type | None:
    members = node.types[0].members if isinstance(node.types[0], Tuple) else ()
    is_pair = len(members) == 2 and members[0] in NUMBERS and members[1] is Sort.TRUTH
    return _when(is_pair and not isinstance(node.variable, Fn), Sort.REAL)


def _stated(
    condition: Callable[[Array, Sequence[Type]], bool],
) -> Callable[[Application], Type | None]:
    """For an operator whose value is its type."""

    def signature(node: Application) -> Type | None:
        sort = node.value
        return sort if isinstance(sort, Array) and condition(sort, node.types) else None

    return signature


def _is_filled(array: Array, entries: Sequence[Type]) -> bool:
    rows, columns = array.rows or 1, array.columns or 1
    is_literal = isinstance(rows, int) and isinstance(columns, int)
    return is_literal and int(rows) * int(columns) == len(entries) and _are_numbers(entries)


def _is_alike(array: Array, types: Sequence[Type]) -> bool:
    return isinstance(other := types[0], Array) and array.is_like(other)


def _of_an_array(
    result: Callable[[Array], Type], *, square: bool = False
) -> Callable[[Application], Type | None]:
    def signature(node: Application) -> Type | None:
        array = node.types[0]
        return (
            result(array) if isinstance(array, Array) and (array.is_square or not square) else None
        )

    return signature


def _indexed(node: Application) -> Type | None:
    sort, *indices = node.types
    is_counted = isinstance(sort, Array) and len(indices) == len(sort.dimensions)
    return _when(is_counted and all(index is Sort.INTEGER for index in indices), Sort.REAL)


def _composed(node: Application) -> Type | None:
    left, right = node.types
    if not (isinstance(left, Array) and isinstance(right, Array)) or left.columns != right.rows:
        return None
    return Array(left.rows, right.columns) if left.rows or right.columns else Sort.REAL


def _differentiated(node: Application) -> Type | None:
    value, point = node.types
    is_vector = isinstance(point, Array) and point is node.variable and point.is_column
    return _when(value in NUMBERS and is_vector, point)


def _equated(node: Application) -> Type | None:
    left, right = node.types
    return _when(isinstance(left, Array) and left is right, Sort.TRUTH)


def _averaged(node: Application) -> Type | None:
    return _linear(node.types[0]) if node.variable is Sort.OUTCOME else None


def _observed(node: Application) -> Sequence[Type]:
    """The types of two or more random quantities or events, or nothing."""
    members = node.types[0].members if isinstance(node.types[0], Tuple) else ()
    are_values = all(sort is Sort.TRUTH or _linear(sort) for sort in members)
    return members if node.variable is Sort.OUTCOME and members[1:] and are_values else ()


def _conditioned(node: Application) -> Type | None:
    members = _observed(node)
    return _linear(members[0]) if members and node.types[1] is Sort.OUTCOME else None


def _typed(
    signature: Callable[[Application], Type | None],
    arity: int | None = 1,
    *needs: tuple[int, Need],
    binds: bool = False,
) -> Operator:
    return Operator(signature, arity, needs, binds, is_typed=True)


_REAL, _TRUTH = _numeric(Sort.REAL), _numeric(Sort.TRUTH)
_EXISTS = ((0, Need.ANALYSIS),)
_OF_A_SQUARE = _of_an_array(lambda _: Sort.REAL, square=True)
_ORDERED = _of_an_array(lambda _: Sort.TRUTH, square=True)

# The leaves, and `NAMED`, `FUNCTION` and `SYMBOL`, have their types from their values.
OPERATORS: dict[Op, Operator] = {
    Op.PI: Operator(_REAL, 0),
    Op.INFINITY: Operator(_REAL, 0),
    Op.ADD: Operator(_added, None),
    Op.NEG: Operator(_added),
    Op.MUL: Operator(_multiplied, None),
    Op.DIV: Operator(_divided, 2, ((1, Need.NONZERO),)),
    **dict.fromkeys(POWERS, Operator(_REAL, 2, ((0, Need.A_BASE),))),
    Op.LOG: Operator(_REAL, 1, ((0, Need.POSITIVE),)),
    Op.SQRT: Operator(_REAL, 1, ((0, Need.NONNEGATIVE),)),
    Op.TAN: Operator(_REAL, 1, ((0, Need.NO_POLE),)),
    **dict.fromkeys((Op.EXP, Op.ABS, Op.SIN, Op.COS, Op.ATAN), Operator(_REAL)),
    **dict.fromkeys((Op.SINH, Op.COSH, Op.TANH, Op.ERF), Operator(_REAL)),
    **dict.fromkeys((Op.ASIN, Op.ACOS), Operator(_REAL, 1, ((0, Need.A_SINE),))),
    Op.GAMMA: Operator(_REAL, 1, ((0, Need.REGULAR),)),
    Op.BETA: Operator(_REAL, 2, ((0, Need.REGULAR), (1, Need.REGULAR))),
    **dict.fromkeys((Op.MAX, Op.MIN), Operator(_REAL, 2)),
    **dict.fromkeys((Op.FLOOR, Op.CEIL), Operator(_numeric(Sort.INTEGER))),
    Op.FACTORIAL: Operator(_REAL, 1, ((0, Need.NATURAL),)),
    Op.BINOMIAL: Operator(_REAL, 2, ((1, Need.NATURAL),)),
    **dict.fromkeys((Op.DIFF, Op.LIMIT), Operator(_of_a_number, 2, _EXISTS, binds=True)),
    **dict.fromkeys((Op.INTEGRAL, Op.ROOT), Operator(_of_a_number, 3, _EXISTS, binds=True)),
    Op.SUM: Operator(_summed, 3, ((0, Need.EACH_TERM),), binds=True),
    Op.APPLY: _typed(_applied, None),
    Op.TABLE: _typed(_tabulated, None),
    Op.TUPLE: _typed(lambda node: Tuple(tuple(node.types)), None),
    Op.CASES: _typed(_chosen, 3),
    Op.PRODUCT: _typed(_over_a_range, 3, (0, Need.EACH_TERM), binds=True),
    Op.MAXIMUM: _typed(_over_a_range, 3, (0, Need.SOME_TERM), binds=True),
    Op.SUPREMUM: _typed(_bounded, 1, *_EXISTS, binds=True),
    Op.ARRAY: _typed(_stated(_is_filled), None),
    Op.ZEROS: _typed(_stated(lambda array, _: True), 0),
    Op.IDENTITY: _typed(_stated(lambda array, _: array.is_square), 0),
    Op.FIT: _typed(_stated(_is_alike), 1, (0, Need.FITTING)),
    Op.ENTRY: _typed(_indexed, None, (0, Need.AN_INDEX)),
    Op.TRANSPOSE: _typed(_of_an_array(lambda array: Array(array.columns, array.rows))),
    Op.MATMUL: _typed(_composed, 2),
    Op.TRACE: _typed(_OF_A_SQUARE),
    Op.DET: _typed(_OF_A_SQUARE),
    Op.INVERSE: _typed(_of_an_array(lambda array: array, square=True), 1, (0, Need.INVERTIBLE)),
    **dict.fromkeys((Op.NORM, Op.OPERATOR_NORM), _typed(_of_an_array(lambda _: Sort.REAL))),
    Op.GRADIENT: _typed(_differentiated, 2, *_EXISTS, binds=True),
    Op.EQUAL: _typed(_equated, 2),
    **dict.fromkeys(DEFINITENESS, _typed(_ORDERED)),
    Op.MEAN: _typed(_averaged, 1, (0, Need.EACH_TERM), binds=True),
    Op.CONDITIONAL: _typed(_conditioned, 2, (0, Need.EACH_TERM), binds=True),
    Op.INDEPENDENT: _typed(
        lambda node: _when(_observed(node), Sort.TRUTH), 1, (0, Need.EACH_TERM), binds=True
    ),
    **dict.fromkeys(RELATIONS, Operator(_TRUTH, 2)),
    **dict.fromkeys((Op.AND, Op.OR), Operator(_logical, None)),
    Op.NOT: Operator(_logical),
    **dict.fromkeys((*QUANTIFIERS, Op.SOME), Operator(_logical, binds=True)),
    Op.DEFINED: Operator(lambda _: Sort.TRUTH),
    Op.DIVERGES: Operator(_TRUTH, 2),
}


def type_of(op: Op, node: Application) -> Type:
    operator = OPERATORS[op]
    counted = len(node.types) == operator.arity if operator.arity is not None else node.types
    if (counted or op in (Op.AND, Op.OR)) and operator.binds == (node.variable is not None):
        if (result := operator.signature(node)) is not None:
            return result
    if operator.signature is _logical:
        raise IllSorted("a statement such as `x > 0` is needed where there is only an expression")
    if Sort.TRUTH in node.types and not operator.is_typed:
        raise IllSorted("a statement stands where a number is needed")
    listed = ", ".join(map(str, node.types))
    if operator.is_typed or any(isinstance(sort, Array) for sort in node.types):
        raise IllSorted(f"{op} cannot take ({listed})")
    raise IllSorted(f"{op} takes numbers, not ({listed})")
