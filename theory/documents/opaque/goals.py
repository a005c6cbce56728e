"""A step as a claim about numbers, with the standard facts, and those that need a proof first."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, permutations

from numerics.terms.tree import (
    RELATIONS,
    ZERO,
    Op,
    Sort,
    Term,
    all_of,
    call,
    ge,
    gt,
    implies,
    infinite_sign,
    le,
    substitute,
    subterms,
)
from theory.documents.opaque.forms import Form, OpaqueMonomial
from theory.documents.opaque.functionals import Functional, mass
from theory.documents.opaque.quantities import Quantities, Rank
from theory.documents.opaque.rules import Fact, Rules

_DEEPEST = 3
_MOST_POINTWISE = 10
_RULES = {"mean": "expectations", "supremum": "suprema"}


@dataclass(frozen=True)
class Pointwise:
    """A fact that holds if the premise does, at each index or outcome."""

    fact: Fact
    premise: Goal


@dataclass(frozen=True)
class Goal:
    given: tuple[Term, ...]
    show: Term
    facts: tuple[Fact, ...] = ()
    pointwise: tuple[Pointwise, ...] = ()
    # Of a premise. What is said of a free name says nothing of a bound one that is spelt the same.
    dummies: frozenset[Term] = frozenset()
    is_written: bool = True  # or else it was gathered from several terms

    def walk(self) -> Iterator[Goal]:
        yield self
        for step in self.pointwise:
            yield from step.premise.walk()


def goal_of(
    quantities: Quantities,
    hypotheses: Sequence[Term],
    show: Term,
    dummies: frozenset[Term] = frozenset(),
    depth: int = 0,
) -> Goal:
    """Of the hypotheses it keeps those that the quantities connect with the statement."""
    given = connected(hypotheses, show)
    rules = Rules(quantities, [show, *given])
    facts = rules.facts()
    given = connected(hypotheses, show, *(fact.formula for fact in facts))
    pointwise = []
    for head, premise, conclusion in islice(
        _premises(rules, show), _MOST_POINTWISE * (depth < _DEEPEST)
    ):
        known = quantities.known.items()
        own = frozenset(
            x
            for x, q in known
            if q.kind == "name" and not q.scripts and q.letters and q.letters <= head.dummies
        )
        own |= {head.variable} if head.variable is not None else set()
        outer = _at_each_value(quantities, hypotheses, head, own)
        if head.variable is not None and head.op in (Op.SUM, Op.INTEGRAL):
            ends = zip((Op.GE, Op.LE), head.ends, strict=True)
            outer += [call(op, head.variable, end) for op, end in ends if not infinite_sign(end)]
        fact = Fact(
            f"the order of {_RULES.get(head.kind, head.kind + 's')}",
            implies(head.forwards, conclusion),
        )
        inner = goal_of(quantities, outer, premise, own, depth + 1)
        is_written = all(any(w.parts == (side,) for w in rules.written) for side in premise.args)
        pointwise.append(Pointwise(fact, replace(inner, is_written=is_written)))
    return Goal(tuple(given), show, tuple(facts), tuple(pointwise), dummies)


def _at_each_value(
    quantities: Quantities, hypotheses: Sequence[Term], head: Functional, own: frozenset[Term]
) -> list[Term]:
    """What is given of x_t holds for a bound t too, but only in the range that is given for t."""
    direct = [h for h in hypotheses if any(_is_about(quantities, x, head, own) for x in h.names)]
    ranges = [h for h in direct if not any(_is_indexed(quantities, x, head, own) for x in h.names)]
    kept = []
    for h in (h for h in hypotheses if h not in direct):
        if not any(_is_indexed(quantities, x, head, own) for x in h.names):
            kept.append(h)
        elif head.variable is None:
            kept += [h] * (not ranges)
        elif head.op is Op.SUM or all(x.sort is Sort.REAL for x in own):
            if all(
                x in own or not _is_about(quantities, x, head, own) for r in ranges for x in r.names
            ):
                inside = (substitute(r, dict.fromkeys(own, head.variable)) for r in ranges)
                kept.append(implies(all_of(*inside), h) if ranges else h)
    return kept


def _is_indexed(quantities: Quantities, x: Term, head: Functional, own: frozenset[Term]) -> bool:
    """Whether it is such as x_t or f(t), of which a hypothesis speaks for each t."""
    mentions = not head.dummies.isdisjoint(quantities.known[x].letters)
    return mentions and not _is_about(quantities, x, head, own)


def _is_about(quantities: Quantities, x: Term, head: Functional, own: frozenset[Term]) -> bool:
    """Whether it is the variable itself, a part of it, or a known function of it such as ‖t‖."""
    quantity = quantities.known[x]
    if x in own or head.dummies.isdisjoint(quantity.letters):
        return x in own
    if quantity.kind == "name":
        return head.dummies.isdisjoint(quantity.scripts)
    if quantity.kind == "verbatim":
        unindexed = re.sub(r"_(\{[^{}]*\}|\\?\w+)", "", quantity.spelling)
        is_shown = not head.dummies.isdisjoint(re.findall(r"\\[A-Za-z]+|\w", unindexed))
        return is_shown and not unindexed.startswith(r"\nabla")
    parts = [*(y for part in quantity.parts for y in part.names), *(y for y, _ in quantity.word)]
    return quantity.kind != "call" and any(_is_about(quantities, y, head, own) for y in parts)


def connected(hypotheses: Sequence[Term], *formulas: Term) -> list[Term]:
    names = {x for formula in formulas for x in formula.names}
    while more := {x for h in hypotheses if not names.isdisjoint(h.names) for x in h.names} - names:
        names |= more
    return [h for h in dict.fromkeys(hypotheses) if h.names <= names]


def _premises(rules: Rules, show: Term) -> Iterator[tuple[Functional, Term, Term]]:
    quantities, seen = rules.quantities, set[tuple[Functional, Form]]()
    written = [
        (w.head, w.parts[0], w.term)
        for w in rules.written
        if isinstance(w.head, Functional) and w.head.is_monotone and w.head.kind != "limit"
        if quantities.rank(w.parts[0]) is not Rank.ARRAY
    ]
    pairs = permutations(written, 2)
    orders = [(h, f, g, le(s, t)) for (h, f, s), (k, g, t) in pairs if h == k]
    relations = (relation for relation in subterms(show) if relation.op in RELATIONS)
    gathered = [order for relation in relations for order in _gathered(quantities, relation)]
    orders = [*orders, *gathered] if len(orders) <= 2 else [*gathered, *orders]
    for head, low, high, conclusion in orders:
        if (gap := quantities.form(high - low)) and (head, gap) not in seen:
            seen.add((head, gap))
            yield head, le(low, high), conclusion
    for head, body, term in written:
        if not rules.is_positive(body):
            yield head, ge(body, 0), ge(term, 0)
        if head.kind == "mean" or head.is_finite_sum:
            yield head, gt(body, 0), implies(gt(mass(quantities, head), 0), gt(term, 0))


def _gathered(
    quantities: Quantities, relation: Term
) -> Iterator[tuple[Functional, Term, Term, Term]]:
    """All that one linear functional is applied to in a relation, as a single body."""
    if any(map(infinite_sign, relation.args)) or quantities.rank(relation) is Rank.ARRAY:
        return
    gap = quantities.form(relation.args[1] - relation.args[0])
    bodies: dict[Functional, tuple[Form, Form]] = {}
    for monomial, coefficient in gap:
        for atom, exponent in monomial.powers:
            quantity = quantities.known.get(atom)
            if quantity and exponent == 1 and quantity.kind in ("sum", "mean", "integral"):
                head = quantity.head
                scale = Form.of(OpaqueMonomial(monomial.powers - {(atom, 1)}), coefficient)
                if isinstance(head, Functional) and not head.depends(quantities.term(scale)):
                    body, whole = bodies.get(head, (Form(), Form()))
                    part = Form.of(monomial, coefficient)
                    bodies[head] = body + scale * quantities.form(quantity.parts[0]), whole + part
    for head, (body, whole) in bodies.items():
        rest, weight = quantities.term(gap - whole), mass(quantities, head)
        if not head.depends(rest):  # so it can be spread over the terms
            width = weight.args[0] if head.is_finite_sum else weight
            share = quantities.form(rest / width)
            body, whole = body + share, whole + share * quantities.form(weight)
        for way in {Op.LE: (1,), Op.LT: (1,), Op.GE: (-1,), Op.GT: (-1,)}.get(relation.op, (1, -1)):
            signed = body if way > 0 else -body
            low, high = (
                quantities.term(Form((m, c * s) for m, c in signed if c * s > 0)) for s in (-1, 1)
            )
            yield head, low, high, le(ZERO, quantities.term(whole if way > 0 else -whole))
