"""The minimum of a user's own bound, against known answers, mpmath and dense samples."""

import json
import os
import random

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, ctx, fmpq

from lemmata import InputError, Uncertified, minimize
from numerics.exact import logarithms
from numerics.regularization.minima import search
from support import run

BOUND = "g**(3/2) + log(20)/(1000*sqrt(g)) + 1/(10**6*g)"
RANDOM_FORMULAS = int(os.environ.get("LEMMATA_MINIMA", "40"))


def found_for(case):
    formula, lower, upper = [*case.split("|"), None, None][:3]
    return minimize(formula, "x", lower, upper, digits=6)


@pytest.mark.parametrize(
    ("case", "kind", "argmins", "infimum"),
    [
        ("x + 1/x", "interior", "1.00000", "2.00000"),
        ("x**x", "interior", "0.367879", "0.692201"),
        ("sin(x)/x", "interior", "4.49341", "-0.217234"),
        ("x/log(x)|1", "interior", "2.71828", "2.71828"),
        ("max(x, 2/x)", "interior", "1.41421", "1.41421"),
        ("sqrt(abs(x - 1))", "interior", "1.00000", "0"),
        ("x**4 - 4*x**3 + 6*x**2 - 4*x + 1", "interior", "1.00000", "0"),
        ("1 + exp(-x)*(x - 3)**2", "interior", "3.00000", "1.00000"),
        ("x**2 - 1000*exp(-10**12*(x - 7)**2)", "interior", "7.00000", "-951.000"),
        ("x**4 - 2*x**2 - x/10**50|-oo", "interior", "1.00000", "-1.00000"),
        ("x**(1/1000) + 10**6*x**(-1/1000)", "interior", "1.00000e3000", "2000.00"),
        ("x*log(x) + (1 - x)*log(1 - x)|0|1", "interior", "0.500000", "-0.693147"),
        ("x**2|1|2", "end", "1.00000", "1.00000"),
        ("sqrt(x)|0", "end", "0", "0"),
        ("x**3 - x|-2|1", "end", "-2.00000", "-6.00000"),
        ("x**4 - 2*x**2|-oo", "tied", "-1.00000 1.00000", "-1.00000"),
        ("x*(1 - x)|0|1", "tied", "0 1.00000", "0"),
        ("x", "not-attained", "", "0"),
        ("x**2 - x**3 + x**4", "not-attained", "", "0"),
        ("max(4, sin(1/x)) + x", "not-attained", "", "4.00000"),
        ("-atan(x)", "not-attained", "", "-1.57080"),
        ("(exp(x) - 1 - x)/x**2", "not-attained", "", "0.500000"),
        ("(x**2 - 1)**2/(x - 1)**2*(x - 1)**2", "not-attained", "", "0"),
        ("log(x)", "unbounded", "", "None"),
        ("-x - 1/x", "unbounded", "", "None"),
        ("1/(x - 1)", "unbounded", "", "None"),
        ("x**2 - x**3/10**100 + 1/x", "unbounded", "", "None"),
    ],
)
def test_known_answers(case, kind, argmins, infimum):
    found = found_for(case)
    assert (found.kind, str(found.infimum), found.doubts) == (kind, infimum, ())
    assert list(map(str, found.argmins)) == argmins.split()
    assert (found.minimum is None) == (not argmins)


def test_a_level_stretch_is_a_tie():
    found = found_for("max(2, x**2)")
    assert found.kind == "tied" and "throughout" in found.message and not found.doubts
    assert float(found.argmin) ** 2 <= 2 == float(found.minimum)


@pytest.mark.parametrize(
    ("case", "kind", "doubt"),
    [
        ("(x**2 - 2)**2 + 1|-oo", "tied", "that they are equal is not certified"),
        ("abs(x - pi)", "interior", "that it is 0 is not certified"),
        ("cos(x)|0|pi", "end", "exactly pi"),
    ],
)
def test_what_balls_cannot_show_is_said(case, kind, doubt):
    found = found_for(case)
    assert found.kind == kind and doubt in found.doubts[0]


@pytest.mark.parametrize("formula", ["sin(x)", "(x - pi)**4", "floor(x) + 1/x"])
def test_no_answer_without_a_certificate(formula, monkeypatch):
    monkeypatch.setattr(search, "_MOST_PIECES", 600)
    with pytest.raises(Uncertified, match="cannot certify"):
        minimize(formula, "x")


def test_many_digits_agree_with_mpmath():
    found = minimize(BOUND, "g", digits=3000)
    with mpmath.workdps(3020):
        c = mpmath.log(20) / 1000
        w = mpmath.findroot(lambda w: 3 * w**5 - c * w - mpmath.mpf(2) / 10**6, 0.178, "newton")
        assert found.argmin.decimal == mpmath.nstr(w**2, 3000, strip_zeros=False)
        lower, upper = found.minimum.enclosure
        assert lower <= w**3 + c / w + 1 / (10**6 * w**2) <= upper


@pytest.mark.parametrize("x", ["20", "1/8", "3125/2", "1"])
def test_the_logarithm_of_a_decimal(x):
    with ctx.workprec(70_000):
        assert abs(logarithms.log(fmpq(x)) - arb(fmpq(x)).log()) < arb(2) ** -69_990


def random_formula(choices, depth):
    if depth == 0:
        return choices.choice(["x", "x", "(x - 1)", "(1/x)", "(3*x)", "2", "(1/3)", "sqrt(x)"])
    shapes = "A + B;A + B;A - B;A*B;A/(1 + (B)**2);(A)**2;(A)**3;exp(-(A)**2);sin(A);atan(A)"
    shapes += ";log(1 + (A)**2);abs(A);max(A, B);min(A, B)"
    parts = {letter: random_formula(choices, depth - 1) for letter in "AB"}
    return f"({choices.choice(shapes.split(';')).translate(str.maketrans(parts))})"


