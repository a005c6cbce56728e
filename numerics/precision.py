"""Arb has one working precision for all threads, and so has mpmath. Threads take turns with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

_TURN = RLock()  # for both libraries, since a user's callback may go from either to the other


@contextmanager
def arb_precision(bits: int) -> Iterator[None]:
    with _TURN, ctx.workprec(bits):
        yield


@contextmanager
def mpmath_precision(digits: int) -> Iterator[None]:
    from mpmath import mp  # slow to import

    with _TURN, mp.workdps(digits):
        yield
