"""The graph of `uses`, and the standing that it gives each step."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from graphlib import CycleError, TopologicalSorter
from typing import Protocol, TypeVar

from numerics.terms.errors import InputError
from theory.claims.reach import reached
from theory.kernel.verdicts import Verdict


class Standing(StrEnum):
    ESTABLISHED = "established"
    UNSUPPORTED = "unsupported"
    OPEN = "open"


class Vertex(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def uses(self) -> tuple[str, ...]: ...
    @property
    def file(self) -> str | None: ...
    @property
    def line(self) -> int | None: ...


Listed = TypeVar("Listed", bound=Vertex)


def schedule(claims: Sequence[Vertex]) -> TopologicalSorter[str]:
    """Offers each claim once all that it uses are done."""
    counts = Counter(claim.id for claim in claims)
    for claim in claims:
        where = f"{claim.file}:{claim.line}: " if claim.file else ""
        if counts[claim.id] > 1:
            raise InputError(f"{where}more than one claim has the id {claim.id!r}")
        for used in claim.uses:
            if used not in counts:
                raise InputError(
                    f"{where}{claim.id!r} uses {used!r}, which is not among the claims"
                )
    order = TopologicalSorter({claim.id: claim.uses for claim in claims})
    try:
        order.prepare()
    except CycleError as error:
        cycle = " uses ".join(reversed(error.args[1]))
        raise InputError(f"the claims use each other in a circle: {cycle}") from None
    return order


def with_foundations(claims: Sequence[Listed], ids: Iterable[str]) -> list[Listed]:
    """These claims and all that they rest on, in the order of the list."""
    found = reached({claim.id: claim.uses for claim in claims}, ids)
    return [claim for claim in claims if claim.id in found]


def resting_on(claims: Sequence[Vertex], id: str) -> list[str]:
    users: dict[str, list[str]] = {}
    for claim in claims:
        for used in claim.uses:
            users.setdefault(used, []).append(claim.id)
    found = reached(users, users.get(id, ()))
    return [claim.id for claim in claims if claim.id in found]


def heights(claims: Sequence[Vertex]) -> Counter[str]:
    """The length of the longest chain of claims that waits for each. There must be no cycle."""
    uses = {claim.id: claim.uses for claim in claims}
    height = Counter[str]()
    for id in reversed(list(TopologicalSorter(uses).static_order())):
        for used in uses[id]:
            height[used] = max(height[used], height[id] + 1)
    return height


def standing_of(verdict: Verdict, beneath: Sequence[Standing]) -> Standing:
    if verdict.is_flag or Standing.UNSUPPORTED in beneath:
        return Standing.UNSUPPORTED
    if verdict in (Verdict.PROVED, Verdict.CITED) and Standing.OPEN not in beneath:
        return Standing.ESTABLISHED
    return Standing.OPEN


def foundations(used: Mapping[str, tuple[Verdict, tuple[str, ...]]]) -> tuple[str, ...]:
    """The flagged and cited claims beneath a step, from each used claim's verdict and own."""
    found: list[str] = []
    for claim, (verdict, beneath) in used.items():
        found += [claim, *beneath] if verdict.is_flag or verdict is Verdict.CITED else beneath
    return tuple(dict.fromkeys(found))
