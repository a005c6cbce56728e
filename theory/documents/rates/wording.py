"""The words for what a rate was taken to say."""

from collections.abc import Iterable

from numerics.terms.tree import Term, name
from theory.documents.model import text
from theory.documents.rates.regimes import NamedRate
from theory.search.rates.bounds import Regime
from theory.search.rates.paths import RatePath

_SIDES = {0: "", 1: "^+", -1: "^-"}


def listed(named: NamedRate, names: Iterable[Term]) -> str:
    return ", ".join(map(named.spelling, names))


def of_a_regime(named: NamedRate, regime: Regime) -> str:
    limits = ", ".join(f"{named.spelling(x)} → {end}" for x, end in regime.limits.items())
    free = [x for x in named.names if x not in regime.limits and x not in regime.fixed]
    free = [x for x in free if x not in named.meanings]
    parts = []
    if limits:
        parts.append(f"as {limits}")
    if free:
        parts.append(f"for all {listed(named, free)}")
    if regime.fixed:
        parts.append(f"with {listed(named, regime.fixed)} fixed")
    elif not all(bound.is_little for bound in named.bounds):
        parts.append("with a universal constant")
    return ", ".join(parts)


def as_a_comment(named: NamedRate, regime: Regime) -> str:
    def spelt(x: Term) -> str:
        if (end := regime.limits.get(x)) is None:
            return named.spelling(x)
        point = r"\infty" if end.point is None else f"{end.point}{_SIDES[end.side]}"
        return rf"{named.spelling(x)} \to {point}"

    own = (x for x in named.names if x not in regime.fixed and x not in named.meanings)
    return f"vary {', '.join(map(spelt, own))}"


def of_a_path(named: NamedRate, path: RatePath) -> str:
    still = ", ".join(f"{named.spelling(x)} = {own}" for x, own in path.still.items())
    if len(path.moving) == 1:
        [(x, (end, _))] = path.moving.items()
        moves = f"as {named.spelling(x)} → {end}"
    else:
        taken = {named.spelling(x) for x in named.names}
        t = name(next(x for x in ("t", "u", "v", "t_0") if x not in taken))
        each = (f"{named.spelling(x)} = {text(path.terms(t)[x])}" for x in path.moving)
        moves = f"along {', '.join(each)} as {t} → ∞"
    return f"{moves}, at {still}" if still else moves
