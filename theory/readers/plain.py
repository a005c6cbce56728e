"""The plain syntax: Python's expression grammar, parsed and never executed.

Python's parser sees only placeholders for names and numbers. It would otherwise round
decimals, reject `lambda`, merge distinct Unicode names and drop all that follows a `#`.
"""

import ast
import re
from collections.abc import Mapping
from functools import reduce
from itertools import pairwise
from types import MappingProxyType

from flint import fmpq, fmpz

from numerics.errors import InputError
from numerics.sorts import FUNCTION_SORTS, SYMBOLS, Type, fits
from numerics.terms import (
    INFINITY,
    PI,
    QUANTIFIERS,
    Op,
    Sort,
    Term,
    call,
    function,
    infinite_sign,
    name,
    number,
    relation,
    symbol,
)
from theory.readers.wellformed import DEEPEST_NESTING, is_statement, wellformed

LONGEST_FORMULA = 20_000
LARGEST_DECIMAL_EXPONENT = 100_000

Sorts = Mapping[str, Type]  # of the names that are not real numbers
NO_SORTS: Sorts = MappingProxyType({})

DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NAME = "[A-Za-z_À-ÖØ-öø-ɏΑ-ωϑϕϖϱϵµℓ][A-Za-z0-9_À-ÖØ-öø-ɏΑ-ωϑϕϖϱϵµℓ₀-₉]*"
_SPELLINGS = {
    "^": "**",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "−": "-",
    "–": "-",
    "×": "*",
    "·": "*",
    "⋅": "*",
}
_CONSTANTS = {"pi": PI, "π": PI, "oo": INFINITY, "∞": INFINITY}
_KEYWORDS = ("and", "or", "not")
_RELATIONS: dict[type[ast.cmpop], Op] = {
    ast.Lt: Op.LT,
    ast.LtE: Op.LE,
    ast.Gt: Op.GT,
    ast.GtE: Op.GE,
    ast.Eq: Op.EQ,
    ast.NotEq: Op.NE,
}
_UNARY = "exp log sqrt abs floor ceil factorial sin cos tan atan sinh cosh tanh".split()
_USAGE = {
    **{label: f"{label}(x)" for label in _UNARY},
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
    "defined": "defined(x)",
}
_ADVICE = {"=": "write == for equality", "|": "write abs(x)", "!": "write factorial(n)"}


def read_statement(text: str, sorts: Sorts = NO_SORTS) -> Term:
    return wellformed(PlainReader(text, sorts).read(), statement=True)


def read_expression(text: str, sorts: Sorts = NO_SORTS) -> Term:
    return wellformed(PlainReader(text, sorts).read(), statement=False)


def read_value(text: str, sorts: Sorts = NO_SORTS) -> Term:
    """An expression, or a function written as `x -> body`."""
    label, arrow, body = text.partition("->")
    if not arrow:
        return read_expression(text, sorts)
    variable = read_expression(label, sorts)
    if variable.op is not Op.NAME:
        raise InputError(f"a function is written as `x -> body`, not as {text!r}")
    fn = function(variable, PlainReader(body, sorts).read())
    return wellformed(fn, statement=is_statement(fn))


def read_decimal(text: str) -> Term:
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    if len(exponent) > 9 or abs(int(exponent or 0)) > LARGEST_DECIMAL_EXPONENT:
        raise InputError(f"the exponent of {text} is past the limit of {LARGEST_DECIMAL_EXPONENT}")
    scale = fmpq(10) ** (int(exponent or 0) - len(decimals))
    return number(fmpz(whole + decimals) * scale, text)


