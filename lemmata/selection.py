"""Some of a paper's claims, by id or by place, with what they rest on."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path

from numerics.terms.errors import InputError
from theory.claims.claim import Claim
from theory.claims.graph import with_foundations
from theory.claims.wording import abridged
from theory.documents.model import Step
from theory.papers.model import Paper
from theory.running.checking import Checkable, needed_for

_MOST_OFFERED = 5


def matching(pattern: str, entries: Sequence[Checkable]) -> list[Checkable]:
    """The first that names any: FILE:LINE, an id, a family or glob of ids, a heading, a file."""
    heading = _folded(pattern)
    tests: tuple[Callable[[Checkable], bool], ...] = (
        lambda entry: entry.id == pattern or _stands_at(entry, pattern),
        lambda entry: any(fnmatchcase(entry.id, pattern + rest) for rest in ("", "[.#]*")),
        lambda entry: heading in map(_folded, _headings(entry)),
        lambda entry: entry.file is not None and _is_file(entry.file, pattern),
    )
    found = ([entry for entry in entries if test(entry)] for test in tests if heading)
    return next(filter(None, found), [])


def _headings(entry: Checkable) -> list[str]:
    """Of a document's step, also its theorem and its equation, by their printed numbers."""
    headings = getattr(entry, "place", "").split(",")
    if isinstance(entry, Step):
        headings += [entry.theorem.rpartition(" (")[0], entry.equation_number]
    return headings


def _folded(text: str) -> str:
    return " ".join(text.lower().split())


def _stands_at(entry: Checkable, place: str) -> bool:
    """On the line of its sign, on another that it spans, or where its display opens."""
    match = re.fullmatch(r"(.+?):([0-9]{1,9})(:[0-9]+)?", place)
    if match is None or entry.file is None or not _is_file(entry.file, match[1]):
        return False
    return int(match[2]) in _lines(entry)


def _is_file(file: str, asked: str) -> bool:
    whole, parts = Path(file).resolve(), Path(asked).parts
    return whole == Path(asked).resolve() or whole.parts[-len(parts) :] == parts


def _lines(entry: Checkable) -> set[int]:
    lines = set() if entry.line is None else {entry.line}
    if isinstance(entry, Step):
        if entry.excerpt:  # a chain's earlier row holds its left side, and is another step's
            lines |= {line for line, *_ in entry.excerpt.lines if line >= (entry.line or 0)}
        if opening := re.fullmatch(rf"{re.escape(entry.file or '')}:(\d+)(:\d+)?", entry.display):
            lines.add(int(opening[1]))
    return lines


def file_beyond(pattern: str, papers: Sequence[Paper]) -> str | None:
    """The file of FILE:LINE, if these papers have nothing from it. Never one that would be run."""
    file, colon, _ = pattern.partition(":")
    if not colon or file.lower().endswith(".py") or not os.path.isfile(file):
        return None
    known = {entry.file for paper in papers for entry in paper.entries if entry.file}
    return None if any(_is_file(path, file) for path in known) else file


def no_match(pattern: str, entries: Sequence[Checkable]) -> InputError:
    file, _, line = pattern.rpartition(":")
    in_file = [e for e in entries if file and e.file and e.line and _is_file(e.file, file)]
    if in_file and re.fullmatch("[0-9]{1,9}", line):
        nearest = sorted(in_file, key=lambda entry: abs((entry.line or 0) - int(line)))[:2]
        near = [entry.id for entry in nearest]
    else:
        ids = [entry.id for entry in entries]
        families = [id.partition(".")[0] for id in ids if "." in id and ":" not in id]
        near = get_close_matches(pattern[:200], dict.fromkeys([*ids, *families]), 3)
    offer = f"; did you mean {_either(near)}?" if near else ""
    return InputError(f"no claim matches {pattern}{offer}")


def _either(ids: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(ids[:-1]), ids[-1])))


def the_one(pattern: str, papers: Sequence[Paper]) -> tuple[Paper, Checkable]:
    found = [(paper, entry) for paper in papers for entry in matching(pattern, paper.entries)]
    if not found:
        raise no_match(pattern, [entry for paper in papers for entry in paper.entries])
    exact = [pair for pair in found if pair[1].id == pattern]
    if len(exact or found) > 1:
        ids = [entry.id for _, entry in found]
        listed = ", ".join(abridged(ids, _MOST_OFFERED))
        raise InputError(
            f"{pattern} matches {len(ids)} claims ({listed}); name one, or use `check --only`"
        )
    return (exact or found)[0]


def restricted(paper: Paper, chosen: Iterable[Checkable]) -> Paper:
    return replace(paper, entries=needed_for((entry.id for entry in chosen), paper.entries))


def with_companions(asked: Sequence[Checkable]) -> list[Checkable]:
    """After these, what they use from the papers that they were taken from."""
    homes = {id(e.companions): e.companions for e in asked if isinstance(e, Claim)}
    asked_ids = {entry.id for entry in asked}
    others: dict[str, Checkable] = {}
    for home in homes.values():
        users = [e for e in asked if isinstance(e, Claim) and e.companions is home]
        rest = [e for e in home if isinstance(e, Checkable) and e.id not in asked_ids]
        for entry in with_foundations(rest, (used for user in users for used in user.uses)):
            if others.setdefault(entry.id, entry) is not entry:
                raise InputError(f"two papers each have a claim {entry.id!r}; check them apart")
    return [*asked, *others.values()]


def only(patterns: Sequence[str], papers: Sequence[Paper]) -> list[Paper]:
    """An input that was lost stays, since it may have held what is asked for."""
    everything = [entry for paper in papers for entry in paper.entries]
    chosen = set[int]()
    for pattern in patterns:
        if not (found := matching(pattern, everything)):
            raise no_match(pattern, everything)
        chosen.update(map(id, found))
    chosen.update(id(e) for e in everything if isinstance(e, Step) and e.is_lost_input)
    return [restricted(p, (entry for entry in p.entries if id(entry) in chosen)) for p in papers]
