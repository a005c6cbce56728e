"""Formulas that between them have every operator and every notion, as lemmata prints them."""

from lemmata import Claim
from numerics.terms.operators import OPERATORS
from numerics.terms.plain_text import OPERATOR_WORDS
from theory.plain.declarations import read_type

SORTS = {
    **dict.fromkeys("dnkt", "integer"),
    **dict.fromkeys("xyv", "column(d)"),
    **dict.fromkeys("AB", "matrix(d, d)"),
    **dict.fromkeys("XY", "outcome -> real"),
    "z": "column(n)",
    "r": "row(d)",
    "M": "matrix(n, d)",
    "a": "integer -> real",
    "b": "integer -> column(d)",
    "f": "column(d) -> real",
    "g": "real -> real",
    "h": "real * real -> real",
    "V": "outcome -> column(d)",
    "Z": "integer * outcome -> real",
    "G": "outcome -> truth",
    "w": "outcome",
}
TYPES = {label: read_type(text) for label, text in SORTS.items()}

EXAMPLES = [
    "transpose(x) @ A @ y <= opnorm(A)*norm2(x)*norm2(y)",
    "A @ (B @ x) - (2*A) @ x/3 == c*(x + y)",
    "x @ transpose(y) == -transpose(inv(A))",
    "r @ x == trace(x @ r)",
    "det(A @ B)**2 > A[1, k + 1]*(A @ x)[d]*b(t)[1]",
    "semidefinite(A - c*eye(d)) or definite(transpose(M) @ M) or symmetric(B)",
    "M @ fit(z, d) == zeros(n) and not M == zeros(n, d) and fit(r, n) == row(zeros(n))",
    "[[0, 1], [c, -1/2]] @ [1, 0] == transpose(row([0, c]))",
    "norm_oo(x) <= norm_p(x, p) <= norm1(x) + norm_by(x - y, A)",
    "a(t + 1) - a(t) <= h(c, a(0))**2",
    "b(t + 1) == b(t) - c*grad(f, b(t))",
    "grad(norm2(A @ x)**2, x) == grad(f(2*v), v, x + y)",
    "diff(g, c + 1) == diff(h(c, 1), c)",
    "sum(b(i), i, 1, n) == product(1 + a(i), i, 1, n)*x",
    "minimum(a(i), i, 1, n) <= maximum(a(i) + 1, i, 1, n)",
    "infimum(g(s), 0 < s < 1, s) <= supremum(f(v), norm2(v) <= 1, v) + supremum(g(s), s)",
    "cases(c > 0, c, -c) >= indicator(c > 1) + table(k, 0, 1, 2)",
    "forall(k, k < 1 or a(k) >= 0) and exists(v, f(v) < f(x))",
    "convex(f) and strongly_convex(f, mu) and smooth(f, L) and lipschitz(g, 1)",
    "differentiable(g) and convex(v -> norm2(v)**2 + f(v))",
    "E(X*Y)**2 <= E(X**2)*E((Y - E(Y))**2)",
    "P(abs(X - E(X)) >= c) <= Var(X)/c**2 + P(G and not X > 0)",
    "Var(sum(Z(i), i, 1, n)) == Cov(X + Y, Z(1))",
    "Cov(V, A @ V) == E(V @ transpose(V))",
    "independent(X, Y + 1, G)",
    "surely(E_given(X*Y, Y, Z(1)) == Y*E_given(X, Y))",
    "E_given(X, Y)(w) > X(w) + Z(1, w)",
    "E(E(X*Y(w)), w) == Var(w -> table(w, 0, 1))",
    "exists(w, G(w)) or forall(w, E(X*Y(w)) > 0)",
]

OF_NUMBERS = [
    "c**s != pi/2 and limit(1/s, s, oo) == integral(s, s, 0, 1) + root(s - c, s, 0, 1)",
    *(
        f"{word}({', '.join('cs'[: row.arity])}){'' if word == 'defined' else ' > 0'}"
        for word, row in ((word, OPERATORS[op]) for word, op in OPERATOR_WORDS.items())
        if not (row.is_typed or row.binds)
    ),
]

DECIDED = {
    "transpose(x) @ y <= norm2(x)*norm2(y)": "proved",
    "Var(X) == E(X**2) - E(X)**2": "proved",
    "sum(2*a(i), i, 1, n) == 2*sum(a(i), i, 1, n)": "proved",
    "A @ B == B @ A": "refuted",
    "E(X*Y) == E(X)*E(Y)": "refuted",
    "P(G) > 0": "refuted",
    "f(x + y) == f(x) + f(y)": "refuted",
    "E(Z(1)) <= E(Z(2))": "refuted",
    "A @ inv(A) == eye(d)": "undefined",
    "norm2(x + z) >= 0": "undefined",
}


def example(text):
    return Claim("c", text, sorts=SORTS)
