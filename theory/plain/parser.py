"""The plain syntax: Python's expression grammar, read as terms."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from types import MappingProxyType

from flint import fmpq, fmpz

from numerics.terms import definitions
from numerics.terms.abbreviations import ABBREVIATIONS, Parameter
from numerics.terms.errors import InputError
from numerics.terms.operators import OPERATORS
from numerics.terms.plain_text import FIXING, OPERATOR_WORDS
from numerics.terms.sorts import FUNCTION_SORTS, SYMBOLS, Array, Dimension, Fn, Type, fits
from numerics.terms.tree import (
    QUANTIFIERS,
    TRUE,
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
from theory.plain.recursion import make_room_to_recurse
from theory.plain.source import CONSTANTS, NAME, PlainSource, token_pattern
from theory.plain.wellformed import TOO_DEEP, wellformed, wellformed_value

LONGEST_FORMULA = 20_000
LARGEST_DECIMAL_EXPONENT = 100_000

Sorts = Mapping[str, Type]  # of the names that are not real numbers
NO_SORTS: Sorts = MappingProxyType({})

_RELATIONS: dict[type[ast.cmpop], Op] = {
    ast.Lt: Op.LT,
    ast.LtE: Op.LE,
    ast.Gt: Op.GT,
    ast.GtE: Op.GE,
    ast.Eq: Op.EQ,
    ast.NotEq: Op.NE,
}
# Any other word is an ordinary name where no bracket follows.
_RESERVED = """exp log sqrt abs floor ceil factorial sin cos tan atan sinh cosh tanh max min
    binomial diff limit integral sum root exists forall defined""".split()
_USAGE = {
    **{word: f"{word}(x)" for word in OPERATOR_WORDS},
    **{word: f"{word}(a, b)" for word, op in OPERATOR_WORDS.items() if OPERATORS[op].arity == 2},
    **{word: f"{word}({notion.usage})" for word, notion in ABBREVIATIONS.items()},
    "max": "max(a, b, ...)",
    "min": "min(a, b, ...)",
    "binomial": "binomial(a, k)",
    "diff": "diff(f, x)",
    "limit": "limit(f, x, a), limit(f, x, a, '+') or limit(f, x, a, '-')",
    "integral": "integral(f, x, a, b)",
    "sum": "sum(f, k, a, b)",
    "root": "root(f, x, lo, hi)",
    "exists": "exists(x, statement)",
    "forall": "forall(x, statement)",
    "product": "product(f, k, a, b)",
    "maximum": "maximum(f, k, a, b)",
    "supremum": "supremum(f, condition, x) or supremum(f, x)",
    "cases": "cases(condition, value, ..., otherwise)",
    "table": "table(index, default, value at 0, ...)",
    "zeros": "zeros(d) or zeros(n, d)",
    "eye": "eye(d)",
    "fit": "fit(x, d) or fit(A, n, d)",
    "row": "row([a, b, ...]) or row(zeros(d))",
    "grad": "grad(f, x)",
    "E": "E(X) or E(X(w), w)",
    "E_given": "E_given(X, Y, ...)",
    "independent": "independent(X, Y, ...)",
    "surely": "surely(statement)",
}
# The learning problems have these words too, with one more argument.
_OF_ARRAYS: dict[tuple[str, int], Callable[..., Term]] = {
    ("norm", 1): definitions.norm,
    ("inner", 2): fitting.inner,
}


def read_statement(text: str, sorts: Sorts = NO_SORTS) -> Term:
    return wellformed(PlainReader(text, sorts).read(), statement=True)


def read_expression(text: str, sorts: Sorts = NO_SORTS) -> Term:
    term = wellformed(PlainReader(text, sorts).read(), statement=False)
    if term.op is Op.FUNCTION:
        raise InputError("a function stands where a value is needed")
    return term


def read_value(text: str, sorts: Sorts = NO_SORTS, wanted: Type | None = None) -> Term:
    """An expression, or a function written as `x -> body`.

    A `wanted` function type gives the variables their types, as in `i -> w -> body`.
    """
    value = PlainReader(text, sorts).read(wanted.takes if isinstance(wanted, Fn) else ())
    return wellformed_value(value)


def read_decimal(text: str) -> Term:
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    if len(exponent) > 9 or abs(int(exponent or 0)) > LARGEST_DECIMAL_EXPONENT:
        raise InputError(f"the exponent of {text} is past the limit of {LARGEST_DECIMAL_EXPONENT}")
    scale = fmpq(10) ** (int(exponent or 0) - len(decimals))
    return number(fmpz(whole + decimals) * scale, text)


@dataclass(frozen=True)
class Bindings:
    sorts: Sorts
    outcome: Term | None = None  # at which a random quantity is taken, if none is written

    def sort(self, label: str) -> Type:
        return self.sorts.get(label, Sort.REAL)

    def having(self, variable: Term) -> "Bindings":
        return replace(self, sorts={**self.sorts, variable.label: variable.sort})


class PlainReader:
    pattern = token_pattern(NAME)
    longest = LONGEST_FORMULA

    def __init__(self, text: str, sorts: Sorts) -> None:
        if len(text) > self.longest:
            raise InputError(f"the formula is longer than the limit, {self.longest} characters")
        self.sorts = sorts
        self.source = PlainSource(text, self.pattern)

    def read(self, takes: tuple[Type, ...] = ()) -> Term:
        make_room_to_recurse()  # Python's own tree of a flat sum is as deep as the sum is long
        try:
            return self._value(self.source.tree(), Bindings(self.sorts), takes)
        except (RecursionError, MemoryError):
            raise InputError(TOO_DEEP) from None

    def _value(self, node: ast.expr, scope: Bindings, takes: tuple[Type, ...] = ()) -> Term:
        """Where a function may stand."""
        if isinstance(node, ast.Lambda):
            variable = self._parameter(node, scope, takes[0] if takes else None)
            inside, body = scope.having(variable), node.body
            if isinstance(body, ast.Lambda):
                return fitting.bind(variable, self._value(body, inside, takes[1:]))
            return fitting.bind(variable, self._term(body, inside))
        f = self._function_name(node, scope)
        return self._term(node, scope) if f is None else f

    def _term(self, node: ast.expr, scope: Bindings) -> Term:
        def sub(child: ast.expr) -> Term:
            return self._term(child, scope)

        match node:
            case ast.Name():
                return self._leaf(node, scope)
            case ast.UnaryOp(ast.USub(), operand):
                return -sub(operand)
            case ast.UnaryOp(ast.UAdd(), operand):
                return sub(operand)
            case ast.UnaryOp(ast.Not(), operand):
                return call(Op.NOT, sub(operand))
            case ast.BinOp(_, ast.Add() | ast.Sub()):
                summands = _left_chain(node, (ast.Add, ast.Sub))
                return fitting.built(
                    Op.ADD, *(-sub(s) if minus else sub(s) for minus, s in summands)
                )
            case ast.BinOp(_, ast.Mult()):
                return call(Op.MUL, *(sub(factor) for _, factor in _left_chain(node, (ast.Mult,))))
            case ast.BinOp(left, ast.Div(), right):
                return sub(left) / sub(right)
            case ast.BinOp(left, ast.Pow(), right):
                return fitting.power(sub(left), sub(right))
            case ast.BinOp(left, ast.MatMult(), right):
                return fitting.built(Op.MATMUL, sub(left), sub(right))
            case ast.BoolOp(op, values):
                return call(Op.AND if isinstance(op, ast.And) else Op.OR, *map(sub, values))
            case ast.Compare(left, ops, others):
                sides = pairwise(map(sub, [left, *others]))
                links = [
                    fitting.built(_RELATIONS[type(op)], *s)
                    for op, s in zip(ops, sides, strict=True)
                ]
                return links[0] if len(links) == 1 else call(Op.AND, *links)
            case ast.List(rows) if rows and all(isinstance(row, ast.List) for row in rows):
                return fitting.matrix([list(map(sub, _elements(row))) for row in rows])
            case ast.List(entries) if entries:
                return Term(Op.ARRAY, tuple(map(sub, entries)), Array(len(entries)))
            case ast.Subscript(array, indices):
                each = indices.elts if isinstance(indices, ast.Tuple) else [indices]
                return fitting.built(Op.ENTRY, sub(array), *map(sub, each))
            case ast.Call(ast.Name() as head, args, []):
                return self._call(head, args, scope)
            case ast.Call(ast.Call(ast.Name() as head, args, []), [outcome], []) if (
                self._label(head) == Op.CONDITIONAL and self._function_name(head, scope) is None
            ):
                return self._call(head, args, replace(scope, outcome=sub(outcome)))
            case ast.Call():
                raise self.source.fault(node, "an operator such as * is missing before (")
            case ast.Tuple():
                raise self.source.fault(node, "join statements with `and`, not with a comma")
            case ast.Lambda():
                raise self.source.fault(node, "a function stands where a value is needed")
        raise self.source.fault(node, "this is not part of the plain syntax")

    # Names

    def _leaf(self, node: ast.Name, scope: Bindings) -> Term:
        token = self.source.token(node)
        text = token[0]
        if token.lastgroup == "number":
            return read_decimal(text)
        if text in CONSTANTS:
            return CONSTANTS[text]
        if token.lastgroup != "name":
            raise self.source.fault(node, f"{text} can only name the side of a limit")
        if (f := self._function_name(node, scope)) is not None:
            return fitting.applied(f, [], scope.outcome)
        return self._name(node, scope)

    def _name(self, node: ast.expr | ast.arg, scope: Bindings) -> Term:
        label = self._label(node)
        if label in _RESERVED:
            raise self.source.fault(node, f"{label} is a function: write {_USAGE[label]}")
        return name(label, scope.sort(label))

    def _label(self, node: ast.expr | ast.arg) -> str:
        return self.source.token(node)[0]

    def _is_name(self, node: ast.expr | ast.arg) -> bool:
        if not isinstance(node, ast.Name | ast.arg):
            return False
        token = self.source.token(node)
        return token.lastgroup == "name" and token[0] not in CONSTANTS

    def _function_name(self, node: ast.expr, scope: Bindings) -> Term | None:
        if self._is_name(node) and isinstance(sort := scope.sort(self._label(node)), Fn):
            return name(self._label(node), sort)
        return None

    def _variable(
        self, node: ast.expr | ast.arg, scope: Bindings, fixed: Type | None
    ) -> Term | None:
        if not self._is_name(node):
            return None
        variable = self._name(node, scope)
        return variable if fixed is None else name(variable.label, fixed)

    def _parameter(self, node: ast.Lambda, scope: Bindings, fixed: Type | None) -> Term:
        if (variable := self._variable(node.args.args[0], scope, fixed)) is None:
            raise self.source.fault(node, "a function is written as `x -> body`")
        return variable

    def _dimension(self, node: ast.expr, scope: Bindings) -> Dimension:
        size = self._term(node, scope)
        if size.op is Op.NAME and size.sort is not Sort.INTEGER:
            raise self.source.fault(node, f"{size} is a dimension, so declare it as an integer")
        return fitting.as_dimension(size)

    # Words

    def _misuse(self, head: ast.Name) -> InputError:
        return self.source.fault(head, f"write {_USAGE[self._label(head)]}")

    def _call(self, head: ast.Name, nodes: list[ast.expr], scope: Bindings) -> Term:
        label = self._label(head)
        sort = scope.sort(label)
        if (f := self._function_name(head, scope)) is not None and nodes:
            return fitting.applied(f, [self._term(node, scope) for node in nodes], scope.outcome)
        if (sort in FUNCTION_SORTS or fits(sort, Sort.VARIABLE)) and len(nodes) == 1:
            applied = "call" if sort in FUNCTION_SORTS else "at"
            return symbol(applied, name(label, sort), self._term(nodes[0], scope))
        if label in SYMBOLS:
            return self._symbol(head, label, nodes, scope)
        if label not in _USAGE:
            advice = "log is the natural logarithm" if label == "ln" else "a product needs a *"
            if isinstance(sort, Array):
                advice = f"an entry is written {label}[i], and a product with @"
            raise self.source.fault(head, f"{label} is not a known function; {advice}")
        if (term := self._word(label, nodes, scope)) is None:
            raise self._misuse(head)
        return term

    def _symbol(self, head: ast.Name, label: str, nodes: list[ast.expr], scope: Bindings) -> Term:
        binds = SYMBOLS[label][0].binds
        if binds is None:
            args = [self._term(node, scope) for node in nodes]
            build = _OF_ARRAYS.get((label, len(args)))
            is_of_arrays = all(isinstance(arg.sort, Array) for arg in args)
            return build(*args) if build and is_of_arrays else symbol(label, *args)
        variable = self._variable(nodes[1], scope, binds) if len(nodes) > 1 else None
        if variable is None:
            raise self.source.fault(head, f"write {label}(body, variable, ...)")
        fn = function(variable, self._term(nodes[0], scope.having(variable)))
        return symbol(label, fn, *(self._term(node, scope) for node in nodes[2:]))

    def _word(self, word: str, nodes: list[ast.expr], scope: Bindings) -> Term | None:
        """None if the word does not take these."""
        if word in ABBREVIATIONS:
            return self._abbreviation(word, nodes, scope)
        if word == "surely":
            return call(Op.FORALL, self._random(nodes[0], scope)) if len(nodes) == 1 else None
        if word == "row":
            return fitting.row(self._term(nodes[0], scope)) if len(nodes) == 1 else None
        op = OPERATOR_WORDS[word]
        if op in (Op.MEAN, Op.CONDITIONAL, Op.INDEPENDENT):
            return self._of_random_quantities(op, nodes, scope)
        if OPERATORS[op].binds:
            return self._binder(op, nodes, scope)
        if op in (Op.ZEROS, Op.IDENTITY, Op.FIT):
            args = [self._term(node, scope) for node in nodes[:1]] if op is Op.FIT else []
            sizes = [self._dimension(node, scope) for node in nodes[len(args) :]]
            return fitting.sized(op, args, sizes)
        args = [self._term(node, scope) for node in nodes]
        if op in (Op.MAX, Op.MIN):
            return reduce(lambda a, b: call(op, a, b), args) if args[1:] else None
        if op is Op.CASES:
            return fitting.cases(args) if args[2:] and len(args) % 2 else None
        is_counted = len(args) == OPERATORS[op].arity or (op is Op.TABLE and args[1:])
        return fitting.built(op, *args) if is_counted else None

    def _abbreviation(self, word: str, nodes: list[ast.expr], scope: Bindings) -> Term | None:
        notion = ABBREVIATIONS[word]
        if notion.like is not None:
            like = self._binder(notion.like, nodes, scope)
            return None if like is None else fitting.abbreviation(word, like.args)
        if len(nodes) != len(notion.parameters):
            return None
        read = {
            Parameter.VALUE: self._term,
            Parameter.RANDOM: self._random,
            Parameter.FUNCTION: self._value,
        }
        pairs = zip(notion.parameters, nodes, strict=True)
        return fitting.abbreviation(word, [read[kind](node, scope) for kind, node in pairs])

    def _random(self, node: ast.expr, scope: Bindings, outcome: Term | None = None) -> Term:
        """A function of the outcome, which need not be written."""
        if isinstance(node, ast.Lambda) and outcome is None:
            return self._random(node.body, scope, self._parameter(node, scope, Sort.OUTCOME))
        w = fresh_name(Sort.OUTCOME, "w") if outcome is None else outcome
        inside = replace(scope if outcome is None else scope.having(w), outcome=w)
        return function(w, self._term(node, inside))

    def _of_random_quantities(self, op: Op, nodes: list[ast.expr], scope: Bindings) -> Term | None:
        if op is Op.MEAN:
            w = self._variable(nodes[1], scope, Sort.OUTCOME) if len(nodes) == 2 else None
            is_counted = len(nodes) == 1 or w is not None
            return call(op, self._random(nodes[0], scope, w)) if is_counted else None
        if len(nodes) < 2:
            return None
        quantities = [self._random(node, scope) for node in nodes]
        if op is Op.INDEPENDENT:
            return definitions.independent(*quantities)
        return fitting.conditional_mean(quantities, scope.outcome)

    def _binder(self, op: Op, nodes: list[ast.expr], scope: Bindings) -> Term | None:
        side = 0
        if op is Op.LIMIT and len(nodes) == 4:
            *nodes, last = nodes
            if not isinstance(last, ast.Name) or self.source.token(last).lastgroup != "side":
                return None
            side = 1 if "+" in self._label(last) else -1
        is_derivative = op in (Op.DIFF, Op.GRADIENT)
        if is_derivative and len(nodes) == 2:
            f = self._function_name(nodes[0], scope)
            if f is not None and not fitting.is_random(f):
                return fitting.derivative(op, f, self._term(nodes[1], scope))
            nodes = [*nodes, nodes[1]]
        count = 2 if op is Op.SUPREMUM and len(nodes) == 3 else 1
        if len(nodes) != count + (OPERATORS[op].arity or 0):
            return None
        nodes = nodes[::-1] if op in QUANTIFIERS else nodes
        variable = self._variable(nodes[count], scope, Sort.INTEGER if op in FIXING else None)
        if variable is None:
            return None
        body, *conditions = (self._term(node, scope.having(variable)) for node in nodes[:count])
        if op is Op.SUPREMUM:
            body = call(Op.TUPLE, body, *(conditions or [TRUE]))
        fn = fitting.bind(variable, body)
        rest = [self._term(end, scope) for end in nodes[count + 1 :]]
        if op is Op.LIMIT:
            return Term(op, (fn, rest[0]), 0 if infinite_sign(rest[0]) else side)
        return fitting.derivative(op, fn, *rest) if is_derivative else call(op, fn, *rest)


def _elements(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.List) else []


def _left_chain(node: ast.expr, ops: tuple[type, ...]) -> list[tuple[bool, ast.expr]]:
    """The operands of `a + b - c`, each with whether it is subtracted."""
    operands = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ops):
        operands.append((isinstance(node.op, ast.Sub), node.right))
        node = node.left
    return [(False, node), *reversed(operands)]
