"""Which of a step's names are numbers that commute, and which are constants."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy

from numerics.terms import Op
from theory.latex.definitions import Definition
from theory.latex.lowering import Setting
from theory.latex.scope import Scope
from theory.latex.survey import Evidence, sketches
from theory.latex.syntax import Node, Shape, is_capital, letters_in
from theory.latex.tokens import Kind, Tokens
from theory.opaque.quantities import Quantity, Rank

_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE)
_MEANS = (Shape.EXPECTATION, Shape.VARIANCE)


class Surroundings:
    """When relaxed, it takes for a constant number whatever only may be something else."""

    def __init__(
        self, scope: Scope, show: Node, hypotheses: Sequence[Node], others: Sequence[Node]
    ) -> None:
        self.scope, self.evidence = scope, Evidence()
        for node in (show, *hypotheses, *others):
            self.evidence.note(node)
        self._own = deepcopy(self.evidence)
        self.is_ordered = any(node.op in _ORDERS for node in show.walk())
        facts = [part for hypothesis in hypotheses for part in _conjuncts(hypothesis)]
        members = (
            fact.args[0] for fact in facts if fact.shape is Shape.MEMBER and fact.mark == "integer"
        )
        self.limits = {x for node in (show, *hypotheses, *others) for x in _limits(node)}
        self.integers = {*scope.integers, *(x.spelling for x in members), *self.limits}
        self.at_least_one = {x for fact in facts if (x := _at_least_one(fact))}
        self.equated = [letters_in(fact.tokens) for fact in facts if fact.op is Op.EQ]
        pairs = (fact.args for fact in facts if fact.op is Op.EQ)
        names = (part for sides in pairs for side in sides for part in side.walk())
        self.equated_alone = [{part.spelling} for part in names if part.shape is Shape.NAME]
        self.outside = set(_outside_means(show)) - set(_averaged_alone(show))
        self.counted = sorted(set(_counts(show)) - self.integers)  # integers, if it is relaxed
        self.relaxed = False
        self.doubted: dict[str, None] = {}  # what relaxing changes
        self.held: dict[str, None] = {}

    def heed(self, formulas: Sequence[Tokens]) -> None:
        """Count these as evidence too, in place of any that were heeded before."""
        self.evidence = deepcopy(self._own)
        for side in (side for formula in formulas for side in sketches(formula)):
            self.evidence.note(side)

    def setting(
        self, parse: Callable[[Tokens], Node], definitions: Sequence[Definition]
    ) -> Setting:
        numbers = self.scope.numbers
        return Setting(
            parse,
            self.rank,
            self.is_constant,
            self.is_identity,
            numbers,
            {*self.integers, *self.counted} if self.relaxed else self.integers,
            self.at_least_one,
            definitions,
        )

    def rank(self, node: Node) -> Rank:
        scope, usage, family = self.scope, self.scope.usage, node.family
        is_name, head = node.shape is Shape.NAME, node.args[0] if node.shape is Shape.CALL else node
        spelling = node.spelling if is_name else node.latex
        if scope.is_scalar(spelling) or spelling in self.limits:
            return Rank.SCALAR
        is_bold = r"\mathbf" in head.mark or r"\vec" in head.mark
        if (
            family in self.evidence.arrays
            or family in scope.arrays
            or (is_bold and node.spelling not in scope.numbers)
        ):
            return Rank.ARRAY
        if node.shape in (Shape.NAME, Shape.CALL):
            if family in self.evidence.scalars:
                return Rank.SCALAR
            if usage is None or head.tokens[0].kind is not Kind.LETTER:
                return Rank.LOOSE
            if not is_capital(family) and (family in usage.scalars or family not in usage.arrays):
                return (
                    Rank.LOOSE
                    if family in usage.arrays or family not in usage.scalars
                    else Rank.SCALAR
                )
        if usage is None or (self.is_ordered and family not in usage.arrays):
            return Rank.LOOSE
        self.doubted[spelling] = None
        return Rank.SCALAR if self.relaxed else Rank.ARRAY

    def is_identity(self, node: Node) -> bool:
        """I is the identity only where it is added among matrices."""
        usage = self.scope.usage
        arrays = {*self.evidence.arrays, *self.scope.arrays}
        arrays |= {family for family in self.evidence.added if usage and family in usage.arrays}
        is_added = node.mark in ("I", r"\mathbf{I}") and node.family in self.evidence.added
        others = any(is_capital(family) for family in arrays - {node.family})
        if (
            usage is not None and node.family in usage.arrays
        ) or node.family in self.evidence.acting:
            others |= any(map(is_capital, self.evidence.added - {node.family}))
        return is_added and others and not node.above and node.spelling not in self.scope.numbers

    def is_constant(self, quantity: Quantity, kind: str, letters: frozenset[str]) -> bool:
        spelling, scope = quantity.spelling, self.scope
        if spelling in scope.constants:
            return True
        is_tied = quantity.kind == "name" and spelling in scope.numbers - scope.scalars
        if kind == "mean":
            # A random variable can have a hypothesis too, so a constant must also stand outside.
            if spelling not in self.outside:
                return False
            if spelling in self.limits or (
                is_tied and not is_capital(spelling) and not quantity.scripts
            ):
                return True
        elif not self._linked(letters).isdisjoint(quantity.letters):
            return False
        elif is_tied or scope.usage is None:
            return True
        if not spelling:
            return False
        self.held[spelling] = None
        return self.relaxed

    def _linked(self, letters: frozenset[str]) -> frozenset[str]:
        """The letters that equations tie to these."""
        linked = frozenset[str]()
        for _ in self.equated:
            linked = linked.union(*(own for own in self.equated if own & (letters | linked)))
        return linked


def _conjuncts(node: Node) -> Iterator[Node]:
    if node.op is Op.AND:
        for arg in node.args:
            yield from _conjuncts(arg)
    else:
        yield node


def _at_least_one(fact: Node) -> str:
    if fact.op not in _ORDERS:
        return ""
    low, high = fact.args if fact.op in (Op.LT, Op.LE) else fact.args[::-1]
    return high.spelling * (
        high.shape is Shape.NAME and low.shape is Shape.NUMBER and float(low.mark) >= 1
    )


def _whole_parts(node: Node) -> Iterator[str]:
    if node.shape is Shape.NAME:
        yield node.spelling
    elif node.shape is Shape.GROUP or node.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.POW):
        for arg in node.args:
            yield from _whole_parts(arg)


def _limits(root: Node) -> Iterator[str]:
    for node in root.walk():
        for end in node.args[1:] if node.shape is Shape.SUM else ():
            yield from _whole_parts(end)


def _counts(root: Node) -> Iterator[str]:
    """The names that a factorial, a binomial or a power of -1 needs to be integers."""
    for node in root.walk():
        is_sign = node.op is Op.POW and node.args[0].latex == "(-1)"
        if is_sign or node.op in (Op.FACTORIAL, Op.BINOMIAL):
            yield from _whole_parts(node.args[-1])


def _outside_means(node: Node) -> Iterator[str]:
    if node.shape not in _MEANS:
        yield node.spelling if node.shape is Shape.NAME else node.latex
        for arg in node.args if node.shape not in (Shape.CALL, Shape.NORM, Shape.INNER) else ():
            yield from _outside_means(arg)


def _averaged_alone(root: Node) -> Iterator[str]:
    """The only name in an expectation is what it averages."""
    for node in (node for node in root.walk() if node.shape in _MEANS):
        inside = {part.spelling for part in node.args[0].walk() if part.shape is Shape.NAME}
        if len(inside) == 1 and not any(part.shape is Shape.OPAQUE for part in node.walk()):
            yield from inside
        yield node.args[0].bare.latex
