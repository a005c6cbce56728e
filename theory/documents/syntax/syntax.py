"""A formula as it is written, before its names and operators are given a meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cache, cached_property

from numerics.terms.tree import RELATIONS, Op
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.symbols import is_a_word
from theory.documents.syntax.tokens import Kind, Tokens, written
from theory.documents.syntax.vocabulary import DECORATIONS, KNOWN, TRACES, VARIANCES, WORDS

ANY_LETTER = "?"  # what an unknown command may hide
_NO_LETTERS = frozenset[str]()


class Shape(StrEnum):
    """What a node is. Brackets give its arguments."""

    NUMBER = auto()
    NAME = auto()
    CONSTANT = auto()  # `mark` is e or π
    INFINITY = auto()
    GROUP = auto()  # (inside)
    OPERATION = auto()  # `op` of the arguments; `signs` are those typed between factors
    CALL = auto()  # (name, *arguments)
    TRANSPOSE = auto()
    NORM = auto()  # (inside), with its subscript `below`
    INNER = auto()  # (left, right), likewise
    TRACE = auto()
    SUM = auto()  # (body, *limits), over `variable` or else over what is `below`
    INTEGRAL = auto()  # likewise
    LIMIT = auto()  # (body, point); `mark` is the side
    DERIVATIVE = auto()  # (body)
    EXTREMUM = auto()  # (body); `mark` is max, min, sup or inf
    EXPECTATION = auto()  # (body); `below` has its subscript and condition
    VARIANCE = auto()
    MEMBER = auto()  # (subject); `mark` says that it is an integer, a real or an array
    OPAQUE = auto()  # known only by its tokens, and by what `mark` says of it

    # Only the parser of typed claims makes the rest.
    BINDER = auto()  # (body, *conditions) on `variable`; `mark` is sum, prod, max, forall, ...
    DOTS = auto()  # a sum, product or list with dots among its arguments; `op` joins them
    ENTRY = auto()  # (array), with its indices `below`
    DETERMINANT = auto()
    GRADIENT = auto()  # (call), or (body) in `variable`
    CASES = auto()  # (value, condition, value, condition, ...), and a last value for "otherwise"
    MATRIX = auto()  # (*rows), each a group of its entries
    INFORMATION = auto()  # (*groups of variables, the condition); `mark` is H or I
    EVALUATION = auto()  # (body, lower, upper), in `variable` if that is written
    MOMENT = auto()  # (*bodies, *what is given); `mark` is E, Var, Cov or P
    INDICATOR = auto()  # (event)
    EVENT = auto()  # (name), or () for the sure event
    DECLARATION = auto()  # (subject), with its set `below`
    PROPERTY = auto()  # (*subjects, *parameters); `mark` is the phrase


_STATEMENTS = frozenset({Shape.MEMBER, Shape.EVENT, Shape.DECLARATION, Shape.PROPERTY})
_MARKED = frozenset({Shape.OPAQUE, Shape.BINDER, Shape.MOMENT})
_OF_STATEMENTS = frozenset({*RELATIONS, Op.AND, Op.OR, Op.NOT, Op.DEFINITE, Op.SEMIDEFINITE})
_NUMBERS = frozenset(
    {Shape.NORM, Shape.INNER, Shape.TRACE, Shape.DETERMINANT, Shape.EXTREMUM, Shape.INDICATOR}
    | {Shape.INFORMATION}
)
_MARKS_OF_NUMBERS = frozenset("scalar probability indicator P max min sup inf".split())


@dataclass(eq=False)
class Node:
    """It is never changed. To freeze it would make a parse a tenth slower."""

    shape: Shape
    tokens: Tokens
    args: tuple[Node, ...] = ()
    op: Op | None = None
    below: Tokens = ()
    above: Tokens = ()  # of a name: a superscript that is a label, and primes
    variable: Node | None = None
    mark: str = ""
    signs: tuple[str, ...] = ()

    @cached_property
    def latex(self) -> str:
        return written(self.tokens)

    @cached_property
    def spelling(self) -> str:
        """Of a name: the same however its scripts are braced and ordered."""
        scripts = (f"{s}{{{written(t)}}}" for s, t in (("_", self.below), ("^", self.above)) if t)
        return self.mark + "".join(scripts)

    @cached_property
    def letters(self) -> frozenset[str]:
        return letters_in(self.tokens)

    @cached_property
    def script_letters(self) -> frozenset[str]:
        return letters_in([*self.below, *self.above])

    @cached_property
    def unsubscripted(self) -> Node:
        return replace(self, below=())

    @property
    def family(self) -> str:
        """Of a name or a call: what it shares with its kin, such as x_i with x_j."""
        if self.shape is Shape.CALL:
            return self.args[0].family + "()"
        return f"{self.mark}_" if self.below else self.mark

    @property
    def is_a_statement(self) -> bool:
        if self.shape in _STATEMENTS or self.op in _OF_STATEMENTS:
            return True
        return self.mark in ("forall", "exists") and self.shape is Shape.BINDER

    @property
    def is_a_number(self) -> bool:
        """Whatever stands in it."""
        if self.shape in _MARKED:
            return self.mark in _MARKS_OF_NUMBERS
        return self.shape in _NUMBERS or self.op is Op.ABS

    @property
    def bare(self) -> Node:
        return self.args[0].bare if self.shape is Shape.GROUP else self

    @property
    def height(self) -> int:
        level, height = [self], 0
        while level := [arg for node in level for arg in node.args]:
            height += 1
        return height

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            if node.args:
                waiting += node.args[::-1]


@cache
def root_letter(text: str) -> str:
    """A symbol without its accents and fonts."""
    while (match := re.fullmatch(r"(\\\w+)\{(.*)\}", text)) and match[1] in DECORATIONS:
        text = match[2]
    return text


@cache
def is_capital(text: str) -> bool:
    """Of a symbol, or of a family of names."""
    letter = re.sub(r"^\\mathrm\{(\w)\}$", r"\1", root_letter(text.rstrip("_()")))
    return letter.removeprefix(r"\var").lstrip("\\")[:1].isupper()


def letters_in(tokens: Tokens) -> frozenset[str]:
    """All that the tokens could depend on, with the letters that their words may hide."""
    return _NO_LETTERS.union(*[_letters_of(token.text, token.kind) for token in tokens])


@cache
def _letters_of(text: str, kind: Kind) -> frozenset[str]:
    if kind is Kind.LETTER:
        return frozenset({root_letter(text), *(_hidden_in(text) if "{" in text else ())})
    if kind is Kind.COMMAND and text not in KNOWN:
        return frozenset({ANY_LETTER})
    return _hidden_in(text) if kind in (Kind.TEXT, Kind.WORD) else _NO_LETTERS


def _hidden_in(text: str) -> frozenset[str]:
    font, _, inside = text.rpartition("{") if text.count("{") == 1 else text.partition("{")
    if "$" in inside or "\\(" in inside or font in DECORATIONS - {"\\mathsf", "\\mathtt"}:
        symbols = re.findall(r"\\[A-Za-z]+|[A-Za-z]", inside)
        return frozenset(symbol for symbol in symbols if symbol not in DECORATIONS)
    if inside[:-1] in WORDS or text in (*TRACES, *VARIANCES, r"\mathrm{d}", r"\mathrm{T}"):
        return frozenset()
    found = set(re.findall(r"\\[A-Za-z]+", inside))
    runs = re.findall(r"(?<![\\A-Za-z])[A-Za-z]+", inside)
    for run in runs:
        is_indices = len(runs) == 1 and (font == r"\mathit" or not is_a_word(run))
        found |= set(run) if is_indices else set(re.findall(r"^(.)(?:th)?$", run))
    return frozenset(found)


def is_decorated(tokens: Tokens, place: int) -> bool:
    """Whether a letter is only part of another name, such as x_0, x' or x^*."""
    after = [text for text in texts(tokens[place + 1 : place + 4]) if text != "{"]
    is_script = place > 0 and tokens[place - 1].text in ("_", "^")
    marks = ("*", r"\star", r"\prime", r"\dagger")
    is_marked = after[:1] == ["^"] and after[1:2] in ([mark] for mark in marks)
    return not is_script and (after[:1] in (["_"], ["'"]) or is_marked)
