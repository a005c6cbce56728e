"""Where a display stands, in the words and numbers that its reader sees."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from theory.documents.outline import Boundary, Display, Frame, Passage, Prose, display_of
from theory.documents.syntax.tokens import Token
from theory.documents.transcript import Caption, Transcript

_THEOREMS = {"thm": "Theorem", "theo": "Theorem", "lem": "Lemma", "prop": "Proposition"}
_THEOREMS |= {"cor": "Corollary", "claim": "Claim", "fact": "Fact", "proof": "Proof"}
_TITLED = re.compile(r"\W*(proofs? |sketch )*of\b", re.IGNORECASE)


class Holder(NamedTuple):
    """A section or an environment."""

    serial: int
    name: str
    label: str
    proves: str | None = None  # the label in its title, which may be that of a theorem

    @classmethod
    def of(cls, frame: Frame, proves: str | None = None) -> "Holder":
        return cls(frame.serial, frame.name, "".join(frame.labels[:1]), proves)


class Site(NamedTuple):
    """Of a display. It holds no number that an edit of another segment could change."""

    section: int  # a serial
    holders: tuple[Holder, ...]  # the outermost first, and last the display's own frame


class Sites:
    """Of one segment."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._sections, section = dict[int, int](), 0  # by the number of a display
        self._titles: dict[Frame, str] = {}
        self.labelled: dict[str, Holder] = {}
        for passage, following in zip(passages, [*passages[1:], None], strict=False):
            if isinstance(passage, Boundary) and passage.kind == "begin" and passage.frame:
                frame = passage.frame
                section = section if frame.level is None else frame.serial
                self.labelled |= dict.fromkeys(frame.labels, Holder.of(frame))
                if frame.name == "proof" and isinstance(following, Prose):
                    if _TITLED.match(following.sentence.text):
                        self._titles[frame] = "".join(following.sentence.references[:1])
            elif (display := display_of(passage)) is not None:
                self._sections[display.number] = section

    def of(self, display: Display) -> Site:
        holders = (
            Holder.of(own, self._titles[own])
            if own in self._titles
            else Holder.of(own.proves or own)
            for own in display.frames
        )
        return Site(self._sections[display.number], tuple(holders))


class Places:
    def __init__(self, transcript: Transcript, labelled: Mapping[str, Holder]) -> None:
        self._transcript, self._labelled = transcript, labelled

    def _caption(self, serial: int) -> Caption:
        return self._transcript.captions.get(serial, Caption())

    def section_number(self, site: Site) -> str:
        return self._caption(site.section).number

    def theorem(self, site: Site) -> str:
        """The one that it states or helps to prove."""
        for own in site.holders:
            named = None if own.proves is None else self._labelled.get(own.proves)
            holder = named if named and self._kind_of(named) else own
            if kind := self._kind_of(holder):
                number, start = self._caption(holder.serial)
                return f"{number or f'{kind} {holder.label}'.rstrip()} ({Path(start).name})"
        return ""

    def _kind_of(self, holder: Holder) -> str:
        name = (self._caption(holder.serial).number or holder.name).lower()
        return next((kind for start, kind in _THEOREMS.items() if name.startswith(start)), "")

    def equation_number(self, site: Site, *tokens: Token) -> str:
        """That of the first of their rows to have one."""
        numbers = self._transcript.equations.get(site.holders[-1].serial, {})
        return next(filter(None, (numbers.get((own.source, own.start)) for own in tokens)), "")
