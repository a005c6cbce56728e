"""One walk through a document's parts, which keeps each entry for as long as it holds."""

from __future__ import annotations

import re
from collections import ChainMap, Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from theory.documents.context.algorithms import Algorithm, algorithm_in
from theory.documents.context.course import (
    ABSURD,
    Course,
    EndTest,
    is_by_induction,
)
from theory.documents.context.entries import MOST_SEEN, Entry, Life, in_force
from theory.documents.context.examples import (
    STILL_MEANT,
    former_values,
    may_be_of_an_example,
    values_given,
)
from theory.documents.context.formulas import subject_names
from theory.documents.context.hearing import Hearing, Setting
from theory.documents.context.items import lists_cases, may_be_a_case
from theory.documents.context.names import Names
from theory.documents.context.parts import Genre, Part, parts_of
from theory.documents.context.register import Register
from theory.documents.context.utterances import Utterance, utterances_in
from theory.documents.context.wording import SUPPOSES
from theory.documents.interruption import may_be_interrupted
from theory.documents.outline import STRIDE, Passage
from theory.documents.prose.cases import opens_a_case
from theory.documents.prose.moods import Mood, closing_mood, is_doubtful
from theory.documents.prose.sentences import DISPLAY, FORMULA

_SAME_CASE = re.compile(r"(Then|In (this|that) case|(Substitut|Plug)\w* (this|that|it|back))\b")
_AN_IF = re.compile(r"If (?!(we|you|one) )")  # "if we expand it" supposes nothing
_FOLLOWS = re.compile(
    r"(So|Hence|Thus|Therefore|Consequently|In particular|This (gives|yields|implies|means))\b"
)
_GOES_ON_WITH_AN_ITEM = re.compile(rf"{DISPLAY}|Then\b")
_SETTLED = re.compile(r"\b(done|trivial\w*|nothing to|obvious|immediate)\b")
_JUSTIFIES = re.compile(
    r"\W*(to (see|prove|show|verify|check|derive)|indeed|in fact|th(is|e \w+) (follows|holds)|"
    r"this is because|why|proof|to this end|let us (prove|verify|check|see)|we (now )?prove)\b",
    re.IGNORECASE,
)
_CONTRADICTION = "it may be part of a proof by contradiction"
_ANOTHER_METHOD = "its subsection may be about another method"
_SUPPOSES = re.compile(r"(Suppose|Assume)\b")
_A_FURTHER_PART = re.compile(r"\b(moreover|further\w*|in addition|additionally|also)\b", re.I)
_TWO_SIDED = re.compile(r"\b(otherwise|converse(ly)?)\b", re.IGNORECASE)
_LIKENS = re.compile(
    r"\b(variant|version|modif|similar|differ|compar|contrast|replac|(un)?like|as in|exten[ds]|"
    r"add(s|ing)?\b|improv|instead|generali[sz]|adapt(s|ing)?\b|except|(than|as) alg)",
    re.IGNORECASE,
)
_TAKES_UP = re.compile(
    r"\b(iterat|generat|produc|run|analy[sz]|sequence|consider|update|recall|satisf|output|"
    r"(by|from|in|for|under|of)\b)",
    re.IGNORECASE,
)
_AN_ALGORITHM = re.compile(r"\balg(orithms?\b|o?[.:_-])", re.IGNORECASE)
_THAT_THEOREM = (  # and no word after it that takes some of it back
    r"( (\[\S+\])?(Theorem|Lemma|Proposition|Corollary|Thm\.?))?[\s\d.~]*"
    r"( ?(hold|are (satisfied|in force)))? ?($|[,.:¶]|(and|then|we|the|it|there)\b)"
)
_UNDER_ITS_HYPOTHESES = re.compile(
    r"(Under|With|In|Assume|Suppose)( that)?( all)? the( same)? "
    r"(assumptions?|conditions|hypothes[ei]s|setting|set-?up)( and notations?)? "
    rf"(of|in|from|as( in)?){_THAT_THEOREM}"
)
_ARE_AS_IN = re.compile(
    rf"(Let|Assume|Suppose)( that)? §(,? (and )?§)* (be |is |are )?as in{_THAT_THEOREM}"
)
_AMENDS = re.compile(
    r"\b(but|apart|replac\w+|weake\w+|other than|save|parts?|items?|in place|instead|minus|"
    r"drop\w*|remov\w+|relax\w+|without)\b|\(\w+\)"
)
_LISTS = (Genre.LIST, Genre.ITEM)
_GIVING = (Mood.INTRODUCED, Mood.CHOSEN)


