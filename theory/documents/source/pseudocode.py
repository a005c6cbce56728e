"""The lines, loops and branches of an algorithm, as paragraphs and environments of the outline."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import starmap

from theory.documents.source.transcribing import Transcriber
from theory.documents.syntax.tokens import BLANK, Kind, Token, Tokens, written

LOOP, BRANCH = "loop of pseudocode", "branch of pseudocode"
ARROWS = (r"\gets", r"\leftarrow", r"\longleftarrow")

_LINES = re.compile(r"\\(b?statex?|require|input|output|kw(in|out|data|result)|[;\\])")
_LOOPS = re.compile(r"\\l?(par)?for(all|each)?p?")
_BRANCHES = re.compile(r"\\([uel]?if|[ul]?(els(e?if)?|else)|switch|[ul]?case|[ul]?other|upon)")
_ENDS = re.compile(r"\\(end(if|(par)?for|while|loop|switch|upon)|until)")
_COMMENTS = re.compile(r"\\(comment|tc[pc])")
_NO_STATEMENTS = re.compile(r"\\(caption|return|kwret|ensure)")
_KEYWORDS = re.compile(r"\\(?:algorithmic)?(continue|if|else)")
_NEW_BLOCKS = (r"\SetKwIF", r"\SetKwFor", r"\algblock", r"\algblockdefx")
_LAST = r"(?!.*(step|by|with|such|where|if|[=<>]|\\(ne|setminus|backslash|notin|mid)))[^,]*"
_FIRST = r"(0(,1(,2(,3)?)?)?|1(,2(,3)?)?)"
_COUNTING = re.compile(
    rf"\\?\w+(=|\\gets|\\leftarrow){_FIRST}"
    rf"(,?\\[lc]?dots,?|\\KwTo|\\TO|\\to|to|\\text\w*\{{to\}}|\{{\\bf\w*to\}}|:){_LAST}|"
    rf"\\?\w+\\in(\[\w\]|\\\{{{_FIRST},\\[lc]?dots,?{_LAST})"
)
_END = re.compile(r"(,|dots|[Tt][Oo]\}?|[:\[])(?P<last>[A-Za-z]([-+]\d)?)(\]|\\\})?$")
_WHILE_BELOW = re.compile(r"[a-z](?P<sign><|\\leq?)(?P<last>[A-Za-z])((\\\w+\{?)?(and|AND).*)?")
_OF_A_VALUE = re.compile(r"[^_^]*\\frac.*|\d+|.*[-+/].*")


@dataclass
class Blocks:
    open: list[str] = field(default_factory=list)
    declared: set[str] = field(default_factory=set)  # the document's own commands that open one


class Pseudocode:
    """In algorithm2e nothing marks where a block ends, so it lasts to the end of the algorithm."""

    def __init__(self, transcriber: Transcriber, header: Callable[[], Tokens]) -> None:
        self._transcriber, self._header = transcriber, header
        self.blocks = Blocks()

    @property
    def is_open(self) -> bool:
        return any(name.startswith("alg") for name in self._transcriber.bearings.environments)

    def takes(self, command: Token) -> bool:
        word = command.text.lower()
        if command.text in _NEW_BLOCKS:
            self.blocks.declared.add("\\" + written(self._header()).strip())
        elif not self.is_open:
            return False
        elif _LINES.fullmatch(word):
            self._transcriber.paragraph()
        elif _LOOPS.fullmatch(word):
            self._count(command)
        elif word in (r"\while", r"\lwhile", r"\repeat", r"\loop"):
            may_never_run = word.endswith("while") and bool(self.blocks.open)
            self._begin(command, BRANCH if may_never_run else LOOP)
            header = self._loop_header()
            if end := _WHILE_BELOW.fullmatch(_without_spaces(header)):
                self._end_after(command, header, end["last"] + "-1" * (end["sign"] == "<"))
        elif _BRANCHES.fullmatch(word) or command.text in self.blocks.declared:
            if "els" in word and self.blocks.open[-1:] == [BRANCH]:
                self._transcriber.end(self.blocks.open.pop())
            self._begin(command, BRANCH)
        elif _ENDS.fullmatch(word) and self.blocks.open:
            self._transcriber.end(self.blocks.open.pop())
            self._denied(command)
        elif _COMMENTS.fullmatch(word):
            self._header()
            self._transcriber.paragraph()
        elif _NO_STATEMENTS.fullmatch(word):
            self._denied(command)
        elif keyword := _KEYWORDS.fullmatch(word):
            self._transcriber.word(command.spelt(f" {keyword[1]} ", Kind.LETTERS))
        else:
            return False
        return True

    def _count(self, command: Token) -> None:
        """A loop that leaves out some values of its counter is a branch."""
        header = self._loop_header()
        is_for_all = _COUNTING.fullmatch(_without_spaces(header))
        self._begin(command, LOOP if is_for_all else BRANCH)
        if is_for_all:  # the counter is a name that the loop changes
            self._transcriber.formula(command, _counter_in(header))
            if end := _END.search(is_for_all[0]):
                self._end_after(command, header, end["last"])
            self._transcriber.paragraph()

    def _loop_header(self) -> Tokens:
        return [token for token in self._header() if token.kind not in BLANK]

    def _end_after(self, command: Token, header: Tokens, last: str) -> None:
        self._denied(command)
        kinds = ((x, Kind.LETTERS if x.isalpha() else None) for x in f">{last}")
        self._transcriber.formula(command, [*_counter_in(header), *starmap(command.spelt, kinds)])
        self._transcriber.paragraph()

    def _begin(self, command: Token, name: str) -> None:
        self.blocks.open.append(name)
        self._transcriber.begin(command.spelt(name, Kind.BEGIN))

    def _denied(self, command: Token) -> None:
        """What follows is only spoken of, as a condition to stop is."""
        self._transcriber.paragraph()
        self._transcriber.word(command.spelt("Unless ", Kind.LETTERS))

    def ends(self, environment: str) -> None:
        if environment.startswith("alg"):
            self.blocks.open.clear()


def _without_spaces(header: Tokens) -> str:
    return re.sub(r"[$\s~]|\\[ ,;()]", "", written(header))


def _counter_in(header: Tokens) -> Tokens:
    return [token for token in header if token.text not in ("$", r"\(")][:1]


def assignment(formula: Tokens) -> Tokens:
    """With = for its arrow, unless that may draw from a law, as in x ← D."""
    arrows = [i for i, token in enumerate(formula) if token.text in ARROWS]
    if len(arrows) != 1:
        return formula
    (place,) = arrows
    body = re.sub(r"[_^]\{[^{}]*\}|[\s$]", "", written(formula[place + 1 :]))
    if not _OF_A_VALUE.fullmatch(re.sub(r"\(.*\)", "()", body)):
        return formula
    return [*formula[:place], formula[place].spelt("=", Kind.CHARACTER), *formula[place + 1 :]]
