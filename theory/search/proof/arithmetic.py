"""The main method: polynomial arithmetic in z3, refined with facts about exp, log and powers."""

from collections.abc import Iterable

from flint import fmpq

from numerics.terms.tree import FALSE, RELATIONS, Op, Sort, Term, eq, negation, subterms
from theory.kernel import oracle
from theory.kernel.context import Context
from theory.kernel.evidence import Apply, Instance, Proof
from theory.kernel.polynomials import NULL, sparse
from theory.kernel.rules import axiom
from theory.kernel.smtlib import SolverAnswer
from theory.search.budget import Budget
from theory.search.proof import powers
from theory.search.proof.angles import add_arctangents, relate_angles
from theory.search.proof.branch import GLANCE, Branch, Effort
from theory.search.proof.elimination import Eliminator
from theory.search.proof.forms import polynomial_term
from theory.search.proof.multipliers import known_columns
from theory.search.proof.refinement import Refiner

# z3's own count keeps a search repeatable. It takes well under these seconds to use it up, unless
# it is lost in algebraic numbers, where it counts nothing.
_WORK = {
    "direct": 30_000,  # most questions are easy and have a model, which this finds soonest
    "linear": 200_000,
    "cylindrical": 60_000,
    "nonlinear": 60_000,
    "integer": 60_000,
}
_SECONDS = 0.15
_MOST_EASY_TERMS = 16  # of a polynomial. A question that z3 gives up costs a new process

Terms = tuple[Term, ...]


