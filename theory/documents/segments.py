"""Reading a document's segments: all of them, or only those that an edit bears on.

A segment learns of the others in four ways, and each is watched: the sections round it, what has
been said of names, how the whole document uses them, and the ledger's ties. After an edit, the
stale segments are read with those that they need, and the rest only repeat what they told.
If that shows more to be stale, it is done again.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from theory.claims.reach import reached
from theory.documents.context.ledger import Ties
from theory.documents.context.register import MOST_STEPS, TooManySteps
from theory.documents.context.splicing import splice
from theory.documents.moving import Lost, Moves
from theory.documents.outline import STRIDE, Frame, Outline
from theory.documents.prose.history import Told
from theory.documents.prose.mentions import Mentions
from theory.documents.steps import Findings, StepFinder
from theory.documents.syntax.conventions import Usage
from theory.documents.syntax.tokens import Token
from theory.documents.syntax.usage import Census, Spelling, Unseen
from theory.documents.transcript import Fingerprint, Segment

_MOST_PASSES = 3

Wanted = Callable[[Token], bool]  # of the opening of a formula


class Telling(NamedTuple):
    """What a segment's outline gives the others, and asks of them."""

    told: Told
    asked: set[str]  # families of names
    defined: frozenset[str]  # symbols that have their first definition
    inline: list[Spelling]
    displayed: list[Spelling]
    labels: set[str]
    using: set[str]  # labels, in its comments


@dataclass(frozen=True)
class ReadSegments:
    """A reading, with all that the next one needs in order to pass over what has not changed."""

    fingerprints: list[Fingerprint]
    tellings: list[Telling]
    ties: list[Ties]
    findings: list[Findings]
    census: Census
    usage: Usage
    fresh: frozenset[int]  # the segments that it read itself


def read_segments(
    segments: Sequence[Segment], is_wanted: Wanted, earlier: ReadSegments | None
) -> ReadSegments:
    fingerprints = [segment.fingerprint() for segment in segments]
    if earlier is not None and len(earlier.fingerprints) == len(fingerprints):
        with suppress(Lost, Unseen, TooManySteps, RecursionError):
            read = _read_again(segments, is_wanted, fingerprints, earlier)
            if read is not None and sum(len(own.steps) for own in read.findings) <= MOST_STEPS:
                return read
    whole = _Pass(segments, is_wanted, set(range(len(segments))), None)
    whole.read_context()
    return whole.finished(fingerprints, {})


def _read_again(
    segments: Sequence[Segment],
    is_wanted: Wanted,
    fingerprints: list[Fingerprint],
    earlier: ReadSegments,
) -> ReadSegments | None:
    pairs = list(zip(earlier.fingerprints, fingerprints, strict=True))
    changed = {i for i, (old, new) in enumerate(pairs) if old.digest != new.digest}
    moves = Moves(
        (span, None if i in changed else new.spans[k])
        for i, (old, new) in enumerate(pairs)
        for k, span in enumerate(old.spans)
    )
    stale, needs = changed, set(_needs(segments, earlier.tellings, earlier.ties))
    for _ in range(_MOST_PASSES):
        stale = _reached(stale, ((needed, i) for i, needed in needs))
        if len(live := _reached(stale, needs)) == len(segments):
            return None
        own = _Pass(segments, is_wanted, live, earlier)
        if more := own.upset(earlier) - stale:
            stale = stale | more
            continue
        own.read_context()
        needs.update(_needs(segments, own.tellings, own.ties))
        if all(needed in live for i, needed in needs if i in live):
            if all(i in stale for i, needed in needs if needed in stale):
                for i in live - changed:  # a later segment may have asked on its behalf
                    own.tellings[i].asked.update(earlier.tellings[i].asked)
                shifted = {i for i, (old, new) in enumerate(pairs) if old.spans != new.spans}
                moved = _reached(shifted, ((needed, i) for i, needed in needs)) - live
                copies = moves.applied_to({i: earlier.findings[i] for i in moved})
                return own.finished(fingerprints, dict(enumerate(earlier.findings)) | copies)
    return None


