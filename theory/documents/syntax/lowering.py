"""From a syntax tree to a term. What is not a function of numbers becomes an opaque quantity."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce

from numerics.terms.tree import (
    INFINITY,
    ONE,
    PI,
    RELATIONS,
    Op,
    Sort,
    Term,
    call,
    eq,
    infinite_sign,
    is_natural_literal,
    unfold,
)
from theory.documents.opaque.forms import UNIT, Form
from theory.documents.opaque.quantities import Quantities, Quantity, Rank, Written, text
from theory.documents.syntax import averages, products
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.dependence import Dependence, bound_in, disguised
from theory.documents.syntax.extended import as_limit
from theory.documents.syntax.natures import Nature, Said
from theory.documents.syntax.radicals import radical
from theory.documents.syntax.spelling import Speller, Values, symbol_label
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in, root_letter
from theory.documents.syntax.tokens import Kind, Tokens, Unreadable, written
from theory.documents.syntax.unfolding import Unfolding
from theory.kernel.meaning import is_integer
from theory.plain.parser import read_decimal

_LOGIC = (*RELATIONS, Op.AND, Op.OR, Op.NOT)
_RANKS = {"array": Rank.ARRAY, "": Rank.LOOSE, "dots": Rank.LOOSE, "of": Rank.LOOSE}
_LAWS = re.compile(
    r"\\\w+\{(Unif(orm)?|Bern?(oulli)?|Bin(om(ial)?)?|Poi(ss?(on)?)?|Geo(m(etric)?)?|Exp|Gamma|Beta|"
    r"Lap(lace)?|Normal|Cauchy|Rad(emacher)?)\}"
)
_GRADIENT = re.compile(
    r"\\nabla(_\{?(\\[a-z]+|[a-z])\}?)? ?"
    r"(?P<name>[fgh]|\\ell|\\phi|\\psi|\\mathcal\{L\}|L)(?P<rest>.*)"
)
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
    nature: Callable[[str], Nature | None]  # of a family
    dependence: Dependence
    numbers: Collection[str] = ()
    integers: Collection[str] = ()
    at_least_one: Collection[str] = ()
    definitions: Sequence[Definition] = ()
    used: dict[Definition, tuple[Term, bool]] = field(default_factory=dict)  # and if as it stands
    said: Mapping[str, Said] = field(default_factory=dict)
    in_document: bool = False
    is_ordered: bool = False  # the step is an inequality


class Lowering:
    def __init__(self, setting: Setting, quantities: Quantities | None = None) -> None:
        self.setting, self.quantities = setting, quantities or Quantities()
        self.notation: dict[str, str] = {}  # LaTeX by label
        self.indices: dict[tuple[str, int], str] = {}  # the first letter bound at each depth
        self.depth = 0
        self.bound: frozenset[str] = frozenset()  # the letters that enclosing operators bind
        self.hidden: set[str] = set()  # letters that the quantities depend on and do not show
        self.unfolding = Unfolding(self)

    @contextmanager
    def watching(self) -> Iterator[set[str]]:
        """The letters that are hidden in what is lowered meanwhile."""
        outer, self.hidden = self.hidden, set()
        try:
            yield self.hidden
        finally:
            outer |= self.hidden
            self.hidden = outer

    def note_hidden(self, tokens: Tokens, values: Values) -> None:
        """For tokens that are kept as they are spelt."""
        bound = {*values, *self.bound, *bound_in(tokens)}
        self.hidden |= self.setting.dependence.behind(tokens, bound) | disguised(tokens)
        if not self.quantities.letters(*self._changed(values, tokens)).isdisjoint(bound_in(tokens)):
            self.hidden |= {*values}  # a value would be captured

    def _changed(self, values: Values, tokens: Tokens) -> list[Term]:
        own = {token.text for token in tokens}
        return [v for x, v in values.items() if x in own and not self.stands_for_itself(x, v)]

    def stands_for_itself(self, letter: str, value: Term) -> bool:
        return text(value) == symbol_label(letter)

    def term(self, node: Node, values: Values) -> Term:
        shape, quantities = node.shape, self.quantities
        if shape is Shape.NUMBER:
            return read_decimal(node.mark)
        if shape is Shape.CONSTANT:
            return call(Op.EXP, ONE) if node.mark == "e" else PI
        if shape is Shape.INFINITY:
            return INFINITY
        if shape in (Shape.NAME, Shape.CALL):
            return self._named(node, values)
        if shape is Shape.OPAQUE:
            return self.verbatim(node, values)
        if shape in averages.SHAPES:
            return averages.lower(self, node, values)
        if shape is Shape.OPERATION and node.op not in _LOGIC and self._is_of_sets(node):
            return self.verbatim(node, values, Rank.SCALAR if node.op is Op.ABS else Rank.ARRAY)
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
        self.note_hidden(node.below, values)
        if shape is Shape.TRANSPOSE:
            is_letter = not any(token.text == r"\top" for token in node.tokens[-2:])
            if is_letter and quantities.rank(args[0]) is Rank.SCALAR:
                return self.verbatim(node, values, Rank.LOOSE)  # the T may be a power
            return self.shown(node, values, f"{_atomic(args[0])}ᵀ", quantities.transpose(args[0]))
        if shape is Shape.TRACE:
            return self.shown(node, values, f"tr({text(args[0])})", quantities.trace(args[0]))
        if self.depth and letters_in(node.below) & self.bound:
            return self.verbatim(node, values, Rank.SCALAR)
        if shape is Shape.INNER and self.setting.said.get(r"\langle", Said()).is_repurposed_here:
            return self.verbatim(node, values, Rank.ARRAY)  # it may be complex
        below = (
            f"_{subscript}"
            if re.fullmatch(r"[\w∗]+", subscript)
            else f"_{{{subscript}}}" * bool(subscript)
        )
        vectors = products.as_functions(self, node, args)
        if shape is Shape.NORM:
            norm = quantities.norm(vectors[0], subscript, self._is_norm(node.below))
            return self.shown(node, values, f"‖{text(args[0])}‖{below}", norm)
        inner = quantities.inner(vectors[0], vectors[1], subscript)
        shown = self.shown(node, values, f"⟨{text(args[0])}, {text(args[1])}⟩{below}", inner)
        quantities.written[shown] = Written("inner", shown, subscript, tuple(args))
        return shown

    def _is_of_sets(self, node: Node) -> bool:
        """Sums of sets do not cancel, and bars may give their size."""
        names = (arg.bare.args[0] if arg.bare.op is Op.NEG else arg.bare for arg in node.args)
        return any(
            x.shape is Shape.NAME
            and self.setting.nature(x.family) is Nature.SET
            and x.latex not in self.bound
            and self.setting.rank(x) is Rank.ARRAY
            for x in names
        )

    def shown(self, node: Node, values: Values, label: str, term: Term) -> Term:
        if all(self.stands_for_itself(x, value) for x, value in values.items()):
            self.notation.setdefault(label, node.latex)
        return self.quantities.shown(label, term)

    def verbatim(self, node: Node, values: Values, rank: Rank | None = None) -> Term:
        speller = Speller(self.quantities, values)
        self.note_hidden(node.tokens, values)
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
            letters = [t.text for t in node.tokens if t.kind is Kind.LETTER]
            natures = {self.setting.nature(x) for x in letters} - {None, Nature.NUMBER}
            if rank is Rank.LOOSE and (
                natures or any(r"\mathbf" in x or r"\bold" in x for x in letters)
            ):
                rank = Rank.ARRAY
            elif rank is Rank.LOOSE and any(map(is_capital, letters)):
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
            is_column=self._is_gradient(node),
        )
        return self.shown(node, values, label, self.quantities.atom(label, quantity))

    def _is_gradient(self, node: Node) -> bool:
        """Of a function to the numbers, in one vector. A Jacobian or a Hessian is a matrix."""
        found = _GRADIENT.fullmatch(node.latex)
        if found is None or re.search(r"\\nabla|[A-Z]", found["rest"]):
            return False
        own = {self.setting.nature(found["name"] + end) for end in ("", "()")}
        others = {self.setting.nature(t.text + end) for t in node.tokens for end in ("", "_")}
        return own <= {None, Nature.NUMBER} and others.isdisjoint((Nature.MATRIX, Nature.OBLONG))

    def _is_column(self, node: Node, head: Node) -> bool:
        is_small = head.tokens[0].kind is Kind.LETTER and not is_capital(head.mark)
        return is_small and self.setting.nature(node.family) in (None, Nature.NUMBER, Nature.VECTOR)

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
        is_bound = head.latex in values or head.spelling in self.bound
        if not is_bound and (defined := self.unfolding.value(head, args, values)) is not None:
            return self.shown(node, values, shown, defined)
        if not args:
            return self.name(node, values)
        if any(map(infinite_sign, args)):
            return self.verbatim(node, values, self.setting.rank(node))
        letters = speller.letters(head.tokens) | self.quantities.letters(*args)
        rank, is_column = self.setting.rank(node), self._is_column(node, head)
        self.note_hidden([*head.tokens, head.tokens[0].spelt("(")], values)
        # Two draws from one law are not one number.
        draw = len(self.quantities.known) if _is_a_law(head, arguments) else None
        quantity = Quantity(
            "call",
            rank,
            letters,
            (label, node.mark, len(args), draw),
            tuple(args),
            spelling=node.latex,
            is_column=is_column and rank is Rank.ARRAY,
        )
        return self.shown(node, values, shown, self.quantities.atom(shown, quantity))

    def name(self, node: Node, values: Values, sort: Sort | None = None) -> Term:
        """With a sort, it is a bound variable."""
        setting, speller = self.setting, Speller(self.quantities, values)
        if sort is None:
            self.note_hidden(node.tokens, values)
        label = speller.label(node)
        if sort is None and setting.is_identity(node):
            return self.shown(node, values, label, ONE)
        rank = setting.rank(node) if sort is None else Rank.SCALAR
        scripts = speller.letters([*node.below, *node.above])
        is_column = rank is Rank.ARRAY and self._is_column(node, node)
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

    # Operations

    def _operation(self, node: Node, args: list[Term], values: Values) -> Term:
        op, quantities = node.op or Op.ADD, self.quantities
        if op is Op.EQ and any(map(infinite_sign, args)):
            return call(op, *map(as_limit, args))
        if op in (*_LOGIC, Op.ADD, Op.NEG) or any(map(infinite_sign, args)):
            return call(op, *args)
        ranks = [quantities.rank(arg) for arg in args]
        if op is Op.POW and unfold(args[0]) == call(Op.EXP, ONE):
            op, args, ranks = Op.EXP, args[1:], ranks[1:]
        if op in (Op.EXP, Op.ABS) and (unit := self._imaginary_unit(node, values)) is not None:
            cause = "i may be the imaginary unit, which is not read; if it is real, give its range"
            raise Unreadable(unit.tokens[0], cause)
        if (product := products.unusual(self, node, args, values)) is not None:
            return product
        if Rank.ARRAY in ranks and not (op is Op.DIV and ranks[1] is not Rank.ARRAY):
            return self._of_arrays(node, op, args, values)
        if op is Op.POW:
            square = args[0] ** args[1]
            quantities.written[square] = Written("square", square, None, (args[0],))
            return square
        if op is Op.SQRT and len(args) == 2:
            return radical(*args)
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

    def _may_be_square(self, matrix: Term) -> bool:
        known = self.quantities.known
        for word in (monomial.word for monomial, _ in self.quantities.form(matrix)):
            natures = [self.setting.nature(known[x].spelling.partition("{")[0]) for x, _ in word]
            if natures.count(Nature.OBLONG) + natures.count(Nature.VECTOR) == 1:
                return False
        return True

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
            if not self._may_be_square(args[0]):
                return self.verbatim(node, values, Rank.ARRAY)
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


def _is_a_law(head: Node, arguments: Sequence[Node]) -> bool:
    """Such as N(0, 1), which stands for a distribution or a draw from it."""
    if root_letter(head.mark) in "NU" and len(arguments) == 2:
        is_spread = re.search(r"\\[sS]igma|\^\{?2", arguments[1].latex) is not None
        return is_spread or re.match(r"\d|\\mu|-", arguments[0].latex) is not None
    return _LAWS.fullmatch(head.mark) is not None or head.latex.startswith(r"\chi^")


def _atomic(term: Term) -> str:
    return text(term) if term.op in (Op.NAME, Op.NAMED, Op.NUMBER) else f"({text(term)})"
