"""Writing a paper's steps without repeating the ranges of its symbols."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from theory.claims.claim import Claim, Used
from theory.claims.graph import with_foundations

Ranges = Mapping[Any, tuple[Any, ...]]


@dataclass(frozen=True)
class Steps:
    ranges: Ranges
    integers: Sequence[Any] = ()

    def __call__(
        self,
        id: str,
        place: str,
        title: str,
        show: Any,
        given: Sequence[Any] = (),
        uses: Iterable[Used] = (),
        *,
        ranges: Ranges | None = None,
        about: Iterable[Any] = (),
        cited: str = "",
        repairs: Iterable[str] = (),
    ) -> Claim:
        """A claim whose `given` starts with the range of each of its symbols, and those `about`.

        `ranges` replaces some of the usual ones.
        """
        present = set(about).union(*(formula.free_symbols for formula in (show, *given)))
        table = {**self.ranges, **(ranges or {})}
        bounds = [bound for symbol in table if symbol in present for bound in table[symbol]]
        integers = [symbol for symbol in self.integers if symbol in present or show.has(symbol)]
        return Claim(
            id,
            show,
            [*bounds, *given],
            integers,
            uses,
            repairs=repairs,
            title=title,
            place=place,
            cited=cited,
        )


def foundations(
    claims: Sequence[Claim], *shelves: Sequence[Claim], kept: Iterable[str] = ()
) -> list[list[Claim]]:
    """From each shelf, those `kept`, and what they and the claims rest on and do not supply."""
    known = {claim.id: claim for shelf in (*shelves, claims) for claim in shelf}
    asked = {claim.id for claim in claims}
    needed = {claim.id for claim in with_foundations(list(known.values()), (*asked, *kept))} - asked
    return [[claim for claim in shelf if claim.id in needed] for shelf in shelves]
