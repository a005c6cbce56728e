"""A claim's formulas with other values for some of their names, constants or parts."""

from collections.abc import Mapping, Sequence

from numerics.terms.abbreviations import ABBREVIATIONS, body_at, is_standard
from numerics.terms.errors import InputError
from numerics.terms.sorts import Dimension, IllSorted, Type, with_dimensions
from numerics.terms.tree import (
    Op,
    Sort,
    Term,
    dimension_names,
    fresh_name,
    function,
    may_replace,
    retyped,
    substitute_functions,
    subterms,
)
from theory.kernel.statement import Statement


class Variation:
    def __init__(self, formulas: Sequence[Term], changes: Mapping[Term, Term]) -> None:
        self._sizes: dict[Dimension, Dimension] = {}
        self._values: dict[Term, Term] = {}
        self._definitions: dict[str, Term] = {}
        self._parts: dict[Term, Term] = {}
        every = subterms(*formulas, inside_functions=True)
        labels = {part.value for part in every if part.op is Op.NAMED and not part.args[1:]}
        dimensions = {d for formula in formulas for d in dimension_names(formula)}
        for old, new in changes.items():
            if old.op is Op.NAME and (old in every or old in dimensions):
                self._give(old, new, is_dimension=old in dimensions)
            elif old.op is Op.NAMED and old.value in labels:
                self._definitions[old.value] = new
            elif old.op is Op.NAME and old.label in labels:
                self._definitions[old.label] = new
            else:
                self._parts[old] = new
        self._met: set[Term] = set()
        for formula in formulas:
            self(formula)
        for missing in (old for old in self._parts if old not in self._met):
            names = ", ".join(x.label for x in Statement(tuple(formulas[:-1]), formulas[-1]).names)
            known = "; ".join(filter(None, (names, ", ".join(sorted(labels)))))
            hint = f", which has {known}" if known else ""
            raise InputError(f"{missing} is not in the claim{hint}")

    def _give(self, x: Term, value: Term, *, is_dimension: bool) -> None:
        if not may_replace(value, x.sort) or (x.sort is Sort.INTEGER is not value.sort):
            raise InputError(f"{x} is declared as {x.sort}, and {value} is not that")
        if is_dimension:
            is_size = value.op is Op.NUMBER and value.value > 0
            if not is_size and value.op is not Op.NAME:
                raise InputError(f"the dimension {x} takes a name or a positive integer")
            self._sizes[x.label] = int(value.value) if is_size else value.label
        self._values[x] = value

    def sorts(self, declared: Mapping[str, Type]) -> dict[str, Type]:
        gone = {x.label for x in self._values}
        gone -= {x.label for value in self._values.values() for x in value.names}
        return {x: with_dimensions(s, self._sizes) for x, s in declared.items() if x not in gone}

    def __call__(self, formula: Term) -> Term:
        apart = {x: fresh_name(x.sort) for x, t in self._values.items() if t.op is Op.FUNCTION}
        try:
            varied = self._varied(formula, apart, is_shown=True)
            varied = substitute_functions(varied, {y: self._values[x] for x, y in apart.items()})
            return retyped(varied, self._sizes) if self._sizes else varied
        except IllSorted as error:
            raise InputError(f"after the substitution, {error}") from None

    def _varied(self, term: Term, apart: Mapping[Term, Term], *, is_shown: bool) -> Term:
        """A part is replaced only where the printed claim shows it, and so in no definition."""
        if term in self._values:
            return apart.get(term, self._values[term])
        if is_shown and term in self._parts:
            self._met.add(term)
            return self._parts[term]
        if term.op is Op.FUNCTION:
            x = fresh_name(term.value, term.hint)
            return function(x, self._varied(body_at(term, x), apart, is_shown=is_shown))
        if term.op is Op.NAMED and not term.args[1:] and term.value in self._definitions:
            return term.with_args([self._definitions[term.value]])
        if is_standard(term):
            shown = (self._varied(arg, apart, is_shown=is_shown) for arg in term.args[1:])
            return ABBREVIATIONS[term.value].build(*shown)
        is_shown &= term.op is not Op.NAMED
        return term.with_args(self._varied(arg, apart, is_shown=is_shown) for arg in term.args)
