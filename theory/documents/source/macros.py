"""A macro: how it takes its arguments, and what a call of it stands for."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from theory.documents.source.reader import (
    UNSEEN,
    Reader,
    at,
    items_of,
    text_of,
    trimmed,
    unbraced,
)
from theory.documents.syntax.tokens import (
    Kind,
    Source,
    Token,
    Tokens,
    Unreadable,
    braced,
    letters_of,
)

NO_VALUE = r"\lemmata@NoValue"


class ArgumentKind(Enum):
    PLAIN = auto()
    DELIMITED = auto()  # by the closing tokens
    BRACKETED = auto()  # optional, unless it is required
    FLAG = auto()  # whether the opening token is there
    SCRIPTS = auto()  # one optional argument for each of the closing tokens, in any order
    BODY = auto()  # of the environment


@dataclass(frozen=True)
class MacroParameter:
    form: ArgumentKind = ArgumentKind.PLAIN
    opening: str = ""
    closing: Tokens = ()
    defaults: tuple[Tokens, ...] = ()
    is_required: bool = False
    nests: bool = False
    is_adjacent: bool = False  # no space may precede it
    defaults_if_empty: bool = False
    separator: str = ""  # at which the argument is split, into parts in braces
    parts: int = 0  # the least number of them

    def arguments(self, reader: Reader, call: Token, environment: str) -> list[list[Token]]:
        taken = self._take(reader, call, environment)
        return [self._split(argument, call) for argument in taken] if self.separator else taken

    def _split(self, argument: list[Token], call: Token) -> list[Token]:
        parts = [trimmed(part) for part in items_of(argument, self.separator)]
        parts += [at(call, NO_VALUE)] * (self.parts - len(parts))
        return [token for part in parts for token in braced(call, part)]

    def _take(self, reader: Reader, call: Token, environment: str) -> list[list[Token]]:
        if self.form is ArgumentKind.PLAIN:
            return [reader.argument(call)]
        if self.form is ArgumentKind.DELIMITED:
            return [reader.delimited(self.closing, call)]
        if self.form is ArgumentKind.BODY:
            return [reader.environment_body(environment, call)]
        if self.form is ArgumentKind.SCRIPTS:
            marks, found = [token.text for token in self.closing], dict[str, list[Token]]()
            while (mark := reader.peek()) in marks and mark not in found:
                reader.single(call)
                found[mark] = reader.argument(call)
            return [found.get(mark, self._default(call, i)) for i, mark in enumerate(marks)]
        ahead = reader.ahead(spaces=self.is_adjacent)
        is_there = ahead is not None and ahead.text == self.opening
        if is_there:
            reader.single(call)
        if self.form is ArgumentKind.FLAG:
            return [at(call, r"\BooleanTrue" if is_there else r"\BooleanFalse")]
        if not is_there and self.is_required:
            raise Unreadable(call, f"{self.opening} is missing after {call.text}")
        if not is_there:
            return [self._default(call, 0)]
        if self.opening == "{":
            return [reader.until("}", call)]
        closing = self.closing[0].text
        given = unbraced(reader.nested(self.opening if self.nests else closing, closing, call))
        return [self._default(call, 0) if self.defaults_if_empty and not given else given]

    def _default(self, call: Token, place: int) -> list[Token]:
        return at(call, self.defaults[place] if place < len(self.defaults) else NO_VALUE)


def optional(default: Tokens) -> MacroParameter:
    return MacroParameter(ArgumentKind.BRACKETED, "[", _CLOSING_BRACKET, (default,))


_CLOSING_BRACKET = (Token("]", Kind.CHARACTER, Source("", "]"), 0, 1),)


@dataclass(frozen=True, eq=False)
class Macro:
    body: Tokens = ()
    parameters: tuple[MacroParameter, ...] = ()
    prefix: Tokens = ()  # what must follow its name
    is_long: bool = field(default=False, kw_only=True)  # which only \ifx minds
    is_robust: bool = field(default=False, kw_only=True)  # \edef leaves it
    style: Source | None = field(default=None, kw_only=True)  # the class or package it is from

    @cached_property
    def signature(self) -> object:
        forms = [
            (p.form, p.opening, p.separator, text_of(p.closing), *map(text_of, p.defaults))
            for p in self.parameters
        ]
        return text_of(self.prefix), forms, text_of(self.body)

    @cached_property
    def _template(self) -> list[Token | int]:
        template: list[Token | int] = []
        body = (token for token in self.body if token.kind is not Kind.COMMENT)
        for token in body:
            following = next(body, token) if token.text == "#" else token
            is_parameter = token.text == "#" and following.text in _DIGITS
            template.append(int(following.text) - 1 if is_parameter else following)
        return template

    @property
    def drops_an_argument(self) -> bool:
        used = {part for part in self._template if isinstance(part, int)}
        return len(used) < len(self.parameters)

    def arguments(self, reader: Reader, call: Token, environment: str = "") -> list[list[Token]]:
        """If one is missing, those before it stay to be read."""
        for wanted in self.prefix:
            found = reader.single(call, spaces=True)
            if text_of([found]) != text_of([wanted]):
                reader.push([found])
                raise Unreadable(call, f"the use of {call.text} does not match its definition")
        arguments: list[list[Token]] = []
        try:
            for parameter in self.parameters:
                arguments += parameter.arguments(reader, call, environment)
        except Unreadable:
            reader.push([token for argument in arguments for token in braced(call, argument)])
            raise
        return arguments

    def size(self, arguments: list[list[Token]]) -> int:
        """Of its expansion, which may be too large to make."""
        used = (part for part in self._template if isinstance(part, int))
        return len(self._template) + sum(len(arguments[i]) for i in used if i < len(arguments))

    def expansion(self, call: Token, arguments: list[list[Token]]) -> list[Token]:
        source, start, end = call[2:5]
        result: list[Token] = []
        for part in self._template:
            if not isinstance(part, int):
                result.append(Token(part.text, part.kind, source, start, end))
            elif part < len(arguments):
                result += arguments[part]
            else:
                result.append(call.spelt(f"{call.text} has no argument {part + 1}", Kind.FAULT))
        return result


_DIGITS = frozenset("123456789")


def pattern_of(tokens: Tokens, caller: Token) -> tuple[tuple[MacroParameter, ...], Tokens]:
    """The parameters of a \\def, and what precedes the first."""
    parts: list[list[Token]] = [[]]
    units = (
        unit
        for token in tokens
        if token.kind not in UNSEEN
        for unit in (letters_of(token) if token.kind is Kind.LETTERS else [token])
    )
    for unit in units:
        if unit.text != "#":
            parts[-1].append(unit)
        elif next(units, None) is None:
            if len(parts) > 1:
                parts[-1].append(caller.spelt("{"))
        else:
            parts.append([])
    parameters = (
        MacroParameter(ArgumentKind.DELIMITED, closing=p) if p else MacroParameter()
        for p in parts[1:]
    )
    return tuple(parameters), parts[0]


_SPLIT = re.compile(
    r"\\TrimSpaces|\\Split(?:List|Argument\{(?P<count>\d)\})\{(?P<at>[^A-Za-z]|\\\\)\}"
)


def document_parameters(tokens: Tokens, caller: Token) -> tuple[MacroParameter, ...] | None:
    """Those of \\NewDocumentCommand, unless one is of a type that is not understood."""
    reader, parameters, is_adjacent, split = Reader(tokens), [], False, None
    while reader.ahead() is not None:
        letter = reader.single(caller).text
        if letter in ("+", "!") or letter.isspace():
            is_adjacent |= letter == "!"
            continue
        if letter == ">":
            if split or not (split := _SPLIT.fullmatch(reader.name(caller).replace(" ", ""))):
                return None
            continue
        if (parameter := _document_parameter(letter, reader, caller, is_adjacent)) is None:
            return None
        if split and split["at"]:
            parts = int(split["count"] or 0) + 1
            parameter = replace(parameter, separator=split["at"], parts=parts)
        parameters.append(parameter)
        is_adjacent, split = False, None
    return tuple(parameters)


def _document_parameter(
    letter: str, reader: Reader, caller: Token, is_adjacent: bool
) -> MacroParameter | None:
    if letter in ("m", "b"):
        return MacroParameter(ArgumentKind.PLAIN if letter == "m" else ArgumentKind.BODY)
    if letter in ("s", "t"):
        flag = "*" if letter == "s" else reader.name(caller)
        return MacroParameter(ArgumentKind.FLAG, flag, is_adjacent=is_adjacent)
    if letter in ("l", "u"):
        ending = [caller.spelt("{")] if letter == "l" else reader.argument(caller)
        return MacroParameter(ArgumentKind.DELIMITED, closing=pattern_of(ending, caller)[1])
    if letter in ("e", "E"):
        marks = [t for t in reader.argument(caller) if not t.text.isspace()]
        listed, defaults = Reader(reader.argument(caller) if letter == "E" else ()), []
        while listed.ahead() is not None:
            defaults.append(listed.argument(caller))
        return MacroParameter(ArgumentKind.SCRIPTS, closing=marks, defaults=tuple(defaults))
    if letter.lower() not in ("o", "g", "d", "r"):
        return None
    fixed = {"o": ("[", "]"), "g": ("{", "}")}.get(letter.lower())
    opening, closing = fixed or (reader.name(caller), reader.name(caller))
    default = (reader.argument(caller),) if letter.isupper() else ()
    if any(token.text == "#" for tokens in default for token in tokens):
        return None
    is_required = letter.lower() == "r"
    ending = [caller.spelt(closing)]
    return MacroParameter(
        ArgumentKind.BRACKETED, opening, ending, default, is_required, True, is_adjacent
    )