@dataclass(eq=False)
class _Level:
    part: Part
    opening: Mood = Mood.PLAIN
    entries: list[Entry] = field(default_factory=list)
    conditions: list[list[Entry]] = field(default_factory=list)  # of each sentence that has some
    places: list[int] = field(default_factory=list)  # of its steps
    course: Course = field(default_factory=Course)
    lists_cases: bool = False  # of a list and its items
    has_concluded: bool = False  # a statement has come to what it states
    of_one_part: set[Entry] = field(default_factory=set)  # what it supposes only after that
    algorithms: list[Algorithm] = field(default_factory=list)
    values_given: list[Entry] = field(default_factory=list)  # by an item
    supposes: bool = False  # an item does, or one within it
    has_an_open_item: bool = False  # what comes next may belong to such a one
    of_subsections: set[Entry] = field(default_factory=set)  # the rules that have outlasted theirs
    values: dict[str, Entry | None] = field(default_factory=dict)  # the last, in force or not
    proves: _Level | None = None
    outer: Sequence[Entry] = ()  # of a statement: what was in force round it, the latest first


@dataclass
class Ties:
    """Of a segment to the others. Each set holds labels."""

    lends: set[str] = field(default_factory=set)
    cites: set[str] = field(default_factory=set)
    proves: set[str] = field(default_factory=set)
    outlasts: bool = False  # some of its entries stay in force after it


def read_context(passages: Iterable[Passage], register: Register) -> Mapping[int, Ties]:
    (ledger := _Ledger(register)).walk(parts_of(utterances_in(passages)))
    return ledger.ties


