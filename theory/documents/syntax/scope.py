"""What the comments, or a claim's own fields, say about the names of a step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from numerics.terms.tree import Op
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outer_texts, signs_of, split, texts
from theory.documents.syntax.conventions import CONSTANTS, Usage
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.natures import Nature, nature_of_members
from theory.documents.syntax.spelling import by_spelling
from theory.documents.syntax.survey import NameUses, sketches, standing
from theory.documents.syntax.syntax import Node, Shape, letters_in
from theory.documents.syntax.tokens import Kind, Tokens, written


@dataclass
class Declared:
    """What the hypotheses show of each name. Each of the three sets lies within the one before."""

    tied: set[str] = field(default_factory=set)  # it has a hypothesis
    bounded: set[str] = field(default_factory=set)  # by a numeral other than 0
    reals: set[str] = field(default_factory=set)  # said to be a real number
    arrays: dict[str, Nature] = field(default_factory=dict)  # by family
    repurposed: dict[str, bool] = field(default_factory=dict)  # e or π; true if surely

    def note(self, hypothesis: Tokens) -> None:
        own = _declared_by(hypothesis)
        self.arrays |= own.arrays
        for constant, is_sure in own.repurposed.items():
            self.repurposed[constant] = is_sure or self.repurposed.get(constant, False)
        constants = {*CONSTANTS} - self.repurposed.keys()
        self.tied |= own.tied - constants
        self.bounded |= own.bounded - constants
        self.reals |= own.reals


@by_spelling
def _declared_by(hypothesis: Tokens) -> Declared:
    """By itself, with e and π as any other names."""
    found = Declared()
    parts, sides = split(hypothesis, words.ALL_RELATIONS), list(sketches(hypothesis))
    signs = set(signs_of(hypothesis))
    subjects = [side for side in sketches(parts[0]) if side.shape is Shape.NAME]
    is_member = signs == {r"\in"}
    nature = nature_of_members(parts[1]) if is_member else None
    if nature is not None and nature is not Nature.NUMBER:
        found.arrays = dict.fromkeys((side.family for side in sketches(parts[0])), nature)
        found.repurposed = {x.spelling: True for x in subjects if x.spelling in CONSTANTS}
        return found
    evidence = NameUses()
    for side in sides:
        evidence.note(side)
    names = [node for side in sides for node in side.walk() if node.shape is Shape.NAME]
    found.tied = {x for side in sides for x in standing(side)}
    found.tied -= {node.spelling for node in names if node.family in evidence.arrays}
    listed = {x.spelling for x in subjects if is_member or len(subjects) > 1}
    for constant in {*CONSTANTS} & {x for side in sides for x in _as_quantities(side)}:
        if constant in listed or letters_in(hypothesis) == {constant}:
            found.repurposed[constant] = True
        elif not _bounds_another(constant, parts):
            found.repurposed[constant] = False
    if is_member or signs <= words.ORDERS:
        if is_member or any(not letters_in(p) and written(p) != "0" for p in parts):
            found.bounded = found.tied
        found.reals = listed if is_member else set()
    return found


def _as_quantities(node: Node) -> Iterator[str]:
    """The names, but for the e of an exponential."""
    if node.shape is Shape.NAME:
        yield node.spelling
    is_exponential = (
        node.op is Op.POW and node.args[0].latex == "e" and letters_in(node.args[1].tokens)
    )
    for arg in node.args[1:] if is_exponential else node.args:
        yield from _as_quantities(arg)


def _bounds_another(constant: str, sides: list[Tokens]) -> bool:
    """As in x > e, 0 < x < 2π and x = π/4, where the hypothesis is about x."""
    subjects = (constant, f"|{constant}|", rf"\lvert {constant}\rvert", "e^2")
    is_subject = any(written(side) in subjects for side in sides[1:-1] or sides[:1])
    mixed = (
        side for side in sides if constant in letters_in(side) and letters_in(side) - {*CONSTANTS}
    )
    is_a_set = len(sides) == 2 and texts(sides[1][:1]) in (["("], ["["]) and "," in texts(sides[1])
    return not is_subject and all(is_a_set and side is sides[1] for side in mixed)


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
    withdrawn: tuple[Tokens, ...] = ()  # hypotheses about a name that now means something else
    supposed: tuple[Tokens, ...] = ()  # by the text, outright
    forgotten: frozenset[str] = frozenset()  # letters of which the text is not to be believed
    varying: tuple[Tokens, ...] = ()  # in a rate: names, each perhaps with its limit
    is_thinned: bool = False  # it holds only what is linked to the display's own names
    is_partial: bool = False  # and not even all of that

    @cached_property
    def declared(self) -> Declared:
        declared = Declared()
        for hypothesis in self.given:
            declared.note(hypothesis)
        for fact in self.supposed:
            _, *sets = split(fact, (r"\in",))
            if all(nature_of_members(members) is not None for members in sets):
                declared.note(fact)
        stated = self.constants | self.scalars | self.integers
        for names in (declared.tied, declared.bounded, declared.reals):
            names |= stated
        declared.tied |= {
            d.head.spelling for d in self.definitions if d.declared and not d.parameters
        }
        declared.tied -= declared.arrays.keys()
        named = {x for d in self.definitions for x in (d.head.spelling, *d.parameters)}
        declared.repurposed |= dict.fromkeys((stated | named | self.functions) & {*CONSTANTS}, True)
        return declared

    @property
    def numbers(self) -> set[str]:
        """The names that have a hypothesis."""
        return self.declared.tied

    @cached_property
    def written_given(self) -> frozenset[str]:
        return frozenset(map(written, self.given))

    def lacking(self, hypotheses: Iterable[Tokens]) -> list[Tokens]:
        own = set(map(id, self.given))
        return [h for h in hypotheses if id(h) not in own and written(h) not in self.written_given]

    def reached_from(self, formulas: Iterable[Tokens]) -> tuple[list[Tokens], list[Definition]]:
        """The hypotheses and definitions that shared letters link to the formulas."""
        if not (self.given or self.definitions):
            return [], []
        tokens = [token for formula in formulas for token in formula]
        marks = {*texts(tokens), *letters_in(tokens)}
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
                break
        return [given[i] for i in sorted(given)], [definitions[i] for i in sorted(definitions)]

    @cached_property
    def _marks(self) -> list[set[str]]:
        """Of each hypothesis, and of the definitions behind its names."""
        bodies: dict[str, set[str]] = {}
        for definition in self.definitions:
            own = marks_in(definition.body) - {*definition.parameters}
            bodies.setdefault(definition.head.tokens[0].text, set()).update(own)
        found = list(map(marks_in, self.given))
        for marks in found:
            while more := {x for mark in marks & bodies.keys() for x in bodies[mark]} - marks:
                marks |= more
        return found


def marks_in(formula: Tokens) -> set[str]:
    symbols = {t.text for t in formula if t.kind in (Kind.LETTER, Kind.WORD, Kind.TEXT)}
    return symbols | letters_in(formula)


def is_equation(formula: Tokens) -> bool:
    return "=" in outer_texts(formula)
