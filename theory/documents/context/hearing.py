"""The entries that one sentence makes, and what each relation in it may assume."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from theory.documents.context import formulas
from theory.documents.context.entries import Entry, Life, in_force
from theory.documents.context.names import name_of
from theory.documents.context.parts import Genre
from theory.documents.context.register import Register
from theory.documents.context.utterances import Utterance
from theory.documents.outline import Display
from theory.documents.prose.descriptions import described
from theory.documents.prose.moods import Mood, moods_in
from theory.documents.relations import A_VALUE, Relation
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split
from theory.documents.syntax.chains import Chain, Role, is_range
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.tokens import Token, Tokens, written

_IN_WORDS = re.compile(
    r"\b(if|when|whenever|provided|unless|otherwise|else|case|on the event|eventually|"
    r"for (all |any )?(large|small|sufficiently|even|odd|almost)|(large|small) enough)\b",
    re.IGNORECASE,
)
_OTHERWISE = re.compile(r"\b(otherwise|else)\b", re.IGNORECASE)
_ADDS = re.compile(r"\b(also|further\w*|moreover|in addition|additionally)\b", re.IGNORECASE)
_NOT_NEW = re.compile(r"\b(of|on|in|to|from|at|by|than|over|between|be|is|are|as|that|with)\b")
_NEW = re.compile(r"\b(denote by|there (is|are)|and|let|for|fix|consider)\b|,")
_ONLY_SOME = re.compile(
    r"\b(some|one|this|that|such|each other|a particular)( \w+)? $|solv\w+ for $"
)
_QUANTIFIED = re.compile(r"\b(all|any|every|each|arbitrary|for an?)( [\w-]+){0,3}( §,?( and)?)* $")
_GOES_ON = re.compile(r" *([-+]? ?§|times\b|plus\b|minus\b)")
_USABLE_HEDGE = re.compile(r"|there .*|with .*probability|for some.*", re.IGNORECASE)
_RISING, _FALLING = ("<", r"\le"), (">", r"\ge")
_GIVING = (Mood.INTRODUCED, Mood.CHOSEN)
_NO_CLAIM = {
    Mood.ASSUMED: "the text assumes it",
    Mood.CONDITION: "the text makes it a condition",
    Mood.GENERAL: "the text makes it a condition",
}


@dataclass(frozen=True)
class Setting:
    """Where a sentence stands."""

    number: int
    genre: Genre  # of the innermost part that is no list
    opening: Mood
    earlier: Sequence[Entry]  # the latest first
    is_one_case: bool


class Hearing:
    def __init__(self, utterance: Utterance, setting: Setting, register: Register) -> None:
        self.utterance, self.setting, self.register = utterance, setting, register
        self.text = utterance.text
        self.moods = list(map(self._in_its_part, moods_in(self.text, setting.opening)))
        self.places: list[int] = []  # of its relations
        self.entries: list[Entry] = []  # in the order in which they may be used
        self.of_displays: dict[Display, list[Entry]] = {}
        self._conditions: dict[int, list[Entry]] = {}  # by mark
        self._served: dict[int, list[Entry]] = {}  # the conditions of each mark
        self._inline = [() if isinstance(mark, Display) else mark for mark in utterance.marks]

    def _in_its_part(self, mood: Mood) -> Mood:
        is_stated = mood in (Mood.PLAIN, Mood.ASSERTED)
        return Mood.ASSUMED if is_stated and self.setting.genre is Genre.ASSUMPTION else mood

    def run(self) -> list[Entry]:
        """Conditions come first and claims last, since a "where" may follow what it serves."""
        for place in sorted(range(len(self.moods)), key=self._turn):
            mark, mood = self.utterance.marks[place], self.moods[place]
            made = list(
                self._display(mark, place) if isinstance(mark, Display) else self._formula(place)
            )
            if mood.is_conditional:
                self._conditions[place], self._served = made or self._conditions.get(place, []), {}
            if isinstance(mark, Display):
                self.of_displays[mark] = made
        return self.entries

    def _turn(self, place: int) -> int:
        mood, mark = self.moods[place], self.utterance.marks[place]
        if mood.is_conditional or mood.is_supposed:
            return (not mood.is_conditional) + 2 * isinstance(mark, Display) * mood.is_supposed
        is_a_claim = isinstance(mark, Display) or mood is Mood.ASSERTED
        return 4 if is_a_claim else 2

    def _made(self, entry: Entry) -> Entry:
        self.entries.append(entry)
        return entry

    # Conditions

    @property
    def conditions(self) -> list[Entry]:
        """Those that hold throughout the sentence."""
        first, last = (self._conditions_of(i) for i in (0, len(self.moods) - 1))
        return [entry for entry in first if entry in last]

    def _conditions_of(self, place: int) -> list[Entry]:
        if place not in self._served:
            self._served[place] = self._conditions_for(place)
        return self._served[place]

    def _conditions_for(self, place: int) -> list[Entry]:
        """In "A if x > 0, and B if x < 0" each has its own."""
        said = [i for i, mark in enumerate(self._inline) if not mark or formulas.signs_of(mark)]
        said = sorted({*said, *(i for i, own in self._conditions.items() if own)})
        stop = next(
            (i for i, gap in enumerate(self.utterance.gaps) if i > place and ";" in gap), None
        )
        said = [i for i in said if stop is None or i < stop]
        groups = groupby(said, lambda i: self.moods[i].is_conditional)
        runs = [list(run) for is_conditional, run in groups if is_conditional]
        entries = [[x for i in run for x in self._conditions.get(i, ())] for run in runs]
        names = [frozenset[str]().union(*(x.names.free for x in run)) for run in entries]
        if sum(map(len, names)) > len(frozenset[str]().union(*names)):
            is_leading = runs[0][0] == said[0]
            before = sum(run[0] <= place for run in runs)
            entries = entries[before - 1 : before] if is_leading else entries[before : before + 1]
        own = [entry for run in entries for entry in run]
        repeated = re.search(r"§,? (and|or) (for|if|when) §", self.text) and len(runs) == 1
        if _OTHERWISE.search(self.text) or (repeated and len(names[0]) < len(own)):
            return [self._in_words(place)]
        is_told = any(x.mood is Mood.CONDITION and x.formula for x in own)
        return own if is_told or not _IN_WORDS.search(self.text) else [*own, self._in_words(place)]

    def _in_words(self, place: int) -> Entry:
        return Entry(
            (), self._anchor(place), Mood.CONDITION, self.setting.number, is_understood=False
        )

    def _anchor(self, place: int) -> Token:
        mark = self.utterance.marks[place]
        return mark.opening if isinstance(mark, Display) else mark[0]

    def _visible(self, place: int) -> list[Entry]:
        conditions = self._conditions_of(place)
        own = [x for x in self.entries if not x.mood.is_conditional]
        return in_force([*conditions, *own[::-1], *self.setting.earlier])

    # Inline formulas

    def _formula(self, place: int) -> Iterator[Entry]:
        formula, mood = self._inline[place], self.moods[place]
        if not formula or mood is Mood.GOAL:
            return
        if mood is Mood.MENTIONED:
            if formulas.signs_of(formula) and _IN_WORDS.search(self.text):
                self.moods[place] = Mood.CONDITION
                self._conditions[place] = [self._in_words(place)]
            return
        if mood is Mood.GENERAL and not formulas.signs_of(formula):
            if not _QUANTIFIED.search("§".join(self.utterance.gaps[max(place - 3, 0) : place + 1])):
                return  # "a bound for x"
        surroundings = self.utterance.surroundings[place]
        is_asserted = mood in (Mood.ASSERTED, Mood.REASON) or self._is_a_conclusion(place)
        if is_asserted and surroundings and formulas.is_exact(formula):
            if formulas.has_substance(formula):
                yield from self._display(self.register.inline(formula, surroundings), place)
                return
        description = described(self._inline, self.utterance.gaps, place)
        statements = [*formulas.statements_of(formula), *description.formulas]
        if self._is_a_conclusion(place) or (is_asserted and self.setting.genre is Genre.STATEMENT):
            statements = [own for own in statements if formulas.is_a_declaration(own)]
        is_new = self._is_introduced(place)
        subjects = formulas.subject_names(formula)
        is_whole = description.is_whole and bool(statements or not formulas.signs_of(formula))
        if (is_new and subjects) or (not is_whole and (subjects or mood is Mood.CONDITION)):
            entry = self._entry((), place, renews=is_new, subjects=subjects)
            yield self._made(replace(entry, is_understood=is_whole))
        for statement in statements:
            is_cut = _GOES_ON.match("§".join(self.utterance.gaps[place + 1 : place + 3]))
            if not (is_cut and statement[-1] is formula[-1]):
                yield self._made(self._supposition(statement, place, is_new=is_new))

    def _is_a_conclusion(self, place: int) -> bool:
        """In a theorem, what no word makes a hypothesis may be what it states."""
        return self.setting.genre is Genre.STATEMENT and self.moods[place] is Mood.PLAIN

    def _is_introduced(self, place: int) -> bool:
        """In "let x be a zero of f" only x is."""
        if self.moods[place] not in (Mood.INTRODUCED, Mood.GENERAL, Mood.WITNESSED, Mood.CHOSEN):
            return False
        gap = self.utterance.gaps[place].lower()
        last = max((found.end() for found in _NEW.finditer(gap)), default=0)
        is_listed = (
            place > 0 and not gap.strip(" ,and") and self.moods[place - 1] is self.moods[place]
        )
        if is_listed and not formulas.signs_of(self._inline[place]):
            is_described = self.utterance.gaps[place + 1].startswith((" be ", " denote "))
            return is_described or self._is_introduced(place - 1)
        return not _NOT_NEW.search(gap[last:]) and not _ONLY_SOME.search(gap)

    def _entry(
        self, formula: Tokens, place: int, *, renews: bool, subjects: frozenset[str]
    ) -> Entry:
        mood, origin = self.moods[place], formula[0] if formula else self._anchor(place)
        return Entry(
            formula,
            origin,
            mood,
            self.setting.number,
            self._life(formula, place),
            subjects,
            renews,
            frees=self._is_arbitrary(formula, mood),
            under=() if mood.is_conditional else self._conditions_of(place),
            adds=_ADDS.search(self.text) is not None or mood in (Mood.ASSERTED, Mood.REASON),
        )

    def _is_arbitrary(self, formula: Tokens, mood: Mood) -> bool:
        """Nobody supposes that f is convex, or gives it a type, while it has a formula."""
        is_supposed = mood in (Mood.ASSUMED, Mood.CONDITION)
        is_described = not formulas.signs_of(formula) or formulas.is_a_declaration(formula)
        return is_supposed and (is_described or self.setting.genre is Genre.STATEMENT)

    def _life(self, formula: Tokens, place: int) -> Life:
        mood = self.moods[place]
        if mood is Mood.GENERAL and self.setting.genre is Genre.PROOF:
            is_first = (
                re.match(r"(Now,? )?[Ff]or (any|every|each|an?|fixed) ", self.text) and not place
            )
            return Life.PARAGRAPH if is_first else Life.SENTENCE
        if mood.is_conditional:
            return Life.SENTENCE
        if self.setting.is_one_case:
            return Life.PARAGRAPH
        value = formulas.value_in(formula)
        is_numeral = value is not None and not (name_of(value.body) or value.head.below)
        if is_numeral and not mood.is_supposed:  # "at x = 0"
            return Life.SENTENCE
        if is_numeral and self.setting.genre is Genre.SECTION:  # it is most likely an example
            return Life.PARAGRAPH
        if mood.is_supposed or value or not formula or formulas.is_a_declaration(formula):
            return Life.PART
        is_lasting = mood is Mood.PLAIN and formulas.subject_names(formula)
        return Life.PART if is_lasting else Life.PARAGRAPH

    def _supposition(self, formula: Tokens, place: int, *, is_new: bool) -> Entry:
        mood, value = self.moods[place], formulas.value_in(formula)
        is_free = mood not in (Mood.ASSUMED, Mood.WITNESSED) and not mood.is_conditional
        if value is not None and (is_free or not value.parameters):
            formula = [*value.subject.tokens, value.sign.spelt("="), *value.body]
            entry = self._entry(formula, place, renews=False, subjects=name_of(value.head.tokens))
            entry = self._defining(entry, value)
        else:
            formula = [t.spelt("=") if t.text in words.DEFINING else t for t in formula]
            subjects = formulas.subject_names(formula)
            entry = self._entry(formula, place, renews=is_new, subjects=subjects)
        if mood is Mood.GENERAL and entry.definition is not None:
            entry.mood = Mood.CONDITION  # "for n = 1"
        is_standing = self.setting.genre in (Genre.STATEMENT, Genre.ASSUMPTION)
        entry.is_for_any_index = is_free or (is_standing and mood is Mood.ASSUMED)
        return entry

    def _defining(self, entry: Entry, value: Definition) -> Entry:
        """What is supposed of its arguments confines it."""
        earlier = self.setting.earlier
        head = entry.names.mentions[0]
        kin = (x.names.mentions[0] for x in earlier if x.definition is not None)
        if not (entry.mood.is_supposed or head.indices) and any(
            x.family == head.family and x.indices for x in kin
        ):
            return replace(entry, subjects=frozenset())  # a term that its formula has settled
        limits = [x for x in earlier if not x.claims and x.subjects & {*value.parameters}]
        limits = [x for x in limits if not x.is_a_declaration]
        is_restated = any(x.definition and x.spelling == entry.spelling for x in earlier)
        under = [*entry.under, *(limits if entry.mood is not Mood.INTRODUCED else ())]
        return replace(entry, definition=value, renews=not is_restated, under=under)

    # Displays

    def _display(self, display: Display, place: int) -> Iterator[Entry]:
        register = self.register
        own = [i for i in register.places[display] if register.found[i][2].chain.role is Role.MAIN]
        is_skipped = any(comment.word == "skip" for comment in display.own)
        for chain, run in groupby(own, lambda i: register.found[i][2].chain):
            links: list[Entry] = []
            for n, i in enumerate(run):
                visible = [*self._reasons(display, i), *self._visible(place)]
                register.situate(i, visible)
                self.places.append(i)
                entry = self._link(i, place, visible, is_first=n == 0)
                if (
                    entry is not None
                    and not is_skipped
                    and _is_plain(display, register.found[i][2])
                ):
                    entry.under = [*self._beside(display, chain, place), *entry.under]
                    entry.life = entry.life if _is_unhedged(display) else Life.SENTENCE
                    links.append(self._made(entry))
                    yield entry
                else:
                    links = []
            if (whole := _end_to_end(links)) is not None:
                for link in (x for x in links[1:-1] if x.claims):
                    link.is_an_inner_link = True
                yield self._made(whole)

    def _reasons(self, display: Display, i: int) -> Iterator[Entry]:
        """Those that a remark gives on the relation's own row."""
        row = self.register.found[i].relation.row
        for chain in display.layout.chains:
            if chain.role is Role.REASON and row in chain.rows and formulas.is_exact(chain.tokens):
                subjects = (
                    formulas.subject_names(chain.tokens) if is_range(chain.tokens) else frozenset()
                )
                yield Entry(
                    chain.tokens,
                    chain.tokens[0],
                    Mood.REASON,
                    self.setting.number,
                    subjects=subjects,
                )

    def _beside(self, display: Display, chain: Chain, place: int) -> Iterator[Entry]:
        """All that may be a condition in the display."""
        others = (c for c in display.layout.chains if c.role not in (Role.MAIN, Role.REASON))
        for other in (c for c in (*others, *chain.may_rest_on) if c.tokens):
            subjects = formulas.subject_names(other.tokens)
            is_general = other.is_quantified or (is_range(other.tokens) and other.signs)
            if other.signs or other.is_quantified:
                entry = self._in_words(place)
                entry.formula = other.tokens if formulas.is_exact(other.tokens) else ()
                entry.is_understood = bool(entry.formula or not other.signs)
                is_valued = formulas.value_in(other.tokens) is not None
                entry.mood = Mood.GENERAL if is_general and not is_valued else Mood.CONDITION
                yield replace(entry, subjects=subjects)

    def _link(self, i: int, place: int, visible: list[Entry], *, is_first: bool) -> Entry | None:
        relation, mood = self.register.found[i][2], self.moods[place]
        if relation.chain.infers or not formulas.is_exact(relation.tokens):
            if mood in _NO_CLAIM and not relation.skipped:
                self.register.revise(i, tentative=_NO_CLAIM[mood])
            return None
        is_defining = relation.sign.text in words.DEFINING
        value = formulas.value_in(relation.tokens) if is_first or is_defining else None
        if value is not None and not is_defining and formulas.recurs(value, relation.chain):
            return None  # another's M is given a value in terms of ours
        if value is not None and mood in _GIVING and not (relation.skipped or is_defining):
            self.register.revise(i, tentative=relation.tentative or "the text gives it this value")
            is_defining = True
        if is_defining or relation.skipped == A_VALUE:
            if is_defining or not self._is_derived(relation, value, mood, visible):
                is_stated = self.setting.genre is Genre.STATEMENT and not mood.is_supposed
                if mood in (Mood.GOAL, Mood.MENTIONED) or (is_stated and not is_defining):
                    self.register.leave_to_its_proof(i) if is_stated else None
                    return None
                return self._supposition(relation.tokens, place, is_new=False)
            self.register.revise(i, skipped="", defines=None)
        elif reason := self._why_no_claim(relation, mood, is_first=is_first):
            self.register.revise(i, tentative=relation.tentative or reason)
            is_new = mood is Mood.INTRODUCED and is_range(relation.chain.tokens)
            return self._supposition(relation.tokens, place, is_new=is_new)
        if mood is Mood.MENTIONED:
            self.register.revise(i, caveat=relation.caveat or "the text may deny or doubt it")
        relation = self.register.found[i][2]
        if mood in (Mood.GOAL, Mood.MENTIONED) or relation.skipped or relation.tentative:
            return None
        entry = self._entry(relation.tokens, place, renews=False, subjects=frozenset())
        under = [*entry.under, *(x for x in visible if _is_a_premise(x) and x not in entry.under)]
        life = Life.PARAGRAPH if self.setting.is_one_case else Life.PART
        return replace(entry, claims=(i,), under=under, life=life, is_for_any_index=True)

    def _is_derived(
        self, relation: Relation, value: Definition | None, mood: Mood, visible: list[Entry]
    ) -> bool:
        """Whether what has been said already settles the name, so that its value is a claim."""
        equations = [x for x in visible if x.is_an_equation]
        if value is None:
            left = written(relation.chain.sides[0])
            is_met = any(left in x.spelling for x in equations)
            return is_met and mood in (Mood.PLAIN, Mood.ASSERTED)
        name = name_of(value.head.tokens)
        is_defined = any(
            x.definition is not None and x.definition.covers(value.head, len(value.parameters), ())
            for x in equations
        )
        is_solved = not value.head.below and any(
            x.definition is None
            and name <= x.names.standing
            and x.sentence >= self.setting.number - 1
            for x in equations
        )
        is_in_a_chain = mood is Mood.PLAIN and len(relation.chain.signs) > 1
        return (mood is Mood.ASSERTED and is_solved) or (
            is_defined and (mood is Mood.ASSERTED or is_in_a_chain)
        )

    def _why_no_claim(self, relation: Relation, mood: Mood, *, is_first: bool) -> str:
        if relation.skipped and not formulas.is_a_declaration(relation.tokens):
            if not (mood.is_supposed or mood.is_conditional):
                return ""
        if mood in _NO_CLAIM:
            return _NO_CLAIM[mood]
        is_alone = len(relation.chain.signs) == 1 or is_range(relation.chain.tokens)
        if mood.is_supposed and mood is not Mood.WITNESSED and is_alone:
            is_an_identity = mood is Mood.INTRODUCED and relation.sign.text == "="
            return "" if is_an_identity or mood is Mood.ATTACHED else "the text supposes it"
        return ""


