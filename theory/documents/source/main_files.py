"""The main files in a folder. A chapter alone would lack the preamble's macros and comments."""

import re
from dataclasses import dataclass
from os.path import normpath
from pathlib import Path

from numerics.terms.errors import InputError
from theory.documents.source.files import LARGEST_SOURCE, is_hidden, is_style

_OWN_REPORT = b"% Written by lemmata."
_COMMENT = re.compile(rb"(?<!\\)%[^\r\n]*")
_INPUT = re.compile(
    rb"\\(?:input|include|subfile|includestandalone|InputIfFileExists)\b\s*(?:\[[^\]\n]*\])?"
    rb"\{?\s*([^{}\s\\]+(?: [^{}\s\\]+)*(?=\s*\})|[^{}\s\\]+)"
    rb"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}]*)\}\s*\{([^{}]*)\}"
)


@dataclass(frozen=True)
class _File:
    has_class: bool
    is_subfile: bool
    has_end: bool
    inputs: tuple[str, ...]
    is_report: bool


def _survey(path: Path) -> _File:
    with path.open("rb") as file:
        content = file.read(LARGEST_SOURCE)
    text = _COMMENT.sub(b"", content)
    named = (Path(*(part.decode("utf-8", "replace") for part in m)) for m in _INPUT.findall(text))
    return _File(
        re.search(rb"\\document(class|style)\b", text) is not None,
        re.search(rb"\\documentclass[^{}]{0,500}\{subfiles\}", text) is not None,
        re.search(rb"\\end\s*\{document\}", text) is not None,
        tuple(map(str, named)),
        content.lstrip().startswith(_OWN_REPORT),
    )


def documents_in(folder: Path) -> list[Path]:
    """Those that no other inputs, and that hold a whole document with what they input."""
    paths = (p for p in sorted(folder.rglob("*.tex")) if not is_hidden(p.relative_to(folder)))
    surveyed = {Path(normpath(path)): _survey(path) for path in paths if path.is_file()}
    files = {path: file for path, file in surveyed.items() if not file.is_report}
    if not files:
        but = ", other than lemmata's own reports" if surveyed else ""
        raise InputError(f"there is no .tex file in {folder}{but}")
    parts = {path: _parts_of(path, files) for path in files}
    has_class = (path for path in files if any(files[part].has_class for part in parts[path]))
    opened = [path for path in has_class if not files[path].is_subfile]
    whole = [path for path in opened if any(files[part].has_end for part in parts[path])]
    chosen = whole or [path for path in files if not is_style(path.name)]
    inputs = {part for path in chosen for part in parts[path] - {path}}
    return [path for path in chosen if path not in inputs] or chosen or list(files)


def _parts_of(main: Path, files: dict[Path, _File]) -> set[Path]:
    """It, and the files that it inputs by name."""
    found, waiting = {main}, [main]
    while waiting:
        path = waiting.pop()
        for name in files[path].inputs:
            places = (f / n for f in (main.parent, path.parent) for n in (f"{name}.tex", name))
            part = next((p for place in places if (p := Path(normpath(place))) in files), None)
            if part is not None and part not in found:
                found.add(part)
                waiting.append(part)
    return found
