"""Rates that the text supposes of a name, as facts for a later rate."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from numerics.terms.tree import Op, Sort, Term, ge, gt, le, name, substitute
from theory.documents.rates.notation import SIGNS, spelt_exactly
from theory.documents.rates.reading import RateReading, rates_in
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.tokens import Unreadable, written

_SHARES = {r"\lesssim": le, r"\gtrsim": ge}


def with_supposed_rates(rate: RateReading, draft: Draft) -> RateReading | None:
    """By h ≍ g, h is κg. By B ≲ g, B is κug with 0 < u ≤ 1.

    The κ of ≍ is not quite constant, but a factor that has a value at every κ > 0 is bounded on its
    range. A limit might not be uniform there, so an o gains nothing.
    """
    if any(bound.is_little for bound in rate.bounds):
        return None
    for count, (spelling, sign, other) in enumerate(_supposed(draft), 1):
        subject, reading = other.reading.statement.show.args[0], rate.reading
        names = {x for own in rate.bounds for x in own.small.names | own.large.names}
        constant, share = name(f"kappa_{count}"), name(f"u_{count}")
        is_plain = subject.op is Op.NAME and subject.sort is Sort.REAL
        taken = {x.label for x in (*names, *reading.statement.names, *other.gauge.names)}
        taken |= {x.label for fact in reading.facts for x in fact.names}
        if not is_plain or subject not in names or subject in other.gauge.names:
            continue
        if not taken.isdisjoint((constant.label, share.label)):
            continue
        value, ranges = constant * other.gauge, list[Term]([gt(constant, 0)])
        if sign in _SHARES:
            value, ranges = share * value, [*ranges, gt(share, 0), _SHARES[sign](share, 1)]
        put = {subject: value}
        rate = rate._replace(
            reading=replace(
                reading,
                given=(*reading.given, *ranges),
                parts=(*reading.parts, *other.reading.parts),
                granted=tuple(dict.fromkeys((*reading.granted, *other.reading.granted))),
            ),
            bounds=[
                replace(own, small=substitute(own.small, put), large=substitute(own.large, put))
                for own in rate.bounds
            ],
            gauge=substitute(rate.gauge, put),
            supposed=(*rate.supposed, (spelling, constant)),
        )
    return rate if rate.supposed else None


def _supposed(draft: Draft) -> Iterator[tuple[str, str, RateReading]]:
    for formula in draft.rates:
        if (spelt := spelt_exactly(formula)) is not None and spelt.sign in SIGNS:
            with suppress(Unreadable):
                first, *others = rates_in(replace(draft, show=formula))
                if not (others or first.bounds[0].is_soft):
                    yield written(formula), spelt.sign, first
