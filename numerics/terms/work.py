"""A count of the work that this process has done, which is the same on any machine and load.

Each tally is raised where its kind of work is central. Its price stands for all that comes with
one unit, in nanoseconds of the machine in docs/benchmarks.md. They were fitted to profiles.
Counts inside a memo depend on what came before, so a worker empties its memos between claims.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

TALLIES: list["Tally"] = []
FORGETTERS: list[Callable[[], object]] = []  # each empties a memo that is no `lru_cache`


@dataclass(slots=True)
class Tally:
    price: int
    count: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        TALLIES.append(self)


CHECKS = Tally(48_000)  # looks at a budget, so that each loop which looks comes to an end
TERMS = Tally(5_800)  # asked for
NEW_TERMS = Tally(14_000)
ELABORATIONS = Tally(60_000)  # of a part of a formula in LaTeX
SUBTERMS = Tally(580)  # listed
VALUES = Tally(3_300)  # of terms at a point, in exact or ball arithmetic
VALUE_BITS = Tally(1)  # the precision of those
MODEL_VALUES = Tally(4_000)  # of terms in a finite learning problem
CHOICES = Tally(9_500)  # in building one
COORDINATES = Tally(11_000)  # of sample points
QUADRATURE = Tally(2_300)  # operations of integrands
SCALES = Tally(23_000)  # in products of orders of growth
SCREENS = Tally(9_700)  # values of terms at many points, in floats
FLOATS = Tally(3)  # the entries of those
DRAWN_FLOATS = Tally(78)
RATIOS = Tally(19_000)  # normal forms of numbers
MONOMIALS = Tally(290)  # in those, and in polynomials that are factored
SIGNS = Tally(3_400)  # of products
CONTEXTS = Tally(16_000)  # copied
CONE_MONOMIALS = Tally(2_000)
CONE_PRODUCTS = Tally(24)  # pairs of monomials
INTERIOR_STEPS = Tally(650_000)  # of the semidefinite solver
INTERIOR_ENTRIES = Tally(9)
QUESTIONS = Tally(1_600_000)  # to z3
QUESTION_LETTERS = Tally(170)
SOLVER_STEPS = Tally(520)  # by z3's own count
SOLVER_FAILURES = Tally(50_000_000)  # each needs a new process
GUESSES = Tally(15_000_000)  # asked of SymPy, whose own calls vary with all that it has seen
FRUITLESS_CALLS = Tally(800)  # that SymPy was allowed, if it used them all


def done() -> int:
    """In nanoseconds."""
    return sum([tally.price * tally.count for tally in TALLIES])
