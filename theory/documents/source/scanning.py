"""One pass over a document's tokens, which tells its outline what is prose and what is formula."""

from __future__ import annotations

import re
from collections.abc import Iterator

from numerics.errors import InputError
from theory.documents.comments import read_comment
from theory.documents.outline import Outline
from theory.documents.source.expansion import Expander
from theory.latex import vocabulary as words
from theory.latex.tokens import Kind, Token, Tokens, Unreadable, written

DISPLAYS = "equation align gather multline eqnarray flalign alignat displaymath dmath IEEEeqnarray"
_LEVELS = {
    f"\\{name}": level
    for level, name in enumerate(
        "part chapter section subsection subsubsection paragraph subparagraph".split()
    )
}
_UNPRINTED = ("tikzpicture", "pgfpicture", "axis")


class Scanner:
    def __init__(self, expander: Expander, tokens: Tokens) -> None:
        self.expander, self.tokens = expander, expander.expand(tokens)
        self.outline = Outline()

    def run(self) -> Outline:
        for token in self.tokens:
            if token.kind is Kind.END and token.text == "document":
                break
            self._visit(token)
        self.outline.finish()
        return self.outline

    def _visit(self, token: Token) -> None:
        text, kind, outline = token.text, token.kind, self.outline
        if kind is Kind.COMMENT:
            self._comment(token)
        elif kind is Kind.FAULT:
            outline.faults += [token] * bool(re.search("file|project|limit", text))
        elif kind is Kind.BEGIN:
            self._begin(token)
        elif kind is Kind.END:
            outline.end(text)
        elif text == "$":
            self._dollar(token)
        elif kind is Kind.COMMAND:
            self._command(token)
        elif kind is Kind.PARAGRAPH:
            outline.paragraph()
        else:
            outline.word(token)

    def _command(self, token: Token) -> None:
        text = token.text
        if text == r"\[":
            self._display(token, "", r"\]")
        elif text == r"\(":
            self.outline.formula(list(self._until(r"\)", inline=True)))
        elif text == r"\item":
            self.outline.item()
        elif text in _LEVELS:
            level, title = _LEVELS[text], self._argument()
            if level < _LEVELS[r"\paragraph"] or (title and title[0].source.name.endswith(".md")):
                self.outline.section(level, title)
        elif text in (r"\label", r"\uses", *words.REFERENCES):
            labels = [label.strip() for label in written(self._argument()).split(",")]
            self.outline.label(text, labels)

    def _argument(self) -> list[Token]:
        for token in self.tokens:
            if token.text == "{":
                return list(self._until("}"))
            if token.text == "[":
                list(self._until("]"))
            elif token.text != "*" and token.kind is not Kind.SPACE:
                self._visit(token)
                break
        return []

    def _until(self, closing: str, *, inline: bool = False) -> Iterator[Token]:
        """A formula cannot run past its paragraph, which bounds the harm of an unclosed one."""
        depth, last = 0, None
        for token in self.tokens:
            if (
                depth <= 0
                and token.text == closing
                and (token.kind is Kind.END) == closing[0].isalpha()
            ):
                return
            if token.kind is Kind.END and token.text == "document":
                break
            if (
                token.kind is Kind.PARAGRAPH
                and not closing[0].isalpha()
                and (inline or closing != "}")
            ):
                if inline or token.source.path is None or token.source.path.suffix != ".md":
                    break
            if token.kind is Kind.COMMENT:
                self._comment(token)
            depth += (token.text == "{") - (token.text == "}")
            if depth > 0 and token.text == closing and closing not in ("$", "}", "]", r"\)"):
                return
            yield (last := token)
        if not inline and last is not None:
            yield last.spelt(f"{closing} is missing", Kind.FAULT)

    def _comment(self, token: Token) -> None:
        def expand(tokens: Tokens) -> Tokens:
            apart = Expander()
            apart.macros = self.expander.macros.new_child()
            return list(apart.expand(tokens))

        try:
            comment = read_comment(token, expand)
        except Unreadable as error:
            raise InputError(f"{error.token.place}: {error}") from None
        if comment is not None:
            self.outline.comment(comment)

    def _begin(self, token: Token) -> None:
        name = token.text
        if name.rstrip("*") in DISPLAYS.split():
            self._display(token, name.rstrip("*"), name)
        elif name in _UNPRINTED:
            list(self._until(name))
        elif name == "document":
            self.outline.begin_body()
        else:
            self.outline.begin(token)

    def _dollar(self, token: Token) -> None:
        formula = list(self._until("$", inline=True))
        if formula:
            self.outline.formula(formula)
        else:
            self._display(token, "", "$")

    def _display(self, opening: Token, environment: str, closing: str) -> None:
        self.outline.begin_display(opening)
        if environment in ("alignat", "IEEEeqnarray"):
            self._argument()
        tokens = list(self._until(closing))
        if closing == "$":
            next(self.tokens, None)
        self.outline.end_display(opening, tokens, environment)
