"""A claim as the kernel sees it: hypotheses and a conclusion, with no id and no abbreviation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from numerics.terms.sorts import Dimension, Fn, with_dimensions
from numerics.terms.tree import (
    TRUE,
    Op,
    Sort,
    Term,
    all_of,
    call,
    dimension_names,
    free_names,
    fresh_name,
    ge,
    implies,
    is_structured,
    may_replace,
    name,
    retyped,
    substitute,
    substitute_functions,
    subterms,
)
from theory.kernel.evidence import Assignment, Rejected
from theory.kernel.meaning import compare, for_all_values, has_value, holds, is_integer, is_total
from theory.kernel.rules.axiom import Axiom


@dataclass(frozen=True)
class Statement:
    given: tuple[Term, ...]
    show: Term

    @property
    def names(self) -> list[Term]:
        return list(dict.fromkeys([*free_names(*self.given, self.show), *self.dimensions]))

    @property
    def dimensions(self) -> list[Term]:
        formulas = (*self.given, self.show)
        return list(dict.fromkeys(d for formula in formulas for d in dimension_names(formula)))

    @property
    def hypotheses(self) -> Term:
        return all_of(*(ge(d, 1) for d in self.dimensions), *map(holds, self.given))

    @property
    def is_structured(self) -> bool:
        return is_structured(*self.given, self.show)

    @property
    def is_typed(self) -> bool:
        return any(formula.is_typed for formula in (*self.given, self.show))

    def admits(self, assignment: Assignment) -> Term:
        """Each name is given a term that has a value, of its sort, and the hypotheses hold."""
        values = dict(assignment)
        return all_of(self.suits(assignment), *(_holds_at(h, values) for h in self.given))

    def suits(self, assignment: Assignment) -> Term:
        """The terms have values, and the types of their names. A function may be partial."""
        values = dict(assignment)
        if set(values) != set(self.names) or any(term.loose for term in values.values()):
            raise Rejected("a substitution must give a term for each name, and no more")
        sizes = _sizes(values, self.dimensions)
        if not all(may_replace(t, with_dimensions(x.sort, sizes)) for x, t in values.items()):
            raise Rejected("a substitution must give each name a term of its sort")
        whole = (is_integer(term) for x, term in values.items() if x.sort is Sort.INTEGER)
        positive = (compare(Op.GE, values[d], 1) for d in self.dimensions)
        return all_of(*map(has_value, values.values()), *whole, *positive)

    def instance(self, assignment: Assignment) -> Axiom:
        admitted, values = self.admits(assignment), dict(assignment)
        functions = {x for x, t in assignment if isinstance(x.sort, Fn) and t.op is Op.FUNCTION}
        parts = subterms(*self.given, self.show, inside_functions=True) if functions else []
        for part in (part for part in parts if part.op is Op.APPLY and part.args[0] in functions):
            if not all(map(is_total, part.args[1:])):  # a body may ignore what has no value
                raise Rejected("a function's argument may have no value")
        everywhere = all_of(*(for_all_values(values[x]) for x in self.names if x in functions))
        if everywhere != TRUE and self._is_strict:
            everywhere = has_value(self.shown_at(assignment))
        return Axiom((all_of(admitted, everywhere),), _holds_at(self.show, values))

    @property
    def _is_strict(self) -> bool:
        """Then whatever has a value keeps it, if a function is given values where it had none."""
        return all(_is_strict(h, is_assumed=True) for h in self.given) and _is_strict(self.show)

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
    if sizes := _sizes(values, [d for t in (formula, *values) for d in dimension_names(t)]):
        renamed = {x: name(x.value[0], with_dimensions(x.sort, sizes)) for x in values}
        if len(set(renamed.values())) < len(values):
            raise Rejected("two names differ only in their dimensions")
        formula, values = retyped(formula, sizes), {renamed[x]: t for x, t in values.items()}
    apart = {x: fresh_name(x.sort) for x in values}
    functions = {apart[x]: term for x, term in values.items() if term.op is Op.FUNCTION}
    others = {apart[x]: term for x, term in values.items() if term.op is not Op.FUNCTION}
    return substitute(substitute_functions(substitute(formula, apart), functions), others)


def _holds_at(formula: Term, values: Mapping[Term, Term]) -> Term:
    """A symbol's domain depends on the form of its arguments, so those go in first."""
    if formula.is_typed or is_structured(formula):
        return holds(_at(formula, values))
    return substitute(holds(formula), values)


def _sizes(values: Mapping[Term, Term], dimensions: Iterable[Term]) -> dict[Dimension, Dimension]:
    sizes: dict[Dimension, Dimension] = {}
    for d in dimensions:
        term = values[d]
        if term.op is Op.NUMBER and term.sort is Sort.INTEGER and term.value > 0:
            sizes[d.label] = int(term.value)
        elif term == name(term.label if term.op is Op.NAME else "", Sort.INTEGER):
            sizes[d.label] = term.label
        else:
            raise Rejected("a dimension must be given a name or a positive integer")
    return sizes


def _is_strict(term: Term, *, is_assumed: bool = False) -> bool:
    """A hypothesis may ask for values. Nothing else may depend on where there are some."""
    op, args = term.op, term.args
    if op in (Op.FORALL, Op.DEFINED) and not is_assumed:
        return False
    if op in (Op.EXISTS, Op.ROOT, Op.LIMIT, Op.INTEGRAL, Op.SYMBOL):
        return False
    if op is Op.OR and args:  # a case that turns true may reach a part with no value
        return all(map(_is_strict, args[:-1])) and _is_strict(args[-1], is_assumed=is_assumed)
    is_passed = is_assumed and op in (Op.FORALL, Op.FUNCTION, Op.AND)
    return all(_is_strict(arg, is_assumed=is_passed) for arg in args)
