"""A simple hypothesis under which a failing claim is proved."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from numerics.exact.balls import Point
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.tree import (
    RELATIONS,
    TRUE,
    Op,
    Sort,
    Term,
    all_of,
    call,
    flatten,
    ge,
    gt,
    le,
    lt,
    ne,
    subterms,
)
from theory.kernel import verdicts
from theory.kernel.evidence import Rejected, Witness
from theory.kernel.meaning import own_domain
from theory.kernel.statement import Statement
from theory.search.clock import Clock, OutOfTime
from theory.search.proof.prover import QUICK, find_proof, new_session
from theory.search.witness.hunt import Hunt, Sighting
from theory.search.witness.sampler import Sample, observe

_DRAWS = 30
_MOST_ATTEMPTS = 3


def _candidates(statement: Statement) -> Iterator[Term]:
    """The weaker ones first."""
    names = statement.names[:8]
    domains = [own_domain(term) for term in subterms(statement.show)]
    simple = [d for d in domains if d.op in RELATIONS and d.names and d.size <= 9]
    for x in names:
        yield from (ne(x, 0), *[ne(x, 1)] * (x.sort is Sort.REAL), ge(x, 0), gt(x, 0))
    yield from simple
    for x in names:
        yield from (le(x, 1), lt(x, 1), ge(x, 1), le(x, 0), lt(x, 0))
        yield from (
            (ge(x, n) for n in (2, 3, 4, 5)) if x.sort is Sort.INTEGER else (gt(x, 1), ge(x, 2))
        )
        yield all_of(le(0, x), le(x, 1))
    if len(names) > 1:
        yield from (
            all_of(*simple),
            *(all_of(*(call(op, x, 0) for x in names)) for op in (Op.GE, Op.GT)),
        )


def sufficient_hypothesis(statement: Statement, witness: Witness, clock: Clock) -> Term | None:
    """It leaves the claim something to say: samples that differ in every name meet it."""
    hunt = Hunt(statement)
    with suppress(OutOfTime, NoValue, Unknown):
        hunt.small_points(clock)
        for _ in range(_DRAWS if statement.names else 0):
            clock.check()
            hunt.visit(hunt.sampler.draw())
        bad = [Point({x: Point().value(value) for x, value in witness.point})]
        bad += [s.point for s in hunt.found[Sighting.FAILS] + hunt.found[Sighting.NO_VALUE]]

        def is_promising(hypothesis: Term) -> bool:
            if hypothesis == TRUE or any(observe(point, hypothesis) is not False for point in bad):
                return False
            good = [
                s
                for s in hunt.found[Sighting.HOLDS] + hunt.found[Sighting.UNCLEAR]
                if observe(s.point, hypothesis)
            ]
            return _varied(good, hypothesis)

        for hypothesis in islice(filter(is_promising, _candidates(statement)), _MOST_ATTEMPTS):
            mended = Statement((*statement.given, *flatten(Op.AND, hypothesis)), statement.show)
            proof = find_proof(new_session(clock.share(0.7)), verdicts.validity(mended), QUICK)
            if proof is not None:
                with suppress(Rejected):
                    verdicts.proved(mended, proof, {})
                    return hypothesis
    return None


def _varied(samples: list[Sample], hypothesis: Term) -> bool:
    return all(
        len({str(sample.point.values[x]) for sample in samples}) > 2 for x in hypothesis.names
    )
