"""From a typed formula to one about numbers, in which a name stands for each typed atom."""

from collections.abc import Iterator, Sequence
from itertools import chain

from numerics.terms.definitions import inner
from numerics.terms.operators import OPERATORS
from numerics.terms.sorts import NUMBERS, IllSorted
from numerics.terms.tree import (
    ONE,
    RELATIONS,
    ZERO,
    Op,
    Term,
    all_of,
    any_of,
    eq,
    ge,
    implies,
    name,
    names_and_dimensions,
    negation,
)
from theory.kernel.evidence import Rejected
from theory.kernel.normal.forms import Normaliser

_CONNECTIVES = (Op.AND, Op.OR, Op.NOT)


class Reducer:
    """What holds at all values of the names holds of the atoms. Use one for one implication."""

    def __init__(self, normaliser: Normaliser) -> None:
        self.normaliser = normaliser
        self.names: dict[Term, Term] = {}  # by atom
        self.meanings: dict[Term, list[Term]] = {}  # by name: what its atom's form says of it

    def implication(self, facts: Sequence[Term], target: Term) -> Term:
        try:
            goal, *premises = map(self.formula, (target, *facts))
        except (IllSorted, RecursionError):
            raise Rejected("a formula has no normal form") from None
        given = (target, *facts, *self.normaliser.equations)
        if any(
            x in names_and_dimensions(formula) for formula in given for x in self.names.values()
        ):
            raise Rejected("a name is spelt like an atom")
        return implies(all_of(*premises, *chain(*self.meanings.values())), goal)

    def formula(self, formula: Term) -> Term:
        op, args = formula.op, formula.args
        if op in _CONNECTIVES:
            return formula.with_args(map(self.formula, args))
        if op in RELATIONS and (formula.is_typed or self.normaliser.values):
            return formula.with_args(map(self._number, args))
        if op is Op.EQUAL:
            return eq(self._number(inner(args[0] - args[1], args[0] - args[1])), ZERO)
        if not formula.is_typed:
            return formula
        return ge(self._abstracted(self.normaliser.indicator(formula).term()), ONE)

    def _number(self, term: Term) -> Term:
        return self._abstracted(self.normaliser.canonical(term))

    def _abstracted(self, term: Term) -> Term:
        if not term.is_typed:
            return term
        is_of_numbers = all(arg.sort in NUMBERS for arg in term.args)
        if term.op in OPERATORS and not OPERATORS[term.op].is_typed and is_of_numbers:
            return term.with_args(map(self._abstracted, term.args))
        if term not in self.names:
            x = self.names[term] = name(f"#{len(self.names)}", term.sort)
            self.meanings[x] = list(self._meaning(term, x))
        return self.names[term]

    def _meaning(self, atom: Term, x: Term) -> Iterator[Term]:
        if atom.op in (Op.NORM, Op.OPERATOR_NORM):
            yield ge(x, ZERO)
        if atom.op is Op.NORM:
            yield eq(x**2, self._number(inner(atom.args[0], atom.args[0])))
        if atom.op is Op.CASES:
            condition = atom.args[0]
            if condition.is_typed and condition.op not in RELATIONS:
                yield any_of(eq(x, ZERO), eq(x, ONE))
            else:
                holds = self.formula(condition)
                yield any_of(all_of(holds, eq(x, ONE)), all_of(negation(holds), eq(x, ZERO)))
