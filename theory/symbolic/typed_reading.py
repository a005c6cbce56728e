"""From SymPy's matrices, sequences, functions and cases, and from our own words, to terms."""

from typing import Any, Protocol

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from numerics.terms import definitions
from numerics.terms.abbreviations import ABBREVIATIONS, Parameter
from numerics.terms.errors import InputError
from numerics.terms.plain_text import OPERATOR_WORDS
from numerics.terms.sorts import NUMBERS, Array, Fn
from numerics.terms.tree import ONE, TRUE, ZERO, Op, Sort, Term, call, eq, name, number
from theory.plain import fitting
from theory.plain.parser import Sorts
from theory.symbolic import typed_names
from theory.symbolic.objects import AT, NAMED, Held, Shaped

OF_A_MATRIX: dict[Any, Op] = {
    sympy.Transpose: Op.TRANSPOSE,
    sympy.Trace: Op.TRACE,
    sympy.Determinant: Op.DET,
    sympy.Inverse: Op.INVERSE,
}
_IN_ORDER = {"and": Op.AND, "or": Op.OR, "entry": Op.ENTRY}


class SympyReader(Protocol):
    sorts: Sorts
    outcome: Term | None  # at which a random quantity is taken, if none is written

    def read(self, node: Any) -> Term: ...

    def bind(self, variable: Any, body: Any, *, whole: bool = False) -> Term: ...

    def random(self, node: Any) -> Term: ...


def read_typed(reader: SympyReader, node: Any) -> Term | None:
    """None if the node is of no class that is read here."""
    read = reader.read
    if isinstance(node, Shaped):
        return read(node.args[0])
    if isinstance(node, Held):
        return _held(reader, node, reader.outcome)
    if isinstance(node, sympy.Indexed | AppliedUndef):
        f = name(typed_names.head_of(node)[0], typed_names.type_of_head(node, reader.sorts))
        points = node.indices if isinstance(node, sympy.Indexed) else node.args
        return fitting.applied(f, list(map(read, points)), reader.outcome)
    if isinstance(node, sympy.Piecewise):
        *pairs, (otherwise, last) = node.args
        if last is not sympy.true:
            raise InputError("a Piecewise must end with (value, True)")
        parts = [read(part) for value, condition in pairs for part in (condition, value)]
        return fitting.cases([*parts, read(otherwise)]) if parts else read(otherwise)
    if isinstance(node, sympy.KroneckerDelta):
        return definitions.indicator(eq(*map(read, node.args[:2])))
    if isinstance(node, MatrixElement):
        return _entry(reader, node)
    if node.func in OF_A_MATRIX:
        op, matrix = OF_A_MATRIX[node.func], read(node.args[0])
        if matrix.sort in NUMBERS:
            return ONE / matrix if op is Op.INVERSE else matrix
        return fitting.built(op, matrix)
    return _matrix(reader, node) if node.is_Matrix else None


def _matrix(reader: SympyReader, node: Any) -> Term | None:
    if isinstance(node, sympy.MatAdd):
        return fitting.built(Op.ADD, *map(reader.read, node.args))
    if isinstance(node, sympy.MatMul):
        return _product([reader.read(factor) for factor in node.args])
    if isinstance(node, sympy.MatPow):
        return fitting.power(reader.read(node.base), reader.read(node.exp))
    sort = typed_names.type_of_shape(node)
    if isinstance(node, sympy.ZeroMatrix):
        return definitions.zero(sort)
    if isinstance(node, sympy.Identity):
        return definitions.identity(sort) if isinstance(sort, Array) else ONE
    if isinstance(node, sympy.MatrixBase):
        entries = tuple(map(reader.read, node.flat()))
        return Term(Op.ARRAY, entries, sort) if isinstance(sort, Array) else entries[0]
    return None


def _product(factors: list[Term]) -> Term:
    """A row times a column is a number, which scales what follows."""
    scales: list[Term] = []
    array: Term | None = None
    for factor in factors:
        if array is not None and factor.sort not in NUMBERS:
            if isinstance(array.sort, Array) and array.sort.is_column:
                factor = array @ factor  # in SymPy, two columns have no product
            else:
                factor = fitting.built(Op.MATMUL, array, factor)
            array = None
        if factor.sort in NUMBERS:
            scales.append(factor)
        else:
            array = factor
    parts = scales if array is None else [*scales, array]
    if parts[1:] and parts[0] == number(-1):
        return -_product(parts[1:])
    return call(Op.MUL, *parts) if parts[1:] else parts[0]


