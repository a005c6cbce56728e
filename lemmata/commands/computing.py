"""The commands about γ*."""

from enum import StrEnum, auto
from pathlib import Path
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
from lemmata.commands.checking import Json
from numerics.regularization.gamma import Optimum
from numerics.terms.errors import InputError
from reports import gamma_text, terminal
from reports.json_format import experiment_json, optimum_json, values_json

if TYPE_CHECKING:
    from numerics.regularization.bounds import Bound

Delta = Annotated[str, Option(metavar="X", help="1 - confidence, in (0, 1].")]
Theta = Annotated[str, Option(metavar="X", help="The source exponent, in (0, 1).")]
CoveringExponent = Annotated[
    str, Option("--t", metavar="X", help="The covering exponent, in (0, 2).")
]


class BoundChoice(StrEnum):
    PRINTED = auto()
    CORRECTED = auto()
    SHARP = auto()


def _constant(option: str, meaning: str) -> Any:
    return Option(option, metavar="X", help=meaning, show_default=False)


Size = Annotated[str, Option("--m", metavar="N", help="The sample size, a whole number >= 1.")]
Covering = Annotated[str | None, _constant("--C-t", "The covering constant, > 0.")]
Kernel = Annotated[str | None, _constant("--C-K", "max(1, sup |K|).")]
Outputs = Annotated[str | None, _constant("--M", "The bound on |y|, >= 1.")]
SourceNorm = Annotated[str | None, _constant("--source-norm", "||L_K^(-theta/2) f_rho||, > 0.")]
Derived = Annotated[
    str | None, Option(metavar="NAME", help="Derive those four: circle, or a JSON file.")
]
KnownProblem = Annotated[str, Option(metavar="NAME", help="circle, or a JSON file.")]
Which = Annotated[BoundChoice, Option(help="c0 = m/4; c0 = 8m; or the repaired proof's bound.")]
Digits = Annotated[int, Option(metavar="N", help="Significant digits.")]

_SLOW_DIGITS = 2_000_000  # from which each stage is announced


def _bound(choice: BoundChoice) -> "Bound":
    return cast("Bound", choice.value)


def gamma(
    m: Size,
    covering: Covering = None,
    kernel: Kernel = None,
    outputs: Outputs = None,
    source_norm: SourceNorm = None,
    problem: Derived = None,
    delta: Delta = DEFAULT_DELTA,
    theta: Theta = DEFAULT_THETA,
    t: CoveringExponent = DEFAULT_T,
    bound: Which = BoundChoice.PRINTED,
    digits: Digits = DEFAULT_DIGITS,
    json: Json = False,
    latex: Annotated[bool, Option("--latex", help="Print LaTeX macros.")] = False,
) -> None:
    """Compute the best regularization parameter, with every digit certified."""
    if json and latex:
        raise InputError("give --json or --latex, not both")
    announce = terminal.stages() if digits >= _SLOW_DIGITS else lambda stage: None
    best = best_parameter.gamma(
        m=m,
        C_t=covering,
        C_K=kernel,
        M=outputs,
        source_norm=source_norm,
        delta=delta,
        theta=theta,
        t=t,
        bound=_bound(bound),
        digits=digits,
        problem=problem,
        progress=announce,
    )
    announce("writing the digits")
    if latex:
        gamma_text.print_macros(best)
    else:
        _print(best, json, with_constants=problem is not None)


def _print(best: Optimum, json: bool, *, with_constants: bool) -> None:
    if json:
        print(optimum_json(best))
        return
    if with_constants:
        gamma_text.print_constants(best.problem)
    gamma_text.print_optimum(best)