class _Ledger:
    def __init__(self, register: Register) -> None:
        self.register = register
        self.levels: list[_Level] = []
        self.cited: dict[str, list[Entry]] = {}  # by label
        self.statements: dict[str, _Level] = {}  # likewise
        self.algorithms: dict[str, Algorithm] = {}  # likewise
        self.ties = defaultdict[int, Ties](Ties)  # by segment
        self._begin_segment(0)

    def _begin_segment(self, segment: int) -> None:
        """It may be read without those before it, so all else that it takes of them is a tie."""
        self._segment, self._ties = segment, self.ties[segment]
        self._statement: _Level | None = None  # the last, while no proof has followed it
        self._number, self._last_text = segment * STRIDE, ""
        self._last_conditions: list[Entry] = []
        self._is_under_an_if = False  # each sentence since one has drawn a consequence
        self._paragraph: list[int] = []  # its steps, if they have no excuse yet
        self._recent: deque[tuple[int, int]] = deque(maxlen=MOST_SEEN)  # sentences and their steps

    def _alive(self) -> list[Entry]:
        alive = in_force(chain.from_iterable(reversed(own.entries) for own in self.levels[::-1]))
        goals = {i for own in self.levels if own.proves for i in own.proves.places}
        return [entry for entry in alive if goals.isdisjoint(entry.claims)]

    def walk(self, part: Part) -> None:
        if part.segment > self._segment:
            self._begin_segment(part.segment)
        level = self._open(part)
        self.levels.append(level)
        for own in part.content:
            if own is None:
                self._end_paragraph(level)
            elif isinstance(own, Part):
                if own.genre in (Genre.STATEMENT, Genre.PROOF):
                    self._end_example(level)
                self.walk(own)
            else:
                self._hear(own, level)
        self._end_example(level)
        if part.genre is Genre.PROOF:
            self._conclude(level)
        self._end_paragraph(level, is_last=True)
        self.levels.pop()
        if self.levels:
            self._close(level, self.levels[-1])

    def _open(self, part: Part) -> _Level:
        level = _Level(part, course=Course(is_a_proof=part.genre is Genre.PROOF))
        if part.genre in _LISTS:
            outer = self.levels[-1]
            is_inner = part.genre is Genre.ITEM and outer.part.genre is Genre.LIST
            is_led = not self._last_text.endswith(".") or "following" in self._last_text
            mood = closing_mood(self._last_text) if is_led else Mood.PLAIN
            level.opening = outer.opening if is_inner else mood
            level.lists_cases = (
                outer.lists_cases if is_inner else lists_cases(part, outer.part, self._last_text)
            )
            level.course.is_one_case = outer.course.is_one_case
            level.course.is_inductive = outer.course.is_inductive
        elif part.genre is Genre.PROOF:
            level.course.is_inductive = any(is_by_induction(x.text) for x in part.utterances())
            self._ties.proves.update(part.title)
            named = (self.statements.get(label) for label in part.title)
            level.proves = next(filter(None, named), None) if part.title else self._statement
            if level.proves not in (None, self._statement):
                alive, around = set(self._alive()), level.proves.outer if level.proves else ()
                level.entries += [entry for entry in around[::-1] if entry not in alive]
            if level.proves:
                level.entries += _hypotheses(level.proves)
        if part.genre in (Genre.PROOF, Genre.SECTION):
            self._statement = None
        return level

    def _close(self, level: _Level, outer: _Level) -> None:
        genre, kept = level.part.genre, self._outliving(level)
        if genre is Genre.ALGORITHM and self._genre not in (Genre.ALGORITHM, Genre.LOOP):
            algorithm = algorithm_in(level.part, [x for x in kept if not x.claims])
            self.algorithms |= dict.fromkeys(labels := level.part.every_label(), algorithm)
            self._ties.lends.update(labels)
            # A float stands anywhere, so of two algorithms the later is not the one in hand.
            is_contested = any(map(algorithm.is_a_rival_of, outer.algorithms))
            kept = self._turn_to(algorithm, outer, is_in_hand=not is_contested)
            outer.algorithms.append(algorithm)
        if genre is Genre.ITEM:
            ended = (x for x in level.values_given if x not in kept)
            outer.entries += self._ends_of_former_values(ended)
            outer.entries += (x for x in level.entries if x.ends_a_value and x not in kept)
        if genre in _LISTS and any(level.part.content):
            outer.supposes |= level.supposes and outer.part.genre in _LISTS
            is_unmarked = genre is Genre.ITEM and outer.part.genre is not Genre.LIST
            is_inner = outer.part.genre is Genre.ITEM
            outer.has_an_open_item = outer.supposes if is_inner else level.supposes and is_unmarked
        (self.levels[0] if genre is Genre.SETTING else outer).entries += kept
        if kept and (genre is Genre.SETTING or level.part.segment > outer.part.segment):
            self.ties[level.part.segment].outlasts = True
        if genre is Genre.SECTION:
            outer.of_subsections.update(x for x in kept if x.definition)
        elif genre in _LISTS:
            outer.places += level.places
            outer.conditions += level.conditions
            outer.of_one_part.update(*level.conditions)  # items may be cases
            outer.course.is_inductive |= level.course.is_inductive
            if genre is Genre.ITEM and (level.lists_cases or may_be_a_case(level.part, outer.part)):
                _confine(x for x in kept if x.claims)
        elif genre is Genre.STATEMENT:
            if any(map(_supposes_in_words, level.part.utterances())):
                _confine(kept)
            self._statement, level.outer = level, self._alive()
            self.statements |= dict.fromkeys(level.part.labels, level)
        if genre in (Genre.STATEMENT, Genre.ASSUMPTION, Genre.DEFINITION):
            self._lend(level.part.labels, kept)

    def _lend(self, labels: Sequence[str], entries: list[Entry]) -> None:
        self.cited |= dict.fromkeys(labels, entries)
        self._ties.lends.update(labels)

    def _turn_to(self, algorithm: Algorithm, level: _Level, *, is_in_hand: bool) -> list[Entry]:
        """Its rules replace others, but not those that the text round it gives."""
        others = list(filter(algorithm.contradicts, self._alive()))
        stated = [x for x in others if x in level.entries and not x.is_of_an_algorithm]
        rules = algorithm.rules if is_in_hand else []
        rules = [x for x in rules if all(x.subjects != own.subjects for own in stated)]
        ends = self._ends_of(x for x in others if x not in stated)
        return [*ends, *(replace(rule, sentence=self._number) for rule in rules)]

    def _ends_of(self, rules: Iterable[Entry]) -> list[Entry]:
        return [
            Entry(
                (),
                rule.origin,
                Mood.INTRODUCED,
                self._number,
                subjects=rule.subjects,
                renews=True,
                is_of_an_algorithm=True,
            )
            for rule in rules
        ]

    def _outliving(self, level: _Level) -> list[Entry]:
        """A claim may outlive its part, since it keeps what it rested on as its conditions."""
        lasting = [x for x in level.entries if x.life is Life.PART]
        claims, others = [x for x in lasting if x.claims], [x for x in lasting if not x.claims]
        match level.part.genre:
            case Genre.LIST | Genre.LOOP | Genre.ALGORITHM:
                return lasting
            case Genre.ITEM if level.opening.is_supposed or self._genre is Genre.ASSUMPTION:
                return lasting
            case Genre.ITEM | Genre.STATEMENT:
                return claims
            case Genre.ASSUMPTION:
                return others
            case Genre.DEFINITION:
                values = ((x, x.definition) for x in others if x.definition is not None)
                return [x for x, own in values if own.parameters or x.mood is Mood.INTRODUCED]
            case Genre.SECTION if not level.part.is_a_subsection:
                return []
            case Genre.SECTION:  # its rules, for the analysis that follows
                return list(filter(_is_about_a_rule, others))
            case Genre.SETTING:
                return [x for x in others if x.mood is not Mood.CHOSEN]
        return []

    @property
    def _genre(self) -> Genre:
        return next(own.part.genre for own in self.levels[::-1] if own.part.genre not in _LISTS)

    def _end_paragraph(self, level: _Level, *, is_last: bool = False) -> None:
        if level.part.genre is not Genre.STATEMENT or not is_last:
            self._end(level, lambda entry: entry.life is not Life.PART)
            level.course.leave_the_case()
        self._last_conditions, self._paragraph, self._is_under_an_if = [], [], False

    def _end_example(self, level: _Level) -> None:
        for is_ended in level.course.left_example():
            self._end(level, is_ended)

    def _end(self, level: _Level, is_ended: EndTest) -> None:
        level.entries[-MOST_SEEN:] = [x for x in level.entries[-MOST_SEEN:] if not is_ended(x)]

    def _end_a_case(self, level: _Level, is_ended: EndTest) -> None:
        ended = [x for x in level.entries[-MOST_SEEN:] if x.mood in _GIVING and is_ended(x)]
        self._end(level, is_ended)
        level.entries += self._ends_of_former_values(x for x in ended if x.life is Life.PART)

    def _ends_of_former_values(self, ended: Iterable[Entry]) -> list[Entry]:
        """The text may keep to a value past its case, so the one before does not come back."""
        if not (changes := [x for x in ended if x.definition and x.renews]):
            return []
        valued = frozenset[str]().union(*(x.subjects for x in self._alive() if x.definition))
        ends = (x.end_of_a_value() for x in changes if x.subjects & valued)
        return [replace(end, sentence=self._number) for end in ends]

    def _hear(self, utterance: Utterance, level: _Level) -> None:
        may_be_interrupted()
        self._number += 1
        text, course, number = utterance.text, level.course, self._number
        for is_ended in course.ended_by(utterance, number):
            self._end_a_case(level, is_ended)
        if _JUSTIFIES.match(text):
            self._withdraw_the_last_claims(level)
        self._cite(utterance, level)
        moods = self._hear_formulas(utterance, level) if utterance.marks else []
        level.supposes |= bool(SUPPOSES.search(text)) or any(x is not Mood.ASSERTED for x in moods)
        level.has_an_open_item = False
        self._is_under_an_if &= _FOLLOWS.match(text) is not None
        self._is_under_an_if |= bool(_AN_IF.match(text)) and not _SETTLED.search(text)
        course.note(utterance, moods, number)
        if self._genre is not Genre.PROOF and (
            ABSURD.search(text) or course.is_in_an_absurdity(number)
        ):
            self._excuse(self._paragraph)
            self._paragraph = []
        if start := course.refuted_by(utterance, number):
            self._excuse(place for sentence, place in self._recent if sentence >= start)
            self._end(level, lambda entry: entry.sentence >= start)
        self._last_text = text

    def _hear_formulas(self, utterance: Utterance, level: _Level) -> list[Mood]:
        goes_on = _SAME_CASE.match(utterance.text) and not _SETTLED.search(self._last_text)
        carried = self._last_conditions if goes_on else []

        def earlier() -> list[Entry]:
            return [*carried, *self._alive()]

        course, number = level.course, self._number
        is_one_case = course.is_one_case or bool(carried)
        setting = Setting(
            number,
            self._genre,
            level.opening,
            earlier,
            is_one_case,
            course.is_in_an_example,
            course.is_inductive,
        )
        if course.is_in_an_example:
            self.register.of_examples.update(utterance.defining_signs)
        hearing = Hearing(utterance, setting, self.register)
        made = hearing.run()
        course.note_values(made, setting)
        self._excuse(filter(self._may_be_of_an_example, hearing.places), STILL_MEANT)
        self._excuse(filter(self._may_be_of_another_method, hearing.places), _ANOTHER_METHOD)
        if level.part.genre is Genre.ITEM:
            level.values_given += (x for x in made if x.definition and x.life is not Life.SENTENCE)
        before = self.levels[-2] if _opens_an_item(utterance, level.part) else level
        if before.has_an_open_item and _GOES_ON_WITH_AN_ITEM.match(utterance.text):
            self._excuse(hearing.places, "it may belong to the item before it")
            _confine(x for x in made if x.claims)
        if self._is_under_an_if and _FOLLOWS.match(utterance.text):
            for claim in (x for x in made if x.claims and x.life is Life.PART):
                claim.life = Life.PARAGRAPH
        self._note_values(made, hearing, level)
        level.places += hearing.places
        self._paragraph += hearing.places
        self._recent += ((number, place) for place in hearing.places)
        if level.has_concluded and _A_FURTHER_PART.search(utterance.text):
            level.of_one_part.update(x for x in made if x.mood in (Mood.CONDITION, Mood.ASSUMED))
        level.has_concluded |= Mood.ASSERTED in hearing.moods
        if conditions := [x for x in made if x.mood.is_conditional]:
            level.conditions.append(conditions)
        self._last_conditions = hearing.conditions.throughout
        if opens_a_case(utterance.text):
            for condition in (x for x in self._last_conditions if x.mood is Mood.CONDITION):
                condition.life = Life.PARAGRAPH  # "Case x > 0."
        level.entries += [entry for entry in made if entry.life is not Life.SENTENCE]
        for display, entries in hearing.of_displays.items():
            labels = [label for own in display.layout.labels.values() for label in own]
            self._lend([*labels, *display.tags], entries)
        return hearing.moods

    def _note_values(self, made: Sequence[Entry], hearing: Hearing, level: _Level) -> None:
        """Running text may keep to a value without a word, and in later sections if it says so."""
        register, given = self.register, dict(values_given(made))
        is_running = level.part.genre in (Genre.SECTION, Genre.SETTING)
        level.values |= given if is_running else dict.fromkeys(given)
        numerals = {name: x for name, x in given.items() if x and x.is_a_numeral}
        if numerals and is_running and hearing.wording.speaks_of_what_follows:
            self.levels[0].values |= numerals
            self._ties.outlasts = True
        if hearing.places and (values := ChainMap(*(x.values for x in self.levels[::-1]))):
            for place in hearing.places:
                step, entries = register.found[place].relation.tokens, register.entries[place]
                register.former_values[place] = former_values(step, values, entries)

    def _cite(self, utterance: Utterance, level: _Level) -> None:
        self._ties.cites.update(references := utterance.references)
        if references and not _LIKENS.search(utterance.text):
            level.entries += self._of_the_algorithm_named(utterance, level)
        level.entries += self._hypotheses_taken_over(utterance)
        labels = [label for label in references if label in self.cited]
        if labels and not is_doubtful(utterance.text):
            for entry in (x for label in labels for x in self.cited[label]):
                is_lasting = not entry.claims and not level.course.is_one_case
                life = Life.PART if is_lasting or self._genre is Genre.PROOF else Life.PARAGRAPH
                if not entry.mood.is_conditional:
                    level.entries.append(replace(entry, is_cited=True, renews=False, life=life))

    def _hypotheses_taken_over(self, utterance: Utterance) -> list[Entry]:
        """By a theorem that starts "under the assumptions of Theorem 1", or "let f be as in" it."""
        text, labels = utterance.text, {*utterance.references}
        is_plain = len(labels) == 1 and not (is_doubtful(text) or _AMENDS.search(text))
        if self._genre is not Genre.STATEMENT or not is_plain:
            return []
        if (other := self.statements.get(labels.pop())) is None:
            return []
        taken = [x for x in _hypotheses(other) if not x.mood.is_conditional]
        if said := _ARE_AS_IN.match(text):
            listed = utterance.inline[: said[0].count(FORMULA)]
            names = frozenset[str]().union(*map(subject_names, listed))
            names = names.union(*(x.names.standing for x in taken if x.subjects & names))
            taken = [x for x in taken if x.subjects and x.subjects <= names]
        elif not _UNDER_ITS_HYPOTHESES.match(text):
            return []
        return [replace(x, sentence=self._number) for x in taken]

    def _of_the_algorithm_named(self, utterance: Utterance, level: _Level) -> list[Entry]:
        """One that is still to come may give the same sequences other values."""
        text, labels = utterance.text, {*utterance.labels}
        unknown = labels - self.algorithms.keys() - self.cited.keys()
        named = labels & self.algorithms.keys()
        is_ahead = any(map(_AN_ALGORITHM.match, unknown)) or (
            len(_AN_ALGORITHM.findall(text)) > len(named) and bool(unknown)
        )
        if is_ahead and self._genre not in (Genre.ALGORITHM, Genre.LOOP):
            return self._ends_of(x for x in self._alive() if x.is_of_an_algorithm and x.formula)
        if len(named) != 1 or is_doubtful(text):
            return []
        is_in_hand = _TAKES_UP.search(text) is not None
        return self._turn_to(self.algorithms[named.pop()], level, is_in_hand=is_in_hand)

    def _withdraw_the_last_claims(self, level: _Level) -> None:
        """After "to see this", what was just claimed is a goal."""
        last = next((x.sentence for x in level.entries[:-30:-1] if x.is_inferred), None)
        self._end(level, lambda entry: entry.is_inferred and entry.sentence == last)

    def _may_be_of_an_example(self, place: int) -> bool:
        register = self.register
        return may_be_of_an_example(register.found[place].relation.tokens, register.entries[place])

    def _may_be_of_another_method(self, place: int) -> bool:
        """Than the rule that an earlier subsection has given for one of its names."""
        rules = [own.of_subsections for own in self.levels if own.of_subsections]
        if not rules or any(own.part.is_an_analysis for own in self.levels):
            return False
        names = Names.of(self.register.found[place].relation.tokens).families
        entries = (x for x in self.register.entries[place] if any(x in own for own in rules))
        return any(x.names.mentions[0].family in names for x in entries)

    def _excuse(self, places: Iterable[int], why: str = _CONTRADICTION) -> None:
        for place in places:
            self.register.revise(place, caveat=self.register.found[place].relation.caveat or why)

    def _conclude(self, proof: _Level) -> None:
        """A theorem may use what its proof has reached, and the proof's own abbreviations."""
        if any(ABSURD.search(own.text) for own in proof.part.utterances()):
            self._excuse(proof.places)
            return
        register, steps, made = self.register, set(proof.places), set(proof.entries)
        made.difference_update(proof.proves.outer if proof.proves else ())
        reached = [x for x in self._alive() if x in made and not x.is_a_hypothesis]
        reached = [x for x in reached if steps.issuperset(x.claims)]
        if not proof.proves:
            return
        for place in proof.proves.places:
            entries, is_a_value = register.entries[place], place in register.stated_values
            hypotheses = (x.names.free for x in entries if x.is_a_hypothesis)
            taken = Names.of(register.found[place].relation.tokens).free.union(*hypotheses)
            usable = [x for x in reached if x.claims or _abbreviates(x, taken, is_a_value)]
            register.situate(place, [*usable, *entries])
            if is_a_value and any(x.claims for x in usable):
                register.revise(place, skipped="", defines=None)


