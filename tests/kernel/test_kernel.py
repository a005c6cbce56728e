"""Evidence that does not follow is rejected, whoever proposes it."""

import pytest

from numerics.terms.tree import ONE, ZERO, Op, call, name, number
from support import claim, judgement, proof_of
from theory.kernel import verdicts
from theory.kernel.context import Context
from theory.kernel.evidence import Have, Obtain, Proof, Rejected, Use, Witness
from theory.kernel.meaning import holds
from theory.plain.parser import read_statement

x, y = name("x"), name("y")
SOLVED = Proof((), "nonlinear")


@pytest.mark.parametrize(
    "text",
    ["x/x == 1", "0*log(x) == 0", "sqrt(x) >= 0", "x**0.5 >= 0", "1/x != 0 or x == 0", "x**2 > 0"],
)
def test_a_solver_cannot_pass_over_a_domain(text):
    with pytest.raises(Rejected):
        verdicts.proved(claim(text).logic, SOLVED, {})


def test_z3_is_named_only_where_it_is_needed():
    assert verdicts.proved(claim("x**2 >= 0").logic, SOLVED, {}).trusts == ()
    assert verdicts.proved(claim("x**2 - x + 1 > 0").logic, SOLVED, {}).trusts == ("z3",)
    with pytest.raises(Rejected):
        verdicts.proved(claim("x**2 - x + 1 > 0").logic, Proof(), {})


@pytest.mark.parametrize("solver", ["direct", "cylindrical", "nonlinear"])
def test_each_engine_tells_a_truth_from_its_neighbours(solver):
    proof = Proof((), solver)
    assert verdicts.proved(claim("x**3 + y**3 + 1 >= 3*x*y | x > 0; y > 0").logic, proof, {}).trusts
    for text in ("x**3 + y**3 + 1 > 3*x*y | x > 0; y > 0", "x**3 + y**3 + 1 >= 3*x*y | x > 0"):
        with pytest.raises(Rejected):
            verdicts.proved(claim(text).logic, proof, {})


def test_a_context_learns_no_sign_from_its_copies():
    start, positive = Context(), read_statement("x*y + x > 0")
    assert start.truth(positive) is None
    above = start.assume(read_statement("x > 0"), read_statement("y > 0"))
    below = start.assume(read_statement("x < 0"), read_statement("y > 0"))
    assert [each.truth(positive) for each in (above, below, start)] == [True, False, None]


def test_an_intermediate_step_must_be_proved():
    proof = Proof((Have(read_statement("x > 0"), SOLVED),))
    with pytest.raises(Rejected):
        verdicts.proved(claim("x > 0").logic, proof, {})


def test_an_obtained_name_must_be_new():
    statement = claim("x > 0 | exists(y, y > 0)").logic
    with pytest.raises(Rejected, match="not a new name"):
        verdicts.proved(statement, Proof((Obtain(holds(statement.given[0]), x),)), {})


def use(term):
    return Proof((Use("lemma", ((y, term),)),), "nonlinear")


def test_a_used_claim_supplies_an_instance():
    lemmas = {"lemma": claim("log(y) < y | y > 0").logic}
    result = verdicts.proved(claim("log(2*x) < 2*x | x > 0").logic, use(2 * x), lemmas)
    assert result.relies_on == ("lemma",)


@pytest.mark.parametrize(
    ("lemma", "goal", "term"),
    [
        ("y**3 > 0 | y > 0", "x**3 > 0", x),
        ("y == y", "1/x == 1/x", 1 / x),
    ],
    ids=["hypothesis", "domain"],
)
def test_a_used_claim_needs_its_conditions(lemma, goal, term):
    with pytest.raises(Rejected):
        verdicts.proved(claim(goal).logic, use(term), {"lemma": claim(lemma).logic})


def test_a_claim_about_integers_says_nothing_of_reals():
    lemma = claim("y**2 >= y | | y").logic
    proof = Proof((Use("lemma", ((lemma.names[0], x),)),), "nonlinear")
    with pytest.raises(Rejected):
        verdicts.proved(claim("x**2 >= x").logic, proof, {"lemma": lemma})


def test_only_listed_claims_may_be_used():
    with pytest.raises(Rejected, match="does not use"):
        verdicts.proved(claim("x > 0").logic, use(x), {})


def test_nothing_is_proved_from_a_contradiction():
    lemmas, statement = {"lemma": claim("y < y").logic}, claim("x > 0").logic
    for point in (None, Witness(((x, ONE),), SOLVED)):
        with pytest.raises(Rejected):
            verdicts.proved(statement, use(x), lemmas, ["lemma"], point)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x > 1", number(2)),
        ("x > 1 | x > 5", ZERO),
        ("1/x > 0", ZERO),
        ("x > 1", 1 / ZERO),
        ("x > 1", x),
        ("x**2 >= x | | x", ONE / 2),
        ("x > 1 | 1/x < 5", ZERO),
        ("x == 2", call(Op.EXP, call(Op.LOG, 2))),
    ],
)
def test_a_bad_witness_refutes_nothing(text, value):
    statement = claim(text).logic
    with pytest.raises(Rejected):
        verdicts.refuted(statement, Witness(((statement.names[0], value),), SOLVED))


def test_a_witness_gives_every_name_a_value():
    with pytest.raises(Rejected):
        verdicts.refuted(claim("x > y").logic, Witness(((x, ONE),), SOLVED))


def test_a_failure_is_not_a_lack_of_value():
    with pytest.raises(Rejected):
        verdicts.undefined(claim("x > 1").logic, judgement("x > 1").evidence)


def test_satisfiable_hypotheses_are_not_vacuous():
    with pytest.raises(Rejected):
        verdicts.vacuous(claim("x > 0 | x >= 1; x <= 1").logic, SOLVED)


def test_a_proof_does_not_carry_over_to_another_claim():
    proof = proof_of(claim("exp(x) >= 1 + x").logic)
    with pytest.raises(Rejected):
        verdicts.proved(claim("exp(x) > 1 + x").logic, proof, {})


def test_verdicts_and_terms_are_not_booleans():
    for subject in (verdicts.Verdict.REFUTED, read_statement("1 > 0")):
        with pytest.raises(TypeError):
            bool(subject)
