"""Running text as sentences, in which each inline formula is one mark."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from theory.documents.syntax.tokens import Tokens

FORMULA, DISPLAY = "§", "¶"
_NEAR, _LONGEST_GAP = 8, 120  # formulas, and characters between two, that a phrase may span
TIE = "\u2060"  # before a space at which a sentence seldom ends, as TeX's ~ is
_AFTER_A_STOP = re.compile(rf"(?<=[.!?])[\s{TIE}]+")
_NEVER_LAST = re.compile(r"(\.[a-z]|resp|\bcf|\bvs)\.$")
_ABBREVIATED = re.compile(r"\b(Prop|Eq(ns?|s)?|Fig|Sec|Thm|Lem|Def|Cor|Alg|Ref|App|Ch|al)\.$", re.I)
_AN_OPENING = re.compile(  # words that go on no name or reference
    r"(The(n|re|se|refore)?|Th(is|at|us)|We|I[tnf]|So|Hence|Now|Next|For|Let|By|Since|As|To|But|"
    r"On|Our|An|When|Here|Note|Otherwise|However|Moreover|Suppose|Assume|[A-Z][a-z]+(ly|ing))\b"
)
_AN_ARTICLE = re.compile(r"A [a-z]")
_CAPITALISED = re.compile(r"\b[A-Z]\w*\.$")
_TIED = re.compile(f" ?{TIE}[ {TIE}]*")


@dataclass(frozen=True)
class Reference:
    label: str


@dataclass(frozen=True)
class Sentence:
    gaps: list[str] = field(default_factory=lambda: [""])  # the words around its formulas
    formulas: list[Tokens] = field(default_factory=list)
    references: list[str] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return FORMULA.join(self.gaps).strip()

    @cached_property
    def lowered(self) -> str:
        return self.text.lower()

    def says(self, cue: re.Pattern[str]) -> bool:
        """In lower case. Each of its formulas may ask, however long it is."""
        return _is_in(cue, self.lowered)

    def around(self, place: int) -> tuple[Sentence, int]:
        """As much of it as a phrase in that gap may span, and the place of the gap there."""
        start, stop = max(0, place - _NEAR), place + _NEAR
        return Sentence(self.gaps[start : stop + 1], self.formulas[start:stop]), place - start

    def before(self, place: int) -> str:
        gaps = self.gaps[max(0, place - _NEAR) : place + 1]
        return FORMULA.join([gap[-_LONGEST_GAP:] for gap in gaps])

    def after(self, place: int) -> str:
        return FORMULA.join(gap[:_LONGEST_GAP] for gap in self.gaps[place + 1 : place + 1 + _NEAR])


@lru_cache(64)
def _is_in(cue: re.Pattern[str], text: str) -> bool:
    return cue.search(text) is not None


def _ends_a_sentence(gap: re.Match[str]) -> bool:
    before = gap.string[max(0, gap.start() - 16) : gap.start()]
    after = gap.string[gap.end() : gap.end() + 16]
    if _NEVER_LAST.search(before) or "a" <= after[:1] <= "z":
        return False
    if _AN_ARTICLE.match(after) and not _CAPITALISED.search(before):  # unlike "App. A gives"
        return not (gap[0].startswith(TIE) and _ABBREVIATED.search(before))
    if gap[0].startswith(TIE):
        return _AN_OPENING.match(after) is not None
    if not _ABBREVIATED.search(before):
        return True
    return after[:1].isupper() and (after[1:2].islower() or before.endswith("al."))


def _parted(text: str) -> Iterator[str]:
    start = 0
    for gap in filter(_ends_a_sentence, _AFTER_A_STOP.finditer(text)):
        yield text[start : gap.start()]
        start = gap.end()
    yield text[start:]


def sentences_in(parts: Iterable[str | Reference | Tokens]) -> Iterator[Sentence]:
    """Of words, references and formulas in turn."""
    sentence = Sentence()
    for part in parts:
        if isinstance(part, Reference):
            sentence.references.append(part.label)
            continue
        if not isinstance(part, str):
            sentence.formulas.append(part)
            sentence.gaps.append("")
            continue
        pieces = _parted(part.replace(FORMULA, " ").replace(DISPLAY, " "))
        first, *others = (_TIED.sub(" ", piece) for piece in pieces)
        sentence.gaps[-1] += first
        for start in others:
            yield sentence
            sentence = Sentence([start])
    if sentence.text or sentence.references:
        yield sentence
