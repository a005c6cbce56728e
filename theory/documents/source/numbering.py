"""The numbers that LaTeX prints beside sections, theorems and equations.

Only the standard classes and commands are followed. Anything else that may touch a counter loses
it for good, with those that it resets, and a number that is not certain is the empty string.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase, ascii_uppercase

from theory.documents.source.displays import DISPLAY_COMMANDS, SECTIONS
from theory.documents.source.macros import Macro
from theory.documents.source.meanings import Meaning, Meanings, Native
from theory.documents.source.reader import text_of
from theory.documents.syntax.tokens import BLANK, Kind, Source, Token, Tokens

_ARTICLES, _BOOKS = ("article.cls", "amsart.cls", "extarticle.cls"), ("report.cls", "book.cls")
_HEADINGS = ("chapter", "section", "subsection", "subsubsection")
_BY_ROW = ("align", "alignat", "flalign", "gather", "eqnarray")
_INTERTEXTS = (r"\intertext", r"\shortintertext")
_NUMBERED = ("equation", "multline", *_BY_ROW)
# Not among the packages whose commands are listed, but known to leave the counters alone.
_HARMLESS = frozenset(
    f"{name}.sty"
    for name in """a4wide acronym afterpage amsrefs amsxtra arydshln bbding bbm bbold biblatex
    bigints blindtext bookmark cellspace centernot changepage charter datetime diagbox doi dsfont
    epstopdf esdiff esint etex eulervm euscript extarrows fontawesome footnote fourier fullwidth
    glossaries graphbox hyphenat imakeidx indentfirst kpfonts lastpage libertine makeidx
    marginnote marvosym mathabx mathalfa mathalpha mathdots nameref newpxmath newpxtext newtxmath
    newtxtext nomencl nopageno nth ocgx2 orcidlink pdflscape pdfpages pgf psfrag pxfonts ragged2e
    relsize scalerel sidecap slashed soul stackengine subfigure tabu tensor titling tocloft
    txfonts ulem units varioref xr xr-hyper xurl xy yhmath animate""".split()
)
_OWN_NUMERALS = (  # languages that change them
    r"greek|magyar|hungarian|hebrew|arabic|farsi|persian|spanish|galician|thai|bulgarian|"
    r"ukrainian|serbian|mongolian|hindi|japanese|chinese|latvian|basque"
)
_MEDDLES = re.compile(
    r"counter|cnt|appendices|restat|mathtoolsset|@startsection|fromreset|eqnum|eqnsw|\\c@|"
    r"(declare|new)\w*theorem(?!style)|subequations@|^\\(end)?subequations"
)
_PART = re.compile(
    r"\\(arabic|[aA]lph|[rR]oman) ?\{(\w+)\}|\\@(arabic|[aA]lph|[rR]oman) ?\\c@([a-zA-Z]+) ?|"
    r"\\the([a-zA-Z]+) ?|[{}]|([\w.'-])|(.)",
    re.DOTALL,
)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()
_DIGITS: dict[str, Sequence[str]] = {"alph": ascii_lowercase, "Alph": ascii_uppercase}
_DIGITS |= {"roman": _ROMAN, "Roman": [numeral.upper() for numeral in _ROMAN]}
_ARABIC = r"\arabic"
_DEEPEST = 8  # of one counter's format inside another's


@dataclass
class Counters:
    """What the running text changes."""

    values: dict[str, int] = field(default_factory=dict)  # of those that are followed
    resets: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    is_lost: bool = False  # all of them are
    is_unsettled: bool = False  # one has changed since the last display began
    is_main_matter: bool = True


class Numbering:
    def __init__(self, meanings: Meanings, is_sure: Callable[[], bool]) -> None:
        """`is_sure` tells whether TeX certainly comes to the place that is being read."""
        self._meanings, self._is_sure = meanings, is_sure
        self.counters = Counters()
        self._formats: dict[str, tuple[str, Meaning]] = {}  # with what \the... meant until then
        self._theorems: dict[str, tuple[str, str]] = {}  # each one's title and counter
        self._parents: list[tuple[int, tuple[str, Meaning]]] = []  # of subequations
        self._has_class = self._in_body = self._has_amsmath = False

    def lose(self, *counters: str) -> None:
        """With none named, all of them."""
        self.counters.is_lost |= not counters
        for counter in counters:
            self.counters.values.pop(counter, None)
            for other in self.counters.resets.pop(counter, ()):
                self.lose(other)

    def loads(self, file: str, options: Sequence[str], *, is_known: bool) -> None:
        self._has_amsmath |= file in ("amsmath.sty", "mathtools.sty", "amsart.cls")
        unusual = _OWN_NUMERALS if file == "babel.sty" else "showonly"
        if file in (*_ARTICLES, *_BOOKS):
            self._start(has_chapters=file in _BOOKS)
        elif not (is_known or file in _HARMLESS) or re.search(unusual, " ".join(options)):
            self.lose()

    def _start(self, *, has_chapters: bool) -> None:
        self._has_class, outer = True, ""
        for counter in _HEADINGS if has_chapters else _HEADINGS[1:]:
            self.declare(counter, outer, style=_ARABIC)
            outer = counter
        self.declare("equation", "chapter" if has_chapters else "", style=_ARABIC)
        self.counters.values["secnumdepth"] = 2 if has_chapters else 3

    def declare(self, counter: str, outer: str = "", *, style: str = "") -> None:
        self.counters.values[counter] = 0
        self._format(counter, rf"\arabic{{{counter}}}")
        if outer:
            self.within(counter, outer, style=style)
        if not self._is_sure():
            self.lose(counter)

    def within(self, counter: str, outer: str, *, style: str) -> None:
        """With a style, such as \\arabic, the outer number is printed before it."""
        self.counters.resets[outer].add(counter)
        if style:
            self._format(counter, rf"\the{outer}.{style}{{{counter}}}")
        if (
            outer not in self.counters.values
            or counter not in self.counters.values
            or not self._is_sure()
        ):
            self.lose(self._shared_by(counter))

    def without(self, counter: str, outer: str, *, style: str) -> None:
        self.counters.resets[outer].discard(counter)
        if style:
            self._format(counter, f"{style}{{{counter}}}")
        if not self._is_sure():
            self.lose(counter)

    def new_theorem(self, name: str, outer: str, shared: str, title: str) -> None:
        is_again, counter = name in self._theorems, self._shared_by(shared) if shared else name
        self._theorems[name] = title, counter
        if shared:
            self._format(name, rf"\the{shared}")
        else:
            self.declare(name, outer, style=_ARABIC)
        if is_again or not self._is_sure():
            self.lose(counter)

    def change(self, counter: str, value: int | None, *, is_added: bool) -> None:
        self.counters.is_unsettled = True
        if value is None or counter not in self.counters.values or not self._is_sure():
            self.lose(self._shared_by(counter))
        elif is_added:
            self.counters.values[counter] += value
        else:
            self.counters.values[counter] = value

    def reset_under(self, counter: str, depth: int = _DEEPEST) -> None:
        if depth:
            for other in self.counters.resets.get(counter, set()) & self.counters.values.keys():
                self.counters.values[other] = 0
                self.reset_under(other, depth - 1)

    def _step(self, counter: str) -> None:
        self.change(counter, 1, is_added=True)
        self.reset_under(counter)

    def _shared_by(self, name: str) -> str:
        return self._theorems[name][1] if name in self._theorems else name

    def _format(self, counter: str, latex: str) -> None:
        self._formats[counter] = latex, self._meanings[rf"\the{counter}"]

    def sees(self, command: str) -> None:
        """One that no macro has replaced."""
        if command == r"\appendix":
            outermost = _HEADINGS if "chapter" in self._formats else _HEADINGS[1:]
            for counter in outermost[:2]:
                self.change(counter, 0, is_added=False)
            self._format(outermost[0], rf"\Alph{{{outermost[0]}}}")
        elif command in (r"\frontmatter", r"\mainmatter", r"\backmatter"):
            self.counters.is_main_matter = command == r"\mainmatter"
        elif command[1:] in self._theorems:
            self.lose(self._shared_by(command[1:]))
        elif _MEDDLES.search(command):
            self.lose()

    def passes_over(self, command: str, reached: Iterable[str]) -> None:
        """A macro that is not run, with the commands that it would have used or defined."""
        names = set(reached)
        if command in SECTIONS and r"\@startsection" in names:
            return
        for name in {command, *names}:
            counter = self._shared_by(re.sub(r"^\\(c@|the(?!orem$))?", "", name))
            if name in DISPLAY_COMMANDS and not name.endswith("*"):
                self.lose("equation")
            elif counter in self.counters.values:
                self.lose(counter)
            elif name == r"\appendix":
                self.lose()

    def begin_body(self) -> None:
        """\\let can make one counter of two."""
        for name, meaning in self._meanings.table.items():
            if name.startswith(r"\c@") and isinstance(meaning, Native) and meaning.text != name:
                self.lose(self._shared_by(name[3:]), self._shared_by(meaning.text[3:]))
        self._in_body = self._has_class and r"\@partlist" not in self._meanings.table

    def section(self, command: str, *, is_starred: bool) -> str:
        counter, depth = command[1:], self.counters.values.get("secnumdepth")
        if counter not in _HEADINGS or is_starred:
            return ""
        if depth is None:
            self.lose(counter)
        elif _HEADINGS.index(counter) > depth or (
            counter == "chapter" and not self.counters.is_main_matter
        ):
            return ""
        self._step(counter)
        return self._shown(counter)

    def begin(self, environment: str) -> str:
        """A theorem's title and number."""
        if environment == "subequations":
            self._step("equation")
            parent = self._shown("equation") or r"\unknown"
            if "equation" in self.counters.values:
                self._parents.append((self.counters.values["equation"], self._formats["equation"]))
                self.counters.values["equation"] = 0
                self._format("equation", rf"{parent}\alph{{equation}}")
            return ""
        if environment not in self._theorems:
            self.sees(environment)
            return ""
        title, counter = self._theorems[environment]
        if not isinstance(self._meanings[f"\\{environment}"], Native):
            self.lose(counter)
        self._step(counter)
        number = self._shown(environment) if re.fullmatch(r"[\w ]+", title) else ""
        return number and f"{title} {number}"

    def end(self, environment: str) -> None:
        if environment == "subequations" and self._parents:
            value, self._formats["equation"] = self._parents.pop()
            self.change("equation", value, is_added=False)

    def begin_display(self, environment: str) -> None:
        self.counters.is_unsettled = False
        if environment not in (*_NUMBERED, "displaymath") and not environment.endswith("*"):
            self.lose("equation")

    def end_display(self, environment: str, tokens: Tokens) -> dict[tuple[Source, int], str]:
        """The number of each token's row, by the token's place. The environment has its star."""
        is_counted = environment in _NUMBERED
        rows = _rows_of(tokens) if environment.rstrip("*") in _BY_ROW else [tokens]
        if is_counted and (self.counters.is_unsettled or any(map(_may_hide_a_number, rows))):
            self.lose("equation")
        labels = [self._label(row, environment, is_counted=is_counted) for row in rows]
        numbers: dict[tuple[Source, int], str] = {}
        if any(labels):
            for row, label in zip(rows, labels, strict=True):
                for place in {(token.source, token.start) for token in row}:
                    numbers[place] = "" if place in numbers else label  # a macro may span rows
        return numbers

    def _label(self, row: Tokens, environment: str, *, is_counted: bool) -> str:
        texts = {token.text for token in row}
        if r"\tag" in texts:
            return _tag_in(row)
        if not texts.isdisjoint((r"\nonumber", r"\notag")):
            if environment == "equation" and not self._has_amsmath:
                self.lose("equation")
        elif is_counted:
            self._step("equation")
            return (number := self._shown("equation")) and f"({number})"
        return ""

    def _shown(self, counter: str) -> str:
        is_known = self._in_body and not self.counters.is_lost
        return (self._expanded(counter, _DEEPEST) or "") if is_known else ""

    def _expanded(self, counter: str, depth: int) -> str | None:
        meaning = self._meanings[rf"\the{counter}"]
        latex, until_then = self._formats.get(counter, ("", None))
        if meaning != until_then:
            latex = text_of(meaning.body) if isinstance(meaning, Macro) else ""
        elif counter == "equation" and self.counters.values.get("chapter") == 0:
            return None  # the class then leaves the chapter out, and \numberwithin does not
        text = ""
        for part in _PART.finditer(latex):
            if part[1] or part[3]:
                own = _numeral(part[1] or part[3], self.counters.values.get(part[2] or part[4]))
            elif part[5]:
                own = self._expanded(part[5], depth - 1) if depth else None
            else:
                own = None if part[7] else part[6] or ""
            if own is None:
                return None
            text += own
        return text or None


