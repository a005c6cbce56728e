"""The tests that the pytest plugin makes of a file. It runs this in another process."""

import json

from lemmata.targets import load, refusals_of
from theory.documents.model import Step
from theory.running.checking import Entry


def listing(file: str) -> str:
    """As JSON. A test with an `error` fails, as the command would, whatever the settings."""
    paper = load(file)
    tests = [{"name": "steps", "line": 1, "error": refusal} for refusal in refusals_of([paper])]
    for entry in paper.entries:
        error = _loss(entry)
        if error or not (isinstance(entry, Step) and entry.verdict == "skipped"):
            tests.append({"name": entry.id, "line": entry.line or 1, "error": error})
    return json.dumps(tests)


def _loss(entry: Entry) -> str:
    if isinstance(entry, Step) and entry.is_lost_input:
        return f"{entry.file}:{entry.line}: {entry.reason}"
    return ""
