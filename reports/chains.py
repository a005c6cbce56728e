"""A document's steps as its author laid them out: by section, by theorem, and in chains."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from numerics.terms.tree import RELATIONS, Term
from reports.outline import ReportedStep
from reports.overview import column_of


class Link(NamedTuple):
    step: ReportedStep
    kind: str  # what a reader filters by
    continues: bool  # its left side is the right side of the link above


class Passage(NamedTuple):
    """What states or proves one theorem, or lies between two."""

    theorem: str
    chains: list[list[Link]]


class Section(NamedTuple):
    title: str
    passages: list[Passage]


def sections_of(steps: Sequence[ReportedStep]) -> list[Section]:
    return [
        Section(
            title, [Passage(name, list(_chains(*own))) for name, own in groupby(part, _theorem)]
        )
        for title, part in groupby(steps, lambda step: step.section)
    ]


def kind_of(step: ReportedStep) -> str:
    return "skipped" if step.result.verdict == "skipped" else column_of(step.result)


def _theorem(step: ReportedStep) -> str:
    return step.result.notes.step.theorem if step.result.notes else ""


def _display(step: ReportedStep) -> str:
    return (step.result.notes and step.result.notes.step.display) or step.result.id


def _sides(step: ReportedStep) -> tuple[Term, ...]:
    return step.claim.show.args if step.claim and step.claim.show.op in RELATIONS else ()


def _chains(*steps: ReportedStep) -> Iterator[list[Link]]:
    for _, own in groupby(steps, _display):
        links: list[Link] = []
        for step in own:
            above, sides = _sides(links[-1].step) if links else (), _sides(step)
            continues = bool(above and sides) and str(above[1]) == str(sides[0])
            links.append(Link(step, kind_of(step), continues))
        yield links