def _opens_an_item(utterance: Utterance, part: Part) -> bool:
    return part.genre is Genre.ITEM and utterance is part.content[0]


def _is_about_a_rule(entry: Entry) -> bool:
    """It gives the terms of a sequence, or ends such a rule."""
    if entry.definition is None:
        return entry.is_of_an_algorithm
    return entry.mood is not Mood.ASSUMED and bool(entry.names.mentions[0].indices)


def _abbreviates(entry: Entry, taken: frozenset[str], is_a_value: bool) -> bool:
    """Rather than picks a case of the theorem. The proof of a value may start from another."""
    if entry.definition is None or entry.life is not Life.PART or entry.mood is Mood.ASSUMED:
        return False
    is_given = is_a_value and entry.mood.is_stated
    return is_given or taken.isdisjoint(entry.subjects)


def _confine(claims: Iterable[Entry]) -> None:
    """To a condition that may not be understood."""
    for claim in claims:
        claim.under = [*claim.under, Entry.in_words(claim.origin, claim.sentence)]


def _supposes_in_words(utterance: Utterance) -> bool:
    return not (utterance.marks or utterance.references) and bool(_SUPPOSES.match(utterance.text))


def _is_a_type(entry: Entry) -> bool:
    return entry.mood is Mood.GENERAL and (entry.is_a_declaration or not entry.formula)


