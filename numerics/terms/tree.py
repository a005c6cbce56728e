"""The immutable term tree. Building a term never simplifies it, so its domain survives.

Bound variables are de Bruijn indices under a `FUNCTION` node: terms that differ only in
the names of bound variables are equal, and substitution cannot capture.

No walk is an inner function that calls itself: each call would leave a cycle for the collector.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from operator import is_
from typing import Any, NoReturn

from flint import fmpq, fmpz

from numerics.terms import work
from numerics.terms.operators import BINDERS as BINDERS
from numerics.terms.operators import HOLDS_AT as HOLDS_AT
from numerics.terms.operators import OPERATORS, Application, type_of
from numerics.terms.operators import POWERS as POWERS
from numerics.terms.operators import QUANTIFIERS as QUANTIFIERS
from numerics.terms.operators import RELATIONS as RELATIONS
from numerics.terms.operators import Op as Op
from numerics.terms.sorts import (
    FUNCTION_SORTS,
    LEARNING,
    NUMBERS,
    Array,
    Dimension,
    Fn,
    IllSorted,
    Type,
    dimensions_in,
    fits,
    is_typed,
    symbol_sort,
    with_dimensions,
)
from numerics.terms.sorts import Sort as Sort

_RECENT: dict[Hashable, Term] = {}
_MOST_RECENT = 100_000
_NO_NAMES: frozenset[Term] = frozenset()
work.FORGETTERS.append(_RECENT.clear)
_BITS = {op: 1 << place for place, op in enumerate(Op)}
_SORTED_APART = frozenset(
    {Op.NAME, Op.BOUND, Op.NUMBER, Op.FUNCTION, Op.NAMED, Op.SYMBOL, Op.APPLY, Op.INTEGER_POW}
)
# Before Python 3.12, a member of an enum is slow to look up.
_NAME, _BOUND, _FUNCTION = Op.NAME, Op.BOUND, Op.FUNCTION
_TYPED = frozenset(op for op, operator in OPERATORS.items() if operator.is_typed)


class _Fields:
    """A term while it is being filled in, which `object.__setattr__` would make twice as slow."""

    __slots__ = (
        "__hash__",
        "_hash",
        "_operators",
        "args",
        "hint",
        "is_typed",
        "loose",
        "names",
        "op",
        "size",
        "sort",
        "value",
    )

    op: Op
    args: tuple[Term, ...]
    value: Any
    hint: str
    sort: Type  # INTEGER only if every value of the term is an integer
    is_typed: bool  # it holds an array, a function's name, an outcome or an operator for these
    names: frozenset[Term]  # the free names
    loose: int  # how many enclosing binders it needs
    size: int
    _hash: int
    _operators: int  # a bit for each that stands anywhere in it
    __hash__: Callable[[], int]  # a slot, which spares each look-up a call into Python


class Term(_Fields):
    """A node. `hint` is how it was spelt, and takes no part in equality."""

    __slots__ = ()
    __hash__ = _Fields.__hash__

    def __new__(
        cls, op: Op, args: tuple[Term, ...] = (), value: Hashable = None, hint: str = ""
    ) -> Term:
        return _term(op, args, value, hint)

    def __setattr__(self, field: str, value: object) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[type[Term], tuple[object, ...]]:
        return Term, (self.op, self.args, self.value, self.hint)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Term)
            and self._hash == other._hash
            and (self.op, self.value, self.args) == (other.op, other.value, other.args)
        )

    def __ne__(self, other: object) -> bool:
        return self is not other and (
            not isinstance(other, Term) or self._hash != other._hash or not self == other
        )

    def __bool__(self) -> NoReturn:
        raise TypeError("a term is not a Boolean; check the claim instead")

    def __repr__(self) -> str:
        from numerics.terms.plain_text import plain_text

        return plain_text(self)

    def __call__(self, point: Operand, *others: Operand) -> Term:
        """The body of this function at a point, or this name applied."""
        if isinstance(self.sort, Fn):
            return call(Op.APPLY, self, point, *others)
        if self.op is not Op.FUNCTION:
            raise TypeError(f"{self} is not a function")
        body = _open(self.args[0], as_term(point), 0)
        return body(*others) if others else body

    def __add__(self, other: Operand) -> Term:
        return _term(Op.ADD, (self, as_term(other)))

    def __radd__(self, other: Operand) -> Term:
        return as_term(other) + self

    def __neg__(self) -> Term:
        return _term(Op.NEG, (self,))

    def __sub__(self, other: Operand) -> Term:
        return self + -as_term(other)

    def __rsub__(self, other: Operand) -> Term:
        return as_term(other) - self

    def __mul__(self, other: Operand) -> Term:
        return _term(Op.MUL, (self, as_term(other)))

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __matmul__(self, other: Term) -> Term:
        return Term(Op.MATMUL, (self, other))

    def __truediv__(self, other: Operand) -> Term:
        return _term(Op.DIV, (self, as_term(other)))

    def __rtruediv__(self, other: Operand) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Operand) -> Term:
        exponent = as_term(other)
        return Term(Op.INTEGER_POW if _integer_typed(exponent) else Op.POW, (self, exponent))

    @property
    def T(self) -> Term:
        return Term(Op.TRANSPOSE, (self,))

    @property
    def label(self) -> str:
        """The text of a name."""
        return str(self.value[0])

    def has(self, *ops: Op) -> bool:
        """Whether one of them stands anywhere in it, if only inside a function."""
        return bool(self._operators & _bits_of(ops))

    def with_args(self, args: Iterable[Term]) -> Term:
        new = tuple(args)
        if len(new) != len(self.args):
            raise ValueError("a term keeps its number of arguments")
        return self if all(map(is_, new, self.args)) else _term(self.op, new, self.value, self.hint)


Operand = Term | int | fmpz | fmpq


@cache
def _bits_of(ops: tuple[Op, ...]) -> int:
    return sum({_BITS[op] for op in ops})


def _term(op: Op, args: tuple[Term, ...], value: Hashable = None, hint: str = "") -> Term:
    """Sharing recent terms lets nearly every comparison stop at identity."""
    work.TERMS.count += 1
    plain = (value.p, value.q) if type(value) is fmpq else value  # ten times as quick to hash
    if len(args) == 2:
        key: Hashable = (op, plain, hint, id(args[0]), id(args[1]))
    else:
        key = (op, plain, hint, *map(id, args))
    term = _RECENT.get(key)
    if term is None:
        if len(_RECENT) > _MOST_RECENT:
            _RECENT.clear()
        # Before Python 3.12, None's hash is its address. The order of a set would follow it.
        code = hash((op, args, 0 if plain is None else plain))
        term = _RECENT[key] = _new_term(op, args, value, hint, code)
    return term


def _new_term(op: Op, args: tuple[Term, ...], value: Any, hint: str, code: int) -> Term:
    work.NEW_TERMS.count += 1
    if len(args) == 2 and op not in _SORTED_APART and args[0].op is not _FUNCTION:  # as most are
        sort = _type_of(op, value, None, args[0].sort, args[1].sort)
    else:
        sort = _sort_of(op, args, value)
    names, size, operators = _NO_NAMES, 1, _BITS[op]
    loose = value[0] + 1 if op is _BOUND else 0
    typed = op in _TYPED or is_typed(value if op is _FUNCTION else sort)
    for arg in args:
        if not arg.names <= names:
            names = names | arg.names if names else arg.names
        if arg.loose > loose:
            loose = arg.loose
        typed |= arg.is_typed
        size += arg.size
        operators |= arg._operators
    new: Any = _Fields()
    new.op, new.args, new.value, new._operators = op, args, value, operators
    new.hint, new.sort, new.is_typed = hint, sort, typed
    new._hash, new.__hash__, new.size = code, code.__index__, size
    new.loose = loose - 1 if loose and op is _FUNCTION else loose
    new.names = frozenset({new}) if op is _NAME else names
    new.__class__ = Term
    term: Term = new
    return term


@lru_cache(maxsize=1 << 10)
def _type_of(op: Op, value: Hashable, variable: Type | None, *sorts: Type) -> Type:
    return type_of(op, Application(list(sorts), value, variable))


def _sort_of(op: Op, args: tuple[Term, ...], value: Any) -> Type:
    if op is _NAME or op is _BOUND:
        declared: Type = value[1]
        return declared
    if op is Op.NUMBER:
        return Sort.INTEGER if value.q == 1 else Sort.REAL
    if op is _FUNCTION:
        return Sort.FUNCTION
    if op is Op.NAMED:
        return args[0].sort
    variable = args[0].value if args and args[0].op is _FUNCTION else None
    sorts = [arg.sort for arg in args]
    if variable is not None:
        sorts[0] = args[0].args[0].sort
    if op is Op.SYMBOL:
        usual = symbol_sort(value, sorts, variable)
        return Sort.VECTOR if value == "apply" and is_symbol(args[0], "L") else usual
    if op is Op.APPLY and args and args[0].op is not Op.NAME:
        raise IllSorted("only a name can be applied")
    sort = _type_of(op, value, variable, *sorts)
    if op is Op.INTEGER_POW and sorts[0] is Sort.INTEGER and is_natural_literal(args[1]):
        return Sort.INTEGER
    return sort


def _integer_typed(term: Term) -> bool:
    """Wider than the integer sort by powers such as 2**n, which are whole only for n >= 0."""
    if term.op in (Op.ADD, Op.NEG, Op.MUL, Op.INTEGER_POW):
        return all(map(_integer_typed, term.args))
    if term.op is Op.NAMED:
        return _integer_typed(term.args[0])
    return term.sort is Sort.INTEGER


def is_natural_literal(term: Term) -> bool:
    return term.op is Op.NUMBER and term.value.q == 1 and bool(term.value >= 0)


def number(value: int | fmpz | fmpq, hint: str = "") -> Term:
    if type(value) is int and not hint:
        return _whole(value)
    return _term(Op.NUMBER, (), fmpq(value), "" if hint and hint == str(value) else hint)


@lru_cache(maxsize=1 << 10)
def _whole(value: int) -> Term:
    return _term(Op.NUMBER, (), fmpq(value))


def as_term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else number(operand)


def name(label: Hashable, sort: Type = Sort.REAL) -> Term:
    return _term(Op.NAME, (), (label, sort))


@dataclass(frozen=True, eq=False)
class _Unique:
    spelling: str
    serial: int = field(default_factory=lambda: len(_RECENT))  # each name adds to them

    def __hash__(self) -> int:
        """Not by its address, so that sets of names are in the same order on each run."""
        return self.serial

    def __str__(self) -> str:
        return self.spelling


def fresh_name(sort: Type = Sort.REAL, spelling: str = "x") -> Term:
    """A name that no other term can contain, however it is spelt."""
    return name(_Unique(spelling), sort)


def call(op: Op, *args: Operand) -> Term:
    terms: tuple[Any, ...] = args
    for arg in args:
        if type(arg) is not Term:
            terms = tuple(map(as_term, args))
            break
    return _term(op, terms)


def symbol(label: str, *args: Operand) -> Term:
    return Term(Op.SYMBOL, tuple(map(as_term, args)), label)


def relation(op: Op, left: Term, right: Term) -> Term:
    """As a reader takes it: an equation between variables says that they are the same."""
    if op in (Op.EQ, Op.NE) and fits(left.sort, Sort.VARIABLE):
        same = symbol("same", left, right)
        return same if op is Op.EQ else Term(Op.NOT, (same,))
    if op in (Op.EQ, Op.NE) and isinstance(left.sort, Array):
        equal = call(Op.EQUAL, left, right)
        return equal if op is Op.EQ else Term(Op.NOT, (equal,))
    return call(op, left, right)


def is_symbol(term: Term, *labels: str) -> bool:
    return term.op is Op.SYMBOL and term.value in labels


@lru_cache(maxsize=1 << 12)
def is_structured(*terms: Term) -> bool:
    """Whether the terms speak of a learning problem."""
    parts = subterms(*terms, inside_functions=True)
    return any(t.op is Op.SYMBOL or t.sort in LEARNING for t in parts)


def may_replace(term: Term, sort: Type) -> bool:
    """Whether a term can stand for a name of this sort, granted that an integer is whole."""
    if isinstance(sort, Fn) and term.op is Op.FUNCTION:
        for taken in sort.takes:
            if term.op is not Op.FUNCTION or term.value is not taken:
                return False
            term = term.args[0]
        return fits(term.sort, sort.gives)
    if sort in FUNCTION_SORTS and term.op is Op.FUNCTION:
        takes, gives = FUNCTION_SORTS[sort]
        return term.value is takes and fits(term.args[0].sort, gives)
    return term.sort in NUMBERS if sort in NUMBERS else fits(term.sort, sort)


def _binary(op: Op) -> Callable[[Operand, Operand], Term]:
    return lambda left, right: call(op, left, right)


lt, le, gt, ge, eq, ne = map(_binary, (Op.LT, Op.LE, Op.GT, Op.GE, Op.EQ, Op.NE))

ZERO, ONE = number(0), number(1)
PI = Term(Op.PI)
EULER = Term(Op.EXP, (ONE,))
INFINITY = Term(Op.INFINITY)
MINUS_INFINITY = -INFINITY
TRUE, FALSE = Term(Op.AND), Term(Op.OR)


def infinite_sign(term: Term) -> int:
    """+1 for oo, -1 for -oo, and 0 for any other term."""
    if term.op is Op.NEG:
        return -1 if term.args[0].op is Op.INFINITY else 0
    return 1 if term.op is Op.INFINITY else 0


def is_endless(term: Term) -> bool:
    """Whether it is an infinite sum or product: the limit of the partial ones."""
    return term.op in (Op.SUM, Op.PRODUCT) and any(map(infinite_sign, term.args[1:]))


def total(terms: Iterable[Term]) -> Term:
    kept = tuple([term for term in terms if term.args or term != ZERO])
    return _term(Op.ADD, kept) if len(kept) > 1 else kept[0] if kept else ZERO


def product(terms: Iterable[Term]) -> Term:
    kept = tuple([term for term in terms if term.args or term != ONE])
    return _term(Op.MUL, kept) if len(kept) > 1 else kept[0] if kept else ONE


def flatten(op: Op, *terms: Term) -> list[Term]:
    """The operands of a nest of `op`, in order."""
    found: list[Term] = []
    for term in terms:
        if term.op is op:
            found += flatten(op, *term.args)
        else:
            found.append(term)
    return found


def _connect(op: Op, formulas: Iterable[Term]) -> Term:
    parts = tuple(dict.fromkeys(flatten(op, *formulas)))
    return parts[0] if len(parts) == 1 else _term(op, parts)


def all_of(*formulas: Term) -> Term:
    return _connect(Op.AND, formulas)


def any_of(*formulas: Term) -> Term:
    return TRUE if TRUE in formulas else _connect(Op.OR, formulas)


def negation(formula: Term) -> Term:
    if not formula.args and formula in (TRUE, FALSE):
        return FALSE if formula == TRUE else TRUE
    return formula.args[0] if formula.op is Op.NOT else Term(Op.NOT, (formula,))


def implies(premise: Term, conclusion: Term) -> Term:
    return any_of(negation(premise), conclusion)


def function(variable: Term, body: Term) -> Term:
    """Bind a name: `function(x, body)(x) == body`."""
    bound = _bind(body, variable, 0) if variable in body.names else body
    return _term(Op.FUNCTION, (bound,), variable.sort, variable.label)


def _bind(term: Term, variable: Term, depth: int) -> Term:
    if term.op is _NAME:
        return _term(_BOUND, (), (depth, variable.sort))
    inner = depth + (term.op is _FUNCTION)
    args = [_bind(arg, variable, inner) if variable in arg.names else arg for arg in term.args]
    return _term(term.op, tuple(args), term.value, term.hint)


@lru_cache(maxsize=1 << 14)
def _open(term: Term, point: Term, depth: int) -> Term:
    if term.loose <= depth:
        return term
    if point.loose or term.loose > depth + 1:
        raise ValueError("open the outer function first")
    if term.op is _BOUND:
        return point
    inner = depth + (term.op is _FUNCTION)
    args = [_open(arg, point, inner) if arg.loose > inner else arg for arg in term.args]
    return _term(term.op, tuple(args), term.value, term.hint)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free names, all at once."""
    done = dict(values)
    names = frozenset(done)
    return term if names.isdisjoint(term.names) else _substituted(term, names, done)


