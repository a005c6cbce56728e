"""A formula's tokens, without what was typed only to get it past Markdown."""

import re
from collections.abc import Iterator
from html import unescape

from theory.documents.source.markdown.spans import NEARBY, TEMPLATE_TAG
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.tokens import Kind, Source, Token, tokenize

# Of MathJax and KaTeX. What they style follows as a group.
_STYLING = (
    r"\\(?:require(?!\{physics\})|class|style|cssId|html(?:Class|Style|Id))\{[^{}]*+\}"
    r"|\\bbox(?:\[[^\[\]]*+\])?(?=\s*+\{)"
)
_SPECIAL = re.compile(
    rf"""(?P<row>\\\\\\\\|\\newline\b|\$\$) | \\(?P<doubled>\\(?:[A-Za-z]{{2,}}+|[{{}}|,;:!%]))
      | \\(?P<escaped>[*\[\]]|_(?![A-Za-z]{{2}})) | (?P<entity>&(?:[A-Za-z]{{2,30}}+|\#\w{{1,8}}+);)
      | \(\\\#(?P<label>[\w:.-]++)\) | (?P<comment><!--(?:(?!<!--).)*?-->)
      | (?P<dropped><br\ ?/?>|{TEMPLATE_TAG}|{_STYLING}|\A`|`\Z)
      | (?P<percent>%) | \\[\\%$]""",
    re.VERBOSE | re.DOTALL,
)
_DELIMITED = re.compile(r"\s*+(?:\$\$?+([^$]++)\$\$?+|\\\[((?:[^\\]|\\[^\[\]])++)\\\])\s*+")
_COMMANDS = {*words.KNOWN, *words.SPELLINGS, r"\begin", r"\left", r"\text"}


def _doubles_backslashes(text: str) -> bool:
    """Whether \\\\{ is a brace, and not the end of a row before a group."""
    if "\\\\\\\\" in text or (r"\\{" in text and r"\\}" in text):
        return True
    runs = re.findall(r"(\\++)([A-Za-z]*+)", text)
    if not any(len(marks) % 2 and name for marks, name in runs):
        if any(len(name) > 1 and f"\\{name}" in _COMMANDS for _, name in runs):
            return True
    has_rows = re.search(r"\\begin|\\substack|&|\\\\(?![,;:!|%])", text)
    return not has_rows and text.count(r"\\|") % 2 == 0


def _opens_a_comment(text: str, place: int) -> bool:
    """Otherwise the author may mean per cent or a remainder, though the page drops the rest."""
    before = text[max(0, place - NEARBY) : place]
    after = text[place + 1 : place + NEARBY].partition("\n")[0].lstrip("% \t")
    if after.lower().startswith("lemmata") or before.rstrip(" \t").endswith(("\n", "\\\\")):
        return True
    if not (before if after else before.rstrip())[-1:].isdigit():
        return not after or re.match(r"[^\W\d_]{3}", after) is not None
    return False


def formula_tokens(source: Source, start: int, end: int) -> Iterator[Token]:
    if again := _DELIMITED.fullmatch(source.text, start, end):  # as $$ within a fence
        start, end = again.span(again.lastindex or 0)
    text, done, place = source.text[start:end], 0, 0
    is_doubled = _doubles_backslashes(text)
    while special := _SPECIAL.search(text, place):
        kind, (first, place) = special.lastgroup, special.span()
        if kind == "percent" and _opens_a_comment(text, first):
            line_end = text.find("\n", first)
            kind, place = "comment", len(text) if line_end < 0 else line_end
        if kind == "doubled" and not is_doubled:
            kind, place = None, first + 2
        if kind is None or (kind == "entity" and len(unescape(special[kind])) != 1):
            continue
        yield from tokenize(source, start + done, start + first)
        token = Token(text[first:place], Kind.COMMENT, source, start + first, start + place)
        done = place
        match kind:
            case "row":
                yield token.spelt("\\\\")
            case "doubled" | "escaped":
                yield token.spelt(special[kind])
            case "entity":
                yield token.spelt(unescape(special[kind]).replace("\N{NO-BREAK SPACE}", "~"))
            case "percent":
                yield token.spelt(r"\%")
            case "label":
                yield from command(token, r"\label", special[kind])
            case "dropped":
                yield token.spelt(" ", Kind.SPACE)
            case _:
                yield token
    yield from tokenize(source, start + done, end)


def command(place: Token, name: str, argument: str) -> list[Token]:
    braced = (place.spelt("{"), place.spelt(argument, Kind.LETTERS), place.spelt("}"))
    return [place.spelt(name), *braced]


def with_rows_at_blank_lines(tokens: list[Token]) -> Iterator[Token]:
    depth = 0
    for token in tokens:
        depth += (token.text in ("{", r"\begin")) - (token.text in ("}", r"\end"))
        yield token.spelt("\\\\") if token.kind is Kind.PARAGRAPH and not depth else token
