"""The documents in data/misreadings.txt, and the verdicts on the last line of each that has any."""

import re
from pathlib import Path

from theory.documents.deciding import StepJob
from theory.documents.reading import read_document
from theory.running.step_results import verdict_of

FINDINGS = {"refuted", "undefined", "vacuous"}
SECONDS = 3  # less time can only leave a step undecided


def cases(path):
    """Each as its kind, what is expected, and its text."""
    _, *parts = re.split(r"^== (.*): (.*)\n", Path(path).read_text("utf-8"), flags=re.MULTILINE)
    return list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))


def decided(folder, text, seconds=SECONDS):
    """Each step of that line with its decisions, but for those that are skipped."""
    (path := folder / "paper.tex").write_text(text, "utf-8")
    steps = read_document(path).steps
    for step in (step for step in steps if step.line == max(s.line for s in steps)):
        decisions = ()
        if step.draft is not None:
            may_find = not (step.caveat or step.reason)
            *_, decisions = StepJob(step.draft.narrowed(), may_find, False, seconds)()
        if verdict_of(step, decisions) != "skipped":
            yield step, decisions


def meets(expected, verdicts):
    if expected == "false":
        return "proved" not in verdicts[:1]
    return FINDINGS.isdisjoint(verdicts) if expected == "true" else verdicts == expected.split()
