"""Simple conditions under which a step with free quantities is proved."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from numerics.terms.tree import (
    ONE,
    POWERS,
    RELATIONS,
    ZERO,
    Op,
    Term,
    call,
    eq,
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
from theory.documents.opaque.goals import Goal
from theory.documents.opaque.rules import Fact
from theory.kernel import verdicts
from theory.kernel.context import Context
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import fails, holds, own_domain
from theory.kernel.statement import Statement
from theory.search.clock import Clock, OutOfTime
from theory.search.proof.prover import QUICK, find_proof, new_session
from theory.search.witness.hunt import Hunt, Sighting
from theory.search.witness.sampler import observe

_DRAWS = 40
_FEWEST_POINTS = 3  # that must meet the conditions, lest they be vacuous or leave one case
_MOST_PARTS, _MOST_CHARACTERS = 14, 60  # of a simple condition; an opaque quantity is one part
_SHORTER = 2 / 3  # than the step, or a remainder merely repeats it
_POSITIVE = (
    Op.NAME,
    Op.NAMED,
    Op.NUMBER,
    Op.PI,
    Op.ADD,
    Op.MUL,
    Op.DIV,
    Op.SQRT,
    Op.ABS,
    Op.EXP,
    *POWERS,
)
_MOST_NAMES = 7
_MOST_PROOFS = 3
_FLIPPED = {Op.LT: Op.GT, Op.LE: Op.GE, Op.GT: Op.LT, Op.GE: Op.LE}


def statement_of(
    goal: Goal, facts: Sequence[Fact] = (), conditions: Sequence[Term] = ()
) -> Statement:
    given = [unfold(h) for h in (*goal.given, *conditions)]
    rules = [unfold(fact.formula) for fact in (*goal.facts, *facts)]
    if any(rule.op is Op.OR and rule.args[-1].op is Op.EQ for rule in rules):
        # Samples solve an equation only where it stands alone, so drop the guards that are met.
        with suppress(Rejected):
            known = Context().assume(*map(holds, given))
            rules = [_unguarded(rule, known) for rule in rules]
    parts = (part for formula in (*given, *rules) for part in flatten(Op.AND, formula))
    return Statement(tuple(parts), unfold(goal.show))


def _unguarded(rule: Term, known: Context) -> Term:
    is_met = rule.op is Op.OR and all(known.truth(fails(guard)) for guard in rule.args[:-1])
    return rule.args[-1] if is_met else rule


def survives(statement: Statement, clock: Clock) -> bool | None:
    """Whether samples find no failure and no lack of value; None if too few meet the hypotheses."""
    hunt, unsolved = Hunt(statement), [h for h in statement.given if h.op is not Op.EQ]
    for _ in range(_DRAWS if statement.names else 1):
        clock.check()
        if (sample := hunt.sampler.draw()) and all(observe(sample.point, h) for h in unsolved):
            hunt.visit(sample)
        if hunt.found[Sighting.FAILS] or hunt.found[Sighting.NO_VALUE]:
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
        self._likely: dict[Statement, bool | None] = {}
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

    def _sampled(self, statement: Statement) -> bool | None:
        if statement not in self._likely:
            self._likely[statement] = survives(statement, self.clock)
        return self._likely[statement]

    def fails(self, goal: Goal, conditions: Sequence[Term]) -> bool:
        facts = self.facts(goal, conditions, surely=False)
        return self._sampled(statement_of(goal, facts, conditions)) is False

    def holds(self, goal: Goal, conditions: Sequence[Term], *, surely: bool) -> bool:
        statement = statement_of(goal, self.facts(goal, conditions, surely=surely), conditions)
        if not (surely and self._sampled(statement)):
            return bool(self._sampled(statement))
        if statement not in self._proved:
            self._proved[statement] = _is_proved(statement, self.clock.share(0.5))
        return self._proved[statement]


@dataclass(frozen=True)
class Vocabulary:
    """What a condition may speak of."""

    signable: Sequence[Term]
    arrays: Collection[Term]
    hints: Sequence[Term]
    plain: Sequence[Term]  # the names of numbers, which may also be given a bound
    orders: Sequence[Term]  # of the limits of integrals
    is_variant: bool  # the goal already has conditions of its own


def mended(goal: Goal, words: Vocabulary, judge: Judge) -> list[Term] | None:
    """Few and weak conditions that the kernel has shown to suffice."""
    with suppress(OutOfTime):
        likely = (c for c in _attempts(goal, words) if judge.holds(goal, c, surely=False))
        for conditions in islice(likely, _MOST_PROOFS):
            fewest = _fewest(goal, conditions, judge)
            for candidate in dict.fromkeys([tuple(fewest), tuple(conditions)]):
                if (candidate or words.is_variant) and not _begs(goal.show, candidate):
                    if judge.holds(goal, candidate, surely=True):
                        return list(candidate)
    return None


def _attempts(goal: Goal, words: Vocabulary) -> Iterator[list[Term]]:
    show, signable = goal.show, set(words.signable)
    parts = [t for inner in goal.walk() if inner.is_written for t in subterms(inner.show)]
    domains = [d for d in map(_domain, parts) if d is not None and _is_simple(d, signable)]
    base = list(dict.fromkeys([*domains, *words.orders, *(gt(x, 0) for x in words.signable)]))
    yield from [[]] * words.is_variant
    yield base
    yield from ([*base, hint] for hint in words.hints)
    yield from [[*base, *words.hints]] * (len(words.hints) > 1)
    # A bound on a name of one side alone would only make that side large or small.
    sides = show.args if show.op in RELATIONS else ()
    shared = [x for x in words.plain if all(x in side.names for side in sides if side.names)]
    if len(shared) <= _MOST_NAMES and not words.is_variant:
        yield from ([*base, bound] for x in shared for bound in (ge(x, 1), lt(x, 1), ge(x, 2)))
    for inner in (inner for inner in goal.walk() if inner.is_written and not words.is_variant):
        for rest in _remainders(inner.show, is_part=inner is not goal):
            is_shorter = len(str(rest)) <= _SHORTER * len(str(show))
            is_ordered = rest.op is not Op.EQ and not rest.names.isdisjoint(words.arrays)
            if is_shorter and not is_ordered and _is_simple(rest, signable | set(words.arrays)):
                yield [*base, rest]


def _domain(term: Term) -> Term | None:
    """The condition for a value, unless positive names meet it anyway."""
    if term.op not in (Op.DIV, Op.LOG, Op.SQRT, Op.POW):
        return None
    subject = term.args[-1 if term.op is Op.DIV else 0]
    if not subject.names or all(t.op in _POSITIVE for t in _written(subject)):
        return None
    return gt(subject, 0) if term.op is Op.POW else own_domain(term)


def _written(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args if term.op is not Op.NAMED else ():
        yield from _written(arg)


def _is_simple(condition: Term, sayable: Collection[Term]) -> bool:
    parts = list(_written(condition))
    is_sayable = all(t.op is not Op.NAME or t in sayable for t in parts)
    return is_sayable and len(parts) <= _MOST_PARTS and len(str(condition)) <= _MOST_CHARACTERS


def _fewest(goal: Goal, conditions: list[Term], judge: Judge) -> list[Term]:
    kept = list(conditions)
    for condition in conditions:
        is_strict = condition.op in (Op.GT, Op.NE) and condition.args[1] == ZERO
        others = [other for other in kept if other is not condition]
        # Samples seldom land on the one point that a strict sign excludes.
        needs_nonzero = is_strict and judge.fails(goal, [*others, eq(*condition.args)])
        weaker: list[list[Term]] = [[]] * (not needs_nonzero)
        if is_strict and condition.op is Op.GT:
            weaker.append([(ne if needs_nonzero else ge)(*condition.args)])
        for instead in weaker:
            trial = [new for old in kept for new in (instead if old is condition else [old])]
            if judge.holds(goal, trial, surely=False):
                kept = trial
                break
    return kept


def _begs(show: Term, conditions: Sequence[Term]) -> bool:
    """Whether a condition on the step's only quantity is all there is to it."""
    is_bare = sum(1 for _ in _written(show)) <= 3
    return is_bare and any(c.op is not Op.NE and c.names >= show.names for c in conditions)


def _remainders(show: Term, is_part: bool) -> Iterator[Term]:
    """The relation between what is left of the sides once all that they share is taken away."""
    if show.op not in RELATIONS:
        return
    left, right = show.args
    while (pair := _stripped(left, right)) is not None:
        left, right = pair
    if ((left, right) != show.args or is_part) and left.names | right.names:
        for op in dict.fromkeys([show.op, _FLIPPED.get(show.op, show.op)]):
            yield call(op, left, right)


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
