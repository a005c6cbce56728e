"""Steps 1 to 4, 7 and 8 of the repair: what holds for each sample, with no probability."""

from sympy import Abs, And, Eq, Expr, Lambda, Min, evaluate, sqrt

from theory.papers.cucker_smale.definitions import C_K, A, M, gamma, source_norm, theta
from theory.papers.cucker_smale.groundwork import kernel_series, residual_series
from theory.papers.cucker_smale.objects import (
    distance,
    f_gamma,
    f_z,
    sample_error,
    shifted,
    sup_norm,
    tau,
)
from theory.papers.cucker_smale.repaired.constants import B_0, E_A, E_B, S_A, k, place, step
from theory.papers.standard import T, b, c, f, g, h, lam, mu, phi, psi, u, w, z
from theory.symbolic.sympy_extras import Named
from theory.symbolic.sympy_learning import (
    L,
    Y,
    apply,
    f_rho,
    inner,
    inner_K,
    mean,
    norm,
    norm_HS,
    norm_K,
    outer,
    rho,
    section,
)

NOTATION = {"T_z": r"T_{\mathbf{z}}", "g_z": r"g_{\mathbf{z}}", "T_rho": "T", "g_rho": "g"}


def _weighed(kind: Expr, scale: Expr, against: Expr) -> dict[Expr, Expr]:
    return {phi: Lambda(lam, kind), c: scale, psi: Lambda(lam, against)}


