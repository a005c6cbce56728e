"""The commands that read other files, and the beginning and end of the document."""

from collections.abc import Iterator
from contextlib import suppress
from os.path import relpath
from pathlib import Path

from numerics.terms.errors import InputError
from theory.documents.source.conditionals import end_conditional, unknown_branch
from theory.documents.source.files import Project, is_generated, is_published, is_style
from theory.documents.source.machine import File, Machine, Primitive
from theory.documents.source.macros import Macro
from theory.documents.source.meanings import RELAX, UNDEFINED, Native, either
from theory.documents.source.packages import Style, definitions_of, names_in
from theory.documents.source.reader import Reader, as_seen, braced, characters, text_of
from theory.documents.syntax.tokens import BLANK, Kind, Source, Token, Tokens, Unreadable, tokenize

_COST_OF_A_PACKAGE = 1000  # in tokens


class EndOfDocument(Exception):
    pass


def _text(machine: Machine, token: Token, tokens: Tokens | None = None) -> str:
    """An argument with its macros expanded."""
    tokens = machine.reader.argument(token) if tokens is None else tokens
    return text_of(machine.expanded(tokens, token)).strip()


def _list(machine: Machine, token: Token, tokens: Tokens | None = None) -> list[str]:
    return [item.strip() for item in _text(machine, token, tokens).split(",") if item.strip()]


def _file_name(machine: Machine, token: Token) -> str:
    reader, parts = machine.reader, list[str]()
    if reader.peek() == "{":
        return _text(machine, token).strip('"').replace(r"\_", "_")
    while reader.ahead(spaces=True):
        part = machine.next_unexpandable(token, spaces=bool(parts))
        is_quoted = parts.count('"') % 2
        if part.kind is Kind.COMMAND or part.text == "}" or (part.kind in BLANK and not is_quoted):
            reader.push([part])
            break
        parts.append(part.text)
    return "".join(parts).strip('"')


def _find(machine: Machine, project: Project, token: Token, *names: str) -> Path | None:
    listed, folders = machine.meanings[r"\input@path"], []
    reader = Reader(machine.expanded(listed.body, token) if isinstance(listed, Macro) else ())
    while reader.ahead():
        folders.append(reader.name(token))
    return project.find(names, token, folders)


def _is_authors(machine: Machine) -> bool:
    """Whether the code that is running is. A file that a published style inputs is not."""
    style = machine.context.style
    while style is not None and (style is machine.context.style or is_style(style.name)):
        if is_published(style):
            return False
        style = style.parent
    return True


def _lose(machine: Machine, error: Unreadable) -> Iterator[Token]:
    fault = error.token.spelt(str(error), Kind.FAULT)
    if _is_authors(machine) and not machine.doubt and machine.project is not None:
        machine.lost_inputs.append(fault)
        if machine.is_math:
            yield fault
    else:
        yield fault


def _contents(
    machine: Machine, token: Token, names: list[str], *, is_foreign: bool
) -> list[Token] | None:
    """Of the first of these files that there is."""
    if (project := machine.project) is None:
        return None
    written = next((project.written[name] for name in names if name in project.written), None)
    if written is not None:
        return as_seen(written)
    if (path := _find(machine, project, token, *names)) is None:
        return None
    return as_seen(tokenize(project.open(path, token, is_foreign=is_foreign)))


def _read(machine: Machine, token: Token, name: str) -> Iterator[Token]:
    may_be_text = name.endswith(".out")
    if is_generated(name) and not may_be_text:
        return
    is_foreign = is_style(name, in_body=machine.packages.is_printing)
    try:
        if machine.project is None:
            raise Unreadable(token, f"{token.text} is followed only in a document")
        is_lenient = is_foreign or machine.context.style is not None
        tokens = _contents(machine, token, [f"{name}.tex", name], is_foreign=is_lenient)
        if tokens is None:
            if may_be_text or Path(name.removesuffix(".tex")) in machine.project.outputs:
                return
            raise Unreadable(token, f"there is no file {name} to input")
    except Unreadable as error:
        machine.packages.has_unlisted |= is_foreign or machine.context.style is not None
        yield from () if is_foreign and "/" not in name else _lose(machine, error)
        return
    if tokens and is_foreign and not (machine.packages.in_body and machine.has_display(tokens)):
        yield from run_style(machine, tokens[0].source, tokens, token)
    else:
        machine.spend(len(tokens), token)
        with machine.deeper(token):
            yield from run_file(machine, tokens)


def run_file(machine: Machine, tokens: Tokens) -> Iterator[Token]:
    file, context = File(len(machine.context.conditionals), machine.doubt), machine.context
    machine.files.append(file)
    try:
        yield from machine.run(tokens)
    finally:
        machine.files.pop()
        while file.is_cut_short and len(context.conditionals) > file.conditionals:
            end_conditional(machine)
        for doubt in file.doubts:
            context.doubts.remove(doubt)


