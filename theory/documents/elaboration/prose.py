"""What is assumed of the names that no comment types, in a step of a document."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from numerics.terms.tree import Op
from theory.documents.elaboration.customs import BOLD, FUNCTIONS, Customs, looks_like_identity
from theory.documents.elaboration.declarations import Declarations, asserted
from theory.documents.elaboration.dependence import StemGraph
from theory.documents.elaboration.errors import Declined
from theory.documents.elaboration.inference import Forms, Guise
from theory.documents.elaboration.symbols import Symbols, may_hide_chance, stem_of
from theory.documents.syntax.conventions import Usage
from theory.documents.syntax.natures import Nature, Said
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.syntax import Node, Shape, is_capital, root_letter
from theory.documents.syntax.tokens import Kind
from theory.documents.syntax.vocabulary import GREEK

_OF_NATURES = {
    Nature.VECTOR: [Guise.COLUMN],
    Nature.MATRIX: [Guise.MATRIX],
    Nature.OBLONG: [Guise.OBLONG],
}
_OF_ARRAYS = (Shape.NORM, Shape.INNER, Shape.TRANSPOSE, Shape.TRACE, Shape.DETERMINANT, Shape.CALL)
_OBJECTIVES = (*"fghL", r"\ell", r"\phi", r"\psi", r"\mathcal{L}")

_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE)
_MATRIX_WORDS = re.compile(r"\\\w+\{([dD]iag|[cC]ov|Hess|Jac|adj|Adj|Proj|proj|Corr|Id|vec)\}")
_LAWS = re.compile(
    r"\\\w+\{(Unif|Ber|Bin|Poi|Geo|Exp|Gamma|Beta|Lap|Normal|Cauchy|Rad|N\}|U\})|[NU]$|\\chi"
)


class OfADocument(Customs):
    """A comment outranks the prose, and the prose outranks use."""

    is_complete = False

    def __init__(
        self,
        scope: Scope,
        symbols: Symbols,
        declarations: Declarations,
        facts: Sequence[Node],
        said: Mapping[str, Said],
        dependence: StemGraph,
    ) -> None:
        super().__init__(scope, symbols, declarations, facts)
        self.said, self.dependence, self.usage = said, dependence, scope.usage or Usage()

    def forms(self, name: Node, *, is_applied: bool) -> Forms:
        family = name.family + ("()" if is_applied else "")
        if name.mark == r"\mathrm{i}" or (is_applied and _LAWS.match(name.mark)):
            raise Declined(name, f"{name.latex} may be no real quantity")
        sources = (self._by_comment, self._by_prose, self._by_use)
        return next(forms for source in sources if (forms := source(name, family)))

    def _by_comment(self, name: Node, family: str) -> Forms:
        declared = self.scope.declared
        if family in declared.arrays:
            return _OF_NATURES.get(declared.arrays[family], ())
        return [Guise.NUMBER] if name.spelling in declared.reals and "(" not in family else ()

    def _by_prose(self, name: Node, family: str) -> Forms:
        said = self.said.get(family, Said())
        if said.nature is Nature.SET and not is_capital(name.mark) and not said.is_recent:
            return ()
        if said.nature is Nature.SET:
            raise Declined(name, f"the text says that {name.latex} is a set")
        if said.nature is Nature.NUMBER:
            return [Guise.NUMBER] if said.is_recent else ()
        return _OF_NATURES[said.nature] if said.nature else ()

    def _by_use(self, name: Node, family: str) -> Forms:
        usage, is_large = self.usage, is_capital(name.mark)
        arrays = [Guise.MATRIX, Guise.COLUMN] if is_large else [Guise.COLUMN]
        if _MATRIX_WORDS.fullmatch(name.mark):
            return [Guise.MATRIX]
        if BOLD.search(name.mark):
            return arrays
        if family in usage.arrays:
            may_be_a_number = (
                family in usage.scalars or name.spelling in self.scope.declared.bounded
            )
            return [*arrays, Guise.NUMBER] if may_be_a_number else arrays
        is_a_letter = name.tokens[0].kind is Kind.LETTER
        if is_large and is_a_letter and (not self._is_ordered or stem_of(name) in self._measured):
            return [*arrays, Guise.NUMBER]
        return [Guise.NUMBER, *arrays]

    @cached_property
    def _is_ordered(self) -> bool:
        return any(fact.op in _ORDERS for fact, _ in asserted(self.symbols.roots[0]))

    @cached_property
    def _measured(self) -> set[str]:
        """The stems under a norm, a trace, a function or their like."""
        parts = (part for root in self.symbols.roots for part in root.walk())
        inside = (x for part in parts if part.shape in _OF_ARRAYS for x in part.walk())
        return {stem_of(x) for x in inside if x.shape is Shape.NAME}

    def is_random(self, name: Node) -> bool:
        return stem_of(name) in self._random

    @cached_property
    def _random(self) -> set[str]:
        """What stands under a mean, and what a hypothesis relates to that, but for constants."""
        free = (use for use in self.symbols.uses if use.is_free and use.owner is None)
        said = {
            family for family, own in self.said.items() if own.is_random and self.symbols.has_a_mean
        }
        averaged = [use.name for use in free if use.is_averaged or use.name.family in said]
        found = {stem_of(name) for name in averaged if not self._is_constant(name)}
        groups = [
            {
                stem_of(use.name)
                for use in self.symbols.uses_in(root)
                if use.is_free and not (use.is_averaged or use.owner or self._is_constant(use.name))
            }
            for root in self.symbols.roots[1:]
        ]
        for root, group in zip(self.symbols.roots[1:], groups, strict=True):
            if self.symbols.has_a_mean and any(map(may_hide_chance, root.walk())):
                found |= group
        for _ in groups:
            found = found.union(*(group for group in groups if group & found))
        return found

    def _is_constant(self, name: Node) -> bool:
        scope, spelling = self.scope, name.spelling
        if spelling in scope.constants:
            return True
        stated = self.declarations.of(name)
        if stated is not None and self.declarations.has_chance:
            return True
        if self._is_said_to_be_random(name):
            return False
        if spelling in self.integers:
            return spelling not in (r"\tau", "N") or spelling in self._outside
        may_be_drawn = is_capital(name.mark) or name.mark.startswith((r"\hat", r"\bar"))
        is_tied = spelling in scope.numbers - scope.scalars and not name.below
        return is_tied and spelling in self._outside and not may_be_drawn

    def _is_said_to_be_random(self, name: Node) -> bool:
        averaged = {stem_of(use.name) for use in self.symbols.uses if use.is_averaged}
        sources = self.dependence.sources(stem_of(name)) - {stem_of(name)} - self.integers
        is_a_choice = any(
            fact.op is Op.OR and name.latex in (x.latex for x in fact.walk()) for fact in self.facts
        )
        return (
            self.said.get(name.family, Said()).is_random
            or is_a_choice
            or any(
                x in averaged or is_capital(x) or self.said.get(x, Said()).is_random
                for x in sources - self.scope.constants
            )
        )

    @cached_property
    def _outside(self) -> set[str]:
        """The names of the step that stand outside its means, and are not all of one."""
        uses = self.symbols.uses_in(self.symbols.roots[0])
        outside = {use.name.spelling for use in uses if not (use.is_averaged or use.is_an_argument)}
        parts = (part for root in self.symbols.roots for part in root.walk())
        for mean in (part for part in parts if part.shape is Shape.MOMENT):
            inside = {use.name.spelling for use in self.symbols.uses_in(mean.args[0])}
            outside -= inside if len(inside) == 1 else set()
        return outside

    def is_identity(self, name: Node) -> bool:
        """Only where the step has arrays, and I is added to something or compared with it."""
        if not looks_like_identity(name) or name.spelling in self.scope.declared.reals:
            return False
        said = (self.said.get(use.name.family, Said()).nature for use in self.symbols.uses)
        has_matrices = self.declarations.has_arrays or not {
            Nature.MATRIX,
            Nature.OBLONG,
        }.isdisjoint(said)
        kin = {use.name.spelling for use in self.symbols.uses if use.name.mark == name.mark}
        is_indexed = any(use.owner is name and not use.is_free for use in self.symbols.uses)
        is_alone = len(kin) == 1 or self.declarations.has_arrays
        return (
            (has_matrices or name.family in self.usage.arrays)
            and is_alone
            and not is_indexed
            and self._is_added(name)
        )

    def _is_added(self, name: Node) -> bool:
        def last(node: Node) -> Node:
            return last(node.args[-1]) if node.op in (Op.NEG, Op.MUL) else node

        joins = (Op.ADD, Op.DEFINITE, Op.SEMIDEFINITE)
        parts = (part for root in self.symbols.roots for part in root.walk())
        is_declared = self.declarations.has_arrays and self.said.get(name.family) is None
        return is_declared or any(
            last(arg).spelling == name.spelling
            and any(
                is_capital(root_letter(x.mark)) or x.shape is Shape.TRANSPOSE
                for other in part.args
                if other is not arg
                for x in other.walk()
            )
            for part in parts
            if part.op in joins
            for arg in part.args
        )

    def is_plainly(self, name: Node, *, an_array: bool) -> bool:
        families, usage = {name.family, f"{name.family}()"}, self.usage
        if self._by_comment(name, name.family) or self._by_prose(name, name.family):
            return True
        if an_array:
            return root_letter(name.mark) not in GREEK or not families.isdisjoint(usage.arrays)
        is_a_scalar = not families.isdisjoint(usage.scalars) or name.spelling in self.scope.numbers
        return is_a_scalar or (name.mark in GREEK and not is_capital(name.mark))

    def has_a_gradient(self, function: Node) -> bool:
        families = (function.family, f"{function.family}()")
        natures = {self.said.get(family, Said()).nature for family in families}
        is_to_numbers = natures <= {None, Nature.NUMBER} and families[1] not in self.usage.arrays
        return is_to_numbers and function.mark in _OBJECTIVES

    def may_be_a_function(self, name: Node) -> bool:
        if self.declarations.of(name) is not None or name.spelling in self.scope.declared.reals:
            return False
        return name.mark in FUNCTIONS or self.said.get(name.family, Said()).is_function

    def is_repurposed(self, bracket: str) -> bool:
        return self.said.get(bracket, Said()).is_repurposed_here

    def is_steady(self, name: Node) -> bool:
        scope, spelling = self.scope, name.spelling
        if spelling in scope.constants:
            return True
        marks = {token.text for root in self.symbols.roots for token in root.tokens}
        is_a_path = f"{spelling}()" in self.usage.functions or rf"\dot{{{spelling}}}" in marks
        if self.declarations.of(name) is not None:
            return spelling not in scope.scalars
        is_tied = spelling in scope.numbers - scope.scalars
        return is_tied and not (is_a_path or self.may_be_a_function(name))

    def is_coordinates(self, name: Node) -> bool:
        return self.declarations.of(name) is not None and f"{name.mark}_" not in self.usage.arrays
