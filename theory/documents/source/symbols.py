"""Symbols that authors build from boxes, and notation that only a package explains."""

import re
from collections.abc import Iterable

from theory.documents.source.environments import box
from theory.documents.source.machine import Machine, Primitive
from theory.documents.source.macros import Macro
from theory.documents.source.reader import at, text_of
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.tokens import Kind, Token, Tokens, braced
from theory.documents.syntax.vocabulary import commands

_BOX = r"(\d|\\z@)"
_LENGTH = rf"-?[\d.]*(mu|pt|ex|em|\\depth|\\height|\\(dp|ht){_BOX})"
_LOOKS = re.compile(
    rf"\\(m?kern|mspace|raise|lower|raisebox){_LENGTH}(\[{_LENGTH}\])*|\\scalebox[\d.]+"
    rf"|\\(setbox|sbox|usebox|box|copy){_BOX}=?|\\[,;:!]"
    r"|\\(m@th|(display|text|script|scriptscript)style|scriptsize|tiny|small(?![a-z]{2}))"
    r"|\\(hbox|mbox|mathord|ensuremath|relax|smash)"
)
# An option such as @C is taken for part of the command's name.
_DIAGRAMS = [name + end for name in commands("xymatrix Qcircuit") for end in ("", "@", "@C", "@R")]
_DRAWING = re.compile(r"@[-_^\d]?(\{[^{}]*\}|<[^<>]*>|[=:.-]+>*)|(?<=[_^|])[<>]+")
_WITH_POWERS = commands("sin cos tan csc sec cot arcsin arccos arctan sinh cosh tanh coth log ln")
_POWER = re.compile(r"\s*\[\s*(-?\d+\s*\]\s*(\{|\\qty)|(-?\d+|[a-z])\s*\]\s*(\\left\s*)?\()")


def _without_looks(tokens: Tokens) -> str:
    return _LOOKS.sub("", re.sub(r"[{}$\s]", "", text_of(tokens)))


def _known_symbol(machine: Machine, tokens: Tokens) -> str:
    """A transpose's sign is raised for its looks. Anything else may be raised to mean a power."""
    symbol = _without_looks(tokens)
    if symbol in (r"\intercal", r"\top", r"\chi"):
        return symbol
    is_letter = re.fullmatch(r"(\\(math|text)?(sf|rm))?T", symbol)
    top = machine.groups.top
    return r"\top" if is_letter and (top.is_superscript or top.awaits_superscript) else ""


def _raised(machine: Machine, token: Token) -> Iterable[Token]:
    reader = machine.reader
    if not machine.is_math:
        return [token]
    height, _, _ = reader.argument(token), reader.optional(token), reader.optional(token)
    inside = reader.argument(token)
    if symbol := _known_symbol(machine, machine.expanded(inside, token)):
        return [token.spelt(symbol)]
    machine.push(token, braced(token, height), braced(token, inside))
    return box(machine, token)


def _palette(machine: Machine, token: Token) -> None:
    drawer, argument = machine.reader.argument(token), machine.reader.argument(token)
    style, macro = at(token, r"\displaystyle"), machine.meanings[text_of(drawer).strip()]
    if isinstance(macro, Macro) and len(macro.parameters) == 2:
        machine.spend(macro.size([style, argument]), token)
        if symbol := _known_symbol(machine, macro.expansion(token, [style, argument])):
            return machine.push(token, braced(token, [token.spelt(symbol)]))
    machine.push(token, braced(token, [*drawer, *style, *braced(token, argument)]))


def _superscript(machine: Machine, token: Token) -> list[Token]:
    reader = machine.reader
    while machine.is_math and isinstance(macro := machine.meaning_of(reader.peek()), Macro):
        machine.call(macro, reader.single(token))
    machine.groups.top.awaits_superscript = reader.peek() in ("{", r"\mathpalette")
    return [token]


def _differ(choices: Iterable[Tokens]) -> bool:
    unsized = ([token for token in own if token.text not in words.SIZES] for own in choices)
    return len(set(map(_without_looks, unsized))) > 1


def _math_choice(machine: Machine, token: Token) -> None:
    choices = [machine.reader.argument(token) for _ in range(4)]
    if _differ(choices) and _differ(machine.expanded(own, token) for own in choices):
        cause = f"what {token.text} prints depends on the size of the formula"
        machine.push(token, [token.spelt(cause, Kind.FAULT)] if machine.is_math else [])
    else:
        machine.push(token, braced(token, choices[0]))


def _function(machine: Machine, token: Token) -> list[Token]:
    """A class or a site may load the physics package out of sight."""
    reader = machine.reader
    if machine.is_math and reader.peek() == "[" and _POWER.match(text_of(reader.pending[:-14:-1])):
        cause = f"the [ ] after {token.text} may hold a power, as with the physics package"
        return [token.spelt(cause, Kind.FAULT)]
    return [token]


def _diagram(machine: Machine, token: Token) -> list[Token]:
    """Of Xy-pic, whose = and > set sizes and draw arrows. A relation in an entry is reported."""
    machine.reader.until("{", token)
    entries = _DRAWING.sub("", text_of(machine.reader.until("}", token)))
    signs = (words.SPELLINGS.get(t, t) for t in re.findall(r"\\[A-Za-z]+|.", entries))
    if words.ALL_RELATIONS.isdisjoint(signs):
        return [token]
    return [token.spelt("the relations in a diagram are not read", Kind.FAULT)]


PRIMITIVES = {
    **dict.fromkeys(_DIAGRAMS, Primitive(_diagram)),
    "^": Primitive(_superscript),
    r"\raisebox": Primitive(_raised),
    r"\mathpalette": Primitive(_palette),
    r"\mathchoice": Primitive(_math_choice),
    **dict.fromkeys(_WITH_POWERS, Primitive(_function)),
}
