"""Steps that take the place of z3: multipliers, in each case of the clauses that matter."""

from collections.abc import Iterator, Mapping

from flint import fmpq

from numerics.terms.operators import ORDERS
from numerics.terms.tree import Op, Term, all_of, any_of, call, eq, gt, negation, subterms
from theory.kernel.context import Comparison, Context, Junction, NormalFact, Proposition
from theory.kernel.evidence import Apply, Have, Proof, ProofStep, Rejected
from theory.kernel.polynomials import NONZERO, SparseMonomial, sign_set, sparse
from theory.kernel.rules import axiom
from theory.kernel.rules.functions import absolute
from theory.search.budget import Budget
from theory.search.proof import multipliers
from theory.search.proof.branch import at
from theory.search.proof.elimination import Eliminator
from theory.search.proof.polynomial.certifier import Certifier

_MOST_CASES = 24
_FEW_ATOMS = 4


class Refuter:
    def __init__(self, context: Context, target: Term, budget: Budget) -> None:
        self.context, self.target, self.budget = context, target, budget
        self.cases = 0

    def steps(self) -> list[ProofStep]:
        """After them the target's negation is absurd by signs; or else `Rejected` is raised."""
        denied = self.context.assume(negation(self.target))
        view = denied.copy().algebra
        insides = [term.args[0] for term in view.atoms if term.op is Op.ABS]
        bounds = [at(absolute, u) for u in insides if ~view.sign(u) & NONZERO == 0]
        denied = denied.assume(*(axiom(instance).formula for instance in bounds))
        return [*([Apply(tuple(bounds))] if bounds else []), *self._in_case(denied)]

    def _certificate(self) -> list[ProofStep] | None:
        """It is slow to fail, so it is only sought where there are few quantities."""
        if self.target.op not in ORDERS:
            return None
        certifier = Certifier(self.context, self.target, self.budget)
        return certifier.by_any_means() if len(certifier.atoms) <= _FEW_ATOMS else None

    def _in_case(self, context: Context) -> list[ProofStep]:
        self.budget.check()
        self.cases += 1
        if context.absurd:
            return []
        view = context.copy()
        known = multipliers.known_columns(view)
        eliminator = Eliminator(view.algebra, self.budget)
        if (instance := eliminator.refuting(known)) is not None:
            return [Apply((instance,))]
        if self.cases > _MOST_CASES:
            raise Rejected("there are too many cases")
        for atom in eliminator.near_misses[:1]:
            return self._split(context, [gt(atom, 0), eq(atom, 0)])
        columns = multipliers.with_signs(view.algebra, known)
        if (model := multipliers.linear_model(columns)) is not None:
            if self.cases == 1 and (steps := self._certificate()):
                return steps
            if (cases := self._clause(view, model)) is not None:
                return self._split(context, cases)
            columns = multipliers.with_products(view.algebra, known)
        if (instance := multipliers.refuting(columns)) is None:
            raise Rejected("no multipliers were found")
        return [Apply((instance,))]

    def _split(self, context: Context, cases: list[Term]) -> list[ProofStep]:
        steps: list[ProofStep] = []
        for case in cases:
            inner = self._in_case(context.assume(case))
            steps.append(Have(any_of(self.target, Term(Op.NOT, (case,))), Proof(tuple(inner))))
        return steps

    def _clause(self, context: Context, model: Mapping[SparseMonomial, fmpq]) -> list[Term] | None:
        """The cases of the clause nearest to the target, of those that a linear model breaks."""
        wanted = {term for term in subterms(self.target) if term.names}
        broken = (
            [_formula(case) for case in cases]
            for cases in _clauses(context)
            if not any(_holds(context, case, model) for case in cases)
        )
        return max(broken, key=lambda cases: len(wanted & set(subterms(*cases))), default=None)


def _clauses(context: Context) -> Iterator[tuple[NormalFact, ...]]:
    yield from (clause.parts for clause in context.clauses)
    for comparison in context.comparisons.values():
        if comparison.signs == NONZERO:
            yield tuple(Comparison(comparison.gap, sign_set([way])) for way in (-1, 1))


def _formula(fact: NormalFact) -> Term:
    if isinstance(fact, Junction):
        return (all_of if fact.needs_all else any_of)(*map(_formula, fact.parts))
    if isinstance(fact, Proposition):
        return fact.formula if fact.truth else negation(fact.formula)
    return (
        multipliers.formula_of(fact)
        if isinstance(fact, Comparison)
        else call(Op.AND if fact else Op.OR)
    )


def _holds(context: Context, fact: NormalFact, model: Mapping[SparseMonomial, fmpq]) -> bool:
    if isinstance(fact, Junction):
        return (all if fact.needs_all else any)(_holds(context, part, model) for part in fact.parts)
    if not isinstance(fact, Comparison):
        return bool(fact)
    ratio = context.algebra.ratio(fact.gap)
    top, bottom = (
        sum((c * model.get(m, 0) for m, c in sparse(p)), fmpq(0)) for p in (ratio.top, ratio.bottom)
    )
    return bool(sign_set([top * bottom]) & fact.signs)
