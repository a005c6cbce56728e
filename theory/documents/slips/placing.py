"""An edit of tokens as one of the author's source, where that does the same."""

import json
import re
from dataclasses import replace

from theory.documents.slips.model import Correction, Edit, Suspicion
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import partners
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.tokens import Source, Token, Tokens

_NESTING = re.compile(r"\\(?:left|right|begin|end)(?![A-Za-z])|\\.|[{}]", re.DOTALL)
_PAIRS = (("{", "}"), (r"\left", r"\right"), (r"\begin", r"\end"))
_LAYOUT = re.compile(r"(?<!\\)[%&]|\\\\|\\label\b")
_COMMAND_END = re.compile(r"\\[A-Za-z]+$")
_SIGN = r"\\[A-Za-z]+|[^\s\w\\{}&$]"
_FILLER = (
    r"(?:[\s&~]|%[^\n]*\n|\{\}|\\[,;:! ]|\\(?:q?quad|nonumber|notag)\b|"
    r"\\(?:label|tag|hspace)\*?\{[^{}]*\})"
)
_BREAK = r"(?:\\\\\*?(?:\[[^\]]*\])?|\\[\[\]]|\$\$|\\(?:begin|end)\{[^{}]*\})"
_ENDS_A_LINE = re.compile(rf"({_SIGN})({_FILLER}*+(?:{_BREAK}{_FILLER}*+)+)\Z")
_LONGEST_BREAK = 200  # characters


def correction_of(suspicion: Suspicion, draft: Draft) -> Correction | None:
    if (edit := suspicion.edit) is None:
        return None
    tokens = edit.formula.tokens(draft)
    around = draft.chain if edit.formula.is_the_step and draft.chain else tokens
    found = correction_in(tokens, edit, around, is_proved=suspicion.is_proved)
    return found and replace(found, is_whole=suspicion.is_whole)


def correction_in(
    tokens: Tokens, edit: Edit, around: Tokens, *, is_proved: bool = False
) -> Correction | None:
    """It must leave the other tokens `around` these as they are."""
    if (extent := _extent(tokens, edit.span, around)) is None:
        return None
    source, (start, end) = tokens[edit.span.start].source, extent
    if _is_in_a_bare_argument(tokens, edit.span, start):
        return None
    if (new := _typed(edit, tokens, around, extent)) is None:
        return None
    old = source.text[start:end]
    if (copy := _copy_above(source.text, start)) and (sign := _sign_at(new)) != _sign_at(old):
        if sign not in (*words.SIGNS, *words.RELATIONS):
            return None
        above = "" if sign == "-" else sign  # two minus signs might make a plus
        start, old, new = copy.start(), copy[0] + old, above + copy[2] + new
    return _located(source, start, old, new, is_proved)


def _copy_above(text: str, start: int) -> re.Match[str] | None:
    """A sign that starts a row or a display may also end the one above, and is read once."""
    sign = _sign_at(text, start)
    if sign not in (*words.SIGNS, *words.RELATIONS):
        return None
    found = _ENDS_A_LINE.search(text, max(0, start - _LONGEST_BREAK), start)
    return found if found and _sign_at(found[1]) == sign else None


def _sign_at(text: str, start: int = 0) -> str:
    found = re.compile(_SIGN).match(text, start)
    return words.SPELLINGS.get(found[0], found[0]) if found else ""


def _extent(tokens: Tokens, span: range, around: Tokens) -> tuple[int, int] | None:
    """The stretch of the source that makes these tokens and no others."""
    own = tokens[span.start : span.stop]
    source = own[0].source
    if any(token.source is not source for token in own):
        return None
    start, end = min(token.start for token in own), max(token.end for token in own)
    end = _closed(source.text, start, end, {token.start for token in around})
    inside = set(map(id, own))
    others = (t for t in around if id(t) not in inside and t.source is source and t.text != "}")
    if any(token.start < end and start < token.end for token in others):
        return None
    return (start, end) if _is_balanced(source.text[start:end]) else None


