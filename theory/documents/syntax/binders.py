"""Sums, integrals, limits, derivatives and extrema: their variables, and where their bodies end."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from numerics.terms.tree import Op
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import (
    is_enclosed,
    outermost,
    partners,
    signs_of,
    split,
    texts,
)
from theory.documents.syntax.cursor import Cursor, Scripts
from theory.documents.syntax.syntax import Node, Shape, is_capital, is_decorated, letters_in
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written

if TYPE_CHECKING:
    from theory.documents.syntax.parser import Parser

DIFFERENTIALS = ("d", r"\mathrm{d}")
_COUNTERS = (*"ijkmnN", r"\ell")
_TIMES = tuple("dpstKLMT")  # these may count too
# Those that are positive by custom
_MEASURES = (
    r"\\(mu|nu|rho|pi|lambda|sigma)\b|\\(mu|nu|rho|pi)_|(\\mathbb\{)?[PQF]\b|[PQFp][_(]|"
    r"(\\mathbf\{)?[a-eh-z]\}?(_\{?[\di-n]\}?)? ?(\\mathrm\{d\}|d)"
)
_OPERANDS = frozenset({*words.FUNCTIONS, *words.ROUND, r"\sqrt", r"\frac", "|", r"\|"})
_STEPWISE = (Op.POW, Op.SIN, Op.COS, Op.TAN, Op.FLOOR, Op.CEIL, Op.FACTORIAL, Op.BINOMIAL)


def binder(parser: Parser) -> Node:
    start, head = parser.at, parser.take().text
    scripts = parser.scripts()
    if head in (r"\int", r"\iint", r"\oint"):
        return _integral(parser, start, scripts)
    if head != r"\sum" and (
        scripts.primes or (scripts.above and head in (*words.EXTREMA, r"\lim"))
    ):
        return unknown_binder(parser, start)
    if head in words.EXTREMA and not scripts.below and parser.peek() in (*words.ROUND, "{"):
        return _of_a_list(parser, start, head)
    kind = "sum" if head == r"\sum" else "operator"
    body = body_of(parser, start, bound_letters(scripts.below), kind, perhaps_free(scripts.below))
    over = [*scripts.below, *scripts.primes]
    if head == r"\sum" and (limits := sum_limits(parser, scripts)):
        node = parser.node(
            start, Shape.SUM, body, *limits[1:], mark="" if scripts.above else "between"
        )
        return replace(node, variable=limits[0])
    if head == r"\sum" or head in words.EXTREMA:
        shape = Shape.SUM if head == r"\sum" else Shape.EXTREMUM
        return replace(
            parser.node(start, shape, body, mark=head[1:]), below=over, above=scripts.above
        )
    if head == r"\lim" and (limit := _limit(parser, start, body, scripts.below)):
        return limit
    return parser.node(start, Shape.OPAQUE)


def bound_letters(below: Tokens) -> set[str]:
    """The letters that a subscript such as `i, j \\in S` binds, or all that it may bind."""
    parts = split(below, words.ALL_RELATIONS)
    signs = signs_of(below)
    is_clear = signs in ([r"\in"], ["="], [r"\to"], [r"\sim"]) and ":" not in texts(parts[0])
    return {token.text for token in (parts[0] if is_clear else below) if token.kind is Kind.LETTER}


def perhaps_free(below: Tokens) -> frozenset[str]:
    """The n of `1 \\le k \\le n` and the i of `j \\ne i`."""
    parts = split(below, words.ALL_RELATIONS)
    if len(parts) > 2:
        inside = parts[1:-1] if len(split(below, ",")) == 1 else split(parts[1], ",")[:1]
        return letters_in(below).difference(*map(letters_in, inside))
    return letters_in(below) - next(filter(None, map(letters_in, parts)), frozenset())


def _of_a_list(parser: Parser, start: int, head: str) -> Node:
    inside = parser.bracketed()
    if is_enclosed(inside, *words.ROUND) and parser.tokens[start + 1].text == "{":
        inside = inside[1:-1]
    parts = split(inside, ",")
    is_unclear = [r"\dots"] in map(texts, parts) or (len(parts) > 2 and _may_group_digits(parts))
    if len(parts) < 2 or any(map(parser.lists, parts)) or is_unclear:
        return parser.node(start, Shape.OPAQUE, mark="scalar")
    return parser.node(
        start, Op.MAX if head in (r"\max", r"\sup") else Op.MIN, *map(parser.inside, parts)
    )


def _may_group_digits(parts: list[Tokens]) -> bool:
    """As the last comma does in 1, 2,500."""
    return any(
        before[-1].text.isdigit()
        and not after[0].spaced
        and re.match(r"\d{3}(?!\d)", written(after))
        for before, after in pairwise(filter(None, parts))
    )


def _mentions(tokens: Tokens, letters: set[str]) -> bool:
    """Whether a letter is there as itself, and not as part of another name such as x^* or x_0."""
    return any(t.text in letters and not is_decorated(tokens, i) for i, t in enumerate(tokens))


def body_of(
    parser: Parser, start: int, letters: set[str], kind: str, doubtful: Set[str] = frozenset()
) -> Node:
    """One product, and those after it as far as the reading takes them."""
    first, usage = parser.at, parser.conventions.usage
    is_greedy = parser.tokens[start].text in (r"\argmin", r"\argmax")  # nothing is added to one
    is_of_a_document = usage is not None or parser.conventions.surveying

    def more() -> bool:
        rest = parser.tokens[parser.at + 1 :]
        if parser.bars and (bars := [i for i in outermost(rest) if rest[i].text in ("|", r"\|")]):
            rest = rest[: bars[0]]
        later = split(rest, words.SIGNS)
        own = [next((i for i in outermost(s) if s[i].text in words.BINDERS), None) for s in later]
        if own[0] is not None and not _mentions(later[0][: own[0]], letters):
            return False
        if _binds_anew(later[0], letters):
            return False
        upto = next((n for n, place in enumerate(own) if place is not None), len(own))
        if any(_is_free(summand, letters) for summand in later[:upto]):
            is_plain = is_greedy or (kind == "sum" and is_of_a_document)
            is_bound = any(_is_free(summand, letters - doubtful) for summand in later[:upto])
            return (is_plain and is_bound) or parser.reads(kind, start, "wide")
        is_open = kind == "sum" and not (letters and usage and usage.brackets_its_summands)
        return is_open and parser.reads(kind, start, "wide")

    return parser.joined(first, Op.ADD, parser.summands(more))


def _binds_anew(summand: Tokens, letters: set[str]) -> bool:
    """As (Σ_i x_i)² does. Nobody puts that inside another sum over i."""
    sums = (i for i, token in enumerate(summand) if token.text == r"\sum")
    last = max((i for i in sums if _mentions(summand[i + 2 : i + 4], letters)), default=None)
    if last is None or _is_free(summand, letters):
        return False
    ends = (stop for start, stop in partners(summand).items() if start < last < stop)
    return not _mentions(summand[min(ends, default=len(summand)) :], letters)


def _is_free(tokens: Tokens, letters: set[str]) -> bool:
    rebound = (i for i, token in enumerate(tokens) if token.text in words.BINDERS)
    return _mentions(tokens[: next(rebound, None)], letters)


def _variable(parser: Parser, tokens: Tokens) -> Node | None:
    node = parser.loosely(tokens) if tokens else None
    return node if node is not None and node.shape is Shape.NAME else None


def _is_a_count(members: Tokens) -> bool:
    """As [n] is, and [n) is not."""
    return is_enclosed(members, "[") and members[-1].text == "]"


def sum_limits(parser: Parser, scripts: Scripts) -> list[Node]:
    """The index, its first value and its last."""
    below, one = scripts.below, [parser.token(-1).spelt("1")]
    signs = signs_of(below)
    parts = split(below, words.ALL_RELATIONS)
    if signs == ["="] and scripts.above:
        parts = [*parts, scripts.above]
    elif signs == [r"\le", r"\le"] and not scripts.above:
        parts = [parts[1], parts[0], parts[2]]
    elif signs == [r"\in"] and _is_a_count(parts[1]) and not scripts.above:
        parts = [parts[0], one, parts[1][1:-1]]
    else:
        return []
    index = _variable(parser, parts[0])
    if index is None or len(parts[0]) > 1 or scripts.primes or any(map(parser.lists, parts)):
        return []
    return [index, *map(parser.inside, parts[1:])]


def _is_sequence(parser: Parser, variable: Node, body: Node) -> bool:
    """(-1)^n / n has a limit along the integers, and no value between them."""
    if variable.spelling not in _TIMES:
        return variable.spelling in _COUNTERS
    matters = any(
        node.op in _STEPWISE
        and node.args[0].latex != "e"
        and _mentions(node.args[-1].tokens, {variable.mark})
        for node in body.walk()
    )
    return matters and parser.conventions.reads("limit", variable.spelling, "integers")


def _limit(parser: Parser, start: int, body: Node, below: Tokens) -> Node | None:
    sides = {r"\to": "", r"\downarrow": "+", r"\searrow": "+", r"\uparrow": "-", r"\nearrow": "-"}
    parts = split(below, sides)
    if (
        len(parts) != 2
        or (variable := _variable(parser, parts[0])) is None
        or parser.lists(parts[1])
    ):
        return None
    side, point = sides[below[len(parts[0])].text], parts[1]
    for ending in ("^{?}", "^?", "_{?}", "_?", "?"):
        for sign in words.SIGNS:
            if texts(point[-len(ending) :]) == list(ending.replace("?", sign)):
                side, point = sign, point[: -len(ending)]
    if written(point).lstrip("+") == r"\infty" and _is_sequence(parser, variable, body):
        side = "integers"
    node = parser.node(start, Shape.LIMIT, body, parser.inside(point), mark=side)
    return replace(node, variable=variable)


def unknown_binder(parser: Parser, start: int) -> Node:
    """Such as an upper integral, or one with no differential. It reaches as a sum does."""
    if parser.starts_factor() or parser.peek() == "-":
        body_of(parser, start, set(), "sum")
    return parser.node(start, Shape.OPAQUE)


def _is_point(inside: Tokens) -> bool:
    """Whether a bracket after a measure, as in dP(x, y), is its argument."""
    return len(inside) < 8 or len(split(inside, (",", ";", "|", r"\mid"))) > 1


def _differential(parser: Parser) -> tuple[int, int] | None:
    """Where this integral's differential starts and ends."""
    tokens, nested, found = parser.tokens, 0, list[tuple[int, int]]()
    for i in outermost(tokens, parser.at):
        if tokens[i].text == r"\int":
            if found:
                break
            nested += 1
        elif tokens[i].text in DIFFERENTIALS and tokens[i + 1 : i + 2]:
            rest = Cursor(tokens[i + 1 :], tokens[i])
            if rest.take().kind is Kind.LETTER and not (
                rest.scripts().above and not tokens[i].spaced
            ):
                if rest.peek() == "(" and rest.at in rest.partners and _is_point(rest.enclosed()):
                    rest.bracketed()
                nested -= 1
                if nested < 0:
                    found.append((i, i + 1 + rest.at))
    upright = [place for place in found if tokens[place[0]].text != "d"]
    if len(upright or found) > 1 and found[0][1] != found[1][0]:
        raise Unreadable(
            tokens[found[1][0]], r"more than one d may be the differential; write \mathrm{d}"
        )
    if upright:
        return upright[0]
    return (found[0][0], found[-1][1]) if found else None


