"""A `.jsonl` target: one claim a line."""

import json
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from numerics.terms.errors import InputError
from theory.claims.claim import Claim, Unread
from theory.claims.readers.text_files import read_text
from theory.documents.model import Step
from theory.documents.single import latex_claim

MOST_CLAIMS = 50_000
_SHOWN = 200  # characters of a line that is no claim
_TEXTS = ("id", "show", "syntax", "preamble", "title", "place", "cited", "accept")
_LISTS = ("given", "integers", "uses", "repairs")
_ESSENTIAL = ("id", "show", "given", "integers", "sorts", "uses")
# Other keys are the user's own, but one meant as a hypothesis must not be dropped in silence.
_MISNOMERS = dict.fromkeys(
    ("assume", "assumes", "assumptions", "hypotheses", "if", "where"), "given"
)
_MISNOMERS |= {"ints": "integers", "int": "integers"}


def read_jsonl(path: Path) -> list[Claim | Step | Unread]:
    lines = {n: line for n, line in enumerate(read_text(path).split("\n"), 1) if line.strip()}
    if len(lines) > MOST_CLAIMS:
        raise InputError(f"{path} has more than {MOST_CLAIMS} claims, the limit")
    return [_claim(line, str(path), number) for number, line in lines.items()]


def _claim(line: str, file: str, number: int) -> Claim | Step | Unread:
    fields: dict[str, Any] = {}
    try:
        fields = _fields(line)
        _check(fields)
        known = {key: fields[key] for key in (*_TEXTS, *_LISTS, "sorts") if key in fields}
        if known.pop("syntax", "plain") == "latex":
            return latex_claim(**known, file=file, line=number)
        known.pop("preamble", None)
        return Claim(**known, file=file, line=number)
    except InputError as error:
        label, text = fields.get("id"), fields.get("show")
        return Unread(
            label if isinstance(label, str) and label.strip() else f"line {number}",
            text if isinstance(text, str) else line.strip()[:_SHOWN],
            str(error),
            file=file,
            line=number,
        )


def _fields(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON: {error.msg} at column {error.colno}") from None
    except (RecursionError, ValueError) as error:
        raise InputError(str(error)) from None
    if not isinstance(fields, dict):
        raise InputError('each line must be one object, such as {"id": "a", "show": "x**2 >= 0"}')
    return {key: value for key, value in fields.items() if value is not None}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f'the key "{key}" appears twice')
        fields[key] = value
    return fields


def _check(fields: dict[str, Any]) -> None:
    for key, value in fields.items():
        if key in _TEXTS:
            if not isinstance(value, str):
                raise InputError(f'"{key}" must be a string')
        elif key in _LISTS:
            items = value if isinstance(value, list) else [value]
            if not all(isinstance(item, str) for item in items):
                raise InputError(f'"{key}" must be a list of strings')
        elif key != "sorts":
            plain = key.strip().lower()
            meant = get_close_matches(plain, _ESSENTIAL, 1, 0.75)
            if meant or plain in _MISNOMERS:
                raise InputError(
                    f'"{key}" is not a key; write "{_MISNOMERS.get(plain) or meant[0]}"'
                )
    for key in ("id", "show"):
        if key not in fields:
            raise InputError(f'the claim has no "{key}"')
    if fields.get("syntax", "plain") not in ("plain", "latex"):
        raise InputError(f'the syntax is "plain" or "latex", not "{fields["syntax"]}"')
    if fields.get("syntax") == "latex" and "sorts" in fields:
        raise InputError('"sorts" needs the plain syntax')
