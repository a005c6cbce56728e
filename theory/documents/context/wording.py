"""What the words of a sentence say of the formula at each place, whatever came before it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from theory.documents.context import formulas
from theory.documents.context.names import Names, name_of
from theory.documents.context.parts import Genre
from theory.documents.context.utterances import Utterance
from theory.documents.outline import Display
from theory.documents.prose.cases import leads_to_an_example
from theory.documents.prose.moods import (
    Mood,
    is_meant_loosely,
    moods_in,
    names_a_place,
)
from theory.documents.prose.vouching import (
    is_an_object_only,
    is_the_subject_of_an_unknown_verb,
)
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import signs_of, split, texts
from theory.documents.syntax.natures import NOTHING_SAID, Said, Topic
from theory.documents.syntax.tokens import Tokens, written

_NOT_NEW = re.compile(r"\b(of|on|in|to|from|at|by|than|over|between|be|is|are|as|that|with)\b")
_NEW = re.compile(r"\b(denote by|there (is|are)|and|let|for|fix|consider)\b|,")
_ONLY_SOME = re.compile(
    r"\b(some|one|this|that|such|each other|a particular)( \w+)? $|solv\w+ for $"
)
_WITHIN_A_CONDITION = re.compile(r" ?for (all|every|each) §,? then\b")
_QUANTIFIED = re.compile(
    r"\b(all|any|every|each|arbitrary|for (an?|general|negative|positive))"
    r"( [\w-]+){0,3}( §,?( and)?)* $",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r" *([-+]? ?§|times\b|plus\b|minus\b)")
_SUBJECT_TO = re.compile(
    r"^,? *(over|among|on|in)\b|\b(subject to|s\. ?t|constraints?|taken over)\b"
)
_NO_COLUMN = re.compile(r"\brow vectors?\b|§[\w ]* (complex|matrices|elements of)\b")
_IN_ANOTHER_GEOMETRY = re.compile(
    r"respect to|w\.r\.t|relative to|inner product|\b(metric|geometry|sense|after|under|upon)\b|"
    r"\b(that is|i\.e|meaning|average|expectation)\b",
    re.IGNORECASE,
)
_SO_THAT = re.compile(r"^(,? *)so that\b")
_BECAUSE = re.compile(r"^,? *(because|since)\b")
_MEETS = re.compile(
    r"(?<!must)(?<!that)(?<!which)(?<!\bto)(?<!should) (satisf(y|ies)|solves|obeys?)"
    r"( the( \w+){1,2})?[ :]*$"
)
_A_SOLUTION = re.compile(
    r"\b(fixed[ -]point|optim|root|solution|m(in|ax)imi[sz]er|equilibri|critical|stationary)", re.I
)
_AN_EPITHET = re.compile(r"\b[Tt]he( [\w.]+){1,4},? $")
_A_VERB = re.compile(r" (?!as |thus )[a-z]+s\b")
_A_NAME = r"([a-zA-Z]|\\[a-zA-Z]+)(_\w|_\{\w\}|\^\*|\^\{\*\})?"
_TWO_NAMES = re.compile(rf"{_A_NAME}=(-|\\pm ?)?{_A_NAME}")
_ANY_SEQUENCE = re.compile(r" be (an?|any) ([\w-]+,? ){0,3}sequence(?!.*\b\w+(ed|en) by\b)")
_EACH = re.compile(
    r"(?<!not )(?<!almost )(?<!nearly )\b(each|every|all( the)?)"
    r"( (function|loss|term|component|coefficient|weight|variable|vector|matri|entr)\w*)? $",
    re.IGNORECASE,
)
_CONGRUENCE = re.compile(r"mod(?!e)|congru|residue|equivalen|isomorph|\{[ZF]\}[_/]")
_A_MODULUS = re.compile(r"(\d|\\quad|\\;|\\ ) ?[(\[]\w[)\]]$")
_ONE_TERM = re.compile(r"\b(some|one) $", re.IGNORECASE)
_AN_EXTREME = re.compile(r" (be|is) the (\w+est|first|last|m(ax|in)im\w+) ")
_THERE_IS = re.compile(r"\bthere \w+|\bfind\b", re.IGNORECASE)
_AN_EQUATION = re.compile(r"\b(equation|solve) $", re.IGNORECASE)
_APPROXIMATION = re.compile(r"\b(this|the|following|order) approximation(?! error)", re.IGNORECASE)
_SOLVING = re.compile(
    r"\b(set|equat)\w* .{0,60}\bto (zero\b|§)|\bsolv\w+ (it |this )?for\b", re.IGNORECASE
)
_OF_SOME_ROUNDS = re.compile(  # as in "at each successful iteration"
    r"\b(at|on|in|for) ((an?|any|each|every|all) (very )?"
    r"(?!single|given|fixed|arbitrary|time|of|the|\w+ent |communication|\w*gd |training|update)"
    r"[\w-]+|(very )?\w+(ful|ted)) (iteration|step|round)s?\b(?![ -]?(size|length))|"
    r"\bduring the [\w -]*phase",
    re.IGNORECASE,
)
_SET_TO_ZERO = re.compile(r"\bsetting .{0,60}\bto zero\b", re.IGNORECASE)
_A_CERTAIN = re.compile(r"\b(the (last|first|final)|this|that|some)( \w+) $", re.IGNORECASE)
_FIXED = re.compile(r"\ba (fixed|given|particular|certain)( \w+)? $", re.IGNORECASE)
SUPPOSES = re.compile(r"\b(suppose|assume)\b", re.IGNORECASE)
_GIVES_A_CASE = re.compile(
    r",? (gives|yields|recovers|leads to|reduces)\b(?!.*\b(desired|claim\w*|stated|result)\b)"
)
_TURNS = re.compile(
    r"\b(now|next|instead|choose|take|pick|fix|consider|change|switch|remains|allow)\b", re.I
)
_FROM_NOW_ON = re.compile(
    r"\b(from (now|here) on|henceforth|hereafter|in what follows|in the sequel|throughout|"
    r"(throughout|(in|for) the (rest|remainder) of) (the|this|these) "
    r"(paper|section|chapter|notes|analysis|proof))\b",
    re.IGNORECASE,
)
_ARBITRARY = re.compile(r" (is|be) (now )?arbitrary\b")
# A citation leaves no words, so a sentence of which it is the subject starts with its verb.
_AFTER_A_CITATION = re.compile(r"(assume|suppose|consider|cho+se|set|take|took|use)(s|e?d)?\b")
_NAMING = re.compile(r"\b([Ww]e (say|call)|(is|are) (called|said))\b")
_IS_SO_IF = re.compile(
    r"\b(is|are|be|call|has|have|satisfies)\b.* (if|when|whenever|provided)\b"
    r"(?!.*(;|\b(then|hence|thus|so(?! that)|therefore|impl\w+|in which case)\b))"
)
_JOINTS = (", ", " and ", ", and ")
_OFTEN_SPECIAL = frozenset({"r", "s", r"\tau"})
_PICKING = (Mood.INTRODUCED, Mood.CHOSEN, Mood.ASSUMED, Mood.WITNESSED)


class Wording:
    def __init__(self, utterance: Utterance, genre: Genre, opening: Mood) -> None:
        self.gaps, self.inline, self.genre = utterance.gaps, utterance.inline, genre
        self._surroundings = utterance.surroundings
        is_anothers = bool(utterance.labels and _AFTER_A_CITATION.match(utterance.text))
        opening = Mood.MENTIONED if is_anothers else opening
        moods = moods_in(_with_plain_consequences(utterance), opening)
        self.moods = [self._in_its_place(mood, place) for place, mood in enumerate(moods)]

    def _in_its_place(self, mood: Mood, place: int) -> Mood:
        is_stated, gaps = mood.is_stated, self.gaps
        is_a_relation = bool(signs_of(self.inline[place]))
        if is_a_relation and is_meant_loosely(gaps[place + 1]):
            return Mood.MENTIONED
        if mood is Mood.PLAIN and self._is_one_of_two_values(place):
            return Mood.MENTIONED
        if mood in (Mood.PLAIN, Mood.CHOSEN) and self.is_a_locus(place):
            return Mood.CONDITION
        if is_stated and is_a_relation and self._is_only_spoken_of(place):
            return Mood.MENTIONED
        is_fixed = mood is Mood.GENERAL and _FIXED.search(gaps[place])
        if is_fixed and any(map(SUPPOSES.search, gaps)):  # of that one, and not of all
            return Mood.INTRODUCED
        if is_stated and self._defines_a_property(place):
            return Mood.CONDITION
        if mood is Mood.REASON and self.genre is Genre.STATEMENT:  # "using the update x⁺ = …"
            return Mood.ATTACHED if formulas.value_in(self.inline[place]) else mood
        if is_stated and self.genre is Genre.ASSUMPTION:
            return Mood.ASSUMED
        if (is_stated or mood is Mood.ATTACHED) and names_a_place(gaps[place], gaps[place + 1]):
            return Mood.CONDITION if is_a_relation else mood
        return mood

    def is_a_locus(self, place: int) -> bool:
        """As in "the line y = x is", which equates two names and defines neither."""
        is_a_subject = _AN_EPITHET.search(self.gaps[place]) and _A_VERB.match(self.gaps[place + 1])
        return bool(is_a_subject and _TWO_NAMES.fullmatch(written(self.inline[place])))

    def _is_only_spoken_of(self, place: int) -> bool:
        """In "f(x) = x² is convex" the subject is the name, so an equation stands."""
        is_an_inequality = not words.ORDERS.isdisjoint(signs_of(self.inline[place]))
        before, after = self.gaps[place : place + 2]
        return is_an_object_only(before) or (
            is_an_inequality and is_the_subject_of_an_unknown_verb(before, after)
        )

    def _is_one_of_two_values(self, place: int) -> bool:
        """As in "the ends q = -u and q = u"."""
        if signs_of(own := self.inline[place]) != ["="]:
            return False
        beside = (
            self.inline[other]
            for other in (place - 1, place + 1)
            if 0 <= other < len(self.inline) and self.gaps[max(place, other)] in _JOINTS
        )
        left = written(split(own, "=")[0])
        return any(signs_of(x) == ["="] and written(split(x, "=")[0]) == left for x in beside)

    def _defines_a_property(self, place: int) -> bool:
        """As the inequality does in "f is convex if for all x and y we have …"."""
        before = "§".join(self.gaps[: place + 1])
        is_naming = self.genre is Genre.DEFINITION or _NAMING.search(before) is not None
        return is_naming and _IS_SO_IF.search(before) is not None

    def is_a_conclusion(self, place: int) -> bool:
        """In a theorem, what no word makes a hypothesis may be what it states."""
        return self.genre is Genre.STATEMENT and self.moods[place] is Mood.PLAIN

    def is_said_to_exist(self, place: int) -> bool:
        """Rather than supposed to, as k is in "let n = 2k for some k"."""
        while place and self.moods[place] is Mood.ATTACHED:
            place -= 1
        if self.moods[place] is not Mood.WITNESSED:
            return False
        others = [i for i, mood in enumerate(self.moods) if mood is not Mood.WITNESSED]
        nearest = max((i for i in others if i < place), default=others[0] if others else None)
        if nearest is None or _THERE_IS.search("".join(self.gaps[: place + 1])):
            return True
        return not (self.moods[nearest].is_supposed or self.moods[nearest].is_conditional)

    def is_introduced(self, place: int) -> bool:
        """In "let x be a zero of f" only x is."""
        if _ARBITRARY.match(self.gaps[place + 1]):
            return True
        if self.moods[place] not in (Mood.INTRODUCED, Mood.GENERAL, Mood.WITNESSED, Mood.CHOSEN):
            return False
        gap = self.gaps[place].lower()
        last = max((found.end() for found in _NEW.finditer(gap)), default=0)
        is_listed = (
            place > 0 and not gap.strip(" ,and") and self.moods[place - 1] is self.moods[place]
        )
        if is_listed and not signs_of(self.inline[place]):
            is_described = self.gaps[place + 1].startswith((" be ", " denote "))
            return is_described or self.is_introduced(place - 1)
        return not _NOT_NEW.search(gap[last:]) and not _ONLY_SOME.search(gap)

    def picked_before(self, place: int) -> set[str]:
        """The lone letters that the sentence has brought in."""
        marks = zip(self.inline[:place], self.moods, self.gaps, strict=False)
        picked = (own for own, mood, gap in marks if mood in _PICKING or _A_CERTAIN.search(gap))
        return {own[0].text for own in picked if len(own) == 1}

    def names_a_special_index(self, names: Names, place: int) -> bool:
        """As "has rank r" and "by the definition of τ" do, and "for every s" does not."""
        indices, said = names.indices, self.heard(place)
        if not indices:
            return False
        hides_one = any(said.get(x, NOTHING_SAID).is_searched for x in names.families)
        if hides_one or _OF_SOME_ROUNDS.search("§".join(self.gaps)):
            return True
        special = indices & _OFTEN_SPECIAL
        return bool(special) and any(
            len(own) == 1 and own[0].text in special and not self.is_quantified(i)
            for i, own in enumerate(self.inline[:place])
        )

    def turns_to_an_example(self, place: int) -> bool:
        """As in "now take a smaller c, e.g. c = 1", and not in "others, e.g. c = 1, work too"."""
        return self.is_an_example(place) and (
            Mood.ASSERTED in self.moods[place:] or any(map(_TURNS.search, self.gaps[: place + 1]))
        )

    def is_an_example(self, place: int) -> bool:
        return self._is_in_passing(place) or self.gaps[place].endswith((", say ", ", say, "))

    def _is_in_passing(self, place: int) -> bool:
        return leads_to_an_example("§".join(self.gaps[max(place - 2, 0) : place + 1]))

    def is_tried_out(self, place: int) -> bool:
        """As the value in "the choice a = b gives the classical bound", or after "e.g."."""
        if self._is_in_passing(place):
            return True
        is_last = all(mood is Mood.CHOSEN for mood in self.moods[place:])
        return is_last and bool(_GIVES_A_CASE.match(self.gaps[-1]))

    @property
    def speaks_of_what_follows(self) -> bool:
        return any(map(_FROM_NOW_ON.search, self.gaps))

    def is_quantified(self, place: int) -> bool:
        """As x is in "for all x", and not in "a bound for x"."""
        return bool(_QUANTIFIED.search("§".join(self.gaps[max(place - 3, 0) : place + 1])))

    def quantifies_a_condition(self, place: int) -> bool:
        """As i does in "if a_i > 0 for all i, then"."""
        if self.moods[max(place - 1, 0) : place + 1] != [Mood.CONDITION, Mood.GENERAL]:
            return False
        return bool(_WITHIN_A_CONDITION.match("§".join(self.gaps[place : place + 2])))

    def goes_on_in_words(self, place: int) -> bool:
        """As in "y = 2 times the mean"."""
        return bool(_GOES_ON.match("§".join(self.gaps[place + 1 : place + 3])))

    def belies(self, formula: Tokens, place: int) -> bool:
        """Whether the words say that it means something else, such as no real column."""
        if "mutually orthogonal" in written(formula):
            is_confined = _IN_ANOTHER_GEOMETRY.search("§".join(self.gaps)) is not None
            return is_confined or Topic.OTHER_PRODUCTS in self.heard(place)
        near = f"{self.gaps[place][-15:]}§{self.gaps[place + 1][:60]}"
        is_of_a_column = formulas.is_a_declaration(formula) and r"\times" not in texts(formula)
        return is_of_a_column and bool(_NO_COLUMN.search(near))

    def is_constrained(self, formula: Tokens, place: int) -> bool:
        """As the minimum in "x = argmin f(x) subject to …"."""
        is_extreme = any(token.text in (r"\argmin", r"\argmax") for token in formula)
        return is_extreme and bool(_SUBJECT_TO.search("§".join(self.gaps[place + 1 :])))

    def is_said_to_be_met(self, sign: str, place: int) -> bool:
        """As in "the iterates satisfy", and not in "must satisfy" or "a point that solves"."""
        if sign == "=" and _A_SOLUTION.search("§".join(self.gaps[: place + 1])):
            return False
        return self.moods[place] is Mood.PLAIN and bool(_MEETS.search(self.gaps[place]))

    def is_a_reminder(self, place: int) -> bool:
        """Of what a name is, as in "the sigmoid σ" and "since σ is the sigmoid"."""
        is_argued = self.moods[place] in (Mood.REASON, Mood.ASSERTED)
        return is_argued or bool(_AN_EPITHET.search(self.gaps[place]))

    def new_sequence(self, place: int) -> frozenset[str]:
        """The a of "let (aₜ) be a positive sequence"."""
        formula, after = self.inline[place], "§".join(self.gaps[place + 1 :])
        is_listed = formula[0].text in ("(", r"\{") and _ANY_SEQUENCE.match(after)
        return name_of(formula) if is_listed else frozenset()

    def explains_the_last(self, place: int) -> bool:
        return bool(_BECAUSE.match(self.gaps[place]))

    def is_called_an_equation(self, place: int) -> bool:
        return bool(_AN_EQUATION.search(self.gaps[place]))

    def is_being_solved(self, place: int) -> bool:
        """Then the first row of a display is supposed, and each other follows from it."""
        is_open = self.moods[place] in (Mood.PLAIN, Mood.CHOSEN, Mood.ASSERTED)
        return is_open and bool(_SOLVING.search("§".join(self.gaps[: place + 1])))

    def is_set_to_zero(self, place: int) -> bool:
        return bool(_SET_TO_ZERO.search(self.gaps[place]))

    def is_approximate(self, chain: Tokens) -> bool:
        """Then its = may stand for ≈, and to take it at its word would force a special case."""
        has_the_sign = any(token.text == r"\approx" for token in chain)
        return has_the_sign or any(map(_APPROXIMATION.search, self.gaps))

    def is_of_each_term(self, place: int) -> bool:
        return bool(_EACH.search(self.gaps[place]))

    def defines_by_a_triple_bar(self, formula: Tokens, place: int) -> bool:
        """As "where c ≡ a + b" does, and a congruence does not."""
        is_giving = self.moods[place] in (Mood.INTRODUCED, Mood.ATTACHED)
        if not is_giving or signs_of(formula) != [r"\equiv"]:
            return False
        sentence = " ".join([*self.gaps, *map(written, (formula, *self.inline))])
        value = formulas.value_in(formulas.with_a_defining_sign(formula))
        is_long = value is not None and len(value.body) > 2 and bool(name_of(value.body))
        may_be_modular = Topic.CONGRUENCES in self.heard(place) or _A_MODULUS.search(
            written(formula)
        )
        return is_long and not (may_be_modular or _CONGRUENCE.search(sentence))

    def heard(self, place: int) -> Mapping[str, Said]:
        """What the text has said of names and topics, where a relation stands."""
        surroundings = self._surroundings[place]
        return surroundings.said if surroundings else {}

    def is_one_term(self, place: int) -> bool:
        """As in "some a_k > 0" and "let a_k be the largest"."""
        return bool(_ONE_TERM.search(self.gaps[place]) or _AN_EXTREME.match(self.gaps[place + 1]))


def _with_plain_consequences(utterance: Utterance) -> str:
    """After "let y = 2x", "so that" brings a consequence. After "fix y", it brings a demand."""
    gaps = list(utterance.gaps)
    for place, mark in enumerate(utterance.marks, 1):
        if _SO_THAT.match(gaps[place]) and (isinstance(mark, Display) or formulas.value_in(mark)):
            gaps[place] = _SO_THAT.sub(r"\1so", gaps[place])
    return replace(utterance, gaps=gaps).text
