"""Values for names, in a world of outcomes or a learning problem."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

from numerics.precise.estimates import Number, RealFunction
from numerics.precise.rounding import Run
from numerics.terms.failures import NoValue
from numerics.terms.sorts import Dimension
from numerics.terms.tree import Sort, Term, dimension, infinite_sign, open_function

Rational = Any  # anything with a numerator and a denominator

opened = lru_cache(maxsize=1 << 12)(open_function)


class World(NamedTuple):
    """The outcomes are 0, 1, ..., with these weights. A learning problem's are its points."""

    weights: Sequence[Rational] = (1,)
    kernel: Sequence[Sequence[Rational]] = ()  # on the inputs 0, 1, ...
    points: Sequence[tuple[int, Rational]] = ()  # each has an input and an output


class Valuation(ABC):
    """An array is a list of rows, an outcome or a point an `int`, and a function a callable."""

    def __init__(
        self, run: Run, world: World, names: Mapping[Term, Any], outer: Self | None = None
    ) -> None:
        self.run, self.mp, self.world, self.outer = run, run.mp, world, outer
        self.own = dict(names)
        self._known = dict(names)

    @abstractmethod
    def compute(self, term: Term) -> Any:
        """A formula's comparisons are recorded in the run."""

    def value(self, term: Term) -> Any:
        """Of any type. A condition within a term leaves no record of its comparisons."""
        if self.outer is not None and term.names.isdisjoint(self.own):
            return self.outer.value(term)
        if term not in self._known:
            recorded = len(self.run.comparisons)
            try:
                self._known[term] = self.compute(term)
            except NoValue as error:
                error.term = term if error.term is None else error.term
                raise
            finally:
                del self.run.comparisons[recorded:]
        return self._known[term]

    def finite(self, term: Term) -> Any:
        value = self.value(term)
        if term.sort is Sort.REAL and self.mp.isinf(value):
            raise NoValue("it is infinite", term)
        return value

    def arguments(self, term: Term) -> list[Any]:
        return [self.finite(arg) for arg in term.args]

    def end(self, term: Term) -> Number:
        """A number, or an infinity that is written as one."""
        return self.mp.inf * infinite_sign(term) if infinite_sign(term) else self.finite(term)

    def truth(self, formula: Term) -> bool:
        return bool(self.compute(formula))

    def holds(self, formula: Term) -> bool:
        """It has a value, and is true."""
        try:
            return self.truth(formula)
        except NoValue:
            return False

    def size(self, length: Dimension | None) -> int:
        return 1 if length is None else int(self.value(dimension(length)))

    def moved(self, x: Term, value: Any) -> Self:
        return type(self)(self.run, self.world, {x: value}, self)

    def curve(self, x: Term, body: Term) -> RealFunction:
        return lambda value: self.moved(x, value).finite(body)

    def function(self, fn: Term) -> Callable[[Any], Any]:
        return self.curve(*opened(fn))

    @property
    def weights(self) -> list[Number]:
        return [self.run.rational(weight) for weight in self.world.weights]


Evaluators = Mapping[Any, Callable[[Valuation, Term], Any]]