def run_style(machine: Machine, style: Source, tokens: Tokens, caller: Token) -> Iterator[Token]:
    """It prints nothing, but its comments count. Past a limit, the rest of it is not read."""
    comments = []
    with machine.apart(style=style), suppress(InputError, EndOfDocument):
        machine.spend(len(tokens), caller)
        for token in run_file(machine, tokens):
            if token.kind is Kind.COMMENT:
                comments.append((token, machine.doubt))
            elif token.kind is Kind.COMMAND:
                machine.numbering.sees(token.text)
    for comment, doubt in comments:
        with machine.doubting(doubt):
            yield comment


def _input(machine: Machine, token: Token) -> Iterator[Token]:
    yield from _read(machine, token, _file_name(machine, token))


def _include(machine: Machine, token: Token) -> Iterator[Token]:
    machine.reader.takes("*", token)
    name, chosen = _file_name(machine, token).removesuffix(".tex"), machine.meanings[r"\@partlist"]
    if isinstance(chosen, Macro):
        if name in (item.removesuffix(".tex") for item in _list(machine, token, chosen.body)):
            yield from _read(machine, token, name)
    elif isinstance(chosen, Native):
        yield from _read(machine, token, name)
    else:
        with machine.doubting(rf"it cannot be told whether \includeonly lists {name}"):
            yield from _read(machine, token, name)


def _read_from(machine: Machine, token: Token, folder: Path, name: str) -> Iterator[Token]:
    """The file's own inputs are looked for in this folder first."""
    imported = machine.project.imported if machine.project else []
    imported.append(folder)
    try:
        yield from _read(machine, token, str(folder / name))
    finally:
        imported.pop()


def _current_folder(machine: Machine) -> Path:
    return machine.project.imported[-1] if machine.project and machine.project.imported else Path()


def _import(machine: Machine, token: Token) -> Iterator[Token]:
    machine.reader.takes("*", token)
    folder, name = _text(machine, token), _text(machine, token)
    base = _current_folder(machine) if token.text.startswith(r"\sub") else Path()
    yield from _read_from(machine, token, base / folder, name)


def _subfile(machine: Machine, token: Token) -> Iterator[Token]:
    path = _current_folder(machine) / _text(machine, token)
    yield from _read_from(machine, token, path.parent, path.name)


def _if_file_exists(machine: Machine, token: Token) -> Iterator[Token]:
    reader, project = machine.reader, machine.project
    name, yes, no = _text(machine, token), reader.argument(token), reader.argument(token)
    exists = None
    with suppress(Unreadable):
        if project is not None and _find(machine, project, token, f"{name}.tex", name):
            exists = True
        elif not is_style(name) and not is_generated(name) and "\\" not in name:
            exists = False
    if exists is None and names_in(name) is not None:
        exists = True
    if exists is not None:
        machine.push(token, yes if exists else no)
        return
    for branch in (yes, no):
        with machine.doubting(unknown_branch(token)), machine.deeper(token):
            yield from machine.run(branch)


def _write_file(machine: Machine, token: Token) -> None:
    """Of filecontents, which replaces a file only when it is told to."""
    reader, project = machine.reader, machine.project
    options, name = _list(machine, token, reader.optional(token) or []), _text(machine, token)
    body = reader.environment_body(machine.groups.top.name, token)
    with suppress(Unreadable):
        is_forced = not {"force", "overwrite"}.isdisjoint(options)
        if project is not None and (is_forced or not _find(machine, project, token, name)):
            project.written[name] = body


def _open_output(machine: Machine, token: Token) -> None:
    """Only a run of TeX makes the file. What is written to it is read where it is typed."""
    machine.next_unexpandable(token)
    while machine.reader.peek().isdigit():
        machine.reader.single(token)
    machine.reader.takes("=", token)
    name = _file_name(machine, token)
    if machine.project is not None:
        machine.project.outputs.add(Path(name.removesuffix(".tex")))


def _job_name(machine: Machine, token: Token) -> None:
    name = Path(machine.project.main.name).stem if machine.project else "texput"
    machine.push(token, characters(token, name))


def _file_folder(machine: Machine, token: Token) -> None:
    path, project = token.source.path, machine.project
    if path is not None and project is not None:
        folder = Path(relpath(path.parent, project.real_folder))
        machine.push(token, characters(token, f"{folder.as_posix()}/"))


def _not_followed(machine: Machine, token: Token) -> list[Token]:
    cause = f"what is input from {_text(machine, token)} in this way is not read"
    return [token.spelt(cause, Kind.FAULT)]


