"""How much of a real source is decided, how two builds differ, and how many slips are caught."""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

FLAGS = ("refuted", "undefined", "vacuous", "suspect")
# Slips of the pen, as changes of the source. They share nothing with lemmata's corrections.
SLIPS = (
    (r"(?<=[\w})] )\+(?= )", "-"),
    (r"(?<=[\w})] )-(?= )", "+"),
    (r"\^2(?!\d)|\^\{2\}", ""),
    (r"(?<![\w^_.{])2(?= ?[\\a-zA-Z(])", ""),
    (r"(?<=\}\{)2(?!\d)", "4"),
    (r"(?<=[a-z])\+1(?=\})", ""),
    (r"\^\{-1\}", ""),
)
APART = 12  # lines between two slips


def checked(command, root, files):
    started = time.monotonic()
    words = [*command, "check", *files, "--root", ".", "--json"]
    done = subprocess.run(words, cwd=root, capture_output=True)
    if not done.stdout:
        sys.exit(done.stderr.decode(errors="replace").strip() or "the checker printed nothing")
    return json.loads(done.stdout)["claims"], time.monotonic() - started


def place(result):
    return result.get("file"), result.get("line"), result.get("column")


def is_tested(result):
    return result["verdict"] == "undecided" and bool(result.get("tested"))


def print_shares(results, seconds):
    steps = [result for result in results if result["verdict"] != "skipped"]
    if not steps:
        sys.exit(f"there is no step to measure: all {len(results)} relations are skipped")
    shares = {
        "Read": sum(step["verdict"] != "unread" for step in steps),
        "Proved": sum(step["verdict"] == "proved" for step in steps),
        "Established": sum(step["standing"] == "established" for step in steps),
        "Proved or tested": sum(step["verdict"] == "proved" or is_tested(step) for step in steps),
    }
    cells = {"Steps": len(steps), "Skipped": len(results) - len(steps)}
    cells |= {name: f"{count / len(steps):.0%}" for name, count in shares.items()}
    cells |= {"Flags": sum(step["verdict"] in FLAGS for step in steps)}
    cells |= {
        name: f"{own:.1f}" for name, own in zip(("Seconds", "Unchanged"), seconds, strict=False)
    }
    print("|", " | ".join(cells), "|")
    print("|---" * len(cells) + "|")
    print("|", " | ".join(map(str, cells.values())), "|")
    for step in (step for step in steps if step["verdict"] in FLAGS):
        print("{}:{}:{}".format(*place(step)), step["verdict"], step["message"][:160])


def print_changes(before, after):
    """Each proof that is lost, and each flag that comes or goes."""
    earlier, counts = {place(result): result["verdict"] for result in before}, Counter()
    for result in after:
        old, new = earlier.get(place(result), "no step"), result["verdict"]
        if old != new:
            counts[f"{old} -> {new}"] += 1
            if old in ("proved", *FLAGS) or new in FLAGS:
                print("{}:{}:{}".format(*place(result)), old, "->", new)
    for change, count in counts.most_common():
        print(count, change)


def planted(root, results, count, generator):
    """One slip on the right of each of some equations. Gives their results before the change."""
    steps, chosen = [r for r in results if r["verdict"] not in ("skipped", "unread", *FLAGS)], []
    generator.shuffle(steps)
    for step in steps:
        path, line, column = place(step)
        if any(own["file"] == path and abs(own["line"] - line) < APART for own in chosen):
            continue
        lines = (root / path).read_text("utf-8").split("\n")
        start, rest = lines[line - 1][:column], lines[line - 1][column:]
        side = re.split(r"=|\\le|\\ge|[<>$%&]|\\(?:tag|text|label|quad)", rest)[0]
        slips = [(found, new) for old, new in SLIPS for found in re.finditer(old, side)]
        if start.endswith("=") and slips and len(chosen) < count:
            found, new = generator.choice(slips)
            lines[line - 1] = start + rest[: found.start()] + new + rest[found.end() :]
            (root / path).write_text("\n".join(lines), "utf-8")
            chosen.append(step)
    return chosen


def print_catches(chosen, before, after):
    """A slip breaks its own step and the next, and either may be flagged."""
    known = {place(result)[:2] for result in before if result["verdict"] in FLAGS}
    flags = {place(result)[:2] for result in after if result["verdict"] in FLAGS} - known
    counts = Counter()
    for step in chosen:
        near = {(step["file"], step["line"] + offset) for offset in range(4)}
        kind = "proved" if step["verdict"] == "proved" else "open"
        counts[kind] += 1
        counts[f"{kind}, caught"] += bool(near & flags)
        if not near & flags:
            print("missed {}:{}:{}".format(*place(step)), kind)
        flags -= near
    print(f"Of {len(chosen)} slips, by the step's verdict before:", dict(sorted(counts.items())))
    print("New flags elsewhere:", sorted(flags))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("files", nargs="+", help="main files, relative to the root")
    parser.add_argument("--against", metavar="COMMAND", help="another build to compare with")
    parser.add_argument("--plant", type=int, default=0, metavar="N", help="slips, in a copy")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--save", type=Path, metavar="FILE", help="for the results")
    options, command = parser.parse_args(), [sys.executable, "-m", "lemmata"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        (results, first), (_, again) = (checked(command, options.root, options.files) for _ in "ab")
        print_shares(results, (first, again))
        if options.save:
            options.save.write_text(json.dumps(results), "utf-8")
        if options.against:
            other = shlex.split(options.against)
            print_changes(checked(other, options.root, options.files)[0], results)
        if options.plant:
            copy = shutil.copytree(options.root, Path(folder, "copy"))
            chosen = planted(copy, results, options.plant, random.Random(options.seed))
            print_catches(chosen, results, checked(command, copy, options.files)[0])


if __name__ == "__main__":
    main()
