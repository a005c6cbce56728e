"""Numbers written in digits."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from numerics.terms.tree import Op
from theory.documents.syntax import operators
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Unreadable

if TYPE_CHECKING:
    from theory.documents.syntax.parser import Parser


def numeral(parser: Parser) -> Node:
    start = parser.at
    digits = _without_commas(parser, start, _digits(parser))
    may_have_a_sign = digits == "1" and parser.peek(1) in words.SIGNS  # 2e - 1 is a difference
    power = parser.token(2 if may_have_a_sign else 1)
    if parser.peek() in ("e", "E") and power.text.isdigit() and not parser.token().spaced:
        raise Unreadable(parser.token(), "write a power of ten as 10^{...}")
    if digits == "1" and parser.peek() in (r"\{", "_"):
        parser.at = start
        return operators.indicator(parser)
    node = parser.node(start, Shape.NUMBER, mark=digits)
    if parser.peek() == r"\frac" and digits.isdigit():
        before, fraction = parser.at, parser.primary()
        parts = [part.mark for part in fraction.args if part.shape is Shape.NUMBER]
        proper = len(parts) == 2 and float(parts[0]) < float(parts[1])
        if proper and parser.reads("fraction", start, "mixed", 0):
            return parser.node(start, Shape.GROUP, parser.node(start, Op.ADD, node, fraction))
        parser.at = before
    return node


def _digits(parser: Parser) -> str:
    digits = parser.take().text
    while parser.peek().isdigit() or (
        parser.peek() in (".", words.NUMERAL_COMMA) and parser.peek(1).isdigit()
    ):
        is_group = [parser.peek(i).isdigit() for i in range(4)] == [True, True, True, False]
        if parser.token().spaced and not is_group and not re.search("[.,]", digits):
            raise Unreadable(parser.token(), "two numbers stand side by side")
        digits += parser.take().text.strip("{}")
    return digits


def _without_commas(parser: Parser, start: int, digits: str) -> str:
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits) is not None
    is_decimal = re.fullmatch(r"\d+,\d+", digits) is not None
    if is_grouped and is_decimal and not digits.endswith(",000"):
        is_grouped = parser.conventions.reads("comma", "", "thousands")
    plain = digits.replace(",", "" if is_grouped else ".")
    if plain.count(".") > 1:
        raise Unreadable(parser.tokens[start], f"the points and commas of {digits} are not read")
    return plain
