"""Deadlines that a search meets by itself, before its worker would be killed.

They are in processor time, so a suspended search loses nothing.
"""

from theory.kernel import processor_time


class OutOfBudget(Exception):
    pass


class Budget:
    def __init__(self, seconds: float) -> None:
        self._end = processor_time.used() + seconds

    @property
    def left(self) -> float:
        return self._end - processor_time.used()

    def share(self, fraction: float) -> "Budget":
        return Budget(self.left * fraction)

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfBudget
