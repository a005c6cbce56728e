"""Classes and packages with their options, and the beginning and end of the document."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from numerics.terms.errors import InputError
from theory.documents.source.inputs import (
    EndOfDocument,
    argument_items,
    argument_text,
    contents_of,
    find_file,
    is_authors,
    lose,
    read_from,
    run_style,
    tokens_of,
)
from theory.documents.source.machine import Machine, Primitive, each_of
from theory.documents.source.macros import Macro
from theory.documents.source.meanings import RELAX, UNDEFINED, Native, either
from theory.documents.source.packages import Style, definitions_of, names_in
from theory.documents.source.reader import as_seen, characters
from theory.documents.syntax.tokens import Kind, Source, Token, Unreadable, braced, tokenize

_COST_OF_A_PACKAGE = 1000  # in tokens


def _document_class(machine: Machine, token: Token) -> Iterator[Token]:
    reader, packages = machine.reader, machine.packages
    if machine.context.style is not None:
        return
    options, name = (
        argument_items(machine, token, reader.optional(token) or []),
        argument_text(machine, token),
    )
    if packages.in_body or (packages.has_class and len(machine.files) > 1):
        _enter_subdocument(machine, token)
    elif name == "subfiles" and options:
        packages.is_borrowing = True
        with suppress(EndOfDocument):
            yield from read_from(machine, token, Path(options[0]).parent, Path(options[0]).name)
        packages.is_borrowing = False
        machine.define(r"\ifSubfilesClassLoaded", machine.built_in[r"\@firstoftwo"])
    else:
        packages.has_class, packages.class_options = True, options
        if name == "standalone":
            machine.define(r"\ifstandalone", Native(r"\iftrue"))
        yield from _load(machine, token, f"{name}.cls", options)


def _enter_subdocument(machine: Machine, token: Token) -> None:
    """Of a file that is a document too, only the body is read, in a group."""
    reader = machine.reader
    pending = reader.pending
    for place in reversed(range(len(pending))):
        if pending[place].text == r"\begin" and reader.names_at(place, "document"):
            del pending[place:]
            reader.argument(token)
            body = reader.environment_body("document", token)
            pending.clear()
            return machine.push(token, r"\begingroup", body, r"\endgroup")


def _use_package(machine: Machine, token: Token) -> Iterator[Token]:
    reader, reading = machine.reader, machine.packages.reading
    options, names = (
        argument_items(machine, token, reader.optional(token) or []),
        argument_items(machine, token),
    )
    reader.optional(token)
    if reading and token.text.endswith("WithOptions"):
        options += reading[-1].options
    for name in names:
        yield from _load(
            machine, token, name + (".cls" if "Class" in token.text else ".sty"), options
        )


def _use_if_beside(machine: Machine, token: Token) -> Iterator[Token]:
    """A theme or a library, which counts only if the project holds it."""
    name = argument_text(machine, token)
    with suppress(Unreadable):
        if machine.project is not None and find_file(machine, machine.project, token, name):
            yield from _load(machine, token, name, [])


def _load(machine: Machine, token: Token, name: str, options: list[str]) -> Iterator[Token]:
    packages, file = machine.packages, Path(name).name
    if file in packages.loaded and machine.is_defined(rf"\ver@{file}"):
        return
    machine.spend(_COST_OF_A_PACKAGE, token)
    style = Style(file, [*packages.passed[file], *options])
    packages.loaded[file] = style.options
    machine.define(rf"\ver@{file}", Macro())
    tokens = None
    try:
        if (contents := contents_of(machine, token, [name], is_foreign=True)) is not None:
            tokens = tokens_of(machine, contents)
        elif name != file and is_authors(machine):
            raise Unreadable(token, f"there is no file {name}")
    except Unreadable as error:
        if name != file:
            yield from lose(machine, error)
    except InputError:
        if machine.context.style is None:
            raise
    _take_for_granted(machine, file, is_read=tokens is not None)
    is_known = (tokens is not None or names_in(file) is not None) and not packages.is_borrowing
    machine.numbering.loads(file, [*style.options, *packages.class_options], is_known=is_known)
    packages.reading.append(style)
    try:
        if own := definitions_of(file.removesuffix(".sty")):
            _build_in(machine, own)
        if tokens:
            yield from run_style(machine, tokens[0].source, tokens, token)
            yield from run_style(machine, tokens[0].source, style.at_end, token)
    finally:
        packages.reading.pop()


def _take_for_granted(machine: Machine, file: str, *, is_read: bool) -> None:
    """A name that was cleared to make way for the package now has the package's meaning."""
    machine.packages.note(file, is_read=is_read)
    listed, table = names_in(file), machine.meanings.table
    if not is_read:
        for name in [name for name, meaning in table.items() if meaning in (RELAX, UNDEFINED)]:
            if listed is None:
                cause = f"{file} may define it"
                machine.meanings.set(name, either(cause, table[name], Native(name)))
            elif name in listed:
                machine.meanings.set(name, Native(name))


