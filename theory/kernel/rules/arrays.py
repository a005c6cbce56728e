"""What entries, inverses and definiteness mean. Theorems about them are cited claims."""

from numerics.terms.definitions import bound, identity, inner
from numerics.terms.operators import DEFINITENESS
from numerics.terms.sorts import Array, Sort
from numerics.terms.tree import (
    ONE,
    TRUE,
    ZERO,
    Op,
    Term,
    all_of,
    call,
    dimension,
    eq,
    ge,
    gt,
    implies,
    ne,
)
from theory.kernel.grounding.points import Grounding
from theory.kernel.meaning import for_all, holds
from theory.kernel.normal.polynomials import shape
from theory.kernel.rules.axiom import Axiom, demand


def square(array: Term) -> Axiom:
    """The inner product of an array with itself is not negative."""
    shape(array)
    return Axiom((), ge(inner(array, array), ZERO))


def coordinates(left: Term, right: Term) -> Axiom:
    """An inner product is the sum of the products of the entries."""
    array = shape(left)
    demand(right.sort is array, "two arrays of one type")

    def over(sizes: tuple[int | str, ...], *indices: Term) -> Term:
        if not sizes:
            return call(Op.ENTRY, left, *indices) * call(Op.ENTRY, right, *indices)
        fn = bound(Sort.INTEGER, lambda i: over(sizes[1:], *indices, i), "i")
        return call(Op.SUM, fn, ONE, dimension(sizes[0]))

    return Axiom((), eq(inner(left, right), over(array.dimensions)))


def diagonal(matrix: Term) -> Axiom:
    """A trace is the sum of the entries on the diagonal."""
    trace = call(Op.TRACE, matrix)
    fn = bound(Sort.INTEGER, lambda i: call(Op.ENTRY, matrix, i, i), "i")
    return Axiom((), eq(trace, call(Op.SUM, fn, ONE, dimension(shape(matrix).dimensions[0]))))


def entry_of_product(entry: Term) -> Axiom:
    """An entry of a product is a sum over the inner dimension, or one product if there is none."""
    demand(entry.op is Op.ENTRY and entry.args[0].op is Op.MATMUL, "an entry of a product")
    (left, right), indices = entry.args[0].args, entry.args[1:]
    first = () if shape(left).rows is None else indices[:1]

    def summand(*inside: Term) -> Term:
        return call(Op.ENTRY, left, *first, *inside) * call(
            Op.ENTRY, right, *inside, *indices[len(first) :]
        )

    size = shape(left).columns
    if size is None:
        return Axiom((), eq(entry, summand()))
    return Axiom(
        (), eq(entry, call(Op.SUM, bound(Sort.INTEGER, summand, "k"), ONE, dimension(size)))
    )


def inverse_law(matrix: Term) -> Axiom:
    """A matrix whose determinant is not 0, times its inverse on either side, is the identity."""
    inverse, one = call(Op.INVERSE, matrix), identity(shape(matrix))
    laws = (call(Op.EQUAL, product, one) for product in (matrix @ inverse, inverse @ matrix))
    return Axiom((ne(call(Op.DET, matrix), ZERO),), all_of(*laws))


def _by_vectors(definiteness: Term) -> Term:
    demand(definiteness.op in DEFINITENESS, "a statement of definiteness")
    matrix = definiteness.args[0]

    def at(v: Term) -> Term:
        form = v.T @ (matrix @ v)
        strictly = implies(gt(v.T @ v, ZERO), gt(form, ZERO))
        return all_of(ge(form, ZERO), strictly if definiteness.op is Op.DEFINITE else TRUE)

    each = for_all(lambda _: TRUE, at, Array(shape(matrix).rows))
    return all_of(call(Op.EQUAL, matrix.T, matrix), each)


def quadratic_form(definiteness: Term) -> Axiom:
    """A semidefinite matrix is symmetric, with v'Av >= 0; a definite one has > 0 unless v is 0."""
    return Axiom((definiteness,), _by_vectors(definiteness))


def definiteness(statement: Term) -> Axiom:
    """The converse of `quadratic_form`."""
    return Axiom((_by_vectors(statement),), statement)


def written_out(formula: Term) -> Axiom:
    """A formula whose arrays are all given entry by entry says what it says of those numbers."""
    demand(formula.sort is Sort.TRUTH, "a formula")
    demand(not any(x.is_typed for x in formula.names), "names of numbers alone")
    return Axiom((holds(Grounding({})(formula)),), holds(formula))


RULES = (
    written_out,
    square,
    coordinates,
    diagonal,
    entry_of_product,
    inverse_law,
    quadratic_form,
    definiteness,
)
