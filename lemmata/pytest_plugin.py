"""One test for each claim in the files that `lemmata_files` names.

Every project that has lemmata installed loads this, so it imports nothing of lemmata. The work is
done in another process, where a project's own theory.py hides nothing.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

_LIST = (
    "import json, sys, lemmata; "
    "entries = lemmata.load(sys.argv[1]).entries; "
    "print(json.dumps([[e.id, e.line] for e in entries if getattr(e, 'verdict', '') != 'skipped']))"
)
_FINDINGS = ("refuted", "undefined", "vacuous")
_NAMED = pytest.StashKey[set[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("lemmata_files", "Files of claims, as patterns from the root.", type="args")
    parser.addini("lemmata_strict", "Fail a claim that is left open.", type="bool", default=False)
    parser.addini("lemmata_timeout", "Seconds for each claim.", default="5")


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_NAMED] = set()
    for pattern in config.getini("lemmata_files"):
        if Path(pattern).is_absolute() or not (found := set(config.rootpath.glob(pattern))):
            raise pytest.UsageError(f"lemmata_files: no file below the root matches {pattern}")
        config.stash[_NAMED] |= {path.resolve() for path in found}


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    named = parent.config.stash[_NAMED]
    if named and file_path.resolve() in named:
        return ClaimFile.from_parent(parent, path=file_path)
    return None


class ClaimFile(pytest.File):
    def _json(self, *arguments: str) -> Any:
        done = subprocess.run([sys.executable, "-P", *arguments], capture_output=True, text=True)
        try:
            return json.loads(done.stdout)
        except json.JSONDecodeError:
            raise self.CollectError(done.stderr.strip().rpartition("\n")[2]) from None

    def collect(self) -> Iterator[pytest.Item]:
        for id, line in self._json("-c", _LIST, str(self.path)):
            yield ClaimTest.from_parent(self, name=id, line=line or 1)

    @cached_property
    def results(self) -> dict[str, Any]:
        """Of the whole file at once, since its claims use each other."""
        options = ("--json", "--timeout", self.config.getini("lemmata_timeout"))
        claims = self._json("-m", "lemmata", "check", str(self.path), *options)["claims"]
        return {claim["id"]: claim for claim in claims}


class ClaimTest(pytest.Item):
    def __init__(self, *, line: int, **options: Any) -> None:
        super().__init__(**options)
        self.line = line

    def runtest(self) -> None:
        assert isinstance(self.parent, ClaimFile)
        result, is_strict = self.parent.results[self.name], self.config.getini("lemmata_strict")
        verdict = result["verdict"]
        said = f"{verdict}: {result['statement']}\n{result.get('message', '')}"
        if result.get("needlessly_accepted"):
            if is_strict:
                pytest.fail("this acceptance is no longer needed", pytrace=False)
            self.warn(pytest.PytestWarning("this acceptance is no longer needed"))
        elif "accepted" in result:
            pytest.xfail(result["accepted"])
        elif verdict not in ("proved", "cited"):
            is_bad_input = verdict == "unread" and "column" not in result
            if verdict in _FINDINGS or is_bad_input or (is_strict and verdict != "skipped"):
                pytest.fail(said, pytrace=False)
            pytest.skip(said)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, self.name
