"""The tests that the pytest plugin makes of a file. It runs this in another process."""

import json

from lemmata.settings import settings_for
from lemmata.targets import refusals_of
from theory.documents.model import Step
from theory.running.checking import Checkable


def listing(file: str) -> str:
    """As JSON. A test with an `error` fails, as the command would, whatever the settings."""
    project = settings_for([file])
    paper = project.load([file])[0]
    tests = [{"name": "steps", "line": 1, "error": refusal} for refusal in refusals_of([paper])]
    for entry in paper.entries:
        error = _loss(entry)
        if error or not (isinstance(entry, Step) and entry.verdict == "skipped"):
            tests.append({"name": entry.id, "line": entry.line or 1, "error": error})
    return json.dumps([{**test, "ignored": project.ignore} for test in tests])


def _loss(entry: Checkable) -> str:
    if isinstance(entry, Step) and entry.is_lost_input:
        return f"{entry.file}:{entry.line}: {entry.reason}"
    return ""
