"""Theorems that hold alike of finite sums and of means."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from numerics.terms.definitions import Body, bound, for_every, mean, norm
from numerics.terms.sorts import Array, Fn, Sort, Type
from numerics.terms.tree import Op, Term, all_of, any_of, call, ge, gt, le, lt, name
from theory.library.arrays import operator_norm
from theory.library.entry import DURRETT, HARDY, Cited, cited

_FIRST, _LAST = name("first", Sort.INTEGER), name("last", Sort.INTEGER)
SIZES: dict[str, tuple[Type, Body]] = {
    "number": (Sort.REAL, norm),
    "vector": (Array("d"), norm),
    "matrix": (Array("d", "n"), norm),
    "operator": (Array("d", "n"), operator_norm),
}


class Average(NamedTuple):
    kind: str
    variable: Sort
    of: Callable[[Body], Term]
    throughout: Callable[[Body], Term]

    def family(self, label: str, own: Type = Sort.REAL) -> Term:
        return name(label, Fn((self.variable,), own))


SUM = Average(
    "sum",
    Sort.INTEGER,
    lambda body: call(Op.SUM, bound(Sort.INTEGER, body, "k"), _FIRST, _LAST),
    lambda body: for_every(
        Sort.INTEGER, lambda k: any_of(lt(k, _FIRST), gt(k, _LAST), body(k)), "k"
    ),
)
MEAN = Average("mean", Sort.OUTCOME, mean, lambda body: for_every(Sort.OUTCOME, body, "w"))


def entries() -> Iterator[Cited]:
    yield from _of(SUM, f"{HARDY}, Theorem 7", f"{HARDY}, Theorem 25")
    yield from _of(MEAN, f"{DURRETT}, Theorem 1.6.3", f"{DURRETT}, Theorem 1.6.2")
    a, j = SUM.family("a"), name("j", Sort.INTEGER)
    given = SUM.throughout(lambda k: ge(a(k), 0)), le(_FIRST, j), le(j, _LAST)
    yield cited("term-of-a-sum", f"{HARDY}, Theorem 19", le(a(j), SUM.of(a)), *given)


def _of(average: Average, schwarz: str, minkowski: str) -> Iterator[Cited]:
    p, q, r = map(average.family, "pqr")
    each = average.throughout(
        lambda k: all_of(ge(p(k), 0), ge(q(k), 0), le(r(k) ** 2, p(k) * q(k)))
    )
    squares = le(average.of(r) ** 2, average.of(p) * average.of(q))
    yield cited(f"cauchy-schwarz.{average.kind}", schwarz, squares, each)
    for kind, (own, size) in SIZES.items():
        yield cited(f"triangle.{average.kind}.{kind}", minkowski, _triangle(average, own, size))


def _triangle(average: Average, own: Type, size: Body) -> Term:
    x = average.family("x", own)
    return le(size(average.of(x)), average.of(lambda k: size(x(k))))
