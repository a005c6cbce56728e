"""Checks the open papers in a thread of its own, always for the latest text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Condition, Thread
from time import monotonic

from lemmata.editor.papers import Reading, read, reading_with
from numerics.terms.errors import InputError
from theory.claims.graph import with_foundations
from theory.documents.interruption import interrupted_by
from theory.documents.model import Step
from theory.running import checking
from theory.running.pool import available_cores
from theory.running.readings import Shelf, keeping_on
from theory.running.results import Result

_BETWEEN_REPORTS = 0.5  # seconds
_MOST_JOBS = 3
_NEAREST = 3  # steps round an edit, which are checked first


@dataclass(frozen=True)
class EditedLine:
    file: Path
    line: int


@dataclass(frozen=True)
class EditorState:
    """A step that has not been checked again keeps the result that it had, which may be stale."""

    reading: Reading
    buffers: Mapping[Path, str]
    results: Mapping[str, Result]  # by the id of the step now
    fresh: frozenset[str]
    is_whole: bool = False  # its check reached the end

    def holds_for(self, buffers: Mapping[Path, str]) -> bool:
        files = self.reading.files
        return self.is_whole and all(self.buffers.get(f) == buffers.get(f) for f in files)


class _Stale(Exception):
    """The text has changed again."""


class Checker:
    """`report` is called from the checking thread; with None for a paper that is no longer open."""

    def __init__(self, report: Callable[[Path, EditorState | None], None]) -> None:
        self._report, self._pool = report, checking.new_pool()
        self._jobs = max(1, min(available_cores() - 1, _MOST_JOBS))
        self._changed = Condition()
        self._buffers: Mapping[Path, str] = {}
        self._edit: EditedLine | None = None
        self._is_stale = self._is_closed = False
        self._states: dict[Path, EditorState] = {}
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()

    def update(self, buffers: Mapping[Path, str], edit: EditedLine | None = None) -> None:
        with self._changed:
            self._buffers, self._edit, self._is_stale = buffers, edit, True
            self._pool.interrupt()
            self._changed.notify()

    def close(self) -> None:
        self._is_closed = True
        self.update({})
        self._thread.join()

    def _serve(self) -> None:
        shelf: Shelf = {}
        try:
            while (task := self._next()) is not None:
                self._pool.keep_ready(self._jobs + 1)  # a spare, for when the others are killed
                with suppress(_Stale), interrupted_by(self._go_on), keeping_on(shelf):
                    self._check_all(*task)
        finally:
            self._pool.close()

    def _next(self) -> tuple[Mapping[Path, str], EditedLine | None] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._is_stale)
            self._is_stale = False
            return None if self._is_closed else (self._buffers, self._edit)

    def _go_on(self) -> None:
        """Unless the text has changed."""
        with self._changed:
            if self._is_stale:
                raise _Stale
            self._pool.resume()

    def _check_all(self, buffers: Mapping[Path, str], edit: EditedLine | None) -> None:
        covered, mains = set[Path](), set[Path]()
        if edit:
            for main, state in list(self._states.items()):
                if state.holds_for(buffers):
                    covered |= state.reading.files
                    mains.add(main)
                    self._publish(replace(state, buffers=buffers))
        for file in sorted(buffers, key=lambda file: edit is None or file != edit.file):
            self._go_on()
            if file in covered:
                continue
            try:
                if (reading := self._reading(file, buffers, edit)) is not None:
                    covered |= reading.files
                    mains.add(reading.main)
                    self._check(reading, buffers, edit)
            except _Stale:
                raise
            except Exception as error:  # the server must outlive one paper's fault
                kind = "" if isinstance(error, InputError) else "internal error: "
                mains.add(file)
                failed = Reading(file, frozenset({file}), error=f"{kind}{error}")
                self._publish(EditorState(failed, buffers, {}, frozenset()))
        for main in self._states.keys() - mains:
            del self._states[main]
            self._report(main, None)

    def _reading(
        self, file: Path, buffers: Mapping[Path, str], edit: EditedLine | None
    ) -> Reading | None:
        """A search for its main file is slow, and is repeated only when a file is saved."""
        for main, state in self._states.items():
            if file != main and file in state.reading.files:
                if file in (reading := read(main, buffers)).files or reading.error:
                    return reading
        if edit is not None and file in self._states:
            return read(file, buffers)
        return reading_with(file, buffers)

    def _check(
        self, reading: Reading, buffers: Mapping[Path, str], edit: EditedLine | None
    ) -> None:
        earlier = self._states.get(reading.main)
        results = {} if earlier is None else _carried_over(earlier, reading.steps)
        fresh, last = set[str](), monotonic()

        def publish(*, is_whole: bool = False) -> None:
            self._go_on()
            self._publish(EditorState(reading, buffers, dict(results), frozenset(fresh), is_whole))

        def keep(result: Result) -> None:
            results[result.id] = replace(result, is_ignored=result.verdict in reading.ignore)
            fresh.add(result.id)

        def note(result: Result) -> None:
            nonlocal last
            self._go_on()
            if result.id not in fresh and not (result.notes and result.notes.step.accept):
                keep(result)  # an acceptance is noted only at the end of a run
                if monotonic() - last > _BETWEEN_REPORTS:
                    publish()
                    last = monotonic()

        for steps in (_around(edit, reading.steps), reading.steps):
            if steps or steps is reading.steps:
                self._go_on()
                found = checking.check(steps, jobs=self._jobs, pool=self._pool, on_result=note)
                for result in found:  # a part of a display cannot judge its acceptance
                    keep(result if steps is reading.steps else _as_needed(result))
                publish(is_whole=steps is reading.steps)

    def _publish(self, state: EditorState) -> None:
        self._states[state.reading.main] = state
        self._report(state.reading.main, state)


def _as_needed(result: Result) -> Result:
    return replace(result, is_needlessly_accepted=False)


def _around(edit: EditedLine | None, steps: Sequence[Step]) -> list[Step]:
    """The display that is nearest to the edit, up to a few steps."""
    files = {name for name in {s.file for s in steps} if edit and name and Path(name) == edit.file}
    own = [step for step in steps if step.file in files and step.line]
    if edit is None or not own:
        return []
    own.sort(key=lambda step: abs((step.line or 0) - edit.line))
    nearest = [step for step in own[:_NEAREST] if step.display == own[0].display]
    return with_foundations(steps, (step.id for step in nearest))


def _carried_over(earlier: EditorState, steps: Iterable[Step]) -> dict[str, Result]:
    """An edit moves the steps below it, which are known again by their text."""
    known = defaultdict(list)
    for step in reversed(earlier.reading.steps):
        known[step.file, step.text].append(earlier.results.get(step.id))
    same = ((step, known[step.file, step.text]) for step in steps)
    return {step.id: result for step, old in same if old and (result := old.pop()) is not None}
