"""Worker processes that are killed at the time limit.

They are plain subprocesses: `multiprocessing` would import the user's script again in each.
"""

import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Timer
from time import monotonic
from typing import IO, cast

from theory.worker import Answer, Job

# Our packages go first and the current folder nowhere, so a user's theory.py shadows nothing.
_START = "import sys; sys.path.insert(0, sys.argv[1]); from theory.worker import serve; serve()"
_HOME = str(Path(__file__).resolve().parent.parent)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, _HOME],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
        )
        self.inbox = cast(IO[bytes], self.process.stdin)
        self.outbox = cast(IO[bytes], self.process.stdout)

    def wait_until_ready(self) -> None:
        try:
            pickle.load(self.outbox)
        except EOFError:
            raise RuntimeError(f"a worker could not start (status {self.process.wait()})") from None

    def run(self, job: Job) -> tuple[Answer, bool]:
        """The last answer, and whether the worker lived to finish."""
        answer, started = Answer(), monotonic()
        killer = Timer(job.task.seconds, self.process.kill)
        killer.start()
        try:
            self.inbox.write(pickle.dumps(job))
            self.inbox.flush()
            while (message := pickle.load(self.outbox)) is not None:
                answer = message
        except (EOFError, OSError, pickle.UnpicklingError):
            late = monotonic() - started >= job.task.seconds
            cause = (
                f"it reached the time limit of {job.task.seconds:g} s"
                if late
                else "its worker died"
            )
            return replace(answer, interruption=cause), False
        finally:
            killer.cancel()
            killer.join()
        return answer, monotonic() - started < job.task.seconds

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


class Pool:
    """Starts a worker whenever a thread needs one and none is idle."""

    def __init__(self) -> None:
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._started: list[_Worker] = []

    def run(self, job: Job) -> tuple[Answer, float]:
        try:
            worker = self._idle.get_nowait()
        except Empty:
            worker = _Worker()
            self._started.append(worker)
            worker.wait_until_ready()
        started = monotonic()
        answer, alive = worker.run(job)
        seconds = monotonic() - started
        if alive:
            self._idle.put(worker)
        else:
            self._started.remove(worker)
            worker.close()
        return answer, seconds

    def kill(self) -> None:
        for worker in list(self._started):
            worker.process.kill()

    def close(self) -> None:
        """Once no thread is using the pool."""
        while self._started:
            self._started.pop().close()
