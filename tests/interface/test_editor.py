"""The language server, driven by a real client."""

import asyncio
import functools
import signal
import sys
import threading

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from lemmata.editor import papers
from lemmata.editor.checker import Checker
from theory.documents.outline import Outline
from theory.running.pool import Pool

MAIN = "\\documentclass{article}\\input{macros}\\begin{document}\n\\input{part}\n\\end{document}\n"
SLIP = "𝑥 \\[ (a + b)^2 = a^2 - 2ab + b^2 \\]\n"
PATIENCE = 120  # seconds, after which a test fails and does not hang


@pytest_lsp.fixture(
    config=ClientServerConfig(server_command=[sys.executable, "-P", "-m", "lemmata", "lsp"])
)
async def client(lsp_client: LanguageClient):
    capabilities = client_capabilities("visual-studio-code")  # which counts in UTF-16
    await lsp_client.initialize_session(types.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def project(tmp_path):
    (tmp_path / "main.tex").write_text(MAIN)
    (tmp_path / "macros.tex").write_text(r"\newcommand{\two}{2}")
    (tmp_path / "part.tex").write_text(r"\[ 1 + 1 = \two \]")
    return tmp_path


def open_in(client, path, text):
    item = types.TextDocumentItem(path.as_uri(), "latex", 0, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))


def change(client, path, text):
    document = types.VersionedTextDocumentIdentifier(uri=path.as_uri(), version=1)
    whole = types.TextDocumentContentChangeWholeDocument(text)
    client.text_document_did_change(types.DidChangeTextDocumentParams(document, [whole]))


async def marked(client, path, *codes):
    """Waits until the file's diagnostics are these."""
    async with asyncio.timeout(PATIENCE):
        while [d.code for d in client.diagnostics.get(path.as_uri(), ())] != list(codes):
            await asyncio.sleep(0.02)
    return client.diagnostics.get(path.as_uri())


async def fixes(client, path, diagnostic):
    document, context = types.TextDocumentIdentifier(path.as_uri()), types.CodeActionContext([])
    asked = types.CodeActionParams(document, diagnostic.range, context)
    return await client.text_document_code_action_async(asked)


def applied(text, action):
    ((edit,),) = action.edit.changes.values()
    lines = [line.encode("utf-16-le") for line in text.split("\n")]
    start, end = edit.range.start, edit.range.end
    line = lines[start.line]
    new = edit.new_text.encode("utf-16-le")
    lines[start.line] = line[: 2 * start.character] + new + line[2 * end.character :]
    return "\n".join(line.decode("utf-16-le") for line in lines)


@pytest.mark.asyncio
async def test_a_session(client, project):
    part, macros = project / "part.tex", project / "macros.tex"

    # An unsaved macro bears on a file that is not open.
    open_in(client, macros, r"\newcommand{\two}{3}")
    (finding,) = await marked(client, part, "refuted")
    assert finding.severity == types.DiagnosticSeverity.Error
    assert (finding.range.start.character, finding.range.end.character) == (3, 15)

    open_in(client, part, SLIP.replace("\n", "\r\n"))
    (slip,) = await marked(client, part, "suspect")
    correction, *_ = await fixes(client, part, slip)
    assert not correction.is_preferred and applied(SLIP, correction) == SLIP.replace("-", "+")

    text = "% lemmata: given x, y \\in \\mathbb{R}^d\n\\[ \\|x\\| \\le \\|y\\| \\]\n"
    change(client, part, text)
    (finding,) = await marked(client, part, "refuted")
    asked = types.HoverParams(types.TextDocumentIdentifier(part.as_uri()), finding.range.start)
    told = (await client.text_document_hover_async(asked)).contents.value
    assert r"x, y \in \mathbb{R}^d" in told and "part.tex:1" in told and "Witness" in told

    text = "\\[ 1/2(2) = 1 \\]\n"
    change(client, part, text)
    (hint,) = await marked(client, part, "ambiguous")
    (comment,) = await fixes(client, part, hint)
    change(client, part, applied(text, comment))
    await marked(client, part)

    change(client, part, "\n% lemmata: gven x > 0\n\\[ 1 < 2 \\]")
    (error,) = await marked(client, part, "error")
    assert error.range.start.line == 1

    for path in (part, macros):
        closed = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(path.as_uri()))
        client.text_document_did_close(closed)
    await marked(client, part)
    assert part.read_text() == r"\[ 1 + 1 = \two \]"


def test_only_documents_are_read_and_a_new_one_need_not_be_saved(project):
    script, new = project / "claims.py", project / "new.md"
    script.write_text("open('ran', 'w')")
    assert papers.reading_with(script, {script: script.read_text()}) is None
    assert len(papers.reading_with(new, {new: "$$\n1 < 2\n$$\n"}).steps) == 1


def test_an_interrupt_ends_a_job_and_the_pool_serves_again():
    pool, endings = Pool("theory.running.worker"), []
    running = threading.Thread(target=lambda: endings.append(pool.run(signal.pause, PATIENCE)))
    try:
        running.start()
        while not pool._busy:
            running.join(0.02)
        pool.interrupt()
        running.join()
        assert endings[0].interruption == "its worker died"
        pool.resume()
        assert pool.run(functools.partial(iter, [7]), PATIENCE).answer == 7
    finally:
        pool.close()


def test_an_edit_ends_the_reading_in_progress(tmp_path, monkeypatch):
    path, states, done = tmp_path / "a.tex", [], threading.Event()
    monkeypatch.setattr(Pool, "keep_ready", lambda *_: None)
    checker = Checker(lambda main, state: (states.append(state), done.set()))
    end_display = Outline.end_display

    def edit_meanwhile(outline, *display):
        checker.update({path: r"\[ a := 1 \]"})
        end_display(outline, *display)
        monkeypatch.setattr(Outline, "end_display", end_display)

    monkeypatch.setattr(Outline, "end_display", edit_meanwhile)
    scanned, finish = [], Outline.finish
    monkeypatch.setattr(Outline, "finish", lambda o: (scanned.append(len(o.displays)), finish(o)))
    checker.update({path: r"\[ b := 2 \]" * 5})
    assert done.wait(PATIENCE)
    checker.close()
    assert scanned == [1]
    assert [step.text for step in states[0].reading.steps] == ["a:=1"]
