"""Equations between numbers that hold only to the digits which they show."""

import re
from contextlib import suppress

from flint import arb, fmpq

from numerics.exact.balls import Point, refined
from numerics.exact.reals import NoValue, Real, Unknown
from numerics.terms.tree import POWERS, Op, Term, fresh_name, ne, number, unfold
from theory.documents.elaboration.claims import elaborated
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.syntax import letters_in
from theory.documents.syntax.tokens import Token, Tokens, Unreadable, written

_ROUNDED = re.compile(r"(\.|\{,\})\d|\d\\%|\d\\(times|cdot) ?10\^")
_LONG_INTEGER = re.compile(r"-?[1-9]\d{2,}")
_JUST_UNDER_ONE, _LEAST_ROUNDED = fmpq(999, 1000), 10
_CLOSE, _NEAR = fmpq(1, 200), fmpq(1, 60)  # gaps that one digit may explain, and two


def is_rounded(left: Tokens, sign: Token, right: Tokens) -> bool:
    """Whether it fails as it stands, and may hold of the numbers that its numerals stand for."""
    tokens, texts = [*left, sign, *right], [written(left), written(right)]
    has_digits = any(_ROUNDED.search(text) or _LONG_INTEGER.fullmatch(text) for text in texts)
    if sign.text != "=" or not has_digits or letters_in(tokens) - {"e", r"\pi"}:
        return False
    with suppress(Unreadable, NoValue, Unknown):
        show = elaborated(Draft(tokens, sign, Scope(settled={"comma": "decimal"})))[0].show
        if show.op is Op.EQ and not show.names:
            one, other = map(unfold, show.args)
            return refined(lambda: Point().truth(ne(one, other)) and _may_meet(one, other))
    return False


def _may_meet(one: Term, other: Term) -> bool:
    """A power can spread the doubt about an operand so far that it would excuse anything."""
    left, right = Point().value(one), Point().value(other)
    are_close, are_near = (
        bool(abs(arb(left - right)) < abs(arb(left * share))) for share in (_CLOSE, _NEAR)
    )
    has_a_scale = any(map(_is_scaled, (one, other)))
    are_whole = all(isinstance(value, fmpq) and value.q == 1 for value in (left, right))
    balls: dict[Term, Real] = {}

    def widened(term: Term, *, is_a_result: bool, is_scaled: bool = False) -> Term:
        if is_a_result and _is_scaled(term):
            shown, scale = term.args
            return term.with_args((widened(shown, is_a_result=True, is_scaled=True), scale))
        if term.op is not Op.NUMBER:
            is_a_result &= term.op is Op.NEG
            return term.with_args(widened(arg, is_a_result=is_a_result) for arg in term.args)
        _, point, decimals = term.hint.partition(".")
        digits = (term.hint or str(term.value)).replace(".", "").lstrip("0")
        if is_a_result and (point or is_scaled or (term.value >= _LEAST_ROUNDED and not are_whole)):
            units = _JUST_UNDER_ONE  # it may be cut short
        elif (point and (are_close or (are_near and digits[1:]))) or (
            has_a_scale and are_close and digits[2:]
        ):
            units = fmpq(1, 2)
        else:
            return term
        balls[name := fresh_name()] = term.value + arb(0, units / 10 ** len(decimals))
        return name

    gap = widened(one, is_a_result=True) - widened(other, is_a_result=True)
    return bool(arb(Point(balls).value(gap)).contains(0))


def _is_scaled(term: Term) -> bool:
    """As 1.1 × 10¹² and 71% are."""
    if term.op not in (Op.MUL, Op.DIV) or len(term.args) != 2 or term.args[0].op is not Op.NUMBER:
        return False
    scale = term.args[1]
    if term.op is Op.DIV:
        return scale == number(100)
    return scale.op in POWERS and scale.args[0] == number(10)
