"""An entry as facts for one step: under the conditions that have lapsed, and at other values."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from theory.documents.context.entries import Entry
from theory.documents.context.functionals import instances_in, takes_a_function
from theory.documents.context.names import Mention, Names
from theory.documents.prose.moods import Mood
from theory.documents.prose.templates import filled, subjects_of
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.dependence import bound_in
from theory.documents.syntax.facts import Fact
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.survey import sketch
from theory.documents.syntax.syntax import Shape, root_letter
from theory.documents.syntax.tokens import Token, Tokens, written

_MOST_CONDITIONS, _MOST_VARIABLES = 6, 3
_NEAR = 2  # sentences
_INDICES = frozenset({*"ijkt", r"\ell"})
_ENDS = frozenset("nm")  # as often the last index as any
_TIMES = ("s", "r", r"\tau")  # as often labels, unless they are shifted
_POINTS = frozenset("xyzuvw")
_FUNCTIONS = frozenset("fgh")
_WHOLE_RANGE = re.compile(r"\\in\\mathbb\{[RNZ]\}(\^\S+)?$|\\dots|\\in\[\w\]$|^[ijktn]\\ge ?0$")


class InHand:
    """The names of a step, and of the facts chosen for it so far."""

    def __init__(self, formula: Tokens) -> None:
        self.step, self.free, self.families = formula, set[str](), set[str]()
        self.terms: set[tuple[str, str]] = set()  # families with their subscripts
        self._note(Names.of(formula), set())

    def add(self, names: Names, fact: Fact) -> None:
        bound = {token.text for token in fact.variables}
        self._note(names, bound.union(fact.definition.parameters if fact.definition else ()))
        for condition in fact.conditions:
            self._note(Names.of(condition), bound)

    def _note(self, names: Names, bound: set[str]) -> None:
        self.free |= names.free - bound
        self.families |= names.families - bound
        self.terms |= {(x.family, x.script) for x in names.mentions if x.script}

    def has_others(self, entry: Entry, letters: set[str]) -> bool:
        """Whether it may have the entry's functions or sequences at other places."""
        own = entry.names.mentions
        if any(x.is_an_argument and x.name in letters - entry.names.indices for x in own):
            return True
        if not letters.isdisjoint(bound_in(self.step)):
            return True
        kin = {x.family for x in own if not letters.isdisjoint(x.indices)}
        return any(family in kin for family, _ in self.terms - {(x.family, x.script) for x in own})


