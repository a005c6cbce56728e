"""A seeded slice of the attacks in soundness.py, and evidence that they can succeed."""

from random import Random

import pytest
import soundness

from numerics.terms.tree import ONE, name
from support import claim
from theory.kernel.evidence import Proof, Witness
from theory.kernel.verdicts import Judgement, Verdict


def test_no_verdict_falls_to_an_attack():
    faults, reached = soundness.run(range(1, 161), jobs=1)
    assert faults == []
    assert min(reached[f"search: {word}"] for word in ("proved", "refuted", "undefined")) >= 5


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("log(1 + x) <= x - x**2/2 | x > 0", "proved"),
        ("x/x == 1", "proved"),
        ("exp(x) > 1 + x", "proved"),
        ("x > 0 | x**2 < 1", "vacuous"),
        ("x > 0", "refuted"),
        ("x < 0 | x > 1", "refuted"),
        ("log(x) < 0", "undefined"),
    ],
)
def test_the_attack_exposes_a_wrong_verdict(text, verdict):
    at_one = Witness(((name("x"), ONE),), Proof())
    evidence = Proof() if verdict in ("proved", "vacuous") else at_one
    assert soundness.attack(claim(text).logic, Judgement(Verdict(verdict), evidence, ()), Random(0))
