"""Arithmetic on numbers and arrays. Dimensions that differ are made to fit; other shapes raise."""

from collections.abc import Sequence
from functools import reduce

from numerics.terms import definitions as notions
from numerics.terms.sorts import NUMBERS, Array, IllSorted, Type
from numerics.terms.tree import ZERO, Op, Term, all_of, call, relation

_HIGHEST_POWER = 8


def is_array(term: Term) -> bool:
    return isinstance(term.sort, Array)


def is_column(term: Term) -> bool:
    return isinstance(term.sort, Array) and term.sort.is_column


def is_matrix(term: Term) -> bool:
    return isinstance(term.sort, Array) and len(term.sort.dimensions) == 2


def kind_of(own: Type) -> str:
    """What is left of a type without its dimensions."""
    return own.kind if isinstance(own, Array) else "number" if own in NUMBERS else str(own)


def fitted(term: Term, wanted: Type) -> Term:
    """A bare 0 is the zero of any shape."""
    if term.sort is wanted or {term.sort, wanted} <= NUMBERS:
        return term
    if term == ZERO and isinstance(wanted, Array):
        return notions.zero(wanted)
    if not (
        isinstance(term.sort, Array) and isinstance(wanted, Array) and wanted.is_like(term.sort)
    ):
        raise IllSorted(f"a {term.sort} stands where a {wanted} is needed")
    return Term(Op.FIT, (term,), wanted)


def alike(terms: Sequence[Term]) -> list[Term]:
    own = next((term.sort for term in terms if is_array(term)), None)
    return [term if own is None else fitted(term, own) for term in terms]


def square(term: Term) -> Term:
    if not isinstance(term.sort, Array) or not is_matrix(term):
        raise IllSorted(f"a {term.sort} stands where a square matrix is needed")
    return fitted(term, Array(term.sort.rows, term.sort.rows))


def _composed(left: Term, right: Term) -> Term | None:
    a, b = left.sort, right.sort
    if not (isinstance(a, Array) and isinstance(b, Array)) or (a.columns is None) != (
        b.rows is None
    ):
        return None
    return left @ fitted(right, Array(a.columns, b.columns))


def times(factors: Sequence[Term]) -> Term:
    """A row times a column is a number, wherever in the product it stands."""
    numbers, arrays = list[Term](), list[Term]()
    for factor in factors:
        while arrays and (both := _composed(arrays[-1], factor)) is not None:
            arrays.pop()
            factor = both
        (arrays if is_array(factor) else numbers).append(factor)
    if arrays[1:]:
        raise IllSorted(f"a {arrays[0].sort} cannot multiply a {arrays[1].sort}")
    parts = [*numbers, *arrays]
    return call(Op.MUL, *parts) if parts[1:] else parts[0]


def power(matrix: Term, exponent: Term) -> Term | None:
    """None unless the exponent is a small integer."""
    base, is_inverse = square(matrix), exponent.op is Op.NEG
    count = exponent.args[0] if is_inverse else exponent
    if count.op is not Op.NUMBER or count.value not in range(1, _HIGHEST_POWER + 1):
        return None
    factor = call(Op.INVERSE, base) if is_inverse else base
    return reduce(Term.__matmul__, [factor for _ in range(int(count.value))])


def inner(x: Term, y: Term) -> Term:
    return notions.inner(*alike([x, y]))


def compared(op: Op, left: Term, right: Term) -> Term:
    return relation(op, *alike([left, right]))


def ordered(op: Op, large: Term, small: Term, *, is_assumed: bool) -> Term:
    """The Loewner order. Whoever assumes it assumes that both sides are symmetric."""
    sides = [side if side == ZERO else square(side) for side in (large, small)]
    written = [side for side in alike(sides) if side.op is not Op.ZEROS]
    if len(written) == 1:
        return call(op, written[0] if small == ZERO else -written[0])
    if not is_assumed or any(map(_is_a_multiple_of_identity, written)):
        return call(op, written[0] - written[1])
    return all_of(call(op, written[0] - written[1]), *map(notions.symmetric, written))


def _is_a_multiple_of_identity(term: Term) -> bool:
    if term.op in (Op.MUL, Op.DIV, Op.NEG, Op.FIT):
        return any(map(_is_a_multiple_of_identity, term.args))
    return term.op is Op.IDENTITY
