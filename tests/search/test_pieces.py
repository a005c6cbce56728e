"""Inequalities that are proved in pieces, each with a false neighbour."""

import pytest

from support import AMPLE, claim, verdict
from theory.kernel import verdicts
from theory.search.budget import Budget
from theory.search.proof.branch import Branch
from theory.search.proof.pieces import by_neighbourhood, by_sides, by_summands
from theory.search.proof.prover import QUICK, new_session


@pytest.mark.parametrize(
    ("method", "text", "other"),
    [
        (by_summands, "x**2 + exp(y) - cos(x)*exp(y) >= 2*x - {}", "0.5"),
        (by_sides, "x*y*(exp(x) - {})*(exp(y) - 1) >= 0", "1.01"),
        (by_neighbourhood, "cos(x) <= {} - x**2/3 | -2 <= x <= 2", "0.999"),
    ],
)
def test_a_claim_is_proved_in_pieces(method, text, other):
    statement = claim(text.format(1)).logic
    branch = Branch(new_session(Budget(AMPLE))).child(statement.hypotheses)
    branch.prepare(*branch.assumptions, statement.show)
    proof = method(branch, statement.show, QUICK)
    assert verdicts.proved(statement, proof, {}).verdict == "proved"
    assert verdict(text.format(other)) == "refuted"
