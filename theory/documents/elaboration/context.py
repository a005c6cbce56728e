"""All that the elaboration of one node may consult, and the choice of the rule for its shape."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from numerics.terms.sorts import NUMBERS, IllSorted, Sort, Type
from numerics.terms.tree import Term, fresh_name
from theory.documents.elaboration.declarations import Declarations
from theory.documents.elaboration.dependence import StemGraph
from theory.documents.elaboration.errors import Declined, Misfit
from theory.documents.elaboration.inference import Forms, Typing
from theory.documents.elaboration.symbols import Symbols
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.syntax import Node, Shape


class Custom(Protocol):
    """What holds of the names that no hypothesis types."""

    is_complete: bool  # the hypotheses say all that is known
    integers: set[str]

    @property
    def constants(self) -> Collection[str]:
        """The spellings that a comment declares to be constant."""

    def forms(self, name: Node, *, is_applied: bool) -> Forms: ...

    def is_random(self, name: Node) -> bool: ...

    def is_identity(self, name: Node) -> bool: ...

    def is_plainly(self, name: Node, *, an_array: bool) -> bool:
        """Whether more speaks for its being an array, or a number, than that nothing else fits."""

    def has_a_gradient(self, function: Node) -> bool:
        """Rather than a Jacobian."""

    def may_be_a_function(self, name: Node) -> bool:
        """Though it has no argument."""

    def is_repurposed(self, bracket: str) -> bool: ...

    def is_steady(self, name: Node) -> bool:
        """Whether it stays as it is while the variable of a derivative or an integral moves."""

    def is_coordinates(self, name: Node) -> bool:
        """Whether it is surely a list of numbers, and no function or member of another space."""


@dataclass
class Record:
    """What an attempt has met."""

    symbols: dict[Term, Node] = field(default_factory=dict)
    untyped: dict[Term, Node] = field(default_factory=dict)  # symbols and variables
    domains: dict[str, tuple[Type, ...]] = field(default_factory=dict)  # of untyped functions
    granted: dict[Term, None] = field(default_factory=dict)  # about free indices
    unfolded: dict[Definition, Term | None] = field(default_factory=dict)  # with its abbreviation
    untied: dict[str, None] = field(default_factory=dict)  # more may be known of these
    notation: dict[str, str] = field(default_factory=dict)
    measures: set[str] = field(default_factory=set)  # the subscripts of means
    parts: list[tuple[Node, Term]] = field(default_factory=list)  # what each node became
    unfoldings: int = 0


@dataclass(frozen=True)
class Elaborator:
    rules: Mapping[Shape, Callable[[Elaborator, Node], Term]]
    symbols: Symbols
    declarations: Declarations
    dependence: StemGraph
    custom: Custom
    typing: Typing
    definitions: Mapping[Definition, Node | None]  # with its body, if that can stand for it
    record: Record = field(default_factory=Record)
    outcome: Term = field(default_factory=lambda: fresh_name(Sort.OUTCOME, "w"))
    bound: Mapping[str, Term] = field(default_factory=dict)  # by spelling
    varying: Sequence[tuple[Node, Shape]] = ()  # the variables of the operators round it
    unfolding: Sequence[Definition] = ()
    is_averaged: bool = False
    is_assumed: bool = False

    def term(self, node: Node) -> Term:
        if node.shape not in self.rules:
            raise Declined(node, f"{node.latex} is not read")
        try:
            term = self.rules[node.shape](self, node)
        except IllSorted as error:
            names = (part for part in node.walk() if part.shape is Shape.NAME)
            cause = "; ".join([str(error), *self.declarations.places(names)])
            raise Misfit(node, f"the shapes in {node.latex} do not fit: {cause}") from None
        self.record.parts.append((node, term))
        return term

    def number(self, node: Node) -> Term:
        term = self.term(node)
        if term.sort not in NUMBERS:
            raise Misfit(node, f"{node.latex} is a {term.sort}, where a number is needed")
        return term

    def index(self, node: Node) -> Term:
        term = self.number(node)
        if term.sort is not Sort.INTEGER:
            raise Declined(node, f"{node.latex} is not known to be an integer")
        return term

    def binding(self, variable: Node, value: Term, shape: Shape | None = None) -> Elaborator:
        """With a shape, the variable moves under an operator of that shape."""
        varying = [*self.varying, (variable, shape)] if shape else self.varying
        return replace(self, bound={**self.bound, variable.spelling: value}, varying=varying)

    def is_closed(self, term: Term) -> bool:
        """Whether it is the same wherever it stands."""
        moving = {x for value in self.bound.values() for x in value.names}
        return term.names.isdisjoint({*moving, self.outcome})

    def is_untyped(self, term: Term) -> bool:
        return not term.names.isdisjoint(self.record.untyped)
