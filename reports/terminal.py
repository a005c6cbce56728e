"""Text for a terminal. Rich is imported only where it is needed, so that γ* starts quickly."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import monotonic
from typing import TYPE_CHECKING

from numerics.regularization.bounds import Problem
from numerics.regularization.gamma import Optimum
from theory.claims.wording import counted

if TYPE_CHECKING:
    from numerics.regularization.experiments import Experiment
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
_BOUNDS = {
    "printed": "equation (5) as printed, c0 = m/4",
    "corrected": "corrected, c0 = 8m",
    "sharp": "the repaired proof's, E = (A + S)^2",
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


def print_constants(problem: Problem) -> None:
    names = ("C_t", "C_K", "M", "source_norm", "delta", "theta", "t")
    print("Constants:", ", ".join(f"{name} = {getattr(problem, name)}" for name in names))


def print_experiment(experiment: Experiment) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    print_constants(experiment.constants)
    print(f"Predicting zero has error {significant(float(experiment.problem.trivial_error), 5)}.")
    table = Table("m", "choice", "gamma", "bound", "true error", "s.e.", box=box.SIMPLE_HEAD)
    for row in experiment.rows:
        size = str(row.m) if row.m < 10**6 else significant(row.m)
        for i, (name, c) in enumerate(row.choices.items()):
            bound = "" if c.bound is None else significant(c.bound, 4)
            spread = "bias only" if c.standard_error is None else significant(c.standard_error, 1)
            table.add_row(
                size if i == 0 else "",
                name,
                significant(c.gamma, 4),
                bound,
                significant(c.error, 4),
                spread,
            )
        table.add_section()
    trends = Table("bound", "first beats zero at m", "rate in m", "measured", box=box.SIMPLE_HEAD)
    for name, trend in experiment.trends.items():
        first = trend.first_beats_zero
        trends.add_row(
            name,
            significant(first, 2) if first else "> 1e100",
            f"{trend.rate:.4f}",
            f"{trend.slope:.4f}",
        )
    Console(highlight=False).print(table, trends)
    print("gamma* minimises a bound, not the error, and over-regularises in practice.")


def print_macros(optimum: Optimum) -> None:
    """For a LaTeX preamble."""
    from reports.typesetting.pieces import number_latex

    for name, decimal in optimum.decimals.items():
        print(rf"\newcommand{{\best{name}}}{{\ensuremath{{{number_latex(decimal)}}}}}")


def print_optimum(optimum: Optimum) -> None:
    labels = {"gamma": "gamma*", "v": "v*", "A": "A(gamma*)", "S": "S(gamma*)", "E": "E(gamma*)"}
    for name, decimal in optimum.decimals.items():
        print(f"{labels[name]:<9} = {decimal}")
    print(f"Lemma 7's bracket: {optimum.bracket[0]} < gamma* <= {optimum.bracket[1]}")
    print(f"Bound: {_BOUNDS[optimum.bound]}. Every digit is certified and correctly rounded.")
    if optimum.exceeds_trivial:
        print("E(gamma*) exceeds M^2, which predicting zero already achieves.")
    for name in optimum.at_edge:
        print(
            f"{name} = {getattr(optimum.problem, name)} is at the edge of the range searched, "
            "and not an optimum inside it."
        )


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
