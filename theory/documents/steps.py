"""The steps that some segments hold, before they have ids and positions."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from numerics.terms.errors import InputError
from theory.documents.comments import Comment
from theory.documents.context.displays import choice_in, hedge_of
from theory.documents.context.ledger import read_context
from theory.documents.context.register import Register
from theory.documents.context.selection import FactSource
from theory.documents.drafting import Drafter
from theory.documents.interruption import may_be_interrupted
from theory.documents.model import Step
from theory.documents.outline import STRIDE, Display, Outline
from theory.documents.places import Holder, Site, Sites
from theory.documents.prose.mentions import ANOTHER_BASE, HIDDEN_LOGARITHMS, Mentions
from theory.documents.prose.reuse import is_an_error_at_a_round
from theory.documents.prose.sentences import Sentence
from theory.documents.rates.notation import is_a_rate
from theory.documents.relations import quoted
from theory.documents.scopes import Scopes
from theory.documents.slips.binding import Misbinding, misbinding
from theory.documents.source.packages import is_in_latex
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outermost, partners, signs_of, split, texts
from theory.documents.syntax.chains import SIGNS, Role
from theory.documents.syntax.conventions import Usage
from theory.documents.syntax.crowds import MOST_IN_FORCE
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.roles import hidden_relation
from theory.documents.syntax.tokens import Kind, Token, Tokens, written
from theory.kernel.verdicts import Verdict

_CROWDED = f"more than {MOST_IN_FORCE} hypotheses and definitions"


@dataclass
class Unplaced:
    """It speaks of other steps by their serials, and of positions by tokens."""

    serial: int
    step: Step
    sign: Token
    tokens: Tokens
    opening: Token  # of its display
    passage: int
    site: Site
    is_inline: bool
    name: str  # the label that is its own
    labels: Sequence[str]  # all that cover it
    references: Sequence[str]
    blueprint: Sequence[str]  # the labels in a \\uses round it
    used: Sequence[int]
    stop: tuple[Token, str] | None = None  # where its reading stopped, and why
    lender: int | None = None  # the step with whose id its caveat begins
    sources: Sequence[FactSource] = ()
    misbinding: Misbinding | None = None


@dataclass
class Findings:
    """Of one segment."""

    faults: list[Token]
    holders: Mapping[str, Holder]  # by label
    steps: list[Unplaced] = field(default_factory=list)
    bracketed: list[Token] = field(default_factory=list)  # signs in what names a set or an event


class StepFinder:
    def __init__(
        self, outlines: Mapping[int, Outline], mentions: Mentions, usage: Usage, labels: Set[str]
    ) -> None:
        """The last three are those of the whole document."""
        self.mentions, self.labels, self.changing = mentions, labels, mentions.changing_constants
        self.sites = {i: Sites(outline.passages) for i, outline in outlines.items()}
        self._findings = {
            i: Findings(own.faults, self.sites[i].labelled) for i, own in outlines.items()
        }
        scopes = Scopes(usage)
        register = Register(lambda display: scopes.at(display.comments, _formulas_at(display)))
        self.found, self.drafter = register.found, Drafter(register, self.changing)
        self.labelled = defaultdict[str, list[int]](list)
        self.covering = defaultdict[int, list[str]](list)
        self.names: dict[int, str] = {}
        for i, outline in outlines.items():
            for display in outline.displays:
                may_be_interrupted()
                places = register.add(display)
                self._label(display, places)
                _account_for(display, self._findings[i], has_steps=bool(places))
        passages = (passage for outline in outlines.values() for passage in outline.passages)
        self.ties = read_context(passages, register)
        self.serials, counts = list[int](), Counter[int]()
        for segment in (display.number // STRIDE for display, _, _ in self.found):
            self.serials.append(segment * STRIDE + counts[segment])
            counts[segment] += 1

    def _label(self, display: Display, places: range) -> None:
        """A row's label names the whole chain that passes through the row."""
        main = [i for i in places if self.found[i].relation.chain.role is Role.MAIN]
        for row, labels in display.layout.labels.items():
            on_row = [i for i in main if row in self.found[i].relation.chain.rows]
            is_shared = len(display.layout.labels) == 1 and not display.opening.text.startswith(
                ("align", "gather", "eqnarray", "flalign")
            )
            chosen = main if is_shared or not on_row else on_row
            self._cover(labels, chosen)
            before = [i for i in chosen if is_shared or self.found[i].relation.row <= row]
            if before:
                self.names.setdefault(before[-1], labels[0])
        self._cover([label for frame in display.frames for label in frame.labels], main)

    def _cover(self, labels: Sequence[str], places: Sequence[int]) -> None:
        for label in labels:
            self.labelled[label] += places
        for place in places:
            self.covering[place] += labels

    def findings(self) -> Mapping[int, Findings]:
        for place, serial in enumerate(self.serials):
            may_be_interrupted()
            self._findings[serial // STRIDE].steps.append(self._step(place))
        return self._findings

    def _used(self, display: Display) -> tuple[list[int], str]:
        """With a caveat, if a label stands for no display."""
        places, caveat = list[int](), ""
        for comment in (comment for comment in display.own if comment.word == "using"):
            for label in comment.names:
                own = [
                    k for k in self.labelled.get(label, ()) if self.found[k].display is not display
                ]
                if not own and (label not in self.labels or self.labelled.get(label)):
                    cause = f"no other display with a relation has the label {label}"
                    raise InputError(f"{comment.token.place}: {cause}")
                if not own and not caveat:
                    caveat = f"{label}, which it uses, has no display to read"
                places += own
        return list(dict.fromkeys(places)), caveat

    def _step(self, place: int) -> Unplaced:
        display, scope, relation = self.found[place]
        used, unusable = self._used(display)
        text, accept = written(relation.tokens), _said(display.own, "accept")
        step = Step("", text, reason=relation.tentative, accept=accept, place=display.heading)
        is_main = relation.chain.role is Role.MAIN
        own = Unplaced(
            self.serials[place],
            step,
            relation.sign,
            relation.tokens,
            display.opening,
            display.number,
            self.sites[display.number // STRIDE].of(display),
            display.is_inline,
            self.names.get(place, ""),
            self.covering.get(place, ()),
            () if relation.skipped else display.references,
            [label for frame in display.frames for label in frame.uses] if is_main else (),
            [self.serials[k] for k in used],
        )
        is_waived = any(comment.word == "skip" for comment in display.own)
        own.misbinding = None if is_waived else self._misbinding(place)
        if skipped := "a comment skips it" if is_waived else relation.skipped:
            own.step, own.used = replace(step, verdict=Verdict.SKIPPED, reason=skipped), ()
        elif (doubt := relation.chain.doubt) is not None:
            own.stop = (
                doubt,
                "it is unclear whether the formula goes on here; add a sign or a comma",
            )
        elif scope.is_partial:  # what is left out may say what kind of thing a name is
            own.stop = relation.sign, f"{_CROWDED} bear on it, the limit"
        elif (unknown := relation.unknown) is None:
            self._draft(own, place, used, unusable)
        elif relation.tentative:
            own.step, own.used = replace(step, verdict=Verdict.SKIPPED), ()
        else:
            own.stop = unknown, f"{quoted(unknown)} may change what it says, and is not understood"
        return own

    def _misbinding(self, place: int) -> Misbinding | None:
        """A side that two steps share belongs to the first."""
        relation, chain = self.found[place].relation, self.found[place].relation.chain
        shared = set(map(id, self.found[place - 1].relation.tokens if place else ()))
        sides = [own for own in split(relation.tokens, SIGNS) if own and id(own[0]) not in shared]
        conditions = (own.tokens for own in (*chain.conditions, *chain.quantifiers))
        beside = [chain.around(relation.sign), *conditions]
        display = self.found[place].display
        is_a_bound = not words.ORDERS.isdisjoint(signs_of(beside[0]))
        return misbinding(sides, beside, display.recent, display.preface, is_a_bound=is_a_bound)

    def _draft(self, own: Unplaced, place: int, used: Sequence[int], unusable: str) -> None:
        display, _, relation = self.found[place]
        draft, caveat, lender, sources = self.drafter.draft(place, used)
        own.sources = [x._replace(claims=tuple(self.serials[k] for k in x.claims)) for x in sources]
        hedge = self._hedge(display, draft)
        if HIDDEN_LOGARITHMS in self.mentions.history.habits and is_a_rate(relation.tokens):
            settled = {"lesssim": "unsure", **draft.scope.settled}
            draft = replace(draft, scope=replace(draft.scope, settled=settled))
        is_supposed = relation.tentative or (relation.cue and not relation.is_asserted)
        if is_supposed or relation.caveat or unusable or hedge:
            draft = replace(draft, is_hedged=True)
        untied = "nothing ties its left side to the right" if relation.is_untied else ""
        weightier = relation.caveat or relation.cue or unusable or untied
        own.lender = None if weightier or lender is None else self.serials[lender]
        draft = draft.narrowed()
        caveat = weightier or caveat or hedge or _unstated_choice(display, draft)
        own.step = replace(own.step, draft=draft, caveat=caveat, is_inline=display.is_inline)

    def _hedge(self, display: Display, draft: Draft) -> str:
        """Why the text may not mean a step as it is read."""
        rests_on_others = draft.borrowed or not all(fact.is_a_claim for fact in draft.facts)
        if draft.scope.is_thinned and rests_on_others:
            return f"{_CROWDED} are in force, the limit, and others may bear on what it uses"
        if other := self.mentions.arithmetic.get(display.section):
            return f'the section has "{other}", so its numbers may not be real'
        if hedge := hedge_of(display):
            return f'the text has "{hedge}"'
        if ANOTHER_BASE in self.mentions.history.habits and "base" not in draft.scope.settled:
            if any(token.text == r"\log" for token in draft.show):
                return "the text gives log another base; say so with `convention`"
        if is_an_error_at_a_round(draft.show, Sentence([display.lead])):
            return "its e may be the error that the text speaks of"
        if not self.changing.isdisjoint(texts(draft.show)):
            return "the text lets its constants change from line to line"
        return ""


def _unstated_choice(display: Display, draft: Draft) -> str:
    """A range in a comment does not say how a name was picked, as a definition does."""
    said = choice_in(display) if draft.scope.given and not draft.scope.definitions else ""
    return said and f'the text has "{said}", and no `let` says what was chosen'


def _account_for(display: Display, found: Findings, *, has_steps: bool) -> None:
    """No relation that gives no step may pass in silence."""
    reported = len(found.faults) + len(found.bracketed)
    for chain in (chain for chain in display.layout.chains if not chain.signs):
        # A fault may have swallowed a relation.
        faults = [token for token in chain.tokens if token.kind is Kind.FAULT]
        if faults:
            found.faults.append(faults[0])
        elif chain.role is Role.MAIN and (sign := hidden_relation(chain.tokens)) is not None:
            if hidden_relation(_unbracketed(chain.tokens)) is not None:
                cause = "this relation stands inside something that is not read"
                found.faults.append(sign.spelt(cause, Kind.FAULT))
            elif not has_steps:
                found.bracketed.append(sign)
    is_silent = not has_steps and reported == len(found.faults) + len(found.bracketed)
    if is_silent and display.first_sign is not None:
        cause = "this relation stands in text, or in something else that is not read"
        found.faults.append(display.first_sign.spelt(cause, Kind.FAULT))
    elif is_silent and (unknown := _unknown_infix(display)) is not None:
        cause = f"{unknown.text} is neither defined nor known to lemmata, and may be a relation"
        found.faults.append(unknown.spelt(cause, Kind.FAULT))


def _formulas_at(display: Display) -> Iterator[Tokens]:
    yield from (chain.tokens for chain in display.layout.chains)
    yield from display.supposed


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


def _said(comments: Iterable[Comment], word: str) -> str:
    return "; ".join(comment.text for comment in comments if comment.word == word)
