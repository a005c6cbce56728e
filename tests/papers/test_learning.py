"""Claims about learning problems: their sorts, their finite models, and what may be inferred."""

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

import lemmata
from lemmata import Claim, InputError, learning
from numerics.exact.problems import FiniteProblem, Measure
from numerics.terms.tree import eq
from support import AMPLE, claim, judgement, verdict
from theory.kernel import verdicts
from theory.kernel.evidence import Model, Rejected
from theory.kernel.linear import expand
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.witness.hunt import Sighting
from theory.search.witness.simulation import binomial_limits
from theory.search.witness.trials import ModelHunt, outcome_in

NAMES = "f:variable g:variable u:vector h:vector z:sample t:point"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("norm_K(u + h)**2 + norm_K(u - h)**2 == 2*norm_K(u)**2 + 2*norm_K(h)**2", "proved"),
        ("inner_K(section(t), u) == u(t)", "proved"),
        ("abs(mean(f(w), w, z)) <= mean(abs(f(w)), w, z)", "proved"),
        ("forall(t, kernel(t, t) >= -norm(f, z)**2 + kernel(t, t))", "proved"),
        ("norm(f + g, z) == norm(f, z) + norm(g, z)", "refuted"),
        ("norm(f, z) <= norm(f, rho())", "refuted"),
        ("mean(f(w)*g(w), w, z) == mean(f(w), w, z)*mean(g(w), w, z)", "refuted"),
        ("probability(mean(f(w), w, z) == mean(f(w), w, rho()), z, 2) >= 1/2", "refuted"),
        ("mean(1/f(w), w, z) == mean(1/f(w), w, z)", "undefined"),
        ("norm_K(ridge(c, z)) >= 0", "undefined"),
    ],
)
def test_verdicts(text, expected):
    assert verdict(f"{text} | | {NAMES}") == expected


@pytest.mark.parametrize("weight", ["1", "mean(f(s), s, z)"])
def test_a_mean_inside_another_has_its_own_value_at_each_point_and_sample(weight):
    nested = f"mean(mean(f(v)*g(w)*{weight}, w, z), v, z)"
    apart = f"mean(f(v), v, z)*mean(g(w), w, z)*{weight}"
    text = f"expectation({nested}, z, 2) == expectation({apart}, z, 2) | | f:variable g:variable"
    statement = claim(text).logic
    models = [model for model, _ in ModelHunt(statement).draw(30, Budget(AMPLE))]
    assert any(len(model.problem.points) > 1 for model in models)
    assert {outcome_in(model, statement.show) for model in models} == {Sighting.HOLDS}


def test_a_scalar_look_alike_proves_nothing():
    lemma = Claim("alike", "abs(a + b) <= abs(a) + abs(b)")
    triangle = Claim(
        "c",
        "norm_K(u + h) <= norm_K(u) + norm_K(h)",
        uses="alike",
        sorts=dict.fromkeys("uh", "vector"),
    )
    assert [r.verdict for r in lemmata.check([lemma, triangle], timeout=2)] == [
        "proved",
        "undecided",
    ]


def test_a_users_claim_in_sympy_from_the_standard_library():
    u, h = learning.declare("u h", "vector")
    show = 2 * learning.inner_K(u, h) <= learning.norm_K(u) ** 2 + learning.norm_K(h) ** 2
    fact = lemmata.paper("standard")["cauchy-schwarz.kernel"]
    _, result = lemmata.check([fact, mine := Claim("mine", show, uses=fact.id)], timeout=AMPLE)
    assert (result.verdict, result.rests_on) == ("proved", (fact.id,))
    assert Claim("again", mine.sympy).logic == mine.logic


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("norm_K(f) >= 0", r"norm_K takes \(vector\), not \(variable\)"),
        ("f + 1 == f", "cannot add"),
        ("f <= g", "takes numbers"),
        ("exp(u) > 0", "takes numbers"),
        ("L(z)*f == f", r"write apply\(A, f\)"),
        ("mean(f, w, z) == f", "mean takes"),
        ("diff(1, f) == 0", "takes numbers"),
        ("norm(f) >= 0", "norm takes"),
    ],
)
def test_an_ill_sorted_formula_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        claim(f"{text} | | {NAMES}")


def test_a_claim_about_vectors_does_not_apply_to_variables():
    lemma = claim("u(t) == u(t) | | u:vector t:point").logic
    values = claim("f(t) == 0 | | f:variable t:point").logic.names
    with pytest.raises(Rejected):
        lemma.instance(tuple(zip(lemma.names, values, strict=True)))


