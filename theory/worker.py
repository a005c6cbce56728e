"""The process in which searches and solvers run. It reads jobs and writes answers as pickles."""

import os
import pickle
import signal
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import ceil

from flint import ctx

from numerics.terms import Term
from theory.kernel.evidence import Model, Witness
from theory.kernel.verdicts import Verdict
from theory.search.clock import Clock
from theory.search.decide import decide
from theory.search.task import Progress, Task
from theory.search.witness.sampler import SEARCH_BITS
from theory.workings import Working, work_out

MEMORY_LIMIT = 2 << 30
_RECURSION_LIMIT = 6000


@dataclass(frozen=True)
class Job:
    task: Task
    written: Term  # the statement with its abbreviations


@dataclass(frozen=True)
class Answer:
    progress: Progress = field(default_factory=Progress)
    working: Working | None = None
    interruption: str = ""


def answers(job: Job) -> Iterator[Answer]:
    """Each replaces the last."""
    clock, answer = Clock(job.task.seconds), Answer()
    try:
        for progress in decide(job.task):
            yield (answer := Answer(progress))
            judgement = progress.judgement
            if judgement is not None and isinstance(judgement.evidence, Witness | Model):
                has_value = judgement.verdict is Verdict.REFUTED
                working = work_out(
                    job.written, judgement.evidence, clock.share(0.5), has_value=has_value
                )
                yield (answer := Answer(progress, working))
    except MemoryError:
        yield replace(answer, interruption="it ran out of memory")
    except Exception as error:
        yield replace(answer, interruption=f"the search failed ({type(error).__name__}: {error})")


def serve() -> None:
    # Whatever a library prints must not land among the pickles.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    ctx.prec = SEARCH_BITS
    _limit_memory()

    def send(message: Answer | None) -> None:
        channel.write(pickle.dumps(message))
        channel.flush()

    while True:
        send(None)  # ready
        _end_after(0)
        try:
            job: Job = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        _end_after(ceil(job.task.seconds) + 5)
        for answer in answers(job):
            send(answer)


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
