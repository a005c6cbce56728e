"""From SymPy objects to terms. An object means what SymPy built; nothing is evaluated here."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

import sympy
from flint import fmpq

from numerics.terms.definitions import for_every
from numerics.terms.errors import InputError
from numerics.terms.sorts import Fn, Type
from numerics.terms.tree import (
    EULER,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    Op,
    Sort,
    Term,
    call,
    fresh_name,
    function,
    infinite_sign,
    name,
    number,
    symbol,
)
from theory.plain import fitting
from theory.plain.parser import NO_SORTS, Sorts, read_decimal
from theory.symbolic import typed_names
from theory.symbolic.sympy_extras import Exists, Forall, Named, Root
from theory.symbolic.sympy_learning import Construct, SortedSymbol
from theory.symbolic.typed_reading import read_typed

FUNCTIONS: dict[Any, Op] = {
    sympy.exp: Op.EXP,
    sympy.log: Op.LOG,
    sympy.Abs: Op.ABS,
    sympy.floor: Op.FLOOR,
    sympy.ceiling: Op.CEIL,
    sympy.factorial: Op.FACTORIAL,
    sympy.binomial: Op.BINOMIAL,
    sympy.Max: Op.MAX,
    sympy.Min: Op.MIN,
    sympy.sin: Op.SIN,
    sympy.cos: Op.COS,
    sympy.tan: Op.TAN,
    sympy.atan: Op.ATAN,
    sympy.sinh: Op.SINH,
    sympy.cosh: Op.COSH,
    sympy.tanh: Op.TANH,
    sympy.asin: Op.ASIN,
    sympy.acos: Op.ACOS,
    sympy.erf: Op.ERF,
    sympy.gamma: Op.GAMMA,
    sympy.beta: Op.BETA,
    sympy.Lt: Op.LT,
    sympy.Le: Op.LE,
    sympy.Gt: Op.GT,
    sympy.Ge: Op.GE,
    sympy.Eq: Op.EQ,
    sympy.Ne: Op.NE,
    sympy.And: Op.AND,
    sympy.Or: Op.OR,
    sympy.Not: Op.NOT,
}
_CONSTANTS = {sympy.pi: PI, sympy.E: EULER, sympy.oo: INFINITY, -sympy.oo: MINUS_INFINITY}
_SIGNS = {
    "zero": Op.EQ,
    "positive": Op.GT,
    "negative": Op.LT,
    "nonnegative": Op.GE,
    "nonpositive": Op.LE,
    "nonzero": Op.NE,
}
_RANGING = {sympy.Sum: Op.SUM, sympy.Product: Op.PRODUCT, sympy.Integral: Op.INTEGRAL}
_LONGEST_FLOAT = 12  # digits; one with more is probably the residue of binary arithmetic

ALREADY_DECIDED = (
    "this arrived as a bare {0}: Python or SymPy decided it before lemmata could. Write it as a "
    "string, or as an unevaluated relation such as Eq(a, b, evaluate=False)"
)


def declared_sorts(objects: Sequence[Any], sorts: Sorts) -> list[tuple[str, Type]]:
    """What the objects declare. `sorts` settles what they leave open."""
    names = (_free_name(s, NO_SORTS) for s in _free_symbols(objects))
    plain = [(x.label, x.sort) for x in names]
    pairs = [*plain, *typed_names.declarations(objects, sorts)]
    return [(label, sort) for label, sort in pairs if sort is not Sort.REAL]


def labels_in(objects: Sequence[Any]) -> set[str]:
    """A SymPy symbol or function may have any name."""
    return {part.name for part in typed_names.parts_of(objects) if hasattr(part, "name")}


def assumed_signs(objects: Sequence[Any], sorts: Sorts) -> list[Term]:
    """The hypotheses that the assumptions of symbols and functions stand for."""
    facts = [fact for s in _free_symbols(objects) for fact in _signs(s, _free_name(s, sorts))]
    return [*facts, *_signs_of_functions(objects, sorts)]


def _signs_of_functions(objects: Sequence[Any], sorts: Sorts) -> Iterator[Term]:
    heads: dict[str, Any] = {}
    for part in typed_names.applications(typed_names.parts_of(objects)):
        label, assumed = typed_names.head_of(part)
        value = sympy.Symbol(label, **assumed)
        if heads.setdefault(label, value) != value:
            raise InputError(f"two different SymPy functions are both called {label}")
    for label, value in heads.items():
        if _signs(value, ONE):
            yield _everywhere(value, name(label, sorts[label]), ())


def _everywhere(value: Any, f: Term, points: tuple[Term, ...]) -> Term:
    takes = f.sort.takes[len(points) :] if isinstance(f.sort, Fn) else ()
    if not takes:
        return _signs(value, f(*points))[0]
    spelling = "i" if takes[0] is Sort.INTEGER else "u"
    return for_every(takes[0], lambda x: _everywhere(value, f, (*points, x)), spelling)


def _free_symbols(objects: Sequence[Any]) -> list[Any]:
    free = typed_names.free_symbols(objects)
    symbols = {_unranged(s) if isinstance(s, sympy.Idx) else s for s in free}
    symbols |= set(typed_names.sizes(typed_names.parts_of(objects)))
    plain = sorted((s for s in symbols if isinstance(s, sympy.Symbol)), key=lambda s: s.name)
    for left, right in pairwise(plain):
        if left.name == right.name:
            raise InputError(f"two different SymPy symbols are both called {left.name}")
    return plain


def _unranged(index: Any) -> Any:
    if index.lower is not None or index.upper is not None:
        raise InputError(f"use a plain symbol for {index}, and state its range in `given`")
    return index.label


def _free_name(variable: Any, sorts: Sorts) -> Term:
    if isinstance(variable, sympy.Idx):
        return _free_name(_unranged(variable), sorts)
    if isinstance(variable, sympy.MatrixSymbol):
        return name(variable.name, typed_names.type_of_matrix(variable, sorts))
    if isinstance(variable, SortedSymbol):
        return name(variable.name, variable.sort)
    return name(
        variable.name, Sort.INTEGER if variable.is_integer else sorts.get(variable.name, Sort.REAL)
    )


def _signs(variable: Any, x: Term) -> list[Term]:
    if not isinstance(variable, sympy.Symbol):
        return []
    real = {"real": True, **({"integer": True} if variable.is_integer else {})}
    try:
        as_real = sympy.Symbol("x", **{**variable.assumptions0, "real": True})
    except ValueError:
        raise InputError(f"{variable.name} is assumed not to be real") from None
    sign = next((s for s in _SIGNS if getattr(as_real, f"is_{s}")), None)
    implied = sympy.Symbol("x", **real, **({sign: True} if sign else {})).assumptions0
    extra = [k for k, v in variable.assumptions0.items() if implied.get(k) != v]
    if extra:
        raise InputError(
            f"{variable.name} has an assumption that lemmata cannot use ({min(extra)}); "
            "use a plain symbol, and state its range in `given`"
        )
    return [call(_SIGNS[sign], x, 0)] if sign else []


def read_sympy(expression: Any, sorts: Sorts = NO_SORTS) -> Term:
    if not isinstance(expression, sympy.Basic):
        raise InputError(f"a formula must be a string or a SymPy object, not {expression!r}")
    try:
        return _Reader(sorts, {}).read(expression)
    except RecursionError:
        raise InputError("the formula is nested too deeply") from None


class _Reader:
    def __init__(self, sorts: Sorts, bound: dict[Any, Term], outcome: Term | None = None) -> None:
        self.sorts = sorts
        self.bound = bound
        self.outcome = outcome

    def read(self, node: Any) -> Term:
        if isinstance(node, sympy.logic.boolalg.BooleanAtom):
            raise InputError(ALREADY_DECIDED.format(node))
        if isinstance(node, typed_names.NAMES):
            x = self.bound[node] if node in self.bound else _free_name(node, self.sorts)
            return fitting.applied(x, [], self.outcome) if isinstance(x.sort, Fn) else x
        if isinstance(node, sympy.Rational):
            return number(fmpq(node.p, node.q))
        if isinstance(node, sympy.Float):
            return _decimal(node)
        if isinstance(node, Construct):
            args = tuple(map(self.read, node.args))
            return call(Op.DEFINED, *args) if node.label == "defined" else symbol(node.label, *args)
        if isinstance(node, sympy.Lambda) and len(node.variables) == 1:
            return self.bind(node.variables[0], node.expr)
        if node.is_Atom and node in _CONSTANTS:
            return _CONSTANTS[node]
        if (typed := read_typed(self, node)) is not None:
            return typed
        if isinstance(node, sympy.Tuple):
            return call(Op.TUPLE, *map(self.read, node))
        if node.func in FUNCTIONS:
            return self._function(FUNCTIONS[node.func], [self.read(arg) for arg in node.args])
        if isinstance(node, sympy.Add):
            return call(Op.ADD, *map(self._signed, node.args))
        if isinstance(node, sympy.Mul) or _is_reciprocal(node):
            return self._product(node)
        if isinstance(node, sympy.Pow):
            base = self.read(node.base)
            return call(Op.SQRT, base) if node.exp is sympy.S.Half else base ** self.read(node.exp)
        if isinstance(node, sympy.Implies):
            return call(Op.OR, call(Op.NOT, self.read(node.args[0])), self.read(node.args[1]))
        if isinstance(node, sympy.Equivalent):
            parts = [self.read(arg) for arg in node.args]
            return call(Op.OR, call(Op.AND, *parts), call(Op.NOT, call(Op.OR, *parts)))
        if isinstance(node, Named):
            return Term(Op.NAMED, tuple(map(self.read, node.args[1:])), node.args[0].name)
        return self._binder(node)

    def _signed(self, node: Any) -> Term:
        return -self.read(-node) if node.is_Rational and node.p < 0 else self.read(node)

    @staticmethod
    def _function(op: Op, args: list[Term]) -> Term:
        if op in (Op.MAX, Op.MIN):
            return reduce(lambda a, b: call(op, a, b), args)
        if op is Op.LOG and len(args) == 2:
            return call(Op.LOG, args[0]) / call(Op.LOG, args[1])
        return fitting.built(op, *args)

    def _product(self, node: Any) -> Term:
        above, below, negative = [], [], False
        for factor in sympy.Mul.make_args(node):
            if _is_reciprocal(factor):
                base = self.read(factor.base)
                below.append(base if factor.exp.p == -1 else base ** (-factor.exp.p))
            elif isinstance(factor, sympy.Rational):
                negative ^= factor.p < 0
                if abs(factor.p) != 1:
                    above.append(number(abs(factor.p)))
                if factor.q != 1:
                    below.append(number(factor.q))
            else:
                above.append(self.read(factor))
        top, bottom = (call(Op.MUL, *fs) if len(fs) > 1 else (*fs, ONE)[0] for fs in (above, below))
        quotient = top / bottom if below else top
        return -quotient if negative else quotient

    def bind(self, variable: Any, body: Any, *, whole: bool = False, signed: bool = False) -> Term:
        if not isinstance(variable, typed_names.NAMES):
            raise InputError(f"{variable} is not a name, so it cannot be a variable")
        sort = Sort.INTEGER if whole else _free_name(variable, self.sorts).sort
        x = fresh_name(sort, variable.name)
        inside = _Reader(self.sorts, {**self.bound, variable: x}, self.outcome).read(body)
        signs = _signs(variable, x) if signed else []
        return fitting.bind(x, call(Op.AND, *signs, inside) if signs else inside)

    def random(self, node: Any) -> Term:
        """A function of the outcome, which need not be written."""
        is_written = isinstance(node, sympy.Lambda) and len(node.variables) == 1
        w = fresh_name(Sort.OUTCOME, node.variables[0].name if is_written else "w")
        bound = {**self.bound, node.variables[0]: w} if is_written else self.bound
        return function(w, _Reader(self.sorts, bound, w).read(node.expr if is_written else node))

    def _binder(self, node: Any) -> Term:
        if isinstance(node, Exists):
            return call(Op.EXISTS, self.bind(node.variable, node.body, signed=True))
        if isinstance(node, Forall):
            fn = self.bind(node.variable, node.body)
            if _signs(node.variable, ONE):
                raise InputError(f"state the range of {fn.hint} with Implies, not as an assumption")
            return call(Op.FORALL, fn)
        if isinstance(node, Root):
            fn = self.bind(node.variable, node.body)
            return call(Op.ROOT, fn, *map(self.read, node.args[2:]))
        if isinstance(node, sympy.Limit):
            body, variable, point, side = node.args
            end = self.read(point)
            sides = 0 if infinite_sign(end) else {"+": 1, "-": -1, "+-": 0}[side.name]
            return Term(Op.LIMIT, (self.bind(variable, body), end), sides)
        if isinstance(node, sympy.Derivative) and all(n.is_Integer for _, n in node.variable_count):
            *inner, variable = node.variables
            body = sympy.Derivative(node.expr, *inner) if inner else node.expr
            op = Op.GRADIENT if variable.is_Matrix else Op.DIFF
            return call(op, self.bind(variable, body), self.read(variable))
        if isinstance(node, sympy.Subs) and isinstance(slope := node.expr, sympy.Derivative):
            if tuple(slope.variables) == tuple(node.variables) and len(node.point) == 1:
                fn = self.bind(slope.variables[0], slope.expr)
                return call(Op.DIFF, fn, self.read(node.point[0]))
        if node.func in _RANGING and len(node.limits[-1]) == 3:
            *inner, (variable, lower, upper) = node.limits
            body = node.func(node.function, *inner) if inner else node.function
            op = _RANGING[node.func]
            fn = self.bind(variable, body, whole=op is not Op.INTEGRAL)
            return call(op, fn, self.read(lower), self.read(upper))
        raise InputError(f"lemmata cannot read SymPy's {type(node).__name__}, in {node}")


def _is_reciprocal(node: Any) -> bool:
    return isinstance(node, sympy.Pow) and node.exp.is_Integer and node.exp.p < 0


def _decimal(node: Any) -> Term:
    text = repr(abs(float(node)))
    digits = text.partition("e")[0].replace(".", "").strip("0")
    survives = text != "inf" and sympy.Rational(node) == sympy.Rational(float(node))
    if len(digits) > _LONGEST_FLOAT or not survives:
        raise InputError(f"the float {node} is not a short decimal; use Rational for exact numbers")
    return -read_decimal(text) if node < 0 else read_decimal(text)
