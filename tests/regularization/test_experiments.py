"""Ridge regression against scikit-learn, and the circle's figures against an independent run."""

import json

import mpmath
import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

import lemmata
from numerics.regularization import polynomial_fits
from numerics.regularization.circle import CIRCLE
from reports.json_format import experiment_json
from theory.claims.readers.numbers import read_number

GAMMAS = [1e-6, 1e-3, 1.0]
random = np.random.default_rng(1)
X, Y = random.uniform(0, 2 * np.pi, 40), random.normal(size=40)
GRAM = 1 / (5 - 4 * np.cos(X[:, None] - X))


def test_one_factorisation_gives_what_scikit_learn_does():
    for gamma, row in zip(
        GAMMAS, lemmata.RidgePath.of_gram(GRAM, Y).coefficients(GAMMAS), strict=True
    ):
        reference = KernelRidge(alpha=gamma * len(Y), kernel="precomputed").fit(GRAM, Y)
        assert row == pytest.approx(reference.dual_coef_, rel=1e-6)


def test_the_circles_features_give_its_kernel_and_the_same_fits():
    features = CIRCLE.basis(X) * np.sqrt(CIRCLE.in_orthonormal_basis()[0])
    primal, dual = lemmata.RidgePath.of_features(features, Y), lemmata.RidgePath.of_gram(GRAM, Y)
    assert features @ features.T == pytest.approx(GRAM, abs=1e-11)
    assert primal.coefficients(GAMMAS) @ features.T == pytest.approx(
        dual.coefficients(GAMMAS) @ GRAM, abs=1e-5
    )
    hat = GRAM @ np.linalg.inv(GRAM + 1e-3 * 40 * np.eye(40))
    score = np.mean((Y - hat @ Y) ** 2) / (1 - np.trace(hat) / 40) ** 2
    assert [primal.gcv(1e-3)[0], dual.gcv(1e-3)[0]] == pytest.approx([score] * 2)


def test_mpmath_solves_a_system_that_floats_cannot():
    # For K = 1 and two outputs y, the solution is (y - mean)/(2γ) + mean/(2γ + 2).
    first, second = lemmata.ridge_coefficients(
        lambda a, b: a**0, [1, 2], [3, 1], "1e-60", digits=80
    )
    with mpmath.workdps(150):
        assert abs(first + second - 2 / (1 + mpmath.mpf("1e-60"))) < 1e-20
        assert abs(first - second - mpmath.mpf("1e60")) < 1e-20


@pytest.mark.parametrize(
    ("t", "least", "most"), [("1", 8.5, 9), ("1/2", 435, 440), ("1/4", 1.75e7, 1.78e7)]
)
def test_the_covering_constant(t, least, most):
    assert least <= float(CIRCLE.covering_constant(read_number(t, "t")).value) <= most


def test_the_covering_constant_is_valid_where_the_covering_number_is_known():
    # With one eigenvalue, 4, the unit ball is the constants in [-2, 2].
    line = lemmata.circle_problem(spectrum=[4], coefficients=[1], noise=0)
    for t in (0.25, 1, 1.9):
        C_t, radii = (
            float(line.covering_constant(read_number(t, "t")).value),
            np.logspace(-12, 1, 999),
        )
        assert np.all(np.log(np.ceil(2 / radii)) <= (C_t / radii) ** t)


@pytest.fixture(scope="module")
def circle():
    return lemmata.experiment(m=[100, 1000, 10**10])


def test_the_bounds_on_the_circle(circle):
    expected = {
        "printed": [(42.53, 32.11, 0.1552), (24.43, 15.07, 0.1543), (0.9738, 0.6108, 0.1177)],
        "sharp": [(3.690, 1.198, 0.1443), (1.633, 0.7872, 0.1312), (9.93e-3, 0.05717, 7.5e-4)],
    }
    for name, figures in expected.items():
        found = [(c.gamma, c.bound, c.error) for c in (row.choices[name] for row in circle.rows)]
        assert np.array(found) == pytest.approx(np.array(figures), rel=3e-3)
    assert circle.rows[0].choices["additive"].bound == pytest.approx(1.242, rel=1e-3)


def test_the_oracle_and_gcv_within_sampling_error(circle):
    for row, errors in zip(circle.rows, [(2.31e-3, 2.61e-3), (2.87e-4, 3.04e-4)], strict=False):
        for choice, error in zip((row.choices["oracle"], row.choices["gcv"]), errors, strict=True):
            assert abs(choice.error - error) < 4 * choice.standard_error


def test_the_rates_and_where_each_bound_beats_zero(circle):
    trends = list(circle.trends.values())
    assert [t.first_beats_zero for t in trends] == pytest.approx(
        [1.1e17, 3.6e15, 3.9e8, 1.5e7], rel=0.05
    )
    assert [t.slope for t in trends] == pytest.approx([-1 / 15, -1 / 15, -1 / 10, -1 / 7], rel=1e-3)
    assert [t.rate for t in trends] == pytest.approx([t.slope for t in trends], rel=1e-3)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"spectrum": [1, -1]}, "positive numbers"),
        ({"coefficients": [0, 0, 1]}, "source norm is infinite"),
        ({"coefficients": [0]}, "not all be 0"),
        ({"decay": 1}, r"in \[0, 1\)"),
        ({"decay": "0.9999"}, "which is the limit"),
        ({"noise": "pi"}, "not a rational"),
        ({"spectrum": 1}, "must be a list"),
    ],
)
def test_a_faulty_problem_is_refused(changes, cause):
    with pytest.raises(lemmata.InputError, match=cause):
        lemmata.circle_problem(**{"spectrum": [1, 1], "coefficients": [1], "noise": 0, **changes})


@pytest.mark.parametrize(
    ("changes", "options"),
    [
        ({"spectrum": ["1e400", 1]}, {}),
        ({"spectrum": ["1e-400", "1e-400"]}, {}),
        ({"coefficients": [0, "1e200"]}, {}),
        ({"coefficients": [0, "1e-200"]}, {}),
        ({"noise": "1e308"}, {}),
        ({"spectrum": [1, "1e-9000"]}, {}),
        ({}, {"theta": "1e-400"}),
    ],
)
def test_an_experiment_past_floats_is_refused(changes, options):
    problem = lemmata.circle_problem(
        **{"spectrum": [1, 1], "coefficients": [0, 1], "noise": 0} | changes
    )
    assert lemmata.gamma(problem=problem, m=10, **options).gamma > 0
    with pytest.raises(lemmata.InputError, match="experiment"):
        experiment_json(lemmata.experiment(problem, m=[10], **options))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("eigenvalue", ["1e-50", "1e50"])
@pytest.mark.parametrize("size", ["1e-50", "1e50"])
def test_an_experiment_at_its_limits_is_finite(eigenvalue, size):
    problem = lemmata.circle_problem(spectrum=[eigenvalue] * 2, coefficients=[0, size], noise=size)
    simulated, _ = json.loads(experiment_json(lemmata.experiment(problem, m=[2, 10**100])))["rows"]
    assert 0.1 < simulated["oracle"]["error"] / float(size) ** 2 < 1e6


def test_the_lectures_pictures():
    fits, errors = polynomial_fits.perturbation(), polynomial_fits.trade_off()
    assert fits.change(2) < polynomial_fits.NUDGE < fits.change(9) / 10
    assert errors.approximation[:2] == pytest.approx([1 / 2, 1 / 2 - 3 / np.pi**2])
    assert 2 < errors.best_degree < 7 and np.all(np.diff(errors.sample[3:]) > 0)
