"""Names for a supremum or infimum that is given in words, or of a set, and so is never unfolded."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from theory.documents.prose.history import History, TextPlace
from theory.documents.prose.phrases import IS_NEW
from theory.documents.prose.pronouns import Antecedents
from theory.documents.prose.sentences import FORMULA, Sentence
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import end_of_first, is_enclosed, outermost, split, texts
from theory.documents.syntax.dependence import free_families, lone_name
from theory.documents.syntax.relations import statements_in
from theory.documents.syntax.syntax import is_capital, letters_in
from theory.documents.syntax.tokens import Kind, Tokens, written

_NOUN = r"\b(?P<noun>sup(remum|rema)?|inf(imum|ima)?|least upper bound|greatest lower bound)\b"
_ANY = re.compile(_NOUN)
_AFTER_ITS_NAME = re.compile(rf",?( [a-z]+){{0,4}} {_NOUN}")
_BEFORE_ITS_NAME = re.compile(rf"{_NOUN}([^,;]* (is|denoted|denoted by|called|equals))?,? $")
_AN_OBJECT = re.compile(r" (of|over)( [\w-]+){0,4} §")
_IN_WORDS_ALONE = re.compile(r" of (?!(the|this|these|its?|their|them)\b)")
_A_NAME = r"(\\?[a-zA-Z]+|\\\w+\{\w\})"
_ENDLESS = re.compile(
    rf"{_A_NAME}(,{_A_NAME})*"
    r"( ?\\in ?(\\mathbb\{[RNZQ]\}.*|\(.*|.*,[^()]*\))| ?(>|\\ge|<|\\ne) ?[-\w\\]+)?|"
    rf"[-\w\\]+ ?(< ?{_A_NAME} ?(<|\\le)|\\le ?{_A_NAME} ?<) ?[-\w\\]+"
)
_CONFINES = re.compile(r"\b(compact|bounded|finite)\b")
_BEFORE_A_RANGE = re.compile(r"\b(on|over|in|for|with|among)\b")
_INFINITE = re.compile(r"\binfinit[ey]\b(?![ -](seq|set|dim|ser))|not (\w+ ){0,2}finite")
_AN_INFINITY = re.compile(r"(.*=)?(\+|-|\\pm ?)?\\infty|.*\\infty ?(\]|\\\})|.*\\le ?\+?\\infty")
_UP_TO_INFINITY = re.compile(r"\\in ?[(\[].*\\infty\]$")
_PERHAPS = r"\b((may|can|might|could) (well |also )?(be|equal|take the value)|possibly|which is) "
_MAY_BE_IN_WORDS = re.compile(rf"{_PERHAPS}infinit[ey](?= ?$|[,.;)])")
_MAY_BE = re.compile(rf"{_PERHAPS}(infinit|{FORMULA})")
_IS_FINITE = re.compile(r" (is|be) (\w+ly )?finite")
_IS_SUPPOSED_FINITE = re.compile(rf"\b(suppose|assume)( that)? (the|this) {_NOUN} is finite")
_PICKS = re.compile(r"\b((take|find|choose|pick|fix)( an?y?| some)?( real)?( number)?|for every) $")
_A_CONDITION = re.compile(r"\W*(if|when|whenever|unless)\b")
_SIGNS = frozenset({r"\sup", r"\inf"})
_MOST_PARTS = 8  # formulas in the words after "supremum"


class _Extremum(NamedTuple):
    name: str  # as `_key_of` has it
    of: frozenset[str]  # likewise
    is_an_infimum: bool
    is_unconfined: bool  # of what is written out, over a range that is open or has no end


def note_extrema(
    history: History, sentence: Sentence, antecedents: Antecedents, place: TextPlace
) -> None:
    formulas = sentence.formulas
    named = [*_named_in_words(sentence, antecedents), *_named_by_formulas(sentence, antecedents)]
    for own in named:
        of = own.of - {own.name}
        rises = any(history.last(x).said.tends_to_infinity for x in of)
        may_be_infinite = own.is_unconfined or (rises and not own.is_an_infimum)
        of_all = (own.name, *sorted(of))
        history.mark(own.name, place, extremum_of=of_all, may_be_infinite=may_be_infinite)
    if _speaks_of_infinity(sentence):
        for family in map(_key_of, next(antecedents.names_before(sentence, len(formulas)))):
            if of_all := history.last(family).said.extremum_of:
                history.mark(family, place, extremum_of=of_all, may_be_infinite=True)
    for family in filter(None, map(_key_of, _that_may_be_infinite(sentence, antecedents))):
        of_all = history.last(family).said.extremum_of or (family,)
        history.mark(family, place, extremum_of=of_all, may_be_infinite=True)
    names = {own.name for own in named}
    for i, formula in enumerate(formulas):
        if (family := _key_of(formula)) and history.last(family).said.extremum_of:
            if (_is_new(sentence, i) and family not in names) or _is_called_finite(sentence, i):
                history.mark(family, place, extremum_of=(), may_be_infinite=False)


def _is_new(sentence: Sentence, place: int) -> bool:
    """One that gets a value, or may be infinite, is not known to be a number for that."""
    formula = sentence.formulas[place]
    is_picked = _PICKS.search(sentence.before(place).lower()) is not None
    is_valued = not {"=", *words.DEFINING}.isdisjoint(texts(formula))
    is_new = IS_NEW.match(sentence.after(place)) is not None or (is_picked and not is_valued)
    return is_new and not (_UP_TO_INFINITY.search(written(formula)) or sentence.says(_MAY_BE))


def _that_may_be_infinite(sentence: Sentence, antecedents: Antecedents) -> Iterator[Tokens]:
    """Whatever they name."""
    for i, formula in enumerate(sentence.formulas):
        if texts(formula[-2:]) == [r"\infty", "]"] and _UP_TO_INFINITY.search(written(formula)):
            yield formula
        elif texts(formula[-1:]) == [r"\infty"] and len(formula) <= 2:
            if _MAY_BE.search(f"{sentence.gaps[i]}{FORMULA}"):
                yield from next(antecedents.names_before(sentence, i))[:1]
    yield from antecedents.meant_by(_MAY_BE_IN_WORDS, sentence)


def _key_of(formula: Tokens) -> str:
    """The family of its subject, if that is a name. The supremum f* is not the f that it is of."""
    if (name := lone_name(subject := split(formula, words.ALL_RELATIONS)[0])) is None:
        return ""
    is_raised = any(subject[i].text == "^" for i in outermost(subject))
    return f"{subject[0].text}^" if is_raised else name[0]


def is_endless(range_: Tokens) -> bool:
    """Or open, so that a formula may have a pole at its end."""
    return _ENDLESS.fullmatch(written(range_)) is not None


def _named_in_words(sentence: Sentence, antecedents: Antecedents) -> Iterator[_Extremum]:
    for i, formula in enumerate(sentence.formulas if sentence.says(_ANY) else ()):
        after, before = sentence.after(i).lower(), sentence.before(i).lower()
        if found := _AFTER_ITS_NAME.match(after):
            noun, words_on, first = found["noun"], after[found.end() :], i + 1
        elif found := _BEFORE_ITS_NAME.search(before):
            noun, words_on = found["noun"], f"{before[found.end('noun') :]}{FORMULA}{after}"
            first = i - found[0].count(FORMULA)
        if found is None or not (name := _key_of(formula)):
            continue
        if before.endswith(", ") and first <= i and not words.ORDERS.isdisjoint(texts(formula)):
            continue  # "As x is the supremum, y ≤ x"
        places = [k for k in range(first, len(sentence.formulas))[:_MOST_PARTS] if k != i]
        ranges = [
            sentence.formulas[k] for k in places[1:] if _BEFORE_A_RANGE.search(sentence.gaps[k])
        ]
        if has_an_object := bool(places and _AN_OBJECT.match(words_on)):
            bodies = [sentence.formulas[places[0]]]
        else:
            earlier = next(antecedents.names_before(sentence, first))
            bodies = [] if _IN_WORDS_ALONE.match(words_on) else [*earlier]
        bodies = [split(own, words.ALL_RELATIONS)[0] for own in bodies if own is not formula]
        is_confined = sentence.says(_CONFINES) or any(map(_confines, ranges))
        known = _known_at(sentence, i, antecedents)
        yield _Extremum(
            name,
            frozenset(x for own in (*bodies, *ranges) for x in free_families(own)),
            noun.startswith(("inf", "greatest")),
            (not has_an_object and "unbounded" in words_on)
            or (not is_confined and any(_is_unconfined(own, known) for own in bodies)),
        )


def _named_by_formulas(sentence: Sentence, antecedents: Antecedents) -> Iterator[_Extremum]:
    for i, formula in enumerate(sentence.formulas):
        if not _SIGNS.isdisjoint(texts(formula)) and not sentence.says(_IS_SUPPOSED_FINITE):
            known = _known_at(sentence, i, antecedents)
            yield from (x for own in statements_in(formula) for x in _of_sets(own, known))


def _known_at(sentence: Sentence, place: int, antecedents: Antecedents) -> list[Tokens]:
    return [*sentence.around(place)[0].formulas, *antecedents.formulas]


def _of_sets(statement: Tokens, known: Sequence[Tokens]) -> Iterator[_Extremum]:
    """As in M = sup S and M = sup{…}. The other formulas may say what S is."""
    _, *values = split(statement, ("=", *words.DEFINING))
    if not values or not (name := _key_of(statement)):
        return
    for value in values:
        for i in (i for i, token in enumerate(value) if token.text in _SIGNS):
            if (rest := value[i + 1 :]) and rest[0].text != "_":
                body = rest[: (end_of_first(rest) or len(rest)) + 1]
                of = frozenset(free_families(body))
                yield _Extremum(name, of, value[i].text == r"\inf", _is_unconfined(body, known))


def _confines(range_: Tokens) -> bool:
    text = written(range_)
    return not (text.startswith(("(", r"\mathbb")) or text.endswith(")")) and (
        is_capital(text) or not is_endless(range_)
    )


def _is_unconfined(body: Tokens, known: Sequence[Tokens]) -> bool:
    """Nothing unsaid, such as a bound on a function that has no formula, can make it finite."""
    values = {
        name[0]: sides[1]
        for sides in (split(own, ("=", *words.DEFINING)) for own in known[::-1])
        if sides[1:] and (name := lone_name(sides[0]))
    }
    if (name := lone_name(body)) is not None:
        if name[0] not in values:
            return name[0].startswith(r"\mathbb")
        body = values[name[0]]
    if is_enclosed(body, r"\{"):
        member, *conditions = split(body[1:-1], (":", r"\mid", "|"))
        if not conditions or not is_endless(conditions[-1]):
            return False
        body = member
    moving = (
        token.text + after.text.strip("(")
        for token, after in pairwise(body)
        if token.kind is Kind.LETTER and after.text in ("(", "_")
    )
    return bool(letters_in(body)) and all(own in values for own in moving)


def _speaks_of_infinity(sentence: Sentence) -> bool:
    """As a value, and not as a limit or as the open end of a range."""
    text = sentence.lowered
    values = (x for x in sentence.formulas if r"\infty" in texts(x))
    is_spoken_of = _INFINITE.search(text) or any(_AN_INFINITY.fullmatch(written(x)) for x in values)
    return bool(is_spoken_of) and not _A_CONDITION.match(text)


def _is_called_finite(sentence: Sentence, place: int) -> bool:
    if _A_CONDITION.match(sentence.lowered):
        return False
    is_below = re.search(r"<\+?\\infty$", written(sentence.formulas[place]))
    return bool(is_below or _IS_FINITE.match(sentence.after(place)))
