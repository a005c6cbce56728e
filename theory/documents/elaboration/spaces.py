"""The sets that declare a name's type, such as R^d, and what else they say of its values."""

import re
from typing import NamedTuple

from numerics.terms.sorts import NUMBERS, Array, Dimension, Fn, Sort, Type
from theory.documents.syntax.brackets import is_enclosed, outermost, split, texts
from theory.documents.syntax.cursor import Cursor
from theory.documents.syntax.labels import symbol_label
from theory.documents.syntax.tokens import Kind, Tokens, written

OUTCOMES = r"\Omega"
_FIELD = re.compile(r"\\math(?:bb|bf)\{([NZRS])\}")
_CONES = {"": "symmetric", "+": "positive semidefinite", "++": "positive definite"}


class Space(NamedTuple):
    type: Type
    numbers: Tokens = ()  # the set that each value or entry is in, unless that is R
    phrase: str = ""  # a property that its members have
    domain: Tokens = ()  # of a function of one argument, unless that is a whole space


def space_of(tokens: Tokens) -> Space | None:
    sides = split(tokens, [r"\to"])
    if len(sides) == 1:
        return _values(tokens)
    gives, takes = _values(sides[1]), list(map(_argument, split(sides[0], [r"\times"])))
    part = _values(sides[0]) if takes == [None] and not sides[2:] else None
    if gives is not None and part is not None and part.type in NUMBERS:
        return gives._replace(type=Fn((part.type,), gives.type), domain=sides[0])
    known = tuple(own for own in takes if own is not None)
    if sides[2:] or gives is None or len(known) < len(takes) or Sort.OUTCOME in known[:-1]:
        return None
    return gives._replace(type=Fn(known, gives.type))


def _argument(tokens: Tokens) -> Type | None:
    """Of a whole space."""
    if written(tokens) == OUTCOMES:
        return Sort.OUTCOME
    if re.fullmatch(r"\\mathbb\{[NZ]\}", written(tokens)):
        return Sort.INTEGER
    space = _values(tokens)
    return None if space is None or space.numbers or space.phrase else space.type


def _values(tokens: Tokens) -> Space | None:
    if not tokens:
        return None
    cursor, field = Cursor(tokens, tokens[0]), _FIELD.fullmatch(tokens[0].text)
    if field:
        cursor.take()
    elif tokens[0].text in ("(", "[", r"\{") and 0 in cursor.partners:
        cursor.bracketed()
    else:
        return None
    scripts, letter = cursor.scripts(), field[1] if field else ""
    if cursor.peek() or scripts.primes:
        return None
    is_number = not scripts.above or texts(scripts.above)[0] in ("+", "*", ">", r"\ge")
    numbers = tokens if is_number else cursor.unraised(0, scripts)
    numbers = () if letter == "R" and len(numbers) == 1 else numbers
    if is_number:
        is_whole = letter in ("N", "Z") or _is_counted(tokens)
        return None if letter == "S" else Space(Sort.INTEGER if is_whole else Sort.REAL, numbers)
    sizes = [_dimension(part) for part in split(scripts.above, [r"\times"])]
    if None in sizes or sizes[2:]:
        return None
    if letter == "S":  # without a sign it may be a sphere
        phrase = _CONES.get(written(scripts.below))
        is_cone = phrase and len(set(sizes)) == 1 and (scripts.below or sizes[1:])
        return Space(Array(sizes[0], sizes[0]), phrase=phrase or "") if is_cone else None
    if sizes[1:]:  # a sign under a space of matrices may speak of entries or of eigenvalues
        rows, columns = (None if size == 1 else size for size in sizes)
        return Space(Array(rows, columns)) if (rows or columns) and not numbers else None
    return Space(Array(sizes[0]), numbers)


def _is_counted(tokens: Tokens) -> bool:
    outer = [tokens[1 + i].text for i in outermost(tokens[1:-1])]
    return r"\dots" in outer or (is_enclosed(tokens, "[") and "," not in outer)


def _dimension(tokens: Tokens) -> Dimension | None:
    if re.fullmatch(r"[1-9]\d{0,2}", spelt := written(tokens)):
        return int(spelt)
    if not tokens or tokens[0].kind is not Kind.LETTER:
        return None
    script = re.fullmatch(r"(?:_\{?(\w)\}?)?", written(tokens[1:]))
    return script and symbol_label(tokens[0].text) + (f"_{script[1]}" if script[1] else "")
