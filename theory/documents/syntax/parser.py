"""From a cleaned formula to its syntax tree: sums, products, brackets and bars."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from numerics.terms.tree import Op
from theory.documents.syntax import binders, cursor, names, numerals, operators
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import is_enclosed, outer_texts, split, texts
from theory.documents.syntax.conventions import Conventions
from theory.documents.syntax.cursor import Cursor
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written
from theory.plain.recursion import make_room_to_recurse

LONGEST_FORMULA = 4000  # tokens
_TALLEST = 300  # operations, of which a pair of brackets may hold six

_FENCES = {r"\lvert": Op.ABS, r"\lfloor": Op.FLOOR, r"\lceil": Op.CEIL}
_OPERANDS = (Kind.LETTER, Kind.WORD, Kind.TEXT, Kind.BEGIN, Kind.FAULT)
_NO_OPERANDS = {*words.ALL_RELATIONS, *words.OPERATORS, *words.BRACKETS.values(), r"\mid", "\\\\"}
_LISTING = {",", ";", ":", r"\mid", *words.ALL_RELATIONS, *words.INFERENCES}

GoesOn = Callable[[], bool]  # whether a product goes on past this point


def parse(tokens: Tokens, anchor: Token, conventions: Conventions) -> Node:
    if len(tokens) > LONGEST_FORMULA:
        raise Unreadable(anchor, f"it is longer than {LONGEST_FORMULA} symbols, the limit")
    for token in tokens:
        if token.kind is Kind.FAULT:
            raise Unreadable(token, token.text)
    make_room_to_recurse()
    parser = (conventions.parser or Parser)(tokens, anchor, conventions, 0)
    parser.limit_brackets()  # now, since what is unknown may hide a fault in its argument
    root: Node = parser.whole()
    if len(tokens) > _TALLEST and root.height > _TALLEST:  # some of it may be without brackets
        raise Unreadable(anchor, f"operations nest more than {_TALLEST} deep, the limit")
    return root


class Parser(Cursor):
    def __init__(self, tokens: Tokens, anchor: Token, conventions: Conventions, depth: int) -> None:
        super().__init__(tokens, anchor)
        self.conventions, self.depth = conventions, depth  # the factors that hold this place
        self.bars: list[str] = []  # those that are open
        self._is_unclear = False  # a sign has been passed whose reach is not known

    def whole(self) -> Node:
        node = self.expression()
        if self.peek():
            raise self.stuck()
        return node

    def inside(self, tokens: Tokens) -> Node:
        return type(self)(tokens, self.token(-1), self.conventions, self.depth).whole()

    def loosely(self, tokens: Tokens) -> Node:
        """An argument of something unknown. If its reading is in doubt, its tokens identify it."""
        apart = replace(self.conventions, choices=[], planned={})
        try:
            node = Parser(tokens, self.token(-1), apart, self.depth).whole()
        except Unreadable:
            return Node(Shape.OPAQUE, tokens)
        return Node(Shape.OPAQUE, tokens) if apart.choices else node

    def node(self, start: int, shape: Shape | Op, *args: Node, mark: str = "") -> Node:
        if isinstance(shape, Op):
            return Node(Shape.OPERATION, self.since(start), args, shape)
        return Node(shape, self.since(start), args, mark=mark)

    def reads(self, kind: str, start: int, reading: str, ahead: int = 2) -> bool:
        return self.conventions.reads(kind, written(self.tokens[start : self.at + ahead]), reading)

    def is_repurposed(self) -> bool:
        """Whether the text makes a function of the bracket here, such as the integer part."""
        return self.peek() in self.conventions.repurposed and self.peek() in words.FENCES

    def lists(self, tokens: Tokens) -> bool:
        """Whether bracketed tokens are a list, a condition or a statement, and not one quantity."""
        outer = outer_texts(tokens)
        lone_bar = outer.count("|") % 2 or outer.count(r"\|") % 2 or r"\rvert" in outer
        return not tokens or bool(lone_bar) or outer == [r"\cdot"] or not _LISTING.isdisjoint(outer)

    # Sums and products

    def expression(self) -> Node:
        start = self.at
        node = self._lattice(start, self.summands())
        return self.node(start, Shape.OPAQUE) if self._is_unclear else node

    def summands(self, more: GoesOn = lambda: True) -> list[Node]:
        found = [self.summand()]
        while self.peek() in words.SIGNS and more():
            found.append(self.summand())
        return found

    def summand(self) -> Node:
        start = self.at
        if self.takes("-"):
            return self.node(start, Op.NEG, self._signed(self.term))
        self.takes("+")
        self.takes("+")
        return self._signed(self.term)

    def _signed(self, operand: Callable[[], Node]) -> Node:
        start = self.at
        return self.node(start, Op.NEG, operand()) if self.takes("-") else operand()

    def joined(self, start: int, op: Op, parts: Sequence[Node]) -> Node:
        if any(_is_dots(part) for part in parts):
            return self.node(start, Shape.OPAQUE, mark="dots" if len(parts) == 1 else "")
        return parts[0] if len(parts) == 1 else self.node(start, op, *parts)

    def _lattice(self, start: int, first: list[Node]) -> Node:
        runs, sign = [first], self.token()
        while sign.text in words.LATTICE and self.takes(sign.text):
            runs.append(self.summands())
        if self.peek() in words.LATTICE:
            raise Unreadable(self.token(), r"\vee beside \wedge needs brackets")
        if len(runs) == 1:
            return self.joined(start, Op.ADD, first)
        op = words.LATTICE[sign.text]
        if all(len(run) == 1 for run in runs) or self.reads("lattice", start, "wide", 0):
            return self.node(start, op, *(self.joined(start, Op.ADD, run) for run in runs))
        parts = first
        for head, *rest in runs[1:]:
            last = parts[-1]
            negated = last.op is Op.NEG and len(parts) > 1
            pair = self.node(start, op, last.args[0] if negated else last, head)
            parts = [*parts[:-1], self.node(start, Op.NEG, pair) if negated else pair, *rest]
        return self.joined(start, Op.ADD, parts)

    def term(self, more: GoesOn = lambda: True) -> Node:
        start, factors, signs = self.at, [self.factor()], list[str]()
        quotients = count(1)
        while self._goes_on("/", *words.OTHER_OPERATIONS) and more():
            if self.peek() == "/":
                self.limit_depth(next(quotients))
                top, slash = self._product(start, factors, signs), self.at
                quotient = self.node(start, Op.DIV, top, self._divisor(top, more))
                if binders.are_differentials(self, top.tokens, self.tokens[slash + 1 :][:3]):
                    self._is_unclear = True
                factors, signs = [quotient], []
            else:
                signs.append(self._sign())
                factors.append(self._next_factor())
        if self.peek() in ("|", r"\rvert") and self.peek(1) in ("_", "^") and not self.bars:
            self.take()
            self.scripts()
            self._is_unclear = True
        if self.peek() in (r"\pm", r"\mp"):
            raise Unreadable(self.token(), f"{self.peek()} stands for two values")
        return self._product(start, factors, signs)

    def _sign(self) -> str:
        """The one before the next factor, if any is typed."""
        token = self.token()
        word = token.text.partition("{")[2][:-1] if token.kind in (Kind.WORD, Kind.TEXT) else ""
        is_infix = word.lower() in words.INFIX_WORDS or (
            word != word.strip() and self.peek(1) != "("
        )
        self._is_unclear |= is_infix or token.text in words.LOOSE_OPERATIONS
        return token.text if token.text in (*words.TIMES, *words.OTHER_OPERATIONS) else ""

    def _product(self, start: int, factors: Sequence[Node], signs: Sequence[str]) -> Node:
        if not words.OTHER_OPERATIONS.isdisjoint(signs):
            return self.node(start, Shape.OPAQUE)
        node = self.joined(start, Op.MUL, factors)
        return replace(node, signs=tuple(signs)) if signs and node.op is Op.MUL else node

    def _goes_on(self, *also: str) -> bool:
        return self.peek() in (*words.TIMES, *also) or self.starts_factor()

    def _next_factor(self) -> Node:
        explicit = self.takes(*words.TIMES, *words.OTHER_OPERATIONS)
        return self._signed(self.factor) if explicit else self.factor()

    def _divisor(self, top: Node, more: GoesOn) -> Node:
        slash = self.at
        self.take()
        start, factors, signs = self.at, [self._signed(self.factor)], list[str]()
        rest = texts(self.tokens[self.at :])
        plain = top.shape is factors[0].shape is Shape.NUMBER or "/" in rest
        settled = self.peek_past(*words.TIMES) in words.BINDERS
        settled |= self.peek() in words.TIMES and plain
        if self._goes_on() and not settled and self.reads("slash", slash, "wide", 1):
            while self._goes_on() and more():
                signs.append(self._sign())
                factors.append(self._next_factor())
        return self._product(start, factors, signs)

    def starts_factor(self) -> bool:
        token = self.token()
        if token.text in ("|", r"\|"):
            return self._bar_opens()
        if token.kind is Kind.COMMAND:
            return token.text not in _NO_OPERANDS
        return token.kind in _OPERANDS or token.text.isdigit() or token.text in words.BRACKETS

    def _bar_opens(self) -> bool:
        bar, following = self.peek(), self.token(1)
        if following.text in ("_", "^", ""):
            return False
        if not self.bars or self.bars[-1][0] != bar[0]:
            return True
        if self.bars[-1] == "||":
            return following.text != "|"
        spare = texts(self.tokens[self.at :]).count("|") >= len(self.bars) + 2
        operand = following.kind is Kind.LETTER or following.text.isdigit()
        return bar == "|" and spare and operand and self.reads("bars", 0, "nested", 0)

    # Factors

    def factor(self) -> Node:
        start = self.at
        self.limit_depth(self.depth)
        self.depth += 1
        node = self.postfixed(start, self.primary())
        self.depth -= 1
        return node

    def postfixed(self, start: int, node: Node) -> Node:
        while self.peek() in ("^", "_", "'", "!", r"\%"):
            if self.takes("!"):
                if self.peek() == "!":
                    raise Unreadable(self.token(), "a double factorial is not read")
                node = self.node(start, Op.FACTORIAL, node)
            elif self.peek() == r"\%":
                hundred = Node(Shape.NUMBER, [self.take()], mark="100")
                if self.starts_factor():
                    raise Unreadable(self.token(-1), "this % may be per cent, or a remainder")
                node = self.node(start, Op.DIV, node, hundred)
            else:
                node = names.scripted(self, start, node)
        if self.peek() == "(" and self._is_applied(start, node):
            self.bracketed()
            return self.postfixed(start, self.node(start, Shape.OPAQUE))
        return node

    def _is_applied(self, start: int, node: Node) -> bool:
        """Whether something other than a name is a function of the bracket after it."""
        is_bracketed = self.tokens[start].text in words.ROUND and (
            node.shape is Shape.GROUP or node.op is Op.POW
        )
        if node.bare.shape is Shape.OPAQUE and r"\circ" in texts(node.tokens):
            return True
        if node.shape is Shape.GROUP and "*" in node.bare.signs:  # a convolution
            return not node.bare.args[0].latex.isdigit()
        if node.shape is Shape.CALL and not self.conventions.surveying:
            return self.lists(self.enclosed()) or not names.needs_brackets(self)
        if not (is_bracketed or node.shape is Shape.OPAQUE or node.mark == "of"):
            return False
        return self.lists(self.enclosed()) or bool(self.conventions.usage and cursor.is_lone(self))

    def primary(self) -> Node:
        start, token = self.at, self.token()
        if token.text.isdigit() or (token.text == "." and self.peek(1).isdigit()):
            return numerals.numeral(self)
        if token.text in words.BRACKETS or token.kind is Kind.BEGIN:
            return self._bracket()
        if token.text in ("|", r"\|"):
            return self._barred()
        if (node := operators.operator(self)) is not None:
            return node
        if token.kind in (Kind.LETTER, Kind.WORD, Kind.TEXT) or token.text in words.DECORATIONS:
            return names.named(self)
        if self.takes(r"\infty", r"\dots"):
            infinite = token.text == r"\infty"
            return self.node(start, Shape.INFINITY if infinite else Shape.OPAQUE, mark="dots")
        raise self.stuck()

    def _bracket(self) -> Node:
        start, opening = self.at, self.token()
        if opening.text == "{":
            return self._braces()
        is_repurposed, inside = self.is_repurposed(), self.bracketed()
        if is_repurposed and self.peek() != "_":
            return self.node(start, Shape.OPAQUE, mark="scalar")
        if opening.kind is Kind.BEGIN:
            return self.node(start, Shape.OPAQUE, mark="" if "cases" in opening.text else "array")
        if opening.text == r"\lVert":
            return self._subscripted(start, Shape.NORM, self.loosely(inside))
        if opening.text == r"\langle":
            parts = split(inside, ",")
            if len(parts) != 2:
                return self.node(start, Shape.OPAQUE)
            return self._subscripted(start, Shape.INNER, *map(self.loosely, parts))
        is_doubled = opening.text in words.FENCES and is_enclosed(inside, opening.text)
        if self.lists(inside) or is_doubled:
            return self.node(start, Shape.OPAQUE)
        if self.peek(-1) != words.BRACKETS[opening.text]:
            raise Unreadable(self.token(-1), f"{self.peek(-1)} does not match {opening.text}")
        node = self.inside(inside)
        if opening.text in _FENCES:
            return self.node(start, _FENCES[opening.text], node)
        # [n] and {x} are sets more often than numbers, and [n/2] may be an integer part.
        is_needless = node.shape in (Shape.NAME, Shape.NUMBER) or node.op in (Op.DIV, Op.SQRT)
        if node.op is Op.DIV and inside[0].text == r"\frac":  # or brackets round brackets
            is_needless = "(" not in texts(node.args[1].tokens)
        if opening.text != "(" and is_needless and self.peek() not in ("_", "^"):
            return self.node(start, Shape.OPAQUE)
        return self.node(start, Shape.GROUP, node)

    def _braces(self) -> Node:
        """They are not printed, so a reader may group the formula in another way."""
        start, inside = self.at, self.enclosed()
        before, after = self.peek(-1) if start else "", self.peek(len(inside) + 2)
        if self.bars and before == after == self.bars[-1]:  # as in |{-x}|
            before = after = ""
        if after in words.ROUND and len(inside) == 1:
            self.unbrace()
            return self.factor()
        node = self.inside(self.bracketed())
        slashed = node.op is Op.DIV and inside[0].text != r"\frac"
        tight = before == "/" or after in ("^", "!")
        matters = node.op is Op.MUL and tight
        if node.op in (Op.ADD, Op.NEG) or slashed:
            matters = before not in ("", "+") or after not in ("", *words.SIGNS)
        if matters and self.reads("braces", start, "unseen", 0):
            self.at = start
            self.unbrace()
            if self.peek() in words.SIGNS and before not in ("", *words.OPERATORS):
                raise Unreadable(self.token(), "a sign in braces follows a factor")
            return self._signed(self.factor)
        if node.shape is Shape.NAME and after in ("_", "'") and after not in texts(inside):
            self.at = start
            self.unbrace()
            return self.factor()
        return self.node(start, Shape.GROUP, node)

    def _barred(self) -> Node:
        start, tokens, open_bars = self.at, self.tokens, len(self.bars)
        if self.peek() == self.peek(1) == "|":
            try:
                return self._between("|", "|")
            except Unreadable:
                self.at, self.tokens = start, tokens
                del self.bars[open_bars:]
        return self._between(self.peek())

    def _between(self, *bars: str) -> Node:
        start, opening = self.at, self.token()
        self.at += len(bars)
        self.bars.append("".join(bars))
        dot = self.peek() == r"\cdot" and self.peek(1) == bars[0]
        inside = Node(Shape.OPAQUE, [self.take()]) if dot else self.expression()
        self.bars.pop()
        if not all(self.takes(bar) for bar in bars):
            raise self.stuck() if self.peek() else Unreadable(opening, "this bar has no partner")
        if bars == ("|",):
            return self.node(start, Op.ABS, inside)
        return self._subscripted(start, Shape.NORM, inside)

    def _subscripted(self, start: int, shape: Shape, *args: Node) -> Node:
        scripts = self.scripts()
        if shape is Shape.NORM and r"\|" in self.conventions.repurposed and not scripts.below:
            shape, args = Shape.OPAQUE, ()
        node = Node(shape, self.unraised(start, scripts), args, below=scripts.below)
        return names.raised(self, start, node, scripts._replace(below=()))


def _is_dots(node: Node) -> bool:
    node = node.args[0] if node.op is Op.NEG else node
    return node.shape is Shape.OPAQUE and node.mark == "dots"
