"""Simple conditions under which a step with free quantities is proved."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from numerics.terms import (
    ONE,
    POWERS,
    RELATIONS,
    ZERO,
    Op,
    Term,
    call,
    flatten,
    ge,
    gt,
    lt,
    ne,
    product,
    subterms,
    total,
    unfold,
)
from theory.kernel import verdicts
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import own_domain
from theory.kernel.statement import Statement
from theory.opaque.goals import Goal
from theory.opaque.rules import Fact
from theory.search.clock import Clock, OutOfTime
from theory.search.proof.prover import QUICK, find_proof, new_session
from theory.search.witness.hunt import Hunt, Outcome

_DRAWS = 40
_FEWEST_POINTS = 3  # that must meet the conditions, lest they be vacuous or leave one case
_LARGEST_CONDITION = 14  # parts, with an opaque quantity as one
_MOST_NAMES = 7
_MOST_PROOFS = 3
_FLIPPED = {Op.LT: Op.GT, Op.LE: Op.GE, Op.GT: Op.LT, Op.GE: Op.LE}


def statement_of(
    goal: Goal, facts: Sequence[Fact] = (), conditions: Sequence[Term] = ()
) -> Statement:
    given = (*goal.given, *conditions, *(fact.formula for fact in (*goal.facts, *facts)))
    return Statement(
        tuple(part for h in given for part in flatten(Op.AND, unfold(h))), unfold(goal.show)
    )


def survives(statement: Statement, clock: Clock) -> bool | None:
    """Whether samples find no failure and no lack of value; None if too few meet the hypotheses."""
    hunt = Hunt(statement)
    for _ in range(_DRAWS if statement.names else 1):
        clock.check()
        hunt.visit(hunt.sampler.draw())
        if hunt.found[Outcome.FAILS] or hunt.found[Outcome.NO_VALUE]:
            return False
    return hunt.tried >= (_FEWEST_POINTS if hunt.sampler.unsolved.free else 1) or None


def _is_proved(statement: Statement, clock: Clock) -> bool:
    proof = find_proof(new_session(clock), verdicts.validity(statement), QUICK)
    with suppress(Rejected):
        return proof is not None and bool(verdicts.proved(statement, proof, {}))
    return False


class Judge:
    """Puts goals to samples and then to the kernel, and remembers the answers."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self._likely: dict[Statement, bool] = {}
        self._proved: dict[Statement, bool] = {}

    def facts(self, goal: Goal, conditions: Sequence[Term] = (), *, surely: bool) -> list[Fact]:
        """Those whose premises hold at each index or outcome."""
        found = []
        for step in goal.pointwise:
            names = {
                x
                for inner in step.premise.walk()
                for t in (inner.show, *inner.given)
                for x in t.names
            }
            own = [
                c
                for c in conditions
                if step.premise.dummies.isdisjoint(c.names) and c.names & names
            ]
            if self.holds(step.premise, own, surely=surely):
                found.append(step.fact)
        return found

    def holds(self, goal: Goal, conditions: Sequence[Term], *, surely: bool) -> bool:
        statement = statement_of(goal, self.facts(goal, conditions, surely=surely), conditions)
        if statement not in self._likely:
            self._likely[statement] = bool(survives(statement, self.clock))
        if not (surely and self._likely[statement]):
            return self._likely[statement]
        if statement not in self._proved:
            self._proved[statement] = _is_proved(statement, self.clock.share(0.5))
        return self._proved[statement]


@dataclass(frozen=True)
class Vocabulary:
    """What a condition may speak of."""

    signable: Sequence[Term]
    arrays: Collection[Term]
    hints: Sequence[Term]


def mended(goal: Goal, words: Vocabulary, judge: Judge, *, may_be_empty: bool) -> list[Term] | None:
    """Few and weak conditions that the kernel has shown to suffice."""
    with suppress(OutOfTime):
        likely = (
            c for c in _attempts(goal, words, may_be_empty) if judge.holds(goal, c, surely=False)
        )
        for conditions in islice(likely, _MOST_PROOFS):
            fewest = _fewest(goal, conditions, judge)
            for candidate in dict.fromkeys([tuple(fewest), tuple(conditions)]):
                if (candidate or may_be_empty) and not _begs(goal.show, candidate):
                    if judge.holds(goal, candidate, surely=True):
                        return list(candidate)
    return None


