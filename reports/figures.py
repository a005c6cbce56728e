"""The report's plots. Lines differ in style as well as in colour."""

from contextlib import AbstractContextManager
from io import BytesIO
from typing import Any

import numpy as np
from flint import arb
from matplotlib import rc_context
from matplotlib.figure import Figure

from numerics.exact.precision import arb_precision
from numerics.regularization.bounds import bounds_of
from numerics.regularization.experiments import GAMMAS, Experiment
from numerics.regularization.gamma import Optimum
from numerics.regularization.polynomial_fits import Perturbation, TradeOff

BLUE, ORANGE, GREEN = "#0072B2", "#D55E00", "#007A5A"
WIDTH = 6.2  # inches: the text of the PDF
_STYLE: Any = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "legend.frameon": False,
    "svg.hashsalt": "lemmata",
    "pdf.fonttype": 42,
}
_CHOICES = {
    "printed": (r"printed $\gamma^*$", "s", ORANGE),
    "sharp": (r"sharp $\gamma_B$", "D", BLUE),
    "oracle": ("oracle", "o", "black"),
    "gcv": ("GCV", "x", GREEN),
}


def style() -> AbstractContextManager[None]:
    return rc_context(_STYLE)


def saved(figure: Figure, format: str) -> bytes:
    image = BytesIO()
    dated = {"pdf": ["CreationDate"], "svg": ["Date", "Creator", "Type", "Format"]}.get(format, [])
    figure.savefig(image, format=format, metadata=dict.fromkeys(dated))
    return image.getvalue()


def _figure(height: float) -> Figure:
    return Figure(figsize=(WIDTH, height), layout="constrained")


def bounds(best: Optimum) -> Figure:
    gamma, least = float(best.gamma), float(best.E)
    grid = gamma * np.logspace(-2, 3, 201)
    with arb_precision(64):
        exact = bounds_of(best.problem, best.bound)
        parts = [exact.parts(arb(float(x))) for x in grid]
    A, S, E = ([float(part[name]) for part in parts] for name in "ASE")
    axes = (figure := _figure(3.0)).subplots()
    axes.loglog(grid, A, "--", color=BLUE, label=r"$\mathscr{A}(\gamma)$, approximation")
    axes.loglog(grid, S, "-.", color=ORANGE, label=r"$\mathscr{S}(\gamma)$, sample")
    axes.loglog(grid, E, color="black", label=r"$E(\gamma)$, their sum")
    axes.axhline(float(exact.M**2), color="gray", linestyle=":", label="$M^2$, predicting zero")
    axes.plot([gamma], [least], "o", color="black")
    axes.annotate(r"$\gamma^*$", (gamma, least), (0, 8), textcoords="offset points", ha="center")
    axes.set(xlabel=r"$\gamma$", ylabel="bound on the squared error", xlim=(grid[0], grid[-1]))
    axes.legend(loc="upper center")
    return figure


def errors(experiment: Experiment) -> Figure:
    rows, figure = [row for row in experiment.rows if row.samples], _figure(3.6)
    panels = figure.subplots(1, len(rows), sharey=True)
    for axes, row in zip(panels, rows, strict=True):
        axes.loglog(
            GAMMAS,
            experiment.bound_curve("printed", row.m),
            "-.",
            color=ORANGE,
            label="printed bound",
        )
        axes.loglog(
            GAMMAS, experiment.bound_curve("sharp", row.m), "--", color=BLUE, label="sharp bound"
        )
        axes.loglog(GAMMAS, row.curve, color="black", label="true error")
        axes.axhline(
            float(experiment.problem.trivial_error),
            color="gray",
            linestyle=":",
            label="predicting zero",
        )
        for name, (label, marker, colour) in _CHOICES.items():
            choice = row.choices[name]
            heights = [choice.error] if choice.bound is None else [choice.error, choice.bound]
            axes.plot(
                [choice.gamma] * len(heights),
                heights,
                marker,
                color=colour,
                fillstyle="none",
                label=label,
            )
        axes.set(title=f"$m = {row.m}$", xlabel=r"$\gamma$", xlim=(1e-5, 1e3), ylim=(1e-5, 1e3))
    panels[0].set_ylabel("squared error")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def rates(experiment: Experiment) -> Figure:
    axes = (figure := _figure(3.2)).subplots()
    powers = range(2, 25)
    lines = {
        "printed": ("-.", ORANGE, "printed bound"),
        "additive": ((0, (5, 1, 1, 1, 1, 1)), GREEN, "$E_A$"),
        "sharp": ("--", BLUE, "sharp bound $E_B$"),
    }
    trivial = float(experiment.problem.trivial_error)
    for choice, (dashes, colour, label) in lines.items():
        least = [experiment.optimum(choice, 10**k)[1] for k in powers]
        axes.loglog([10.0**k for k in powers], least, linestyle=dashes, color=colour, label=label)
        axes.plot(
            [experiment.trends[choice].first_beats_zero or np.nan], [trivial], "o", color=colour
        )
    simulated = [row for row in experiment.rows if row.samples]
    oracle = [row.choices["oracle"].error for row in simulated]
    axes.loglog(
        [row.m for row in simulated],
        oracle,
        "o-",
        color="black",
        fillstyle="none",
        label="true error, oracle",
    )
    axes.axhline(trivial, color="gray", linestyle=":", label="predicting zero")
    axes.set(xlabel="$m$", ylabel="least squared error")
    axes.legend(loc="upper right", ncols=2)
    return figure


def stability(fits: Perturbation) -> Figure:
    panels = (figure := _figure(2.7)).subplots(1, len(fits.fits), sharey=True)
    looks = (("as drawn", "black", "o", "-"), ("perturbed", ORANGE, "x", "--"))
    for axes, (degree, curves) in zip(panels, fits.fits.items(), strict=True):
        for y, curve, (label, colour, marker, dashes) in zip(
            fits.outputs, curves, looks, strict=True
        ):
            axes.plot(fits.x, y, marker, color=colour, markersize=4)
            axes.plot(fits.grid, curve, dashes, color=colour, label=label)
        axes.set(title=f"degree {degree}", xlabel="$x$")
    panels[0].set_ylabel("$y$")
    panels[-1].legend(loc="lower right")
    return figure


def trade_off(errors: TradeOff) -> Figure:
    axes = (figure := _figure(2.7)).subplots()
    axes.semilogy(
        errors.approximation, "s--", color=BLUE, markersize=4, label="approximation error"
    )
    axes.semilogy(errors.sample, "^-.", color=ORANGE, markersize=4, label="sample error")
    axes.semilogy(errors.approximation + errors.sample, color="black", label="their sum")
    axes.set(xlabel="degree", ylabel="squared error", ylim=(1e-3, 1))
    axes.legend(loc="upper right")
    return figure
