"""The commands that give a name its meaning."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from theory.documents.source.displays import DISPLAY_COMMANDS, DISPLAY_ENDS, DISPLAY_FENCES
from theory.documents.source.machine import Machine, Prefixes, Primitive
from theory.documents.source.macros import (
    ArgumentKind,
    Macro,
    MacroParameter,
    document_parameters,
    optional,
    pattern_of,
)
from theory.documents.source.meanings import (
    GAP,
    RELAX,
    UNDEFINED,
    Meaning,
    Native,
    Uncertain,
    either,
)
from theory.documents.source.reader import at, items_of, text_of
from theory.documents.source.styles import mentions_in, mentions_of
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, braced

_PREFIXES = {r"\global": "is_global", r"\long": "is_long", r"\protected": "is_robust"}
_EXPL3 = re.compile(r"\\[a-z]*_[a-z_]{2,}:[nNVvoxefwc]")
_STAR = MacroParameter(ArgumentKind.FLAG, "*")


def _prefix(machine: Machine, token: Token) -> Iterable[Token]:
    prefixes: dict[str, bool] = {}
    while token.text in _PREFIXES or token.text in (r"\outer", r"\relax"):
        if token.text in _PREFIXES:
            prefixes[_PREFIXES[token.text]] = True
        token = machine.next_unexpandable(token)
    machine.prefixes = Prefixes(**prefixes)
    try:
        if token.kind is not Kind.COMMAND:
            machine.reader.push([token])
            return ()
        return machine.obey(token, machine.meaning_of(token.text))
    finally:
        machine.prefixes = Prefixes()


def _define(machine: Machine, name: str, meaning: Meaning) -> None:
    """Code that sets a display or its brackets anew only changes their looks."""
    is_layout = name in DISPLAY_COMMANDS or name in DISPLAY_ENDS or name in (r"\left", r"\right")
    if is_layout and meaning != Native(r"\comment"):
        return
    if GAP in name:
        _doubt_each_like(machine, name)
    elif not name.startswith("\\"):
        # An active character. Its own code may use it as an ordinary one.
        if name != "~" and machine.context.style is None and name not in machine.primitives:
            machine.define(name, Uncertain("it is made an active character"))
    else:
        machine.define(name, meaning)


def _doubt_each_like(machine: Machine, name: str) -> None:
    """One of the macros that the name fits may have been set."""
    start, end = name.partition(GAP)[0], name.rpartition(GAP)[2]
    if machine.context.style is None and start + end != "\\":
        for other in list(machine.meanings.table):
            if (
                other.startswith(start)
                and other.endswith(end)
                and not machine.reach.is_latex(other)
            ):
                machine.define(other, Uncertain(f"a definition of {name} may be of it"))


def _def(machine: Machine, token: Token) -> None:
    reader, prefixes = machine.reader, machine.prefixes
    name = reader.single(token).text
    parameters, prefix = pattern_of(reader.until("{", token), token)
    body, doubts = reader.until("}", token), machine.doubts_met
    if token.text in (r"\edef", r"\xdef"):
        body = machine.expanded(body, token)
    meaning: Meaning = Macro(
        body, parameters, prefix, is_long=prefixes.is_long, is_robust=prefixes.is_robust
    )
    if machine.doubts_met > doubts:
        meaning = Uncertain(f"not all that {token.text} expands at {token.place} is known")
    machine.prefixes = replace(prefixes, is_global=prefixes.is_global or token.text[1] in "gx")
    _define(machine, name, meaning)
    machine.prefixes = prefixes


def _let(machine: Machine, token: Token) -> None:
    reader = machine.reader
    name = reader.single(token).text
    reader.takes("=", token)
    other = reader.single(token)
    if other.kind is not Kind.COMMAND:
        meaning: Meaning = Native(other.text, other.kind)
    elif machine.stands_for_undefined(other.text):
        meaning = UNDEFINED
    else:
        is_latex = machine.reach.is_latex(other.text)
        meaning = machine.meaning_of(other.text) if is_latex else machine.meanings[other.text]
    _define(machine, name, meaning)


def _declare(machine: Machine, token: Token, name: str, meaning: Meaning) -> None:
    """By LaTeX's rule for a command whose name starts with new, renew, provide or declare."""
    verb, earlier = token.text[1:].lower(), machine.meanings[name]
    if verb.startswith("provide") and earlier != RELAX:
        if isinstance(earlier, Uncertain) and machine.is_defined(name) is None:
            unset = (Native(name), UNDEFINED)
            others = [option for option in earlier.options if option not in unset]
            meaning = either(earlier.cause, meaning, *others) if earlier.options else earlier
        elif machine.is_defined(name):
            return
    elif verb.startswith("new") and _is_authors(machine, name, earlier) and not machine.doubt:
        meaning = either("it is defined twice, in different ways", earlier, meaning)
    _define(machine, name, meaning)


