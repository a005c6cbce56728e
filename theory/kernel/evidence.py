"""What search hands to the kernel: plain immutable data, none of it trusted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from numerics.exact.problems import FiniteProblem
from numerics.terms.tree import Term

Assignment = tuple[tuple[Term, Term], ...]  # (name, term) pairs


class Rejected(Exception):
    """The evidence does not follow."""


@dataclass(frozen=True)
class Instance:
    """A rule at some terms."""

    rule: str
    args: tuple[Term, ...]


@dataclass(frozen=True)
class Apply:
    """Assume rule instances, each guarded by its side conditions."""

    instances: tuple[Instance, ...]


@dataclass(frozen=True)
class Use:
    """Assume a used claim under a substitution, guarded by its hypotheses, types and domains."""

    claim: str
    substitution: Assignment


@dataclass(frozen=True)
class Obtain:
    """Give a new name to something that exists."""

    existence: Term
    name: Term


@dataclass(frozen=True)
class Have:
    """Prove a formula, then assume it. That nothing exists is proved of a new name, `generic`."""

    formula: Term
    proof: Proof
    generic: Term | None = None


ProofStep = Apply | Use | Obtain | Have


@dataclass(frozen=True)
class Reduction:
    """Known facts imply the goal, by a proof about the numbers in their normal forms.

    The `equations` are known facts too, and rewrite all the others.
    """

    facts: tuple[Term, ...]
    equations: tuple[Term, ...]
    proof: Proof


@dataclass(frozen=True)
class Proof:
    """Steps after which the goal's negation is absurd: by signs alone, or by the named solver.

    With `about`, the solver sees only the facts about the quantities in those terms.
    A proof about more than numbers ends in a `reduction` instead, as do all its parts.
    With `restated`, it proves that formula, which is the goal with `and` and `or` in another order.
    """

    steps: tuple[ProofStep, ...] = ()
    solver: str | None = None
    about: tuple[Term, ...] = ()
    reduction: Reduction | None = None
    restated: Term | None = None


@dataclass(frozen=True)
class Witness:
    """A closed term for each name, and a proof of whatever is said about that point."""

    point: Assignment
    proof: Proof


@dataclass(frozen=True)
class Model:
    """A finite learning problem, and for each name a closed term or an object on that problem."""

    problem: FiniteProblem
    values: tuple[tuple[Term, Any], ...]
