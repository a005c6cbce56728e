"""Sines and cosines of related angles, written in those of a few basic ones."""

from functools import reduce

from flint import fmpq, fmpz

from numerics.terms import PI, ZERO, Op, Term, subterms
from theory.kernel.rules import axiom
from theory.kernel.rules.functions import angle_sum
from theory.search.proof.branch import Branch, at
from theory.search.proof.powers import dependencies

_MOST_ADDITIONS = 12


def relate_angles(branch: Branch) -> None:
    angles = list(dict.fromkeys(term.args[0] for term in branch.having(Op.SIN, Op.COS)))
    if not angles or not branch.first_time(("angles", len(angles))):
        return
    algebra = branch.algebra
    # Summands come first, so that x + y is built from x and y, and not y from x + y and x.
    summands = [s for angle in angles if angle.op is Op.ADD for s in angle.args if s.names]
    turns = [PI / 2] if PI in subterms(*angles) else []
    ordered = list(dict.fromkeys([*turns, *summands, *sorted(angles, key=lambda a: a.size)]))
    combinations = dependencies(algebra, ordered)
    vectors = [combinations.get(i, {i: fmpq(1)}) for i in range(len(ordered))]
    parts = {
        i: reduce(fmpz.lcm, (vector[i].q for vector in vectors if i in vector))
        for i in range(len(ordered))
        if i not in combinations
    }
    for angle, vector in zip(ordered, vectors, strict=True):
        counts = {i: int((c * parts[i]).p) for i, c in vector.items()}
        if angle in (*angles, *turns) and sum(map(abs, counts.values())) <= _MOST_ADDITIONS:
            units = [(ordered[i] / parts[i], n) for i, n in counts.items()]
            _build(branch, [unit if n > 0 else -unit for unit, n in units for _ in range(abs(n))])
    branch.first_time(("angles", len({term.args[0] for term in branch.having(Op.SIN, Op.COS)})))


def _build(branch: Branch, units: list[Term]) -> None:
    reached = ZERO
    for unit in units:
        instance = at(angle_sum, reached, unit)
        branch.apply(instance)
        branch.prepare(axiom(instance).conclusion)
        reached = reached + unit
