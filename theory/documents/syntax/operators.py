"""Fractions, roots, named functions and expectations, and how far each one reaches."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from numerics.terms.tree import Op
from theory.documents.syntax import binders, cursor
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import is_enclosed, outer_tokens, outermost, split, texts
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written

if TYPE_CHECKING:
    from theory.documents.syntax.parser import Parser

_RECIPROCALS = {r"\sec": Op.COS, r"\csc": Op.SIN, r"\coth": Op.TANH}
_RENAMED = {r"\ln": Op.LOG, r"\arctan": Op.ATAN, r"\arcsin": Op.ASIN, r"\arccos": Op.ACOS}
_EVENTFUL = words.ALL_RELATIONS - {r"\sim", r"\to"} | {r"\exists", r"\forall", r"\setminus"}
_EVENTFUL |= {r"\cup", r"\cap", r"\bigcup", r"\bigcap", r"\limsup", r"\liminf"}
_EVENTS = r"(\\(bar|tilde|hat)\{)?([A-ES]|\\Omega|\\emptyset|\\mathcal\{[A-GS]\})\}?"
_MEANS = (*words.EXPECTATIONS, *words.VARIANCES, *words.TRACES, *words.PROBABILITIES)
_STOPS = {
    *words.FUNCTIONS,
    *words.OPAQUE_FUNCTIONS,
    *words.BINDERS,
    *words.EXPECTATIONS,
    *words.PROBABILITIES,
}
_UNKNOWN = frozenset({*words.PROBABILITIES, *words.OPAQUE_FUNCTIONS, r"\nabla", r"\partial"})


def operator(parser: Parser) -> Node | None:
    start, text = parser.at, parser.peek()
    text = text.replace(r"\text{", r"\mathrm{") if parser.token().kind is Kind.TEXT else text
    if text in (r"\frac", r"\binom"):
        parser.take()
        top, bottom = parser.argument(), parser.argument()
        if text == r"\frac" and (derivative := binders.derivative(parser, start, top, bottom)):
            return derivative
        if text == r"\frac" and binders.are_differentials(parser, top, bottom):
            return parser.node(start, Shape.OPAQUE)
        parts = parser.inside(top), parser.inside(bottom)
        return parser.node(start, Op.DIV if text == r"\frac" else Op.BINOMIAL, *parts)
    if parser.takes(r"\sqrt"):
        degree = [parser.inside(parser.bracketed())] if parser.peek() == "[" else []
        radicand = parser.bracketed() if parser.peek() == "(" else parser.argument()
        return parser.node(start, Op.SQRT, parser.inside(radicand), *degree)
    if text in words.FUNCTIONS:
        return _function(parser)
    if text in words.BINDERS:
        return binders.binder(parser)
    if text in words.INDICATORS and parser.peek(1) in (*words.ROUND, "_"):
        return indicator(parser)
    plain_mean = text == "E" and parser.peek(1) == "[" and not parser.conventions.is_number("E")
    if text in words.EXPECTATIONS or plain_mean:
        return _averaged(parser, Shape.EXPECTATION)
    if text in words.VARIANCES or text in words.TRACES:
        return _averaged(parser, Shape.TRACE if text in words.TRACES else Shape.VARIANCE)
    if text in _UNKNOWN:
        return _unknown(parser)
    return None


def is_event(tokens: Tokens) -> bool:
    """Whether it says that something happens, or is a set. What is given does not count."""
    bars = [i for i in outermost(tokens) if tokens[i].text in (r"\mid", ";")]
    tokens = tokens[: bars[0]] if bars else tokens
    outer = outer_tokens(tokens)
    if any(t.text in _EVENTFUL or t.kind is Kind.TEXT for t in outer):
        return True
    if is_enclosed(tokens, *words.ROUND, "{"):
        return is_event(tokens[1:-1])
    names = [t.text for t in outer if t.text not in ("_", "^", "'", "|", ",", "(")]
    return bool(names) and all(re.fullmatch(_EVENTS, name) for name in names)


def indicator(parser: Parser) -> Node:
    start, head = parser.at, parser.take()
    scripts = parser.scripts()
    is_marked = is_event(scripts.below) and not scripts.above
    if parser.peek() in words.ROUND and not parser.lists(scripts.below or [head]):
        inside = parser.enclosed()
        if not scripts.below or parser.lists(inside) or len(inside) == 1:
            parser.bracketed()
            # 𝕀_C(x) may be the indicator of convex analysis, which is 0 or ∞.
            is_plain = is_event(inside) or (is_marked and head.text != r"\mathbb{I}")
            is_plain &= not scripts.above and ";" not in texts(inside)
            is_plain &= "," not in texts(inside) or not _EVENTFUL.isdisjoint(texts(inside))
            return parser.node(start, Shape.OPAQUE, mark="indicator" if is_plain else "scalar")
    is_plain = is_marked and (parser.lists(scripts.below) or scripts.below[0].text == r"\{")
    return parser.node(start, Shape.OPAQUE, mark="indicator" if is_plain else "array")


def unbracketed(parser: Parser) -> None:
    """Pass over all that an unknown function may apply to, so that no factor is moved out of it."""
    if parser.starts_factor():
        parser.term(lambda: parser.peek_past("/", *words.TIMES) not in _STOPS)


def _unknown(parser: Parser) -> Node:
    start, head = parser.at, parser.take()
    scripts = parser.scripts()
    if head.text in words.PROBABILITIES:
        if parser.peek() not in words.ROUND or scripts.above:
            unbracketed(parser)
            return parser.node(start, Shape.OPAQUE)
        event = parser.bracketed()
        if scripts.primes or not is_event(event):
            return parser.node(start, Shape.OPAQUE, mark="scalar")
        return Node(
            Shape.OPAQUE, parser.since(start), below=scripts.below, above=event, mark="probability"
        )
    operand = parser.at
    if parser.peek() in words.ROUND:
        parser.bracketed()
    elif head.text in words.OPAQUE_FUNCTIONS:
        unbracketed(parser)
    elif parser.token().kind in (Kind.LETTER, Kind.WORD) and operator(parser) is None:
        parser.take()
        parser.scripts()
        if parser.peek() == "(":
            parser.bracketed()
    elif parser.at == operand:
        parser.factor()
    mark = {r"\nabla": "array", r"\partial": ""}.get(head.text, "scalar")
    return parser.node(start, Shape.OPAQUE, mark=mark)


def _function(parser: Parser) -> Node:
    start, head = parser.at, parser.take()
    scripts = parser.scripts()
    if scripts.primes or (scripts.below and head.text != r"\log"):
        raise Unreadable(head, f"the scripts of {head.text} are not read")
    node = _applied(parser, start, head, argument_of(parser, start, head))
    base = parser.conventions.settled.get("base") if head.text == r"\log" else None
    if scripts.below or base:
        radix = parser.inside(scripts.below or [head.spelt(digit) for digit in base or ""])
        node = parser.node(start, Op.DIV, node, parser.node(start, Op.LOG, radix))
    if written(scripts.above) == "-1" or parser.lists(scripts.above or [head]):
        return parser.node(start, Shape.OPAQUE, mark="scalar")
    if scripts.above and scripts.above[0].text in ("(", "*"):
        return parser.node(start, Shape.OPAQUE, mark="scalar")
    return parser.node(start, Op.POW, node, parser.inside(scripts.above)) if scripts.above else node


def _applied(parser: Parser, start: int, head: Token, argument: Node) -> Node:
    one = Node(Shape.NUMBER, [head], mark="1")
    if head.text == r"\cot":
        return parser.node(
            start, Op.DIV, *(parser.node(start, op, argument) for op in (Op.COS, Op.SIN))
        )
    if head.text in _RECIPROCALS:
        return parser.node(
            start, Op.DIV, one, parser.node(start, _RECIPROCALS[head.text], argument)
        )
    return parser.node(start, _RENAMED.get(head.text) or Op(head.text[1:]), argument)


def argument_of(parser: Parser, start: int, head: Token) -> Node:
    if parser.peek() == "{":
        inside = parser.enclosed()
        is_sum = any(inside[i].text in words.SIGNS for i in outermost(inside) if i)
        if is_sum and parser.reads("braces", start, "unseen", len(inside) + 2):
            parser.unbrace()
    first = parser.at
    if parser.peek() == "[" and cursor.is_lone(parser):
        if parser.peek(len(parser.enclosed()) + 2) in (*words.ROUND, "{"):
            raise Unreadable(parser.token(), "this bracket may hold a power; write it with ^")
    is_bracketed = parser.peek() in (*words.ROUND, "{") and not parser.is_repurposed()
    if is_bracketed:
        inside = parser.bracketed()
        node = parser.loosely(inside) if parser.lists(inside) else parser.inside(inside)
        if parser.peek() in ("^", "!", "_") and parser.reads("power", start, "inside", 1):
            return parser.postfixed(first, parser.node(first, Shape.GROUP, node))
        if not _may_go_on(parser, head, node) or parser.reads("argument", start, "bracket", 1):
            return node
        parser.at = first

    def more() -> bool:
        if parser.peek_past("/", *words.TIMES) in _STOPS:
            return False
        if is_bracketed:
            return True
        periodic = head.text not in (r"\log", r"\ln", r"\exp")
        if (
            periodic
            and written(parser.since(first)).isdigit()
            and parser.token().kind is Kind.LETTER
        ):
            return True
        return parser.reads("log", start, "wide", 1)

    if parser.takes("-"):
        return parser.node(first, Op.NEG, parser.term(more))
    return parser.term(more)


def _may_go_on(parser: Parser, head: Token, inside: Node) -> bool:
    """Whether, as in sin (n + 1)x, a bracket may be only the first factor of the argument."""
    if head.text == r"\exp" or parser.peek(-1) == "}" or not parser.starts_factor():
        return False
    if parser.peek() in (*_STOPS, "d", r"\mathrm{d}"):
        return False
    if head.text in (r"\log", r"\ln"):
        return inside.op is Op.ADD and parser.peek() not in (r"\sqrt", r"\frac")
    return inside.op in (Op.ADD, Op.DIV) or parser.peek() == r"\pi"


def _averaged(parser: Parser, shape: Shape) -> Node:
    start = parser.at
    parser.take()
    scripts = parser.scripts()
    exponent = written(scripts.above)
    is_power = re.fullmatch(r"\d+|1/\w+|\\frac.*", exponent) is not None and exponent != "0"
    is_measure = re.fullmatch(r"(\\mathbb\{)?[PQ]\}?|\\(pi|mu|theta)\b.*|", exponent) is not None
    over = [*scripts.below, *scripts.primes, *(() if is_power else scripts.above)]
    if parser.peek() in words.ROUND and not _outgrows_bracket(parser, start):
        inside, condition = _conditioned(parser, parser.bracketed())
        body = parser.loosely(inside) if parser.lists(inside) else parser.inside(inside)
        over += condition
    else:
        body = parser.term(lambda: _goes_on(parser, start, shape))
    if not (is_power or is_measure) or (shape is Shape.TRACE and over):
        return parser.node(start, Shape.OPAQUE, mark="array")
    own = parser.unraised(start, scripts) if is_power else parser.since(start)
    node = Node(shape, own, (body,), below=over)
    return parser.node(start, Op.POW, node, parser.inside(scripts.above)) if is_power else node


def _goes_on(parser: Parser, start: int, shape: Shape) -> bool:
    """A variance is not linear, so it matters whether Var X / n divides X or its variance."""
    is_signed = parser.peek() in ("/", *words.TIMES)
    if parser.peek_past("/", *words.TIMES) in _MEANS:
        return False
    return not (is_signed and shape is Shape.VARIANCE) or parser.reads("operator", start, "wide", 1)


def _outgrows_bracket(parser: Parser, start: int) -> bool:
    """As in E(X - m)^2 and E(X - a)(Y - b), where the bracket is only part of the argument."""
    inside = parser.enclosed()
    following = parser.token(len(inside) + 2)
    outer = outer_tokens(inside)
    is_sum = len(split(inside, words.SIGNS)) > 1
    is_big = any(t.text in (*words.BINDERS, r"\frac", "/") for t in outer)
    is_lone = sum(t.text not in ("_", "^", "'") for t in outer) == 1 and "^" not in texts(outer)
    if parser.lists(inside):
        return False
    if following.text == "^":
        may_be_inside = is_sum or is_big or (parser.peek() != "[" and not is_lone)
        return may_be_inside and parser.reads("power", start, "inside", len(inside) + 3)
    is_factor = following.text == "(" or (
        following.kind is Kind.LETTER and following.text not in _MEANS
    )
    is_round = parser.peek() == "(" and is_factor and (is_sum or is_big)
    is_square = parser.peek() == following.text == "[" and is_sum
    return (is_round or is_square) and parser.reads("operator", start, "wide", len(inside) + 3)


def _conditioned(parser: Parser, tokens: Tokens) -> tuple[Tokens, Tokens]:
    outer = list(outermost(tokens))
    bars = [i for i in outer if tokens[i].text == "|"]
    lone = [i for i in outer if tokens[i].text in (r"\mid", r"\rvert", ";")]
    lone += [
        i for i in outer if tokens[i].text == r"\lvert" and r"\rvert" not in written(tokens[i:])
    ]
    if not lone and len(bars) % 2:
        cuts = [i for i in bars[::2] if i and parser.loosely(tokens[:i]).shape is not Shape.OPAQUE]
        lone = cuts[-1:]
    if not lone or tokens[min(lone)].text == ";":
        return tokens, ()
    cut = min(lone)
    return tokens[:cut], [tokens[cut].spelt(r"\mid"), *tokens[cut + 1 :]]
