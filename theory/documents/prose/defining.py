"""Where the text's own := gives a name a value, and where the name loses it again."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from theory.documents.comments import Comment
from theory.documents.prose.cases import leads_to_an_example
from theory.documents.prose.sentences import FORMULA, Sentence
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import is_enclosed, subject_side, texts
from theory.documents.syntax.chains import Chain, Layout, Role, is_range
from theory.documents.syntax.definitions import Definition, definition
from theory.documents.syntax.relations import statements_in
from theory.documents.syntax.survey import sketches
from theory.documents.syntax.syntax import Shape, letters_in
from theory.documents.syntax.tokens import Tokens, Unreadable, written

_IN_A_CASE = re.compile(r"\b(if|when|whenever|otherwise|else|unless|either)\b", re.IGNORECASE)
_GOES_ON = re.compile(r" *(§|[-+] §|\(?(or|resp\.|respectively) §|times\b|plus\b|minus\b)")
_IN_PART = re.compile(
    r"\bfor ((all |any )?((non-?)?(positive|negative|zero)|even|odd) §|example|instance)", re.I
)
_ON_A_RANGE = re.compile(r"\b(for|on|where|with)( \w+){0,2} $", re.IGNORECASE)
_INTRODUCES = re.compile(
    r"\b(let|fix|for|any|every|each|all|some|arbitrary|choose|pick|suppose|denote by|given|"
    r"replac\w+)"
    r"( [\w-]+){0,4}( §(,? and|,))* $",
    re.IGNORECASE,
)
_RECALLS = re.compile(r"\b(since|because|(note|recall|observe) that) $", re.I)
_RESETS = re.compile(r"\b(let|set|put|take|choos\w+|now|instead|redefin\w+|suppos\w+)\b", re.I)
_OVERRULES = re.compile(r"\b(instead|from now on|redefin\w+|now (let|set|put|take))\b", re.I)


def _definitions_in(chain: Chain, signs: Sequence[str] = words.DEFINING) -> Iterator[Definition]:
    own, sides = [chain.tokens[i] for i in chain.signs], chain.sides
    for sign, left, right in zip(own, sides, sides[1:], strict=False):
        subject, body = (right, left) if sign.text == "=:" else (left, right)
        with suppress(Unreadable):
            if sign.text in signs and subject:
                yield definition(subject, sign, body, declared=False)


def _restricts(condition: Tokens, new: Definition) -> bool:
    """Whether it leaves out some of the arguments or indices."""
    is_whole = re.search(r"\\in\\mathbb\{[RN]\}(\^\S+)?$|\\dots|\\in\[\w\]$", written(condition))
    is_related = not words.ALL_RELATIONS.isdisjoint(texts(condition))
    if new.parameters and not is_related and is_enclosed(condition, "(", "["):
        return True  # an interval
    own = letters_in(new.subject.tokens[1:])
    return is_related and not is_whole and not own.isdisjoint(letters_in(condition))


def _letting(new: Definition, *, is_partial: bool) -> Comment:
    return Comment(
        "let", new.sign, definitions=[replace(new, is_unusable=new.is_unusable or is_partial)]
    )


def _limited_by(sentence: Sentence) -> tuple[bool, list[Tokens]]:
    """Whether it speaks of one case, and the ranges that it gives."""
    ranges = [
        formula
        for i, formula in enumerate(sentence.formulas)
        if _ON_A_RANGE.search(sentence.gaps[i][-60:]) or (i and is_range(formula))
    ]
    return any(cue.search(sentence.text) for cue in (_IN_A_CASE, _IN_PART)), ranges[:8]


def _ending(chain: Chain, text: str) -> Iterator[Comment]:
    """In "take a = c = 3" and "take (a, c) = (1, 3)" both names get a value."""
    is_reset = _RESETS.search(text[:400]) is not None
    links = chain if is_reset else Chain(chain.tokens[: next(iter(chain.signs[1:]), None)])
    for new in _definitions_in(links, ("=", r"\gets", r"\leftarrow")):
        word = "overrule" if _OVERRULES.search(text[:400]) else "end"
        yield Comment(word, new.sign, definitions=[new])
    if (
        is_reset
        and chain.signs
        and is_enclosed(first := chain.sides[0], "(")
        and "," in texts(first)
    ):
        yield Comment("end", first[0], names=_names_in(first[1:-1]))


def _names_in(tokens: Tokens) -> list[str]:
    return [node.spelling for node in sketches(tokens) if node.shape is Shape.NAME]


def _subject_of(formula: Tokens) -> str:
    """The same for f(0) := 1 as for f(x) := x."""
    return re.split(r"\(|:=", written(formula))[0]


def _goes_on(sentence: Sentence, place: int) -> bool:
    """Whether the value in a formula may not be all, as in "c := 2 times the mean"."""
    following = sentence.formulas[place + 1 : place + 2]
    is_another = any(not words.ALL_RELATIONS.isdisjoint(texts(formula)) for formula in following)
    found = _GOES_ON.match(sentence.after(place))
    return found is not None and not (is_another and found[0].endswith(FORMULA))


def defined_by_sentence(sentence: Sentence, defined: set[str]) -> Iterator[Comment]:
    """`defined` has the first symbol of each name that has had a definition."""
    limits = None
    parts = [(i, part) for i, own in enumerate(sentence.formulas) for part in statements_in(own)]
    cases = Counter(_subject_of(part) for _, part in parts if ":=" in texts(part))
    for i, formula in parts:
        marks, chain = texts(formula), Chain(list(formula))
        if not {*words.DEFINING}.isdisjoint(marks):
            limits = is_case, ranges = limits or _limited_by(sentence)
            for new in _definitions_in(chain):
                beside = (*ranges, *(part for k, part in parts if k == i and is_range(part)))
                is_partial = is_case or cases[_subject_of(formula)] > 1
                is_partial |= _goes_on(sentence, i) or leads_to_an_example(sentence.before(i))
                is_partial |= any(_restricts(r, new) for r in beside if ":=" not in texts(r))
                yield _letting(new, is_partial=is_partial)
        elif not defined.isdisjoint(marks) and not _RECALLS.search(sentence.gaps[i][-30:]):
            yield from _ending(chain, sentence.before(i) + sentence.after(i))
            if "=" not in marks and _INTRODUCES.search(sentence.before(i)[-100:]):
                yield Comment("end", formula[0], names=_names_in(subject_side(chain.sides)))


def defined_by_display(layout: Layout, lead: Sentence) -> Iterator[Comment]:
    is_case, ranges = _limited_by(lead)
    is_case |= leads_to_an_example(lead.text)
    for chain in (chain for chain in layout.chains if chain.signs):
        beside = [c for c in layout.chains if c.role is not Role.MAIN and c.rows[0] in chain.rows]
        conditions = [*ranges, *(c.tokens for c in beside if c is not chain)]
        is_qualified = not layout.caveats.keys().isdisjoint(chain.rows) or any(
            c.opens_a_clause and not c.is_quantified and not letters_in(c.tokens) & _indices(chain)
            for c in beside
        )
        is_doubtful = is_case or is_qualified or layout.is_system or chain.doubt is not None
        for new in _definitions_in(chain):
            is_partial = is_doubtful or any(_restricts(c, new) for c in conditions)
            yield _letting(new, is_partial=is_partial)
        if chain.role is Role.MAIN and _RESETS.search(lead.text[-80:]):
            yield from _ending(chain, lead.text)


def _indices(chain: Chain) -> frozenset[str]:
    return letters_in(chain.sides[0][1:])


def limited_afterwards(made: Sequence[Comment], rest: Sentence) -> Iterator[Comment]:
    """A display's definitions again, if the rest of its sentence confines them."""
    is_case, ranges = _limited_by(rest)
    for new in (d for comment in made if comment.word == "let" for d in comment.definitions):
        if is_case or any(_restricts(r, new) for r in ranges):
            yield _letting(new, is_partial=True)
