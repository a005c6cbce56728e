"""The commands about γ*."""

from enum import StrEnum, auto
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Option

from lemmata import best_parameter
from lemmata.best_parameter import (
    DEFAULT_DELTA,
    DEFAULT_DIGITS,
    DEFAULT_PROBLEM,
    DEFAULT_T,
    DEFAULT_THETA,
)
from reports import terminal
from reports.json_format import experiment_json, optimum_json

if TYPE_CHECKING:
    from numerics.bounds import Bound

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Delta = Annotated[str, Option(metavar="X", help="1 - confidence, in (0, 1].")]
Theta = Annotated[str, Option(metavar="X", help="The source exponent, in (0, 1).")]
Exponent = Annotated[str, Option("--t", metavar="X", help="The covering exponent, in (0, 2).")]


class BoundChoice(StrEnum):
    PRINTED = auto()
    CORRECTED = auto()
    SHARP = auto()


def _constant(option: str, meaning: str) -> Any:
    return Option(option, metavar="X", help=meaning, show_default=False)


def gamma(
    m: Annotated[str, Option("--m", metavar="N", help="The sample size, a whole number >= 1.")],
    covering: Annotated[str | None, _constant("--C-t", "The covering constant, > 0.")] = None,
    kernel: Annotated[str | None, _constant("--C-K", "max(1, sup |K|).")] = None,
    outputs: Annotated[str | None, _constant("--M", "The bound on |y|, >= 1.")] = None,
    source_norm: Annotated[
        str | None, _constant("--source-norm", "||L_K^(-theta/2) f_rho||, > 0.")
    ] = None,
    problem: Annotated[
        str | None, Option(metavar="NAME", help="Derive those four: circle, or a JSON file.")
    ] = None,
    delta: Delta = DEFAULT_DELTA,
    theta: Theta = DEFAULT_THETA,
    t: Exponent = DEFAULT_T,
    bound: Annotated[
        BoundChoice, Option(help="c0 = m/4; c0 = 8m; or the repaired proof's bound.")
    ] = BoundChoice.PRINTED,
    digits: Annotated[int, Option(metavar="N", help="Significant digits.")] = DEFAULT_DIGITS,
    json: Json = False,
) -> None:
    """Compute the best regularization parameter, with every digit certified."""
    optimum = best_parameter.gamma(
        m=m,
        C_t=covering,
        C_K=kernel,
        M=outputs,
        source_norm=source_norm,
        delta=delta,
        theta=theta,
        t=t,
        bound=cast("Bound", bound.value),
        digits=digits,
        problem=problem,
    )
    if json:
        print(optimum_json(optimum))
        return
    if problem is not None:
        terminal.print_constants(optimum.problem)
    terminal.print_optimum(optimum)


def experiment(
    problem: Annotated[
        str, Option(metavar="NAME", help="circle, or a JSON file.")
    ] = DEFAULT_PROBLEM,
    m: Annotated[
        list[str] | None, Option("--m", metavar="N", help="A sample size; repeatable.")
    ] = None,
    delta: Delta = DEFAULT_DELTA,
    theta: Theta = DEFAULT_THETA,
    t: Exponent = DEFAULT_T,
    json: Json = False,
) -> None:
    """Compare each bound's minimiser with the truth, the oracle and cross-validation."""
    results = best_parameter.experiment(problem, m=m or (), delta=delta, theta=theta, t=t)
    with terminal.activity("simulating"):
        document = experiment_json(results)
    if json:
        print(document)
    else:
        terminal.print_experiment(results)
