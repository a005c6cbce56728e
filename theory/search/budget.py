"""Shares of work, within which a search stops by itself. No clock has a say in them."""

from numerics.terms import work

# The time limit ends a search wherever it is, and so not in the same place twice. It is to be
# reached only on a much slower machine, or by work that is counted at much less than it costs.
_WORK_A_SECOND = 700_000_000


class OutOfBudget(Exception):
    pass


class Budget:
    """The work that so many seconds of the time limit buy."""

    def __init__(self, seconds: float) -> None:
        self._end = work.done() + round(seconds * _WORK_A_SECOND)

    @property
    def left(self) -> float:
        work.CHECKS.count += 1
        return (self._end - work.done()) / _WORK_A_SECOND

    def share(self, fraction: float) -> "Budget":
        return Budget(self.left * fraction)

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfBudget
