"""All the commands, as one Typer application."""

from typing import Annotated

import typer

from lemmata import __version__
from lemmata.commands import checking, computing, minimizing

_ANY = {"ignore_unknown_options": True, "allow_extra_args": True}

app = typer.Typer(
    help="Check the steps of a mathematical derivation.",
    epilog="Exit status: 0 no findings, 1 findings, 2 bad usage or input.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"lemmata {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


def _minimize(context: typer.Context) -> None:
    minimizing.run(context.args)


app.command()(checking.report)
app.command()(checking.check)
app.command()(checking.show)
# A formula may begin with a minus sign.
app.command(context_settings={"ignore_unknown_options": True})(checking.prove)
app.command()(checking.recheck)
app.command()(checking.lsp)
app.command()(computing.gamma)
app.command("minimize", help=minimizing.SUMMARY, add_help_option=False, context_settings=_ANY)(
    _minimize
)
app.command()(computing.sweep)
app.command()(computing.sample_size)
app.command()(computing.tune)
app.command()(computing.root)
app.command()(computing.experiment)
