"""The weighted AM–GM inequality, and so Young's and Bernoulli's, with symbolic weights.

To show that some positive terms T add up to at least a product G, find weights w that sum to 1 and
balance the exponents. The tangents of the logarithm at the points wG then add up to the claim.
"""

from numerics.terms.operators import ORDERS
from numerics.terms.tree import ONE, ZERO, Op, Term, free_names, ge, gt, subterms, total
from theory.kernel.algebra import Algebra
from theory.kernel.evidence import Proof
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE, SparseMonomial, sparse
from theory.kernel.rules.logarithms import logarithm, tangent
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import BRIEF, GLANCE, Branch, Effort, at
from theory.search.proof.forms import (
    monomial_term,
    positive_form,
    simplified,
    small_and_big,
    swapped,
    unsigned_part,
)
from theory.search.proof.preparation import settle_sign

_MOST_TERMS = 4


def by_weighted_means(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    exponents = [t.args[1] for t in subterms(target) if t.op is Op.POW]
    if target.op not in ORDERS or not exponents:
        return None
    parameters = set(free_names(*exponents))
    small, big = small_and_big(target)
    signed = _groups(branch, unsigned_part(branch.algebra, big - small), parameters)
    algebra = branch.algebra
    gains = [positive_form(algebra, t) for t in signed if algebra.sign(t) == POSITIVE]
    losses = [positive_form(algebra, -t) for t in signed if algebra.sign(t) == NEGATIVE]
    if len(losses) != 1 or not 2 <= len(gains) == len(signed) - 1 <= _MOST_TERMS:
        return None
    weights = _weights(algebra, gains, losses[0], parameters)
    if weights is None or not all(branch.prove(gt(weight, 0), GLANCE) for weight in weights):
        return None
    for gain, weight in zip(gains, weights, strict=True):
        settle_sign(branch, weight)
        share = positive_form(branch.algebra, weight * losses[0])
        branch.apply(at(tangent, gain, share))
        branch.prepare(logarithm(gain)[0], logarithm(share)[0])
    rises = (
        w * (logarithm(t)[0] - logarithm(positive_form(branch.algebra, w * losses[0]))[0])
        for t, w in zip(gains, weights, strict=True)
    )
    if not branch.prove(ge(total(rises), 0), effort):
        return None
    return by_arithmetic(branch, target, BRIEF)


def _groups(branch: Branch, gap: Term, parameters: set[Term]) -> list[Term]:
    """The gap's terms, with those that differ only by a factor in the parameters taken together."""
    algebra = branch.algebra
    groups: dict[SparseMonomial, list[Term]] = {}
    for monomial, coefficient in sparse(algebra.ratio(gap).top):
        key = tuple(p for p in monomial if algebra.atoms[p[0]] not in parameters)
        groups.setdefault(key, []).append(monomial_term(algebra, monomial, coefficient))
    terms = [total(group) for group in groups.values()]
    for term in terms:
        settle_sign(branch, term)
    return terms


def _weights(
    algebra: Algebra, gains: list[Term], loss: Term, parameters: set[Term]
) -> list[Term] | None:
    logs = [logarithm(term)[0] for term in (*gains, loss)]
    bases = [t for t in subterms(*logs) if t.op is Op.LOG and not t.names <= parameters]
    rows = [[ONE] * len(logs)]
    rows += [[swapped(log, base, ONE) - swapped(log, base, ZERO) for log in logs] for base in bases]
    for i in range(len(gains)):  # Gauss–Jordan elimination
        rows = [[simplified(algebra, entry) for entry in row] for row in rows]
        pivot = next((row for row in rows[i:] if not algebra.sign(row[i]) & NULL), None)
        if pivot is None:
            return None
        rows.remove(pivot)
        unit = [entry / pivot[i] for entry in pivot]
        rows = [[a - row[i] * b for a, b in zip(row, unit, strict=True)] for row in rows]
        rows.insert(i, unit)
    return [simplified(algebra, row[-1]) for row in rows[: len(gains)]]
