"""Standings again, once every result is in: only a proof shows which steps a step rests on."""

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from theory.claims.graph import Standing, foundations, standing_of
from theory.running.results import Result


def settled(results: Mapping[str, Result]) -> dict[str, Result]:
    """A step that closes a circle rests on nothing that is established."""
    uses = {id: tuple(x for x in own.uses if x in results) for id, own in results.items()}
    unsure = {id for id, own in results.items() if uses[id] != own.uses}  # of an unchecked step
    unsure |= {id for id, own in results.items() if own.has_a_gap}
    while True:
        try:
            order = list(TopologicalSorter(uses).static_order())
            break
        except CycleError as error:
            used, user = error.args[1][:2]
            uses[user] = tuple(id for id in uses[user] if id != used)
            unsure.add(user)
    found = dict(results)
    for id in order:
        beneath = [found[used] for used in uses[id]]
        if beneath or id in unsure:
            standings = [own.standing for own in beneath]
            if id in unsure:
                standings.append(Standing.OPEN)
            rests_on = foundations({own.id: (own.verdict, own.rests_on) for own in beneath})
            found[id] = replace(
                found[id],
                uses=tuple(x for x in found[id].uses if x in uses[id] or x not in results),
                standing=standing_of(found[id].verdict, standings),
                rests_on=tuple(dict.fromkeys((*rests_on, *found[id].rests_on))),
            )
    return found
