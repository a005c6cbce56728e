"""Worker processes that are killed at the time limit, which is on their processor time.

They are plain subprocesses: `multiprocessing` would import the user's script again in each.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from threading import Condition, Thread, current_thread
from time import monotonic
from typing import IO, Generic, TypeVar, cast

from theory.kernel.processor_time import died_at_its_alarm
from theory.running.watchdog import Watchdog, kill_family
from theory.running.worker import Ended

# Our packages go first and the current folder nowhere, so a user's theory.py shadows nothing.
_START = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from theory.running.worker import serve; serve(sys.argv[2])"
)
_HOME = str(Path(__file__).resolve().parents[2])
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    # Or glibc would ask the system for new pages for each large array.
    "MALLOC_MMAP_THRESHOLD_": str(16 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(32 << 20),
}
# A worker's memory only grows: it has caches, and python-flint leaks when it prints a polynomial.
_LARGEST_WORKER = 200 << 20  # bytes; its solver's copy may come to hold as many
_SHORTEST_LIFE = 4  # seconds, so that a heavy library is not loaded for each claim
_GRACE = 0.25  # seconds past the limit, in which a search can stop by itself
_INTERRUPTED = "it was interrupted"
_STARTS = 3  # attempts for one claim
_BROKEN = (EOFError, OSError, pickle.UnpicklingError)  # what talking to a dead worker raises

Reported = TypeVar("Reported")
Job = Callable[[], Iterator[Reported]]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@dataclass(frozen=True)
class Ending(Generic[Reported]):
    answer: Reported | None  # the last that the job gave
    interruption: str
    seconds: float
    is_repeatable: bool = False  # the job ran to its own end or to the limit, and met no fault


class _Worker:
    def __init__(self, preload: str) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, _HOME, preload],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **_ENVIRONMENT},
        )
        self.used = 0.0  # seconds of processor time, when it was last ready
        self.memory = 0
        self._modules = {preload}
        self.inbox = cast(IO[bytes], self.process.stdin)
        self.outbox = cast(IO[bytes], self.process.stdout)

    def is_ready(self) -> bool:
        with Watchdog(self.process.pid, inf) as watchdog:
            try:
                self.used = pickle.load(self.outbox).used
            except _BROKEN:
                return False
        return not watchdog.has_killed

    def _imports(self, module: str) -> bool:
        self._modules.add(module)
        with suppress(*_BROKEN):
            self._send(module)
        return self.is_ready()

    def _send(self, message: object) -> None:
        self.inbox.write(pickle.dumps(message))
        self.inbox.flush()

    def run(self, job: Job[Reported], limit: float) -> tuple[Ending[Reported], bool]:
        """The outcome, and whether the worker can take another job.

        If the job `needs` a module, that is imported before its time starts. The worker empties
        its memos first, unless the job's `counts_work` is false.
        """
        module = getattr(job, "needs", None)
        if module and module not in self._modules and not self._imports(module):
            return Ending(None, "its worker died", 0.0), False
        last, ended, started, deadline = None, None, monotonic(), self.used + limit
        with Watchdog(self.process.pid, deadline + _GRACE) as watchdog, suppress(*_BROKEN):
            self._send((pickle.dumps(job), limit + _GRACE, getattr(job, "counts_work", True)))
            while not isinstance(message := pickle.load(self.outbox), Ended):
                last = message
            ended = message
        answer = None if last is None else pickle.loads(last)
        seconds, late = monotonic() - started, f"it reached the time limit of {limit:g} s"
        if ended is not None:
            self.used, self.memory = ended.used, ended.memory
            interruption = ended.interruption or (late if ended.used >= deadline else "")
            outcome = Ending(answer, interruption, seconds, is_repeatable=not ended.interruption)
            return outcome, not watchdog.has_killed
        if watchdog.found_a_hang:
            return Ending(answer, "its worker hung", seconds), False
        self.process.kill()
        is_late = watchdog.has_killed or died_at_its_alarm(self.process.wait())
        return Ending(answer, late if is_late else "its worker died", seconds, is_late), False

    def close(self) -> None:
        self.kill()
        self.process.communicate()

    def kill(self) -> None:
        if self.process.poll() is None:
            kill_family(self.process.pid)


class Pool:
    """Starts a worker whenever a thread needs one and none is idle. It may serve many runs."""

    def __init__(self, preload: str) -> None:
        self._preload = preload
        self._started: list[_Worker] = []
        self._is_killed = self._has_had_a_worker = False
        self._changed = Condition()  # which guards the rest
        self._starting: set[Thread] = set()
        self._idle: deque[_Worker] = deque()
        self._busy: set[_Worker] = set()
        self._waiting = 0  # threads, for a worker
        self._last_failure = OSError("a worker could not start")
        self._is_interrupted = False

    @property
    def has_workers(self) -> bool:
        with self._changed:
            return bool(self._starting or self._started)

    def keep_ready(self, count: int) -> None:
        """Start workers ahead of need, between runs."""
        with self._changed:
            self._start_up_to(count)

    def _start_up_to(self, count: int) -> None:
        for _ in range(count - len(self._idle) - len(self._starting)):
            self._starting.add(thread := Thread(target=self._start, daemon=True))
            thread.start()

    def _start(self) -> None:
        ready: list[_Worker] = []
        try:
            ready.append(self._new_worker())
        except OSError as error:
            self._last_failure = error
        finally:
            with self._changed:
                self._idle += ready
                self._starting.remove(current_thread())
                self._changed.notify_all()

    def interrupt(self) -> None:
        """End each job at once, until `resume`. The idle workers stay."""
        with self._changed:
            self._is_interrupted = True
            for worker in self._busy:
                worker.kill()
            self._changed.notify_all()

    def resume(self) -> None:
        self._is_interrupted = False

    def run(self, job: Job[Reported], limit: float) -> Ending[Reported]:
        with self._changed:
            self._wait_for_a_worker()
            if self._is_interrupted:
                return Ending(None, _INTERRUPTED, 0.0)
            if not self._idle:
                if not self._has_had_a_worker:  # then nothing is lost, and nothing could be checked
                    raise self._last_failure
                return Ending(None, str(self._last_failure), 0.0)
            self._busy.add(worker := self._idle.popleft())
        outcome, is_usable = worker.run(job, limit)
        is_worn = worker.memory >= _LARGEST_WORKER and worker.used >= _SHORTEST_LIFE
        with self._changed:
            self._busy.remove(worker)
            if is_usable and not is_worn and not self._is_interrupted:
                self._idle.append(worker)
                self._changed.notify_all()
                return outcome
        self._retire(worker)
        return outcome

    def _wait_for_a_worker(self) -> None:
        """A new one is started, but a busy one may be free sooner."""
        self._waiting += 1
        if not self._is_interrupted:
            self._start_up_to(self._waiting)
        self._changed.wait_for(lambda: self._idle or not self._starting or self._is_interrupted)
        self._waiting -= 1

    def _new_worker(self) -> _Worker:
        for _ in range(_STARTS):
            worker = _Worker(self._preload)
            self._started.append(worker)
            if not self._is_killed and worker.is_ready():
                self._has_had_a_worker = True
                return worker
            self._retire(worker)
            if self._is_killed:
                break
        raise ChildProcessError(f"a worker could not start (status {worker.process.returncode})")

    def _retire(self, worker: _Worker) -> None:
        self._started.remove(worker)
        worker.close()

    def kill(self) -> None:
        self._is_killed = True
        for worker in list(self._started):
            worker.kill()

    def close(self) -> None:
        """Once no thread is using the pool."""
        self.kill()
        with self._changed:
            self._changed.wait_for(lambda: not self._starting)
        while self._started:
            self._started.pop().close()
