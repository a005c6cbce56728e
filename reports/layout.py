"""Positions for a graph without cycles, in rows, by Sugiyama's method."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import combinations, pairwise
from random import Random

import numpy as np
from scipy.optimize import linprog

Position = tuple[float, int]  # across, and the row from the top
Edge = tuple[Hashable, Hashable]

_GAP = 0.06  # of the full width, as are the widths of the nodes
_LANE = 0.012
_SHUFFLES = 12


@dataclass(frozen=True)
class GraphLayout:
    positions: dict[str, Position]
    paths: list[list[Position]]  # from each node down to one that uses it


def _rows(uses: Mapping[str, Sequence[str]], widths: Mapping[str, float]) -> dict[str, int]:
    """Each node goes just above the first that uses it, or higher if that row is full."""
    heights: dict[str, int] = {}
    filled: dict[int, float] = {}
    for node in reversed(list(TopologicalSorter(uses).static_order())):
        height = max((heights[user] + 1 for user in heights if node in uses[user]), default=0)
        while filled.get(height, 0) and filled[height] + widths[node] > 0.8:
            height += 1
        heights[node], filled[height] = height, filled.get(height, 0) + widths[node] + _GAP / 2
    return {node: max(heights.values()) - height for node, height in heights.items()}


def _crossings(place: Mapping[Hashable, int], between: list[list[Edge]]) -> int:
    pairs = (pair for edges in between for pair in combinations(edges, 2))
    return sum((place[a] - place[c]) * (place[b] - place[d]) < 0 for (a, b), (c, d) in pairs)


def _untangled(rows: list[list[Hashable]], between: list[list[Edge]]) -> list[list[Hashable]]:
    """Sweeps that sort each row by the mean place of its neighbours, from several starts."""
    random, tried = Random(0), []
    for _ in range(_SHUFFLES):
        rows = [random.sample(row, len(row)) for row in rows]
        place = {node: i for row in rows for i, node in enumerate(row)}
        down = [(i + 1, [(b, a) for a, b in edges]) for i, edges in enumerate(between)]
        for index, edges in (down + list(enumerate(between))[::-1]) * 4:
            near = {
                node: [place[b] for a, b in edges if a == node] or [place[node]]
                for node in rows[index]
            }
            rows[index] = sorted(
                near, key={node: sum(x) / len(x) for node, x in near.items()}.__getitem__
            )
            place |= {node: i for i, node in enumerate(rows[index])}
        tried.append((_crossings(place, between), list(rows)))
    return min(tried, key=lambda attempt: attempt[0])[1]


def _across(
    rows: list[list[Hashable]], edges: list[Edge], widths: Mapping[Hashable, float]
) -> dict[Hashable, float]:
    """The linear programme that keeps each row in order and makes the edges most upright."""
    index = {node: i for i, node in enumerate(node for row in rows for node in row)}
    size, inequalities, limits = len(index) + len(edges) + 1, [], []

    def at_most(limit: float, *terms: tuple[int, int]) -> None:
        inequalities.append(np.zeros(size))
        limits.append(limit)
        for column, sign in terms:
            inequalities[-1][column] = sign

    for row in rows:
        half = [widths[node] / 2 + _GAP / 4 if node in widths else _LANE / 2 for node in row]
        at_most(-half[0], (index[row[0]], -1))
        at_most(-half[-1], (index[row[-1]], 1), (size - 1, -1))
        for (a, left), (b, right) in pairwise(zip(row, half, strict=True)):
            at_most(-left - right, (index[a], 1), (index[b], -1))
    for slant, (a, b) in enumerate(edges, len(index)):
        for sign in (1, -1):
            at_most(0, (index[a], sign), (index[b], -sign), (slant, -1))
    costs = [0] * len(index) + [3 - (a in widths) - (b in widths) for a, b in edges] + [1000]
    bounds = [(0, None)] * (size - 1) + [(1, None)]
    solution = linprog(costs, np.array(inequalities), limits, bounds=bounds).x
    assert solution is not None  # the last unknown, the total width, can always grow
    return {node: float(solution[i]) for node, i in index.items()}


def layout(uses: Mapping[str, Sequence[str]], widths: Mapping[str, float]) -> GraphLayout:
    row_of = _rows(uses, widths)
    rows: list[list[Hashable]] = [[] for _ in range(max(row_of.values()) + 1)]
    between: list[list[Edge]] = [[] for _ in rows[1:]]
    for node, row in row_of.items():
        rows[row].append(node)
    chains = []
    for user in uses:
        for used in uses[user]:
            # Edges from one node share their way down, as far as they can.
            bends = [(used, row) for row in range(row_of[used] + 1, row_of[user])]
            chains.append((row_of[used], chain := [used, *bends, user]))
            for row, (a, b) in enumerate(pairwise(chain), row_of[used]):
                if (a, b) not in between[row]:
                    between[row].append((a, b))
                if b not in rows[row + 1]:
                    rows[row + 1].append(b)
    sized: dict[Hashable, float] = dict(widths.items())
    x = _across(_untangled(rows, between), [edge for edges in between for edge in edges], sized)
    paths = [[(x[node], row) for row, node in enumerate(chain, top)] for top, chain in chains]
    return GraphLayout({node: (x[node], row) for node, row in row_of.items()}, paths)
