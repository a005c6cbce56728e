"""The report's files, rendered from the templates."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from numerics.regularization import polynomial_fits as fits
from numerics.terms.tree import name
from reports import figures
from reports.chains import kind_of, sections_of
from reports.dependencies import graphs
from reports.exhibits import Exhibits, exhibits_of, saved_all
from reports.json_format import results_json
from reports.markup import Html, Latex, Writer
from reports.notation import notation_of
from reports.outline import ReportOutline
from theory.papers.model import Paper
from theory.running.results import Result

_MATH_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"


def render(
    paper: Paper,
    results: Sequence[Result],
    repair: Paper | None = None,
    exhibits: Exhibits | None = None,
    on_latex: Callable[[Mapping[str, bytes]], object] = lambda files: None,
) -> dict[str, bytes]:
    """Every file of the report but the PDF, by name. `paper` includes the repair's claims.

    `on_latex` gets the files that TeX needs, before the others are made.
    """
    paper = replace(paper, notation={**notation_of(results), **paper.notation})
    outline = ReportOutline(paper, results, repair)
    gamma, circle, lecture, images = exhibits or exhibits_of(paper)
    with figures.style():
        images = {**saved_all(graphs(outline, repair)), **images}
    svgs = {key: b64encode(image.svg).decode() for key, image in images.items()}
    font = Path(str(distribution("ziamath").locate_file(_MATH_FONT))).read_bytes()
    kinds = dict(sorted(Counter(map(kind_of, outline.steps)).items()))
    shared = {
        "paper": paper,
        "repair": repair,
        "outline": outline,
        "figures": svgs,
        "sections": sections_of(outline.steps),
        "kinds": kinds,
    }
    parts = {"gamma": gamma, "circle": circle, "lecture": lecture, "fits": fits}
    latex, html = (_template(kind(paper, outline.names)) for kind in (Latex, Html))
    for_tex = {f"report-{key}.pdf": image.pdf for key, image in images.items()}
    for_tex["report.tex"] = latex(page="report.j2", **shared, **parts).encode()
    on_latex(for_tex)
    texts = {
        "report.html": html(page="report.j2", **shared, **parts, font=b64encode(font).decode()),
        "fragments.tex": latex(page="fragments.j2", **shared),
        "lemmata.sty": latex(page="lemmata.sty.j2", **shared).lstrip(),
        "results.json": results_json(results, gamma.main if gamma else (), circle) + "\n",
    }
    return {file: text.encode() for file, text in texts.items()} | for_tex


def _template(writer: Writer) -> Callable[..., str]:
    """Renders a `page` in the writer's format."""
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
        auto_reload=False,
        # Whatever is not already markup is escaped for the format, so users' text stays text.
        finalize=lambda value: Markup(writer.text(value)),
    )
    environment.filters |= {
        "code": writer.code,
        "link": writer.link,
        "math": writer.math,
        "display": partial(writer.math, display=True),
        "typeset": writer.typeset,
        "name": writer.name,
        "number": writer.number,
        "declared": writer.declared,
        "told": lambda pair: writer.told(*pair),
        "value": writer.value,
        "valued": writer.valued,
        "definition": writer.definition,
        "model": writer.model,
        "rounded": writer.rounded,
        "prose": writer.prose,
        "quoted": writer.quoted,
        "formula": lambda text: writer.prose(f"`{text}`"),
        "squeeze": lambda markup: Markup(re.sub(r"\n\s*\n", "\n", markup)),
        "anchor": writer.anchors.get,
        "symbol": lambda label: writer.math(name(label)),
    }
    template = environment.get_template("phrases.j2")
    return partial(template.render, layout=f"report.{writer.suffix}.j2")
