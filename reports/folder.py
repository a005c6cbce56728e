"""Writing a set of files without ever replacing one that lemmata did not write."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from numerics.terms.errors import InputError


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


class OutputFolder:
    def __init__(self, path: Path, kind: str, names: Sequence[str]) -> None:
        self.path, self.names = path, names
        self._ledger = f".lemmata-{kind}"  # the digests of what was written here

    def own_files(self) -> dict[str, str]:
        """Those that are there, with their digests. Refuses if one is not lemmata's."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file; -o takes a folder")
        paths = (self.path / name for name in self.names)
        present = {path.name: _digest(path.read_bytes()) for path in paths if path.exists()}
        ledger = self.path / self._ledger
        ours = ledger.read_text(errors="replace").split() if ledger.is_file() else []
        for name, digest in present.items():
            if digest not in ours:
                raise InputError(
                    f"{self.path / name} was not written by lemmata, or has been edited since; "
                    "move it, or choose another folder with -o"
                )
        return present

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        """Two runs at once take turns, so that their files are never mixed."""
        self.path.mkdir(parents=True, exist_ok=True)
        with (
            FileLock(self.path / f"{self._ledger}.lock"),
            TemporaryDirectory(dir=self.path) as name,
        ):
            yield Path(name)

    def write(self, files: Mapping[str, bytes]) -> None:
        """Each file appears whole or not at all, and none is left from an earlier run."""
        self.own_files()
        with self._staging() as staging:
            earlier = self.own_files()
            # The ledger goes first and keeps the earlier digests, so a stopped run can be repeated.
            ledger = "\n".join([*earlier.values(), *map(_digest, files.values())]).encode()
            for name, content in {self._ledger: ledger, **files}.items():
                (staging / name).write_bytes(content)
            for name in (self._ledger, *files):
                os.replace(staging / name, self.path / name)
            for name in earlier.keys() - files.keys():
                (self.path / name).unlink()
