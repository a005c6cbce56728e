"""Values kept in the user's cache folder. A fault costs only the time to work one out again."""

import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from theory.claims.readers.text_files import write_whole

_DIGEST = sha256().digest_size
_SUFFIXES = (".py", ".tex", ".txt")
_LIBRARIES = ("python-flint", "z3-solver", "sympy", "markdown-it-py", "mdit-py-plugins", "pyyaml")


@cache
def _version() -> bytes:
    """Of the code itself, so that a checkout between releases reuses nothing stale."""
    digest = sha256(" ".join([sys.version, *map(version, _LIBRARIES)]).encode())
    for source in sorted(_sources()):
        with open(source, "rb", buffering=0) as file:
            digest.update(file.read())
    return digest.digest()


def _sources() -> Iterator[str]:
    for package in ("theory", "numerics"):
        for folder, below, names in os.walk(Path(__file__).parents[2] / package):
            below[:] = (name for name in below if name != "__pycache__")
            yield from (os.path.join(folder, name) for name in names if name.endswith(_SUFFIXES))


class Storage:
    """One folder. What another version of the code put there counts as missing."""

    def __init__(self, name: str) -> None:
        self.folder = user_cache_path("lemmata", appauthor=False) / name

    def get(self, key: str) -> Any:
        """None if there is no value."""
        return next(self.each(key), None)

    def each(self, key: str) -> Iterator[Any]:
        """The values that were put together. Each is loaded only when it is asked for."""
        try:
            sealed = (path := self._path(key)).read_bytes()
        except OSError:
            return
        if _seal(path, memoryview(sealed)[_DIGEST:]) == sealed[:_DIGEST]:
            (stream := BytesIO(sealed)).seek(_DIGEST)
            unpickler = pickle.Unpickler(stream)
            while stream.tell() < len(sealed):
                yield unpickler.load()

    def put(self, key: str, *values: object) -> None:
        """What a value shares with an earlier one is written once, and is shared when loaded."""
        with suppress(OSError, RecursionError):
            path, pickler = self._path(key), pickle.Pickler(stream := BytesIO())
            for value in values:
                pickler.dump(value)
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(path, _seal(path, stream.getbuffer()) + stream.getbuffer())

    def _path(self, key: str) -> Path:
        return self.folder / sha256(key.encode(errors="surrogatepass")).hexdigest()


def _seal(path: Path, content: memoryview) -> bytes:
    digest = sha256(_version() + path.name.encode())
    digest.update(content)
    return digest.digest()
