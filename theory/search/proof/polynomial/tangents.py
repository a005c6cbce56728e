"""A sum by its summands, each above its tangent at the point where all the names are equal."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from numerics.exact.balls import Point
from numerics.exact.derivatives import NoFormula, derivative
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.tree import ONE, Op, Term, call, free_names, ge, number, total
from theory.kernel.evidence import Proof
from theory.kernel.rules.multipliers import surplus
from theory.search.proof.branch import GLANCE, Branch, Method
from theory.search.proof.forms import downwards, summands
from theory.search.proof.polynomial.radicals import added_up
from theory.search.witness.sampler import observe

_MOST_SUMMANDS = 12
_CENTRES = [fmpq(1), *(fmpq(1, n) for n in range(2, 9)), fmpq(2), fmpq(3), fmpq(4), fmpq(2, 3)]


def by_tangents(branch: Branch, target: Term, polynomial: Method) -> Proof | None:
    """`polynomial` is to prove each bound, and the inequality that is left."""
    names, parts = free_names(*branch.assumptions, target), list(summands(surplus(target)))
    curved = [part for part in parts if part.names and not _is_affine(branch, part)]
    centres = (Point(dict.fromkeys(names, value)) for value in _CENTRES)
    centre = next((c for c in centres if all(observe(c, h) for h in branch.assumptions)), None)
    if centre is None or not 2 < len(curved) <= _MOST_SUMMANDS:
        return None
    rest = total(part for part in parts if part not in curved)
    for groups in _groupings(curved):
        for scale in (ONE, total(free_names(target))):
            with suppress(NoFormula, NoValue, Unknown):
                bounds = [_tangent(group * scale, centre) / scale for group in groups]
                remaining = call(downwards(target), total([*bounds, rest]), 0)
                orders = [*map(ge, groups, bounds), remaining]
                trial = branch.fork()
                if all(map(branch.plausible, orders)):
                    if all(trial.prove(order, GLANCE, polynomial) for order in orders):
                        return added_up(trial, target, orders)
    return None


def _is_affine(branch: Branch, term: Term) -> bool:
    ratio = branch.algebra.ratio(term)
    is_plain = all(branch.algebra.atoms[atom].op is Op.NAME for atom in ratio.atoms)
    return bool(is_plain and ratio.bottom.is_one() and ratio.top.total_degree() <= 1)


def _groupings(parts: list[Term]) -> Iterator[list[Term]]:
    """Each alone; then each that is added with one that is taken away, in turn."""
    yield parts
    gains = [part for part in parts if part.op is not Op.NEG]
    losses = [part for part in parts if part.op is Op.NEG]
    for turn in range(len(gains) if len(gains) == len(losses) else 0):
        yield [gain + losses[i - turn] for i, gain in enumerate(gains)]


def _tangent(term: Term, centre: Point) -> Term:
    def exact(part: Term) -> Term:
        if not isinstance(value := centre.value(part), fmpq):
            raise Unknown
        return number(value)

    slopes = (exact(derivative(term, x)[0]) * (x - exact(x)) for x in free_names(term))
    return total([exact(term), *slopes])
