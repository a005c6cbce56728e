"""Certificates for polynomials and radicals: each way to find one, and its false neighbour."""

import tomllib
from pathlib import Path

import pytest

from lemmata import check
from support import AMPLE, claim, rules_in, verdict
from theory.kernel import verdicts
from theory.kernel.evidence import Proof, Rejected
from theory.kernel.meaning import has_value
from theory.search.budget import Budget
from theory.search.proof.branch import Branch
from theory.search.proof.polynomial.method import by_certificate
from theory.search.proof.prover import QUICK, new_session
from theory.search.proof.refutation import Refuter

CASES = tomllib.loads((Path(__file__).parents[1] / "data/polynomials.toml").read_text("utf-8"))


def with_constant(text, form):
    return claim(text.replace("{", "(").replace("}", form), text)


def certificate(statement):
    branch = Branch(new_session(Budget(AMPLE))).child(statement.hypotheses)
    branch.prepare(*branch.assumptions, statement.show)
    values = has_value(statement.show)
    assert branch.prove(values, QUICK)
    return by_certificate(branch, statement.show, QUICK)


@pytest.mark.parametrize("kind", CASES)
def test_a_certificate_proves_the_claim_and_not_its_neighbour(kind):
    text, rule = CASES[kind]["claim"], CASES[kind]["rule"]
    true, false = with_constant(text, ")"), with_constant(text, "*1.01)")
    proof = certificate(true.logic)
    assert rule in rules_in(proof)
    assert verdicts.proved(true.logic, proof, {}).verdict == "proved"
    with pytest.raises(Rejected):
        verdicts.proved(false.logic, proof, {})
    assert verdict(false) == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "x**2 + 1/10**400 >= 2*x/10**199 | x > 0",
        "x**4 + y**4 >= 10**400*x*y**3",
        "(x - y)**2 > 0 | x > 0; y > 0",
        "x - x > 0",
        "sqrt(x) + sqrt(y) >= sqrt(2*x + 2*y) | x > 0; y > 0",
    ],
)
def test_no_certificate_is_found_for_what_is_false(text):
    assert certificate(claim(text).logic) is None


def test_a_proof_names_its_method_and_trusts_no_solver():
    claims = [with_constant(CASES[kind]["claim"], ")") for kind in ("differences", "Hölder")]
    first, second = check(claims, timeout=AMPLE, jobs=1, proofs=True)
    assert (first.trusts, second.trusts) == ((), ())
    assert any("and of their differences in each of 6 cases" in str(line) for line in first.proof)
    assert any("by Hölder's inequality with the weights" in str(line) for line in second.proof)


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("x <= u*r | r > 0; x >= 0; s >= 0; x**2 <= k*s**2; k <= r**2; s <= u", "s <= u"),
        ("g*y <= k*m | g > 0; r > 0; r**2 == k; g*x <= m*r; y <= r*x", "r > 0"),
        ("abs(a - d) <= x + y | abs(a - b) <= x; abs(b - d) <= y", "abs(b - d) <= y"),
        ("x == y | x > 0; y > 0; x**2 + t == s; y**2 + t == s", "y > 0"),
    ],
)
def test_elimination_takes_the_place_of_the_solver(text, needed):
    def steps(statement):
        branch = Branch(new_session(Budget(AMPLE))).child(statement.hypotheses)
        branch.prepare(*branch.assumptions, statement.show)
        found = Refuter(branch.context, statement.show, Budget(AMPLE)).steps()
        return Proof((*branch.steps, *found))

    statement = claim(text).logic
    assert verdicts.proved(statement, steps(statement), {}).verdict == "proved"
    with pytest.raises(Rejected):
        steps(claim(text.replace(f"; {needed}", "")).logic)
