"""What is in force after a run of comments and of the text's own definitions."""

from collections.abc import Iterable
from dataclasses import replace

from theory.documents.comments import Comment
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.conventions import Usage
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.tokens import Tokens, written

_Key = tuple[str, int]  # a spelling, and the number of arguments


class _InForce:
    def __init__(self) -> None:
        self.definitions: dict[_Key, Definition] = {}
        self.given: list[Tokens] = []
        self.withdrawn: list[Tokens] = []

    def apply(self, comment: Comment) -> None:
        self.given += comment.given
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
            for key, old in list(self.definitions.items()):
                if key[0] in comment.names and not old.declared:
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


def scope_of(comments: Iterable[Comment], usage: Usage) -> Scope:
    comments, state = list(comments), _InForce()
    for comment in comments:
        state.apply(comment)

    def named(word: str) -> frozenset[str]:
        return frozenset(
            name for comment in comments if comment.word == word for name in comment.names
        )

    settled = dict(comment.settles for comment in comments if comment.settles)
    return Scope(
        tuple(state.given),
        tuple(state.definitions.values()),
        named("function"),
        named("constant"),
        named("number"),
        settled=settled,
        usage=usage,
        withdrawn=tuple(state.withdrawn),
        forgotten=named("forget"),
        varying=next((own.varying for own in comments[::-1] if own.varying), ()),
    )
