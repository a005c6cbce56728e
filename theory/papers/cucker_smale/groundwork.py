"""Theorem 1, identity (4), and their consequences that both proofs of Theorem 2 need."""

from sympy import Abs, And, Eq, Lambda, evaluate, sqrt

from theory.papers import standard
from theory.papers.cucker_smale.definitions import C_K, M, gamma, m
from theory.papers.cucker_smale.objects import (
    OF_SIZE_M,
    error,
    f_gamma,
    f_z,
    gram,
    penalised,
    point,
    shifted,
    sigma_squared,
    sup_norm,
)
from theory.papers.cucker_smale.objects import problem_step as step
from theory.papers.standard import b, f, g, h, lam, mu, u, w, z
from theory.symbolic.sympy_extras import Named
from theory.symbolic.sympy_learning import (
    Id,
    L,
    Y,
    apply,
    f_rho,
    inner,
    inner_K,
    inverse,
    norm,
    norm_K,
    rho,
    section,
    size,
    spectral_sum,
)

COMPANION = "Cucker and Smale, On the mathematical foundations of learning"
_THEOREM_1 = "Section 2, Theorem 1"
_ADDED = "Section 2, added to Theorem 1"
_SPACE = "Section 2, added to the kernel's space"

with evaluate(False):
    coefficients = Named("a", apply(inverse(gamma * m * Id + gram), Y))
    _residual = (g - u) / gamma

    def kernel_series(target: object, measure: object) -> object:
        return spectral_sum(lam / (lam + gamma) ** 2, lam, target, measure)

    def residual_series(target: object, measure: object) -> object:
        return spectral_sum(1 / (lam + gamma) ** 2, lam, target, measure)

    _solved = [Eq(g, shifted(f, mu)), Eq(u, apply(L(mu), f))]
    _normal = Eq(shifted(u, mu), apply(L(mu), g))

    CLAIMS = [
        step(
            "theorem-1.population",
            _THEOREM_1,
            "The minimiser of the regularized error, in a form that does not invert the operator",
            Eq(f_gamma, apply(inverse(L(rho) + gamma * Id), apply(L(rho), f_rho))),
            cited=COMPANION,
        ),
        step(
            "theorem-1.sample",
            _THEOREM_1,
            "The minimiser of the regularized empirical error",
            Eq(f_z, m * apply(L(z), coefficients)),
            [OF_SIZE_M],
            cited=COMPANION,
        ),
        step(
            "eq-4",
            "Section 5, (4)",
            "The error is the distance to the regression function, plus the noise",
            Eq(error(u), norm(u - f_rho, rho) ** 2 + sigma_squared),
            cited=COMPANION,
        ),
        step(
            "noise.orthogonal",
            "Section 3, proof of Lemma 3",
            "The noise is orthogonal to the kernel's space",
            Eq(inner(u, Y - f_rho, rho), 0),
            uses=[("eq-4", {u: u}), ("eq-4", {u: 0 * u})],
        ),
        step(
            "noise.image",
            _ADDED,
            "So the integral operator does not see it",
            Eq(apply(L(rho), Y), apply(L(rho), f_rho)),
            uses=[("noise.orthogonal", {u: section(point)})],
        ),
        step(
            "outputs.bound",
            "Section 2, before Theorem 1",
            "The outputs and the regression function are bounded",
            And(sup_norm(Y) <= M, sup_norm(f_rho) <= M),
        ),
        step(
            "norm.bound",
            _SPACE,
            "A bound on a function bounds its norm",
            norm(f, mu) <= b,
            [b >= 0, sup_norm(f) <= b],
        ),
        step(
            "section.bound",
            _SPACE,
            "The norm of a section of the kernel",
            norm_K(section(point)) <= sqrt(C_K),
        ),
        step(
            "triangle.difference",
            _SPACE,
            "The triangle inequality, for a difference",
            norm_K(u - h) <= norm_K(u) + norm_K(h),
            uses=[("triangle.kernel", {h: -h})],
        ),
        step(
            "section.multiple",
            _SPACE,
            "A bounded multiple of a section is bounded",
            norm_K(f(w) * section(w)) <= sqrt(C_K) * b,
            [sup_norm(f) <= b],
            uses=[("section.bound", {"t": w})],
        ),
        step(
            "value.bound",
            _SPACE,
            "The reproducing property bounds each value",
            Abs(u(point)) <= sqrt(C_K) * norm_K(u),
            uses=[("cauchy-schwarz.kernel", {h: section(point)}), "section.bound"],
        ),
        step(
            "inclusion.bound",
            "Section 3, proof of Corollary 1",
            "The norm of the inclusion, which the paper cites",
            sup_norm(u) <= sqrt(C_K) * norm_K(u),
            uses=["value.bound"],
        ),
        step(
            "image.equal",
            _ADDED,
            "Equal functions have equal images",
            Eq(apply(L(mu), f), apply(L(mu), g)),
            [Eq(f, g)],
        ),
        step(
            "image.norm",
            _THEOREM_1,
            "The norm of a combination of sections",
            Eq(norm_K(u) ** 2, inner(f, apply(L(mu), f), mu)),
            [Eq(u, apply(L(mu), f))],
        ),
        step(
            "normal.population",
            "Section 3, proof of Lemma 4",
            "The normal equation of the population",
            Eq(shifted(f_gamma, rho), apply(L(rho), f_rho)),
            uses=["theorem-1.population"],
            repairs=["theorem-1.measure", "theorem-1.isomorphism"],
        ),
        step(
            "coefficients",
            "Section 3, proof of Lemma 6",
            "The coefficients are the residuals, which the paper cites",
            Eq(gamma * m * coefficients, Y - f_z),
            [OF_SIZE_M],
            uses=["theorem-1.sample"],
        ),
        step(
            "normal.sample",
            "Section 3, proof of Lemma 6",
            "The normal equation of the sample",
            Eq(shifted(f_z, z), apply(L(z), Y)),
            uses=[
                ("theorem-1.sample", {m: size(z)}),
                ("coefficients", {m: size(z)}),
                (
                    "image.equal",
                    {mu: z, f: (gamma * m * coefficients).xreplace({m: size(z)}), g: Y - f_z},
                ),
            ],
        ),
        step(
            "normal.paired",
            _ADDED,
            "A normal equation, paired with any vector",
            Eq(inner_K(shifted(h, mu), u), inner_K(apply(L(mu), Y), u)),
            [Eq(shifted(h, mu), apply(L(mu), Y))],
        ),
        step(
            "normal.excess",
            _ADDED,
            "By how much any other function exceeds its solution",
            Eq(
                penalised(u, mu),
                penalised(h, mu) + norm(u - h, mu) ** 2 + gamma * norm_K(u - h) ** 2,
            ),
            [Eq(shifted(h, mu), apply(L(mu), Y))],
            uses=[("normal.paired", {u: u - h})],
        ),
        step(
            "minimiser",
            _THEOREM_1,
            "The formula does give the one minimiser",
            penalised(f_z, z) + gamma * norm_K(u - f_z) ** 2 <= penalised(u, z),
            uses=["normal.sample", ("normal.excess", {h: f_z, mu: z})],
        ),
        step(
            "expansion.norm",
            _ADDED,
            "The norm of a smoothed function, in an eigenbasis",
            Eq(norm_K(u) ** 2, kernel_series(g, mu)),
            _solved,
            uses=[
                "image.norm",
                ("parseval", {f: f}),
                ("spectral-mapping", {standard.phi: Lambda(lam, lam)}),
            ],
        ),
        step(
            "expansion.gap",
            _ADDED,
            "What smoothing takes away",
            Eq(norm(g - u, mu) ** 2, gamma**2 * norm(f, mu) ** 2),
            _solved,
        ),
        step(
            "expansion.distance",
            _ADDED,
            "The same in an eigenbasis",
            Eq(norm(g - u, mu) ** 2, gamma**2 * residual_series(g, mu)),
            _solved,
            uses=[
                "expansion.gap",
                ("parseval", {f: f}),
                ("spectral-mapping", {standard.phi: Lambda(lam, 1)}),
            ],
        ),
        step(
            "expansion.residual",
            _ADDED,
            "A solution of a normal equation is its residual, smoothed",
            And(Eq(g, shifted(_residual, mu)), Eq(u, apply(L(mu), _residual))),
            [_normal],
        ),
        step(
            "expansion",
            _ADDED,
            "A solution of a normal equation, in an eigenbasis",
            And(
                Eq(norm_K(u) ** 2, kernel_series(g, mu)),
                Eq(norm(g - u, mu) ** 2, gamma**2 * residual_series(g, mu)),
            ),
            [_normal],
            uses=[
                "expansion.residual",
                ("expansion.norm", {f: _residual}),
                ("expansion.distance", {f: _residual}),
            ],
        ),
    ]
