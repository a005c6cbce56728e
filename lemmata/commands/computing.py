"""The commands about γ*."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lemmata import best_parameter
from lemmata.best_parameter import (
    DEFAULT_DELTA,
    DEFAULT_DIGITS,
    DEFAULT_PROBLEM,
    DEFAULT_T,
    DEFAULT_THETA,
)
from lemmata.commands.options import JSON, flag, output, together, valued
from numerics.regularization.gamma import Optimum
from numerics.terms.errors import InputError
from reports import gamma_text, terminal
from reports.json_format import experiment_json, optimum_json, values_json

if TYPE_CHECKING:
    from numerics.regularization.bounds import Bound

_SIZE = valued("--m", metavar="N", help="The sample size, a whole number >= 1.", required=True)
_DELTA = valued("--delta", metavar="X", help="1 - confidence, in (0, 1].", default=DEFAULT_DELTA)
_EXPONENTS = together(
    valued("--theta", metavar="X", help="The source exponent, in (0, 1).", default=DEFAULT_THETA),
    valued("--t", metavar="X", help="The covering exponent, in (0, 2).", default=DEFAULT_T),
)
_BOUND = click.option(
    "--bound",
    type=click.Choice(["printed", "corrected", "sharp"]),
    default="printed",
    help="c0 = m/4; c0 = 8m; or the repaired proof's bound.",
)
_CONSTANTS = together(
    valued("--C-t", "C_t", metavar="X", help="The covering constant, > 0."),
    valued("--C-K", "C_K", metavar="X", help="max(1, sup |K|)."),
    valued("--M", "M", metavar="X", help="The bound on |y|, >= 1."),
    valued("--source-norm", metavar="X", help="||L_K^(-theta/2) f_rho||, > 0."),
    valued("--problem", metavar="NAME", help="Derive those four: circle, or a JSON file."),
    _DELTA,
    _EXPONENTS,
    _BOUND,
)
_PROBLEM = valued(
    "--problem", metavar="NAME", help="circle, or a JSON file.", default=DEFAULT_PROBLEM
)
_DIGITS = valued("--digits", metavar="N", help="Significant digits.", default=DEFAULT_DIGITS)

_SLOW_DIGITS = 2_000_000  # from which each stage is announced


@click.command()
@together(_SIZE, _CONSTANTS, _DIGITS, JSON)
@flag("--latex", help="Print LaTeX macros.")
def gamma(digits: int, json: bool, latex: bool, **constants: Any) -> None:
    """Compute the best regularization parameter. Every digit is certified."""
    if json and latex:
        raise InputError("give --json or --latex, not both")
    announce = terminal.stages() if digits >= _SLOW_DIGITS else lambda stage: None
    best = best_parameter.gamma(**constants, digits=digits, progress=announce)
    announce("writing the digits")
    if latex:
        gamma_text.print_macros(best)
    else:
        _print(best, json, with_constants=constants["problem"] is not None)


def _print(best: Optimum, json: bool, *, with_constants: bool) -> None:
    if json:
        print(optimum_json(best))
        return
    if with_constants:
        gamma_text.print_constants(best.problem)
    gamma_text.print_optimum(best)


@click.command()
@together(_SIZE, _CONSTANTS, output("sweep"))
def sweep(problem: str | None, bound: Bound, folder: Path, **texts: str | None) -> None:
    """Write sweep.csv and sweep.png, as one constant varies.

    Give that one as FIRST:LAST or FIRST:LAST:POINTS.
    """
    from numerics.regularization import sweeps
    from reports.folder import OutputFolder
    from reports.sweeps import FILES, sweep_files
    from theory.claims.readers.ranges import LINEAR, read_sweep

    name, given = read_sweep(texts)
    constants = best_parameter.sweep_constants(bound, problem, given)
    swept = sweeps.sweep(constants, bound)
    files = sweep_files(name, constants[name], swept, constants["M"], is_linear=name in LINEAR)
    OutputFolder(folder, "sweep", FILES).write(files)
    print(f"Wrote {', '.join(FILES)} to {folder}")


@click.command()
@valued("--target", metavar="X", help="The squared error to reach, > 0.", required=True)
@together(_CONSTANTS, JSON)
def sample_size(json: bool, **constants: Any) -> None:
    """Find the least m at which the bound reaches a target. It is certified."""
    size = best_parameter.sample_size(**constants)
    print(values_json(m=str(size)) if json else f"m = {size}")


@click.command()
@together(_SIZE, _PROBLEM, _DELTA, _BOUND, _DIGITS, JSON)
def tune(json: bool, **options: Any) -> None:
    """Find the theta and t that make the bound least. The problem's spectrum must be known."""
    with terminal.activity("searching"):
        best = best_parameter.tune(**options)
    _print(best, json, with_constants=True)


@click.command()
@valued("--c1", metavar="X", help="> 0.", required=True)
@valued("--c2", metavar="X", help="> 0.", required=True)
@valued("--s", metavar="X", help="> q.", required=True)
@valued("--q", metavar="X", help="> 0.", required=True)
@together(_DIGITS, JSON)
def root(json: bool, **options: Any) -> None:
    """Solve Lemma 7's equation x^s = c1 x^q + c2. Every digit is certified."""
    found = best_parameter.lemma_7_root(**options).decimal
    print(values_json(root=found) if json else found)


@click.command()
@valued("--m", metavar="N", help="A sample size.", multiple=True)
@together(_PROBLEM, _DELTA, _EXPONENTS, JSON)
def experiment(m: Sequence[str], json: bool, **options: Any) -> None:
    """Compare the bounds with the truth, the oracle and GCV."""
    results = best_parameter.experiment(m=m, **options)
    with terminal.activity("simulating"):
        document = experiment_json(results)
    if json:
        print(document)
    else:
        gamma_text.print_experiment(results)
