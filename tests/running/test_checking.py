"""Several claims at once: what they lend each other, their standing, and their workers."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from subprocess import PIPE

import pytest

from lemmata import Claim, InputError, check
from support import AMPLE

ENDLESS = Claim("endless", "factorial(n) != k**3 + 7**n + 10**4000", ["n > 10**6"], ["n", "k"])


def checked(*claims, timeout=AMPLE, **options):
    return {result.id: result for result in check(claims, timeout=timeout, **options)}


def test_the_longest_chain_starts_first():
    leaves = [Claim(f"leaf-{n}", f"{n} < 9") for n in range(4)]
    chain, finished = [Claim("top", "2 > 1", uses=["base"]), Claim("base", "1 > 0")], []
    results = checked(*leaves, *chain, jobs=1, on_result=finished.append)
    assert finished[0].id == "base"
    assert list(results) == [claim.id for claim in (*leaves, *chain)]


def test_standing_follows_the_graph():
    results = checked(
        Claim("top", "3 > 1", uses=["middle", "quoted"]),
        Claim("middle", "2 > 1", uses=["false"]),
        Claim("false", "x > 1"),
        Claim("quoted", "exp(x) > x", cited="a textbook"),
        Claim("sound", "4 > 1", uses=["quoted"]),
    )
    assert [(r.id, r.verdict, r.standing, r.rests_on) for r in results.values()] == [
        ("top", "proved", "unsupported", ("false", "quoted")),
        ("middle", "proved", "unsupported", ("false",)),
        ("false", "refuted", "unsupported", ()),
        ("quoted", "cited", "established", ()),
        ("sound", "proved", "established", ("quoted",)),
    ]


def test_what_rests_on_an_undecided_claim_is_open():
    results = checked(ENDLESS, Claim("top", "1 < 2", uses="endless"), timeout=2)
    assert [(r.verdict, r.standing) for r in results.values()] == [
        ("undecided", "open"),
        ("proved", "open"),
    ]


def test_a_cited_claim_is_still_attacked():
    assert checked(Claim("a", "x**2 > 0", cited="a textbook"))["a"].witness == {"x": "0"}


def test_a_witness_beats_a_used_claim():
    results = checked(Claim("lemma", "y**2 > y"), Claim("step", "x**2 > x", uses="lemma"))
    assert results["step"].verdict == "refuted"


def test_a_false_lemma_does_not_prove_everything():
    lemma = Claim("lemma", "factorial(n) < 0", ["n > 0"], ["n"])
    step = Claim("step", ENDLESS.show, ENDLESS.given, uses=[("lemma", {"n": "n"})])
    assert checked(lemma, step, timeout=2)["step"].verdict == "undecided"


def test_a_message_gives_a_small_witness_and_both_sides():
    result = checked(Claim("a", "(x + 1)**2 <= 2*x**2 + 1", ["x >= 1"]))["a"]
    assert result.witness == {"x": "1"}
    assert "the left side is 4 and the right side is 3" in result.message
    with pytest.raises(TypeError):
        bool(result)


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ([Claim("a", "1 < 2", uses="b"), Claim("b", "1 < 2", uses="a")], "in a circle"),
        ([Claim("a", "1 < 2", uses="a")], "in a circle"),
        ([Claim("a", "1 < 2", uses="b")], "not among the claims"),
        ([Claim("a", "1 < 2"), Claim("a", "1 < 3")], "more than one claim"),
        ([Claim("a", "x > 0"), Claim("b", "1 < 2", uses=[("a", {"y": 1})])], "has no name 'y'"),
        (["x > 0"], "takes Claim objects"),
    ],
)
def test_a_faulty_graph_is_refused(claims, cause):
    with pytest.raises(InputError, match=cause):
        check(claims)


def test_a_claim_that_gets_no_time_says_so():
    result = checked(ENDLESS, timeout=1e-9)["endless"]
    assert result.verdict == "undecided" and "time limit" in result.message


def children(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for task in tasks for child in task.read_text().split()]


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@linux_only
def test_a_dead_worker_costs_one_claim():
    def kill_workers(result):
        if result.id == "a":
            for pid in set(children(os.getpid())) - before:
                os.kill(pid, signal.SIGKILL)

    before = set(children(os.getpid()))
    claims = [Claim("a", "1 < 2"), Claim("b", "1 < 3", uses="a"), Claim("c", "1 < 4", uses="b")]
    results = checked(*claims, jobs=1, on_result=kill_workers)
    assert [r.verdict for r in results.values()] == ["proved", "undecided", "proved"]
    assert "worker died" in results["b"].message


@linux_only
def test_an_interrupt_leaves_no_process():
    command = [sys.executable, "-m", "lemmata", "check"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, preexec_fn=heed) as process:
        while not (workers := children(process.pid)):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert not any(Path(f"/proc/{pid}").exists() for pid in workers)
