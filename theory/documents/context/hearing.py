"""The entries that one sentence makes, and what each relation in it may assume."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property
from itertools import groupby

from theory.documents.context import displays, formulas
from theory.documents.context.conditions import SentenceConditions
from theory.documents.context.entries import Entry, Life, in_force
from theory.documents.context.examples import contradicts, trace_of
from theory.documents.context.names import Names, name_of
from theory.documents.context.parts import Genre
from theory.documents.context.register import Register
from theory.documents.context.utterances import Utterance
from theory.documents.context.wording import Wording
from theory.documents.outline import Display
from theory.documents.prose import laws
from theory.documents.prose.descriptions import described
from theory.documents.prose.moods import Mood
from theory.documents.prose.named import named
from theory.documents.prose.templates import filled
from theory.documents.rates.notation import is_a_rate
from theory.documents.relations import A_VALUE, Relation
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import signs_of, split, texts
from theory.documents.syntax.chains import Role, is_range
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.natures import NOTHING_SAID, Topic
from theory.documents.syntax.tokens import Tokens, written

_ADDS = re.compile(r"\b(also|further\w*|moreover|in addition|additionally)\b", re.IGNORECASE)
_WHOLE = re.compile(r"\\mathbb\{[NZ]\}")
_GIVING = (Mood.INTRODUCED, Mood.CHOSEN)
_NO_CLAIM = {
    Mood.ASSUMED: "the text assumes it",
    Mood.CONDITION: "the text makes it a condition",
    Mood.GENERAL: "the text makes it a condition",
}


class _Turn(IntEnum):
    """The order in which the formulas of a sentence are heard."""

    CONDITION = auto()
    SUPPOSITION = auto()
    REMARK = auto()
    SUPPOSED_DISPLAY = auto()
    CLAIM = auto()


@dataclass(frozen=True)
class Setting:
    """Where a sentence stands."""

    number: int
    genre: Genre  # of the innermost part that is no list
    opening: Mood
    recall: Callable[[], Sequence[Entry]]
    is_one_case: bool
    is_an_example: bool
    is_inductive: bool  # so what is said of one index may rest on the hypothesis for it

    @cached_property
    def earlier(self) -> Sequence[Entry]:
        """The latest first. Many sentences have no need of them."""
        return self.recall()


class Hearing:
    def __init__(self, utterance: Utterance, setting: Setting, register: Register) -> None:
        self.utterance, self.setting, self.register = utterance, setting, register
        self.text, self._inline = utterance.text, utterance.inline
        self.wording = Wording(utterance, setting.genre, setting.opening)
        self.moods = self.wording.moods
        self.conditions = SentenceConditions(utterance, self.moods, setting.number)
        self.places: list[int] = []  # of its relations
        self.entries: list[Entry] = []  # in the order in which they may be used
        self.of_displays: dict[Display, list[Entry]] = {}

    def run(self) -> list[Entry]:
        """Conditions come first and claims last, since a "where" may follow what it serves."""
        for place in sorted(range(len(self.moods)), key=self._turn):
            mark, mood = self.utterance.marks[place], self.moods[place]
            made = list(
                self._display(mark, place) if isinstance(mark, Display) else self._formula(place)
            )
            self.entries += self._values_in_doubt(made, place)
            examples = self._examples(made, place)
            self.entries += [trace_of(x, self.setting.earlier, self._inline) for x in examples]
            if self.wording.quantifies_a_condition(place):
                self.conditions.generalise(place - 1, made)
            elif mood.is_conditional:
                self.conditions.add(place, made)
            if isinstance(mark, Display):
                self.of_displays[mark] = made
        return self.entries

    def _turn(self, place: int) -> _Turn:
        mood, is_displayed = self.moods[place], isinstance(self.utterance.marks[place], Display)
        if mood.is_conditional:
            return _Turn.CONDITION
        if mood.is_supposed:
            return _Turn.SUPPOSED_DISPLAY if is_displayed else _Turn.SUPPOSITION
        return _Turn.CLAIM if is_displayed or mood is Mood.ASSERTED else _Turn.REMARK

    def _made(self, entry: Entry) -> Entry:
        self.entries.append(entry)
        return entry

    def _visible(self, place: int) -> list[Entry]:
        own = [x for x in self.entries if not x.mood.is_conditional]
        if self.wording.explains_the_last(place):  # a reason cannot rest on what it explains
            own = [x for x in own if x.mood is not Mood.ASSERTED or not x.is_inferred]
        return in_force([*self.conditions.of(place), *own[::-1], *self.setting.earlier])

    # Inline formulas

    def _formula(self, place: int) -> Iterator[Entry]:
        formula, mood = self._inline[place], self.moods[place]
        if not formula or mood is Mood.GOAL:
            return
        if mood is Mood.MENTIONED:
            if signs_of(formula) and self.conditions.are_in_words:
                self.moods[place] = Mood.CONDITION
                self.conditions.add(place, [self.conditions.not_understood(place)])
            return
        if mood is Mood.GENERAL and not (signs_of(formula) or self.wording.is_quantified(place)):
            return
        surroundings = self.utterance.surroundings[place]
        is_asserted = mood in (Mood.ASSERTED, Mood.REASON) or self.wording.is_a_conclusion(place)
        if is_asserted and surroundings and formulas.is_exact(formula):
            if formulas.has_substance(formula):
                yield from self._display(self.register.inline(formula, surroundings), place)
                return
        description = described(self._inline, self.utterance.gaps, place)
        statements = [*self._statements(place), *description.formulas]
        yield from self._density(place)
        statements = [own for own in statements if not self.wording.belies(own, place)]
        if is_asserted and self.setting.genre is Genre.STATEMENT:
            statements = [own for own in statements if formulas.is_a_declaration(own)]
            if mood is not Mood.PLAIN:  # "then n is an integer"
                statements = [own for own in statements if not _WHOLE.search(written(own))]
        is_new = self.wording.is_introduced(place)
        subjects = formulas.subject_names(formula) or self.wording.new_sequence(place)
        is_whole = description.is_whole and bool(statements or not signs_of(formula))
        if (is_new and subjects) or (not is_whole and (subjects or mood is Mood.CONDITION)):
            entry = self._entry((), place, renews=is_new, subjects=subjects)
            yield self._made(replace(entry, is_understood=is_whole))
        for statement in (x for x in statements if not self.wording.is_constrained(x, place)):
            if not (statement[-1] is formula[-1] and self.wording.goes_on_in_words(place)):
                yield self._made(self._supposition(statement, place, is_new=is_new))
                yield from map(self._made, self._sizes(statement, place))
        for deviation in () if is_asserted else laws.deviations(formula):
            if not any(x.formula and x.subjects & name_of(deviation) for x in self._said):
                yield self._made(self._implied(deviation, r"@ \ge 0", formula, place))

    def _values_in_doubt(self, made: Sequence[Entry], place: int) -> Iterator[Entry]:
        """Another value that is not taken up may yet be meant, so the name is left with none."""
        mark, mood = self.utterance.marks[place], self.moods[place]
        is_in_doubt = mood in (Mood.MENTIONED, Mood.GOAL) or self.wording.is_a_locus(place)
        is_passed_over = is_in_doubt or self._is_in_passing(made, place)
        if not is_passed_over or self.wording.is_an_example(place):
            return
        shown = [x.tokens for x in mark.layout.chains] if isinstance(mark, Display) else [mark]
        for formula in (x for own in shown for x in formulas.equations_in(own)):
            if (value := formulas.value_in(formula)) and _is_general(value):
                new = self._entry(formula, place, renews=True, subjects=name_of(value.head.tokens))
                older = [x for x in self.setting.earlier if _is_another(x, new, value)]
                if mood is Mood.GOAL:  # which may follow from a formula, but from no other numeral
                    older = [x for x in older if x.is_a_numeral and new.is_a_numeral]
                if any(contradicts(new, x, self._inline) for x in older):
                    yield new.end_of_a_value()

    def _is_in_passing(self, made: Sequence[Entry], place: int) -> bool:
        """What it gives lasts only for its sentence, or it stands inline and defines nothing."""
        mark, mood = self.utterance.marks[place], self.moods[place]
        if mood.is_stated and any(x.life is Life.SENTENCE for x in made):
            return True
        if mood is not Mood.PLAIN or isinstance(mark, Display):
            return False
        return not self.wording.is_a_conclusion(place) and not any(x.definition for x in made)

    def _examples(self, made: Sequence[Entry], place: int) -> list[Entry]:
        """The values that it gives as examples, with one that is only mentioned."""
        values, formula = [x for x in made if x.definition and x.subjects], self._inline[place]
        if not self.wording.turns_to_an_example(place):
            is_lasting = self.setting.is_an_example and not self.moods[place].is_conditional
            return values if is_lasting else []
        if values or (value := formulas.value_in(formula)) is None:
            return values
        entry = self._entry(formula, place, renews=False, subjects=name_of(value.head.tokens))
        return [self._defining(entry, value)]

    @property
    def _said(self) -> Iterator[Entry]:
        yield from self.entries[::-1]
        yield from self.setting.earlier

    def _statements(self, place: int) -> list[Tokens]:
        """Those of its formula, and those that the name of a law or a function stands for."""
        formula, gaps = self._inline[place], self.utterance.gaps
        if self.wording.defines_by_a_triple_bar(formula, place):
            formula = formulas.with_a_defining_sign(formula)
        if source := laws.source_of(self._inline, gaps, place):
            own = (x for x in self._said if x.law and x.spelling.startswith(f"{written(source)}("))
            law = next((x.law for x in own), source)
            return [] if self._is_conditional(law, place) else list(laws.moments(formula, law))
        if signs_of(formula) == [r"\sim"]:
            if self._is_conditional(split(formula, [r"\sim"])[1], place):
                return []
        runs = self._inline[:place][::-1], (entry.formula for entry in self._said)
        earlier = (own for run in runs for own in run)
        found = named(self._inline, gaps, place, earlier)
        if found and self.wording.is_a_reminder(place):  # the author's own formula stands
            if any(x.definition and x.subjects & name_of(formula) for x in self._said):
                return []
        is_in_a_set = r"\Delta" in texts(formula)
        has_simplices = is_in_a_set and Topic.OTHER_SIMPLICES not in self.wording.heard(place)
        return [*formulas.statements_of(formula, has_simplices=has_simplices), *found]

    def _is_conditional(self, law: Tokens, place: int) -> bool:
        """Whether a parameter of it has a law too."""
        drawn = [own for own in self._inline if signs_of(own) == [r"\sim"]]
        drawn += (x.formula for x in self._said if x.spelling.startswith(r"\mathrm{Var}("))
        subjects = (name_of(own) for own in (self._inline[place], *drawn))
        parameters, heard = Names.of(law).standing, self.wording.heard(place)
        is_random = any(heard.get(x, NOTHING_SAID).is_random for x in parameters)
        return is_random or not parameters.isdisjoint(frozenset[str]().union(*subjects))

    def _density(self, place: int) -> Iterator[Entry]:
        if law := laws.whose_density(self._inline, self.utterance.gaps, place):
            for formula in laws.density(self._inline[place], law):
                yield self._made(replace(self._supposition(formula, place, is_new=True), law=law))

    def _sizes(self, declaration: Tokens, place: int) -> Iterator[Entry]:
        for size in formulas.dimension_letters(declaration):
            yield self._implied([size], r"@ \ge 1", declaration, place)
        if ends := formulas.ends_of_a_domain(declaration):
            yield self._implied(ends[1:], rf"@ \ge {ends[0].text}", declaration, place)

    def _implied(self, name: Tokens, bound: str, source: Tokens, place: int) -> Entry:
        """A range that goes without saying."""
        formula = filled(bound, name[0], name)
        entry = self._entry(formula, place, renews=False, subjects=name_of(name))
        return replace(entry, frees=False, adds=True, life=self._life(source, place))

    def _entry(
        self, formula: Tokens, place: int, *, renews: bool, subjects: frozenset[str]
    ) -> Entry:
        mood, origin = self.moods[place], formula[0] if formula else self.utterance.anchor(place)
        return Entry(
            formula,
            origin,
            mood,
            self.setting.number,
            self._life(formula, place),
            subjects,
            renews,
            frees=self._is_arbitrary(formula, mood),
            under=() if mood.is_conditional else self.conditions.of(place),
            is_concluded=self.setting.genre is Genre.STATEMENT
            and self.wording.is_said_to_exist(place),
            adds=_ADDS.search(self.text) is not None or mood in (Mood.ASSERTED, Mood.REASON),
        )

    def _is_arbitrary(self, formula: Tokens, mood: Mood) -> bool:
        """Nobody supposes that f is convex, or gives it a type, while it has a formula."""
        if mood not in (Mood.ASSUMED, Mood.CONDITION):
            return False
        is_described = not signs_of(formula) or formulas.is_a_declaration(formula)
        return is_described or self.setting.genre is Genre.STATEMENT

    def _life(self, formula: Tokens, place: int) -> Life:
        mood = self.moods[place]
        if mood is Mood.GENERAL and self.setting.genre is Genre.PROOF:
            is_first = (
                re.match(r"(Now,? )?[Ff]or (any|every|each|an?|fixed) ", self.text) and not place
            )
            return Life.PARAGRAPH if is_first else Life.SENTENCE
        if mood.is_conditional or self.wording.is_tried_out(place):
            return Life.SENTENCE
        value = formulas.value_in(formula)
        if self.setting.is_one_case:
            return Life.PARAGRAPH
        is_numeral = value is not None and not (name_of(value.body) or value.head.below)
        if is_numeral and not mood.is_supposed:  # "at x = 0"
            return Life.SENTENCE
        is_a_trial = mood is Mood.CHOSEN and formulas.subject_names(formula) <= {*"kmnt"}
        if is_numeral and (is_a_trial or self.setting.genre is Genre.SECTION):  # an example
            return Life.PARAGRAPH
        if mood.is_supposed or value or not formula or formulas.is_a_declaration(formula):
            return Life.PART
        is_lasting = mood is Mood.PLAIN and formulas.subject_names(formula)
        return Life.PART if is_lasting else Life.PARAGRAPH

    def _supposition(self, formula: Tokens, place: int, *, is_new: bool) -> Entry:
        mood, value = self.moods[place], formulas.value_in(formula)
        is_free = mood not in (Mood.ASSUMED, Mood.WITNESSED) and not mood.is_conditional
        if value is not None and (
            not value.parameters or (is_free and self._is_a_rule(value, place))
        ):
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
        is_of_each = self.wording.is_of_each_term(place)
        may_be_general = is_free or (mood is Mood.ASSUMED and (is_standing or is_of_each))
        entry.is_for_any_index = may_be_general and not self._is_about_one_index(entry, place)
        entry.is_unchecked = self.setting.genre is Genre.PROOF and self._is_news(entry)
        if entry.is_inferred and (indices := entry.names.indices):
            ranges = (x for x in self._visible(place) if x.is_a_range and x.subjects & indices)
            entry.under = list(dict.fromkeys([*entry.under, *ranges]))
        return entry

    def _is_news(self, entry: Entry) -> bool:
        """Whether it is said to follow, and is no mere reminder of what was supposed."""
        if not entry.is_inferred or entry.is_a_declaration:
            return False
        supposed = (x for x in self.setting.earlier if not (x.is_inferred or x.is_a_declaration))
        if entry.mood is Mood.REASON:
            return not any(entry.names.families <= x.names.families for x in supposed if x.formula)
        return all(x.spelling != entry.spelling for x in supposed)

    def _is_a_rule(self, value: Definition, place: int) -> bool:
        """Rather than an equation that one point meets, as in "pick x with f(x) = 0"."""
        mood = self.moods[place]
        if mood is Mood.ATTACHED and self.wording.picked_before(place) & {*value.parameters}:
            return False
        is_constant = Names.of(value.body).free.isdisjoint(value.parameters)
        is_general = any(x.mood is Mood.GENERAL for x in self.conditions.of(place))
        if is_constant and mood in (Mood.CHOSEN, Mood.ATTACHED) and not is_general:
            return False
        return not self.wording.is_called_an_equation(place)

    def _is_about_one_index(self, entry: Entry, place: int) -> bool:
        """As in "fix k with a_k > 0", "some a_k > 0", or what follows from "suppose b_k > 0"."""
        indices = entry.names.indices
        is_a_rule = entry.mood is Mood.INTRODUCED and (entry.definition or entry.is_a_declaration)
        if self.setting.is_inductive and indices and not is_a_rule:
            return True
        if self.wording.names_a_special_index(entry.names, place):
            return True
        if entry.definition is not None or not indices or indices <= entry.variables:
            return False
        if self.wording.is_one_term(place):
            return True
        if entry.is_inferred:
            supposed = (x for x in self._visible(place) if x.mood is Mood.ASSUMED)
            if any(
                x.names.indices & indices - x.variables for x in supposed if not x.is_for_any_index
            ):
                return True
        return not indices.isdisjoint(self.wording.picked_before(place))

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
        register, number = self.register, self.setting.number
        own = [
            i
            for i in register.places[display]
            if register.found[i].relation.chain.role is Role.MAIN
        ]
        is_skipped = any(comment.word == "skip" for comment in display.own)
        for chain, run in groupby(own, lambda i: register.found[i].relation.chain):
            links: list[Entry] = []
            is_lent = not (is_skipped or self.wording.is_approximate(chain.tokens))
            for n, i in enumerate(run):
                relation = register.found[i].relation
                visible = [
                    *displays.reasons_on(display, relation.row, number),
                    *self._visible(place),
                ]
                register.situate(i, visible)
                self.places.append(i)
                if i == own[0] and self.wording.is_set_to_zero(place):
                    register.revise(i, caveat=relation.caveat or "it may be the equation to solve")
                is_worked_out = i != own[0] and self.wording.is_being_solved(place)
                mood = Mood.ASSERTED if is_worked_out else self.moods[place]
                entry = self._link(i, place, mood, visible, is_first=n == 0)
                if entry is not None and is_lent and displays.is_plain(display, relation):
                    entry.under = [
                        *displays.conditions_beside(display, chain, number),
                        *entry.under,
                    ]
                    entry.life = entry.life if displays.is_unhedged(display) else Life.SENTENCE
                    links.append(self._made(entry))
                    yield entry
                else:
                    links = []
            if (whole := displays.end_to_end(links)) is not None:
                for link in (x for x in links[1:-1] if x.claims):
                    link.is_an_inner_link = True
                yield self._made(whole)

    def _link(
        self, i: int, place: int, mood: Mood, visible: list[Entry], *, is_first: bool
    ) -> Entry | None:
        is_met = self.wording.is_said_to_be_met(self.register.found[i].relation.sign.text, place)
        self.register.revise(i, is_asserted=mood is Mood.ASSERTED or is_met)
        relation = self.register.found[i].relation
        if self.wording.is_constrained(relation.tokens, place):
            self.register.revise(i, tentative="the text puts a constraint on it")
            return None
        if is_first and self.wording.defines_by_a_triple_bar(relation.tokens, place):
            defining = formulas.with_a_defining_sign(relation.tokens)
            return self._supposition(defining, place, is_new=False)
        if relation.chain.infers or not formulas.is_exact(relation.tokens):
            if mood in _NO_CLAIM and not relation.skipped:
                self.register.revise(i, tentative=_NO_CLAIM[mood])
            elif is_a_rate(relation.tokens) and (mood.is_supposed or mood is Mood.MENTIONED):
                self.register.revise(i, tentative="the text supposes it, or only mentions it")
            return None
        is_defining = relation.sign.text in words.DEFINING
        if not is_first and not relation.skipped and self._names_a_bound(relation, visible):
            self.register.revise(i, skipped=A_VALUE)
            is_defining = True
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
                    if is_stated:
                        self.register.leave_to_its_proof(i)
                    return None
                return self._supposition(relation.tokens, place, is_new=False)
            self.register.revise(i, skipped="", defines=None)
        elif reason := _why_no_claim(relation, mood):
            self.register.revise(i, tentative=relation.tentative or reason)
            is_new = mood is Mood.INTRODUCED and is_range(relation.chain.tokens)
            return self._supposition(relation.tokens, place, is_new=is_new)
        if mood is Mood.MENTIONED:
            self.register.revise(i, caveat=relation.caveat or "the text may deny or doubt it")
        relation = self.register.found[i].relation
        if mood in (Mood.GOAL, Mood.MENTIONED) or relation.skipped:
            return None
        if relation.is_solved_for and self.wording.is_being_solved(place):
            entry = self._entry(relation.tokens, place, renews=False, subjects=frozenset())
            return replace(entry, mood=Mood.ASSUMED, life=Life.PARAGRAPH, is_unchecked=True)
        if relation.tentative:
            return None
        entry = self._entry(relation.tokens, place, renews=False, subjects=frozenset())
        under = [*entry.under, *(x for x in visible if not x.is_inferred and x not in entry.under)]
        life = Life.PARAGRAPH if self.setting.is_one_case else Life.PART
        is_special = self.wording.names_a_special_index(entry.names, place)
        is_general = not (self.setting.is_inductive or is_special)
        return replace(entry, claims=(i,), under=under, life=life, is_for_any_index=is_general)

    def _names_a_bound(self, relation: Relation, visible: Sequence[Entry]) -> bool:
        """As the last link of |y| ≤ M = max(a, 1) does, if nothing has been said of M before."""
        value, chain = formulas.value_in(relation.tokens), relation.chain
        if value is None or len(value.subject.tokens) > 1 or signs_of(chain.tokens)[1:] != ["="]:
            return False
        name, said = name_of(value.subject.tokens), (*visible, *self.setting.earlier)
        earlier = (x for x in said if x.sentence < self.setting.number or not x.claims)
        is_new = all(name.isdisjoint(x.names.free) for x in earlier)
        return is_new and chain.tokens[chain.signs[0]].text in words.ORDERS

    def _is_derived(
        self, relation: Relation, value: Definition | None, mood: Mood, visible: list[Entry]
    ) -> bool:
        """Whether what has been said already settles the name, so that its value is a claim."""
        equations = [x for x in visible if x.is_an_equation]
        if mood.is_stated and _is_of_a_formula(relation, mood, equations):
            return True
        if value is None:
            left = written(relation.chain.sides[0])
            is_met = any(left in x.spelling for x in equations)
            return mood is Mood.ASSERTED or (is_met and mood is Mood.PLAIN)
        if mood is Mood.ASSERTED and formulas.is_a_law_of_its_function(value):
            return True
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


def _is_general(value: Definition) -> bool:
    """As f(x) = x³ is, while f(x) = 0 may hold of one x."""
    return not value.parameters or not Names.of(value.body).free.isdisjoint(value.parameters)


def _is_another(older: Entry, new: Entry, value: Definition) -> bool:
    is_of_it = (
        older.definition is not None and older.definition.head.spelling == value.head.spelling
    )
    return is_of_it and older.spelling != new.spelling


def _is_of_a_formula(relation: Relation, mood: Mood, equations: Sequence[Entry]) -> bool:
    """Whether it gives the derivative, or a value, of a function that has a formula."""
    left = relation.chain.sides[0]
    if "(" not in texts(left):
        return False
    head, arguments = left[: texts(left).index("(")], left[texts(left).index("(") + 1 : -1]
    unprimed = written([token for token in head if token.text != "'"])
    for rule in (x.definition for x in equations if x.definition and x.definition.parameters):
        if rule.head.latex == unprimed and not rule.is_unusable:
            is_recursive = rule.head.mark in texts(rule.body)
            # At other letters, as in p(x) and p(y), it may be another function.
            is_a_value = mood is Mood.ASSERTED and any(map(str.isdigit, texts(arguments)))
            return not is_recursive and ("'" in texts(head) or is_a_value)
    return False


def _why_no_claim(relation: Relation, mood: Mood) -> str:
    if relation.skipped and not formulas.is_a_declaration(relation.tokens):
        if not (mood.is_supposed or mood.is_conditional):
            return ""
    if mood in _NO_CLAIM:
        return _NO_CLAIM[mood]
    if not mood.is_supposed or mood is Mood.WITNESSED:
        return ""
    if len(relation.chain.signs) == 1 or is_range(relation.chain.tokens):
        is_an_identity = mood is Mood.INTRODUCED and relation.sign.text == "="
        return "" if is_an_identity or mood is Mood.ATTACHED else "the text supposes it"
    return ""
