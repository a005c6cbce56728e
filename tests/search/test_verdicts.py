"""The whole search on single claims."""

from types import SimpleNamespace

import pytest
from mutants import CASES

from lemmata import Claim, check, paper
from support import AMPLE, claim, verdict
from theory.claims import knowledge
from theory.search.jobs import ClaimJob
from theory.search.task import Task


@pytest.mark.parametrize("case", [c for c in CASES if "missed" not in c], ids=lambda c: c["show"])
def test_verdict(case):
    subject = Claim("claim", case["show"], case.get("given", ()), case.get("integers", ()))
    assert verdict(subject) == case["expect"]


def results_of(texts, **options):
    return check([claim(text, text) for text in texts], timeout=AMPLE, jobs=1, **options)


def test_a_missing_hypothesis_is_suggested_only_if_it_suffices():
    expected = {
        "exp(log(x)) == x": ("x > 0",),
        "sqrt(x**2) == x": ("x >= 0",),
        "log(n) >= 1/2 | n >= 1 | n": ("n >= 2",),
        "(x + 1)**2 == x**2 + 1": (),
        "sin(x) < 0.999999 | x > 10": (),
    }
    assert {result.id: result.holds_if for result in results_of(expected)} == expected


def test_easy_proofs_trust_no_solver():
    easy = ["a < d | a < b; b <= c; c < d", "x**2 - x + 1 > 0", "log(1 + x) <= x | x > -1"]
    assert [(r.verdict, r.trusts) for r in results_of(easy)] == [("proved", ())] * 3


def test_a_proof_is_a_few_lines():
    (result,) = results_of(["factorial(n) >= 2**(n - 1) | n >= 1 | n"], proofs=True)
    assert "factorial(n) >= 2**(n - 1), by induction." in map(str, result.proof)
    assert len(result.proof) < 8


def test_a_proof_is_told_before_z3_is_asked_what_its_steps_show(monkeypatch):
    def stall(*_, **__):
        raise TimeoutError

    monkeypatch.setattr(knowledge, "oracle", SimpleNamespace(ask=stall))
    subject, answers = claim("x**a < y**a | 0 < x; x < y; a > 0"), []
    with pytest.raises(TimeoutError):
        answers.extend(ClaimJob(Task(subject.logic, AMPLE), subject.show, explain=True)())
    assert "logarithms" in str(answers[-1].proof[0])


def test_telling_a_proof_adds_no_trust_in_z3():
    (result,) = check(paper()["lemma-1"], timeout=AMPLE, jobs=1, proofs=True)
    assert (result.verdict, result.trusts) == ("proved", ())
    assert "By lemma-1.expansion" in str(result.proof)
