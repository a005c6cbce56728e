"""Section 5 up to the Main Result: the bound E, its derivative and its one minimiser."""

from sympy import And, Derivative, Eq, Le, Limit, Or, evaluate, oo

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


with evaluate(False):
    _slope = Derivative(E(gamma), gamma)
    _slopes = Derivative(A(gamma), gamma) + Derivative(S(gamma), gamma)
    _cleared = theta * gamma ** (theta + 2) * source_norm**2 - 64 * M**2 * v_star * C_K * (
        gamma + C_K
    )

    CLAIMS = [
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
            uses=["gamma-star", "E.falls", "E.rises"],
        ),
    ]
