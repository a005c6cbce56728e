"""How a sentence puts each of its formulas forward: as a supposition, a claim, a goal and so on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from theory.documents.prose.sentences import DISPLAY, FORMULA
from theory.documents.prose.vouching import (
    FINDS,
    UNSURE_FINDING,
    is_denied_afterwards,
    opens_an_unknown_report,
)


class Mood(Enum):
    PLAIN = auto()  # no word says
    INTRODUCED = auto()  # "let": its names start anew
    CHOSEN = auto()  # "choose": a value for a name that was arbitrary
    ASSUMED = auto()
    ATTACHED = auto()  # "where", "with"
    WITNESSED = auto()  # "there is"
    CONDITION = auto()  # "if"
    GENERAL = auto()  # "for all"
    ASSERTED = auto()
    REASON = auto()  # "since"
    GOAL = auto()
    MENTIONED = auto()  # denied, doubted or only spoken of

    @property
    def is_stated(self) -> bool:
        return self in (Mood.PLAIN, Mood.ASSERTED)

    @property
    def is_supposed(self) -> bool:
        return self in (Mood.INTRODUCED, Mood.CHOSEN, Mood.ASSUMED, Mood.ATTACHED, Mood.WITNESSED)

    @property
    def is_conditional(self) -> bool:
        return self in (Mood.CONDITION, Mood.GENERAL)


class Cue(NamedTuple):
    mood: Mood | None  # None for words that only look like a cue
    is_main: bool  # it holds to the end of the sentence, rather than of its clause
    phrases: str


_TAKES_BACK = (  # a word within "we … have"
    r"(not|cannot|never|no|might|could|would|should|hope|expect|want|wish|need|usually|typically|"
    r"often|sometimes|n?either)"
)
# The first that matches at a place wins. Words of other languages may stand in any row.
GRAMMAR = (
    Cue(
        Mood.MENTIONED,
        False,
        r"the (set|number|collection|fraction|class|family) of( [\w§-]+){1,3} "
        r"(with|such that|satisfying|for which|where)|"
        r"(?<!on the )(probability|event|chance) that|e\.g\.,?(?= ?§)|from(?= § (up )?to §)",
    ),
    Cue(
        None,
        False,
        r"without (any )?loss|not (only|surprisingly)|"
        rf"not (too |so |very )?(hard|difficult)(?= to ({FINDS}|show|check|verify|prove))|"
        r"not (exceed|depend|contain|involv|vanish|increas|decreas|ly|belong)ing|"
        r"(?<!is )(?<!are )(?<!am )(?<!was )not \w+ing(?=[,:;])|"
        r"((?<=\ba )|(?<=\bbe )|(?<=\bbut )|(?<=\band )|(?<=, )|(?<=\())"
        r"not necessarily(?! (th|true|§|¶))|"
        r"not (all(?= (zero|equal|of (them|which|§)|§))|too (large|small|big|far|close|many))|"
        r"no (matter|more|less|loss|\w+er than)|that is to say|with (\w+ )?probability|"
        r"in (the worst|either|any|every|each) case|"
        r"for (example|instance|simplicity|brevity|convenience|short|now|clarity)|let(['’]s| us)|"
        r"solv\w+ for|with respect to|"
        r"(a|the|this|any|finite|convex|compact|training|open) sets?|sets? of|"
        r"as (well|follows|before|above|usual|desired|required|claimed)|given by|so far|"
        r"(tak\w+) (values|the value|into account|part|place)|(or|nor) (equivalently|equal)|"
        r"(divid|multipl|denot|defin|bound)\w+ by|in (this|that) case",
    ),
    Cue(
        Mood.REASON,
        False,
        r"under (assumption|condition)s?(?! that| §)|"
        r"tak(e|ing) (the )?(square roots?|log\w*|expectations?|limits?|norms?|derivatives?)|"
        r"(substitut|plug)\w* (this|these|it|back)",
    ),
    Cue(Mood.GOAL, False, r"(in order |^)to (get|obtain|have)|^step \d+:(?= §\.$)"),
    Cue(
        Mood.MENTIONED,
        True,
        r"if and only if|iff|only if|(is |are )?equivalent to|if(?= \w+ (were|was)n?)|whether|"
        r"not|\w+n['’]t|cannot|never|neither|nor|unless|except|instead of|rather than|either|"
        r"no longer|drop|false|wrong|fails?|would|nothing(?! (but|to|else|more|other))|nobody|"
        r"(doubt(ful)?|unclear|untrue|impossible|deny)(?= that)|"
        r"might|could|hope|expect|guess|conjecture|suggests?|"
        r"(un)?likely|approximately|roughly|ideally|naively|tempting|"
        r"(may|can) (happen|occur)|possible that|typically|usually|often|sometimes|"
        r"(relax|remov|weaken|avoid|dropp?|lift|dispens\w+ with)\w* (the|this|our|any?)"
        r"( [\w-]+){0,3} (assumption|condition|requirement|restriction|hypothesis)|"
        r"(prior|previous|earlier|existing) works?|common (mistake|error)|incorrectly|erroneously|"
        r"(^in it (is|was)|they|authors) (assume|suppose)d?|"
        r"^(asymptotically|ignoring|neglecting|heuristically)|one of the following|are equivalent|"
        r"(following|below)( \w+)? (events|criteri\w+|possibilities)|"
        r"(believe|suspect|speculate|hypothesi[sz]e|think|thought|seem|appear|plausible)[sd]?"
        r"(?= that| §)|(?<!we )claim(s|ed)(?= that)|wrongly|mistakenly|"
        r"(na[iï]ve|careless|hasty|unwary)(?= \w+ (conclude|deduce|assume|infer)s?\b)|"
        r"(perhaps|maybe|presumably|hopefully|probably|possibly|supposedly)(?=,? (§|¶|we|then))|"
        r"(avoid\w*|refrain\w* from) (assum|suppos|requir|impos)ing|"
        r"(et al[^a-z§¶]*|papers|works|analyses|studies|approaches|^(?!let|fix|now)\w+ and \w+) "
        r"assume[sd]?|"
        r"(unknown|unclear|ask|wonder) if|(null|alternative)( hypothesis)? is|"
        r"(we|to) test(?= the|( whether| if)? §)|"
        r"none of|(?<!a )(?<!first )few(?= \w+ ha)",
    ),
    Cue(
        Mood.MENTIONED,
        False,
        r"there is no|no|without|unlike|until|such as|(runs?|loops?|repeats?|continues?) while|"
        r"consider the (\w+ )?(inequality|identity|bound|estimate)|"
        rf"(we )?call an? [\w -]{{1,30}} with|{UNSURE_FINDING}",
    ),
    Cue(
        Mood.GOAL,
        True,
        r"(we|to|will|shall|must|now|first|next|then|us|['’]s) "
        r"(show|prove|verify|establish|check|argue|demonstrate)|"
        r"(by|with|to|towards?) (showing|proving|verifying|establishing)|to be (shown|prove[dn])|"
        r"(claim|task|(desired|required|claimed) \w+) is|(problem|claim) reduces to|"
        r"(strategy|plan)( \w+)? (is|will be)|(we )?should (have|satisfy|hold)|"
        r"^(show|prove|verify|check)|claim that|we claim|wants?|wish|needs?|suffices|"
        r"(enough|sufficient) to|remains to|goal|aim|objective is|requires?|to (ensure|guarantee)|"
        r"montrons|montrer|zeigen?|demostrar",
    ),
    Cue(Mood.WITNESSED, True, r"there (is|are|exists?|(must|would) (be|exist))|(can|may) find"),
    Cue(Mood.WITNESSED, False, r"for some|for an? (suitable|certain)"),
    Cue(
        Mood.ASSERTED,
        True,
        r"then|hence|thus|therefore|consequently|so(?! that)|whence|gives?|yields?|impl(y|ies)|"
        rf"(we|one|you|and|to) ((?!{_TAKES_BACK} )\w+ ){{0,2}}?{FINDS}|"
        r"follows|shows|becomes|leads to|"
        r"which (ensures|guarantees)|in which case|(can|may) write|rewrite|"
        r"(and|we) (rearrang|expand|simplify)\w*|and apply\w*|"
        r"(note|notice|observe) that|clearly|simplifies|reduces|means|tells us|"
        r"alors|donc|dann|also gilt|entonces|allora|então|тогда",
    ),
    Cue(
        Mood.INTRODUCED,
        True,
        r"let|fix|consider|defin(e|es|ed)|denot(e|es|ed)|write|put|call|introduce|"
        r"soi(en)?t|posons|sei(en)?|sean?|sia(no)?|sejam?|пусть",
    ),
    Cue(Mood.CHOSEN, True, r"set|choose|pick|take|replace|substitute|plug|solve"),
    Cue(
        Mood.ASSUMED,
        True,
        r"suppose|assume|assumed|assumption that|say|ask (of|that)|impose|"
        r"supposons|angenommen|supongamos|предположим",
    ),
    Cue(Mood.INTRODUCED, False, r"letting|defining|denoting|writing|putting|fixing|given"),
    Cue(
        Mood.CHOSEN,
        False,
        r"setting|replacing|choosing|picking|taking|substituting|plugging|choice",
    ),
    Cue(Mood.ASSUMED, False, r"assuming|supposing|under"),
    Cue(Mood.ATTACHED, False, r"where|with|here|où|avec|wobei|mit|donde|где"),
    Cue(
        Mood.CONDITION,
        False,
        r"if|when|whenever|provided|as (long|soon) as|once|case|on the event|subject to|"
        r"si|lorsque|wenn|если",
    ),
    Cue(Mood.GENERAL, False, r"for|pour|für|para|для"),
    Cue(
        Mood.REASON,
        False,
        r"since|because|using|uses?|used|by|recall(ing)?|noting|fact that|due to|puisque|weil",
    ),
)
_UNSPACED = {  # scripts with no space between words
    Mood.INTRODUCED: "设|設|令|记",
    Mood.ASSUMED: "假设|假定",
    Mood.ASSERTED: "则|因此|所以|于是",
    Mood.CONDITION: "若|如果|当",
    Mood.MENTIONED: "不|非",
}
_CUES = [*GRAMMAR, *(Cue(m, m is not Mood.CONDITION, text) for m, text in _UNSPACED.items())]
_GROUPS = [f"(?P<c{i}>{cue.phrases})" for i, cue in enumerate(_CUES)]
_LEXEME = re.compile(
    "|".join(
        [
            rf"(?<![\w-])(?:{'|'.join(_GROUPS[: len(GRAMMAR)])})(?![\w-])",
            *_GROUPS[len(GRAMMAR) :],
            rf"[{FORMULA}{DISPLAY},;()]|\bthat\b",
        ]
    )
)
_MARK = f"[{FORMULA}{DISPLAY}]"
_RESTRICTS = re.compile(
    r"\b(such that|so that|s\.t\.|satisf\w+|for which|solv\w+|(solution|root)s? (of|to))"
    r"( the \w+)?[ ,:]*$"
)
_VERB = re.compile(r"\b(is|are|has|have|can|may|will|equals?|satisfies|reads|holds)\b")
_DENIED = re.compile(r"(\bif not|(not (true|the case)|false) that) $")
_LEFT_OPEN = re.compile(
    r",? (which )?(would|might|is equivalent|iff|if and only|"
    rf"only (if|when)|\(resp|or (\w+ )?{_MARK})"
)
_ALTERNATIVE = re.compile(rf"{_MARK},? (or|resp\.?|respectively|vs\.?) (\w+ )?$")
_LOOSELY = re.compile(
    r",? \(?(up to|mod|modulo|in (distribution|law|expectation|probability|the limit)|"
    r"to \w+ order|on average|squared|cubed|outside|elsewhere|on(?= $)|near|locally|"
    r"on the (interval|set|boundary))\b"
)
_A_PLACE = re.compile(
    r"\b(at|on|near|along|corresponds? to|"
    r"the (region|regime|interval|range|limit|event|condition|assumption|hypothesis)) $"
)
_A_NEW_VERB = re.compile(rf"{_VERB.pattern}|\b(satisfy|achieves?|attains?|obeys?|converges?)\b")
_ENDS_THE_SENTENCE = re.compile(rf" (holds|follows|for|where|with)\b(?!.*(,|then|we |{DISPLAY}))")
_GOES_ON_ASSUMING = re.compile(r"(^|\bthat\b.*) we have$")
_AN_EXAMPLE = re.compile(r" ?(e\.g|for (example|instance)|such as|resp|or\b)")
_IN_AN_EXAMPLE = re.compile(rf"\({_AN_EXAMPLE.pattern}[^()]*$")
_NAMES_ONE_AND_ANOTHER = re.compile(rf"\b(write|use) {FORMULA} for the [\w -]+ and $", re.I)
_A_NEW_CLAIM = re.compile(rf"; ({DISPLAY}|{FORMULA} holds)")
_LONGEST_PHRASE = 5  # words between a cue such as "for" and a formula that it governs


@dataclass
class _Clause:
    mood: Mood
    end: int  # of its cue, or of its last formula
    cue: str = ""
    has_a_formula: bool = False


@dataclass
class _State:
    main: _Clause
    inner: list[_Clause] = field(default_factory=list)

    def enter(self, cue: Cue, clause: _Clause, since: str) -> None:
        """`since` has the words from the last formula or cue of the main clause to this cue."""
        is_doubted = self.main.mood in (Mood.MENTIONED, Mood.GOAL)
        is_in_a_condition = any(own.mood in (Mood.CONDITION, Mood.MENTIONED) for own in self.inner)
        is_existence = clause.mood is Mood.WITNESSED
        if not cue.is_main:
            self.inner.append(clause)
        elif clause.mood.is_supposed and is_in_a_condition and not self.inner[-1].has_a_formula:
            self.inner[-1].end = clause.end  # "if we set"
        elif is_existence and (is_in_a_condition or self.main.mood is Mood.ASSUMED):
            pass  # "suppose that there is"
        elif self.inner and clause.mood is Mood.MENTIONED:
            self.inner.append(clause)
        elif (
            self.main.mood is Mood.ASSUMED
            and clause.mood is Mood.ASSERTED
            and (_GOES_ON_ASSUMING.search(since))
        ):
            self.inner = []
        elif not is_doubted:
            self.main, self.inner = clause, []


def moods_in(sentence: str, opening: Mood = Mood.PLAIN) -> list[Mood]:
    """One for each mark. An item of a list opens in the mood of the words that lead to the list."""
    text = sentence.lower().replace("，", ",").strip()
    moods = _kept_moods(text, opening)
    if text.endswith("?"):
        return [own if own.is_supposed or own.is_conditional else Mood.MENTIONED for own in moods]
    return list(moods)


@lru_cache(8192)
def _kept_moods(text: str, opening: Mood) -> tuple[Mood, ...]:
    return tuple(_moods(text, opening))


def names_a_place(before: str, after: str) -> bool:
    """Whether a relation between these words only says where something holds: "at x = y"."""
    return _A_PLACE.search(before[-30:].lower()) is not None or after.startswith(" implies")


def is_meant_loosely(after: str) -> bool:
    """Whether the words after a relation take back some of it, as "up to a constant" does."""
    return _LOOSELY.match(after) is not None


def closing_mood(sentence: str) -> Mood:
    """That of a formula which would end the sentence."""
    return moods_in(sentence.rstrip(" :.") + f" {FORMULA}")[-1]


def is_doubtful(sentence: str) -> bool:
    """Whether it has words of denial, or of a goal."""
    cues = (found.lastgroup for found in _LEXEME.finditer(sentence.lower()))
    return any(_CUES[int(cue[1:])].mood in (Mood.MENTIONED, Mood.GOAL) for cue in cues if cue)


def _moods(text: str, opening: Mood) -> Iterator[Mood]:
    state, outer = _State(_Clause(opening, 0)), list[_State]()
    for found in _LEXEME.finditer(text):
        if found.lastgroup is not None:
            yield from (Mood.MENTIONED for mark in found[0] if mark in (FORMULA, DISPLAY))
            if (cue := _CUES[int(found.lastgroup[1:])]).mood is not None:
                clause = _Clause(cue.mood, found.end(), found[0])
                state.enter(cue, clause, text[state.main.end : found.end()])
        elif found[0] == "that":
            is_stated = state.main.mood.is_stated and not state.inner
            if is_stated and opens_an_unknown_report(found):
                state.main = _Clause(Mood.MENTIONED, found.end())
        elif found[0] == "(":
            outer.append(state)
            state = _State(_Clause(_in_brackets(text[found.end() :], state), found.end()))
        elif found[0] == ")":
            state = outer.pop() if outer else state
        elif found[0] == ";":
            is_kept = state.main.mood.is_supposed and not _A_NEW_CLAIM.match(text, found.start())
            state = _State(state.main if is_kept else _Clause(Mood.PLAIN, found.end()))
        elif found[0] == ",":
            _pause(state, text[found.end() :])
        else:
            clause = _governing(state, text[: found.start()], is_display=found[0] == DISPLAY)
            clause.has_a_formula, clause.end = True, found.end()
            yield _among_its_neighbours(clause.mood, found)


def _among_its_neighbours(mood: Mood, mark: re.Match[str]) -> Mood:
    """The words right beside a formula can overrule the mood of its clause."""
    text, is_inline = mark.string, mark[0] == FORMULA
    before = text[max(0, mark.start() - 30) : mark.start()]
    is_an_alternative = _ALTERNATIVE.search(before) or (is_inline and before.endswith(" or "))
    is_an_example = "(" in text and _IN_AN_EXAMPLE.search(text, 0, mark.start())
    is_denied = _DENIED.search(before) or is_denied_afterwards(mark)
    if is_an_alternative or is_an_example or is_denied or _LEFT_OPEN.match(text, mark.end()):
        return Mood.MENTIONED
    return mood


def _in_brackets(rest: str, state: _State) -> Mood:
    is_doubted = state.main.mood in (Mood.MENTIONED, Mood.GOAL)
    return Mood.MENTIONED if _AN_EXAMPLE.match(rest) or is_doubted else Mood.PLAIN


def _pause(state: _State, rest: str) -> None:
    """A comma ends a clause, unless a list of formulas goes on before the main clause starts."""
    if not state.inner:
        return
    is_leading = state.main.mood is Mood.PLAIN and not state.main.has_a_formula
    listed = re.match(rf"( and)? {FORMULA}(,?( and)? {FORMULA})*", rest)
    if listed and state.inner[-1].has_a_formula:
        after = rest[listed.end() :]
        is_continued = re.match(rf",? ?(\w|{DISPLAY})", after) and not _ENDS_THE_SENTENCE.match(
            after
        )
        if not is_leading or is_continued or listed[1]:
            return
    if re.match(r" and (?!for|if|when)", rest) and state.inner[-1].mood is Mood.ATTACHED:
        return
    if state.inner[-1].cue == "unlike" and re.match(r" (where|which|who)\b", rest):
        return
    first = state.inner[0]
    is_pending = first.mood is Mood.CONDITION and not first.has_a_formula and state.inner[1:]
    state.inner = [first] if is_pending else []
    if is_leading and not is_pending and first.mood is not Mood.ATTACHED:
        state.main = _Clause(Mood.ASSERTED, first.end)


def _governing(state: _State, before: str, *, is_display: bool) -> _Clause:
    while state.inner:
        clause = state.inner[-1]
        phrase = before[clause.end :]
        is_short = len(phrase.split()) <= _LONGEST_PHRASE and not _VERB.search(phrase)
        is_restricting = _RESTRICTS.search(phrase) is not None
        if _is_left_behind(clause, before):
            pass
        elif clause.mood in (Mood.CONDITION, Mood.MENTIONED) or is_restricting:
            is_over = is_display and clause.has_a_formula and not is_restricting
            if is_restricting and clause.mood in (Mood.INTRODUCED, Mood.CHOSEN, Mood.ATTACHED):
                clause.mood = Mood.ASSUMED
            if not (is_over and not re.search(r"\band\b", phrase)):
                return _inherited(state, clause)
        elif clause.mood is Mood.GENERAL or clause.mood is Mood.WITNESSED:
            if is_short and not is_display:
                return _inherited(state, clause)
        elif (is_short and not (is_display and clause.has_a_formula and "and" not in phrase)) or (
            clause.mood is Mood.ATTACHED and not is_display
        ):
            return _inherited(state, clause)
        state.inner.pop()
    main = state.main
    if main.mood.is_supposed and main.mood is not Mood.WITNESSED:
        if _RESTRICTS.search(before[main.end :]):
            state.main = _Clause(Mood.ASSUMED, main.end)
    return state.main


def _is_left_behind(clause: _Clause, before: str) -> bool:
    """As in "a point with x > 0 satisfies" and "for all x the bound"."""
    phrase = before[clause.end :]
    if clause.cue == "with":
        return _A_NEW_VERB.search(re.split(r"\b(?:that|which)\b", phrase)[0]) is not None
    is_over = clause.has_a_formula or _NAMES_ONE_AND_ANOTHER.search(before) is not None
    return clause.mood is Mood.GENERAL and is_over and phrase.startswith(" the ")


def _inherited(state: _State, clause: _Clause) -> _Clause:
    """What is attached to a condition is part of it, and nothing is supposed in a denial."""
    if state.main.mood is Mood.MENTIONED and not clause.mood.is_conditional:
        return state.main
    outer = [own for own in state.inner[:-1] if own.mood in (Mood.CONDITION, Mood.MENTIONED)]
    return outer[-1] if outer and clause.mood is not Mood.GENERAL else clause
