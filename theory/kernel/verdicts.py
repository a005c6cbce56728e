"""The four decisive verdicts, each with the formula that its evidence must prove."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NoReturn

from numerics.terms.definitions import for_every, probability
from numerics.terms.sorts import Fn, Sort
from numerics.terms.tree import (
    Op,
    Term,
    all_of,
    call,
    eq,
    flatten,
    gt,
    implies,
    negation,
    substitute,
    total,
    unfold,
)
from theory.kernel.evidence import Assignment, Model, Proof, Rejected, Use, Witness
from theory.kernel.grounding.points import WEIGHTS
from theory.kernel.grounding.recursions import Continued, unwound
from theory.kernel.meaning import fails, has_value, holds, is_total
from theory.kernel.models import confirm
from theory.kernel.replay import Replay
from theory.kernel.statement import Statement


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    VACUOUS = "vacuous"
    SUSPECT = "suspect"
    UNDECIDED = "undecided"
    CITED = "cited"
    NEEDS_CONTEXT = "needs-context"
    AMBIGUOUS = "ambiguous"
    UNREAD = "unread"
    SKIPPED = "skipped"

    def __bool__(self) -> NoReturn:
        raise TypeError('a verdict is not a Boolean; compare it, as in verdict == "proved"')

    @property
    def is_finding(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.UNDEFINED, Verdict.VACUOUS)

    @property
    def is_flag(self) -> bool:
        """It fails a run, and what rests on it is unsupported."""
        return self.is_finding or self is Verdict.SUSPECT

    @property
    def is_open(self) -> bool:
        """A claim was made, and is neither decided nor cited."""
        return not self.is_decisive and self not in (Verdict.CITED, Verdict.SKIPPED)

    @property
    def is_decisive(self) -> bool:
        return self.is_finding or self is Verdict.PROVED


@dataclass(frozen=True)
class Judgement:
    """A decisive verdict. Only this module builds one."""

    verdict: Verdict
    evidence: Proof | Witness | Model
    trusts: tuple[str, ...]
    relies_on: tuple[str, ...] = ()  # the used claims that the proof instantiates
    consistency: Witness | Model | None = None


def validity(statement: Statement) -> Term:
    return implies(statement.hypotheses, holds(statement.show))


def vacuity(statement: Statement) -> Term:
    return negation(statement.hypotheses)


def _at(
    statement: Statement, point: Assignment, said: Callable[[Term], Term], formula: Term
) -> Term:
    """The point meets the hypotheses, and this is said of the formula there."""
    if any(term.names or term.loose for _, term in point):
        raise Rejected("a witness must give each name a closed term")
    if not statement.is_typed and not formula.is_typed:
        return all_of(statement.admits(point), substitute(said(formula), dict(point)))
    suits = statement.suits(tuple((x, term) for x, term in point if x != WEIGHTS))
    ground = Continued(dict(point))
    given, going_on = unwound(statement.given, dict(point))
    everywhere = (_has_values(x) for x in statement.names if isinstance(x.sort, Fn))
    space = (*(gt(p, 0) for p in ground.weights), eq(total(ground.weights), 1))
    demands = (holds(ground(demand)) for demand in (*space, *everywhere, *given, *going_on))
    goal = all_of(suits, *demands, said(ground(formula)))
    if goal.names:
        raise Rejected("the witness leaves open something that matters")
    return goal


def _has_values(function: Term, *arguments: Term) -> Term:
    takes = function.sort.takes if isinstance(function.sort, Fn) else ()
    if len(arguments) == len(takes):
        return call(Op.DEFINED, function(*arguments))
    return for_every(takes[len(arguments)], lambda x: _has_values(function, *arguments, x))


def at_each_outcome(show: Term) -> Term:
    """It holds where `show` does. What is said surely has no value if an outcome gives none."""
    parts = (part.args[0] for part in flatten(Op.AND, show) if part.op is Op.FORALL)
    partial = (fn for fn in parts if fn.value is Sort.OUTCOME and not is_total(fn))
    guards = [gt(unfold(probability(fn)), -1) for fn in partial]
    return all_of(*guards, show) if guards else show


def failure(statement: Statement, point: Assignment) -> Term:
    return _at(statement, point, fails, at_each_outcome(statement.show))


def lack_of_value(statement: Statement, point: Assignment) -> Term:
    show = at_each_outcome(statement.show)
    return _at(statement, point, lambda formula: negation(has_value(formula)), show)


def consistency(
    statement: Statement, lemmas: Mapping[str, Statement], uses: list[Use], point: Assignment
) -> Term:
    """The hypotheses and the instances all hold at the point."""
    instances = all_of(*(lemmas[use.claim].instance(use.substitution).formula for use in uses))
    if not instances.names <= set(statement.names):
        raise Rejected("an instance has names that a point does not fix")
    if statement.is_typed or instances.is_typed:
        written = all_of(*(lemmas[use.claim].written_at(use.substitution) for use in uses))
        return _at(statement, point, holds, written)
    return _at(statement, point, lambda formula: formula, instances)


def doubtful_instances(
    lemmas: Mapping[str, Statement], uses: list[Use], doubted: Collection[str]
) -> list[Term]:
    return [lemmas[use.claim].written_at(use.substitution) for use in uses if use.claim in doubted]


def _checked(goal: Term, proof: Proof, lemmas: Mapping[str, Statement]) -> Replay:
    replay = Replay(lemmas)
    replay.check(goal, proof)
    return replay


def proved(
    statement: Statement,
    proof: Proof,
    lemmas: Mapping[str, Statement],
    doubted: Collection[str] = (),
    consistent_at: Witness | Model | None = None,
) -> Judgement:
    """A proof through a doubted claim needs a point that meets the hypotheses and its instances."""
    replay = _checked(validity(statement), proof, lemmas)
    relies_on = tuple(dict.fromkeys(use.claim for use in replay.uses))
    if any(claim in doubted for claim in relies_on):
        if consistent_at is None:
            raise Rejected("the proof may rest on a contradiction")
        if isinstance(consistent_at, Model):
            confirm(
                consistent_at, *statement.given, *doubtful_instances(lemmas, replay.uses, doubted)
            )
        else:
            goal = consistency(statement, lemmas, replay.uses, consistent_at.point)
            replay.trusts |= _checked(goal, consistent_at.proof, {}).trusts
    return Judgement(Verdict.PROVED, proof, tuple(replay.trusts), relies_on, consistent_at)


def vacuous(statement: Statement, proof: Proof) -> Judgement:
    return Judgement(Verdict.VACUOUS, proof, tuple(_checked(vacuity(statement), proof, {}).trusts))


def refuted(statement: Statement, witness: Witness | Model) -> Judgement:
    if isinstance(witness, Model):
        confirm(witness, *statement.given, negation(statement.show))
        return Judgement(Verdict.REFUTED, witness, ())
    replay = _checked(failure(statement, witness.point), witness.proof, {})
    return Judgement(Verdict.REFUTED, witness, tuple(replay.trusts))


def undefined(statement: Statement, witness: Witness | Model) -> Judgement:
    if isinstance(witness, Model):
        confirm(witness, *statement.given, negation(call(Op.DEFINED, statement.show)))
        return Judgement(Verdict.UNDEFINED, witness, ())
    replay = _checked(lack_of_value(statement, witness.point), witness.proof, {})
    return Judgement(Verdict.UNDEFINED, witness, tuple(replay.trusts))
