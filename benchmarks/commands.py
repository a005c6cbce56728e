"""Time and memory of whole commands, beside a job in SymPy. Run it on an idle machine.

`python benchmarks/commands.py [--notes ROOT FILE] [--large]`, where FILE is the main file of a
document under the folder ROOT, such as notes/main.tex in ee227c/ee227c.github.io.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import psutil

import lemmata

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


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    memory: float  # the most MiB that the process and its children held at once


def children_time():
    return os.times().children_user + os.times().children_system


def family_of(process):
    return [process, *process.children(recursive=True)]


def used_by(process):
    return sum(sum(member.cpu_times()[:4]) for member in family_of(process))


def held_by(process):
    return sum(member.memory_info().rss for member in family_of(process))


def rest(process):
    """Until it is all but idle."""
    used = -1
    while used + 0.1 < (used := used_by(process)):
        time.sleep(1)


def measure(*arguments):
    started, used, done, peaks = time.monotonic(), children_time(), Event(), [0]
    process = subprocess.Popen([sys.executable, "-P", *arguments], stdout=subprocess.DEVNULL)

    def watch():
        while not done.wait(0.2):
            with suppress(psutil.Error):
                peaks.append(held_by(psutil.Process(process.pid)))

    Thread(target=watch, daemon=True).start()
    status = process.wait()
    done.set()
    if status > 1:
        sys.exit(f"{arguments} failed")
    return Cost(time.monotonic() - started, children_time() - used, max(peaks) / 2**20)


def command(folder, *arguments, is_cold=False):
    if is_cold:
        os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=folder)
    return measure("-m", "lemmata", *arguments)


def edits(main, root, count=7):
    """Files, each with a zero added to one side of an equation. Those are evenly spread."""
    equations = []
    for step in lemmata.load(main, root).entries:
        if step.draft and step.excerpt and not step.is_inline:
            line = Path(step.file).read_text("utf-8").split("\n")[step.line - 1]
            if line[step.excerpt.column - 1 :].startswith("="):
                equations.append(step)
    for n in range(1, count + 1):
        step = equations[len(equations) * n // (count + 1)]
        lines = Path(step.file).read_text("utf-8").split("\n")
        line, column = lines[step.line - 1], step.excerpt.column
        lines[step.line - 1] = f"{line[:column]} 0 + {line[column:]}"
        yield Path(step.file), "\n".join(lines)


class Editor:
    """A client of the language server."""

    def __init__(self):
        arguments = [sys.executable, "-P", "-m", "lemmata", "lsp"]
        self.server = psutil.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.has_published, self.opened = Event(), set()
        Thread(target=self._listen, daemon=True).start()
        self._send("initialize", {"capabilities": {}}, id=0)

    def _send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def _listen(self):
        while header := self.server.stdout.readline():
            while self.server.stdout.readline().strip():
                pass
            if b"publishDiagnostics" in self.server.stdout.read(int(header.split(b":")[1])):
                self.has_published.set()

    def answer(self, file, text):
        """The cost of the first diagnostics on the file's new text."""
        rest(self.server)
        self.has_published.clear()
        started, used = time.monotonic(), used_by(self.server)
        document = {"uri": file.resolve().as_uri(), "version": 0}
        if file in self.opened:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self._send("textDocument/didChange", change)
        else:
            self.opened.add(file)
            document |= {"languageId": "latex", "text": text}
            self._send("textDocument/didOpen", {"textDocument": document})
        self.has_published.wait()
        seconds = time.monotonic() - started
        return Cost(seconds, used_by(self.server) - used, self.server.memory_info().rss / 2**20)

    def close(self):
        self.server.stdin.close()
        self.server.wait()


def typical_and_worst(name, aim, costs):
    """An edit can change how the whole document uses a name, and so many other steps."""
    costs = sorted(costs)
    yield f"{name}: the median of {len(costs)}", aim, costs[len(costs) // 2]
    yield "The slowest of those", aim, costs[-1]


def saved_edits(main, root, folder):
    for file, text in edits(main, root):
        file.write_text(text, "utf-8")
        yield command(folder, "check", main, "--root", root)


def watched_edits(main, root):
    """From a save to the whole output. Each file gets its second edit here."""
    arguments = [sys.executable, "-P", "-m", "lemmata", "check", main, "--root", root, "--watch"]
    with psutil.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as watcher:
        watcher.stderr.readline()
        for file, text in edits(main, root):
            rest(watcher)
            started, used = time.monotonic(), used_by(watcher)
            file.write_text(text, "utf-8")
            watcher.stderr.readline()
            seconds, memory = time.monotonic() - started, held_by(watcher) / 2**20
            yield Cost(seconds, used_by(watcher) - used, memory)
        watcher.send_signal(signal.SIGINT)


def typed_edits(main, root):
    with closing(Editor()) as editor:
        editor.answer(main, main.read_text("utf-8"))
        for file, text in edits(main, root):
            editor.answer(file, file.read_text("utf-8"))
            yield editor.answer(file, text)


def rows(folder, options):
    """Each job, with the ratio to SymPy's that is aimed at."""
    yield "`lemmata check`, cold", 6, command(folder, "check", is_cold=True)
    yield "The same again", 1, command(folder, "check")
    report = ("report", "-o", folder / "report")
    yield "`lemmata report`, cold", 14, command(folder, *report, is_cold=True)
    if options.notes:
        root = shutil.copytree(options.notes[0], folder / "notes")
        check = ("check", main := root / options.notes[1], "--root", root)
        yield "The notes, cold", 10, command(folder, *check, is_cold=True)
        yield "The same, unchanged", 0.7, command(folder, *check)
        yield from typical_and_worst("One display edited", 0.7, saved_edits(main, root, folder))
        yield from typical_and_worst("An edit with `--watch`", 0.7, watched_edits(main, root))
        yield from typical_and_worst("An edit in an editor", None, typed_edits(main, root))
    for count in (500, 5000) if options.large else ():
        (path := folder / "steps.tex").write_text(document(count))
        yield f"{count:,} steps of LaTeX", None, command(folder, "check", path, is_cold=True)
        yield f"{count:,} steps, unchanged", None, command(folder, "check", path)
    for count in (1000, 10_000) if options.large else ():
        (path := folder / "claims.jsonl").write_text(claim_file(count))
        yield f"{count:,} claims", None, command(folder, "check", path, is_cold=True)
        yield f"{count:,} claims, unchanged", None, command(folder, "check", path)


def print_row(name, aim, cost, peer):
    ratio, aim = cost.seconds / peer.seconds, f"{aim}×" if aim else ""
    times = f"{cost.seconds:.1f} | {cost.processor_seconds:.1f} | {ratio:.1f}×"
    print(f"| {name} | {times} | {aim} | {cost.memory:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", nargs=2, metavar=("ROOT", "FILE"))
    parser.add_argument("--large", action="store_true", help="also time large made-up files")
    options = parser.parse_args()
    # An installed package has its bytecode, as SymPy has.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    home = Path(lemmata.__file__).parents[1]
    packages = [home / name for name in ("lemmata", "reports", "theory", "numerics")]
    measure("-m", "compileall", "-q", *packages)
    peer = sorted(measure("-c", PEER) for _ in range(3))[1]
    print("| Job | Seconds | Processor seconds | × SymPy | Aim | MiB |\n|---|---|---|---|---|---|")
    print_row("SymPy's job", None, peer, peer)
    with tempfile.TemporaryDirectory() as folder:
        for row in rows(Path(folder), options):
            print_row(*row, peer)


if __name__ == "__main__":
    main()
