"""The paper's functions, errors and norms, and what it assumes of its constants."""

from sympy import Abs, Eq, Expr, Lambda, evaluate, sqrt, symbols

from numerics.terms.tree import Term
from theory.claims.claim import Claim, Used
from theory.papers.cucker_smale.definitions import C_K, RANGES, M, gamma, m, source_norm, theta
from theory.papers.standard import first, lam, second, w, z
from theory.papers.steps import Steps
from theory.symbolic.sympy_extras import Named
from theory.symbolic.sympy_learning import (
    L,
    Y,
    apply,
    construct,
    declare,
    f_rho,
    kernel,
    mean,
    norm,
    norm_K,
    probability,
    rho,
    ridge,
    size,
    spectral_sum,
    sup,
)

point = declare("t", "point")
tau = symbols("tau")

NOTATION = {
    "z": r"\mathbf{z}",
    "w": r"\omega",
    "error": r"\mathcal{E}",
    "empirical_error": r"\mathcal{E}_{\mathbf{z}}",
    "sigma_squared": r"\sigma_\rho^2",
    "sup_norm": r"\| # \|_\infty",
    "max_norm": r"\| # \|_{\max}",
    "euclidean_norm": r"\| # \|_2",
    "gram": r"K[\mathbf{x}]",
}


def risk(f: Expr, measure: Expr) -> Expr:
    return mean((value(f, w) - Y(w)) ** 2, w, measure)


def error(f: Expr) -> Expr:
    return Named("error", risk(f, rho), f)


def empirical_error(f: Expr) -> Expr:
    return Named("empirical_error", risk(f, z), f)


def value(f: Expr, where: Expr) -> Expr:
    return construct("at")(f, where)


def penalised(f: Expr, measure: Expr) -> Expr:
    return risk(f, measure) + gamma * norm_K(f) ** 2


def sup_norm(f: Expr) -> Expr:
    return Named("sup_norm", sup(Abs(value(f, w)), w, rho), f)


def max_norm(f: Expr) -> Expr:
    """Of the values at the sample, as is the next."""
    return Named("max_norm", sup(Abs(value(f, w)), w, z), f)


def euclidean_norm(f: Expr) -> Expr:
    return Named("euclidean_norm", sqrt(m) * norm(f, z), f)


def chance(event: Expr) -> Expr:
    return probability(event, z, m)


def both(one: Expr, other: Expr) -> Used:
    """The union bound, for two events."""
    return "union-bound", {first: Lambda(z, one), second: Lambda(z, other)}


def shifted(f: Expr, measure: Expr) -> Expr:
    """(L + γ) f."""
    return apply(L(measure), f) + gamma * f


with evaluate(False):
    f_gamma, f_z = ridge(gamma, rho), ridge(gamma, z)
    gram = Named("gram", m * L(z))
    sigma_squared = Named("sigma_squared", risk(f_rho, rho))
    M_rho = Named("M_rho", sup(Abs(Y(w) - f_rho(w)), w, rho))
    source_sum = spectral_sum(lam ** (-theta), lam, f_rho, rho)
    sample_error = Abs(error(f_gamma) - error(f_z))
    distance = norm(f_z - f_rho, rho)
    OF_SIZE_M = Eq(size(z), m)

    # The paper takes the least such constants. Any larger ones serve, so these claims say more.
    CONVENTIONS = {
        C_K: sup(kernel(w, w), w, rho) <= C_K,
        M: sup_norm(f_rho) + M_rho <= M,
        source_norm: source_sum <= source_norm**2,
    }
    _ranges = {**RANGES, tau: (tau > 0,)}
    _ranges |= {constant: (*RANGES[constant], bound) for constant, bound in CONVENTIONS.items()}

problem_step = Steps(_ranges, integers=[m])


def convention_terms() -> tuple[Term, ...]:
    return Claim("conventions", OF_SIZE_M, [OF_SIZE_M, *CONVENTIONS.values()], [m]).given
