"""A typed proof under construction: what is known, and the steps so far."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import NamedTuple, Protocol

from flint import fmpq

from numerics.exact.balls import Point
from numerics.terms.sorts import Array, Fn, IllSorted, Sort, Type, dimensions_in
from numerics.terms.tree import (
    FALSE,
    Op,
    Term,
    all_of,
    dimension,
    implies,
    name,
    negation,
    subterms,
)
from theory.kernel.context import Context
from theory.kernel.evidence import (
    Apply,
    Have,
    Instance,
    Obtain,
    Proof,
    ProofStep,
    Reduction,
    Rejected,
    Use,
)
from theory.kernel.known import Known, conjuncts
from theory.kernel.meaning import is_universal, split_goal
from theory.kernel.normal.forms import Normaliser
from theory.kernel.normal.polynomials import Polynomial
from theory.kernel.normal.reduction import Reducer
from theory.kernel.replay import added_by
from theory.kernel.rules import axiom
from theory.kernel.rules.functionals import specialise
from theory.kernel.statement import Statement
from theory.library import STATEMENTS
from theory.search.budget import Budget, OutOfBudget
from theory.search.proof.branch import GLANCE, Effort, Session
from theory.search.proof.prover import find_proof, new_session
from theory.search.proof.typed.sifting import near, sifted
from theory.search.witness.sampler import observe

FAILURES = (Rejected, IllSorted)
_WORK_OF_A_STEP = 0.1
_UNGUIDED = 5  # work, below which it is not worth drawing instances
_SMALL_COUNTS = (-9, 0, 1, 2, 3, 99)
_SAMPLES = 6
_OPAQUE = (Op.SOME, Op.DEFINED, Op.SEMIDEFINITE, Op.DEFINITE, Op.INDEPENDENT)


class Found(NamedTuple):
    proof: Proof
    needs: frozenset[int]  # the identities of the steps that it rests on, outer ones too


class Instances(Protocol):
    """What tells the prover that a formula is false, and so not worth trying."""

    def allows(self, formula: Term) -> bool: ...

    def allows_numbers(self, goal: Term) -> bool: ...


@dataclass
class TypedSession:
    """What all states of one search share."""

    attack: Callable[[State, Term, int], Found | None]
    budget: Budget
    lemmas: Mapping[str, Statement]
    allowance: float  # of work, which is mostly that of the goals about numbers
    guide: Instances | None = None
    spent: float = 0
    serial: Iterator[int] = field(default_factory=count)
    # The steps are kept alive, so that their identities stay distinct.
    steps: list[ProofStep] = field(default_factory=list)
    answers: dict[tuple[Term, Effort], Proof | None] = field(default_factory=dict)  # of numbers
    screened: set[Term] = field(default_factory=set)
    false: set[Term] = field(default_factory=set)  # goals about numbers that no effort can prove

    @contextmanager
    def sharing(self, fraction: float) -> Iterator[None]:
        """Give up what is tried within, once it has used this much of what is left."""
        whole = self.budget, self.allowance
        self.budget = self.budget.share(fraction)
        self.allowance = self.spent + (self.allowance - self.spent) * fraction
        try:
            with suppress(OutOfBudget):
                yield
        finally:
            self.budget, self.allowance = whole

    def spend(self, work: float) -> None:
        self.budget.check()
        if self.spent > self.allowance:
            raise OutOfBudget
        self.spent += work

    def new_name(self, sort: Type) -> Term:
        return name(f"${next(self.serial)}", sort)


normaliser_for = lru_cache(maxsize=64)(Normaliser)


def numbers_session(budget: Budget, effort: Effort, *, may_cite: bool = True) -> Session:
    """Samples cost more than a brief attempt does."""
    session = new_session(budget, STATEMENTS if may_cite else None)
    session.samples = _SAMPLES if effort.rounds > 1 else 0
    return session


def _fails_at(goal: Term, models: list[dict[Term, fmpq]]) -> bool:
    """Whether one of the solver's models is a counterexample."""
    for model in models[-2:]:
        values = {x: model.get(x, fmpq(1)) for x in goal.names}
        if all(value.q == 1 for x, value in values.items() if x.sort is Sort.INTEGER):
            assumptions, target = split_goal(goal)
            point = Point(values)
            parts = (p for own in (*assumptions, negation(target)) for p in conjuncts(own))
            if all(observe(point, part) for part in parts):
                return True
    return False


def _core(fact: Term) -> Term:
    return fact.args[0] if fact.op is Op.NOT else fact


def _rewrites(fact: Term) -> bool:
    return fact.op is Op.EQUAL or (fact.op is Op.EQ and fact.args[0].op in (Op.NAME, Op.APPLY))


