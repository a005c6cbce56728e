"""Values kept in the user's cache folder. A fault costs only the time to work one out again."""

import pickle
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from theory.claims.readers.text_files import write_whole

_DIGEST = sha256().digest_size
_LIBRARIES = ("python-flint", "z3-solver", "sympy", "markdown-it-py", "mdit-py-plugins", "pyyaml")


@cache
def _version() -> bytes:
    """Of the code itself, so that a checkout between releases reuses nothing stale."""
    home = Path(__file__).parents[2]
    paths = (path for package in ("theory", "numerics") for path in (home / package).rglob("*"))
    sources = sorted(str(path) for path in paths if path.suffix in (".py", ".tex", ".txt"))
    libraries = " ".join([sys.version, *map(version, _LIBRARIES)])
    return sha256(libraries.encode() + b"".join(Path(s).read_bytes() for s in sources)).digest()


class Storage:
    """One folder. What another version of the code put there counts as missing."""

    def __init__(self, name: str) -> None:
        self.folder = user_cache_path("lemmata", appauthor=False) / name

    def get(self, key: str) -> Any:
        """None if there is no value."""
        with suppress(OSError):
            content = (path := self._path(key)).read_bytes()
            if _seal(path, content[_DIGEST:]) == content[:_DIGEST]:
                return pickle.loads(content[_DIGEST:])
        return None

    def put(self, key: str, value: object) -> None:
        with suppress(OSError, RecursionError):
            path, content = self._path(key), pickle.dumps(value)
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(path, _seal(path, content) + content)

    def _path(self, key: str) -> Path:
        return self.folder / sha256(key.encode(errors="surrogatepass")).hexdigest()


def _seal(path: Path, content: bytes) -> bytes:
    return sha256(_version() + path.name.encode() + content).digest()
