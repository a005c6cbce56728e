"""What a step may assume, what its failure must survive, and what the text nearby suggests."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from theory.documents.outline import Display
from theory.documents.relations import Relation, is_readable
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split, texts
from theory.documents.syntax.chains import Role
from theory.documents.syntax.conventions import CONSTANTS
from theory.documents.syntax.definitions import Definition, definition
from theory.documents.syntax.drafts import Borrowed, Draft, Hint
from theory.documents.syntax.natures import Nature, Said
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.syntax import letters_in
from theory.documents.syntax.tokens import Kind, Tokens, Unreadable, written

_MOST_HINTS, _MOST_DISPLAYS = 12, 4
_ASSERTED = ("", "a definition", "a definition, or a value given to its left side")


class Located(NamedTuple):
    display: Display
    scope: Scope
    relation: Relation


@dataclass
class _Beside:
    """The relations that stand beside a step."""

    conditions: list[Tokens] = field(default_factory=list)  # it may assume them
    doubts: list[Tokens] = field(default_factory=list)  # they may be conditions
    reasons: list[Tokens] = field(default_factory=list)
    caveat: str = ""  # for one that is not read


class Drafter:
    def __init__(
        self,
        found: Sequence[Located],
        ids: Sequence[str],
        names: Mapping[int, str],
        labelled: Mapping[str, Sequence[int]],
    ) -> None:
        self.found, self.ids, self.names, self.labelled = found, ids, names, labelled
        self._letters: dict[int, frozenset[str]] = {}  # by a formula's identity
        self._readable: dict[int, bool] = {}  # likewise

    def draft(self, place: int, used: Sequence[int], earlier: Sequence[int]) -> tuple[Draft, str]:
        """With the reason why a failure is no finding, if there is one."""
        display, scope, relation = self.found[place]
        beside, scope = self._beside(place), _under_quantifiers(scope, relation)
        borrowed, definitions, caveat = list[Borrowed](), list[Definition](), beside.caveat
        for k in used:
            lent = self._lent(k, place)
            if isinstance(lent, Definition):
                definitions.append(lent)
            elif isinstance(lent, str):
                caveat = f"{self.ids[k]}, which it uses, {lent}"
            else:
                borrowed.append(lent)
                if lent.given or lent.definitions:
                    caveat = caveat or f"{self.ids[k]} holds only under its own hypotheses"
        if definitions:
            scope = replace(scope, definitions=(*definitions, *scope.definitions))
        doubts = [*beside.doubts, *beside.reasons]
        draft = Draft(
            relation.tokens,
            relation.sign,
            scope,
            relation.chain.tokens,
            beside.conditions,
            borrowed,
            doubts,
            *self._context(place, doubts, earlier),
            said=display.said,
        )
        return draft, caveat

    def _beside(self, place: int) -> _Beside:
        display, _, relation = self.found[place]
        beside, letters = _Beside(list(relation.premises)), letters_in(relation.tokens)
        others = [chain for chain in display.layout.chains if chain.role is not Role.MAIN]
        for chain in (*others, *relation.chain.may_rest_on):
            if not (letters & self._letters_of(chain.tokens) and chain.signs):
                continue
            is_own = chain in relation.chain.conditions and (
                chain.rows[0] == relation.row or chain.role is Role.PREMISE
            )
            if not self._reads(chain.tokens):
                beside.caveat = f"{written(chain.tokens)} beside it is not read"
            elif is_own:
                beside.conditions.append(chain.tokens)
            else:
                (beside.reasons if chain.role is Role.REASON else beside.doubts).append(
                    chain.tokens
                )
        for formula in (f for f in display.supposed if self._letters_of(f) & letters):
            if self._reads(formula):
                beside.doubts.append(formula)
            elif self._letters_of(split(formula, words.ALL_RELATIONS)[0]) & letters:
                beside.caveat = f"{written(formula)} in the text is not read"
        if display.qualifier:
            beside.caveat = beside.caveat or f'the text has "{display.qualifier}"'
        return beside

    def _lent(self, lender: int, place: int) -> Borrowed | Definition | str:
        """What a used relation gives a step, or why it gives nothing."""
        (display, other, fact), (here, scope, _) = self.found[lender], self.found[place]
        beside = self._beside(lender)
        if fact.skipped not in _ASSERTED or not is_readable(fact.tokens):
            return "is no exact relation of numbers" if fact.defines is None else "is not read"
        if fact.unknown or fact.chain.doubt or fact.caveat or beside.caveat:
            return "has a condition that is not read"
        given, definitions = other.reached_from([fact.tokens])
        if not _is_read_alike(fact.tokens, other, scope, display.said, here.said):
            return "stands under other conventions or declarations"
        shared = {*map(written, scope.given)}
        given = [h for h in given if written(h) not in shared] + beside.conditions + beside.doubts
        in_force = {_spelt(d) for d in scope.definitions}
        definitions = [d for d in definitions if _spelt(d) not in in_force]
        if fact.defines is not None and not (definitions or beside.conditions or beside.doubts):
            return replace(fact.defines, declared=True, is_unusable=False)
        return Borrowed(fact.tokens, given, definitions)

    def _context(
        self, place: int, doubts: list[Tokens], earlier: Sequence[int]
    ) -> tuple[list[Hint], list[Hint], list[Definition]]:
        """The relations and definitions nearby that speak of the step's own letters."""
        display, _, relation = self.found[place]
        letters, marks = letters_in(relation.tokens), set(texts(relation.tokens))
        cited = [
            k for label in display.references for k in self.labelled.get(label, ()) if k < place
        ]
        hints, nearby = list[Hint](), dict[str, Definition]()
        for formula in {id(f): f for f in (*doubts, *display.nearby)}.values():
            if self._letters_of(formula) <= letters:
                hints.append((formula, f"given {written(formula)}"))
            sides = split(formula, words.ALL_RELATIONS) if formula[0].text in marks else []
            if len(sides) == 2 and formula[len(sides[0])].text == "=":
                with suppress(Unreadable):
                    new = definition(sides[0], formula[len(sides[0])], sides[1], declared=False)
                    if letters_in(sides[1]) and new.head.spelling not in ("i", "j", "k", "t"):
                        nearby.setdefault(new.head.spelling, new)
        displays: dict[int, Hint] = {}
        for k in dict.fromkeys([*cited, *earlier]):
            other = self.found[k][2]
            if other.defines is not None and other.tokens[0].text in marks:
                nearby.setdefault(other.defines.head.spelling, other.defines)
            elif not other.skipped and other.chain is not relation.chain:
                own = self._letters_of(other.tokens)
                if 2 * len(own & letters) >= len(own) > 0:
                    whole = other.chain.tokens if self._is_readable(k) else other.tokens
                    comment = (
                        f"using {self.names[k]}" if k in self.names else f"given {written(whole)}"
                    )
                    displays.setdefault(id(other.chain), (whole, comment))
        first, others = list(displays.values())[:1], list(displays.values())[1:]
        likest = first + sorted(others, key=lambda hint: len(letters ^ letters_in(hint[0])))
        return hints[:_MOST_HINTS], likest[:_MOST_DISPLAYS], list(nearby.values())[::-1]

    def _letters_of(self, formula: Tokens) -> frozenset[str]:
        if id(formula) not in self._letters:
            self._letters[id(formula)] = letters_in(formula)
        return self._letters[id(formula)]

    def _reads(self, formula: Tokens) -> bool:
        if id(formula) not in self._readable:
            self._readable[id(formula)] = is_readable(formula)
        return self._readable[id(formula)]

    def _is_readable(self, place: int) -> bool:
        """Of the whole chain that a relation is in."""
        signs = (
            self.found[place][2].chain.tokens[i].text for i in self.found[place][2].chain.signs
        )
        return all(sign in words.RELATIONS for sign in signs)


