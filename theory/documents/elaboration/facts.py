"""The facts of the text as trees and as terms. One that is not understood is left out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import fields, replace
from functools import partial
from typing import NamedTuple

from numerics.terms.errors import InputError
from numerics.terms.tree import Op, Term, all_of, flatten, relation, unfold
from theory.documents.elaboration.constancy import check_hypothesis
from theory.documents.elaboration.context import Elaborator, Record
from theory.documents.elaboration.declarations import Declarations
from theory.documents.elaboration.formulas import stated
from theory.documents.elaboration.inference import Typing, best_typings
from theory.documents.elaboration.labels import Grant
from theory.documents.elaboration.primes import second_names
from theory.documents.elaboration.statements import OF_A_FACT, Statements, conjuncts
from theory.documents.elaboration.trees import Trees
from theory.documents.syntax.conventions import Conventions
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.facts import Fact
from theory.documents.syntax.relations import inference, joined
from theory.documents.syntax.syntax import Node, Shape, letters_in
from theory.documents.syntax.tokens import Unreadable
from theory.plain.wellformed import wellformed


class Stated(NamedTuple):
    term: Term
    definitions: tuple[Definition, ...]  # that it unfolds
    lets: tuple[Term, ...]  # of the abbreviations in it
    assumed: tuple[Grant, ...]


def parsed_facts(
    draft: Draft, conventions: Conventions, given: Sequence[Node], trees: Trees
) -> dict[Fact, Node]:
    """A fact that has two readings is none, and a comment's type outranks its."""
    found: dict[Fact, Node] = {}
    declared = Declarations(given)
    for fact in draft.facts:
        apart = replace(conventions, choices=[])
        with suppress(Unreadable):
            if fact.definition is None and not any(second_names(fact.formula, draft)):
                node = trees.of(fact, partial(_tree, fact), apart)
                clues = Declarations([node]).clues
                is_new = all(declared.of(clue.name) in (None, clue.type) for clue in clues)
                if is_new and {*apart.choices} <= {*conventions.choices}:
                    found[fact] = node
                    declared.clues += clues
    return found


def _tree(fact: Fact, parser: Statements) -> Node:
    """Each condition goes to the innermost variable that it mentions."""
    node = parser.statement(fact.formula)
    conditions = [part for own in fact.conditions for part in conjuncts(parser.statement(own))]
    for letter in fact.variables[::-1]:
        own = [c for c in conditions if letters_in([letter]) <= _letters_of(c)]
        conditions = [c for c in conditions if c not in own]
        variable = Node(Shape.NAME, [letter], mark=letter.text)
        node = Node(
            Shape.BINDER,
            node.tokens,
            (node, *own),
            variable=variable,
            mark="forall",
            signs=OF_A_FACT,
        )
    if not conditions:
        return node
    return inference(
        parser.anchor.spelt(r"\implies"), joined(Op.AND, conditions, fact.formula), node
    )


def _letters_of(condition: Node) -> frozenset[str]:
    """The parts of `x, y \\in S` share their tokens."""
    return frozenset[str]().union(*(letters_in(arg.tokens) for arg in condition.args))


def fact_term(context: Elaborator, fact: Node) -> Stated:
    record = context.record
    before = record.unfolded, record.assumed, record.granted
    record.unfolded, record.assumed, record.granted, record.unfoldings = {}, [], {}, 0
    try:
        term = stated(replace(context, is_assumed=True), fact)
        check_hypothesis(context, fact, term)
        parts = flatten(Op.AND, term)
        term = all_of(*(x for x in parts if x.op is not Op.EQ or x.args[0] != x.args[1]))
        return Stated(term, tuple(record.unfolded), lets_in(record), tuple(record.assumed))
    finally:
        record.unfolded, record.assumed, record.granted = before


def lets_in(record: Record) -> tuple[Term, ...]:
    named = (own for own in record.unfolded.values() if own is not None)
    return tuple(relation(Op.EQ, own, own.args[0]) for own in named)


def fitting(
    context: Elaborator, facts: Mapping[Fact, Node], settled: dict[object, int]
) -> Iterator[tuple[Fact, Term]]:
    """Those that fit the types in hand. Each may settle the types of names that are new."""
    for fact, node in facts.items():
        with suppress(InputError, RecursionError):
            typing, (term, record) = best_typings(_trying(context, node, settled))[0]
            settled |= {x: pick for x, (pick, _) in typing.picks.items() if x not in settled}
            context = replace(context, record=record)
            yield fact, term


def _trying(
    context: Elaborator, fact: Node, settled: dict[object, int]
) -> Callable[[Typing], tuple[Term, Record]]:
    def attempt(typing: Typing) -> tuple[Term, Record]:
        typing.settled, typing.opened = settled, context.typing.opened
        typing.picks = dict.fromkeys(settled, (0, 1))
        record = Record(
            **{own.name: copy(getattr(context.record, own.name)) for own in fields(Record)}
        )
        term = fact_term(replace(context, typing=typing, record=record), fact).term
        wellformed(unfold(term), statement=True)
        return term, record

    return attempt