def _needs(
    segments: Sequence[Segment], tellings: Sequence[Telling], ties: Sequence[Ties]
) -> Iterator[tuple[int, int]]:
    """Each segment, with each other one that cannot be left out of its reading."""
    lenders, bearers = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for i, telling in enumerate(tellings):
        for label in telling.labels:
            bearers[label].append(i)
    lasting: list[int] = []
    for i, (segment, telling, own) in enumerate(zip(segments, tellings, ties, strict=True)):
        yield from ((i, k) for k in (*segment.outer, *lasting))
        yield from ((i, k) for label in telling.using for k in bearers[label])
        yield from ((i, k) for label in own.cites | own.proves for k in lenders[label])
        yield from ((k, i) for label in own.proves for k in lenders[label])
        for label in own.lends:
            lenders[label].append(i)
        if own.outlasts:
            lasting.append(i)


def _reached(starts: set[int], edges: Iterable[tuple[int, int]]) -> set[int]:
    ends = defaultdict[int, list[int]](list)
    for start, end in edges:
        ends[start].append(end)
    return reached(ends, starts)


class _Pass:
    """Over the `live` segments. For the others, the earlier reading stands."""

    def __init__(
        self,
        segments: Sequence[Segment],
        is_wanted: Wanted,
        live: set[int],
        earlier: ReadSegments | None,
    ) -> None:
        self._mentions, self._defined, self._frames = Mentions(), set[str](), [Frame("preamble")]
        self._outlines: dict[int, Outline] = {}
        self._census = Census(earlier.census if earlier else None)
        self.tellings: list[Telling] = []
        self.ties = list(earlier.ties) if earlier else [Ties()] * len(segments)
        for segment in segments:
            if earlier is None or segment.number in live:
                telling = self._outline(segment, is_wanted)
            else:
                telling = earlier.tellings[segment.number]
                self._mentions.history.repeat(telling.told, segment.number * STRIDE)
                self._defined |= telling.defined
            self.tellings.append(telling)
        inline = [own for telling in self.tellings for own in telling.inline]
        displayed = [own for telling in self.tellings for own in telling.displayed]
        self._usage = self._census.usage([*inline, *displayed])

    def _outline(self, segment: Segment, is_wanted: Wanted) -> Telling:
        before, (told, asked) = frozenset(self._defined), self._mentions.history.begin_segment()
        outline = Outline(segment.number, self._frames, self._mentions, self._defined)
        segment.tell(outline)
        outline.keep(is_wanted)
        self._outlines[segment.number] = outline
        splice(outline.passages)
        chains = [chain.tokens for display in outline.displays for chain in display.layout.chains]
        comments = (own for display in outline.displays for own in display.own)
        return Telling(
            told,
            asked,
            frozenset(self._defined - before),
            self._census.entered(outline.inline),
            self._census.entered(chains),
            outline.labels,
            {label for own in comments if own.word == "using" for label in own.names},
        )

    def upset(self, earlier: ReadSegments) -> set[int]:
        """The segments to which something that they asked would now be answered otherwise."""
        old, new, everything = earlier.usage, self._usage, set(range(len(self.tellings)))
        if replace(old, factors=new.factors, scalars=new.scalars, arrays=new.arrays) != new:
            return everything
        if _habits(earlier.tellings) != _habits(self.tellings):
            return everything
        sets = (old.factors, new.factors), (old.scalars, new.scalars), (old.arrays, new.arrays)
        families = {x for then, now in sets for x in {*then} ^ {*now}}
        found = set[int]()
        for i, (then, now) in enumerate(zip(earlier.tellings, self.tellings, strict=True)):
            if not families.isdisjoint(then.asked):
                found.add(i)
            if then.defined != now.defined:
                return found.union(range(i + 1, len(self.tellings)))
            if then is not now:
                families |= then.told.differences(now.told)
        return found

    def read_context(self) -> None:
        labels = set[str]().union(*(telling.labels for telling in self.tellings))
        self._finder = StepFinder(self._outlines, self._mentions, self._usage, labels)
        for i in self._outlines:
            self.ties[i] = self._finder.ties[i]

    def finished(
        self, fingerprints: list[Fingerprint], others: Mapping[int, Findings]
    ) -> ReadSegments:
        found = {**others, **self._finder.findings()}
        findings = [found[i] for i in range(len(fingerprints))]
        fresh = frozenset(self._outlines)
        return ReadSegments(
            fingerprints, self.tellings, self.ties, findings, self._census, self._usage, fresh
        )


def _habits(tellings: Sequence[Telling]) -> set[str]:
    return set[str]().union(*(own.told.habits for own in tellings))
