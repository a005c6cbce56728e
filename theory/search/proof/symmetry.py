"""Integrals that are simple once their mirror image is added."""

from collections.abc import Iterator

from numerics.terms.tree import (
    INFINITY,
    ONE,
    ZERO,
    Op,
    Term,
    call,
    eq,
    function,
    infinite_sign,
    number,
    substitute,
)
from theory.kernel.meaning import has_value
from theory.kernel.rules.existence import between
from theory.kernel.rules.spans import linear_combination, substitution
from theory.search.proof.branch import ROUTINE, Branch, at
from theory.search.proof.convergence import converges
from theory.search.proof.forms import power_product, simplified
from theory.search.proof.limit_forms import factors_of


def doubled(branch: Branch, integral: Term) -> Term | None:
    """A simpler integral, which is then known to be twice this one."""
    (fn, a, b), x = integral.args, branch.session.new_name()
    if (a, b) == (ZERO, INFINITY):
        mirror, centre, image = 1 / x, ONE, fn(1 / x) / x**2
    elif infinite_sign(a) and infinite_sign(b):
        mirror, centre, image = -x, ZERO, fn(-x)
    elif infinite_sign(a) or infinite_sign(b):
        return None
    else:
        ends = simplified(branch.algebra, a + b)
        mirror, centre, image = ends - x, simplified(branch.algebra, ends / 2), fn(ends - x)
    inside = branch.child(between(a, x, b))
    if not inside.points(fn(x)):
        return None
    for both in _likely_sums(fn(x), x, centre):
        if inside.plausible(call(Op.DEFINED, both)) and inside.plausible(eq(fn(x) + image, both)):
            if not (converges(branch, integral) and branch.truth(has_value(integral))):
                return None
            other, whole = (integral.with_args([function(x, f), a, b]) for f in (image, both))
            turned = at(substitution, integral, other, function(x, mirror), number(-1))
            added = at(linear_combination, whole, ONE, fn, ONE, other.args[0])
            branch.terms[other] = None
            is_shown = branch.establish(turned, ROUTINE) and branch.establish(added, ROUTINE)
            return whole if is_shown else None
    return None


def _likely_sums(body: Term, x: Term, centre: Term) -> Iterator[Term]:
    """The whole, or one factor, may be odd about its value at the centre."""
    yield from (ZERO, 2 * substitute(body, {x: centre}))
    factors = factors_of(body)
    for i, (factor, exponent) in enumerate(factors):
        if x in factor.names and len(factors) > 1:
            middle = substitute(factor, {x: centre}), exponent
            yield power_product([(number(2), 1), *factors[:i], middle, *factors[i + 1 :]])