def _hypotheses(statement: _Level) -> Sequence[Entry]:
    """With the conditions of its conclusion, unless it has several with their own."""
    supposed = [x for x in statement.entries if not (x.claims or x.is_concluded)]
    supposed, groups = [x for x in supposed if x not in statement.of_one_part], statement.conditions
    general = ((x, entry) for entry in supposed for x in entry.under if x.mood is Mood.GENERAL)
    served = {
        x for x, entry in general if not (entry.formula and x.subjects.isdisjoint(entry.ties))
    }
    conditions = [x for own in groups for x in own if x not in served]
    is_two_sided = any(_TWO_SIDED.search(own.text) for own in statement.part.utterances())
    if is_two_sided or sum(any(x.mood is Mood.CONDITION for x in own) for own in groups) > 1:
        conditions = [x for x in conditions if x.mood is Mood.GENERAL]
    conditions = [x for x in conditions if x not in statement.of_one_part or _is_a_type(x)]
    ranged = Counter(
        x.subjects for x in conditions if x.formula and x.subjects and not x.is_a_declaration
    )
    conditions = [x for x in conditions if ranged[x.subjects] < 2]
    everything = sorted([*supposed, *conditions], key=lambda entry: entry.sentence)
    for entry in everything:
        entry.is_a_hypothesis, entry.life = True, Life.PART
    return everything
