"""A relation as its author typed it, in parts between which a line may break."""

import re

from reports.typesetting.pieces import fenced
from theory.documents.syntax import vocabulary as words

_TOKEN = re.compile(r"\\[A-Za-z]+ ?|\\.|:=|.")
_SIGNS = words.ALL_RELATIONS | {*words.INFERENCES}
_BINDING = {*_SIGNS, *words.OPERATORS, "^", "_", ",", ":", ""}  # a sign after one is no break


def pieces_of(latex: str) -> list[str]:
    """Reading dropped the sizes of its brackets, so they grow with what they hold."""
    levels: list[tuple[str, list[str]]] = [("", [""])]  # each open bracket, and what follows it
    last = ""
    for token in _TOKEN.findall(latex):
        text, (opening, parts) = token.strip(), levels[-1]
        if text in words.BRACKETS:
            levels.append((text, [""]))
        elif text == words.BRACKETS.get(opening):
            inside = "".join(levels.pop()[1])
            whole = f"{{{inside}}}" if opening == "{" else fenced(inside, opening, text)
            levels[-1][1][-1] += f"{whole} " if token.endswith(" ") else whole
        elif text in words.BRACKETS.values():
            return [latex]  # as in [0, 1)
        elif not opening and text in (*_SIGNS, *words.SIGNS) and last not in _BINDING:
            parts.append(token)
        else:
            parts[-1] += token
        last = text
    return [latex] if levels[1:] else levels[0][1]


def continuation(above: list[str], pieces: list[str]) -> list[str]:
    """Its sign and its right side, if its left side is the right side of the relation above."""
    for i, piece in enumerate(pieces):
        if i and _sign_of(piece):
            start = max((k for k, row in enumerate(above) if _sign_of(row)), default=0)
            side = "".join(above[start:]).removeprefix(_sign_of("".join(above[start:])))
            return pieces[i:] if start and side.strip() == "".join(pieces[:i]).strip() else []
    return []


def _sign_of(piece: str) -> str:
    first = "".join(_TOKEN.findall(piece)[:1]).strip()
    return first if first in _SIGNS else ""
