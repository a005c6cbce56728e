"""All that the elaboration of one node may consult, and the choice of the rule for its shape."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from numerics.terms import work
from numerics.terms.sorts import NUMBERS, IllSorted, Sort, Type
from numerics.terms.tree import ZERO, Op, Term, fresh_name
from theory.documents.elaboration.arrays import kind_of
from theory.documents.elaboration.declarations import Declarations
from theory.documents.elaboration.dependence import StemGraph
from theory.documents.elaboration.errors import Conflict, Declined, Foreign, Misfit, Unreal
from theory.documents.elaboration.inference import Forms, Typing
from theory.documents.elaboration.labels import Grant, as_an_operand, label_of
from theory.documents.elaboration.measures import Measures
from theory.documents.elaboration.symbols import Symbols
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.natures import Topic
from theory.documents.syntax.syntax import Node, Shape

SECOND_MEANING = "°"  # marks the label of a name that already stands for something else


class Custom(Protocol):
    """What holds of the names that no hypothesis types."""

    is_complete: bool  # the hypotheses say all that is known
    integers: set[str]
    measures: Measures | None  # none, where a hypothesis declares what is random

    @property
    def constants(self) -> Collection[str]:
        """The spellings that a comment declares to be constant."""

    def forms(self, name: Node, *, is_applied: bool) -> Forms: ...

    def is_random(self, name: Node) -> bool: ...

    def is_identity(self, name: Node) -> bool: ...

    def has_spoken_of(self, topic: Topic) -> bool: ...

    def is_plainly(self, name: Node, *, an_array: bool) -> bool:
        """Whether more speaks for its being an array, or a number, than that nothing else fits."""

    def forms_of_gradient(self, function: Node) -> Forms:
        """It may be a Jacobian."""

    def may_be_a_function(self, name: Node) -> bool:
        """Though it has no argument."""

    def is_a_process(self, name: Node) -> bool:
        """Whether the text says so, or that it is a function."""

    def is_repurposed(self, bracket: str) -> bool: ...

    def is_steady(self, name: Node, under: Sequence[tuple[Node, Shape]]) -> bool:
        """Whether it stays as it is while the variable of a derivative or an integral moves."""

    def may_move(self, name: Node) -> bool:
        """Whether the text or the step treats it as a function, though it has no argument."""

    def may_follow(self, name: Node, variable: str) -> bool:
        """Whether it seems to change with that letter, though no formula says so."""

    def may_be_an_array(self, part: Node) -> bool:
        """Of a part that is not understood."""

    def may_be_complex(self, part: Node) -> bool:
        """Whether the text says so of a name in it."""

    def may_be_infinite(self, part: Node) -> bool:
        """Of a part that is not understood, so that it may not pass for some number."""

    def could_be_declared(self, name: Node, word: str) -> bool:
        """Whether a `number` or `constant` comment would go against nothing that is known."""

    def has_entries(self, name: Node) -> bool:
        """Whether a subscript may pick an entry of it, rather than make another name."""

    def is_a_weight(self, name: Node) -> bool:
        """Whether it is a matrix in the subscript of a norm, though nothing declares it."""

    def is_coordinates(self, name: Node) -> bool:
        """Whether it is surely a list of numbers, and no function or member of another space."""


@dataclass
class Record:
    """What an attempt has met."""

    symbols: dict[Term, Node] = field(default_factory=dict)
    untyped: dict[Term, Node] = field(default_factory=dict)  # symbols and variables
    domains: dict[object, tuple[Type, ...]] = field(default_factory=dict)  # of untyped functions
    arguments: dict[object, list[object]] = field(default_factory=dict)  # the keys behind those
    labels: dict[str, list[object]] = field(default_factory=dict)  # what each text stands for
    shapeless: set[Term] = field(default_factory=set)  # unknown parts that may be arrays
    doubted: dict[Node, str] = field(default_factory=dict)  # "number" or "constant" may hold
    assumed: list[Grant] = field(default_factory=list)
    granted: dict[Term, None] = field(default_factory=dict)  # about free indices
    unfolded: dict[Definition, Term | None] = field(default_factory=dict)  # with its abbreviation
    untied: dict[str, None] = field(default_factory=dict)  # more may be known of these
    notation: dict[str, str] = field(default_factory=dict)
    parts: list[tuple[Node, Term]] = field(default_factory=list)  # what each node became
    coined: list[str] = field(default_factory=list)  # labels that no written part yet hides
    unranged: set[Term] = field(default_factory=set)  # variables that run over a whole space
    entropies: dict[frozenset[str], Term] = field(default_factory=dict)  # by their variables
    unfoldings: int = 0

    def label(self, text: str, meaning: object) -> str:
        """Things that are written alike, as a function and its value are, get a mark each."""
        meanings = self.labels.setdefault(text, [])
        if meaning not in meanings:
            meanings.append(meaning)
        return text + SECOND_MEANING * meanings.index(meaning)


@dataclass
class Elaborator:
    """It is copied and never changed. To freeze it would make each copy three times as slow."""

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
    guesses: Sequence[object] = ()  # the keys on which the types of their values depend
    varying: Sequence[tuple[Node, Shape]] = ()  # the variables of the operators round it
    unfolding: Sequence[Definition] = ()
    is_averaged: bool = False
    is_assumed: bool = False
    is_moved: bool = False  # under an operator of calculus whose variable is not in `varying`
    blurred: Collection[Node] = ()  # operators whose operands fit at no types

    def term(self, node: Node) -> Term:
        work.ELABORATIONS.count += 1
        consulted, start = self.typing.consulted, len(self.typing.consulted)
        coined = len(self.record.coined)
        try:
            term = self._by_rule(node)
        except Misfit as misfit:
            misfit.site = misfit.site or node
            self._blame(misfit, start)
            raise
        if node.is_a_number or node.is_a_statement:
            del consulted[start:]
        if len(self.record.coined) > coined and (shown := self._as_written(node, term)) is not None:
            term = shown
            del self.record.coined[coined:]
        self.record.parts.append((node, term))
        return term

    def _as_written(self, node: Node, term: Term) -> Term | None:
        """None if a definition has put other values for its letters."""
        values = (self.bound[x] for x in self.bound.keys() & node.letters)
        if (self.unfolding and self.bound) or any(x.op is not Op.NAME for x in values):
            return None
        if node.is_a_statement and node.shape is not Shape.EVENT:
            return None
        label, latex = as_an_operand(node)
        self.record.notation.setdefault(label, latex)
        return Term(Op.NAMED, (term,), label)

    def _by_rule(self, node: Node) -> Term:
        """In a document, a quantity that is not understood is an unknown function."""
        count = len(self.record.parts)
        try:
            if node.shape not in self.rules or (node in self.blurred and not node.is_a_statement):
                raise Declined(node, f"{node.latex} is not read")
            return self.rules[node.shape](self, node)
        except IllSorted as error:
            names = (part for part in node.walk() if part.shape is Shape.NAME)
            cause = "; ".join([str(error), *self.declarations.places(names)])
            raise Misfit(node, f"the shapes in {node.latex} do not fit: {cause}") from None
        except Declined as refusal:
            is_final = isinstance(refusal, Misfit | Conflict | Unreal)
            spreads = isinstance(refusal, Foreign) and not node.is_a_number
            is_no_value = node.is_a_statement or self.custom.may_be_infinite(node)
            if self.custom.is_complete or is_no_value or is_final or spreads:
                raise
            del self.record.parts[count:]
            return self.rules[Shape.OPAQUE](self, node)

    def _blame(self, misfit: Misfit, start: int) -> None:
        if misfit.blamed is None:
            misfit.blamed = [*self.guesses, *self.typing.consulted[start:]]

    def number(self, node: Node) -> Term:
        start = len(self.typing.consulted)
        term = self.term(node)
        if term.sort not in NUMBERS:
            misfit = Misfit(node, f"{node.latex} is a {term.sort}, where a number is needed")
            self._blame(misfit, start)
            raise misfit
        del self.typing.consulted[start:]
        return term

    def summands(self, nodes: Sequence[Node]) -> list[Term]:
        """Of a sum whose shapes do not fit, two summands are to blame."""
        consulted, terms, keys = self.typing.consulted, list[Term](), list[list[object]]()
        for node in nodes:
            start = len(consulted)
            terms.append(self.term(node))
            keys.append(consulted[start:])
            first = next((i for i, term in enumerate(terms) if term != ZERO), -1)
            if terms[-1] != ZERO and kind_of(terms[first].sort) != kind_of(terms[-1].sort):
                consulted[start - sum(map(len, keys[:-1])) :] = [*keys[first], *keys[-1]]
                break
        return terms

    def index(self, node: Node) -> Term:
        term = self.number(node)
        if term.sort is not Sort.INTEGER:
            raise Declined(node, f"{node.latex} is not known to be an integer")
        return term

    def binding(
        self, variable: Node, value: Term, shape: Shape | None = None, since: int = 0
    ) -> Elaborator:
        """With a shape, the variable moves under an operator of that shape.

        The type of its value depends on none of the keys that were consulted before `since`.
        """
        varying = [*self.varying, (variable, shape)] if shape else self.varying
        bound, guesses = {**self.bound, variable.spelling: value}, self.guesses_with([value], since)
        return replace(self, bound=bound, guesses=guesses, varying=varying)

    def guesses_with(self, values: Iterable[Term], since: int = 0) -> Sequence[object]:
        are_guessed = any(value.sort is not Sort.INTEGER for value in values)
        return [*self.guesses, *self.typing.consulted[since:]] if are_guessed else self.guesses

    def ties(self, stem: str, variable: str, spelling: str) -> bool:
        """Whether a symbol may change with a variable, which has that stem and that spelling."""
        shapes = {shape for own, shape in self.varying if own.spelling == spelling}
        is_an_index = spelling in self.bound and self.bound[spelling].sort is Sort.INTEGER
        is_discrete = shapes <= {Shape.SUM, Shape.BINDER} and (bool(shapes) or is_an_index)
        return self.dependence.ties(stem, variable, is_discrete=is_discrete)

    def grant(self, node: Node, word: str) -> None:
        custom, spelling = self.custom, node.spelling
        if not (custom.is_complete or spelling in custom.constants or spelling in custom.integers):
            self.record.assumed.append(Grant(label_of(node), word))

    def is_closed(self, term: Term) -> bool:
        """Whether it is the same wherever it stands."""
        moving = {x for value in self.bound.values() for x in value.names}
        return term.names.isdisjoint({*moving, self.outcome})

    def is_untyped(self, term: Term) -> bool:
        return not term.names.isdisjoint(self.record.untyped)
