"""The process in which searches and solvers run.

A job is a pickled callable that yields answers. Each answer replaces the last, so that one survives
if the process is killed.
"""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from math import ceil

MEMORY_LIMIT = 2 << 30
_RECURSION_LIMIT = 6000


@dataclass(frozen=True)
class Ended:
    interruption: str = ""


def serve(preload: str) -> None:
    # Whatever a library prints must not land among the pickles.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    import_module(preload)
    _limit_memory()
    # A search makes many small objects and few cycles, so most collections would be wasted.
    gc.freeze()
    gc.set_threshold(100_000)

    def send(message: object) -> None:
        channel.write(pickle.dumps(message))
        channel.flush()

    ended = Ended()
    while True:
        send(ended)
        _end_after(0)
        try:
            job, seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        _end_after(ceil(seconds) + 5)
        ended = _run(job, send)


def _run(job: Callable[[], Iterator[object]], send: Callable[[object], None]) -> Ended:
    try:
        for answer in job():
            send(answer)
    except MemoryError:
        return Ended("it ran out of memory")
    except Exception as error:
        return Ended(f"its worker failed ({type(error).__name__}: {error})")
    return Ended()


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        limit = MEMORY_LIMIT if soft == resource.RLIM_INFINITY else min(soft, MEMORY_LIMIT)
        resource.setrlimit(resource.RLIMIT_AS, (limit, hard))


def _end_after(seconds: int) -> None:
    """Should the parent die, a worker stuck in a solver must not outlive it for long."""
    if sys.platform != "win32":
        signal.alarm(seconds)
