"""Finite sums: unrolled if short, and otherwise compared with a telescoping one."""

from collections.abc import Iterator

from numerics.terms.tree import (
    ONE,
    RELATIONS,
    Op,
    Sort,
    Term,
    call,
    free_names,
    function,
    number,
    substitute,
    subterms,
)
from theory.kernel.evidence import Proof
from theory.kernel.meaning import has_value
from theory.kernel.rules import axiom
from theory.kernel.rules.sums import peel, sum_has_value, telescope
from theory.search.isolate import isolate
from theory.search.proof.branch import ROUTINE, Branch, Effort, at

_LONGEST_UNROLLED = 24


def prepare_sum(branch: Branch, term: Term) -> None:
    if not branch.establish(at(sum_has_value, term), ROUTINE):
        return
    count = branch.algebra.ratio(term.args[2] - term.args[1] + 1)
    if count.is_constant and 0 < count.top.leading_coefficient() <= _LONGEST_UNROLLED:
        _peel(branch, term, ONE)


def _peel(branch: Branch, term: Term, side: Term) -> Term | None:
    """The sum that is left."""
    instance = at(peel, term, side)
    if not branch.establish(instance, ROUTINE):
        return None
    conclusion = axiom(instance).conclusion
    branch.prepare(conclusion)
    return conclusion.args[0].args[0]


def by_telescoping(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    if target.op not in RELATIONS or target.op is Op.NE:
        return None
    sums = [t for t in subterms(target) if t.op is Op.SUM and branch.truth(has_value(t))]
    if not sums or not branch.first_time(("telescope", target)):
        return None
    k = branch.session.new_name(Sort.INTEGER)
    for term, guess, order in _bounds(branch, target, k):
        # A closed form may have no value before the first summand.
        for peeled in (False, True):
            trial = branch.fork()
            rest = _peel(trial, term, number(-1)) if peeled else term
            if rest is not None and _telescopes(trial, rest, function(k, guess), order, effort):
                if (proof := branch.session.attack(trial, target, effort)) is not None:
                    return proof
    from theory.search.proof.guesses import sympy_partial_sum  # SymPy is slow to import

    closed = [
        _telescopes(branch, term, function(k, partial_sum), Op.EQ, effort)
        for term in sums
        if (partial_sum := sympy_partial_sum(term.args[0](k), k)) is not None
    ]
    return branch.session.attack(branch, target, effort) if any(closed) else None


def _telescopes(branch: Branch, term: Term, partial_sum: Term, order: Op, effort: Effort) -> bool:
    instance = at(telescope, term, partial_sum, call(order, 0, 0))
    if not branch.establish(instance, effort):
        return False
    branch.prepare(axiom(instance).conclusion)
    return True


def _bounds(branch: Branch, target: Term, k: Term) -> Iterator[tuple[Term, Term, Op]]:
    """Guesses at the partial sums up to k: the other side, equal shares of it, or an integral."""
    for side, (here, there) in enumerate((target.args, target.args[::-1])):
        if here.op is not Op.SUM or any(t.op is Op.SUM for t in subterms(there)):
            continue
        below = (target.op in (Op.LT, Op.LE)) == (side == 0)
        order, (fn, first, last) = (
            Op.EQ if target.op is Op.EQ else Op.LE if below else Op.GE,
            here.args,
        )
        for n in (name for name in free_names(last) if name in there.names):
            for n_at_k in isolate(last, k, n):
                yield here, substitute(there, {n: n_at_k}), order
        if order is not Op.EQ:
            yield here, there * k / (last - first + 1), order
            from theory.search.proof.guesses import sympy_primitive

            x = branch.session.new_name()
            if (primitive := sympy_primitive(fn(x), x)) is not None:
                yield from (
                    (here, substitute(primitive, {x: k + shift}), order) for shift in (0, 1)
                )
