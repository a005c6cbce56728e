"""Each typed rule proves a claim that needs it, and each cited theorem stands up to attack."""

import re
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import lemmata
from lemmata import Claim
from support import AMPLE, rules_in, verdict, without
from theory.kernel import verdicts
from theory.kernel.evidence import Proof, Reduction, Rejected
from theory.kernel.rules import arrays, convergent, functionals, gradients
from theory.library import LIBRARY, STATEMENTS
from theory.search.budget import Budget
from theory.search.instances.goals import proof_at_a_point
from theory.search.instances.hunt import InstanceHunt, Pass
from theory.search.proof.typed.prover import find_typed_proof

CASES = tomllib.loads((Path(__file__).parents[1] / "data/typed_rules.toml").read_text("utf-8"))
TYPES = {
    **dict.fromkeys("dkn", "integer"),
    **dict.fromkeys("xy", "column(d)"),
    **dict.fromkeys("XY", "outcome -> real"),
    "A": "matrix(d, d)",
    "a": "integer -> real",
    "h": "real -> real",
    "f": "column(d) -> real",
}


def claim(text, id="claim", **options):
    show, _, given = text.partition("|")
    sorts = {x: own for x, own in TYPES.items() if x in re.findall(r"\w+", text)}
    return Claim(id, show, [h for h in given.split(";") if h.strip()], sorts=sorts, **options)


@cache
def found(rule):
    goal = verdicts.validity(claim(CASES[rule][0]).logic)
    return find_typed_proof(goal, Budget(AMPLE), STATEMENTS)


def test_every_rule_has_a_case():
    assert set(CASES) == {
        rule.__name__
        for group in (arrays, convergent, functionals, gradients)
        for rule in group.RULES
    }


@pytest.mark.parametrize("rule", CASES)
def test_the_true_case_is_proved_with_the_rule_and_not_without(rule):
    statement = claim(CASES[rule][0]).logic
    assert rule in rules_in(found(rule))
    assert verdicts.proved(statement, found(rule), STATEMENTS).verdict == "proved"
    with pytest.raises(Rejected):
        verdicts.proved(statement, without(rule, found(rule)), STATEMENTS)


@pytest.mark.parametrize("rule", CASES)
@pytest.mark.parametrize("variant", [1, 2], ids=["false neighbour", "missing condition"])
def test_a_variant_is_a_finding(rule, variant):
    wrong = claim(CASES[rule][variant])
    with pytest.raises(Rejected):
        verdicts.proved(wrong.logic, found(rule), STATEMENTS)
    assert verdict(wrong) in ("refuted", "undefined")


def test_a_reduction_takes_only_what_is_known():
    statement = claim("norm2(x) <= 1").logic
    forged = Proof(reduction=Reduction((statement.show,), (), Proof()))
    equation = claim("x == 0*x").logic.show
    for proof in (forged, replace(forged, reduction=Reduction((), (equation,), Proof()))):
        with pytest.raises(Rejected, match="what is known"):
            verdicts.proved(statement, proof, {})


def is_certified(statement, point):
    try:
        return proof_at_a_point(verdicts.failure(statement, point), Budget(AMPLE)) is not None
    except Rejected:
        return False


@pytest.mark.parametrize("id", [id for id in LIBRARY if STATEMENTS[id].is_typed])
def test_a_cited_theorem_holds_on_instances(id):
    statement = LIBRARY[id].statement
    hunt = InstanceHunt(statement)
    suspects = list(hunt.failures(Pass(shapes=8, draws=800, steps=0), Budget(AMPLE)))
    for point in suspects[:3]:  # in floats, or with a quantifier only sampled
        assert not is_certified(statement, point)
    assert hunt.tested >= 10


def test_a_result_lists_the_theorems_that_it_cites_and_its_certificate_replays(tmp_path):
    claims = [
        claim("norm2(x - y) <= 2 | norm2(x) <= 1; norm2(y) <= 1", "ball"),
        claim("norm2(x + y)**2 + norm2(x - y)**2 == 2*norm2(x)**2 + 2*norm2(y)**2", "law"),
    ]
    ball, law = lemmata.check(claims, jobs=1, timeout=AMPLE, certificates=tmp_path / "proofs.json")
    assert (ball.cites, law.cites) == (("triangle.vector",), ())
    assert [replayed.fault for replayed in lemmata.recheck(tmp_path / "proofs.json")] == ["", ""]


def test_a_typed_claim_is_proved_from_one_that_it_uses():
    lemma = claim("trace(A @ A) <= norm2(A)**2", "lemma", cited="a book")
    step = claim("trace(A @ A) <= 1 | norm2(A) <= 1", "step", uses=["lemma"])
    result = lemmata.check([lemma, step], jobs=1, timeout=3)[1]
    assert result.verdict == "proved" and "lemma" in result.judgement.relies_on
