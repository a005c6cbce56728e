"""End points, zeros and domains, on which the evaluators and the rules must agree."""

import pytest

from numerics.exact.balls import Point, refined
from numerics.exact.reals import NoValue, Unknown
from numerics.precise.evaluator import evaluate_formula
from numerics.terms.tree import ONE, ZERO, Op, call, function, name
from support import claim, verdict
from theory.kernel import verdicts
from theory.kernel.evidence import Instance, Proof, Rejected, Use
from theory.kernel.rules import axiom
from theory.plain.parser import read_statement, read_value

x, y = name("x"), name("y")


@pytest.mark.parametrize(
    ("root", "has_value"),
    [
        ("root(x - 1, x, 1, oo)", False),
        ("root(x**3 - 1, x, 1, oo)", False),
        ("root(1/x - 1, x, 1, oo)", False),
        ("root(x - 1, x, 1, 2)", False),
        ("root(x**3 - 8, x, 1, 2)", False),
        ("root(x, x, 0, oo)", False),
        ("root(x - 1, x, 2, oo)", False),
        ("root(x - 1, x, 0.999, oo)", True),
        ("root(x - 1, x, 0, 1.001)", True),
    ],
)
def test_a_root_lies_strictly_between_its_ends(root, has_value):
    formula = read_statement(f"defined({root})")
    assert refined(lambda: Point().truth(formula)) is has_value
    assert evaluate_formula(formula, {}, 15)[0] is has_value


def test_a_root_at_its_end_is_undefined():
    assert verdict("root(x - 1, x, 1, oo) == 1") == "undefined"
    assert verdict("not defined(root(x**3 - 1, x, 1, oo))") == "proved"


@pytest.mark.parametrize(
    "text",
    [
        "limit(x, x, oo) > 0",
        "limit(x, x, oo) == limit(x, x, oo)",
        "-limit(x, x, oo) == -oo",
        "integral(exp(-x), x, 0, limit(y, y, oo)) == 1",
    ],
)
def test_an_infinite_limit_is_no_number_in_mpmath(text):
    with pytest.raises(NoValue):
        evaluate_formula(read_statement(text), {}, 15)
    assert evaluate_formula(read_statement("limit(-x, x, oo) == -oo"), {}, 15)[0]


def test_mpmath_tells_a_large_integral_from_one_that_diverges():
    assert evaluate_formula(read_statement("integral(10**60*exp(-x), x, 0, oo) == 10**60"), {}, 15)[
        0
    ]
    for parts in ("x, x, 1, oo", "exp(-x), x, -oo, oo", "x, x, -oo, oo", "atan(x), x, oo, -oo"):
        with pytest.raises(Unknown):
            evaluate_formula(read_statement(f"integral({parts}) > 0"), {}, 15)


@pytest.mark.parametrize(
    ("angle", "has_value"), [("pi/2", False), ("-3*pi/2", False), ("pi/2 + 1/10**40", True)]
)
def test_a_tangent_has_no_value_at_its_poles(angle, has_value):
    formula = read_statement(f"defined(tan({angle}))")
    assert evaluate_formula(formula, {}, 15)[0] is has_value
    assert verdict(f"defined(tan({angle}))") == ("proved" if has_value else "refuted")


@pytest.mark.parametrize("text", ["sin(pi) == 0", "sin(-pi) == 0", "not defined(1/cos(-pi/2))"])
def test_mpmath_finds_the_zeros_of_a_wave_on_both_sides(text):
    assert evaluate_formula(read_statement(text), {}, 15)[0]


def test_a_derivative_needs_its_point_to_have_values_all_round():
    """The inner derivative is 0 for x >= 0, and has no value for x < 0."""
    inner = call(Op.DIFF, function(y, ONE), call(Op.SQRT, x))
    outer = call(Op.DIFF, function(x, inner), ZERO)
    with pytest.raises(Unknown):
        Point().value(outer)
    *_, smooth = axiom(Instance("chain_rule", (outer,))).conditions
    assert call(Op.GT, 0, 0) in smooth.args


def test_a_constant_curve_gives_its_argument_no_value():
    assert verdict("not defined(phi(1/0)) | | phi:curve") == "proved"
    lemma = claim("x != 0 | phi(1/x) == 1 | phi:curve").logic
    use = Use("lemma", ((lemma.names[0], read_value("s -> 1")), (x, ZERO)))
    with pytest.raises(Rejected, match="does not follow"):
        verdicts.proved(claim("0 == 1").logic, Proof((use,), "nonlinear"), {"lemma": lemma})


def test_a_curve_has_no_infinite_value():
    lemma = claim("defined(phi(x)) | phi(x) <= oo | phi:curve").logic
    use = Use("lemma", ((lemma.names[0], read_value("s -> limit(y, y, oo)")), (x, ZERO)))
    goal = claim("defined(limit(y, y, oo)) | limit(y, y, oo) == oo").logic
    with pytest.raises(Rejected, match="does not follow"):
        verdicts.proved(goal, Proof((use,), "nonlinear"), {"lemma": lemma})


def test_a_curve_has_no_value_at_an_infinite_limit():
    lemma = claim("not defined(phi(limit(y, y, oo)) == oo) | | phi:curve").logic
    use = Use("lemma", ((lemma.names[0], read_value("s -> s")),))
    goal = claim("0 == 1 | limit(y, y, oo) == oo").logic
    with pytest.raises(Rejected, match="does not follow"):
        verdicts.proved(goal, Proof((use,), "nonlinear"), {"lemma": lemma})
