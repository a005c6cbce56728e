"""From a syntax tree to a term. What is not a function of numbers becomes an opaque quantity."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import reduce

from numerics.terms import (
    INFINITY,
    ONE,
    PI,
    RELATIONS,
    Op,
    Sort,
    Term,
    call,
    eq,
    function,
    infinite_sign,
    is_natural_literal,
    unfold,
)
from theory.kernel.meaning import is_integer
from theory.latex import averages
from theory.latex.definitions import Definition
from theory.latex.spelling import Speller, Values
from theory.latex.syntax import Node, Shape, is_capital, letters_in
from theory.latex.tokens import Kind, Tokens, Unreadable, written
from theory.opaque.forms import UNIT, Form
from theory.opaque.quantities import Quantities, Quantity, Rank, Written, text
from theory.readers.plain import read_decimal

_LOGIC = (*RELATIONS, Op.AND, Op.OR, Op.NOT)
_RANKS = {"array": Rank.ARRAY, "": Rank.LOOSE, "dots": Rank.LOOSE, "of": Rank.LOOSE}
_MOST_UNFOLDINGS = 400
_INVERTING = {Form.of(UNIT, -n): n for n in (1, 2, 3)}


@dataclass
class Setting:
    """What the context says of a step's names, each by its spelling."""

    parse: Callable[[Tokens], Node]
    rank: Callable[[Node], Rank]
    is_constant: Callable[
        [Quantity, str, frozenset[str]], bool
    ]  # under this kind, of these letters
    is_identity: Callable[[Node], bool]
    numbers: Collection[str] = ()
    integers: Collection[str] = ()
    at_least_one: Collection[str] = ()
    definitions: Sequence[Definition] = ()
    used: dict[Definition, tuple[Term, bool]] = field(default_factory=dict)  # and if as it stands