class Lender:
    def __init__(
        self,
        entries: Sequence[Entry],
        scope: Scope,
        hand: InHand,
        carried: Callable[[int], list[Tokens] | None],
    ) -> None:
        self.hand, self.carried, self.alive = hand, carried, set(entries)
        self.supposed = {x.spelling for x in entries if x.formula and not x.claims}
        self.supposed |= scope.written_given
        self.values = [x for x in entries if x.definition is not None]
        picked = (
            x for x in entries if x.mood in (Mood.WITNESSED, Mood.CHOSEN) or not x.is_understood
        )
        self.fixed = frozenset[str]().union(*(x.subjects for x in (*picked, *self.values)))

    def facts(self, entry: Entry) -> Iterator[Fact]:
        ended = [x for x in entry.under if x not in self.alive]
        if any(x.mood is Mood.CONDITION and x.variables and x.formula for x in ended):
            return  # a fact has no place for a condition with a "for all" of its own
        lapsed = [x for x in ended if x.spelling not in self.supposed]
        lapsed = _linked(entry, lapsed)
        comments = [self.carried(place) for place in entry.claims]
        if None in comments or not (entry.is_cited or all(x.is_understood for x in lapsed)):
            return
        conditions = [x.formula for x in lapsed if x.formula]
        conditions += {written(h): h for own in comments for h in own or ()}.values()
        variables = self._variables(entry, lapsed)
        if takes_a_function(entry):
            if all(x.is_a_range and x.mood is not Mood.CONDITION for x in lapsed):  # its domain
                yield from map(Fact, instances_in(self.hand.step, entry))
        elif (value := self._replacing(entry, lapsed, variables)) is not None:
            yield Fact(entry.formula, definition=value)
        elif len(conditions) <= _MOST_CONDITIONS:
            unmatched = [x for x in variables if x.text not in self.hand.free]
            is_wanted = len(unmatched) < len(variables) and self.hand.has_others(
                entry, _texts(variables)
            )
            for own in [unmatched, variables] if is_wanted else [unmatched]:
                if (limits := self._limits(entry, own, lapsed)) is not None:
                    yield Fact(
                        entry.formula, [*conditions, *limits], own, is_a_claim=bool(entry.claims)
                    )

    def _variables(self, entry: Entry, lapsed: Sequence[Entry]) -> list[Token]:
        """The letters that it holds for all values of."""
        names, general = entry.names, set[str]()
        if entry.claims:
            if points := {x.name for x in names.mentions if x.is_an_argument} & _POINTS:
                general |= points.difference(*(x.names.free - x.variables for x in entry.under))
            general.update(*(x.subjects for x in lapsed if x.renews and not x.definition))
            general |= entry.parameters
            general.difference_update(*(x.subjects for x in self.values))
        if entry.is_for_any_index and names.indices:
            ends = _on_both_sides(entry) if entry.definition and names.indices & _ENDS else ()
            shifted = {x for x in _TIMES if any(_shift(own, x) for own in names.mentions)}
            general |= (names.indices & _INDICES.union(ends, shifted)) - self.fixed
        if not (general or entry.variables):
            return []
        chosen = (x for x in self.values if x.mood is Mood.CHOSEN and x.sentence > entry.sentence)
        general = general.union(entry.variables).difference(*(x.subjects for x in chosen))
        general -= {x.name for x in names.mentions if x.is_applied} & _FUNCTIONS
        own = (x for x in names.mentions if x.name in general & names.free)
        return list({x.name: x.letter for x in own if x.name == x.letter.text}.values())

    def _limits(
        self, entry: Entry, variables: Sequence[Token], lapsed: Sequence[Entry]
    ) -> list[Tokens] | None:
        """What was supposed of these very values. None if some of that is not understood."""
        if not (letters := _texts(variables)):
            return []
        about = [x for x in entry.under if x not in lapsed and not letters.isdisjoint(x.about)]
        if len(variables) > _MOST_VARIABLES or not all(x.is_understood for x in about):
            return None
        hiding = (
            x
            for x in self.values
            if not letters.isdisjoint(x.names.free - x.variables - x.names.mentions[0].indices)
        )
        if any(x.subjects <= entry.names.standing for x in hiding if x is not entry):
            return None
        sides = split(entry.formula, words.ALL_RELATIONS) if entry.is_an_equation else ()
        if any(_hides(side, letters) for side in sides) or _is_implicit(sides, letters):
            return None
        starts = (start for index in variables for start in self._start(entry, index))
        return [*(x.formula for x in about if x.formula), *starts]

    def _start(self, entry: Entry, index: Token) -> Iterator[Tokens]:
        """A recursion holds past the terms that are given, and where no index is negative."""
        least = 0
        for own in (entry, *entry.under):
            if own.is_for_any_index and index.text in own.names.indices:
                shifts = [_shift(x, index.text) for x in own.names.mentions]
                least = max([least, *(-shift for shift in shifts if shift is not None)])
                if own.definition is not None and shifts[0] is not None:
                    heads = (x.names.mentions[0] for x in self.values)
                    family = own.names.mentions[0].family
                    given = (_shift(x, "") for x in heads if x.family == family)
                    least = max([least, *(n + 1 - shifts[0] for n in given if n is not None)])
        if least:
            yield filled(rf"@ \ge {least}", index, [index])

    def _replacing(
        self, entry: Entry, lapsed: Sequence[Entry], variables: Sequence[Token]
    ) -> Definition | None:
        """Its definition, if that can be put for the name wherever it stands."""
        if (value := entry.definition) is None or value.is_unusable:
            return None
        letters, (head, *others) = _texts(variables), entry.names.mentions
        ranges = [x for x in entry.under if x.formula and not letters.isdisjoint(x.subjects)]
        is_confined = not all(_WHOLE_RANGE.search(x.spelling) for x in ranges)
        if any(x.formula and x not in ranges for x in lapsed):
            return None
        if is_confined and (value.parameters or any(x in lapsed for x in ranges)):
            return None
        if any(x.family == head.family for x in others):
            return None
        is_general = value.index in letters and not is_confined
        if (
            not is_general
            and letters & head.indices
            and self.hand.has_others(entry, letters & head.indices)
        ):
            return None
        return replace(value, is_read=True, is_general=is_general)


