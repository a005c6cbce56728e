"""Steps 6 and 10 to 13 of the repair: one event for all γ, and the paper's results from it."""

from sympy import And, Eq, Implies, Lambda, evaluate, exp, sqrt

from theory.papers.cucker_smale.confidence import COROLLARY_2, THEOREM_2, THEOREM_3
from theory.papers.cucker_smale.definitions import C_K, E, M, delta, epsilon, gamma, m
from theory.papers.cucker_smale.objects import (
    OF_SIZE_M,
    both,
    chance,
    distance,
    f_gamma,
    max_norm,
    sample_error,
    sup_norm,
    tau,
    value,
)
from theory.papers.cucker_smale.repaired.constants import (
    E_A,
    E_B,
    PRINTED_THETA,
    S_A,
    B,
    confident_tau,
    least_at_gamma_B,
    place,
    step,
)
from theory.papers.cucker_smale.repaired.each_sample import OPERATORS_CLOSE, OUTPUTS_CLOSE, Delta, W
from theory.papers.cucker_smale.values_at_sample import (
    LEMMA_5,
    PROPOSITION_2,
    TAIL,
    gap,
    residual_vector,
)
from theory.papers.standard import Xi, b, f, g, h, mu, u, w, xi, z
from theory.symbolic.sympy_extras import Forall
from theory.symbolic.sympy_learning import Y, inner, mean, norm_K, outer, rho, section

