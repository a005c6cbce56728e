"""Theorems about vectors and matrices."""

from collections.abc import Iterator
from functools import partial

from numerics.terms.definitions import (
    identity,
    inner,
    norm,
    norm_1,
    norm_infinity,
    norm_p,
    symmetric,
)
from numerics.terms.sorts import Array
from numerics.terms.tree import Op, Term, all_of, call, eq, function, ge, gt, le, name, ne
from theory.library.entry import HORN, Cited, cited

KINDS = {"vector": Array("d"), "matrix": Array("d", "n")}


def operator_norm(matrix: Term) -> Term:
    return call(Op.OPERATOR_NORM, matrix)


semidefinite, definite, det, trace = (
    partial(call, op) for op in (Op.SEMIDEFINITE, Op.DEFINITE, Op.DET, Op.TRACE)
)


def entries() -> Iterator[Cited]:
    yield from _norms()
    yield from _dual_norms()
    yield from _square_matrices()


def _norms() -> Iterator[Cited]:
    for kind, sort in KINDS.items():
        x, y = name("x", sort), name("y", sort)
        bound = norm(x) * norm(y)
        both = all_of(le(inner(x, y), bound), le(-bound, inner(x, y)))
        yield cited(f"cauchy-schwarz.{kind}", f"{HORN}, Theorem 5.1.4", both)
        triangle = le(norm(x + y), norm(x) + norm(y))
        yield cited(f"triangle.{kind}", f"{HORN}, Corollary 5.1.7", triangle)
    a, other = name("A", Array("d", "n")), name("B", Array("d", "n"))
    b, v = name("B", Array("n", "m")), name("v", Array("n"))
    size, induced = operator_norm(a), f"{HORN}, Theorem 5.6.2"
    yield cited(
        "triangle.operator", induced, le(operator_norm(a + other), size + operator_norm(other))
    )
    yield cited("operator-norm.vector", induced, le(norm(a @ v), size * norm(v)))
    yield cited("operator-norm.product", induced, le(operator_norm(a @ b), size * operator_norm(b)))
    mixed = all_of(le(norm(a @ b), size * norm(b)), le(norm(a @ b), norm(a) * operator_norm(b)))
    yield cited("operator-norm.frobenius-product", f"{HORN}, Section 5.6", mixed)
    yield cited("operator-norm.frobenius", f"{HORN}, Section 5.6", le(size, norm(a)))


def _dual_norms() -> Iterator[Cited]:
    vector, dual = KINDS["vector"], f"{HORN}, Section 5.4"
    x, y, p, q = name("x", vector), name("y", vector), name("p"), name("q")
    size = call(Op.ABS, inner(x, y))
    yield cited("hoelder.1", dual, le(size, norm_1(x) * norm_infinity(y)))
    conjugate = gt(p, 1), gt(q, 1), eq(1 / p + 1 / q, 1)
    yield cited("hoelder.p", dual, le(size, norm_p(x, p) * norm_p(y, q)), *conjugate)
    triangle = le(norm_p(x + y, p), norm_p(x, p) + norm_p(y, p))
    yield cited("triangle.p", f"{HORN}, Section 5.2", triangle, ge(p, 1))
    for kind, own_norm in (("1", norm_1), ("oo", norm_infinity)):
        below = le(own_norm(x + y), own_norm(x) + own_norm(y))
        yield cited(f"triangle.{kind}", f"{HORN}, Section 5.2", below)
    pairs = {"2": (norm, norm), "1": (norm_1, norm_infinity), "oo": (norm_infinity, norm_1)}
    for kind, (ball, other) in pairs.items():
        reached = all_of(eq(ball(x), 1), eq(inner(x, y), other(y)))
        yield cited(f"dual-norm.{kind}", dual, call(Op.EXISTS, function(x, reached)))
    a = name("A", Array("n", "d"))
    stretched = all_of(eq(norm(x), 1), eq(norm(a @ x), operator_norm(a)))
    attained = call(Op.EXISTS, function(x, stretched))
    yield cited("operator-norm.attained", f"{HORN}, Section 5.6", attained)


def _square_matrices() -> Iterator[Cited]:
    square = Array("d", "d")
    a, b, c, one = name("A", square), name("B", square), name("c"), identity(square)
    within = (symmetric(a), semidefinite(c * one - a), semidefinite(c * one + a))
    yield cited("rayleigh", f"{HORN}, Theorem 4.2.2", le(operator_norm(a), c), *within)
    minors = f"{HORN}, Corollary 7.1.5"
    yield cited("definite.determinant", minors, all_of(gt(det(a), 0), gt(trace(a), 0)), definite(a))
    signs = all_of(ge(det(a), 0), ge(trace(a), 0))
    yield cited("semidefinite.determinant", minors, signs, semidefinite(a))
    both = semidefinite(a), semidefinite(b)
    yield cited("semidefinite.trace-of-product", f"{HORN}, Section 7.2", ge(trace(a @ b), 0), *both)
    larger = semidefinite(a), semidefinite(b - a)
    yield cited("loewner.determinant", f"{HORN}, Corollary 7.7.4", le(det(a), det(b)), *larger)
    u, v = name("x", KINDS["vector"]), name("y", KINDS["vector"])
    weighted = le((u.T @ a @ v) ** 2, (u.T @ a @ u) * (v.T @ a @ v))
    yield cited("cauchy-schwarz.weighted", f"{HORN}, Theorem 5.1.8", weighted, semidefinite(a))
    updated = eq(det(a + u @ v.T), det(a) * (1 + v.T @ call(Op.INVERSE, a) @ u))
    yield cited("determinant.rank-one", f"{HORN}, Section 0.8.5", updated, ne(det(a), 0))
    inverted = all_of(ne(det(a), 0), call(Op.EQUAL, call(Op.INVERSE, a), b))
    yield cited("right-inverse", f"{HORN}, Section 0.5", inverted, call(Op.EQUAL, a @ b, one))
    for kind, sort in KINDS.items():
        x, y = name("x", sort), name("y", sort)
        same = ne(det(a), 0), call(Op.EQUAL, a @ x, a @ y)
        yield cited(f"cancellation.{kind}", f"{HORN}, Section 0.5", call(Op.EQUAL, x, y), *same)