def _is_a_premise(entry: Entry) -> bool:
    """Rather than what is said to follow from the premises."""
    is_inferred = entry.mood in (Mood.ASSERTED, Mood.REASON) and entry.definition is None
    return not (entry.claims or is_inferred)


def _is_plain(display: Display, relation: Relation) -> bool:
    is_doubted = relation.unknown or relation.chain.doubt or relation.chain.caveat
    return not (is_doubted or display.layout.is_system or display.layout.caveats)


def _is_unhedged(display: Display) -> bool:
    return not display.qualifier and _USABLE_HEDGE.fullmatch(display.hedge) is not None


def _end_to_end(links: Sequence[Entry]) -> Entry | None:
    """What a chain comes to, without the sides between."""
    signs = {sign for link in links for sign in formulas.signs_of(link.formula)} - {"="}
    if len(links) < 2 or not any(link.claims for link in links):
        return None
    way = next((own for own in (_RISING, _FALLING) if signs <= {*own}), None)
    if way is None:
        return None
    first, last = (split(x.formula, words.ALL_RELATIONS) for x in (links[0], links[-1]))
    sign = links[0].origin.spelt(way[way[0] not in signs] if signs else "=")
    claims = tuple(i for link in links for i in link.claims)
    claimed = next(link for link in links if link.claims)
    return replace(claimed, formula=[*first[0], sign, *last[-1]], claims=claims)