def token_pattern(names: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<space>\s+)
          | (?P<number>{DECIMAL})
          | (?P<name>{names})
          | (?P<side>'[-+]'|"[-+]")
          | (?P<sign>\*\*|[<>=!]=|[-+*/^<>(),≤≥≠−–×·⋅∞])""",
        re.VERBOSE,
    )


class PlainReader:
    pattern = token_pattern(_NAME)
    longest = LONGEST_FORMULA

    def __init__(self, text: str, sorts: Sorts) -> None:
        if len(text) > self.longest:
            raise InputError(f"the formula is longer than the limit, {self.longest} characters")
        self.text = text
        self.sorts = sorts
        self.tokens: dict[int, re.Match[str]] = {}  # by column in `source`
        self.source = ""
        position = 0
        while position < len(text):
            token = self.pattern.match(text, position)
            if token is None:
                advice = _ADVICE.get(text[position], "it is not part of the plain syntax")
                raise self._error(position, f"cannot read {text[position]!r}: {advice}")
            position = token.end()
            if token.lastgroup != "space":
                self.tokens[len(self.source)] = token
                self.source += self._stand_in(token) + " "

    @staticmethod
    def _stand_in(token: re.Match[str]) -> str:
        if token[0] in _KEYWORDS or (token.lastgroup == "sign" and token[0] not in _CONSTANTS):
            return _SPELLINGS.get(token[0], token[0])
        return "_"

    def _error(self, position: int, cause: str) -> InputError:
        shown = self.text if len(self.text) <= 200 else self.text[:200] + "..."
        return InputError(f"{cause} (column {position + 1} of {shown!r})")

    def _fault(self, column: int, cause: str) -> InputError:
        if column in self.tokens:
            return self._error(self.tokens[column].start(), cause)
        later = (token.start() for start, token in self.tokens.items() if start >= column)
        return self._error(next(later, len(self.text)), cause)

    def read(self) -> Term:
        if not self.tokens:
            raise InputError("the formula is empty")
        for (_, left), (column, right) in pairwise(self.tokens.items()):
            if self._stand_in(left) in "_)" and self._stand_in(right) == "_":
                raise self._fault(column, f"an operator such as * is missing before {right[0]}")
        try:
            return self._term(ast.parse(self.source, mode="eval").body, self.sorts)
        except SyntaxError as error:
            raise self._fault((error.offset or len(self.source)) - 1, error.msg) from None
        except (RecursionError, MemoryError):
            raise InputError(
                f"the formula is nested more than {DEEPEST_NESTING} deep, the limit"
            ) from None

    def _term(self, node: ast.expr, sorts: Sorts) -> Term:
        def sub(child: ast.expr) -> Term:
            return self._term(child, sorts)

        match node:
            case ast.Name():
                return self._leaf(node, sorts)
            case ast.UnaryOp(ast.USub(), operand):
                return -sub(operand)
            case ast.UnaryOp(ast.UAdd(), operand):
                return sub(operand)
            case ast.UnaryOp(ast.Not(), operand):
                return call(Op.NOT, sub(operand))
            case ast.BinOp(_, ast.Add() | ast.Sub()):
                summands = _left_chain(node, (ast.Add, ast.Sub))
                return call(Op.ADD, *(-sub(s) if minus else sub(s) for minus, s in summands))
            case ast.BinOp(_, ast.Mult()):
                return call(Op.MUL, *(sub(factor) for _, factor in _left_chain(node, (ast.Mult,))))
            case ast.BinOp(left, ast.Div(), right):
                return sub(left) / sub(right)
            case ast.BinOp(left, ast.Pow(), right):
                return sub(left) ** sub(right)
            case ast.BoolOp(op, values):
                return call(Op.AND if isinstance(op, ast.And) else Op.OR, *map(sub, values))
            case ast.Compare(left, ops, others):
                sides = pairwise(map(sub, [left, *others]))
                links = [
                    relation(_RELATIONS[type(op)], *s) for op, s in zip(ops, sides, strict=True)
                ]
                return links[0] if len(links) == 1 else call(Op.AND, *links)
            case ast.Call(ast.Name() as head, args, []):
                return self._call(head, args, sorts)
            case ast.Call():
                raise self._fault(node.col_offset, "an operator such as * is missing before (")
            case ast.Tuple():
                raise self._fault(node.col_offset, "join statements with `and`, not with a comma")
        raise self._fault(node.col_offset, "this is not part of the plain syntax")

    def _leaf(self, node: ast.expr, sorts: Sorts) -> Term:
        token = self.tokens[node.col_offset]
        text = token[0]
        if token.lastgroup == "number":
            return read_decimal(text)
        if text in _CONSTANTS:
            return _CONSTANTS[text]
        if token.lastgroup != "name":
            raise self._fault(node.col_offset, f"{text} can only name the side of a limit")
        return self._name(node, sorts)

    def _name(self, node: ast.expr, sorts: Sorts) -> Term:
        label = self._label(node)
        if label in _USAGE:
            raise self._fault(node.col_offset, f"{label} is a function: write {_USAGE[label]}")
        return name(label, sorts.get(label, Sort.REAL))

    def _label(self, node: ast.expr) -> str:
        return self.tokens[node.col_offset][0]

    def _symbol(self, head: ast.Name, label: str, nodes: list[ast.expr], sorts: Sorts) -> Term:
        binds = SYMBOLS[label][0].binds
        if binds is None:
            return symbol(label, *(self._term(node, sorts) for node in nodes))
        variable = self._term(nodes[1], sorts) if len(nodes) > 1 else None
        if variable is None or variable.op is not Op.NAME:
            raise self._fault(head.col_offset, f"write {label}(body, variable, ...)")
        body = self._term(nodes[0], {**sorts, variable.label: binds})
        fn = function(name(variable.label, binds), body)
        return symbol(label, fn, *(self._term(node, sorts) for node in nodes[2:]))

    def _call(self, head: ast.Name, nodes: list[ast.expr], sorts: Sorts) -> Term:
        label = self._label(head)
        sort = sorts.get(label, Sort.REAL)
        if (sort in FUNCTION_SORTS or fits(sort, Sort.VARIABLE)) and len(nodes) == 1:
            applied = "call" if sort in FUNCTION_SORTS else "at"
            return symbol(applied, name(label, sort), self._term(nodes[0], sorts))
        if label in SYMBOLS:
            return self._symbol(head, label, nodes, sorts)
        if label not in _USAGE:
            advice = "log is the natural logarithm" if label == "ln" else "a product needs a *"
            raise self._fault(head.col_offset, f"{label} is not a known function; {advice}")
        misuse = self._fault(head.col_offset, f"write {_USAGE[label]}")
        op, side = Op(label), 0
        if op is Op.LIMIT and len(nodes) == 4:
            *nodes, last = nodes
            token = self.tokens[last.col_offset]
            if token.lastgroup != "side" or not isinstance(last, ast.Name):
                raise misuse
            side = 1 if "+" in token[0] else -1
        if op in (Op.MAX, Op.MIN):
            if len(nodes) < 2:
                raise misuse
            return reduce(lambda a, b: call(op, a, b), (self._term(n, sorts) for n in nodes))
        if len(nodes) != _USAGE[label].partition(")")[0].count(",") + 1:
            raise misuse
        if label in _UNARY or op in (Op.BINOMIAL, Op.DEFINED):
            return call(op, *(self._term(node, sorts) for node in nodes))

        body, bound, *ends = nodes[::-1] if op in QUANTIFIERS else nodes
        variable = self._term(bound, sorts)
        if variable.op is not Op.NAME:
            raise misuse
        if op is Op.SUM:
            variable = name(variable.label, Sort.INTEGER)
        inside = {**sorts, variable.label: variable.sort}
        fn = function(variable, self._term(body, inside))
        rest = [variable] if op is Op.DIFF else [self._term(end, sorts) for end in ends]
        if op is Op.LIMIT:
            return Term(op, (fn, rest[0]), 0 if infinite_sign(rest[0]) else side)
        return call(op, fn, *rest)


def _left_chain(node: ast.expr, ops: tuple[type, ...]) -> list[tuple[bool, ast.expr]]:
    """The operands of `a + b - c`, each with whether it is subtracted."""
    operands = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ops):
        operands.append((isinstance(node.op, ast.Sub), node.right))
        node = node.left
    return [(False, node), *reversed(operands)]
