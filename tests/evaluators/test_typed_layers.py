"""SymPy, mpmath, Arb (through grounding) and the NumPy screen, each against the others."""

from itertools import product

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, fmpq
from hypothesis import assume, given, reject, settings
from typed_terms import COLUMN, NAMES, REAL, SQUARE, TRUTH, typed_cases

import lemmata
from numerics.exact.balls import Point, refined
from numerics.exact.reals import FUNCTIONS
from numerics.precise.evaluator import EVALUATORS, evaluate_formula
from numerics.precise.scope import World
from numerics.terms.failures import NoValue, Unknown
from numerics.terms.operators import OPERATORS
from numerics.terms.sorts import Array
from numerics.terms.tree import (
    Op,
    Sort,
    all_of,
    call,
    dimension_names,
    free_names,
    fresh_name,
    number,
    relation,
    subterms,
)
from support import AMPLE
from theory.claims.readers.points import PointReader
from theory.kernel.evidence import Rejected
from theory.kernel.grounding.points import WEIGHTS, Grounding
from theory.kernel.meaning import holds
from theory.plain.parser import read_statement
from theory.search.instances.screen import Screen
from theory.symbolic.objects import Held, Shaped
from theory.symbolic.to_sympy import to_sympy


def by_mpmath(term, values, weights):
    formula = term if term.sort is TRUTH else relation(Op.EQ, term, term)
    try:
        holds, comparisons = evaluate_formula(formula, values, 15, World(weights))
    except NoValue:
        return None
    if term.sort is TRUTH:
        return [float(holds)]
    value = comparisons[-1].lhs
    return [float(entry) for entry in value] if hasattr(value, "rows") else [float(value)]


def by_balls(entries):
    try:
        values = [refined(lambda e=e: Point().evaluate(e)) for e in entries]
    except NoValue:
        return None
    return [float(value if isinstance(value, bool) else arb(value).mid()) for value in values]


def by_the_screen(term, point):
    """With a parameter for each of the point's real numbers, so that nothing is worked out."""
    values = {}

    def loosened(part):
        if part.op is Op.NUMBER:
            values[x := fresh_name()] = np.array([float(part.value)])
            return x
        return part.with_args(map(loosened, part.args)) if part.op is Op.ARRAY else part

    loose = {
        x: t if x.sort in (Sort.INTEGER, Sort.OUTCOME) else loosened(t) for x, t in point.items()
    }
    margins = [Screen(values, {})(entry).item() for entry in Grounding(loose).entries(term)]
    if np.isnan(margins).any():
        return None
    return [float(margins[0] > 0)] if term.sort is TRUTH else margins


def _in_sympy(part, values):
    """SymPy's own classes do the work. Only names are looked up, and ranges are written out."""
    if isinstance(part, Held) and part.word == "norm2":
        return _in_sympy(part.operands[0], values).norm()
    if isinstance(part, sympy.Symbol | sympy.MatrixSymbol):
        return values[part.name]
    if isinstance(part, Shaped):
        return _in_sympy(part.args[0], values)
    if isinstance(part, Held) and part.declared:
        return values[part.word](*(_in_sympy(arg, values) for arg in part.operands))
    if isinstance(part, sympy.Indexed):
        return values[part.base.name](*(_in_sympy(arg, values) for arg in part.indices))
    if isinstance(part, sympy.core.function.AppliedUndef):
        return values[part.name](_in_sympy(part.args[0], values))
    if isinstance(part, sympy.Sum | sympy.Product):
        body, (k, *ends) = part.args
        first, last = (_in_sympy(end, values) for end in ends)
        terms = [_in_sympy(body, values | {k.name: sympy.S(i)}) for i in range(first, last + 1)]
        assume(terms)  # SymPy's reversed sums are not empty
        return sympy.prod(terms) if isinstance(part, sympy.Product) else sum(terms[1:], terms[0])
    if isinstance(part, sympy.Piecewise):
        chosen = next(value for value, condition in part.args if _in_sympy(condition, values))
        return _in_sympy(chosen, values)
    assume(not isinstance(part, Held))
    result = part.func(*(_in_sympy(arg, values) for arg in part.args)).doit() if part.args else part
    return result.as_explicit() if result.is_Matrix else result


