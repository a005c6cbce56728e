"""Places that random points miss, each as equations: corners, jumps, ties and the very far."""

from collections.abc import Iterator
from itertools import islice

from flint import fmpq

from numerics.terms.tree import (
    BINDERS,
    RELATIONS,
    Op,
    Sort,
    Term,
    eq,
    free_names,
    infinite_sign,
    number,
    subterms,
)

_MOST_CORNERS = 6
_JUMPS = (0, 1, -1, 2, 5)
_FAR = (10, 30, 100, 200, 400, 1000)  # each is the n of 2**(10**n)
FAR_BITS = 4096  # Arb needs as many bits as the exponent has

Equations = tuple[Term, ...]


def _unbound(term: Term) -> Iterator[Term]:
    """Its parts, with those of a derivative or a limit taken at the point in question."""
    for part in subterms(term):
        yield part
        if part.op in (Op.DIFF, Op.LIMIT) and not infinite_sign(part.args[1]):
            yield from _unbound(part.args[0](part.args[1]))


def corners(show: Term) -> Iterator[Equations]:
    parts = [part for part in dict.fromkeys(_unbound(show)) if part.names]
    kinks = [eq(t.args[0], 0) for t in parts if t.op in (Op.ABS, Op.SQRT)]
    kinks += [eq(*t.args) for t in parts if t.op in (Op.MAX, Op.MIN)]
    yield from ((kink,) for kink in kinks[:_MOST_CORNERS])
    if len(kinks) > 1:
        yield tuple(kinks[:_MOST_CORNERS])
    steps = (part.args[0] for part in parts if part.op in (Op.FLOOR, Op.CEIL))
    yield from ((eq(inside, n),) for inside in islice(steps, 2) for n in _JUMPS)
    if not any(part.op in BINDERS for part in parts):
        strict = (t for t in parts if t.op in RELATIONS - {Op.EQ, Op.LE, Op.GE})
        yield from ((eq(*relation.args),) for relation in islice(strict, 2))


def extremes(show: Term, given: tuple[Term, ...]) -> Iterator[Equations]:
    """Only under a logarithm does it matter that a number is too long to write out."""
    logs = [part for part in subterms(show, *given) if part.op is Op.LOG]
    for x in free_names(*logs)[:3]:
        for n in _FAR:
            # Only a literal exponent makes the power an integer by its form.
            huge = number(2) ** (
                number(fmpq(10) ** n, f"1e{n}") if x.sort is Sort.INTEGER else number(10) ** n
            )
            yield (eq(x, huge),)
            if x.sort is Sort.REAL:
                yield (eq(x, 1 / huge),)
