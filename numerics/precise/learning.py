"""The symbols of docs/language.md, on a finite problem.

A variable is the column of its values at the points. A vector is the column of its weights on the
sections K_x, and a tensor the matrix of its weights on the K_x ⊗ K_t.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import Any, NamedTuple

from numerics.precise import arrays, estimates, matrices
from numerics.precise.estimates import Number
from numerics.precise.matrices import Matrix, column, entries, transposed
from numerics.precise.rounding import Run
from numerics.precise.scope import Evaluators, Valuation, opened
from numerics.terms.failures import NoValue, Unknown
from numerics.terms.sorts import NUMBERS, Type
from numerics.terms.tree import Op, Sort, Term, is_symbol, subterms

_MOST_SAMPLES = 5000


class Weighting(NamedTuple):
    weights: list[Number]
    size: int | None = None  # of a sample

    @property
    def support(self) -> list[int]:
        return [i for i, weight in enumerate(self.weights) if weight]


class KernelOperator(NamedTuple):
    on_values: Matrix
    on_copies: Number | None = None  # how it scales what differs between copies of a sample's point


def member(run: Run, sort: Type, given: Any, points: int) -> Any:
    """From a point's index, a sample's indices, a measure's weights, or rows of rationals."""
    if sort is Sort.POINT:
        return given
    if sort is Sort.SAMPLE:
        return Weighting(
            [run.mp.mpf(given.count(i)) / len(given) for i in range(points)], len(given)
        )
    if sort is Sort.MEASURE:
        return Weighting(list(map(run.rational, given)))
    rows = [list(map(run.rational, row)) for row in given]
    return KernelOperator(rows) if sort is Sort.OPERATOR else rows


