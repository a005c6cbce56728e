"""What a name depends on without showing it: by a definition, an equation or a bound."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import permutations

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.binders import bound_letters
from theory.documents.syntax.brackets import outermost, partners, split, texts
from theory.documents.syntax.chains import is_range
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.natures import Said
from theory.documents.syntax.syntax import is_capital, letters_in, root_letter
from theory.documents.syntax.tokens import Kind, Tokens

_MEANS = frozenset({*words.EXPECTATIONS, *words.VARIANCES, *words.PROBABILITIES})
_FIELDS = frozenset(rf"\mathbb{{{letter}}}" for letter in "NZQRC")
_DRAWS = frozenset({r"\sim", r"\gets", r"\leftarrow", r"\in"})
_GIVING = frozenset({"=", *words.DEFINING, *words.INEXACT, r"\equiv", r"\gets", r"\leftarrow"})
_GIVING |= {r"\sim"}
_GIVING -= {r"\ll", r"\gg", r"\lesssim", r"\gtrsim", r"\lessapprox", r"\gtrapprox"}
_SYMBOLS = (Kind.LETTER, Kind.WORD)


def subscript_at(tokens: Tokens, place: int) -> Tokens:
    if texts(tokens[place + 1 : place + 2]) != ["_"]:
        return ()
    rest = tokens[place + 2 :]
    return rest[1 : partners(rest).get(0, 1)] if texts(rest[:1]) == ["{"] else rest[:1]


def _family_at(tokens: Tokens, place: int) -> str:
    return tokens[place].text + "_" * (texts(tokens[place + 1 : place + 2]) == ["_"])


def binds(tokens: Tokens, place: int) -> set[str]:
    """The letters that an operator or a differential here binds."""
    text, below = tokens[place].text, subscript_at(tokens, place)
    if text in ("d", r"\mathrm{d}") and r"\int" in texts(tokens[:place]):
        return set(texts(tokens[place + 1 : place + 2]))
    if text in words.BINDERS - {r"\int"} or (text in _MEANS and _DRAWS & {*texts(below)}):
        sides = split(below, words.ALL_RELATIONS)
        return bound_letters(sides[len(sides) == 3] if len(sides) > 1 else below)
    return set()


def bound_in(tokens: Tokens) -> set[str]:
    return {letter for i in range(len(tokens)) for letter in binds(tokens, i)}


def free_families(tokens: Tokens) -> set[str]:
    """Of the names that its value depends on."""
    bound = {x for i, t in enumerate(tokens) if "d" in t.text for x in binds(tokens, i)}
    found, is_averaged = set[str](), False
    is_conditional = not {r"\mid", "|"}.isdisjoint(texts(tokens))
    for i, token in enumerate(tokens):
        if token.text in words.BINDERS or token.text in _MEANS:
            bound |= binds(tokens, i)
            is_averaged |= token.text in _MEANS and not is_conditional
        elif token.kind is Kind.TEXT:
            found |= letters_in([token]) - bound
        elif token.text in _FIELDS:
            continue
        elif token.kind in _SYMBOLS and (family := _family_at(tokens, i)) not in bound:
            found |= set() if is_averaged and is_capital(family) else {family}
    return found


def lone_name(side: Tokens) -> tuple[str, set[str]] | None:
    """Its family, and the letters of its scripts and arguments, if a side is a name or a call."""
    if not side or side[0].kind not in _SYMBOLS or side[0].text in _MEANS:
        return None
    rest = "".join(side[i].text for i in outermost(side) if i)
    power = next((side[i + 1 : i + 3] for i in outermost(side) if side[i].text == "^"), ())
    if rest.strip("_^'") not in ("", "(") or (
        power and {"*", r"\star", "("}.isdisjoint(texts(power))
    ):
        return None
    return _family_at(side, 0), free_families(side[1:])


def equated(formula: Tokens) -> tuple[str, set[str]] | None:
    """The name that an equation gives a value, and the families in that value."""
    left, *others = split(formula, words.ALL_RELATIONS)
    sign = formula[len(left)].text if others else ""
    if sign not in _GIVING:
        return None
    subject, body = (others[0], left) if sign == "=:" else (left, others[0])
    name = lone_name(subject)
    return name and (name[0], free_families(body) - name[1] - {name[0]})


class Dependence:
    def __init__(
        self,
        definitions: Iterable[Definition],
        hypotheses: Iterable[Tokens],
        said: Mapping[str, Said] | None,
        constants: Collection[str],
    ) -> None:
        """Where no text surrounds a claim, its names are free but for its equations."""
        self._equated: dict[str, set[str]] = defaultdict(set)
        for definition in definitions:
            subject = definition.subject.tokens
            own = free_families(definition.body) - free_families(subject)
            self._equated[_family_at(subject, 0)] |= own
        self._follows = defaultdict(set, {x: {*own.depends_on} for x, own in (said or {}).items()})
        for hypothesis in hypotheses:
            self._note(hypothesis, with_bounds=said is not None)
        for family, others in self._equated.items():
            self._follows[family] |= others
        for constant in constants:
            self._follows.pop(constant, None)

    def _note(self, hypothesis: Tokens, *, with_bounds: bool) -> None:
        sides = split(hypothesis, words.ALL_RELATIONS)
        signs = {hypothesis[i].text for i in outermost(hypothesis)} & words.ALL_RELATIONS
        is_listed = r"\dots" in texts(hypothesis)
        is_choice = signs == {r"\in"} and texts(sides[1][:1]) == [r"\{"]
        names = [lone_name(side) for side in sides]
        pairs = permutations(range(len(sides)), 2)
        subjects = [(name, sides[i], sides[k]) for i, k in pairs if (name := names[i]) is not None]
        if (signs <= {"=", ":="} or is_choice) and not is_listed:
            for (family, indices), _, other in subjects:
                self._equated[family] |= free_families(other) - indices
            if not any(names):
                families = free_families(hypothesis)
                for family in (family for family in families if not family.endswith("_")):
                    self._equated[family] |= families
        elif with_bounds:
            # A range is about its first name, or about those in its middle.
            middle = sides[1:-1] or sides[:1]
            for (family, indices), own, other in subjects:
                if not is_range(hypothesis) or any(own is side for side in middle):
                    self._follows[family] |= _standing(other) - indices
            # So is η√t <= 1 a bound on η.
            for side, name in zip(sides, names, strict=True):
                for family in () if name else _standing(side) & words.GREEK:
                    self._follows[family] |= _standing(hypothesis) & {*"ijkt"}

    def behind(self, tokens: Tokens, bound: Collection[str] = ()) -> set[str]:
        """The letters that the names among the tokens depend on, other than their own indices."""
        found = set[str]()
        for i, token in enumerate(tokens):
            if token.kind in _SYMBOLS and (family := _family_at(tokens, i)) not in bound:
                if self._follows.get(family):
                    found |= _reached(self._follows, family) - letters_in(subscript_at(tokens, i))
        return found

    def followed_by(self, family: str) -> set[str]:
        return _reached(self._follows, family)

    def sources(self, variable: str) -> set[str]:
        """The letters that must vary if the variable does."""
        return _reached(self._equated, variable)


def _standing(side: Tokens) -> set[str]:
    """The plain letters that are in no subscript and are no function's argument."""
    skipped = {id(t) for i in range(len(side)) for t in subscript_at(side, i)}
    for i, j in partners(side).items():
        is_applied = i and side[i].text == "(" and side[i - 1].kind in _SYMBOLS
        if is_applied or side[i].text in (r"\lVert", "["):
            skipped |= set(map(id, side[i:j]))
    is_norm = r"\|" in texts(side)
    return (
        set() if is_norm else free_families(side) & {t.text for t in side if id(t) not in skipped}
    )


def _reached(edges: Mapping[str, set[str]], start: str) -> set[str]:
    seen, waiting = set[str](), list(edges.get(start, ()))
    while waiting:
        if (family := waiting.pop()) not in seen:
            seen.add(family)
            waiting += edges.get(family, ())
    # The mark stays, since what depends on x_0 does not depend on x.
    return {
        root_letter(f[:-1]) + "_" if f.endswith("_") else root_letter(f) for f in seen - {start}
    }


def disguised(tokens: Tokens) -> set[str]:
    """The letters under an accent or in a word, where no value can be put for them."""
    is_applied = [text == "(" for text in texts(tokens[1:])]
    hiding = (
        token
        for token, is_head in zip(tokens, [*is_applied, False], strict=False)
        if token.kind is Kind.TEXT
        or (token.kind is Kind.WORD and not is_head)
        or (token.kind is Kind.LETTER and "{" in token.text)
    )
    return set(letters_in(list(hiding)))
