"""The random attack from LaTeX. LEMMATA_LATEX_CLAIMS raises the number of claims."""

import os
from collections import Counter

import pytest
from latex_attack import Fault, attacked, case, read_back

COUNT = int(os.environ.get("LEMMATA_LATEX_CLAIMS", "200"))


@pytest.fixture(params=["claim", "document"])
def path(request, tmp_path):
    return tmp_path / "paper.tex" if request.param == "document" else None


def test_one_reading_is_the_intended_one(path):
    outcomes = Counter(read_back(case(seed), path) for seed in range(COUNT))
    assert outcomes["agrees"] > 0.7 * COUNT


def test_verdicts_hold_of_the_generated_claims(path):
    cases = (case(seed, is_plausible=True) for seed in range(COUNT // 5))
    verdicts = Counter(attacked(own, 2, path) for own in cases)
    assert verdicts["proved"] and verdicts["refuted"]


def test_the_attack_sees_another_claim():
    own = next(c for c in map(case, range(99)) if not c.definition and " = " in c.latex)
    with pytest.raises(Fault):
        read_back(own._replace(latex=own.latex.replace(" = ", " = 7 \\cdot 3 ", 1)))
