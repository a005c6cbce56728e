"""A document's steps, each with its readings and its place in the graph."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from numerics.errors import InputError
from theory.documents.comments import Comment, scope_of
from theory.documents.model import Excerpt, Step
from theory.documents.outline import Display, Outline
from theory.documents.relations import Relation, is_readable, relations_in
from theory.kernel.verdicts import Verdict
from theory.latex import vocabulary as words
from theory.latex.brackets import split, texts
from theory.latex.chains import Role
from theory.latex.definitions import Definition, definition
from theory.latex.drafts import Borrowed, Draft, Hint
from theory.latex.scope import Scope
from theory.latex.survey import usage_of
from theory.latex.syntax import letters_in
from theory.latex.tokens import Token, Tokens, Unreadable, written

_EARLIER = 30  # relations of the same section that may serve a step as hints
_MOST_HINTS, _MOST_DISPLAYS = 12, 4


def steps_of(outline: Outline) -> list[Step]:
    return _Builder(outline).steps()


class _Builder:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.faults = outline, [*outline.faults, *outline.lost_inputs]
        chains = (chain.tokens for display in outline.displays for chain in display.layout.chains)
        usage = usage_of([*outline.inline, *chains])
        scope = cache(lambda comments: scope_of(comments, usage))
        self.found: list[tuple[Display, Scope, Relation]] = []
        self.labelled: dict[str, list[int]] = defaultdict(list)
        self._letters: dict[int, frozenset[str]] = {}  # by a formula's identity
        self.names: dict[int, str] = {}
        for display in outline.displays:
            first, own = len(self.found), scope(display.comments)
            is_backed = any(comment.word == "using" for comment in display.own)
            for relation in relations_in(display.layout, own, display.lead, is_backed=is_backed):
                self.found.append((display, own, relation))
            self._label(display, range(first, len(self.found)))
        self.ids = list(self._ids())

    def _label(self, display: Display, places: range) -> None:
        """A row's label names the whole chain that passes through the row."""
        main = [i for i in places if self.found[i][2].chain.role is Role.MAIN]
        for row, labels in display.layout.labels.items():
            on_row = [i for i in main if row in self.found[i][2].chain.rows]
            is_shared = len(display.layout.labels) == 1 and not display.opening.text.startswith(
                ("align", "gather", "eqnarray", "flalign")
            )
            chosen = main if is_shared or not on_row else on_row
            for label in labels:
                self.labelled[label] += chosen
            before = [i for i in chosen if is_shared or self.found[i][2].row <= row]
            if before:
                self.names.setdefault(before[-1], labels[0])
        for label in (label for frame in display.frames for label in frame.labels):
            self.labelled[label] += main

    def _ids(self) -> Iterator[str]:
        counts = Counter[str]()
        signs = [*(relation.sign for _, _, relation in self.found), *self.faults]
        for i, sign in enumerate(signs):
            id = self.names.get(i) or f"{Path(sign.source.name).name}:{_line(sign)}"
            counts[id] += 1
            while counts[id] > 1 and counts[numbered := f"{id}#{counts[id]}"]:
                counts[id] += 1
            if counts[id] > 1:
                counts[id := numbered] += 1
            yield id

    def steps(self) -> list[Step]:
        steps, earlier = list[Step](), deque[int](maxlen=_EARLIER)
        for i, (display, _, relation) in enumerate(self.found):
            if earlier and self.found[earlier[0]][0].section != display.section:
                earlier.clear()
            steps.append(self._step(i, earlier))
            if relation.chain.role is Role.MAIN:
                earlier.appendleft(i)
        for id, fault in zip(self.ids[len(steps) :], self.faults, strict=True):
            is_lost = fault in self.outline.lost_inputs
            step = Step(id, "", verdict=Verdict.UNREAD, reason=fault.text, is_lost_input=is_lost)
            steps.append(_at(step, fault))
        return _with_blueprint(steps, self._blueprint_edges())

    def _blueprint_edges(self) -> Iterator[tuple[int, list[str]]]:
        for i, (display, _, relation) in enumerate(self.found):
            labels = [label for frame in display.frames for label in frame.uses]
            if labels and relation.chain.role is Role.MAIN:
                yield i, self._targets(labels, i)

    def _targets(self, labels: Iterable[str], place: int) -> list[str]:
        places = (k for label in labels for k in self.labelled.get(label, ()))
        return list(dict.fromkeys(self.ids[k] for k in places if k != place))

    def _referred(self, labels: Iterable[str], place: int) -> tuple[str, ...]:
        """For each label, the step that bears it or the last that it covers."""
        covered = (self.labelled[label] for label in labels if self.labelled.get(label))
        places = (next((k for k in own if k in self.names), own[-1]) for own in covered)
        return tuple(dict.fromkeys(self.ids[k] for k in places if k != place))

    def _used(self, display: Display) -> list[int]:
        places: list[int] = []
        for comment in (comment for comment in display.own if comment.word == "using"):
            for label in comment.names:
                own = [k for k in self.labelled.get(label, ()) if self.found[k][0] is not display]
                if not own:
                    cause = f"no other display with a relation has the label {label}"
                    raise InputError(f"{comment.token.place}: {cause}")
                places += own
        return list(dict.fromkeys(places))

    def _step(self, place: int, earlier: Sequence[int]) -> Step:
        display, _, relation = self.found[place]
        used = self._used(display)
        step = Step(
            self.ids[place],
            written(relation.tokens),
            reason=relation.tentative,
            uses=tuple(self.ids[k] for k in used),
            refers_to=() if relation.skipped else self._referred(display.references, place),
            accept=_said(display.own, "accept"),
            display=display.opening.place,
            place=display.heading,
        )
        step = _at(step, relation.sign, relation.tokens)
        skipped = (
            "a comment skips it" if any(c.word == "skip" for c in display.own) else relation.skipped
        )
        if skipped:
            return replace(step, verdict=Verdict.SKIPPED, reason=skipped, uses=())
        if (doubt := relation.chain.doubt) is not None:
            cause = "it is unclear whether the formula goes on here; add a sign or a comma"
            return step.unread(Unreadable(doubt, cause))
        draft, caveat = self._draft(place, used, earlier)
        return replace(step, draft=draft, caveat=relation.caveat or caveat)

    def _conditions(self, place: int) -> tuple[list[Tokens], list[Tokens], str]:
        """Those of its own row, those that may bear on it, and a caveat for one that is unread."""
        display, _, relation = self.found[place]
        own, doubts, caveat = list(relation.premises), list[Tokens](), ""
        letters = letters_in(relation.tokens)
        for chain in display.layout.chains:
            if chain.role is Role.MAIN or not (chain.signs and letters & letters_in(chain.tokens)):
                continue
            on_row = chain.rows[0] == relation.row
            if not is_readable(chain.tokens):
                caveat = f"{written(chain.tokens)} beside it is not read"
            else:
                (own if on_row and chain.role is Role.CONDITION else doubts).append(chain.tokens)
        doubts += [f for f in display.supposed if self._letters_of(f) <= letters and is_readable(f)]
        return (
            own,
            doubts,
            caveat or f'the text has "{display.qualifier}"' * bool(display.qualifier),
        )

    def _draft(self, place: int, used: Sequence[int], earlier: Sequence[int]) -> tuple[Draft, str]:
        _, scope, relation = self.found[place]
        conditions, doubts, caveat = self._conditions(place)
        borrowed, definitions = list[Borrowed](), list[Definition]()
        for k in used:
            _, other, fact = self.found[k]
            given, own = other.reached_from([fact.tokens])
            given = [h for h in given if h not in scope.given] + self._conditions(k)[0]
            own = [d for d in own if d.declared and d not in scope.definitions]
            if fact.defines is not None and not own:
                definitions.append(replace(fact.defines, declared=True))
            elif is_readable(fact.tokens):
                borrowed.append(Borrowed(fact.tokens, given, own))
                caveat = caveat or f"{self.ids[k]} holds only under its own hypotheses" * bool(
                    given or own
                )
            else:
                caveat = f"{self.ids[k]}, which it uses, is no exact relation of numbers"
        if definitions:
            scope = replace(scope, definitions=(*definitions, *scope.definitions))
        hints, displays, nearby = self._context(place, doubts, earlier)
        return Draft(
            relation.tokens,
            relation.sign,
            scope,
            relation.chain.tokens,
            conditions,
            borrowed,
            doubts,
            hints,
            displays,
            nearby,
        ), caveat

    def _context(
        self, place: int, doubts: list[Tokens], earlier: Sequence[int]
    ) -> tuple[list[Hint], list[Hint], list[Definition]]:
        """The relations and definitions nearby that speak of the step's own letters."""
        display, _, relation = self.found[place]
        letters, marks = letters_in(relation.tokens), set(texts(relation.tokens))
        cited = [
            k for label in display.references for k in self.labelled.get(label, ()) if k < place
        ]
        hints, nearby = list[Hint](), dict[str, Definition]()
        for formula in {id(f): f for f in (*doubts, *display.nearby)}.values():
            if self._letters_of(formula) <= letters:
                hints.append((formula, f"given {written(formula)}"))
            sides = split(formula, words.ALL_RELATIONS) if formula[0].text in marks else []
            if len(sides) == 2 and formula[len(sides[0])].text == "=":
                with suppress(Unreadable):
                    new = definition(sides[0], formula[len(sides[0])], sides[1], declared=False)
                    if letters_in(sides[1]) and new.head.spelling not in ("i", "j", "k", "t"):
                        nearby.setdefault(new.head.spelling, new)
        displays: dict[int, Hint] = {}
        for k in dict.fromkeys([*cited, *earlier]):
            other = self.found[k][2]
            if other.defines is not None and other.tokens[0].text in marks:
                nearby.setdefault(other.defines.head.spelling, other.defines)
            elif not other.skipped and other.chain is not relation.chain:
                own = self._letters_of(other.tokens)
                if 2 * len(own & letters) >= len(own) > 0:
                    whole = other.chain.tokens if self._is_readable(k) else other.tokens
                    comment = (
                        f"using {self.names[k]}" if k in self.names else f"given {written(whole)}"
                    )
                    displays.setdefault(id(other.chain), (whole, comment))
        first, others = list(displays.values())[:1], list(displays.values())[1:]
        likest = first + sorted(others, key=lambda hint: len(letters ^ letters_in(hint[0])))
        return hints[:_MOST_HINTS], likest[:_MOST_DISPLAYS], list(nearby.values())[::-1]

    def _letters_of(self, formula: Tokens) -> frozenset[str]:
        if id(formula) not in self._letters:
            self._letters[id(formula)] = letters_in(formula)
        return self._letters[id(formula)]

    def _is_readable(self, place: int) -> bool:
        """Of the whole chain that a relation is in."""
        signs = (
            self.found[place][2].chain.tokens[i].text for i in self.found[place][2].chain.signs
        )
        return all(sign in words.RELATIONS for sign in signs)


