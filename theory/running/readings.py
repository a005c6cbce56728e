"""A document's steps, kept for as long as every file that was read or looked for is as it was."""

from collections.abc import Sequence
from pathlib import Path

from theory.documents.model import Step
from theory.documents.source.disk import Disk
from theory.running.storage import Storage


def document_steps(
    path: Path, root: Path | None, preambles: Sequence[Path], *, cache: bool
) -> tuple[list[Step], str]:
    """With the likely cause, if there are none."""
    storage, key = Storage("readings"), repr((path.absolute(), path, root, preambles))
    if cache and (kept := storage.get(key)) is not None:
        disk, steps, why_empty = kept
        if disk.is_unchanged():
            return steps, why_empty
    from theory.documents.reading import read_document  # which is slow to import

    parts = Storage("segments")
    earlier = parts.get(key) if cache else None
    steps, why_empty, kept = read_document(path, root, preambles, disk := Disk(), earlier)
    if cache:
        for draft in (step.draft for step in steps if step.draft is not None):
            _ = draft.digests  # so that they are kept with it
        storage.put(key, (disk, steps, why_empty))
        parts.put(key, kept)
    return steps, why_empty