def test_no_sample_is_below_a_certified_infimum(monkeypatch):
    monkeypatch.setattr(search, "_MOST_PIECES", 300)
    names = {**vars(np), "max": np.maximum, "min": np.minimum, "atan": np.arctan}
    answered = 0
    for seed in range(RANDOM_FORMULAS):
        choices = random.Random(seed)
        formula = f"{random_formula(choices, choices.randint(1, 3))} + x/{choices.choice('159')}"
        ends = choices.choice([(None, None), ("1/4", 3), (1, 20)])
        try:
            found = minimize(formula, "x", *ends, digits=15)
        except Uncertified:
            continue
        answered += 1
        low, high = (1e-6, 1e6) if ends[0] is None else (float(fmpq(ends[0])), ends[1])
        least = eval(formula, names | {"x": np.geomspace(low, high, 20_000)}).min()
        if found.kind == "unbounded":
            assert ends[0] is None and least < 0, formula
            continue
        assert float(found.infimum) <= least + 1e-9 * (1 + abs(least)), formula
        for argmin in found.argmins:
            there = eval(formula, names | {"x": float(argmin)})
            assert there == pytest.approx(float(found.minimum), abs=1e-7), formula
    assert answered >= 0.7 * RANDOM_FORMULAS


def test_latex_sympy_and_values_for_names():
    g = sympy.Symbol("g", positive=True)
    answers = (
        minimize("g + 2/g", "g"),
        minimize(r"$\gamma + \frac{\sigma}{\gamma}$", r"\gamma", let={r"\sigma": 2}),
        minimize(g + 2 / g, g),
    )
    assert {found.argmin.decimal for found in answers} == {"1.41421356237309504880168872421"}


@pytest.mark.parametrize(
    ("formula", "orders"),
    [
        ("g + 1/(n*g)", ("n**(-1/2)", "n**(-1/2)")),
        ("g**(3/2) + log(20)/sqrt(n*g) + 1/(n*g)", ("n**(-1/4)", "n**(-3/8)")),
        ("g + g**2 + 3/((n + 1)*g**2) + 1/n**(1/3)", ("n**(-1/3)", "n**(-1/3)")),
        ("g/n + (1 + 1/g)**2", ("sqrt(n)", "1")),
        ("g + log(n)/(n*g) + 1/(n*g)**2", ("n**(-1/2)*sqrt(log(n))",) * 2),
    ],
)
def test_a_rate_is_what_the_certified_minima_tend_to(formula, orders):
    rate, n = minimize(formula, "g"), 10**60
    assert (str(rate.argmin_order), str(rate.minimum_order)) == orders
    found = minimize(formula, "g", let={"n": n})
    for predicted, true in ((rate.argmin, found.argmin), (rate.minimum, found.minimum)):
        assert float(sympy.sympify(str(predicted)).subs("n", n)) / float(true) == pytest.approx(1)


def test_two_powers_have_an_exact_formula_and_three_that_balance_only_an_order():
    rate = minimize("g**theta + log(1/delta)/(n*g)", "g")
    assert rate.is_exact and str(rate.assumes[-1]) == "log(1/delta) > 0"
    values = {"theta": 0.3, "delta": 0.1, "n": 50}
    found = minimize("g**theta + log(1/delta)/(n*g)", "g", let=values)
    assert float(sympy.sympify(str(rate.minimum)).subs(values)) == pytest.approx(
        float(found.minimum)
    )
    rate = minimize("g + 1/(n*g) + 1/(n**(3/2)*g**2)", "g")
    assert rate.argmin is None and str(rate.argmin_order) == "n**(-1/2)"


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("y + 1/y", {}, "x is not in the formula, whose names are y"),
        ("x > 1", {}, "a statement stands"),
        ("x + 1/0", {}, "1/0 has no value"),
        ("x*log(x) + (1 - x)*log(1 - x)", {}, "give a narrower range"),
        ("x", {"lower": 2, "upper": 1}, "is empty"),
        ("x", {"digits": 0}, "digits must be"),
        ("x + 1/2x", {"latex": True}, "more than one reading"),
        ("x - n/x", {}, "positive coefficients"),
        ("x + n*x**2", {}, "a positive and a negative power"),
        ("x + exp(-n*x)", {}, "sum of powers"),
        ("x**(1 - a) + 1/x", {}, "sign of 1 - a"),
        ("a*x + b/x + 1/x**2", {}, "which of a, b is large"),
        ("x + 10**10**10/(n*x)", {}, "cannot give a rate"),
        ("x + n/x", {"upper": 1}, "give n a value"),
    ],
)
def test_bad_input(formula, options, cause):
    with pytest.raises(InputError, match=cause):
        minimize(formula, "x", **options)


def test_the_command():
    arguments = ["-x+c*x^2", "--over", "x", "--from", "-oo", "--let", "c=2", "--digits", 3]
    document = json.loads(run("minimize", *arguments, "--json").stdout)
    assert (document["argmin"], document["minimum"]) == ("0.250", "-0.125")
    document = json.loads(run("minimize", "exp(-x)", "--over", "x", "--json").stdout)
    assert (document["kind"], document["argmin"]) == ("not-attained", None)
    done = run("minimize", "(x - pi)**4", "--over", "x")
    assert (done.returncode, done.stdout) == (2, "") and "cannot certify" in done.stderr