def by_arithmetic(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    if (proof := branch.by_signs(target)) is not None:
        return proof
    if effort.rounds:
        _eliminate_names(branch)
        relate_angles(branch)
        add_arctangents(branch, target)
        powers.relate(branch)
    views = _views(branch, target)
    if views[1:] and branch.session.is_easy and not _is_refinable(branch, effort):
        # A model of all the facts is one of the fewer, too.
        proof, model = _close(branch, target, (), effort, ("direct", "integer"))
        if proof is not None or model is not None:
            return proof
    for about in views:
        if (proof := _refine(branch.fork(), target, about, effort)) is not None:
            return proof
    return None


def _is_refinable(branch: Branch, effort: Effort) -> bool:
    return bool(effort.rounds and (branch.having(Op.LOG) or powers.exponentials(branch)))


def glance(branch: Branch, goal: Term) -> bool:
    """Make a side condition a fact, if linear arithmetic shows it."""

    def linearly(child: Branch, target: Term, effort: Effort) -> Proof | None:
        return _close(child, target, (), effort, ("linear",))[0]

    known = branch.truth(goal)
    return branch.prove(goal, GLANCE, linearly) if known is None else known


def _views(branch: Branch, target: Term) -> list[Terms]:
    """First the target's own quantities with the plain names, then everything."""
    sides = [side for t in subterms(target) if t.op in RELATIONS for side in t.args]
    about = (*sides, *branch.having(Op.NAME, Op.ROOT, Op.PI))
    view = _atoms(branch, about)
    hidden = _atoms(branch, [t for t in branch.terms if _is_number(t) and t.names]) - view
    return [about, ()] if sides and hidden and target != FALSE else [()]


def _is_number(term: Term) -> bool:
    return term.sort in (Sort.REAL, Sort.INTEGER) and term.op not in (Op.INFINITY, Op.NEG)


def _atoms(branch: Branch, terms: Iterable[Term]) -> frozenset[int]:
    return frozenset(atom for term in terms for atom in branch.algebra.ratio(term).atoms)


def _refine(branch: Branch, target: Term, about: Terms, effort: Effort) -> Proof | None:
    refiner, blind = None, 0
    for round_ in range(effort.rounds + 1):
        proof, model = _close(branch, target, about, effort)
        if proof is not None or round_ == effort.rounds:
            return proof
        refiner = refiner or Refiner(branch, target, _atoms(branch, about) if about else None)
        if round_ == 0 and (suggested := refiner.suggested(branch)):
            # Many facts at once suit linear arithmetic, and would swamp the other solvers.
            eager = branch.fork()
            proof, _ = _close(eager, target, _extend(eager, suggested, about), effort, ("linear",))
            if proof is not None:
                return proof
        blind += model is None
        new = refiner.obvious(branch) if model is None else refiner.broken_by(branch, model)
        if not new or blind > 2:
            return None
        about = _extend(branch, new, about)
    return None


def _extend(branch: Branch, instances: list[Instance], about: Terms) -> Terms:
    """Apply the instances, and bring their logarithms into view."""
    branch.apply(*instances)
    conclusions = (axiom(instance).conclusion for instance in instances)
    logs = [term for term in subterms(*conclusions) if term.op is Op.LOG]
    branch.prepare(*logs)
    return about and (*about, *logs)


def _close(
    branch: Branch, target: Term, about: Terms, effort: Effort, solvers: Iterable[str] = _WORK
) -> tuple[Proof | None, dict[int, fmpq] | None]:
    """A proof, or else a model of the facts and the target's negation if z3 finds one."""
    budget = branch.session.budget
    context = branch.context.assume(negation(target))
    if context.absurd:
        return Proof(tuple(branch.steps)), None
    whole = effort.rounds and not about and not branch.having(Op.LOG, Op.EXP, Op.POW)
    whole = whole and any(atom.sort is Sort.INTEGER for atom in context.algebra.atoms)
    model: dict[int, fmpq] | None = None
    for solver in solvers:
        if not (whole if solver == "integer" else model is None):
            continue
        if solver == "direct" and not (branch.session.is_easy and _is_small(context)):
            continue
        budget.check()
        if solver == "nonlinear" and effort.rounds and any(t.names for t in branch.terms):
            # Elimination is quicker to give up than this solver, and leaves no z3 to be trusted.
            view = context.copy()
            if instance := Eliminator(view.algebra, budget).refuting(known_columns(view)):
                return Proof((*branch.steps, Apply((instance,)))), None
        answer = _asked(context, solver, about, effort, budget)
        if answer.absurd:
            # A linear problem is the easier to check again, by any solver.
            if solver == "direct" and _asked(context, "linear", about, effort, budget).absurd:
                solver = "linear"
            return Proof(tuple(branch.steps), solver, about), None
        if solver == "direct":
            branch.session.is_easy = answer.model is not None
        if answer.model is not None:
            atoms = context.algebra.atoms
            by_term = {atoms[i]: value for i, value in answer.model.items() if i < len(atoms)}
            branch.session.models.append({t: v for t, v in by_term.items() if t.op is Op.NAME})
            lone = ((branch.algebra.ratio(t).lone_atom, v) for t, v in by_term.items())
            model = model or {atom: value for atom, value in lone if atom is not None}
            whole = whole and any(t.sort is Sort.INTEGER and v.q != 1 for t, v in by_term.items())
    branch.session.countered = None if model is None or about else target
    return None, model


def _is_small(context: Context) -> bool:
    gaps = map(context.algebra.ratio, context.comparisons)
    return all(len(gap.top) <= _MOST_EASY_TERMS for gap in gaps)


def _asked(
    context: Context, solver: str, about: Terms, effort: Effort, budget: Budget
) -> SolverAnswer:
    wanted = 1 if solver == "direct" else effort.patience
    patience = min(wanted, max(int(budget.left / _SECONDS), 1))
    work, seconds = _WORK[solver] * patience, _SECONDS * (patience + 1)
    return oracle.ask(context, solver, about, effort=work, seconds=seconds)


def _eliminate_names(branch: Branch) -> None:
    """Solve each assumed equation for a name that occurs in it linearly."""
    for equation in branch.assumptions:
        if equation.op is Op.EQ and branch.first_time(("eliminate", equation)):
            definition = _solved(branch, equation.args[0] - equation.args[1])
            if definition is not None:
                branch.prove(definition, GLANCE, _by_definition)


def _by_definition(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    return _close(branch, target, (), effort)[0]


def _solved(branch: Branch, gap: Term) -> Term | None:
    algebra = branch.algebra
    terms = sparse(algebra.ratio(gap).top)
    present = dict.fromkeys(atom for monomial, _ in terms for atom, _ in monomial)
    if any(algebra.atoms[atom].op not in (Op.NAME, Op.PI) for atom in present):
        return None
    for atom in reversed(present):
        x = algebra.atoms[atom]
        if x.sort is not Sort.REAL or any(dict(m).get(atom, 0) > 1 for m, _ in terms):
            continue
        with_x = tuple(
            (tuple(p for p in m if p[0] != atom), c) for m, c in terms if atom in dict(m)
        )
        without = tuple((m, -c) for m, c in terms if atom not in dict(m))
        slope = polynomial_term(algebra, with_x)
        if x.op is Op.NAME and not algebra.sign(slope) & NULL:
            return eq(x, polynomial_term(algebra, without) / slope)
    return None
