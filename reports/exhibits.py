"""The report's computations and plots that owe nothing to the verdicts."""

from collections.abc import Mapping
from typing import NamedTuple

from matplotlib.figure import Figure

from numerics.regularization import polynomial_fits as fits
from numerics.regularization.bounds import Problem
from numerics.regularization.circle import CIRCLE
from numerics.regularization.experiments import Experiment
from numerics.terms.tree import ONE
from reports import figures
from reports.gamma_section import GammaSection
from theory.claims.readers.numbers import read_number
from theory.papers.model import Paper


class Image(NamedTuple):
    pdf: bytes
    svg: bytes


class Exhibits(NamedTuple):
    gamma: GammaSection | None
    circle: Experiment | None
    lecture: tuple[fits.Perturbation, fits.TradeOff] | None
    images: dict[str, Image]


def exhibits_of(paper: Paper) -> Exhibits:
    gamma = GammaSection(paper.example) if paper.example else None
    circle = Experiment(CIRCLE, _circle_constants(paper)) if "circle" in paper.exhibits else None
    lecture = (fits.perturbation(), fits.trade_off()) if "lecture" in paper.exhibits else None
    with figures.style():
        drawn = {}
        if gamma is not None:
            drawn["bounds"] = figures.bounds(gamma.main[0])
        if circle is not None:
            drawn |= {"errors": figures.errors(circle), "rates": figures.rates(circle)}
        if lecture is not None:
            drawn |= {
                "stability": figures.stability(lecture[0]),
                "trade-off": figures.trade_off(lecture[1]),
            }
        return Exhibits(gamma, circle, lecture, saved_all(drawn))


def saved_all(drawn: Mapping[str, Figure]) -> dict[str, Image]:
    return {key: _saved(figure) for key, figure in drawn.items()}


def _saved(figure: Figure) -> Image:
    pdf = figures.saved(figure, "pdf")
    figure.set_layout_engine(None)  # laying it out again would take as long as drawing it
    return Image(pdf, figures.saved(figure, "svg"))


def _circle_constants(paper: Paper) -> Problem:
    return CIRCLE.constants(
        ONE, *(read_number(paper.example[x], x) for x in ("delta", "theta", "t"))
    )
