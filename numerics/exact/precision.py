"""Arb has one working precision for all threads, and so has mpmath. Threads take turns with it."""

from threading import RLock

from flint import ctx

# For both libraries, since a user's callback may go from either to the other
PRECISION_TURN = RLock()


class arb_precision:
    """A class, since γ* enters it often enough for a generator's cost to show."""

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        PRECISION_TURN.acquire()
        try:
            self._before, ctx.prec = ctx.prec, self._bits
        except BaseException:
            PRECISION_TURN.release()
            raise

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._before
        PRECISION_TURN.release()
