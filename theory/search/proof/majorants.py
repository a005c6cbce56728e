"""Simpler functions that may lie above an integrand or a summand, with their integrals or sums."""

from collections.abc import Iterator

from numerics.terms.tree import Op, Term, call, flatten, function, subterms
from theory.kernel.polynomials import NEGATIVE
from theory.search.proof.branch import Branch
from theory.search.proof.forms import power_product
from theory.search.proof.limit_forms import factors_of


def with_fewer_parts(body: Term, x: Term) -> Iterator[Term]:
    """Without a factor, which may be at most 1, or without a summand of a divisor."""
    factors = factors_of(body)
    moving = [i for i, (factor, _) in enumerate(factors) if x in factor.names]
    for i in moving:
        (factor, exponent), others = factors[i], factors[:i] + factors[i + 1 :]
        if exponent < 0 and factor.op is Op.ADD:
            yield from (
                power_product([*others, (summand, -1)]) for summand in flatten(Op.ADD, factor)
            )
        elif len(moving) > 1:
            yield power_product(others)


def by_integral_test(branch: Branch, body: Term, k: Term) -> Iterator[Term]:
    """Partial sums of a series whose terms lie above, or below, those of a monotone one."""
    from theory.search.proof.guesses import sympy_primitive  # SymPy is slow to import

    x = branch.session.new_name()
    real = function(k, body)(x)
    for part in (part for part in subterms(real) if x in part.names):
        is_whole_power = part.op is Op.INTEGER_POW and x in part.args[1].names
        if is_whole_power and branch.algebra.sign(part.args[0]) & NEGATIVE:
            return
        if part.op in (Op.FACTORIAL, Op.BINOMIAL):
            return
    if (primitive := sympy_primitive(branch.child(call(Op.GT, x, 0)).algebra, real, x)) is not None:
        yield from (function(k, function(x, primitive)(end)) for end in (k, k + 1))
