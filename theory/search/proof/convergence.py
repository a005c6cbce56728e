"""Showing that an integral or a series has a value, where that value is not known."""

from functools import partial
from itertools import islice

from numerics.terms.tree import Op, Term, call, function, infinite_sign, le
from theory.kernel.meaning import has_value
from theory.kernel.rules.spans import Span, dominated, proper_integral
from theory.search.proof.branch import ROUTINE, Branch, at
from theory.search.proof.majorants import with_fewer_parts
from theory.search.proof.preparation import computed

_MOST_BOUNDS = 2


def converges(branch: Branch, term: Term) -> bool:
    """Whether it is now known to have a value, or to have none."""
    computed(branch, has_value(term))
    if branch.truth(has_value(term)) is not None:
        return True
    span, (fn, *ends) = Span(term), term.args
    if not span.is_sum and not any(map(infinite_sign, ends)):
        if all(branch.plausible(call(Op.DEFINED, fn(end))) for end in ends):
            if branch.establish(at(proper_integral, term), ROUTINE):
                return True
    x = branch.session.new_name(span.sort)
    inside, size = branch.child(span.contains(x)), call(Op.ABS, fn(x))
    bounds = (g for g in with_fewer_parts(fn(x), x) if inside.plausible(le(size, g)))
    candidates = (function(x, bound) for bound in islice(bounds, _MOST_BOUNDS))
    return any(branch.attempt(partial(_below, span, bound)) for bound in candidates)


def _below(span: Span, bound: Term, branch: Branch) -> bool:
    branch.prepare(larger := span.of(bound))
    is_known = branch.truth(has_value(larger))
    return bool(is_known) and branch.establish(at(dominated, span.term, bound), ROUTINE)
