"""A step that was read from LaTeX, and what is said of it beside its verdict."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from numerics.terms.tree import Op, Sort, Term
from theory.claims.answers import Answer
from theory.claims.claim import statement_text
from theory.documents.slips.model import Correction, Suspicion
from theory.documents.syntax.conventions import Choice
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.tokens import Token, Tokens, Unreadable
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Verdict

_MOST_LINES = 8


@dataclass(frozen=True)
class Excerpt:
    """Source lines, each with its number and the columns to mark."""

    column: int
    lines: tuple[tuple[int, str, int, int], ...]

    @classmethod
    def of(cls, focus: Token, tokens: Tokens = ()) -> Excerpt:
        source = focus.source
        spans = sorted({token[3:5] for token in (focus, *tokens) if token.source is source})
        marked: dict[int, tuple[int, int]] = {}
        while spans:
            line, column = source.position(spans[0][0])
            count = bisect_right(spans, line, key=lambda span: source.position(span[0])[0])
            start, end = max(spans[:count], key=itemgetter(1))
            marked[line] = column, source.position(start)[1] + end - start
            del spans[:count]
        home, column = source.position(focus.start)
        nearest = sorted(sorted(marked, key=lambda line: abs(line - home))[:_MOST_LINES])
        lines = ((line, source.line(line), *marked[line]) for line in nearest)
        return cls(column, tuple((n, own, a, min(b, len(own) + 1)) for n, own, a, b in lines))


class Origin(NamedTuple):
    """Of a fact of the text."""

    place: str
    steps: tuple[str, ...]  # that claim it
    is_unchecked: bool = False  # a proof asserts it in passing


@dataclass(frozen=True)
class Step:
    id: str
    text: str  # as it was typed
    file: str | None = None
    line: int | None = None
    excerpt: Excerpt | None = None
    draft: Draft | None = None
    verdict: Verdict | None = None  # if it is unread or skipped
    reason: str = ""  # why; or why it may be no claim, and is skipped unless it is proved
    caveat: str = ""  # why a failure is no finding
    uses: tuple[str, ...] = ()
    refers_to: tuple[str, ...] = ()
    accept: str = ""  # the reason that a comment gives for accepting a finding
    display: str = ""  # where its display opens
    title: str = ""
    place: str = ""
    is_lost_input: bool = False  # it stands for a file that could not be read
    origins: tuple[Origin, ...] = ()  # of the facts of its draft
    is_inline: bool = False
    theorem: str = ""  # that it states or helps to prove
    section_number: str = ""  # as TeX prints it, if that is certain
    equation_number: str = ""  # likewise, with its brackets
    flaw: str = ""  # a slip that shows in how it is written
    correction: Correction | None = None  # of that

    def unread(self, error: Unreadable) -> Step:
        """With its excerpt marking where reading stopped, unless a flaw is to be reported."""
        excerpt = self.excerpt
        if excerpt is not None and not self.flaw:
            excerpt = replace(Excerpt.of(error.token), column=excerpt.column)
        reason = f"{error} (reading stopped at {error.token.place})"
        return replace(self, verdict=Verdict.UNREAD, reason=reason, excerpt=excerpt)


@dataclass(frozen=True)
class Echo:
    """What a result says of one reading."""

    show: Term
    given: tuple[Term, ...]  # with the definitions
    untied: tuple[str, ...]  # quantities, as they are written
    choices: tuple[Choice, ...]
    notation: Mapping[str, str]
    granted: tuple[Term, ...] = ()  # so that it has a value

    @property
    def stated(self) -> list[Term]:
        return [term for term in self.given if term not in self.granted]

    @cached_property
    def spelt_out(self) -> str:
        """A name that only a part as it is written holds is not declared."""
        shown = (x for formula in (self.show, *self.given) for x in shown_names(formula))
        sorts = {x.label: x.sort for x in shown if x.sort is not Sort.REAL}
        return statement_text(sorts, self.given, self.show).replace("`", "")


class Grounds(NamedTuple):
    facts: tuple[int, ...] = ()  # places in the draft's
    definitions: tuple[str, ...] = ()  # by a := of the text
    grants: tuple[tuple[str, str], ...] = ()  # each with why


@dataclass(frozen=True)
class Decision:
    """On one reading. It has no positions, so it holds wherever the step moves."""

    verdict: Verdict
    echo: Echo | None = None
    statement: Statement | None = None  # what the kernel was asked
    answer: Answer = field(default_factory=Answer)
    reason: str = ""
    holds_if: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()  # that say what `holds_if` does
    suspicion: Suspicion | None = None
    grounds: Grounds = field(default_factory=Grounds)
    regime: str = ""  # of a rate: what varies, and what is fixed
    stopped_at: int | None = None  # if it is unread: the number of a token of the narrowed draft
    lacks_only_a_value: bool = False  # it needs context, but no failure was found
    lacks_advice: bool = False  # nobody was to see it, so none was sought


Decisions = tuple[Decision, ...]  # on the readings of one step


@dataclass(frozen=True)
class Alternative:
    statement: str
    verdict: Verdict
    choices: tuple[Choice, ...]  # those in which the readings differ
    echo: Echo
    regime: str


@dataclass(frozen=True)
class Notes:
    step: Step
    echo: Echo | None = None  # of its first reading
    untied: tuple[str, ...] = ()
    conditions: tuple[Term, ...] = ()
    comments: tuple[str, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    suspicion: Suspicion | None = None
    notation: Mapping[str, str] = field(default_factory=dict)
    granted: tuple[Term, ...] = ()  # in any reading

    @classmethod
    def of(cls, step: Step, echoes: Sequence[Echo]) -> Notes:
        notation = {label: latex for echo in echoes for label, latex in echo.notation.items()}
        granted = tuple(term for echo in echoes for term in echo.granted)
        return cls(step, echoes[0] if echoes else None, notation=notation, granted=granted)


def text(term: Term) -> str:
    return str(term).replace("`", "")


def shown_names(term: Term) -> Iterator[Term]:
    if term.op is Op.NAME:
        yield term
    for arg in term.args[1:] if term.op is Op.NAMED else term.args:
        yield from shown_names(arg)
