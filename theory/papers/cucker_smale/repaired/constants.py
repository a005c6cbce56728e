"""The repaired proof's constants and bounds, and what is true of them as numbers."""

from sympy import And, Derivative, Eq, Expr, Integer, Lt, Or, evaluate, exp, log, oo, sqrt

from theory.papers.cucker_smale.definitions import (
    C_K,
    RANGES,
    A,
    E,
    M,
    S,
    c_1,
    c_2,
    delta,
    gamma,
    m,
    q,
    s,
    source_norm,
    theta,
    v_star,
    x,
    y,
)
from theory.papers.cucker_smale.objects import problem_step, tau
from theory.papers.steps import Steps
from theory.symbolic.sympy_extras import Named, Root

NOTATION = {
    "S_A": r"\mathscr{S}_A",
    "confident_tau": r"\tau_\delta",
}


def S_A(tau: Expr) -> Expr:
    return Named("S_A", 2 * tau * k**2 * B_0 * (B_0 + M), tau)


def E_A(tau: Expr) -> Expr:
    return Named("E_A", A(gamma) + 2 * tau * M**2 * k**2 * (1 + k / 2) * (2 + k / 2), gamma, tau)


def E_B(gamma: Expr, tau: Expr) -> Expr:
    k = sqrt(C_K / gamma)
    return Named(
        "E_B",
        (source_norm * gamma ** (theta / 2) + 2 * tau * M * k**2 * (1 + k / 2)) ** 2,
        gamma,
        tau,
    )


def gamma_B(tau: Expr) -> Expr:
    return Named("gamma_B", _u_B(tau) ** 2, tau)


def _for_lemma_7(tau: Expr) -> dict[Expr, Expr]:
    scale = tau * M * C_K / (theta * source_norm)
    return {s: theta + 3, q: Integer(1), c_1: 4 * scale, c_2: 3 * scale * sqrt(C_K)}


def _psi(x: Expr, tau: Expr) -> Expr:
    values = _for_lemma_7(tau)
    return Named("psi", x ** values[s] - values[c_1] * x - values[c_2], x, tau)


def _u_B(tau: Expr) -> Expr:
    return Named("u_B", Root(_psi(x, tau), x, 0, oo), tau)


def _h(x: Expr) -> Expr:
    return Named(
        "h", source_norm * x**theta + 2 * tau * M * C_K / x**2 + tau * M * C_K * sqrt(C_K) / x**3, x
    )


def least_at_gamma_B(tau: Expr) -> Expr:
    best = gamma_B(tau)
    return And(best > 0, Or(Eq(gamma, best), E_B(best, tau) < E_B(gamma, tau)))


def place(number: int) -> str:
    return f"Repair, step {number}"


with evaluate(False):
    # The new bounds also hold at θ = 1, which the paper's own range leaves out.
    _theta, PRINTED_THETA = {theta: (Lt(0, theta), theta <= 1)}, {theta: RANGES[theta]}
    _step = Steps({**RANGES, **_theta, tau: (tau > 0,)}, [m])
    step = Steps({**problem_step.ranges, **_theta}, [m])
    k = Named("k", sqrt(C_K / gamma))
    B = Named("B", M * (gamma + C_K) / gamma)
    B_0 = Named("B_0", M * (1 + k / 2))
    confident_tau = Named("confident_tau", sqrt(2 * log(4 / delta) / m))
    _u = _u_B(tau)
    _slope = Derivative(_h(x), x)
    _pull = tau * M**2 * (4 * k**2 + 9 * k**3 / 2 + k**4)

    CLAIMS = [
        _step(
            "constants.polynomial",
            place(9),
            "The polynomial behind the scalar step",
            x**2 * (1 + x / 2) * (2 + x / 2) <= 4 * (1 + x**2) ** 2,
        ),
        _step(
            "constants.comparison",
            place(9),
            "The new bound is below the paper's",
            S_A(tau) <= 8 * tau * B**2,
            uses=[("constants.polynomial", {x: k})],
        ),
        _step(
            "confidence.tau",
            place(11),
            "The value of the free parameter that gives the confidence",
            And(confident_tau > 0, Eq(4 * exp(-(m * confident_tau**2 / 2)), delta)),
        ),
        _step(
            "confidence.v-square",
            place(11),
            "The equation bounds its zero from below",
            v_star**2 >= 4 * log(4 * m / delta) / m,
            uses=["v-star"],
        ),
        _step(
            "confidence.v",
            place(11),
            "So the zero exceeds that value, whatever the covering constant",
            v_star >= sqrt(2) * confident_tau,
            uses=["v-star", "confidence.v-square"],
        ),
        _step(
            "confidence.bound",
            place(11),
            "The paper's bound has room to spare",
            S_A(confident_tau) <= S(gamma) / (4 * sqrt(2)),
            uses=[
                "v-star",
                "confidence.tau",
                "confidence.v",
                ("constants.comparison", {tau: confident_tau}),
            ],
        ),
        _step(
            "bound-A.sum",
            place(12),
            "The first new bound is a sum, like the paper's",
            Eq(E_A(tau), A(gamma) + S_A(tau)),
        ),
        _step(
            "bound-A.below",
            place(12),
            "It is below the paper's everywhere",
            E_A(confident_tau) < E(gamma),
            uses=[
                "v-star",
                "confidence.tau",
                "confidence.bound",
                ("bound-A.sum", {tau: confident_tau}),
            ],
        ),
        _step(
            "bound-A.slope",
            place(12),
            "Its critical point is where a rising and a falling side meet",
            Eq(gamma * Derivative(E_A(tau), gamma), theta * A(gamma) - _pull),
        ),
        _step(
            "bound-B.root",
            place(12),
            "The equation for the second bound's minimiser has one positive solution",
            And(_u > 0, Eq(_psi(_u, tau), 0)),
            uses=[("lemma-7.unique-root", _for_lemma_7(tau))],
        ),
        _step("bound-B.square", place(12), "The bound is a square", Eq(E_B(x**2, tau), _h(x) ** 2)),
        _step(
            "bound-B.slope",
            place(12),
            "The slope of its square root",
            Eq(x**4 * _slope, theta * source_norm * _psi(x, tau)),
        ),
        _step(
            "bound-B.falls",
            place(12),
            "It falls before the solution",
            _slope < 0,
            [x < _u],
            uses=[
                "bound-B.root",
                "bound-B.slope",
                ("lemma-7.one-crossing", {**_for_lemma_7(tau), x: x, y: _u}),
            ],
        ),
        _step(
            "bound-B.rises",
            place(12),
            "It rises after the solution",
            _slope > 0,
            [x > _u],
            uses=[
                "bound-B.root",
                "bound-B.slope",
                ("lemma-7.one-crossing", {**_for_lemma_7(tau), x: _u, y: x}),
            ],
        ),
        _step(
            "bound-B.least",
            place(12),
            "So it is least there",
            Or(Eq(x, _u), _h(_u) < _h(x)),
            uses=["bound-B.root", "bound-B.falls", "bound-B.rises"],
        ),
        _step(
            "bound-B.minimiser",
            place(12),
            "The second bound has one minimiser",
            least_at_gamma_B(tau),
            uses=[
                "bound-B.root",
                ("bound-B.least", {x: sqrt(gamma)}),
                ("bound-B.square", {x: sqrt(gamma)}),
                ("bound-B.square", {x: _u}),
            ],
        ),
    ]
