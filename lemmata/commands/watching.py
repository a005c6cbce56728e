"""Checking again whenever a file that was read, or looked for, is saved."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from time import sleep
from typing import NoReturn

import click
from click.exceptions import Exit

from lemmata.commands.statuses import INTERRUPTED
from lemmata.settings import FILE_NAME, Settings
from numerics.terms.errors import InputError
from reports.terminal import printable
from theory.claims.readers.text_files import on_each_file
from theory.papers.model import Paper
from theory.running.readings import keeping_on

_BETWEEN_LOOKS = 0.03  # seconds

_Stamp = tuple[int, ...]  # empty if there is no file


def _stamp(path: Path) -> _Stamp:
    with suppress(OSError, ValueError):
        if S_ISREG((own := path.stat()).st_mode):
            return own.st_mtime_ns, own.st_size, own.st_ino
    return ()


class _Watch:
    def __init__(self) -> None:
        self._stamps: dict[Path, _Stamp] = {}

    def add(self, path: Path) -> None:
        """Before it is read, so that no save during the check is missed."""
        if path not in self._stamps:
            self._stamps[path] = _stamp(path)

    @property
    def is_empty(self) -> bool:
        """Settings are looked for whatever the target is."""
        return all(path.name == FILE_NAME and not stamp for path, stamp in self._stamps.items())

    def wait(self) -> None:
        """An editor may save in several steps, so the files must also come to rest."""
        while self._now() == self._stamps:
            sleep(_BETWEEN_LOOKS)
        while (now := self._now()) != self._stamps:
            self._stamps = now
            sleep(_BETWEEN_LOOKS)

    def _now(self) -> dict[Path, _Stamp]:
        return {path: _stamp(path) for path in self._stamps}


def run_at_each_save(
    load: Callable[[], tuple[Settings, list[Paper]]],
    judge: Callable[[Settings, list[Paper]], None],
    prepare: Callable[[], None],
) -> NoReturn:
    """It goes on after a finding or an error, which the next save may mend."""
    with keeping_on({}):
        while True:
            watch = _Watch()
            try:
                with on_each_file(watch.add):
                    settings, papers = load()
                if watch.is_empty:
                    raise InputError("there is no file to watch; name your own")
                judge(settings, papers)
            except Exit as exit:
                if exit.exit_code == INTERRUPTED:
                    raise
            except (InputError, OSError) as error:
                if watch.is_empty or isinstance(error, BrokenPipeError):
                    raise
                print(printable(f"error: {error}"), file=sys.stderr)
            sys.stdout.flush()
            print("Waiting for a save. Ctrl-C stops.", file=sys.stderr, flush=True)
            prepare()
            watch.wait()
            click.clear()
