"""Names, and what their scripts and the brackets after them mean."""

from __future__ import annotations

import re
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise
from typing import TYPE_CHECKING

from numerics.terms.tree import Op
from theory.documents.syntax import binders, operators
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import (
    is_enclosed,
    outer_texts,
    outer_tokens,
    split,
    texts,
)
from theory.documents.syntax.conventions import CONSTANTS, ITERATION, Usage
from theory.documents.syntax.cursor import Cursor, Scripts, is_lone
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Kind, Tokens, Unreadable, written

if TYPE_CHECKING:
    from theory.documents.syntax.parser import Parser

_FUNCTION_LIKE = frozenset({*"fghFGH", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\ell"})
_A_WORD = re.compile(r"\\text\{\s*([A-Za-z]+)\s*\}$")
_A_ROUND = re.compile(r"\d+|[jkmntKN]([-+]\d)?")
_A_WHOLE_NUMBER = re.compile(r"\w+([-+](\w+|\\tau ?))*")
_RATES = (r"\alpha", r"\gamma", r"\eta", r"\kappa", r"\rho")


def named(parser: Parser) -> Node:
    start, token = parser.at, parser.take()
    if token.text in words.DECORATIONS:
        inside = parser.argument()
        if inside and inside[0].text in words.BINDERS:
            parser.scripts()
            return binders.unknown_binder(parser, start)
        return parser.node(start, Shape.OPAQUE)
    mark = rf"\mathrm{{{word[1]}}}" if (word := _A_WORD.match(token.text)) else token.text
    if mark.removeprefix(r"\mathrm{")[:-1] in words.BARE and token.kind is Kind.WORD:
        if mark == r"\mathrm{abs}" and parser.peek() == "(":
            return parser.node(start, Op.ABS, parser.inside(parser.bracketed()))
        raise Unreadable(token, f"write \\{mark[8:-1]} with its backslash")
    if mark == r"\Delta" and parser.token().kind is Kind.LETTER:
        if not parser.conventions.is_number(mark) and parser.reads("delta", start, "name", 1):
            mark += " " + parser.take().text
    scripts = parser.scripts()
    own = parser.unraised(start, scripts)
    node = Node(Shape.NAME, own, below=scripts.below, above=scripts.primes, mark=mark)
    is_raised = mark == "e" and not re.fullmatch(r"\d*", written(scripts.above))
    if not _is_mark(scripts.above) and written(scripts.above) not in words.TRANSPOSES:
        if parser.conventions.is_constant(node.spelling, is_raised=is_raised):
            if not _is_an_iterate(parser, node, scripts.above):
                return _constant(parser, start, node, scripts)
    if texts(scripts.below) == ["+"] and node.spelling not in parser.conventions.numbers:
        if parser.conventions.reads("plus", mark, "part"):
            node = _part(parser, start, replace(node, tokens=own[:1], below=()), "+")
    labelled = node
    if scripts.above or node.shape is not Shape.NAME:
        above = [*scripts.primes, *scripts.above]
        labelled = replace(node, tokens=parser.since(start), above=above)
    rest = Scripts(above=scripts.above)
    if (
        scripts.above
        and node.shape is Shape.NAME
        and _is_label(parser, node, labelled, scripts.above)
    ):
        node, rest = labelled, Scripts()
    transposed = written(rest.above) in (*words.TRANSPOSES, "T")
    if parser.peek() in words.ROUND and node.shape is Shape.NAME and not transposed:
        is_a_factor = _precedes_its_complement(parser, node, rest.above)
        if not is_a_factor and _is_applied(parser, node, token.kind, bool(rest.above)):
            is_power = (
                node.spelling in parser.conventions.functions and written(rest.above).isdigit()
            )
            head, rest = (node, rest) if is_power else (labelled, Scripts())
            node = _call(parser, start, head)
            node = replace(node, tokens=parser.unraised(start, scripts)) if is_power else node
    is_word = token.kind is not Kind.LETTER and node.shape is Shape.NAME
    if is_word and parser.starts_factor() and not parser.conventions.is_number(node.spelling):
        operators.unbracketed(parser)  # as in rank AB, it may be a function
        return parser.node(start, Shape.OPAQUE)
    return raised(parser, start, node, rest)


def _constant(parser: Parser, start: int, name: Node, scripts: Scripts) -> Node:
    """Unless it is applied, as π is in π(x)."""
    conventions, usage = parser.conventions, parser.conventions.usage
    if parser.peek() in words.ROUND and not scripts.above:
        is_habit = usage is not None and name.mark + "()" in usage.functions
        is_plain = name.mark in conventions.functions or parser.lists(parser.enclosed())
        if is_plain or is_lone(parser) or is_habit:
            if _is_applied(parser, name, Kind.LETTER, has_power=False):
                return _call(parser, start, name)
    node = name if conventions.surveying else replace(name, shape=Shape.CONSTANT)
    return parser.node(start, Op.POW, node, parser.inside(scripts.above)) if scripts.above else node


def _call(parser: Parser, start: int, head: Node) -> Node:
    opening, inside = parser.peek(), parser.bracketed()
    outer = set(outer_texts(inside))
    if head.mark in ("P", "Q") and outer & words.ALL_RELATIONS - {r"\sim", r"\to"}:
        return parser.node(start, Shape.OPAQUE, mark="probability")
    parts = split(inside, ",") if ";" not in outer else [inside]
    return parser.node(start, Shape.CALL, head, *map(parser.loosely, parts), mark=opening)


def needs_brackets(parser: Cursor) -> bool:
    """Whether a factor here would: a product, as in σ(Wx), is bracketed only as an argument."""
    inside = parser.enclosed()
    outer = set(outer_texts(inside))
    return bool(outer & {"+", "-", "/", r"\frac"}) or parser.peek(len(inside) + 2) == "^"


class _Use(Enum):
    """Of a name before a bracket."""

    FUNCTION = auto()
    FACTOR = auto()
    EITHER = auto()  # both readings are checked


def _is_applied(parser: Parser, name: Node, kind: Kind, has_power: bool) -> bool:
    use = _use_of(parser, name, kind, has_power)
    if use is _Use.EITHER:
        return parser.conventions.reads("bracket", name.spelling, "function")
    return use is _Use.FUNCTION


def _use_of(parser: Parser, name: Node, kind: Kind, has_power: bool) -> _Use:
    """A declaration or a list outranks a hypothesis, and that outranks the document's habits."""
    conventions = parser.conventions
    if {name.spelling, name.mark} & {*conventions.functions} or parser.lists(parser.enclosed()):
        return _Use.FUNCTION
    if name.spelling in conventions.numbers:
        return _Use.FACTOR if has_power else _use_with_a_hypothesis(parser, name)
    if kind is not Kind.LETTER:
        return _Use.FUNCTION
    if conventions.surveying:
        return _Use.FACTOR if has_power and not is_lone(parser) else _Use.FUNCTION
    return _use_by_habit(parser, name, has_power)


def _precedes_its_complement(parser: Parser, name: Node, power: Tokens) -> bool:
    """As in p(1 - p), whatever else the text calls p. F^{-1}(1 - F) may be an inverse."""
    may_apply = written(power) == "-1" or name.spelling in parser.conventions.functions
    return not may_apply and written(parser.enclosed()) == f"1-{name.spelling}"


def _is_often_applied(name: Node, usage: Usage | None) -> bool:
    return usage is not None and name.family + "()" in usage.functions


def _use_with_a_hypothesis(parser: Parser, name: Node) -> _Use:
    """One such as f >= 0 may be about a function."""
    conventions, usage = parser.conventions, parser.conventions.usage
    if name.spelling in conventions.reals:
        return _Use.FACTOR
    if is_lone(parser):
        return _Use.EITHER
    if name.spelling in conventions.standing:
        return _Use.FACTOR
    is_needless = usage is not None and not needs_brackets(parser)
    may_apply = _is_often_applied(name, usage) or is_needless or name.mark in _FUNCTION_LIKE
    return _Use.EITHER if may_apply else _Use.FACTOR


def _use_by_habit(parser: Parser, name: Node, has_power: bool) -> _Use:
    usage, has_one_symbol = parser.conventions.usage, is_lone(parser)
    is_a_function = _is_often_applied(name, usage)
    is_a_factor = usage is not None and name.family in usage.factors
    stands_as_a_number = name.spelling in parser.conventions.standing
    if has_one_symbol and usage is not None:
        # In c(x_i)^2 the bracket may only be there for the power.
        is_raised = parser.peek(len(parser.enclosed()) + 2) in ("^", "!")
        may_multiply = stands_as_a_number or is_a_factor or not is_a_function
        return _Use.EITHER if is_raised and may_multiply else _Use.FUNCTION
    if stands_as_a_number or (has_power and not has_one_symbol):
        return _Use.EITHER if is_a_function else _Use.FACTOR
    if is_a_function and not is_a_factor:
        return _Use.FUNCTION
    if is_a_factor and not is_a_function and not name.above and needs_brackets(parser):
        return _Use.FACTOR
    return _Use.EITHER


def _is_mark(above: Tokens) -> bool:
    """Whether a superscript cannot be an exponent."""
    outer = outer_tokens(above)
    if not above or written(above) in words.TRANSPOSES:
        return False
    if len(above) == 1 and above[0].kind in (Kind.WORD, Kind.TEXT):
        return True
    marked = outer[-1].text in words.LABELS and len(outer) <= 2
    return (
        marked
        or outer[0].text in (r"\otimes", r"\odot", r"\circ", "*", r"\setminus")
        or "," in texts(outer)
    )


def _is_label(parser: Parser, plain: Node, labelled: Node, above: Tokens) -> bool:
    conventions = parser.conventions
    if _is_mark(above):
        return True
    if is_enclosed(above, "(", "["):
        return True
    if labelled.spelling in conventions.numbers:
        may_be_raised = bool(plain.below) and plain.spelling in conventions.numbers
        return not may_be_raised or conventions.reads("superscript", plain.family, "label")
    if _is_an_iterate(parser, plain, above):
        return True
    if plain.spelling in conventions.numbers or written(above) in (*words.TRANSPOSES, "T"):
        return False
    if written(above) == "0" and conventions.usage is not None:
        return True
    is_doubtful = bool(plain.below) and _is_an_index(above)
    return is_doubtful and conventions.reads("superscript", plain.family, "label")


def _is_an_index(above: Tokens) -> bool:
    return written(above) in ("0", "1") or ITERATION.fullmatch(written(above)) is not None


def _is_an_iterate(parser: Parser, name: Node, above: Tokens) -> bool:
    """All of them are read the same way."""
    conventions, usage = parser.conventions, parser.conventions.usage
    if usage is None or name.below or name.family not in usage.iterates:
        return False
    if name.mark in CONSTANTS:
        may_count = _A_ROUND.fullmatch(written(above)) is not None
    else:  # x² is a square beside a bare x
        pairs = pairwise([*texts(parser.tokens), ""])
        is_bare = any(own == name.mark and mark not in ("^", "_") for own, mark in pairs)
        is_whole = _A_WHOLE_NUMBER.fullmatch(written(above)) is not None
        may_count = (is_whole and not is_bare) or (_is_an_index(above) and written(above) != "T")
    is_doubtful = may_count and name.spelling not in conventions.reals
    return is_doubtful and conventions.reads("superscript", "iterates", "label")


def _part(parser: Parser, start: int, node: Node, sign: str) -> Node:
    signed = node if sign == "+" else parser.node(start, Op.NEG, node)
    return parser.node(start, Op.MAX, signed, Node(Shape.NUMBER, node.tokens, mark="0"))


def scripted(parser: Parser, start: int, node: Node) -> Node:
    """The scripts of anything but a name."""
    scripts = parser.scripts()
    if node.shape is Shape.GROUP and texts(scripts.below) == ["+"]:
        node = replace(_part(parser, start, node, "+"), tokens=parser.unraised(start, scripts))
        scripts = scripts._replace(below=())
    if node.shape is Shape.GROUP and texts(scripts.above) == ["+"] and not scripts.below:
        if not any(part.shape is Shape.TRANSPOSE for part in node.walk()):
            return _part(parser, start, node, "+")
    return raised(parser, start, node, scripts)


def raised(parser: Parser, start: int, node: Node, scripts: Scripts) -> Node:
    above = scripts.above
    if scripts.below or scripts.primes or (above and _is_mark(above)):
        return parser.node(start, Shape.OPAQUE, mark="array" if node.shape is Shape.GROUP else "")
    if not above:
        return node
    is_scalar = node.shape in (Shape.NUMBER, Shape.NORM, Shape.INNER)
    if not is_scalar and _transposes(parser, node, written(above)):
        return parser.node(start, Shape.TRANSPOSE, node)
    if not is_scalar and is_enclosed(above, "(") and parser.reads("superscript", start, "label", 0):
        return parser.node(start, Shape.OPAQUE)
    return parser.node(start, Op.POW, node, parser.inside(above))


def _transposes(parser: Parser, node: Node, above: str) -> bool:
    conventions, usage = parser.conventions, parser.conventions.usage
    if above != "T" or conventions.surveying:
        return above in words.TRANSPOSES
    parts = list(node.walk())
    has_numerals = any(part.shape is Shape.NUMBER for part in parts)
    if conventions.is_number("T") or node.spelling in conventions.numbers:
        if not (usage and any(part.family in usage.arrays for part in parts)) or has_numerals:
            return False
    elif usage is not None and "T" not in usage.scalars and parser.starts_factor():
        names = [part for part in parts if part.shape in (Shape.NAME, Shape.CALL)]
        sums = (arg for part in parts if part.op is Op.ADD for arg in part.args)
        adds_a_numeral = any(arg.latex.lstrip("-").isdigit() for arg in sums)
        is_a_rate = node.shape is Shape.GROUP and all(x.mark in words.GREEK for x in names)
        is_a_rate &= any(x.mark in _RATES for x in names)
        if not (adds_a_numeral or is_a_rate) and any(
            x.spelling not in conventions.numbers for x in names
        ):
            return True
    return conventions.reads("transpose", node.latex, "transpose")
