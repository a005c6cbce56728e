"""Each rule: a true case, a false neighbour, a missing side condition and damaged evidence."""

from functools import cache

import pytest

from numerics.terms.tree import INFINITY, ONE, ZERO, Op, Sort, Term, call, function, name, number
from support import AMPLE, claim, proof_of, rules_in, without
from theory.kernel import verdicts
from theory.kernel.context import Context
from theory.kernel.evidence import Instance, Rejected
from theory.kernel.rules import RULES, arrays, axiom, convergent, functionals, gradients, spans
from theory.plain.parser import read_expression, read_statement
from theory.search.budget import Budget
from theory.search.proof.polish import Polisher
from theory.search.proof.prover import QUICK

GAP = "mean((u(w) - at(Y(), w))**2, w, rho()) - mean((u(w) - at(Y(), w))**2, w, z)"
SCHUR = "a**5*(a - b)*(a - c) + b**5*(b - c)*(b - a) + c**5*(c - a)*(c - b)"
CUBE_ROOTS = "(a + b)**(1/3) + (b + c)**(1/3) + (c + a)**(1/3)"

# A claim that needs the rule; a false neighbour; and the claim without a condition that it needs.
CASES = {
    "basics": ("sqrt(x)**2 == x | x >= 0", "sqrt(x)**2 > x | x >= 0", "sqrt(x)**2 == x"),
    "absolute": (
        "x + y <= 2 | abs(x) <= 1; abs(y) <= 1",
        "x + y < 2 | abs(x) <= 1; abs(y) <= 1",
        "x + y <= 2 | abs(x) <= 1",
    ),
    "against_extremum": (
        "t <= max(a, b) | t <= a",
        "t <= min(a, b) | t <= a",
        "t <= max(a, b)",
    ),
    "congruence": (
        "log(sqrt(x)**2 + 1) == log(x + 1) | x > 0",
        "log(sqrt(x)**2 + 1) == log(x + 2) | x > 0",
        "log(sqrt(x)**2 + 1) == log(x + 1) | x > -1",
    ),
    "angle_sum": (
        "tan(x)*cos(x)**2 == sin(2*x)/2 | cos(x) != 0",
        "tan(x)*cos(x)**2 == sin(2*x) | cos(x) != 0",
        "tan(x)*cos(x)**2 == sin(2*x)/2",
    ),
    "negative_base": (
        "(-1)**n == 1 - 2*n + 4*floor(n/2) | | n",
        "(-1)**n == 1 - 2*n | | n",
        "(-1)**n == 1 - 2*n + 4*floor(n/2)",
    ),
    "factorial_step": (
        "factorial(n + 1) == (n + 1)*factorial(n) | n >= 0 | n",
        "factorial(n + 1) == n*factorial(n) | n >= 0 | n",
        "factorial(n + 1) == (n + 1)*factorial(n) | n >= -1 | n",
    ),
    "gamma_step": (
        "Gamma(x + 2) == x*(x + 1)*Gamma(x) | x > 0",
        "Gamma(x + 2) == x*(x + 2)*Gamma(x) | x > 0",
        "Gamma(x + 2) == x*(x + 1)*Gamma(x) | x >= 0",
    ),
    "integer_gap": ("n >= 1 | n > 0 | n", "n >= 2 | n > 0 | n", "n >= 1 | n > 0"),
    "compute": ("exp(1) < x | x > 2.72", "exp(1) < x | x > 2.718", "exp(1) < x"),
    "subdivision": (
        "exp(x) - log(x) > 2.3 | x > 0",
        "exp(x) - log(x) > 2.331 | x > 0",
        "exp(x) - log(x) > 2.3 | x >= 0",
    ),
    "arctangent_sum": (
        "atan(x) + atan(1/3) == pi/4 | x == 1/2",
        "atan(x) + atan(1/3) == pi/3 | x == 1/2",
        "atan(x) + atan(1/3) == pi/4",
    ),
    "binomial_step": (
        "binomial(a + 1, k + 1) == binomial(a, k) + binomial(a, k + 1) | k >= 0 | k",
        "binomial(a + 1, k + 1) == binomial(a, k) - binomial(a, k + 1) | k >= 0 | k",
        "binomial(a + 1, k + 1) == binomial(a, k) + binomial(a, k + 1) | k >= -1 | k",
    ),
    "induction": (
        "factorial(n) >= 2**n | n >= 4 | n",
        "factorial(n) >= 3**n | n >= 4 | n",
        "factorial(n) >= 2**n | n >= 3 | n",
    ),
    "from_limit": (
        "atan(x) + atan(1/x)/2 > pi/4 | x > 0",
        "atan(x) + atan(1/x)/2 > pi/3 | x > 0",
        "atan(x) + atan(1/x)/2 > pi/4 | x != 0",
    ),
    "concave": (
        "sin(x) >= 2*x/pi | 0 <= x <= pi/2",
        "sin(x) > 2*x/pi | 0 <= x <= pi/2",
        "sin(x) >= 2*x/pi | 0 <= x <= pi",
    ),
    "integral_ends": (
        "integral(1/x, x, a, 1) == -log(a) | a > 1",
        "integral(1/x, x, a, 1) == log(a) | a > 1",
        "integral(1/x, x, a, 1) == -log(a) | a != 1",
    ),
    "integral_parts": (
        "integral(abs(x), x, -1, a) == (1 + a**2)/2 | a > 0",
        "integral(abs(x), x, -1, a) == (a**2 - 1)/2 | a > 0",
        "integral(abs(x), x, -1, a) == (1 + a**2)/2 | a > -1",
    ),
    "roots_of_unity": (
        "(tan(pi/11)*tan(2*pi/11)*tan(3*pi/11)*tan(4*pi/11)*tan(5*pi/11))**2 == 11",
        "cos(2*pi/11) + cos(4*pi/11) + cos(6*pi/11) + cos(8*pi/11) + cos(10*pi/11) == 1/2",
        "(cos(pi/5) - cos(2*pi/5) - 1/2)/(cos(pi/5) - cos(2*pi/5) - 1/2) == 1",
    ),
    "special_angle": (
        "cos(n*pi + pi/3) == (-1)**n/2 | | n",
        "cos(n*pi + pi/6) == (-1)**n/2 | | n",
        "sin(n*pi + pi/3) == 1/2 | | n",
    ),
    "power_of_sum": (
        "x**(n + 1) == x*x**n | n >= 0 | n",
        "x**(n + 2) == x*x**n | n >= 0 | n",
        "x**(n + 1) == x*x**n | n >= -1 | n",
    ),
    "power_of_power": (
        "(x**2)**n == x**(2*n) | n >= 0 | n",
        "(x**3)**n == x**(2*n) | n >= 0 | n",
        "(x**2)**n == x**(2*n) | | n",
    ),
    "power_of_product": (
        "(x*y)**n == x**n*y**n | n >= 0 | n",
        "(x*y)**n == x**n*y | n >= 0 | n",
        "(x*y)**n == x**n*y**n | | n",
    ),
    "binomial_factorials": (
        "binomial(n, k) == binomial(n, n - k) | 0 <= k <= n | n k",
        "binomial(n, k) == binomial(n + 1, n - k) | 0 <= k <= n | n k",
        "binomial(n, k) == binomial(n, n - k) | 0 <= k | n k",
    ),
    "linear_combination": (
        "sum(2/k, k, 1, n) == 2*sum(1/k, k, 1, n) | | n",
        "sum(2/k, k, 1, n) == 3*sum(1/k, k, 1, n) | | n",
        "sum(2/k, k, 0, n) == 2*sum(1/k, k, 0, n) | | n",
    ),
    "comparison": (
        "sum(sin(k), k, 1, n) < sum(k, k, 1, n) | n >= 1 | n",
        "sum(sin(k), k, 1, n) > sum(k, k, 1, n) | n >= 1 | n",
        "sum(sin(k), k, 1, n) < sum(k, k, 1, n) | n >= 0 | n",
    ),
    "dominated": (
        "defined(sum(sin(k*x)/2**k, k, 0, oo))",
        "defined(sum(2**k, k, 0, oo))",
        "defined(sum(sin(k/x)/2**k, k, 0, oo))",
    ),
    "proper_integral": (
        "defined(integral(Gamma(t), t, 1, x)) | x > 1",
        "defined(integral(Gamma(t), t, 0, x)) | x > 1",
        "defined(integral(Gamma(t), t, 1, x)) | x > -1",
    ),
    "substitution": (
        "integral(t*cos(t**4), t, -a, a) == 0 | a > 0",
        "integral(t*cos(t**4), t, -a, a) == 1 | a > 0",
        "integral(t, t, -a, 2*a) == 0 | a > 0",
    ),
    "reindexing": (
        "sum(1/k, k, 2, n) == sum(1/k, k, 1, n) - 1 | n >= 1 | n",
        "sum(1/k, k, 2, n) == sum(1/k, k, 1, n) | n >= 1 | n",
        "sum(1/k, k, 2, n) == sum(1/k, k, 1, n) - 1 | n >= 0 | n",
    ),
    "first_term": (
        "sum((k - x)*x**k/factorial(k), k, 0, oo) == 0",
        "sum((k - x)*x**k/factorial(k), k, 0, oo) == x",
        "sum(1/factorial(k), k, -1, oo) == 0",
    ),
    "series_is_limit": (
        "limit(sum(1/2**k, k, 0, n), n, oo) == 2 | | n",
        "limit(sum(1/2**k, k, 1, n), n, oo) == 2 | | n",
        "limit(sum(1/2**k, k, 0, n), n, oo) == 2",
    ),
    "telescoping_series": (
        "sum(1/k - 1/(k + 1), k, n, oo) == 1/n | n >= 1 | n",
        "sum(1/k - 1/(k + 1), k, n, oo) == 1/(n + 1) | n >= 1 | n",
        "sum(1/k - 1/(k + 1), k, n, oo) == 1/n | n != 0 | n",
    ),
    "ratio_test": (
        "limit(r**n, n, oo) == 0 | -1 < r < 1 | n",
        "limit(r**n, n, oo) == 1 | -1 < r < 1 | n",
        "limit(r**n, n, oo) == 0 | -1 <= r < 1 | n",
    ),
    "continuity": (
        "limit(integral(t, t, 0, x), x, 2) == 2",
        "limit(integral(t, t, 0, x), x, 2) == 4",
        "limit(integral(sqrt(t), t, 1, x), x, 0) == -2/3",
    ),
    "local_formula": (
        "diff(sum(r**k, k, 0, oo), r) == 1/(1 - r)**2 | -1 < r < 1",
        "diff(sum(r**k, k, 0, oo), r) == 1/(1 - r) | -1 < r < 1",
        "diff(sum(r**k, k, 0, oo), r) == 1/(1 - r)**2 | r == 2",
    ),
    "combination": (
        "x*y <= 1 | x + y <= 2; x >= 0; y >= 0",
        "x*y < 1 | x + y <= 2; x >= 0; y >= 0",
        "x*y <= 1 | x + y <= 2",
    ),
    "orthant": (
        f"{SCHUR} >= 0 | a >= 0; b >= 0; c >= 0",
        f"{SCHUR} > 0 | a >= 0; b >= 0; c >= 0",
        f"{SCHUR} >= 0 | a >= 0; b >= 0",
    ),
    "radical": (
        "(a*b*c)**(1/3) <= (a + b + c)/3 | a >= 0; b >= 0; c >= 0",
        "(a*b*c)**(1/3) < (a + b + c)/3 | a >= 0; b >= 0; c >= 0",
        "(a*b*c)**(1/3) <= (a + b + c)/3 | a*b*c >= 0",
    ),
    "holder": (
        f"{CUBE_ROOTS} <= (18*(a + b + c))**(1/3) | a > 0; b > 0; c > 0",
        f"{CUBE_ROOTS} <= (17*(a + b + c))**(1/3) | a > 0; b > 0; c > 0",
        f"{CUBE_ROOTS} <= (18*(a + b + c))**(1/3) | a > 0; b > 0",
    ),
    "split_log": (
        "log(x*y) == log(x) + log(y) | x > 0; y > 0",
        "log(x*y) == log(x) - log(y) | x > 0; y > 0",
        "log(x*y) == log(x) + log(y) | x*y > 0",
    ),
    "equal_logs": (
        "(x**a)**b == x**(a*b) | x > 0",
        "(x**a)**b == x**(a + b) | x > 0",
        "(x**a)**b == x**(a*b) | x != 0",
    ),
    "compare_logs": (
        "x**p < y**p | 0 < x < y; p > 0",
        "x**p > y**p | 0 < x < y; p > 0",
        "x**p < y**p | 0 < x < y",
    ),
    "tangent": ("log(x) <= x - 1 | x > 0", "log(x) < x - 1 | x > 0", "log(x) <= x - 1 | x >= 0"),
    "example": (
        "exists(x, a*x == 1) | a != 0",
        "exists(x, a*x**2 == 1) | a != 0",
        "exists(x, a*x == 1)",
    ),
    "root_is_zero": (
        "root(x - a, x, 0, oo) > 0 | a > 0",
        "root(x - a, x, 0, oo) > 1 | a > 0",
        "root(x - a, x, 0, oo) > 0 | a >= 0",
    ),
    "root_is_only_zero": (
        "y == root(x**2 - a, x, -oo, oo) | y**2 == a; root(x**2 - a, x, -oo, oo) < b",
        "y < root(x**2 - a, x, -oo, oo) | y**2 == a; root(x**2 - a, x, -oo, oo) < b",
        "y == root(x**2 - a, x, -oo, oo) | y**2 == a",
    ),
    "root_has_value": (
        "root(x**2 - a, x, 0, oo) > 0 | a > 0",
        "root(x**2 - a, x, -oo, oo) > 0 | a > 0",
        "root(x**2 - a, x, 0, oo) > 0",
    ),
    "chain_rule": (
        "diff(sqrt(x), x) == 1/(2*sqrt(x)) | x > 0",
        "diff(sqrt(x), x) == 1/sqrt(x) | x > 0",
        "diff(sqrt(x), x) == 1/(2*sqrt(x)) | x >= 0",
    ),
    "derivative_is_limit": (
        "diff(x*abs(x), x) == 0 | x == 0",
        "diff(abs(x), x) == 0 | x == 0",
        "diff(x*abs(x), x) == 0",
    ),
    "increasing": (
        "log(1 + x) > x - x**2/2 | x > 0",
        "log(1 + x) > x - x**2/3 | x > 0",
        "log(1 + x) > x - x**2/2 | x >= 0",
    ),
    "nondecreasing": (
        "exp(x) >= 1 + x + x**2/2 | x >= 0",
        "exp(x) >= 1 + x + x**2 | x >= 0",
        "exp(x) >= 1 + x + x**2/2",
    ),
    "crossing": (
        "exists(x, x > 0 and x + exp(x) == a) | a > 1",
        "exists(x, x > 1 and x + exp(x) == a) | a > 1",
        "exists(x, x > 0 and x + exp(x) == a) | a >= 1",
    ),
    "antiderivative": (
        "integral(1/x**2, x, a, 1) == 1/a - 1 | 0 < a < 1",
        "integral(1/x**2, x, a, 1) == 1/a | 0 < a < 1",
        "integral(1/x**2, x, a, 1) == 1/a - 1 | a < 1; a != 0",
    ),
    "sum_has_value": (
        "sum(k, k, 1, n) == 0 | n < 1 | n",
        "sum(k, k, 1, n) == 0 | n <= 1 | n",
        "sum(k, k, 1, n) == 0 | n < 1",
    ),
    "peel": (
        "sum(x**(-k), k, 0, 1) == 1 + 1/x | x > 0",
        "sum(x**(-k), k, 0, 2) == 1 + 1/x | x > 0",
        "sum(x**(-k), k, 0, 1) == 1 + 1/x",
    ),
    "telescope": (
        "sum(k, k, 1, n) == n*(n + 1)/2 | n >= 0 | n",
        "sum(k, k, 1, n) == n*(n - 1)/2 | n >= 0 | n",
        "sum(k, k, 1, n) == n*(n + 1)/2 | | n",
    ),
    "limit_of_leaf": (
        "limit(x, x, 1/a) == 1/a | a > 0",
        "limit(x, x, 1/a) == a | a > 0",
        "limit(x, x, 1/a) == 1/a",
    ),
    "limit_law": (
        "limit(x**a, x, oo) == oo | a > 0",
        "limit(x**a, x, oo) == 0 | a > 0",
        "limit(x**a, x, oo) == oo | a >= 0",
    ),
    "squeeze": (
        "limit(sin(x)/x**a, x, oo) == 0 | a > 0",
        "limit(sin(x)/x**a, x, oo) == 1 | a > 0",
        "limit(sin(x)/x**a, x, oo) == 0 | a >= 0",
    ),
    "hospital": (
        "limit((exp(x) - a)/x, x, 0) == 1 | a == 1",
        "limit((exp(x) - a)/x, x, 0) == 0 | a == 1",
        "limit((exp(x) - a)/x, x, 0) == 1",
    ),
    "limit_along_integers": (
        "limit(log(n)/(a*n), n, oo) == 0 | a > 0 | n",
        "limit(log(n)/(a*n), n, oo) == 1 | a > 0 | n",
        "limit(log(n)/(a*n), n, oo) == 0 | a >= 0 | n",
    ),
    "limit_by_sides": (
        "a == 0 | limit(a*abs(x)/x, x, 0) < 1",
        "a == 1 | limit(a*abs(x)/x, x, 0) < 1",
        "a == 0 | limit(a*abs(x)/x, x, 0, '+') < 1",
    ),
    "limit_is_unique": (
        "limit(a*x, x, oo) != -oo | a > 0",
        "limit(a*x, x, oo) != oo | a > 0",
        "limit(a*x, x, oo) != -oo",
    ),
    "limit_needs_values": (
        "a != 0 | limit(sqrt(x), x, a) >= 0",
        "a != 1 | limit(sqrt(x), x, a) >= 0",
        "a != 0 | limit(sqrt(x), x, a, '+') >= 0",
    ),
    "linearity": (
        "mean(f(w)/c + 1, w, z) == mean(f(w), w, z)/c + 1 | c != 0 | f:variable z:sample",
        "mean(f(w)*f(w), w, z) == mean(f(w), w, z)**2 | c != 0 | f:variable z:sample",
        "mean(f(w)/c + 1, w, z) == mean(f(w), w, z)/c + 1 | | f:variable z:sample",
    ),
    "natural_range": (
        "covering(r, 1) >= 1 | r >= 0",
        "covering(r, 1) > 1 | r >= 0",
        "covering(r, 1) >= 1",
    ),
    "pointwise": (
        "mean(c*f(w), w, z) <= mean(c*abs(f(w)), w, z) | c > 0 | f:variable z:sample",
        "mean(c*f(w), w, z) <= mean(c*abs(f(w)), w, rho()) | c > 0 | f:variable z:sample",
        "mean(c*f(w), w, z) <= mean(c*abs(f(w)), w, z) | | f:variable z:sample",
    ),
    "below_supremum": (
        "f(t) <= b | sup(f(w), w, rho()) <= b | f:variable t:point",
        "f(t) < b | sup(f(w), w, rho()) <= b | f:variable t:point",
        "f(t) <= b | sup(f(w), w, z) <= b | f:variable t:point z:sample",
    ),
    "inclusion": (
        "probability(norm(Y(), z) < a, z, 3) <= probability(norm(Y(), z) < b, z, 3) | a < b",
        "probability(norm(Y(), z) < a, z, 3) <= probability(norm(Y(), z) < b, z, 4) | a < b",
        "probability(norm(Y(), z) < a, z, 3) <= probability(norm(Y(), z) < b, z, 3)",
    ),
    "extensionality": (
        "c*(f/c) == f | c != 0 | f:variable",
        "c*(f/c) == -f | c != 0 | f:variable",
        "c*(f/c) == f | | f:variable",
    ),
    "replacement": (
        "norm_K(u) == norm_K(h) | u == h | u:vector h:vector",
        "norm_K(u) == norm_K(h) | u == 2*h | u:vector h:vector",
        "norm_K(u) == norm_K(h) | norm(u - h, z) == 0 | u:vector h:vector z:sample",
    ),
    "inversion": (
        "apply(A, apply(inverse(A), f)) == f | defined(inverse(A)) | A:operator f:variable",
        "apply(inverse(A), f) == f | defined(inverse(A)) | A:operator f:variable",
        "apply(A, apply(inverse(A), f)) == f | | A:operator f:variable",
    ),
    "below_deviation": (
        f"{GAP} <= deviation(1, z) | norm_K(u) <= 1 | u:vector z:sample",
        f"{GAP} < deviation(1, z) | norm_K(u) <= 1 | u:vector z:sample",
        f"{GAP} <= deviation(1, z) | norm_K(u) <= 2 | u:vector z:sample",
    ),
}


