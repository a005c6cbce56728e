"""Sums of more radicals than squaring can remove: by Hölder's inequality."""

from dataclasses import dataclass
from math import lcm

from numerics.terms.operators import DENIAL, MIRRORED
from numerics.terms.tree import ONE, Term, call, number, total
from theory.kernel.algebra import Algebra
from theory.kernel.evidence import Proof
from theory.kernel.polynomials import NEGATIVE, POSITIVE, sparse
from theory.kernel.rules import axiom
from theory.kernel.rules.holder import holder
from theory.kernel.rules.multipliers import combination, surplus
from theory.search.proof.branch import GLANCE, Branch, Method, at
from theory.search.proof.forms import (
    downwards,
    polynomial_term,
    power_product,
    simplified,
    small_and_big,
)
from theory.search.proof.polynomial.facts import by_radicals, radicals_among
from theory.search.proof.polynomial.samples import Samples
from theory.search.proof.polynomial.weights import Weigher, WeightedSum

_MOST_SUMMANDS = 8
_FEWEST_SAMPLES = 20


@dataclass(frozen=True)
class _Part:
    """A quotient of polynomials times powers of radicals; its power `index` has none of these."""

    term: Term
    power: Term
    index: int


def _parts(algebra: Algebra, gap: Term) -> list[_Part]:
    ratio = algebra.ratio(gap)
    radicals = {r.atom: r for r in radicals_among(algebra, sorted(ratio.atoms))}
    divisors, below = [], {}
    for factor, exponent in algebra.product(gap).factors:
        if exponent < 0 and factor.atoms.isdisjoint(radicals):
            divisors.append((polynomial_term(algebra, factor.terms), exponent))
        elif exponent < 0 and len(factor.terms) == 1:
            below[min(factor.atoms)] = -exponent
        elif exponent < 0:
            return []
    parts = []
    for key, terms in by_radicals(sparse(ratio.top), radicals).items():
        plain = tuple((tuple(pair for pair in m if pair not in key), c) for m, c in terms)
        scale = simplified(algebra, polynomial_term(algebra, plain) * power_product(divisors))
        powers = [(r, dict(key).get(atom, 0) - below.get(atom, 0)) for atom, r in radicals.items()]
        index = lcm(*(r.index for r, n in powers if n))
        insides = [
            (polynomial_term(algebra, side), way * n * index // r.index)
            for r, n in powers
            for side, way in ((r.above, 1), (r.below, -1))
        ]
        term = scale * power_product([(algebra.atoms[r.atom], n) for r, n in powers])
        parts.append(_Part(term, scale**index * power_product(insides), index))
    return parts


def by_holder(branch: Branch, target: Term, rational: Method) -> Proof | None:
    """`rational` is to prove the inequality that is left."""
    algebra, parts = branch.algebra, _parts(branch.algebra, surplus(target))
    samples = None
    for way, wrong in ((1, NEGATIVE), (-1, POSITIVE)):
        roots = [part for part in parts if part.index > 1 and not algebra.sign(part.term) & wrong]
        if not 1 < len(roots) <= _MOST_SUMMANDS:
            continue
        samples = samples or Samples(branch, *small_and_big(target))
        if len(samples.points) < _FEWEST_SAMPLES:
            return None
        index = lcm(*(part.index for part in roots))
        terms = [way * part.term for part in roots]
        powers = [
            simplified(algebra, (way**p.index * p.power) ** (index // p.index)) for p in roots
        ]
        factors = [
            [(polynomial_term(algebra, f.terms), n) for f, n in algebra.product(power).factors]
            for power in powers
        ]
        bound = -way * total(part.term for part in parts if part not in roots)
        op = downwards(target) if way > 0 else MIRRORED[downwards(target)]
        order = call(op, total(terms), bound)
        for weights in Weigher(
            WeightedSum(terms, factors, index, bound, way > 0), samples
        ).candidates():
            pairs = (term for pair in zip(powers, weights, strict=True) for term in pair)
            trial, instance = branch.fork(), at(holder, order, number(index), *pairs)
            *sides, enough = axiom(instance).conditions
            laws = (r.law for r in radicals_among(algebra, algebra.ratio(surplus(target)).atoms))
            trial.apply(*filter(None, laws))
            if all(trial.prove(side, GLANCE) for side in sides) and trial.prove(
                enough, GLANCE, rational
            ):
                trial.apply(instance)
                return added_up(trial, target, [order])
    return None


def added_up(branch: Branch, target: Term, orders: list[Term]) -> Proof | None:
    """The orders are facts, and their surpluses add up to the target's."""
    denial = call(DENIAL[target.op], *target.args)
    branch.apply(at(combination, *(part for order in (*orders, denial) for part in (ONE, order))))
    return branch.by_signs(target)
