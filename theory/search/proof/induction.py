"""Induction on an integer that a factorial, a binomial or a power of a signed base depends on."""

from numerics.terms.tree import (
    ONE,
    RELATIONS,
    ZERO,
    Op,
    Sort,
    Term,
    free_names,
    function,
    le,
    subterms,
)
from theory.kernel.evidence import Proof
from theory.kernel.polynomials import NEGATIVE
from theory.kernel.rules.sums import induction
from theory.search.isolate import boundaries
from theory.search.proof.branch import Branch, Effort, at


def by_induction(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    counts = [
        part.args[-1]
        for part in subterms(target)
        if part.op in (Op.FACTORIAL, Op.BINOMIAL)
        or (part.op is Op.INTEGER_POW and branch.algebra.sign(part.args[0]) & NEGATIVE)
    ]
    names = [n for n in free_names(*counts) if n.sort is Sort.INTEGER]
    if target.op not in RELATIONS or not names or not branch.first_time("induction"):
        return None
    for n in names:
        starts = [end for end in boundaries(branch.assumptions, n) if end.sort is Sort.INTEGER]
        for first in dict.fromkeys([*starts, *(start + 1 for start in starts), ZERO, ONE]):
            if branch.plausible(le(first, n)):
                if branch.establish(at(induction, function(n, target), first, n), effort):
                    return branch.by_signs(target)
                break
    return None
