"""All the commands, as one Click group."""

import sys
from collections import UserDict
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from lemmata import __version__
from lemmata.commands.statuses import BAD_INPUT, INTERRUPTED

_MODULES = {
    "checking": "check show prove report recheck lsp",
    "computing": "gamma sweep sample-size tune root experiment",
    "minimizing": "minimize",
}


class _OnDemand(UserDict[str, Any]):
    """Commands by name, so that none waits for the imports of another."""

    def __getitem__(self, name: str) -> Any:
        module = import_module(f"lemmata.commands.{self.data[name]}")
        return getattr(module, name.replace("-", "_"))


@contextmanager
def _past_click() -> Iterator[None]:
    """It would give each of these the status 1, which here means findings."""
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (BrokenPipeError, EOFError) as error:
        raise SystemExit(BAD_INPUT) from error


class _Group(click.Group):
    parse_args = _past_click()(click.Group.parse_args)
    invoke = _past_click()(click.Group.invoke)


@click.group(
    cls=_Group,
    commands=_OnDemand({name: home for home, names in _MODULES.items() for name in names.split()}),
    epilog="Exit status: 0 no findings, 1 findings, 2 bad usage or input.",
    context_settings={"show_default": True, "max_content_width": 120},
)
@click.version_option(__version__, message="%(prog)s %(version)s", help="Print the version.")
def app() -> None:
    """Check the steps of a mathematical derivation."""