def _is_authors(machine: Machine, name: str, meaning: Meaning) -> bool:
    is_own = isinstance(meaning, Macro) and meaning is not machine.built_in.get(name)
    is_from_a_style = isinstance(meaning, Macro) and meaning.style is not None
    return is_own and not is_from_a_style and not machine.is_markdown


def _command_name(machine: Machine, token: Token) -> str:
    argument = [t for t in machine.reader.argument(token) if t.text.strip()]
    if len(argument) > 1:  # such as \csname ... \endcsname
        with machine.reading(argument) as reader:
            machine.expand_once(reader.single(token))
            return reader.single(token).text
    if not argument:
        raise Unreadable(token, f"{token.text} lacks a name")
    return argument[0].text


def _arity(machine: Machine, token: Token) -> int:
    digits = text_of(machine.reader.optional(token) or ()).strip()
    return int(digits) if re.fullmatch("[1-9]", digits) else 0


def _parameters(machine: Machine, token: Token) -> tuple[MacroParameter, ...]:
    count = _arity(machine, token)
    default = machine.reader.optional(token)
    first = MacroParameter() if default is None else optional(default)
    return (first, *[MacroParameter()] * (count - 1)) if count else ()


def _new_command(machine: Machine, token: Token) -> None:
    is_long = not machine.reader.takes("*", token)
    name, parameters = _command_name(machine, token), _parameters(machine, token)
    is_robust = "robust" in token.text.lower() or any(p.defaults for p in parameters)
    macro = Macro(machine.reader.argument(token), parameters, is_long=is_long, is_robust=is_robust)
    _declare(machine, token, name, macro)


def _command_with_keys(machine: Machine, token: Token) -> None:
    """Of xargs, in which any argument may be optional."""
    reader = machine.reader
    reader.takes("*", token)
    name = _command_name(machine, token)
    parameters = [MacroParameter()] * _arity(machine, token)
    keys, body = items_of(reader.optional(token) or ()), reader.argument(token)
    uses_defaults = any(text_of(key).strip() == "usedefault" for key in keys)
    for key in filter(None, keys):
        if (text := text_of(key).strip()) == r"addprefix=\global":
            machine.prefixes = replace(machine.prefixes, is_global=True)
        elif re.match(rf"[1-{len(parameters) or 1}](=|$)", text) and parameters:
            own = replace(optional(key[2:]), defaults_if_empty=uses_defaults)
            parameters[int(key[0].text) - 1] = own
        elif text != "usedefault":
            return _define(machine, name, Uncertain(f"{text} is not followed"))
    _declare(machine, token, name, Macro(body, tuple(parameters), is_robust=True))


def _document_command(machine: Machine, token: Token) -> None:
    reader = machine.reader
    name, parameters = _command_name(machine, token), reader.argument(token)
    _declare(machine, token, name, _document_macro(token, parameters, reader.argument(token)))


def _document_macro(token: Token, types: Tokens, body: Tokens) -> Meaning:
    if (parameters := document_parameters(types, token)) is None:
        return _not_followed(
            token, body, f"its arguments, {text_of(types)}, are of a type that is not followed"
        )
    if _EXPL3.search(text_of(body)):
        return _not_followed(token, body, "it is written in expl3, which is not followed")
    return Macro(body, parameters, is_robust="Expandable" not in token.text)


