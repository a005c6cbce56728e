"""Whether an inline formula stands on a line of its own, as a display does, and is all of it."""

import re
from dataclasses import dataclass

from theory.documents.source.displays import SECTIONS
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.boxes import BOXES
from theory.documents.syntax.tokens import BLANK, Kind, Token, Tokens

_STARTS_A_LINE = (r"\centerline", r"\resizebox", r"\scalebox", r"\adjustbox")
_SETS_APART = frozenset({*BOXES, *_STARTS_A_LINE, r"\centering"} - {r"\parbox"})
_SETTINGS = {  # how many arguments print nothing
    **dict.fromkeys(words.commands("color textcolor vspace hspace"), 1),
    **dict.fromkeys(words.commands("setlength addtolength fontsize"), 2),
}
_TAKES_A_LENGTH = words.commands("vskip hskip kern")
_TAKES_SLIDES = words.commands("only uncover visible invisible onslide alert")
_GAPS = (",", ";", r"\quad", r"\qquad", r"\hfill")
_A_COUNTER = re.compile(r"[a-z]|[ivx]+")
_OPENS_A_CAPTION = re.compile(r"\\(sub\w+|caption\w*|item|put)")
_A_UNIT = "a unit"
_QUOTES = '`"“‘«'
_A_FRAGMENT = "part of this line is outside the formula; write it as one display"


def has_a_relation(formula: Tokens) -> bool:
    return any(words.SPELLINGS.get(x.text, x.text) in words.RELATIONS for x in formula)


@dataclass
class Apartness:
    """It is told what stands outside formulas, in order."""

    is_bare: bool = True  # the line has had no word
    _is_marked: bool = False  # it is centred, or in a box
    _is_centred: bool = False  # so the next line is marked too
    _settings: int = 0  # groups to come that hold a width or a colour
    _in_a_setting: int = 0  # the depth of the braces of such a group, or of square brackets
    _in_a_box: int = 0  # likewise, of the other braces
    _awaited: str = ""  # the end of what is no text: a unit, the > of slides, the ) of "(a)"
    _is_begun: bool = False  # something stands on the line, and no gap has followed it
    _fills_the_line: bool = False  # its box does
    _is_same_line: bool = False  # as that of the last display
    shown: list[Token] | None = None  # that display, while what follows may yet belong to it

    @property
    def holds(self) -> bool:
        return self.is_bare and self._is_marked and not self._in_a_setting

    def sees_a_word(self, word: str) -> list[Token]:
        """Gives the formula before it, if that proves to be part of a sentence."""
        if self._in_a_setting or (self._awaited == ")" and _A_COUNTER.fullmatch(word)):
            return []
        if self._awaited == _A_UNIT:
            self._awaited = ""
            return []
        formula = list(self.shown or ()) if self._is_same_line else []
        self._sees_something()
        self.is_bare, self.shown = False, None
        return formula

    def sees_an_environment(self, name: str, *, opens: bool) -> None:
        self._is_centred = opens and name in ("center", "adjustbox")
        self.shown = None
        self.begin_a_line()
        self._settings = int(opens and name == "adjustbox")

    def sees_a_command(self, name: str) -> None:
        if name == "\\\\" and (self._is_centred or self.shown):
            self.begin_a_line()
        elif name in SECTIONS or _OPENS_A_CAPTION.fullmatch(name):
            self.is_bare, self.shown = False, None
        elif name == r"\includegraphics":  # what follows it labels its panels
            self.is_bare, self._is_centred, self.shown = False, False, None
        elif name in _SETS_APART:
            if name in _STARTS_A_LINE and not (self.holds and self._is_centred):
                self.begin_a_line()
            self._is_marked, self._settings = True, BOXES.get(name, "").count("m")
            self._fills_the_line |= name in _STARTS_A_LINE
        elif name == r"\%":
            self._sees_something()
        self._settings = _SETTINGS.get(name, self._settings)
        self._is_begun &= name not in _GAPS
        self._awaited = _A_UNIT if name in _TAKES_A_LENGTH else ">" if name in _TAKES_SLIDES else ""

    def sees_a_character(self, text: str) -> None:
        if self._awaited == ">" and text in "{[":
            self._awaited = ""
        if self._awaited in (_A_UNIT, ">") or (text == "*" and self._settings):
            self._awaited = self._awaited.removesuffix(text)
        elif text == self._awaited:
            self._awaited = ""
        elif text == "(" and not self._is_begun:  # what it counts may be a case, or an exercise
            self._awaited, self._is_begun = ")", True
        elif text == "[" or (text == "{" and (self._settings or self._in_a_setting)):
            self._settings -= text == "{" and not self._in_a_setting
            self._in_a_setting += 1
        elif self._in_a_setting:
            self._in_a_setting -= text in "]}"
        elif text in "{}":
            self._in_a_box += 1 if text == "{" else -1
            self._is_same_line &= self._is_centred or self._in_a_box > 0 or not self._fills_the_line
        elif text in _QUOTES:
            self.sees_a_word(text)
        elif text in _GAPS:
            self._is_begun = False
        elif text not in ".~":
            self._sees_something()

    def joins_the_last(self, formula: list[Token]) -> bool:
        """Two on a line are one display, since the second may be a condition of the first."""
        is_beside = self.holds and self._is_same_line and not self._is_begun
        if not (self.shown and is_beside) or self._goes_on(formula):
            return False
        self.shown += [formula[0].spelt(","), formula[0].spelt(r"\quad", Kind.COMMAND), *formula]
        self._is_begun = True
        return True

    def sees_a_formula(self, formula: list[Token]) -> list[Token] | None:
        """Gives it as a display, if it is one. A fragment is, or later becomes, a fault."""
        self._awaited = ""
        goes_on = self._goes_on(formula)
        if self.shown and ((goes_on and self.holds) or self._is_begun):
            _spoil(self.shown)
        shown = list(formula) if self.holds and has_a_relation(formula) else None
        if shown and (self._is_begun or (goes_on and (self.shown or self._is_same_line))):
            _spoil(shown)
        self.shown, self._is_begun, self._is_same_line = shown, True, True
        return shown

    def parts_two_formulas(self, text: str) -> bool:
        """Whether it is the sign of a relation whose sides are typed as two."""
        return text in "=<>" and self.holds and self._is_begun and self.shown is None

    def _goes_on(self, formula: Tokens) -> bool:
        """On a new line, one that starts with a relation is the next row of a chain."""
        first = [x for x in formula if x.kind not in BLANK][:1]
        if not has_a_relation(formula) or (self._is_same_line and has_a_relation(first)):
            return True
        return first[0].text in (*words.SIGNS, *words.TIMES)

    def _sees_something(self) -> None:
        if self.shown and self._is_same_line:
            _spoil(self.shown)
        self._is_begun = True

    def begin_a_line(self) -> None:
        self.is_bare, self._is_marked = True, self._is_centred
        self._settings = self._in_a_setting = self._in_a_box = 0
        self._is_begun = self._is_same_line = self._fills_the_line = False
        self._awaited = ""


def _spoil(display: list[Token]) -> None:
    display[:] = [display[0].spelt(_A_FRAGMENT, Kind.FAULT)]
