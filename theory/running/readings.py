"""A document's steps, kept for as long as every file that was read or looked for is as it was.

After an edit, the last reading still spares the next one the sections that it does not bear on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

from theory.documents.model import Step
from theory.documents.source.disk import Disk
from theory.running.expecting import expect_work
from theory.running.storage import Storage

if TYPE_CHECKING:
    from theory.documents.reading import Kept

Shelf = dict[str, "Kept"]  # the last reading of each document, the latest last
_MOST_SHELVED = 20
_shelf = ContextVar[Shelf | None]("shelf", default=None)
_unstored = ContextVar[list[Callable[[], None]] | None]("unstored", default=None)


@contextmanager
def keeping_on(shelf: Shelf) -> Iterator[None]:
    """In memory, for a process that stays. An editor's unsaved text should reach no folder."""
    token = _shelf.set(shelf)
    try:
        yield
    finally:
        _shelf.reset(token)


@contextmanager
def storing_later() -> Iterator[None]:
    """The last reading waits for `store_now`, so that no worker has to wait for its first job."""
    token = _unstored.set([])
    try:
        yield
    finally:
        store_now()
        _unstored.reset(token)


def store_now() -> None:
    while unstored := _unstored.get():
        unstored.pop()()


def document_steps(
    path: Path, root: Path | None, preambles: Sequence[Path], *, cache: bool
) -> tuple[list[Step], str]:
    """With the likely cause, if there are none."""
    key, shelf = repr((path.absolute(), path, root, preambles)), _shelf.get()
    storage, earlier = Storage("readings"), (shelf or {}).get(key)
    cache = cache and earlier is None  # the shelf is quicker than the folder
    stored = storage.each(key) if cache else iter(())
    if (last := next(stored, None)) is not None:
        disk, steps, why_empty = last
        if disk.is_unchanged():
            return steps, why_empty
    expect_work(workers=1)
    store_now()
    from theory.documents.reading import read_document  # which is slow to import

    earlier = next(stored, earlier)
    steps, why_empty, kept = read_document(path, root, preambles, disk := Disk(), earlier)
    if shelf is not None:
        shelf.pop(key, None)
        shelf[key] = kept
        for old in list(shelf)[:-_MOST_SHELVED]:
            del shelf[old]

    def store() -> None:
        for draft in (step.draft for step in steps if step.draft is not None):
            _ = draft.digests  # so that they are kept with it
        storage.put(key, (disk, steps, why_empty), kept)

    if cache and (unstored := _unstored.get()) is not None:
        unstored.append(store)
    elif cache:
        store()
    return steps, why_empty