def _numeral(style: str, value: int | None) -> str | None:
    if value is None or style == "arabic":
        return None if value is None else str(value)
    return _DIGITS[style][value - 1] if 0 < value <= len(_DIGITS[style]) else None


def _rows_of(tokens: Tokens) -> list[Tokens]:
    rows: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += token.kind is Kind.BEGIN or token.text == "{"
        depth -= token.kind is Kind.END or token.text == "}"
        if token.text == "\\\\" and depth == 0:
            rows.append([])
        elif token.text in _INTERTEXTS and depth == 0 and any(t.text == "&" for t in rows[-1]):
            rows.append([token])  # it ends a row that has begun
        else:
            rows[-1].append(token)
    return list(rows)


def _may_hide_a_number(row: Tokens) -> bool:
    seen = [token for token in row if token.kind not in BLANK]
    return any(
        token.kind is Kind.FAULT
        or token.text in (r"\cr", r"\ArrowBetweenLines")
        or (token.text in _INTERTEXTS and i > 0)
        or (token.kind is Kind.COMMAND and _MEDDLES.search(token.text))
        for i, token in enumerate(seen)
    )


def _tag_in(row: Tokens) -> str:
    tag = re.search(r"\\tag ?(\*?) ?\{([\w.'*-]{1,20})\}", text_of(row))
    return "" if tag is None else tag[2] if tag[1] else f"({tag[2]})"
