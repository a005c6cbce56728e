"""`check --watch`, as a process that stays."""

import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from support import run

MAIN = "\\documentclass{article}\\begin{document}\n\\input{part}\n\\end{document}\n"


@contextmanager
def watching(folder, *arguments):
    """Gives a function that waits for the next round, and returns what that printed."""
    command = [sys.executable, "-P", "-m", "lemmata", "check", "--watch", "--format", "concise"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*command, *arguments], cwd=folder, **streams) as process:

        def printed():
            lines = []
            while not (line := process.stdout.readline()).startswith("Waiting"):
                assert line, lines
                lines.append(line)
            return "".join(lines)

        try:
            yield printed
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert process.stdout.read() == ""


def save(path, text):
    """As editors do, by way of another file."""
    (draft := path.with_suffix(".swp")).write_text(text)
    draft.replace(path)


def test_each_save_gives_what_a_new_run_would(tmp_path):
    (tmp_path / "main.tex").write_text(MAIN)
    with watching(tmp_path, "main.tex", "--certificates", "evidence.json") as printed:
        assert "error: " in printed()
        for step, is_refuted in (("1 + 1 = 3", True), ("1 + 1 = 2", False), ("2 + 2 = 5", True)):
            save(tmp_path / "part.tex", f"\\[ {step} \\]")
            assert ("refuted" in (output := printed())) == is_refuted
            assert output == run("check", "main.tex", "--format", "concise", cwd=tmp_path).stdout


def test_settings_and_claim_files_are_watched(tmp_path):
    (tmp_path / "lemmata.toml").write_text("targets = ")
    (tmp_path / "a.jsonl").write_text('{"id": "a", "show": "1 < 0"}')
    with watching(tmp_path) as printed:
        assert "error: lemmata.toml" in printed()
        save(tmp_path / "lemmata.toml", 'targets = "a.jsonl"')
        assert "refuted" in printed()
        save(tmp_path / "a.jsonl", '{"id": "a", "show": "0 < 1"}')
        assert "refuted" not in printed()


def test_a_file_that_the_settings_lack_is_waited_for(tmp_path):
    (tmp_path / "a.tex").write_text(r"\[ \one + 1 = 3 \]")
    with watching(tmp_path, "a.tex") as printed:
        assert "refuted" not in printed()
        save(tmp_path / "lemmata.toml", 'preamble = "macros.tex"')
        assert "there is no file macros.tex" in printed()
        save(tmp_path / "macros.tex", r"\newcommand{\one}{1}")
        assert "refuted" in printed()


@pytest.mark.parametrize(("target", "cause"), [("poggio", "no file"), ("a.py", "no .py file")])
def test_what_cannot_be_watched_is_refused(target, cause, tmp_path):
    done = run("check", "--watch", target, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr
