"""Proposition 1 and Theorem 2, and from there Theorem 3 and the Main Result."""

from sympy import Abs, And, Eq, Expr, Implies, Limit, evaluate, exp, log, oo, sqrt

from theory.papers.cucker_smale.definitions import (
    C_K,
    A,
    C_t,
    E,
    M,
    N,
    S,
    delta,
    epsilon,
    gamma,
    gamma_star,
    m,
    r_gamma,
    t,
)
from theory.papers.cucker_smale.groundwork import COMPANION
from theory.papers.cucker_smale.norm_bounds import R_gamma
from theory.papers.cucker_smale.objects import (
    OF_SIZE_M,
    both,
    chance,
    distance,
    empirical_error,
    error,
    f_gamma,
    f_z,
    max_norm,
    sample_error,
    sigma_squared,
    source_sum,
    sup_norm,
)
from theory.papers.cucker_smale.objects import problem_step as step
from theory.papers.cucker_smale.values_at_sample import TAIL, gap
from theory.papers.standard import R, b, eta, f, g, mu, r, u, w, z
from theory.symbolic.sympy_extras import Exists, Forall
from theory.symbolic.sympy_learning import (
    Y,
    covering,
    deviation,
    f_rho,
    norm,
    norm_K,
    rho,
    section,
    sup,
)

_PROPOSITION, _THEOREM = "Section 3, proof of Proposition 1", "Section 3, proof of Theorem 2"
_MAIN = "Section 5, proof of the Main Result"


def _generalises(f: Expr, epsilon: Expr) -> Expr:
    return Abs(error(f) - empirical_error(f)) <= epsilon


def _middle(epsilon: Expr) -> Expr:
    return Abs(empirical_error(f_gamma) - empirical_error(f_z)) <= 2 * epsilon


def _failure(radius: Expr) -> Expr:
    exponent = m * epsilon**2 * gamma**4 / (8 * M**4 * (gamma + C_K) ** 4)
    return covering(radius, epsilon * gamma / (8 * M * (gamma + C_K))) * 2 * exp(-exponent)


def _cover(epsilon: Expr) -> Expr:
    return covering(r_gamma, epsilon * gamma / (32 * M * (gamma + C_K)))


def _farthest(radius: Expr) -> Expr:
    """The largest |f(x) - y| in a ball."""
    return sup(radius * norm_K(section(w)) + Abs(Y(w)), w, rho)


with evaluate(False):
    _B = M * (gamma + C_K) / gamma
    _outer = And(_generalises(f_gamma, epsilon), _generalises(f_z, epsilon))
    _covering_bound = log(covering(r, eta)) <= (r * C_t / eta) ** t
    _covered = (
        log(_cover(S(gamma))) <= (r_gamma * C_t * 32 * M * (gamma + C_K) / (S(gamma) * gamma)) ** t
    )
    _exponent = m * epsilon**2 * gamma**4 / (128 * M**4 * (gamma + C_K) ** 4)
    THEOREM_2 = chance(sample_error <= epsilon) >= 1 - 4 * (m + _cover(epsilon)) * exp(-_exponent)
    THEOREM_3 = chance(sample_error <= S(gamma)) >= 1 - delta
    COROLLARY_2 = Eq(Limit(E(gamma_star), m, oo), 0)

    THEOREM_2_CLAIMS = [
        step(
            "uniform-estimate",
            _PROPOSITION,
            "The uniform estimate, for a ball of the kernel's space",
            chance(deviation(r, z) <= epsilon)
            >= 1 - covering(r, epsilon / (8 * b)) * 2 * exp(-(m * epsilon**2 / (8 * b**4))),
            [r >= 0, b > 0, _farthest(r) <= b],
            cited=COMPANION,
        ),
        step(
            "proposition-1.constant",
            _PROPOSITION,
            "The constant covers the whole ball",
            _farthest(r) <= _B,
            [r >= 0, r <= r_gamma],
            uses=["section.bound", "outputs.bound"],
        ),
        step(
            "proposition-1.ball",
            _PROPOSITION,
            "The estimate with that constant",
            chance(deviation(r, z) <= epsilon) >= 1 - _failure(r),
            [r >= 0, r <= r_gamma],
            uses=["proposition-1.constant", ("uniform-estimate", {b: _B})],
        ),
        step(
            "proposition-1.i",
            "Section 3, Proposition 1",
            "The population's minimiser generalises",
            chance(_generalises(f_gamma, epsilon)) >= 1 - _failure(R_gamma),
            uses=["lemma-1", "remark-1", ("proposition-1.ball", {r: R_gamma})],
        ),
        step(
            "proposition-1.ii",
            "Section 3, Proposition 1",
            "So does the sample's",
            chance(_generalises(f_z, epsilon)) >= 1 - _failure(r_gamma),
            uses=["lemma-2", ("proposition-1.ball", {r: r_gamma})],
        ),
        step(
            "theorem-2.split",
            _THEOREM,
            "The sample error is split in three",
            sample_error
            <= Abs(error(f_gamma) - empirical_error(f_gamma))
            + Abs(empirical_error(f_gamma) - empirical_error(f_z))
            + Abs(empirical_error(f_z) - error(f_z)),
        ),
        step(
            "theorem-2.outer-terms",
            _THEOREM,
            "The first and the last term at once",
            chance(_outer) >= 1 - 2 * _failure(r_gamma),
            uses=[
                "proposition-1.i",
                "proposition-1.ii",
                "remark-1",
                (
                    "covering.monotone",
                    {r: R_gamma, R: r_gamma, eta: epsilon * gamma / (8 * M * (gamma + C_K))},
                ),
                both(_generalises(f_gamma, epsilon), _generalises(f_z, epsilon)),
            ],
        ),
        step(
            "theorem-2.middle-term",
            _THEOREM,
            "The middle term is bounded by the gap between the minimisers",
            Abs(empirical_error(f_gamma) - empirical_error(f_z)) <= max_norm(gap),
        ),
        step(
            "theorem-2.residuals",
            _THEOREM,
            "Both minimisers' residuals are bounded",
            sup_norm(f_gamma + f_z - 2 * Y) <= 2 * _B,
            [OF_SIZE_M],
            uses=["corollary-1", "outputs.bound"],
        ),
        step(
            "theorem-2.middle-term.repaired",
            _THEOREM,
            "With the squares kept, the bound gains a factor",
            Abs(empirical_error(f_gamma) - empirical_error(f_z)) <= 2 * _B * norm(gap, z),
            [OF_SIZE_M],
            uses=[
                "theorem-2.residuals",
                ("norm.bound", {f: f_gamma + f_z - 2 * Y, mu: z, b: 2 * _B}),
                ("cauchy-schwarz", {f: gap, g: f_gamma + f_z - 2 * Y, mu: z}),
            ],
            repairs=["theorem-2.middle-term"],
        ),
        step(
            "theorem-2.middle-chance",
            _THEOREM,
            "Proposition 2 is applied to the middle term",
            chance(_middle(epsilon)) >= 1 - 4 * m * TAIL,
            uses=["theorem-2.middle-term", "proposition-2"],
        ),
        step(
            "theorem-2.denominators",
            _THEOREM,
            "The two exponents are compared",
            TAIL <= exp(-(m * epsilon**2 * gamma**4 / (8 * M**4 * (gamma + C_K) ** 4))),
            ranges={M: (M >= 1,), C_K: (C_K >= 1,)},
        ),
        step(
            "theorem-2.all-terms",
            _THEOREM,
            "All three terms at once",
            chance(sample_error <= 4 * epsilon) >= 1 - 2 * _failure(r_gamma) - 4 * m * TAIL,
            uses=[
                "theorem-2.split",
                "theorem-2.outer-terms",
                "theorem-2.middle-chance",
                both(_outer, _middle(epsilon)),
            ],
        ),
        step(
            "theorem-2",
            "Section 3, Theorem 2",
            "The confidence that the sample error is small",
            THEOREM_2,
            uses=[
                ("theorem-2.all-terms", {epsilon: epsilon / 4}),
                ("theorem-2.denominators", {epsilon: epsilon / 4}),
            ],
        ),
    ]

    THEOREM_3_CLAIMS = [
        step(
            "covering.cited",
            "Section 4, after (1)",
            "A smooth kernel's balls have small covering numbers",
            Exists(
                C_t,
                And(
                    C_t > 0,
                    Forall(r, Implies(r > 0, Forall(eta, Implies(eta > 0, _covering_bound)))),
                ),
            ),
            cited=COMPANION,
        ),
        step(
            "theorem-3",
            "Section 4, Theorem 3",
            "The bound on the sample error, for a constant that the covering bound allows",
            THEOREM_3,
            [_covered],
            uses=[
                ("theorem-2", {epsilon: S(gamma)}),
                ("covering.bound", {epsilon: S(gamma)}),
                ("theorem-3.confidence", {epsilon: S(gamma), N: _cover(S(gamma))}),
            ],
        ),
    ]

    MAIN_CLAIMS = [
        step(
            "source-norm",
            "Section 5, first display",
            "The norm in the approximation bound is a number",
            sqrt(source_sum) >= 0,
        ),
        step(
            "approximation",
            "Section 5, second display",
            "The approximation bound",
            norm(f_gamma - f_rho, rho) ** 2 + gamma * norm_K(f_gamma) ** 2 <= A(gamma),
            cited=COMPANION,
        ),
        step(
            "approximation.error",
            "Section 5, after (4)",
            "So the approximation error is bounded",
            error(f_gamma) <= A(gamma) + sigma_squared,
            uses=["approximation", ("eq-4", {u: f_gamma})],
            repairs=["source-norm"],
        ),
        step(
            "main-result.split",
            _MAIN,
            "The error is split in two",
            error(f_z) <= sample_error + error(f_gamma),
        ),
        step(
            "main-result.bound",
            _MAIN,
            "The two bounds add up",
            distance**2 <= A(gamma) + sample_error,
            uses=["main-result.split", "approximation.error", ("eq-4", {u: f_z})],
        ),
        step(
            "main-result",
            "Section 1, Main Result",
            "The bound on the error, for a parameter that is fixed before the sample is drawn",
            chance(distance**2 <= E(gamma)) >= 1 - delta,
            [_covered],
            uses=["theorem-3", "main-result.bound"],
        ),
    ]
