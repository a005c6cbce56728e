"""An inequality in easier pieces: its summands one group at a time, or cases where it is tight."""

from flint import fmpq

from numerics.terms.operators import ORDERS
from numerics.terms.tree import (
    ONE,
    ZERO,
    Term,
    all_of,
    call,
    eq,
    free_names,
    ge,
    gt,
    le,
    lt,
    number,
    total,
)
from theory.kernel.evidence import Proof
from theory.kernel.polynomials import NONZERO
from theory.kernel.rules.multipliers import surplus
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.boxes import by_subdivision
from theory.search.proof.branch import GLANCE, Branch, Effort
from theory.search.proof.cases import split
from theory.search.proof.forms import downwards, is_algebraic, summands
from theory.search.proof.slopes import by_slope

_REACH = number(fmpq(1, 4))


def by_summands(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """The algebraic summands and the others, where the samples show that each group will do."""
    if target.op not in ORDERS:
        return None
    parts = list(summands(surplus(target)))
    plain = total(term for term in parts if is_algebraic(term))
    others = total(term for term in parts if not is_algebraic(term))
    if not (plain.names and others.names and branch.points(target)):
        return None
    orders = [call(downwards(target), plain, 0), ge(others, 0)]
    if all(map(branch.plausible, orders)) and branch.prove(all_of(*orders), effort):
        return by_arithmetic(branch, target, GLANCE)
    return None


def by_sides(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """By the sign of a name at whose zero the sides meet, so that it can be divided out."""
    if target.op not in ORDERS or len(target.names) < 2 or is_algebraic(surplus(target)):
        return None
    for x in free_names(target):
        signs = branch.algebra.sign(x)
        if signs & NONZERO == NONZERO and branch.touches(target, x, ZERO):
            cases = (eq(x, 0), lt(x, 0), gt(x, 0))
            return split(branch, target, effort, [(case, None) for case in cases])
    return None


def by_neighbourhood(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """Subdivision away from the one place where the sides meet. Near it, signs are simpler."""
    if target.op not in ORDERS or len(target.names) != 1 or not branch.first_time(("near", target)):
        return None
    (x,) = target.names
    for place in (ZERO, ONE):
        if branch.touches(target, x, place):
            low, high = place - _REACH, place + _REACH
            far = [(le(x, low), by_subdivision), (ge(x, high), by_subdivision)]
            near = [all_of(le(low, x), le(x, place)), all_of(le(place, x), le(x, high))]
            return split(branch, target, effort, [*far, *((case, by_slope) for case in near)])
    return None