def _is_of_second_moments(equation: Term) -> bool:
    """Those of first moments come before, to be used in these."""
    means = (side for side in equation.args if side.op is Op.MEAN)
    return any(mean.args[0].args[0].op is Op.MATMUL for mean in means)


class State:
    def __init__(self, session: TypedSession) -> None:
        self.session = session
        self.known, self.numbers = Known(), Context()  # the second has the untyped facts
        self.steps: list[ProofStep] = []
        self.reasons: dict[Term, frozenset[int]] = {}
        self.written: list[Term] = []  # the formulas whose shape may suggest what to try
        self.variables: list[Term] = []  # that the proof has named
        self.local: list[Term] = []  # what is assumed besides the claim's hypotheses
        self.is_focused = False  # on the quantities that the facts link to the goal's
        self.tried: set[object] = set()
        self._equations: tuple[Known, tuple[Term, ...]] | None = None

    def fork(self) -> State:
        twin = copy.copy(self)
        for mutable in ("steps", "reasons", "written", "variables", "local", "tried"):
            setattr(twin, mutable, copy.copy(getattr(self, mutable)))
        return twin

    def first_time(self, *key: object) -> bool:
        is_new = key not in self.tried
        self.tried.add(key)
        return is_new

    # What is known

    @property
    def facts(self) -> list[Term]:
        return list(self.known.facts)

    @property
    def equations(self) -> tuple[Term, ...]:
        """Those of arrays, and those that define a number."""
        if self._equations is None or self._equations[0] is not self.known:
            own = sorted(filter(_rewrites, self.known.facts), key=_is_of_second_moments)
            self._equations = self.known, tuple(own)
        return self._equations[1]

    @property
    def normaliser(self) -> Normaliser:
        return normaliser_for(self.equations)

    def form(self, term: Term) -> Polynomial:
        return self.normaliser.form(term)

    def canonical(self, term: Term) -> Term:
        return self.normaliser.canonical(term)

    def plain_facts(self, target: Term) -> list[Term]:
        """Without the implications that have been used up, or what no other fact can use."""
        live = [
            fact
            for fact in self.known.facts
            if not (fact.op is Op.OR and any(map(self.known.has, fact.args)))
        ]
        compound = [target, *(fact for fact in live if _core(fact).op not in _OPAQUE)]
        mentioned = set(subterms(*compound))
        return [
            fact
            for fact in live
            if _core(fact) in mentioned or not fact.is_typed or self.known.has(negation(fact))
        ]

    def assume(self, formulas: Iterable[Term], reasons: frozenset[int] = frozenset()) -> None:
        formulas = list(formulas)
        before, self.known = self.known, self.known.assume(*formulas)
        cases = (c for f in formulas for part in subterms(f) if part.op is Op.OR for c in part.args)
        premises = (
            p for case in cases if before.has(negation(case)) for p in conjuncts(negation(case))
        )
        reasons = reasons.union(*(self.reasons[premise] for premise in premises))
        new = self.facts[len(before.facts) :]
        self.reasons |= dict.fromkeys(new, reasons)
        with suppress(Rejected):
            self.numbers = self.numbers.assume(*(fact for fact in new if not fact.is_typed))

    # Steps

    def record(self, step: ProofStep, needs: frozenset[int] = frozenset()) -> None:
        self.session.spend(_WORK_OF_A_STEP)
        formulas = added_by(step, self.session.lemmas)
        if isinstance(step, Apply | Use):
            for formula in formulas:
                self._settle_guards(formula)
        self.session.steps.append(step)
        self.steps.append(step)
        self.assume(formulas, needs | {id(step)})

    def lift_guards(self) -> None:
        """Of the hypotheses that give an equation to rewrite with."""
        for fact in (own for own in self.facts if own.op is Op.OR and own.args):
            if any(map(_rewrites, conjuncts(fact.args[-1]))):
                self._settle_guards(fact)
                guards = [own for case in fact.args[:-1] for own in conjuncts(negation(case))]
                if all(map(self.known.has, guards)):
                    self.derive(fact.args[-1], fact, *guards)

    def _settle_guards(self, formula: Term) -> None:
        """So that what it says under a condition on numbers, such as t >= 0, is known outright."""
        for part in (part for part in conjuncts(formula) if part.op is Op.OR):
            for guard in (own for case in part.args[:-1] for own in conjuncts(negation(case))):
                if not guard.is_typed and self._seems_to_hold(guard):
                    self.glance(guard)
                elif guard.op is Op.DEFINED and guard.args[0].op in (Op.GRADIENT, Op.DIFF):
                    self._differentiable_at(guard)
            if all(self.known.has(negation(case)) for case in part.args[:-1]) and part.args:
                self._settle_guards(part.args[-1])

    def _seems_to_hold(self, guard: Term) -> bool:
        """By signs, or as 1 <= n does where n >= 2."""
        if (truth := self.numbers.truth(guard)) is not None or len(guard.names) != 1:
            return bool(truth)
        (x,) = guard.names
        ranges = [own for own in self.known.facts if own.names == {x} and not own.is_typed]
        points = (Point({x: fmpq(n)}) for n in _SMALL_COUNTS)
        allowed = [own for own in points if all(observe(own, fact) for fact in ranges)]
        is_counted = x.sort is Sort.INTEGER and bool(ranges and allowed)
        return is_counted and all(observe(own, guard) for own in allowed)

    def _differentiable_at(self, guard: Term) -> None:
        point = guard.args[0].args[1]
        for fact in filter(is_universal, self.facts):
            fn = fact.args[0].args[0]
            if fn.value is point.sort and negation(fn(point)) == guard:
                self.apply(specialise, fact, point)

    def apply(self, rule: Callable[..., object], *args: Term) -> None:
        """Assume an instance, guarded by its conditions."""
        if self.first_time(rule, *args):
            with suppress(*FAILURES):
                self.record(Apply((Instance(rule.__name__, args),)))

    def establish(self, rule: Callable[..., object], *args: Term, depth: int = 0) -> bool:
        """Prove an instance's conditions, and so its conclusion."""
        instance = Instance(rule.__name__, args)
        with suppress(*FAILURES):
            if all(self.prove(condition, depth) for condition in axiom(instance).conditions):
                self.record(Apply((instance,)))
                return True
        return False

    def cite(self, claim: str, depth: int | None = None, /, **values: Term) -> bool:
        """With a depth its hypotheses are proved first. The values give its dimensions."""
        if (lemma := self.session.lemmas.get(claim)) is None:
            return False
        for x in (x for x in lemma.names if x.label in values):
            sizes = zip(dimensions_in(x.sort), _dimensions(values[x.label], x.sort), strict=False)
            values |= {str(own): dimension(size) for own, size in sizes}
        use = Use(claim, tuple((x, values[x.label]) for x in lemma.names))
        if not self.first_time(use):
            return False
        with suppress(*FAILURES):
            if depth is None or self.prove(lemma.instance(use.substitution).conditions[0], depth):
                self.record(use)
                return True
        return False

    def obtain(self, existence: Term) -> None:
        new = self.session.new_name(existence.args[0].value)
        self.record(Obtain(existence, new))
        self.variables.append(new)
        self.written.append(existence.args[0](new))
        self.local.append(existence.args[0](new))

    def allows(self, goal: Term, *, is_a_guess: bool = False) -> bool:
        """Whether no instance speaks against it."""
        guide = self.session.guide
        if guide is None or (self.session.spent < _UNGUIDED and not is_a_guess):
            return True
        self.session.spend(_WORK_OF_A_STEP)
        while is_universal(goal):
            fn = goal.args[0].args[0]
            goal = negation(fn(self.session.new_name(fn.value)))
        return guide.allows(implies(all_of(*self.local), goal))

    def subproof(self, goal: Term, depth: int, generic: Term | None = None) -> Found | None:
        assumptions, target = split_goal(goal)
        child = self.fork()
        child.steps = []
        child.is_focused |= generic is not None
        if generic is not None:
            child.variables.append(generic)
        child.assume(assumptions)
        child.written += assumptions
        if self.known.facts or self.session.spent:
            child.local += assumptions
        last = goal.args[-1] if goal.op is Op.OR and goal.args else goal
        if is_universal(last):
            child.tried.add(("obtain", last.args[0]))
            return child.close(FALSE) if child.prove(last, depth) else None
        return self.session.attack(child, target, depth)

    def prove(self, goal: Term, depth: int) -> bool:
        """Make the goal a fact, if a proof is found."""
        if goal.op is Op.AND:
            return all(self.prove(part, depth) for part in goal.args)
        if self.known.has(goal):
            return True
        if not self.allows(goal):
            return False
        if not is_universal(goal):
            return self._have(goal, self.subproof(goal, depth))
        x = self.session.new_name(goal.args[0].args[0].value)
        case = negation(goal.args[0].args[0](x))
        return self._have(goal, self.subproof(case, depth, x), x)

    def glance(self, goal: Term, effort: Effort = GLANCE) -> bool:
        """The same, from the facts as they stand."""
        if self.known.has(goal):
            return True
        assumptions, target = split_goal(goal)
        child = self.fork()
        child.steps = []
        child.assume(assumptions)
        return self._have(goal, child.close(target, effort, only_numbers=not goal.is_typed))

    def derive(self, goal: Term, *facts: Term) -> bool:
        """The same, from these facts and those about numbers, with no equation to rewrite."""
        if self.known.has(goal):
            return True
        own = [*facts, *(fact for fact in self.known.facts if not fact.is_typed)]
        if (reduction := self._reduction(own, (), goal, GLANCE)) is None:
            return False
        needs = frozenset[int]().union(*(self.reasons[fact] for fact in reduction.facts))
        return self._have(goal, Found(Proof(reduction=reduction), needs))

    def _have(self, goal: Term, found: Found | None, generic: Term | None = None) -> bool:
        if found is not None:
            self.record(Have(goal, found.proof, generic), found.needs)
        return found is not None

    # The end of a proof

    def close(
        self, target: Term, effort: Effort = GLANCE, *, only_numbers: bool = False
    ) -> Found | None:
        self.session.budget.check()
        if self.known.has(target):
            return self._finished(Reduction((), (), Proof()), conjuncts(target))
        facts = [f for f in self.plain_facts(target) if not (only_numbers and f.is_typed)]
        equations = () if only_numbers else self.equations
        if self.numbers.absurd:
            facts, equations = [fact for fact in facts if not fact.is_typed], ()
        reduction = self._reduction(facts, equations, target, effort, is_whole=True)
        if reduction is None:
            return None
        for use in self._citations(reduction.facts):
            fewer = [fact for fact in reduction.facts if id(use) not in self.reasons[fact]]
            if len(fewer) < len(reduction.facts):
                reduction = self._reduction(fewer, equations, target, effort) or reduction
        return self._finished(reduction, (*reduction.facts, *reduction.equations))

    def _citations(self, facts: Iterable[Term]) -> list[ProofStep]:
        """One for each claim, so that a result lists no theorem that it does not need."""
        needed = frozenset[int]().union(*(self.reasons[fact] for fact in facts))
        return [s for s in self.session.steps[::-1] if isinstance(s, Use) and id(s) in needed]

    def _reduction(
        self,
        facts: list[Term],
        equations: tuple[Term, ...],
        target: Term,
        effort: Effort,
        *,
        is_whole: bool = False,
    ) -> Reduction | None:
        with suppress(RecursionError, *FAILURES):
            normaliser = normaliser_for(equations)
            kept = facts if self.numbers.absurd else sifted(normaliser, facts, target, self.local)
            if kept is None and (kept := self._contradicting(normaliser, facts)) is None:
                return None
            is_crowded = is_whole and effort is not GLANCE
            for own in (kept, near(normaliser, kept, target)) if is_crowded else (kept,):
                goal = Reducer(normaliser).implication(own, target)
                if (proof := self._about_numbers(goal, effort)) is not None:
                    return Reduction(tuple(own), equations, proof)
                if goal in self.session.false:
                    break
        return None

    def _contradicting(self, normaliser: Normaliser, facts: list[Term]) -> list[Term] | None:
        """Those that may show a subproof's case not to arise."""
        assumed = (own for formula in self.local for own in conjuncts(formula))
        cases = [own for own in assumed if any(x.sort is not Sort.INTEGER for x in own.names)]
        kept = sifted(normaliser, facts, FALSE) if cases else None
        return kept if kept and not set(cases).isdisjoint(kept) else None

    def _about_numbers(self, goal: Term, effort: Effort) -> Proof | None:
        session = self.session
        if effort.rounds and session.guide is not None and goal not in session.screened:
            session.screened.add(goal)
            if not session.guide.allows_numbers(goal):
                session.false.add(goal)
        if (goal, effort) not in session.answers and goal not in session.false:
            may_cite = STATEMENTS.keys() <= session.lemmas.keys()
            session.spend(1 + effort.rounds + 2 * effort.depth)
            numbers = numbers_session(session.budget.share(0.6), effort, may_cite=may_cite)
            numbers.serial = session.serial
            session.answers[goal, effort] = find_proof(numbers, goal, effort)
            if session.answers[goal, effort] is None and _fails_at(goal, numbers.models):
                session.false.add(goal)
        return session.answers.get((goal, effort))

    def _finished(self, reduction: Reduction, facts: Iterable[Term]) -> Found:
        needs = frozenset[int]().union(*(self.reasons[fact] for fact in facts))
        steps = tuple(step for step in self.steps if id(step) in needs)
        return Found(Proof(steps, reduction=reduction), needs)


def _dimensions(value: Term, wanted: Type) -> tuple[int | str, ...]:
    """Of a term that stands for a name of this type."""
    if isinstance(wanted, Fn) and value.op is Op.FUNCTION:
        return (*dimensions_in(value.value), *dimensions_in(value.args[0].sort))
    return dimensions_in(value.sort) if isinstance(value.sort, Array | Fn) else ()
