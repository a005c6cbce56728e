"""The paper's symbols, their ranges, and the one definition of each shared expression.

All is built with SymPy's evaluation off, so that each formula keeps its printed shape.
"""

from collections.abc import Mapping
from typing import Any

from sympy import Expr, Lt, Max, evaluate, log, oo, sqrt, symbols

from theory.papers.steps import Steps
from theory.symbolic.sympy_extras import Named, Root

x, y, s, q, c_1, c_2 = symbols("x y s q c_1 c_2")
m, delta, t, theta, gamma, epsilon, v = symbols("m delta t theta gamma epsilon v")
C_t, C_K, M, N, source_norm = symbols("C_t C_K M N source_norm")

NOTATION = {
    "C_K": r"\mathbf{C}_K",
    "N": r"\mathcal{N}",
    "epsilon": r"\varepsilon",
    "source_norm": r"\|L_K^{-\theta/2} f_\rho\|",
    "phi": r"\varphi",
    "phi_of_v": r"\varphi",
    "x_star": "x^*",
    "v_star": "v^*",
    "gamma_star": r"\gamma^*",
    "S": r"\mathscr{S}",
    "A": r"\mathscr{A}",
}


def maximum(*entries: Expr) -> Expr:
    """`Max` with its entries in the printed order, which its own constructor would sort."""
    return Expr.__new__(Max, *entries)


def phi(x: Expr) -> Expr:
    return Named("phi", x**s - c_1 * x**q - c_2, x)


def root_bound(factor: int) -> Expr:
    """Lemma 7's bound for a factor of 2."""
    first, second = (c if factor == 1 else factor * c for c in (c_1, c_2))
    return maximum(first ** (1 / (s - q)), second ** (1 / s))


def phi_of_v(v: Expr) -> Expr:
    return Named("phi_of_v", v ** (t + 2) - c1 / c0 * v**t - c2 / c0, v)


def S(gamma: Expr) -> Expr:
    return Named("S", 32 * M**2 * (gamma + C_K) ** 2 / gamma**2 * v_star, gamma)


def A(gamma: Expr) -> Expr:
    return Named("A", gamma**theta * source_norm**2, gamma)


def E(gamma: Expr) -> Expr:
    return Named("E", A(gamma) + S(gamma), gamma)


def equation_5(gamma: Expr) -> Expr:
    linear, constant = (64 * M**2 * v_star * c / (theta * source_norm**2) for c in (C_K, C_K**2))
    return gamma ** (theta + 2) - linear * gamma - constant


with evaluate(False):
    RANGES: Mapping[Any, tuple[Any, ...]] = {
        c_1: (c_1 > 0,),
        c_2: (c_2 > 0,),
        s: (s > q, q > 0),
        x: (x > 0,),
        m: (m >= 1,),
        N: (N >= 1,),
        delta: (Lt(0, delta), delta <= 1),
        t: (Lt(0, t), t < 2),
        theta: (Lt(0, theta), theta < 1),
        C_t: (C_t > 0,),
        C_K: (C_K >= 1,),
        M: (M >= 1,),
        source_norm: (source_norm > 0,),
        gamma: (gamma > 0,),
        epsilon: (epsilon > 0,),
        v: (v > 0,),
    }

    x_star = Named("x_star", Root(phi(x), x, 0, oo))
    r_gamma = Named("r_gamma", sqrt(C_K) * M / gamma)
    c0 = Named("c_0", m / 4)
    c1 = Named("c_1", log(4 * m / delta))
    c2 = Named("c_2", C_t**t)
    v_star = Named("v_star", Root(phi_of_v(v), v, 0, oo), m, delta)
    gamma_star = Named("gamma_star", Root(equation_5(gamma), gamma, 0, oo))
    Q = Named("Q", 64 * M**2 * C_K / (theta * source_norm**2))

    # The values of Lemma 7's names that make its equation that of v*, and that of γ*.
    FOR_V_STAR = {s: t + 2, q: t, c_1: c1 / c0, c_2: c2 / c0}
    FOR_GAMMA_STAR = {s: theta + 2, q: 1, c_1: Q * v_star, c_2: Q * v_star * C_K}


step = Steps(RANGES, integers=(m, N))