def _not_followed(token: Token, body: Tokens, cause: str) -> Meaning:
    if mentions_in(body).used.isdisjoint(DISPLAY_FENCES):
        return Uncertain(cause)
    return Macro([token.spelt(f"this command's display is not read: {cause}", Kind.FAULT)])


def _environment(machine: Machine, token: Token, name: str, opening: Meaning, end: Tokens) -> None:
    if f"\\{name}" in DISPLAY_COMMANDS:
        is_hidden = isinstance(opening, Macro) and _hides_its_body(opening)
        _define(machine, f"\\{name}", Native(r"\comment") if is_hidden else opening)
    elif not (token.text.lower().startswith(r"\provide") and machine.is_defined(f"\\{name}")):
        _define(machine, f"\\{name}", opening)
        _define(machine, rf"\end{name}", Macro(end))


def _hides_its_body(opening: Macro) -> bool:
    takes_it = any(parameter.form is ArgumentKind.BODY for parameter in opening.parameters)
    return (takes_it and opening.drops_an_argument) or r"\comment" in mentions_of(opening).used


def _environment_name(machine: Machine, token: Token) -> str:
    machine.reader.takes("*", token)
    return text_of(machine.expanded(machine.reader.argument(token), token)).strip()


def _new_environment(machine: Machine, token: Token) -> None:
    name, parameters = _environment_name(machine, token), _parameters(machine, token)
    opening, end = machine.reader.argument(token), machine.reader.argument(token)
    _environment(machine, token, name, Macro(opening, parameters), end)


def _collecting_environment(machine: Machine, token: Token) -> None:
    """Of the environ package, where \\BODY is the environment's body."""
    name, parameters = _environment_name(machine, token), _parameters(machine, token)
    code, end = machine.reader.argument(token), machine.reader.optional(token) or []
    body = at(token, f"#{len(parameters) + 1}")
    if any(t.text == r"\BODY" for t in code) and any(t.text == r"\expandafter" for t in code):
        code = [*at(token, r"\def\BODY"), *braced(token, body), *code]
    else:
        code = [new for t in code for new in (body if t.text == r"\BODY" else [t])]
    _environment(
        machine, token, name, Macro(code, (*parameters, MacroParameter(ArgumentKind.BODY))), end
    )


def _document_environment(machine: Machine, token: Token) -> None:
    name, types = _environment_name(machine, token), machine.reader.argument(token)
    opening, end = machine.reader.argument(token), machine.reader.argument(token)
    if any(t.text == "#" for t in end):  # it sees the arguments too
        keeping = [*at(token, r"\def"), token.spelt(rf"\end{name}"), *braced(token, end)]
        opening, end = [*keeping, *opening], []
    _environment(machine, token, name, _document_macro(token, types, opening), end)


def _paired_delimiter(machine: Machine, token: Token) -> None:
    """A star or a size comes before its own arguments."""
    reader, variant = machine.reader, token.text.removeprefix(r"\DeclarePairedDelimiter")
    name = _command_name(machine, token)
    parameters = _parameters(machine, token) if variant else (MacroParameter(),)
    before = reader.argument(token) if variant == "XPP" else []
    left, right = reader.argument(token), reader.argument(token)
    after = reader.argument(token) if variant == "XPP" else []
    inside = reader.argument(token) if variant else at(token, "#1")
    left, right = (side or at(token, ".") for side in (left, right))
    enclosed = [*at(token, r"\begingroup\left"), *left, *inside, *at(token, r"\right"), *right]
    inner = token.spelt(f"{name} inside")
    body = [*before, *enclosed, *after, *at(token, r"\endgroup")]
    _define(machine, inner.text, Macro(body, parameters))
    _define(machine, name, Macro([inner], (_STAR, optional(())), is_robust=True))