def _spelt(own: Definition) -> tuple[str, str]:
    return own.subject.latex, written(own.body)


def _is_read_alike(
    formula: Tokens, there: Scope, here: Scope, said: Mapping[str, Said], now: Mapping[str, Said]
) -> bool:
    """A used display is read again where it is used, so nothing in it may change its meaning."""
    marks = {token.text for token in formula if token.kind in (Kind.LETTER, Kind.WORD)}
    families = {mark + ending for mark in marks for ending in ("", "_", "()")}

    def arrays(scope: Scope, heard: Mapping[str, Said]) -> set[str]:
        told = {x for x in families if heard.get(x, Said()).nature not in (None, Nature.NUMBER)}
        told |= {x for x in families - scope.constants if heard.get(x, Said()).is_random}
        return (told - scope.declared.reals) | (families & scope.declared.arrays.keys())

    lost = (there.constants - here.constants) | (there.scalars - here.scalars)
    lost |= there.functions ^ here.functions
    lost |= there.declared.repurposed.keys() ^ here.declared.repurposed.keys()
    is_kept = not any(name.startswith(mark) for name in lost for mark in marks)
    return is_kept and there.settled == here.settled and arrays(here, now) <= arrays(there, said)


def _under_quantifiers(scope: Scope, relation: Relation) -> Scope:
    """ "For all x" frees x from its definition, and "for all real x" from its hypotheses."""
    for chain in relation.chain.quantifiers:
        names = {written(x) for x in split(chain.sides[len(chain.sides) == 3], ",")}
        is_whole = re.search(r"\\in\\mathbb\{[RZ]\}$", written(chain.tokens)) is not None
        freed = [
            h for h in scope.given if is_whole and names & {*texts(h)} and r"\in" not in texts(h)
        ]
        if constants := names & {*CONSTANTS}:
            scope = replace(scope, scalars=scope.scalars | constants)
        kept = tuple(d for d in scope.definitions if d.head.spelling not in names)
        if freed or len(kept) < len(scope.definitions):
            given = tuple(h for h in scope.given if h not in freed)
            scope = replace(
                scope, given=given, definitions=kept, withdrawn=(*scope.withdrawn, *freed)
            )
    return scope
