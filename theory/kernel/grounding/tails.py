"""The integers as a window and two tails, on each of which every table takes its default."""

from collections.abc import Iterable
from math import prod

from flint import fmpq

from numerics.terms.tree import RELATIONS, Op, Sort, Term, fresh_name, subterms

_WIDEST = 80


def line_in(term: Term, k: Term) -> tuple[fmpq, fmpq] | None:
    """Its slope and its value at 0, if it is plainly a line in k."""
    if term == k or term.op is Op.NUMBER:
        return (fmpq(1), fmpq(0)) if term == k else (fmpq(0), term.value)
    if term.op not in (Op.ADD, Op.NEG, Op.MUL) or not term.names <= {k}:
        return None
    lines = [line for arg in term.args if (line := line_in(arg, k)) is not None]
    if len(lines) < len(term.args):
        return None
    slopes, offsets = zip(*lines, strict=True)
    if term.op is Op.MUL:
        scale = prod(offset for slope, offset in lines if slope == 0)
        sloped = [line for line in lines if line[0] != 0]
        return (scale * sloped[0][0], scale * sloped[0][1]) if len(sloped) == 1 else None
    sign = fmpq(-1 if term.op is Op.NEG else 1)
    return sign * sum(slopes), sign * sum(offsets)


def window(terms: Iterable[Term], k: Term) -> range | None:
    """Where their tables and comparisons turn. Any other range would be sound too."""
    gaps = []
    for part in subterms(*terms, inside_functions=True):
        if part.op is Op.TABLE:
            gaps += [part.args[0], part.args[0] - (len(part.args) - 3)]
        elif part.op in RELATIONS:
            gaps.append(part.args[0] - part.args[1])
    lines = (line for gap in gaps if (line := line_in(gap, k)) is not None)
    turns = [-offset / slope for slope, offset in lines if slope != 0]
    if not turns or max(turns) - min(turns) > _WIDEST:
        return None
    return range(int(min(turns).floor()), int(max(turns).ceil()) + 1)


class Tails:
    """Names that each stand for the integers from some start on, upwards or downwards."""

    def __init__(self) -> None:
        self._known: dict[Term, tuple[int, int]] = {}

    def new(self, start: int, direction: int) -> Term:
        k = fresh_name(Sort.INTEGER, "k")
        self._known[k] = start, direction
        return k

    def reach(self, term: Term) -> bool:
        return not term.names.isdisjoint(self._known)

    def sign(self, term: Term) -> int:
        """1 or -1 if it has that sign throughout the tail of its one name, and otherwise 0."""
        for k in term.names & self._known.keys():
            if (line := line_in(term, k)) is not None:
                start, direction = self._known[k]
                first, growth = line[0] * start + line[1], line[0] * direction
                if first != 0 and first * growth >= 0:
                    return 1 if first > 0 else -1
        return 0
