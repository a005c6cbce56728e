"""What a Markdown text is cut into, and where each character of it stands in its file."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from theory.documents.syntax.tokens import Source, line_starts_of


class PartKind(Enum):
    PROSE = auto()
    INLINE = auto()
    DISPLAY = auto()
    ENVIRONMENT = auto()  # a display that needs no delimiters
    EQUATIONS = auto()  # MyST's math directive, in which a blank line starts an equation
    DOUBLE_DOLLARS = auto()  # inline or a display, by its place and the dialect
    DEFINITION = auto()  # of a macro, outside any formula
    FRONT_MATTER = auto()
    COMMENT = auto()
    MARKUP = auto()  # code, a tag or the like, of which the reader sees no formula
    MARGIN = auto()  # the marks of quotes and lists before a line
    BREAK = auto()  # a blank line
    STOP = auto()  # one within an item, which ends no more than a sentence
    ITEM = auto()
    HEADING = auto()  # the name is its level; its title's parts follow, and then a TITLE_END
    TITLE_END = auto()
    BEGIN = auto()  # the name is the environment's, as for the next
    END = auto()
    LABEL = auto()
    REFERENCE = auto()
    FAULT = auto()  # the name says what is unclear here


class MarkdownPart(NamedTuple):
    form: PartKind
    start: int
    end: int
    body: tuple[int, int] = (0, 0)  # between its delimiters
    name: str = ""  # of a formula, its label


@dataclass(frozen=True, eq=False, kw_only=True)
class RespeltText(Source):
    """Text that its file spells otherwise: a notebook's cell, or lines without their margins."""

    offsets: Sequence[int]  # in the file, of each character and of the end
    line_starts: Sequence[int]  # of the file
    lines: Sequence[str]  # of the file, as they are shown

    def position(self, offset: int) -> tuple[int, int]:
        in_file = self.offsets[offset]
        line = bisect_right(self.line_starts, in_file)
        return line, in_file - self.line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        return self.lines[number - 1]


def whole_file(file: Source) -> RespeltText:
    return RespeltText(
        file.name,
        file.text,
        file.path,
        offsets=range(len(file.text) + 1),
        line_starts=line_starts_of(file.text),
        lines=file.text.split("\n"),
    )
