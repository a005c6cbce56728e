"""One test for each claim in the files that `lemmata_files` names.

Every project that has lemmata installed loads this, so it imports nothing of lemmata. The work is
done in another process, where a project's own theory.py hides nothing.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

_LIST = "import sys; from lemmata.pytest_listing import listing; print(listing(sys.argv[1]))"
_FLAGS = ("refuted", "undefined", "vacuous", "suspect")
_NAMED = pytest.StashKey[dict[Path, Path]]()  # by resolved path
_MET = pytest.StashKey[set[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("lemmata_files", "Files of claims, as patterns from the root.", type="args")
    parser.addini("lemmata_strict", "Fail a claim that is left open.", type="bool", default=False)
    parser.addini("lemmata_ignore", "Verdicts that fail no test, such as suspect.", type="args")
    parser.addini("lemmata_timeout", "Seconds for each claim.", default="5")


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_NAMED], config.stash[_MET] = {}, set()
    for pattern in config.getini("lemmata_files"):
        matches = () if Path(pattern).is_absolute() else config.rootpath.glob(pattern)
        if not (found := sorted(filter(Path.is_file, matches))):
            raise pytest.UsageError(f"lemmata_files: no file below the root matches {pattern}")
        config.stash[_NAMED] |= {path.resolve(): path for path in found}


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    named = parent.config.stash[_NAMED]
    if named and file_path.resolve() in named:
        return ClaimFile.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(tryfirst=True)  # before -k and --deselect choose
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    """Add the named files that `testpaths` or `norecursedirs` kept pytest from meeting."""
    config = session.config
    if config.args_source is pytest.Config.ArgsSource.ARGS:
        return
    for real, path in config.stash[_NAMED].items():
        if real not in config.stash[_MET] and _is_wanted(path, config):
            items += session.genitems(ClaimFile.from_parent(session, path=path))


def _is_wanted(path: Path, config: pytest.Config) -> bool:
    here = config.invocation_params.dir
    ignored = [Path(os.path.abspath(here / each)) for each in config.getoption("ignore") or ()]
    patterns = [os.path.abspath(here / each) for each in config.getoption("ignore_glob") or ()]
    return path.is_relative_to(here) and not any(
        place in ignored or any(fnmatch(str(place), pattern) for pattern in patterns)
        for place in (path, *path.parents)
    )


class ClaimFile(pytest.File):
    def _json(self, *arguments: str) -> Any:
        done = subprocess.run([sys.executable, "-P", *arguments], capture_output=True, text=True)
        try:
            return json.loads(done.stdout)
        except json.JSONDecodeError:
            raise self.CollectError(done.stderr.strip().rpartition("\n")[2]) from None

    def collect(self) -> Iterator[pytest.Item]:
        self.config.stash[_MET].add(self.path.resolve())
        for test in self._json("-c", _LIST, str(self.path)):
            yield ClaimTest.from_parent(self, **test)

    @cached_property
    def results(self) -> dict[str, Any]:
        """Of the whole file at once, since its claims use each other."""
        options = ("--json", "--timeout", self.config.getini("lemmata_timeout"))
        claims = self._json("-m", "lemmata", "check", str(self.path), *options)["claims"]
        return {claim["id"]: claim for claim in claims}


class ClaimTest(pytest.Item):
    def __init__(self, *, line: int, error: str, ignored: list[str], **options: Any) -> None:
        super().__init__(**options)
        self.line, self.error = line, error
        self.funcargs: dict[str, object] = {}  # other plugins take every test to have these
        self.ignored = [*ignored, *self.config.getini("lemmata_ignore")]

    def runtest(self) -> None:
        assert isinstance(self.parent, ClaimFile)
        if self.error:
            pytest.fail(self.error, pytrace=False)
        result, is_strict = self.parent.results[self.name], self.config.getini("lemmata_strict")
        verdict = result["verdict"]
        said = f"{verdict}: {result['statement']}\n{result.get('message', '')}"
        if fix := result.get("correction"):
            said += f"\n{fix['file']}:{fix['line']}:{fix['column']}\n- {fix['old']}\n+ {fix['new']}"
        for assumption in result.get("assumes", ()):
            said += f"\nassumes {assumption['fact']} ({assumption['origin']})"
        if result.get("needlessly_accepted"):
            if is_strict:
                pytest.fail("this acceptance is no longer needed", pytrace=False)
            self.warn(pytest.PytestWarning("this acceptance is no longer needed"))
        elif "accepted" in result:
            pytest.xfail(result["accepted"])
        elif verdict not in ("proved", "cited"):
            is_bad_input = verdict == "unread" and "column" not in result
            counts = verdict in _FLAGS or (is_strict and verdict != "skipped")
            if is_bad_input or (counts and verdict not in self.ignored):
                pytest.fail(said, pytrace=False)
            pytest.skip(said)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, self.name
