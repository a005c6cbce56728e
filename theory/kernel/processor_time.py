"""The time that limits are measured in. It stands still while a run is suspended or must wait."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import process_time

_SOONEST = 1e-6  # seconds; an alarm of 0 would be no alarm
_POLL = 0.005  # seconds

_delegated = 0.0
_deadline: float | None = None


def used() -> float:
    """Seconds, of this process and of those that worked for it."""
    return process_time() + _delegated


def charge(seconds: float) -> None:
    """Count another process's work as this one's."""
    global _delegated
    _delegated += seconds
    _set_alarm()


def _set_alarm() -> None:
    if sys.platform == "win32" or _deadline is None:
        return
    if (left := _deadline - used()) < _SOONEST:
        signal.raise_signal(signal.SIGPROF)
    signal.setitimer(signal.ITIMER_PROF, left)


@contextmanager
def dying_after(seconds: float) -> Iterator[None]:
    """The system ends this process, even inside a solver. Windows has no such alarm."""
    global _deadline
    if sys.platform == "win32":
        yield
    else:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        _deadline = used() + seconds
        _set_alarm()
        try:
            yield
        finally:
            _deadline = None
            signal.setitimer(signal.ITIMER_PROF, 0)


def died_at_its_alarm(returncode: int) -> bool:
    return sys.platform != "win32" and returncode == -signal.SIGPROF


@contextmanager
def interrupting_after(seconds: float, interrupt: Callable[[], object]) -> Iterator[None]:
    """Another thread calls `interrupt`, again and again, once the time is used."""
    end, done = used() + seconds, Event()

    def watch() -> None:
        while not done.wait(max(end - used(), _POLL)):
            if used() >= end:
                interrupt()

    (thread := Thread(target=watch)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()
