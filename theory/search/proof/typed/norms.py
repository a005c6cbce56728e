"""Proposals about the norms that are written as sums and maxima of entries."""

from collections.abc import Iterator
from itertools import combinations, permutations

from numerics.terms.definitions import Body, inner, norm_1, norm_infinity
from numerics.terms.sorts import Array, Sort
from numerics.terms.tree import (
    ONE,
    POWERS,
    ZERO,
    Op,
    Term,
    dimension,
    fresh_name,
    le,
    total,
    unfold,
)
from theory.kernel.normal.polynomials import Polynomial, joined, letters_of, shape
from theory.search.proof.typed.arrays import decompositions
from theory.search.proof.typed.averages import ranges_in, spread
from theory.search.proof.typed.state import State
from theory.search.proof.typed.survey import Survey


def _normed(survey: Survey, op: Op) -> Iterator[tuple[Term, Term]]:
    """Each column whose entries' sizes are summed or maximised, with their power."""
    i = fresh_name(Sort.INTEGER, "i")
    for term in (t for t in survey.written if t.op is op and t.args[0].value is Sort.INTEGER):
        body = term.args[0](i)
        size, power = body.args if body.op in POWERS else (body, ONE)
        if size.op is Op.ABS and (entry := size.args[0]).op is Op.ENTRY and entry.args[1:] == (i,):
            x = entry.args[0]
            is_whole = term.args[1:] == (ONE, dimension(shape(x).dimensions[0]))
            if is_whole and shape(x).is_column and i not in x.names | power.names:
                yield x, power


def cite_hoelder(state: State, survey: Survey) -> None:
    """And Minkowski's inequality."""
    summed = list(_normed(survey, Op.SUM))
    present = set(survey.normal)

    def are_multiplied(x: Term, y: Term) -> bool:
        form = state.form(inner(x, y)) if x.sort is y.sort else Polynomial()
        return any(atom in present for m, _ in form for atom, _ in m.powers if atom.is_typed)

    for y, _ in _normed(survey, Op.MAXIMUM):
        for x in (x for x, p in summed if p == ONE and are_multiplied(x, y)):
            state.cite("hoelder.1", x=x, y=y)
    powered = [pair for pair in summed if pair[1] != ONE]
    for (x, p), (y, q) in combinations(powered, 2):
        if are_multiplied(x, y):
            state.cite("hoelder.p", -1, x=x, y=y, p=p, q=q)
    for (whole, p), (x, q), (y, r) in permutations(powered[:5], 3):
        if p == q == r and whole.sort is x.sort is y.sort and not state.form(whole - x - y):
            state.cite("triangle.p", x=x, y=y, p=p)


def cite_triangles(state: State, survey: Survey) -> None:
    """For the sum and the maximum of the entries' sizes."""
    for kind, op, size in (("1", Op.SUM, norm_1), ("oo", Op.MAXIMUM, norm_infinity)):
        columns = [x for x, power in _normed(survey, op) if power == ONE]
        for whole in columns:
            for over in ranges_in(state, whole):
                if (body := spread(state, whole, over)) is not None:
                    if state.cite(f"triangle.{over.kind}.{kind}", x=body, **over.limits):
                        state.written.append(le(ZERO, over(_sizes(size, body))))
            others = [x for x in columns if x != whole and x.sort is whole.sort]
            for parts in decompositions(state, whole, others):
                for i in range(1, len(parts)):
                    state.cite(f"triangle.{kind}", x=total(parts[:i]), y=parts[i])


def _sizes(size: Body, body: Body) -> Body:
    return lambda k: unfold(size(body(k)))


def linear_part(state: State, value: Term, x: Term) -> Term | None:
    """The column whose inner product with x is in it, or in its absolute value."""
    parts = []
    for monomial, coefficient in state.form(value.args[0] if value.op is Op.ABS else value):
        moving = [(atom, n) for atom, n in monomial.factors if x in atom.names]
        if len(moving) == 1 and moving[0][1] == 1 and moving[0][0].op is Op.MATMUL:
            word, factor = letters_of(moving[0][0]), monomial.without(moving[0][0]).term
            other = joined(word[1:]) if word[0] == x.T else joined(word[:-1]).T
            if x not in other.names and isinstance(other.sort, Array):
                parts.append(coefficient * factor * other)
    return state.canonical(total(parts)) if parts else None