def _substituted(term: Term, names: frozenset[Term], done: dict[Term, Term]) -> Term:
    if (new := done.get(term)) is None:
        args = [t if names.isdisjoint(t.names) else _substituted(t, names, done) for t in term.args]
        new = done[term] = term.with_args(args)
    return new


def open_function(fn: Term) -> tuple[Term, Term]:
    """A new name for a function's variable, and the body in terms of it."""
    x = fresh_name(fn.value, fn.hint)
    return x, fn(x)


def substitute_functions(term: Term, functions: Mapping[Term, Term]) -> Term:
    """Replace each call of one of these names by the body of its function."""
    if term.names.isdisjoint(functions):
        return term
    if term.op is Op.FUNCTION:
        x, body = open_function(term)
        return function(x, substitute_functions(body, functions))
    if is_symbol(term, "call") and term.args[0] in functions:
        return _called(functions[term.args[0]], substitute_functions(term.args[1], functions))
    if term.op is Op.APPLY and term.args[0] in functions:
        arguments = (substitute_functions(arg, functions) for arg in term.args[1:])
        return functions[term.args[0]](*arguments)
    if term.op is Op.NAME:
        raise IllSorted(f"{term} is a function, and must be applied to something")
    return term.with_args(substitute_functions(arg, functions) for arg in term.args)


