"""Whether $$ within a line of text is a display, as for GitHub, or inline, as for Jekyll."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import PurePath

from theory.documents.source.markdown.parts import MarkdownPart, PartKind
from theory.documents.source.markdown.signs import holds_a_relation
from theory.documents.source.markdown.spans import NEARBY, TAG, TEMPLATE_TAG
from theory.documents.syntax.tokens import Source

_NEVER_JEKYLL = (".qmd", ".rmd", ".ipynb")
_WRAPPERS = re.compile(rf"{TAG}|{TEMPLATE_TAG}|<!--.*|&\w+;|[\s*_()\[\].,;]")
_ONLY_IN_A_DISPLAY = re.compile(r"\\(?:tag|label|begin\{(?:equation|align|gather|eqnarray|split))")
_A_NAME = re.compile(r"\s*(?:\\[A-Za-z]+\s*)?\{?[A-Za-z]?\}?(?:[_^](?:\S|\{\w+\}))?\s*")
_UNCLEAR = (
    "$$ within a line is a display for GitHub, but inline for Jekyll; "
    "give a display its own line, and write an inline formula between single $"
)


class Dialect(Enum):
    DISPLAYS = auto()
    INLINE = auto()
    UNKNOWN = auto()


def with_dollars_settled(source: Source, parts: list[MarkdownPart]) -> Iterator[MarkdownPart]:
    dialect = _dialect_of(source, parts)
    for part in parts:
        if part.form is not PartKind.DOUBLE_DOLLARS:
            yield part
        elif _is_a_display(source.text, part, dialect):
            yield part._replace(form=PartKind.DISPLAY)
        else:
            yield part._replace(form=PartKind.INLINE)
            if dialect is Dialect.UNKNOWN and holds_a_relation(source.text[slice(*part.body)]):
                yield part._replace(form=PartKind.FAULT, name=_UNCLEAR)


def _dialect_of(source: Source, parts: list[MarkdownPart]) -> Dialect:
    if PurePath(source.name).suffix.lower() in _NEVER_JEKYLL:
        return Dialect.DISPLAYS
    names = others = 0
    for part in parts:
        body = source.text[slice(*part.body)]
        if part.form is PartKind.FRONT_MATTER and re.search("^layout:", body, re.MULTILINE):
            return Dialect.INLINE
        others += part.form is PartKind.INLINE
        if part.form is PartKind.DOUBLE_DOLLARS and len(body) < NEARBY and _A_NAME.fullmatch(body):
            names += not _stands_alone(*_beside(source.text, part))  # nobody displays one name
    return Dialect.INLINE if names > others else Dialect.DISPLAYS if others else Dialect.UNKNOWN


def _beside(text: str, part: MarkdownPart) -> tuple[str, str]:
    before = text[max(0, part.start - NEARBY) : part.start].rpartition("\n")[2]
    return before.strip(), text[part.end : part.end + NEARBY].partition("\n")[0].strip()


def _stands_alone(before: str, after: str) -> bool:
    return not _WRAPPERS.sub("", before) and not _WRAPPERS.sub("", after)


def _is_a_display(text: str, part: MarkdownPart, dialect: Dialect) -> bool:
    body, (before, after) = text[slice(*part.body)], _beside(text, part)
    first, *rest = body.split("\n")
    is_spread = bool(rest) and not (first.strip() and rest[-1].strip())
    if is_spread or _stands_alone(before, after) or _ONLY_IN_A_DISPLAY.search(body):
        return True
    if dialect is not Dialect.UNKNOWN:
        return dialect is Dialect.DISPLAYS
    fills_a_cell = "|" in before + after and _stands_alone(
        before.rpartition("|")[2], after.partition("|")[0]
    )
    is_punctuated = body.rstrip().endswith((".", ","))
    return bool(part.name) or fills_a_cell or is_punctuated or not after or before.endswith(":")