with evaluate(False):
    T_rho, T_z = (
        Named(label, mean(outer(section(w)), w, m)) for label, m in (("T_rho", rho), ("T_z", z))
    )
    g_rho, g_z = (
        Named(label, mean(Y(w) * section(w), w, m)) for label, m in (("g_rho", rho), ("g_z", z))
    )
    Delta = Named("Delta", f_z - f_gamma)
    W = Named("W", (g_z - g_rho) - apply(T_z - T_rho, f_gamma))
    OUTPUTS_CLOSE = norm_K(g_z - g_rho) <= 2 * tau * sqrt(C_K) * M
    OPERATORS_CLOSE = norm_HS(T_z - T_rho) <= 2 * tau * C_K
    _close = [OUTPUTS_CLOSE, OPERATORS_CLOSE]
    _bias = norm(f_gamma - f_rho, rho)
    _normal = Eq(shifted(u, mu), apply(L(mu), g))
    _kernel_weight, _residual_weight = lam / (lam + gamma) ** 2, 1 / (lam + gamma) ** 2
    _population = {u: f_gamma, g: f_rho, mu: rho}
    _sum = (f_z - f_rho) + (f_gamma - f_rho)

    CLAIMS = [
        step(
            "normal-equations",
            place(1),
            "The normal equations",
            And(
                Eq(apply(T_rho, f_gamma) + gamma * f_gamma, g_rho),
                Eq(apply(T_z, f_z) + gamma * f_z, g_z),
            ),
            uses=["normal.population", "noise.image", "normal.sample"],
        ),
        step(
            "norms.chain",
            place(1),
            "The three norms are ordered",
            And(norm(u, rho) <= sup_norm(u), sup_norm(u) <= sqrt(C_K) * norm_K(u)),
            uses=["inclusion.bound", ("norm.bound", {f: u, mu: rho, b: sup_norm(u)})],
        ),
        step(
            "norms.weight",
            place(2),
            "The weight of one eigenvalue",
            _kernel_weight <= 1 / (4 * gamma),
            [lam >= 0],
        ),
        step(
            "norms.series",
            place(2),
            "The same over the whole spectrum",
            kernel_series(g, mu) <= norm(g, mu) ** 2 / (4 * gamma),
            uses=[
                "norms.weight",
                ("parseval", {f: g}),
                ("spectral-bound", {f: g, **_weighed(_kernel_weight, 1 / (4 * gamma), 1)}),
            ],
        ),
        step(
            "norms.solution",
            place(2),
            "The norm of a solution of a normal equation",
            norm_K(u) <= b / (2 * sqrt(gamma)),
            [_normal, sup_norm(g) <= b],
            uses=["expansion", "norms.series", ("norm.bound", {f: g})],
        ),
        step(
            "norms.sharp",
            place(2),
            "Sharp bounds on both minimisers",
            And(norm_K(f_gamma) <= M / (2 * sqrt(gamma)), norm_K(f_z) <= M / (2 * sqrt(gamma))),
            uses=[
                "outputs.bound",
                "normal.population",
                "normal.sample",
                ("norms.solution", {**_population, b: M}),
                ("norms.solution", {u: f_z, g: Y, mu: z, b: M}),
            ],
        ),
        step(
            "norms.uniform",
            place(2),
            "The same in the supremum norm",
            And(sup_norm(f_gamma) <= M * k / 2, sup_norm(f_z) <= M * k / 2),
            uses=["norms.sharp", ("inclusion.bound", {u: f_gamma}), ("inclusion.bound", {u: f_z})],
        ),
        step(
            "distance.uniform",
            place(3),
            "The sample's minimiser is nowhere far off",
            sup_norm(f_z - f_rho) <= B_0,
            uses=["norms.uniform", "outputs.bound"],
        ),
        step(
            "distance.sample",
            place(3),
            "So neither is it in the mean",
            distance <= B_0,
            uses=["distance.uniform", ("norm.bound", {f: f_z - f_rho, mu: rho, b: B_0})],
        ),
        step(
            "distance.series",
            place(3),
            "The other's distance, in an eigenbasis",
            Eq(_bias**2, gamma**2 * residual_series(f_rho, rho)),
            uses=["normal.population", ("expansion", _population)],
        ),
        step(
            "distance.crude",
            place(3),
            "No weight exceeds 1",
            _bias <= M,
            uses=[
                "distance.series",
                "outputs.bound",
                ("norm.bound", {f: f_rho, mu: rho, b: M}),
                ("parseval", {f: f_rho, mu: rho}),
                (
                    "spectral-bound",
                    {f: f_rho, mu: rho, **_weighed(_residual_weight, 1 / gamma**2, 1)},
                ),
            ],
        ),
        step(
            "distance.share",
            place(3),
            "A share is below any smaller power of itself",
            (gamma / (gamma + lam)) ** 2 <= (gamma / (gamma + lam)) ** theta,
            [lam > 0],
        ),
        step(
            "distance.weight",
            place(3),
            "The weight of one eigenvalue, against the source condition",
            _residual_weight <= gamma**theta / gamma**2 * lam ** (-theta),
            [lam > 0],
            uses=["distance.share"],
        ),
        step(
            "distance.source",
            place(3),
            "The same over the whole spectrum",
            residual_series(f_rho, rho) <= gamma**theta / gamma**2 * source_norm**2,
            uses=[
                "distance.weight",
                (
                    "spectral-bound",
                    {
                        f: f_rho,
                        mu: rho,
                        **_weighed(_residual_weight, gamma**theta / gamma**2, lam ** (-theta)),
                    },
                ),
            ],
        ),
        step(
            "distance.squared",
            place(3),
            "The approximation bound, which the paper cites",
            _bias**2 <= A(gamma),
            uses=["distance.series", "distance.source"],
        ),
        step(
            "distance.population",
            place(3),
            "Both bounds on the population's minimiser",
            _bias <= Min(M, source_norm * gamma ** (theta / 2)),
            uses=["distance.crude", "distance.squared"],
        ),
        step(
            "resolvent.identity",
            place(4),
            "The resolvent identity",
            Eq(apply(T_z, Delta) + gamma * Delta, W),
            uses=["normal-equations"],
        ),
        step(
            "resolvent.positive",
            place(4),
            "The operator is positive",
            inner_K(apply(T_z, u), u) >= 0,
        ),
        step(
            "resolvent.paired",
            place(4),
            "An equation of that form, paired with its solution",
            gamma * norm_K(u) ** 2 <= inner_K(u, h),
            [Eq(apply(T_z, u) + gamma * u, h)],
            uses=["resolvent.positive"],
        ),
        step(
            "resolvent.bound",
            place(4),
            "So the difference of the minimisers is bounded",
            norm_K(Delta) <= norm_K(W) / gamma,
            uses=[
                "resolvent.identity",
                ("resolvent.paired", {u: Delta, h: W}),
                ("cauchy-schwarz.kernel", {u: Delta, h: W}),
            ],
        ),
        step(
            "difference.source",
            place(7),
            "If the sample's means are close, the right side is small",
            norm_K(W) <= 2 * tau * sqrt(C_K) * B_0,
            _close,
            uses=[
                "norms.sharp",
                ("triangle.difference", {u: g_z - g_rho, h: apply(T_z - T_rho, f_gamma)}),
                ("hilbert-schmidt", {T: T_z - T_rho, u: f_gamma}),
            ],
        ),
        step(
            "difference.uniform",
            place(7),
            "And so is the difference of the minimisers",
            sup_norm(Delta) <= 2 * tau * k**2 * B_0,
            _close,
            uses=["difference.source", "resolvent.bound", ("inclusion.bound", {u: Delta})],
        ),
        step(
            "difference.mean",
            place(7),
            "The same in the mean",
            norm(Delta, rho) <= 2 * tau * k**2 * B_0,
            _close,
            uses=["difference.uniform", ("norms.chain", {u: Delta})],
        ),
        step(
            "sample-error.product",
            place(8),
            "The sample error is an inner product",
            Eq(sample_error, Abs(inner(Delta, _sum, rho))),
            uses=[("eq-4", {u: f_gamma}), ("eq-4", {u: f_z})],
        ),
        step(
            "sample-error.factor",
            place(8),
            "Its second factor is bounded",
            norm(_sum, rho) <= B_0 + M,
            uses=[
                "distance.sample",
                "distance.crude",
                ("triangle", {f: f_z - f_rho, g: f_gamma - f_rho, mu: rho}),
            ],
        ),
        step(
            "sample-error.bound",
            place(8),
            "The bound on the sample error",
            sample_error <= S_A(tau),
            _close,
            uses=[
                "sample-error.product",
                "sample-error.factor",
                "difference.mean",
                ("cauchy-schwarz", {f: Delta, g: _sum, mu: rho}),
            ],
        ),
        step(
            "error.split",
            place(12),
            "The error is split in two ways",
            And(distance**2 <= _bias**2 + sample_error, distance <= _bias + norm(Delta, rho)),
            uses=[
                ("eq-4", {u: f_gamma}),
                ("eq-4", {u: f_z}),
                ("triangle", {f: f_gamma - f_rho, g: Delta, mu: rho}),
            ],
        ),
        step(
            "error.bound-A",
            place(12),
            "The first split gives the first bound",
            distance**2 <= E_A(tau),
            _close,
            uses=["error.split", "distance.squared", "sample-error.bound", "bound-A.sum"],
        ),
        step(
            "error.bound-B",
            place(12),
            "The second gives the second",
            distance**2 <= E_B(gamma, tau),
            _close,
            uses=["error.split", "distance.population", "difference.mean"],
        ),
    ]
