"""Whether an inline formula stands on a line of its own, as a display does."""

import re
from dataclasses import dataclass

from theory.documents.syntax.boxes import BOXES

_STARTS_A_LINE = (r"\centerline", r"\resizebox", r"\scalebox", r"\adjustbox")
_COLOURS = (r"\color", r"\textcolor")
_OPENS_A_CAPTION = re.compile(r"\\(sub\w+|caption\w*|item)")
_QUOTES = '`"“‘«'


@dataclass
class Apartness:
    is_bare: bool = True  # the line has had no word
    _is_marked: bool = False  # it is centred, or in a box
    _is_centred: bool = False  # so the next line is marked too
    _settings: int = 0  # groups to come that hold a width or a colour
    _depth: int = 0  # of the braces of such a group, or of square brackets

    @property
    def holds(self) -> bool:
        return self.is_bare and self._is_marked and not self._depth

    def sees_a_word(self) -> None:
        self.is_bare &= self._depth > 0

    def sees_a_paragraph(self) -> None:
        self.is_bare, self._is_marked, self._settings, self._depth = True, self._is_centred, 0, 0

    def sees_an_environment(self, name: str, *, opens: bool) -> None:
        self._is_centred = opens and name in ("center", "adjustbox")
        self.sees_a_paragraph()
        self._settings = int(opens and name == "adjustbox")

    def sees_a_command(self, name: str) -> None:
        if name == "\\\\" and self._is_centred:
            self.sees_a_paragraph()
        elif _OPENS_A_CAPTION.fullmatch(name):
            self.is_bare = False
        elif name in (*BOXES, *_STARTS_A_LINE, r"\centering") and name != r"\parbox":
            self.is_bare |= name in _STARTS_A_LINE
            self._is_marked, self._settings = True, BOXES.get(name, "").count("m")
        elif name in _COLOURS:
            self._settings = 1

    def sees_a_character(self, text: str) -> None:
        if text == "[" or (text == "{" and (self._settings or self._depth)):
            self._settings -= text == "{" and not self._depth
            self._depth += 1
        elif text in "]}" and self._depth:
            self._depth -= 1
        elif text in _QUOTES:
            self.sees_a_word()
