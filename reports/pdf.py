"""Compiling report.tex, where TeX is installed."""

import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

HOW_TO_GET_TEX = (
    "install TeX Live (on Debian or Ubuntu: apt install texlive-latex-recommended "
    "texlive-fonts-recommended lmodern) and run this again"
)
_COMMAND = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "report.tex")
_FOR_REFERENCES = ("-draftmode",)  # the first pass need write no PDF
_SECONDS = 300


class NoPdf(Exception):
    """Says in one line why there is none."""


def compile_pdf(files: Mapping[str, bytes]) -> tuple[bytes, str]:
    """The PDF and TeX's log. TeX runs in a folder of its own, with shell escape off."""
    pdflatex = shutil.which("pdflatex")
    if pdflatex is None:
        raise NoPdf(f"pdflatex was not found; {HOW_TO_GET_TEX}")
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for file, content in files.items():
            (folder / file).write_bytes(content)
        for options in (_FOR_REFERENCES, ()):
            try:
                run = subprocess.run(
                    [pdflatex, *options, *_COMMAND],
                    cwd=folder,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_SECONDS,
                )
            except subprocess.TimeoutExpired:
                raise NoPdf(f"pdflatex took more than {_SECONDS} s") from None
            log = run.stdout.decode(errors="replace")
            if run.returncode:
                error = next((line[2:] for line in log.splitlines() if line.startswith("! ")), "")
                raise NoPdf(f"pdflatex failed ({error}); if a package is missing, {HOW_TO_GET_TEX}")
        return (folder / "report.pdf").read_bytes(), log
