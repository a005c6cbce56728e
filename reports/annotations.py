"""Results for other tools: one line each for an editor, GitHub's annotations, and SARIF."""

import json
import os
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple
from urllib.parse import quote

from reports.diagnostics import NEEDLESS, level_of, urgency
from reports.repository import path_in_repository
from reports.result_text import ResultText
from reports.terminal import printable, tally
from theory.documents.slips.model import Correction
from theory.running.results import Result

_RULES = {
    "refuted": "The step fails at a certified witness.",
    "undefined": "The step has no value at a certified witness.",
    "vacuous": "The step's hypotheses contradict each other.",
    "suspect": "The step looks like a slip.",
    "needs-context": "The step fails for free values of quantities that are not tied down.",
    "ambiguous": "The step has readings whose verdicts differ.",
    "undecided": "The step was neither proved nor refuted.",
    "unread": "The step could not be read.",
    "needless-acceptance": "A finding is accepted that no longer exists.",
}


class Annotation(NamedTuple):
    result: Result
    rule: str
    level: str  # error, warning or note
    message: str
    column: int


def _annotations(results: Sequence[Result], strict: bool) -> Iterator[Annotation]:
    for result in sorted(results, key=urgency):
        notes = result.notes
        column = notes.step.excerpt.column if notes and notes.step.excerpt else 1
        level = level_of(result, strict)
        if result.is_needlessly_accepted:
            yield Annotation(
                result, "needless-acceptance", level, f"{NEEDLESS}: {result.accepted}", column
            )
        elif result.verdict in _RULES and not result.is_ignored:
            told = ResultText(result)
            parts = [": ".join(filter(None, (told.statement, "; ".join(told.outcome()))))]
            if (fix := result.correction) is not None:
                parts.append(f"at {fix.line}:{fix.column}, write {fix.new} for {fix.old}")
            parts += [f"assumes {fact} ({origin})" for fact, origin in told.assumes]
            yield Annotation(
                result, result.verdict.value, level, printable("; ".join(parts)), column
            )


def concise(results: Sequence[Result], strict: bool) -> str:
    lines = [
        printable(
            f"{f'{r.file}:{r.line}:{column}' if r.file else r.id}: {level}: {rule}: {message}"
        )
        for r, rule, level, message, column in _annotations(results, strict)
    ]
    return "\n".join([*lines, tally(results), ""])


def _escaped(text: str, also: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in "%\r\n" + also else c for c in text)


def github(results: Sequence[Result], strict: bool) -> str:
    lines = []
    for result, rule, level, message, column in _annotations(results, strict):
        fields: dict[str, object] = {}
        if result.file:
            file = path_in_repository(result.file).as_posix()
            fields = {"file": file, "line": result.line or 1, "col": column}
        fields["title"] = f"{rule}: {result.id}"
        properties = ",".join(
            f"{key}={_escaped(printable(str(value)), ':,')}" for key, value in fields.items()
        )
        lines.append(
            f"::{level.replace('note', 'notice')} {properties}::{_escaped(printable(message))}"
        )
    return "\n".join([*lines, tally(results), ""])


def _artifact(file: str) -> dict[str, str]:
    path = path_in_repository(file)
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}


def _sarif_fix(correction: Correction) -> dict[str, Any]:
    *above, last = correction.old.split("\n")
    region = {
        "startLine": correction.line,
        "startColumn": correction.column,
        "endLine": correction.line + len(above),
        "endColumn": len(last) + (1 if above else correction.column),
    }
    replacement = {"deletedRegion": region, "insertedContent": {"text": correction.new}}
    change = {"artifactLocation": _artifact(correction.file), "replacements": [replacement]}
    return {"artifactChanges": [change]}


def _sarif_result(annotation: Annotation) -> dict[str, Any]:
    result = annotation.result
    location: dict[str, Any] = {"logicalLocations": [{"name": result.id}]}
    if result.file:
        location["physicalLocation"] = {
            "artifactLocation": _artifact(result.file),
            "region": {"startLine": result.line or 1, "startColumn": annotation.column},
        }
    is_accepted = result.accepted and not result.is_needlessly_accepted
    suppression = {"kind": "inSource", "justification": result.accepted}
    # SARIF takes single braces for placeholders, and wants suppressions on all results or none.
    return {
        "ruleId": annotation.rule,
        "level": annotation.level,
        "message": {"text": annotation.message.replace("{", "{{").replace("}", "}}")},
        "locations": [location],
        "suppressions": [suppression] if is_accepted else [],
        **({} if result.correction is None else {"fixes": [_sarif_fix(result.correction)]}),
    }


def sarif(results: Sequence[Result], strict: bool) -> str:
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in _RULES.items()]
    run = {
        "tool": {"driver": {"name": "lemmata", "version": version("lemmata"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_sarif_result, _annotations(results, strict))),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"