@cache
def found(rule):
    statement = claim(CASES[rule][0]).logic
    proof, polisher = proof_of(statement), Polisher({}, Budget(AMPLE))
    return (
        polisher.without_solver(verdicts.validity(statement), proof)
        if rule in ("combination", "absolute")
        else proof
    )


def test_every_rule_has_a_case():
    groups = arrays, convergent, functionals, gradients
    typed = {rule.__name__ for group in groups for rule in group.RULES}
    typed.add(spans.telescoping_product.__name__)  # see test_calculus
    assert set(CASES) == set(RULES) - typed


@pytest.mark.parametrize("rule", CASES)
def test_the_true_case_is_proved_with_the_rule(rule):
    assert found(rule) is not None and rule in rules_in(found(rule))
    assert verdicts.proved(claim(CASES[rule][0]).logic, found(rule), {}).verdict == "proved"


@pytest.mark.parametrize("rule", CASES)
@pytest.mark.parametrize("variant", [1, 2], ids=["false neighbour", "missing condition"])
def test_a_variant_has_no_proof(rule, variant):
    statement = claim(CASES[rule][variant]).logic
    with pytest.raises(Rejected):
        verdicts.proved(statement, found(rule), {})
    assert proof_of(statement, 1, efforts=[QUICK]) is None


