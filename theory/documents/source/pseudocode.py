"""The lines, loops and branches of an algorithm, as paragraphs and environments of the outline."""

import re
from collections.abc import Callable

from theory.documents.syntax.tokens import Kind, Token, Tokens, written
from theory.documents.transcript import Transcript

LOOP, BRANCH = "loop of pseudocode", "branch of pseudocode"

_LINES = re.compile(r"\\(b?statex?|require|ensure|input|output|kw(in|out|data|result)|[;\\])")
_LOOPS = re.compile(r"\\l?(for(all|each|p)?|while)")
_BRANCHES = re.compile(r"\\([uel]?if|[ul]?(els(e?if)?|else)|switch|[ul]?case|[ul]?other)")
_ENDS = re.compile(r"\\(end(if|for|while|loop|switch)|until)")
_NO_STATEMENTS = re.compile(r"\\(comment|tc[pc]|caption|return|kwret)")
_COUNTING = re.compile(
    r"\\?\w+(=|\\gets|\\leftarrow)\d(,\d)*(,?\\[lc]?dots|\\KwTo|\\TO|\\to|to|\\text\w*\{to\}|:).*|"
    r"\\?\w+\\in(\[\w\]|\\\{\d(,\d)*,\\[lc]?dots.*)"
)
_ARROWS = (r"\gets", r"\leftarrow", r"\longleftarrow")
_OF_A_VALUE = re.compile(r"[^_^]*\\frac.*|\d+|.*[-+/].*")


class Pseudocode:
    """In algorithm2e nothing marks where a block ends, so it lasts to the end of the algorithm."""

    def __init__(self, outline: Transcript, header: Callable[[], Tokens]) -> None:
        self._outline, self._header = outline, header
        self._blocks: list[str] = []

    @property
    def is_open(self) -> bool:
        return any(name.startswith("algorithm") for name in self._outline.environments)

    def takes(self, command: Token) -> bool:
        word = command.text.lower()
        if _LINES.fullmatch(word):
            self._outline.paragraph()
        elif _LOOPS.fullmatch(word):
            header = re.sub(r"[$\s~]|\\[ ,;()]", "", written(self._header()))
            is_for_all = word == r"\while" or _COUNTING.fullmatch(header)
            self._begin(command, LOOP if is_for_all else BRANCH)
        elif word in (r"\repeat", r"\loop"):
            self._begin(command, LOOP)
        elif _BRANCHES.fullmatch(word):
            if "els" in word and self._blocks[-1:] == [BRANCH]:
                self._outline.end(self._blocks.pop())
            self._begin(command, BRANCH)
        elif _ENDS.fullmatch(word) and self._blocks:
            self._outline.end(self._blocks.pop())
            self._denied(command)
        elif _NO_STATEMENTS.fullmatch(word):
            self._denied(command)
        else:
            return False
        return True

    def _begin(self, command: Token, name: str) -> None:
        self._blocks.append(name)
        self._outline.begin(command.spelt(name, Kind.BEGIN))

    def _denied(self, command: Token) -> None:
        """What follows is only spoken of, as a condition to stop is."""
        self._outline.paragraph()
        self._outline.word(command.spelt("Unless ", Kind.LETTERS))

    def ends(self, environment: str) -> None:
        if environment.startswith("algorithm"):
            self._blocks.clear()


def assignment(formula: Tokens) -> Tokens:
    """With = for its arrow, unless that may draw from a law, as in x ← D."""
    arrows = [i for i, token in enumerate(formula) if token.text in _ARROWS]
    if len(arrows) != 1:
        return formula
    (place,) = arrows
    body = re.sub(r"[_^]\{[^{}]*\}|[\s$]", "", written(formula[place + 1 :]))
    if not _OF_A_VALUE.fullmatch(re.sub(r"\(.*\)", "()", body)):
        return formula
    return [*formula[:place], formula[place].spelt("=", Kind.CHARACTER), *formula[place + 1 :]]
