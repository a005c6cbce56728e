"""Limits are on processor time, and no fate of a worker or its solver costs more than one claim."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event

import psutil
import pytest

import lemmata
from support import AMPLE, claim
from theory.kernel import oracle, processor_time, z3_engines
from theory.kernel.context import Context
from theory.kernel.isolation import Isolated
from theory.running import pool, watchdog
from theory.running.background import in_background
from theory.running.planning import Planner
from theory.running.scheduling import run_in_order

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")

CLAIMS = [lemmata.Claim(id, "1 < 2") for id in "abc"]
CYCLIC = "10 <= (a + b + c)**3/(3*a*b*c) + (a*b**2 + b*c**2 + c*a**3)/(a**3 + b**3 + c**3)"


@pytest.fixture(autouse=True)
def _jobs_of_this_file(monkeypatch):
    for folder in Path(__file__).parents[:2]:
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)


def outcome_of(job, timeout):
    outcomes = {}
    options = {"preload": __name__, "timeout": timeout, "jobs": 1}
    run_in_order(CLAIMS[:1], lambda _: job, outcomes.__setitem__, **options)
    return outcomes["a"]


def spin(_=None):
    while True:
        pass


def spin_with_no_alarm():
    signal.setitimer(signal.ITIMER_PROF, 0)
    spin()


def spin_by_proxy():
    while True:
        Isolated(spin).call(None, 0.02)


def suspended(seconds, with_parent):
    """Yields whether it was charged less than half of that time."""
    start, pids = processor_time.used(), f"{os.getpid()} " + f"{os.getppid()}" * with_parent
    subprocess.run(f"kill -STOP {pids}; sleep {seconds}; kill -CONT {pids}", shell=True)
    yield processor_time.used() - start < seconds / 2


@pytest.mark.parametrize("job", [spin, spin_with_no_alarm, spin_by_proxy])
def test_a_worker_is_killed_at_the_limit(job):
    outcome = outcome_of(job, 0.05)
    assert outcome.interruption == "it reached the time limit of 0.05 s" and outcome.is_repeatable


def test_a_suspended_worker_loses_no_time():
    outcome = outcome_of(partial(suspended, 1, False), 0.5)
    assert (outcome.answer, outcome.interruption) == (True, "")


def test_a_suspended_run_is_no_hang():
    script = (
        "import test_workers as t; t.watchdog._LOOK_EVERY = 0.2; "
        "o = t.outcome_of(t.partial(t.suspended, 3, True), 0.5); print(o.answer, o.interruption)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"True"]


def test_a_worker_that_hangs_is_ended_as_a_crash(monkeypatch):
    monkeypatch.setattr(watchdog, "_LOOK_EVERY", 0.1)
    outcome = outcome_of(partial(time.sleep, 3600), AMPLE)
    assert outcome.interruption == "its worker hung" and not outcome.is_repeatable


def hang_as_an_orphan(note):
    Path(note).write_text(str(os.getpid()))
    os.kill(os.getppid(), signal.SIGKILL)
    time.sleep(3600)


def test_a_worker_ends_with_its_parent(tmp_path):
    script = "import test_workers as t; t.outcome_of(t.partial(t.hang_as_an_orphan, 'pid'), 3600)"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
    with pytest.raises(psutil.NoSuchProcess):
        worker = psutil.Process(int((tmp_path / "pid").read_text()))
        for _ in range(10 * AMPLE):
            if worker.status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(worker.pid)
            time.sleep(0.1)


@pytest.fixture
def check_killing(monkeypatch):
    """Each claim gets a new worker, and the workers with these numbers die as they start."""

    def check(doomed):
        def start(*arguments, **options):
            started.append(process := popen(*arguments, **options))
            if len(started) in doomed:
                process.kill()
            return process

        started, popen = [], subprocess.Popen
        monkeypatch.setattr(subprocess, "Popen", start)
        monkeypatch.setattr(pool, "_LARGEST_WORKER", 0)
        monkeypatch.setattr(pool, "_SHORTEST_LIFE", 0)
        return lemmata.check(CLAIMS, timeout=AMPLE, jobs=1)

    return check


def test_a_worker_killed_as_it_starts_is_replaced(check_killing):
    assert [result.verdict for result in check_killing({1, 3})] == ["proved"] * 3


def test_a_claim_that_gets_no_worker_costs_no_other(check_killing):
    first, second, third = check_killing({2, 3, 4})
    assert (first.verdict, second.verdict, third.verdict) == ("proved", "undecided", "proved")
    assert "a worker could not start" in second.message


def test_a_run_with_no_worker_at_all_is_an_error(check_killing):
    with pytest.raises(OSError, match="a worker could not start"):
        check_killing(range(99))


def own_pid():
    time.sleep(0.1)
    yield os.getpid()


def test_a_job_takes_a_busy_worker_that_is_free_before_a_new_one(monkeypatch):
    workers, may_start = pool.Pool("theory.running.worker"), Event()

    def fail_to_start():
        may_start.wait()
        raise ChildProcessError

    with closing(workers), ThreadPoolExecutor(2) as threads:
        first = workers.run(own_pid, AMPLE).answer
        monkeypatch.setattr(workers, "_new_worker", fail_to_start)
        jobs = [threads.submit(workers.run, own_pid, AMPLE) for _ in range(2)]
        try:
            assert [job.result(AMPLE).answer for job in jobs] == [first, first]
        finally:
            may_start.set()


def test_a_claim_on_which_z3_corrupts_its_memory_gets_its_verdict():
    result = lemmata.prove(CYCLIC, ["a > 0", "b > 0", "c > 0"], timeout=AMPLE)
    assert result.verdict == "refuted"


def test_a_crash_apart_costs_one_call():
    apart = Isolated(lambda address: ctypes.string_at(address, 1) if address else os.getpid())
    first = apart.call(0, AMPLE)
    assert apart.call(0, AMPLE) == first != os.getpid()
    assert apart.call(1, AMPLE) is None
    assert apart.call(0, AMPLE) not in (first, None)
    apart.discard()


def test_work_apart_is_limited_and_counted():
    before = processor_time.used()
    assert Isolated(spin).call(None, 0.2) is None
    assert processor_time.used() - before > 0.1


def test_an_error_or_a_kill_apart_is_no_answer():
    with pytest.raises(ZeroDivisionError):
        Isolated(lambda x: 1 / x).call(0, AMPLE)
    with pytest.raises(RuntimeError, match="status -9"):
        Isolated(lambda number: os.kill(os.getpid(), number)).call(signal.SIGKILL, AMPLE)


@pytest.mark.parametrize("can_fork", [True, False])
def test_z3_is_stopped_by_processor_time(can_fork, monkeypatch):
    def facts(text):
        return Context().assume(*claim(f"0 < 1 | {text}").logic.given)

    monkeypatch.setattr(z3_engines, "CAN_FORK", can_fork)
    oracle.restart()
    hard = "a**7*b + b**7*c + c**7*d + d**7*a < a**2*b**2*c**2*d*(a + b + c + d)"
    positive = "a > 0; b > 0; c > 0; d > 0"
    stopped = oracle.ask(facts(f"{positive}; {hard}"), "cylindrical", seconds=0.02)
    assert stopped == oracle.SolverAnswer(False)
    assert oracle.ask(facts("x*y > 1; x**2 + y**2 < 1"), "cylindrical", seconds=AMPLE).absurd
    oracle.restart()


class Needy:
    def __init__(self, needs):
        self.needs = needs

    def __call__(self):
        yield self.needs in sys.modules


def test_what_a_job_needs_is_imported_first_and_a_failure_costs_that_job():
    assert outcome_of(Needy("colorsys"), AMPLE).answer is True
    assert outcome_of(Needy("no_such_module"), AMPLE).interruption == "its worker died"


def test_a_check_in_the_background_gives_its_results_or_refuses_before_the_block():
    with in_background(CLAIMS, lambda _: None, jobs=1, timeout=AMPLE) as checked:
        assert [result.verdict for result in checked()] == ["proved"] * 3
    with pytest.raises(lemmata.InputError), in_background(CLAIMS, print, timeout=0):
        pytest.fail("the block ran")


def test_leaving_the_block_ends_a_check_in_the_background(monkeypatch):
    def job(_, entry):
        return None if entry.id == "a" else spin

    monkeypatch.setattr(Planner, "job", job)
    done = []
    with in_background(CLAIMS, done.append, jobs=1, timeout=AMPLE):
        pass
    assert len(done) == 3
    assert not any("time limit" in result.message for result in done)
