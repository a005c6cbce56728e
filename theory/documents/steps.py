"""A document's steps, each with its readings and its place in the graph."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from numerics.terms.errors import InputError
from theory.documents.comments import Comment
from theory.documents.context.ledger import read_context
from theory.documents.context.register import Register
from theory.documents.context.splicing import splice
from theory.documents.drafting import Drafter
from theory.documents.interruption import may_be_interrupted
from theory.documents.model import Excerpt, Origin, Step
from theory.documents.outline import Display, Outline
from theory.documents.places import Places, equation_number
from theory.documents.rates.notation import is_a_rate
from theory.documents.relations import quoted
from theory.documents.scopes import scope_of
from theory.documents.source.packages import is_in_latex
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outermost, partners
from theory.documents.syntax.chains import Role
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.roles import hidden_relation
from theory.documents.syntax.survey import usage_of
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written
from theory.kernel.verdicts import Verdict


def steps_of(outline: Outline) -> list[Step]:
    return _Builder(outline).steps()


class _Builder:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.faults = outline, [*outline.faults, *outline.lost_inputs]
        self.places = Places(outline.passages)
        splice(outline.passages)
        chains = (chain.tokens for display in outline.displays for chain in display.layout.chains)
        usage = usage_of([*outline.inline, *chains])
        scope = cache(lambda comments: scope_of(comments, usage))
        register = Register(lambda display: scope(display.comments))
        self.found = register.found
        self.bracketed: list[Token] = []  # a sign of each formula that only names a set or an event
        self.labelled: dict[str, list[int]] = defaultdict(list)
        self.names: dict[int, str] = {}
        for display in outline.displays:
            may_be_interrupted()
            places = register.add(display)
            self._label(display, places)
            self._account_for(display, has_steps=bool(places))
        read_context(outline.passages, register)
        self.ids = list(self._ids())
        self.drafter = Drafter(register, self.ids)

    def _account_for(self, display: Display, *, has_steps: bool) -> None:
        """No relation that gives no step may pass in silence."""
        reported = len(self.faults) + len(self.bracketed)
        for chain in (chain for chain in display.layout.chains if not chain.signs):
            # A fault may have swallowed a relation.
            faults = [token for token in chain.tokens if token.kind is Kind.FAULT]
            if faults:
                self.faults.append(faults[0])
            elif chain.role is Role.MAIN and (sign := hidden_relation(chain.tokens)) is not None:
                if hidden_relation(_unbracketed(chain.tokens)) is not None:
                    cause = "this relation stands inside something that is not read"
                    self.faults.append(sign.spelt(cause, Kind.FAULT))
                elif not has_steps:
                    self.bracketed.append(sign)
        is_silent = not has_steps and reported == len(self.faults) + len(self.bracketed)
        if is_silent and display.first_sign is not None:
            cause = "this relation stands in text, or in something else that is not read"
            self.faults.append(display.first_sign.spelt(cause, Kind.FAULT))
        elif is_silent and (unknown := _unknown_infix(display)) is not None:
            cause = f"{unknown.text} is neither defined nor known to lemmata, and may be a relation"
            self.faults.append(unknown.spelt(cause, Kind.FAULT))

    def _label(self, display: Display, places: range) -> None:
        """A row's label names the whole chain that passes through the row."""
        main = [i for i in places if self.found[i].relation.chain.role is Role.MAIN]
        for row, labels in display.layout.labels.items():
            on_row = [i for i in main if row in self.found[i].relation.chain.rows]
            is_shared = len(display.layout.labels) == 1 and not display.opening.text.startswith(
                ("align", "gather", "eqnarray", "flalign")
            )
            chosen = main if is_shared or not on_row else on_row
            for label in labels:
                self.labelled[label] += chosen
            before = [i for i in chosen if is_shared or self.found[i].relation.row <= row]
            if before:
                self.names.setdefault(before[-1], labels[0])
        for label in (label for frame in display.frames for label in frame.labels):
            self.labelled[label] += main

    def _ids(self) -> Iterator[str]:
        counts = Counter[str]()
        signs = [*(relation.sign for _, _, relation in self.found), *self.faults, *self.bracketed]
        for i, sign in enumerate(signs):
            id = self.names.get(i) or f"{Path(sign.source.name).name}:{_line(sign)}"
            counts[id] += 1
            while counts[id] > 1 and counts[numbered := f"{id}#{counts[id]}"]:
                counts[id] += 1
            if counts[id] > 1:
                counts[id := numbered] += 1
            yield id

    def steps(self) -> list[Step]:
        steps = list(map(self._step, range(len(self.found))))
        for id, fault in zip(self.ids[len(steps) :], self.faults, strict=False):
            is_lost = fault in self.outline.lost_inputs
            step = Step(id, "", verdict=Verdict.UNREAD, reason=fault.text, is_lost_input=is_lost)
            steps.append(_at(step, fault))
        for id, sign in zip(self.ids[len(steps) :], self.bracketed, strict=True):
            reason = "its relations are all in brackets, so it states nothing"
            steps.append(_at(Step(id, sign.text, verdict=Verdict.SKIPPED, reason=reason), sign))
        steps = _with_blueprint(steps, self._blueprint_edges())
        order = sorted(range(len(self.found)), key=lambda i: self.found[i].display.number)
        return [*(steps[i] for i in order), *steps[len(order) :]]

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

    def _used(self, display: Display) -> tuple[list[int], str]:
        """With a caveat, if a label stands for no display."""
        places, caveat = list[int](), ""
        for comment in (comment for comment in display.own if comment.word == "using"):
            for label in comment.names:
                own = [
                    k for k in self.labelled.get(label, ()) if self.found[k].display is not display
                ]
                if not own and (label not in self.outline.labels or self.labelled.get(label)):
                    cause = f"no other display with a relation has the label {label}"
                    raise InputError(f"{comment.token.place}: {cause}")
                if not own and not caveat:
                    caveat = f"{label}, which it uses, has no display to read"
                places += own
        return list(dict.fromkeys(places)), caveat

    def _step(self, place: int) -> Step:
        may_be_interrupted()
        display, _, relation = self.found[place]
        used, unusable = self._used(display)
        step = Step(
            self.ids[place],
            written(relation.tokens),
            reason=relation.tentative,
            uses=tuple(self.ids[k] for k in used),
            refers_to=() if relation.skipped else self._referred(display.references, place),
            accept=_said(display.own, "accept"),
            display=display.opening.place,
            place=display.heading,
            theorem=self.places.theorem(display),
            section_number=self.places.section_number(display),
            equation_number=equation_number(display, relation.sign, *relation.tokens[-1:]),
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
        if (unknown := relation.unknown) is not None:
            if relation.tentative:
                return replace(step, verdict=Verdict.SKIPPED, uses=())
            cause = f"{quoted(unknown)} may change what it says, and is not understood"
            return step.unread(Unreadable(unknown, cause))
        draft, caveat, sources = self.drafter.draft(place, used)
        origins = (
            Origin(x.origin.line, tuple(self.ids[k] for k in x.claims), x.is_unchecked)
            for x in sources
        )
        step = replace(step, origins=tuple(origins), is_inline=display.is_inline)
        hedge = self._hedge(display, draft)
        if self.outline.mentions.may_hide_logarithms and is_a_rate(relation.tokens):
            settled = {"lesssim": "unsure", **draft.scope.settled}
            draft = replace(draft, scope=replace(draft.scope, settled=settled))
        is_supposed = relation.tentative or (relation.cue and not relation.is_asserted)
        if is_supposed or relation.caveat or unusable or hedge:
            draft = replace(draft, is_hedged=True)
        if relation.is_untied:
            caveat = "nothing ties its left side to the right"
        caveat = relation.caveat or relation.cue or unusable or caveat or hedge
        return replace(step, draft=draft, caveat=caveat)

    def _hedge(self, display: Display, draft: Draft) -> str:
        """Why the text may not mean a step as it is read."""
        mentions = self.outline.mentions
        if other := mentions.arithmetic.get(display.section):
            return f'the section has "{other}", so its numbers may not be real'
        if display.hedge:
            return f'the text has "{display.hedge}"'
        if mentions.has_another_base and "base" not in draft.scope.settled:
            if any(token.text == r"\log" for token in draft.show):
                return "the text gives log another base; say so with `convention`"
        return ""


def _unknown_infix(display: Display) -> Token | None:
    outer = (c.tokens[i] for c in display.layout.chains for i in outermost(c.tokens) if i)
    unknown = (t for t in outer if t.kind is Kind.COMMAND and t.text not in words.KNOWN)
    return next((token for token in unknown if not is_in_latex(token.text)), None)


def _unbracketed(tokens: Tokens) -> Tokens:
    """Without the arguments and sets, in which a relation is an event or a condition."""
    inside = {
        k
        for i, j in partners(tokens).items()
        if tokens[i].text in (*words.ROUND, r"\langle")
        if tokens[i].text == r"\{" or (i, j) != (0, len(tokens) - 1)
        if not any(token.kind is Kind.BEGIN for token in tokens[i:j])
        for k in range(i, j)
    }
    return [token for k, token in enumerate(tokens) if k not in inside]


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
