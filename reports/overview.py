"""How much of each theorem or section is proved, only tested, or open."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from theory.running.results import Result

COLUMNS = ("proved", "cited", "tested", "open", "flagged")


class Coverage(NamedTuple):
    title: str
    counts: Counter[str]  # by column
    first: str  # the id of its first step


def column_of(result: Result) -> str:
    if result.verdict in ("proved", "cited"):
        return result.verdict.value
    if result.verdict.is_flag:
        return "flagged"
    return "tested" if result.verdict == "undecided" and result.tested else "open"


def theorem_of(result: Result) -> str:
    return (result.notes and result.notes.step.theorem) or section_of(result)


def section_of(result: Result) -> str:
    if result.notes is None:
        return getattr(result.claim, "place", "") or file_of(result)
    step = result.notes.step
    return ". ".join(filter(None, (step.section_number, step.place))) or file_of(result)


def file_of(result: Result) -> str:
    return result.file or ""


def rows_by(title_of: Callable[[Result], str], results: Sequence[Result]) -> list[Coverage]:
    rows: dict[str, Coverage] = {}
    for result in (each for each in results if each.verdict != "skipped"):
        title = title_of(result)
        rows.setdefault(title, Coverage(title, Counter(), result.id)).counts[column_of(result)] += 1
    return list(rows.values())


def columns_of(rows: Sequence[Coverage]) -> list[str]:
    always = ("proved", "tested", "open")
    return [x for x in COLUMNS if x in always or any(row.counts[x] for row in rows)]


def overview(results: Sequence[Result], most: int) -> list[Coverage]:
    """By theorem, or else by the next larger part that gives few enough rows."""
    tables = [rows_by(title_of, results) for title_of in (theorem_of, section_of, file_of)]
    return next((rows for rows in tables if len(rows) <= most), min(tables, key=len))
