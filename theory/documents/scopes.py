"""What is in force after a run of comments and of the text's own definitions."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from theory.documents.comments import Comment
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.conventions import Usage
from theory.documents.syntax.crowds import MOST_IN_FORCE, Crowd
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.tokens import Tokens, written

_Key = tuple[str, int]  # a spelling, and the number of arguments
_LISTS = ("function", "constant", "number", "forget")


class Run(NamedTuple):
    """The first comments of a list, which may grow."""

    comments: list[Comment]
    size: int


class _InForce:
    def __init__(self) -> None:
        self.definitions: dict[_Key, Definition] = {}
        self.given: list[Tokens] = []
        self.withdrawn: list[Tokens] = []
        self.names = dict.fromkeys(_LISTS, frozenset[str]())
        self.settled: dict[str, str] = {}
        self.varying: tuple[Tokens, ...] = ()

    def copy(self) -> "_InForce":
        twin = _InForce()
        vars(twin).update((name, copy(own)) for name, own in vars(self).items())
        return twin

    def scope(self, usage: Usage) -> Scope:
        return Scope(
            tuple(self.given),
            tuple(self.definitions.values()),
            self.names["function"],
            self.names["constant"],
            self.names["number"],
            settled=dict(self.settled),
            usage=usage,
            withdrawn=tuple(self.withdrawn),
            forgotten=self.names["forget"],
            varying=self.varying,
        )

    def apply(self, comment: Comment) -> None:
        self.given += comment.given
        self.varying = comment.varying or self.varying
        if comment.word in self.names:
            self.names[comment.word] |= {*comment.names}
        if comment.settles:
            self.settled.update([comment.settles])
        if comment.word == "forget":
            for key, own in list(self.definitions.items()):
                if not own.declared and own.head.mark in comment.names:
                    del self.definitions[key]
        for new in comment.definitions:
            key = (new.head.spelling, len(new.parameters))
            old = self.definitions.get(key)
            if old is not None and _is_restated(old, new) and not new.declared:
                continue
            if old is not None and (comment.word != "end" or not old.declared):
                self._end(key, is_changed=not _is_restated(old, new))
            if comment.word == "let":
                self.definitions[key] = new
        if comment.word == "end":
            for key in [key for key in self.definitions if key[0] in comment.names]:
                if not self.definitions[key].declared:
                    self._end(key, is_changed=True)

    def _end(self, key: _Key, *, is_changed: bool) -> None:
        """What was said in terms of the old meaning must not take on the new one."""
        mark = self.definitions.pop(key).head.tokens[0].text
        if is_changed:
            for own, other in self.definitions.items():
                if mark in texts(other.body) and mark not in other.parameters:
                    self.definitions[own] = replace(other, is_unusable=True)
            self.withdrawn += [h for h in self.given if mark in texts(h)]
            self.given = [h for h in self.given if mark not in texts(h)]


def _is_restated(old: Definition, new: Definition) -> bool:
    """The same again, unless only now does it turn out to hold in one case."""
    is_same = (written(old.body), old.parameters) == (written(new.body), new.parameters)
    return is_same and (old.declared or old.is_unusable == new.is_unusable)


class Scopes:
    """Each is made from the one before, as far as they have the same comments."""

    def __init__(self, usage: Usage) -> None:
        self._usage, self._crowd = usage, Crowd()
        self._states: list[tuple[Run, _InForce]] = []  # after each run of the last scope
        self._known: dict[tuple[Comment, ...], Scope] = {}

    def at(self, runs: Sequence[Run], formulas: Iterable[Tokens]) -> Scope:
        if sum(run.size for run in runs) > MOST_IN_FORCE:
            return self._crowd.thinned(self._after(runs), formulas)
        comments = tuple(comment for run in runs for comment in run.comments[: run.size])
        if comments not in self._known:
            self._known[comments] = self._after(runs)
        return self._crowd.thinned(self._known[comments], formulas)

    def _after(self, runs: Sequence[Run]) -> Scope:
        states, state = self._states, _InForce()
        for depth, run in enumerate(runs):
            last, kept = states[depth] if depth < len(states) else (None, state)
            if last and last.comments is run.comments and last.size <= run.size:
                state, done = kept, last.size
            else:
                state, done = state.copy(), 0
            if done < run.size:
                for comment in run.comments[done : run.size]:
                    state.apply(comment)
                states[depth:] = [(run, state)]
        return state.scope(self._usage)
