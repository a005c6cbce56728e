"""What the comments, or a claim's own fields, say about the names of a step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from theory.latex.brackets import outermost, texts
from theory.latex.conventions import Usage
from theory.latex.definitions import Definition
from theory.latex.names import CONSTANTS
from theory.latex.survey import Evidence, sketches, standing
from theory.latex.syntax import Shape, letters_in
from theory.latex.tokens import Tokens, written


@dataclass(frozen=True, eq=False)
class Scope:
    given: tuple[Tokens, ...] = ()
    definitions: tuple[Definition, ...] = ()
    functions: frozenset[str] = frozenset()
    constants: frozenset[str] = frozenset()
    scalars: frozenset[str] = frozenset()
    integers: frozenset[str] = frozenset()
    settled: Mapping[str, str] = field(default_factory=dict)
    usage: Usage | None = None  # None if the hypotheses are complete, as in a claim file

    @cached_property
    def _sorted(self) -> tuple[set[str], set[str], set[str]]:
        numbers, scalars, arrays = set[str](), set[str](), set[str]()
        for hypothesis in self.given:
            sides, evidence = list(sketches(hypothesis)), Evidence()
            for side in sides:
                evidence.note(side)
            if r"\in\mathbb{R}^" in written(hypothesis).replace("^+", "").replace("^{+", ""):
                arrays |= {side.family for side in sides if side.shape is Shape.NAME}
                continue
            names = (node for side in sides for node in side.walk() if node.shape is Shape.NAME)
            own = {x for side in sides for x in standing(side)}
            own -= {node.spelling for node in names if node.family in evidence.arrays}
            # Euler's number in a bound is still Euler's, and so with π.
            own -= {*CONSTANTS} - {side.spelling for side in sides if own <= {side.spelling}}
            numbers |= own
            scalars |= set() if is_equation(hypothesis) else own
        defined = {d.head.spelling for d in self.definitions if d.declared and not d.parameters}
        return numbers | defined | self.constants | self.scalars | self.integers, scalars, arrays

    @property
    def numbers(self) -> set[str]:
        """The names that have a hypothesis."""
        return self._sorted[0]

    def is_scalar(self, spelling: str) -> bool:
        declared = (self._sorted[1], self.constants, self.scalars, self.integers)
        return any(spelling in names for names in declared)

    @property
    def arrays(self) -> set[str]:
        return self._sorted[2]

    def reached_from(self, formulas: Iterable[Tokens]) -> tuple[list[Tokens], list[Definition]]:
        """The hypotheses and definitions that shared letters link to the formulas."""
        marks = {text for formula in formulas for text in (*texts(formula), *letters_in(formula))}
        given: dict[int, Tokens] = {}
        definitions: dict[int, Definition] = {}
        while True:
            before = len(marks)
            for i, hypothesis in enumerate(self.given):
                if i not in given and (not self._marks[i] or self._marks[i] & marks):
                    given[i] = hypothesis
                    marks |= self._marks[i]
            for i, definition in enumerate(self.definitions):
                if i not in definitions and definition.head.tokens[0].text in marks:
                    definitions[i] = definition
                    marks |= {*texts(definition.body), *letters_in(definition.body)}
            if len(marks) == before:
                return [given[i] for i in sorted(given)], [
                    definitions[i] for i in sorted(definitions)
                ]

    @cached_property
    def _marks(self) -> list[set[str]]:
        named = ("letter", "word", "text")
        return [{t.text for t in h if t.kind in named} | letters_in(h) for h in self.given]


def is_equation(formula: Tokens) -> bool:
    return any(formula[i].text == "=" for i in outermost(formula))
