"""Theorems that hold alike of finite sums and of means."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from numerics.terms.definitions import (
    Body,
    bound,
    for_every,
    independent,
    mean,
    norm,
    norm_1,
    norm_infinity,
    probability,
)
from numerics.terms.sorts import Array, Fn, Sort, Type
from numerics.terms.tree import (
    Op,
    Term,
    all_of,
    any_of,
    call,
    eq,
    ge,
    gt,
    implies,
    le,
    lt,
    name,
    ne,
)
from theory.library.arrays import operator_norm
from theory.library.entry import AGARWAL, DURRETT, GRAHAM, HARDY, Cited, cited

_FIRST, _LAST = name("first", Sort.INTEGER), name("last", Sort.INTEGER)
SIZES: dict[str, tuple[Type, Body]] = {
    "number": (Sort.REAL, norm),
    "vector": (Array("d"), norm),
    "1": (Array("d"), norm_1),
    "oo": (Array("d"), norm_infinity),
    "matrix": (Array("d", "n"), norm),
    "operator": (Array("d", "n"), operator_norm),
}


class Average(NamedTuple):
    kind: str
    variable: Sort
    of: Callable[[Body], Term]
    throughout: Callable[[Body], Term]

    def family(self, label: str, sort: Type = Sort.REAL) -> Term:
        return name(label, Fn((self.variable,), sort))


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
    w = SUM.family("w")
    signs = SUM.throughout(lambda k: all_of(ge(w(k), 0), gt(a(k), 0))), gt(SUM.of(w), 0)
    weighted = gt(SUM.of(lambda k: w(k) * a(k)), 0)
    yield cited("weighted-sum.positive", f"{HARDY}, Chapter II", weighted, *signs)
    yield _union_bound()
    yield _independent_terms()
    yield from (_exchange("weak", 0), _exchange("strict", 1))
    yield from _unrollings()


def _unrollings() -> Iterator[Cited]:
    a, p, count = SUM.family("a"), name("p"), _LAST - _FIRST
    varying, steady = SUM.family("b"), name("b")

    def unrolled(kind: str, b: Body, gained: Term, *given: Term) -> Cited:
        def step(k: Term) -> Term:
            return any_of(lt(k, _FIRST), ge(k, _LAST), le(a(k + 1), p * a(k) + b(k)))

        show, steps = (
            le(a(_LAST), p**count * a(_FIRST) + gained),
            for_every(Sort.INTEGER, step, "k"),
        )
        source = f"{AGARWAL}, Section 4.1"
        return cited(f"unrolling.{kind}", source, show, le(_FIRST, _LAST), ge(p, 0), *given, steps)

    decayed = bound(Sort.INTEGER, lambda k: p ** (_LAST - 1 - k) * varying(k), "k")
    yield unrolled("varying", varying, call(Op.SUM, decayed, _FIRST, _LAST - 1))
    series = call(Op.SUM, bound(Sort.INTEGER, lambda k: p**k, "k"), 0, count - 1)
    yield unrolled("series", lambda _: steady, steady * series)
    yield unrolled("closed", lambda _: steady, steady * (1 - p**count) / (1 - p), ne(p, 1))


def _union_bound() -> Cited:
    event = MEAN.family("F", Sort.TRUTH)
    events = name("A", Fn((Sort.INTEGER, Sort.OUTCOME), Sort.TRUTH))

    def is_covered(w: Term) -> Term:
        some = bound(Sort.INTEGER, lambda k: all_of(le(_FIRST, k), le(k, _LAST), events(k, w)), "k")
        return implies(event(w), call(Op.EXISTS, some))

    chances = SUM.of(lambda k: probability(bound(Sort.OUTCOME, lambda w: events(k, w), "w")))
    source = f"{DURRETT}, Theorem 1.1.1"
    return cited(
        "union-bound", source, le(probability(event), chances), MEAN.throughout(is_covered)
    )


def _independent_terms() -> Cited:
    """Each is independent of the sum of those before, as it is if all are mutually."""
    x, p = name("x", Fn((Sort.INTEGER, Sort.OUTCOME), Sort.REAL)), name("p")

    def up_to(last: Term) -> Term:
        def at(w: Term) -> Term:
            return call(Op.SUM, bound(Sort.INTEGER, lambda i: x(i, w), "i"), _FIRST, last)

        return bound(Sort.OUTCOME, at, "w")

    def term(k: Term) -> Term:
        return bound(Sort.OUTCOME, lambda w: x(k, w), "w")

    def generating(quantity: Term) -> Term:
        return mean(lambda w: call(Op.EXP, p * quantity(w)))

    each = call(Op.PRODUCT, bound(Sort.INTEGER, lambda k: generating(term(k)), "k"), _FIRST, _LAST)
    apart = SUM.throughout(lambda k: independent(term(k), up_to(k - 1)))
    show = eq(generating(up_to(_LAST)), each)
    return cited("independent.sum", f"{DURRETT}, Theorem 2.1.13", show, apart)


def _exchange(kind: str, gap: int) -> Cited:
    """Over the pairs with i + gap <= k."""
    a = name("a", Fn((Sort.INTEGER,) * 2, Sort.REAL))

    def over(body: Body, first: Term, last: Term) -> Term:
        return call(Op.SUM, bound(Sort.INTEGER, body, "i"), first, last)

    by_rows = SUM.of(lambda k: over(lambda i: a(k, i), _FIRST, k - gap))
    by_columns = SUM.of(lambda i: over(lambda k: a(k, i), i + gap, _LAST))
    return cited(f"sum.exchange.{kind}", f"{GRAHAM}, Section 2.4", eq(by_rows, by_columns))


def _of(average: Average, schwarz: str, minkowski: str) -> Iterator[Cited]:
    p, q, r = map(average.family, "pqr")
    each = average.throughout(
        lambda k: all_of(ge(p(k), 0), ge(q(k), 0), le(r(k) ** 2, p(k) * q(k)))
    )
    squares = le(average.of(r) ** 2, average.of(p) * average.of(q))
    yield cited(f"cauchy-schwarz.{average.kind}", schwarz, squares, each)
    for kind, (sort, size) in SIZES.items():
        yield cited(f"triangle.{average.kind}.{kind}", minkowski, _triangle(average, sort, size))


def _triangle(average: Average, sort: Type, size: Body) -> Term:
    x = average.family("x", sort)
    return le(size(average.of(x)), average.of(lambda k: size(x(k))))