def _called(fn: Term, point: Term) -> Term:
    """The body at a point, with a value only where the call has one."""
    x, body = open_function(fn)
    value = fn(point)
    ignores_point = x not in subterms(body) and bool(point.args or infinite_sign(point))
    may_be_infinite = value.op is Op.LIMIT or infinite_sign(value)
    is_curve = point.sort in NUMBERS
    return value + 0 * point if is_curve and (ignores_point or may_be_infinite) else value


def unfold(term: Term) -> Term:
    """Replace each named expression by its definition."""
    if term.op is Op.NAMED:
        return unfold(term.args[0])
    return term.with_args(map(unfold, term.args)) if term.has(Op.NAMED) else term


def subterms(*terms: Term, inside_functions: bool = False) -> list[Term]:
    """Each distinct subterm once, children before parents."""
    seen: dict[Term, None] = {}
    _note_subterms(terms, seen, inside_functions)
    work.SUBTERMS.count += len(seen)
    return list(seen)


def _note_subterms(terms: tuple[Term, ...], seen: dict[Term, None], inside_functions: bool) -> None:
    for term in terms:
        if not term.args:
            seen[term] = None
        elif term not in seen and (inside_functions or term.op is not _FUNCTION):
            _note_subterms(term.args, seen, inside_functions)
            seen[term] = None


