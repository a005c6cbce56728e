"""SymPy, mpmath, Arb and the kernel's rules, each against the others on random terms."""

from random import Random

import mpmath
import pytest
import sympy
from flint import arb
from hypothesis import assume, given, reject, settings
from rule_instances import Draw
from strategies import NAMES, SMOOTH, points, terms

import lemmata
from numerics.exact.balls import Point, refined
from numerics.exact.reals import NoValue, Unknown
from numerics.precise.evaluator import evaluate_formula
from numerics.terms.tree import ZERO, Op, call, eq, function, le, number, substitute, subterms
from theory.kernel.meaning import has_value
from theory.plain.parser import read_expression
from theory.symbolic.to_sympy import to_sympy

x = NAMES[0]


def certified(term, point):
    """A ball of moderate size, or None where there is no value."""
    try:
        parts = refined(lambda: [arb(Point(point).value(t)) for t in subterms(term)])
    except NoValue:
        return None
    except Unknown:
        reject()
    assume(all(abs(part) < 10**12 for part in parts))
    return parts[-1]


def in_mpmath(term, point):
    values = {name: number(value) for name, value in point.items()}
    return evaluate_formula(eq(term, ZERO), values, 30)[1][0].lhs


def close(a, b):
    return abs(arb(a) - arb(b)) < (abs(arb(b)) + 1) / 10**20


@settings(max_examples=300)
@given(terms(), points)
def test_arb_and_mpmath_agree_on_values_and_on_domains(term, point):
    ball = certified(term, point)
    if ball is None:
        with pytest.raises(NoValue):
            in_mpmath(term, point)
    else:
        assert close(in_mpmath(term, point), ball)


@settings(max_examples=300)
@given(terms(), points)
def test_the_kernel_knows_where_a_term_has_a_value(term, point):
    expected = certified(term, point) is not None
    try:
        assert Point(point).truth(has_value(term)) == expected
    except Unknown:
        reject()


@settings(max_examples=120)
@given(terms(SMOOTH, ()), points)
def test_three_derivatives_agree(term, point):
    slope = call(Op.DIFF, function(x, term), x)
    ball = certified(slope, point)
    assume(ball is not None and x in term.names)
    values = {to_sympy(name): to_sympy(number(value)) for name, value in point.items()}
    symbolic = sympy.diff(to_sympy(term).doit(), to_sympy(x)).subs(values).evalf(40)
    assume(symbolic.is_real)
    numerical = in_mpmath(slope, point)
    assert close(numerical, ball) and close(numerical, str(symbolic))


@settings(max_examples=300)
@given(terms(), points)
def test_printing_and_reading_keep_the_meaning(term, point):
    again = read_expression(str(term))
    assert str(again) == str(read_expression(str(again)))
    before, after = certified(term, point), certified(again, point)
    assert after is None if before is None else before.overlaps(after)


@pytest.mark.parametrize("digits", [5, 50, 1000])
def test_evaluate_gives_any_precision(digits):
    claim = lemmata.Claim("c", "root(y**2 - x, y, 0, oo) <= exp(x)")
    lhs, rhs = evaluation = lemmata.evaluate(claim, {"x": 2}, digits)
    with mpmath.workdps(digits + 10):
        assert abs(lhs - mpmath.sqrt(2)) + abs(rhs - mpmath.exp(2)) < mpmath.mpf(10) ** -digits
    assert evaluation.holds


def test_evaluate_survives_cancellation():
    lhs, _ = lemmata.evaluate(lemmata.Claim("c", "exp(x) - 1 - x >= 0"), {"x": "1e-100"}, 15)
    assert mpmath.almosteq(lhs, mpmath.mpf("5e-201"), 1e-14, 0)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("1 + x > 1", True),
        ("1 + x <= 1", False),
        ("exp(x) == 1 + x", False),
        ("exp(x) > 1 + x", True),
        ("sin(1 + x)**2 + cos(1 + x)**2 == 1", True),
        ("exp(10**9 + x) < exp(10**9)*exp(x)", False),
    ],
)
def test_sides_are_compared_beyond_the_digits_that_are_shown(text, holds):
    assert lemmata.evaluate(lemmata.Claim("c", text), {"x": "1e-50"}, 15).holds is holds


@pytest.mark.parametrize(
    ("body", "point", "slope"),
    [("x**3", 0, 0), ("x*abs(x)", 0, 0), ("10**40*(x**3 - 6*x)", "sqrt(2)", 0), ("5*x", "1/3", 5)],
)
def test_a_numerical_derivative_may_be_exact(body, point, slope):
    lhs, _ = lemmata.evaluate(lemmata.Claim("c", f"diff({body}, x) == 0"), {"x": point})
    assert mpmath.almosteq(lhs, slope, 1e-14, 0)


@pytest.mark.parametrize("body", ["abs(x)", "floor(x)", "sqrt(abs(x))", "sqrt(x)"])
def test_a_corner_has_no_numerical_derivative(body):
    with pytest.raises(lemmata.InputError, match="has no value"):
        lemmata.evaluate(lemmata.Claim("c", f"diff({body}, x) == 0"), {"x": 0})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"x": 0, "n": 1}, "has no value"),
        ({"x": 1}, "no value is given for n"),
        ({"x": 1, "n": "1/2"}, "n is an integer"),
        ({"x": "y", "n": 1}, "not a number"),
    ],
)
def test_evaluate_names_what_is_wrong(values, message):
    with pytest.raises(lemmata.InputError, match=message):
        lemmata.evaluate(lemmata.Claim("c", "log(x) < n", integers="n"), values)


@pytest.mark.parametrize(
    "text", ["limit((1 - 1/n)**n, n, oo) == exp(-1)", "limit(sqrt(x + 0.0001), x, 0) == 0.01"]
)
def test_a_numerical_limit_survives_rounding_and_a_nearby_edge(text):
    assert lemmata.evaluate(lemmata.Claim("limit", text), {}, 20).holds


ON_A_PROBLEM = [
    *("at($F, p)", "inner($F, $F, $M)", "norm($F, $M)", "inner_K($U, $U)", "norm_K($U)"),
    *("norm_HS(outer($U) - mean(outer(section(w)), w, $M))", "mean($B, w, $M)", "sup($B, w, $M)"),
    *("operator_norm(inverse(x*Id() + L(z)), z)", "operator_norm(A - L(rho()), rho())"),
    *("spectral_sum(sqrt(t), t, $F, $M)", "spectral_sum(1/t, t, $F, $M)", "at(f_rho(), p)"),
    *("probability($E, z, n)", "expectation(norm($F, z)**2, z, 2)"),
    *("covering(x, y)", "deviation(x, z)"),
]


@pytest.mark.parametrize("template", ON_A_PROBLEM)
def test_arb_and_mpmath_agree_on_a_finite_problem(template):
    draw, compared = Draw(Random(template)), 0
    for _ in range(25):
        draw.new_point()
        term, values = substitute(draw.form(template), draw.point), draw.problem()
        claim = lemmata.Claim("c", le(term, 1000), sorts={u.label: u.sort for u in term.names})
        try:
            ball = arb(draw.problem_judge(values).evaluate(term))
        except NoValue:
            with pytest.raises(lemmata.InputError, match="has no value"):
                lemmata.evaluate(claim, values, 10)
            continue
        except Unknown:
            continue
        if ball.rad() < 1e-9 or "covering" not in template:  # which mpmath only knows of a segment
            assert ball.overlaps(arb(lemmata.evaluate(claim, values, 10).lhs) + arb(0, 1e-8)), term
            compared += 1
    assert compared >= 3
