"""Asks pdflatex which public commands LaTeX and common packages define.

Run it to write theory/documents/source/tex/names.txt anew.
"""

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

CLASSES = "article report book amsart amsbook scrartcl IEEEtran llncs elsarticle revtex4-2"
PACKAGES = """
amsmath amssymb amsfonts amsthm mathtools bm mathrsfs nicefrac cancel physics graphicx color xcolor
url hyperref cleveref natbib geometry inputenc fontenc lmodern times booktabs enumitem xspace ifthen
etoolbox iftex ifpdf xparse verbatim comment environ import graphics epsfig float wrapfig caption
subcaption subfig placeins rotating multirow multicol array tabularx makecell longtable colortbl
adjustbox threeparttable microtype setspace fullpage parskip fancyhdr titlesec titletoc appendix
authblk footmisc lineno csquotes babel textcomp lipsum cite latexsym amscd amsbsy amsopn amstext
stmaryrd wasysym pifont eucal upgreek mathptmx mathpazo helvet courier palatino xfrac cases empheq
accents mleftright braket commath siunitx thmtools thm-restate ntheorem enumerate paralist algorithm
algorithmic algorithmicx algpseudocode algorithm2e listings fancyvrb alltt framed mdframed tcolorbox
todonotes tikz tikz-cd pgfplots pgffor calc xifthen xstring xargs keyval xkeyval kvoptions subfiles
standalone eso-pic forloop everyshi balance
"""
TABLE = Path(__file__).parent.parent / "theory/documents/source/tex/names.txt"


def _compile(folder: Path, text: str) -> str:
    (folder / "probe.tex").write_text(text)
    command = ["pdflatex", "-recorder", "-draftmode", "-interaction=batchmode", "probe.tex"]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return (folder / "probe.log").read_text("latin-1")


def defined_after(preamble: str, *, also_in: tuple[str, ...] = ()) -> set[str]:
    """Of the words in the files that the preamble reads, those that are commands after it."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        _compile(folder, preamble + r"\stop")
        read = re.findall(r"^INPUT (/.*(?<!\.fmt))$", (folder / "probe.fls").read_text(), re.M)
        read += subprocess.check_output(["kpsewhich", "latex.ltx", *also_in], text=True).split()
        text = " ".join(Path(path).read_text("latin-1") for path in set(read))
        words = set(re.findall(r"(?<![@A-Za-z])[A-Za-z]+\*?(?![@A-Za-z])", text))
        words |= {word.rstrip("*") for word in words}
        words |= {f"{prefix}{word}" for word in words for prefix in ("end", "the")}
        words |= {f"ver@{Path(path).name}" for path in read}
        test = r"\def\Probe#1{\ifcsname#1\endcsname\wlog{IS #1}\fi}"
        log = _compile(
            folder, preamble + test + "\n".join(rf"\Probe{{{w}}}" for w in words) + r"\stop"
        )
    if "Fatal error" in log:
        print("fails to load:", preamble)
    return set(re.findall("^IS (.*)$", log, re.M)) - {"Probe"}


def _own(file: str, rows: dict[str, set[str]]) -> set[str]:
    """Without those of the packages that it loads, for which their ver@ names stand."""
    loaded = (other for other in rows if f"ver@{other}" in rows[file] and other.endswith(".sty"))
    smaller = (rows[other] for other in loaded if len(rows[other]) < len(rows[file]))
    return rows[file] - {name for names in smaller for name in names if "@" not in name}


def table() -> str:
    kernel = defined_after(
        "", also_in=("fontmath.ltx", "expl3-code.tex", "ot1enc.def", "ts1enc.def")
    )
    rows = {"latex": kernel | set("[](),;:!|{}\\")}
    rows |= {f"{c}.cls": defined_after(rf"\documentclass{{{c}}}") - kernel for c in CLASSES.split()}
    for package in PACKAGES.split():
        names = defined_after(rf"\documentclass{{article}}\usepackage{{{package}}}")
        rows[f"{package}.sty"] = names - kernel - rows["article.cls"]
    lines = (" ".join([file, *sorted(_own(file, rows))]) for file in rows)
    return (
        "% Written by tests/latex_names.py: a file, and the commands that it defines.\n"
        + "\n".join(lines)
        + "\n"
    )


if __name__ == "__main__":
    TABLE.write_text(table())
