"""Which of a step's names are numbers that commute, and which are constants."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy

from numerics.terms.tree import Op
from theory.documents.opaque.quantities import Quantity, Rank
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.dependence import Dependence
from theory.documents.syntax.lowering import Setting
from theory.documents.syntax.natures import Nature, Said
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.survey import Evidence, last_factor, sketches
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in, root_letter
from theory.documents.syntax.tokens import Kind, Tokens, written

_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE)
_COUNTERS = frozenset({*"ijklmnKMNT", r"\ell"})
_BOUNDS = frozenset("BCDGKLMRT")  # capitals that are constants by custom
_MATRIX_WORDS = re.compile(r"\\\w+\{([dD]iag|[cC]ov|Hess|Jac|adj|Adj|Proj|proj|Corr|Id|vec)\}")
_MEANS = (Shape.EXPECTATION, Shape.VARIANCE)


class Surroundings:
    """When relaxed, it takes for a constant number whatever only may be something else."""

    def __init__(
        self,
        scope: Scope,
        said: Mapping[str, Said],
        dependence: Dependence,
        show: Node,
        hypotheses: Sequence[Node],
        others: Sequence[Node],
    ) -> None:
        self.scope, self.said, self.dependence, self.evidence = scope, said, dependence, Evidence()
        self._roots = (show, *hypotheses, *others)
        for node in (show, *hypotheses, *others):
            self.evidence.note(node)
        self._own = deepcopy(self.evidence)
        self.is_ordered = any(node.op in _ORDERS for node in show.walk())
        facts = [part for hypothesis in hypotheses for part in _conjuncts(hypothesis)]
        members = (
            fact.args[0] for fact in facts if fact.shape is Shape.MEMBER and fact.mark == "integer"
        )
        self.limits = {x for node in self._roots for x in _limits(node, scope)}
        self.limits -= _beside_one(facts, -1)
        choices = (x for fact in facts if fact.op is Op.OR for x in fact.args if x.op is Op.EQ)
        self._signs = {x.args[0].spelling for x in choices}  # as in σ ∈ {-1, 1}
        self._averaged = {
            root_letter(part.mark)
            for node in show.walk()
            if node.shape in _MEANS
            for part in node.args[0].walk()
            if part.shape is Shape.NAME
        }
        self.integers = {*scope.integers, *(x.spelling for x in members), *self.limits}
        self.at_least_one = _beside_one(facts, +1)
        self.equated = [letters_in(fact.tokens) for fact in facts if fact.op is Op.EQ]
        pairs = (fact.args for fact in facts if fact.op is Op.EQ)
        names = (part for sides in pairs for side in sides for part in side.walk())
        self.equated_alone = [{part.spelling} for part in names if part.shape is Shape.NAME]
        alone = {x for node in (show, *hypotheses) for x in _averaged_alone(node)}
        self.outside = set(_outside_means(show)) - alone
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
        return Setting(
            parse,
            self.rank,
            self.is_constant,
            self.is_identity,
            self.nature,
            self.dependence,
            self.scope.numbers,
            {*self.integers, *self.counted} if self.relaxed else self.integers,
            self.at_least_one,
            definitions,
            said=self.said,
            in_document=self.scope.usage is not None,
            is_ordered=self.is_ordered,
        )

    def nature(self, family: str) -> Nature | None:
        """A comment outranks the text."""
        declared = self.scope.declared
        said = None if family in declared.reals else self.said.get(family, Said()).nature
        return declared.arrays.get(family, said)

    def rank(self, node: Node) -> Rank:
        declared, usage, family = self.scope.declared, self.scope.usage, node.family
        is_name, head = node.shape is Shape.NAME, node.args[0] if node.shape is Shape.CALL else node
        spelling = node.spelling if is_name else node.latex
        if spelling in self.limits or (
            spelling in declared.reals and family not in declared.arrays
        ):
            return Rank.SCALAR
        if self.nature(family) not in (None, Nature.NUMBER):
            is_sure = family in declared.arrays or self.said[family].is_recent
            return Rank.ARRAY if is_sure else self._doubted(spelling)
        is_bold = any(font in head.mark for font in (r"\mathbf", r"\boldsymbol", r"\vec"))
        if spelling in declared.ordered:
            is_habit = usage and family in usage.arrays and family not in usage.scalars
            is_habit = is_habit and is_capital(family) and spelling not in declared.bounded
            is_bold &= usage is not None or spelling not in declared.bounded
            is_doubted = family in self.evidence.arrays or is_bold or is_habit
            return self._doubted(spelling) if is_doubted else Rank.SCALAR
        if family in self.evidence.arrays or is_bold or _MATRIX_WORDS.fullmatch(head.mark):
            return Rank.ARRAY
        if family in self.evidence.doubtful or head.mark == r"\mathrm{i}":
            return self._doubted(spelling)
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
        return self._doubted(spelling)

    def _doubted(self, spelling: str) -> Rank:
        self.doubted[spelling] = None
        return Rank.SCALAR if self.relaxed else Rank.ARRAY

    def is_identity(self, node: Node) -> bool:
        """I is the identity only where it is added to a matrix, and has no index."""
        is_plain = re.fullmatch(r"([dmnpNkr])(\\times ?\1)?|", written(node.below)) is not None
        if root_letter(node.mark) != "I" or not is_plain or node.above or r"\mathcal" in node.mark:
            return False
        if node.spelling in self.scope.numbers or re.match(r"\\(hat|bar|tilde)", node.mark):
            return False
        sums = (part for root in self._roots for part in root.walk() if part.op is Op.ADD)
        return any(
            any(last_factor(arg).spelling == node.spelling for arg in part.args)
            and any(self._holds_a_matrix(arg, node) for arg in part.args)
            for part in sums
        )

    def _holds_a_matrix(self, summand: Node, identity: Node) -> bool:
        usage, last = self.scope.usage, last_factor(summand)
        while last.shape in (Shape.GROUP, Shape.TRANSPOSE) or last.op in (Op.POW, Op.DIV):
            if last.shape is Shape.TRANSPOSE:
                return True
            last = last_factor(last.args[0])
        if last.shape not in (Shape.NAME, Shape.CALL) or last.family.rstrip("_") == identity.mark:
            return False
        habitual = usage.arrays if usage else ()
        is_array = last.family in (*self.evidence.arrays, *habitual)
        is_array |= self.nature(last.family) in (Nature.MATRIX, Nature.OBLONG)
        acts = identity.family in (*self.evidence.acting, *habitual)
        is_number = last.spelling in self.scope.declared.bounded
        return is_capital(last.family) and (is_array or acts) and not is_number

    def is_constant(self, quantity: Quantity, kind: str, letters: frozenset[str]) -> bool:
        spelling, scope = quantity.spelling, self.scope
        if spelling in scope.constants:
            return True
        is_tied = quantity.kind == "name" and spelling in scope.numbers - scope.scalars
        if kind == "mean":
            # A random variable can have a hypothesis too, so a constant must also stand outside.
            if spelling not in self.outside or self._is_random(quantity):
                return False
            may_be_drawn = is_capital(spelling) or spelling.startswith((r"\hat", r"\bar"))
            if (spelling in self.limits and spelling != r"\tau") or (
                is_tied and not may_be_drawn and not quantity.scripts
            ):
                return True
        elif not self._linked(letters).isdisjoint(quantity.letters):
            return False
        elif (is_tied and not self._is_a_function(spelling)) or scope.usage is None:
            return True
        if not spelling:
            return False
        self.held[spelling] = None
        return self.relaxed

    def _is_a_function(self, spelling: str) -> bool:
        """Though it has a hypothesis and no argument, as in ∫ f dx for f > 0."""
        usage, marks = self.scope.usage, {t.text for root in self._roots for t in root.tokens}
        if spelling in self.scope.declared.reals:
            return False
        is_applied = usage is not None and spelling + "()" in usage.functions
        is_said = self.said.get(spelling, Said()).is_function
        return spelling == "f" or is_applied or is_said or rf"\dot{{{spelling}}}" in marks

    def _is_random(self, quantity: Quantity) -> bool:
        family = re.sub(r"_\{.*", "_", quantity.spelling.partition("^")[0])
        if self.said.get(family, Said()).is_random or quantity.spelling in self._signs:
            return True
        sources = self.dependence.followed_by(family) - self.limits - self.scope.constants
        return any(
            (is_capital(x) and not (x in _BOUNDS and x in self.scope.numbers))
            or x.rstrip("_") in self._averaged
            or self.said.get(x, Said()).is_random
            for x in sources
        )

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


def _beside_one(facts: Sequence[Node], side: int) -> set[str]:
    """The names that a numeral bounds so that they are at least 1 (side +1), or at most (-1)."""
    orders = (f.args if f.op in (Op.LT, Op.LE) else f.args[::-1] for f in facts if f.op in _ORDERS)
    return {
        x.spelling
        for bound, x in (pair[::side] for pair in orders)
        if x.shape is Shape.NAME and bound.shape is Shape.NUMBER
        if side * (float(bound.mark) - 1) >= 0
    }


def _whole_parts(node: Node) -> Iterator[str]:
    if node.shape is Shape.NAME:
        yield node.spelling
    elif node.shape is Shape.GROUP or node.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.POW):
        for arg in node.args:
            yield from _whole_parts(arg)


def _limits(root: Node, scope: Scope) -> Iterator[str]:
    """The names that a sum's limits make integers. In αn, only the product need be one."""
    for node in root.walk():
        for end in node.args[1:] if node.shape is Shape.SUM else ():
            names = [x for x in end.walk() if x.shape is Shape.NAME]
            is_shifted = all(x.op in (None, Op.ADD, Op.NEG) for x in end.walk()) and not names[1:]
            is_lone = is_shifted and node.mark != "between"
            whole = set(_whole_parts(end)) - (
                scope.declared.reals - scope.constants - scope.scalars
            )
            for x in (x for x in names if x.spelling in whole):
                is_continuous = x.mark in words.GREEK or x.mark in "xyz"
                is_a_time = x.mark == "T" and bool(names[1:]) and end.op in (Op.MUL, Op.DIV)
                if (x.mark in _COUNTERS and not is_a_time) or (
                    is_lone and not (is_continuous and x.spelling in scope.numbers)
                ):
                    yield x.spelling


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
