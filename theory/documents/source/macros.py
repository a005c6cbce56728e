"""The author's macros: their definitions, and what a call of one stands for."""

import re
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass
from functools import cache

from theory.latex.tokens import Kind, Source, Stream, Token, Tokens, tokenize, written


@dataclass(frozen=True)
class Macro:
    body: Tokens = ()
    parameters: tuple[Tokens | None, ...] = ()  # the default of each optional one
    sized: bool = False  # a paired delimiter, which may take a star or a size
    fault: str = ""  # why it cannot be expanded

    def expansion(self, call: Token, stream: Stream) -> list[Token]:
        if self.sized and not stream.takes("*", call):
            stream.optional(call)
        arguments = []
        for default in self.parameters:
            typed = stream.argument(call) if default is None else stream.optional(call)
            arguments.append(_at(call, default or ()) if typed is None else typed)
        result: list[Token] = []
        body = iter(_at(call, self.body))
        for token in body:
            following = next(body, token) if token.text == "#" else token
            if token.text == "#" and following.text in map(str, range(1, len(arguments) + 1)):
                result += arguments[int(following.text) - 1]
            else:
                result.append(following)
        return result


Macros = MutableMapping[str, Macro]


def _at(call: Token, tokens: Tokens) -> list[Token]:
    return [Token(t.text, t.kind, call.source, call.start, call.end) for t in tokens]


@cache
def _tokens(text: str) -> tuple[Token, ...]:
    return tuple(tokenize(Source("", text)))


def name_in(stream: Stream, caller: Token) -> str:
    return written(stream.argument(caller)).strip()


def _parameters(stream: Stream, caller: Token) -> tuple[Tokens | None, ...]:
    digits = written(stream.optional(caller) or ()).strip()
    count = int(digits) if re.fullmatch("[1-9]", digits) else 0
    return (stream.optional(caller), *[None] * (count - 1)) if count else ()


def _keep(macros: Macros, name: str, macro: Macro) -> None:
    """TeX's internals only draw, so a symbol that is built from them keeps its usual meaning."""
    if not any("@" in token.text for token in macro.body if token.kind is Kind.COMMAND):
        macros[name] = macro
    elif name in macros or not re.search("bar|hat|tilde|check", name):
        macros[name] = Macro(fault="is built from TeX's internals")


def _new_command(macros: Macros, stream: Stream, caller: Token) -> None:
    stream.takes("*", caller)
    name, parameters = name_in(stream, caller), _parameters(stream, caller)
    macro, earlier = Macro(stream.argument(caller), parameters), macros.get(name)
    if earlier is None or caller.text not in (r"\newcommand", r"\providecommand"):
        _keep(macros, name, macro)
    elif caller.text == r"\newcommand" and written(earlier.body) != written(macro.body):
        macros[name] = Macro(fault="is defined twice, in different ways")


def _def(macros: Macros, stream: Stream, caller: Token) -> None:
    name = stream.single(caller).text
    pattern = written(stream.until("{", caller)).strip()
    body, count = stream.until("}", caller), pattern.count("#")
    if pattern != "".join(f"#{i + 1}" for i in range(count)):
        macros[name] = Macro(fault="has delimited arguments")
    elif caller.text in (r"\edef", r"\xdef") and any(token.text in macros for token in body):
        macros[name] = Macro(fault=f"is defined by {caller.text}")
    else:
        _keep(macros, name, Macro(body, (None,) * count))


def _let(macros: Macros, stream: Stream, caller: Token) -> None:
    name = stream.single(caller).text
    stream.takes("=", caller)
    meaning = stream.single(caller)
    if meaning.text in (r"\relax", r"\undefined", r"\@undefined"):
        macros.pop(name, None)
    else:
        kind = Kind.PRIMITIVE if meaning.kind is Kind.COMMAND else meaning.kind
        macros[name] = macros.get(meaning.text) or Macro([meaning._replace(kind=kind)])


def _operator(macros: Macros, stream: Stream, caller: Token) -> None:
    stream.takes("*", caller)
    name, body = name_in(stream, caller), stream.argument(caller)
    macros[name] = Macro([*_tokens(r"\operatorname{"), *body, *_tokens("}")])


def _paired(macros: Macros, stream: Stream, caller: Token) -> None:
    name, extended = name_in(stream, caller), caller.text.endswith("X")
    parameters = _parameters(stream, caller) if extended else (None,)
    left, right = stream.argument(caller), stream.argument(caller)
    inside = stream.argument(caller) if extended else _tokens("#1")
    body = [*_tokens(r"\left"), *left, *inside, *_tokens(r"\right"), *right]
    macros[name] = Macro(body, parameters, sized=True)


def _document_command(macros: Macros, stream: Stream, caller: Token) -> None:
    name, pattern, body = name_in(stream, caller), name_in(stream, caller), stream.argument(caller)
    one = r"\s*(?:(m)|O\{([^{}]*)\})\s*"
    if re.fullmatch(f"(?:{one})*", pattern) is None:
        macros[name] = Macro(fault="has arguments other than m and O")
    else:
        kinds = re.findall(one, pattern)
        _keep(macros, name, Macro(body, tuple(None if m else _tokens(o) for m, o in kinds)))


def _environment(macros: Macros, stream: Stream, caller: Token) -> None:
    stream.takes("*", caller)
    name, parameters = name_in(stream, caller), _parameters(stream, caller)
    opening, closing = stream.argument(caller), stream.argument(caller)
    # Only one that opens a display changes what is read.
    if re.search(r"equation|align|gather|multline|eqnarray|split|\\\[|\$\$", written(opening)):
        macros[f"begin {name}"], macros[f"end {name}"] = Macro(opening, parameters), Macro(closing)


DEFINERS: dict[str, Callable[[Macros, Stream, Token], None]] = {
    **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\providecommand"), _new_command),
    r"\DeclareRobustCommand": _new_command,
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    **dict.fromkeys((r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX"), _paired),
    **dict.fromkeys((r"\NewDocumentCommand", r"\RenewDocumentCommand"), _document_command),
    r"\DeclareDocumentCommand": _document_command,
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _environment),
}
