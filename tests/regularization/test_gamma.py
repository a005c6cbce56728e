"""γ* against the paper's own formulas, a scan, and an independent solution in mpmath."""

from decimal import Context, Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import problems

import lemmata
from numerics.exact.decimals import decimal
from numerics.exact.reals import Unknown

UNIT = {"m": 1000, "C_t": 1, "C_K": 1, "M": 1, "source_norm": 1}


def by_bisection(f):
    low, high = mpmath.mpf(-3000), mpmath.mpf(3000)
    for _ in range(mpmath.mp.prec + 12):
        middle = (low + high) / 2
        low, high = (middle, high) if f(mpmath.exp(middle)) < 0 else (low, middle)
    return mpmath.exp(low)


@settings(max_examples=25)
@given(problems(20), st.sampled_from(["printed", "corrected"]), st.integers(1, 40))
def test_every_digit_is_correctly_rounded(constants, bound, digits):
    best = lemmata.gamma(**constants, bound=bound, digits=digits)
    with mpmath.workdps(70):
        names = ("m", "delta", "theta", "t", "C_t", "C_K", "M", "source_norm")
        m, delta, theta, t, C_t, C, M, a = (mpmath.mpmathify(constants[x]) for x in names)
        c0 = m / 4 if bound == "printed" else 8 * m
        v = by_bisection(lambda v: c0 * v**2 - mpmath.log(4 * m / delta) - (C_t / v) ** t)
        g = by_bisection(lambda g: theta * g ** (theta + 2) * a**2 - 64 * M**2 * v * C * (g + C))
        E = g**theta * a**2 + 32 * (M * (g + C) / g) ** 2 * v
        for name, exact in {"v": v, "gamma": g, "E": E}.items():
            assert Decimal(best.decimals[name]) == Context(prec=digits).plus(Decimal(str(exact)))
        lower, upper = best.enclosure
        assert lower * (1 - mpmath.mpf("1e-60")) < g < upper * (1 + mpmath.mpf("1e-60"))
        assert best.exceeds_trivial == (E > M**2)


@settings(max_examples=15)
@given(problems(3))
def test_gamma_solves_equation_5_as_sympy_holds_it(constants):
    best = lemmata.gamma(**constants, digits=40)
    equation = lemmata.paper()["eq-5"].sympy.rhs
    (v_star,) = equation.atoms(lemmata.Root)
    values = {sympy.Symbol(name): sympy.Rational(value) for name, value in constants.items()}
    v = sympy.Float(best.v, 60)

    def changes_sign(expression, variable, root):
        nudged = (root * (1 + side * sympy.Rational(1, 10**35)) for side in (-1, 1))
        below, above = (expression.xreplace({**values, variable: x}).evalf(60) for x in nudged)
        return below < 0 < above

    assert changes_sign(v_star.body, v_star.variable, v)
    gamma = sympy.Float(best.gamma, 60)
    assert changes_sign(equation.xreplace({v_star: v}), sympy.Symbol("gamma"), gamma)


@settings(max_examples=15)
@given(problems(3))
def test_gamma_meets_the_bound_of_lemma_7(constants):
    best = lemmata.gamma(**constants)
    root, bound = lemmata.evaluate(lemmata.paper()["corollary-2.gamma-bound"], constants)
    lower, upper = map(mpmath.mpf, best.bracket)
    assert mpmath.almosteq(root, best.gamma, 1e-14, 0) and mpmath.almosteq(bound, upper, 1e-4, 0)
    assert lower < best.gamma <= bound <= upper


@given(problems(3))
def test_a_scan_of_E_finds_its_least_value_at_gamma(constants):
    best = lemmata.gamma(**constants)
    theta, C, M, a = (float(constants[name]) for name in ("theta", "C_K", "M", "source_norm"))
    grid = np.logspace(-30, 30, 60_001)
    E = grid**theta * a**2 + 32 * (M * (grid + C) / grid) ** 2 * float(best.v)
    assert float(best.E) * (1 - 1e-12) <= E.min() <= float(best.E) * (1 + 1e-5)
    assert abs(np.log(grid[E.argmin()] / float(best.gamma))) < 0.1


@settings(max_examples=15)
@given(problems(3))
def test_the_sharp_minimiser_is_the_one_that_the_repair_proves_least(constants):
    best = lemmata.gamma(**constants, bound="sharp")
    tau = f"sqrt(2*log(4/({constants['delta']}))/{constants['m']})"
    claim = lemmata.paper("cucker-smale-repaired")["bound-B.minimiser"]
    evaluation = lemmata.evaluate(claim, {**constants, "tau": tau, "gamma": 3 * best.gamma})
    sides = [side for comparison in evaluation.comparisons for side in comparison[1:3]]
    assert evaluation.holds and best.v is None
    for value in (best.gamma, best.E):
        assert any(mpmath.almosteq(value, side, 1e-14, 0) for side in sides)


def test_many_digits_extend_few():
    few, many = (lemmata.gamma(**UNIT, digits=n).decimals["gamma"] for n in (50, 20_000))
    assert len(many) == 20_001 and Decimal(few) == Context(prec=50).plus(Decimal(many))


def test_a_number_may_be_given_in_any_form():
    forms = ["0.05", "1/20", "5e-2", 0.05, Fraction(1, 20), Decimal("0.05"), sympy.Rational(1, 20)]
    assert len({lemmata.gamma(**UNIT, delta=form).decimals["gamma"] for form in forms}) == 1


@pytest.mark.parametrize(
    ("name", "value", "wording"),
    [
        ("m", 0, "m >= 1"),
        ("m", "2.5", "a whole number"),
        ("delta", 0, "0 < delta <= 1"),
        ("theta", 1, "0 < theta < 1"),
        ("t", 2, "0 < t < 2"),
        ("C_t", 0, "C_t > 0"),
        ("C_K", "0.5", "C_K >= 1"),
        ("M", "0.99", "M >= 1"),
        ("source_norm", 0, "source_norm > 0"),
        ("source_norm", "1/0", "has no value"),
        ("M", float("nan"), "not a number"),
        ("digits", 0, "from 1 to"),
        ("bound", "best", "must be printed"),
    ],
)
def test_a_value_out_of_range_is_named(name, value, wording):
    with pytest.raises(lemmata.InputError, match=f"^{name}.*{wording}"):
        lemmata.gamma(**{**UNIT, name: value})


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [(fmpq(9996, 1000), 3, "10.0"), (fmpq(1, 8), 2, "0.12"), (fmpq(-1, 3 * 10**9), 2, "-3.3e-10")],
)
def test_decimals(value, digits, text):
    assert decimal(value, digits) == text


def test_a_digit_in_doubt_is_never_printed():
    with pytest.raises(Unknown):
        decimal(arb("1.25 +/- 1e-9"), 2)
