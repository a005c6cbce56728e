"""Which of a step's facts its ordinary instances are made to meet."""

from collections.abc import Iterator, Sequence

from numerics.terms.definitions import symmetric
from numerics.terms.sorts import Sort, dimensions_in
from numerics.terms.tree import (
    ZERO,
    Op,
    Term,
    dimension,
    eq,
    flatten,
    names_and_dimensions,
    subterms,
)

_LARGEST, _MOST_EQUATIONS, _MOST_BOUNDS = 120, 4, 4
_COSTLY = (Op.INTEGRAL, Op.SUPREMUM, Op.LIMIT, Op.FIT, Op.EXISTS, Op.DEFINED)


def core_of(fact: Term) -> Term:
    """What it says, without its quantifiers and guards."""
    if fact.op is Op.FORALL:
        return core_of(fact.args[0].args[0])
    return core_of(fact.args[-1]) if fact.op is Op.OR and fact.args else fact


def is_an_equation(fact: Term) -> bool:
    return core_of(fact).op in (Op.EQ, Op.EQUAL)


def is_a_sign(fact: Term) -> bool:
    return len(fact.names) == 1 and ZERO in core_of(fact).args


def attained(bound: Term) -> Term:
    """With an equals sign."""
    if bound.op in (Op.FORALL, Op.FUNCTION, Op.OR):
        return bound.with_args([*bound.args[:-1], attained(bound.args[-1])])
    return eq(*bound.args)


def is_a_range(fact: Term) -> bool:
    core = core_of(fact)
    is_definite = core.op in (Op.DEFINITE, Op.SEMIDEFINITE, Op.INDEPENDENT)
    is_small = len(core.names) == 1 or (core.size <= 5 and not core.is_typed)
    return not is_an_equation(fact) and (is_small or is_definite)


def _is_cheap(fact: Term) -> bool:
    parts = subterms(core_of(fact), inside_functions=True)
    variables = (
        t.args[0].value for t in subterms(fact, inside_functions=True) if t.op is Op.FORALL
    )
    is_discrete = all(own in (Sort.INTEGER, Sort.OUTCOME) for own in variables)
    is_defining = is_an_equation(fact) and core_of(fact).args[0].op is Op.APPLY
    is_plain = not any(part.op in _COSTLY for part in parts)
    return fact.size <= _LARGEST and is_plain and (is_discrete or is_defining)


def _closed(facts: Sequence[Term], names: frozenset[Term]) -> list[Term]:
    """Those that bring in at most one quantity, which another of them shares."""
    new = {x: {y for y in x.names - names if y.sort is not Sort.INTEGER} for x in facts}
    near = [x for x in facts if len(new[x]) <= 1 and not names.isdisjoint(x.names)]
    return [x for x in near if not new[x] or any(new[y] == new[x] for y in near if y != x)]


def needful(show: Term, facts: Sequence[Term]) -> list[Term]:
    """The ranges, then the nearest equations, and for an inequality the nearest bounds."""
    cheap = list(filter(_is_cheap, dict.fromkeys(facts)))
    others = [
        x for x in cheap if not is_a_range(x) and (is_an_equation(x) or not is_an_equation(show))
    ]
    others = _closed(others, show.names)
    equations = list(filter(is_an_equation, others))[:_MOST_EQUATIONS]
    bounds = [x for x in others if not is_an_equation(x)][:_MOST_BOUNDS]
    names = names_and_dimensions(show).union(*(x.names for x in (*equations, *bounds)))
    return [*(x for x in cheap if is_a_range(x) and x.names <= names), *equations, *bounds]


def full_ranges(show: Term) -> Iterator[Term]:
    """A sum over the entries of an array is over all of them."""
    for total in subterms(show, inside_functions=True):
        if total.op is Op.SUM and total.args[2].op is Op.NAME:
            for entry in (t for t in subterms(total.args[0].args[0]) if t.op is Op.ENTRY):
                for index, size in zip(
                    entry.args[1:], dimensions_in(entry.args[0].sort), strict=True
                ):
                    if (
                        index.op is Op.BOUND
                        and index.loose == 1
                        and dimension(size) != total.args[2]
                    ):
                        yield eq(total.args[2], dimension(size))


def symmetries(show: Term) -> Iterator[Term]:
    """A matrix that stands between another and its transpose, and has none itself, is symmetric."""
    parts = subterms(show, inside_functions=True)
    transposed = {part.args[0] for part in parts if part.op is Op.TRANSPOSE}
    products = (list(flatten(Op.MATMUL, part)) for part in parts if part.op is Op.MATMUL)
    between = (
        middle
        for factors in products
        for left, middle, right in zip(factors, factors[1:], factors[2:], strict=False)
        if (left.op is Op.TRANSPOSE and left.args[0] == right)
        or (right.op is Op.TRANSPOSE and right.args[0] == left)
    )
    for matrix in dict.fromkeys(between):
        if matrix.op in (Op.NAME, Op.APPLY) and not matrix.loose and matrix not in transposed:
            yield symmetric(matrix)


def dwindling(facts: Sequence[Term]) -> Iterator[Sequence[Term]]:
    """For where no instance of them all is found."""
    ranges = sum(map(is_a_range, facts))
    counts = (len(facts), min(ranges + 1, len(facts)), ranges)
    return (facts[:count] for count in dict.fromkeys(counts))
