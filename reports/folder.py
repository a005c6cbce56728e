"""Writing a report's files without ever replacing one that lemmata did not write."""

import os
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from numerics.errors import InputError

DOCUMENTS = ("report.pdf", "report.html", "report.tex", "results.json")
_FIGURES = ("graph", "repair-graph", "bounds", "errors", "rates", "stability", "trade-off")
FILES = (*DOCUMENTS, *(f"report-{figure}.pdf" for figure in _FIGURES))
_LEDGER = ".lemmata-report"  # the digests of what was written here


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def own_files(folder: Path) -> dict[str, str]:
    """The report's files that are in the folder, with digests. Refuses if one is not lemmata's."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; -o takes a folder")
    ledger = folder / _LEDGER
    ours = ledger.read_text(errors="replace").split() if ledger.is_file() else []
    present = {
        file: _digest((folder / file).read_bytes()) for file in FILES if (folder / file).exists()
    }
    for file, digest in present.items():
        if digest not in ours:
            raise InputError(
                f"{folder / file} was not written by lemmata, or has been edited since; "
                "move it, or choose another folder with -o"
            )
    return present


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Each file appears whole or not at all, and none is left from an earlier report."""
    earlier = own_files(folder)
    folder.mkdir(parents=True, exist_ok=True)
    # The ledger goes first and keeps the earlier digests, so an interrupted run can be repeated.
    ledger = "\n".join([*earlier.values(), *map(_digest, files.values())]).encode()
    with TemporaryDirectory(dir=folder) as staging:
        for file, content in {_LEDGER: ledger, **files}.items():
            Path(staging, file).write_bytes(content)
        for file in (_LEDGER, *files):
            os.replace(Path(staging, file), folder / file)
    for file in earlier.keys() - files.keys():
        (folder / file).unlink()
