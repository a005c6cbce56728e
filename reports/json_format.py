"""Results as JSON, format 1."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from numerics.regularization.bounds import Problem
from numerics.regularization.gamma import Optimum

if TYPE_CHECKING:
    from numerics.regularization.experiments import Experiment
    from theory.running.rechecking import Replayed
    from theory.running.results import Result

FORMAT = 1
_CORRECTION = ("file", "line", "column", "old", "new", "proved")


def _dumped(document: dict[str, Any]) -> str:
    return json.dumps(document, indent=2, allow_nan=False)


def results_json(
    results: Sequence[Result], optima: Sequence[Optimum] = (), experiment: Experiment | None = None
) -> str:
    document: dict[str, Any] = {"format": FORMAT, "claims": [_claim(result) for result in results]}
    if optima:
        document["gamma"] = [_optimum(optimum) for optimum in optima]
    if experiment is not None:
        document["experiment"] = _experiment(experiment)
    return _dumped(document)


def claim_json(result: Result, users: Sequence[str]) -> str:
    return _dumped({"format": FORMAT, "claims": [_claim(result) | {"used_by": users}]})


def experiment_json(experiment: Experiment) -> str:
    return _dumped({"format": FORMAT, **_experiment(experiment)})


def replayed_json(replayed: Sequence[Replayed]) -> str:
    claims = [{**asdict(entry), "passes": not entry.fault} for entry in replayed]
    return _dumped({"format": FORMAT, "claims": claims})


def optimum_json(optimum: Optimum) -> str:
    return _dumped({"format": FORMAT, **_optimum(optimum)})


def values_json(**values: object) -> str:
    return _dumped({"format": FORMAT, **values})


def _claim(result: Result) -> dict[str, Any]:
    from reports.advice import comments_for  # not for γ*, which must start quickly

    always = {
        "id": result.id,
        "verdict": result.verdict.value,
        "standing": result.standing.value,
        "statement": result.statement,
        "uses": result.uses,
        "seconds": round(result.seconds, 4),
    }
    where_they_apply: dict[str, Any] = {
        "witness": None if result.witness is None else dict(result.witness),
        "trusts": None if result.judgement is None else result.trusts,
        "cites": result.cites or None,
        "rests_on": result.rests_on or None,
        "holds_if": result.holds_if or None,
        "assumes": [assumption._asdict() for assumption in result.assumes] or None,
        "correction": result.correction and {k: getattr(result.correction, k) for k in _CORRECTION},
        "proof": None if result.proof is None else list(map(str, result.proof)),
        "trials": None if result.trials is None else asdict(result.trials),
        "tested": result.tested if result.verdict.is_open or result.verdict == "cited" else None,
        "message": result.message or None,
        "place": getattr(result.claim, "place", "") or None,
        "file": result.file,
        "line": result.line,
        "accepted": result.accepted or None,
        "needlessly_accepted": result.is_needlessly_accepted or None,
    }
    if (notes := result.notes) is not None:
        where_they_apply |= {
            "column": notes.step.excerpt and notes.step.excerpt.column,
            "place": notes.step.place or None,
            "refers_to": notes.step.refers_to or None,
            "untied": notes.untied or None,
            "comments": comments_for(notes) or None,
            "readings": [
                {"statement": a.statement, "verdict": a.verdict} for a in notes.alternatives
            ]
            or None,
        }
    return always | {key: value for key, value in where_they_apply.items() if value is not None}


def _optimum(optimum: Optimum) -> dict[str, Any]:
    return {
        **optimum.decimals,
        "bracket": optimum.bracket,
        "exceeds_trivial": optimum.exceeds_trivial,
        "bound": optimum.bound,
        "digits": optimum.digits,
        "constants": _constants(optimum.problem),
        **({"at_edge": optimum.at_edge} if optimum.at_edge else {}),
    }


def _constants(problem: Problem) -> dict[str, str]:
    return {name: str(value) for name, value in vars(problem).items() if value is not None}


def _experiment(experiment: Experiment) -> dict[str, Any]:
    return {
        "constants": {
            name: text for name, text in _constants(experiment.constants).items() if name != "m"
        },
        "trivial_error": float(experiment.problem.trivial_error),
        "rows": [
            {
                "m": row.m,
                "samples": row.samples,
                **{name: asdict(c) for name, c in row.choices.items()},
            }
            for row in experiment.rows
        ],
        "trends": {name: asdict(trend) for name, trend in experiment.trends.items()},
    }