def by_sympy(term, point):
    ground = Grounding(point)

    def exact(entries, own):
        numbers = [to_sympy(entry).doit() for entry in entries]
        return (
            sympy.ImmutableMatrix(*ground.shape(own), numbers)
            if isinstance(own, Array)
            else numbers[0]
        )

    def applied(x):
        def at(*arguments):
            numbers = [list(arg) if arg.is_Matrix else [arg] for arg in arguments]
            assume(all(n.is_Rational for own in numbers for n in own))
            scope = tuple(tuple(number(fmpq(n.p, n.q)) for n in own) for own in numbers)
            return exact(ground.applied(x, scope), x.sort.gives)

        return at

    values = {
        x.label: applied(x) if value.op is Op.FUNCTION else exact(ground.entries(x), x.sort)
        for x, value in point.items()
        if x != WEIGHTS
    }
    result = _in_sympy(to_sympy(term), values)
    if term.sort is TRUTH:
        return [float(bool(result))]
    return [float(entry) for entry in (result if result.is_Matrix else [result])]


def agreed_value(term, values, weights):
    point = {**values, WEIGHTS: call(Op.TUPLE, *weights)}
    try:
        certain, second = by_balls(Grounding(point).entries(term)), by_mpmath(term, values, weights)
        screened = by_the_screen(term, point)
    except (Unknown, Rejected):
        reject()
    expected = None if certain is None else pytest.approx(certain, rel=1e-7, abs=1e-9)
    assert second == expected and screened == expected
    return expected


@settings(max_examples=400)
@given(typed_cases())
def test_arb_mpmath_and_the_screen_agree_on_values_and_on_domains(case):
    term, (values, weights) = case
    agreed_value(term, values, weights)


@pytest.mark.parametrize("op", FUNCTIONS)
def test_the_screen_knows_each_function_of_numbers(op):
    variables = [fresh_name() for _ in range(OPERATORS[op].arity)]
    for numbers in product((-2, fmpq(-1, 2), 0, fmpq(1, 3), 3), repeat=len(variables)):
        if op is Op.BINOMIAL and numbers[0] == -2:  # SciPy has none of a negative integer
            continue
        screen = Screen(
            {x: np.array(float(n)) for x, n in zip(variables, numbers, strict=True)}, {}
        )
        (certain,) = by_balls([call(op, *numbers)]) or [np.nan]
        assert screen(call(op, *variables)) == pytest.approx(certain, nan_ok=True), numbers


# SymPy has no class for these, and only holds them.
_HELD = [Op.MEAN, Op.CONDITIONAL, Op.INDEPENDENT, Op.FORALL, Op.EXISTS, Op.MAXIMUM, Op.SUPREMUM]
_HELD += [Op.FIT, Op.OPERATOR_NORM, Op.SEMIDEFINITE, Op.DEFINITE]


@settings(max_examples=200)
@given(typed_cases((REAL, REAL, COLUMN, SQUARE), without=_HELD))
def test_sympy_agrees_with_all_three(case):
    term, (values, weights) = case
    assume(NAMES["omega"] not in term.names)
    expected = agreed_value(term, values, weights)
    assume(expected is not None)
    assert by_sympy(term, values) == expected


