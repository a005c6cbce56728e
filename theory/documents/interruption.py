"""A way to give up a reading half done, as an editor must when the text changes again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check = ContextVar[Callable[[], None]]("check", default=lambda: None)


@contextmanager
def interrupted_by(check: Callable[[], None]) -> Iterator[None]:
    """A reading calls `check` often, and ends with whatever that raises."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def may_be_interrupted() -> None:
    _check.get()()