def free_names(*terms: Term) -> list[Term]:
    """In order of first appearance."""
    found: list[Term] = []
    _note_names(terms, found, set())
    return found


def _note_names(terms: tuple[Term, ...], found: list[Term], seen: set[Term]) -> None:
    work.SUBTERMS.count += 1
    for term in terms:
        if not term.names <= seen:
            if term.op is Op.NAME:
                found.append(term)
                seen.add(term)
            _note_names(term.args, found, seen)


def dimension(size: Dimension) -> Term:
    return number(size) if isinstance(size, int) else name(size, Sort.INTEGER)


@lru_cache(maxsize=1 << 12)
def dimension_names(term: Term) -> tuple[Term, ...]:
    """The integer names that its types mention. No binder captures one."""
    parts = subterms(term, inside_functions=True) if term.is_typed else ()
    sizes = (size for t in parts for size in dimensions_in(t.value if _binds(t) else t.sort))
    return tuple(dimension(size) for size in dict.fromkeys(sizes) if isinstance(size, str))


def names_and_dimensions(term: Term) -> frozenset[Term]:
    return term.names.union(dimension_names(term))


def _binds(term: Term) -> bool:
    return term.op is Op.FUNCTION


def retyped(term: Term, sizes: Mapping[Dimension, Dimension]) -> Term:
    """With other dimensions in its types. The integer names themselves stay."""
    if not term.is_typed:
        return term
    value = term.value
    if term.op in (Op.NAME, Op.BOUND):
        value = value[0], with_dimensions(term.sort, sizes)
    elif isinstance(value, Array | Fn):
        value = with_dimensions(value, sizes)
    return Term(term.op, tuple(retyped(arg, sizes) for arg in term.args), value, term.hint)


def bound_name(fn: Term, taken: Iterable[str] = ()) -> Term:
    """A readable name for a function's variable that clashes with none of its free names."""
    label, used = fn.hint or "x", {free.label for free in fn.names} | set(taken)
    while label in used:
        label += "_"
    return name(label, fn.value)
