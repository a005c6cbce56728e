"""When the prover looks for a polynomial certificate."""

from contextlib import suppress

from numerics.terms.operators import ORDERS
from numerics.terms.tree import Op, Term
from theory.kernel.evidence import Proof, ProofStep, Rejected
from theory.search.proof.branch import Branch, Effort
from theory.search.proof.forms import is_algebraic
from theory.search.proof.polynomial.certifier import Certifier
from theory.search.proof.polynomial.radicals import by_holder
from theory.search.proof.polynomial.tangents import by_tangents


def by_certificate(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    if target.op not in ORDERS or not all(map(is_algebraic, target.args)):
        return None
    if not effort.certifies or (branch.session.countered is target and not branch.having(Op.POW)):
        return None  # z3 knows all that a certificate could use, but for the laws of other roots
    certifier = Certifier(branch.context, target, branch.session.budget)
    if (steps := certifier.by_differences()) is not None:
        return _finished(branch, steps)
    for method in (by_tangents, by_holder):
        with suppress(Rejected):
            if (proof := method(branch, target, _by_cones)) is not None:
                return proof
    return _finished(branch, certifier.by_any_means())


def _by_cones(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    return _finished(branch, Certifier(branch.context, target, branch.session.budget).by_cones())


def _finished(branch: Branch, steps: list[ProofStep] | None) -> Proof | None:
    return None if steps is None else Proof((*branch.steps, *steps))
