"""The paper's verdicts, and its proved claims against sampling and mutation."""

from functools import cache
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import lemmata
from numerics.terms import Op, Sort, number, substitute
from support import AMPLE, proof_of
from theory.checking import hints_for
from theory.kernel import verdicts
from theory.kernel.evidence import Rejected
from theory.kernel.statement import Statement
from theory.search.proof.prover import QUICK
from theory.search.witness.sampler import Sampler

PAPER = lemmata.paper("cucker-smale")
FINDINGS = {
    "union-factor": "refuted",
    "eq-2.c0": "refuted",
    "eq-3": "refuted",
    "eq-3.exponent": "refuted",
    "eq-3.brackets": "refuted",
    "v-star.any-t": "undefined",
    "main-result.delta-zero": "undefined",
    "gamma-star.any-source": "undefined",
}
HOLDING = [id for id in PAPER if id not in FINDINGS]


def test_the_findings_are_these_and_all_else_is_proved(printed):
    assert {id: r.verdict for id, r in printed.items() if r.verdict != "proved"} == FINDINGS


@pytest.mark.parametrize(
    "id",
    "lemma-7.unique-root lemma-7.bound S-derivative A-derivative eq-5 eq-6 unique-minimiser "
    "corollary-2.limit".split(),
)
def test_the_main_steps_are_established(printed, id):
    assert (printed[id].verdict, printed[id].standing) == ("proved", "established")


def test_each_finding_has_a_proved_repair(printed):
    repaired = {id for r in printed.values() if r.verdict == "proved" for id in r.claim.repairs}
    assert repaired == set(FINDINGS) == set(PAPER.remarks)


def test_each_step_has_its_place():
    assert all(claim.place and claim.title for claim in PAPER.values())


@pytest.mark.parametrize("id", FINDINGS)
def test_mpmath_confirms_each_witness(printed, id):
    witness = printed[id].witness
    for hypothesis in PAPER[id].given:
        assert lemmata.evaluate(lemmata.Claim("given", hypothesis), witness).holds
    if FINDINGS[id] == "refuted":
        assert not lemmata.evaluate(PAPER[id], witness).holds
    else:
        with pytest.raises(lemmata.InputError, match="has no value"):
            lemmata.evaluate(PAPER[id], witness)


def test_the_limit_needs_the_steps_that_it_uses():
    assert proof_of(PAPER["corollary-2.limit"].logic, 2, efforts=[QUICK]) is None


@cache
def sample(id, seed):
    statement = PAPER[id].logic
    sampler = Sampler(statement.names, statement.given)
    sampler.random = Random(seed)
    draws = (sampler.draw(moderate=True) for _ in range(500))
    return dict(next(draw for draw in draws if draw is not None).assignment)


def holds_in_mpmath(show, point):
    return lemmata.evaluate(lemmata.Claim("at", substitute(show, point)), {}, 15).holds


@pytest.mark.parametrize("id", HOLDING)
@settings(max_examples=3)
@given(seed=st.integers(0, 10**6))
def test_each_proved_claim_holds_at_sampled_points(id, seed):
    assert holds_in_mpmath(PAPER[id].logic.show, sample(id, seed))


def mutants(term):
    """The term with one constant, sign or exponent changed."""
    if term.op is Op.NUMBER:
        yield number(term.value + 1)
    elif term.op is Op.NEG:
        yield term.args[0]
    elif term.op is Op.NAME and term.sort is Sort.REAL:
        yield from (-term, term**2)
    for i, arg in enumerate(() if term.op is Op.ROOT else term.args):
        for changed in mutants(arg):
            yield term.with_args([*term.args[:i], changed, *term.args[i + 1 :]])


@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_a_mutant_that_fails_numerically_is_never_proved(printed, random):
    claim = PAPER[random.choice(HOLDING)]
    show = random.choice(list(mutants(claim.logic.show)) or [claim.logic.show])
    try:
        assume(not holds_in_mpmath(show, sample(claim.id, 0)))
    except lemmata.InputError as error:
        assume("has no value" in str(error))
    mutant = Statement(claim.logic.given, show)
    lemmas = {id: PAPER[id] for id in claim.uses if id not in FINDINGS}
    statements = {id: lemma.logic for id, lemma in lemmas.items()}
    with pytest.raises(Rejected):
        verdicts.proved(mutant, printed[claim.id].judgement.evidence, statements)
    assert proof_of(mutant, AMPLE / 20, statements, hints_for(claim, lemmas), [QUICK]) is None
