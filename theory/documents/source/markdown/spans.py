"""The formulas, code, comments and markup within Markdown's running text.

A display may hold blank lines and lines that look like lists, so it is found before its paragraph
ends. Every closing mark is looked up in an index, which keeps unclosed openings cheap.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from theory.documents.source.markdown.directives import INCLUDED, environment_of
from theory.documents.source.markdown.parts import MarkdownPart, PartKind
from theory.documents.source.markdown.signs import holds_a_relation, reads_as_prose
from theory.documents.source.packages import is_in_latex

NEARBY = 200  # characters of a line that are looked at beside a delimiter
DEFINER = (
    r"\\(?:(?:re)?newcommand|providecommand|(?:re)?newenvironment|g?def|let|DeclareMathOperator"
    r"|DeclarePairedDelimiterX?|(?:New|Renew|Declare)DocumentCommand)\*?(?=[ ]*[{\\])"
)
TAG = r"</?[A-Za-z][\w-]*+(?:\s[^<>$\\]*+|/)?>"
TEMPLATE_TAG = r"\{%[^%$\n]*+%\}|\{\{[<%][^<>%$\n]*+[>%]\}\}"
DISPLAYS = re.compile(
    r"(equation|align|gather|multline|eqnarray|flalign|alignat|displaymath|dmath)\*?"
)

_OPENING = re.compile(
    rf"""(?P<dollars>\$++) | (?P<comment><!--) | (?P<ticks>`++) | (?P<definition>{DEFINER})
      | (?P<bracket>\\\\?[\[(]) | \\begin\{{(?P<begin>[A-Za-z]++\*?)\}}
      | \\end\{{(?P<end>[A-Za-z]++\*?)\}} | \\label\{{(?P<label>[^{{}}\n]*+)\}}
      | \\(?:eq|c|C|auto)?ref\{{(?P<tex_reference>[^{{}}\n]*+)\}}
      | \\@ref\((?P<bookdown_reference>[\w:.-]++)\)
      | @(?P<quarto_reference>(?:eq|thm|lem|cor|prp|def)-[\w-]++)
      | (?P<role>\{{[a-z:]++\}}|:(?:eq|num)?ref:)`(?P<role_text>[^`\n]++)`
      | (?P<script><script\ type=["']math/tex[^<>]*+>)
      | <(?P<verbatim>pre|code|script|style|textarea)(?:\s[^<>]*+)?>
      | (?P<tag>{TAG}) | (?P<template>{TEMPLATE_TAG})
      | \]\([^()\s$]*+\) | (?P<command>\\[A-Za-z]++) | \\.""",
    re.VERBOSE,
)
_LABEL = re.compile(
    r"""[*)\]]{0,4}(?: [ \t]*+\((?P<myst>[\w:.-]++)\)(?=[ \t]*+$)
      | \s{0,9}\{\#(?P<quarto>[\w:.-]++)[^{}\n]*+\} | \s{0,9}:eqlabel:`(?P<d2l>[^`\n]++)`
      | [ \t]*+\(\\\#(?P<bookdown>[\w:.-]++)\) )""",
    re.VERBOSE | re.MULTILINE,
)
_BLANK_LINE = r"\n[ \t>]*+(?=\n)"
_FENCE_OR_HEADING = r"(?m:^[ \t>]*+(?:```|:::|~~~++[\w{} ]*+$|#{1,6} ))"
_DISPLAY_LINE = r"(?m:^[ \t>]*+(?:\$\$|\\\\?\[[ \t]*+$))"
_CLOSING_BRACKETS = {r"\[": r"\]", r"\\[": r"\\]", r"\(": r"\)", r"\\(": r"\\)"}
_ROW_SPACE = r"(?!-?[\d.]+[a-z]{2}\])"  # as in \\[2pt]
_UNPRINTED = ("verbatim", "comment", "lstlisting", "minted", "tikzpicture")
_ROWS = ("aligned", "alignedat", "gathered", "split")
_VERBATIM_TEMPLATES = ("highlight", "comment")
_FORMULA_TEMPLATES = ("math", "katex", "latex")
_ENDING_COMMAND = r"\\e[A-Za-z]{1,6}+(?=[ \t]*+(?:\n|\Z))"
_LONGEST_WRAPPED = 5000  # characters
_NESTED_DOLLARS = 9  # as in $a \text{ if $b$}$


class Spans:
    def __init__(self, text: str) -> None:
        self.text = text
        self._indexes: dict[str, list[int]] = {}
        self._divisions: list[str] = []  # the environment of each open <div>, if it is one

    def first(self, start: int, limit: int) -> MarkdownPart | None:
        """The first that opens in this range, which is the rest of a paragraph."""
        if (opening := _OPENING.search(self.text, start, limit)) is None:
            return None
        return self._opened_by(opening, limit) or MarkdownPart(PartKind.MARKUP, *opening.span())

    def _opened_by(self, opening: re.Match[str], limit: int) -> MarkdownPart | None:
        start, end = opening.span()
        match opening.lastgroup:
            case "dollars":
                return self._dollars(start, end, limit)
            case "bracket":
                return self._bracket(start, end)
            case "begin":
                return self._environment(opening["begin"], start, end)
            case "end":
                return MarkdownPart(PartKind.END, start, end, name=environment_of(opening["end"]))
            case "comment":
                return self._comment(start, end)
            case "ticks":
                return self._code(start, end, limit)
            case "definition":
                return self.definition(start, end, self._next(_BLANK_LINE, end))
            case "label":
                return MarkdownPart(PartKind.LABEL, start, end, name=opening["label"])
            case "tex_reference" | "bookdown_reference" | "quarto_reference" as group:
                return MarkdownPart(PartKind.REFERENCE, start, end, name=opening[group])
            case "role_text":
                return self._role(opening)
            case "script":
                form = PartKind.DISPLAY if "display" in opening[0] else PartKind.INLINE
                return self._up_to("</script>", form, start, end)
            case "verbatim":
                closer = f"</{opening['verbatim']}>"
                if closer != "</code>" or not self._has_blank_line(end, self._next(closer, end)):
                    return self._up_to(closer, PartKind.MARKUP, start, end)
            case "tag":
                return self._tag(opening[0], start, end)
            case "template":
                return self._template(opening[0], start, end)
            case "command" if not is_in_latex(opening[0]) and not self._beside(start, end)[0]:
                return self._wrapped(opening[0], start, end)
        return None

    def _next(self, pattern: str, start: int) -> int:
        """Where it next stands unescaped, or else the end of the text."""
        if pattern not in self._indexes:
            found = re.finditer(rf"({pattern})|\\.", self.text)
            self._indexes[pattern] = [match.start() for match in found if match[1] is not None]
        return self._first_from(self._indexes[pattern], start)

    def _first_from(self, places: list[int], start: int) -> int:
        index = bisect_left(places, start)
        return places[index] if index < len(places) else len(self.text)

    @cached_property
    def _closers(self) -> dict[str, list[int]]:
        """The places of those marks that have too many spellings for an index each."""
        places = defaultdict(list)
        for match in re.finditer(r"`+|\\(?:begin|end)\{[A-Za-z*]++\}", self.text):
            places[match[0]].append(match.start())
        return places

    @cached_property
    def _group_ends(self) -> dict[int, int]:
        ends, opened = {}, []
        for match in re.finditer(r"\\.|[{}]", self.text):
            if match[0] == "{":
                opened.append(match.start())
            elif match[0] == "}" and opened:
                ends[opened.pop()] = match.end()
        return ends

    def _beside(self, start: int, end: int) -> tuple[str, str]:
        """The text of its line before and after it."""
        before = self.text[max(0, start - NEARBY) : start].rpartition("\n")[2]
        return before.strip(" \t>"), self.text[end : end + NEARBY].partition("\n")[0].strip()

    def _crosses_a_block(self, start: int, closing: int) -> bool:
        return self._next(_FENCE_OR_HEADING, start) <= closing

    def _has_blank_line(self, start: int, closing: int) -> bool:
        return self._next(_BLANK_LINE, start) < closing

    def _formula(self, form: PartKind, start: int, body: tuple[int, int], end: int) -> MarkdownPart:
        if label := _LABEL.match(self.text, end):
            return MarkdownPart(form, start, label.end(), body, next(filter(None, label.groups())))
        return MarkdownPart(form, start, end, body)

    def _unclosed(self, start: int, end: int) -> MarkdownPart:
        cause = f"this {self.text[start:end]} is not closed, so a display may be lost here"
        return MarkdownPart(PartKind.FAULT, start, end, name=cause)

    def _unclosed_if_meant(self, start: int, end: int) -> MarkdownPart | None:
        """For a mark that is also ordinary text."""
        before, after = self._beside(start, end)
        is_meant = holds_a_relation(after) or not (before or after)
        return self._unclosed(start, end) if is_meant else None

    def _dollars(self, start: int, end: int, limit: int) -> MarkdownPart | None:
        if end - start == 1:
            return self._quoted_inline(start, limit) or self._inline(start)
        if end - start > 2:
            return self._unclosed_if_meant(start, end)
        closing = self._next(r"\$\$", end)
        if self._crosses_a_block(end, closing) or self._belongs_to_another(end, closing):
            return self._unclosed(start, end)
        return self._formula(PartKind.DOUBLE_DOLLARS, start, (end, closing), closing + 2)

    def _belongs_to_another(self, start: int, closing: int) -> bool:
        """Whether the next $$ opens a display. One stray $$ must not turn the rest inside out."""
        body = self.text[start:closing]
        if "\n" not in body:
            return False
        is_spread, is_prose = self._has_blank_line(start, closing), reads_as_prose(body)
        if is_spread and is_prose:
            return True
        begins_a_line = not self._beside(closing, closing)[0]
        if not (is_spread or (begins_a_line and (is_prose or not body.strip()))):
            return False
        further = self._next(r"\$\$", closing + 2)
        if self._crosses_a_block(closing, further) or self._has_blank_line(closing, further):
            return False
        following = self.text[closing + 2 : further]
        return holds_a_relation(following) and not reads_as_prose(following)

    def _quoted_inline(self, start: int, limit: int) -> MarkdownPart | None:
        if self.text.startswith("$`", start):
            closing = self._first_from(self._closers["`"], start + 2)
            if closing < limit and self.text.startswith("`$", closing):
                return MarkdownPart(PartKind.INLINE, start, closing + 2, (start + 2, closing))
        return None

    def _inline(self, start: int) -> MarkdownPart | None:
        text, closing = self.text, start
        for _ in range(_NESTED_DOLLARS):
            closing = self._next(r"\$", closing + 1)
            if self._crosses_a_block(start, closing) or self._has_blank_line(start, closing):
                return None
            body = text[start + 1 : closing]
            braces = re.findall(r"\\.|[{}]", body)
            if braces.count("{") <= braces.count("}"):
                break
        else:
            return None
        if self._is_a_price(body, closing) or re.search(r"`|<!--|(?<!\\)\\\[", body):
            return None
        if text.startswith("$$", closing) and not re.match(
            r"\$\$\$|\$\$[^\s$][^\n$]*+(\$\$[^\s$][^\n$]*+)*+\$(?!\$)",
            text[closing : closing + NEARBY],
        ):
            return None  # a display opens there, and no second formula as in $a$$b$
        inner = re.match(r"\s*\\begin\{([A-Za-z*]+)\}", body)
        is_display = inner and (inner[1] in _ROWS or DISPLAYS.fullmatch(inner[1]))
        return MarkdownPart(
            PartKind.DISPLAY if is_display else PartKind.INLINE,
            start,
            closing + 1,
            (start + 1, closing),
        )

    def _is_a_price(self, body: str, closing: int) -> bool:
        is_loose = body != body.strip() or "\n" in body
        if body[0].isdigit():
            is_plain = not re.search(r"[\\^_=]", body) and is_loose
            if is_plain or self.text[closing + 1 : closing + 2].isdigit():
                return True
        return is_loose and reads_as_prose(body)

    def _bracket(self, start: int, end: int) -> MarkdownPart | None:
        """Markdown also writes \\[ for a bracket that opens no link."""
        mark = self.text[start:end]
        closer = _CLOSING_BRACKETS[mark]
        closing = self._next(re.escape(closer), end)
        is_closed = closing < self._next(re.escape(mark) + _ROW_SPACE, end)
        is_closed = is_closed and not self._crosses_a_block(end, closing)
        body, after = (end, closing), closing + len(closer)
        if mark.endswith("("):
            is_closed = is_closed and not self._has_blank_line(end, closing)
            is_closed = is_closed and self._next(r"\$\$", end) > closing
            return MarkdownPart(PartKind.INLINE, start, after, body) if is_closed else None
        if not is_closed or self._next(r"\$\$", end) < closing:
            return self._unclosed_if_meant(start, end)
        text = self.text[end:closing]
        if reads_as_prose(text) and self._has_blank_line(end, closing):
            return self._unclosed_if_meant(start, end)
        if "\\" in text or holds_a_relation(text) or not any(self._beside(start, after)):
            return self._formula(PartKind.DISPLAY, start, body, after)
        return None

    def _environment(self, name: str, start: int, end: int) -> MarkdownPart:
        closer = rf"\end{{{name}}}"
        closing = self._first_from(self._closers[closer], end)
        is_closed = closing < self._first_from(self._closers[self.text[start:end]], end)
        is_closed = is_closed and not self._crosses_a_block(end, closing)
        whole = (start, closing + len(closer))
        if name in _UNPRINTED and is_closed:
            return MarkdownPart(PartKind.MARKUP, *whole)
        if DISPLAYS.fullmatch(name) or name in _ROWS:
            if not is_closed or self._next(r"\$\$", end) < closing:
                return self._unclosed(start, end)
            form = PartKind.DISPLAY if name in _ROWS else PartKind.ENVIRONMENT
            return self._formula(form, start, whole, whole[1])
        if is_closed and self._is_all_formula(end, closing) and not self._beside(start, end)[0]:
            return self._formula(PartKind.DISPLAY, start, whole, whole[1])
        return MarkdownPart(PartKind.BEGIN, start, end, name=environment_of(name))

    def _wrapped(self, command: str, start: int, end: int) -> MarkdownPart | None:
        """The author's own \\eq{...}, or \\be ... \\ee, on lines of its own, as for pandoc."""
        if self.text.startswith("{", end):
            after = self._group_ends.get(end, len(self.text) + 1)
            body = end + 1, after - 1
        elif command.startswith(r"\b"):
            body = end, self._next(_ENDING_COMMAND, end)
            closer = re.compile(_ENDING_COMMAND).match(self.text, body[1])
            after = closer.end() if closer and not is_in_latex(closer[0]) else len(self.text) + 1
        else:
            return None
        if after > min(self._next(_BLANK_LINE, end), end + _LONGEST_WRAPPED):
            return None
        if self._beside(start, after)[1] or not self._is_all_formula(*body):
            return None
        return MarkdownPart(PartKind.ENVIRONMENT, start, after, (start, after))

    def _is_all_formula(self, start: int, closing: int) -> bool:
        """MathJax shows any environment as a display, but pandoc's may hold text."""
        inner = rf"\$\$|\\[\[(]|\\item|\\begin\{{(?!{'|'.join(_ROWS)}|cases|array|.?matrix)"
        if self._next(inner, start) < closing:
            return False
        body = self.text[start:closing]
        return holds_a_relation(body) and not reads_as_prose(body)

    def _comment(self, start: int, end: int) -> MarkdownPart:
        closing = self._next("-->", start + 2)
        if closing == len(self.text):
            return MarkdownPart(
                PartKind.FAULT, start, end, name="this comment is not closed by -->"
            )
        return MarkdownPart(PartKind.COMMENT, start, closing + 3)

    def _code(self, start: int, end: int, limit: int) -> MarkdownPart | None:
        closing = self._first_from(self._closers[self.text[start:end]], end)
        if closing < min(limit, self._next(_DISPLAY_LINE, end)):
            return MarkdownPart(PartKind.MARKUP, start, closing + end - start)
        return None

    def definition(self, start: int, end: int, limit: int) -> MarkdownPart | None:
        """The command at this place, with all its arguments."""
        argument = re.compile(r"\s*+(?:(?P<group>\{)|\[[^\[\]\n]*+\]|#\d)")
        name = re.compile(r"[ =]*+\\(?:[A-Za-z@]+|.)")
        for _ in range(2 if self.text[start:end] == r"\let" else 1):
            end = found.end() if (found := name.match(self.text, end, limit)) else end
        is_whole = self.text.startswith(r"\let", start)
        while found := argument.match(self.text, end, limit):
            is_whole = found["group"] is not None
            end = self._group_ends.get(found.end() - 1, limit + 1) if is_whole else found.end()
            if end > limit:
                return None
        return MarkdownPart(PartKind.DEFINITION, start, end, (start, end)) if is_whole else None

    def _role(self, opening: re.Match[str]) -> MarkdownPart | None:
        role = opening["role"].strip("{}:")
        if role == "math":
            return MarkdownPart(PartKind.INLINE, *opening.span(), opening.span("role_text"))
        if role == "eq" or role.endswith("ref"):
            label = opening["role_text"].rpartition("<")[2].removesuffix(">")
            return MarkdownPart(PartKind.REFERENCE, *opening.span(), name=label)
        return None

    def _up_to(self, closer: str, form: PartKind, start: int, end: int) -> MarkdownPart | None:
        closing = self._next(closer, end)
        if closing == len(self.text):
            return None if form is PartKind.MARKUP else self._unclosed(start, end)
        after = re.compile(closer).match(self.text, closing)
        return after and MarkdownPart(form, start, after.end(), (end, closing))

    def _tag(self, tag: str, start: int, end: int) -> MarkdownPart | None:
        if re.match(r"<li\b", tag):
            return MarkdownPart(PartKind.ITEM, start, end)
        if re.match(r"<div\b", tag):
            kind = re.search(r"""class=["']?([\w -]*)""", tag)
            self._divisions.append(name := environment_of(kind[1] if kind else "", otherwise=""))
            return MarkdownPart(PartKind.BEGIN, start, end, name=name) if name else None
        if tag == "</div>" and self._divisions and (name := self._divisions.pop()):
            return MarkdownPart(PartKind.END, start, end, name=name)
        return None

    def _template(self, tag: str, start: int, end: int) -> MarkdownPart | None:
        """A tag of Liquid, or a shortcode of Hugo or Quarto."""
        name, *_ = re.findall(r"/?\w+", tag) or [""]
        if name.startswith("include") and re.search(r"\.(md|markdown|[qR]md|ipynb|tex)\b", tag):
            return MarkdownPart(PartKind.FAULT, start, end, name=INCLUDED)
        if name not in (*_VERBATIM_TEMPLATES, *_FORMULA_TEMPLATES):
            return None
        closer = rf"\{{%-? *+end{name} *+-?%\}}|\{{\{{[<%] *+/ *+{name} *+[>%]\}}\}}"
        if name in _VERBATIM_TEMPLATES:
            return self._up_to(closer, PartKind.MARKUP, start, end)
        if re.compile(r"\s*+(\$|\\\\?[\[(])").match(self.text, end):
            return None  # it only shields a formula that has its own delimiters
        closing = self._next(closer, end)
        if closing == len(self.text):
            return None  # Hugo's {{< katex >}} on its own loads the library
        is_display = "display" in tag or not self._beside(start, end)[0]
        return self._up_to(closer, PartKind.DISPLAY if is_display else PartKind.INLINE, start, end)
