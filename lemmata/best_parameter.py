"""γ* from constants as a user gives them."""

from numerics.gamma import Bound, Optimum, Problem, optimum
from theory.readers.numbers import read_number

DEFAULT_DELTA, DEFAULT_THETA, DEFAULT_T, DEFAULT_DIGITS = "0.05", "1/2", "1", 30


def gamma(
    *,
    m: object,
    C_t: object,
    C_K: object,
    M: object,
    source_norm: object,
    delta: object = DEFAULT_DELTA,
    theta: object = DEFAULT_THETA,
    t: object = DEFAULT_T,
    bound: Bound = "printed",
    digits: int = DEFAULT_DIGITS,
) -> Optimum:
    """The minimiser of Cucker and Smale's bound E, with every digit certified.

    Each constant is a number, or a string such as "0.05", "1e6" or "1/3", and is taken exactly.
    """
    constants = {"m": m, "C_t": C_t, "C_K": C_K, "M": M, "source_norm": source_norm}
    constants |= {"delta": delta, "theta": theta, "t": t}
    problem = Problem(**{name: read_number(value, name) for name, value in constants.items()})
    return optimum(problem, bound, digits)
