"""A step among many facts is proved from those that it needs, and never from a contradiction."""

from pathlib import Path

import pytest
from typed_names import typed_claim

from lemmata import Claim
from support import AMPLE
from theory.kernel import verdicts
from theory.library import STATEMENTS
from theory.search.budget import Budget
from theory.search.premises import relevant, supported

LINES = (Path(__file__).parents[1] / "data/premises.txt").read_text("utf-8").splitlines()
CASES = [line for line in LINES if not line.startswith("#")]
IDLE = """
    alpha > 0; beta == alpha*L + eta; rho == 1 - beta*mu; forall(k, m(k + 1) == beta*m(k) + g(k));
    forall(k, c(k) == norm2(m(k))**2 + p); E(U) == 0; E(norm2(U)**2) <= sigma**2; definite(B);
    trace(B) <= kappa*G; tau >= p + q + eps; 0 < nu; nu < 1; gamma == nu*eta/L
""".split(";")


def parsed(case):
    outcome, show, listed = (part.strip() for part in case.split("|"))
    texts = [text.strip() for text in (*listed.split(";"), *IDLE)]
    needed = tuple(i for i, text in enumerate(texts) if text.startswith("*"))
    return (
        outcome,
        typed_claim(show).logic,
        [typed_claim(t.lstrip("*")).show for t in texts],
        needed,
    )


@pytest.mark.parametrize("case", CASES)
def test_a_step_is_proved_from_the_facts_that_it_needs_or_fails(case):
    outcome, statement, facts, needed = parsed(case)
    support = supported(statement, facts, Budget(AMPLE))
    assert (support.fails, support.needed) == (outcome == "fails", needed)
    assert (support.judgement is not None) == (outcome == "proved")
    if outcome == "proved":
        assert verdicts.proved(support.statement, support.judgement.evidence, STATEMENTS)


def test_facts_that_contradict_the_hypotheses_prove_nothing():
    statement = Claim("claim", "p > 5", ["exp(p) < 1 + p + q"]).logic
    assert supported(statement, [typed_claim("q == 0").show], Budget(AMPLE)).judgement is None


def test_a_general_fact_is_put_to_the_terms_of_the_step():
    _, statement, facts, _ = parsed("| a(t + 1) <= a(t) - p | forall(k, a(k + 1) == a(k) - p)")
    assert [str(fact) for fact in relevant(statement, facts)] == ["a(t + 1) == a(t) - p"]


def test_what_is_said_of_every_outcome_and_depends_on_none_is_simply_said():
    statement = typed_claim("surely(p <= 2 or X > 0)").logic
    support = supported(statement, [typed_claim("surely(p <= 1)").show], Budget(AMPLE))
    assert support.judgement is not None and support.needed == (0,)
