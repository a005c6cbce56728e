"""Corollary 2, and the rate at which the least bound tends to zero."""

from sympy import Eq, Limit, evaluate, oo

from theory.papers.cucker_smale.definitions import (
    C_K,
    FOR_GAMMA_STAR,
    A,
    E,
    M,
    Q,
    S,
    c1,
    c2,
    equation_5,
    gamma,
    gamma_star,
    m,
    maximum,
    source_norm,
    step,
    t,
    theta,
    v_star,
)
from theory.papers.cucker_smale.sample_error import FIRST_ENTRY, SECOND_ENTRY

_PROOF = "Section 5, proof of Corollary 2"
_RATE = "Section 5, added to Corollary 2"
_BOTH_ROOTS = ["v-star", "gamma-star"]

with evaluate(False):
    _equation_6 = gamma ** (theta + 2) - Q * v_star * gamma - Q * v_star * C_K
    _ratio = v_star / gamma_star**2
    _weight = Q * gamma_star + Q * C_K
    _rate = theta / ((theta + 2) * (t + 2))
    _scaled_v = m * v_star ** (t + 2)

    CLAIMS = [
        step(
            "corollary-2.v-limit",
            _PROOF,
            "The zero tends to 0, by the repaired form of (3)",
            Eq(Limit(v_star, m, oo), 0),
            uses=["v-star", "eq-3.repaired"],
        ),
        step(
            "eq-6",
            "Section 5, (6)",
            "Equation (6) is equation (5)",
            Eq(equation_5(gamma), _equation_6),
            uses=["v-star"],
        ),
        step(
            "corollary-2.gamma-bound",
            _PROOF,
            "Lemma 7's bound on the minimiser",
            gamma_star
            <= maximum(
                (2 * Q * v_star) ** (1 / (theta + 1)), (2 * Q * v_star * C_K) ** (1 / (theta + 2))
            ),
            uses=[*_BOTH_ROOTS, ("lemma-7.bound", FOR_GAMMA_STAR)],
        ),
        step(
            "corollary-2.gamma-limit",
            _PROOF,
            "The minimiser tends to 0",
            Eq(Limit(gamma_star, m, oo), 0),
            uses=[*_BOTH_ROOTS, "corollary-2.v-limit", "corollary-2.gamma-bound"],
        ),
        step(
            "corollary-2.A-limit",
            _PROOF,
            "The approximation bound tends to 0",
            Eq(Limit(A(gamma_star), m, oo), 0),
            uses=[*_BOTH_ROOTS, "corollary-2.gamma-limit"],
        ),
        step(
            "corollary-2.divided",
            _PROOF,
            "Equation (6), divided by the square of the minimiser",
            Eq(gamma_star**theta - _weight * _ratio, 0),
            uses=_BOTH_ROOTS,
        ),
        step(
            "corollary-2.ratio",
            _PROOF,
            "The same, solved for the ratio",
            Eq(_ratio, gamma_star**theta / _weight),
            uses=[*_BOTH_ROOTS, "corollary-2.divided"],
        ),
        step(
            "corollary-2.ratio-limit",
            _PROOF,
            "The ratio tends to 0",
            Eq(Limit(_ratio, m, oo), 0),
            uses=[*_BOTH_ROOTS, "corollary-2.ratio", "corollary-2.gamma-limit"],
        ),
        step(
            "corollary-2.S-by-ratio",
            _PROOF,
            "The sample bound in terms of the ratio",
            Eq(S(gamma_star), 32 * M**2 * (gamma_star + C_K) ** 2 * _ratio),
            uses=_BOTH_ROOTS,
        ),
        step(
            "corollary-2.S-limit",
            _PROOF,
            "The sample bound tends to 0",
            Eq(Limit(S(gamma_star), m, oo), 0),
            uses=["corollary-2.S-by-ratio", "corollary-2.gamma-limit", "corollary-2.ratio-limit"],
        ),
        step(
            "corollary-2.limit",
            "Section 5, Corollary 2",
            "The least bound tends to 0",
            Eq(Limit(E(gamma_star), m, oo), 0),
            uses=["corollary-2.A-limit", "corollary-2.S-limit"],
        ),
        step(
            "rate.logarithm-bound",
            _RATE,
            "The logarithmic term of the zero's equation, bounded by (3)",
            c1 * v_star**t <= maximum(c1 * FIRST_ENTRY**t, c1 * SECOND_ENTRY**t),
            uses=["v-star", "eq-3.repaired"],
        ),
        step(
            "rate.first-entry",
            _RATE,
            "A power of the sample size beats its logarithm",
            Eq(Limit(c1 * FIRST_ENTRY**t, m, oo), 0),
        ),
        step(
            "rate.second-entry",
            _RATE,
            "The same for the other entry",
            Eq(Limit(c1 * SECOND_ENTRY**t, m, oo), 0),
        ),
        step(
            "rate.logarithm-limit",
            _RATE,
            "So the logarithmic term tends to 0",
            Eq(Limit(c1 * v_star**t, m, oo), 0),
            uses=["v-star", "rate.logarithm-bound", "rate.first-entry", "rate.second-entry"],
        ),
        step(
            "rate.v-equation",
            _RATE,
            "The zero's equation, scaled",
            Eq(_scaled_v, 4 * (c1 * v_star**t + c2)),
            uses=["v-star"],
        ),
        step(
            "rate.v",
            _RATE,
            "The rate of the zero",
            Eq(Limit(_scaled_v, m, oo), 4 * c2),
            uses=["rate.v-equation", "rate.logarithm-limit"],
        ),
        step(
            "rate.E-at-minimiser",
            _RATE,
            "At the minimiser, the whole bound is a multiple of the approximation bound",
            Eq(E(gamma_star), A(gamma_star) * (1 + theta * (gamma_star + C_K) / (2 * C_K))),
            uses=_BOTH_ROOTS,
        ),
        step(
            "rate.gamma-equation",
            _RATE,
            "Equation (6), scaled",
            Eq(
                m**_rate * gamma_star**theta,
                _weight ** (theta / (theta + 2)) * _scaled_v**_rate,
            ),
            uses=_BOTH_ROOTS,
        ),
        step(
            "rate.gamma",
            _RATE,
            "The rate of the minimiser",
            Eq(
                Limit(m**_rate * gamma_star**theta, m, oo),
                (Q * C_K) ** (theta / (theta + 2)) * (4 * c2) ** _rate,
            ),
            uses=["rate.gamma-equation", "rate.v", "corollary-2.gamma-limit"],
        ),
        step(
            "rate.E-scaled",
            _RATE,
            "The least bound, scaled",
            Eq(
                m**_rate * E(gamma_star),
                source_norm**2
                * (1 + theta * (gamma_star + C_K) / (2 * C_K))
                * (m**_rate * gamma_star**theta),
            ),
            uses=[*_BOTH_ROOTS, "rate.E-at-minimiser"],
        ),
        step(
            "rate.E",
            _RATE,
            "The exact rate of the least bound, with its constant",
            Eq(
                Limit(m**_rate * E(gamma_star), m, oo),
                source_norm**2
                * (1 + theta / 2)
                * (Q * C_K) ** (theta / (theta + 2))
                * (4 * c2) ** _rate,
            ),
            uses=["rate.E-scaled", "rate.gamma", "corollary-2.gamma-limit"],
        ),
    ]
