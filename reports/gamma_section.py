"""The report's worked example of γ*: its constants and its tables."""

from collections.abc import Mapping

from numerics.regularization.bounds import Bound, Problem
from numerics.regularization.gamma import Optimum, optimum
from numerics.terms.tree import Term, eq, name
from theory.claims.readers.numbers import read_number

_MAIN_SIZE = "10**6"
_SIZES = ("10**2", "10**3", "10**4", "10**6", "10**10", "10**15", "10**20", "10**30")
_BOUNDS: tuple[Bound, ...] = ("printed", "corrected", "sharp")


class GammaSection:
    def __init__(self, constants: Mapping[str, str]) -> None:
        self._terms = {label: read_number(value, label) for label, value in constants.items()}
        self.constants: list[Term] = [eq(name(label), term) for label, term in self._terms.items()]
        self.main = self._optima(_MAIN_SIZE, 30)
        self.size = eq(name("m"), self.main[0].problem.m)
        self.table = [self._optima(size, 5) for size in _SIZES]

    def _optima(self, size: str, digits: int) -> list[Optimum]:
        problem = Problem(m=read_number(size, "m"), **self._terms)
        return [optimum(problem, bound, digits) for bound in _BOUNDS]
