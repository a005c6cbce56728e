"""Time and memory of whole commands, on the paper and on growing files, beside a job in SymPy."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

PEER = (
    "from sympy import *; x = symbols('x', positive=True); "
    "[simplify(diff(x**x * log(1 + x) ** k, x, 2)) for k in range(1, 6)]"
)

# Each # is a number, so that no two steps are the same. One step in five is false or lacks context.
STEPS = (
    r"(x + #)^2 = x^2 + 2 \cdot # x + #^2",
    r"\log(# x) \le # x - 1",
    r"\|u - # w\| \le \|u\| + # \|w\|",
    r"\frac{# x}{1 + x} < #",
    r"\sqrt{x + #} \le \sqrt{y} + #",
)
CLAIMS = ("(x + #)**2 > #**2", "log(#*x) <= #*x - 1", "exp(x) > x - #", "#*x/(1 + x) < #", "x < #")


def numbered(forms, count):
    return [forms[n % len(forms)].replace("#", str(n + 1)) for n in range(count)]


def document(count):
    heading = "\\section{Next}\n% lemmata: given x > 0\n"
    return "".join(
        heading * (n % 20 == 0) + f"Since $x > 0$, we have\n\\[ {step} \\]\n"
        for n, step in enumerate(numbered(STEPS, count))
    )


def claim_file(count):
    claims = enumerate(numbered(CLAIMS, count))
    return "\n".join(json.dumps({"id": str(n), "show": c, "given": ["x > 0"]}) for n, c in claims)


def measure(*arguments):
    """Seconds, and the most MiB that the process and its children held at once."""
    started, peak = time.monotonic(), 0
    process = psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        except psutil.NoSuchProcess:
            pass
        time.sleep(0.2)
    if process.returncode > 1:
        sys.exit(f"{arguments} failed")
    return time.monotonic() - started, peak / 2**20


with tempfile.TemporaryDirectory() as folder:
    rows = {
        "SymPy's job": measure("-c", PEER),
        "`lemmata check`": measure("-m", "lemmata", "check"),
        "`lemmata report`": measure("-m", "lemmata", "report", "-o", folder),
    }
    for count in (500, 5000):
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache-{count}"
        (path := Path(folder, "steps.tex")).write_text(document(count))
        rows[f"{count:,} steps of LaTeX"] = measure("-m", "lemmata", "check", path)
        rows[f"{count:,} steps, unchanged"] = measure("-m", "lemmata", "check", path)
    for count in (1000, 10_000):
        (path := Path(folder, "claims.jsonl")).write_text(claim_file(count))
        rows[f"{count:,} claims"] = measure("-m", "lemmata", "check", path)
peer_seconds, peer_memory = rows["SymPy's job"]
print("| Command | Seconds | × SymPy | MiB | × SymPy |\n|---|---|---|---|---|")
for name, (seconds, memory) in rows.items():
    cells = f"{seconds:.1f} | {seconds / peer_seconds:.1f} | {memory:.0f}"
    print(f"| {name} | {cells} | {memory / peer_memory:.1f} |")