@pytest.mark.parametrize(
    ("kernel", "chances"),
    [
        ([[1, 2], [2, 1]], ["1/2", "1/2"]),
        ([[1, 0], [1, 1]], ["1/2", "1/2"]),
        ([[1, 0], [0, 1]], [1, 1]),
        ([[1, 0], [0, 1]], [1, 0]),
    ],
)
def test_only_a_real_problem_can_be_a_witness(kernel, chances):
    with pytest.raises(InputError):
        FiniteProblem(
            tuple(tuple(map(fmpq, row)) for row in kernel),
            ((0, fmpq(0)), (1, fmpq(0))),
            tuple(map(fmpq, chances)),
        )


def test_a_damaged_model_refutes_nothing():
    statement = claim("mean(at(Y(), w), w, z) != 2*mean(at(Y(), w), w, rho()) | | z:sample").logic
    model = judgement("mean(at(Y(), w), w, z) > mean(at(Y(), w), w, rho()) | | z:sample").evidence
    (z, _), points = model.values[0], len(model.problem.points)
    for values in ((), ((z, Measure((fmpq(2),) * points, 1)),), ((z, 0),), model.values):
        with pytest.raises(Rejected):
            verdicts.refuted(statement, Model(model.problem, values))


vectors = st.recursive(
    st.sampled_from(
        ["u", "h", "section(t)", "ridge(2, z)", "apply(L(z), f)", "apply(L(rho()), Y()*g)"]
    ),
    lambda parts: st.builds(
        str.format,
        st.sampled_from(
            [
                "({} + {})",
                "({} - c*{}/3)",
                "apply(outer({}), {})",
                "apply(mean(outer(section(w)), w, z) - 2*outer({}), {})",
                "mean(at({}, w)*section(w) + {}, w, rho())",
                "apply(L(z), apply(Id() - L(rho())/2, {}*{}))",
            ]
        ),
        parts,
        parts,
    ),
    max_leaves=3,
)
FORMS = [
    "inner_K({}, {})",
    "inner({}, {}, z)",
    "at({}*{}, t)",
    "norm_K({} - {})**2",
    "mean((at({}, w) - at({}, t))**2, w, z)",
]


@settings(max_examples=150)
@given(st.sampled_from(FORMS), vectors, vectors)
def test_multiplying_out_keeps_the_value(form, u, h):
    term = claim(f"{form.format(u, h)} == 0 | | {NAMES}").logic.show.args[0]
    try:
        statement = Statement((), eq(term, expand(term)))
    except Rejected:
        return
    outcomes = {
        outcome_in(model, statement.show)
        for model, _ in ModelHunt(statement).draw(25, Budget(AMPLE))
    }
    assert outcomes == {Sighting.HOLDS}


PROBLEM = {
    "problem.kernel": [[2, 1, 0], [1, 2, 1], [0, 1, 3]],
    "problem.points": [[1, 1], [2, -2], [3, 4]],
    "problem.rho": ["1/2", "1/3", "1/6"],
}


def test_the_finite_evaluator_agrees_with_numpy():
    def value(text):
        return float(
            lemmata.evaluate(claim(f"{text} > 0 | | z:sample"), {**PROBLEM, "z": [1, 2, 2, 3]}).lhs
        )

    K, y, rows = np.array(PROBLEM["problem.kernel"]), np.array([1, -2, 4]), [0, 1, 1, 2]
    gram = K[np.ix_(rows, rows)]
    a = np.linalg.solve(gram + 4 * 0.5 * np.eye(4), y[rows])
    eigenvalues, basis = np.linalg.eigh(gram / 4)
    assert value("norm_K(ridge(1/2, z))") == pytest.approx(np.sqrt(a @ gram @ a))
    assert value("operator_norm(L(z), z)") == pytest.approx(eigenvalues[-1])
    series = np.exp(eigenvalues) @ (basis.T @ y[rows]) ** 2 / 4
    assert value("spectral_sum(exp(s), s, Y(), z)") == pytest.approx(series)
    assert value("norm_HS(mean(outer(section(w)), w, z))") == pytest.approx(
        np.linalg.norm(gram / 4)
    )
    assert value("probability(sup(at(Y(), w), w, z) < 2, z, 3)") == pytest.approx((5 / 6) ** 3)


@pytest.mark.parametrize("hits", [0, 17, 60])
def test_the_binomial_limits_are_exact(hits):
    assert binomial_limits(hits, 60) == pytest.approx(
        tuple(binomtest(hits, 60).proportion_ci(0.999))
    )


def test_monte_carlo_raises_a_doubt_but_refutes_nothing():
    close = "abs(mean(at(Y(), w), w, z) - mean(at(Y(), w), w, rho())) <= 1/m"
    false = Claim("a", f"probability({close}, z, m) >= 0.9", "m >= 1000", "m", cited="nobody")
    empty = Claim("b", f"probability({close}, z, m) >= -1/m", "m >= 1", "m", cited="nobody")
    a, b = lemmata.check([false, empty], timeout=AMPLE)
    assert (a.verdict, b.verdict) == ("cited", "cited")
    assert "CONTRADICTS" in a.message and "vacuous on all that was tried" in b.message