class Lowering:
    def __init__(self, setting: Setting, quantities: Quantities | None = None) -> None:
        self.setting, self.quantities = setting, quantities or Quantities()
        self.notation: dict[str, str] = {}  # LaTeX by label
        self.indices: dict[tuple[str, int], str] = {}  # the first letter bound at each depth
        self.depth = 0
        self.bound: frozenset[str] = frozenset()  # the letters that enclosing operators bind
        self._open: list[Definition] = []
        self._unfoldings = 0

    def term(self, node: Node, values: Values) -> Term:
        shape, quantities = node.shape, self.quantities
        if shape is Shape.NUMBER:
            return read_decimal(node.mark)
        if shape is Shape.INFINITY:
            return INFINITY
        if shape in (Shape.NAME, Shape.CALL):
            return self._named(node, values)
        if shape is Shape.OPAQUE:
            return self.verbatim(node, values)
        if shape in averages.SHAPES:
            return averages.lower(self, node, values)
        args = [self.term(arg, values) for arg in node.args]
        if shape is Shape.OPERATION:
            return self._operation(node, args, values)
        if shape is Shape.GROUP:
            return args[0]
        if shape is Shape.MEMBER:
            return is_integer(args[0]) if node.mark == "integer" else eq(args[0], args[0])
        if any(map(infinite_sign, args)):
            raise Unreadable(node.tokens[0], "∞ is no number")
        subscript = Speller(quantities, values).script(node.below)
        if shape is Shape.TRANSPOSE:
            return self.shown(node, values, f"{_atomic(args[0])}ᵀ", quantities.transpose(args[0]))
        if shape is Shape.TRACE:
            return self.shown(node, values, f"tr({text(args[0])})", quantities.trace(args[0]))
        if self.depth and letters_in(node.below) & self.bound:
            return self.verbatim(node, values, Rank.SCALAR)
        below = (
            f"_{subscript}"
            if re.fullmatch(r"[\w∗]+", subscript)
            else f"_{{{subscript}}}" * bool(subscript)
        )
        if shape is Shape.NORM:
            norm = quantities.norm(args[0], subscript, self._is_norm(node.below))
            return self.shown(node, values, f"‖{text(args[0])}‖{below}", norm)
        inner = quantities.inner(args[0], args[1], subscript)
        shown = self.shown(node, values, f"⟨{text(args[0])}, {text(args[1])}⟩{below}", inner)
        quantities.written[shown] = Written("inner", shown, subscript, tuple(args))
        return shown

    def shown(self, node: Node, values: Values, label: str, term: Term) -> Term:
        if all(
            text(value) == Speller(self.quantities, {}).symbol(x) for x, value in values.items()
        ):
            self.notation.setdefault(label, node.latex)
        return self.quantities.shown(label, term)

    def verbatim(self, node: Node, values: Values, rank: Rank | None = None) -> Term:
        speller = Speller(self.quantities, values)
        is_event = node.mark == "probability" and node.above
        kind = node.mark if node.mark in ("probability", "indicator") else "verbatim"
        label = speller.spelt(node.tokens)
        if is_event:
            label = (
                "P"
                + f"_{{{speller.script(node.below)}}}" * bool(node.below)
                + f"({speller.spelt(node.above)})"
            )
        if rank is None:
            rank = _RANKS.get(node.mark, Rank.SCALAR)
            if rank is Rank.LOOSE and any(
                t.kind is Kind.LETTER and is_capital(t.text) for t in node.tokens
            ):
                rank = self.setting.rank(node)
        atomic = node.mark not in ("", "array") or (
            node.tokens[:1] and node.tokens[0].text in ("(", "[", r"\nabla")
        )
        label = label if atomic or len(node.tokens) == 1 else f"({label})"
        quantity = Quantity(
            kind,
            rank,
            speller.letters(node.tokens),
            label,
            spelling=node.latex,
            is_column=_is_gradient(node),
        )
        return self.shown(node, values, label, self.quantities.atom(label, quantity))

    def _is_norm(self, below: Tokens) -> bool:
        """Under a number below 1, or a letter that may be one, the bars are no norm."""
        spelt = written(below)
        if re.fullmatch(r"[\d.,]+", spelt):
            return all(
                part not in ("", ".") and part.count(".") < 2 and float(part) >= 1
                for part in spelt.split(",")
            )
        if spelt in self.setting.at_least_one:
            return True
        small = (t for t in below if t.kind is Kind.LETTER and not is_capital(t.text))
        return spelt in ("op", r"\ell_1", r"\ell_2", r"\ell_\infty") or (
            not any(small) and not re.search(r"0|/|\\frac", spelt)
        )

    # Names

    def _named(self, node: Node, values: Values) -> Term:
        head, *arguments = node.args if node.shape is Shape.CALL else (node,)
        if not arguments and head.latex in values:
            return values[head.latex]
        args = [self.term(arg, values) for arg in arguments]
        speller = Speller(self.quantities, values)
        label = speller.label(head)
        inside = ", ".join(map(text, args))
        if len(args) == 1 and arguments[0].shape is Shape.OPAQUE:
            inside = speller.spelt(arguments[0].tokens)
        shown = f"{label}{node.mark}{inside}{_CLOSING[node.mark]}" if args else label
        if head.mark not in values and (defined := self._defined(head, args, values)) is not None:
            return self.shown(node, values, shown, defined)
        if not args:
            return self.name(node, values)
        if any(map(infinite_sign, args)):
            return self.verbatim(node, values, self.setting.rank(node))
        letters = speller.letters(head.tokens) | self.quantities.letters(*args)
        rank, is_column = self.setting.rank(node), not is_capital(head.mark)
        quantity = Quantity(
            "call",
            rank,
            letters,
            (label, node.mark, len(args)),
            tuple(args),
            spelling=node.latex,
            is_column=is_column and rank is Rank.ARRAY,
        )
        return self.shown(node, values, shown, self.quantities.atom(shown, quantity))

    def name(self, node: Node, values: Values, sort: Sort | None = None) -> Term:
        """With a sort, it is a bound variable."""
        setting, speller = self.setting, Speller(self.quantities, values)
        if sort is None and node.spelling in ("e", r"\pi") and node.spelling not in setting.numbers:
            return PI if node.spelling == r"\pi" else call(Op.EXP, ONE)
        label = speller.label(node)
        if sort is None and setting.is_identity(node):
            return self.shown(node, values, label, ONE)
        rank = setting.rank(node) if sort is None else Rank.SCALAR
        scripts = speller.letters([*node.below, *node.above])
        is_column = rank is Rank.ARRAY and not is_capital(node.mark)
        quantity = Quantity(
            "name",
            rank,
            speller.letters(node.tokens),
            label,
            spelling=node.spelling,
            scripts=scripts,
            is_column=is_column,
        )
        self.shown(node, values, label, ONE)
        sort = sort or (Sort.INTEGER if node.spelling in setting.integers else Sort.REAL)
        return self.quantities.atom(label, quantity, sort)

    def _defined(self, head: Node, args: list[Term], values: Values) -> Term | None:
        primes = len(head.above) if len(args) == 1 and set(written(head.above)) == {"'"} else 0
        plain = Node(Shape.NAME, head.tokens, below=head.below, mark=head.mark)
        for definition in reversed(self.setting.definitions):
            if definition.covers(head, len(args), values):
                return self._unfolded(definition, head, args, values)
            if primes and definition.declared and definition.covers(plain, 1, values):
                x = self.name(definition.subject.args[1], {}, Sort.REAL)
                body = self._unfolded(definition, plain, [x], values)
                varying = (self.quantities.known[y] for y in body.names - {x})
                if all(
                    y.kind == "name"
                    and not y.scripts
                    and self.setting.is_constant(y, "derivative", self.quantities.letters(x))
                    for y in varying
                ):
                    for point in [x] * (primes - 1) + args:
                        body = call(Op.DIFF, function(x, body), point)
                    return body
        return None

    def _unfolded(
        self, definition: Definition, head: Node, args: list[Term], values: Values
    ) -> Term:
        self._unfoldings += 1
        if definition in self._open or self._unfoldings > _MOST_UNFOLDINGS:
            cause = "in terms of itself" if definition in self._open else "through too many others"
            raise Unreadable(head.tokens[0], f"{head.latex} is defined {cause}")
        inner = {**values, **dict(zip(definition.parameters, args, strict=True))}
        if definition.index is not None and head.spelling != definition.head.spelling:
            inner[definition.index] = self.term(self.setting.parse(head.below), values)
        self._open.append(definition)
        try:
            body = self.setting.parse(definition.body)
            term = self.term(body, inner)
            if not inner or definition not in self.setting.used:
                as_it_stood = dict(self.setting.used)
                general = self.term(body, {}) if inner else term
                self.setting.used |= as_it_stood | {definition: (general, not inner)}
        finally:
            self._open.pop()
        return term

    # Operations

    def _operation(self, node: Node, args: list[Term], values: Values) -> Term:
        op, quantities = node.op or Op.ADD, self.quantities
        if op in (*_LOGIC, Op.ADD, Op.NEG) or any(map(infinite_sign, args)):
            return call(op, *args)
        ranks = [quantities.rank(arg) for arg in args]
        if op is Op.POW and unfold(args[0]) == call(Op.EXP, ONE):
            op, args, ranks = Op.EXP, args[1:], ranks[1:]
        if op in (Op.EXP, Op.ABS) and (unit := self._imaginary_unit(node, values)) is not None:
            cause = "i may be the imaginary unit, which is not read; if it is real, give its range"
            raise Unreadable(unit.tokens[0], cause)
        if Rank.ARRAY in ranks and not (op is Op.DIV and ranks[1] is not Rank.ARRAY):
            return self._of_arrays(node, op, args, values)
        if op is Op.POW:
            square = args[0] ** args[1]
            quantities.written[square] = Written("square", square, None, (args[0],))
            return square
        if op is Op.SQRT and len(args) == 2:
            return _root(*args)
        return (
            reduce(lambda a, b: call(op, a, b), args) if op in (Op.MAX, Op.MIN) else call(op, *args)
        )

    def _imaginary_unit(self, node: Node, values: Values) -> Node | None:
        """A free i that is a factor, and no index."""
        parts = list(node.args[-1].walk())
        indices = (token.text for part in parts for token in part.below)
        if "i" in (*values, *self.bound, *self.setting.numbers, *self.setting.integers, *indices):
            return None
        factors = (arg for part in parts if part.op is Op.MUL for arg in part.args)
        return next((x for x in factors if x.latex in ("i", r"\mathrm{i}")), None)

    def _of_arrays(self, node: Node, op: Op, args: list[Term], values: Values) -> Term:
        quantities = self.quantities
        if op is Op.POW and is_natural_literal(args[1]) and 0 < args[1].value <= 4:
            label = f"{_atomic(args[0])}**{text(args[1])}"
            return self.shown(
                node, values, f"({label})", quantities.times([args[0]] * int(args[1].value))
            )
        if op is Op.MUL:
            if sum(quantities.rank(arg) is not Rank.SCALAR for arg in args) == 1:
                return call(op, *args)
            if quantities.is_associative(whole := quantities.times(args)):
                return self.shown(node, values, f"({'·'.join(map(_atomic, args))})", whole)
        if op is Op.POW and (exponent := quantities.form(args[1])) in _INVERTING:
            inverse = quantities.inverse(args[0])
            power = quantities.times([inverse] * _INVERTING[exponent])
            return self.shown(node, values, f"({text(args[0] ** args[1])})", power)
        label = f"({text(args[0] ** args[1] if op is Op.POW else call(op, *args))})"
        rank = Rank.SCALAR if op is Op.ABS else Rank.ARRAY
        is_column = op is Op.POW and all(quantities.known[x].is_column for x in args[0].names)
        quantity = Quantity(
            "function", rank, quantities.letters(*args), op, tuple(args), is_column=is_column
        )
        return self.shown(node, values, label, quantities.atom(label, quantity))


_CLOSING = {"(": ")", "[": "]", r"\{": r"\}"}


def _is_gradient(node: Node) -> bool:
    return node.latex.startswith(r"\nabla") and not re.match(
        r"\\nabla(_(\{[^}]*\}|\\?\w+))? ?\^", node.latex
    )


def _atomic(term: Term) -> str:
    return text(term) if term.op in (Op.NAME, Op.NAMED, Op.NUMBER) else f"({text(term)})"


def _root(radicand: Term, degree: Term) -> Term:
    """An odd root of a negative number is negative."""
    if is_natural_literal(degree) and degree.value.p % 2 and radicand.op is not Op.NUMBER:
        positive, negative = (call(Op.MAX, x, 0) ** (1 / degree) for x in (radicand, -radicand))
        return positive - negative
    return radicand ** (1 / degree)