def sweep(
    m: Size,
    covering: Covering = None,
    kernel: Kernel = None,
    outputs: Outputs = None,
    source_norm: SourceNorm = None,
    problem: Derived = None,
    delta: Delta = DEFAULT_DELTA,
    theta: Theta = DEFAULT_THETA,
    t: CoveringExponent = DEFAULT_T,
    bound: Which = BoundChoice.PRINTED,
    folder: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where to write.")] = Path(
        "sweep"
    ),
) -> None:
    """Write sweep.csv and sweep.png, for one constant given as FIRST:LAST or FIRST:LAST:POINTS."""
    from numerics.regularization import sweeps
    from reports.folder import OutputFolder
    from reports.sweeps import FILES, sweep_files
    from theory.claims.readers.ranges import LINEAR, read_sweep

    texts = {"m": m, "C_t": covering, "C_K": kernel, "M": outputs, "source_norm": source_norm}
    name, given = read_sweep({**texts, "delta": delta, "theta": theta, "t": t})
    constants = best_parameter.sweep_constants(_bound(bound), problem, given)
    swept = sweeps.sweep(constants, _bound(bound))
    files = sweep_files(name, constants[name], swept, constants["M"], is_linear=name in LINEAR)
    OutputFolder(folder, "sweep", FILES).write(files)
    print(f"Wrote {', '.join(FILES)} to {folder}")


def sample_size(
    target: Annotated[str, Option(metavar="X", help="The squared error to reach, > 0.")],
    covering: Covering = None,
    kernel: Kernel = None,
    outputs: Outputs = None,
    source_norm: SourceNorm = None,
    problem: Derived = None,
    delta: Delta = DEFAULT_DELTA,
    theta: Theta = DEFAULT_THETA,
    t: CoveringExponent = DEFAULT_T,
    bound: Which = BoundChoice.PRINTED,
    json: Json = False,
) -> None:
    """Find the smallest m at which the bound reaches a target, certified."""
    size = best_parameter.sample_size(
        target,
        C_t=covering,
        C_K=kernel,
        M=outputs,
        source_norm=source_norm,
        delta=delta,
        theta=theta,
        t=t,
        bound=_bound(bound),
        problem=problem,
    )
    print(values_json(m=str(size)) if json else f"m = {size}")


def tune(
    m: Size,
    problem: KnownProblem = DEFAULT_PROBLEM,
    delta: Delta = DEFAULT_DELTA,
    bound: Which = BoundChoice.PRINTED,
    digits: Digits = DEFAULT_DIGITS,
    json: Json = False,
) -> None:
    """Find the theta and t that make the bound least, for a problem with a known spectrum."""
    with terminal.activity("searching"):
        best = best_parameter.tune(problem, m=m, delta=delta, bound=_bound(bound), digits=digits)
    _print(best, json, with_constants=True)


def root(
    c1: Annotated[str, _constant("--c1", "> 0.")],
    c2: Annotated[str, _constant("--c2", "> 0.")],
    s: Annotated[str, _constant("--s", "> q.")],
    q: Annotated[str, _constant("--q", "> 0.")],
    digits: Digits = DEFAULT_DIGITS,
    json: Json = False,
) -> None:
    """Solve Lemma 7's equation x^s = c1 x^q + c2, with every digit certified."""
    found = best_parameter.lemma_7_root(c1, c2, s, q, digits=digits).decimal
    print(values_json(root=found) if json else found)


def experiment(
    problem: KnownProblem = DEFAULT_PROBLEM,
    m: Annotated[
        list[str] | None, Option("--m", metavar="N", help="A sample size; repeatable.")
    ] = None,
    delta: Delta = DEFAULT_DELTA,
    theta: Theta = DEFAULT_THETA,
    t: CoveringExponent = DEFAULT_T,
    json: Json = False,
) -> None:
    """Compare each bound's minimiser with the truth, the oracle and cross-validation."""
    results = best_parameter.experiment(problem, m=m or (), delta=delta, theta=theta, t=t)
    with terminal.activity("simulating"):
        document = experiment_json(results)
    if json:
        print(document)
    else:
        gamma_text.print_experiment(results)
