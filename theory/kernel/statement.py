"""A claim as the kernel sees it: hypotheses and a conclusion, with no id and no abbreviation."""

from dataclasses import dataclass

from numerics.terms import Sort, Term, all_of, free_names, substitute
from theory.kernel.evidence import Assignment, Rejected
from theory.kernel.meaning import has_value, holds, is_integer
from theory.kernel.rules.axiom import Axiom


@dataclass(frozen=True)
class Statement:
    given: tuple[Term, ...]
    show: Term

    @property
    def names(self) -> list[Term]:
        return free_names(*self.given, self.show)

    @property
    def hypotheses(self) -> Term:
        return all_of(*map(holds, self.given))

    def admits(self, assignment: Assignment) -> Term:
        """Each name is given a term that has a value, of its sort, and the hypotheses hold."""
        values = dict(assignment)
        if set(values) != set(self.names) or any(term.loose for term in values.values()):
            raise Rejected("a substitution must give a term for each name, and no more")
        whole = (is_integer(term) for name, term in values.items() if name.sort is Sort.INTEGER)
        return all_of(*map(has_value, values.values()), *whole, substitute(self.hypotheses, values))

    def instance(self, assignment: Assignment) -> Axiom:
        return Axiom((self.admits(assignment),), substitute(holds(self.show), dict(assignment)))
