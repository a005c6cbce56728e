"""Hoeffding's inequality, Lemmas 3 to 6, and Proposition 2."""

from sympy import Abs, And, Eq, Expr, evaluate, exp, sqrt

from theory.papers.cucker_smale.definitions import C_K, M, epsilon, gamma, m, r_gamma
from theory.papers.cucker_smale.norm_bounds import R_gamma
from theory.papers.cucker_smale.objects import (
    OF_SIZE_M,
    M_rho,
    both,
    chance,
    f_gamma,
    f_z,
    gram,
    max_norm,
    point,
    sup_norm,
    value,
)
from theory.papers.cucker_smale.objects import problem_step as step
from theory.papers.standard import b, f, mu, u, w, z
from theory.symbolic.sympy_learning import (
    Id,
    L,
    Y,
    apply,
    expectation,
    f_rho,
    inner,
    inverse,
    kernel,
    mean,
    norm,
    operator_norm,
    rho,
    section,
    sup,
)

_LEMMA_3, _LEMMA_4, _LEMMA_5 = (f"Section 3, proof of Lemma {n}" for n in (3, 4, 5))
_PROPOSITION = "Section 3, proof of Proposition 2"


def _smoothed(f: Expr, measure: Expr) -> Expr:
    return mean(kernel(w, point) * value(f, w), w, measure) / gamma


def _tail(denominator: Expr) -> Expr:
    return exp(-(m * epsilon**2 * gamma**2 / denominator))