def _entry(reader: SympyReader, node: Any) -> Term:
    """SymPy counts from 0."""
    array = reader.read(node.parent)
    if node.i.is_negative or node.j.is_negative:
        raise InputError(f"{node} counts from the end; write the index from the start")
    sort = array.sort if isinstance(array.sort, Array) else None
    indices = []
    for index, size in zip(
        (node.i, node.j), (sort and sort.rows, sort and sort.columns), strict=True
    ):
        if size:
            indices.append(_next(reader.read(index)))
        elif index != 0:
            raise InputError(f"in {node}, write 0 for the index that can only be 0")
    return fitting.built(Op.ENTRY, array, *indices) if indices else array


def _next(index: Term) -> Term:
    if index.op is Op.NUMBER:
        return number(index.value + 1)
    if index.op is Op.ADD and -ONE in index.args:
        rest = list(index.args)
        rest.remove(-ONE)
        return call(Op.ADD, *rest) if rest[1:] else (*rest, ZERO)[0]
    return index + 1


def _function(reader: SympyReader, node: Any) -> Term | None:
    """A function or its name, if the node is one."""
    node = node.args[0] if isinstance(node, Shaped) else node
    if isinstance(node, sympy.Lambda):
        return reader.read(node)
    if isinstance(node, Held) and node.declared is not None and not node.operands:
        return name(node.word, node.declared)
    if isinstance(node, Held) and node.declared is None and node.word == NAMED:
        label = node.operands[0].name
        return name(label, reader.sorts.get(label, Fn((Sort.REAL,), Sort.REAL)))
    return None


def _held(reader: SympyReader, node: Held, outcome: Term | None) -> Term:
    word, nodes = node.word, node.operands
    if node.declared is not None:
        return fitting.applied(name(word, node.declared), list(map(reader.read, nodes)), outcome)
    if word == AT and len(nodes) == 2 and nodes[0].word == Op.CONDITIONAL:
        return _held(reader, nodes[0], reader.read(nodes[1]))
    term = _binder(reader, word, nodes, outcome)
    if term is None and word in ABBREVIATIONS:
        kinds = ABBREVIATIONS[word].parameters
        if len(kinds) == len(nodes):
            args = [_argument(reader, kind, arg) for kind, arg in zip(kinds, nodes, strict=True)]
            term = fitting.abbreviation(word, args)
    elif term is None:
        term = _operator(word, list(map(reader.read, nodes)))
    if term is None:
        raise InputError(f"{word} does not take the arguments in {node}")
    return term


def _argument(reader: SympyReader, kind: Parameter, node: Any) -> Term:
    if kind is Parameter.RANDOM:
        return reader.random(node)
    f = _function(reader, node) if kind is Parameter.FUNCTION else None
    return reader.read(node) if f is None else f


def _binder(
    reader: SympyReader, word: str, nodes: tuple[Any, ...], outcome: Term | None
) -> Term | None:
    op = ABBREVIATIONS[word].like if word in ABBREVIATIONS else OPERATOR_WORDS.get(word)
    if word == "surely" or op is Op.MEAN:
        return call(op or Op.FORALL, *map(reader.random, nodes))
    if op is Op.INDEPENDENT:
        return definitions.independent(*map(reader.random, nodes))
    if op is Op.CONDITIONAL:
        return fitting.conditional_mean(list(map(reader.random, nodes)), outcome)
    if op is Op.GRADIENT:
        f = _function(reader, nodes[0])
        fn = reader.bind(nodes[1], nodes[0]) if f is None or fitting.is_random(f) else f
        return fitting.derivative(op, fn, reader.read(nodes[1]))
    if op not in (Op.MAXIMUM, Op.SUPREMUM):
        return None
    fn = reader.bind(nodes[0].variables[0], nodes[0].expr, whole=op is Op.MAXIMUM)
    if op is Op.SUPREMUM and len(fn.args[0].args) == 1:
        fn = fn.with_args([call(Op.TUPLE, *fn.args[0].args, TRUE)])
    term = call(op, fn, *map(reader.read, nodes[1:]))
    return fitting.abbreviation(word, term.args) if word in ABBREVIATIONS else term


def _operator(word: str, args: list[Term]) -> Term | None:
    op = _IN_ORDER.get(word) or OPERATOR_WORDS.get(word)
    if word == "inner":
        return fitting.inner(*args) if len(args) == 2 else None
    if op is Op.FIT:
        return fitting.sized(op, args[:1], list(map(fitting.as_dimension, args[1:])))
    if op is Op.NORM and len(args) == 1:
        return definitions.norm(args[0])
    return None if op is None or not args else fitting.built(op, *args)
