"""Typed claims in pairs: the hypotheses, a true conclusion, and a false neighbour of it."""

from numerics.terms import definitions as D
from numerics.terms.definitions import bound, for_every, gradient, inner, mean, norm, variance
from numerics.terms.sorts import Array, Fn
from numerics.terms.tree import (
    INFINITY,
    TRUE,
    Op,
    Sort,
    all_of,
    any_of,
    as_term,
    call,
    eq,
    ge,
    gt,
    le,
    lt,
    name,
    ne,
    negation,
    relation,
    unfold,
)
from theory.kernel.statement import Statement

REAL, INTEGER, OUTCOME = Sort.REAL, Sort.INTEGER, Sort.OUTCOME
COLUMN, SQUARE = Array("d"), Array("d", "d")
d, n, t = (name(label, INTEGER) for label in "dnt")
p, q, c, L = map(name, "pqcL")
x, y, z = (name(label, COLUMN) for label in "xyz")
A, B = (name(label, SQUARE) for label in "AB")
a, b, r = (name(label, Fn((INTEGER,), REAL)) for label in "abr")
g, v = (name(label, Fn((INTEGER,), COLUMN)) for label in "gv")
X, Y = (name(label, Fn((OUTCOME,), REAL)) for label in "XY")
E, F = (name(label, Fn((OUTCOME,), Sort.TRUTH)) for label in "EF")
V, W = name("V", Fn((OUTCOME,), COLUMN)), name("W", Fn((INTEGER, OUTCOME), REAL))
f, h = name("f", Fn((COLUMN,), REAL)), name("h", Fn((REAL,), REAL))
EYE = D.identity(SQUARE)


def statement(show, *given):
    return Statement(tuple(map(unfold, given)), unfold(show))


def of(op):
    return lambda *args: call(op, *args)


def over(op):
    return lambda body, last=n, first=1: call(op, bound(INTEGER, body, "i"), first, last)


def each(body):
    return for_every(INTEGER, body, "k")


def onwards(body):
    """From index 0 on, wherever it has a value."""
    return each(lambda k: any_of(lt(k, 0), negation(call(Op.DEFINED, body(k))), body(k)))


def same(left, right):
    return relation(Op.EQ, left, right)


def below(left, right):
    return call(Op.SEMIDEFINITE, right - left)


def random(body):
    return bound(OUTCOME, body, "w")


def chance(body):
    return D.probability(random(body))


def within(k, formula):
    return any_of(lt(k, 1), gt(k, n), formula)


def sup(value, condition=lambda _: TRUE, own=REAL):
    return call(Op.SUPREMUM, bound(own, lambda u: call(Op.TUPLE, value(u), condition(u))))


inv, det, tr, sqrt, log, exp = map(of, (Op.INVERSE, Op.DET, Op.TRACE, Op.SQRT, Op.LOG, Op.EXP))
opnorm, psd, pd = map(of, (Op.OPERATOR_NORM, Op.SEMIDEFINITE, Op.DEFINITE))
total, product, largest = map(over, (Op.SUM, Op.PRODUCT, Op.MAXIMUM))
dx, dy = gradient(f, x), gradient(f, y)
counted, half = ge(n, 1), as_term(1) / 2
spread = mean(lambda w: D.conditional_mean(lambda u: X(u) ** 2, [Y], w))
explained = mean(lambda w: D.conditional_mean(X, [Y], w) ** 2)
average = random(lambda w: total(lambda i: W(i, w)) / n)

