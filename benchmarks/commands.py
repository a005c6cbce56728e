"""Time and memory of `lemmata check` and `lemmata report`, beside SymPy on a fixed job."""

import subprocess
import sys
import tempfile
import time

import psutil

PEER = (
    "from sympy import *; x = symbols('x', positive=True); "
    "[simplify(diff(x**x * log(1 + x) ** k, x, 2)) for k in range(1, 6)]"
)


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
peer_seconds, peer_memory = rows["SymPy's job"]
print("| Command | Seconds | × SymPy | MiB | × SymPy |\n|---|---|---|---|---|")
for name, (seconds, memory) in rows.items():
    cells = f"{seconds:.1f} | {seconds / peer_seconds:.1f} | {memory:.0f}"
    print(f"| {name} | {cells} | {memory / peer_memory:.1f} |")
