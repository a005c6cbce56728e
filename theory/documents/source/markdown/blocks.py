"""Markdown's blocks, by markdown-it, with rules under which no block can cut a formula in two."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock, code, heading
from markdown_it.rules_block.fence import make_fence_rule
from mdit_py_plugins.front_matter import front_matter_plugin

from numerics.terms.errors import InputError
from theory.documents.source.markdown.directives import (
    INCLUDED,
    DirectiveBody,
    body_of,
    directive_name,
    environment_of,
)
from theory.documents.source.markdown.parts import MarkdownPart, PartKind
from theory.documents.source.markdown.signs import may_hold_a_step
from theory.documents.source.markdown.spans import Spans
from theory.documents.syntax.tokens import Source, line_starts_of

DEEPEST_BLOCK = 60  # a list and its item count as two

_FENCE = make_fence_rule()
_COLON_FENCE = make_fence_rule(markers=(":",))
_DIVISION = re.compile(r":::++ *+(?P<info>.*)")
_OPENS_AN_INDENTED_BODY = re.compile(
    r"""(?: (?:!!!|\?\?\?\+?)[ ]*+(?P<admonition>\w[\w -]*+) | ===\+?[ ]++(?=")
          | \[\^[^\]\s]++\]: | :[ ]
          | (?P<item>\(?(?:[a-zA-Z#]|[ivx]{2,4})[.)]|\((?:\d{1,3}|@\w*+)\))(?:[ ]|$)
        )[ \t]*+""",
    re.VERBOSE,
)
_OPTION = re.compile(r":(?P<key>[\w-]++):(?: ++(?P<value>.*)|$)")
_YAML_OPTION = re.compile(r"(?P<key>[\w-]++): *+(?P<value>.*)")
_UNDERLINE = re.compile(r"(?:=++|-++)[ \t]*+")
_A_TITLE = re.compile(r"^\S++ ++[*_][^\n]*[*_][.:]?$")
_ONLY_NUMBERED = re.compile(
    r"\d(?!.*\b(suppos|assum|if\b|when|case)|.*([<>]|\\([lg]eq?|in)\b))", re.IGNORECASE | re.DOTALL
)
_LEADS_ON = re.compile(  # the end of a paragraph whose sentence is surely unfinished
    r"([,:]|\b(then|so|and|also|that|where|with|is|are|be|as|by|to|have|get|obtain|find|"
    r"gives|yields|becomes|implies|satisfies|hence|thus|let|define|write))[*_]*$",
    re.IGNORECASE,
)
_DISPLAYS = (PartKind.DISPLAY, PartKind.ENVIRONMENT, PartKind.DOUBLE_DOLLARS)
_INDENTED = "this is indented as code, but may be a display; indent it less, or fence it as code"


def parts_of(source: Source, *, has_front_matter: bool) -> list[MarkdownPart]:
    return _Blocks(source, has_front_matter).parts()


def _content(state: StateBlock, line: int) -> tuple[int, int]:
    return state.bMarks[line] + state.tShift[line], state.eMarks[line]


def _matched(pattern: re.Pattern[str], state: StateBlock, line: int) -> re.Match[str] | None:
    return pattern.match(state.src, *_content(state, line))


def _emit(state: StateBlock, *parts: MarkdownPart) -> None:
    state.push("parts", "", 0).meta["parts"] = parts


def _has_a_stop(item: str) -> bool:
    return item.rstrip("*_) ").endswith((".", "!", "?"))


def _as_an_inner_list(listed: list[MarkdownPart]) -> list[MarkdownPart]:
    """Its items must not end the one that holds it."""
    start, end = listed[0].start, listed[-1].end
    opening = MarkdownPart(PartKind.BEGIN, start, start, name="itemize")
    return [opening, *listed, MarkdownPart(PartKind.END, end, end, name="itemize")]


class _Blocks:
    def __init__(self, source: Source, has_front_matter: bool) -> None:
        self.source, self.text = source, source.text
        self.spans, self.line_starts = Spans(source.text), line_starts_of(source.text)
        self.divisions: list[str] = []  # the environments of the open ::: blocks
        self.parser = MarkdownIt("commonmark", {"maxNesting": 2 * DEEPEST_BLOCK})
        ruler = self.parser.block.ruler
        # HTML and link definitions may hold formulas, so they are read as running text.
        ruler.disable(["html_block", "reference", "lheading"])
        ends_text = ["paragraph", "blockquote", "list"]
        ruler.before("code", "opening", self._opening)
        ruler.at("code", self._indented_code)
        ruler.at("fence", self._fence, {"alt": ends_text})
        ruler.after("fence", "division", self._division, {"alt": ends_text})
        ruler.before("heading", "comment_line", self._comment_line, {"alt": ends_text})
        ruler.before("heading", "indented_body", self._indented_body, {"alt": ends_text})
        ruler.at("heading", self._heading, {"alt": ends_text})
        ruler.at("paragraph", self._paragraph, {"alt": ["blockquote"]})
        if has_front_matter:
            self.parser.use(front_matter_plugin)

    def parts(self) -> list[MarkdownPart]:
        """A blank line would end an item, so an item has none."""
        parts: list[MarkdownPart] = []
        open_lists: list[int] = []  # where the parts of each start
        for token in self.parser.block.parse(self.text, self.parser, {}, []) or ():
            own = token.meta.get("parts", ())
            for part in own:
                is_within = open_lists and part.form is PartKind.BREAK
                parts += self._stop_after(parts[-1]) if is_within else [part]
            if token.tag in ("ul", "ol") and token.nesting > 0:
                open_lists.append(len(parts))
            elif token.tag in ("ul", "ol"):
                start = open_lists.pop()
                parts[start:] = (_as_an_inner_list if open_lists else self._ended)(parts[start:])
            elif token.type == "list_item_open" and token.map:
                start = self.line_starts[token.map[0]]
                parts.append(MarkdownPart(PartKind.ITEM, start, start))
            elif token.type == "front_matter" and token.map:
                body = (self.line_starts[1], self.line_starts[token.map[1] - 1])
                parts.append(MarkdownPart(PartKind.FRONT_MATTER, 0, body[1], body))
        return parts

    def _stop_after(self, last: MarkdownPart) -> list[MarkdownPart]:
        ending = self.text[last.start : last.end].rstrip("*_ \n")
        is_open = last.form is PartKind.PROSE and not ending.endswith((*".!?",))
        is_open = is_open and not _LEADS_ON.search(ending[-20:])
        return [MarkdownPart(PartKind.STOP, last.end, last.end)] if is_open else []

    def _ended(self, listed: list[MarkdownPart]) -> list[MarkdownPart]:
        """By an empty item, unless the last may go on into a display at the margin."""
        starts, last = [own.start for own in listed if own.form is PartKind.ITEM], listed[-1]
        item = self.text[starts[-1] : last.end].strip()
        is_finished = _has_a_stop(item) and not _A_TITLE.search(item)
        if starts[1:] and not _has_a_stop(self.text[starts[-2] : starts[-1]].strip()):
            is_finished = not (_A_TITLE.search(item) or _LEADS_ON.search(item[-20:]))
        if is_finished or last.form is not PartKind.PROSE:
            return [*listed, MarkdownPart(PartKind.ITEM, last.end, last.end)]
        is_a_numbered_paragraph = not starts[1:] and _ONLY_NUMBERED.match(item)
        return listed[1:] if is_a_numbered_paragraph else listed

    def _line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def _opening(self, state: StateBlock, line: int, end: int, silent: bool) -> bool:
        """Sees the start of every block, and takes none."""
        start, _ = _content(state, line)
        if state.level > DEEPEST_BLOCK:  # markdown-it would drop the rest without a word
            place = f"{self.source.name}:{self.source.position(start)[0]}"
            raise InputError(f"{place}: blocks nest more than {DEEPEST_BLOCK} deep, the limit")
        if line and state.isEmpty(line - 1):
            _emit(state, MarkdownPart(PartKind.BREAK, start, start))
        return False

    def _margins(self, state: StateBlock, first: int, end: int) -> Iterator[MarkdownPart]:
        for line in range(first, end):
            if (start := _content(state, line)[0]) > self.line_starts[line]:
                yield MarkdownPart(PartKind.MARGIN, self.line_starts[line], start)

    def _range(self, state: StateBlock, first: int, end: int) -> tuple[int, int]:
        start = _content(state, first)[0]
        return start, max(start, state.eMarks[end - 1])

    def _doubt(self, state: StateBlock, first: int, end: int, cause: str) -> None:
        """For lines that are taken as code, though they may not be."""
        if may_hold_a_step(state.getLines(first, end, 0, False)):
            _emit(state, MarkdownPart(PartKind.FAULT, *_content(state, first), name=cause))

    def _indented_code(self, state: StateBlock, line: int, end: int, silent: bool) -> bool:
        if not code(state, line, end, silent):
            return False
        self._doubt(state, line, state.line, _INDENTED)
        return True

    def _comment_line(self, state: StateBlock, line: int, end: int, silent: bool) -> bool:
        start, stop = _content(state, line)
        if not self.text.startswith("%", start, stop):
            return False
        if not silent:
            state.line = line + 1
            _emit(state, MarkdownPart(PartKind.COMMENT, start, stop))
            if "lemmata" not in self.text[start:stop]:
                self._doubt(state, line, line + 1, "only MyST hides a line that starts with %")
        return True

    def _heading(self, state: StateBlock, line: int, end: int, silent: bool) -> bool:
        if not heading(state, line, end, silent):
            return False
        if not silent:
            opening, title, _ = state.tokens[-3:]
            start = self.text.index(title.content, _content(state, line)[0] + len(opening.markup))
            parts = self._running_text(state, start, line + 1, end)
            _emit(state, *self._titled(parts, len(opening.markup), start))
        return True

    def _titled(self, parts: list[MarkdownPart], level: int, start: int) -> list[MarkdownPart]:
        opening = MarkdownPart(PartKind.HEADING, start, start, name=str(level))
        in_title = (PartKind.PROSE, PartKind.INLINE, PartKind.MARKUP)
        return [
            opening,
            *(part for part in parts if part.form in in_title),
            opening._replace(form=PartKind.TITLE_END),
            *(part for part in parts if part.form not in in_title),
        ]

    def _paragraph(self, state: StateBlock, line: int, end: int, silent: bool) -> bool:
        """Any text ends a quote, since lazy lines can cost quadratic time and cut a display."""
        if silent:
            return True
        start = _content(state, line)[0]
        parts = self._running_text(state, start, self._end_of_text(state, line, end), end)
        is_underlined = state.line < end and self._is_underline(state, state.line)
        if is_underlined and not any(part.form in _DISPLAYS for part in parts):
            parts = self._titled(
                parts, 1 if _matched(re.compile("="), state, state.line) else 2, start
            )
            state.line += 1
        _emit(state, *parts)
        return True

    def _is_underline(self, state: StateBlock, line: int) -> bool:
        is_level = 0 <= state.sCount[line] - state.blkIndent < 4
        return is_level and _UNDERLINE.fullmatch(state.src, *_content(state, line)) is not None

    def _end_of_text(self, state: StateBlock, line: int, end: int) -> int:
        """The line after the paragraph that goes on from this one, if no formula were in it."""
        rules: list[RuleFuncBlockType] = self.parser.block.ruler.getRules("paragraph")
        parent, state.parentType = state.parentType, "paragraph"
        line += 1
        while line < end and not (
            state.isEmpty(line)
            or self._is_underline(state, line)
            or any(rule(state, line, end, True) for rule in rules)
        ):
            line += 1
        state.parentType = parent
        return line

    def _running_text(
        self, state: StateBlock, start: int, stop: int, end: int
    ) -> list[MarkdownPart]:
        """From an offset to the line `stop`, or further where a formula or a comment goes on."""
        first, parts = self._line_of(start), []
        while span := self.spans.first(start, state.eMarks[stop - 1]):
            last = self._line_of(span.end - 1)
            if span.form is not PartKind.COMMENT and self._enters_a_quote(state, end, last):
                cause = "this formula is partly in a quote; begin each of its lines with >"
                span = MarkdownPart(
                    PartKind.FAULT, span.start, max(span.body[0], span.start + 1), name=cause
                )
            elif last >= stop:
                stop = self._end_of_text(state, last, end)
            parts += [MarkdownPart(PartKind.PROSE, start, span.start), span]
            start = span.end
        state.line = stop
        parts.append(
            MarkdownPart(PartKind.PROSE, start, min(state.eMarks[stop - 1] + 1, len(self.text)))
        )
        return [*self._margins(state, first, stop), *parts]

    def _enters_a_quote(self, state: StateBlock, end: int, last: int) -> bool:
        """Past the end of its own block, a > at the start of a line may be a mark or a relation."""
        return any(self.text.startswith(">", _content(state, n)[0]) for n in range(end, last + 1))

    def _indented_body(self, state: StateBlock, line: int, end: int, silent: bool) -> bool:
        """An admonition or a tab of MkDocs, a footnote, a definition, or a lettered item."""
        opening = _matched(_OPENS_AN_INDENTED_BODY, state, line)
        if opening is None or state.is_code_block(line):
            return False
        if silent:
            return True
        name = environment_of(opening["admonition"]) if opening["admonition"] else ""
        if name or opening["item"]:
            _emit(
                state,
                MarkdownPart(PartKind.BEGIN if name else PartKind.ITEM, *opening.span(), name=name),
            )
        outer = state.blkIndent, state.sCount[line], state.tShift[line]
        state.blkIndent = state.sCount[line] = state.sCount[line] + 4
        state.tShift[line] = opening.end() - state.bMarks[line]
        self._nested(state, line, end)
        state.blkIndent, state.sCount[line], state.tShift[line] = outer
        if name:
            _emit(state, MarkdownPart(PartKind.END, *opening.span(), name=name))
        return True

    def _division(self, state: StateBlock, line: int, end: int, silent: bool) -> bool:
        """Pandoc nests these with fences of one length, so each line of colons stands alone."""
        mark = _matched(_DIVISION, state, line)
        if mark is None or state.is_code_block(line):
            return False
        if silent:
            return True
        info, state.line = mark["info"].strip(": \t"), line + 1
        if not info:
            _emit(
                state,
                *(
                    MarkdownPart(PartKind.END, *mark.span(), name=name)
                    for name in self.divisions[-1:]
                ),
            )
            del self.divisions[-1:]
        elif re.match(r"\{[a-z]", info) and body_of(info) not in (
            DirectiveBody.MARKDOWN,
            DirectiveBody.UNKNOWN,
        ):
            return self._fenced(_COLON_FENCE, state, line, end)
        else:
            state.line, label = self._options(state, line + 1, end)
            self.divisions.append(self._begin(state, line, info, label))
        return True

    def _fence(self, state: StateBlock, line: int, end: int, silent: bool) -> bool:
        return _FENCE(state, line, end, True) if silent else self._fenced(_FENCE, state, line, end)

    def _fenced(self, rule: RuleFuncBlockType, state: StateBlock, line: int, end: int) -> bool:
        if not rule(state, line, end, False):
            return False
        fence, after = state.tokens.pop(), state.line
        last = self.text[slice(*_content(state, after - 1))].strip()
        is_closed = after > line + 1 and last.startswith(fence.markup) and len(set(last)) == 1
        stop, body = after - is_closed, body_of(fence.info)
        first, label = line + 1, ""
        if body in (DirectiveBody.EQUATIONS, DirectiveBody.MARKDOWN):
            first, label = self._options(state, first, stop)
        if body is DirectiveBody.MARKDOWN:
            name = self._begin(state, line, fence.info, label)
            self._directive_body(state, first, stop)
            if name:
                _emit(state, MarkdownPart(PartKind.END, *_content(state, after - 1), name=name))
        elif body in (DirectiveBody.FORMULA, DirectiveBody.EQUATIONS):
            self._fenced_formula(state, line, (first, stop), body, label)
        elif body is DirectiveBody.INCLUDED:
            _emit(state, MarkdownPart(PartKind.FAULT, *_content(state, line), name=INCLUDED))
        elif body is DirectiveBody.UNKNOWN:
            cause = (
                f"the directive {directive_name(fence.info)} is not read, and may hold a display"
            )
            self._doubt(state, line, stop, cause)
        elif not is_closed:
            self._doubt(state, line, after, "this fence is not closed, and may hide a display")
        state.line = max(state.line, after)
        return True

    def _fenced_formula(
        self, state: StateBlock, line: int, lines: tuple[int, int], body: DirectiveBody, label: str
    ) -> None:
        start, end = _content(state, line)
        form = PartKind.EQUATIONS if body is DirectiveBody.EQUATIONS else PartKind.DISPLAY
        argument = self.text.find("}", start, end) + 1
        if form is PartKind.EQUATIONS and argument and self.text[argument:end].strip():
            _emit(state, MarkdownPart(form, start, end, (argument, end), label))
        if lines[0] < lines[1]:
            formula = self._range(state, *lines)
            _emit(
                state,
                *self._margins(state, *lines),
                MarkdownPart(form, start, formula[1], formula, label),
            )

    def _begin(self, state: StateBlock, line: int, info: str, label: str) -> str:
        """Returns the environment that ends with the directive: none for {exercise-start}."""
        place, directive = _content(state, line), directive_name(info)
        name = environment_of(info)
        self._doubt(state, line, line + 1, "a display beside a fence is not read; move it below")
        if directive.endswith("-end"):
            _emit(state, MarkdownPart(PartKind.END, *place, name=name))
            return ""
        if directive == "raw" or directive.startswith("="):
            return ""
        _emit(state, MarkdownPart(PartKind.BEGIN, *place, name=name))
        for own in [label] if label else re.findall(r"[{ ]#([\w:.-]+)", info)[:1]:
            _emit(state, MarkdownPart(PartKind.LABEL, *place, name=own))
        return "" if directive.endswith("-start") else name

    def _options(self, state: StateBlock, line: int, end: int) -> tuple[int, str]:
        """The line after a directive's options, and the label among them."""
        options: list[re.Match[str]] = []
        if line < end and self.text[slice(*_content(state, line))].strip() == "---":
            last = line + 1
            while last < end and (option := _matched(_YAML_OPTION, state, last)):
                options.append(option)
                last += 1
            if last < end and self._is_underline(state, last):
                line = last + 1
        while line < end and (option := _matched(_OPTION, state, line)):
            options.append(option)
            line += 1
        labels = (option["value"] or "" for option in options if option["key"] in ("label", "name"))
        return line, next(labels, "").strip("\"' ")

    def _directive_body(self, state: StateBlock, first: int, stop: int) -> None:
        """People often indent it."""
        outer, lines = state.blkIndent, (n for n in range(first, stop) if not state.isEmpty(n))
        state.blkIndent = min((state.sCount[n] for n in lines), default=outer)
        self._nested(state, first, stop)
        state.blkIndent = outer

    def _nested(self, state: StateBlock, first: int, end: int) -> None:
        state.push("body_open", "", 1)
        self.parser.block.tokenize(state, first, end)
        state.push("body_close", "", -1)
