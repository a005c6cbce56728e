"""What a directed graph leads to."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

_Node = TypeVar("_Node")


def reached(edges: Mapping[_Node, Iterable[_Node]], starts: Iterable[_Node]) -> set[_Node]:
    """The starts too."""
    seen, waiting = set[_Node](), list(starts)
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += edges.get(node, ())
    return seen