class _Problem:
    def __init__(self, scope: Valuation) -> None:
        self.scope, self.run, self.mp = scope, scope.run, scope.mp
        self.inputs = [x for x, _ in scope.world.points]

    @cached_property
    def kernel(self) -> Matrix:
        return [list(map(self.run.rational, row)) for row in self.scope.world.kernel]

    @cached_property
    def outputs(self) -> list[Number]:
        return [self.run.rational(y) for _, y in self.scope.world.points]

    def times(self, *factors: Matrix) -> Matrix:
        return matrices.product(self.run, *factors)

    def values(self, f: Term) -> list[Number]:
        column = self.scope.value(f)
        if f.sort is Sort.VECTOR:
            column = self.times([self.kernel[x] for x in self.inputs], column)
        return entries(column)

    def by_input(self, numbers: Sequence[Number]) -> list[Number]:
        pairs = list(zip(self.inputs, numbers, strict=True))
        return [self.run.sum(n for x, n in pairs if x == t) for t in range(len(self.kernel))]

    def weighed(self, values: Sequence[Number], weights: Sequence[Number]) -> list[Number]:
        return self.by_input([value * w for value, w in zip(values, weights, strict=True)])

    def symbol(self, term: Term) -> Any:
        a, b, *_ = *self.scope.arguments(term), None, None
        return self._applied(term, a, b) if term.args else self._constant(term.value)

    def _constant(self, label: str) -> Any:
        rho = self.scope.weights
        if label == "f_rho":
            tops, masses = self.weighed(self.outputs, rho), self.by_input(rho)
            return column(tops[x] / masses[x] for x in self.inputs)
        identity = KernelOperator(matrices.diagonal(self.run, [1] * len(rho)), self.mp.one)
        return {"rho": Weighting(rho), "Y": column(self.outputs), "Id": identity}[label]

    def _applied(self, term: Term, a: Any, b: Any) -> Any:
        run, mp, args, kernel = self.run, self.mp, term.args, self.kernel
        match term.value:
            case "size":
                return mp.mpf(a.size)
            case "call":
                return a(b)
            case "at":
                return self.values(args[0])[b]
            case "same":
                return matrices.are_equal(run, *(column(self.values(f)) for f in args))
            case "kernel":
                return kernel[self.inputs[a]][self.inputs[b]]
            case "section":
                return column(mp.mpf(x == self.inputs[a]) for x in range(len(kernel)))
            case "ridge":
                return self._ridge(a, b)
            case "L":
                pairs = list(zip(self.inputs, a.weights, strict=True))
                return KernelOperator(
                    [[kernel[x][t] * w for t, w in pairs] for x in self.inputs], 0
                )
            case "inverse":
                on_copies = 1 / a.on_copies if a.on_copies else None
                return KernelOperator(matrices.inverse(run, a.on_values), on_copies)
            case "outer":
                return self.times(a, transposed(a))
            case "apply" if args[0].sort is Sort.TENSOR:
                return self.times(a, kernel, b)
            case "apply" if term.sort is Sort.VECTOR:
                measure = self.scope.value(args[0].args[0])
                return column(self.weighed(self.values(args[1]), measure.weights))
            case "apply":
                return self.times(a.on_values, column(self.values(args[1])))
            case "inner" | "norm":
                weights = self.scope.value(args[-1]).weights
                f, g = self.values(args[0]), self.values(args[-2])
                mean = run.sum(map(prod, zip(f, g, weights, strict=True)))
                return mean if term.value == "inner" else mp.sqrt(mean)
            case "inner_K":
                return self.times(transposed(a), kernel, b)[0][0]
            case "norm_K":
                return mp.sqrt(self.times(transposed(a), kernel, a)[0][0])
            case "norm_HS":
                return mp.sqrt(matrices.trace(run, self.times(a, kernel, transposed(a), kernel)))
            case "operator_norm":
                return self._operator_norm(term, a, b)
            case "covering":
                return self._covering(a, b)
            case "deviation":
                return self._deviation(a, b)
            case "mean":
                weights = [b.weights[i] for i in b.support]
                return matrices.combination(run, weights, list(map(a, b.support)))
            case "sup":
                return max(map(a, b.support))
            case "spectral_sum":
                components = self._components(self.values(args[1]), self.scope.value(args[2]))
                return run.sum(a(eigenvalue) * square for eigenvalue, square in components)
            case "expectation":
                return run.sum(chance * a(z) for z, chance in self._samples(b))
            case "probability":
                z, event = opened(args[0])
                moved = self.scope.moved
                return run.sum(p for sample, p in self._samples(b) if moved(z, sample).holds(event))
        raise Unknown

    def _ridge(self, gamma: Number, measure: Weighting) -> Matrix:
        """At each input, γ times the weight is the weighted residual there."""
        if gamma <= 0:
            raise NoValue("the regularization parameter is not positive")
        run, masses = self.run, self.by_input(measure.weights)
        smoothing = self.times(matrices.diagonal(run, masses), self.kernel)
        parts = smoothing, matrices.diagonal(run, [1] * len(masses))
        system = matrices.inverse(run, matrices.combination(run, (1, gamma), parts))
        return self.times(system, column(self.weighed(self.outputs, measure.weights)))

    def _operator_norm(self, term: Term, operator: KernelOperator, measure: Weighting) -> Number:
        support, matrix, weights = measure.support, operator.on_values, measure.weights
        outside = [j for j in range(len(weights)) if j not in support]
        has_copies = measure.size is not None and measure.size > len(support)
        is_foreign = any(is_symbol(t, "L") and t.args[0] != term.args[1] for t in subterms(term))
        if any(matrix[i][j] for i in support for j in outside):
            raise Unknown
        if has_copies and (operator.on_copies is None or is_foreign):
            raise Unknown
        root = self.mp.sqrt
        block = [[matrix[i][j] * root(weights[i] / weights[j]) for j in support] for i in support]
        stretch = matrices.largest_stretch(self.run, block)
        return max(stretch, abs(operator.on_copies or 0)) if has_copies else stretch

    def _components(self, f: list[Number], measure: Weighting) -> Iterator[tuple[Number, Number]]:
        """Each eigenvalue of L at which f has a component, with that component's square."""
        roots = [(i, self.inputs[i], self.mp.sqrt(measure.weights[i])) for i in measure.support]
        symmetric = [[r * s * self.kernel[x][t] for _, t, s in roots] for _, x, r in roots]
        for eigenvalue, vector in matrices.eigenpairs(self.run, symmetric):
            if component := matrices.dot(self.run, vector, [r * f[i] for i, _, r in roots]):
                yield eigenvalue, component**2

    def _features(self, radius: Number) -> Matrix:
        """A row for each input, in an orthonormal basis of the kernel's space."""
        if radius < 0:
            raise NoValue("the radius is negative")
        pairs = matrices.eigenpairs(self.run, self.kernel)
        basis = [[self.mp.sqrt(value) * e for e in vector] for value, vector in pairs if value > 0]
        return transposed(basis) or column(self.mp.zero for _ in self.kernel)

    def _covering(self, radius: Number, mesh: Number) -> Number:
        """Only of a segment, or where one ball is enough."""
        features = self._features(radius)
        if mesh <= 0:
            raise NoValue("the covering balls have no positive radius")
        count = self.mp.ceil(self.run.snapped(radius * max(map(self.mp.norm, features)) / mesh))
        if count > 1 and len(features[0]) > 1:
            raise Unknown
        return max(count, self.mp.one)

    def _deviation(self, radius: Number, measure: Weighting) -> Number:
        """The gap between the errors is a quadratic in f's coordinates."""
        run, features = self.run, self._features(radius)
        gaps = matrices.combination(run, (1, -1), (self.scope.weights, measure.weights))
        rows = [features[x] for x in self.inputs]
        square = self.times(transposed(rows), matrices.diagonal(run, gaps), rows)
        linear = entries(self.times([self.weighed(self.outputs, gaps)], features))
        constant = matrices.dot(run, gaps, [y**2 for y in self.outputs])
        pairs = [(q, matrices.dot(run, v, linear)) for q, v in matrices.eigenpairs(run, square)]
        return max(
            sign * constant + self._highest([(sign * q, b) for q, b in pairs], radius)
            for sign in (1, -1)
        )

    def _highest(self, pairs: list[tuple[Number, Number]], radius: Number) -> Number:
        """The maximum of Σ (q a² + 2 b a) in a ball, which is the minimum of its Lagrange dual."""
        mp, least = self.mp, max(0, *(q for q, _ in pairs))
        pull = mp.norm([b for _, b in pairs])
        if not (pull and radius):
            return least * radius**2

        def dual(excess: Number) -> Number:
            fractions = (b**2 / (least - q + excess) for q, b in pairs)
            return (least + excess) * radius**2 + mp.fsum(fractions)

        farthest = 2 * pull / radius
        return -estimates.peak(mp, lambda excess: -dual(excess), mp.zero, farthest, self.run.bits)

    def _samples(self, size: Number) -> Iterator[tuple[Weighting, Number]]:
        """Each sample up to its order, with its chance."""
        m, rho = self.run.integer(size, "a sample needs a whole size"), self.scope.weights
        if m < 1:
            raise NoValue("a sample needs at least one point")
        if m > _MOST_SAMPLES or comb(m + len(rho) - 1, m) > _MOST_SAMPLES:
            raise Unknown
        for drawn in combinations_with_replacement(range(len(rho)), m):
            counts = Counter(drawn)
            orders = factorial(m) // prod(map(factorial, counts.values()))
            chance = orders * self.mp.fprod(rho[i] ** n for i, n in counts.items())
            yield member(self.run, Sort.SAMPLE, drawn, len(rho)), chance


def arithmetic(scope: Valuation, term: Term) -> Any:
    run, args = scope.run, scope.arguments(term)
    if term.sort is Sort.VARIABLE:
        pairs = zip(term.args, args, strict=True)
        args = [v if f.sort in NUMBERS else column(_Problem(scope).values(f)) for f, v in pairs]
    weights, parts = arrays.weights_and_parts(scope, term.op, args)
    if term.sort is Sort.OPERATOR:
        matrix = matrices.combination(run, weights, [part.on_values for part in parts])
        scales = [part.on_copies for part in parts]
        return KernelOperator(
            matrix, None if None in scales else matrices.dot(run, weights, scales)
        )
    if term.op is Op.MUL and parts[1:]:
        parts = [column(map(prod, zip(*map(entries, parts), strict=True)))]
    return matrices.combination(run, weights, parts)


EVALUATORS: Evaluators = {Op.SYMBOL: lambda scope, term: _Problem(scope).symbol(term)}
