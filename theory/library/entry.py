"""A theorem that is taken from a book."""

from dataclasses import dataclass

from numerics.terms.tree import Term, unfold
from theory.kernel.statement import Statement

AGARWAL = "Agarwal, Difference Equations and Inequalities, 2nd ed."
BECK = "Beck, First-Order Methods in Optimization"
DLMF = "NIST Digital Library of Mathematical Functions"
DURRETT = "Durrett, Probability: Theory and Examples, 5th ed."
GRAHAM = "Graham, Knuth and Patashnik, Concrete Mathematics, 2nd ed."
HARDY = "Hardy, Littlewood and Pólya, Inequalities, 2nd ed."
HORN = "Horn and Johnson, Matrix Analysis, 2nd ed."
NESTEROV = "Nesterov, Lectures on Convex Optimization, 2nd ed."


@dataclass(frozen=True)
class Cited:
    id: str
    source: str
    statement: Statement


def cited(id: str, source: str, show: Term, *given: Term) -> Cited:
    return Cited(id, source, Statement(tuple(map(unfold, given)), unfold(show)))
