"""Results as JSON, format 1."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from numerics.gamma import Optimum

if TYPE_CHECKING:
    from theory.results import Result

FORMAT = 1


def results_json(results: Sequence[Result], optima: Sequence[Optimum] = ()) -> str:
    document: dict[str, Any] = {"format": FORMAT, "claims": [_claim(result) for result in results]}
    if optima:
        document["gamma"] = [_optimum(optimum) for optimum in optima]
    return json.dumps(document, indent=2)


def optimum_json(optimum: Optimum) -> str:
    return json.dumps({"format": FORMAT, **_optimum(optimum)}, indent=2)


def _claim(result: Result) -> dict[str, Any]:
    always = {
        "id": result.id,
        "verdict": result.verdict.value,
        "standing": result.standing.value,
        "statement": result.statement,
        "uses": result.uses,
        "seconds": round(result.seconds, 4),
    }
    where_they_apply = {
        "witness": result.witness,
        "trusts": None if result.judgement is None else result.trusts,
        "rests_on": result.rests_on or None,
        "message": result.message or None,
        "place": getattr(result.claim, "place", "") or None,
        "file": result.file,
        "line": result.line,
    }
    return always | {key: value for key, value in where_they_apply.items() if value is not None}


def _optimum(optimum: Optimum) -> dict[str, Any]:
    problem = optimum.problem
    return {
        **optimum.decimals,
        "bracket": optimum.bracket,
        "exceeds_trivial": optimum.exceeds_trivial,
        "bound": optimum.bound,
        "digits": optimum.digits,
        "constants": {field.name: str(getattr(problem, field.name)) for field in fields(problem)},
    }
