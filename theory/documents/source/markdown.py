"""Markdown as the tokens that the same text would have in LaTeX."""

import re
from collections.abc import Iterator

from theory.latex.tokens import Kind, Source, Token, tokenize

_PARTS = re.compile(
    r"""^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)(?P<language>[^\n]*+)\n
          (?P<code>.*?)(?:^[ \t>]*(?P=fence)|\Z)
      | (?<!`)(?P<ticks>`++)[^`\n][^\n]*?(?P=ticks)
      | (?P<comment><!--.*?(?:-->|\Z))
      | ^(?P<level>\#{1,6})[ \t]+(?P<title>[^\n]*)
      | (?P<display>\$\$.*?(?:\$\$|\Z)|\\\[(?:(?!\n\n|(?<!\\)\\\[).)*?\\\]
          | ^\\begin\{(?P<name>[A-Za-z*]+)\}.*?(?:\\end\{(?P=name)\}|\Z))
      | (?P<inline>\$(?=[^\s$])[^$\n]*(?<=\S)\$(?!\d))
      | \\. | (?P<word>[A-Za-z]+) | (?P<paragraph>\n[ \t]*\n)
      | (?P<mark>[.,:;]) | (?P<space>[ \n])""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_LEVELS = (
    r"\chapter",
    r"\section",
    r"\subsection",
    r"\subsubsection",
    r"\paragraph",
    r"\subparagraph",
)
_KINDS = {
    "comment": Kind.COMMENT,
    "word": Kind.LETTERS,
    "paragraph": Kind.PARAGRAPH,
    "mark": Kind.CHARACTER,
    "space": Kind.SPACE,
}


def _opens_in_a_quote(token: Token) -> bool:
    line, _ = token.source.position(token.start)
    return token.source.line(line).lstrip().startswith(">")


def markdown_tokens(source: Source) -> Iterator[Token]:
    for part in _PARTS.finditer(source.text):
        token = Token(part[0], Kind.CHARACTER, source, *part.span())
        if part["fence"] and part["language"].strip() == "math":
            yield from (
                token.spelt(r"\["),
                *tokenize(source, *part.span("code")),
                token.spelt(r"\]"),
            )
        elif part["level"]:
            title = token.spelt(part["title"], Kind.LETTERS)
            yield from (
                token.spelt(_LEVELS[len(part["level"]) - 1]),
                token.spelt("{"),
                title,
                token.spelt("}"),
            )
        elif part["display"] or part["inline"]:
            quoted = "\n>" in part[0] and _opens_in_a_quote(token)
            for inner in tokenize(source, *part.span()):
                if not (quoted and inner.text == ">" and source.position(inner.start)[1] == 1):
                    yield inner
        elif part.lastgroup in _KINDS:
            yield token._replace(kind=_KINDS[part.lastgroup])
