"""Hypotheses in words, such as `f \\text{ is } L\\text{-smooth and convex}`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from theory.documents.elaboration.properties import PROPERTIES
from theory.documents.syntax.brackets import outermost, split
from theory.documents.syntax.cleaning import cleaned
from theory.documents.syntax.symbols import prose_of
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable

_VERB = re.compile(r"(is|are)\b")
_IDLE = re.compile(r"\b(an?|function|matrix|matrices|vectors?|events|random variables?)\b")
_FENCES = ("$", r"\(", r"\)")


class Predication(NamedTuple):
    subjects: list[Tokens]
    predicates: list[tuple[str, list[Tokens]]]  # each phrase with its parameters


def words_of(token: Token) -> str:
    return prose_of(token.inner).strip().lower() if token.kind is Kind.TEXT else ""


def verb_in(tokens: Tokens) -> int | None:
    return next((i for i in outermost(tokens) if _VERB.match(words_of(tokens[i]))), None)


def sentence(tokens: Tokens, verb: int) -> Predication:
    listed = [t.spelt(",") if words_of(t) == "and" else t for t in tokens[:verb]]
    prose, formulas = "", list[Tokens]()
    for piece in _pieces(tokens[verb:]):
        if isinstance(piece, str):
            prose += f" {piece} "
        else:
            prose += " # "
            formulas.append(piece)
    prose = re.sub(r"\b(non|semi|anti)\s*-?\s*", r"\1", prose.lower()).replace("-", " ")
    predicates = []
    for part in filter(str.strip, re.split(r",|\band\b", _VERB.sub("", prose, count=1))):
        phrase = " ".join(_IDLE.sub("", part).split())
        if number := re.match(r"(\d+) ", phrase):
            phrase = "# " + phrase[number.end() :]
            formulas.insert(0, [tokens[verb].spelt(digit) for digit in number[1]])
        if phrase not in PROPERTIES:
            raise Unreadable(tokens[verb], f'"{part.strip()}" is not a property that is read')
        predicates.append((phrase, [formulas.pop(0) for _ in range(phrase.count("#"))]))
    if not predicates:
        raise Unreadable(tokens[verb], "a property is missing here")
    return Predication([part for part in split(listed, ",") if part], predicates)


def _pieces(tokens: Tokens) -> Iterator[str | Tokens]:
    """Words, and the formulas between them."""
    outer, formula = set(outermost(tokens)), list[Token]()
    for i, token in enumerate(tokens):
        is_hyphen = token.text == "-" and any(t.kind is Kind.TEXT for t in tokens[i + 1 : i + 2])
        if i not in outer or not (token.kind is Kind.TEXT or token.text == "," or is_hyphen):
            formula.append(token)
            continue
        if formula:
            yield formula
        formula = []
        if token.kind is not Kind.TEXT:
            yield token.text
            continue
        fences = [k for k, own in enumerate(token.inner) if own.text in _FENCES]
        for n, (a, b) in enumerate(zip([-1, *fences], [*fences, None], strict=True)):
            part = token.inner[a + 1 : b]
            yield cleaned(part) if n % 2 else prose_of(part)
    if formula:
        yield formula
