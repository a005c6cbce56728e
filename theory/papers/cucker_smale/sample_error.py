"""Section 4 after Lemma 7: from Theorem 2's failure probability to the bound S of Theorem 3."""

from sympy import And, Eq, Integer, evaluate, exp, log, sqrt

from theory.papers.cucker_smale.definitions import (
    C_K,
    FOR_V_STAR,
    C_t,
    M,
    N,
    S,
    c0,
    c1,
    c2,
    delta,
    epsilon,
    gamma,
    m,
    maximum,
    phi_of_v,
    r_gamma,
    step,
    t,
    v,
    v_star,
)
from theory.symbolic.sympy_extras import Named

with evaluate(False):
    _HALF = Integer(1) / 2
    _exponent = m * epsilon**2 * gamma**4 / (128 * M**4 * (gamma + C_K) ** 4)
    _cited_entropy = (r_gamma * C_t * 32 * M * (gamma + C_K) / (epsilon * gamma)) ** t
    _entropy = (32 * C_t * M**2 * (gamma + C_K) ** 2 / (epsilon * gamma**2)) ** t
    _equation_1 = _exponent - log(4 * m / delta) - log(N) <= 0
    _covered = _exponent - log(4 * m / delta) - _entropy <= 0
    _v = Named("v", epsilon * gamma**2 / (32 * M**2 * (gamma + C_K) ** 2))

    _at_the_bound = [Eq(epsilon, S(gamma)), log(N) <= _entropy]

    _printed_first = ((8 * log(4 * m) - log(delta)) / m) ** _HALF
    _printed_second = (8 * C_t**t / m) ** (t + 2)
    FIRST_ENTRY = (8 * log(4 * m / delta) / m) ** _HALF
    SECOND_ENTRY = (8 * C_t**t / m) ** (1 / (t + 2))

    CLAIMS = [
        step(
            "union-factor",
            "Section 4, before (1)",
            "Theorem 2's factor is replaced by a product",
            4 * (m + N) <= 4 * m * N,
        ),
        step(
            "union-factor.repaired",
            "Section 4, before (1)",
            "A product that does bound the sum",
            4 * (m + N) <= 8 * m * N,
            repairs=["union-factor"],
        ),
        step(
            "eq-1",
            "Section 4, (1)",
            "Taking logarithms",
            _equation_1,
            given=[4 * m * N * exp(-_exponent) >= delta],
            uses=["union-factor"],
        ),
        step(
            "covering.square-root",
            "Section 4, after (1)",
            "The estimate used in the covering bound",
            sqrt(C_K) <= C_K + gamma,
        ),
        step(
            "covering.bound",
            "Section 4, after (1)",
            "The second inequality of the covering bound",
            _cited_entropy <= _entropy,
            uses=["covering.square-root"],
        ),
        step(
            "eq-1.covered",
            "Section 4, after (1)",
            "The covering bound put into (1); its first inequality is cited, and is a hypothesis",
            _covered,
            given=[_equation_1, log(N) <= _cited_entropy],
            uses=["eq-1", "covering.bound"],
        ),
        step(
            "eq-2.c0",
            "Section 4, (2)",
            "The substitution gives the first coefficient",
            Eq(_exponent, c0 * _v**2),
        ),
        step(
            "eq-2.c0.repaired",
            "Section 4, (2)",
            "The coefficient that the substitution gives",
            Eq(_exponent, 8 * m * _v**2),
            repairs=["eq-2.c0"],
        ),
        step(
            "eq-2.c2",
            "Section 4, (2)",
            "The substitution gives the last coefficient",
            Eq(_entropy, c2 * _v ** (-t)),
        ),
        step(
            "eq-2",
            "Section 4, (2)",
            "Inequality (2) follows with the printed coefficient, which is the smaller",
            c0 * _v**2 - c1 - c2 * _v ** (-t) <= 0,
            given=[_covered],
            uses=["eq-1.covered", "eq-2.c0", "eq-2.c2"],
        ),
        step(
            "eq-2.equality",
            "Section 4, after (2)",
            "Equality in (2) is an equation of Lemma 7's form",
            Eq((c0 * v**2 - c1 - c2 * v ** (-t)) * v**t / c0, phi_of_v(v)),
        ),
        step(
            "v-star.any-t",
            "Section 4, after (2)",
            "The equation has one positive zero for every exponent below 2",
            v_star > 0,
            ranges={t: (t < 2,)},
        ),
        step(
            "v-star",
            "Section 4, after (2)",
            "The equation has one positive zero",
            And(v_star > 0, Eq(phi_of_v(v_star), 0)),
            uses=[("lemma-7.unique-root", FOR_V_STAR)],
            repairs=["v-star.any-t"],
        ),
        step(
            "eq-3",
            "Section 4, (3)",
            "The bound on the zero",
            v_star <= maximum(_printed_first, _printed_second),
            uses=["v-star"],
        ),
        step(
            "eq-3.exponent",
            "Section 4, (3)",
            "The second entry of (3), with the first put right",
            v_star <= maximum(FIRST_ENTRY, _printed_second),
            uses=["v-star"],
        ),
        step(
            "eq-3.brackets",
            "Section 4, (3)",
            "The first entry of (3), with the second put right",
            v_star <= maximum(_printed_first, SECOND_ENTRY),
            uses=["v-star"],
        ),
        step(
            "eq-3.repaired",
            "Section 4, (3)",
            "The bound that Lemma 7 gives",
            v_star <= maximum(FIRST_ENTRY, SECOND_ENTRY),
            uses=["v-star", ("lemma-7.bound", FOR_V_STAR)],
            repairs=["eq-3", "eq-3.exponent", "eq-3.brackets"],
        ),
        step(
            "theorem-3.epsilon",
            "Section 4, Theorem 3",
            "Solving the substitution for the error",
            Eq(epsilon, S(gamma)),
            given=[Eq(_v, v_star)],
            uses=["v-star"],
        ),
        step(
            "theorem-3.exponent",
            "Section 4, added to Theorem 3",
            "At the zero, the true exponent has room for the lost factor of 2",
            8 * m * v_star**2 >= log(8 * m / delta) + c2 * v_star ** (-t),
            uses=["v-star"],
        ),
        step(
            "theorem-3.product",
            "Section 4, added to Theorem 3",
            "At that error, the failure bound is small enough with the repaired product",
            8 * m * N * exp(-_exponent) <= delta,
            given=_at_the_bound,
            uses=["v-star", "theorem-3.exponent"],
        ),
        step(
            "theorem-3.confidence",
            "Section 4, Theorem 3",
            "So Theorem 2, with its true factor, gives the stated confidence",
            4 * (m + N) * exp(-_exponent) <= delta,
            given=_at_the_bound,
            uses=["union-factor.repaired", "theorem-3.product"],
        ),
    ]
