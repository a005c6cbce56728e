"""Word from a reader that has found nothing in the cache, so that workers start while it reads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_prepare = ContextVar[Callable[[int], None]]("prepare", default=lambda workers: None)


@contextmanager
def on_expected_work(prepare: Callable[[int], None]) -> Iterator[None]:
    token = _prepare.set(prepare)
    try:
        yield
    finally:
        _prepare.reset(token)


def expect_work(workers: int) -> None:
    """For at least so many."""
    _prepare.get()(workers)
