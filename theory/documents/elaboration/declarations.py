"""The types that hypotheses state, each with its place."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from numerics.terms.operators import DEFINITENESS
from numerics.terms.sorts import NUMBERS, Array, Fn, Sort, Type, dimensions_in
from numerics.terms.tree import Op
from theory.documents.elaboration.errors import Conflict, Declined
from theory.documents.elaboration.labels import label_of
from theory.documents.elaboration.spaces import space_of
from theory.documents.elaboration.symbols import index_scripts, stem_of
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Kind

EVENT = Fn((Sort.OUTCOME,), Sort.TRUTH)
_OF_MATRICES = re.compile("symmetric|definite|invertible|singular|idempotent|project|psd|spd")


class Clue(NamedTuple):
    name: Node
    type: Type
    is_general: bool  # it stands under a quantifier


def declared_type(node: Node) -> Type | None:
    if node.shape is Shape.MEMBER:
        return {"integer": Sort.INTEGER, "real": Sort.REAL}.get(node.mark)
    if node.shape is not Shape.DECLARATION:
        return None
    space = space_of(node.below)
    return space.type if space else EVENT


def asserted(
    fact: Node, bound: frozenset[str] = frozenset()
) -> Iterator[tuple[Node, frozenset[str]]]:
    """The statements that a hypothesis makes outright, each with the variables round it."""
    if fact.shape is Shape.BINDER and fact.mark == "forall" and fact.variable is not None:
        yield from asserted(fact.args[0], bound | {fact.variable.spelling})
    elif fact.op is Op.AND:
        for arg in fact.args:
            yield from asserted(arg, bound)
    else:
        yield fact, bound


def matrices_in(fact: Node) -> list[Node]:
    """The names that can only be square matrices, by a sign such as ≻ or by a word."""
    is_ordered = fact.op in DEFINITENESS
    is_described = fact.shape is Shape.PROPERTY and _OF_MATRICES.search(fact.mark) is not None
    is_described |= fact.mark == "orthogonal" and len(fact.args) == 1
    return [x for x in fact.args if x.shape is Shape.NAME] if is_ordered or is_described else []


def values_of(own: Type) -> Type:
    return own.gives if isinstance(own, Fn) else own


def is_random(own: Type) -> bool:
    return isinstance(own, Fn) and own.takes[-1] is Sort.OUTCOME


def is_function(own: Type) -> bool:
    return isinstance(own, Fn) and own.takes != (Sort.OUTCOME,)


class Declarations:
    def __init__(self, facts: Iterable[Node]) -> None:
        self.clues: list[Clue] = []
        self.heeded: set[Node] = set()
        self.matrices: set[str] = set()  # stems
        self.partial: set[str] = set()  # those of the functions on a part of a space
        for node, bound in (pair for fact in facts for pair in asserted(fact)):
            self.matrices |= {stem_of(x) for x in matrices_in(node) if x.spelling not in bound}
            if (own := declared_type(node)) is None:
                continue
            subject = node.args[0]
            if subject.shape is Shape.NAME and subject.spelling not in bound:
                self.clues.append(Clue(subject, own, bool(bound)))
                self.heeded.add(node)
                if node.below and (space := space_of(node.below)) and space.domain:
                    self.partial.add(stem_of(subject))
        self.dimensions = {size for clue in self.clues for size in dimensions_in(clue.type)}

    def of(self, name: Node, *, is_a_sequence: bool = False) -> Type | None:
        """A name with an index has the type of its kin, if it has none of its own."""
        stem = stem_of(name)
        if not (kin := [clue for clue in self.clues if stem_of(clue.name) == stem]):
            return None
        if not is_a_sequence:
            own = [clue for clue in kin if label_of(clue.name) == label_of(name)]
            kin = own or [c for c in kin if c.type not in NUMBERS and _has_a_letter(c.name)]
        elif not any(clue.is_general and clue.type is Sort.INTEGER for clue in kin):
            kin = [c._replace(type=Sort.REAL) if c.type in NUMBERS else c for c in kin]
        return _agreed(kin, name)

    def places(self, names: Iterable[Node]) -> list[str]:
        stems = set(map(stem_of, names))
        clues = (c for c in self.clues if stem_of(c.name) in stems and c.type not in NUMBERS)
        return [f"{clue.name.latex} is declared as {_said(clue)}" for clue in clues]

    @property
    def has_arrays(self) -> bool:
        return bool(self.matrices) or any(isinstance(values_of(c.type), Array) for c in self.clues)

    @property
    def has_chance(self) -> bool:
        return any(is_random(clue.type) for clue in self.clues)


def _has_a_letter(name: Node) -> bool:
    return any(token.kind is Kind.LETTER for script in index_scripts(name) for token in script)


def _agreed(clues: list[Clue], name: Node) -> Type | None:
    """`X \\in [0, 1]` only says where the values of a random X lie."""
    if not clues:
        return None
    first = max(clues, key=lambda clue: (isinstance(clue.type, Fn), clue.type is Sort.INTEGER))
    for clue in clues:
        values = values_of(first.type) if is_random(first.type) else first.type
        if clue.type not in (first.type, values) and not {clue.type, values} <= NUMBERS:
            if label_of(clue.name) != label_of(first.name):
                raise Declined(name, f"the names {name.mark} have different types")
            places = (_said(own) for own in (first, clue))
            raise Conflict(clue.name, f"{name.latex} is declared as {' and as '.join(places)}")
    return first.type


def _said(clue: Clue) -> str:
    token = clue.name.tokens[0]
    return f"{clue.type} " + (
        f"at {token.place}" if token.source.name else f"in '{token.source.text}'"
    )
