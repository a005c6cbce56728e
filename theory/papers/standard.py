"""The standard library: textbook facts, as schemas that a proof may instantiate."""

from typing import Any

from sympy import Abs, And, Eq, Implies, Le, evaluate, exp, symbols

from theory.claims.claim import Claim
from theory.papers.model import Paper
from theory.papers.steps import Steps
from theory.symbolic.sympy_extras import Forall
from theory.symbolic.sympy_learning import (
    Id,
    L,
    apply,
    covering,
    declare,
    defined,
    inner,
    inner_K,
    inverse,
    kernel,
    mean,
    norm,
    norm_HS,
    norm_K,
    operator_norm,
    probability,
    rho,
    spectral_sum,
    sup,
)

f, g = declare("f g", "variable")
u, h = declare("u h", "vector")
w, mu, z = declare("w", "point"), declare("mu", "measure"), declare("z", "sample")
m, b, c, r, R, eta, gamma, epsilon, lam = symbols("m b c r R eta gamma epsilon lambda")
A, T = declare("A", "operator"), declare("T", "tensor")
first, second = declare("U V", "event")
phi, psi = declare("varphi psi", "curve")
xi, Xi = declare("xi", "random_vector"), declare("Xi", "random_tensor")
NOTATION = {"epsilon": r"\varepsilon"}

with evaluate(False):
    _step = Steps({m: (m >= 1,), **{x: (x > 0,) for x in (b, gamma, epsilon, eta)}}, [m])

    def _fact(
        id: str, title: str, show: object, *given: object, source: str = "textbooks"
    ) -> Claim:
        return _step(id, "Standard library", title, show, given, cited=source)

    def _pinelis(id: str, title: str, random: Any, size: Any) -> Claim:
        gap = size(mean(random(w), w, z) - mean(random(w), w, rho))
        return _fact(
            id,
            f"Pinelis' inequality for {title}; centring at most doubles the bound on the norm",
            probability(gap <= epsilon, z, m) >= 1 - 2 * exp(-(m * epsilon**2 / (8 * b**2))),
            Forall(w, size(random(w)) <= b),
            source="Pinelis, Annals of Probability 22 (1994), Theorem 3.5",
        )

    _in_spectrum = And(Le(0, lam), lam <= operator_norm(L(mu), mu), defined(psi(lam)))
    _dominated = And(Le(0, phi(lam)), phi(lam) <= c * psi(lam))

    CLAIMS = [
        _fact("triangle", "The triangle inequality", norm(f + g, mu) <= norm(f, mu) + norm(g, mu)),
        _fact(
            "triangle.kernel",
            "The same in the kernel's space",
            norm_K(u + h) <= norm_K(u) + norm_K(h),
        ),
        _fact(
            "cauchy-schwarz",
            "The Cauchy–Schwarz inequality",
            Abs(inner(f, g, mu)) <= norm(f, mu) * norm(g, mu),
        ),
        _fact(
            "cauchy-schwarz.kernel",
            "The same in the kernel's space",
            Abs(inner_K(u, h)) <= norm_K(u) * norm_K(h),
        ),
        _fact(
            "hilbert-schmidt",
            "The Hilbert–Schmidt norm bounds the operator norm",
            norm_K(apply(T, u)) <= norm_HS(T) * norm_K(u),
        ),
        _fact(
            "operator-norm",
            "What an operator norm bounds",
            norm(apply(A, f), mu) <= operator_norm(A, mu) * norm(f, mu),
            defined(operator_norm(A, mu)),
        ),
        _fact(
            "trace-bound",
            "No eigenvalue of a positive operator exceeds its trace",
            operator_norm(L(mu), mu) <= mean(kernel(w, w), w, mu),
        ),
        _fact(
            "resolvent-bound",
            "The spectral bound, for the resolvent of a multiple of a positive operator",
            operator_norm(inverse(gamma * Id + b * L(mu)), mu) <= 1 / gamma,
        ),
        _fact(
            "contraction",
            "The same, scaled",
            operator_norm(inverse(Id + b * L(mu) / gamma), mu) <= 1,
        ),
        _fact(
            "parseval",
            "Parseval's identity in an eigenbasis",
            And(
                Eq(spectral_sum(1, lam, f, mu), norm(f, mu) ** 2),
                Eq(spectral_sum(lam, lam, f, mu), inner(f, apply(L(mu), f), mu)),
            ),
        ),
        _fact(
            "spectral-mapping",
            "An operator multiplies each coefficient by its eigenvalue",
            Eq(
                spectral_sum(phi(lam) / (lam + gamma) ** 2, lam, g, mu),
                spectral_sum(phi(lam), lam, f, mu),
            ),
            Eq(g, apply(L(mu), f) + gamma * f),
            defined(spectral_sum(phi(lam), lam, f, mu)),
        ),
        _fact(
            "spectral-bound",
            "The spectral bound for functions of a positive operator",
            spectral_sum(phi(lam), lam, f, mu) <= c * spectral_sum(psi(lam), lam, f, mu),
            defined(spectral_sum(psi(lam), lam, f, mu)),
            Forall(lam, Implies(_in_spectrum, _dominated)),
        ),
        _fact(
            "union-bound",
            "The union bound",
            probability(And(first(z), second(z)), z, m)
            >= probability(first(z), z, m) + probability(second(z), z, m) - 1,
        ),
        _fact(
            "hoeffding.standard",
            "Hoeffding's inequality",
            probability(Abs(mean(f(w), w, z) - mean(f(w), w, rho)) <= epsilon, z, m)
            >= 1 - 2 * exp(-(m * epsilon**2 / (2 * b**2))),
            sup(Abs(f(w)), w, rho) <= b,
        ),
        _pinelis("pinelis", "vectors", xi, norm_K),
        _pinelis("pinelis.operators", "Hilbert–Schmidt operators", Xi, norm_HS),
        _fact(
            "covering.monotone",
            "A larger ball is no easier to cover",
            covering(r, eta) <= covering(R, eta),
            Le(0, r),
            r <= R,
        ),
    ]

PAPER = Paper("lemmata's standard library", CLAIMS, notation=NOTATION)
