"""The Markdown cells of a Jupyter notebook, each character with its place in the file."""

import json
import re
from array import array
from collections.abc import Sequence
from typing import Any

from numerics.terms.errors import InputError
from theory.documents.source.markdown.parts import RespeltText
from theory.documents.syntax.tokens import Source, line_starts_of

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"(?P<key>\s*+:)?')
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\r\\n|\\.")
_ESCAPED_WORD = re.compile(rf"(?:\\\\)++[A-Za-z]*+|{_ESCAPE.pattern}")
_SHOWN_AS_TEXT = re.compile(r"%%(?:latex|markdown)\b")


def cells_of(file: Source) -> list[RespeltText]:
    cells = [(strings, *_decoded(file.text, strings)) for strings in _texts_in(file)]
    lines = _readable(file.text, [string for strings, *_ in cells for string in strings])
    starts = line_starts_of(file.text)
    return [
        RespeltText(file.name, text, file.path, offsets=offsets, line_starts=starts, lines=lines)
        for _, text, offsets in cells
    ]


def _texts_in(file: Source) -> list[list[range]]:
    """For each cell that is shown as text, where the contents of its strings lie."""

    def placed(string: re.Match[str]) -> str:
        return string[0] if string["key"] else f'"{string.start() + 1} {string.end() - 1}"'

    try:
        notebook = json.loads(file.text)
        # The same tree again, in which each string says where it was.
        places = json.loads(_STRING.sub(placed, file.text))
    except json.JSONDecodeError as error:
        raise InputError(f"{file.name}:{error.lineno}: this is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        notebook = places = None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(map(_is_a_cell, cells)):
        raise InputError(f"{file.name} is not a notebook in Jupyter's format 4")
    return [
        [range(*map(int, place.split())) for place in _strings(placed_cell)]
        for cell, placed_cell in zip(cells, places["cells"], strict=True)
        if cell["cell_type"] == "markdown" or _SHOWN_AS_TEXT.match("".join(_strings(cell)))
    ]


def _strings(cell: dict[str, Any]) -> list[Any]:
    source = cell.get("source", [])
    return source if isinstance(source, list) else [source]


def _is_a_cell(cell: object) -> bool:
    if not isinstance(cell, dict) or "cell_type" not in cell:
        return False
    return all(isinstance(string, str) for string in _strings(cell))


def _unescaped(typed: str) -> str:
    text = str(json.loads(f'"{typed}"')).replace("\r\n", "\n").replace("\r", "\n")
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


def _decoded(file: str, strings: Sequence[range]) -> tuple[str, Sequence[int]]:
    pieces, offsets, done = [], array("I"), 0
    for string in strings:
        done = string.start
        for escape in _ESCAPE.finditer(file, string.start, string.stop):
            pieces += [file[done : escape.start()], _unescaped(escape[0])]
            offsets.extend(range(done, escape.start() + 1))
            done = escape.end()
        pieces.append(file[done : string.stop])
        offsets.extend(range(done, string.stop))
        done = string.stop
    offsets.append(done)
    return "".join(pieces), offsets


def _readable(file: str, strings: Sequence[range]) -> list[str]:
    """The file's lines with only these strings, unescaped but in their own columns."""

    def shown(escaped: re.Match[str]) -> str:
        return _unescaped(escaped[0]).replace("\n", " ").ljust(len(escaped[0]))

    pieces, done = [], 0
    for string in strings:
        *above, margin = file[done : string.start].split("\n")
        text = _ESCAPED_WORD.sub(shown, file[string.start : string.stop])
        pieces += ["\n" * len(above), " " * len(margin), text]
        done = string.stop
    return "".join(pieces).split("\n")
