"""What one formula of the text does: it gives names a range, a type or a value, or relates them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from theory.documents.context.names import Names, name_of
from theory.documents.elaboration.clauses import clauses
from theory.documents.elaboration.phrases import verb_in
from theory.documents.prose.laws import moments
from theory.documents.prose.templates import filled, subjects_of
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.binders import relates_differentials
from theory.documents.syntax.brackets import (
    is_enclosed,
    partners,
    places_of,
    signs_of,
    split,
    texts,
)
from theory.documents.syntax.chains import Chain, is_range
from theory.documents.syntax.definitions import Definition, definition
from theory.documents.syntax.relations import asymptotic_part
from theory.documents.syntax.shorthand import is_shorthand
from theory.documents.syntax.spelling import by_spelling
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written

_EXACT = frozenset(
    {*words.RELATIONS, *words.DEFINING, r"\in", r"\perp", r"\to"}
    | {r"\succ", r"\succeq", r"\prec", r"\preceq"}
)
_A_SPACE = re.compile(r"\\in\\mathbb\{[RNZ]\}(\^\S+(\\times \S+)?)?$")
_SIZED = re.compile(r"\\in\\mathbb\{R\}\^\{?([a-zA-Z])(?:\\times ([a-zA-Z]))?\}?$")
_MEANS = words.MEANS | {r"\mathrm{Cov}"}
_A_MEAN = re.compile(r"(?<![A-Za-z{])E\[")
_COORDINATES = re.compile(
    r"(\\(mathbf|boldsymbol|vec)\{)?(?P<x>[a-z]|\\[a-z]+)\}?:?=[(\[](?P=x)_\{?1\}?,"
    r"((?P=x)_\{?2\}?,)?\\dots,(?P=x)_\{?(?P<size>[a-zA-Z])\}?[)\]](\^\{?(T|\\top)\}?)?"
)
_A_SIMPLEX = re.compile(
    r"([a-hj-z]|\\[a-z]+) ?\\in\\Delta(_\{?|\(\[|\^\{(?=\w-1\}))(?P<size>[dkmnKN])(\}?|\]\)|-1\})"
)
# A function on Ω is a random variable only if it has the letter of one.
_ON_A_DOMAIN = re.compile(r"(?![U-Z]|\\(xi|zeta)).*:\\Omega\\to")
_SHORTEST_CLAIM = 9  # tokens


def statements_of(formula: Tokens, *, has_simplices: bool) -> Iterator[Tokens]:
    """Those of its parts that a fact can hold."""
    if not signs_of(formula):
        return
    for part in clauses(formula):
        signs = signs_of(part)
        if signs == [r"\sim"]:
            yield from moments(*split(part, signs))
        elif listed := _COORDINATES.fullmatch(written(part)):
            size = next(token for token in part[::-1] if token.text == listed["size"])
            yield filled(r"@ \in \mathbb{R}^#", part[0], part[:1], [size])
        elif has_simplices and (simplex := _A_SIMPLEX.fullmatch(written(part))):
            size = next(token for token in part[::-1] if token.text == simplex["size"])
            yield filled(r"@ \in \mathbb{R}^#", part[0], part[:1], [size])
            yield filled(r"\forall 1 \le i \le #: @_i \ge 0", part[0], part[:1], [size])
            yield filled(r"\sum_{i=1}^# @_i = 1", part[0], part[:1], [size])
        elif is_exact(part) and not _ON_A_DOMAIN.match(written(part)):
            yield part


@by_spelling
def is_exact(formula: Tokens) -> bool:
    signs = signs_of(formula)
    is_a_limit = r"\to" in signs and not places_of(formula, (":",))
    is_sound = not any(t.kind is Kind.FAULT or t.text in words.INFERENCES for t in formula)
    is_related = bool(signs) and {*signs} <= _EXACT and all(split(formula, words.ALL_RELATIONS))
    is_plain = is_related and is_sound and not is_a_limit and not is_shorthand(formula)
    return is_plain and asymptotic_part(formula) is None and not relates_differentials(formula)


def dimension_letters(formula: Tokens) -> list[Token]:
    """The letters n and d of a declaration such as X ∈ ℝ^{n×d}."""
    found = _SIZED.search(written(formula)) if is_a_declaration(formula) else None
    letters = [own for own in found.groups() if own] if found else []
    return [next(token for token in formula[::-1] if token.text == own) for own in letters]


def ends_of_a_domain(formula: Tokens) -> Tokens:
    """The letters a and b of f: [a, b] → ℝ."""
    after = texts(domain := split(formula, (":",))[-1])
    if after[:6:2] != ["[", ",", "]"] or after[5:6] != [r"\to"] or len(domain) == len(formula):
        return ()
    return domain[1:4:2] if all(own.kind is Kind.LETTER for own in domain[1:4:2]) else ()


@by_spelling
def subject_names(formula: Tokens) -> frozenset[str]:
    """Of a list of names, or of a formula such as `0 < x < 1`, `x, y \\in S` or `1 \\le n`."""
    sides = split(formula[: verb_in(formula)], words.ALL_RELATIONS)
    is_reversed = len(sides) == 2 and not name_of(sides[0])
    own = sides[1:-1] or [sides[1] if is_reversed else sides[0]]
    own = [side[1:-1] if is_enclosed(side, "(") and sides[1:] else side for side in own]
    subjects = [x for side in own for x in subjects_of(side) if texts(x[-1:]) != [")"]]
    return frozenset[str]().union(*map(name_of, subjects))


def is_a_declaration(formula: Tokens) -> bool:
    if {r"\in", r"\to"}.isdisjoint(texts(formula)):
        return False
    spelt = written(formula)
    is_a_type = _A_SPACE.search(spelt) or (r"\to" in spelt and r"\to" in signs_of(formula))
    return bool(is_a_type and subject_names(formula))


def value_in(formula: Tokens) -> Definition | None:
    """If it may give the name on one side the value on the other."""
    if not (signs := signs_of(formula)) or signs[0] not in ("=", *words.DEFINING):
        return None
    if places_of((sides := split(formula, words.ALL_RELATIONS))[1], (",",)):
        return None
    sign = formula[len(sides[0])]
    left, body = sides[:2] if signs[0] != "=:" else sides[1::-1]
    if (
        left
        and body
        and subjects_of(left)
        and texts(body[:1]) not in ([r"\argmin"], [r"\argmax"], [r"\{"])
    ):
        with suppress(Unreadable):
            found = definition(left, sign, body, declared=False)
            is_a_name = bool(name_of(found.head.tokens[:1]))
            return found if is_a_name and written(left) not in _parts_like(body, left) else None
    return None


def equations_in(formula: Tokens) -> Iterator[Tokens]:
    """Such as a = 3 and b = 3, of a = b = 3, of a = 3, b = 3 and of (a, b) = (3, 3)."""
    for chain in (own for own in split(formula, ",") if {*signs_of(own)} == {"="}):
        sides = split(chain, "=")
        *lefts, right = (split(x[1:-1], ",") if is_enclosed(x, "(") else [x] for x in sides)
        sign = chain[len(sides[0])]
        for left in (own for own in lefts if len(own) == len(right)):
            yield from ([*name, sign, *value] for name, value in zip(left, right, strict=True))


def with_a_defining_sign(formula: Tokens) -> Tokens:
    return [token.spelt(":=") if token.text == r"\equiv" else token for token in formula]


def valued_by(formula: Tokens) -> str:
    """What an equation gives a value to, if anything."""
    value = value_in(formula)
    return "" if value is None else value.subject.latex


def _parts_like(body: Tokens, left: Tokens) -> Iterator[str]:
    following = [*texts(body), ""]
    for i in range(len(body) - len(left) + 1):
        if following[i + len(left)] not in ("_", "'") and following[i - 1] != "_":
            yield written(body[i : i + len(left)])


def recurs(value: Definition, chain: Chain) -> bool:
    """Whether a plain name stands again in a later side of its chain."""
    later = (Names.of(side).standing for side in chain.sides[2:] if len(side) > 1)
    is_plain = len(value.subject.tokens) == 1
    return is_plain and any(name_of(value.subject.tokens) <= names for names in later)


def is_a_law_of_its_function(value: Definition) -> bool:
    """As k(x, y) = k(y, x) is. A recursion moves an argument, and so may define."""
    body, closing = value.body, partners(value.body)
    calls = (i + 1 for i, token in enumerate(body) if token.text == value.head.latex)
    arguments = [body[i + 1 : closing[i]] for i in calls if i in closing and body[i].text == "("]
    unmoved = {*value.parameters, ",", r"\cdot"}
    return bool(arguments) and all({*texts(own)} <= unmoved for own in arguments)


def has_a_mean(formula: Tokens) -> bool:
    own = {*texts(formula)}
    return not own.isdisjoint(_MEANS) or ("[" in own and bool(_A_MEAN.search(written(formula))))


def has_substance(formula: Tokens) -> bool:
    """Whether an inline relation says more than a range or a value does."""
    signs = signs_of(formula)
    is_plain = is_range(formula) or (len(signs) == 1 and bool(subject_names(formula)))
    is_numeric = {*signs} <= words.RELATIONS.keys() and not places_of(formula, (",", ":"))
    return is_numeric and not is_plain and len(formula) >= _SHORTEST_CLAIM
