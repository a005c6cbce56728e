"""A finite learning problem as LaTeX: a kernel matrix, and a table with a column for each point."""

from collections.abc import Iterable, Iterator

from numerics.exact.problems import Linear, Measure
from numerics.terms.sorts import FUNCTION_SORTS
from numerics.terms.tree import Sort
from reports.mathematics import Typesetter
from theory.claims.witnesses import members
from theory.kernel.evidence import Model


def _rows(rows: Iterable[Iterable[object]]) -> str:
    return r" \\ ".join(" & ".join(map(str, row)) for row in rows)


def _matrix(rows: Iterable[Iterable[object]]) -> str:
    return rf"\begin{{pmatrix}} {_rows(rows)} \end{{pmatrix}}"


def model_latex(model: Model, typesetter: Typesetter) -> Iterator[str]:
    problem = model.problem
    inputs, outputs = zip(*problem.points, strict=True)
    table = [["x", *(x + 1 for x in inputs)], ["y", *outputs], [r"\rho", *problem.probabilities]]
    others = []
    for x, value in model.values:
        label = typesetter.latex(x)
        if isinstance(value, Linear) and value.sort in (Sort.VARIABLE, Sort.VECTOR):
            table.append([label, *problem.values(value).entries()])
        elif isinstance(value, Linear):
            others.append(f"{label} = {_matrix(value.matrix.tolist())}")
        elif isinstance(value, Measure) and value.size is None:
            table.append([label, *value.weights])
        elif isinstance(value, Measure | int):
            points = [i - 1 for i in members(value)] if isinstance(value, Measure) else [value]
            others.append(
                f"{label} = " + r",\; ".join(f"({inputs[i] + 1}, {outputs[i]})" for i in points)
            )
        elif x.sort in FUNCTION_SORTS:
            others.append(f"{label} : {typesetter.latex(value)}")
    yield f"K = {_matrix(problem.kernel)}"
    yield rf"\begin{{array}}{{c|{'c' * len(inputs)}}} {_rows(table)} \end{{array}}"
    yield from others
