"""The protocol: buffers go to the checker, and its results come back as diagnostics."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from lemmata import __version__
from lemmata.editor import views
from lemmata.editor.checker import Checker, EditedLine, EditorState
from lemmata.editor.views import TextSpan
from numerics.terms.errors import InputError
from theory.claims.readers.text_files import read_text
from theory.documents.model import Step
from theory.running.results import Result


def serve() -> None:
    session = _Session()
    try:
        session.server.start_io()
    finally:
        session.checker.close()


def _path(uri: str) -> Path | None:
    name = to_fs_path(uri) if uri.startswith("file:") else None
    return None if name is None else Path(name).resolve()


class _Session:
    """All but `_received` runs in the server's own thread."""

    def __init__(self) -> None:
        self.server = server = LanguageServer("lemmata", __version__)
        self.checker = Checker(self._received)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._buffers: dict[Path, str] = {}
        self._uris: dict[Path, str] = {}  # as the editor spells them
        self._states: dict[Path, EditorState] = {}
        self._marked: set[Path] = set()
        # pygls marks its handlers with attributes, which a bound method cannot take.
        for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE):
            server.feature(method)(lambda params: self._changed(params.text_document.uri))
        server.feature(types.TEXT_DOCUMENT_DID_SAVE)(lambda params: self._recheck())
        server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._closed(params))
        server.feature(types.TEXT_DOCUMENT_HOVER)(lambda params: self._hover(params))
        kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix])
        server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(lambda params: self._fixes(params))

    def _changed(self, uri: str) -> None:
        if (file := _path(uri)) is None:
            return
        source = self.server.workspace.get_text_document(uri).source
        text = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        pairs = zip(self._buffers.get(file, "").split("\n"), text.split("\n"), strict=False)
        line = next((n for n, (old, new) in enumerate(pairs, 1) if old != new), text.count("\n"))
        self._buffers, self._uris[file] = {**self._buffers, file: text}, uri
        self._recheck(EditedLine(file, line))

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        closed = _path(params.text_document.uri)
        self._buffers = {file: text for file, text in self._buffers.items() if file != closed}
        self._recheck()

    def _recheck(self, edit: EditedLine | None = None) -> None:
        self._loop = asyncio.get_running_loop()
        self.checker.update(self._buffers, edit)

    def _received(self, main: Path, state: EditorState | None) -> None:
        if self._loop is not None:
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(self._publish, main, state)

    def _publish(self, main: Path, state: EditorState | None) -> None:
        if state is None:
            self._states.pop(main, None)
        elif state.buffers is self._buffers:
            self._states[main] = state
        else:
            return
        marks = defaultdict[Path, dict[views.Mark, None]](dict)
        for mark in (mark for each in self._states.values() for mark in views.marks(each)):
            marks[mark.file][mark] = None
        opened = self._buffers.keys() & (state.reading.files if state else set())
        for file in {*marks, *self._marked, *opened}:
            lines = self._text(file).split("\n")
            diagnostics = [
                types.Diagnostic(
                    self._range(lines, mark.span),
                    mark.message,
                    severity=mark.severity,
                    code=mark.code,
                    source="lemmata",
                )
                for mark in marks.get(file, ())
            ]
            published = types.PublishDiagnosticsParams(self._uri(file), diagnostics)
            self.server.text_document_publish_diagnostics(published)
        self._marked = set(marks)

    def _uri(self, file: Path) -> str:
        return self._uris.get(file) or file.as_uri()

    def _text(self, file: Path) -> str:
        try:
            return self._buffers[file] if file in self._buffers else read_text(file)
        except (InputError, OSError):
            return ""

    def _range(self, lines: list[str], span: TextSpan) -> types.Range:
        codec = self.server.workspace.position_codec

        def position(line: int, column: int) -> types.Position:
            before = lines[line][:column] if line < len(lines) else ""
            return types.Position(line, codec.client_num_units(before))

        return types.Range(position(*span.start), position(*span.end))

    def _steps(self, uri: str, first: int, last: int) -> Iterator[tuple[Step, Result]]:
        """Those on these lines whose results are for the text as it is now."""
        file = _path(uri)
        for state in (s for s in self._states.values() if s.buffers is self._buffers):
            for step in state.reading.steps:
                if step.id in state.fresh and step.file is not None and Path(step.file) == file:
                    span = views.span_of(step)
                    if span.start[0] <= last and first <= span.end[0]:
                        yield step, state.results[step.id]

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        uri, line = params.text_document.uri, params.position.line
        file, found = _path(uri), list(self._steps(uri, line, line))
        if file is None or not found:
            return None
        lines = self._text(file).split("\n")

        def distance(pair: tuple[Step, Result]) -> tuple[int, int]:
            """From its sign."""
            step = pair[0]
            sign = ((step.line or 1) - 1, step.excerpt.column - 1 if step.excerpt else 0)
            there = self._range(lines, TextSpan(sign, sign)).start
            return abs(there.line - line), abs(there.character - params.position.character)

        step, result = min(found, key=distance)
        content = types.MarkupContent(types.MarkupKind.Markdown, views.hover_text(result))
        return types.Hover(content, self._range(lines, views.span_of(step)))

    def _fixes(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        """None is marked as preferred, so that no editor applies one unasked."""
        asked = params.text_document.uri, params.range.start.line, params.range.end.line
        actions: dict[views.Fix, types.CodeAction] = {}
        for step, result in self._steps(*asked):
            for fix in views.fixes(step, result, self._text(Path(step.file or ""))):
                lines = self._text(fix.file).split("\n")
                if "\n".join(lines[fix.span.start[0] :]).startswith(fix.old, fix.span.start[1]):
                    edits = [types.TextEdit(self._range(lines, fix.span), fix.new)]
                    actions[fix] = types.CodeAction(
                        fix.title,
                        kind=types.CodeActionKind.QuickFix,
                        edit=types.WorkspaceEdit({self._uri(fix.file): edits}),
                    )
        return list(actions.values())
