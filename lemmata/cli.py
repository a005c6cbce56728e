"""The command line."""

import gc
import io
import sys
from contextlib import suppress
from typing import NoReturn

import typer

from lemmata.commands import checking, computing
from numerics.terms.errors import InputError
from reports.terminal import printable

BAD_INPUT = 2
CLOSED_PIPE = 141  # as a shell reports SIGPIPE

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
        _run()
    except BrokenPipeError:
        _leave(CLOSED_PIPE)
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        kind = "error" if expected else f"internal error ({type(error).__name__})"
        with suppress(OSError):
            print(printable(f"{kind}: {error}"), file=sys.stderr, flush=True)
        _leave(BAD_INPUT)


def _run() -> None:
    try:
        app(prog_name="lemmata")
    except SystemExit as exit:
        # Typer and Rich answer a closed pipe with the status 1, which here means findings.
        if isinstance(exit.__context__, BrokenPipeError):
            raise exit.__context__ from None
        raise
    finally:
        if sys.stdout is not None:
            sys.stdout.flush()


def _leave(status: int) -> NoReturn:
    """Python flushes both streams as it exits, and would change the status if that failed."""
    sys.stdout = sys.stderr = io.StringIO()
    sys.exit(status)
