"""The facts at one place in a proof, kept closed under reasoning about signs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from numerics.terms.tree import HOLDS_AT, Op, Sort, Term
from theory.kernel.algebra import Algebra
from theory.kernel.evidence import Rejected
from theory.kernel.polynomials import (
    ANY_SIGN,
    NEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    sign_power,
    sign_set,
    sign_times,
)

_SIGNS = {op: sign_set(signs) for op, signs in HOLDS_AT.items()}
_OPAQUE = (Op.SOME, Op.DEFINED, Op.DIVERGES, Op.SYMBOL)


@dataclass(frozen=True)
class Comparison:
    gap: Term  # left - right
    signs: int

    @property
    def sides(self) -> tuple[Term, Term]:
        return self.gap.args[0], self.gap.args[1].args[0]


@dataclass(frozen=True)
class Proposition:
    """A formula that arithmetic cannot look into."""

    formula: Term
    truth: bool


@dataclass(frozen=True)
class Junction:
    needs_all: bool
    parts: tuple[NormalFact, ...]


NormalFact = bool | Comparison | Proposition | Junction


@lru_cache(maxsize=1 << 13)
def _comparison(relation: Term, truth: bool) -> Comparison:
    signs, (left, right) = _SIGNS[relation.op], relation.args
    return Comparison(left - right, signs if truth else ANY_SIGN & ~signs)


class Context:
    """`assume` returns a new context; no other method changes what a context knows."""

    def __init__(self) -> None:
        self.algebra = Algebra()
        self.comparisons: dict[Term, Comparison] = {}  # by gap
        self._clauses: list[tuple[Junction, set[object]]] = []  # with all that could shorten each
        self.truths: dict[Term, bool] = {}
        self.absurd = False
        self._learnt_at = 0  # the algebra's count of changes when the comparisons were last read
        self._read_at: dict[Term, int] = {}  # and when each was, by gap
        self._news: set[object] = set()  # gaps and formulas, since the clauses were last read
        self._clauses_read_at = 0

    @property
    def clauses(self) -> list[Junction]:
        return [clause for clause, _ in self._clauses]

    def copy(self) -> Context:
        twin = Context.__new__(Context)
        twin.algebra = self.algebra.copy()
        twin.comparisons = self.comparisons.copy()
        twin._clauses = self._clauses.copy()
        twin.truths = self.truths.copy()
        twin.absurd = self.absurd
        twin._learnt_at = self._learnt_at
        twin._read_at = self._read_at.copy()
        twin._news, twin._clauses_read_at = self._news.copy(), self._clauses_read_at
        return twin

    def assume(self, *formulas: Term) -> Context:
        if self.absurd:
            return self
        extended = self.copy()
        for formula in formulas:
            extended._add(extended._fact(formula, True))
            extended.truths.setdefault(formula, True)
            extended._news.add(formula)
        extended._settle()
        return extended

    def truth(self, formula: Term) -> bool | None:
        reduced = self._reduce(self._fact(formula, True))
        return reduced if isinstance(reduced, bool) else None

    def _fact(self, formula: Term, truth: bool) -> NormalFact:
        op, args = formula.op, formula.args
        if formula.is_typed:
            raise Rejected(f"{formula} is not about numbers alone")
        if formula in self.truths:
            return self.truths[formula] == truth
        if op is Op.NOT:
            return self._fact(args[0], not truth)
        if op in (Op.AND, Op.OR):
            return Junction((op is Op.AND) == truth, tuple(self._fact(a, truth) for a in args))
        if op in HOLDS_AT:
            return _comparison(formula, truth)
        if op in _OPAQUE and formula.sort is Sort.TRUTH and not formula.loose:
            return Proposition(formula, truth)
        raise Rejected(f"{formula} is not a formula of the kernel")

    def _assumed_signs(self, gap: Term) -> int:
        assumed = self.comparisons.get(gap)
        return ANY_SIGN if assumed is None else assumed.signs

    def _reduce(self, fact: NormalFact) -> NormalFact:
        """Drop what is already settled."""
        if isinstance(fact, Comparison):
            possible = self.algebra.sign(fact.gap) & self._assumed_signs(fact.gap)
            if not possible & fact.signs:
                return False
            return fact if possible & ~fact.signs else True
        if isinstance(fact, Proposition):
            known = self.truths.get(fact.formula)
            return fact if known is None else known == fact.truth
        if isinstance(fact, bool):
            return fact
        parts = []
        for written in fact.parts:
            if not isinstance(part := self._reduce(written), bool):
                parts.append(part)
            elif part != fact.needs_all:
                return part
        if len(parts) > 1:
            kept = tuple(parts)
            return fact if kept == fact.parts else Junction(fact.needs_all, kept)
        return parts[0] if parts else fact.needs_all

    def _add(self, fact: NormalFact) -> None:
        if isinstance(fact, Junction) and not fact.needs_all:
            fact = self._reduce(fact)
        if isinstance(fact, bool):
            self.absurd |= not fact
        elif isinstance(fact, Comparison):
            both = Comparison(fact.gap, fact.signs & self._assumed_signs(fact.gap))
            self.comparisons[fact.gap] = both
            self._news.add(fact.gap)
            self._learn(both)
        elif isinstance(fact, Proposition):
            self.absurd |= self.truths.setdefault(fact.formula, fact.truth) != fact.truth
            self._news.add(fact.formula)
        elif fact.needs_all:
            for part in fact.parts:
                self._add(part)
        else:
            self._clauses.append((fact, self._bearing_on(fact, {None})))

    def _bearing_on(self, clause: Junction, found: set[object]) -> set[object]:
        for part in clause.parts:
            if isinstance(part, Comparison):
                found.add(part.gap)
                found |= self.algebra.product(part.gap).parts
            elif isinstance(part, Proposition):
                found.add(part.formula)
            elif isinstance(part, Junction):
                self._bearing_on(part, found)
        return found

    def _learn(self, fact: Comparison) -> None:
        algebra = self.algebra
        self._read_at[fact.gap] = algebra.changes
        if not algebra.sign(fact.gap) & fact.signs:
            self.absurd = True
            return
        left, right = fact.sides
        if fact.signs == NULL and (algebra.define(left, right) or algebra.define(right, left)):
            return
        product = algebra.product(fact.gap)
        settled, unsettled = product.sign, []
        for factor, exponent in product.factors:
            if not fact.signs & NULL:
                algebra.restrict(factor, NONZERO)
            signs = sign_power(algebra.factor_sign(factor), exponent)
            if signs in (NEGATIVE, POSITIVE) and len(product.factors) > 1:
                settled = sign_times(settled, signs)
            else:
                unsettled.append((factor, exponent))
        if len(unsettled) == 1:
            factor, exponent = unsettled[0]
            fitting = (
                sign
                for sign in (NEGATIVE, NULL, POSITIVE)
                if sign_times(settled, sign_power(sign, exponent)) & fact.signs
            )
            algebra.restrict(factor, sum(fitting))

    def _settle(self) -> None:
        progress = None
        while not self.absurd and progress != self._progress():
            progress = self._progress()
            if self._learnt_at != self.algebra.changes:
                self._learnt_at = self.algebra.changes
                self.algebra.retry_divisions()
                for gap, comparison in self.comparisons.items():
                    if self.algebra.has_changed(gap, self._read_at[gap]):
                        self._learn(comparison)
            self._read_clauses()

    def _read_clauses(self) -> None:
        algebra = self.algebra
        news, self._news = self._news.union(algebra.changed(self._clauses_read_at)), set()
        waiting, self._clauses, self._clauses_read_at = self._clauses, [], algebra.changes
        for entry in waiting:
            if news.isdisjoint(entry[1]):
                self._clauses.append(entry)
            else:
                self._add(entry[0])
                news.update(self._news, algebra.changed(self._clauses_read_at))

    def _progress(self) -> tuple[int, ...]:
        return self.algebra.changes, len(self._clauses), len(self.comparisons), len(self.truths)