SORTS = {"X": "outcome -> real", "Y": "outcome -> real", "F": "outcome -> truth", "w": "outcome"}
SORTS |= {"A": "matrix(d, d)", "B": "matrix(d, d)", "x": "column(d)", "z": "column(p)"}
SORTS |= {"a": "integer -> real", "g": "column(d) -> real", "n": "integer", "k": "integer"}
SORTS |= {"W": "integer * outcome -> real", "v": "integer -> column(d)"}
VALUES = {"X": [1, 1, 3, 3], "Y": "(0, 2, 0, 2)", "F": [True, False, False, False], "w": 2}
VALUES |= {"A": np.array([[2, 1], [1, 2]]), "B": "[[0, 1], [0, 0]]", "x": [3, 4], "z": (1, 1)}
VALUES |= {"a": "k -> k**2", "g": "(u1, u2) -> u1**2*u2", "n": 3, "problem.weights": ["1/4"] * 4}
VALUES |= {"W": "k -> (k, 1, 0, 0)", "v": "k -> (k, 1)"}
# True statements, which between them hold every operator that has a value at a point.
EXAMPLES = """
    3 < pi < 4 and -n + 2*n/3 <= -1 and n**2 >= 9 and n**(1/2) > 1.7 and n != 2 and n < oo
    exp(n) > 20 and log(n) > 1 and sqrt(n + 1) == abs(-2) and max(n, 1) + min(n, 1) == 4
    floor(n/2) + ceil(n/2) == n and factorial(n) == binomial(4, 2) and not (n == 1 or n == 2)
    0.14 < sin(n) < 0.15 and cos(n) < -0.98 and -0.15 < tan(n) < -0.14 and 1.24 < atan(n) < 1.25
    10.01 < sinh(n) < 10.02 and 10.06 < cosh(n) < 10.07 and 0.995 < tanh(n) < 0.996
    0.33 < asin(1/n) < 0.34 and 1.23 < acos(1/n) < 1.24 and 0.36 < erf(1/n) < 0.37
    2.67 < Gamma(1/n) < 2.68 and Beta(n, 2) == 1/12 and not defined(Gamma(-n))
    0.33 < integral(t**2, t, 0, 1) < 0.34 and 1.73 < root(t**2 - n, t, 0, oo) < 1.74
    sum(a(k), k, 1, n) == 14 and product(a(k), k, 1, n) == 36 and maximum(a(k), k, -4, n) == 16
    1.64 < sum(1/a(k), k, 1, oo) < 1.65 and 3.67 < product(1 + 1/a(k), k, 1, oo) < 3.68
    supremum(a(k), 1 <= k and k <= n, k) == 9 and table(n, 0, 5, 6, 7, 8) == cases(n > 2, 8, 0)
    A@[1, 0] == [2, 1] + zeros(d) and inv(A)@A == eye(d) and A@z == 3*z and transpose(B) != B
    x[2] == 4 and trace(A) == 4 and det(A) == 3 and norm2(x) == 5 and opnorm(B) == 1
    definite(A) and not semidefinite(B) and grad(g, x)[1] == 24 and v(n)[1] == 3
    E(X*Y) == 2 and E_given(X + Y, X)(w) == 4 and independent(X, Y) and P(F) == 1/4 and E(W(n)) == 1
    forall(w, X(w) > 0) and exists(w, Y(w) > 0) and diff(t**2*g(x), t, 1) == 72
""".strip().splitlines()
# The kernel decides these by its rules, and no ball does.
_BY_RULES = {Op.LIMIT, Op.SOME, Op.DIVERGES}


def claim(text, *given):
    return lemmata.Claim("c", text.strip(), given, sorts=SORTS)


def test_the_examples_hold_every_operator():
    parts = subterms(*(claim(text).logic.show for text in EXAMPLES), inside_functions=True)
    assert set(OPERATORS) - {part.op for part in parts} == _BY_RULES
    assert set(Op) - set(EVALUATORS) == {Op.BOUND}


@pytest.mark.parametrize("text", EXAMPLES)
def test_each_operator_has_a_certified_value_and_one_in_mpmath(text):
    show = claim(text).logic.show
    point = PointReader(4).read(free_names(show), dimension_names(show), VALUES)
    formula = Grounding(point | {WEIGHTS: call(Op.TUPLE, *[fmpq(1, 4)] * 4)})(show)
    assert refined(lambda: Point().truth(formula))
    assert lemmata.evaluate(claim(text), VALUES, 12).holds


