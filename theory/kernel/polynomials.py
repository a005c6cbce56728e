"""Polynomials in numbered atoms, their irreducible factors, and arithmetic on sets of signs."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from numerics.exact.reals import sign
from numerics.terms import work

MOST_ATOMS = 128
RING = fmpq_mpoly_ctx.get(("a", MOST_ATOMS), "lex")

SparseMonomial = tuple[tuple[int, int], ...]  # (atom, exponent) pairs
Sparse = tuple[tuple[SparseMonomial, fmpq], ...]

# A set of signs is a bit mask.
NEGATIVE, NULL, POSITIVE = 1, 2, 4
ANY_SIGN = NEGATIVE | NULL | POSITIVE
NONZERO = NEGATIVE | POSITIVE
_BITS = {-1: NEGATIVE, 0: NULL, 1: POSITIVE}


def sign_set(values: Iterable[int | fmpq]) -> int:
    return sum({_BITS[(value > 0) - (value < 0)] for value in values})


def _members(signs: int) -> list[int]:
    return [value for value, bit in _BITS.items() if signs & bit]


@cache
def sign_times(left: int, right: int) -> int:
    return sign_set(a * b for a in _members(left) for b in _members(right))


@cache
def sign_plus(left: int, right: int) -> int:
    sums = ((a * i + b * j) for a in _members(left) for b in _members(right) for i, j in _SIZES)
    return sign_set(sums)


_SIZES = ((1, 1), (1, 2), (2, 1))


@cache
def sign_power(signs: int, exponent: int) -> int:
    return signs if exponent % 2 else signs & NULL | (POSITIVE if signs & NONZERO else 0)


@dataclass(frozen=True, eq=False)
class Factor:
    """A monic irreducible polynomial. Equal factors are the same object."""

    terms: Sparse
    atoms: frozenset[int]

    @cached_property
    def parts(self) -> tuple["Factor", ...]:
        """Those whose signs bear on its own."""
        return self, *map(atom_factor, self.atoms)


class Product:
    __slots__ = ("constant", "factors", "parts", "sign")

    def __init__(self, constant: fmpq, factors: tuple[tuple[Factor, int], ...]) -> None:
        self.constant, self.factors = constant, factors
        self.sign = _BITS[sign(constant)]  # that of the constant
        self.parts = frozenset([part for factor, _ in factors for part in factor.parts])


_factors: dict[Hashable, Factor] = {}


def _factor(terms: Sparse) -> Factor:
    key = tuple((monomial, c.p, c.q) for monomial, c in terms)  # a rational is slow to hash
    if key not in _factors:
        atoms = frozenset(atom for monomial, _ in terms for atom, _ in monomial)
        _factors[key] = Factor(terms, atoms)
    return _factors[key]


@cache
def atom_factor(atom: int) -> Factor:
    return _factor(((((atom, 1),), fmpq(1)),))


_printed: dict[int, tuple[fmpq_mpoly, str]] = {}  # each is held, so that its id stays its own
_MOST_PRINTED = 1 << 12


def printed(polynomial: fmpq_mpoly) -> str:
    """A key for it. python-flint leaks a kilobyte for each term that it prints."""
    if (known := _printed.get(id(polynomial))) is None:
        if len(_printed) > _MOST_PRINTED:
            _printed.clear()
        known = _printed[id(polynomial)] = polynomial, str(polynomial)
    return known[1]


# These memos outlive a claim, so no work is counted within them.
_sparse: dict[str, Sparse] = {}


def sparse(polynomial: fmpq_mpoly) -> Sparse:
    work.MONOMIALS.count += len(polynomial)
    return _sparse_form(polynomial)


def _sparse_form(polynomial: fmpq_mpoly) -> Sparse:
    # Printing is far quicker than reading each term's exponents, one for every atom of the ring.
    key = printed(polynomial)
    if key not in _sparse:
        # As in -a0^2*a5 + 3/2*a1 - 7, with the terms in the order of the coefficients.
        monomials = map(_monomial, key.split(" ")[::2] if len(polynomial) else ())
        _sparse[key] = tuple(zip(monomials, polynomial.coeffs(), strict=True))
    return _sparse[key]


def _monomial(text: str) -> SparseMonomial:
    """Each ring names a variable by one letter and its number. Anything else raises."""
    powers = [part.partition("^") for part in text.lstrip("-").split("*") if not part[0].isdigit()]
    return tuple([(int(variable[1:]), int(exponent or 1)) for variable, _, exponent in powers])


_products: dict[str, Product] = {}


def factorise(polynomial: fmpq_mpoly) -> Product:
    work.MONOMIALS.count += len(polynomial)
    key = printed(polynomial)
    if key not in _products:
        _products[key] = _factorise(_sparse_form(polynomial))
    return _products[key]


def _factorise(terms: Sparse) -> Product:
    if not terms or not terms[0][0]:
        return Product(terms[0][1] if terms else fmpq(0), ())
    if len(terms) == 1:
        return Product(terms[0][1], tuple((atom_factor(atom), n) for atom, n in terms[0][0]))
    powers = [power for monomial, _ in terms for power in monomial]
    counts = Counter([atom for atom, _ in powers])
    # If it is a*x + b for a monomial a, each proper factorisation takes out an atom of a.
    if max(counts.values()) < len(terms) and any(n == counts[atom] == 1 for atom, n in powers):
        lead = terms[0][1]
        return Product(lead, ((_factor(tuple((m, c / lead) for m, c in terms)), 1),))
    # FLINT's time grows with the ring, so factor in one that has only the atoms present.
    atoms = sorted(counts)
    ring = fmpq_mpoly_ctx.get(("b", len(atoms)), "lex")
    absent = dict.fromkeys(atoms, 0)
    dense = {tuple((absent | dict(monomial)).values()): c for monomial, c in terms}
    constant, parts = ring.from_dict(dense).factor()
    factors = []
    for part, exponent in parts:
        lead = part.leading_coefficient()
        constant *= lead**exponent
        monic = ((tuple((atoms[i], e) for i, e in m), c / lead) for m, c in _sparse_form(part))
        factors.append((_factor(tuple(monic)), int(exponent)))
    return Product(constant, tuple(factors))