def _end_input(machine: Machine, token: Token) -> None:
    """TeX still reads the rest of the line."""
    if not machine.files:
        return
    file, pending, source = machine.files[-1], machine.reader.pending, token.source
    if machine.doubt and machine.doubt != file.outer_doubt:
        file.doubts.append(f"it cannot be told whether the file ends at {token.place}")
        machine.context.doubts.insert(0, file.doubts[-1])
        return
    file.is_cut_short, line_end = True, source.text.find("\n", token.end)
    if line_end >= 0:
        machine.spend(len(pending), token)
        pending[:] = [t for t in pending if t.source is not source or t.start < line_end]


def _document_class(machine: Machine, token: Token) -> Iterator[Token]:
    reader, packages = machine.reader, machine.packages
    if machine.context.style is not None:
        return
    options, name = _list(machine, token, reader.optional(token) or []), _text(machine, token)
    if packages.in_body or (packages.has_class and len(machine.files) > 1):
        _enter_subdocument(machine, token)
    elif name == "subfiles" and options:
        packages.is_borrowing = True
        with suppress(EndOfDocument):
            yield from _read_from(machine, token, Path(options[0]).parent, Path(options[0]).name)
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
    options, names = _list(machine, token, reader.optional(token) or []), _list(machine, token)
    reader.optional(token)
    options += reading[-1].options if reading and token.text.endswith("WithOptions") else []
    for name in names:
        yield from _load(
            machine, token, name + (".cls" if "Class" in token.text else ".sty"), options
        )


def _use_if_beside(machine: Machine, token: Token) -> Iterator[Token]:
    """A theme or a library, which counts only if the project holds it."""
    name = _text(machine, token)
    with suppress(Unreadable):
        if machine.project is not None and _find(machine, machine.project, token, name):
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
        tokens = _contents(machine, token, [name], is_foreign=True)
        if tokens is None and name != file and _is_authors(machine):
            raise Unreadable(token, f"there is no file {name}")
    except Unreadable as error:
        yield from _lose(machine, error) if name != file else ()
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
    name = "*" if machine.reader.takes("*", token) else _text(machine, token)
    code = machine.reader.argument(token)
    if machine.packages.reading:
        machine.packages.reading[-1].declared[name] = code


def _run_options(machine: Machine, token: Token) -> None:
    packages = machine.packages
    in_order = token.text == r"\ExecuteOptions" or machine.reader.takes("*", token)
    given = _list(machine, token) if token.text == r"\ExecuteOptions" else None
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
    options, suffix = _list(machine, token), ".cls" if "Class" in token.text else ".sty"
    for name in _list(machine, token):
        machine.packages.passed[name + suffix] += options


def _at_begin(machine: Machine, token: Token) -> None:
    code, packages = machine.reader.argument(token), machine.packages
    if machine.doubt:
        code = [token.spelt(r"\lemmata@either"), *braced(token, code), token.spelt(r"\relax")]
    if token.text == r"\AtEndDocument":
        packages.at_end += [] if machine.context.style else code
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


def _each(names: str, primitive: Primitive) -> dict[str, Primitive]:
    return {f"\\{name}": primitive for name in names.split()}


PRIMITIVES = {
    **_each("input @@input", Primitive(_input)),
    r"\include": Primitive(_include),
    **_each("import subimport inputfrom subinputfrom", Primitive(_import)),
    **_each("includefrom subincludefrom", Primitive(_import)),
    **_each("subfile subfileinclude", Primitive(_subfile)),
    r"\IfFileExists": Primitive(_if_file_exists),
    **_each("filecontents filecontents*", Primitive(_write_file)),
    r"\openout": Primitive(_open_output),
    r"\jobname": Primitive(_job_name, expands=True),
    r"\currfiledir": Primitive(_file_folder, expands=True),
    r"\lemmata@excerpt": Primitive(_not_followed),
    r"\lemmata@beside": Primitive(_use_if_beside),
    r"\endinput": Primitive(_end_input),
    **_each("documentclass documentstyle", Primitive(_document_class)),
    **_each("usepackage RequirePackage RequirePackageWithOptions", Primitive(_use_package)),
    **_each("LoadClass LoadClassWithOptions", Primitive(_use_package)),
    **_each("AtEndOfPackage AtEndOfClass", Primitive(_at_end_of_package)),
    r"\DeclareOption": Primitive(_declare_option),
    **_each("ExecuteOptions ProcessOptions", Primitive(_run_options)),
    **_each("PassOptionsToPackage PassOptionsToClass", Primitive(_pass_options)),
    **_each("AtBeginDocument AtEndPreamble AfterEndPreamble AtEndDocument", Primitive(_at_begin)),
}
