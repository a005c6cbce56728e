"""What entries, inverses, definiteness and gradients mean. Theorems about them are cited claims."""

from numerics.terms.definitions import bound, identity, inner, zero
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
    fresh_name,
    ge,
    gt,
    implies,
    ne,
)
from theory.kernel.meaning import for_all, has_value, holds
from theory.kernel.normal.forms import Normaliser
from theory.kernel.normal.polynomials import Polynomial, joined, letters_of, shape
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


def polynomial_gradient(gradient: Term, formula: Term) -> Axiom:
    """A function that is a polynomial in inner products has its linear part as its gradient."""
    demand(gradient.op is Op.GRADIENT and formula.op is Op.FUNCTION, "a gradient and a function")
    fn, point = gradient.args
    demand(formula.value is fn.value, "functions of one type")
    step, normaliser, slope = fresh_name(point.sort), Normaliser(), zero(point.sort)
    for monomial, coefficient in normaliser.form(formula(point + step)):
        moving = [(atom, n) for atom, n in monomial.factors if step in atom.names]
        words = [letters_of(atom) for atom, n in moving for _ in range(n)]
        letters = [letter for word in words for letter in word if step in letter.names]
        demand(all(letter in (step, step.T) for letter in letters), "a polynomial")
        if len(letters) == 1:
            (word,), rest = words, monomial.without(moving[0][0])
            vector = joined(word[1:]) if word[0] == step.T else joined(word[:-1]).T
            slope += Polynomial.of(rest, coefficient).term() * vector
    same = for_all(lambda _: TRUE, lambda u: holds(eq(fn(u), formula(u))), fn.value)
    return Axiom(
        (has_value(point), same), all_of(has_value(gradient), call(Op.EQUAL, gradient, slope))
    )


RULES = (
    square,
    coordinates,
    diagonal,
    entry_of_product,
    inverse_law,
    quadratic_form,
    definiteness,
    polynomial_gradient,
)