with evaluate(False):
    _mean_close = chance(Abs(mean(f(w), w, z) - mean(f(w), w, rho)) <= epsilon)
    _bounded = {M: (M >= 1, sup_norm(f) <= M)}
    _noise, _fit = f_rho - Y, f_rho - f_gamma
    _reach = sup_norm(f_rho) + sqrt(C_K) * R_gamma
    _noise_tail, _fit_tail = _tail(2 * (C_K * M_rho) ** 2), _tail(2 * C_K**2 * _reach**2)
    _noise_small = Abs(_smoothed(_noise, z)) <= epsilon
    _fit_small = Abs(f_gamma(point) - _smoothed(_fit, z)) <= epsilon
    _residual = f_gamma(point) + _smoothed(f_gamma - Y, z)
    _nonzero = [M_rho > 0, sup_norm(f_rho) > 0]
    TAIL = exp(-(m * epsilon**2 * gamma**4 / (2 * C_K**2 * M**2 * (gamma + C_K) ** 2)))
    _matrix = Id + gram / (gamma * m)
    _right_side = apply(gram, Y) / (gamma * m)
    gap = f_gamma - f_z
    residual_vector = apply(_matrix, f_gamma) - _right_side
    LEMMA_5 = chance(max_norm(residual_vector) <= 2 * epsilon) >= 1 - 4 * m * TAIL
    PROPOSITION_2 = chance(max_norm(gap) <= 2 * epsilon) >= 1 - 4 * m * TAIL

    CLAIMS = [
        step(
            "hoeffding",
            "Section 3, before Lemma 3",
            "Hoeffding's inequality, as it is recalled",
            _mean_close >= 1 - 2 * exp(-(m * epsilon**2 / (2 * M))),
            ranges=_bounded,
            cited="Hoeffding",
        ),
        step(
            "hoeffding.repaired",
            "Section 3, before Lemma 3",
            "The bound is squared",
            _mean_close >= 1 - 2 * exp(-(m * epsilon**2 / (2 * M**2))),
            ranges=_bounded,
            uses=[("hoeffding.standard", {b: M})],
            repairs=["hoeffding"],
        ),
        step(
            "kernel.bound",
            _LEMMA_3,
            "The kernel is bounded off its diagonal too",
            sup_norm(section(point)) <= C_K,
            uses=["section.bound", ("inclusion.bound", {u: section(point)})],
        ),
        step(
            "weighted.bound",
            _LEMMA_3,
            "A bound on the random variable",
            sup_norm(section(point) * f / gamma) <= C_K * b / gamma,
            [sup_norm(f) <= b],
            uses=["kernel.bound"],
        ),
        step(
            "weighted.tail",
            _LEMMA_3,
            "Hoeffding's inequality for it, with the square that the lemmas have",
            chance(Abs(_smoothed(f, z) - _smoothed(f, rho)) <= epsilon)
            >= 1 - 2 * _tail(2 * (C_K * b) ** 2),
            [b > 0, sup_norm(f) <= b],
            uses=[
                "weighted.bound",
                ("hoeffding.standard", {f: section(point) * f / gamma, b: C_K * b / gamma}),
            ],
        ),
        step(
            "lemma-3.mean",
            _LEMMA_3,
            "Its mean is zero",
            Eq(_smoothed(_noise, rho), 0),
            uses=[("noise.orthogonal", {u: section(point)})],
        ),
        step(
            "lemma-3",
            "Section 3, Lemma 3",
            "The noise averages out at a fixed point",
            chance(_noise_small) >= 1 - 2 * _noise_tail,
            _nonzero[:1],
            uses=["lemma-3.mean", ("weighted.tail", {f: _noise, b: M_rho})],
        ),
        step(
            "lemma-4.mean",
            _LEMMA_4,
            "The minimiser's value is a mean",
            Eq(f_gamma(point), _smoothed(_fit, rho)),
            uses=["normal.population"],
        ),
        step(
            "lemma-4.bound",
            _LEMMA_4,
            "A bound on the random variable",
            sup_norm(_fit) <= _reach,
            uses=["lemma-1", ("inclusion.bound", {u: f_gamma})],
        ),
        step(
            "lemma-4",
            "Section 3, Lemma 4",
            "The sample's mean is close to it at a fixed point",
            chance(_fit_small) >= 1 - 2 * _fit_tail,
            _nonzero[1:],
            uses=["lemma-4.mean", "lemma-4.bound", ("weighted.tail", {f: _fit, b: _reach})],
        ),
        step(
            "lemma-5.both",
            _LEMMA_5,
            "Both lemmas at once, at a fixed point",
            chance(Abs(_residual) <= 2 * epsilon) >= 1 - 2 * (_noise_tail + _fit_tail),
            _nonzero,
            uses=["lemma-3", "lemma-4", both(_noise_small, _fit_small)],
        ),
        step(
            "lemma-5.constants",
            _LEMMA_5,
            "One constant for both",
            And(
                M_rho <= M + sqrt(C_K) * r_gamma,
                _reach <= M + sqrt(C_K) * r_gamma,
                Eq(M + sqrt(C_K) * r_gamma, M * (gamma + C_K) / gamma),
            ),
        ),
        step(
            "lemma-5.tail",
            _LEMMA_5,
            "A larger constant gives a weaker bound",
            _tail(2 * (C_K * b) ** 2) <= TAIL,
            [b > 0, b <= M * (gamma + C_K) / gamma],
            ranges={M: (M >= 1,), C_K: (C_K >= 1,)},
        ),
        step(
            "lemma-5.fixed-point",
            _LEMMA_5,
            "The confidence at a fixed point",
            chance(Abs(_residual) <= 2 * epsilon) >= 1 - 4 * TAIL,
            _nonzero,
            uses=[
                "lemma-5.both",
                "lemma-5.constants",
                ("lemma-5.tail", {b: M_rho}),
                ("lemma-5.tail", {b: _reach}),
            ],
        ),
        step(
            "lemma-5.own-points",
            _LEMMA_5,
            "Lemma 4 is applied at the sample's own points, so its mean must be right there too",
            Eq(expectation(mean(f_gamma(point) - _smoothed(_fit, z), point, z), z, m), 0),
            uses=["lemma-4.mean"],
        ),
        step(
            "lemma-5.all-points",
            _LEMMA_5,
            "The bound at all of the sample's points at once",
            chance(sup(Abs(_residual), point, z) <= 2 * epsilon) >= 1 - 4 * m * TAIL,
            uses=["lemma-5.fixed-point", "lemma-5.own-points"],
        ),
        step(
            "lemma-5",
            "Section 3, Lemma 5",
            "The same in matrix form",
            LEMMA_5,
            uses=["lemma-5.all-points"],
        ),
        step(
            "lemma-6",
            "Section 3, Lemma 6",
            "The sample's minimiser solves the same system exactly",
            Eq(apply(_matrix, f_z), _right_side),
            [OF_SIZE_M],
            uses=["normal.sample"],
        ),
        step(
            "proposition-2.difference",
            _PROPOSITION,
            "The two lemmas, subtracted",
            chance(max_norm(apply(_matrix, gap)) <= 2 * epsilon) >= 1 - 4 * m * TAIL,
            uses=["lemma-5", "lemma-6"],
        ),
        step(
            "proposition-2.inverse-norm",
            _PROPOSITION,
            "The norm of the inverse",
            operator_norm(inverse(_matrix), z) >= 1,
            [OF_SIZE_M],
        ),
        step(
            "proposition-2.inverse-norm.repaired",
            _PROPOSITION,
            "The inverse is a contraction in the Euclidean norm",
            operator_norm(inverse(_matrix), z) <= 1,
            [OF_SIZE_M],
            uses=[("contraction", {gamma: gamma * m, b: m, mu: z})],
            repairs=["proposition-2.inverse-norm"],
        ),
        step(
            "proposition-2.max-norm",
            _PROPOSITION,
            "The inverse is used as a contraction in the maximum norm",
            max_norm(gap) <= max_norm(apply(_matrix, gap)),
            [OF_SIZE_M],
        ),
        step(
            "operator.positive",
            _PROPOSITION,
            "The matrix is positive semidefinite",
            inner(f, apply(L(mu), f), mu) >= 0,
            uses=[("image.norm", {u: apply(L(mu), f)})],
        ),
        step(
            "proposition-2.max-norm.repaired",
            _PROPOSITION,
            "It is one in the root-mean-square norm",
            norm(f, z) <= norm(f + apply(L(z), f) / gamma, z),
            uses=[("operator.positive", {mu: z})],
            repairs=["proposition-2.max-norm"],
        ),
        step(
            "proposition-2",
            "Section 3, Proposition 2",
            "The two minimisers are close at the sample",
            PROPOSITION_2,
            uses=[
                "proposition-2.difference",
                "proposition-2.inverse-norm",
                "proposition-2.max-norm",
            ],
        ),
    ]
