"""A file gives the same steps, with the same context, however it was saved or typed."""

import json
import re
import unicodedata

import pytest

import lemmata
from theory.documents.model import Step

BODY = r"""
Let $x ≠ 0$ and $γ - 1 > 0$, and let $A$ be a matrix. We don't have $y - 1 \ge 2 x + 3 z$.
By Hölder's inequality, for a non-negative number $t$, if $n ∉ \{0, 1\}$, then
$$ \frac{t - 1}{x} \le f'(x) - n \quad \text{for all } t ≠ 1 . \label{eq:hölder} $$

Now suppose that $z > 0$. It isn't true that
$$ z - x = γ \ z \cdot 2 . $$

COMMENT(given w ≠ 1, v - 2 > 0)
COMMENT(using eq:hölder)
Hence, with Ω fixed,
$$ w - v ≠ Ω - \sin x \qquad \text{(by Bézout's lemma)} $$
"""
CLAIMS = [
    {"id": "a", "show": "γ - 1 ≠ γ", "given": ["γ - 2 > 0"]},
    {"id": "b", "show": "é - Ω < é", "given": ["Ω > 0"], "integers": ["é"]},
    {"id": "c", "syntax": "latex", "show": r"f'(x) - 1 ≠ \sin x", "given": ["x - 1 ≠ 0"]},
]
FILES = {
    ".tex": re.sub(r"COMMENT\((.*)\)", r"% lemmata: \1", BODY),
    ".md": re.sub(r"COMMENT\((.*)\)", r"<!-- lemmata: \1 -->", BODY),
    ".jsonl": "".join(json.dumps(claim, ensure_ascii=False) + "\n" for claim in CLAIMS),
}


def inside(old, new):
    """In a line of JSON, only within its strings."""

    def changed(text):
        if not text.startswith("{"):
            return text.replace(old, new)
        escaped = json.dumps(new, ensure_ascii=False)[1:-1]
        return re.sub(r'"[^"]*"', lambda string: string[0].replace(old, escaped), text)

    return changed


SAVINGS = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "a space at each end of a line": lambda text: text.replace("\n", " \n"),
    "tabs": inside(" ", "\t"),
    "two spaces": inside(" ", "  "),
    "no-break spaces": inside(" ", "\u00a0"),
    "narrow spaces": inside(" ", "\u202f"),
    "zero-width spaces": inside(" - ", " \u200b-\u2060 "),
    "soft hyphens": inside("matrix", "ma\u00adtrix"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "ohm sign": inside("Ω", "\u2126"),
    "minus": inside(" - ", " − "),
    "en dash": inside(" - ", " – "),
    "no-break hyphens": lambda text: inside(" - ", " \u2011 ")(text).replace("non-", "non\u2011"),
    "apostrophes": inside("'", "’"),
}


def meaning(folder, suffix, text):
    (path := folder / f"a{suffix}").write_bytes(text.encode())
    found = []
    for entry in lemmata.load(path, cache=False).entries:
        if isinstance(entry, lemmata.Claim):
            found.append((entry.line, entry.statement))
        else:
            assert isinstance(entry, Step) and entry.verdict in (None, "skipped"), entry
            if entry.draft is not None:
                found.append((entry.line, entry.caveat, entry.draft.narrowed().fingerprint()))
    return found


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("suffix", FILES)
def test_the_same_steps(suffix, saving, tmp_path):
    usual = meaning(tmp_path, suffix, FILES[suffix])
    assert len(usual) == 3
    assert meaning(tmp_path, suffix, SAVINGS[saving](FILES[suffix])) == usual


@pytest.mark.parametrize("typed", ["NFC", "NFD"])
@pytest.mark.parametrize("saved", ["NFC", "NFD"])
def test_an_input_is_found_in_either_normal_form(typed, saved, tmp_path):
    (tmp_path / unicodedata.normalize(saved, "é.tex")).write_bytes("\ufeff\\[ 1 < 2 \\]".encode())
    assert len(meaning(tmp_path, ".tex", unicodedata.normalize(typed, r"\input{é}"))) == 1
