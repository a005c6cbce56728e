"""The laws that go without saying of standard notation, as facts for a step that uses it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from theory.documents.prose.templates import filled, with_a_property
from theory.documents.syntax.brackets import partners, signs_of, split, texts
from theory.documents.syntax.dependence import bound_in, subscript_at
from theory.documents.syntax.facts import Fact
from theory.documents.syntax.natures import NOTHING_SAID, Said, Topic
from theory.documents.syntax.survey import sketches
from theory.documents.syntax.syntax import Shape, is_capital, letters_in
from theory.documents.syntax.tokens import Kind, Token, Tokens, written

_PROJECTORS = re.compile(r"\\Pi|\\(mathrm|text)\{[pP]roj\}|\\mathcal\{P\}")
_EXTREME = re.compile(r"(\\(mathrm|text)\{|\\)?m(?P<end>in|ax)\}?")
_A_DUAL_NORM = re.compile(r"\\(\||rVert)(\^\{?2\}?)?_\{?(\*|\\star)")
_A_GRAM_MATRIX = re.compile(
    r"(?P<left>[A-Z])\^\{?\\top\}? ?(?P=left)|(?P<right>[A-Z])(?P=right)\^\{?\\top\}?"
)
_SEMIDEFINITE = re.compile(r"\\text\{ is (symmetric )?(positive|psd|spd)|\\succ(eq)? ?0$")
_PROXIMAL = re.compile(r"\\(mathrm|text)\{[pP]rox\}")
_KULLBACK_LEIBLER = re.compile(r"\\(mathrm|text)\{KL\}|D_\{?(\\(mathrm|text)\{KL\}|KL)\}?")
_OF_LAWS = re.compile(r"\\sum|\\int|\\mathbb\{E\}|\+")
_A_MATRIX = re.compile(r"(?<![\\A-Za-z])[A-Z]|\\(nabla|Sigma|Lambda|Gamma|Phi|Psi|Omega)|\\top")
_SMOOTHNESS = re.compile(
    r"\\\| ?\\nabla (?P<f>[fgF](_\w)?)\((?P<x>\w)\)-\\nabla (?P=f)\((?P<y>\w)\)\\\|(_2)?\\le ?"
    r"(L|\\beta)(_\w)?(\\cdot)?\\\| ?((?P=x)-(?P=y)|(?P=y)-(?P=x))\\\|(_2)?"
)
_IN_A_SPACE = re.compile(r"\\in\\mathbb\{R\}\^\w$")
_NAMING = (Kind.LETTER, Kind.WORD, Kind.TEXT)
_VARIABLES = "uvwabc"
_MOST_LAWS = 8


class _Call(NamedTuple):
    head: Tokens  # with its subscript
    script: Tokens
    inside: Tokens

    @property
    def spelling(self) -> str:
        return f"{self.head[0].text}_{{{written(self.script)}}}"


class Notions:
    """Those in a step and in its facts."""

    def __init__(self, step: Tokens, facts: Sequence[Fact], said: Mapping[str, Said]) -> None:
        self._step, self._facts, self._said = step, facts, said
        self._own_calls = list(_calls(step))
        self._calls = [*self._own_calls, *(x for fact in facts for x in _calls(fact.formula))]

    @property
    def functions(self) -> frozenset[str]:
        """The spellings after which a bracket holds an argument."""
        known = (
            x for x in self._calls if self._projects(x) or self._is_proximal(x) or _extreme_of(x)
        )
        return frozenset(x.spelling for x in known)

    def laws(self) -> list[Fact]:
        found = (
            *(law for x in self._calls if self._projects(x) for law in _of_a_projection(x)),
            *(law for x in self._own_calls for law in self._of_a_spectrum(x)),
            *(law for x in self._own_calls for law in self._of_a_metric(x)),
            *(law for fact in self._facts for law in self._of_a_subgradient(fact)),
            *(law for x in self._calls if self._is_proximal(x) for law in _of_a_proximal_map(x)),
            *(law for fact in self._facts for law in _of_a_smooth_function(fact)),
            *(law for x in self._own_calls for law in self._of_a_divergence(x)),
            *self._of_a_dual_norm(),
        )
        return list({str(law): law for law in found}.values())[:_MOST_LAWS]

    def _projects(self, call: _Call) -> bool:
        """Onto a convex set, by the Euclidean distance."""
        if len(call.script) != 1 or not _PROJECTORS.fullmatch(call.head[0].text):
            return False
        is_convex = self._said.get(call.script[0].text, NOTHING_SAID).is_convex
        return is_convex and Topic.OTHER_PROJECTIONS not in self._said

    def _is_proximal(self, call: _Call) -> bool:
        """As prox_{γh} is, of a convex h."""
        if not (call.script and _PROXIMAL.fullmatch(call.head[0].text)):
            return False
        is_convex = self._said.get(call.script[-1].text, NOTHING_SAID).is_convex
        is_plain = all(x.kind is Kind.LETTER or x.text == "_" for x in call.script)
        is_plain &= not any(map(is_capital, letters_in(call.script[:-1])))
        return is_convex and is_plain and Topic.OTHER_PROJECTIONS not in self._said

    def _of_a_divergence(self, call: _Call) -> Iterator[Fact]:
        is_named = _KULLBACK_LEIBLER.fullmatch(written(call.head))
        if is_named and bound_in(self._step).isdisjoint(letters_in(call.inside)):
            families = (x.text + end for x in call.inside for end in ("", "_"))
            is_of_others = any(self._said.get(x, NOTHING_SAID).is_unnormalised for x in families)
            if is_of_others or Topic.OTHER_DIVERGENCES in self._said:
                return
            values = (own for own in self._said_of(call.head) if ")=" in own)
            if all(map(_OF_LAWS.search, values)):  # a log(a/b) may be negative
                yield _law(r"@ \ge 0", _applied(call.head, call.inside))

    def _said_of(self, subject: Tokens) -> Iterator[str]:
        """What follows it in the facts that start with it."""
        outright = (written(x.formula) for x in self._facts if not (x.conditions or x.is_a_claim))
        start = written(subject)
        return (own.removeprefix(start).lstrip() for own in outright if own.startswith(start))

    def _of_a_spectrum(self, call: _Call) -> Iterator[Fact]:
        if not (end := _extreme_of(call)) or "," in texts(call.inside):
            return
        if Topic.OTHER_EIGENVALUES in self._said:
            return
        matrix, value = call.inside, _applied(call.head, call.inside)
        if call.head[0].text == r"\sigma":
            yield from [_law(r"@ = \|#\|_2", value, matrix)] if end == "ax" else []
            return
        said = list(self._said_of(matrix))
        is_signed = _A_GRAM_MATRIX.fullmatch(written(matrix)) or any(map(_SEMIDEFINITE.match, said))
        if is_signed or r"\text{ is symmetric }" in said:
            yield _law(r"# \succeq @ I" if end == "in" else r"# \preceq @ I", value, matrix)
        if is_signed:
            yield _law(r"@ \ge 0", value) if end == "in" else _law(r"@ = \|#\|_2", value, matrix)

    def _of_a_metric(self, call: _Call) -> Iterator[Fact]:
        is_of_two = not call.script and len(split(call.inside, ",")) == 2
        if is_of_two and self._said.get(call.head[0].text, NOTHING_SAID).is_a_metric:
            arguments = (x.inside for x in self._calls if x.spelling == call.spelling)
            if any(is_capital(x) for own in arguments for x in letters_in(own)):  # to a set
                return
            u, v, w = _unused(call.head, 3)
            yield _law(r"@(#, #) \le @(#, #) + @(#, #)", call.head, u, w, u, v, v, w, of=(u, v, w))
            yield _law(r"@(#, #) = @(#, #)", call.head, u, v, v, u, of=(u, v))
            yield _law(r"@(#, #) \ge 0", call.head, u, v, of=(u, v))

    def _of_a_subgradient(self, fact: Fact) -> Iterator[Fact]:
        """Of a function that is not convex, ∂ is one of several other things."""
        if r"\partial" not in texts(fact.formula) or signs_of(fact.formula) != [r"\in"]:
            return
        slope, members = split(fact.formula, (r"\in",))
        call = next(_calls(members[1:]), None)
        if texts(members[:1]) != [r"\partial"] or call is None or "," in texts(fact.formula):
            return
        is_all = len(members) == 1 + len(_applied(call.head, call.inside))
        said = self._said_of(call.head)
        if is_all and any(re.fullmatch(r"\\text\{ is .*convex \}", own) for own in said):
            (u,), x = _unused(fact.formula, 1), call.inside
            meaning = r"@(#) \ge @(#) + \langle #, # - (#) \rangle"
            law = _law(meaning, call.head, u, x, slope, u, x)
            yield replace(fact, formula=law.formula, variables=[*fact.variables, *u])

    def _of_a_dual_norm(self) -> Iterator[Fact]:
        if not _A_DUAL_NORM.search(written(self._step)) or Topic.OTHER_DUALS in self._said:
            return
        norms = [x for side in sketches(self._step) for x in side.walk() if x.shape is Shape.NORM]
        duals = [x.args[0].tokens for x in norms if written(x.below) in ("*", r"\star")]
        for dual, primal in product(duals, (x.args[0].tokens for x in norms if not x.below)):
            if not any(map(is_capital, letters_in([*dual, *primal]))):  # or it may be nuclear
                yield _law(r"|\langle @, # \rangle| \le \|@\|_* \|#\|", dual, primal, primal)


def _of_a_projection(call: _Call) -> Iterator[Fact]:
    u, v = _unused(call.head, 2)
    image, is_inside = _applied(call.head, u), filled(r"@ \in #", call.head[0], v, call.script)
    obtuse = _law(r"\langle # - @, # - @ \rangle \le 0", image, u, v, of=(u, v))
    yield replace(obtuse, conditions=[is_inside])
    yield _law(r"@ \in #", image, call.script, of=(u,))


def _of_a_proximal_map(call: _Call) -> Iterator[Fact]:
    u, v = _unused(call.head, 2)
    images = _applied(call.head, u), _applied(call.head, v)
    yield _law(r"\|#1 - #2\|_2 \le \|#3 - #4\|_2", call.head, *images, u, v, of=(u, v))


def _of_a_smooth_function(fact: Fact) -> Iterator[Fact]:
    """Where the inequality that defines one is said of all points."""
    if not fact.variables:
        return
    said = _SMOOTHNESS.fullmatch(
        written(fact.formula).replace(r"\lVert", r"\|").replace(r"\rVert", r"\|")
    )
    are_anywhere = all(_IN_A_SPACE.search(written(own)) for own in fact.conditions)
    if said and are_anywhere and {said["x"], said["y"]} <= {*texts(fact.variables)}:
        f = next(_calls(fact.formula)).head
        constant = split(split(fact.formula, (r"\le",))[1], (r"\|", r"\lVert", r"\cdot"))[0]
        indices = [x for x in fact.variables if x.text not in (said["x"], said["y"])]
        formula = with_a_property(f, "# smooth", constant)
        yield replace(fact, formula=formula, conditions=(), variables=indices)


def _extreme_of(call: _Call) -> str:
    """The "in" of λ_min, and the "ax" of σ_max."""
    is_named = call.head[0].text in (r"\lambda", r"\sigma")
    is_spectral = is_named and _A_MATRIX.search(written(call.inside))
    found = _EXTREME.fullmatch(written(call.script)) if is_spectral else None
    return found["end"] if found else ""


def _calls(formula: Tokens) -> Iterator[_Call]:
    """Each name, with at most a subscript, before a bracket."""
    spelt = [*texts(formula), ""]
    closing = partners(formula) if "(" in spelt else {}
    for i, token in enumerate(formula if closing else ()):
        if spelt[i + 1] in ("(", "_") and token.kind in _NAMING:
            script = subscript_at(formula, i)
            start = closing.get(i + 2, i + 2) + 1 if script else i + 1
            is_a_script = spelt[i - 1] in ("_", "^")
            if start in closing and spelt[start] == "(" and not is_a_script:
                yield _Call(formula[i:start], script, formula[start + 1 : closing[start]])


def _applied(head: Tokens, argument: Tokens) -> Tokens:
    return filled("@(#)", head[0], head, argument)


def _unused(formula: Tokens, count: int) -> list[list[Token]]:
    letters = [x for x in _VARIABLES if x not in texts(formula)][:count]
    return [[formula[0].spelt(x, Kind.LETTER)] for x in letters]


def _law(meaning: str, subject: Tokens, *values: Tokens, of: Sequence[Tokens] = ()) -> Fact:
    """It holds for all values of the letters in `of`."""
    formula = filled(meaning, subject[0], subject, *values)
    return Fact(formula, variables=[letter for own in of for letter in own])