def _new_if(machine: Machine, token: Token) -> None:
    switch = machine.reader.single(token)
    _define(machine, switch.text, Native(r"\iffalse"))
    for value in ("true", "false"):
        body = [token.spelt(r"\let"), switch, token.spelt(rf"\if{value}")]
        _define(machine, f"\\{switch.text[3:]}{value}", Macro(body))


def _add_to(machine: Machine, token: Token) -> None:
    """A macro, the code to put before its body and the code to put after."""
    reader = machine.reader
    name = _command_name(machine, token)
    before, after = reader.argument(token), reader.argument(token)
    if isinstance(macro := machine.meanings[name], Macro):
        machine.spend(len(macro.body), token)
        _define(machine, name, replace(macro, body=[*before, *macro.body, *after]))
    elif machine.is_defined(name) is False:
        _define(machine, name, Macro([*before, *after]))


def _obscure(machine: Machine, token: Token) -> None:
    """Something that is not followed gives the name a meaning."""
    name = _command_name(machine, token)
    if name in machine.meanings.table and not machine.reach.is_latex(name):
        typed = token.source.text[token.start : token.end]
        _define(machine, name, Uncertain(f"{typed} at {token.place} is not followed"))


def _symbol(machine: Machine, token: Token) -> None:
    """The name becomes a symbol, a font or a length, which is known by its name or not at all."""
    name = _command_name(machine, token)
    if name.startswith("\\") and name not in machine.built_in:
        _define(machine, name, Native(name))
        machine.packages.declared.add(name)


def _expl3(machine: Machine, token: Token) -> Iterator[Token]:
    """Its code is not run, so what that sets is no longer known."""
    pending = machine.reader.pending
    ends = (i for i in reversed(range(len(pending))) if pending[i].text == r"\ExplSyntaxOff")
    code = text_of(tokens := pending[next(ends, 0) :][::-1])
    machine.spend(len(code) // 8, token)
    for name in re.findall(r"_g?(?:set|new)\w*:N\w*\s*(\\[A-Za-z]+)(?![A-Za-z_:])", code):
        if not (machine.context.style and machine.reach.is_latex(name)):
            _define(machine, name, Uncertain(f"expl3 code after {token.place} sets it"))
    if re.search(r"\\cs_g?(new|set)", code) and machine.has_display(tokens):
        yield token.spelt("this expl3 code is not followed, and may print a display", Kind.FAULT)


def _unicode_character(machine: Machine, token: Token) -> None:
    character, body = machine.reader.name(token), machine.reader.argument(token)
    if len(character) == 1 and not character.isascii() and machine.context.style is None:
        machine.define(character, Macro(body))


def _each(names: str, primitive: Primitive) -> dict[str, Primitive]:
    """A ? in a name stands for each of LaTeX's verbs, and a ! for them with a capital."""
    verbs = ("new", "renew", "provide", "declare")
    return {
        "\\" + name.replace("?", verb).replace("!", verb.title()): primitive
        for name in names.split()
        for verb in verbs
    }


PRIMITIVES = {
    **_each("global long protected outer", Primitive(_prefix)),
    **_each("def gdef edef xdef", Primitive(_def)),
    r"\let": Primitive(_let),
    **_each("?command DeclareRobustCommand ?robustcmd", Primitive(_new_command)),
    **_each("?commandx", Primitive(_command_with_keys)),
    **_each("!DocumentCommand !ExpandableDocumentCommand", Primitive(_document_command)),
    **_each("?environment", Primitive(_new_environment)),
    **_each("NewEnviron RenewEnviron", Primitive(_collecting_environment)),
    **_each("!DocumentEnvironment", Primitive(_document_environment)),
    **{rf"\DeclarePairedDelimiter{x}": Primitive(_paired_delimiter) for x in ("", "X", "XPP")},
    r"\newif": Primitive(_new_if),
    r"\lemmata@addto": Primitive(_add_to),
    r"\lemmata@obscure": Primitive(_obscure),
    r"\lemmata@symbol": Primitive(_symbol),
    r"\ExplSyntaxOn": Primitive(_expl3),
    r"\newunicodechar": Primitive(_unicode_character),
}
