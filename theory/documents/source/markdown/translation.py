"""The parts of a Markdown text, as the tokens that a scanner of LaTeX takes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from theory.documents.source.markdown.blocks import parts_of
from theory.documents.source.markdown.dialects import with_dollars_settled
from theory.documents.source.markdown.formulas import (
    command,
    formula_tokens,
    with_rows_at_blank_lines,
)
from theory.documents.source.markdown.front_matter import header_of, myst_definitions, values_in
from theory.documents.source.markdown.notebooks import cells_of
from theory.documents.source.markdown.parts import MarkdownPart, PartKind, RespeltText, whole_file
from theory.documents.source.markdown.signs import holds_a_relation, may_hold_a_step
from theory.documents.source.markdown.spans import DEFINER, DISPLAYS, Spans
from theory.documents.syntax.tokens import BLANK, Kind, Source, Token, written
from theory.plain.typography import ACCENT, as_it_looks

_LEVELS = "chapter section subsection subsubsection paragraph subparagraph".split()
_PROSE = re.compile(
    rf"(?P<letters>(?:[^\W\d_]{ACCENT}*+)++)|(?P<space>\s+)|" r"[^\s_*#|$\\{}\[\]%&~^<>=`]"
)


class Translation:
    """Of a whole file. The scanner takes `tokens`, and `faults` are reported beside its steps."""

    def __init__(self, file: Source) -> None:
        self.tokens: list[Token] = []
        self.faults: list[Token] = []
        self.displays: list[Token] = []  # each that holds a relation, as one token
        self.declarations: list[Token] = []  # the macros and comments alone, for use as a preamble
        self._break: Token | None = None  # a blank line that may yet end a paragraph
        self._follows_a_display = False
        is_notebook = file.name.lower().endswith(".ipynb")
        for passage in cells_of(file) if is_notebook else [whole_file(file)]:
            self._read(passage)

    def _read(self, passage: RespeltText) -> None:
        parts = parts_of(passage, has_front_matter=True)
        if parts and parts[0].form is PartKind.FRONT_MATTER:
            if header_of(passage.text[slice(*parts[0].body)]) is None:
                parts = parts_of(passage, has_front_matter=False)
        source = _without_margins(passage, parts)
        self._break = Token("\n\n", Kind.PARAGRAPH, source, 0, 0)
        for part in with_dollars_settled(source, parts):
            self._translate(part, Token("", Kind.CHARACTER, source, part.start, part.end))

    def _translate(self, part: MarkdownPart, place: Token) -> None:
        match part.form:
            case PartKind.PROSE:
                self._prose(place)
            case PartKind.INLINE | PartKind.DEFINITION:
                self._inline(part, place)
            case PartKind.DISPLAY | PartKind.ENVIRONMENT | PartKind.EQUATIONS:
                self._display(part, place)
            case PartKind.FRONT_MATTER:
                self._front_matter(part, place)
            case PartKind.COMMENT:
                comment = place.spelt(place.source.text[part.start : part.end], Kind.COMMENT)
                self.tokens.append(comment)
                self.declarations.append(comment)
            case PartKind.BREAK:
                self._break = place.spelt("\n\n", Kind.PARAGRAPH)
            case PartKind.STOP if not self._follows_a_display:
                self._break = place.spelt(". ")
            case PartKind.ITEM:
                self._end_paragraph()
                self.tokens += [place.spelt(r"\item"), place.spelt(" ", Kind.SPACE)]
            case PartKind.HEADING:
                self._end_paragraph()
                self.tokens += [place.spelt(f"\\{_LEVELS[int(part.name) - 1]}"), place.spelt("{")]
            case PartKind.TITLE_END:
                self.tokens.append(place.spelt("}"))
            case PartKind.BEGIN | PartKind.END:
                self._end_paragraph()
                self.tokens.append(place.spelt(part.name, Kind[part.form.name]))
            case PartKind.LABEL:
                self.tokens += command(place, r"\label", part.name)
            case PartKind.REFERENCE:
                self._end_paragraph()
                self.tokens += command(place, r"\ref", part.name)
            case PartKind.FAULT:
                self.faults.append(place.spelt(part.name, Kind.FAULT))
                # An empty display takes a `skip` or `accept` that was not meant for the next one.
                self._enclose(r"\[", [], r"\]", place)

    def _end_paragraph(self) -> None:
        if self._break:
            self.tokens.append(self._break)
        self._break, self._follows_a_display = None, False

    def _prose(self, place: Token) -> None:
        """Markdown wants blank lines round a display, so they do not end its sentence."""
        for match in _PROSE.finditer(place.source.text, place.start, place.end):
            kind = Kind[(match.lastgroup or "character").upper()]
            if kind is Kind.LETTERS:
                if self._follows_a_display and match[0].islower():
                    self._break = None
                self._end_paragraph()
            if text := " " if kind is Kind.SPACE else as_it_looks(match[0]):
                self.tokens.append(Token(text, kind, place.source, *match.span()))

    def _formula(self, part: MarkdownPart, place: Token) -> list[Token]:
        tokens = list(formula_tokens(place.source, *part.body))
        if part.form is PartKind.EQUATIONS:
            tokens = list(with_rows_at_blank_lines(tokens))
        self.declarations += _definitions_in(place.source.text[slice(*part.body)], place)
        self.declarations += [token for token in tokens if token.kind is Kind.COMMENT]
        return [t.spelt(" ", Kind.SPACE) if t.kind is Kind.PARAGRAPH else t for t in tokens]

    def _inline(self, part: MarkdownPart, place: Token) -> None:
        tokens = self._formula(part, place)
        self._end_paragraph()
        if _is_balanced(tokens) and not _is_arithmetic(tokens):
            self._enclose(r"\(", tokens, r"\)", place)
        else:
            self.tokens.append(place.spelt("X", Kind.LETTERS))

    def _display(self, part: MarkdownPart, place: Token) -> None:
        tokens = self._formula(part, place)
        self._break, self._follows_a_display = None, True
        if _has_a_relation(tokens):
            self.displays.append(place)
        if (early := _early_end(tokens)) is not None and _has_a_relation(tokens[early:]):
            cause = "this ends the display too early, so the rest of it is not read"
            self.faults.append(tokens[early].spelt(cause, Kind.FAULT))
        if part.name:
            end = _end_of_rows(tokens)
            tokens[end:end] = command(place._replace(start=part.body[1]), r"\label", part.name)
        if part.form is PartKind.ENVIRONMENT:
            self.tokens += tokens
        else:
            self._enclose(r"\[", tokens, r"\]", place)

    def _enclose(self, opening: str, tokens: list[Token], closing: str, place: Token) -> None:
        first, last = place._replace(end=place.start + 1), place._replace(start=place.end - 1)
        self.tokens += [first.spelt(opening), *tokens, last.spelt(closing)]

    def _front_matter(self, part: MarkdownPart, place: Token) -> None:
        text = place.source.text[slice(*part.body)]
        values = [*values_in(text), *myst_definitions(header_of(text))]
        for offset, value in values:
            here = place._replace(start=part.body[0] + offset, end=part.body[0] + offset + 1)
            if definitions := list(_definitions_in(value, here)):
                self.declarations += definitions
                self._enclose(r"\(", definitions, r"\)", here)
            elif may_hold_a_step(value):
                cause = "a display in the front matter is not read; move it to the text"
                self.faults.append(here.spelt(cause, Kind.FAULT))


def _without_margins(passage: RespeltText, parts: list[MarkdownPart]) -> RespeltText:
    pieces, done = [], 0
    for margin in (part for part in parts if part.form is PartKind.MARGIN):
        pieces += [passage.text[done : margin.start], " " * (margin.end - margin.start)]
        done = margin.end
    return replace(passage, text="".join(pieces) + passage.text[done:])


def _definitions_in(text: str, place: Token) -> Iterator[Token]:
    spans, done = Spans(text), 0
    for definer in re.finditer(DEFINER, text):
        if definer.start() >= done and (found := spans.definition(*definer.span(), len(text))):
            done = found.end
            for token in formula_tokens(Source("", text), found.start, found.end):
                yield place.spelt(token.text, token.kind)


def _has_a_relation(tokens: list[Token]) -> bool:
    return any(holds_a_relation(token.text) for token in tokens if token.kind not in BLANK)


def _early_end(tokens: list[Token]) -> int | None:
    """Where TeX would leave a display that Markdown's delimiters say goes on."""
    opened = Counter[str]()
    for i, token in enumerate(tokens):
        if token.text == r"\endinput":
            return i
        if token.text in (r"\begin", r"\end"):
            name = written(tokens[i + 1 : i + 5]).partition("}")[0].strip("{ ")
            opened[name] += 1 if token.text == r"\begin" else -1
            if opened[name] < 0 and (name == "document" or DISPLAYS.fullmatch(name)):
                return i
    return None


def _is_arithmetic(tokens: list[Token]) -> bool:
    """Then it says nothing of any name, and is no condition on a display."""
    return all(t.kind in (Kind.CHARACTER, Kind.SPACE) and t.text.isascii() for t in tokens)


def _is_balanced(tokens: list[Token]) -> bool:
    """Otherwise it would run on past its end."""
    texts = [token.text for token in tokens]
    return texts.count("{") == texts.count("}")


def _end_of_rows(tokens: list[Token]) -> int:
    """A label belongs inside the environment that makes the display."""
    ends = [i for i, token in enumerate(tokens[:-2]) if token.text == r"\end"]
    return ends[-1] if ends and DISPLAYS.fullmatch(tokens[ends[-1] + 2].text) else len(tokens)
