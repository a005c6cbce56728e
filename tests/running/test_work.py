"""A search counts its work, and the count owes nothing to the machine or to earlier claims."""

import os
from dataclasses import dataclass
from pathlib import Path

import pytest

import lemmata
from numerics.terms import work
from support import AMPLE, claim
from theory.running.planning import claim_job, step_job
from theory.running.pool import Pool
from theory.search.budget import Budget, OutOfBudget

SECONDS = 0.3
OPEN = "sin(x)**2 + sin(y)**2 + sin(x*y + 1)**2 + cos(x**3 + exp(y))**2 > 0"
CLAIMS = [
    OPEN,
    "log(1 + x) <= x/sqrt(1 + x) | x >= 0",
    "a**3 + b**3 + c**3 >= 3*a*b*c | a > 0; b > 0; c > 0",
    "integral(x*exp(x), x, 0, 1) == 1",
    "exp(x) > 1 + x",
    "norm(u + v)**2 <= 2*norm(u)**2 + 2*norm(v)**2 | | u:column(d) v:column(d)",
    "mean(at(f, w), w, rho())**2 <= mean(at(f, w)**2, w, rho()) | | f:variable",
]
DOCUMENT = r"Let $x, g \in \mathbb{R}^d$. \[ \|x - g\|^2 = \|x\|^2 - x^\top g + \|g\|^2 \]"


@dataclass
class Counted:
    job: object

    def __call__(self):
        before = work.done()
        list(self.job())
        yield work.done() - before


@pytest.fixture
def counts(monkeypatch):
    """Of some jobs, one after another in a new worker."""
    for folder in Path(__file__).parents[:2]:
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)

    def counts(jobs):
        pool = Pool("theory.documents.deciding")
        try:
            endings = [pool.run(Counted(job), AMPLE) for job in jobs]
        finally:
            pool.close()
        assert not any(ending.interruption for ending in endings)
        return [ending.answer for ending in endings]

    return counts


def test_the_count_is_the_same_on_each_run_and_whatever_came_before(counts, tmp_path):
    (path := tmp_path / "a.tex").write_text(DOCUMENT)
    jobs = [claim_job(claim(text), {}, SECONDS, True) for text in CLAIMS]
    jobs.append(step_job(lemmata.load(path).entries[0], SECONDS, False))
    forwards = counts(jobs)
    assert all(count > 0 for count in forwards)
    assert counts([*jobs[::-1], *jobs]) == [*forwards[::-1], *forwards]


def test_a_longer_limit_buys_more_work(counts):
    short, long = counts([claim_job(claim(OPEN), {}, t, False) for t in (SECONDS, 2 * SECONDS)])
    assert long > 1.5 * short


def test_a_loop_that_only_looks_at_its_budget_ends():
    budget = Budget(0.01)
    with pytest.raises(OutOfBudget):
        for _ in range(10_000):
            budget.check()
