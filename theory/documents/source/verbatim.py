"""Text that TeX prints as it stands, or not at all, and in which it sees no command."""

import re
from collections.abc import Iterator

from theory.documents.source.machine import Machine, Primitive
from theory.documents.source.meanings import Native
from theory.documents.source.reader import Reader, as_seen
from theory.documents.syntax.tokens import Kind, Token, tokenize


def _resume(reader: Reader, token: Token, offset: int) -> None:
    """Go on from this place in the token's file, which may be inside what seemed a comment."""
    pending, source, end = reader.pending, token.source, offset
    while pending and pending[-1].source is source and pending[-1].start < offset:
        end = max(end, pending.pop().end)
    reader.push(as_seen(tokenize(source, offset, end)) if end > offset else ())


def _environment(machine: Machine, token: Token) -> Iterator[Token]:
    """Up to the end of the environment that this command begins."""
    reader, group = machine.reader, machine.groups.top
    if group.opening is None or group.opening.start != token.start or not group.name:
        yield token
        return
    pending, ending = reader.pending, rf"\end{{{group.name}}}"
    for place in reversed(range(len(pending))):
        found = pending[place]
        if found.text == r"\end" and reader.names_at(place, group.name):
            del pending[place + 1 :]
            return
        if found.kind is Kind.COMMENT and ending in found.text:
            del pending[place + 1 :]
            return _resume(reader, found, found.start + found.text.index(ending))
    reader.searched += len(pending)
    group.doubt = f"{ending} is missing after {token.place}"


_OPTIONS = r"\*?(?:\[[^\]\n]*\])?"
_BRACED = r"\{(?:[^{}\n]|\{[^{}\n]*\})*\}"
_MARKED = r"(?P<mark>[^A-Za-z\s*])[^\n]*?(?P=mark)"
_INLINE = {
    r"\verb": re.compile(rf"\*? *{_MARKED}"),
    r"\Verb": re.compile(rf"{_OPTIONS}(?:{_BRACED}|{_MARKED})"),
    r"\lstinline": re.compile(rf"{_OPTIONS} *(?:{_BRACED}|{_MARKED})"),
    r"\mintinline": re.compile(rf"{_OPTIONS}{_BRACED}(?:{_BRACED}|{_MARKED})"),
    # In a picture, \path draws.
    r"\path": re.compile(rf"{_BRACED}|(?=[|!\"=]){_MARKED}"),
    r"\url": re.compile(rf" *{_BRACED}|{_MARKED}"),
    r"\nolinkurl": re.compile(_BRACED),
    r"\href": re.compile(rf"{_OPTIONS} *{_BRACED}"),
}


def _inline(machine: Machine, token: Token) -> list[Token]:
    source, following = token.source, machine.reader.ahead(spaces=True)
    # It may end a macro's body, but what it takes must have been typed.
    is_typed = following is not None and following.source is source and following.start >= token.end
    if not is_typed or not (match := _INLINE[token.text].match(source.text, token.end)):
        return [token]
    _resume(machine.reader, token, match.end())
    return [token.spelt(token.text + match[0], Kind.VERBATIM)._replace(end=match.end())]


def _short_verb(machine: Machine, token: Token) -> None:
    """From here on, a pair of this character encloses verbatim text."""
    mark = machine.reader.name(token)[-1:]
    is_made = token.text == r"\lemmata@shortverb"
    if mark not in machine.primitives and machine.context.style is None:
        meaning = Native(r"\lemmata@marked") if is_made else Native(mark, Kind.CHARACTER)
        machine.meanings.set(mark, meaning, is_global=True)


def _marked(machine: Machine, token: Token) -> list[Token]:
    match = re.compile(_MARKED).match(token.source.text, token.start)
    if match is None or token.end != token.start + 1:
        return [token.spelt("what a short verbatim mark does here is not known", Kind.FAULT)]
    _resume(machine.reader, token, match.end())
    return [token.spelt(match[0], Kind.VERBATIM)._replace(end=match.end())]


PRIMITIVES = {
    **dict.fromkeys((r"\lemmata@shortverb", r"\lemmata@plainmark"), Primitive(_short_verb)),
    r"\lemmata@marked": Primitive(_marked),
    **dict.fromkeys((r"\verbatim", r"\comment"), Primitive(_environment)),
    **dict.fromkeys(_INLINE, Primitive(_inline)),
}
