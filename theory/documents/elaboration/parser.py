"""The parser of expressions, with a structure for what that of numbers leaves opaque."""

import re
from collections.abc import Sequence
from dataclasses import replace

from numerics.terms.tree import Op
from theory.documents.elaboration.clauses import is_related, trimmed
from theory.documents.elaboration.information import information_node
from theory.documents.elaboration.phrases import words_of
from theory.documents.elaboration.statements import Statements
from theory.documents.syntax import binders, cursor, names, operators
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import is_enclosed, outermost, split, texts
from theory.documents.syntax.conventions import Conventions
from theory.documents.syntax.cursor import Scripts
from theory.documents.syntax.parser import Parser
from theory.documents.syntax.primes import with_transposes
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written

_BINDERS = (r"\sum", r"\prod", r"\argmin", r"\argmax", *words.EXTREMA)
_COVARIANCES = (r"\mathrm{Cov}", r"\mathrm{cov}", r"\text{Cov}", r"\text{cov}")
_MOMENTS = {Shape.EXPECTATION: "E", Shape.VARIANCE: "Var"}
_INVERSE_TRANSPOSES = tuple(f"-{sign}" for sign in (*words.TRANSPOSES, "T"))
_ELSEWHERE = ("otherwise", "else", "o.w.", "elsewhere")
_CONDITIONAL = ("if", "for", "when")
_RANGED = (Shape.BINDER, Shape.SUM)
_MATRICES = ("pmatrix", "bmatrix", "vmatrix")
_NO_ENTRY = re.compile(r"\\(dots|vrule|text)|^\*$|,|\d\.\d")  # a decimal may be rounded
_BARS = ("|", r"\rvert")


def _up_to(tokens: Tokens, part: Node) -> Tokens:
    """As far as the end of a part of them."""
    ends = (i + 1 for i, token in enumerate(tokens) if token is part.tokens[-1])
    return tokens[: next(ends, None)]


def _is_a_table(rows: Sequence[Sequence[Tokens]]) -> bool:
    """Of entries that are all written out, and no permutation in two rows."""
    cells = [[written(cell) for cell in row] for row in rows]
    entries = [cell for row in cells for cell in row]
    is_even = len(entries) > 1 and len({len(row) for row in cells}) == 1
    is_rearranged = len(cells) == 2 and {*cells[0]} == {*cells[1]}
    is_a_permutation = is_rearranged and (cells[0] == ["1", "2"] or len({*cells[0]}) > 2)
    has_gaps = any(not cell or _NO_ENTRY.search(cell) for cell in entries)
    return is_even and not (is_a_permutation or has_gaps)


