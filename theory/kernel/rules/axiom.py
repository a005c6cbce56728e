"""What a rule is: a function from terms to a formula that is true at all values of its names."""

from collections.abc import Callable
from dataclasses import dataclass

from numerics.terms.tree import Op, Sort, Term, all_of, implies
from theory.kernel.evidence import Rejected


@dataclass(frozen=True)
class Axiom:
    conditions: tuple[Term, ...]
    conclusion: Term

    @property
    def formula(self) -> Term:
        return implies(all_of(*self.conditions), self.conclusion)


Rule = Callable[..., Axiom]


def demand(condition: bool, what: str) -> None:
    if not condition:
        raise Rejected(f"the rule needs {what}")


def demand_real_function(fn: Term) -> None:
    demand(fn.op is Op.FUNCTION and fn.value is Sort.REAL, "a function of a real variable")
