"""What has been said of each family of names, by the time of each display."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from theory.documents.syntax.natures import (
    MATRIX_NATURES,
    NOTHING_SAID,
    Nature,
    Said,
)
from theory.documents.syntax.syntax import is_capital

_NOTHING_RECENT = Said(is_recent=True)


class TextPlace(NamedTuple):
    display: int  # the first that is to hear of it
    section: int


@dataclass(frozen=True)
class Entry:
    display: int
    said: Said
    sections: Mapping[str, int]  # in which each field was last given

    def aged(self, family: str, section: int) -> Said:
        fresh = frozenset([field for field, own in self.sections.items() if own == section])
        return _aged(family, self.said, fresh)


@lru_cache(4096)
def _aged(family: str, said: Said, fresh: frozenset[str]) -> Said:
    """A long text reuses its letters, so less of what an earlier section said still counts."""
    if said.nature is Nature.SET and "nature" not in fresh and not is_capital(family):
        said = replace(said, nature=None)
    return replace(
        said,
        is_recent="nature" in fresh,
        is_function=said.is_function and "is_function" in fresh,
        is_fixed=said.is_fixed and "is_fixed" in fresh,
        is_nonlinear=said.is_nonlinear and "is_nonlinear" in fresh,
        is_searched=said.is_searched and "is_searched" in fresh,
        is_a_metric=said.is_a_metric and "is_a_metric" in fresh,
        depends_here_on=said.depends_here_on if "value" in fresh else (),
        extremum_of=said.extremum_of if "extremum_of" in fresh else (),
        may_be_infinite=said.may_be_infinite and "extremum_of" in fresh,
        described_by=said.described_by if "described_by" in fresh else (),
    )


@dataclass
class Told:
    """All that the later segments can hear of one."""

    last: dict[str, tuple[Said, Mapping[str, int]]] = field(default_factory=dict)  # by family
    repurposed: dict[str, int] = field(default_factory=dict)  # the last section
    habits: set[str] = field(default_factory=set)  # which the earlier ones hear of too

    def differences(self, other: Told) -> set[str]:
        families = self.last.keys() | other.last.keys()
        keys = {key for key, _ in self.repurposed.items() ^ other.repurposed.items()}
        return keys.union(x for x in families if self.last.get(x) != other.last.get(x))


class History:
    def __init__(self) -> None:
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        self._repurposed: dict[str, list[int]] = defaultdict(list)  # sections, in order
        self.habits: set[str] = set()  # of the whole document
        self._told, self._asked = Told(), set[str]()

    def begin_segment(self) -> tuple[Told, set[str]]:
        """What it tells and the families that it asks about, which both grow as it is read."""
        self._told, self._asked = Told(), set()
        return self._told, self._asked

    def repeat(self, told: Told, display: int) -> None:
        """In place of the reading of a segment."""
        for family, last in told.last.items():
            self._entries[family].append(Entry(display, *last))
        for key, section in told.repurposed.items():
            self._repurposed[key].append(section)
        self.habits |= told.habits

    def at(self, place: TextPlace) -> Mapping[str, Said]:
        return _Heard(self, place, self._asked)

    def said(self, key: str, place: TextPlace) -> Said | None:
        history, sections = self._entries.get(key, ()), self._repurposed.get(key, ())
        if not (history or sections):
            return None
        count = bisect_right(history, place.display, key=attrgetter("display"))
        said = history[count - 1].aged(key, place.section) if count else NOTHING_SAID
        if count := bisect_right(sections, place.section):
            is_here = sections[count - 1] == place.section
            said = replace(said, is_repurposed=True, is_repurposed_here=is_here)
        return None if said == (_NOTHING_RECENT if said.is_recent else NOTHING_SAID) else said

    def last(self, family: str) -> Entry:
        self._asked.add(family)
        return (
            self._entries[family][-1] if self._entries.get(family) else Entry(0, NOTHING_SAID, {})
        )

    def add(self, family: str, place: TextPlace, field: str, said: Said) -> None:
        last = self.last(family)
        if said != last.said or last.sections.get(field) != place.section:
            sections = {**last.sections, field: place.section}
            self._entries[family].append(Entry(max(last.display, place.display), said, sections))
            self._told.last[family] = said, sections

    def declare(self, family: str, nature: Nature, place: TextPlace, next_: TextPlace) -> None:
        last = self.last(family)
        if nature is not Nature.NUMBER:
            self.add(family, place, "nature", replace(last.said, nature=nature))
        elif last.said.nature not in (None, nature):
            self.add(family, next_, "nature", replace(last.said, nature=nature))

    def renew(self, family: str, next_: TextPlace) -> None:
        """A range in a later section starts a new use of a letter, unless it is a matrix's."""
        last = self.last(family)
        if last.sections and max(last.sections.values()) < next_.section:
            is_kept = last.said.nature in MATRIX_NATURES or (
                last.said.nature in (Nature.VECTOR, Nature.COMPLEX) and is_capital(family)
            )
            kept = Said(last.said.nature if is_kept else None, is_random=last.said.is_random)
            kept = replace(kept, has_complex_entries=is_kept and last.said.has_complex_entries)
            self.add(family, next_, "range", kept)

    def forget_lacks(self, family: str, next_: TextPlace) -> None:
        """So does a type, for what the old one was said to lack."""
        last = self.last(family)
        none = {"singular": (), "is_unbounded": False, "tends_to_infinity": False}
        if any(getattr(last.said, field) for field in none):
            if max(last.sections.get(field, -1) for field in none) < next_.section:
                self.mark(family, next_, **none)

    def mark(self, family: str, place: TextPlace, **flags: Any) -> None:
        self.add(family, place, min(flags), replace(self.last(family).said, **flags))

    def repurpose(self, key: str, place: TextPlace) -> None:
        if place.section not in self._repurposed[key][-1:]:
            self._repurposed[key].append(place.section)
            self._told.repurposed[key] = place.section

    def note_habits(self, habits: set[str]) -> None:
        self.habits |= habits
        self._told.habits |= habits


class _Heard(Mapping[str, Said]):
    """What has been said by the time of one display."""

    def __init__(self, history: History, place: TextPlace, asked: set[str]) -> None:
        self._history, self._place, self._asked = history, place, asked

    def __getitem__(self, key: str) -> Said:
        said: Said | None = self.get(key)
        if said is None:
            raise KeyError(key)
        return said

    def get(self, key: str, default: Any = None) -> Any:
        """Most keys are missing, and an exception for each would be slow."""
        self._asked.add(key)
        return self._history.said(key, self._place) or default

    def __iter__(self) -> Iterator[str]:
        keys = {*self._history._entries, *self._history._repurposed}
        return (key for key in keys if key in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