with evaluate(False):

    def _for_every_gamma(bound: object) -> object:
        return chance(Forall(gamma, Implies(gamma > 0, distance**2 <= bound)))

    _tail = exp(-(m * tau**2 / 2))
    _confident = {tau: confident_tau}
    _residual = Y - f_gamma
    _W_small = norm_K(W) <= 2 * epsilon * gamma / sqrt(C_K)

    CLAIMS = [
        step(
            "event.weighted",
            place(6),
            "Pinelis' inequality for such vectors",
            chance(
                norm_K(mean(f(w) * section(w), w, z) - mean(f(w) * section(w), w, rho))
                <= 2 * tau * sqrt(C_K) * b
            )
            >= 1 - 2 * _tail,
            [b > 0, sup_norm(f) <= b],
            uses=[
                "section.multiple",
                (
                    "pinelis",
                    {
                        xi: Lambda(w, f(w) * section(w)),
                        b: sqrt(C_K) * b,
                        epsilon: 2 * tau * sqrt(C_K) * b,
                    },
                ),
            ],
        ),
        step(
            "event.outputs",
            place(6),
            "The mean of the outputs is close",
            chance(OUTPUTS_CLOSE) >= 1 - 2 * _tail,
            uses=["outputs.bound", ("event.weighted", {f: Y, b: M})],
        ),
        step(
            "event.operators",
            place(6),
            "So is the operator",
            chance(OPERATORS_CLOSE) >= 1 - 2 * _tail,
            uses=[
                (
                    "pinelis.operators",
                    {Xi: Lambda(w, outer(section(w))), b: C_K, epsilon: 2 * tau * C_K},
                )
            ],
        ),
        step(
            "event",
            place(6),
            "One event, which does not depend on the parameter",
            chance(And(OUTPUTS_CLOSE, OPERATORS_CLOSE)) >= 1 - 4 * _tail,
            uses=["event.outputs", "event.operators", both(OUTPUTS_CLOSE, OPERATORS_CLOSE)],
        ),
        step(
            "sample-error.chance",
            place(10),
            "The sample error on that event",
            chance(sample_error <= S_A(tau)) >= 1 - 4 * _tail,
            uses=["event", "sample-error.bound"],
        ),
        step(
            "theorem-2.sharp",
            place(10),
            "The printed exponent, with no covering number",
            chance(sample_error <= epsilon)
            >= 1 - 4 * exp(-(m * epsilon**2 * gamma**4 / (128 * M**4 * (gamma + C_K) ** 4))),
            about=[M],
            uses=[
                ("sample-error.chance", {tau: epsilon / (8 * B**2)}),
                ("constants.comparison", {tau: epsilon / (8 * B**2)}),
            ],
        ),
        step("theorem-2", place(10), "Theorem 2, as printed", THEOREM_2, uses=["theorem-2.sharp"]),
        step(
            "theorem-3",
            place(11),
            "Theorem 3, for any covering constant",
            THEOREM_3,
            uses=[
                "confidence.tau",
                "confidence.bound",
                ("sample-error.chance", _confident),
            ],
        ),
        step(
            "main-result.bound-A",
            place(12),
            "The first bound, for every parameter at once",
            _for_every_gamma(E_A(tau)) >= 1 - 4 * _tail,
            uses=["event", "error.bound-A"],
        ),
        step(
            "main-result.bound-B",
            place(12),
            "The second bound, likewise",
            _for_every_gamma(E_B(gamma, tau)) >= 1 - 4 * _tail,
            uses=["event", "error.bound-B"],
        ),
        step(
            "main-result",
            place(12),
            "The Main Result, for every parameter at once",
            _for_every_gamma(E(gamma)) >= 1 - delta,
            uses=[
                "confidence.tau",
                ("main-result.bound-A", _confident),
                ("bound-A.below", {gamma: gamma}),
            ],
            ranges=PRINTED_THETA,
        ),
        step(
            "corollary-2",
            place(12),
            "Corollary 2, about a bound that now holds",
            COROLLARY_2,
            uses=["corollary-2.limit"],
            ranges=PRINTED_THETA,
        ),
        step(
            "sharp-bound",
            place(12),
            "The sharp bound holds for every parameter at once, and has one minimiser",
            And(
                _for_every_gamma(E_B(gamma, confident_tau)) >= 1 - delta,
                least_at_gamma_B(confident_tau),
            ),
            uses=[
                "confidence.tau",
                ("main-result.bound-B", _confident),
                ("bound-B.minimiser", _confident),
            ],
        ),
        step(
            "fixed.energy",
            place(13),
            "The normal equation, paired with its solution",
            gamma * norm_K(f_gamma) ** 2 <= inner(f_gamma, Y, rho),
            uses=[
                "normal.population",
                "noise.image",
                ("normal.paired", {h: f_gamma, u: f_gamma, mu: rho}),
            ],
        ),
        step(
            "fixed.uniform",
            place(13),
            "This gives Corollary 1's bound, which is the better one for a large parameter",
            sup_norm(f_gamma) <= C_K * M / gamma,
            uses=[
                "fixed.energy",
                "outputs.bound",
                ("norms.chain", {u: f_gamma}),
                ("norm.bound", {f: Y, mu: rho, b: M}),
                ("cauchy-schwarz", {f: f_gamma, g: Y, mu: rho}),
            ],
        ),
        step(
            "fixed.residual",
            place(13),
            "The residual is bounded",
            sup_norm(_residual) <= B,
            uses=["fixed.uniform", "outputs.bound"],
        ),
        step(
            "fixed.mean",
            place(13),
            "For a fixed parameter, the right side is a centred mean",
            Eq(
                W,
                mean(value(_residual, w) * section(w), w, z)
                - mean(value(_residual, w) * section(w), w, rho),
            ),
        ),
        step(
            "fixed.chance",
            place(13),
            "So it is small",
            chance(_W_small) >= 1 - 2 * TAIL,
            uses=[
                "fixed.residual",
                "fixed.mean",
                ("event.weighted", {f: _residual, b: B, tau: epsilon * gamma / (C_K * B)}),
            ],
        ),
        step(
            "fixed.system",
            place(13),
            "It is what Lemma 5 bounds",
            Eq(residual_vector, -W / gamma),
            [OF_SIZE_M],
            uses=["normal-equations"],
        ),
        step(
            "fixed.values",
            place(13),
            "If it is small, so are both vectors of values",
            And(max_norm(residual_vector) <= 2 * epsilon, max_norm(gap) <= 2 * epsilon),
            [OF_SIZE_M, _W_small],
            uses=[
                "fixed.system",
                "resolvent.bound",
                ("value.bound", {u: W}),
                ("value.bound", {u: Delta}),
            ],
        ),
        step(
            "lemma-5",
            place(13),
            "Lemma 5, as printed",
            LEMMA_5,
            uses=["fixed.chance", "fixed.values"],
            repairs=["lemma-5.own-points"],
        ),
        step(
            "proposition-2",
            place(13),
            "Proposition 2, as printed",
            PROPOSITION_2,
            uses=["fixed.chance", "fixed.values"],
        ),
    ]