# z3 can do without these two, which only spare it a search.
@pytest.mark.parametrize("rule", sorted(set(CASES) - {"against_extremum", "integer_gap"}))
def test_the_proof_fails_without_the_rule(rule):
    with pytest.raises(Rejected):
        verdicts.proved(claim(CASES[rule][0]).logic, without(rule, found(rule)), {})


def value(text):
    return read_statement(f"0 == {text}").args[1]


@pytest.mark.parametrize(
    ("body", "parts", "limit"),
    [
        ("x + x", ["oo", "-oo"], "oo"),
        ("x + x", ["oo", "-oo"], "0"),
        ("x * x", ["oo", "0"], "oo"),
        ("x * x", ["oo", "0"], "0"),
        ("x * x", ["oo", "-1"], "oo"),
        ("x / x", ["oo", "oo"], "1"),
        ("x / x", ["oo", "oo"], "0"),
        ("x / x", ["0", "0"], "0"),
        ("x / x", ["oo", "-2"], "oo"),
        ("x ** x", ["1", "oo"], "1"),
        ("x ** x", ["oo", "0"], "1"),
        ("x ** x", ["0", "0"], "1"),
        ("x ** 2", ["-oo", "2"], "-oo"),
        ("floor(x)", ["1"], "1"),
        ("sin(x)", ["oo"], "0"),
        ("log(x)", ["-oo"], "-oo"),
        ("exp(x)", ["-oo"], "oo"),
        ("min(x, x)", ["oo", "1"], "oo"),
    ],
)
def test_no_law_settles_an_indeterminate_or_wrong_form(body, parts, limit):
    term = read_expression(f"limit({body}, x, oo)")
    law = axiom(Instance("limit_law", (term, value(limit), *map(value, parts)))).conditions[-1]
    floor = axiom(Instance("compute", (read_statement("floor(1) == 1"),))).formula
    assert Context().assume(floor, law).absurd