def _line(token: Token) -> int:
    return token.source.position(token.start)[0]


def _at(step: Step, focus: Token, tokens: Tokens = ()) -> Step:
    return replace(
        step, file=focus.source.name, line=_line(focus), excerpt=Excerpt.of(focus, tokens)
    )


def _said(comments: Iterable[Comment], word: str) -> str:
    return "; ".join(comment.text for comment in comments if comment.word == word)


def _with_blueprint(steps: list[Step], edges: Iterable[tuple[int, list[str]]]) -> list[Step]:
    """An edge from \\uses that would close a cycle is only shown."""
    uses = {step.id: step.uses for step in steps}
    skipped = {step.id for step in steps if step.verdict is Verdict.SKIPPED}
    for place, targets in edges:
        step = steps[place]
        loose = [id for id in targets if {id, step.id} & skipped or _reaches(uses, id, step.id)]
        uses[step.id] = tuple(
            dict.fromkeys([*step.uses, *(id for id in targets if id not in loose)])
        )
        steps[place] = replace(
            step, uses=uses[step.id], refers_to=tuple(dict.fromkeys([*step.refers_to, *loose]))
        )
    return steps


def _reaches(uses: Mapping[str, Sequence[str]], start: str, end: str) -> bool:
    seen, waiting = set(), [start]
    while waiting:
        if (id := waiting.pop()) not in seen:
            seen.add(id)
            waiting += uses[id]
    return end in seen
