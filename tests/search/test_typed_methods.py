"""The typed prover's methods reach their steps, and it gives up on others by a count of work."""

from pathlib import Path

import pytest
from typed_names import typed_claim

from support import AMPLE, verdict
from theory.kernel import verdicts
from theory.kernel.meaning import holds
from theory.library import STATEMENTS
from theory.search.budget import Budget
from theory.search.instances.guide import Guide
from theory.search.proof.typed.prover import find_typed_proof

LINES = (Path(__file__).parents[1] / "data/typed_methods.txt").read_text("utf-8").splitlines()


def proof_of(statement, budget):
    goal = verdicts.validity(statement)
    return find_typed_proof(goal, budget, STATEMENTS, guide=Guide(statement, budget))


@pytest.mark.parametrize("text", [line for line in LINES if not line.startswith("#")])
def test_a_true_step_is_proved(text):
    statement = typed_claim(text).logic
    proof = proof_of(statement, Budget(AMPLE))
    assert verdicts.proved(statement, proof, STATEMENTS).verdict == "proved"


def test_a_false_step_is_given_up_with_time_to_spare():
    budget, statement = Budget(AMPLE), typed_claim("sum(a(k)**2, k, 1, n) <= E(X)**2").logic
    assert proof_of(statement, budget) is None
    assert budget.left > 0


def test_the_guide_rejects_only_what_fails_under_the_hypotheses():
    guide = Guide(typed_claim("a(1) <= p | a(1) <= q; q <= p").logic, Budget(AMPLE))
    formulas = ["a(1) <= p", "exists(u, u*u == 2 + p*p)", "p <= a(1)"]
    assert [guide.allows(holds(typed_claim(text).logic.show)) for text in formulas] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "opnorm(A)**2 >= norm2(A)**2/2",
        "opnorm(A @ B) == opnorm(A)*opnorm(B) | d >= 3",
        "p <= 0 | 0 < p; 9*p < q; 9*q < r; 9*r < s; 9*s < u; 9*u < norm2(y); y[1] > 0",
    ],
)
def test_a_false_step_is_refuted(text):
    assert verdict(typed_claim(text)) == "refuted"