def test_the_other_operators_are_proved_and_evaluated():
    limit = read_statement("limit(1/t**2, t, 0) == oo and limit(1/t, t, oo) == 0")
    formula = all_of(holds(limit), holds(read_statement("exists(t, t**2 == 4)")))
    assert _BY_RULES <= {part.op for part in subterms(formula, inside_functions=True)}
    assert evaluate_formula(formula, {}, 12)[0]
    assert lemmata.prove(f"{limit} and exists(t, t**2 == 4)", timeout=AMPLE).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("supremum(t*exp(-t), t > 0, t)", "exp(-1)"),
        ("supremum(atan(t), t)", "pi/2"),
        ("supremum(t**2, t > -3 and t < 2, t)", "9"),
        ("supremum(1 - 1/a(k), k >= 1, k)", "1"),
        ("sum((-1)**k/a(k), k, 1, oo)", "-pi**2/12"),
        ("norm2(grad(g, x))", "sqrt(657)"),
    ],
)
def test_mpmath_finds_a_value(text, value):
    assert lemmata.evaluate(claim(f"{text} == {value}"), VALUES, 12).holds


def test_the_sides_of_an_equation_of_arrays_are_matrices():
    lhs, rhs = evaluation = lemmata.evaluate(claim("inv(A)@x == x"), VALUES, 50)
    with mpmath.workdps(60):
        assert mpmath.norm(3 * lhs - mpmath.matrix([2, 5])) < 1e-49
    assert rhs == mpmath.matrix([3, 4]) and not evaluation.holds


@pytest.mark.parametrize(
    "text",
    [
        "E(X*Y) == E(X)*E(Y)",
        "A@B == B@A",
        "P(F and X > 0) == P(F)*P(X > 0)",
        "g(2*x) == 2*g(x)",
        "sum(a(k), k, 1, n)**2 <= sum(a(k)**2, k, 1, n)",
        "E(W(1)*W(2)) == E(W(1))*E(W(2))",
        "norm2(v(n) + v(n + 1)) == norm2(v(n)) + norm2(v(n + 1))",
        "a(n) <= 3; n >= 0; a(0) == 1; forall(k, k < 0 or a(k + 1) == 2*a(k))",
    ],
)
def test_a_witness_can_be_evaluated(text):
    own = claim(*text.split(";"))
    (result,) = lemmata.check([own], timeout=AMPLE)
    assert result.verdict == "refuted" and not lemmata.evaluate(own, result.witness).holds


@pytest.mark.parametrize(
    ("text", "changes", "message"),
    [
        ("A@x == x", {"x": [1, 2, 3]}, "3 values stand where 2"),
        ("A@x == x", {"d": 0}, "d is a dimension"),
        ("A@x == x", {"x": 1}, "no list"),
        ("inv(B) == B", {}, "no inverse"),
        ("E(X) > 0", {"X": [1]}, "each of 4 weights"),
        ("E(X) > 0", {"problem.weights": [1, 1, 1, 1]}, "add up to 1"),
        ("X(w) > 0", {"w": 4}, "outcomes are 0 to 3"),
        ("a(n) > 0", {"a": "k -> y"}, "in terms of k"),
        ("a(n) > 0", {"a": [1, 2]}, "by a formula"),
        ("a(n) > 0", {"n": "1/2"}, "integer"),
        ("a(n) > 0", {"a": "(1, 2, 4, ...) from index 0, by its recursion"}, "cannot settle"),
        ("sum(a(k), k, 1, oo) > 0", {}, "cannot settle"),
        ("supremum(a(k), k) > 0", {}, "no upper bound"),
    ],
)
def test_evaluate_names_what_is_wrong(text, changes, message):
    with pytest.raises(lemmata.InputError, match=message):
        lemmata.evaluate(claim(text), VALUES | changes)
