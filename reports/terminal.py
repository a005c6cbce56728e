"""Results as text for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from numerics.gamma import Optimum

if TYPE_CHECKING:
    from theory.results import Result

_STYLES = {
    "proved": "green",
    "cited": "cyan",
    "undecided": "yellow",
    **dict.fromkeys(("refuted", "undefined", "vacuous", "unread"), "bold red"),
}
_INDENT = " " * 11
_BOUNDS = {"printed": "equation (5) as printed, c0 = m/4", "corrected": "corrected, c0 = 8m"}


def printable(text: str) -> str:
    """Control characters in a user's text must not drive the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _say(*parts: str | tuple[str, str]) -> None:
    safe = (printable(p) if isinstance(p, str) else (printable(p[0]), p[1]) for p in parts)
    Console(highlight=False).print(Text.assemble(*safe), soft_wrap=True)


def tally(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict.value for result in results)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in _STYLES if counts[verdict])
    return f"{len(results)} claim{'s' * (len(results) != 1)}: {verdicts}"


def print_results(results: Sequence[Result], *, ids: bool = True) -> None:
    for result in results:
        verdict = (f"{result.verdict:<11}", _STYLES[result.verdict])
        statement = getattr(result.claim, "abbreviated", result.statement)
        if ids:
            position = f"{result.file}:{result.line}" if result.file else ""
            place = getattr(result.claim, "place", "") or position
            _say(verdict, (result.id, "bold"), (f"  ({place})" * bool(place), "dim"))
        _say(_INDENT if ids else verdict, statement)
        if result.message:
            _say(_INDENT, result.message)
        if result.verdict == "proved" and result.standing != "established":
            beneath = f", since it rests on {', '.join(result.rests_on)}" * bool(result.rests_on)
            _say(_INDENT, (f"its standing is {result.standing}{beneath}", "yellow"))
        if result.trusts and not ids:
            _say(_INDENT, (f"trusts {', '.join(result.trusts)}", "dim"))
    if ids:
        _say()
        _say((tally(results), "bold"))


def print_findings(results: Sequence[Result]) -> None:
    for result in results:
        if result.verdict not in ("proved", "cited"):
            title = getattr(result.claim, "title", "")
            _say(
                (f"{result.verdict:<11}", _STYLES[result.verdict]),
                f"{result.id:<24} {title}".rstrip(),
            )
    _say((tally(results), "bold"))


def print_optimum(optimum: Optimum) -> None:
    labels = {"gamma": "gamma*", "v": "v*", "A": "A(gamma*)", "S": "S(gamma*)", "E": "E(gamma*)"}
    for name, label in labels.items():
        print(f"{label:<9} = {optimum.decimals[name]}")
    print(f"Lemma 7's bracket: {optimum.bracket[0]} < gamma* <= {optimum.bracket[1]}")
    print(f"Bound: {_BOUNDS[optimum.bound]}. Every digit is certified and correctly rounded.")
    if optimum.exceeds_trivial:
        print("E(gamma*) exceeds M^2, which predicting zero already achieves.")


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[object], None]]:
    """Yields a function to call as each claim is done. Shown only on a terminal."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("checking", total=total)
        yield lambda _: bar.advance(task)
