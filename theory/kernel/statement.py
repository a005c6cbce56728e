"""A claim as the kernel sees it: hypotheses and a conclusion, with no id and no abbreviation."""

from collections.abc import Mapping
from dataclasses import dataclass

from numerics.terms import (
    Op,
    Sort,
    Term,
    all_of,
    call,
    free_names,
    fresh_name,
    implies,
    is_structured,
    may_replace,
    substitute,
    substitute_functions,
)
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

    @property
    def is_structured(self) -> bool:
        return is_structured(*self.given, self.show)

    def admits(self, assignment: Assignment) -> Term:
        """Each name is given a term that has a value, of its sort, and the hypotheses hold."""
        values = dict(assignment)
        if set(values) != set(self.names) or any(term.loose for term in values.values()):
            raise Rejected("a substitution must give a term for each name, and no more")
        if not all(may_replace(term, name.sort) for name, term in values.items()):
            raise Rejected("a substitution must give each name a term of its sort")
        whole = (is_integer(term) for name, term in values.items() if name.sort is Sort.INTEGER)
        given = (_holds_at(hypothesis, values) for hypothesis in self.given)
        return all_of(*map(has_value, values.values()), *whole, *given)

    def instance(self, assignment: Assignment) -> Axiom:
        return Axiom((self.admits(assignment),), _holds_at(self.show, dict(assignment)))

    def written_at(self, assignment: Assignment) -> Term:
        """The same instance as a formula to evaluate, rather than to reason with."""
        given = self.given_at(assignment)
        return implies(all_of(call(Op.DEFINED, given), given), self.shown_at(assignment))

    def given_at(self, assignment: Assignment) -> Term:
        return _at(all_of(*self.given), dict(assignment))

    def shown_at(self, assignment: Assignment) -> Term:
        return _at(self.show, dict(assignment))


def _at(formula: Term, values: Mapping[Term, Term]) -> Term:
    """All names are replaced at once, and a function's by its body."""
    apart = {name: fresh_name(name.sort) for name in values}
    functions = {apart[x]: term for x, term in values.items() if term.op is Op.FUNCTION}
    others = {apart[x]: term for x, term in values.items() if term.op is not Op.FUNCTION}
    return substitute(substitute_functions(substitute(formula, apart), functions), others)


def _holds_at(formula: Term, values: Mapping[Term, Term]) -> Term:
    """A symbol's domain depends on the form of its arguments, so those go in first."""
    if is_structured(formula):
        return holds(_at(formula, values))
    return substitute(holds(formula), values)
