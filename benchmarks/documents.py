"""How much of a real source is read and decided: `python benchmarks/documents.py ROOT FILE...`."""

import json
import os
import subprocess
import sys
import tempfile
import time


def checked(root, files):
    command = [sys.executable, "-m", "lemmata", "check", *files, "--root", root, "--json"]
    started = time.monotonic()
    output = subprocess.run(command, capture_output=True).stdout
    return json.loads(output)["claims"], time.monotonic() - started


with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
    (results, first), (_, again) = (checked(sys.argv[1], sys.argv[2:]) for _ in range(2))
steps = [result for result in results if result["verdict"] != "skipped"]
shares = (
    sum(step["verdict"] != "unread" for step in steps),
    sum(step["verdict"] == "proved" for step in steps),
    sum(step["verdict"] == "proved" or bool(step.get("holds_if")) for step in steps),
)
findings = sum(step["verdict"] in ("refuted", "undefined", "vacuous") for step in steps)
cells = (len(steps), len(results) - len(steps), *(f"{n / len(steps):.0%}" for n in shares))
print("| Steps | Skipped | Read | Proved | Or `holds_if` | Findings | Seconds | Unchanged |")
print("|---" * 8 + "|")
print("| " + " | ".join(map(str, (*cells, findings, f"{first:.0f}", f"{again:.1f}"))) + " |")
