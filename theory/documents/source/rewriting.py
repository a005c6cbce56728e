"""The commands that rearrange the tokens after them."""

import re
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase

from theory.documents.source.machine import Machine, Primitive
from theory.documents.source.macros import Macro
from theory.documents.source.meanings import GAP, RELAX, Uncertain
from theory.documents.source.reader import at, characters, items_of, text_of, trimmed
from theory.documents.syntax.tokens import BLANK, Kind, Token, Tokens, Unreadable, braced

BRANCH_ENDS = (r"\else", r"\or", r"\fi")
_LONGEST_RANGE = 1000


def _expand_after(machine: Machine, token: Token) -> None:
    reader, held = machine.reader, []
    while True:
        held.append(reader.single(token, spaces=True))
        following = reader.single(token, spaces=True)
        if following.text != r"\expandafter":
            break
    conditionals = machine.context.conditionals
    if following.text in BRANCH_ENDS and conditionals and conditionals[-1].doubt:
        # The other branches are still to be run, so these cannot have their arguments.
        conditionals[-1].reaches_out = True
        kept = [t for t in held if not isinstance(machine.meanings[t.text], Macro | Uncertain)]
        reader.push([*(t for t in kept if t.text != r"\expandafter"), following])
        return
    try:
        if not machine.expand_once(following):
            reader.push([following])
    finally:
        reader.push(held)


def constructed_name(machine: Machine, token: Token) -> str:
    """From what stands before \\endcsname, with a gap for each part that is not known."""
    parts, doubts = ["\\"], len(machine.context.doubts)
    while (part := machine.next_unexpandable(token, spaces=True)).text != r"\endcsname":
        if part.kind is Kind.PARAGRAPH or part.text == "}":
            machine.reader.push([part])
            raise Unreadable(token, r"\endcsname is missing")
        if part.text == "{":
            machine.reader.until("}", token)
        if part.kind is Kind.COMMAND or part.text == "{" or len(machine.context.doubts) > doubts:
            machine.doubts_met += 1
            parts.append(GAP)
        else:
            parts.append(" " if part.kind in BLANK else part.text)
    return "".join(parts)


def _construct(machine: Machine, token: Token) -> None:
    name = constructed_name(machine, token)
    if GAP in name:
        machine.meanings.set(name, Uncertain(f"its name is not worked out at {token.place}"))
    elif machine.is_defined(name) is False and name not in machine.built_in:
        machine.meanings.set(name, RELAX)
    machine.reader.push([token.spelt(name, Kind.COMMAND)])


def _no_expand(machine: Machine, token: Token) -> None:
    """Outside an \\edef, a macro after it does nothing."""
    if isinstance(machine.meanings[machine.reader.peek()], Macro):
        machine.reader.single(token)
        machine.push(token, r"\relax")


def _string(machine: Machine, token: Token) -> None:
    text = machine.reader.single(token, spaces=True).text
    machine.push(token, _inert(token, text))


def _general_text(machine: Machine, token: Token) -> list[Token]:
    machine.reader.push([machine.next_unexpandable(token)])
    return machine.reader.argument(token)


def _detokenize(machine: Machine, token: Token) -> None:
    machine.push(token, _inert(token, text_of(_general_text(machine, token))))


def _inert(token: Token, text: str) -> list[Token]:
    return characters(token, text.translate(str.maketrans("{}$", "｛｝＄")))


def _change_case(machine: Machine, token: Token) -> None:
    change = str.upper if token.text == r"\uppercase" else str.lower
    tokens = _general_text(machine, token)
    machine.push(
        token, [t._replace(text=change(t.text)) if t.text.isalpha() else t for t in tokens]
    )


def _for_each(machine: Machine, token: Token) -> None:
    """A command and a list, to each of whose items the command is applied."""
    command, listed = machine.reader.argument(token), machine.reader.argument(token)
    items = (item for item in items_of(listed) if item)
    machine.spend(len(command) * len(listed), token)
    machine.push(token, *([*command, *braced(token, trimmed(item))] for item in items))


def _foreach(machine: Machine, token: Token) -> Iterator[Token]:
    """That of pgf. Only one name, over a list with plain ranges, is followed."""
    reader = machine.reader
    head = reader.delimited(characters(token, "in"), token)
    listed = machine.expanded(reader.argument(token), token)
    names = [t for t in head if t.kind is Kind.COMMAND]
    items = _with_ranges(token, [trimmed(item) for item in items_of(listed) if item])
    if reader.peek() == "{" and items is not None and text_of(head).strip() == text_of(names[:1]):
        body = reader.argument(token)
        if _matters(machine, body):
            for item in items:
                turn = [*at(token, r"\begingroup\def"), names[0], *braced(token, item), *body]
                machine.spend(len(turn), token)
                with machine.deeper(token):
                    yield from machine.run([*turn, *at(token, r"\endgroup")])
    elif reader.peek() == "{":
        yield from machine.run_arguments(token, f"the loop at {token.place} is not followed")


def _matters(machine: Machine, body: Tokens) -> bool:
    """Most loops only draw."""
    return not any(token.text == ";" for token in body) or machine.has_display(body)


def _with_ranges(token: Token, items: list[list[Token]]) -> list[list[Token]] | None:
    texts = [text_of(item) for item in items]
    if not any("..." in text for text in texts):
        return items
    if len(texts) != 3 or texts[1] != "...":
        return None
    first, _, last = texts
    if re.fullmatch(r"\d{1,9} \d{1,9}", f"{first} {last}"):
        values = range(int(first), int(last) + 1)
        is_plain = 0 < len(values) <= _LONGEST_RANGE
        return [characters(token, str(value)) for value in values] if is_plain else None
    for letters in (ascii_lowercase, ascii_uppercase):
        if len(first + last) == 2 and first in letters and last in letters and first <= last:
            chosen = letters[letters.index(first) : letters.index(last) + 1]
            return [[token.spelt(letter, Kind.LETTERS)] for letter in chosen]
    return None


PRIMITIVES = {
    r"\expandafter": Primitive(_expand_after, expands=True),
    r"\csname": Primitive(_construct, expands=True),
    r"\noexpand": Primitive(_no_expand),
    r"\string": Primitive(_string, expands=True),
    r"\detokenize": Primitive(_detokenize, expands=True),
    r"\expanded": Primitive(lambda m, t: m.push(t, m.expanded(_general_text(m, t), t)), True),
    r"\unexpanded": Primitive(lambda m, t: m.push(t, _general_text(m, t))),
    **dict.fromkeys((r"\uppercase", r"\lowercase"), Primitive(_change_case)),
    r"\forcsvlist": Primitive(_for_each),
    r"\foreach": Primitive(_foreach),
}
