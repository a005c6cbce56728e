"""A declared type, such as `column(d)` or `integer * outcome -> real`."""

import re

from numerics.terms.errors import InputError
from numerics.terms.plain_text import BARE_NAME, QUOTED_NAME, unquoted
from numerics.terms.sorts import DECLARABLE, NUMBERS, Array, Dimension, Fn, Sort, Type

LARGEST_DIMENSION = 10**9

_SIZE = rf"{QUOTED_NAME}|[0-9]{{1,18}}|{BARE_NAME}"
_WORD = "|".join((*DECLARABLE, Sort.TRUTH))
_ARRAY = rf"(?:column|row)\(\s*(?:{_SIZE})\s*\)|matrix\(\s*(?:{_SIZE})\s*,\s*(?:{_SIZE})\s*\)"
_PART = f"(?:{_ARRAY}|{_WORD})"
TYPE = rf"(?:{_PART}(?:\s*\*\s*{_PART})*\s*->\s*)?{_PART}"
_FORMS = "column(d), row(d), matrix(n, d), and functions such as integer * outcome -> real"


def read_type(written: object) -> Type:
    if isinstance(written, Array | Fn):
        return declarable(written)
    if not isinstance(written, str) or not re.fullmatch(TYPE, written.strip()):
        raise InputError(
            f"{written!r:.200} is not a sort; the sorts are {', '.join(DECLARABLE)}, {_FORMS}"
        )
    *takes, gives = map(_part, re.findall(_PART, written))
    return declarable(Fn(tuple(takes), gives) if takes else gives)


def _part(text: str) -> Type:
    kind, _, inside = text.partition("(")
    if not inside:
        return Sort(kind)
    sizes: list[Dimension] = [
        int(size) if size[0] in "0123456789" else unquoted(size)
        for size in re.findall(_SIZE, inside)
    ]
    return Array(None, sizes[0]) if kind == "row" else Array(*sizes)


def declarable(sort: Type) -> Type:
    """Return the type if a name can have it."""
    if isinstance(sort, Fn):
        if not sort.takes or not all(
            part is Sort.OUTCOME or _is_value(part) for part in sort.takes
        ):
            raise InputError(f"a function takes numbers, arrays and outcomes, unlike {sort}")
        if sort.gives is not Sort.TRUTH and not _is_value(sort.gives):
            raise InputError(f"a function gives a number, an array or a truth, unlike {sort}")
    elif sort not in DECLARABLE and not _is_value(sort):
        raise InputError(f"{sort} is not a sort that a name can have; an event is outcome -> truth")
    return sort


def _is_value(sort: Type) -> bool:
    if not isinstance(sort, Array):
        return sort in NUMBERS
    if any(n > LARGEST_DIMENSION if isinstance(n, int) else not n for n in sort.dimensions):
        raise InputError(f"a dimension is a name, or an integer up to {LARGEST_DIMENSION}")
    return True
