"""A sweep of one constant, as a table and a plot."""

import csv
from io import StringIO

import numpy as np
from matplotlib.figure import Figure

from numerics.regularization.ridge import Floats
from numerics.regularization.sweeps import Sweep
from numerics.terms.errors import InputError
from reports import figures

FILES = ("sweep.csv", "sweep.png")
_LABELS = {"delta": r"$\delta$", "theta": r"$\theta$", "source_norm": "source norm"}


def sweep_files(
    name: str, values: Floats, sweep: Sweep, M: Floats, *, is_linear: bool
) -> dict[str, bytes]:
    columns = {name: values} | {
        x: getattr(sweep, x) for x in ("v", "gamma", "A", "S", "E") if x in sweep.logs
    }
    if not all(np.isfinite(column).all() for column in columns.values()):
        raise InputError("a result does not fit in a float; `gamma` has no such limit")
    table = StringIO()
    csv.writer(table, lineterminator="\n").writerows(
        [columns, *zip(*(c.tolist() for c in columns.values()), strict=True)]
    )
    try:
        with np.errstate(over="raise"):
            image = _plot(name, values, sweep, M, is_linear=is_linear)
    except (FloatingPointError, OverflowError):
        raise InputError("the plot's axes do not fit in floats; narrow the range") from None
    return dict(zip(FILES, (table.getvalue().encode(), image), strict=True))


def _plot(name: str, values: Floats, sweep: Sweep, M: Floats, *, is_linear: bool) -> bytes:
    with figures.style():
        figure = Figure(figsize=(figures.WIDTH, 3.0), layout="constrained", dpi=160)
        left, right = figure.subplots(1, 2)
        left.plot(values, sweep.gamma, color="black")
        right.plot(values, sweep.E, color="black", label=r"$E(\gamma^*)$")
        right.plot(values, M**2 + 0 * values, ":", color="gray", label="$M^2$, predicting zero")
        right.legend()
        for axes, label in ((left, r"$\gamma^*$"), (right, "bound on the squared error")):
            scale = "linear" if is_linear else "log"
            axes.set(
                xscale=scale, yscale="log", xlabel=_LABELS.get(name, f"${name}$"), ylabel=label
            )
        return figures.saved(figure, "png")
