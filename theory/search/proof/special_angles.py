"""Exact values at the multiples of 30 and 45 degrees, and of the inverse functions there."""

from flint import arb, fmpq

from numerics.exact.balls import Point
from numerics.terms.tree import PI, ZERO, Op, Sort, Term, number, subterms
from theory.kernel.polynomials import sparse
from theory.kernel.rules import axiom
from theory.kernel.rules.functions import SINES_SQUARED, congruence, special_angle
from theory.search.proof.branch import BRIEF, Branch, at
from theory.search.proof.forms import polynomial_term
from theory.search.witness.sampler import estimate

_CLOSE = 1e-12
_SHARES = sorted({sign * share for share in SINES_SQUARED for sign in (1, -1)})


def evaluate(branch: Branch, term: Term) -> bool:
    """Whether its value is now known."""
    if term.op in (Op.SIN, Op.COS) and PI in subterms(term):
        return _at_angle(branch, term.args[0])
    if term.op in (Op.ASIN, Op.ATAN) and not term.names and term.args[0].op is not Op.NUMBER:
        return _inverse(branch, term)
    return False


def _at_angle(branch: Branch, angle: Term) -> bool:
    branch.prepare(PI)
    ratio = branch.algebra.ratio(angle / PI)
    terms = sparse(ratio.top)
    fixed = next((c for monomial, c in terms if not monomial), fmpq(0))
    share = fixed - (fixed + fmpq(1, 2)).floor()
    moving = polynomial_term(branch.algebra, tuple(term for term in terms if term[0]))
    if not ratio.bottom.is_one() or share not in _SHARES or moving.sort is not Sort.INTEGER:
        return False
    instance = at(special_angle, moving + (fixed - share), number(share))
    branch.apply(instance)
    branch.prepare(*(fact.args[1] for fact in axiom(instance).conclusion.args[:2]))
    return True


def _inverse(branch: Branch, term: Term) -> bool:
    if (value := estimate(Point(), term / PI)) is None:
        return False
    for share in (q for q in _SHARES if abs(arb(value - q)) < _CLOSE):
        instance = at(special_angle, ZERO, number(share))
        known = next(t for t in subterms(axiom(instance).conclusion) if t.op is term.op)
        branch.prepare(known.args[0])
        branch.apply(instance)
        return branch.establish(at(congruence, term, known), BRIEF)
    return False
