"""The hypotheses and definitions that bear on a display, where too many are in force for it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from theory.documents.syntax.brackets import split, texts
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.dependence import subscript_at
from theory.documents.syntax.natures import Nature, nature_of_members
from theory.documents.syntax.scope import Scope, marks_in
from theory.documents.syntax.tokens import Tokens, written

MOST_IN_FORCE = 100
_LONGEST_SCRIPT = 12  # tokens
_NO_NAME, _IN_A_BODY = "", "in the body: "

_Member = Tokens | Definition


class Crowd:
    """It knows members by their ids, so that its work on all of them is done within sets."""

    def __init__(self) -> None:
        self._members: dict[int, tuple[_Member, set[str]]] = {}  # each with the keys that it seeks
        self._index = defaultdict[str, set[int]](set)

    def thinned(self, scope: Scope, formulas: Iterable[Tokens]) -> Scope:
        """If too many are linked to the formulas even so, it is partial and fit for no step."""
        members: list[_Member] = [*scope.withdrawn, *scope.given, *scope.definitions]
        if len(members) <= MOST_IN_FORCE:
            return scope
        places = dict(zip(map(id, members), count()))
        for new in places.keys() - self._members.keys():
            self._enter(members[places[new]])
        keys, seen, taken = {_NO_NAME}.union(*map(_sought_by, formulas)), set[str](), list[int]()
        while keys and len(taken) <= MOST_IN_FORCE:
            if scope.given or scope.withdrawn:  # one may reach the step through a definition
                keys |= {_IN_A_BODY + key for key in keys}
            found = set[int]().union(*(self._index[key] for key in keys)).difference(taken)
            in_order = sorted(found & places.keys(), key=places.__getitem__, reverse=True)
            latest = in_order[: MOST_IN_FORCE + 1]
            taken, seen = taken + latest, seen | keys
            keys = set[str]().union(*(self._members[own][1] for own in latest)) - seen
        kept = sorted(places[own] for own in taken[:MOST_IN_FORCE])
        given, defined = len(scope.withdrawn), len(members) - len(scope.definitions)
        return replace(
            scope,
            withdrawn=tuple(scope.withdrawn[i] for i in kept if i < given),
            given=tuple(scope.given[i - given] for i in kept if given <= i < defined),
            definitions=tuple(scope.definitions[i - defined] for i in kept if i >= defined),
            is_thinned=True,
            is_partial=len(taken) > MOST_IN_FORCE,
        )

    def _enter(self, member: _Member) -> None:
        if isinstance(member, Definition):
            formula = [*member.head.tokens, *member.body]
            keys = _keys_of(member.head.tokens) | {_IN_A_BODY + x for x in _keys_of(member.body)}
        else:
            formula, keys = [*member], _keys_of(member) or {_NO_NAME}
            if _declares_a_family(member):
                keys |= marks_in(member)
        self._members[id(member)] = member, _sought_by(formula)
        for key in keys:
            self._index[key].add(id(member))


def _declares_a_family(hypothesis: Tokens) -> bool:
    """If x_1 is a matrix, then x_2 is read as one."""
    _, *sets = split(hypothesis, (r"\in",))
    return any(nature_of_members(own) not in (None, Nature.NUMBER) for own in sets)


def _keys_of(formula: Tokens) -> set[str]:
    return {key for mark, numeral in _names_in(formula) for key in (mark + numeral, f"{mark}_")}


def _names_in(formula: Tokens) -> Iterator[tuple[str, str]]:
    """Each letter, with its subscript if that is a numeral and says that no other is meant."""
    has_dots = r"\dots" in texts(formula)
    for i, token in enumerate(formula):
        if marks := marks_in([token]):
            script = written(subscript_at(formula[i : i + _LONGEST_SCRIPT], 0))
            numeral = f"_{script}" if script.isdigit() and not has_dots else ""
            yield from ((mark, numeral) for mark in marks)


def _sought_by(formula: Tokens) -> set[str]:
    """x_1 has to do with x and x_i, and those with any x, but it has not with x_2."""
    return {
        key
        for mark, numeral in _names_in(formula)
        for key in ((mark + numeral, mark) if numeral else (f"{mark}_",))
    }
