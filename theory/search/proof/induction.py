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
    ne,
    subterms,
)
from theory.kernel.evidence import Proof
from theory.kernel.polynomials import NEGATIVE
from theory.kernel.rules.sums import induction
from theory.search.isolate import boundaries
from theory.search.proof.branch import Branch, Effort, at
from theory.search.witness.sampler import observe


def by_induction(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    counts = [
        part.args[-1]
        for part in subterms(target)
        if part.op in (Op.FACTORIAL, Op.BINOMIAL)
        or (part.op is Op.INTEGER_POW and branch.algebra.sign(part.args[0]) & NEGATIVE)
    ]
    sums = (t for t in subterms(target) if t.op is Op.SUM and target.op is Op.EQ)
    counts += [n for t in sums for n in free_names(t.args[2]) if n in t.args[0].names]
    names = [n for n in free_names(*counts) if n.sort is Sort.INTEGER]
    if target.op not in RELATIONS or not names or not branch.first_time("induction"):
        return None
    for n in names:
        for first in _starts(branch, n):
            if branch.establish(at(induction, function(n, target), first, n), effort):
                return branch.by_signs(target)
    return None


def _starts(branch: Branch, n: Term) -> list[Term]:
    """The latest bound below n that is stated, since the claim may fail before it."""
    stated = [end for end in boundaries(branch.assumptions, n) if end.sort is Sort.INTEGER]
    firsts = [end + 1 if branch.truth(ne(end, n)) else end for end in stated]
    points = branch.points(n)

    def lateness(first: Term) -> tuple[bool, int]:
        reached = sum(observe(p, le(other, first)) is True for p in points for other in firsts)
        return not first.names, reached

    plausible = [first for first in firsts if branch.plausible(le(first, n))]
    latest = sorted(plausible, key=lateness, reverse=True)[:2]
    return latest or [first for first in (ZERO, ONE) if branch.plausible(le(first, n))][:1]
