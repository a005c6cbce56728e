"""Definitions such as `\\eta = 1/L`, `\\eta_t = 1/\\sqrt t` and `f(x) = x^2`, and their uses."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from theory.documents.syntax.brackets import texts
from theory.documents.syntax.conventions import Conventions
from theory.documents.syntax.parser import parse
from theory.documents.syntax.relations import asymptotic_part
from theory.documents.syntax.shorthand import is_shorthand
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written

_INDICES = ("i", "j", "k", "t")


@dataclass(frozen=True, eq=False)
class Definition:
    subject: Node  # a name, or a call on distinct letters
    sign: Token
    body: Tokens
    declared: bool  # by a comment
    is_unusable: bool = False  # its name depends on its body, but cannot be replaced by it
    is_read: bool = False  # from the context, so each of its readings is one of the step
    is_general: bool = False  # the text gives it for every value of its index

    def __str__(self) -> str:
        return f"{self.subject.latex}={written(self.body)}"

    @property
    def head(self) -> Node:
        return self.subject.args[0] if self.subject.shape is Shape.CALL else self.subject

    @property
    def parameters(self) -> list[str]:
        return [arg.latex for arg in self.subject.args[1:]]

    @property
    def index(self) -> str | None:
        """The subscript, if the body depends on it."""
        below = self.head.below
        is_letter = len(below) == 1 and below[0].kind is Kind.LETTER
        return below[0].text if is_letter and below[0].text in texts(self.body) else None

    def covers(self, head: Node, arity: int, bound: Iterable[str]) -> bool:
        """Another subscript must plainly be another value of the same index: C_1 is no C_K."""
        own, index = self.head, self.index
        if arity != len(self.parameters) or (head.mark, texts(head.above)) != (
            own.mark,
            texts(own.above),
        ):
            return False
        if head.spelling == own.spelling or index is None or not head.below:
            return head.spelling == own.spelling
        if any(
            t.kind in (Kind.WORD, Kind.TEXT) or t.text in (",", "*", r"\min", r"\max")
            for t in head.below
        ):
            return False
        pattern = "".join("x" if t.kind is Kind.LETTER else t.text for t in head.below)
        if re.search(r"x[x\d]|(?<!\d)[01]x", pattern):  # a pair of indices, as in a_{ij} or a_{1j}
            return False
        return not {index, *bound}.isdisjoint(texts(head.below)) or (
            self.is_general or (self.declared and index in _INDICES)
        )


def definition(left: Tokens, sign: Token, body: Tokens, *, declared: bool) -> Definition:
    subject = parse(left, sign, Conventions(surveying=True))
    head, *arguments = subject.args if subject.shape is Shape.CALL else (subject,)
    letters = [a.latex for a in arguments if a.shape is Shape.NAME and len(a.tokens) == 1]
    if head.shape is not Shape.NAME or len(set(letters)) < len(arguments):
        raise Unreadable(left[0], "only a name, or a function of distinct letters, can be defined")
    # The body may depend on the arguments in a way that is not written.
    is_implicit = not declared and not {*letters} <= {*texts(body)}
    is_implicit |= not declared and is_shorthand([*left, sign.spelt("="), *body])
    return Definition(subject, sign, body, declared, is_implicit)


def is_usable(definition: Definition, conventions: Conventions) -> bool:
    """Whether a definition from the text has one reading, and does not mention its own subject."""
    if definition.declared or definition.is_unusable:
        return not definition.is_unusable
    apart, own = replace(conventions, choices=[], planned={}), definition.head.spelling
    try:
        body = parse(definition.body, definition.sign, apart)
    except Unreadable:
        return False
    mentioned = (node.spelling for node in body.walk() if node.shape is Shape.NAME)
    recursive = own in mentioned or (
        definition.index and definition.head.mark in texts(definition.body)
    )
    plain = body.shape is not Shape.OPAQUE and asymptotic_part(definition.body) is None
    return plain and not recursive and (definition.is_read or not apart.choices)
