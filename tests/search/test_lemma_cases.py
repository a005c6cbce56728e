"""Used claims that each cover a case of a step."""

import pytest

from lemmata import Claim
from support import proof_of
from theory.claims.explanations import explain
from theory.kernel import verdicts

RANGES, TURN = ["a > 0", "b > 0", "s > q", "q > 0", "x > 0"], "(q*a/s)**(1/(s - q))"
AT_X, AT_Y = (f"{x}**s - a*{x}**q - b" for x in "xy")
BELOW, ABOVE = f"{AT_X} < 0", f"{AT_Y} > 0"
LEMMAS = {
    "early": Claim("early", BELOW, [*RANGES, f"x <= {TURN}"]).logic,
    "late": Claim("late", f"{AT_X} < {AT_Y}", [*RANGES, f"{TURN} <= x", "x < y"]).logic,
}


@pytest.mark.parametrize("show", [f"{BELOW} or {ABOVE}", f"{ABOVE} or {BELOW}"])
def test_the_cases_are_joined_and_each_is_shown_with_its_hypothesis(show):
    step = Claim("step", show, [*RANGES, "x < y"]).logic
    proof = proof_of(step, lemmas=LEMMAS)
    assert verdicts.proved(step, proof, LEMMAS, frozenset(), None).verdict == "proved"
    lines = [str(line).strip() for line in explain(step, proof, LEMMAS)]
    assert f"By early, {BELOW} if x <= {TURN}." in lines


@pytest.mark.parametrize(("show", "given"), [(BELOW, "x < y"), (f"{BELOW} or {ABOVE}", "y > 0")])
def test_a_case_that_no_used_claim_covers_is_not_proved(show, given):
    assert proof_of(Claim("step", show, [*RANGES, given]).logic, lemmas=LEMMAS) is None