def _attempts(goal: Goal, words: Vocabulary, may_be_empty: bool) -> Iterator[list[Term]]:
    signable = set(words.signable)
    shows = [inner.show for inner in goal.walk()]
    domains = [
        d
        for t in subterms(*shows)
        if (d := _domain(t)) is not None and d.names <= signable and _size(d) <= _LARGEST_CONDITION
    ]
    signs = [gt(x, 0) for x in words.signable]
    yield from [[]] * may_be_empty
    base = list(dict.fromkeys([*(d for d in domains if d.args[0].op is not Op.NAME), *signs]))
    yield base
    if words.hints:
        yield from ([*base, hint] for hint in words.hints)
        yield [*base, *words.hints]
    few = words.signable if len(words.signable) <= _MOST_NAMES else ()
    if goal.show.op is not Op.EQ or any(t.op is Op.MAX for t in subterms(unfold(goal.show))):
        whole = [ge(x, 1) for x in words.signable if x.sort == "integer"]
        yield from ([*base, *whole, bound] for x in few for bound in (ge(x, 1), lt(x, 1), ge(x, 2)))
    for inner in goal.walk():
        for difference in _differences(inner.show, is_part=inner is not goal):
            sayable = difference.names <= signable or all(
                t.op is not Op.NAME or t in signable for t in _written(difference)
            )
            if (
                sayable
                and _size(difference) <= _LARGEST_CONDITION
                and (difference.op is Op.EQ or difference.names.isdisjoint(words.arrays))
            ):
                yield [*base, difference]


def _domain(term: Term) -> Term | None:
    if term.op in POWERS and term.op is not Op.INTEGER_POW:
        return gt(term.args[0], 0) if term.args[0].names else None
    if term.op not in (Op.DIV, Op.LOG, Op.SQRT) or not term.args[-1].names:
        return None
    domain = own_domain(term)
    return domain if domain.op in RELATIONS else None


def _written(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args if term.op is not Op.NAMED else ():
        yield from _written(arg)


def _size(term: Term) -> int:
    return sum(1 for _ in _written(term))


def _fewest(goal: Goal, conditions: list[Term], judge: Judge) -> list[Term]:
    kept = list(conditions)
    for condition in conditions:
        weaker: list[list[Term]] = [[]]
        if condition.op is Op.GT and condition.args[1] == ZERO:
            weaker += [[ge(*condition.args)], [ne(*condition.args)]]
        for instead in weaker:
            trial = [new for old in kept for new in (instead if old is condition else [old])]
            if judge.holds(goal, trial, surely=False) and _clear_of_zero(goal, trial, condition):
                kept = trial
                break
    return kept


def _clear_of_zero(goal: Goal, trial: list[Term], dropped: Term) -> bool:
    """Samples may miss the single point that a strict sign excludes."""
    divisors = (
        t.args[1] for inner in goal.walk() for t in subterms(unfold(inner.show)) if t.op is Op.DIV
    )
    subject = unfold(dropped.args[0]) if dropped.op in (Op.GT, Op.NE) else None
    excluded = any(
        c.op in (Op.GT, Op.NE, Op.GE)
        and c.args[0] == dropped.args[0]
        and (c.op is not Op.GE or c.args[1] != ZERO)
        for c in (*trial, *goal.given)
        if c.args
    )
    return (
        excluded
        or subject is None
        or not any(subject in flatten(Op.MUL, divisor) for divisor in divisors)
    )


def _begs(show: Term, conditions: Sequence[Term]) -> bool:
    """Whether one condition is the step itself, or all there is to it."""
    return show.op in RELATIONS and any(
        c.op in RELATIONS and c.op is not Op.NE and _size(show) <= 3 and c.names >= show.names
        for c in conditions
    )


def _differences(show: Term, is_part: bool) -> Iterator[Term]:
    """The relation between what is left of the sides once all that they share is taken away."""
    if show.op not in RELATIONS:
        return
    left, right = show.args
    while (pair := _stripped(left, right)) is not None:
        left, right = pair
    if ((left, right) != show.args or is_part) and left.names | right.names:
        yield from (
            call(op, left, right) for op in dict.fromkeys([show.op, _FLIPPED.get(show.op, show.op)])
        )


def _factors(term: Term) -> Iterator[tuple[Term, int]]:
    if term.op in (Op.MUL, Op.DIV):
        for i, arg in enumerate(term.args):
            yield from ((x, -way if term.op is Op.DIV and i else way) for x, way in _factors(arg))
    elif term != ONE:
        yield term, 1


def _quotient(factors: Counter[tuple[Term, int]]) -> Term:
    top, bottom = (product(x for x, way in factors.elements() if way == w) for w in (1, -1))
    return top if bottom == ONE else top / bottom


def _stripped(left: Term, right: Term) -> tuple[Term, Term] | None:
    own, other = (Counter(flatten(Op.ADD, side)) for side in (left, right))
    if own & other and left != right:
        return total((own - other).elements()), total((other - own).elements())
    above, below = Counter(_factors(left)), Counter(_factors(right))
    if above & below and left != right:
        return _quotient(above - below), _quotient(below - above)
    if left.op is right.op and left.op not in (Op.NAMED, Op.ADD, Op.MUL):
        pairs = [(a, b) for a, b in zip(left.args, right.args, strict=False) if a != b]
        if len(pairs) == 1 and pairs[0][0].op is not Op.FUNCTION:
            return pairs[0]
    return None
