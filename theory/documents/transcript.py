"""What a scanner has seen, in segments that can each be told to an outline by itself.

A segment is a section, or several if an environment or a proof joins them.
"""

from __future__ import annotations

import marshal
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from theory.documents.interruption import may_be_interrupted
from theory.documents.outline import Outline
from theory.documents.stowing import stowed, unstowed
from theory.documents.syntax.tokens import Source, Token

Call = tuple[Callable[..., None], tuple[object, ...]]  # of a method of an outline
RowNumbers = dict[tuple[Source, int], str]  # by the place of each token


class Caption(NamedTuple):
    number: str = ""  # as it is printed, with a theorem's title
    start: str = ""  # the file and line at which an environment begins


class Span(NamedTuple):
    source: Source
    start: int
    end: int


class Fingerprint(NamedTuple):
    digest: bytes  # the same wherever the text has moved
    spans: list[Span]  # one for each source


class Stretch:
    """The calls between two places at which a segment or an input begins or ends.

    Those of a stored one are loaded only if its segment has to be read again.
    """

    def __init__(self, calls: list[Call]) -> None:
        self.calls = calls

    def __getstate__(self) -> object:
        return {"fingerprint": self.fingerprint, "_stowed": self._stowed}

    @cached_property
    def calls(self) -> list[Call]:
        calls: list[Call] = unstowed(*self._stowed)
        return calls

    @cached_property
    def _stowed(self) -> tuple[bytes, list[Source]]:
        return stowed(self.calls, Source)

    @cached_property
    def fingerprint(self) -> Fingerprint:
        tokens, others = list[Token](), list[object]()
        for method, arguments in self.calls:
            others.append(method.__name__)
            _sort(arguments, tokens, others)
        spans = []
        for source, run in groupby(tokens, attrgetter("source")):
            texts, kinds, _, starts, ends, spaces, _ = zip(*run, strict=True)
            spans.append(span := Span(source, min(starts), max(ends)))
            others += texts, "".join(kinds), spaces, list(map(span.start.__rsub__, starts + ends))
        return _fingerprint(others, spans)


def _sort(values: Iterable[object], tokens: list[Token], others: list[object]) -> None:
    for value in values:
        if isinstance(value, Token):
            tokens.append(value)
            _sort(value.inner, tokens, others)
        elif isinstance(value, list) and value and isinstance(value[0], Token):
            tokens += value
            others.append(len(value))
        elif isinstance(value, list | tuple):
            others.append(len(value))
            _sort(value, tokens, others)
        elif is_dataclass(value):
            _sort([getattr(value, own.name) for own in fields(value)], tokens, others)
        else:
            others.append(repr(value))


def _fingerprint(contents: list[object], spans: list[Span]) -> Fingerprint:
    """Of the contents, of how the spans lie to each other, and of the text that they cover."""
    whole: dict[Source, Span] = {}
    for source, start, end in spans:
        known = whole.get(source, Span(source, start, end))
        whole[source] = Span(source, min(known.start, start), max(known.end, end))
    ranks = {source: rank for rank, source in enumerate(whole)}
    layout = [(ranks[source], start - whole[source].start) for source, start, _ in spans]
    texts = [source.text[start:end] for source, start, end in whole.values()]
    # Later versions of the format depend on which equal objects are the same.
    digest = sha256(marshal.dumps((contents, layout, texts), 2)).digest()
    return Fingerprint(digest, list(whole.values()))


@dataclass(frozen=True, eq=False)
class Segment:
    number: int
    outer: frozenset[int] = frozenset()  # the segments whose sections hold it
    stretches: list[Stretch] = field(default_factory=list)

    def tell(self, outline: Outline) -> None:
        for stretch in self.stretches:
            for method, arguments in stretch.calls:
                may_be_interrupted()
                method(outline, *arguments)
        outline.finish()

    def fingerprint(self) -> Fingerprint:
        parts = [stretch.fingerprint for stretch in self.stretches]
        spans = [span for part in parts for span in part.spans]
        return _fingerprint([sorted(self.outer), *(part.digest for part in parts)], spans)


@dataclass(eq=False)
class Transcript:
    """Of a document, or of a part of one. What TeX numbers is kept apart from the segments."""

    segments: list[Segment]
    faults: list[Token] = field(default_factory=list)  # each is reported as unread
    lost_inputs: list[Token] = field(default_factory=list)  # likewise, and the run is an error
    openings: list[Token] = field(default_factory=list)  # of the displays
    captions: dict[int, Caption] = field(default_factory=dict)  # by a frame's serial
    equations: dict[int, RowNumbers] = field(default_factory=dict)  # likewise
    inline: int = 0  # formulas

    def extend(self, part: Transcript) -> None:
        """The part's first segment goes on with the last one here. The part stays as it is."""
        first, *others = part.segments
        self.segments[-1].stretches.extend(first.stretches)
        self.segments += (replace(own, stretches=[*own.stretches]) for own in others)
        self.faults += part.faults
        self.lost_inputs += part.lost_inputs
        self.openings += part.openings
        self.captions |= part.captions
        self.equations |= part.equations
        self.inline += part.inline
