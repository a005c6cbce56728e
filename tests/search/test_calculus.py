"""Integrals, series, products and limits: a claim for each method, and the library's theorems."""

from functools import cache
from random import Random

import mpmath
import pytest
from flint import fmpq
from judges import MpmathJudge

import lemmata
from numerics.terms.tree import Op, Sort, all_of, number, substitute, subterms
from support import AMPLE, claim, proof_of, verdict
from theory.kernel import verdicts
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import holds
from theory.library import STATEMENTS, analysis
from theory.search.budget import Budget
from theory.search.proof.typed.prover import find_typed_proof

# A claim, and the theorem that its proof cites
PROVED = {
    "integral(1/(x**2 + c**2)**2, x, 0, oo) == pi/(4*c**3) | c > 0": "",
    "integral(x*exp(-(x - m)**2), x, -oo, oo) == m*sqrt(pi)": "integral.gauss",
    "integral(x**2*exp(-x), x, -1, oo) == exp(1)": "integral.gamma",
    "integral(1/sqrt((x - a)*(b - x)), x, a, b) == pi | a < b": "integral.beta",
    "integral(sqrt(exp(x) - 1), x, 0, log(2)) == 2 - pi/2": "",
    "integral(erf(x)*exp(-x**2), x, 0, oo) == sqrt(pi)/4": "",
    "integral(floor(x), x, 0, 3) == 3": "",
    "integral(exp(-x**2/2), x, t, oo) <= exp(-t**2/2)/t | t > 0": "",
    "diff(integral(exp(t), t, 1, x**2), x) == 2*x*exp(x**2) | x > 1": "",
    "sum(k*r**k, k, 1, oo) == r/(1 - r)**2 | abs(r) < 1": "",
    "sum(k*x**k/factorial(k), k, 0, oo) == x*exp(x)": "series.exp",
    "sum(1/k**2, k, n + 1, oo) <= 1/n | n >= 1 | n": "",
    "sum(k*binomial(n, k), k, 0, n) == n*2**(n - 1) | n >= 0 | n": "binomial-theorem",
    "sum(binomial(n, k)**2, k, 0, n) == binomial(2*n, n) | n >= 0 | n": "",
    "limit(factorial(n)**(1/n)/n, n, oo) == exp(-1) | | n": "stirling",
    "Gamma(1/3)*Gamma(2/3) == 2*pi/sqrt(3)": "gamma.reflection",
    "product(1 - 1/k**2, k, 2, oo) == 1/2": "",
}


@cache
def judgement(text):
    """By the prover alone, since samples of an integral are slow."""
    statement = claim(text).logic
    if statement.is_typed:
        proof = find_typed_proof(verdicts.validity(statement), Budget(AMPLE), STATEMENTS)
    else:
        proof = proof_of(statement, lemmas=STATEMENTS)
    return verdicts.proved(statement, proof, STATEMENTS)


@pytest.mark.parametrize("text", PROVED)
def test_it_is_proved_and_cites_only_what_it_needs(text):
    found = judgement(text)
    assert (found.verdict, ", ".join(found.relies_on)) == ("proved", PROVED[text])


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("product(1 - 1/k**2, k, 2, oo) == 1/2", "k, 2", "k, 1"),
        ("integral(x**(a - 1)*exp(-x), x, 0, oo) == Gamma(a) | a > 0", "a > 0", "a > -1/2"),
        ("sum(x**k/k, k, 1, oo) == -log(1 - x) | -1 <= x < 1", "-1 <=", "-2 <="),
    ],
)
def test_a_proof_does_not_serve_a_neighbour_that_diverges_or_fails(text, right, wrong):
    proof, neighbour = judgement(text).evidence, claim(text.replace(right, wrong)).logic
    with pytest.raises(Rejected):
        verdicts.proved(neighbour, proof, STATEMENTS)


@pytest.mark.parametrize("text", ["integral(1/x**3, x, -1, 1) == 0", "sum(2**k, k, 0, oo) == -1"])
def test_what_diverges_has_no_value(text):
    assert verdict(text) == "undefined"


def test_a_sum_over_a_sequence_is_differentiated_term_by_term():
    show = r"\frac{d}{dm} \sum_{i=1}^n e^{y_i m} = \sum_{i=1}^n y_i e^{y_i m}"
    assert lemmata.prove(show, latex=True, timeout=AMPLE).verdict == "proved"


def test_a_certificate_that_cites_a_theorem_about_numbers_replays(tmp_path):
    series, path = claim("sum(2**k/factorial(k), k, 1, oo) == exp(2) - 1"), tmp_path / "proofs.json"
    (result,) = lemmata.check([series], jobs=1, timeout=AMPLE, proofs=True, certificates=path)
    assert result.cites == ("series.exp",) and "By a standard series" in str(result.proof)
    assert [replayed.fault for replayed in lemmata.recheck(path)] == [""]


@pytest.mark.parametrize("entry", list(analysis.entries()), ids=lambda entry: entry.id)
def test_a_theorem_holds_in_mpmath(entry):
    statement, random, judge, confirmed = entry.statement, Random(entry.id), MpmathJudge(), 0
    if entry.id == "integral.sinc":  # it converges only by oscillating
        assert mpmath.almosteq(mpmath.quadosc(mpmath.sinc, [0, mpmath.inf], omega=1), mpmath.pi / 2)
        assert str(statement.show) == "integral(sin(c*t)/t, t, 0, oo) == pi/2"
        return
    has_integral = any(part.op is Op.INTEGRAL for part in subterms(statement.show))
    sizes = [fmpq(n, 2) for n in range(3, 8)] if has_integral else [fmpq(n, 7) for n in (-1, 1, 5)]
    for _ in range(60):
        point = {
            x: number(random.choice((2, 3, 4) if x.sort is Sort.INTEGER else sizes))
            for x in statement.names
        }
        if judge.truth(substitute(all_of(*map(holds, statement.given)), point)):
            truth = judge.truth(substitute(statement.show, point))
            assert truth is not False, point
            if (confirmed := confirmed + bool(truth)) == 2:
                break
    assert confirmed == 2
