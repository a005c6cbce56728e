"""The report's worked example of γ*: its tables and its plot."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

from flint import arb, ctx
from matplotlib import rc_context
from matplotlib.figure import Figure

from numerics.gamma import Bound, Bounds, Optimum, Problem, optimum
from numerics.terms import Term, eq, name
from theory.readers.numbers import read_number

_MAIN_SIZE = "10**6"
_SIZES = ("10**2", "10**3", "10**4", "10**6", "10**10", "10**15", "10**20", "10**30")
_BOUNDS: tuple[Bound, ...] = ("printed", "corrected")
_STYLE: Any = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 11,
    "svg.hashsalt": "lemmata",
    "pdf.fonttype": 42,
}


class GammaSection:
    def __init__(self, constants: Mapping[str, str]) -> None:
        self._terms = {label: read_number(value, label) for label, value in constants.items()}
        self.constants: list[Term] = [eq(name(label), term) for label, term in self._terms.items()]
        self.main = self._optima(_MAIN_SIZE, 30)
        self.size = eq(name("m"), self.main[0].problem.m)
        self.table = [self._optima(size, 5) for size in _SIZES]

    def _optima(self, size: str, digits: int) -> list[Optimum]:
        problem = Problem(m=read_number(size, "m"), **self._terms)
        return [optimum(problem, bound, digits) for bound in _BOUNDS]

    def plot(self, format: str) -> bytes:
        """A, S and E against γ, for the printed bound."""
        best = self.main[0]
        gamma, least = float(best.gamma), float(best.E)
        grid = [gamma * 10 ** (k / 40) for k in range(-80, 121)]
        with ctx.workprec(64):
            bounds = Bounds(best.problem, best.bound)
            A, S = ([float(f(arb(x))) for x in grid] for f in (bounds.A, bounds.S))
            trivial = float(bounds.M**2)
        with rc_context(_STYLE):
            figure = Figure(figsize=(6.0, 3.4), layout="constrained")
            axes = figure.subplots()
            axes.loglog(
                grid, A, "--", color="#0072B2", label=r"$\mathscr{A}(\gamma)$, approximation"
            )
            axes.loglog(grid, S, "-.", color="#D55E00", label=r"$\mathscr{S}(\gamma)$, sample")
            E = [a + s for a, s in zip(A, S, strict=True)]
            axes.loglog(grid, E, color="black", label=r"$E(\gamma)$, their sum")
            axes.axhline(trivial, color="gray", linestyle=":", label="$M^2$, predicting zero")
            axes.plot([gamma], [least], "o", color="black")
            axes.annotate(
                r"$\gamma^*$", (gamma, least), (0, 8), textcoords="offset points", ha="center"
            )
            axes.set(
                xlabel=r"$\gamma$", ylabel="bound on the squared error", xlim=(grid[0], grid[-1])
            )
            axes.legend(frameon=False, loc="upper center")
            axes.spines[["top", "right"]].set_visible(False)
            image = BytesIO()
            undated = (
                {"CreationDate": None}
                if format == "pdf"
                else dict.fromkeys(("Date", "Creator", "Type", "Format"))
            )
            figure.savefig(image, format=format, metadata=undated)
        return image.getvalue()
