"""v*, γ* and E over arrays of constants, in floats, as logarithms so that nothing overflows."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb, fmpq
from numpy.typing import ArrayLike

from numerics.exact.balls import Point, refined
from numerics.regularization.bounds import C0_PER_SAMPLE, Bound, Range, ranges_of
from numerics.regularization.circle import CircleProblem
from numerics.regularization.ridge import Floats
from numerics.terms.errors import InputError
from numerics.terms.tree import Term, number

_MOST_DERIVED = 1000
_STEPS = 4  # of Newton's method, whose error starts below 0.7 and is then squared four times
_BLOCK = 8192  # values at a time, so that they stay in the processor's cache


@dataclass(frozen=True)
class Sweep:
    """Arrays of the broadcast shape. `logs` has their natural logarithms, which never overflow."""

    logs: Mapping[str, Floats]

    def _get(self, name: str) -> Floats:
        with np.errstate(over="ignore", under="ignore"):
            return np.exp(self.logs[name])

    gamma = property(lambda self: self._get("gamma"))
    v = property(lambda self: self._get("v") if "v" in self.logs else None)
    A = property(lambda self: self._get("A"))
    S = property(lambda self: self._get("S"))
    E = property(lambda self: self._get("E"))


def _checked(name: str, value: ArrayLike, range_: Range) -> Floats:
    try:
        if np.asarray(value).dtype.kind in "bc":
            raise TypeError
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be real numbers that fit in floats") from None
    above = array >= range_.low if range_.has_low else array > range_.low
    below = array <= range_.high if range_.has_high else array < (range_.high or np.inf)
    if not (inside := above & below).all():
        wording = range_.wording.removeprefix("a whole number, ")
        raise InputError(
            f"{name} = {array[~inside].flat[0]} is outside the paper's range: {wording}"
        )
    return array


def checked(constants: Mapping[str, ArrayLike], bound: Bound) -> dict[str, Floats]:
    ranges = ranges_of(bound)
    return {name: _checked(name, value, ranges[name]) for name, value in constants.items()}


def derived(problem: CircleProblem, name: str, given: Mapping[str, Floats]) -> Floats:
    """One of a problem's constants, at each θ or t that it depends on."""
    if name in ("C_K", "M"):
        return np.asarray(_float(problem.kernel_bound if name == "C_K" else problem.output_bound))
    exponent, formula = (
        ("t", problem.covering_constant) if name == "C_t" else ("theta", problem.source_norm)
    )
    distinct, places = np.unique(given[exponent], return_inverse=True)
    if distinct.size > _MOST_DERIVED:
        raise InputError(f"{name} is derived for at most {_MOST_DERIVED} values of {exponent}")
    values = [_float(formula(number(fmpq(str(Fraction(str(x))))))) for x in distinct]
    if not np.isfinite(values).all():
        raise InputError(f"{name} does not fit in a float; narrow the range of {exponent}")
    return np.array(values)[places].reshape(given[exponent].shape)


def _float(term: Term) -> float:
    return refined(lambda: float(arb(Point().value(term))))


def sweep(arrays: Mapping[str, Floats], bound: Bound) -> Sweep:
    """Of constants that have been `checked`."""
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items() if array.ndim)
        raise InputError(f"the shapes do not broadcast: {shapes}") from None
    logged = {x: a if x in ("theta", "t") else np.log(a) for x, a in arrays.items()}
    flat = {x: np.broadcast_to(a, shape).reshape(-1) for x, a in logged.items()}
    names = ("gamma", "A", "S", "E") if bound == "sharp" else ("gamma", "A", "S", "E", "v")
    logs = {name: np.empty(int(np.prod(shape))) for name in names}
    with np.errstate(under="ignore"):
        for start in range(0, logs["E"].size, _BLOCK):
            part = slice(start, start + _BLOCK)
            block = {name: array[part] for name, array in flat.items()}
            for name, values in (
                _sharp(block) if bound == "sharp" else _papers(block, bound)
            ).items():
                logs[name][part] = values
    return Sweep({name: array.reshape(shape) for name, array in logs.items()})


def _log_root(s: Floats, gap: Floats | float, log_1: Floats, log_2: Floats) -> Floats:
    """log x, where x**s = c1*x**(s - gap) + c2 and gap >= 1."""
    start = np.maximum(log_1 / gap, log_2 / s)
    a, b, z = log_1 - gap * start, log_2 - s * start, np.zeros_like(start)
    for _ in range(_STEPS):
        first, second = np.exp(a - gap * z), np.exp(b - s * z)
        whole = first + second
        z += np.log(whole) * whole / (gap * first + s * second)
    return start + z


def _log_sum(a: Floats | float, b: Floats | float) -> Floats:
    """As `np.logaddexp`, which is several times slower."""
    return np.asarray(np.maximum(a, b) + np.log1p(np.exp(-np.abs(np.subtract(a, b)))))


def _papers(logs: Mapping[str, Floats], bound: Bound) -> dict[str, Floats]:
    """Of θ and t it is given the values, and of the other constants the logarithms."""
    m, theta, t, C_K = logs["m"], logs["theta"], logs["t"], logs["C_K"]
    c0 = m + np.log(float(C0_PER_SAMPLE[bound]))
    v = _log_root(t + 2, 2.0, np.log(np.log(4) + m - logs["delta"]) - c0, t * logs["C_t"] - c0)
    c1 = np.log(64 / theta) + 2 * (logs["M"] - logs["source_norm"]) + C_K + v
    gamma = _log_root(theta + 2, theta + 1, c1, c1 + C_K)
    A = theta * gamma + 2 * logs["source_norm"]
    S = np.log(32) + 2 * (logs["M"] + _log_sum(0.0, C_K - gamma)) + v
    return {"v": v, "gamma": gamma, "A": A, "S": S, "E": _log_sum(A, S)}


def _sharp(logs: Mapping[str, Floats]) -> dict[str, Floats]:
    theta, C_K, source = logs["theta"], logs["C_K"], logs["source_norm"]
    size = (np.log(2 * (np.log(4) - logs["delta"])) - logs["m"]) / 2 + logs["M"]
    scale = size + C_K - np.log(theta) - source
    x = _log_root(theta + 3, theta + 2, scale + np.log(4), scale + np.log(3) + C_K / 2)
    k = C_K / 2 - x
    A, S = source + theta * x, size + 2 * k + _log_sum(np.log(2), k)
    return {"gamma": 2 * x, "A": A, "S": S, "E": 2 * _log_sum(A, S)}
