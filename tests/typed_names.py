"""Claims in the plain syntax whose names have their types by their letters."""

import re
from functools import cache

from lemmata import Claim

TYPES = {
    **dict.fromkeys("dikntT", "integer"),
    **dict.fromkeys("vyz", "column(d)"),
    **dict.fromkeys("gxm", "integer -> column(d)"),
    **dict.fromkeys("abc", "integer -> real"),
    **dict.fromkeys("XY", "outcome -> real"),
    **dict.fromkeys("VR", "integer * outcome -> column(d)"),
    **dict.fromkeys("AB", "matrix(d, d)"),
    **dict.fromkeys("hlH", "real -> real"),
    "e": "column(n)",
    "f": "column(d) -> real",
    "M": "matrix(n, d)",
    "N": "outcome -> column(n)",
    "U": "outcome -> column(d)",
    "W": "integer * integer -> real",
    "Z": "integer * outcome -> real",
}


@cache
def typed_claim(text):
    """From "show | given; given"."""
    show, _, given = text.partition("|")
    sorts = {x: own for x, own in TYPES.items() if x in re.findall(r"\w+", text)}
    return Claim("claim", show.strip(), [h for h in given.split(";") if h.strip()], sorts=sorts)