def _build_in(machine: Machine, definitions: Source) -> None:
    before, doubt = dict(machine.meanings.table), machine.doubt
    with machine.apart(), machine.doubting(doubt):
        for _ in machine.run(as_seen(tokenize(definitions))):
            pass
    table = machine.meanings.table
    new = {name: meaning for name, meaning in table.items() if meaning is not before.get(name)}
    machine.built_in.update(new)
    machine.packages.declared.update(new)


def _at_end_of_package(machine: Machine, token: Token) -> None:
    code = machine.reader.argument(token)
    if machine.packages.reading and not machine.doubt:
        machine.packages.reading[-1].at_end += code
    else:
        machine.push(token, code)


def _declare_option(machine: Machine, token: Token) -> None:
    name = "*" if machine.reader.takes("*", token) else argument_text(machine, token)
    code = machine.reader.argument(token)
    if machine.packages.reading:
        machine.packages.reading[-1].declared[name] = code


def _run_options(machine: Machine, token: Token) -> None:
    packages = machine.packages
    in_order = token.text == r"\ExecuteOptions" or machine.reader.takes("*", token)
    given = argument_items(machine, token) if token.text == r"\ExecuteOptions" else None
    if not packages.reading:
        return
    style = packages.reading[-1]
    if given is None:
        shared = [option for option in packages.class_options if option in style.declared]
        given = list(dict.fromkeys([*shared, *style.options]))
    if not in_order:
        order = [*style.declared, *given]
        given.sort(key=order.index)
    for option in reversed(given):
        code = style.declared.get(option, style.declared.get("*", ()))
        machine.push(token, r"\def\CurrentOption", braced(token, characters(token, option)), code)


def _pass_options(machine: Machine, token: Token) -> None:
    options, suffix = argument_items(machine, token), ".cls" if "Class" in token.text else ".sty"
    for name in argument_items(machine, token):
        machine.packages.passed[name + suffix] += options


def _at_begin(machine: Machine, token: Token) -> None:
    code, packages = machine.reader.argument(token), machine.packages
    if machine.doubt:
        code = [token.spelt(r"\lemmata@either"), *braced(token, code), token.spelt(r"\relax")]
    if token.text == r"\AtEndDocument":
        if not machine.context.style:
            packages.at_end += code
    elif packages.has_class and not packages.in_body:
        packages.at_begin.append((machine.context.style, code))
    else:
        machine.push(token, code)


def begin_document(machine: Machine, token: Token) -> Iterator[Token]:
    packages = machine.packages
    if packages.is_borrowing:
        raise EndOfDocument
    if packages.in_body or machine.context.style is not None:
        return
    packages.in_body = True
    for style, code in packages.at_begin:
        yield from run_style(machine, style, code, token) if style else machine.run(code)
    machine.numbering.begin_body()
    yield token.spelt("document", Kind.BEGIN)


def end_document(machine: Machine, token: Token) -> Iterator[Token]:
    if machine.doubt and machine.context.doubts:
        cause = f"it cannot be told whether the document ends at {token.place}"
        machine.context.doubts.insert(0, cause)
        return
    code, machine.packages.at_end = machine.packages.at_end, []
    yield from machine.run(code)
    raise EndOfDocument


PRIMITIVES = {
    r"\lemmata@beside": Primitive(_use_if_beside),
    **each_of("documentclass documentstyle", Primitive(_document_class)),
    **each_of("usepackage RequirePackage RequirePackageWithOptions", Primitive(_use_package)),
    **each_of("LoadClass LoadClassWithOptions", Primitive(_use_package)),
    **each_of("AtEndOfPackage AtEndOfClass", Primitive(_at_end_of_package)),
    r"\DeclareOption": Primitive(_declare_option),
    **each_of("ExecuteOptions ProcessOptions", Primitive(_run_options)),
    **each_of("PassOptionsToPackage PassOptionsToClass", Primitive(_pass_options)),
    **each_of("AtBeginDocument AtEndPreamble AfterEndPreamble AtEndDocument", Primitive(_at_begin)),
}