PAIRS = {
    "young": (
        [gt(c, 0)],
        *(le(inner(x, y), c / 2 * norm(x) ** 2 + norm(y) ** 2 / (k * c)) for k in (2, 4)),
    ),
    "norms": ([], *(le(D.norm_1(x), sqrt(d) * own(x)) for own in (norm, D.norm_infinity))),
    "diameter": (
        [le(norm(x), c), le(norm(y), c)],
        *(le(norm(x - y) ** 2, k * c**2) for k in (4, 2)),
    ),
    "unit vectors": ([eq(norm(x), 1), eq(norm(y), 1)], le(inner(x, y), 1), eq(inner(x, y) ** 2, 1)),
    "perceptron": (
        [eq(p**2, 1), le(p * inner(x, y), 0), le(norm(y), c), same(z, x + p * y)],
        *(le(norm(z) ** 2, norm(x) ** 2 + own) for own in (c**2, c)),
    ),
    "preconditioner": (
        [pd(A), same(z, x - c * (inv(A) @ y))],
        *(
            eq(
                D.weighted_norm(z, A) ** 2,
                D.weighted_norm(x, A) ** 2
                - 2 * c * inner(y, x)
                + c**2 * D.weighted_norm(y, M) ** 2,
            )
            for M in (inv(A), A)
        ),
    ),
    "transpose": ([], same((A @ B).T, B.T @ A.T), same((A @ B).T, A.T @ B.T)),
    "resolvent": (
        [ne(det(A), 0), ne(det(B), 0)],
        *(same(inv(A) - inv(B), inv(A) @ M @ inv(B)) for M in (B - A, A - B)),
    ),
    "operator norm": ([], *(le(norm(A @ B), opnorm(A) * own(B)) for own in (norm, opnorm))),
    "inverses": ([pd(A), psd(B - A)], below(inv(B), inv(A)), below(inv(A), inv(B))),
    "squares": ([psd(A), psd(B - A)], le(tr(A @ A), tr(B @ B)), below(A @ A, B @ B)),
    "orthogonal": ([same(A.T @ A, EYE)], eq(norm(A @ x), norm(x)), same(A @ A, EYE)),
    "log det": (
        [pd(A), gt(c, 0)],
        *(eq(log(det(c * A)), k * log(c) + log(det(A))) for k in (d, 1)),
    ),
    "contraction": (
        [gt(c, 0), le(c, L), below(c * EYE, A), below(A, L * EYE)],
        *(le(own(EYE - A / L), 1 - c / L) for own in (opnorm, norm)),
    ),
    "telescope": (
        [counted],
        *(eq(total(lambda i: a(i) - a(i + 1)), a(1) - a(end)) for end in (n + 1, n)),
    ),
    "weights": (
        [counted, each(lambda k: ge(b(k), 0)), eq(total(b), 1)],
        le(total(lambda i: b(i) * a(i)) ** 2, total(lambda i: b(i) * a(i) ** 2)),
        le(total(lambda i: b(i) * a(i)) ** 2, total(lambda i: b(i) ** 2 * a(i) ** 2)),
    ),
    "product": (
        [counted, each(lambda k: gt(a(k), 0))],
        *(eq(product(lambda i: a(i + 1) / a(i)), a(n + 1) / a(k)) for k in (1, 0)),
    ),
    "regret": (
        [counted, each(lambda k: le(a(k), r(k) - r(k + 1) + b(k))), each(lambda k: ge(r(k), 0))],
        *(le(total(a), r(k) + total(b)) for k in (1, n)),
    ),
    "average": (
        [counted, each(lambda k: le(norm(g(k)), c))],
        *(le(norm(total(g) / n), own) for own in (c, c / sqrt(n))),
    ),
    "maxima": (
        [counted],
        *(op(largest(lambda i: a(i) + b(i)), largest(a) + largest(b)) for op in (le, ge)),
    ),
    "many terms": (
        [ge(n, 10)],
        *(le(total(a) ** 2, k * total(lambda i: a(i) ** 2)) for k in (n, 2)),
    ),
    "decay": (
        [counted, ge(q, 0), each(lambda k: le(r(k + 1), q * r(k)))],
        *(le(r(n), q**n * r(k)) for k in (0, 1)),
    ),
    "positive decay": (
        [
            counted,
            gt(c, 0),
            lt(c, 1),
            each(lambda k: all_of(ge(r(k), 0), le(r(k + 1), (1 - c) * r(k)))),
        ],
        *(le(r(n), exp(-k * c * n) * r(0)) for k in (1, 2)),
    ),
    "unrolled": (
        [ge(t, 0), ge(q, 0), each(lambda k: le(r(k + 1), q * r(k) + c))],
        *(le(r(t + 2), q**2 * r(t) + own) for own in (q * c + c, 2 * q * c)),
    ),
    "recursion": (
        [counted, each(lambda k: same(v(k + 1), v(k) - c * g(k)))],
        *(same(v(n + 1), v(k) - c * total(g)) for k in (1, 0)),
    ),
    "linear recursion": (
        [counted, eq(r(0), 1), each(lambda k: any_of(lt(k, 0), eq(r(k + 1), 2 * r(k) + 1)))],
        *(eq(r(n), as_term(2) ** (n + k) - 1) for k in (1, 0)),
    ),
    "descent": (
        [
            counted,
            gt(L, 0),
            D.smooth(f, L),
            onwards(lambda k: same(v(k + 1), v(k) - gradient(f, v(k)) / L)),
        ],
        *(le(f(v(n + 1)), f(v(n)) - norm(gradient(f, v(n))) ** 2 / (k * L)) for k in (2, 1)),
    ),
    "step sizes": (
        [ge(t, 1), gt(c, 0), each(lambda k: any_of(lt(k, 0), eq(r(k), c / sqrt(k + 1))))],
        *(le(1 / r(t) - 1 / r(t - 1), 1 / (2 * c * sqrt(own))) for own in (t, t + 1)),
    ),
    "partial sums": (
        [counted, each(lambda k: eq(r(k), total(a, k)))],
        *(eq(r(n + 1) - r(n), a(k)) for k in (n + 1, n)),
    ),
    "monotone": (
        [each(lambda k: le(a(k), a(k + 1)))],
        *(each(lambda k, op=op: op(a(k), a(k + 2))) for op in (le, ge)),
    ),
    "variance": (
        [],
        *(eq(variance(random(lambda w: p * X(w) + q)), p**2 * variance(X) + k) for k in (0, q**2)),
    ),
    "chebyshev": (
        [gt(c, 0)],
        *(le(chance(lambda w: ge(norm(X(w) - mean(X)), c)), variance(X) / k) for k in (c**2, c)),
    ),
    "union": (
        [ge(chance(E), 1 - c), ge(chance(F), 1 - c)],
        *(ge(chance(lambda w: all_of(E(w), F(w))), 1 - k * c) for k in (2, 1)),
    ),
    "independence": (
        [D.independent(X, Y)],
        eq(variance(random(lambda w: X(w) + Y(w))), variance(X) + variance(Y)),
        eq(variance(random(lambda w: X(w) * Y(w))), variance(X) * variance(Y)),
    ),
    "sample mean": (
        [
            counted,
            each(lambda k: within(k, eq(variance(random(lambda w: W(k, w))), c))),
            each(
                lambda i: each(
                    lambda k: within(
                        i,
                        within(
                            k, any_of(eq(i, k), D.independent(lambda w: W(i, w), lambda w: W(k, w)))
                        ),
                    )
                )
            ),
        ],
        *(eq(variance(average), c / k) for k in (n, n**2)),
    ),
    "total variance": (
        [],
        *(op(variance(X), spread - explained) for op in (ge, eq)),
    ),
    "noise": (
        [same(mean(V), x), le(mean(lambda w: norm(V(w) - x) ** 2), c**2)],
        *(le(mean(lambda w: norm(V(w)) ** 2), norm(x) ** 2 + c**2 / k) for k in (1, 2)),
    ),
    "bounded": (
        [for_every(OUTCOME, lambda w: all_of(le(0, X(w)), le(X(w), 1)))],
        *(le(variance(X), own) for own in (mean(X), mean(X) ** 2)),
    ),
    "tangent": (
        [D.convex(f), D.differentiable(f)],
        *(le(f(x) - f(y), inner(own, x - y)) for own in (dx, dy)),
    ),
    "strong convexity": (
        [gt(c, 0), D.strongly_convex(f, c), D.differentiable(f)],
        *(ge(inner(dx - dy, x - y), k * c * norm(x - y) ** 2) for k in (1, 2)),
    ),
    "stationary": (
        [gt(L, 0), D.smooth(f, L), same(dy, D.zero(COLUMN))],
        *(le(norm(dx) ** 2, k * norm(x - y) ** 2) for k in (L**2, L)),
    ),
    "gradient dominance": (
        [
            gt(L, 0),
            gt(c, 0),
            D.smooth(f, L),
            for_every(COLUMN, lambda u: ge(norm(gradient(f, u)) ** 2, 2 * c * (f(u) - p))),
            same(y, x - dx / L),
        ],
        *(le(f(y) - p, (1 - k * c / L) * (f(x) - p)) for k in (1, 2)),
    ),
    "ridge": (
        [for_every(COLUMN, lambda u: eq(f(u), norm(A @ u - y) ** 2 + c * norm(u) ** 2))],
        *(same(dx, 2 * (A.T @ (A @ x - y)) + k * c * x) for k in (2, 1)),
    ),
    "kink": (
        [D.convex(h), D.lipschitz(h, 1)],
        *(le(h(p) + h(q) - 2 * h((p + q) / 2), k * norm(p - q)) for k in (1, half)),
    ),
    "jensen": ([D.convex(h)], *(op(h(mean(X)), mean(lambda w: h(X(w)))) for op in (le, ge))),
    "supremum": (
        [],
        *(
            eq(sup(lambda u: p * u + q, lambda u: all_of(le(-1, u), le(u, 1))), own)
            for own in (norm(p) + q, norm(p + q))
        ),
    ),
    "infimum": (
        [gt(p, 0), gt(q, 0)],
        *(
            eq(-sup(lambda u: -(p / u + q * u), lambda u: gt(u, 0)), sqrt(k * p * q))
            for k in (4, 2)
        ),
    ),
    "conjugate": (
        [gt(c, 0)],
        *(le(sup(lambda u: p * u - c * u**2), p**2 / (k * c)) for k in (4, 8)),
    ),
    "dual norm": (
        [],
        *(
            le(sup(lambda u: inner(u, x), lambda u: le(norm(u), 1), COLUMN), own(x))
            for own in (norm, D.norm_infinity)
        ),
    ),
    "series": (
        [each(lambda k: ge(a(k), 0)), le(total(a, INFINITY), 1)],
        *(le(a(1) + a(2), k) for k in (1, half)),
    ),
    "integral": (
        [D.convex(h)],
        *(op(h(half), call(Op.INTEGRAL, bound(REAL, h), 0, 1)) for op in (le, ge)),
    ),
    "entropy": (
        [counted, each(lambda k: gt(a(k), 0)), eq(total(a), 1)],
        *(le(-total(lambda i: a(i) * log(a(i))), log(n) / k) for k in (1, 2)),
    ),
    "logarithm": (
        [for_every(REAL, lambda u: any_of(le(u, 0), eq(h(u), u * log(u)))), gt(p, 0)],
        *(eq(gradient(h, p), log(p) + k) for k in (1, 0)),
    ),
    "softplus": (
        [for_every(COLUMN, lambda u: eq(f(u), log(1 + exp(inner(y, u)))))],
        *(le(norm(dx), norm(y) / k) for k in (1, 4)),
    ),
    "length": (
        [for_every(COLUMN, lambda u: eq(f(u), norm(u))), gt(norm(x), 0)],
        *(same(dx, x / norm(x) ** k) for k in (1, 2)),
    ),
    "minimiser": (
        [D.convex(f), D.differentiable(f), for_every(COLUMN, lambda u: le(f(y), f(u)))],
        *(le(f(x) - f(y), norm(dx) * norm(x - y) / k) for k in (1, 4)),
    ),
    "nonlinear recursion": (
        [
            ge(t, 0),
            eq(r(0), half),
            each(lambda k: any_of(lt(k, 0), eq(r(k + 1), r(k) - r(k) ** 2))),
        ],
        *(le(r(t), 1 / (k * t + 2)) for k in (1, 3)),
    ),
    "momentum": (
        [ge(t, 0), eq(r(0), 0), onwards(lambda k: eq(r(k + 1), (1 + sqrt(1 + 4 * r(k) ** 2)) / 2))],
        *(eq(r(t) ** 2, r(t + 1) ** 2 - r(own)) for own in (t + 1, t)),
    ),
    "coupled": (
        [
            ge(t, 0),
            onwards(lambda k: eq(b(k + 1), a(k + 1) * b(k) + 1)),
            onwards(lambda k: eq(a(k + 1), a(k) + b(k) ** 2)),
        ],
        *(op(a(t + 2), a(t)) for op in (ge, le)),
    ),
    "harmonic": (
        [ge(t, 1), gt(c, 0), onwards(lambda k: eq(r(k), c / k))],
        *(le(r(t) - r(t + 1), c / own**2) for own in (t, t + 1)),
    ),
    "no loophole": (
        [ge(t, 0), onwards(lambda k: eq(a(k + 1), a(k) - b(k) / L))],
        *(eq(L * (a(t) - a(t + 1)), k * b(t)) for k in (1, 2)),
    ),
    "entries": (
        [psd(A), each(lambda k: any_of(lt(k, 1), gt(k, d), eq(call(Op.ENTRY, A, k, k), 1)))],
        *(le(norm(A), own) for own in (d, sqrt(d))),
    ),
    "apart": (
        [pd(A), same(A @ z, y), each(lambda k: lt(r(k), r(k + 1))), D.convex(h), gt(mean(X), 3)],
        *(le(norm(x), k * norm(x) + p**2) for k in (1, half)),
    ),
}