def _closed(text: str, start: int, end: int, starts: set[int]) -> int:
    """No token says where a closing brace is, nor the argument of a command such as \\mathrm."""
    if _COMMAND_END.search(text, start, end) and end not in starts:
        if argument := re.compile(r"\*?\{[^{}]*\}").match(text, end):
            end = end if starts & {*range(end, argument.end())} else argument.end()
    for _ in range(_depth(text[start:end])):
        if closing := re.compile(r"(\s|\\[,;!])*\}").match(text, end):
            end = closing.end()
    return end


def _depth(text: str) -> int:
    marks = _NESTING.findall(text)
    return marks.count("{") - marks.count("}")


def _is_balanced(text: str) -> bool:
    marks = _NESTING.findall(text)
    for opening, closing in _PAIRS:
        depth = 0
        for mark in marks:
            if (depth := depth + (mark == opening) - (mark == closing)) < 0:
                return False
        if depth:
            return False
    return True


def _is_in_a_bare_argument(tokens: Tokens, span: range, start: int) -> bool:
    """As x is in `\\norm x`: anything longer would not all be the macro's argument."""
    source = tokens[span.start].source
    openings = (tokens[i] for i, j in partners(tokens).items() if i < span.start <= j)
    calls: list[Token] = [t for t in openings if t.text == "{" and not _is_typed(t)]
    calls += [token for token in tokens[span.stop :] if token.start < start and token.text != "}"]
    return any(
        call.source is not source or _depth(source.text[call.end : start]) <= 0 for call in calls
    )


def _is_typed(token: Token) -> bool:
    return token.source.text[token.start : token.end] == token.text


def _typed(edit: Edit, tokens: Tokens, around: Tokens, extent: tuple[int, int]) -> str | None:
    """The pieces, with the tokens that are kept spelt as the author typed them."""
    text, (start, end) = tokens[edit.span.start].source.text, extent
    new, lost, last = "", text[start:end], None
    for piece in edit.pieces:
        if isinstance(piece, str):
            spelt = piece
        elif (own := _extent(tokens, piece, around)) is None:
            return None
        else:
            spelt = tokens[piece.start].source.text[slice(*own)]
            lost = lost.replace(spelt, "", 1)
            is_spaced = last and text[last : own[0]].isspace() and not new.endswith(" ")
            new += text[last : own[0]] if is_spaced else ""
            last = own[1]
        new += f" {spelt}" if _would_join(new or text[:start], spelt) else spelt
    if _LAYOUT.search(lost):
        return None
    return f"{new} " if _would_join(new or text[:start], text[end:]) else new


def _would_join(before: str, after: str) -> bool:
    return after[:1].isalpha() and _COMMAND_END.search(before[-40:]) is not None


def _located(source: Source, start: int, old: str, new: str, is_proved: bool) -> Correction | None:
    if "\n" in old:
        start, old, new = _without_equal_lines(start, old, new)
    text, end = source.text, start + len(old)
    head = text[text.rfind("\n", 0, start) + 1 : start]
    tail = text[end:].partition("\n")[0]
    before, after = ((head + middle + tail).split("\n") for middle in (old, new))
    if source.name.lower().endswith(".ipynb"):
        old, new = (json.dumps(middle, ensure_ascii=False)[1:-1] for middle in (old, new))
    (line, column), (last_line, last_column) = source.position(start), source.position(end)
    is_verbatim = (last_line, last_column) == (line, column + len(old))
    if not is_verbatim and not source.name.lower().endswith(".tex"):
        return None  # margins or escapes come between
    return Correction(source.name, line, column, old, new, is_proved, tuple(before), tuple(after))


def _without_equal_lines(start: int, old: str, new: str) -> tuple[int, str, str]:
    before, after = old.split("\n"), new.split("\n")
    while before[1:] and after[1:] and before[0] == after[0]:
        start, before, after = start + len(before[0]) + 1, before[1:], after[1:]
    while before[1:] and after[1:] and before[-1] == after[-1]:
        before, after = before[:-1], after[:-1]
    return start, "\n".join(before), "\n".join(after)
