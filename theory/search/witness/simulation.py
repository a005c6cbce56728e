"""Monte Carlo tests of a bound on a probability. They can raise a doubt, but decide nothing."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import comb

from flint import arb

from numerics.exact.problems import Measure
from numerics.exact.reals import floor
from numerics.terms.operators import ORDERS
from numerics.terms.tree import Op, Term, flatten, is_symbol, number, subterms
from theory.claims.trials import CONFIDENCE, Simulation
from theory.kernel.evidence import Model
from theory.kernel.models import situate
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.witness.sampler import estimate, may_meet

_DRAWS = 60
_GRID = 2**50
_SIZES = [2**k for k in range(6, 60)]


def binomial_limits(hits: int, draws: int) -> tuple[float, float]:
    """Clopper and Pearson's interval."""
    return _lower_limit(hits, draws), 1 - _lower_limit(draws - hits, draws)


def _lower_limit(hits: int, draws: int) -> float:
    """By bisection, since SciPy takes longer to import than a simulation takes to run."""

    def is_plausible(step: int) -> bool:
        p = step / _GRID
        tail = sum(comb(draws, k) * p**k * (1 - p) ** (draws - k) for k in range(hits, draws + 1))
        return tail >= (1 - CONFIDENCE) / 2

    return bisect(range(_GRID), False, key=is_plausible) / _GRID


@dataclass(frozen=True)
class ChanceBound:
    statement: Statement
    model: Model
    probability: Term
    bound: Term
    from_below: bool

    @cached_property
    def value(self) -> float | None:
        value = estimate(*situate(self.model, self.bound))
        return None if value is None else float(arb(value))

    @property
    def strength(self) -> float:
        """Positive if the bound excludes some probabilities."""
        value = self.value
        return 0.0 if value is None else value if self.from_below else 1 - value

    @property
    def is_informative(self) -> bool:
        return self.strength > 0

    def _at_size(self, m: int) -> "ChanceBound":
        size = self.probability.args[1]
        values = tuple((x, number(m) if x == size else value) for x, value in self.model.values)
        return replace(self, model=replace(self.model, values=values))

    def simulated(self, budget: Budget) -> Iterator[Simulation]:
        """At the least sample size tried that makes the bound worth testing."""
        bounds = [self]
        if self.probability.args[1].op is Op.NAME:
            least = bisect(_SIZES, False, key=lambda m: self._at_size(m).strength >= 0.5)
            bounds.insert(0, self._at_size(_SIZES[min(least, len(_SIZES) - 1)]))
        for bound in bounds:
            if bound.is_informative and all(
                may_meet(*situate(bound.model, h)) for h in self.statement.given
            ):
                yield from bound._simulate(budget)
                return

    def _simulate(self, budget: Budget) -> Iterator[Simulation]:
        from numpy.random import default_rng  # slow to import

        point, probability = situate(self.model, self.probability)
        (event, size), bound = probability.args, self.value
        if (
            bound is None
            or (exact := estimate(point, size)) is None
            or not 1 <= exact <= _SIZES[-1]
        ):
            return
        m, hits = int(floor(exact).p), 0
        chances = [float(chance) for chance in self.model.problem.probabilities]
        for counts in default_rng(0).multinomial(m, chances, _DRAWS).tolist():
            budget.check()
            truth = point.holds_for(event, Measure.of_counts(tuple(counts)))
            hits += self.from_below if truth is None else truth
        lower, upper = binomial_limits(hits, _DRAWS)
        agrees = upper >= bound if self.from_below else lower <= bound
        yield Simulation(m, _DRAWS, hits, lower, upper, bound, agrees)


def chance_bounds(statement: Statement, model: Model) -> list[ChanceBound]:
    return [ChanceBound(statement, model, *parts) for parts in _comparisons(statement.show)]


@lru_cache(maxsize=16)
def _comparisons(show: Term) -> list[tuple[Term, Term, bool]]:
    """The parts of a statement that compare one probability with a number."""
    found = []
    for part in flatten(Op.AND, show):
        if part.op in ORDERS:
            small, big = part.args if part.op in (Op.LT, Op.LE) else part.args[::-1]
            for probability, bound in ((small, big), (big, small)):
                plain = not any(is_symbol(term, "probability") for term in subterms(bound))
                if is_symbol(probability, "probability") and plain:
                    found.append((probability, bound, probability is big))
    return found
