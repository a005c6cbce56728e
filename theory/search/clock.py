"""Deadlines that a search meets by itself, before its worker would be killed."""

from time import monotonic


class OutOfTime(Exception):
    pass


class Clock:
    def __init__(self, seconds: float) -> None:
        self._end = monotonic() + seconds

    @property
    def left(self) -> float:
        return self._end - monotonic()

    def share(self, fraction: float) -> "Clock":
        return Clock(self.left * fraction)

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime
