"""What the use of a name shows about it: that it is a number, a function, or a vector or matrix."""

import re
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from numerics.terms.tree import Op
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split
from theory.documents.syntax.conventions import Conventions
from theory.documents.syntax.parser import parse
from theory.documents.syntax.spelling import by_spelling
from theory.documents.syntax.syntax import Node, Shape, is_capital, root_letter
from theory.documents.syntax.tokens import Tokens, Unreadable, written

_SEPARATORS = frozenset({*words.ALL_RELATIONS, *words.INFERENCES, ","})
_LINEAR = (Op.ADD, Op.NEG)
_FUNCTIONALS = (Shape.SUM, Shape.INTEGRAL, Shape.EXPECTATION, Shape.LIMIT, Shape.DERIVATIVE)
_OF_NUMBERS = (
    Op.SQRT,
    Op.LOG,
    Op.ABS,
    Op.FLOOR,
    Op.CEIL,
    Op.MAX,
    Op.MIN,
    Op.SIN,
    Op.COS,
    Op.BINOMIAL,
)
_OF_MATRICES = (*_LINEAR, Op.MUL, Op.DIV, Op.POW, Op.SQRT, Op.LOG)
_OF_A_MATRIX = re.compile(r"\\\w+\{[rR]ank\}|\\(lambda|sigma)_.*m(in|ax)\}*")
_ADJOINTS = ("'", r"\dagger", "*", "+")
_FUNCTIONS = frozenset({*"fghFG", r"\phi", r"\varphi", r"\psi"})  # whose primes are derivatives
_MEASURED = r"[ABS]|\\(var)?(Sigma|Omega|Lambda)|\\math(cal|scr)\{.\}"  # by size or determinant


@by_spelling
def sketch(side: Tokens) -> Node | None:
    """With every doubtful bracket as an argument. None if it cannot be read."""
    with suppress(Unreadable):
        return parse(side, side[0], Conventions(surveying=True)) if side else None
    return None


def sketches(formula: Tokens) -> Iterator[Node]:
    """Of its sides."""
    return filter(None, map(sketch, split(formula, _SEPARATORS)))


def _is_lone(node: Node) -> bool:
    return node.shape in (Shape.NAME, Shape.NUMBER, Shape.CALL, Shape.OPAQUE)


def standing(node: Node) -> Iterator[str]:
    """The names that stand as numbers."""
    if node.variable is not None:
        yield node.variable.spelling
    if node.shape is Shape.NAME:
        yield node.spelling
    elif node.shape is Shape.CALL:
        if len(node.args) == 2 and not _is_lone(node.args[1]):
            yield from standing(node.args[1])
    elif node.op is Op.POW and node.args[1].latex == "T":
        yield from standing(node.args[0])
    elif node.shape not in (Shape.NORM, Shape.INNER):
        for i, arg in enumerate(node.args):
            if i or node.shape in (Shape.OPERATION, Shape.GROUP) or not _is_lone(arg):
                yield from standing(arg)