class TypedParser(Parser):
    def __init__(self, tokens: Tokens, anchor: Token, conventions: Conventions, depth: int) -> None:
        by_habit = conventions.usage is not None and conventions.usage.transposes_by_primes
        if conventions.settled.get("prime", "transpose" if by_habit else "") == "transpose":
            tokens = with_transposes(tokens) if "'" in texts(tokens) else tokens
        super().__init__(tokens, anchor, conventions, depth)

    @property
    def statements(self) -> Statements:
        return Statements(self.token(-1), self.conventions)

    def loosely(self, tokens: Tokens) -> Node:
        try:
            return self.inside(tokens)
        except Unreadable:
            return Node(Shape.OPAQUE, tokens or [self.token(-1)])

    def joined(self, start: int, op: Op, parts: Sequence[Node]) -> Node:
        node = super().joined(start, op, parts)
        has_dots = node.shape is Shape.OPAQUE and len(parts) > 1
        return Node(Shape.DOTS, node.tokens, tuple(parts), op) if has_dots else node

    def whole(self) -> Node:
        """`F |_a^b` is read only where nothing else shares its brackets with the bar."""
        outer = [i for i in outermost(self.tokens) if self.tokens[i].text in _BARS]
        if len(outer) == 1 and outer[0] and len(split(self.tokens[1:], words.SIGNS)) == 1:
            self.at = outer[0] + 1
            scripts = self.scripts()
            if scripts.below and scripts.above and not (scripts.primes or self.peek()):
                return self._evaluated(0, self.inside(self.tokens[: outer[0]]), scripts)
            self.at = 0
        return super().whole()

    def primary(self) -> Node:
        start, token = self.at, self.token()
        text, following = token.text, self.peek(1)
        if text in _BINDERS and self._has_a_subscript() and not self._has_plain_limits():
            return self._binder()
        if text in words.EXTREMA and following in words.ROUND and (listed := self._listed()):
            return listed
        if text in words.PROBABILITIES or (text == "P" and self._is_a_probability()):
            return self._probability()
        if text in words.INDICATORS and following in (*words.ROUND, "_"):
            return self._indicator()
        if text in _COVARIANCES and following in words.ROUND:
            return self._covariance()
        if token.kind is Kind.BEGIN and text in ("cases", "dcases"):
            return self._cases()
        if token.kind is Kind.BEGIN and text in _MATRICES and (matrix := self._matrix()):
            return matrix
        if self.conventions.has_entropies and following in ("(", "[") and (own := self._entropy()):
            return own
        if text in (r"\det", r"\nabla", r"\lg"):
            return {r"\det": self._determinant, r"\nabla": self._gradient, r"\lg": self._lg}[text]()
        if token.kind is Kind.LETTER and (inverted := self._inverse_transpose()):
            return inverted
        if text == "[" and self.at in self.partners and self._is_followed_by_a_subscript():
            return self.node(start, Shape.GROUP, self.inside(self.bracketed()))
        return self._with_moments(super().primary())

    def postfixed(self, start: int, node: Node) -> Node:
        if self.peek() in ("_", "^") and node.shape in (Shape.GROUP, Shape.CALL, Shape.GRADIENT):
            before, scripts = self.at, self.scripts()
            if scripts.below and not scripts.primes and texts(scripts.below) not in (["+"], ["-"]):
                node = self._subscripted_bracket(start, node, scripts)
            elif written(scripts.above) in _INVERSE_TRANSPOSES and not scripts.below:
                node = self._inverted(start, node, scripts)
            else:
                self.at = before
        return super().postfixed(start, node)

    def _is_followed_by_a_subscript(self) -> bool:
        return self.peek(len(self.enclosed()) + 2) == "_" and not self.is_repurposed()

    def _subscripted_bracket(self, start: int, node: Node, scripts: Scripts) -> Node:
        if self.tokens[start].text == "[" and scripts.above:
            return self._evaluated(start, node, scripts)
        entry = Node(Shape.ENTRY, self.unraised(start, scripts), (node,), below=scripts.below)
        return names.raised(self, start, entry, Scripts(above=scripts.above))

    def _evaluated(self, start: int, body: Node, scripts: Scripts) -> Node:
        lower, upper = split(scripts.below, "="), split(scripts.above, "=")
        named = {written(side) for side in (*lower[:-1], *upper[:-1])}
        node = self.node(start, Shape.EVALUATION, body, *map(self.inside, (lower[-1], upper[-1])))
        if len(named) > 1:
            return self.node(start, Shape.OPAQUE)
        return replace(node, variable=self.inside([*lower[:-1], *upper][0])) if named else node

    def _inverse_transpose(self) -> Node | None:
        start, head = self.at, self.take()
        scripts = self.scripts()
        if written(scripts.above) in _INVERSE_TRANSPOSES and not scripts.primes:
            if written(scripts.above) != "-T" or self.conventions.settled.get("transpose"):
                own = self.unraised(start, scripts)
                name = Node(Shape.NAME, own, below=scripts.below, mark=head.text)
                return self._inverted(start, name, scripts)
        self.at = start
        return None

    def _inverted(self, start: int, node: Node, scripts: Scripts) -> Node:
        if written(scripts.above) == "-T":  # only the types tell it from a power
            return self.node(start, Op.POW, node, self.inside(scripts.above))
        one = Node(Shape.NUMBER, scripts.above, mark="1")
        inverse = self.node(start, Op.POW, node, self.node(start, Op.NEG, one))
        return self.node(start, Shape.TRANSPOSE, inverse)

    def _subscripted(self, start: int, shape: Shape, *args: Node) -> Node:
        """The subscript of a norm or an inner product is its last argument too."""
        before, scripts = self.at, self.scripts()
        self.at = before
        weight = [self.loosely(scripts.below)] if scripts.below else []
        return super()._subscripted(start, shape, *args, *weight)

    # Binders

    def _has_a_subscript(self) -> bool:
        start = self.at
        self.take()
        below, self.at = self.scripts().below, start
        return bool(below)

    def _has_plain_limits(self) -> bool:
        """Whether it is a sum that the parser of numbers reads."""
        start, head = self.at, self.take()
        is_plain = head.text == r"\sum" and bool(binders.sum_limits(self, self.scripts()))
        self.at = start
        return is_plain

    def _binder(self) -> Node:
        start, head = self.at, self.take().text
        scripts = self.scripts()
        probe = Node(Shape.OPAQUE, [self.token(-1)])
        try:
            shell = self.statements.binder(
                "", self.since(start), scripts.below, scripts.above, probe
            )
        except Unreadable:
            self.at = start
            return super().primary()
        letters = {x.variable.mark for x in shell.walk() if x.shape is Shape.BINDER and x.variable}
        kind = "sum" if head == r"\sum" else "operator"
        body = binders.body_of(self, start, letters, kind, binders.perhaps_free(scripts.below))
        body, rest = (body, []) if head == r"\sum" else self._reach(start, body, letters)
        if scripts.primes:
            return self.node(start, Shape.OPAQUE)
        own = _up_to(self.since(start), body) if rest else self.since(start)
        node = self.statements.binder(head[1:], own, scripts.below, scripts.above, body)
        for op, operand in rest:
            node = self.node(start, op, node, operand)
        return node

    def _reach(
        self, start: int, body: Node, letters: set[str]
    ) -> tuple[Node, list[tuple[Op, Node]]]:
        """A last factor or divisor without the variable may stand outside a product or maximum."""
        is_slashed = body.op is Op.DIV and len(split(body.tokens, "/")) > 1
        if body.shape is not Shape.OPERATION or not (body.op is Op.MUL or is_slashed):
            return body, []
        *first, last = body.args
        own = last.variable.mark if last.variable and last.shape in _RANGED else ""
        if (letters - {own}).intersection(texts(last.tokens)):
            return body, []
        if not own and self.reads("operator", start, "wide", 0):
            return body, []
        tokens = _up_to(body.tokens, first[-1])
        shorter = replace(body, tokens=tokens, args=tuple(first), signs=body.signs[:-1])
        inner, rest = self._reach(start, shorter if first[1:] else first[0], letters)
        return inner, [*rest, (body.op or Op.MUL, last)]

    def _listed(self) -> Node | None:
        start, head = self.at, self.take().text
        parts = split(self.bracketed(), ",")
        if [r"\dots"] not in map(texts, parts):
            self.at = start
            return None
        op = Op.MAX if head in (r"\max", r"\sup") else Op.MIN
        return Node(Shape.DOTS, self.since(start), tuple(map(self.inside, parts)), op)

    # Chance

    def _is_a_probability(self) -> bool:
        if self.peek(1) not in words.ROUND or self.at + 1 not in self.partners:
            return False
        inside = self.tokens[self.at + 2 : self.partners[self.at + 1]]
        is_named = self.conventions.is_number("P") or "P" in self.conventions.functions
        return not is_named and (is_related(inside) or operators.is_event(inside))

    def _probability(self) -> Node:
        start = self.at
        self.take()
        scripts = self.scripts()
        if scripts.above or scripts.primes or self.peek() not in words.ROUND:
            self.at = start
            return super().primary()
        inside, given = _conditioned(self.bracketed())
        try:
            parts = [self.statements.event(inside), *self._given(given)]
        except Unreadable:
            return self.node(start, Shape.OPAQUE, mark="scalar")
        return replace(self.node(start, Shape.MOMENT, *parts, mark="P"), below=scripts.below)

    def _given(self, tokens: Tokens | None) -> list[Node]:
        """Each is an event, or a quantity. Only its type tells which a name is."""
        if tokens is None:
            return []
        if is_related(tokens) or operators.is_event(tokens):
            return [self.statements.event(tokens)]
        return list(map(self.inside, split(tokens, ",")))

    def _with_moments(self, node: Node) -> Node:
        if node.op is Op.POW and node.args[0].shape in _MOMENTS:
            return replace(node, args=(self._with_moments(node.args[0]), node.args[1]))
        if node.shape not in _MOMENTS:
            return node
        below, *given = split(node.below, [r"\mid"])
        is_in_the_subscript = "_" in texts(node.tokens[1:2]) and not below
        if given[1:] or is_in_the_subscript or (given and below and len(below) > 1):
            return Node(Shape.OPAQUE, node.tokens)
        args = (*node.args, *self._given(given[0] if given else None))
        return Node(Shape.MOMENT, node.tokens, args, below=below, mark=_MOMENTS[node.shape])

    def _covariance(self) -> Node:
        start = self.at
        self.take()
        inside, given = _conditioned(self.bracketed())
        parts = list(map(self.loosely, split(inside, ",")))
        if parts[2:]:
            return self.node(start, Shape.OPAQUE)
        mark = "Cov" if parts[1:] else "Cov of one"
        return self.node(start, Shape.MOMENT, *parts, *self._given(given), mark=mark)

    def _indicator(self) -> Node:
        start = self.at
        self.take()
        scripts = self.scripts()
        is_applied = self.peek() == "(" and bool(scripts.below) and cursor.is_lone(self)
        if not (scripts.above or scripts.primes or is_applied):
            try:
                event = self.statements.event(scripts.below or self.bracketed())
                return self.node(start, Shape.INDICATOR, event)
            except Unreadable:
                pass
        self.at = start
        return super().primary()

    def _cases(self) -> Node:
        start, parts = self.at, list[Node]()
        rows = [row for row in split(self.bracketed(), ["\\\\"]) if trimmed(row)]
        for row in rows:
            value, *rest = (trimmed(cell) for cell in split(row, "&"))
            said = words_of(rest[0][0]).strip(" ,.") if len(rest) == 1 and rest[0] else "?"
            if said in _ELSEWHERE and row is rows[-1] and len(rest[0]) == 1:
                parts.append(self.inside(value))
            elif said in (*_CONDITIONAL, ""):
                parts += self.inside(value), self.statements.event(rest[0][bool(said) :])
            else:
                return self.node(start, Shape.OPAQUE)
        return self.node(start, Shape.CASES if parts[1:] else Shape.OPAQUE, *parts)

    def _entropy(self) -> Node | None:
        stop = self.partners.get(self.at + 1)
        node = stop and information_node(self.tokens[self.at : stop + 1])
        self.at += len(node.tokens) if node else 0
        return node or None

    def _matrix(self) -> Node | None:
        start, kind = self.at, self.peek()
        rows = [split(row, "&") for row in split(self.bracketed(), ["\\\\"]) if trimmed(row)]
        if not _is_a_table(rows) or self.peek() in ("_", "'"):
            self.at = start
            return None
        groups = (self.node(start, Shape.GROUP, *map(self.loosely, row)) for row in rows)
        node = self.node(start, Shape.MATRIX, *groups)
        return self.node(start, Shape.DETERMINANT, node) if kind == "vmatrix" else node

    # Named operators

    def _determinant(self) -> Node:
        start = self.at
        self.take()
        if self.peek() in words.ROUND:
            return self.node(start, Shape.DETERMINANT, self.inside(self.bracketed()))
        operators.unbracketed(self)
        return self.node(start, Shape.DETERMINANT, self.inside(self.since(start + 1)))

    def _lg(self) -> Node:
        head = self.token()
        two = [head.spelt(r"\log"), head.spelt("_"), head.spelt("2")]
        self.retype(self.at, self.at + 1, two)
        return super().primary()

    def _gradient(self) -> Node:
        start = self.at
        self.take()
        scripts = self.scripts()
        variable = self.loosely(scripts.below) if scripts.below else None
        operand = self.factor() if variable or self.peek() in words.ROUND else self._call()
        is_plain = variable is None or variable.shape is Shape.NAME
        if operand is None or scripts.above or scripts.primes or not is_plain:
            self.at = start
            return super().primary()
        if operand.shape is Shape.TRANSPOSE or (
            operand.op is Op.POW and operand.args[1].latex == "T"
        ):
            inner = replace(self.node(start, Shape.GRADIENT, operand.args[0]), variable=variable)
            return self.node(start, Shape.TRANSPOSE, inner)
        if variable is not None and self.starts_factor() and operand.shape is not Shape.CALL:
            return self.node(start, Shape.OPAQUE, mark="array")  # how far it reaches is not known
        return replace(self.node(start, Shape.GRADIENT, operand), variable=variable)

    def _call(self) -> Node | None:
        """After ∇, a bracket holds arguments whatever else is known of the name."""
        start, head = self.at, self.take()
        scripts = self.scripts()
        if head.kind not in (Kind.LETTER, Kind.WORD) or self.peek() != "(" or scripts.primes:
            return None
        if scripts.above and not is_enclosed(scripts.above, "("):
            return None
        own = Node(Shape.NAME, self.since(start), (), None, *scripts[:2], mark=head.text)
        arguments = list(map(self.loosely, split(self.bracketed(), ",")))
        return self.node(start, Shape.CALL, own, *arguments, mark="(")


def _conditioned(tokens: Tokens) -> tuple[Tokens, Tokens | None]:
    """What stands before and after the bar, if one is left over when the others are paired."""
    outer = list(outermost(tokens))
    bars = [i for i in outer if tokens[i].text == "|"]
    cuts = [i for i in outer if tokens[i].text == r"\mid"] or (bars if len(bars) == 1 else [])
    return (tokens[: cuts[0]], tokens[cuts[0] + 1 :]) if cuts else (tokens, None)
