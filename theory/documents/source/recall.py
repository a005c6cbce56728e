"""Passing over an input that the last reading ran, where it would print the same again.

A file is *inert* if it begins and ends outside every group and conditional, opens no other file,
and leaves the machine as it found it, but for LaTeX's counters. Nothing in the machine reads those.
So the machine's state at an input follows from all that the disk has answered, without the texts of
the inert files. If that history, the file and the scanner's state are the same, so is the outcome.
"""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from hashlib import sha256
from typing import Generic, NamedTuple, Protocol, TypeVar

from theory.documents.source.disk import Disk
from theory.documents.source.machine import Machine
from theory.documents.source.transcribing import Transcriber
from theory.documents.syntax.tokens import Source, Token
from theory.documents.transcript import Transcript

State = TypeVar("State")


class Listener(Protocol[State]):
    """It has dealt with each token that the machine has given."""

    transcriber: Transcriber

    def state(self) -> State | None:
        """None while it is in the middle of something."""

    def take_over(self, part: Transcript, after: State) -> None: ...


class InertRun(NamedTuple, Generic[State]):
    source: Source
    before: State
    after: State
    part: Transcript
    spent: int  # tokens


class Recall(Generic[State]):
    def __init__(
        self,
        machine: Machine,
        disk: Disk,
        listener: Listener[State],
        earlier: Mapping[bytes, InertRun[State]],
    ) -> None:
        self.runs: dict[bytes, InertRun[State]] = {}  # by history
        self._machine, self._disk, self._listener, self._earlier = machine, disk, listener, earlier
        self._history, self._heard = sha256(), 0  # of this many answers

    def input(self, source: Source, run: Iterator[Token]) -> Iterator[Token]:
        """The source's text is the disk's latest answer."""
        machine, listener = self._machine, self._listener
        if not machine.is_at_rest or (before := deepcopy(listener.state())) is None:
            yield from run
            return
        history = self._history_before_the_latest()
        listener.transcriber.end_part()
        if (last := self._earlier.get(history)) and self._would_recur(last, source, before):
            machine.spent += last.spent
            listener.take_over(last.part, deepcopy(last.after))
            self._keep(history, last)
            return
        found, spent, answers = machine.snapshot(), machine.spent, len(self._disk.answered)
        yield from run
        is_inert = len(self._disk.answered) == answers and machine.snapshot() == found
        if is_inert and (after := deepcopy(listener.state())) is not None:
            part = listener.transcriber.end_part()
            self._keep(history, InertRun(source, before, after, part, machine.spent - spent))

    def _would_recur(self, last: InertRun[State], source: Source, state: State) -> bool:
        """A file that would pass a limit is run, so that the error names its place."""
        return (
            last.source is source
            and last.before == state
            and self._machine.has_room_for(last.spent)
            and self._listener.transcriber.has_room_for(last.part)
        )

    def _history_before_the_latest(self) -> bytes:
        for question, arguments, answer in self._disk.answered[self._heard : -1]:
            self._history.update(ascii((question.__qualname__, arguments, answer)).encode())
            self._heard += 1
        return self._history.digest()

    def _keep(self, history: bytes, run: InertRun[State]) -> None:
        self.runs[history] = run
        self._history.update(b"an inert file")
        self._heard += 1
