"""The command line."""

import gc
import io
import sys

import typer

from lemmata.commands import checking, computing
from numerics.errors import InputError
from reports.terminal import printable

BAD_INPUT = 2

app = typer.Typer(
    help="Check the steps of a mathematical derivation.",
    epilog="Exit status: 0 no findings, 1 findings, 2 bad usage or input.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

app.command()(checking.report)
app.command()(checking.check)
# A statement may begin with a minus sign.
app.command(context_settings={"ignore_unknown_options": True})(checking.prove)
app.command()(checking.recheck)
app.command()(computing.gamma)
app.command()(computing.sweep)
app.command()(computing.sample_size)
app.command()(computing.tune)
app.command()(computing.root)
app.command()(computing.experiment)


def main() -> None:
    gc.set_threshold(100_000)  # a long document is many small objects, with few cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="lemmata")
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        kind = "error" if expected else f"internal error ({type(error).__name__})"
        print(printable(f"{kind}: {error}"), file=sys.stderr)
        sys.exit(BAD_INPUT)
