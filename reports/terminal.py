"""Text for a terminal. Rich is imported only where it is needed, so that γ* starts quickly."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import monotonic
from typing import TYPE_CHECKING

from theory.claims.wording import counted

if TYPE_CHECKING:
    from theory.running.rechecking import Replayed
    from theory.running.results import Result

STYLES = {
    "proved": "green",
    "cited": "cyan",
    "undecided": "yellow",
    **dict.fromkeys(("refuted", "undefined", "vacuous"), "bold red"),
    "suspect": "bold yellow",
    **dict.fromkeys(("needs-context", "ambiguous", "unread"), "yellow"),
    "skipped": "dim",
}


def printable(text: str) -> str:
    """Control characters in a user's text must not drive the terminal."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )


def significant(value: float, digits: int = 3) -> str:
    mantissa, _, exponent = f"{value:#.{digits}g}".partition("e")
    return mantissa.rstrip(".") + (f"e{int(exponent)}" if exponent else "")


def say(*parts: str | tuple[str, str]) -> None:
    """A line of texts, each perhaps with a style."""
    styled = [(printable(p), "") if isinstance(p, str) else (printable(p[0]), p[1]) for p in parts]
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.text import Text

        Console(highlight=False).print(Text.assemble(*styled), soft_wrap=True)
    else:
        print("".join(text for text, _ in styled))


def tally(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict.value for result in results)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in STYLES if counts[verdict])
    noun = "relation" if counts["skipped"] else "claim"
    total = counted(len(results), noun)
    return f"{total}: {verdicts}" if verdicts else total


def print_replayed(replayed: Sequence[Replayed]) -> None:
    counts: Counter[str] = Counter()
    for entry in replayed:
        if entry.fault:
            word = "unfinished" if entry.interrupted else "rejected"
            say((f"{word:<11}", "bold red"), f"{entry.id} ({entry.verdict}): {entry.fault[:300]}")
        elif entry.verdict.is_decisive:
            word = f"replayed with {entry.trusts[0]}" if entry.trusts else "replayed by the kernel"
        else:
            word = "with no evidence"
        counts[word] += 1
    say((", ".join(f"{count} {word}" for word, count in sorted(counts.items())), "bold"))


def print_findings(results: Sequence[Result]) -> None:
    for result in results:
        if result.verdict.is_flag or (result.verdict.is_open and result.notes is None):
            title = getattr(result.claim, "title", "")
            say(
                (f"{result.verdict:<11}", STYLES[result.verdict]),
                f"{result.id:<27} {title}".rstrip(),
            )
    say((tally(results), "bold"))


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[object], None]]:
    """Yields a function to call as each claim is done. Shown only on a terminal."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("checking", total=total)
        yield lambda _: bar.advance(task)


def activity(what: str) -> AbstractContextManager[object]:
    """A spinner, shown only on a terminal."""
    from rich.console import Console

    console = Console(stderr=True)
    return console.status(what) if console.is_terminal else nullcontext()


def stages() -> Callable[[str], None]:
    """Announces each stage of a long computation, in a log as on a terminal."""
    started = monotonic()
    return lambda stage: print(
        f"{monotonic() - started:6.1f} s  {stage}", file=sys.stderr, flush=True
    )
