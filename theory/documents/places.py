"""Where a display stands, in the words and numbers that its reader sees."""

import re
from collections.abc import Sequence
from pathlib import Path

from theory.documents.outline import Boundary, Display, Frame, Passage, Prose, display_of
from theory.documents.syntax.tokens import Token

_THEOREMS = {"thm": "Theorem", "theo": "Theorem", "lem": "Lemma", "prop": "Proposition"}
_THEOREMS |= {"cor": "Corollary", "claim": "Claim", "fact": "Fact", "proof": "Proof"}
_TITLED = re.compile(r"\W*(proofs? |sketch )*of\b", re.IGNORECASE)


class Places:
    def __init__(self, passages: Sequence[Passage]) -> None:
        opened = {
            i: own.frame
            for i, own in enumerate(passages)
            if isinstance(own, Boundary) and own.kind == "begin" and own.frame is not None
        }
        self._sections, section = dict[int, str](), ""  # by the number of a display
        for i, passage in enumerate(passages):
            if i in opened and opened[i].level is not None:
                section = opened[i].number
            if (display := display_of(passage)) is not None:
                self._sections[display.number] = section
        labelled = {label: own for own in opened.values() for label in own.labels}
        self._proved: dict[Frame, Frame] = {}  # by each proof that has a title
        for i, frame in opened.items():
            if frame.name == "proof" and i + 1 < len(passages):
                first = passages[i + 1]
                if isinstance(first, Prose) and _TITLED.match(first.sentence.text):
                    named = labelled.get("".join(first.sentence.references[:1]))
                    self._proved[frame] = named if named and _kind_of(named) else frame

    def section_number(self, display: Display) -> str:
        return self._sections.get(display.number, "")

    def theorem(self, display: Display) -> str:
        """The one that it states or helps to prove."""
        for frame in (self._proved.get(own) or own.proves or own for own in display.frames):
            if kind := _kind_of(frame):
                title = frame.number or " ".join([kind, *frame.labels[:1]])
                return f"{title} ({Path(frame.start).name})"
        return ""


def _kind_of(frame: Frame) -> str:
    name = (frame.number or frame.name).lower()
    return next((kind for start, kind in _THEOREMS.items() if name.startswith(start)), "")


def equation_number(display: Display, *tokens: Token) -> str:
    """That of the first of their rows to have one."""
    numbers = (display.equations.get((token.source, token.start)) for token in tokens)
    return next(filter(None, numbers), "")
