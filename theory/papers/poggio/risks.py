"""The lecture's errors, its two kinds of regularization, and the map to the paper's notation."""

from sympy import Abs, And, Eq, Expr, Integer, Le, Limit, Lt, evaluate, oo, sqrt, symbols

from theory.papers.cucker_smale import objects
from theory.papers.cucker_smale.definitions import C_K, gamma
from theory.papers.cucker_smale.objects import CONVENTIONS, f_gamma, f_z, shifted, sup_norm, value
from theory.papers.poggio.losses import epsilon, hinge, square
from theory.papers.standard import b, f, g, h, lam, mu, u, w, z
from theory.papers.steps import Steps
from theory.symbolic.sympy_extras import Named
from theory.symbolic.sympy_learning import (
    L,
    Y,
    apply,
    declare,
    f_rho,
    inner_K,
    mean,
    norm_K,
    rho,
    ridge,
    section,
)

n, N = symbols("n N")
f_S, f_H, f_0 = declare("f_S f_H f_0", "variable")
_changed = declare("z_prime", "sample")
_old, _new = declare("w_1 w_2", "point")

NOTATION = {
    "I": "I[#]",
    "I_S": "I_S[#]",
    "f_H": r"f_{\mathcal{H}}",
    "z_prime": r"\mathbf{z}^{\prime}",
    "w_1": r"\omega_1",
    "w_2": r"\omega_2",
    "unseen": "q",
    "N": "N",
}
_ERM, _UGC = "ERM and conditions for generalization", "Classical conditions for consistency of ERM"
_IVANOV, _TIKHONOV = "Ivanov and Tikhonov Regularization", "Tikhonov Regularization"
_MAP = "Mapping notation and results in Cucker and Smale"


def _true(f: Expr) -> Expr:
    return Named("I", mean(square(value(f, w), Y(w)), w, rho), f)


def _empirical(f: Expr) -> Expr:
    return Named("I_S", mean(square(value(f, w), Y(w)), w, z), f)


def _unseen(points: Expr) -> Expr:
    """The chance that n draws from so many equally likely points miss a given one."""
    return Named("unseen", (1 - 1 / points) ** n, points)


