"""The commands that read and write other files."""

from collections.abc import Iterator
from contextlib import suppress
from os.path import relpath
from pathlib import Path

from numerics.terms.errors import InputError
from theory.documents.source.conditionals import end_conditional, unknown_branch
from theory.documents.source.files import Project, is_generated, is_picture, is_published, is_style
from theory.documents.source.machine import File, Machine, Primitive, each_of
from theory.documents.source.macros import Macro
from theory.documents.source.meanings import Native
from theory.documents.source.packages import names_in
from theory.documents.source.reader import Reader, as_seen, characters, text_of
from theory.documents.syntax.tokens import BLANK, Kind, Source, Token, Tokens, Unreadable


class EndOfDocument(Exception):
    pass


def argument_text(machine: Machine, token: Token, tokens: Tokens | None = None) -> str:
    """An argument with its macros expanded."""
    tokens = machine.reader.argument(token) if tokens is None else tokens
    return text_of(machine.expanded(tokens, token)).strip()


def argument_items(machine: Machine, token: Token, tokens: Tokens | None = None) -> list[str]:
    return [
        item.strip() for item in argument_text(machine, token, tokens).split(",") if item.strip()
    ]


def _file_name(machine: Machine, token: Token) -> str:
    reader, parts = machine.reader, list[str]()
    if reader.peek() == "{":
        return argument_text(machine, token).strip('"').replace(r"\_", "_")
    while reader.ahead(spaces=True):
        part = machine.next_unexpandable(token, spaces=bool(parts))
        is_quoted = parts.count('"') % 2
        if part.kind is Kind.COMMAND or part.text == "}" or (part.kind in BLANK and not is_quoted):
            reader.push([part])
            break
        parts.append(part.text)
    return "".join(parts).strip('"')


def find_file(machine: Machine, project: Project, token: Token, *names: str) -> Path | None:
    listed, folders = machine.meanings[r"\input@path"], []
    reader = Reader(machine.expanded(listed.body, token) if isinstance(listed, Macro) else ())
    while reader.ahead():
        folders.append(reader.name(token))
    return project.find(names, token, folders)


def is_authors(machine: Machine) -> bool:
    """Whether the code that is running is. A file that a published style inputs is not."""
    style = machine.context.style
    while style is not None and (style is machine.context.style or is_style(style.name)):
        if is_published(style):
            return False
        style = style.parent
    return True


def lose(machine: Machine, error: Unreadable) -> Iterator[Token]:
    fault = error.token.spelt(str(error), Kind.FAULT)
    if is_authors(machine) and not machine.doubt and machine.project is not None:
        machine.lost_inputs.append(fault)
        if machine.is_math:
            yield fault
    else:
        yield fault


def contents_of(
    machine: Machine, token: Token, names: list[str], *, is_foreign: bool
) -> Source | Tokens | None:
    """Of the first of these files that there is. They are tokens if the document writes it."""
    if (project := machine.project) is None:
        return None
    written = next((project.written[name] for name in names if name in project.written), None)
    if written is not None:
        return written
    if (path := find_file(machine, project, token, *names)) is None:
        return None
    return project.open(path, token, is_foreign=is_foreign)


def tokens_of(machine: Machine, contents: Source | Tokens) -> list[Token]:
    if not isinstance(contents, Source):
        return as_seen(contents)
    assert machine.project is not None
    return machine.project.sources.as_seen(contents)


def _read(machine: Machine, token: Token, name: str) -> Iterator[Token]:
    may_be_text = name.endswith(".out")
    if is_generated(name) and not may_be_text:
        return
    is_foreign = is_style(name, in_body=machine.packages.is_printing)
    try:
        if machine.project is None:
            raise Unreadable(token, f"{token.text} is followed only in a document")
        is_lenient = is_foreign or machine.context.style is not None
        contents = contents_of(machine, token, [f"{name}.tex", name], is_foreign=is_lenient)
        if contents is None:
            is_written = Path(name.removesuffix(".tex")) in machine.project.outputs
            if may_be_text or is_written or (is_picture(name) and not machine.is_math):
                return
            raise Unreadable(token, f"there is no file {name} to input")
    except Unreadable as error:
        machine.packages.has_unlisted |= is_foreign or machine.context.style is not None
        if not (is_foreign and "/" not in name):
            yield from lose(machine, error)
        return
    run = _run_input(machine, token, contents, is_foreign=is_foreign)
    yield from machine.through_input(contents, run) if isinstance(contents, Source) else run


def _run_input(
    machine: Machine, token: Token, contents: Source | Tokens, *, is_foreign: bool
) -> Iterator[Token]:
    tokens = tokens_of(machine, contents)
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
        machine.groups.top.taker = None  # no command takes an argument from beyond its file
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
        if name in (
            item.removesuffix(".tex") for item in argument_items(machine, token, chosen.body)
        ):
            yield from _read(machine, token, name)
    elif isinstance(chosen, Native):
        yield from _read(machine, token, name)
    else:
        with machine.doubting(rf"it cannot be told whether \includeonly lists {name}"):
            yield from _read(machine, token, name)


def read_from(machine: Machine, token: Token, folder: Path, name: str) -> Iterator[Token]:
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
    folder, name = argument_text(machine, token), argument_text(machine, token)
    base = _current_folder(machine) if token.text.startswith(r"\sub") else Path()
    yield from read_from(machine, token, base / folder, name)


def _subfile(machine: Machine, token: Token) -> Iterator[Token]:
    path = _current_folder(machine) / argument_text(machine, token)
    yield from read_from(machine, token, path.parent, path.name)


def _if_file_exists(machine: Machine, token: Token) -> Iterator[Token]:
    reader, project = machine.reader, machine.project
    name, yes, no = argument_text(machine, token), reader.argument(token), reader.argument(token)
    exists = None
    with suppress(Unreadable):
        if project is not None and find_file(machine, project, token, f"{name}.tex", name):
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
    options, name = (
        argument_items(machine, token, reader.optional(token) or []),
        argument_text(machine, token),
    )
    body = reader.environment_body(machine.groups.top.name, token)
    with suppress(Unreadable):
        is_forced = not {"force", "overwrite"}.isdisjoint(options)
        if project is not None and (is_forced or not find_file(machine, project, token, name)):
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
    cause = f"what is input from {argument_text(machine, token)} in this way is not read"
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


PRIMITIVES = {
    **each_of("input @@input", Primitive(_input)),
    r"\include": Primitive(_include),
    **each_of("import subimport inputfrom subinputfrom", Primitive(_import)),
    **each_of("includefrom subincludefrom", Primitive(_import)),
    **each_of("subfile subfileinclude", Primitive(_subfile)),
    r"\IfFileExists": Primitive(_if_file_exists),
    **each_of("filecontents filecontents*", Primitive(_write_file)),
    r"\openout": Primitive(_open_output),
    r"\jobname": Primitive(_job_name, expands=True),
    r"\currfiledir": Primitive(_file_folder, expands=True),
    r"\lemmata@excerpt": Primitive(_not_followed),
    r"\endinput": Primitive(_end_input),
}
