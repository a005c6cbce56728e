"""Claims about arrays, functions and random quantities, from SymPy and back."""

import pickle

import pytest
import sympy as sp
from typed_examples import EXAMPLES, example

from lemmata import Claim, Exists, Forall, InputError
from lemmata import symbolic as ls

d, n, k, t = sp.symbols("d n k t", integer=True)
c, s = sp.symbols("c s")
A, B = (sp.MatrixSymbol(label, d, d) for label in "AB")
x, y, v = (sp.MatrixSymbol(label, d, 1) for label in "xyv")
z, M = sp.MatrixSymbol("z", n, 1), sp.MatrixSymbol("M", n, d)
a, f, g = sp.IndexedBase("a"), ls.declare("f", "column(d) -> real"), sp.Function("g")
X, Y = ls.declare("X Y", "outcome -> real")
V, G = ls.declare("V", "outcome -> column(d)"), ls.declare("G", "outcome -> truth")
Z, b = ls.declare("Z", "integer * outcome -> real"), ls.declare("b", "integer -> column(d)")
w, i = ls.declare("w", "outcome"), sp.Idx("i", (1, n))

MEANINGS = {
    "transpose(A @ B) == transpose(B) @ transpose(A)": sp.Eq(
        sp.Transpose(A * B), B.T * A.T, evaluate=False
    ),
    "trace(inv(A)) > det(c*eye(d))": sp.Trace(A.I) > sp.Determinant(c * sp.Identity(d)),
    "transpose(x) @ A @ x >= 0": sp.Trace(x.T * A * x) >= 0,
    "(transpose(x) @ y)*x == zeros(d)": sp.Eq(
        sp.MatMul(x.T, y, x), sp.ZeroMatrix(d, 1), evaluate=False
    ),
    "A @ A == inv(B) @ inv(B)": sp.Eq(A**2, B**-2),
    "A @ inv(A) == eye(d)": sp.Eq(A * ls.inv(A), sp.Identity(d)),
    "M @ fit(z, d) == z": sp.Eq(M * z, z),
    "A[1, k + 1] > x[k]": A[0, k] > x[k - 1, 0],
    "norm2([[1, c], [0, 1]]) > opnorm(-A)": ls.norm2(sp.Matrix([[1, c], [0, 1]])) > ls.opnorm(-A),
    "transpose(x) @ y <= norm1(x)*norm_oo(y)": ls.inner(x, y) <= ls.norm1(x) * ls.norm_oo(y),
    "sum(a(k), k, 1, n) > product(a(i), i, 1, n)": sp.Sum(a[k], (k, 1, n)) > sp.Product(a[i], i),
    "A @ sum(b(k), k, 1, n) == b(t)": sp.Eq(A * ls.matrix_sum(b(k), k, 1, n), b(t)),
    "cases(c > 0, g(c), 0) > indicator(k == n)": (
        sp.Piecewise((g(c), c > 0), (0, True)) > sp.KroneckerDelta(k, n)
    ),
    "diff(g, c) > diff(g, 2*c)": g(c).diff(c) > g(c).diff(c).subs(c, 2 * c),
    "f(y) > transpose(grad(f, x)) @ y": f(y) > ls.inner(ls.grad(f, x), y),
    "grad(norm2(x)**2, x) == 2*x": sp.Eq(ls.grad(ls.norm2(x) ** 2, x), 2 * x),
    "convex(g)": ls.convex(g),
    "smooth(v -> norm2(v)**2, 2)": ls.smooth(sp.Lambda(v, ls.norm2(v) ** 2), 2),
    "forall(v, exists(y, f(y) < f(v)))": Forall(v, Exists(y, f(y) < f(v))),
    "minimum(a(k), k, 1, n) > supremum(g(s), s > 0, s)": (
        ls.minimum(a[k], k, 1, n) > ls.supremum(g(s), s > 0, s)
    ),
    "Var(X) == E(X*Y)": sp.Eq(ls.Var(X), ls.E(X * Y)),
    "P(not G) > Cov(X, Z(k))": ls.P(~G) > ls.Cov(X, Z[k]),
    "semidefinite(Var(A @ V))": ls.semidefinite(ls.Var(A * V)),
    "surely(E_given(X, Y) > 0)": ls.surely(ls.E_given(X, Y) > 0),
    "E_given(X, Y)(w) > X(w)": ls.E_given(X, Y)(w) > X(w),
    "independent(X, Y, G)": ls.independent(X, Y, G),
}


