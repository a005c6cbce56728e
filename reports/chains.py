"""A document's steps as its author laid them out: by section, by theorem, and in chains."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from reports.outline import ReportedStep
from reports.overview import column_of, section_of
from reports.typesetting.quotations import continuation


class ChainRow(NamedTuple):
    step: ReportedStep
    kind: str  # what a reader filters by
    continuation: list[str]  # its pieces from its sign on, if its left side is in the row above
    number: str  # of its equation, unless the row below has the same


class ChainGroup(NamedTuple):
    """What states or proves one theorem, or lies between two."""

    theorem: str
    chains: list[list[ChainRow]]


def sections_of(steps: Sequence[ReportedStep]) -> list[tuple[str, list[ChainGroup]]]:
    return [
        (
            title,
            [
                ChainGroup(name, list(_chains(*members)))
                for name, members in groupby(part, _theorem)
            ],
        )
        for title, part in groupby(steps, lambda step: section_of(step.result))
    ]


def kind_of(step: ReportedStep) -> str:
    return "skipped" if step.result.verdict == "skipped" else column_of(step.result)


def _theorem(step: ReportedStep) -> str:
    return step.result.notes.step.theorem if step.result.notes else ""


def _display(step: ReportedStep) -> str:
    return (step.result.notes and step.result.notes.step.display) or step.result.id


def _chains(*steps: ReportedStep) -> Iterator[list[ChainRow]]:
    for _, group in groupby(steps, _display):
        members, rows = list(group), list[ChainRow]()
        for step, below in zip_longest(members, members[1:]):
            rest = continuation(rows[-1].step.typed if rows else [], step.typed)
            number = "" if below is not None and below.number == step.number else step.number
            rows.append(ChainRow(step, kind_of(step), rest, number))
        yield rows