@dataclass
class NameUses:
    """By family of names."""

    scalars: set[str] = field(default_factory=set)
    arrays: set[str] = field(default_factory=set)
    acting: set[str] = field(default_factory=set)  # last in a summand of a sum times a small letter
    doubtful: set[str] = field(default_factory=set)  # they stand where matrices often do
    earlier: Set[str] = frozenset()  # the scalars of other formulas
    asked: set[str] = field(default_factory=set)  # those that were looked for among them

    def note(self, root: Node) -> None:
        for node in root.walk():
            op, args = node.op, node.args
            self._doubt(node)
            if node.shape in (Shape.NORM, Shape.INNER, Shape.TRANSPOSE, Shape.TRACE):
                for arg in args:
                    self._array(arg)
            elif node.shape is Shape.CALL and _OF_A_MATRIX.fullmatch(args[0].latex):
                self._array(args[1])
            elif node.shape in _FUNCTIONALS or op in _OF_NUMBERS or op is Op.DIV:
                for arg in args if op in _OF_NUMBERS else args[1:]:
                    self._scalar(arg, bars=op is Op.ABS)
            elif op is Op.EXP or op is Op.POW:
                self._power(node)
            elif op is Op.MUL and not {"*", r"\times"} & {*node.signs[:1]}:
                self._product(args)
            elif op is Op.ADD:
                # 0 is a vector too.
                if any(arg.shape is Shape.NUMBER and arg.mark != "0" for arg in args):
                    self._scalar(node, capitals=False)

    def _doubt(self, node: Node) -> None:
        if node.shape is Shape.TRACE:
            self.doubtful |= {x.family for x in _factors(node.args[0])}
        elif node.shape is Shape.CALL:
            for product in (x for arg in node.args[1:] for x in arg.walk() if x.op is Op.MUL):
                capitals = [x.family for x in _factors(product) if is_capital(x.family)]
                if len(capitals) > 1:
                    self.doubtful |= {*capitals}
        elif node.op is Op.MUL:
            names = [x for x in node.args if x.shape is Shape.NAME]
            for x, y in pairwise(node.args):
                # A prime or a dagger may be a transpose.
                is_marked = x.shape is Shape.NAME and written(x.above) in ("'", r"\dagger")
                if is_marked and y.shape in (Shape.NAME, Shape.CALL) and x.mark not in _FUNCTIONS:
                    self.doubtful |= {x.family, y.family}
            adjoints = {x.family for x in names if x.above and written(x.above) in _ADJOINTS}
            self.doubtful |= (adjoints & {y.family for y in names if not y.above}) - _FUNCTIONS

    def _power(self, node: Node) -> None:
        exponent = node.args[-1]
        if exponent.latex != "T":
            self._scalar(exponent, capitals=node.op is Op.POW and node.args[0].latex != "e")
        if node.op is Op.POW and exponent.shape is Shape.NUMBER:
            self._scalar(node.args[0], capitals=False)

    def _product(self, factors: Sequence[Node]) -> None:
        if not any(factor.shape is Shape.TRANSPOSE for factor in factors[1:2]):
            if factors[0].shape is Shape.NAME and root_letter(factors[0].mark) in words.GREEK:
                self._scalar(factors[0], capitals=False)  # a column could not stand here
        for factor, following in pairwise(factors):
            if (
                factor.bare.op is Op.ADD
                and following.shape is Shape.NAME
                and not is_capital(following.family)
            ):
                self.acting |= {last_factor(arg).family for arg in factor.bare.args}
        after_row = False
        for factor in factors:
            if after_row and factor.shape is not Shape.TRANSPOSE and not self._is_scalar(factor):
                self._array(factor)
                after_row = is_capital(last_factor(factor).family)
            after_row |= factor.shape is Shape.TRANSPOSE

    def _is_scalar(self, node: Node) -> bool:
        self.asked.add(node.family)
        return node.family in self.scalars or node.family in self.earlier

    def _scalar(self, node: Node, capitals: bool = True, *, bars: bool = False) -> None:
        if node.shape in (Shape.NAME, Shape.CALL):
            if bars and node.shape is Shape.NAME and re.fullmatch(_MEASURED, node.mark):
                self.doubtful.add(node.family)
            elif capitals or not is_capital(node.family):
                self.scalars.add(node.family)
        elif node.shape is Shape.GROUP or node.op in (*_LINEAR, Op.MUL, Op.DIV, Op.POW):
            is_plain = "*" not in node.signs and not (bars and r"\times" in node.signs)
            if is_plain and not any(arg.shape is Shape.TRANSPOSE for arg in node.args):
                for arg in node.args[: 1 if node.op is Op.POW else None]:
                    self._scalar(arg, capitals, bars=bars)

    def _array(self, node: Node, last: bool = True) -> None:
        if node.shape in (Shape.NAME, Shape.CALL):
            if last or is_capital(node.family):
                self.arrays.add(node.family)
        elif node.op is Op.MUL:
            for factor in node.args:
                self._array(factor, last and factor is node.args[-1])
        elif node.op in _LINEAR:
            for arg in node.args:
                self._array(arg, last)
        elif node.op is Op.POW:
            self._array(node.args[0], last and node.args[1].shape is not Shape.NUMBER)
        elif node.shape in (Shape.GROUP, *_FUNCTIONALS) or node.op is Op.DIV:
            self._array(node.args[0], last)


def _factors(node: Node) -> Iterator[Node]:
    """The names that may be matrices, if the whole is one."""
    if node.shape in (Shape.NAME, Shape.CALL):
        yield node
    elif node.op is Op.EXP or (node.op is Op.POW and node.args[0].latex == "e"):
        yield from _factors(node.args[-1])
    elif node.shape in (Shape.GROUP, Shape.TRANSPOSE, *_FUNCTIONALS) or node.op in _OF_MATRICES:
        for arg in node.args if node.op in (*_LINEAR, Op.MUL) else node.args[:1]:
            yield from _factors(arg)


def last_factor(node: Node) -> Node:
    return last_factor(node.args[-1]) if node.op in (Op.NEG, Op.MUL) else node