with evaluate(False):
    _ranges = {x: (x > 0,) for x in (gamma, lam, b)}
    step = Steps({**_ranges, C_K: (C_K >= 1, CONVENTIONS[C_K]), n: (n >= 1,)}, [n, N])
    _f_changed = ridge(gamma, _changed)
    _residual = Y - _f_changed
    _shift = apply(L(z), _residual) - apply(L(_changed), _residual)
    _swap = (g(_old) * section(_old) - g(_new) * section(_new)) / n
    _minus_one, _two = Integer(-1), Integer(2)
    _off, _on = hinge(Integer(3), _minus_one), hinge(_two, _minus_one)

    CLAIMS = [
        step(
            "error.decomposition",
            "Error",
            "The error is the sample error plus the approximation error",
            Eq(_true(f_S) - _true(f_0), (_true(f_S) - _true(f_H)) + (_true(f_H) - _true(f_0))),
        ),
        step(
            "error.target",
            "Approximation Error",
            "For the square loss, the regression function is the target",
            _true(f_rho) <= _true(u),
            uses=["eq-4"],
        ),
        step(
            "target.zero-risk",
            "Approximation Error",
            "The target's risk may be taken as zero",
            Eq(_true(f_rho), 0),
        ),
        step(
            "target.zero-risk.repaired",
            "Approximation Error",
            "It is zero for data without noise",
            Eq(_true(f_rho), 0),
            [Eq(Y, f_rho)],
            repairs=["target.zero-risk"],
        ),
        step(
            "erm.generalizes",
            _ERM,
            "A memorising algorithm generalizes for each measure on finitely many points",
            Eq(Limit(_unseen(N), n, oo), 0),
            [N >= 2],
        ),
        step(
            "erm.equivalence",
            _ERM,
            "So it is consistent, which is defined uniformly over measures",
            Eq(Limit(_unseen(2 * n), n, oo), 0),
        ),
        step(
            "ugc.consistent",
            _UGC,
            "Where one hypothesis beats all others at every point, minimisation is consistent",
            Eq(Limit((1 - epsilon / 2) ** n, n, oo), 0),
            [Lt(0, epsilon), Le(epsilon, 1)],
        ),
        step(
            "ugc.necessity",
            _UGC,
            "So the errors of all the other hypotheses converge uniformly",
            Eq(Limit(_unseen(2 * n) * _off + (1 - _unseen(2 * n)) * _on - _on, n, oo), 0),
        ),
        step(
            "ugc.sufficiency",
            _UGC,
            "Uniform convergence does give consistency",
            _true(f_S) - _true(f_H) <= 2 * epsilon,
            [
                _empirical(f_S) <= _empirical(f_H),
                *(Abs(_true(f) - _empirical(f)) <= epsilon for f in (f_S, f_H)),
            ],
            repairs=["erm.equivalence", "ugc.necessity"],
        ),
        step(
            "tikhonov.parameter",
            _IVANOV,
            "The functional for the parameter that the text names is the one displayed",
            Eq(_empirical(u) + lam * norm_K(u) ** 2, _empirical(u) + gamma * norm_K(u) ** 2),
        ),
        step(
            "tikhonov.unique",
            _TIKHONOV,
            "For the square loss, the displayed functional has one minimiser",
            _empirical(f_z) + gamma * norm_K(f_z) ** 2 + gamma * norm_K(u - f_z) ** 2
            <= _empirical(u) + gamma * norm_K(u) ** 2,
            uses=["minimiser"],
            repairs=["tikhonov.parameter"],
        ),
        step(
            "ivanov.solution",
            _IVANOV,
            "Tikhonov's solution is Ivanov's, for the ball that it bounds",
            _empirical(f_z) + gamma * norm_K(u - f_z) ** 2 <= _empirical(u),
            [norm_K(u) ** 2 <= norm_K(f_z) ** 2],
            uses=["tikhonov.unique"],
        ),
        step(
            "ivanov.radius",
            _IVANOV,
            "The parameter bounds that ball",
            norm_K(f_z) ** 2 <= mean(Y(w) ** 2, w, z) / gamma,
            uses=[("tikhonov.unique", {u: 0 * f_z})],
        ),
        step(
            "stability.equation",
            _TIKHONOV,
            "How the solution moves with the sample",
            Eq(shifted(f_z - _f_changed, z), _shift),
            uses=[("normal.sample", {z: _changed}), ("normal.sample", {z: z})],
        ),
        step(
            "stability.positive",
            _TIKHONOV,
            "The operator is positive",
            inner_K(apply(L(mu), u), u) >= 0,
        ),
        step(
            "stability.solution",
            _TIKHONOV,
            "The solution of such an equation is bounded",
            gamma * norm_K(u) <= norm_K(h),
            [Eq(shifted(u, mu), h)],
            uses=["stability.positive", "cauchy-schwarz.kernel"],
        ),
        step(
            "stability.swap",
            _TIKHONOV,
            "Changing one point changes a mean of sections little",
            norm_K(_swap) <= 2 * sqrt(C_K) * b / n,
            [sup_norm(g) <= b],
            uses=[
                ("section.multiple", {f: g, w: _old}),
                ("section.multiple", {f: g, w: _new}),
                ("triangle.difference", {u: g(_old) * section(_old), h: g(_new) * section(_new)}),
            ],
        ),
        step(
            "stability",
            _TIKHONOV,
            "Changing one point moves the solution less and less as the sample grows",
            norm_K(f_z - _f_changed) <= 2 * sqrt(C_K) * b / (gamma * n),
            [Eq(g, _residual), sup_norm(g) <= b, Eq(_shift, _swap)],
            uses=[
                "stability.equation",
                "stability.swap",
                ("stability.solution", {u: f_z - _f_changed, h: _swap, mu: z}),
            ],
        ),
        step(
            "map.errors",
            _MAP,
            "The paper's errors are the lecture's, for the square loss",
            And(Eq(objects.error(f), _true(f)), Eq(objects.empirical_error(f), _empirical(f))),
        ),
        step(
            "map.sample-error",
            _MAP,
            "The paper's sample error is an absolute value, and is measured from its own minimiser",
            _true(f_z) - _true(f_H) <= objects.sample_error + (_true(f_gamma) - _true(f_H)),
        ),
        step(
            "map.approximation-error",
            _MAP,
            "The paper's approximation error includes the noise",
            Eq(objects.error(f_gamma), (_true(f_gamma) - _true(f_rho)) + objects.sigma_squared),
        ),
    ]
