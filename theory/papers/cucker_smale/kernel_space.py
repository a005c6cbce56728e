"""Sections 2 and 6: what the paper says of the integral operator and of the minimiser's norm."""

from sympy import Eq, evaluate, sqrt, symbols

from theory.papers.cucker_smale.definitions import gamma, s
from theory.papers.cucker_smale.objects import empirical_error, f_gamma, f_z
from theory.papers.cucker_smale.objects import problem_step as step
from theory.papers.standard import lam, mu, u, z
from theory.symbolic.sympy_learning import (
    Id,
    L,
    apply,
    f_rho,
    inner,
    inverse,
    norm,
    norm_K,
    rho,
    ridge,
)

_OPERATOR = "Section 2, before Theorem 1"
_REMARK = "Section 6, (1)"
_larger = symbols("gamma_1")

with evaluate(False):
    _f_larger = ridge(_larger, z)

    CLAIMS = [
        step(
            "theorem-1.measure",
            _OPERATOR,
            "Theorem 1's formula, for an operator that integrates against any fixed measure",
            Eq(norm(f_gamma - apply(inverse(L(mu) + gamma * Id), apply(L(mu), f_rho)), rho), 0),
        ),
        step(
            "theorem-1.isomorphism",
            _OPERATOR,
            "The operator's square root is an isomorphism, so it sends no function to zero",
            inner(f_rho, apply(L(rho), f_rho), rho) > 0,
            [norm(f_rho, rho) > 0],
        ),
        step(
            "square-root.unique",
            _OPERATOR,
            "Only one operator squares to the integral operator, even on a line",
            Eq(s, sqrt(lam)),
            [lam > 0, Eq(s**2, lam)],
            ranges={s: ()},
        ),
        step(
            "square-root.unique.repaired",
            _OPERATOR,
            "Only one positive operator does",
            Eq(s, sqrt(lam)),
            [lam > 0, Eq(s**2, lam)],
            ranges={s: (s >= 0,)},
            repairs=["square-root.unique"],
        ),
        step(
            "own-ball",
            _REMARK,
            "The minimiser has the least empirical error in its own ball",
            empirical_error(f_z) <= empirical_error(u),
            [norm_K(u) <= norm_K(f_z)],
            uses=["minimiser"],
        ),
        step(
            "radius.proportional",
            _REMARK,
            "The parameter is inversely proportional to the minimiser's norm",
            Eq(gamma * norm_K(f_z), _larger * norm_K(_f_larger)),
            [gamma < _larger],
        ),
        step(
            "radius.proportional.repaired",
            _REMARK,
            "The norm does not grow with the parameter",
            norm_K(_f_larger) <= norm_K(f_z),
            [gamma < _larger],
            uses=[("minimiser", {u: _f_larger}), ("minimiser", {gamma: _larger, u: f_z})],
            repairs=["radius.proportional"],
        ),
    ]