def _take_out_differential(parser: Parser) -> None:
    """Go on as if \\frac{f dx}{g} had been typed as \\frac{f}{g} dx."""
    ahead = Cursor(parser.tokens[parser.at :], parser.token())
    if not ahead.takes(r"\frac") or ahead.peek() != "{":
        return
    top, bottom = ahead.argument(), ahead.argument()
    *before, sign, _ = ["", "", *texts(top)]
    is_differential = sign in DIFFERENTIALS and top[-1].kind is Kind.LETTER
    is_factor = len(split(top[1:], words.SIGNS)) == 1 and before[-1:] not in (["^"], ["_"])
    is_last = ahead.peek() in ("", *words.SIGNS)
    if is_differential and is_factor and is_last and sign not in texts(bottom):
        start, end = parser.at + 2, parser.at + ahead.at
        rest = parser.tokens[start + len(top) : end]
        parser.retype(start, end, [*(top[:-2] or [top[0].spelt("1")]), *rest, *top[-2:]])


def _is_coordinate(variable: Node) -> bool:
    """In dW_t, dF and dμ the name is a path or a measure, and runs between no limits."""
    is_path = not {"s", "t", "u", r"\tau"}.isdisjoint(texts(variable.below))
    is_function = variable.mark in ("f", "g", r"\alpha", r"\mu", r"\nu")
    return not (is_path or is_function or is_capital(variable.mark))


