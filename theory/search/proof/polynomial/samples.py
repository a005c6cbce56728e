"""Points that meet a branch's assumptions, many of them near where an inequality is tight."""

from itertools import islice

import numpy as np
from flint import arb, fmpq

from numerics.exact.balls import Point
from numerics.terms.tree import Term, free_names
from theory.search.proof.branch import Branch
from theory.search.proof.polynomial.semidefinite import FloatMatrix
from theory.search.witness.sampler import Sample, Sampler, estimate

_DRAWS = 120
_NEAR = 12  # points around each of the tightest
_TIGHTEST = 4
_LARGEST = 10**14


class Samples:
    def __init__(self, branch: Branch, small: Term, big: Term) -> None:
        self.names = free_names(small, big)
        self._sampler = Sampler(free_names(*branch.assumptions, small, big), branch.assumptions)
        self._values: dict[Term, FloatMatrix] = {}
        drawn = []
        for i in range(_DRAWS):
            branch.session.budget.check()
            drawn.append(self._sampler.draw(moderate=i % 3 == 0))
        samples = [s for s in drawn if s is not None and _is_moderate(s.point)]
        self.points = [sample.point for sample in samples]
        with np.errstate(all="ignore"):
            room = np.abs(self.values(big - small) / self.values(big))
        tightest = [samples[i] for i in islice(np.argsort(room), _TIGHTEST)]
        near = [self._near(sample) for sample in tightest for _ in range(_NEAR)]
        self.points += [sample.point for sample in near if sample is not None]
        self._values.clear()

    def _near(self, sample: Sample) -> Sample | None:
        random = self._sampler.random
        reach = random.choice((30, 150, 500))
        moved = {
            x: value * fmpq(1000 + random.randint(-reach, reach), 1000)
            for x, value in sample.coordinates.items()
        }
        return self._sampler.at(sample.plan, moved)

    def values(self, term: Term) -> FloatMatrix:
        if term not in self._values:
            self._values[term] = np.array([_float(point, term) for point in self.points])
        return self._values[term]

    def agree(self, left: Term, right: Term) -> bool:
        pairs = ((_float(point, left), _float(point, right)) for point in self.points[:6])
        return all(abs(a - b) <= 1e-10 * abs(a) for a, b in pairs)

    def is_homogeneous(self, term: Term) -> bool:
        """Of degree 0."""
        doubled = (Point({x: 2 * v for x, v in p.values.items()}) for p in self.points[:3])
        pairs = zip(self.points, doubled, strict=False)
        return all(abs(_float(p, term) / _float(q, term) - 1) < 1e-10 for p, q in pairs)


def _float(point: Point, term: Term) -> np.float64:
    value = estimate(point, term)
    return np.float64("nan" if value is None else float(arb(value)))


def _is_moderate(point: Point) -> bool:
    return all(1 / _LARGEST < abs(float(arb(value))) < _LARGEST for value in point.values.values())
