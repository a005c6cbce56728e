"""Checking in another thread, while the caller does work of its own."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from threading import Event
from typing import Any

from theory.claims.claim import Claim
from theory.running.checking import Checkable, check, new_pool
from theory.running.results import Result


@contextmanager
def in_background(
    entries: Sequence[Checkable], on_result: Callable[[Result], object], **options: Any
) -> Iterator[Callable[[], list[Result]]]:
    """Yields a function that waits for the results. Leaving the block ends the check.

    The block starts at the first result, so that bad input is refused before the caller's work.
    """
    pool, begun = new_pool(for_claims=all(isinstance(each, Claim) for each in entries)), Event()

    def note(result: Result) -> None:
        begun.set()
        on_result(result)

    with closing(pool), ThreadPoolExecutor(1) as thread:
        try:
            future = thread.submit(check, entries, on_result=note, pool=pool, **options)
            future.add_done_callback(lambda _: begun.set())
            begun.wait()
            if future.done():
                future.result()
            yield future.result
        finally:
            pool.interrupt()
