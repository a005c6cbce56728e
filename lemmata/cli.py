"""The command line."""

import gc
import io
import os
import sys
from contextlib import suppress
from typing import NoReturn

from lemmata.commands.statuses import BAD_INPUT, CLOSED_PIPE
from numerics.terms.errors import InputError
from reports.terminal import printable


def main() -> None:
    gc.set_threshold(1_000_000)  # a long document is many small objects, with few cycles
    # Our matrices are small, and threads that wait for each other make them ten times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run()
    except BrokenPipeError:
        _leave(CLOSED_PIPE)
    except Exception as error:
        with suppress(OSError):
            print(printable(_message(error)), file=sys.stderr, flush=True)
        _leave(BAD_INPUT)


def _message(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "error: there is not enough memory for this input"
    if isinstance(error, InputError | OSError):
        return f"error: {error}"
    return f"internal error ({type(error).__name__}): {error}"


def _run() -> None:
    try:
        from lemmata.commands.app import app

        app(prog_name="lemmata")
    except SystemExit as exit:
        # Rich answers a closed pipe with the status 1, which here means findings.
        if isinstance(exit.__context__, BrokenPipeError | EOFError):
            raise exit.__context__ from None
        raise
    finally:
        gc.freeze()  # or Python would look through every object as it exits
        if sys.stdout is not None and not sys.stdout.closed:
            sys.stdout.flush()


def _leave(status: int) -> NoReturn:
    """Python flushes both streams as it exits, and would change the status if that failed."""
    sys.stdout = sys.stderr = io.StringIO()
    sys.exit(status)
