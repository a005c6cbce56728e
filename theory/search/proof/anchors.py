"""Points at which a function of x may be least: ends, neutral values, ties, stationary points."""

from collections.abc import Iterator
from itertools import combinations

from numerics.terms.tree import ONE, POWERS, ZERO, Op, Term, call, fresh_name, subterms
from theory.kernel.algebra import Algebra
from theory.kernel.polynomials import POSITIVE, sparse
from theory.kernel.rules.logarithms import logarithm
from theory.search.isolate import boundaries, isolate
from theory.search.proof.branch import Branch
from theory.search.proof.forms import (
    gains_and_losses,
    polynomial_term,
    positive_form,
    simplified,
    swapped,
    unsigned_part,
)

_LARGEST = 60  # parts of a term


def anchors(branch: Branch, form: Term, slope: Term, x: Term) -> list[Term]:
    algebra, parts = branch.algebra.copy(), subterms(form)
    curved = [t for t in parts if t.op in (Op.LOG, Op.EXP, Op.SQRT, *POWERS) and x in t.names]
    neutral = (x0 for t in curved for x0 in isolate(t.args[0], ZERO if t.op is Op.EXP else ONE, x))
    insides = dict.fromkeys(t.args[0] for t in parts if t.op in (Op.LOG, Op.POW))
    ties = (x0 for a, b in combinations(list(insides)[:5], 2) for x0 in isolate(a, b, x))
    found = [*boundaries(branch.assumptions, x), ZERO, ONE]
    found += [t for t in parts if t.op in (Op.NAME, Op.ROOT)]
    found += [
        *neutral,
        *_stationary(algebra, slope, x),
        *(simplified(algebra, tie) for tie in ties),
    ]
    usable = [anchor for anchor in found if x not in anchor.names]
    distinct = {simplified(algebra, anchor): anchor for anchor in reversed(usable)}
    return list(reversed(distinct.values()))


def _stationary(algebra: Algebra, slope: Term, x: Term) -> Iterator[Term]:
    for factor, _ in algebra.product(unsigned_part(algebra, slope)).factors:
        for solution in isolate(polynomial_term(algebra, factor.terms), ZERO, x):
            if (short := simplified(algebra, solution)).size <= _LARGEST:
                yield short
    terms = sparse(algebra.ratio(unsigned_part(algebra, slope)).top)
    gains, losses = (polynomial_term(algebra, part) for part in gains_and_losses(terms))
    if len(terms) == 2 and algebra.sign(gains) == algebra.sign(losses) == POSITIVE:
        # Two powers of x balance where their logarithms do, which is linear in log(x).
        u, (a, b) = fresh_name(), (logarithm(positive_form(algebra, t))[0] for t in (gains, losses))
        for solution in isolate(swapped(a - b, call(Op.LOG, x), u), ZERO, u):
            yield call(Op.EXP, simplified(algebra, solution))
