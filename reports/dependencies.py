"""The graph of a paper's main steps. Marks and outlines say all that its colours do."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from graphlib import TopologicalSorter
from itertools import pairwise

from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from reports.figures import WIDTH
from reports.layout import Position, layout
from reports.outline import ReportOutline
from theory.papers.model import REPAIRED, Paper
from theory.running.results import Result

_MOST_NODES = 48
_LONGEST_LABEL = 30
_POINTS = 7.5  # of type
_ROW = 0.5  # inches, at most
_HALF = 0.19  # of a row: half the height of a node
_MARKS = {"proved": r"$\checkmark$", "cited": r"$\S$", "skipped": "-"}
_OUTLINES = {
    "established": {"fc": "#E3F2E8", "ec": "#1B6B3A", "ls": "-", "lw": 0.7},
    "unsupported": {"fc": "#FFF1D6", "ec": "#8A5A00", "ls": "--", "lw": 0.8},
    "open": {"fc": "white", "ec": "#555555", "ls": ":", "lw": 0.9},
    "finding": {"fc": "#F9D9D6", "ec": "#B3261E", "ls": "-", "lw": 1.8},
}


def contracted(results: Mapping[str, Result], shown: Collection[str]) -> dict[str, list[str]]:
    """What each shown step rests on among the others, leaving out what that implies."""
    beneath: dict[str, set[str]] = {}
    for id in TopologicalSorter({id: result.uses for id, result in results.items()}).static_order():
        beneath[id] = set().union(
            *(beneath[u] | ({u} if u in shown else set()) for u in results[id].uses)
        )
    return {
        id: [u for u in shown if u in beneath[id] and not any(u in beneath[v] for v in beneath[id])]
        for id in shown
    }


def _with_references(results: Mapping[str, Result]) -> dict[str, Result]:
    """A decided step's references to earlier ones as edges too, unless that could make a cycle."""
    place = {id: i for i, id in enumerate(results)}
    if any(place[used] > place[id] for id, result in results.items() for used in result.uses):
        return dict(results)
    earlier = {
        id: [other for other in result.notes.step.refers_to if place[other] < place[id]]
        for id, result in results.items()
        if result.notes is not None and (result.verdict == "proved" or result.verdict.is_flag)
    }
    return {id: replace(r, uses=(*r.uses, *earlier.get(id, ()))) for id, r in results.items()}


def graphs(outline: ReportOutline, repair: Paper | None) -> dict[str, Figure]:
    paper, results = outline.paper, _with_references(outline.results)
    findings = [finding.step.result.id for finding in outline.findings]
    ids = {"graph": [*paper.main_results, *paper.landmarks, *findings]}
    if not paper.main_results:
        ids["graph"] = [*findings, *results]
    if repair is not None:
        ids["repair-graph"] = [
            outline.in_repair(id).id for id in (*repair.main_results, *repair.landmarks)
        ]
    figures = {}
    for key, wanted in ids.items():
        linked = {
            id for result in results.values() if result.uses for id in (result.id, *result.uses)
        }
        uses = contracted(
            results, [id for id in dict.fromkeys(wanted) if id in linked][:_MOST_NODES]
        )
        used = {id for below in uses.values() for id in below}
        if used:
            figures[key] = _drawn(
                {id: u for id, u in uses.items() if u or id in used}, results, outline.names
            )
    return figures


def _label(id: str) -> str:
    """In ASCII, which the figure's font is sure to have, and with no mathematics."""
    text = id.removeprefix(REPAIRED).encode("ascii", "backslashreplace").decode()
    text = "".join(c if c.isprintable() and c not in "$\\" else "?" for c in text)
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 3] + "..."


def _curve(points: list[Position]) -> Path:
    (x, row), *_ = points
    vertices, codes = [(x, row + _HALF)], [Path.MOVETO]
    for (a, row), (b, _) in pairwise(points):
        vertices += [(a, row + _HALF), (a, row + 0.55), (b, row + 0.4), (b, row + 1 - _HALF)]
        codes += [Path.LINETO, Path.CURVE4, Path.CURVE4, Path.CURVE4]
    return Path(vertices, codes)


def _drawn(
    uses: dict[str, list[str]], results: Mapping[str, Result], names: Mapping[str, str]
) -> Figure:
    labels = {id: _label(names.get(id, id)) for id in uses}
    widths = {id: (len(labels[id]) * 0.43 + 2.2) * _POINTS / 72 / WIDTH for id in uses}
    placed = layout(uses, widths)
    rows = 1 + max(row for _, row in placed.positions.values())
    ends = [
        x + side * widths[id] / 2 for id, (x, _) in placed.positions.items() for side in (-1, 1)
    ]
    ends += [x for path in placed.paths for x, _ in path]
    width = max(1, max(ends) - min(ends) + 0.02)
    figure = Figure(figsize=(WIDTH * width, min(rows * _ROW, 8 * width)))
    left = (min(ends) + max(ends) - width) / 2
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left, left + width), ylim=(rows - 0.5, -0.5))
    axes.set_axis_off()
    for path in placed.paths:
        axes.add_patch(
            FancyArrowPatch(
                path=_curve(path), arrowstyle="-|>", mutation_scale=6, lw=0.6, color="#555555"
            )
        )
    for id, (x, row) in placed.positions.items():
        result = results[id]
        outline = _OUTLINES["finding" if result.verdict.is_flag else result.standing]
        mark = _MARKS.get(result.verdict, r"$\times$" if result.verdict.is_flag else "?")
        box = {"boxstyle": "round,pad=0.3", **outline}
        axes.text(x, row, f"{mark} {labels[id]}", size=_POINTS, ha="center", va="center", bbox=box)
    return figure
