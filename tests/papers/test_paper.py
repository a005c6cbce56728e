"""The papers' verdicts, and their proved claims against sampling and mutation."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import lemmata
from numerics.terms.tree import Op, Sort, all_of, implies, number, substitute
from support import AMPLE, proof_of
from theory.kernel import verdicts
from theory.kernel.context import Context
from theory.kernel.evidence import Have, Rejected, Use
from theory.kernel.meaning import split_goal
from theory.kernel.statement import Statement
from theory.running.planning import hints_for
from theory.search.budget import Budget
from theory.search.proof.polish import Polisher
from theory.search.proof.prover import QUICK
from theory.search.witness.hunt import Sighting
from theory.search.witness.sampler import Sampler
from theory.search.witness.trials import ModelHunt, outcome_in

pytestmark = pytest.mark.xdist_group("papers")  # so that their costly fixtures are made once
PRINTED, REPAIRED, LECTURE = NAMES = ("cucker-smale", "cucker-smale-repaired", "poggio")
REFUTED = """theorem-2.middle-term proposition-2.inverse-norm proposition-2.max-norm hoeffding
lemma-5.own-points theorem-1.measure theorem-1.isomorphism square-root.unique radius.proportional
union-factor eq-2.c0 eq-3 eq-3.exponent eq-3.brackets"""
UNDEFINED = "source-norm v-star.any-t main-result.delta-zero gamma-star.any-source"
IN_LECTURE = "tikhonov.parameter erm.equivalence ugc.necessity tikhonov.existence target.zero-risk"
FINDINGS = {
    PRINTED: dict.fromkeys(REFUTED.split(), "refuted")
    | dict.fromkeys(UNDEFINED.split(), "undefined"),
    REPAIRED: {},
    LECTURE: dict.fromkeys(IN_LECTURE.split(), "refuted"),
}
GAP = "lemma-5.all-points"
STEPS = {
    claim: name
    for name in reversed(NAMES)
    for claim in lemmata.paper(name).entries
    if claim.id not in (*FINDINGS[name], GAP) and not claim.cited
}
SCALAR = [claim for claim in STEPS if not claim.logic.is_structured]


@pytest.mark.parametrize("name", NAMES)
def test_the_findings_are_these_and_all_else_is_proved_or_cited(results_of, name):
    others = {
        id: r.verdict for id, r in results_of(name).items() if r.verdict not in ("proved", "cited")
    }
    assert others == FINDINGS[name] | ({GAP: "undecided"} if name == PRINTED else {})


@pytest.mark.parametrize(
    ("name", "standing", "ids"),
    [
        (PRINTED, "established", "lemma-1 lemma-2 lemma-7.unique-root lemma-7.bound S-derivative"),
        (PRINTED, "established", "A-derivative eq-5 eq-6 unique-minimiser corollary-2.limit"),
        (PRINTED, "unsupported", "lemma-5 proposition-2 theorem-2 theorem-3 main-result"),
        (REPAIRED, "established", "theorem-2 theorem-3 main-result corollary-2 sharp-bound"),
        (LECTURE, "established", "stability ivanov.solution error.decomposition map.errors"),
    ],
)
def test_the_standing_of_the_main_results(results_of, name, standing, ids):
    results = [results_of(name)[id] for id in ids.split()]
    assert {(result.verdict, result.standing) for result in results} == {("proved", standing)}


def test_the_repair_rests_on_few_facts_and_proves_the_printed_statements(results_of):
    cited = {id for id, result in results_of(REPAIRED).items() if result.verdict == "cited"}
    assert len(cited) <= 15
    assert cited - set(lemmata.paper("standard")) == {
        "theorem-1.population",
        "theorem-1.sample",
        "eq-4",
    }
    for id in ("theorem-2", "theorem-3", "lemma-5", "proposition-2"):
        printed, repaired = (lemmata.paper(name)[id].logic for name in (PRINTED, REPAIRED))
        assert printed.show == repaired.show and set(repaired.given) <= set(printed.given)


def test_each_finding_has_a_remark_and_a_proved_repair(results_of):
    results = [result for name in NAMES for result in results_of(name).values()]
    repaired = {id for r in results if r.verdict == "proved" for id in r.claim.repairs}
    for name in NAMES:
        assert set(lemmata.paper(name).remarks) == set(FINDINGS[name]) <= repaired
    assert all(result.claim.place and result.claim.title for result in results)


@pytest.mark.parametrize("name", NAMES)
def test_each_claim_about_problems_was_run_on_some(results_of, name):
    for result in results_of(name).values():
        if result.claim.logic.is_structured and not result.verdict.is_finding:
            assert result.trials.problems > 0 and result.trials.agree, result.id
    assert name == LECTURE or results_of(name)["theorem-2"].trials.simulations[0].bound >= 0.5


@pytest.mark.parametrize(("name", "id"), [(name, id) for name in NAMES for id in FINDINGS[name]])
def test_evaluating_at_each_witness_confirms_it(results_of, name, id):
    claim, witness = lemmata.paper(name)[id], results_of(name)[id].witness
    for hypothesis in claim.given:
        assert lemmata.evaluate(lemmata.Claim("given", hypothesis), witness).holds
    if FINDINGS[name][id] == "undefined":
        with pytest.raises(lemmata.InputError, match="has no value"):
            lemmata.evaluate(claim, witness)
    elif id != "tikhonov.existence":  # a scan cannot follow two quantifiers
        assert not lemmata.evaluate(claim, witness).holds


ONE_INPUT = {
    "problem.kernel": [[1]],
    "problem.points": [[1, 1], [1, -1]],
    "problem.rho": ["1/2"] * 2,
}
TWO_INPUTS = {
    "problem.kernel": [[1, 3], [3, 10]],
    "problem.points": [[1, 13], [1, -13], [2, 4], [2, -4]],
    "problem.rho": ["1/4"] * 4,
}


@pytest.mark.parametrize(
    ("id", "values", "sides"),
    [
        ("theorem-2.middle-term", {**ONE_INPUT, "gamma": 1, "z": [1]}, (3 / 4, 1 / 2)),
        ("proposition-2.inverse-norm", {**ONE_INPUT, "gamma": 1, "z": [1], "m": 1}, (1 / 2, 1)),
        ("proposition-2.inverse-norm", {**ONE_INPUT, "gamma": 1, "z": [1, 1], "m": 2}, (1, 1)),
        (
            "proposition-2.max-norm",
            {**TWO_INPUTS, "gamma": "1/2", "z": [1, 4], "m": 2},
            (14 / 13, 1),
        ),
        ("hoeffding", {**ONE_INPUT, "f": [4, -4], "M": 4, "m": 1, "epsilon": 3}, (0, 0.350695)),
    ],
)
def test_counterexamples_that_were_worked_out_independently(id, values, sides):
    evaluation = lemmata.evaluate(lemmata.paper(PRINTED)[id], values)
    assert tuple(map(float, evaluation)) == pytest.approx(sides, abs=1e-6)


def reproved(name, claim, statement, uses):
    lemmas = {id: lemmata.paper(name)[id] for id in uses if id not in FINDINGS[name]}
    statements = {id: lemma.logic for id, lemma in lemmas.items()}
    return proof_of(statement, AMPLE / 20, statements, hints_for(claim, lemmas), [QUICK])


@pytest.mark.parametrize(
    ("name", "id", "needed"),
    [
        (PRINTED, "corollary-2.limit", "corollary-2.S-limit"),
        (PRINTED, "lemma-1", "lemma-1.largest"),
        (PRINTED, "value.bound", "cauchy-schwarz.kernel"),
        (REPAIRED, "event", "union-bound"),
        (REPAIRED, "event.operators", "pinelis.operators"),
        (REPAIRED, "norms.series", "spectral-bound"),
        (REPAIRED, "resolvent.identity", "normal-equations"),
        (REPAIRED, "sample-error.factor", "triangle"),
        (REPAIRED, "sample-error.chance", "sample-error.bound"),
        (REPAIRED, "theorem-3", "sample-error.chance"),
        (REPAIRED, "main-result", "main-result.bound-A"),
    ],
)
def test_a_step_loses_its_proof_without_a_claim_that_it_needs(name, id, needed):
    claim = lemmata.paper(name)[id]
    assert needed in claim.uses
    assert reproved(name, claim, claim.logic, set(claim.uses) - {needed}) is None


def without_uses_of(id, proof):
    kept = (step for step in proof.steps if not (isinstance(step, Use) and step.claim == id))
    steps = (
        replace(s, proof=without_uses_of(id, s.proof)) if isinstance(s, Have) else s for s in kept
    )
    return replace(proof, steps=tuple(steps))


def closes_without(id, claim, proof, paper):
    assumptions, target = split_goal(verdicts.validity(claim.logic))
    polisher = Polisher({used: paper[used].logic for used in claim.uses}, Budget(AMPLE))
    steps = list(without_uses_of(id, proof).steps)
    return polisher._closes(Context().assume(*assumptions), steps, target, proof)


@pytest.mark.parametrize("name", NAMES)
def test_no_main_result_and_no_trust_rests_on_an_idle_edge(results_of, name):
    """An edge to a finding is spared, since it records the printed argument."""
    paper, results = lemmata.paper(name), results_of(name)
    idle = [
        (id, used)
        for id, result in results.items()
        if result.verdict == "proved"
        for used in result.uses
        if (id in paper.main_results or paper[used].cited) and used not in FINDINGS[name]
        if closes_without(used, paper[id], result.judgement.evidence, paper)
    ]
    assert idle == []


def test_an_idle_edge_would_be_seen(results_of):
    paper, proof = lemmata.paper(PRINTED), results_of(PRINTED)["main-result"].judgement.evidence
    assert closes_without("unique-minimiser", paper["main-result"], proof, paper)


@cache
def sample(statement, seed):
    sampler = Sampler(statement.names, statement.given)
    sampler.random = Random(seed)
    draws = (sampler.draw(moderate=True) for _ in range(500))
    return dict(next(draw for draw in draws if draw is not None).assignment)


def holds_in_mpmath(show, point):
    return lemmata.evaluate(lemmata.Claim("at", substitute(show, point)), {}, 15).holds


@pytest.mark.parametrize("claim", SCALAR, ids=lambda claim: claim.id)
@settings(max_examples=3)
@given(seed=st.integers(0, 10**6))
def test_each_proved_claim_holds_at_sampled_points(claim, seed):
    assert holds_in_mpmath(claim.logic.show, sample(claim.logic, seed))


def mutants(term):
    """The term with one constant, sign or exponent changed."""
    if term.op is Op.NUMBER:
        yield from (number(term.value + 1), number(term.value - 1))
    elif term.op is Op.NEG:
        yield term.args[0]
    elif term.op is Op.NAME and term.sort is Sort.REAL:
        yield from (-term, term**2)
    for i, arg in enumerate(() if term.op is Op.ROOT else term.args):
        for changed in mutants(arg):
            yield term.with_args([*term.args[:i], changed, *term.args[i + 1 :]])


def fails_numerically(mutant, claim):
    if claim.logic.is_structured:
        models = (model for model, _ in ModelHunt(claim.logic).draw(60, Budget(AMPLE)))
        outcomes = (
            outcome_in(model, implies(all_of(*mutant.given), mutant.show)) for model in models
        )
        return Sighting.FAILS in outcomes
    try:
        return not holds_in_mpmath(mutant.show, sample(claim.logic, 0))
    except lemmata.InputError as error:
        return "has no value" in str(error)


@settings(max_examples=100)
@given(st.sampled_from(list(STEPS)), st.integers(0, 10**6))
def test_a_mutant_that_fails_numerically_is_never_proved(results_of, claim, index):
    name, changed = STEPS[claim], list(mutants(claim.logic.show))
    assume(changed and results_of(name)[claim.id].standing == "established")
    mutant = Statement(claim.logic.given, changed[index % len(changed)])
    assume(fails_numerically(mutant, claim))
    lemmas = {id: lemmata.paper(name)[id].logic for id in claim.uses}
    with pytest.raises(Rejected):
        verdicts.proved(mutant, results_of(name)[claim.id].judgement.evidence, lemmas)
    assert reproved(name, claim, mutant, claim.uses) is None
