"""Which macros of a class or package are run.

Only part of TeX is followed, so a macro that works TeX's machinery would be run wrongly. It is
passed over instead: its name keeps the meaning that LaTeX gave it, and its arguments are read.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from theory.documents.source.displays import (
    DISPLAY_COMMANDS,
    DISPLAY_ENDS,
    DISPLAY_FENCES,
    SECTIONS,
)
from theory.documents.source.macros import Macro
from theory.documents.source.meanings import Meaning, Meanings, Native, options_of
from theory.documents.source.reader import text_of
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.tokens import BLANK, Kind, Tokens
from theory.documents.syntax.vocabulary import commands

# No class or package changes these.
FIXED = DISPLAY_COMMANDS | DISPLAY_ENDS | words.REFERENCES | {*SECTIONS[1:], "{", "}", "$"}
FIXED |= commands(
    "begin end document enddocument input include def let newcommand renewcommand relax par item "
    r"label tag \ left right text footnote caption intertext qopname DeclareMathOperator"
)
# The reader of formulas knows these.
VOCABULARY = frozenset[str]().union(
    *(words.KNOWN, words.SPELLINGS, words.SIZES, words.SPACES, words.SWITCHES, words.GAPS),
    *(words.UPRIGHT, words.TEXTS, words.SILENT, words.TRANSPARENT, words.BRACED, words.DROPPED),
    words.KERNS,
    commands("overset underset color textcolor over choose"),
)
_MACHINERY = commands(
    "afterassignment aftergroup catcode lccode uccode mathcode futurelet lowercase uppercase "
    "setbox box copy unhbox unvbox vbox vtop halign ialign ooalign insert write read toks everypar "
    "everymath everydisplay mathchar mathaccent mathaccentV delimiter radical meaning scantokens "
    "trivlist list ExplSyntaxOn"
)
_DEFINERS = commands("def gdef edef xdef let newcommand renewcommand providecommand advance")
_INPUTS = commands("input include subfile import subimport")
_COUNTING = commands("setcounter addtocounter stepcounter refstepcounter")
_NAME = re.compile(r"\{([^{}]*)\}")
_MOST_HELPERS = 150


@dataclass(frozen=True)
class StyleNames:
    used: frozenset[str]
    defined: frozenset[str]
    defines: bool  # also a name that it works out


def mentions_in(tokens: Tokens) -> StyleNames:
    """An environment counts as the commands that begin and end it."""
    seen = [token for token in tokens if token.kind not in BLANK]
    used, defined = set[str](), set[str]()
    for i, token in enumerate(seen):
        before = [t.text for t in seen[max(i - 2, 0) : i] if t.text not in ("{", "*")]
        if token.text in (r"\begin", r"\end"):
            if name := _NAME.match(text_of(seen[i + 1 : i + 7])):
                used.add(("\\" if token.text == r"\begin" else r"\end") + name[1])
        elif token.text in _COUNTING and (name := _NAME.match(text_of(seen[i + 1 : i + 7]))):
            defined.add(rf"\c@{name[1]}")
        elif token.text == "$" and before[-1:] == ["$"]:
            used.add(r"\[")
        elif token.kind is Kind.COMMAND and before and before[-1] in _DEFINERS:
            defined.add(token.text)
        elif token.kind is Kind.COMMAND:
            is_saved = before[:1] == [r"\let"] and token.text in DISPLAY_FENCES
            used.update([] if is_saved else [token.text])
    return StyleNames(frozenset(used), frozenset(defined), not used.isdisjoint(_DEFINERS))


@lru_cache(maxsize=4096)
def mentions_of(macro: Macro) -> StyleNames:
    defaults = (token for p in macro.parameters for default in p.defaults for token in default)
    return mentions_in([*macro.body, *defaults])


def is_test(name: str) -> bool:
    """By its name alone."""
    return name.startswith((r"\if", r"\If", r"\@if")) and name not in (r"\iff", r"\If")


class MacroReach:
    """What some tokens may come to, through the macros that they call."""

    def __init__(self, meanings: Meanings, built_in: Mapping[str, Meaning]) -> None:
        self._meanings, self._built_in = meanings, built_in

    def _walk(self, start: StyleNames) -> Iterator[StyleNames | str]:
        """The macros, and the names of the commands that are none."""
        waiting, seen = [start], set[str]()
        while waiting and len(seen) <= _MOST_HELPERS:
            yield (mentions := waiting.pop())
            for name in sorted(mentions.used - seen):
                seen.add(name)
                for option in options_of(self._meanings[name]):
                    if isinstance(option, Native):
                        yield option.text
                    elif isinstance(option, Macro) and option is not self._built_in.get(name):
                        if option.style is not None and self.is_latex(name):
                            yield name
                        else:
                            waiting.append(mentions_of(option))

    def is_latex(self, name: str) -> bool:
        """Whatever a style makes of it, it has a meaning to fall back on."""
        return name in VOCABULARY or name in DISPLAY_FENCES or name in self._built_in

    def has_display(self, start: StyleNames) -> bool:
        return any(found in DISPLAY_FENCES for found in self._walk(start))

    def may_hide(self, meaning: Meaning) -> bool:
        """Whether what follows it may not be printed."""
        if isinstance(meaning, Macro):
            reached = self._walk(mentions_of(meaning))
            return meaning.drops_an_argument or any(found in _HIDERS for found in reached)
        return isinstance(meaning, Native) and meaning.text in _HIDERS

    def defined_by(self, macro: Macro) -> set[str]:
        reached = self._walk(mentions_of(macro))
        return {
            name for found in reached if isinstance(found, StyleNames) for name in found.defined
        }

    def names_in(self, macro: Macro) -> set[str]:
        """All that it may use or define."""
        reached = (own for own in self._walk(mentions_of(macro)) if isinstance(own, StyleNames))
        return {name for own in reached for name in (*own.used, *own.defined)}

    def is_understood(self, name: str, macro: Macro) -> bool:
        own = mentions_of(macro)
        if name == r"\[" and macro.style and not _is_a_bracket(macro):
            return False
        if _must_run(macro, own) and name not in DISPLAY_FENCES:
            return True
        defined, internals, others, has_helpers = set[str](), set[str](), False, False
        for found in self._walk(own):
            if isinstance(found, StyleNames):
                defined |= found.defined
                has_helpers |= any("@" in used for used in found.used)
                is_excused = found is not own and _shows_a_display(found)
            elif found in _MACHINERY:
                return False
            elif found not in self._built_in and found not in VOCABULARY:
                if is_test(found) and not macro.parameters:
                    return False  # its doubt could outlast the macro
                others = True
                internals.update([found] if "@" in found and not is_excused else [])
        return internals <= defined and not (name in VOCABULARY and others and has_helpers)


_HIDERS = commands("comment iffalse setbox @gobble")


def _shows_a_display(mentions: StyleNames) -> bool:
    return not mentions.used.isdisjoint(DISPLAY_FENCES) and mentions.used.isdisjoint(_MACHINERY)


def _is_a_bracket(macro: Macro) -> bool:
    """Some authors write \\[ for \\left[."""
    has_bracket = re.search(r"(?<!\\)\[|\\(l+brack(et)?|langle)\b", text_of(macro.body))
    opens_a_formula = any(t.text == "$" or t.text in DISPLAY_FENCES for t in macro.body)
    return has_bracket is not None and not opens_a_formula


def _must_run(macro: Macro, own: StyleNames) -> bool:
    """To pass over it would lose a display or a file."""
    return _shows_a_display(own) or (bool(macro.parameters) and not own.used.isdisjoint(_INPUTS))
