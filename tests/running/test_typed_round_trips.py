"""A random typed claim comes back from its statement, its certificate and SymPy."""

from math import prod
from random import Random
from xml.etree import ElementTree

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from test_typed_certificates import stored
from typed_spellings import Spellings

from lemmata import Claim
from numerics.exact.balls import Point, refined
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.definitions import bound
from numerics.terms.sorts import Array, Fn, with_dimensions
from numerics.terms.tree import Op, Sort, Term, call, dimension, ge, gt, number, unfold
from reports.markup import Html
from theory.kernel.grounding.points import WEIGHTS, Grounding
from theory.papers.model import Paper
from theory.plain.printed import reads_back

seeds = st.integers(0, 2**32).map(Random)


def random_claim(random):
    spellings = Spellings(random)
    show, *hypotheses = (spellings.term(Sort.TRUTH, spellings.free, depth) for depth in (4, 2))
    return Claim("c", show, hypotheses)


def through_sympy(claim):
    """Only the symbols of a typed formula say which are integers."""
    integers = () if claim.show.is_typed else claim.show.names
    return Claim("c", claim.sympy, sorts={x.label: str(x.sort) for x in integers})


@settings(max_examples=200)
@given(seeds)
def test_a_statement_and_a_certificate_read_back(tmp_path_factory, random):
    claim = random_claim(random)
    assert reads_back(claim.statement, claim.sorts, claim.logic), claim.statement
    again = stored(tmp_path_factory.getbasetemp(), claim).claim
    assert again.logic == claim.logic
    assert reads_back(again.statement, again.sorts, claim.logic), again.statement


@settings(max_examples=100)
@given(seeds)
def test_every_claim_is_typeset_and_goes_to_sympy(random):
    claim = random_claim(random)
    page = f"<p>{Html(Paper('', ())).math(claim.show, display=True)}</p>".replace("<wbr>", "")
    assert "\\" not in "".join(ElementTree.fromstring(page).itertext())
    assert through_sympy(claim).show.names == claim.show.names


def value_of(own, random, points=()):
    """A closed term of the type, at which every dimension is 2."""
    if isinstance(own, Fn) and len(points) < len(own.takes):
        return bound(own.takes[len(points)], lambda x: value_of(own, random, (*points, x)))
    if isinstance(own, Fn):
        return value_of(own.gives, random, points)
    if isinstance(own, Array):
        entries = (value_of(Sort.REAL, random, points) for _ in range(prod(own.dimensions)))
        return Term(Op.ARRAY, tuple(entries), own)
    value = number(random.choice([1, 2] if own is Sort.INTEGER else [-2, -1, 1, 2, 3]))
    for x in points:
        shift = call(Op.TABLE, x, 1, random.randint(-3, 3)) if x.sort is Sort.OUTCOME else x
        value += call(Op.ENTRY, x, 1) if isinstance(x.sort, Array) else shift
    return gt(value, 1) if own is Sort.TRUTH else value


def worked_out(term, point):
    try:
        return refined(lambda: float(Point().value(Grounding(point)(unfold(term)))))
    except NoValue:
        return None


@settings(max_examples=200)
@given(seeds)
def test_a_term_keeps_its_value_and_its_domain_through_sympy(random):
    spellings = Spellings(random, computable=True)
    claim = Claim("c", ge(spellings.term(Sort.REAL, spellings.free, 3), 0))
    again = through_sympy(claim)
    sizes = dict.fromkeys(spellings.sizes, 2)
    point = {x: value_of(with_dimensions(x.sort, sizes), random) for x in spellings.free}
    point |= {dimension(size): number(2) for size in sizes if size != 2}
    point[WEIGHTS] = call(Op.TUPLE, fmpq(1, 3), fmpq(2, 3))
    try:
        before, after = (worked_out(each.show.args[0], point) for each in (claim, again))
    except Unknown:
        return
    assert after == (None if before is None else pytest.approx(before)), (claim, again)
