"""One pass over a document's tokens, which tells what is prose and what is formula."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from numerics.terms.errors import InputError
from theory.documents.comments import read_comment
from theory.documents.interruption import may_be_interrupted
from theory.documents.prose.sentences import TIE
from theory.documents.source.apartness import Apartness, has_a_relation
from theory.documents.source.displays import SECTIONS
from theory.documents.source.expansion import Expander
from theory.documents.source.files import Project
from theory.documents.source.groups import GroupKind
from theory.documents.source.numbering import Counters
from theory.documents.source.packages import is_in_latex
from theory.documents.source.pseudocode import Blocks, Pseudocode, assignment
from theory.documents.source.recall import InertRun, Recall
from theory.documents.source.transcribing import Bearings, Transcriber
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.tokens import BLANK, Kind, Token, Tokens, Unreadable, written
from theory.documents.transcript import Transcript

_WORDS = frozenset({Kind.LETTERS, Kind.SPACE})
_TIES, _WIDE_SPACES = ("\\ ", "\\\n"), (r"\space", r"\quad", r"\qquad")
_A_SIGN_APART = "this sign is outside the formulas that it relates; write them as one"
_PICTURES = ("tikzpicture", "pgfpicture", "axis", "tikzcd")
_ONLY_IN_FORMULAS = frozenset(
    {"^", *words.GREEK, *words.FUNCTIONS, *words.BINDERS, *words.ALL_RELATIONS - {*"<=>", r"\to"}}
    | {r"\frac", r"\sqrt", r"\left", r"\cdot", r"\infty", r"\nonumber", r"\mathbb"}
)


@dataclass
class _Formula:
    opening: Token
    environment: str
    doubt: str
    tokens: list[Token] = field(default_factory=list)
    inner: list[_Formula] = field(default_factory=list)  # the displays in its text

    @property
    def content(self) -> list[Token]:
        """One branch that is not known may change any of its rows."""
        return [self.opening.spelt(self.doubt, Kind.FAULT)] if self.doubt else self.tokens


@dataclass
class _StrayFormula:
    """Watches a stretch of prose for the signs of a formula in an environment that is not known."""

    environment: str = ""  # if all that it has held so far may be a formula
    relation: Token | None = None
    is_formula: bool = False
    is_reported: bool = False
    _last: str = ""
    _in_options: bool = False

    def sees_letters(self, letters: str) -> None:
        if len(letters) > 2 and not self._in_options:
            self.environment = ""

    def sees(self, token: Token) -> bool:
        text = words.SPELLINGS.get(token.text, token.text)
        if self.environment and (self._in_options or (text == "[" and not self._last)):
            self._in_options, self._last = text != "]", text
        elif text in words.ALL_RELATIONS and text != r"\to":
            self.relation = self.relation or token
            self.is_formula |= self._last == "&" and text == "="
        self.is_formula |= text in _ONLY_IN_FORMULAS
        self._last = text
        is_new = self.is_formula and self.relation is not None and not self.is_reported
        self.is_reported |= is_new
        return is_new


class _State(NamedTuple):
    """All that a scanner carries from one token of the prose to the next."""

    bearings: Bearings
    counters: Counters
    blocks: Blocks
    stray: _StrayFormula
    pictures: int
    footnotes: list[int]
    apartness: Apartness


InertRuns = Mapping[bytes, InertRun[_State]]


class Scan(NamedTuple):
    transcript: Transcript
    runs: InertRuns  # which spare the next scan some inputs


def scan(project: Project, tokens: Tokens, earlier: InertRuns | None = None) -> Scan:
    scanner = _Scanner(expander := Expander(project), tokens)
    recall = Recall(expander.machine, project.disk, scanner, earlier or {})
    expander.machine.through_input = recall.input
    return Scan(scanner.run(), recall.runs)


class _Scanner:
    def __init__(self, expander: Expander, tokens: Tokens) -> None:
        self.expander, self.tokens = expander, expander.expand(tokens)
        self.transcriber = Transcriber()
        self._is_markdown = expander.machine.is_markdown
        self._is_visiting = False  # a token, which may take those after it
        self._pictures = 0  # that are open
        self._footnotes: list[int] = []  # the depth of braces in each that is open
        self._apartness = Apartness()
        self._stray = _StrayFormula()
        self._pseudocode = Pseudocode(self.transcriber, self._argument)

    def run(self) -> Transcript:
        formulas, word = self.expander.formulas, self.transcriber.word
        for token in self.tokens:
            if self._apartness.is_bare and token.kind is Kind.LETTERS:
                if formula := self._apartness.sees_a_word(token.text):
                    self.transcriber.formula(formula[0], formula)
                    word(token.spelt(" ", Kind.SPACE))
            if token.kind in _WORDS and not (formulas or self._pictures or self._stray.environment):
                word(token)  # as most tokens are
            else:
                self._is_visiting = True
                self._visit(token)
                self._is_visiting = False
        for token in self.expander.lost_inputs:
            self.transcriber.lost_input(token)
        return self.transcriber.finish()

    def state(self) -> _State | None:
        if self._is_visiting or self._stray.relation is not None or self._apartness.shown:
            return None
        parts = self.transcriber.bearings, self.expander.numbering.counters, self._pseudocode.blocks
        return _State(*parts, self._stray, self._pictures, self._footnotes, self._apartness)

    def take_over(self, part: Transcript, after: _State) -> None:
        self.transcriber.take_over(part, after.bearings)
        self.expander.numbering.counters, self._pseudocode.blocks = after.counters, after.blocks
        self._stray, self._pictures, self._footnotes = after.stray, after.pictures, after.footnotes
        self._apartness = after.apartness

    def _visit(self, token: Token) -> None:
        text, kind, transcriber = token.text, token.kind, self.transcriber
        if self.expander.formulas:
            self._formula(token)
        elif kind is Kind.COMMENT:
            self._comment(token)
        elif kind is Kind.FAULT:
            transcriber.fault(token)
            self.expander.numbering.lose()
        elif kind in (Kind.BEGIN, Kind.END):
            self._environment(token)
        elif self._pictures:
            return
        elif kind is Kind.PARAGRAPH:
            self._stray = _StrayFormula()
            self._apartness.begin_a_line()
            transcriber.paragraph()
        elif kind is Kind.COMMAND:
            self._watch(token)
            self._command(token)
        else:
            if kind is Kind.CHARACTER and self._apartness.is_bare:
                if self._apartness.parts_two_formulas(text) and self.expander.is_printing:
                    transcriber.fault(token.spelt(_A_SIGN_APART, Kind.FAULT))
                self._apartness.sees_a_character(text)
            if kind is Kind.CHARACTER and text.isascii():
                self._watch(token)
            elif kind is Kind.LETTERS and self._stray.environment:
                self._stray.sees_letters(text)
            transcriber.word(token.spelt(f"{TIE} ") if text == "~" else token)
            if self._footnotes and text in "{}":
                self._footnotes[-1] += 1 if text == "{" else -1
                if self._footnotes[-1] <= 0:
                    self._footnotes.pop()
                    transcriber.end_footnote()

    def _watch(self, token: Token) -> None:
        if token.text.startswith((r"\b", r"\e")) and not is_in_latex(token.text):
            # As \be and \ee are, which may stand for the ends of a display.
            if token.text[1] == "b":
                self._stray = _StrayFormula(token.text)
            elif self._stray.environment.startswith(r"\b") and not self._stray.is_reported:
                self._report_stray()
                self._stray = _StrayFormula()
        if self._stray.sees(token):
            self._report_stray()

    def _report_stray(self) -> None:
        if self._stray.relation and self.expander.is_printing and not self._is_markdown:
            cause = "this looks like a formula, in an environment or command that is not known"
            self.transcriber.fault(self._stray.relation.spelt(cause, Kind.FAULT))

    def _environment(self, token: Token) -> None:
        opens, name = token.kind is Kind.BEGIN, token.text
        self._apartness.sees_an_environment(name, opens=opens)
        if not opens and self._stray.environment == name and not self._stray.is_reported:
            self._report_stray()
        may_be_display = opens and "tab" not in name and not is_in_latex(f"\\{name}")
        self._stray = _StrayFormula(name if may_be_display else "")
        if token.text in _PICTURES:
            self._pictures = max(self._pictures + (1 if opens else -1), 0)
        elif not opens:
            self.transcriber.end(token.text)
            self._pseudocode.ends(token.text)
            self.expander.numbering.end(token.text)
        elif token.text == "document":
            self.transcriber.begin_body()
        else:
            self.transcriber.begin(token, self.expander.numbering.begin(token.text))

    def _command(self, token: Token) -> None:
        text = token.text
        self._apartness.sees_a_command(text)
        if text == r"\item":
            self.transcriber.item()
        elif text in _WIDE_SPACES:
            self.transcriber.word(token.spelt(" ", Kind.SPACE))
        elif text in _TIES:
            self.transcriber.word(token.spelt(f"{TIE} "))
        elif text == r"\footnote":
            self._footnotes.append(0)
            self.transcriber.begin_footnote()
        elif text in SECTIONS:
            number = self.expander.numbering.section(text, is_starred=self.expander.is_starred)
            level, title = SECTIONS.index(text), self._argument()
            if level < SECTIONS.index(r"\paragraph") or self._is_markdown:
                self.transcriber.section(level, title, number)
            else:
                self.transcriber.paragraph()
                for word in (*title, token.spelt("."), token.spelt(" ", Kind.SPACE)):
                    self.transcriber.word(word)
        elif text in (r"\label", r"\uses", *words.REFERENCES):
            labels = [label.strip() for label in written(self._argument()).split(",")]
            self.transcriber.label(text, labels)
        elif not self._pseudocode.takes(token):
            self.expander.numbering.sees(text)

    def _argument(self) -> list[Token]:
        for token in self.tokens:
            if token.text == "{":
                return self._until("}")
            if token.text == "[":
                self._until("]")
            elif token.text != "*" and token.kind is not Kind.SPACE:
                self._visit(token)
                break
        return []

    def _until(self, closing: str) -> list[Token]:
        """Text, whose displays are read as any others."""
        taken: list[Token] = []
        depth = 0
        for token in self.tokens:
            if (depth <= 0 and token.text == closing) or token.kind is Kind.PARAGRAPH:
                break
            if self.expander.formulas and self.expander.formulas[-1].shape is GroupKind.INLINE:
                formula = self._collect(token)
                taken += formula.tokens
                self._inner_displays(formula)
            elif self.expander.formulas or token.kind in (Kind.COMMENT, Kind.FAULT):
                self._visit(token)
            else:
                depth += (token.text == "{") - (token.text == "}")
                taken.append(token)
        return taken

    def _comment(self, token: Token) -> None:
        try:
            comment = read_comment(token, self.expander.formula)
        except Unreadable as error:
            raise InputError(f"{error.token.place}: {error}") from None
        if comment is not None:
            doubt = self.expander.doubt
            cause = doubt and f"the comment at {token.place} may not hold: {doubt}"
            self.transcriber.comment(comment, cause)

    def _formula(self, opening: Token) -> None:
        may_be_interrupted()
        if self.expander.formulas[-1].shape is GroupKind.DISPLAY:
            self._apartness.shown = None
            self.transcriber.begin_display(opening)
            self._end_display(formula := self._collect(opening))
        else:
            formula, self._stray.environment = self._collect(opening), ""
            if not formula.doubt and self._apartness.joins_the_last(formula.tokens):
                pass
            elif shown := self._as_a_display(formula):
                self.transcriber.begin_display(opening)
                self._end_display(replace(formula, environment="", tokens=shown))
            elif not self._pictures:
                tokens = formula.content
                self.transcriber.formula(
                    opening, assignment(tokens) if self._pseudocode.is_open else tokens
                )
        self._inner_displays(formula)

    def _as_a_display(self, inline: _Formula) -> list[Token] | None:
        """Authors put a wide one into a box."""
        if self._pictures or self._pseudocode.is_open:
            return None
        if self._apartness.is_bare and (shown := self._apartness.sees_a_formula(inline.tokens)):
            return shown
        has_rows = any(x.text in words.ROW_ENVIRONMENTS for x in inline.tokens)
        return inline.tokens if has_rows and has_a_relation(inline.tokens) else None

    def _end_display(self, display: _Formula) -> None:
        numbers = self.expander.numbering.end_display(display.environment, display.content)
        environment = display.environment.rstrip("*")
        self.transcriber.end_display(display.opening, display.content, environment, numbers)
        self._stray = _StrayFormula()

    def _inner_displays(self, formula: _Formula) -> None:
        for display in formula.inner:
            self.expander.numbering.lose("equation")  # it is met out of its order
            self.transcriber.begin_display(display.opening)
            self._end_display(display)
            self._inner_displays(display)

    def _collect(self, opening: Token) -> _Formula:
        """The formula that this token has opened."""
        expander, formulas = self.expander, self.expander.formulas
        depth = len(formulas)
        formula = _Formula(opening, formulas[-1].name, expander.doubt)
        for token in self.tokens:
            if len(formulas) < depth:
                break
            if token.kind not in BLANK:
                formula.doubt = formula.doubt or expander.doubt
            if token.kind is Kind.COMMENT:
                self._comment(token)
            if len(formulas) > depth and formulas[-1].shape is GroupKind.DISPLAY:
                self._nest(formula, token, is_wrapped=formulas[-1].is_wrapped)
            else:
                formula.tokens.append(token)
        return formula

    def _nest(self, outer: _Formula, opening: Token, *, is_wrapped: bool) -> None:
        inner = self._collect(opening)
        if not is_wrapped:
            outer.inner.append(inner)
            return
        # An environment directly inside a display gives it its rows.
        if outer.environment:
            outer.tokens.append(opening.spelt("\\\\"))
        outer.tokens += inner.tokens
        outer.environment, outer.doubt = inner.environment, outer.doubt or inner.doubt
        outer.opening = opening
        outer.inner += inner.inner