@pytest.mark.parametrize("text", MEANINGS)
def test_a_sympy_object_means_what_the_text_does(text):
    claim = Claim("c", MEANINGS[text])
    assert claim.logic.show == example(text).logic.show
    assert claim.statement.endswith(f": {text}")


@pytest.mark.parametrize("text", EXAMPLES)
def test_a_claim_goes_to_sympy_and_comes_back(text):
    claim = example(text)
    again = Claim("c", claim.sympy)
    assert again.show.names == claim.show.names
    assert str(again.sympy) and sp.latex(again.sympy)


def test_assumptions_are_hypotheses():
    m = sp.Symbol("m", positive=True)
    p, u = sp.IndexedBase("p", positive=True), sp.MatrixSymbol("u", m, 1)
    assert Claim("c", p[1] > ls.norm2(u)).statement == (
        "given m integer; u column(m); p integer -> real; i integer; "
        "m > 0; forall(i, p(i) > 0): p(1) > norm2(u)"
    )


def test_text_may_use_the_names_that_sympy_declares():
    assert Claim("c", "f(x) > a(1)", [f(x) > a[0]]).logic.show == example("f(x) > a(1)").show


@pytest.mark.parametrize(
    "text",
    [
        "A @ inv(A) == eye(d)",
        "inv(inv(A)) == A",
        "x[0] > [1, 2][3]",
        "sum(c*cases(1/c > 0, 1, 1), k, 1, n) > 0",
        "c == 0 or a(1)/c > 0 or 0*a(2) > 1",
    ],
)
def test_no_domain_is_lost_on_the_way_to_sympy(text):
    assert Claim("c", example(text).sympy).show == example(text).show


@pytest.mark.parametrize(
    ("show", "cause"),
    [
        (sp.Piecewise((s, c > 0)) > 0, "must end with"),
        (A[-1, 0] > 0, "counts from the end"),
        (x[0, k] > 0, "can only be 0"),
        (a[i] > 0, "state its range"),
        (a[c] > 0, "declare c as integer"),
        (sp.IndexedBase("a", shape=(n,))[0] > 0, "has a shape"),
        (a[0] > a[0, 0], "declared as both"),
        (g(c) > sp.Function("g", positive=True)(c), "both called g"),
        (sp.Function("g", even=True)(c) > 0, "assumption that lemmata cannot use"),
        (ls.norm2(sp.MatrixSymbol("u", d + 1, 1)) > 0, "a dimension is"),
        (ls.norm2(sp.HadamardProduct(A, B)) > 0, "cannot read"),
        (ls.norm2(x * y) > 0, "cannot take"),
        (ls.norm2(A) > sp.Symbol("A"), "takes numbers|cannot take"),
        (ls.norm2(A) > ls.norm2(sp.MatrixSymbol("A", 1, 1)), "both"),
        (sp.Ge(A, B, evaluate=False), "no order"),
        (X > 0, "X is random"),
        (ls.convex(g(c)), "takes a function"),
        (ls.smooth(g), "does not take"),
        (ls.E(X)(w) > 0, "does not take"),
    ],
    ids=str,
)
def test_what_cannot_be_meant_is_refused(show, cause):
    with pytest.raises(InputError, match=cause):
        Claim("c", show)


def test_our_objects_behave_as_sympys_do():
    mean = ls.E(c * X) + ls.norm2(A * b(k))
    assert str(mean.subs({c: 2, k: 1})) == "E(2*X) + norm2(A*b(1))"
    assert mean.doit() == mean == pickle.loads(pickle.dumps(mean))


def test_an_assumption_counts_even_where_sympy_would_cancel_its_symbol():
    p = sp.Symbol("p", positive=True)
    quotient = sp.Mul(p, 1 / p, evaluate=False)
    assert (
        str(Claim("c", sp.Ge(sp.Sum(quotient, (k, 1, 2)), 0, evaluate=False)).given) == "(p > 0,)"
    )
