"""Learning problems on the circle whose truth is known, with the paper's constants derived."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count

import numpy as np
from flint import arb, fmpq

from numerics.exact.balls import Point
from numerics.exact.decimals import decimal
from numerics.exact.precision import arb_precision
from numerics.regularization.bounds import Problem, require
from numerics.regularization.ridge import Floats
from numerics.terms.errors import InputError
from numerics.terms.tree import Op, Term, all_of, call, gt, le, lt, number, total

MOST_FREQUENCIES = 500
_NEGLIGIBLE = fmpq(1, 10**12)  # an eigenvalue's share of the largest, below which a fit ignores it
_CELLS_PER_OCTAVE = 64


@dataclass(frozen=True)
class CircleProblem:
    """x is uniform on the circle, and y is f(x) plus noise that is uniform on [-noise, noise].

    f is the sum of `coefficients[n] * cos(n*x)`. The kernel has the eigenvalue `spectrum[n]` at
    the frequencies n and -n; past the list, each is `decay` times the one before.
    """

    spectrum: tuple[fmpq, ...]
    decay: fmpq
    coefficients: tuple[fmpq, ...]
    noise: fmpq

    def __post_init__(self) -> None:
        if not self.spectrum or min(self.spectrum) <= 0:
            raise InputError("the spectrum must be a list of positive numbers")
        if not 0 <= self.decay < 1 or self.noise < 0:
            raise InputError("the decay must be in [0, 1), and the noise not negative")
        if not any(self.coefficients):
            raise InputError("the coefficients must not all be 0")
        if any(c and not self.eigenvalue(n) for n, c in enumerate(self.coefficients)):
            raise InputError("a coefficient lies past the spectrum, so the source norm is infinite")
        if self.frequencies > MOST_FREQUENCIES:
            raise InputError(
                f"the problem has more than {MOST_FREQUENCIES} frequencies, which is the limit"
            )

    def eigenvalue(self, n: int) -> fmpq:
        last = len(self.spectrum) - 1
        return self.spectrum[min(n, last)] * self.decay ** max(n - last, 0)

    def _tail(self, n: int) -> fmpq:
        """The sum of the eigenvalues at frequencies beyond ±n."""
        listed = self.spectrum[n + 1 :]
        return 2 * (sum(listed, fmpq(0)) + self.eigenvalue(n + 1 + len(listed)) / (1 - self.decay))

    @property
    def _diagonal(self) -> fmpq:
        return self.spectrum[0] + self._tail(0)

    @property
    def _energies(self) -> list[fmpq]:
        """The squared norm of f at each frequency."""
        return [c**2 / (2 if n else 1) for n, c in enumerate(self.coefficients)]

    @property
    def trivial_error(self) -> fmpq:
        """The error of predicting zero."""
        return sum(self._energies, fmpq(0))

    def source_norm(self, theta: Term) -> Term:
        terms = (
            number(e) * number(1 / self.eigenvalue(n)) ** theta
            for n, e in enumerate(self._energies)
            if e
        )
        return call(Op.SQRT, total(terms))

    @property
    def kernel_bound(self) -> Term:
        return number(max(self._diagonal, fmpq(1)))

    @property
    def output_bound(self) -> Term:
        return number(max(sum((abs(c) for c in self.coefficients), self.noise), fmpq(1)))

    def constants(self, m: Term, delta: Term, theta: Term, t: Term) -> Problem:
        require("t", t, "0 < t < 2", all_of(gt(t, 0), lt(t, 2)))
        require("theta", theta, "0 < theta <= 1", all_of(gt(theta, 0), le(theta, 1)))
        return Problem(
            m=m,
            C_t=self.covering_constant(t),
            C_K=self.kernel_bound,
            M=self.output_bound,
            source_norm=self.source_norm(theta),
            delta=delta,
            theta=theta,
            t=t,
        )

    def covering_constant(self, t: Term) -> Term:
        """A whole number C_t, with log N(η) <= (C_t/η)**t for the unit ball and all η > 0."""
        with arb_precision(64):
            exponent = arb(Point().value(t))
            if not exponent > 0.01:
                raise InputError("C_t is derived only for t > 0.01")
            bound = max(bound.upper() for bound in self._covering_bounds(exponent))
            text = decimal(bound.ceil(), 3, "up")
        return number(fmpq(str(Fraction(text))))

    def _covering_bounds(self, t: arb) -> Iterator[arb]:
        """Bounds on η (log N(η))**(1/t), on cells that cover all η; docs/experiments.md has why."""
        radius, last = arb(self._diagonal).sqrt(), len(self.spectrum) - 1
        tails: list[arb] = []
        n, width = 0, arb(2).log() / _CELLS_PER_OCTAVE * max(1, int(float(1 / t) / 4))
        largest = arb(0)
        for cell in count():
            depth = cell * width
            coarse, fine = radius * (-depth).exp(), radius * (-depth - width).exp()
            slope = 4 / -arb(self.decay).log() if self.decay else arb(0)
            crude = (2 * last + 3 + slope * (depth + arb(2).log())) * (depth + arb(5).log())
            if depth * t > 2 and (rest := coarse * crude ** (1 / t)) < largest:
                yield rest  # it only falls from here on
                return
            entropies = []
            for cut in count(n):
                tails += [arb(self._tail(k)).sqrt() for k in range(len(tails), cut + 1)]
                if not tails[cut] < fine:
                    n = cut + 1
                    continue
                entropies.append(
                    ((2 * cut + 1) * (1 + 2 * radius / (fine - tails[cut])).log()).upper()
                )
                if len(entropies) > 1 and entropies[-1] >= entropies[-2]:
                    break
            largest = largest.max(bound := coarse * min(entropies) ** (1 / t))
            yield bound

    @cached_property
    def frequencies(self) -> int:
        """How many, from 0 up, a fit in floats needs."""
        floor, listed = (
            max(self.spectrum) * _NEGLIGIBLE,
            max(len(self.spectrum), len(self.coefficients)),
        )
        further = (n for n in range(listed, MOST_FREQUENCIES + 1) if self.eigenvalue(n) < floor)
        return next(further, max(listed, MOST_FREQUENCIES + 1))

    def in_orthonormal_basis(self) -> tuple[Floats, Floats]:
        """The eigenvalues and f's coordinates, in the order of `basis`."""
        n = self.frequencies
        eigenvalues = np.array([float(self.eigenvalue(k)) for k in (*range(n), *range(1, n))])
        coordinates = np.zeros(2 * n - 1)
        for k, c in enumerate(self.coefficients):
            coordinates[k] = float(c) / (np.sqrt(2) if k else 1)
        return eigenvalues, coordinates

    def basis(self, x: Floats) -> Floats:
        """1, then √2 cos(nx), then √2 sin(nx), with a row for each x."""
        count, known = self.frequencies - 1, 1
        waves = np.empty((count, x.size), dtype=complex)  # √2 exp(inx), for n from 1
        waves[:1] = np.sqrt(2) * (turn := np.exp(1j * x))
        while known < count:  # each round doubles the frequencies that are known
            more = min(known, count - known)
            np.multiply(waves[:more], turn, out=waves[known : known + more])
            known, turn = known + more, turn * turn
        return np.vstack([np.ones_like(x), waves.real, waves.imag]).T


# K(x, t) = 1/(5 - 4 cos(x - t)), and f = cos(x)/2 + cos(2x)/4.
CIRCLE = CircleProblem((fmpq(1, 3),), fmpq(1, 2), (fmpq(0), fmpq(1, 2), fmpq(1, 4)), fmpq(1, 4))
