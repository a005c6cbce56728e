"""One spelling for text that looks the same, whichever program saved it."""

import unicodedata

INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"  # they only guide how a line is set
ACCENT = "[\u0300-\u036f]"  # or a stroke, which follows its letter or sign
_SPACES = "\u00a0\u2002\u2003\u2007\u2009\u200a\u202f"
_USUAL = str.maketrans(_SPACES + "\u2010\u2011", " " * len(_SPACES) + "--", INVISIBLE)


def as_it_looks(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_USUAL))
