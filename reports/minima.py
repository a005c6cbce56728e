"""A minimum or a rate, as lines of text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from numerics.regularization.minima.minimum import Minimum

if TYPE_CHECKING:
    from theory.symbolic.rates import Rate

_MOST_SHOWN = 10  # of tied minimisers


def lines_of(answer: Minimum | Rate) -> list[str]:
    return list(_minimum_lines(answer) if isinstance(answer, Minimum) else _rate_lines(answer))


def _minimum_lines(found: Minimum) -> Iterator[str]:
    label = f"{found.over}*"
    width = max(len(label), len("minimum"))
    yield from (f"{label:<{width}} = {argmin}" for argmin in found.argmins[:_MOST_SHOWN])
    yield f"{'minimum' if found.argmins else 'infimum':<{width}} = {found.infimum or '-oo'}"
    yield found.message
    yield from found.doubts
    if found.infimum is not None and not found.doubts:
        yield "Every digit is certified and correctly rounded."


def _rate_lines(rate: Rate) -> Iterator[str]:
    label = f"{rate.over}*"
    width = max(len(label), len("minimum"))
    if rate.argmin is not None:
        sign = "=" if rate.is_exact else "~"
        yield f"{label:<{width}} {sign} {rate.argmin}"
        yield f"{'minimum':<{width}} {sign} {rate.minimum}"
    if rate.large is not None:
        yield (
            f"As {rate.large} grows, {label} is of the order {rate.argmin_order}, "
            f"and the minimum of the order {rate.minimum_order}."
        )
    yield f"This assumes {', '.join(map(str, rate.assumes))}."


def fields_of(answer: Minimum | Rate) -> dict[str, Any]:
    shared = {
        "expression": str(answer.term),
        "over": str(answer.over),
        "argmin": _text(answer.argmin),
        "minimum": _text(answer.minimum),
    }
    if isinstance(answer, Minimum):
        return shared | {
            "kind": answer.kind.value,
            "argmins": list(map(str, answer.argmins)),
            "infimum": str(answer.infimum or "-oo"),
            "range": answer.range,
            "digits": answer.digits,
            "message": answer.message,
            "doubts": answer.doubts,
        }
    return shared | {
        "kind": "formula" if answer.is_exact else "rate",
        "large": _text(answer.large),
        "argmin_order": _text(answer.argmin_order),
        "minimum_order": _text(answer.minimum_order),
        "assumes": list(map(str, answer.assumes)),
    }


def _text(value: object) -> str | None:
    return None if value is None else str(value)
