"""Which names of a document's step are random, and which are constant under its means."""

from collections.abc import Mapping
from functools import cached_property

from numerics.terms.sorts import Array
from numerics.terms.tree import Op
from theory.documents.elaboration import letters
from theory.documents.elaboration.customs import FUNCTIONS, Customs
from theory.documents.elaboration.declarations import asserted
from theory.documents.elaboration.dependence import StemGraph
from theory.documents.elaboration.labels import label_of
from theory.documents.elaboration.measures import Measures
from theory.documents.elaboration.symbols import may_hide_chance, stem_of
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.natures import NOTHING_SAID, Said
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in


class Randomness:
    def __init__(
        self,
        customs: Customs,
        said: Mapping[str, Said],
        dependence: StemGraph,
        measures: Measures | None,
    ) -> None:
        self.known = measures.known if measures else set()
        self.scope, self.symbols, self.facts = customs.scope, customs.symbols, customs.facts
        self.declarations, self.integers = customs.declarations, customs.integers
        self.said, self.dependence = said, dependence

    def is_random(self, name: Node) -> bool:
        if not self.symbols.has_a_mean:
            return False
        is_a_start = texts(name.below) == ["0"] and stem_of(name) not in self.symbols.sequences
        if is_a_start and not self.said.get(name.family, NOTHING_SAID).is_random:
            if all(
                x.name.spelling != name.spelling or not x.is_averaged for x in self.symbols.uses
            ):
                return False
        return stem_of(name) in self._random

    @cached_property
    def _random(self) -> set[str]:
        """What stands under a mean, and what a hypothesis relates to that, but for constants."""
        free = (use for use in self.symbols.uses if use.is_free and use.owner is None)
        said = {family for family, own in self.said.items() if own.is_random}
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
            if any(map(may_hide_chance, root.walk())):
                found |= group
        for _ in groups:
            found = found.union(*(group for group in groups if group & found))
        return found

    def _is_constant(self, name: Node) -> bool:
        scope, spelling = self.scope, name.spelling
        if spelling in scope.constants or label_of(name) in self.known:
            return True
        stated = self.declarations.of(name)
        if stated is not None and self.declarations.has_chance:
            return True
        if self.is_said_to_be_random(name):
            return False
        if self.said.get(name.family, NOTHING_SAID).is_fixed:
            return True
        if isinstance(stated, Array) and not stated.is_column and self._is_a_design(name):
            return True
        if spelling in self.integers:
            return spelling not in (r"\tau", "N") or spelling in self._outside
        may_be_drawn = is_capital(name.mark) or name.mark.startswith((r"\hat", r"\bar"))
        is_tied = spelling in scope.numbers - scope.scalars and not name.below
        is_outside = spelling in self._outside
        return (is_tied and is_outside and not may_be_drawn) or spelling in self._usual_constants

    def _is_a_design(self, matrix: Node) -> bool:
        """It stands outside the step's means, and in them only beside what is said to be random."""
        outside = (
            use for use in self.symbols.uses_in(self.symbols.roots[0]) if not use.is_averaged
        )
        is_outside = any(use.name.spelling == matrix.spelling for use in outside)
        has_random_entries = self.said.get(f"{matrix.family}_", NOTHING_SAID).is_random
        may_be_drawn = has_random_entries or matrix.mark.startswith((r"\hat", r"\widehat"))
        return is_outside and not may_be_drawn and self._is_beside_chance(matrix)

    def _is_beside_chance(self, name: Node) -> bool:
        means = (part for part in self.symbols.nodes() if part.shape is Shape.MOMENT)
        insides = ([use.name for use in self.symbols.uses_in(mean)] for mean in means)
        return all(
            any(self.said.get(x.family, NOTHING_SAID).is_random for x in inside)
            for inside in insides
            if any(x.spelling == name.spelling for x in inside)
        )

    @cached_property
    def _usual_constants(self) -> set[str]:
        """By the customs of letters, as long as each mean keeps something that is random."""
        symbols = self.symbols
        parts = list(symbols.nodes())
        means = [part for part in parts if part.shape is Shape.MOMENT]
        drawn = {x for mean in means for x in letters_in(mean.below)}
        found = {
            use.name.spelling
            for use in symbols.uses
            if letters.is_a_coefficient(use.name)
            or letters.is_a_class(use.name)
            or (letters.is_a_parameter(use.name) and self._may_be_a_parameter(use.name))
            if use.name.mark not in drawn and not self.is_said_to_be_random(use.name)
        }
        points = {x.bare.spelling for part in parts if part.shape is Shape.CALL for x in part.args}
        points -= self._outside
        points |= {x.spelling for x in symbols.applied}
        found -= points
        found |= self._stated_functions
        present = {use.name.spelling for use in symbols.uses if use.is_free}
        for kin in letters.USED_ALIKE:
            if not kin & present <= found | self.scope.constants:
                found -= kin
        for mean in means:
            for body in mean.args:
                uses = (use for use in symbols.uses_in(body) if use.is_free and not use.owner)
                inside = {use.name.spelling for use in uses} - self.integers
                if inside <= found | self.scope.constants:
                    found -= inside
        return found

    def _may_be_a_parameter(self, name: Node) -> bool:
        """It stands outside the means too, or only beside what the text says is random."""
        if name.spelling in self._outside:
            return True
        is_averaged = stem_of(name) in self.averaged
        return (letters.is_never_noise(name) or not is_averaged) and self._is_beside_chance(name)

    @cached_property
    def _stated_functions(self) -> set[str]:
        """An f that is given a type or a property is not drawn, unless the text says so."""
        facts = (fact for root in self.symbols.roots[1:] for fact, _ in asserted(root))
        subjects = (x.args[0] for x in facts if x.shape in (Shape.DECLARATION, Shape.PROPERTY))
        applied = {name.spelling for name in self.symbols.applied}
        return {
            x.spelling
            for x in subjects
            if x.spelling in applied & {*FUNCTIONS} and not self.is_said_to_be_random(x)
            if not self.said.get(f"{x.family}()", NOTHING_SAID).is_random
        }

    @cached_property
    def averaged(self) -> set[str]:
        return {stem_of(use.name) for use in self.symbols.uses if use.is_averaged}

    @cached_property
    def _outer_parameters(self) -> set[str]:
        """The stems of those that stand outside the step's means, and follow no other name."""
        names = (use.name for use in self.symbols.uses if use.name.spelling in self._outside)
        stems = {stem_of(name) for name in names if letters.is_a_parameter(name)}
        return {stem for stem in stems if not self.dependence.sources(stem) - {stem}}

    def is_said_to_be_random(self, name: Node) -> bool:
        sources = self.dependence.sources(stem_of(name)) - {stem_of(name)} - self.integers
        is_a_choice = any(
            fact.op is Op.OR and name.latex in (x.latex for x in fact.walk()) for fact in self.facts
        )
        return (
            self.said.get(name.family, NOTHING_SAID).is_random
            or is_a_choice
            or any(
                self.said.get(x, NOTHING_SAID).is_random
                or x in self.averaged - self._outer_parameters
                or (is_capital(x) and x not in letters.BOUNDS & self.scope.numbers)
                for x in sources - self.scope.constants
            )
        )

    @cached_property
    def _outside(self) -> set[str]:
        """The names of the step that stand outside its means, and are not all of one."""
        uses = self.symbols.uses_in(self.symbols.roots[0])
        outside = {use.name.spelling for use in uses if not (use.is_averaged or use.is_an_argument)}
        parts = self.symbols.nodes()
        for mean in (part for part in parts if part.shape is Shape.MOMENT):
            inside = {use.name.spelling for use in self.symbols.uses_in(mean.args[0])}
            if len(inside) == 1:
                outside -= inside
        return outside
