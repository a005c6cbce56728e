"""Theorems about convex and smooth functions, of a number or of a vector."""

from collections.abc import Iterator

from numerics.terms.definitions import (
    bound,
    convex,
    for_every,
    gradient,
    inner,
    lipschitz,
    norm,
    smooth,
    strongly_convex,
    zero,
)
from numerics.terms.sorts import Array, Fn, Sort, Type
from numerics.terms.tree import Op, all_of, call, eq, ge, gt, le, name, relation
from theory.library.averages import MEAN, SUM
from theory.library.entry import BECK, DURRETT, NESTEROV, Cited, cited


def entries() -> Iterator[Cited]:
    yield from _on("number", Sort.REAL)
    yield from _on("vector", Array("d"))


def _on(kind: str, sort: Type) -> Iterator[Cited]:
    f, x, y = name("f", Fn((sort,), Sort.REAL)), name("x", sort), name("y", sort)
    big, mu = name("L"), name("mu")
    slope, turn = gradient(f, x), gradient(f, y) - gradient(f, x)
    excess, far = f(y) - f(x) - inner(slope, y - x), norm(y - x) ** 2

    def theorem(id: str, place: str) -> tuple[str, str]:
        return f"{id}.{kind}", f"{NESTEROV}, {place}"

    has_a_slope, subgradients = call(Op.DEFINED, slope), f"{BECK}, Theorem 3.33"
    yield cited(f"tangent.{kind}", subgradients, ge(excess, 0), convex(f), has_a_slope)
    concave = convex(bound(sort, lambda u: -f(u), "u")), has_a_slope
    yield cited(f"concave-tangent.{kind}", subgradients, le(excess, 0), *concave)
    strong, margin = (strongly_convex(f, mu), has_a_slope), ge(excess, mu / 2 * far)
    yield cited(f"strong-tangent.{kind}", f"{BECK}, Theorem 5.24", margin, *strong)
    yield cited(*theorem("strongly-convex", "Theorem 2.1.9"), convex(f), strong[0], ge(mu, 0))
    within = all_of(le(excess, big / 2 * far), ge(excess, -big / 2 * far))
    yield cited(*theorem("descent", "Lemma 1.2.3"), within, smooth(f, big))
    gains = 2 * big * excess, big * inner(turn, y - x)
    coercive = all_of(*(ge(gain, norm(turn) ** 2) for gain in gains))
    yield cited(*theorem("cocoercivity", "Theorem 2.1.5"), coercive, convex(f), smooth(f, big))
    mixed = ge((mu + big) * inner(turn, y - x), mu * big * far + norm(turn) ** 2)
    both = strong[0], smooth(f, big), gt(mu, 0)
    yield cited(*theorem("strong-cocoercivity", "Theorem 2.1.12"), mixed, *both)
    least = for_every(sort, lambda u: le(f(x), f(u)), "u")
    flat = relation(Op.EQ, slope, zero(sort))
    yield cited(*theorem("fermat", "Theorem 1.2.1"), flat, least, has_a_slope)
    steep = lipschitz(f, big), has_a_slope
    yield cited(f"bounded-gradient.{kind}", f"{BECK}, Theorem 3.61", le(norm(slope), big), *steep)

    points, w = SUM.family("x", sort), SUM.family("w")
    weights = SUM.throughout(lambda k: ge(w(k), 0)), eq(SUM.of(w), 1)
    below = le(f(SUM.of(lambda k: w(k) * points(k))), SUM.of(lambda k: w(k) * f(points(k))))
    yield cited(*theorem("jensen.sum", "Lemma 3.1.1"), below, convex(f), *weights)
    random = MEAN.family("x", sort)
    below = le(f(MEAN.of(random)), MEAN.of(lambda k: f(random(k))))
    yield cited(f"jensen.mean.{kind}", f"{DURRETT}, Theorem 1.6.2", below, convex(f))
