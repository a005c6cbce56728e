"""Worker processes that are killed at the time limit.

They are plain subprocesses: `multiprocessing` would import the user's script again in each.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from heapq import heappop, heappush
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Timer
from time import monotonic
from typing import IO, Generic, TypeVar, cast

from numerics.errors import InputError
from theory.graph import Vertex, heights, schedule
from theory.worker import Ended

# Our packages go first and the current folder nowhere, so a user's theory.py shadows nothing.
_START = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from theory.worker import serve; serve(sys.argv[2])"
)
_HOME = str(Path(__file__).resolve().parent.parent)
LONGEST_TIMEOUT = 86_400
# A worker's memory only grows: it has caches, and python-flint leaks when it prints a polynomial.
_WORKING_LIFE = 12  # seconds
_TIME_LIMIT = "it reached the time limit"

Answer = TypeVar("Answer")
Job = Callable[[], Iterator[Answer]]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@dataclass(frozen=True)
class Outcome(Generic[Answer]):
    answer: Answer | None  # the last that the job gave
    interruption: str
    seconds: float

    @property
    def crashed(self) -> bool:
        return bool(self.interruption) and not self.interruption.startswith(_TIME_LIMIT)


class _Worker:
    def __init__(self, preload: str) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, _HOME, preload],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
        )
        self.worked = 0.0
        self.inbox = cast(IO[bytes], self.process.stdin)
        self.outbox = cast(IO[bytes], self.process.stdout)

    def wait_until_ready(self) -> None:
        try:
            pickle.load(self.outbox)
        except EOFError:
            raise RuntimeError(f"a worker could not start (status {self.process.wait()})") from None

    def run(self, job: Job[Answer], limit: float) -> tuple[Outcome[Answer], bool]:
        """The outcome, and whether the worker lived to finish."""
        answer, started, late = None, monotonic(), f"{_TIME_LIMIT} of {limit:g} s"
        killer = Timer(limit, self.process.kill)
        killer.start()
        try:
            self.inbox.write(pickle.dumps((job, limit)))
            self.inbox.flush()
            while not isinstance(message := pickle.load(self.outbox), Ended):
                answer = message
        except (EOFError, OSError, pickle.UnpicklingError):
            seconds = monotonic() - started
            return Outcome(answer, late if seconds >= limit else "its worker died", seconds), False
        finally:
            killer.cancel()
            killer.join()
        seconds = monotonic() - started
        if seconds >= limit:  # the search met its own deadline just before the killer ran
            return Outcome(answer, message.interruption or late, seconds), False
        return Outcome(answer, message.interruption, seconds), True

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


class _Pool:
    """Starts a worker whenever a thread needs one and none is idle."""

    def __init__(self, preload: str) -> None:
        self._preload = preload
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._started: list[_Worker] = []
        self._is_killed = False

    def run(self, job: Job[Answer], limit: float) -> Outcome[Answer]:
        try:
            worker = self._idle.get_nowait()
        except Empty:
            worker = _Worker(self._preload)
            self._started.append(worker)
            if self._is_killed:  # while this worker was starting
                worker.process.kill()
            worker.wait_until_ready()
        outcome, alive = worker.run(job, limit)
        worker.worked += outcome.seconds
        if alive and worker.worked < _WORKING_LIFE:
            self._idle.put(worker)
        else:
            self._started.remove(worker)
            worker.close()
        return outcome

    def kill(self) -> None:
        self._is_killed = True
        for worker in list(self._started):
            worker.process.kill()

    def close(self) -> None:
        """Once no thread is using the pool."""
        while self._started:
            self._started.pop().close()


def run_in_order(
    claims: Sequence[Vertex],
    job: Callable[[str], Job[Answer] | None],
    finish: Callable[[str, Outcome[Answer] | None], None],
    *,
    preload: str,
    timeout: float,
    jobs: int | None,
) -> None:
    """Run each claim's job, if it has one, once the claims that it uses are finished."""
    if not 0 < timeout <= LONGEST_TIMEOUT:
        raise InputError(f"the timeout must be above 0 and at most {LONGEST_TIMEOUT} seconds")
    if jobs is not None and jobs < 1:
        raise InputError("the number of jobs must be at least 1")
    order, height, jobs = schedule(claims), heights(claims), jobs or available_cores()
    # Long chains start first, or the run would end with one worker busy and the rest waiting.
    rank = {claim.id: (-height[claim.id], place) for place, claim in enumerate(claims)}
    ready: list[tuple[tuple[int, int], str]] = []
    running: dict[Future[Outcome[Answer]], str] = {}
    finished: SimpleQueue[Future[Outcome[Answer]]] = SimpleQueue()
    pool, threads = _Pool(preload), ThreadPoolExecutor(jobs)
    try:
        while order.is_active():
            for id in order.get_ready():
                heappush(ready, (rank[id], id))
            while ready and len(running) < 2 * jobs:
                _, id = heappop(ready)
                if (work := job(id)) is None:
                    finish(id, None)
                    order.done(id)
                else:
                    running[future := threads.submit(pool.run, work, timeout)] = id
                    future.add_done_callback(finished.put)
            if running:
                finish(id := running.pop(future := finished.get()), future.result())
                order.done(id)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.kill()
        threads.shutdown()
        pool.close()
