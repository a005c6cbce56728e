"""What a stretch of text looks like, where its delimiters leave that open."""

import re
from html import unescape

from theory.documents.syntax import vocabulary as words

_SIGNS = {
    *words.ALL_RELATIONS,
    *(k for k, v in words.SPELLINGS.items() if v in words.ALL_RELATIONS),
}
_WORD = r"(?:(?=[a-z]*[aeiouy])[a-z]{2,}+|[^\W\d_a-z]{2,}+)"
_SENTENCE = re.compile(rf"(?<!\w)(?:{_WORD},? ++){{2}}{_WORD}|[\u3040-\ud7af]{{3}}", re.IGNORECASE)
_OPENS_A_DISPLAY = re.compile(
    r"\$\$|\\\[|\\begin\{(?:equation|align|gather|multline|eqnarray)|\.\. math::"
)


def holds_a_relation(text: str) -> bool:
    return not _SIGNS.isdisjoint(re.findall(r"\\[A-Za-z]+|.", unescape(text)))


def may_hold_a_step(text: str) -> bool:
    opening = _OPENS_A_DISPLAY.search(text)
    return opening is not None and holds_a_relation(text[opening.end() :])


def reads_as_prose(text: str) -> bool:
    """Whether it has a few words in a row, or a formula of its own, outside all braces."""
    outside, depth = [], 0
    for piece in re.findall(r"\\[A-Za-z]+|\\.|%[^\n{}]*|[{}]|[^\\{}%]+", text):
        depth = max(0, depth + (piece == "{") - (piece == "}"))
        outside.append("+" if depth or piece[0] in "\\%" else piece)
    plain = "".join(outside).replace("\n", " ")
    return "$" in plain or _SENTENCE.search(plain) is not None
