"""The course of an argument: where a case, a direction or a supposed absurdity begins and ends."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from theory.documents.context import formulas
from theory.documents.context.entries import Entry, Life
from theory.documents.context.hearing import Setting
from theory.documents.context.utterances import Utterance
from theory.documents.context.wording import SUPPOSES
from theory.documents.prose.cases import joins_the_cases, opens_a_case, opens_an_example
from theory.documents.prose.moods import Mood

_AN_EXAMPLE = re.compile(
    r"\b(suppose|assume|take|let|consider|say|set)\b.{0,20}\bfor (example|instance)|"
    r"\b(special|trivial|simplest|extreme) case|\bto illustrate|\b(can|could) (choose|take|pick) §|"
    r"\b(setting|taking|letting|choosing|choice) §.{0,30}\b(recovers?|reduces to)\b",
    re.IGNORECASE,
)
_GOES_ON = re.compile(
    r"\W*(?!.*\b(any|every|all|general) (?!(\w+ ){0,2}§|point))"
    r"(then|so|hence|thus|therefore|here|this|its?|¶|"
    r"(in|for|with) (this|that)|we (then|get|obtain|find)|substituting|plugging|similarly)\b",
    re.IGNORECASE,
)
_A_HEADING = re.compile(r"\W*(case ([0-9]+|[ivx]+|[a-d])\b|\(([ivx]+|[a-d])\))", re.IGNORECASE)
_A_TITLE = re.compile(
    r"(?!(We|It|This|The|Step|Part)\b)([A-Z][\w-]*)(?: [\w-]+){0,3} (\w{3,})[.:]+"
)
_SUPPOSES_ANEW = re.compile(
    r"\W*((now|next|finally),? )?(suppose|assume)(?! (also|further|in))", re.I
)
_FOR_GOOD = re.compile(r"without (any )?loss|w\.?l\.?o\.?g|may assume|throughout|from now", re.I)
_OTHERWISE = re.compile(
    r"\W*(otherwise|else|if not)\b(?!.*\b(trivial\w*|nothing|done|clear|obvious|replace|swap)\b)|"
    r".*\b(general case|(remove|drop|lift) (this|the) (assumption|restriction))",
    re.IGNORECASE,
)
_CONVERSELY = re.compile(
    r".{0,30}\b(converse(ly)?\b|(other|reverse|opposite) (direction|implication))", re.IGNORECASE
)
_ARROWS = (r"\Leftarrow", r"\Longleftarrow", r"\impliedby", r"\Rightarrow", r"\implies")
_INDUCTION = re.compile(r"\binduct(ion|ive)", re.IGNORECASE)
_ITS_HYPOTHESIS = re.compile(
    r"\b(assume|suppose)( now)?( that)? (it|this|the (claim|statement|result|formula|assertion))\b"
    r".{0,20}\b(for|up to)\b|\binduct\w+ (step|hypothesis)",
    re.IGNORECASE,
)
ABSURD = re.compile(r"contradict|absurd|\b(suppose|assume) (not|otherwise)|contrary", re.IGNORECASE)
_IMPOSSIBLE = re.compile(r"contradict|absurd|\b(this|that|which) is impossible", re.IGNORECASE)
_REACH = 40  # sentences, after which a supposition is no longer taken for one case
_JUST_BEFORE = 4  # sentences

EndTest = Callable[[Entry], bool]


def is_by_induction(text: str) -> bool:
    return bool(_INDUCTION.search(text) or _ITS_HYPOTHESIS.search(text))


@dataclass
class Course:
    """Of one part. Its numbers are those of sentences, and 0 stands for none."""

    is_a_proof: bool = False
    is_one_case: bool = False  # to the end of the paragraph
    is_inductive: bool = False
    _heading: int = 0  # "Case 1"
    _title: tuple[frozenset[str], int] = (frozenset(), 0)  # the ends of "Small step sizes."
    _first: int = 0  # that supposed anything
    _last: int = 0  # that did so, unless an "if" has come since
    _subjects: frozenset[str] = frozenset()  # of that
    _absurdity: int = 0  # "suppose not"
    _example: int = 0  # "for example"
    _is_of_a_general_name: bool = False  # that example gives one a value

    def ended_by(self, utterance: Utterance, number: int) -> list[EndTest]:
        """Tests for the entries that no longer hold once this sentence begins."""
        text, ended = utterance.text, list[EndTest]()
        if joins_the_cases(text) or (opens_a_case(text) and self.is_one_case):
            ended.append(lambda entry: entry.life is not Life.PART)
            self.leave_the_case()
        if self._is_of_a_general_name and not _GOES_ON.match(text):
            ended += self.left_example()
        is_an_example = opens_an_example(text) or bool(_AN_EXAMPLE.search(text))
        if is_an_example and not self.is_one_case:
            self._example = number
        self.is_one_case |= is_an_example or opens_a_case(text)
        if _ITS_HYPOTHESIS.search(text):
            ended.append(_is_a_base_case)
        self.is_inductive |= is_by_induction(text)
        if title := _A_TITLE.fullmatch(text):
            ends = frozenset(map(str.lower, title.groups()[1:]))
            if not ends.isdisjoint(self._title[0]):  # as those of two cases are alike
                ended.append(_since(self._title[1], number))
            self._title = ends, number
        if _A_HEADING.match(text):
            ended.append(_since(self._heading, number))
            self._heading = number
        elif _CONVERSELY.match(text) or _starts_with_an_arrow(utterance):
            ended.append(_since(self._first if self.is_a_proof else self._last, number))
            self._first = 0
        elif _OTHERWISE.match(text):
            ended.append(_since(self._last, number))
        elif _SUPPOSES_ANEW.match(text) and self._subjects & _first_subjects(utterance):
            is_recent = _since(self._last, number)
            ended.append(lambda entry: entry.is_inferred and is_recent(entry))
        return ended

    def leave_the_case(self) -> None:
        self.is_one_case, self._example, self._is_of_a_general_name = False, 0, False

    def left_example(self) -> list[EndTest]:
        """Ends the example in hand, if there is one."""
        if not (start := self._example):
            return []
        self.leave_the_case()
        return [lambda x: x.sentence >= start and x.life is not Life.PART and x.example is None]

    @property
    def is_in_an_example(self) -> bool:
        return self._example > 0

    def note_values(self, made: Sequence[Entry], setting: Setting) -> None:
        """After an example of its f, a text may go back to the general one without a word."""
        if self._example == setting.number:
            valued = frozenset[str]().union(*(x.subjects for x in made if x.definition))
            near = (x for x in setting.earlier if setting.number - x.sentence <= _JUST_BEFORE)
            general = (x for x in near if x.definition is None and x.mood.is_supposed)
            self._is_of_a_general_name = any(x.subjects & valued for x in general)

    def note(self, utterance: Utterance, moods: Sequence[Mood], number: int) -> None:
        text = utterance.text
        if SUPPOSES.search(text) and not _FOR_GOOD.search(text):
            self._first, self._last = self._first or number, number
            self._subjects = _first_subjects(utterance)
            self._absurdity = number if ABSURD.search(text) else self._absurdity
        elif Mood.CONDITION in moods[:1] or re.match(r"(If|Otherwise)\b", text):
            self._last = 0

    def is_in_an_absurdity(self, number: int) -> bool:
        return 0 < self._absurdity and number - self._absurdity <= _REACH

    def refuted_by(self, utterance: Utterance, number: int) -> int:
        """The supposition that this sentence shows to be absurd."""
        if self._absurdity == number or not _IMPOSSIBLE.search(utterance.text):
            return 0
        start = self._absurdity or self._last
        self._absurdity = self._last = 0
        return start if number - start <= _REACH else 0


def _since(start: int, now: int) -> EndTest:
    """An abbreviation may well serve the next case too."""
    is_near = start > 0 and now - start <= _REACH
    return lambda entry: is_near and entry.sentence >= start and not _is_an_abbreviation(entry)


def _is_an_abbreviation(entry: Entry) -> bool:
    return entry.mood is Mood.INTRODUCED and entry.definition is not None and not entry.picks_a_case


def _is_a_base_case(entry: Entry) -> bool:
    is_a_count = entry.picks_a_case and entry.subjects <= {*"ijkmntNT"}
    return is_a_count and not entry.is_a_hypothesis


def _starts_with_an_arrow(utterance: Utterance) -> bool:
    first = utterance.inline[0] if utterance.marks else ()
    spelt = [token.text for token in first if token.text not in "()"]
    return len(spelt) == 1 and spelt[0] in _ARROWS and not utterance.gaps[0].strip(' ("“`')


def _first_subjects(utterance: Utterance) -> frozenset[str]:
    first = utterance.inline[0] if utterance.marks else ()
    return formulas.subject_names(first) if first else frozenset()