def _integral(parser: Parser, start: int, scripts: Scripts) -> Node:
    _take_out_differential(parser)
    place, is_single = _differential(parser), parser.tokens[start].text == r"\int"
    if place is None or (place[0] == parser.at and parser.tokens[place[1] :]):
        return unknown_binder(parser, start)
    inside, measure = parser.tokens[parser.at : place[0]], parser.tokens[place[0] + 1 : place[1]]
    parser.at = place[1]
    body = parser.inside(inside or [measure[0].spelt("1")])
    variable = _variable(parser, measure) if is_single else None
    is_lebesgue = variable is not None and _is_coordinate(variable)
    if scripts.primes or not (is_lebesgue or re.match(_MEASURES, written(measure))):
        return parser.node(start, Shape.OPAQUE)
    if variable is not None and is_lebesgue and scripts.below and scripts.above:
        ends = parser.inside(scripts.below), parser.inside(scripts.above)
        return replace(parser.node(start, Shape.INTEGRAL, body, *ends), variable=variable)
    if scripts.above or not is_single:
        return parser.node(start, Shape.OPAQUE)
    return replace(parser.node(start, Shape.INTEGRAL, body), below=scripts.below, above=measure)


def are_differentials(parser: Parser, top: Tokens, bottom: Tokens) -> bool:
    """Whether a quotient such as d log y / d log x, or dy/dx, is read as one of changes."""
    below = set(_changes(bottom))
    shared = below and below.intersection([*_changes(top), written(top)])
    return any(
        (sign == r"\mathrm{d}" or parser.conventions.reads("d", sign, "differential"))
        for sign in sorted(shared)
    )


