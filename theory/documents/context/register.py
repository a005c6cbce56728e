"""A document's relations, each with the entries that are in force at it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from numerics.terms.errors import InputError
from theory.documents.context.entries import Entry
from theory.documents.outline import Display
from theory.documents.relations import Relation, relations_in
from theory.documents.syntax.rows import layout_of
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.tokens import Token, Tokens

MOST_STEPS = 30_000  # whose reading takes about 1 GiB


class TooManySteps(InputError):
    pass


class Located(NamedTuple):
    display: Display
    scope: Scope
    relation: Relation


class Register:
    def __init__(self, scope_at: Callable[[Display], Scope]) -> None:
        self._scope_at = scope_at
        self.found: list[Located] = []
        self.places: dict[Display, range] = {}
        self.entries: dict[int, Sequence[Entry]] = {}  # the latest first, in the order of the text
        self.former_values: dict[int, Sequence[Tokens]] = {}  # that a step may still mean
        self.of_examples: set[Token] = set()  # the defining signs in them
        self.stated_values: set[int] = set()  # in a theorem: claims, if its proof reaches them

    def add(self, display: Display) -> range:
        first, scope = len(self.found), self._scope_at(display)
        is_backed = any(comment.word == "using" for comment in display.own)
        for relation in relations_in(
            display.layout, scope, display.lead, display.said, is_backed=is_backed
        ):
            self.found.append(Located(display, scope, relation))
        if len(self.found) > MOST_STEPS:
            place = display.opening.place
            raise TooManySteps(f"{place}: there are over {MOST_STEPS} steps, the limit")
        self.places[display] = range(first, len(self.found))
        return self.places[display]

    def inline(self, formula: Tokens, surroundings: Display) -> Display:
        """An inline relation that the text asserts is read as a display is."""
        display = replace(
            surroundings,
            opening=formula[0],
            layout=layout_of(formula, ""),
            lead="",
            nearby=[own for own in surroundings.nearby if own is not formula],
            supposed=[own for own in surroundings.supposed if own is not formula],
            is_inline=True,
        )
        self.add(display)
        return display

    def situate(self, place: int, entries: Sequence[Entry]) -> None:
        self.entries[place] = entries

    def revise(self, place: int, **changes: Any) -> None:
        own = self.found[place]
        self.found[place] = own._replace(relation=replace(own.relation, **changes))

    def leave_to_its_proof(self, place: int) -> None:
        self.stated_values.add(place)
