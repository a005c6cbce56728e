"""The process in which searches and solvers run.

A job is a pickled callable that yields answers. Each answer replaces the last, so that one survives
if the process is killed. A string in place of a job is a module to import.
"""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import EnumType
from importlib import import_module

import psutil

from theory.kernel import processor_time
from theory.plain.recursion import make_room_to_recurse
from theory.running.memos import forget

MEMORY_LIMIT = 2 << 30
_LOOK_EVERY = 1  # seconds


@dataclass(frozen=True)
class Ended:
    """The worker is ready for a job."""

    interruption: str  # of the job before
    used: float  # seconds of processor time since the worker started
    memory: int  # bytes


def serve(preload: str) -> None:
    # Whatever a library prints must not land among the pickles.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    make_room_to_recurse()
    speed_up_enums()
    gc.set_threshold(1_000_000)  # a search makes many small objects and few cycles
    _load(preload)
    _limit_memory()
    _end_with_the_parent()

    def send(message: object) -> None:
        channel.write(pickle.dumps(message))
        channel.flush()

    interruption, process = "", psutil.Process()
    while True:
        send(Ended(interruption, processor_time.used(), process.memory_info().rss))
        try:
            request = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        if isinstance(request, str):
            _load(request)
        else:
            pickled, seconds, counts_work = request
            if counts_work:
                forget()  # before the job's own terms are made
            job = pickle.loads(pickled)
            with processor_time.dying_after(seconds):
                interruption = _run(job, send)


def _load(module: str) -> None:
    import_module(module)
    gc.freeze()


def _run(job: Callable[[], Iterator[object]], send: Callable[[object], None]) -> str:
    try:
        for answer in job():
            send(pickle.dumps(answer))  # only the last is worth loading
    except MemoryError:
        return "it ran out of memory"
    except Exception as error:
        return f"its worker failed ({type(error).__name__}: {error})"
    return ""


def speed_up_enums() -> None:
    """Python 3.12 dropped this needless hook, which makes each `Op.ADD` four times as slow."""
    if "__getattr__" in vars(EnumType):
        delattr(EnumType, "__getattr__")


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        limit = MEMORY_LIMIT if soft == resource.RLIM_INFINITY else min(soft, MEMORY_LIMIT)
        resource.setrlimit(resource.RLIMIT_AS, (limit, hard))


def _end_with_the_parent() -> None:
    """A job that hangs would never reach its limit, and no one is left to kill it."""
    if sys.platform != "win32":
        parent = os.getppid()

        def look(*_: object) -> None:
            if os.getppid() != parent:
                os._exit(1)

        signal.signal(signal.SIGALRM, look)
        signal.setitimer(signal.ITIMER_REAL, _LOOK_EVERY, _LOOK_EVERY)
