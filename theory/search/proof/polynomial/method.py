"""When the prover looks for a polynomial certificate."""

from numerics.terms.tree import Term
from theory.kernel.evidence import Proof, Step
from theory.search.proof.branch import Branch, Effort
from theory.search.proof.forms import ORDERS, is_algebraic
from theory.search.proof.polynomial.certifier import Certifier
from theory.search.proof.polynomial.radicals import by_holder


def by_certificate(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    if target.op not in ORDERS or not all(map(is_algebraic, target.args)):
        return None
    certifier = Certifier(branch.context, target, branch.session.clock)
    return (
        _finished(branch, certifier.by_differences(tries=1))
        or by_holder(branch, target, _by_polynomials)
        or _finished(branch, certifier.by_any_means())
    )


def _by_polynomials(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    return _finished(
        branch, Certifier(branch.context, target, branch.session.clock).by_differences()
    )


def _finished(branch: Branch, steps: list[Step] | None) -> Proof | None:
    return None if steps is None else Proof((*branch.steps, *steps))
