"""A statement with its context, as tokens: all that a worker needs in order to read it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.binders import DIFFERENTIALS
from theory.documents.syntax.conventions import CONSTANTS, Conventions
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.dependence import bound_in
from theory.documents.syntax.facts import Fact
from theory.documents.syntax.natures import (
    ALL_BARS,
    BARS_HERE,
    NOTHING_SAID,
    Said,
    Topic,
    topics_bearing_on,
)
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.survey import sketches, standing
from theory.documents.syntax.tokens import Kind, Token, Tokens, written


@dataclass(frozen=True)
class Borrowed:
    """A relation of another display, which holds under its own hypotheses and definitions."""

    show: Tokens
    given: Sequence[Tokens] = ()
    definitions: Sequence[Definition] = ()


@dataclass(frozen=True)
class Draft:
    show: Tokens
    sign: Token
    scope: Scope
    chain: Tokens = ()  # the whole formula that it is part of
    conditions: Sequence[Tokens] = ()  # hypotheses that tie nothing down
    borrowed: Sequence[Borrowed] = ()
    doubts: Sequence[Tokens] = ()  # a failure is a finding only if it survives these
    said: Mapping[str, Said] = field(default_factory=dict)  # by family, or by bracket
    facts: Sequence[Fact] = ()  # of the text, the nearest first
    unheeded: frozenset[str] = frozenset()  # names of which it says what was not understood
    takes_values_for_granted: bool = False
    is_hedged: bool = False  # the text may not mean it as it stands, so it is no suspect
    limits: Sequence[Tokens] = ()  # such as n → ∞, beside a rate
    rates: Sequence[Tokens] = ()  # that the text supposes there
    former_values: Sequence[Tokens] = ()  # no facts, but a suspect must fail at them too

    def with_context(self, facts: Sequence[Fact], unheeded: frozenset[str]) -> Draft:
        definitions = [fact.definition for fact in facts[::-1] if fact.definition is not None]
        scope = replace(
            self.scope,
            definitions=(*self.scope.definitions, *definitions),
            supposed=tuple(fact.formula for fact in facts if fact.is_outright),
        )
        return replace(
            self, scope=scope, facts=facts, unheeded=unheeded, takes_values_for_granted=True
        )

    def without_context(self) -> Draft:
        definitions = tuple(own for own in self.scope.definitions if not own.is_read)
        scope = replace(self.scope, definitions=definitions, supposed=())
        return replace(
            self,
            scope=scope,
            facts=(),
            unheeded=frozenset(),
            takes_values_for_granted=False,
            former_values=(),
        )

    @property
    def _formulas(self) -> list[Tokens]:
        borrowed = (f for b in self.borrowed for f in (b.show, *b.given, *_parts(b.definitions)))
        beside = [*self.conditions, *self.doubts]
        facts = (formula for fact in self.facts for formula in (fact.formula, *fact.conditions))
        return [self.show, *self.rates, *beside, *borrowed, *facts]

    def narrowed(self) -> Draft:
        """With only as much of the scope as its letters reach."""
        scope, usage = self.scope, self.scope.usage
        given, definitions = scope.reached_from(self._formulas)
        said: dict[str, Said] = {}
        if usage is not None:
            formulas = (*self._formulas, *given, *_parts(definitions))
            marks = {token.text for formula in formulas for token in formula}
            families = {mark + ending for mark in marks for ending in ("", "_", "()", "_()")}
            waiting = [*families, r"\|"] if r"\lVert" in marks else [*families]
            waiting += [f"{mark}'" for mark in marks] if "'" in marks else []
            waiting += [f"{mark}^" for mark in marks] if "^" in marks else []
            if "|" in marks or r"\lvert" in marks:
                waiting += [ALL_BARS, BARS_HERE, *(f"|{mark}|" for mark in marks)]
            waiting += (topic for mark in marks for topic in topics_bearing_on(mark))
            while waiting:
                if (family := waiting.pop()) not in said and (own := self.said.get(family)):
                    said[family] = own
                    waiting += (*own.depends_on, *own.extremum_of)
            usage = replace(
                usage,
                functions=sorted(families.intersection(usage.functions)),
                factors=sorted(families.intersection(usage.factors)),
                scalars=sorted(families.intersection(usage.scalars)),
                arrays=sorted(families.intersection(usage.arrays)),
                iterates=sorted(families.intersection(usage.iterates)),
                brackets_its_summands=usage.brackets_its_summands and r"\sum" in marks,
            )
        narrow = replace(scope, given=tuple(given), definitions=tuple(definitions), usage=usage)
        return replace(self, scope=narrow, said=dict(sorted(said.items())))

    def conventions(self) -> Conventions:
        scope = self.scope
        formulas = [self.chain or self.show, *self.conditions, *(b.show for b in self.borrowed)]
        stands = {x for f in formulas for side in sketches(f) for x in standing(side)}
        functions = scope.functions | {d.head.spelling for d in scope.definitions if d.parameters}
        known = {x: self.said.get(x, NOTHING_SAID) for x in (*CONSTANTS, *words.FENCES)}
        repurposed = {x: own.is_repurposed_here for x, own in known.items() if own.is_repurposed}
        for x, is_sure in scope.declared.repurposed.items():
            repurposed[x] = is_sure or repurposed.get(x, False)
        everything = (*formulas, *scope.given, *_parts(scope.definitions))
        marked = (f for f in everything if any(token.text in CONSTANTS for token in f))
        repurposed |= {x: True for formula in marked for x in bound_in(formula) & {*CONSTANTS}}
        return Conventions(
            scope.numbers,
            stands,
            functions,
            scope.settled,
            scope.usage,
            reals=scope.declared.reals,
            repurposed=repurposed,
            has_entropies=Topic.ENTROPY in self.said and Topic.OTHER_ENTROPIES not in self.said,
        )

    @cached_property
    def digests(self) -> tuple[str, ...]:
        """Of all that a worker reads of it: without the text's context, and with it."""
        spelt = (draft.narrowed().fingerprint() for draft in (self.without_context(), self))
        return tuple(sha256(text.encode(errors="surrogatepass")).hexdigest() for text in spelt)

    @property
    def _groups(self) -> list[Sequence[Tokens]]:
        scope = self.scope
        return [
            [self.show],
            [self.chain],
            self.conditions,
            self.doubts,
            scope.given,
            scope.withdrawn,
            scope.varying,
            self.limits,
            self.rates,
            self.former_values,
            *([b.show, *b.given] for b in self.borrowed),
            *([fact.formula, fact.variables, *fact.conditions] for fact in self.facts),
        ]

    @property
    def _definitions(self) -> list[Sequence[Definition]]:
        return [self.scope.definitions, *(b.definitions for b in self.borrowed)]

    @property
    def tokens(self) -> list[Token]:
        """They are in the same order in each draft that has its fingerprint."""
        groups = (*self._groups, *map(_parts, self._definitions))
        return [token for group in groups for formula in group for token in formula]

    def number_of(self, token: Token) -> int | None:
        """Among its tokens: of this one, or else of the first that stands in the same place."""
        there = (
            (own is not token, number)
            for number, own in enumerate(self.tokens)
            if own.source is token.source and own.start == token.start
        )
        return min(there, default=(True, None))[1]

    def fingerprint(self) -> str:
        """The same wherever the step stands, and however it is spaced and coloured."""
        scope, groups, definitions = self.scope, self._groups, self._definitions
        return repr(
            (
                [list(map(_spelt, group)) for group in groups],
                [list(map(_described, own)) for own in definitions],
                [(fact.is_a_claim, fact.definition is None) for fact in self.facts],
                sorted(self.unheeded),
                self.is_hedged,
                (
                    sorted(scope.functions),
                    sorted(scope.constants),
                    sorted(scope.scalars),
                    sorted(scope.settled.items()),
                ),
                scope.usage,
                self.said,
            )
        )


def _parts(definitions: Sequence[Definition]) -> Iterator[Tokens]:
    for definition in definitions:
        yield from (definition.subject.tokens, definition.body)


def _described(own: Definition) -> tuple[object, ...]:
    return *map(_spelt, _parts([own])), own.declared, own.is_unusable, own.is_general, own.is_read


def _spelt(tokens: Tokens) -> list[str]:
    """A space can tell only in or after a numeral, or around a differential."""
    texts = ["", "", *(token.text for token in tokens)]
    spelt = []
    for token, second_last, last in zip(tokens, texts, texts[1:], strict=False):
        is_after_digits = last.isdigit() or (last == "," and second_last.isdigit())
        may_tell = (is_after_digits or second_last == "d") and _is_operand(token)
        is_spaced = token.spaced and (may_tell or token.text in DIFFERENTIALS)
        spelt.append(f" {token.text}" if is_spaced else token.text)
        if token.inner:  # such as what is written above an arrow
            spelt.append(f"{{{written(token.inner)}}}")
    return spelt


def _is_operand(token: Token) -> bool:
    return token.text.isdigit() or (
        token.text in ("d", "e", "E", "(", ".") and token.kind is not Kind.WORD
    )
