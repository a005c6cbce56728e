"""Section 5 up to the Main Result: the bound E, its derivative and its one minimiser."""

from sympy import Abs, And, Derivative, Eq, Le, Limit, Or, evaluate, oo, symbols

from theory.papers.cucker_smale.definitions import (
    C_K,
    FOR_GAMMA_STAR,
    A,
    E,
    M,
    S,
    delta,
    equation_5,
    gamma,
    gamma_star,
    source_norm,
    step,
    theta,
    v_star,
    x,
    y,
)

_PROOF = "Section 5, proof of the Main Result"

# Errors and norms enter these steps only as numbers; what is cited of them is a hypothesis.
_error, _sample_error, _sigma, _lambda = symbols("error sample_error sigma lambda")
_distance, _sample_distance, _kernel_norm = symbols("distance sample_distance kernel_norm")

with evaluate(False):
    _slope = Derivative(E(gamma), gamma)
    _slopes = Derivative(A(gamma), gamma) + Derivative(S(gamma), gamma)
    _cleared = theta * gamma ** (theta + 2) * source_norm**2 - 64 * M**2 * v_star * C_K * (
        gamma + C_K
    )

    CLAIMS = [
        step(
            "approximation.eigenvalue",
            "Section 5, added to the first display",
            "The cited approximation bound, for one eigenvalue",
            gamma / (gamma + _lambda) <= gamma**theta * _lambda ** (-theta),
            given=[_lambda > 0],
        ),
        step(
            "eq-4",
            "Section 5, (4)",
            "The approximation error; the cited bound and identity (4) are hypotheses",
            _error <= A(gamma) + _sigma**2,
            given=[
                _distance**2 + gamma * _kernel_norm**2 <= A(gamma),
                Eq(_error, _distance**2 + _sigma**2),
            ],
        ),
        step(
            "main-result.split",
            _PROOF,
            "The error is split in two",
            _sample_error <= Abs(_error - _sample_error) + _error,
        ),
        step(
            "main-result.bound",
            _PROOF,
            "The two bounds add up, on the event of Theorem 3",
            _sample_distance**2 <= E(gamma),
            given=[
                Abs(_error - _sample_error) <= S(gamma),
                _error <= A(gamma) + _sigma**2,
                Eq(_sample_error, _sample_distance**2 + _sigma**2),
            ],
            uses=["main-result.split", "eq-4", "theorem-3.confidence"],
        ),
        step(
            "main-result.delta-zero",
            "Section 1, Main Result",
            "The bound is a real function over the printed range of confidence",
            E(gamma) > 0,
            ranges={delta: (Le(0, delta), delta < 1)},
        ),
        step(
            "main-result.delta-zero.repaired",
            "Section 1, Main Result",
            "The bound is a real function over Theorem 3's range",
            E(gamma) > 0,
            uses=["v-star"],
            repairs=["main-result.delta-zero"],
        ),
        step(
            "S-derivative",
            _PROOF,
            "The derivative of the sample bound",
            Eq(
                Derivative(S(gamma), gamma),
                -(64 * M**2 * v_star * C_K * ((gamma + C_K) / gamma**3)),
            ),
            uses=["v-star"],
        ),
        step(
            "A-derivative",
            _PROOF,
            "The derivative of the approximation bound",
            Eq(Derivative(A(gamma), gamma), theta * gamma ** (theta - 1) * source_norm**2),
        ),
        step(
            "eq-5.cleared",
            "Section 5, before (5)",
            "The critical points, with the denominator cleared",
            Eq(gamma**3 * _slopes, _cleared),
            uses=["v-star", "S-derivative", "A-derivative"],
        ),
        step(
            "eq-5",
            "Section 5, (5)",
            "The critical points are the solutions of (5)",
            Eq(gamma**3 / (theta * source_norm**2) * _slope, equation_5(gamma)),
            uses=["v-star", "eq-5.cleared"],
        ),
        step(
            "gamma-star.any-source",
            "Section 5, (5)",
            "Equation (5) has one positive solution for every regression function",
            gamma_star > 0,
            ranges={source_norm: (source_norm >= 0,)},
        ),
        step(
            "gamma-star",
            "Section 5, (5)",
            "Equation (5) has one positive solution",
            And(gamma_star > 0, Eq(equation_5(gamma_star), 0)),
            uses=["v-star", ("lemma-7.unique-root", FOR_GAMMA_STAR)],
            repairs=["gamma-star.any-source"],
        ),
        step(
            "E.at-zero",
            _PROOF,
            "The bound is unbounded near zero",
            Eq(Limit(E(gamma), gamma, 0, "+"), oo),
            uses=["v-star"],
        ),
        step(
            "E.at-infinity",
            _PROOF,
            "The bound is unbounded far out",
            Eq(Limit(E(gamma), gamma, oo), oo),
            uses=["v-star"],
        ),
        step(
            "E.falls",
            _PROOF,
            "The bound falls before the solution",
            _slope < 0,
            given=[gamma < gamma_star],
            uses=[
                "v-star",
                "eq-5",
                ("lemma-7.one-crossing", {**FOR_GAMMA_STAR, x: gamma, y: gamma_star}),
            ],
        ),
        step(
            "E.rises",
            _PROOF,
            "The bound rises after the solution",
            _slope > 0,
            given=[gamma > gamma_star],
            uses=[
                "v-star",
                "eq-5",
                ("lemma-7.one-crossing", {**FOR_GAMMA_STAR, x: gamma_star, y: gamma}),
            ],
        ),
        step(
            "unique-minimiser",
            _PROOF,
            "The bound has a minimiser, and every other point is worse",
            And(gamma_star > 0, Or(Eq(gamma, gamma_star), E(gamma_star) < E(gamma))),
            uses=["v-star", "gamma-star", "E.falls", "E.rises"],
        ),
    ]
