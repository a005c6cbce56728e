"""What a step may assume, and what its failure must survive."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from theory.documents.context.notions import Notions
from theory.documents.context.pointwise import arities_in, pointwise
from theory.documents.context.register import Register
from theory.documents.context.selection import FactSource, selected
from theory.documents.context.suprema import with_suprema_in_sight
from theory.documents.elaboration.statements import LOEWNER
from theory.documents.rates.notation import is_a_limit, is_a_rate
from theory.documents.relations import A_VALUE, Relation, is_readable
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import signs_of, split, subject_side, texts
from theory.documents.syntax.chains import Role
from theory.documents.syntax.conventions import CONSTANTS
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.drafts import Borrowed, Draft
from theory.documents.syntax.natures import Nature, Said
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.syntax import letters_in
from theory.documents.syntax.tokens import Kind, Tokens, written

_LINES = 2  # on each side of a rate, in which a limit is looked for
_OF_RANGES = frozenset({r"\in", r"\to", r"\subset", r"\subseteq", *LOEWNER})
_ASSERTED = ("", "a definition", A_VALUE)


@dataclass
class _Beside:
    """The relations that stand beside a step."""

    conditions: list[Tokens] = field(default_factory=list)  # it may assume them
    doubts: list[Tokens] = field(default_factory=list)  # they may be conditions
    reasons: list[Tokens] = field(default_factory=list)
    caveat: str = ""  # for one that is not read
    unread_range: str = ""  # a lesser one, since a set seldom explains what one edit mends


class Drafted(NamedTuple):
    draft: Draft
    caveat: str  # why a failure is no finding
    lender: int | None  # the used step with whose id that begins
    sources: list[FactSource]


class Drafter:
    def __init__(self, register: Register, changing: frozenset[str]) -> None:
        """`changing` has the letters of the constants that change from line to line."""
        self.found, self.entries, self._changing = register.found, register.entries, changing
        self._former, self._of_examples = register.former_values, register.of_examples
        self._letters: dict[int, frozenset[str]] = {}  # by a formula's identity

    def draft(self, place: int, used: Sequence[int]) -> Drafted:
        display, scope, relation = self.found[place]
        beside, scope = self._beside(place), _under_quantifiers(scope, relation)
        borrowed, definitions, caveat = list[Borrowed](), list[Definition](), beside.caveat
        lender = None
        for k in used:
            lent = self._lent(k, place)
            if isinstance(lent, Definition):
                definitions.append(lent)
            elif isinstance(lent, str):
                lender, caveat = k, f", which it uses, {lent}"
            else:
                borrowed.append(lent)
                if (lent.given or lent.definitions) and not caveat:
                    lender, caveat = k, " holds only under its own hypotheses"
        if definitions:
            scope = replace(scope, definitions=(*definitions, *scope.definitions))
        doubts, has_a_rate = [*beside.doubts, *beside.reasons], is_a_rate(relation.tokens)
        draft = Draft(
            relation.tokens,
            relation.sign,
            scope,
            relation.chain.around(relation.sign),
            beside.conditions,
            borrowed,
            doubts,
            said=display.said,
            limits=self._limits(place) if has_a_rate else [],
            rates=self._rates(place) if has_a_rate else [],
        )
        entries = self.entries.get(place, ())
        own = selected(relation, scope, entries, lambda k: self._carried(k, place), self._changing)
        facts = with_suprema_in_sight(own.facts, scope, display.said)
        if self._changing or self._of_examples:
            scope = self._with_sure_definitions(scope)
            draft = replace(draft, scope=scope)
        if scope.usage is not None and (arities := arities_in(relation.tokens)):
            facts = [pointwise(fact, arities, scope.usage.functions) for fact in facts]
        notions = Notions(relation.tokens, facts, display.said)
        laws = [x for x in notions.laws() if scope.forgotten.isdisjoint(texts(x.formula))]
        sources = [*own.sources, *(FactSource(x.formula[0], (), False) for x in laws)]
        if functions := notions.functions:
            draft = replace(draft, scope=replace(scope, functions=scope.functions | functions))
        draft = draft.with_context([*facts, *laws], own.unheeded)
        is_hedged = bool(caveat) or own.may_lack_a_fact
        draft = replace(draft, is_hedged=is_hedged, former_values=self._former.get(place, ()))
        return Drafted(draft, caveat or beside.unread_range, lender, sources)

    def _with_sure_definitions(self, scope: Scope) -> Scope:
        """A := of an example, or with a changing constant, reaches a step only as a fact.

        So it ends where the example does, and no step gets two values of one constant.
        """

        def is_unsure(own: Definition) -> bool:
            marks = self._changing and {own.head.mark, *texts(own.body)} - {*own.parameters}
            is_changing = not (own.declared or self._changing.isdisjoint(marks))
            return is_changing or own.sign in self._of_examples

        if not any(map(is_unsure, scope.definitions)):
            return scope
        values = (replace(x, is_unusable=True) if is_unsure(x) else x for x in scope.definitions)
        return replace(scope, definitions=tuple(values))

    def _near_a_rate(self, place: int) -> list[Tokens]:
        """The inline formulas on the lines next to its display, the nearest last."""
        display, _, relation = self.found[place]
        source, ends = relation.sign.source, (display.opening, relation.chain.tokens[-1])
        first, last = (source.position(token.start)[0] for token in ends)
        return [
            own
            for own in display.nearby[::-1]
            if own[0].source is source
            and first - _LINES <= source.position(own[0].start)[0] <= last + _LINES
        ]

    def _limits(self, place: int) -> list[Tokens]:
        own = (chain.tokens for chain in self.found[place].display.layout.chains)
        return list(filter(is_a_limit, (*self._near_a_rate(place), *own)))

    def _rates(self, place: int) -> list[Tokens]:
        """Those that are supposed outright, and still in force."""
        entries = self.entries.get(place, ())
        held = {x.origin for x in entries if x.mood.is_supposed and not x.under}
        return [own for own in self._near_a_rate(place) if own[0] in held and is_a_rate(own)]

    def _beside(self, place: int) -> _Beside:
        display, _, relation = self.found[place]
        beside, letters = _Beside(list(relation.premises)), letters_in(relation.tokens)
        has_a_rate = is_a_rate(relation.tokens)
        others = [chain for chain in display.layout.chains if chain.role is not Role.MAIN]
        for chain in (*others, *relation.chain.may_rest_on):
            if not (letters & self._letters_of(chain.tokens) and chain.signs):
                continue
            if has_a_rate and is_a_limit(chain.tokens):
                continue
            is_own = chain in relation.chain.conditions and (
                chain.rows[0] == relation.row or chain.role is Role.PREMISE
            )
            if not is_readable(chain.tokens):
                beside.caveat = f"{written(chain.tokens)} beside it is not read"
            elif is_own:
                beside.conditions.append(chain.tokens)
            elif chain.role is Role.REASON:
                beside.reasons.append(chain.tokens)
            else:
                beside.doubts.append(chain.tokens)
        for formula in (f for f in display.supposed if self._letters_of(f) & letters):
            if has_a_rate and is_a_limit(formula):
                continue
            if is_readable(formula):
                beside.doubts.append(formula)
            elif letters_in(split(formula, words.ALL_RELATIONS)[0]) & letters:
                reason = f"{written(formula)} in the text is not read"
                if {*signs_of(formula)} <= _OF_RANGES or _is_beside_the_point(formula, relation):
                    beside.unread_range = reason
                else:
                    beside.caveat = reason
        if display.qualifier:
            beside.caveat = beside.caveat or f'the text has "{display.qualifier}"'
        return beside

    def _lent(self, lender: int, place: int) -> Borrowed | Definition | str:
        """What a used relation gives a step, or why it gives nothing."""
        (display, other, fact), (here, scope, _) = self.found[lender], self.found[place]
        beside = self._beside(lender)
        if fact.skipped not in _ASSERTED or not is_readable(fact.tokens):
            return "is no exact relation of numbers" if fact.defines is None else "is not read"
        is_qualified = fact.caveat or fact.cue or beside.caveat or beside.unread_range
        if fact.unknown or fact.chain.doubt or is_qualified or other.is_partial:
            return "has a condition that is not read"
        given, definitions = other.reached_from([fact.tokens])
        if not _is_read_alike(fact.tokens, other, scope, display.said, here.said):
            return "stands under other conventions or declarations"
        given = scope.lacking(given) + beside.conditions + beside.doubts
        in_force = {_spelt(d) for d in scope.definitions}
        definitions = [d for d in definitions if _spelt(d) not in in_force]
        if fact.defines is not None and not (definitions or beside.conditions or beside.doubts):
            return replace(fact.defines, declared=True, is_unusable=False)
        return Borrowed(fact.tokens, given, definitions)

    def _carried(self, lender: int, place: int) -> list[Tokens] | None:
        """The comments that an earlier step had, and this one lacks. None if it reads otherwise."""
        (there, other, fact), (here, scope, _) = self.found[lender], self.found[place]
        if other is scope:
            return []
        if other.is_partial:
            return None
        given, definitions = other.reached_from([fact.tokens])
        in_force = {_spelt(d) for d in scope.definitions}
        if any(d.declared and _spelt(d) not in in_force for d in definitions):
            return None
        if not _is_read_alike(fact.tokens, other, scope, there.said, here.said):
            return None
        return scope.lacking(given)

    def _letters_of(self, formula: Tokens) -> frozenset[str]:
        if id(formula) not in self._letters:
            self._letters[id(formula)] = letters_in(formula)
        return self._letters[id(formula)]


def _spelt(own: Definition) -> tuple[str, str]:
    return own.subject.latex, written(own.body)


def _is_read_alike(
    formula: Tokens, there: Scope, here: Scope, said: Mapping[str, Said], now: Mapping[str, Said]
) -> bool:
    """A used display is read again where it is used, so nothing in it may change its meaning."""
    marks = {token.text for token in formula if token.kind in (Kind.LETTER, Kind.WORD)}
    families = {mark + ending for mark in marks for ending in ("", "_", "()")}

    def arrays(scope: Scope, heard: Mapping[str, Said]) -> set[str]:
        known = {x: own for x in families if (own := heard.get(x)) is not None}
        told = {x for x, own in known.items() if own.nature not in (None, Nature.NUMBER)}
        told |= {x for x, own in known.items() if own.is_random} - scope.constants
        return (told - scope.declared.reals) | (families & scope.declared.arrays.keys())

    lost = (there.constants - here.constants) | (there.scalars - here.scalars)
    lost |= there.functions ^ here.functions
    lost |= there.declared.repurposed.keys() ^ here.declared.repurposed.keys()
    is_kept = not any(name.startswith(mark) for name in lost for mark in marks)
    return is_kept and there.settled == here.settled and arrays(here, now) <= arrays(there, said)


def _is_beside_the_point(formula: Tokens, step: Relation) -> bool:
    """No rate makes an equation true."""
    return step.sign.text == "=" and is_a_rate(formula)


def _under_quantifiers(scope: Scope, relation: Relation) -> Scope:
    """ "For all x" frees x from its definition, and "for all real x" from its hypotheses."""
    for chain in relation.chain.quantifiers:
        names = {written(x) for x in split(subject_side(chain.sides), ",")}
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