def relates_differentials(formula: Tokens) -> bool:
    """As du = 2x dx does: its sides have those of different names."""
    if {*DIFFERENTIALS}.isdisjoint(marks := texts(formula)) or r"\int" in marks:
        return False
    sides = [_differentials_in(side) for side in split(formula, ("=",))]
    return len({own for own in sides if own}) > 1


def _differentials_in(side: Tokens) -> frozenset[str]:
    """The x of each dx that ends a term, unless the side may have a derivative."""
    shape = "".join(map(_shape_of, side))
    if re.search(r"(\}\{|/)d", shape):
        return frozenset()
    ends = re.finditer(r"d(?=x(_(\{[^{}]*\}|.))?($|[-+}/d]))|^d(?=\([^,]*\)$)", shape)
    return frozenset(side[found.end()].text for found in ends)


def _shape_of(token: Token) -> str:
    if token.text in DIFFERENTIALS:
        return "d"
    if token.kind is Kind.LETTER:
        return "x"
    return token.text if token.text in tuple("_(){}+-/,") else "?"


def _changes(side: Tokens) -> Iterator[str]:
    """Each d or δ that stands directly before what it may apply to."""
    side = side[1:-1] if is_enclosed(side, "(") else side
    if len(split(side[1:], words.SIGNS)) == 1:
        for token, following in (side[i : i + 2] for i in outermost(side) if side[i + 1 :]):
            applies = following.kind in (Kind.LETTER, Kind.WORD) or following.text in _OPERANDS
            if applies and token.text in (*DIFFERENTIALS, r"\delta", r"\Delta"):
                if token.text != r"\Delta" or following.kind is not Kind.LETTER:
                    yield token.text


def derivative(parser: Parser, start: int, top: Tokens, bottom: Tokens) -> Node | None:
    """A fraction such as d/dx or ∂²f/∂x², if it is one."""
    signs = (*DIFFERENTIALS, r"\partial")
    if not top or len(bottom) < 2 or top[0].text not in signs or bottom[0].text != top[0].text:
        return None
    upper = Cursor(top[1:], top[0])
    order, operand = written(upper.scripts().above), top[1 + upper.at :]
    under = split(bottom[1:], "^")
    variable = _variable(parser, under[0])
    if top[0].text == "d":
        plain = all(
            token.kind is Kind.LETTER or token.text in ("^", "_", "(", "{") for token in bottom[1:3]
        )
        if bottom[1].kind is not Kind.LETTER or not plain or len(split(top, words.SIGNS)) > 1:
            return None
        alone = not operand and not (parser.starts_factor() or parser.peek() == "-")
        if alone or (
            parser.conventions.is_number("d") and parser.conventions.reads("d", "d", "factor")
        ):
            return None
    if operand:
        body = parser.loosely(operand)
    elif parser.peek() in words.ROUND:
        body = parser.term(lambda: parser.reads("operator", start, "wide"))
    else:
        body = body_of(parser, start, {bottom[1].text}, "operator")
    matches = [written(part).strip("{}") for part in under[1:]] == ([order] if order else [])
    if variable is None or not matches or order not in ("", "2", "3", "4"):
        return parser.node(start, Shape.OPAQUE)
    for _ in range(int(order or 1)):
        derivative = parser.node(start, Shape.DERIVATIVE, body, mark="of" if operand else "")
        body = replace(derivative, variable=variable)
    return body
