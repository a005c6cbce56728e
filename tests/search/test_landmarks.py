"""Failures at points that no random sample meets."""

import pytest

from support import claim, judgement
from theory.search.budget import Budget
from theory.search.witness.hunt import Hunt, Sighting


@pytest.mark.parametrize(
    ("text", "verdict", "place"),
    [
        ("log(log(x)) < 400 | x > 2", "refuted", "2**(10**200)"),
        ("log(log(n)) < 400 | n > 2 | n", "refuted", "2**1e200"),
        ("log(log(1/x)) < 400 | 0 < x < 1/2", "refuted", "1/2**(10**200)"),
        ("abs(x - pi) > 0", "refuted", "pi"),
        ("floor(7*x) < 7*x | 2/3 < x < 3/4", "refuted", "5/7"),
        ("limit(floor(7*x), x, a, '-') == floor(7*a) | 2/3 < a < 3/4", "refuted", "5/7"),
    ],
)
def test_the_witness_is_at_a_landmark(text, verdict, place):
    found = judgement(text)
    assert (found.verdict, str(found.evidence.point[0][1])) == (verdict, place)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("limit(floor(1 - 1/x), x, oo) == 0", "proved"),
        ("limit(floor(1 - 1/x), x, oo) == 1", "refuted"),
        ("limit(ceil(x**2), x, 0) == 0", "refuted"),
        ("limit(floor(x), x, 1) == 1", "undefined"),
        ("limit(x*floor(1/x), x, 0, '+') == 1", "proved"),
    ],
)
def test_a_limit_at_a_jump(text, verdict):
    assert judgement(text).verdict == verdict


def test_a_derivative_is_tried_at_its_corner_and_has_no_value_there():
    hunt = Hunt(claim("diff(abs(3*x - 17), x)**2 == 9").logic)
    hunt.landmarks(Budget(30))
    assert [str(sample.assignment[0][1]) for sample in hunt.found[Sighting.UNCLEAR]] == ["17/3"]
    assert judgement("not defined(diff(abs(3*x - 17), x)) | x == 17/3").verdict == "proved"


def test_a_true_claim_fails_at_no_landmark():
    hunt = Hunt(claim("log(log(x)) < abs(x - 3) + floor(x) | x > 2").logic)
    hunt.landmarks(Budget(30))
    hunt.far_out(Budget(30))
    assert not hunt.found[Sighting.FAILS] + hunt.found[Sighting.NO_VALUE]
