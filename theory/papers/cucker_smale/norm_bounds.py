"""Lemmas 1 and 2 link by link, Corollary 1 and Remark 1."""

from sympy import And, Eq, Lambda, evaluate, sqrt

from theory.papers.cucker_smale.definitions import C_K, M, gamma, m, r_gamma
from theory.papers.cucker_smale.groundwork import coefficients, kernel_series
from theory.papers.cucker_smale.objects import (
    OF_SIZE_M,
    euclidean_norm,
    f_gamma,
    f_z,
    gram,
    sup_norm,
)
from theory.papers.cucker_smale.objects import problem_step as step
from theory.papers.standard import A, b, c, f, g, lam, mu, phi, psi, u, w, z
from theory.symbolic.sympy_extras import Named
from theory.symbolic.sympy_learning import (
    Id,
    L,
    Y,
    apply,
    f_rho,
    inner,
    inverse,
    kernel,
    mean,
    norm,
    norm_K,
    operator_norm,
    rho,
)

_LEMMA_1, _LEMMA_2 = "Section 3, proof of Lemma 1", "Section 3, proof of Lemma 2"

with evaluate(False):
    R_gamma = Named("R_gamma", sqrt(C_K) * sup_norm(f_rho) / gamma)
    _largest = operator_norm(L(rho), rho)
    _resolvent = inverse(gamma * m * Id + gram)
    _form = m * inner(coefficients, apply(gram, coefficients), z)

    CLAIMS = [
        step(
            "lemma-1.expansion",
            _LEMMA_1,
            "The norm, in an eigenbasis",
            Eq(norm_K(f_gamma) ** 2, kernel_series(f_rho, rho)),
            uses=["normal.population", ("expansion", {u: f_gamma, g: f_rho, mu: rho})],
        ),
        step(
            "lemma-1.largest",
            _LEMMA_1,
            "Each weight is bounded through the largest eigenvalue",
            kernel_series(f_rho, rho) <= _largest / gamma**2 * norm(f_rho, rho) ** 2,
            uses=[
                ("parseval", {f: f_rho, mu: rho}),
                (
                    "spectral-bound",
                    {
                        f: f_rho,
                        mu: rho,
                        c: _largest / gamma**2,
                        phi: Lambda(lam, lam / (lam + gamma) ** 2),
                        psi: Lambda(lam, 1),
                    },
                ),
            ],
        ),
        step("kernel.mean", _LEMMA_1, "The trace is bounded", mean(kernel(w, w), w, mu) <= C_K),
        step(
            "lemma-1.eigenvalue",
            _LEMMA_1,
            "No eigenvalue exceeds the kernel's bound",
            operator_norm(L(mu), mu) <= C_K,
            uses=["trace-bound", "kernel.mean"],
        ),
        step(
            "lemma-1",
            "Section 3, Lemma 1",
            "The bound on the population's minimiser",
            norm_K(f_gamma) <= R_gamma,
            uses=[
                "lemma-1.expansion",
                "lemma-1.largest",
                ("lemma-1.eigenvalue", {mu: rho}),
                ("norm.bound", {f: f_rho, mu: rho, b: sup_norm(f_rho)}),
            ],
        ),
        step(
            "lemma-2.form",
            _LEMMA_2,
            "The norm is a quadratic form in the coefficients",
            Eq(norm_K(f_z) ** 2, _form),
            [OF_SIZE_M],
            uses=["theorem-1.sample"],
        ),
        step(
            "lemma-2.outputs",
            _LEMMA_2,
            "The length of the vector of outputs",
            euclidean_norm(Y) <= sqrt(m) * M,
            [OF_SIZE_M],
            uses=["outputs.bound", ("norm.bound", {f: Y, mu: z, b: M})],
        ),
        step(
            "lemma-2.coefficients",
            _LEMMA_2,
            "The length of the vector of coefficients",
            euclidean_norm(coefficients) <= M / (gamma * sqrt(m)),
            [OF_SIZE_M],
            uses=[
                "lemma-2.outputs",
                ("resolvent-bound", {gamma: gamma * m, b: m, mu: z}),
                ("operator-norm", {A: _resolvent, f: Y, mu: z}),
            ],
        ),
        step(
            "form.bound",
            _LEMMA_2,
            "The operator's norm bounds its quadratic form",
            inner(f, apply(L(mu), f), mu) <= C_K * norm(f, mu) ** 2,
            uses=[
                "lemma-1.eigenvalue",
                ("cauchy-schwarz", {g: apply(L(mu), f)}),
                ("operator-norm", {A: L(mu)}),
            ],
        ),
        step(
            "lemma-2.matrix",
            _LEMMA_2,
            "The quadratic form is bounded through the norm of the matrix",
            _form <= euclidean_norm(coefficients) ** 2 * C_K * m,
            [OF_SIZE_M],
            uses=["theorem-1.sample", ("form.bound", {f: coefficients, mu: z})],
        ),
        step(
            "lemma-2",
            "Section 3, Lemma 2",
            "The bound on the sample's minimiser",
            norm_K(f_z) <= r_gamma,
            [OF_SIZE_M],
            uses=["lemma-2.form", "lemma-2.coefficients", "lemma-2.matrix"],
        ),
        step(
            "corollary-1",
            "Section 3, Corollary 1",
            "Both minimisers are uniformly bounded",
            And(
                sup_norm(f_gamma) <= C_K * sup_norm(f_rho) / gamma, sup_norm(f_z) <= C_K * M / gamma
            ),
            [OF_SIZE_M],
            uses=[
                "lemma-1",
                "lemma-2",
                ("inclusion.bound", {u: f_gamma}),
                ("inclusion.bound", {u: f_z}),
            ],
        ),
        step(
            "remark-1",
            "Section 3, Remark 1",
            "The second radius is the larger",
            r_gamma >= R_gamma,
            uses=["outputs.bound"],
        ),
    ]
