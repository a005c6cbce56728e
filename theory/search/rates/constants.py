"""Constants and thresholds that may make a rate an ordinary inequality, the simplest first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from itertools import product as pairs
from math import ceil
from typing import NamedTuple

from numerics.terms.tree import ONE, Op, Term, all_of, call, eq, flatten, le, number, product, total
from theory.search.rates.bounds import LARGE, RateBound, Regime, size
from theory.search.rates.paths import paths_of_all
from theory.search.rates.terrain import RationalPoint, Terrain, place, value

_NEARNESSES = (0, 3, 100)  # 0 is no threshold
_FURTHER = (1, 2, 4, 30, 10**3, 10**6, 10**12, 10**30)
_POINTS, _GREATEST, _SLACK, _MOST_LOGARITHMS = 90, 2000, 4, 3
_PATHS = 20
_BLIND = ((1, 0), (4, 3), (64, 3))  # a constant, and a nearness


class Offer(NamedTuple):
    show: Term
    threshold: tuple[Term, ...] = ()
    constants: tuple[Term, ...] = ()  # one for each bound that is no limit


def offers(
    bounds: Sequence[RateBound], regime: Regime, terrain: Terrain, logged: Sequence[Term]
) -> Iterator[Offer]:
    """Those that hold at some samples. A soft bound may have logarithms of the `logged` names."""
    if any(bound.is_little for bound in bounds) and len(regime.limits) != 1:
        return
    plain = [bound for bound in bounds if not bound.is_little]
    powers = {bound: _logarithms(bound, regime, terrain, logged) for bound in plain}
    found, points_at = [], {}
    is_soft = any(bound.is_soft for bound in bounds)  # a logarithm is positive only far out
    nearnesses = _NEARNESSES[1:] if is_soft else _NEARNESSES
    for nearness in nearnesses if regime.limits and plain else (0,):
        points = points_at[nearness] = _points(regime, terrain, nearness) if plain else []
        fits = [_fit(bound, regime, points, powers[bound]) for bound in plain]
        if len(fitted := [fit for fit in fits if fit is not None]) == len(plain):
            found.append((nearness, fitted))
    found.sort(key=lambda pair: sum(shape.size + (least > 16) for least, shape in pair[1]))
    tight = [(*pair, 1) for pair in found]
    loose = [(*pair, _SLACK) for pair in sorted(found, key=lambda pair: pair[0] != 3) if plain]
    for nearness, fitted, slack in (*tight[:1], *loose[:1], *tight[1:2], *loose[1:]):
        constants = [product([number(least * slack), shape]) for least, shape in fitted]
        yield _offer([_bare(b, points_at[nearness]) for b in bounds], regime, nearness, constants)


def _bare(bound: RateBound, points: Sequence[RationalPoint]) -> RateBound:
    """Without bars on the larger side where they change nothing. That can only ask for more."""

    def bare(part: Term) -> Term:
        if part.op is not Op.ABS or not points:
            return part
        values = (value(part.args[0], point) for point in points)
        return (
            part
            if any(exponent is not None and exponent < 0 for exponent in values)
            else part.args[0]
        )

    large = total(map(bare, flatten(Op.ADD, bound.large)))
    return bound if bound.is_little else replace(bound, large=large)


def blind_offers(bounds: Sequence[RateBound], regime: Regime) -> Iterator[Offer]:
    """For sides that samples cannot follow, such as sums and norms."""
    if not any(bound.is_little for bound in bounds):
        for constant, nearness in _BLIND:
            yield _offer(bounds, regime, nearness, [number(constant)] * len(bounds))


def _offer(
    bounds: Sequence[RateBound], regime: Regime, nearness: int, constants: Sequence[Term]
) -> Offer:
    left, parts = list(constants), []
    for bound in bounds:
        if bound.is_little:
            [(x, end)] = regime.limits.items()
            parts.append(eq(end.limit(x, bound.small / bound.large), 0))
        else:
            parts.append(le(bound.small, product([left.pop(0), bound.large])))
    near = (
        condition
        for x, end in regime.limits.items()
        if nearness
        for condition in end.near(x, nearness)
    )
    return Offer(all_of(*parts), tuple(near), tuple(constants))


def _points(regime: Regime, terrain: Terrain, nearness: int) -> list[RationalPoint]:
    choices = dict(terrain.wide)
    for x, end in regime.limits.items():
        near = [place(point, (nearness or 1) * k) for k in _FURTHER for point in end.one_sided]
        allowed = [point for point in near if terrain.allows(x, point)]
        choices[x] = allowed if nearness else allowed + choices[x]
    return terrain.points(choices, _POINTS)


def _fit(
    bound: RateBound, regime: Regime, points: Sequence[RationalPoint], logarithms: Sequence[Term]
) -> tuple[int, Term] | None:
    """A whole number, and the factor that holds the names."""
    sides = [(value(bound.small, p), value(bound.large, p), p) for p in points]
    known = [(a, b, p) for a, b, p in sides if a is not None and b is not None]
    if not known or 2 * len(known) < len(points):
        return None
    for shape in map(product, pairs(_shapes(bound, regime.fixed), logarithms)):
        most = 1.0
        for small, large, point in known:
            if small > 0:
                factor = value(shape, point)
                if factor is None or not small < _GREATEST * factor * large:
                    break
                most = max(most, float(small / (factor * large)))
            elif large < 0 and small > large:
                break
        else:
            return ceil(most - 1e-9), shape
    return None


def _logarithms(
    bound: RateBound, regime: Regime, terrain: Terrain, logged: Sequence[Term]
) -> list[Term]:
    """The factors that a soft bound may have, without those that are too small."""
    if not (bound.is_soft and logged):
        return [ONE]
    grows = [regime.limits.get(x) == LARGE for x in logged]
    each = [call(Op.LOG, x) for x in logged]
    base = total(each) if all(grows) else total([ONE, *map(size, each)])
    factors = [ONE, base, *(base**k for k in range(2, _MOST_LOGARITHMS + 1))]
    paths = list(islice(paths_of_all(regime, terrain), _PATHS))
    exact = ((factor, RateBound(bound.small, factor * bound.large)) for factor in factors)
    return [factor for factor, wider in exact if not any(path.breaks(wider) for path in paths)]


def _shapes(bound: RateBound, fixed: Sequence[Term]) -> Iterator[Term]:
    """Each is positive."""
    yield ONE
    present = [x for x in fixed if x in bound.small.names | bound.large.names]
    above, below = (
        [x for x in dict.fromkeys(_coefficients(side, frozenset(present))) if x.names]
        for side in (bound.small, bound.large)
    )
    factors = total([ONE, *map(size, above)]), total([ONE, *(1 / size(x) for x in below)])
    if above or below:
        yield product(factors)
    if present:
        spread = total([ONE, *(part for x in present for part in (size(x), 1 / size(x)))])
        yield from (spread, spread**2)


def _coefficients(term: Term, fixed: frozenset[Term]) -> list[Term]:
    """Of its summands, once it is multiplied out."""
    if term.names <= fixed:
        return [term]
    if term.op in (Op.ADD, Op.NEG, Op.ABS, Op.MAX):
        return [coefficient for arg in term.args for coefficient in _coefficients(arg, fixed)]
    if term.op is Op.MUL:
        each = (_coefficients(arg, fixed)[:3] for arg in list(flatten(Op.MUL, term))[:6])
        return list(map(product, pairs(*each)))
    if term.op is Op.DIV:
        divisor = _coefficients(term.args[1], fixed)[0]
        return [
            coefficient if divisor == ONE else coefficient / divisor
            for coefficient in _coefficients(term.args[0], fixed)
        ]
    if term.op in (Op.SQRT, Op.POW, Op.INTEGER_POW) and all(
        x.names <= fixed for x in term.args[1:]
    ):
        inside = _coefficients(term.args[0], fixed)
        return [term.with_args([size(x), *term.args[1:]]) if x.names else ONE for x in inside]
    return [ONE]
