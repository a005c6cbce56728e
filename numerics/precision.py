"""Arb has one working precision for all threads, and so has mpmath. Threads take turns with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

_TURN = RLock()  # for both libraries, since a user's callback may go from either to the other


class arb_precision:
    """A class, since γ* enters it often enough for a generator's cost to show."""

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        _TURN.acquire()
        try:
            self._before, ctx.prec = ctx.prec, self._bits
        except BaseException:
            _TURN.release()
            raise

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._before
        _TURN.release()


@contextmanager
def mpmath_precision(digits: int) -> Iterator[None]:
    from mpmath import mp  # slow to import

    with _TURN, mp.workdps(digits):
        yield
