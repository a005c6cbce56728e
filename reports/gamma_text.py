"""γ* and the experiment on it, for a terminal. Rich and NumPy wait, so that γ* starts quickly."""

from __future__ import annotations

from typing import TYPE_CHECKING

from numerics.regularization.bounds import Problem
from numerics.regularization.gamma import Optimum
from reports.terminal import significant

if TYPE_CHECKING:
    from numerics.regularization.experiments import Experiment

_BOUNDS = {
    "printed": "equation (5) as printed, c0 = m/4",
    "corrected": "corrected, c0 = 8m",
    "sharp": "the repaired proof's, E = (A + S)^2",
}


def print_constants(problem: Problem) -> None:
    names = ("C_t", "C_K", "M", "source_norm", "delta", "theta", "t")
    print("Constants:", ", ".join(f"{name} = {getattr(problem, name)}" for name in names))


def print_experiment(experiment: Experiment) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    print_constants(experiment.constants)
    print(f"Predicting zero has error {significant(float(experiment.problem.trivial_error), 5)}.")
    table = Table("m", "choice", "gamma", "bound", "true error", "s.e.", box=box.SIMPLE_HEAD)
    for row in experiment.rows:
        size = str(row.m) if row.m < 10**6 else significant(row.m)
        for i, (name, c) in enumerate(row.choices.items()):
            bound = "" if c.bound is None else significant(c.bound, 4)
            spread = "bias only" if c.standard_error is None else significant(c.standard_error, 1)
            table.add_row(
                size if i == 0 else "",
                name,
                significant(c.gamma, 4),
                bound,
                significant(c.error, 4),
                spread,
            )
        table.add_section()
    trends = Table("bound", "first beats zero at m", "rate in m", "measured", box=box.SIMPLE_HEAD)
    for name, trend in experiment.trends.items():
        first = trend.first_beats_zero
        trends.add_row(
            name,
            significant(first, 2) if first else "> 1e100",
            f"{trend.rate:.4f}",
            f"{trend.slope:.4f}",
        )
    Console(highlight=False).print(table, trends)
    print("gamma* minimises a bound, not the error, and over-regularises in practice.")


def print_macros(optimum: Optimum) -> None:
    """For a LaTeX preamble."""
    from reports.typesetting.pieces import number_latex

    for name, decimal in optimum.decimals.items():
        print(rf"\newcommand{{\best{name}}}{{\ensuremath{{{number_latex(decimal)}}}}}")


def print_optimum(optimum: Optimum) -> None:
    labels = {"gamma": "gamma*", "v": "v*", "A": "A(gamma*)", "S": "S(gamma*)", "E": "E(gamma*)"}
    for name, decimal in optimum.decimals.items():
        print(f"{labels[name]:<9} = {decimal}")
    print(f"Lemma 7's bracket: {optimum.bracket[0]} < gamma* <= {optimum.bracket[1]}")
    print(f"Bound: {_BOUNDS[optimum.bound]}. Every digit is certified and correctly rounded.")
    if optimum.exceeds_trivial:
        print("E(gamma*) exceeds M^2, which predicting zero already achieves.")
    for name in optimum.at_edge:
        print(
            f"{name} = {getattr(optimum.problem, name)} is at the edge of the range searched, "
            "and not an optimum inside it."
        )