x = name("x")


@pytest.mark.parametrize(
    "instance",
    [
        Instance("no_such_rule", ()),
        Instance("tangent", (x,)),
        Instance("integer_gap", (x, ONE)),
        Instance("congruence", (call(Op.EXP, x), call(Op.LOG, x))),
        Instance("increasing", (function(x, call(Op.FLOOR, x)), ZERO, ONE)),
        Instance("crossing", (function(x, call(Op.FLOOR, x) - x), ZERO, ONE, -ONE, ONE)),
        Instance("compute", (read_statement("x > 0"),)),
        Instance("subdivision", (read_statement("x > 0"), x, ZERO, ONE)),
        Instance("subdivision", (read_statement("1/x > -5"), x, number(-1), ONE)),
        Instance("subdivision", (read_statement("x < 10**99"), x, ZERO, INFINITY)),
        Instance("combination", (ONE, read_statement("x != 0"))),
        Instance("compute", (read_statement("exp(log(2)) == 2"),)),
        Instance("sum_has_value", (call(Op.SUM, function(x, x), ONE, INFINITY),)),
        Instance("basics", (call(Op.EXP, Term(Op.BOUND, (), (0, Sort.REAL))),)),
    ],
    ids=lambda instance: instance.rule,
)
def test_a_malformed_instance_is_rejected(instance):
    with pytest.raises(Rejected):
        axiom(instance)