def _hides(side: Tokens, letters: set[str]) -> bool:
    """In "y = x^2 for all x" the y must depend on x."""
    return bool(subjects_of(side)) and letters.isdisjoint(Names.of(side).free)


def _is_implicit(sides: Sequence[Tokens], letters: set[str]) -> bool:
    """L(θ) = Σ(yᵢ - ŷᵢ)² does not make L constant, though ηₜ = 1/L does make η so."""
    if len(sides) != 2:
        return False
    for head, body in permutations(sides):
        if (node := sketch(head)) is None or node.shape not in (Shape.CALL, Shape.NAME):
            continue
        if not (names := Names.of(body)).mentions:
            continue
        absent = (x for x in Names.of(head).mentions if x.name in letters - names.free)
        may_vary = bound_in(body) or any(map(_may_vary, names.mentions))
        if node.shape is Shape.CALL and any(x.is_an_argument or may_vary for x in absent):
            return True
        if node.shape is Shape.NAME and may_vary and any(absent):
            return True
    return False


def _may_vary(mention: Mention) -> bool:
    """A point or an estimate, as against a constant."""
    return mention.name in _POINTS or root_letter(mention.letter.text) != mention.letter.text


def _texts(tokens: Sequence[Token]) -> set[str]:
    return {token.text for token in tokens}


def _shift(mention: Mention, index: str) -> int | None:
    """The 1 of a first subscript t + 1, or with no index the numeral that it is."""
    pattern = rf"{re.escape(index)}([-+]\d{{1,3}})?" if index else r"(\d{1,3})"
    found = re.fullmatch(pattern, mention.script.partition(",")[0])
    return None if found is None else int(found[1] or 0)


def _on_both_sides(entry: Entry) -> frozenset[str]:
    left, right, *_ = (Names.of(side).free for side in split(entry.formula, words.ALL_RELATIONS))
    return left & right & _ENDS


def _linked(entry: Entry, lapsed: list[Entry]) -> list[Entry]:
    """Those that shared names tie to it, and the conditions in words."""
    if not lapsed:
        return []
    spoken = entry.ties.union(*(x.ties for x in entry.under if x.definition is None))
    for _ in entry.under:  # an abbreviation that nothing uses says nothing
        used = (x.ties for x in entry.under if not spoken.isdisjoint(x.subjects))
        if (more := spoken.union(*used)) == spoken:
            break
        spoken = more
    names, under = entry.ties, [x for x in entry.under if not x.definition or x.subjects & spoken]
    for _ in under:
        if (more := names.union(*(x.ties for x in under if x.ties & names))) == names:
            break
        names = more
    return [
        x
        for x in lapsed
        if _is_its_premise(x, entry) or (x in under and (not x.ties or x.ties & names))
    ]


def _is_its_premise(condition: Entry, entry: Entry) -> bool:
    """In "if y > 0, then x > 0" the tie between the names is one that no formula shows."""
    is_near = entry.sentence - condition.sentence <= _NEAR
    is_supposed = condition.mood in (Mood.CONDITION, Mood.ASSUMED) and is_near
    return is_supposed and not condition.is_a_declaration
