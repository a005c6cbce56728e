"""The report's files, rendered from the templates."""

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from numerics.terms import name
from reports.gamma_section import GammaSection
from reports.json_format import results_json
from reports.markup import Html, Latex, Writer
from reports.outline import Outline
from theory.papers.model import Paper
from theory.results import Result

PLOT = "report-plot.pdf"
_MATH_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"


def render(paper: Paper, results: Sequence[Result]) -> dict[str, bytes]:
    """Every file of the report but the PDF, by name."""
    outline = Outline(paper, results)
    gamma = GammaSection(paper.example) if paper.example else None
    font = Path(str(distribution("ziamath").locate_file(_MATH_FONT))).read_bytes()
    shared = {"paper": paper, "outline": outline, "gamma": gamma}
    plot = "" if gamma is None else b64encode(gamma.plot("svg")).decode()
    texts = {
        "report.tex": _page("report.tex", Latex(paper), **shared, plot=PLOT),
        "report.html": _page(
            "report.html", Html(paper), **shared, plot=plot, font=b64encode(font).decode()
        ),
        "results.json": results_json(results, gamma.main if gamma else ()) + "\n",
    }
    files = {file: text.encode() for file, text in texts.items()}
    return files if gamma is None else {**files, PLOT: gamma.plot("pdf")}


def _page(layout: str, writer: Writer, **context: object) -> str:
    environment = Environment(
        loader=PackageLoader("reports"),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
        autoescape=True,
        # Whatever is not already markup is escaped for the format, so users' text stays text.
        finalize=lambda value: Markup(writer.text(value)),
    )
    environment.filters |= {
        "code": writer.code,
        "link": writer.link,
        "math": writer.math,
        "display": partial(writer.math, display=True),
        "number": writer.number,
        "value": writer.value,
        "valued": writer.valued,
        "prose": writer.prose,
        "formula": lambda text: writer.prose(f"`{text}`"),
        "squeeze": lambda markup: Markup(re.sub(r"\n\s*\n", "\n", markup)),
        "anchor": writer.anchors.get,
        "symbol": lambda label: writer.math(name(label)),
    }
    return environment.get_template("body.j2").render(layout=f"{layout}.j2", **context)
