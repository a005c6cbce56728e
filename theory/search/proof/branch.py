"""A proof under construction: the kernel's context, the steps so far, and samples to guide it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from flint import fmpq

from numerics.exact.balls import Point
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import (
    Op,
    Sort,
    Term,
    flatten,
    free_names,
    is_endless,
    is_structured,
    name,
    negation,
    substitute,
    subterms,
)
from theory.kernel.algebra import Algebra
from theory.kernel.context import Context
from theory.kernel.evidence import (
    Apply,
    Assignment,
    Have,
    Instance,
    Obtain,
    Proof,
    ProofStep,
    Rejected,
    Use,
)
from theory.kernel.meaning import is_universal, split_goal
from theory.kernel.replay import added_by
from theory.kernel.rules import axiom
from theory.kernel.rules.axiom import Rule
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.witness.sampler import Sample, Sampler, estimate

_PLAIN = NUMBERS | {Sort.TRUTH}
_SAMPLES = 18
_LABORIOUS_SAMPLES = 2
_FRUITLESS_DRAWS = 14


@dataclass(frozen=True)
class Effort:
    rounds: int  # of adding rule instances that z3's model breaks
    patience: int  # a multiple of the least work that z3 is given
    depth: int  # of nested appeals to calculus
    breadth: int = 1  # the ways to differentiate that are tried at each depth
    certifies: bool = True  # polynomial certificates, which gain nothing from a second try


GLANCE = Effort(0, 1, 0)
BRIEF = Effort(1, 1, 0)
ROUTINE = Effort(4, 1, 0)
CALCULUS = Effort(3, 1, 2)

Method = Callable[["Branch", Term, Effort], Proof | None]


@dataclass
class Session:
    """What all branches of one search share. The prover supplies its two entry points."""

    prepare: Callable[[Branch, Term], None]
    attack: Method
    budget: Budget
    lemmas: Mapping[str, Statement] = field(default_factory=dict)
    hints: Sequence[tuple[str, Assignment]] = ()
    library: Mapping[str, Statement] = field(default_factory=dict)  # cited only by name
    models: list[dict[Term, fmpq]] = field(default_factory=list)  # z3's near-counterexamples
    countered: Term | None = None  # the latest target put to z3, if it met all facts without it
    is_easy: bool = True  # z3 has answered each question at the first try
    before_calculus: Callable[[], None] = lambda: None  # a chance to call the search off
    serial: Iterator[int] = field(default_factory=count)
    samples: int = _SAMPLES

    def new_name(self, sort: Sort = Sort.REAL) -> Term:
        return name(f"${next(self.serial)}", sort)


def is_laborious(formula: Term) -> bool:
    """Whether its value takes a quadrature or an infinite sum."""
    return any(part.op is Op.INTEGRAL or is_endless(part) for part in subterms(formula))


def at(rule: Rule, *args: Term) -> Instance:
    return Instance(rule.__name__, args)


class Branch:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.context = Context()
        self.steps: list[ProofStep] = []
        self.assumptions: list[Term] = []
        self.stated: list[Term] = []  # formulas whose shape may suggest rule instances
        self.terms: dict[Term, None] = {}  # all that have been prepared, children first
        self.obtained: list[Term] = []
        self.withheld: frozenset[str] = frozenset()  # lemmas, while a lemma is being applied
        self.tried: set[object] = set()
        self._scratch: tuple[Context, Context] | None = None
        self._samples: list[Sample] = []
        self._sampled = 0  # how many assumptions the samples meet

    def fork(self) -> Branch:
        """A copy to try something in; `adopt` keeps it."""
        twin = Branch.__new__(Branch)
        twin.__dict__ = own = self.__dict__.copy()
        for mutable in ("steps", "assumptions", "stated", "terms", "obtained", "tried"):
            own[mutable] = own[mutable].copy()
        return twin

    def adopt(self, fork: Branch) -> None:
        self.__dict__ = fork.__dict__

    def attempt(self, action: Callable[[Branch], bool]) -> bool:
        """Keep what an action adds only if it succeeds."""
        trial = self.fork()
        try:
            succeeded = action(trial)
        except Rejected:
            return False
        if succeeded:
            self.adopt(trial)
        return succeeded

    def child(self, *assumptions: Term) -> Branch:
        """The start of a subproof."""
        child = self.fork()
        child.steps = []
        child.context = self.context.assume(*assumptions)
        child.note_assumptions(assumptions)
        return child

    def note_assumptions(self, formulas: Iterable[Term]) -> None:
        parts = flatten(Op.AND, *formulas)
        self.assumptions += parts
        self.stated += parts

    def first_time(self, key: object) -> bool:
        new = key not in self.tried
        self.tried.add(key)
        return new

    # What is known

    @property
    def _view(self) -> Context:
        # Questions number new atoms. Asking them of a copy keeps the context exactly as the
        # kernel will rebuild it, so that z3 is never given the same problem in another order.
        if self._scratch is None or self._scratch[0] is not self.context:
            self._scratch = self.context, self.context.copy()
        return self._scratch[1]

    @property
    def algebra(self) -> Algebra:
        return self._view.algebra

    def truth(self, formula: Term) -> bool | None:
        return True if self.context.absurd else self._view.truth(formula)

    def having(self, *ops: Op) -> list[Term]:
        return [term for term in self.terms if term.op in ops and term.sort in _PLAIN]

    # What is likely

    def points(self, *about: Term) -> list[Point]:
        """Samples that meet the assumptions, with a value for each name of the terms."""
        if any(map(is_structured, (*self.assumptions, *about))):
            return []
        names = free_names(*self.assumptions, *about)
        covered = not self._samples or set(names) <= self._samples[0].point.values.keys()
        if self._sampled != len(self.assumptions) + 1 or not covered:
            self._resample(names)
        return [sample.point for sample in self._samples]

    def _resample(self, names: list[Term]) -> None:
        # A point at which an integral has no value says nothing against a formula about it.
        quick = [h for h in self.assumptions if not (h.op is Op.DEFINED and is_laborious(h))]
        sampler, seeds = Sampler(names, quick), self._samples
        self._samples, self._sampled = [], len(self.assumptions) + 1
        for i in range(3 * self.session.samples):
            self.session.budget.check()
            fixed = seeds[i].coordinates if i < len(seeds) and (i % 2 or self._samples) else None
            if (sample := sampler.draw(fixed, moderate=i % 4 > 0)) is not None:
                self._samples.append(sample)
            if len(self._samples) == (self.session.samples if names else 1):
                break
            if not self._samples and i >= len(seeds) // 2 + _FRUITLESS_DRAWS:
                break

    def plausible(self, formula: Term) -> bool:
        points = self.points(formula)
        for point in points[:_LABORIOUS_SAMPLES] if is_laborious(formula) else points:
            try:
                if not point.truth(formula):
                    return False
            except (NoValue, Unknown):
                continue
        return True

    def touches(self, relation: Term, x: Term, place: Term) -> bool:
        """Whether its sides seem to be equal wherever x is at this place."""
        gap = substitute(relation.args[0] - relation.args[1], {x: place})
        points = self.points(relation)
        return bool(points) and all(estimate(point, gap) == 0 for point in points)

    # Steps

    def record(self, step: ProofStep) -> None:
        session = self.session
        session.budget.check()
        is_cited = isinstance(step, Use) and step.claim in session.library
        lemmas = session.library if is_cited else session.lemmas
        self.context = self.context.assume(*added_by(step, lemmas))
        self.steps.append(step)

    def apply(self, *instances: Instance) -> None:
        if new := tuple(instance for instance in instances if self.first_time(instance)):
            self.record(Apply(new))

    def establish(self, instance: Instance, effort: Effort) -> bool:
        """Prove a rule's conditions, and so its conclusion; or change nothing."""

        def action(trial: Branch) -> bool:
            conditions = axiom(instance).conditions
            if any(trial.truth(condition) is False for condition in conditions):
                return False
            if not all(trial.prove(condition, effort) for condition in conditions):
                return False
            trial.record(Apply((instance,)))
            return True

        return self.attempt(action)

    def cite(self, theorem: str, effort: Effort, /, **values: Term) -> Term | None:
        """Prove the hypotheses of a theorem of the library. It returns what is then known."""
        if (statement := self.session.library.get(theorem)) is None:
            return None
        use = Use(theorem, tuple((x, values[x.label]) for x in statement.names))
        instance = statement.instance(use.substitution)

        def action(trial: Branch) -> bool:
            (condition,) = instance.conditions
            if not trial.truth(condition):
                if not (trial.plausible(condition) and trial.prove(condition, effort)):
                    return False
            trial.record(use)
            return True

        return statement.shown_at(use.substitution) if self.attempt(action) else None

    def obtain(self, existence: Term) -> Term:
        new = self.session.new_name(existence.args[0].value)
        self.record(Obtain(existence, new))
        self.obtained.append(new)
        return new

    def prepare(self, *terms: Term) -> None:
        for term in terms:
            self.session.prepare(self, term)

    def prove(self, goal: Term, effort: Effort, method: Method | None = None) -> bool:
        """Make the goal a fact of this branch, if a proof is found."""
        if goal.op is Op.AND and method is None:
            return all(self.prove(part, effort) for part in goal.args)
        assumptions, target = split_goal(goal)
        if self.truth(goal):
            return True
        if is_universal(goal) and method is None:
            return self.rule_out(goal.args[0], effort)
        if not assumptions:
            self.prepare(target)
            if self.truth(goal):
                return True
        child = self.child(*assumptions)
        try:
            proof = (method or self.session.attack)(child, target, effort)
        except Rejected:
            return False
        if proof is not None:
            self.record(Have(goal, proof))
        return proof is not None

    def rule_out(self, existence: Term, effort: Effort) -> bool:
        """Prove that nothing is as described, by a proof about a new name."""
        new = self.session.new_name(existence.args[0].value)
        assumptions, target = split_goal(negation(existence.args[0](new)))
        child = self.child(*assumptions)
        child.obtained.append(new)
        child.terms[existence] = None
        try:
            proof = self.session.attack(child, target, effort)
        except Rejected:
            return False
        if proof is not None:
            self.record(Have(negation(existence), proof, new))
        return proof is not None

    def by_signs(self, target: Term) -> Proof | None:
        """The finished proof, if the target's negation is absurd without a solver."""
        return Proof(tuple(self.steps)) if self.context.assume(negation(target)).absurd else None
