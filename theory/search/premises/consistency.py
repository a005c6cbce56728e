"""An instance of some hypotheses that the kernel has certified."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from numerics.terms.tree import FALSE, Term, number
from theory.kernel import verdicts
from theory.kernel.evidence import Rejected, Witness
from theory.kernel.grounding.points import WEIGHTS
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.instances.counts import Counts, even_counts, small_counts
from theory.search.instances.goals import proof_at_a_point
from theory.search.instances.hunt import meeting
from theory.search.instances.shapes import Cluster, parts_of

_MOST_COUNTS, _MOST_POINTS = 5, 6


def certified_instance(given: tuple[Term, ...], budget: Budget) -> Witness | None:
    """It is a counterexample to the claim that they imply a falsehood."""
    absurdity = Statement(given, FALSE)
    parts = parts_of(absurdity)[1:]
    met: dict[tuple[Cluster, Counts], dict[Term, Term] | None] = {}
    for counts in _counts(absurdity):
        values = {x: number(n) for x, n in counts}
        for part in parts:
            key = part, part.own(counts)
            if key not in met:
                met[key] = next(_certified_points(*key, budget), None)
            if (own := met[key]) is None:
                break
            values |= own
        else:
            if (witness := _witness(absurdity, values, budget)) is not None:
                with suppress(Rejected):
                    verdicts.refuted(absurdity, witness)
                    return witness
    return None


def _counts(statement: Statement) -> Iterator[Counts]:
    seen = set()
    for counts in chain(even_counts(statement), (own for _, own in small_counts(statement))):
        if counts not in seen:
            seen.add(counts)
            yield counts
        if len(seen) == _MOST_COUNTS:
            return


def _certified_points(part: Cluster, counts: Counts, budget: Budget) -> Iterator[dict[Term, Term]]:
    absurdity = Statement(part.stated, FALSE)
    for values in islice(meeting(part, counts, budget), _MOST_POINTS):
        if _witness(absurdity, values, budget) is not None:
            yield values


def _witness(absurdity: Statement, values: dict[Term, Term], budget: Budget) -> Witness | None:
    point = tuple((x, values[x]) for x in (*absurdity.names, WEIGHTS) if x in values)
    with suppress(Rejected):
        if (proof := proof_at_a_point(verdicts.failure(absurdity, point), budget)) is not None:
            return Witness(point, proof)
    return None
