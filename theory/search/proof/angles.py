"""Sines and cosines of related angles in those of a few basic ones; arctangents, added up."""

from functools import reduce

from flint import fmpq, fmpz

from numerics.terms.tree import PI, ZERO, Op, Term, call, subterms
from theory.kernel.polynomials import sparse
from theory.kernel.rules import axiom
from theory.kernel.rules.functions import angle_sum, arctangent_sum
from theory.search.proof.branch import Branch, at
from theory.search.proof.forms import simplified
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


def add_arctangents(branch: Branch, target: Term) -> None:
    """Gather the whole multiples of arctangents in an equation into one."""
    if (
        target.op is not Op.EQ
        or len(branch.having(Op.ATAN)) < 2
        or not branch.first_time(("atan", target))
    ):
        return
    algebra = branch.algebra
    terms = sparse(algebra.ratio(target.args[0] - target.args[1]).top)
    lone = [(algebra.atoms[m[0][0]], c) for m, c in terms if len(m) == 1 and m[0][1] == 1]
    multiples = sorted(((c, t.args[0]) for t, c in lone if t.op is Op.ATAN), key=lambda p: -p[0])
    if any(c.q != 1 for c, _ in multiples) or sum(abs(c) for c, _ in multiples) > _MOST_ADDITIONS:
        return
    reached = ZERO
    for c, tangent in multiples:
        branch.apply(at(arctangent_sum, ZERO, tangent))
        for unit in [tangent if c > 0 else -tangent] * abs(int(c.p)):
            branch.apply(at(arctangent_sum, reached, unit))
            reached = simplified(branch.algebra, (reached + unit) / (1 - reached * unit))
    branch.prepare(call(Op.ATAN, reached))


def _build(branch: Branch, units: list[Term]) -> None:
    reached = ZERO
    for unit in units:
        instance = at(angle_sum, reached, unit)
        branch.apply(instance)
        branch.prepare(axiom(instance).conclusion)
        reached = reached + unit
