"""The options that commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

# For a command whose argument is a formula, which may begin with a minus sign
TAKES_A_FORMULA = {"ignore_unknown_options": True}

Options = Callable[[Callable[..., None]], Callable[..., None]]


def flag(*names: str, help: str) -> Options:
    return click.option(*names, is_flag=True, help=help)


def valued(*names: str, metavar: str, help: str, **settings: Any) -> Options:
    help = f"{help.removesuffix('.')}; repeatable." if settings.get("multiple") else help
    return click.option(*names, metavar=metavar, help=help, **settings)


def together(*options: Options) -> Options:
    def add(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def output(default: str) -> Options:
    names = "--output", "-o", "folder"
    return valued(*names, metavar="DIR", help="Where to write.", type=Path, default=default)


JSON = flag("--json", help="Print JSON.")
