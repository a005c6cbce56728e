"""Equations between numbers that hold only to the digits which they show."""

import re
from contextlib import suppress

from flint import arb, fmpq

from numerics.exact.balls import Point, refined
from numerics.exact.reals import NoValue, Real, Unknown
from numerics.terms.tree import Op, Term, fresh_name, ne, unfold
from theory.documents.elaboration.claims import elaborated
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.syntax import letters_in
from theory.documents.syntax.tokens import Token, Tokens, Unreadable, written

_DECIMAL = re.compile(r"(\.|\{,\})\d")
_LONG_INTEGER = re.compile(r"-?[1-9]\d{2,}")
_JUST_UNDER = fmpq(999, 1000)


def is_rounded(left: Tokens, sign: Token, right: Tokens) -> bool:
    """Whether it fails as it stands, and may hold of the numbers that its numerals stand for."""
    tokens, texts = [*left, sign, *right], [written(left), written(right)]
    has_digits = any(_DECIMAL.search(text) or _LONG_INTEGER.fullmatch(text) for text in texts)
    if sign.text != "=" or not has_digits or letters_in(tokens) - {"e", r"\pi"}:
        return False
    with suppress(Unreadable, NoValue, Unknown):
        show = elaborated(Draft(tokens, sign, Scope(settled={"comma": "decimal"})))[0].show
        if show.op is Op.EQ and not show.names:
            one, other = map(unfold, show.args)
            return refined(lambda: Point().truth(ne(one, other)) and _may_meet(one, other))
    return False


def _may_meet(*sides: Term) -> bool:
    values: dict[Term, Real] = {}
    is_whole = all(_is_whole(Point().value(side)) for side in sides)
    one, other = (_widened(side, values, is_alone=True, is_whole=is_whole) for side in sides)
    return bool(arb(Point(values).value(one - other)).contains(0))


def _is_whole(value: Real) -> bool:
    return isinstance(value, fmpq) and value.q == 1


def _widened(term: Term, values: dict[Term, Real], *, is_alone: bool, is_whole: bool) -> Term:
    """With a ball for each numeral that may be rounded. One that is a result may be cut short."""
    if term.op is not Op.NUMBER:
        is_alone &= term.op is Op.NEG
        return term.with_args(
            _widened(arg, values, is_alone=is_alone, is_whole=is_whole) for arg in term.args
        )
    _, point, decimals = term.hint.partition(".")
    is_long = len(term.hint.replace(".", "").lstrip("0")) > 1
    if not (point and (is_alone or is_long)) and (is_whole or not is_alone or term.value < 100):
        return term
    radius = (_JUST_UNDER if is_alone else fmpq(1, 2)) / 10 ** len(decimals)
    values[name := fresh_name()] = term.value + arb(0, radius)
    return name
