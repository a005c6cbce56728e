"""Deadlines that a search meets by itself, before its worker would be killed.

They are in processor time, so a suspended search loses nothing.
"""

from theory.kernel import processor_time


class OutOfTime(Exception):
    pass


class Clock:
    def __init__(self, seconds: float) -> None:
        self._end = processor_time.used() + seconds

    @property
    def left(self) -> float:
        return self._end - processor_time.used()

    def share(self, fraction: float) -> "Clock":
        return Clock(self.left * fraction)

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime
