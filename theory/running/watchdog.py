"""Watches a process from outside, and kills it when its processor time is used or it hangs."""

from contextlib import suppress
from threading import Event, Thread
from typing import Self

import psutil

# Looks are counted and not timed, so a suspension of the whole run counts as one.
_LOOK_EVERY = 1  # seconds. A look lists all processes, and most workers have their own alarm
_IDLE_LOOKS = 10


def _family(pid: int) -> list[psutil.Process]:
    """A worker's solver is its child; on Windows, so is the worker itself of its launcher."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def kill_family(pid: int) -> None:
    for process in _family(pid):
        with suppress(psutil.Error):
            process.kill()


def _used(pid: int) -> float:
    seconds = 0.0
    for process in _family(pid):
        with suppress(psutil.Error):
            times = process.cpu_times()
            seconds += times.user + times.system
    return seconds


class Watchdog:
    """`deadline` is in seconds of processor time since the process started."""

    def __init__(self, pid: int, deadline: float) -> None:
        self._pid, self._deadline = pid, deadline
        self._done, self._thread = Event(), Thread(target=self._watch)
        self.has_killed = self.found_a_hang = False

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        before, idle = 0.0, 0
        while not self._done.wait(_LOOK_EVERY):
            used = _used(self._pid)
            before, idle = used, idle + 1 if used == before else 0
            self.found_a_hang = idle >= _IDLE_LOOKS
            if self.found_a_hang or used >= self._deadline:
                self.has_killed = True
                kill_family(self._pid)
                return
