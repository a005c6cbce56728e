"""Sparse forms and factors of polynomials, against FLINT's own exponents and products."""

from math import prod
from random import Random

import pytest
from flint import fmpq, fmpq_mpoly_ctx

from theory.kernel.polynomials import MOST_ATOMS, RING, factorise, sparse


def polynomials(ring, atoms):
    random = Random(0)
    yield ring.constant(0)
    for _ in range(150):
        monomials = (
            prod(ring.gen(atom) ** random.choice((0, 0, 1, 2, 11)) for atom in atoms)
            for _ in range(random.randint(1, 4))
        )
        yield sum(fmpq(random.randint(-12, 12), random.choice((1, 1, 7))) * m for m in monomials)


@pytest.mark.parametrize(
    ("ring", "atoms"),
    [
        (RING, (0, 1, 10, MOST_ATOMS - 1)),
        (RING, (3,)),
        (fmpq_mpoly_ctx.get(("b", 1), "lex"), (0,)),
        (fmpq_mpoly_ctx.get(("x", 3), "degrevlex"), (0, 1, 2)),
    ],
)
def test_a_sparse_form_has_each_exponent_that_is_not_zero(ring, atoms):
    for polynomial in polynomials(ring, atoms):
        assert sparse(polynomial) == tuple(
            (tuple((atom, n) for atom, n in enumerate(exponents) if n), coefficient)
            for exponents, coefficient in polynomial.terms()
        )


def test_a_ring_whose_variables_have_no_numbers_is_refused():
    with pytest.raises(ValueError, match="invalid literal"):
        sparse(fmpq_mpoly_ctx.get(("u", "v"), "lex").gen(1))


def test_the_factors_multiply_to_the_polynomial():
    def whole(factor):
        return sum(c * prod(RING.gen(atom) ** n for atom, n in m) for m, c in factor.terms)

    for polynomial in polynomials(RING, (2, 17)):
        form = factorise(polynomial)
        factors = (whole(factor) ** exponent for factor, exponent in form.factors)
        assert prod(factors, start=RING.constant(form.constant)) == polynomial


def test_no_factor_is_missed():
    x, y, z = map(RING.gen, range(3))
    shapes = [x * y + x * z, x * y + y + 1, x**2 - y**2, (x + 1) * (y + z), x * y**2 + y * z + y]
    for polynomial in (*shapes, *polynomials(RING, (2, 5, 17))):
        exponents = sorted(exponent for _, exponent in factorise(polynomial).factors)
        assert exponents == sorted(exponent for _, exponent in polynomial.factor()[1])
