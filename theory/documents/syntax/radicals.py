"""What a root sign with a degree means."""

from numerics.terms.tree import Op, Term, call, is_natural_literal


def radical(radicand: Term, degree: Term) -> Term:
    """An odd root of a negative number is negative."""
    if is_natural_literal(degree) and degree.value.p % 2 and radicand.op is not Op.NUMBER:
        positive, negative = (call(Op.MAX, x, 0) ** (1 / degree) for x in (radicand, -radicand))
        return positive - negative
    return radicand ** (1 / degree)
