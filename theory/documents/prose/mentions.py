"""What the text says of names. It only withholds verdicts, so it errs towards hearing more."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from theory.documents.prose.constants import changing_constants
from theory.documents.prose.denials import (
    divergent_in,
    lacks_in,
    under_an_infinite_supremum,
)
from theory.documents.prose.inverses import factors_of, singular_by
from theory.documents.prose.phrases import (
    COMPLEX_WORDS,
    LIST,
    describing_letters,
    descriptions_at,
    is_a_metric_space,
    is_drawn,
    nature_in,
    sources_at,
)
from theory.documents.prose.pronouns import Antecedents
from theory.documents.prose.sentences import Sentence
from theory.documents.prose.topics import (
    defines_bars,
    explains_bars,
    topics_of_formula,
    topics_of_sentence,
)
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import is_enclosed, split, texts
from theory.documents.syntax.conventions import CONSTANTS
from theory.documents.syntax.dependence import (
    bound_in,
    equated,
    lone_name,
    subscript_at,
)
from theory.documents.syntax.natures import (
    BARS_HERE,
    MATRIX_NATURES,
    NOTHING_SAID,
    Lack,
    Nature,
    Said,
    Topic,
    nature_of_members,
)
from theory.documents.syntax.primes import listed_with_its_prime, named_with_a_prime
from theory.documents.syntax.relations import statements_in
from theory.documents.syntax.syntax import is_capital, letters_in
from theory.documents.syntax.tokens import Tokens, written

_RANDOM = re.compile(
    r"\b(random\w*|r\.v|stopping times?|rademacher|gaussian|bernoulli|poisson|normal(ly)?|"
    r"uniform(ly)?(?! (cont|conv|bound))|distributed|drawn|sampled|i\.?i\.?d|estimat(or|e)s?|"
    r"stochastic|(empirical|sample) (mean|average|variance|covariance)$|prior (on|over)$|"
    r"(hitting|exit|return|passage|first) times?|wishart|wigner|"
    r"noise(?! (level|variance|scale|magnitude|parameter)))\b(?!.* (with|of) )"
)
_FIXED = re.compile(  # the whole description
    r"(.*\b(an?|the|any|some|with|for|and) )?(deterministic|non-?random|fixed(?= ))"
    r"(( (§|real|unit|known|design|symmetric|positive))* "
    r"(matrix|matrices|design|vectors?|(?<!fixed )(constants?|numbers?|scalars?|sequences?)))?"
)
_IN_ONE_CASE = re.compile(r"\b(if|when|whenever|unless|given §|condition\w*|case)\b")
_IS_NEW = re.compile(rf"({LIST} §)* (be|denote) ")
_CONVEX = re.compile(
    r"^(?!.*\b(non|not|quasi|pseudo|star|almost|(?!strong|strict|uniform)\w+ly))[\w ,]*\bconvex\b"
)
_SUPPOSED_IN_PASSING = re.compile(r"\b(if|when|whenever|unless|whether|case|first)\b")
_ANY_AT_ALL = re.compile(r"\b(merely|only|arbitrary|general)\b")
_DISTANCES = ("d", r"\rho")  # g is the metric of a manifold
_OF_A_PART = re.compile(r"[^.]*\b(union|boundary|complement|not|non-?convex)\b")
_PICKED_FOR_EACH = re.compile(
    r"\bfor (each|every) (\w+ )?§,? (we )?(choose|pick|there (is|exists))( an?| some)?( \w+)? $"
)
_IS_AN_ELEMENT = re.compile(
    rf"({LIST} §)* (be|are|is) (\w+ )?(elements? of|in) (an?|the) (\w+ )?(group|ring|algebra)\b|"
    r" (be|is) an? [\w §-]{0,20}root of unity"
)
_FUNCTION = re.compile(
    r"\b(functions?|process(es)?|motions?|martingales?|density|signed measures?|"
    r"paths?|trajector(y|ies))$"
)
_SOLVES_AN_ODE = re.compile(r" (solves?|satisf\w+|be [\w ]*solution)[\w ]*(differential eq|ODE)")
_DOTTED = re.compile(r"\\d?dot\{(.+)\}")
_FUNCTION_SPACES = re.compile(r"[LHWC][_^].*|[LC][(\[].*")
_IMAGINARY = re.compile(r"=.*([-+](i|\\mathrm\{i\}) ?[a-z\\]|(e\^|\\exp).*(\\pi i\b|\bi\\))")
_A_COMPLEX_TUPLE = re.compile(r"^[^=]+=\(.*\)\\in\\mathbb\{C\}\^")
_AVERAGES = frozenset({*words.EXPECTATIONS, *words.VARIANCES})
_FLAGS = {
    Lack.BOUND: "is_unbounded",
    Lack.CEILING: "tends_to_infinity",
    Lack.MASS: "is_unnormalised",
}
_NOTHING_RECENT = Said(is_recent=True)
_SIGNS = words.ALL_RELATIONS | {":"}
_BARS = ("|", r"\lvert")
_PLAIN_CONSTANT = re.compile(
    r"euler|\bbase\b|natural log|irrational|transcendental|circle|period|2\.7|3\.14"
)
_AT_A_ROUND = re.compile(r"e\^\{?([kmn]|0)\}?($|:?=)")
_SEARCHED = re.compile(
    r",? (is |be )?(chosen|found|determined|selected|obtained) (by|with|using|via|at each) "
    r".{0,30}(line.?search|backtrack|iteration)"
)
_AN_ERROR = re.compile(r"\b(error|residual)s?\b")
_BRACKET_FUNCTIONS = re.compile(
    r"(integer|integral|whole|fractional) part|(greatest|largest|nearest|closest) integer|floor|"
    r"ceiling|round(ed|ing)|iverson|commutator|gauss bracket"
)
_OF_ROWS = re.compile(r"transpos|\brows?\b")
_SIZES = re.compile(r"determinant|cardinality|number of elements")
_OTHER_ARITHMETIC = re.compile(
    r"\bmod(ulo)?\b|characteristic (two|\d|§)|finite field|\bbase (two|\d)|in binary|"
    r"complex (number|plane|logarithm)|imaginary|principal (value|branch)|"
    r"(legendre|jacobi) symbol|symmetric group|cycle notation|homogeneous coordinates"
)
_OTHER_BASE = re.compile(
    r"\blog(s|arithms?)\b.{0,40}\bbase[ -](two|ten|\d|§(?!.* e$))|(binary|base.(2|10|§)) log|"
    r"\\log ?(=|:=|\\equiv) ?\\log_\{?\d"
)
_HIDDEN_LOGARITHMS = re.compile(
    r"\b(poly-?)?log(arithmic|s)?[ -](factor|term)|\b(up to|hid\w+|ignor\w+|suppress\w*|omit\w*|"
    r"absorb\w*|modulo|drop\w*|neglect\w*)\b.{0,60}(\b(poly-?)?log|§ (factor|term))"
)
ANOTHER_BASE, HIDDEN_LOGARITHMS = "another base of logarithms", "rates that hide logarithms"
_CHANGING = "a constant that changes: "  # and its name
_HABITS = {
    ANOTHER_BASE: _OTHER_BASE,
    HIDDEN_LOGARITHMS: _HIDDEN_LOGARITHMS,
}
_OTHER_NUMBERS = re.compile(
    r"\\mathbb\{(F\}_|Z\}(/|_\{?[2-9pn])|C\}(?!(_\{?\w+\}?)?\())|\\pmod|"
    r"\bGF\}?\(|\\sqrt\{-1\}|^i\^2=-1$|\bP[SG]L|\\in ?\\mathbb\{C\}"
)


class TextPlace(NamedTuple):
    display: int  # the first that is to hear of it
    section: int


@dataclass(frozen=True)
class _Entry:
    display: int
    said: Said
    sections: Mapping[str, int]  # in which each field was last given

    def aged(self, family: str, section: int) -> Said:
        fresh = frozenset([field for field, own in self.sections.items() if own == section])
        return _aged(family, self.said, fresh)


@lru_cache(4096)
def _aged(family: str, said: Said, fresh: frozenset[str]) -> Said:
    """A long text reuses its letters, so less of what an earlier section said still counts."""
    if said.nature is Nature.SET and "nature" not in fresh and not is_capital(family):
        said = replace(said, nature=None)
    return replace(
        said,
        is_recent="nature" in fresh,
        is_function=said.is_function and "is_function" in fresh,
        is_fixed=said.is_fixed and "is_fixed" in fresh,
        is_searched=said.is_searched and "is_searched" in fresh,
        is_a_metric=said.is_a_metric and "is_a_metric" in fresh,
        depends_here_on=said.depends_here_on if "value" in fresh else (),
        described_by=said.described_by if "described_by" in fresh else (),
    )


@dataclass
class Told:
    """All that the later segments can hear of one."""

    last: dict[str, tuple[Said, Mapping[str, int]]] = field(default_factory=dict)  # by family
    repurposed: dict[str, int] = field(default_factory=dict)  # the last section
    habits: set[str] = field(default_factory=set)  # which the earlier ones hear of too

    def differences(self, other: Told) -> set[str]:
        families = self.last.keys() | other.last.keys()
        keys = {key for key, _ in self.repurposed.items() ^ other.repurposed.items()}
        return keys.union(x for x in families if self.last.get(x) != other.last.get(x))


class Mentions:
    def __init__(self) -> None:
        self._history: dict[str, list[_Entry]] = defaultdict(list)
        self._repurposed: dict[str, list[int]] = defaultdict(list)  # sections, in order
        self.arithmetic: dict[int, str] = {}  # by section: words that speak of other numbers
        self.habits: set[str] = set()  # of the whole document
        self._told, self._asked = Told(), set[str]()

    def begin_segment(self) -> tuple[Told, set[str]]:
        """What it tells and the families that it asks about, which both grow as it is read."""
        self._told, self._asked = Told(), set()
        return self._told, self._asked

    def repeat(self, told: Told, display: int) -> None:
        """In place of the reading of a segment."""
        for family, last in told.last.items():
            self._history[family].append(_Entry(display, *last))
        for key, section in told.repurposed.items():
            self._repurposed[key].append(section)
        self.habits |= told.habits

    @property
    def changing_constants(self) -> frozenset[str]:
        return frozenset(x.removeprefix(_CHANGING) for x in self.habits if x.startswith(_CHANGING))

    def at(self, place: TextPlace) -> Mapping[str, Said]:
        return _Heard(self, place, self._asked)

    def said(self, key: str, place: TextPlace) -> Said | None:
        history, sections = self._history.get(key, ()), self._repurposed.get(key, ())
        if not (history or sections):
            return None
        count = bisect_right(history, place.display, key=attrgetter("display"))
        said = history[count - 1].aged(key, place.section) if count else NOTHING_SAID
        if count := bisect_right(sections, place.section):
            is_here = sections[count - 1] == place.section
            said = replace(said, is_repurposed=True, is_repurposed_here=is_here)
        return None if said == (_NOTHING_RECENT if said.is_recent else NOTHING_SAID) else said

    def _last(self, family: str) -> _Entry:
        self._asked.add(family)
        return (
            self._history[family][-1] if self._history.get(family) else _Entry(0, NOTHING_SAID, {})
        )

    def _add(self, family: str, place: TextPlace, field: str, said: Said) -> None:
        last = self._last(family)
        if said != last.said or last.sections.get(field) != place.section:
            sections = {**last.sections, field: place.section}
            self._history[family].append(_Entry(max(last.display, place.display), said, sections))
            self._told.last[family] = said, sections

    def _declare(self, family: str, nature: Nature, place: TextPlace, next_: TextPlace) -> None:
        last = self._last(family)
        if nature is not Nature.NUMBER:
            self._add(family, place, "nature", replace(last.said, nature=nature))
        elif last.said.nature not in (None, nature):
            self._add(family, next_, "nature", replace(last.said, nature=nature))

    def _renew(self, family: str, next_: TextPlace) -> None:
        """A range in a later section starts a new use of a letter, unless it is a matrix's."""
        last = self._last(family)
        if last.sections and max(last.sections.values()) < next_.section:
            is_kept = last.said.nature in MATRIX_NATURES or (
                last.said.nature in (Nature.VECTOR, Nature.COMPLEX) and is_capital(family)
            )
            kept = Said(last.said.nature if is_kept else None, is_random=last.said.is_random)
            kept = replace(kept, has_complex_entries=is_kept and last.said.has_complex_entries)
            self._add(family, next_, "range", kept)

    def _forget_lacks(self, family: str, next_: TextPlace) -> None:
        """So does a type, for what the old one was said to lack."""
        last = self._last(family)
        none = {"singular": (), "is_unbounded": False, "tends_to_infinity": False}
        if any(getattr(last.said, field) for field in none):
            if max(last.sections.get(field, -1) for field in none) < next_.section:
                self._mark(family, next_, **none)

    def _mark(self, family: str, place: TextPlace, **flags: Any) -> None:
        self._add(family, place, min(flags), replace(self._last(family).said, **flags))

    def _repurpose(self, key: str, place: TextPlace) -> None:
        if place.section not in self._repurposed[key][-1:]:
            self._repurposed[key].append(place.section)
            self._told.repurposed[key] = place.section

    def _repurpose_bars(self, letter: str, place: TextPlace) -> None:
        self._repurpose(f"|{letter}|", place)
        self._repurpose(BARS_HERE, place)

    def _note_topics(self, topics: Iterable[Topic], place: TextPlace) -> None:
        for topic in (own for own in topics if not self._last(own).said.is_spoken_of):
            self._mark(topic, place, is_spoken_of=True)

    def note_range(self, formula: Tokens, next_: TextPlace) -> None:
        is_ordered = not words.ORDERS.isdisjoint(texts(formula))
        sides = split(formula, words.ALL_RELATIONS) if is_ordered else []
        if any(not letters_in(side) for side in sides):
            for family in (family for side in sides for family in _subjects(side)):
                self._renew(family, next_)

    def note_display(self, formula: Tokens, place: TextPlace) -> None:
        self.note_formula(formula, place, place)
        for matrix in (x for own in statements_in(formula) for x in singular_by(own)):
            self._note_lack(matrix, Lack.INVERSE, True, place)

    def note_formula(self, formula: Tokens, place: TextPlace, next_: TextPlace) -> None:
        """`place` is the display that it may still bear on, and `next_` the one after it."""
        own, latex = texts(formula), written(formula)
        for constant in (x for x in CONSTANTS if x in own and _is_a_name(x, formula)):
            self._repurpose(constant, place)
        self._note_topics(topics_of_formula(latex) if formula[1:] else (), place)
        if found := _OTHER_NUMBERS.search(latex):
            self.arithmetic.setdefault(place.section, found[0].rstrip("_{/"))
            if "-1" in found[0]:
                self._declare("i", Nature.COMPLEX, place, next_)
        for dotted in filter(None, map(_DOTTED.fullmatch, own)):
            self._mark(dotted[1], place, is_function=True)
        if len(formula) == 1:  # as half of them are
            return
        if formula and own[0] in _BARS and defines_bars(latex):
            self._repurpose_bars(own[1], place)
        for name in listed_with_its_prime(formula):
            self._repurpose(f"{name}'", place)
        for family in _averaged_alone(formula):
            self._mark(family, place, is_random=True)
        for statement in statements_in(formula):
            for subject, lack in divergent_in(statement):
                self._note_lack(subject, lack, True, place)
            self._note_statement(statement, place, next_)

    def _note_statement(self, formula: Tokens, place: TextPlace, next_: TextPlace) -> None:
        sides = split(formula, _SIGNS)
        sign = formula[len(sides[0])].text if sides[1:] else ""
        nature = _nature_by(sign, sides, formula)
        if _A_COMPLEX_TUPLE.search(written(formula)):
            sign, sides, nature = r"\in", [sides[0], sides[-1]], Nature.COMPLEX
        subjects, inside = _subjects(sides[0]), _subjects(sides[0][1:-1])
        if is_enclosed(sides[0], "(") and (sign == r"\sim" or nature in MATRIX_NATURES):
            subjects = inside
        if is_enclosed(sides[0], *words.FENCES) and sign in ("=", ":=") and sides[1]:
            if inside[1:] and sides[0][0].text == "[" and sides[1][0].text not in words.ROUND:
                subjects, nature = inside, Nature.MATRIX  # a commutator
            elif inside and re.search(r"\\l(floor|ceil)|-\[", written(sides[1])):
                for fence in {*texts(formula)} & {"[", sides[0][0].text}:
                    self._repurpose(fence, place)
        for family in subjects:
            if sign == r"\in" and written(sides[1]).startswith(r"\mathbb{C}^"):
                self._declare(family.rstrip("_") + "_", Nature.COMPLEX, place, next_)  # its entries
                self._repurpose(r"\langle", place)
            if sign == r"\in" and _FUNCTION_SPACES.fullmatch(written(sides[1])):
                self._mark(family, place, is_function=True)
            if sign == r"\in" and nature in MATRIX_NATURES:
                is_complex = written(sides[1]).startswith(r"\mathbb{C}")
                self._mark(family, place, has_complex_entries=is_complex)
            if sign in (r"\in", ":"):
                self._forget_lacks(family, next_)
            if nature is not None:
                self._declare(f"{family}()" if sign == ":" else family, nature, place, next_)
            is_of_outcomes = sign == ":" and written(sides[1]) == r"\Omega" and family not in "fghu"
            if sign == r"\sim" or (is_of_outcomes and not self._last(family).said.nature):
                self._mark(family, place, is_random=True)
        self.note_range(formula, next_)
        if len(sides) == 3 and sign in words.ORDERS:  # one between a_i and b_i is picked for that i
            for family in _subjects(sides[1]):
                if indices := _indices_in(sides[0]) & _indices_in(sides[2]):
                    self._note_dependence(family, indices, place)
        if (equation := equated(formula)) is not None and r"\dots" not in texts(formula):
            self._note_dependence(*equation, place, is_new_value=place == next_)
            if is_enclosed(sides[1], "("):
                for part in _subjects(sides[1][1:-1]):
                    self._note_dependence(part, {equation[0]}, place)  # as in z = (x, y)
        elif sign == "=" and re.fullmatch(r"[ijk]([-+][ijk])+", written(sides[0])):
            for index in letters_in(sides[0]):
                self._note_dependence(index, {*letters_in(sides[0])} - {index}, place)

    def _note_dependence(
        self, family: str, others: set[str], place: TextPlace, *, is_new_value: bool = False
    ) -> None:
        last = self._last(family)
        is_same_section = last.sections.get("value") == place.section
        here = others.union(last.said.depends_here_on if is_same_section else ())
        ever = others.union(last.said.depends_on if is_same_section or not is_new_value else ())
        if others or last.said.depends_on:
            said = replace(last.said, depends_on=(*sorted(ever),), depends_here_on=(*sorted(here),))
            self._add(family, place, "value", said)

    def note_sentence(
        self, sentence: Sentence, antecedents: Antecedents, place: TextPlace, next_: TextPlace
    ) -> None:
        text = sentence.text.lower()
        self._note_topics(topics_of_sentence(sentence), place)
        if found := _OTHER_ARITHMETIC.search(text):
            self.arithmetic.setdefault(place.section, found[0].replace("§", "p"))
        if re.search(r"complex (hilbert|inner|vector space)|hermitian (inner|product)", text):
            self._repurpose(r"\langle", place)
        spelt = " ".join([text, *map(written, sentence.formulas[:8])])
        habits = {habit for habit, pattern in _HABITS.items() if pattern.search(spelt)}
        habits.update(_CHANGING + name for name in changing_constants(sentence, antecedents))
        self.habits |= habits
        self._told.habits |= habits
        for subject, lack, is_lacking in lacks_in(sentence, antecedents):
            self._note_lack(subject, lack, is_lacking, place if is_lacking else next_)
        for family in under_an_infinite_supremum(sentence, antecedents):
            self._mark(family, place, is_unbounded=True)
        for resolved, i in antecedents.readings_of_its_opening(sentence):
            self._note_pronoun(resolved, i, place, next_)
        names_a_function, names_a_size = _BRACKET_FUNCTIONS.search(text), _SIZES.search(text)
        may_be_constant, is_of_rows = _PLAIN_CONSTANT.search(text), _OF_ROWS.search(text)
        for word, fence in (("bracket", "["), ("brace", r"\{"), ("curly", r"\{")):
            if names_a_function and word in text:
                self._repurpose(fence, place)
        for i, formula in enumerate(sentence.formulas):
            self.note_formula(formula, place, next_)
            opening = formula[0].text.replace(r"\lVert", r"\|") if formula else ""
            if names_a_function and opening in words.FENCES:
                self._repurpose(opening, place)
            if opening in _BARS and explains_bars(sentence, i):
                self._repurpose_bars(formula[1].text, place)
            if names_a_size and opening in _BARS:
                for family in _subjects(formula[1:-1]):
                    self._declare(family, Nature.SET, place, next_)
            for name in () if is_of_rows else named_with_a_prime(formula):
                if not is_capital(name) or _IS_NEW.match(sentence.after(i)):
                    self._repurpose(f"{name}'", place)
            if is_an_error_at_a_round(formula, text):
                self._repurpose("e", place)
            subjects = _subjects(split(formula, words.ALL_RELATIONS)[0])
            phrases = list(descriptions_at(sentence, i)) if subjects else []
            for family in subjects:
                self._note_variation(family, phrases, sentence, i, place)
                if len(formula) == 1 and _PICKED_FOR_EACH.search(sentence.before(i).lower()):
                    index = split(sentence.formulas[i - 1], words.ALL_RELATIONS)[0]
                    self._note_dependence(family, {*_subjects(index)} - {family}, place)
                if letters := describing_letters(sentence, i):
                    self._mark(family, place, described_by=letters)
                if family in CONSTANTS and not may_be_constant and not _is_plain_use(formula):
                    self._repurpose(family, place)
                self._note_chance(family, phrases, sentence, i, place)
                self._note_geometry(family, phrases, sentence, i, place)
                if _IS_AN_ELEMENT.match(sentence.after(i)):
                    self._declare(family, Nature.MATRIX, place, next_)
                if (nature := nature_in(phrases, sentence.formulas)) is not None:
                    if (
                        nature is not Nature.MATRIX
                        or self._last(family).said.nature is not Nature.OBLONG
                    ):
                        self._declare(family, nature, place, next_)
                    if nature in MATRIX_NATURES and any(map(COMPLEX_WORDS.search, phrases)):
                        self._mark(family, place, has_complex_entries=True)
                    if nature is Nature.COMPLEX and any("vector" in own for own in phrases):
                        self._declare(family.rstrip("_") + "_", nature, place, next_)
            if is_a_metric_space(sentence, i):
                self._mark(formula[-2].text, place, is_a_metric=True)
            if not subjects:
                for family in _subjects(split(formula, (":",))[0]):
                    if any(map(_RANDOM.search, descriptions_at(sentence, i))):
                        self._mark(family, place, is_random=True)

    def _note_pronoun(self, resolved: Sentence, i: int, place: TextPlace, next_: TextPlace) -> None:
        """The name at `i` may not be the one meant, so it keeps a nature that it has."""
        phrases = list(descriptions_at(resolved, i))
        nature = nature_in(phrases, resolved.formulas)
        for family in _subjects(resolved.formulas[i]):
            self._note_variation(family, phrases, resolved, i, place)
            if _is_random(phrases, resolved, i):
                self._mark(family, place, is_random=True)
            if nature and nature is not Nature.SET and self._last(family).said.nature is None:
                self._declare(family, nature, place, next_)

    def _note_variation(
        self, family: str, phrases: list[str], sentence: Sentence, i: int, place: TextPlace
    ) -> None:
        formula, after = sentence.formulas[i], sentence.after(i)
        if sources := sources_at(sentence, i):
            self._note_dependence(family, sources - {family}, place)
        if len(formula) == 1 and _SEARCHED.match(after):
            self._mark(family, place, is_searched=True)
        is_a_function = any(map(_FUNCTION.search, phrases)) or _SOLVES_AN_ODE.match(after)
        if is_a_function and r"\mapsto" not in texts(formula):
            self._mark(family, place, is_function=True)

    def _note_lack(self, subject: Tokens, lack: Lack, is_lacking: bool, place: TextPlace) -> None:
        if lack is Lack.INVERSE and (factors := factors_of(subject)):
            old = self._last(family := factors[0].rstrip("'")).said.singular
            others = (own for own in old if own != factors and factors[1:])
            if (new := (*sorted({factors, *old}),) if is_lacking else (*others,)) or old:
                self._mark(family, place, singular=new)
        elif lack is not Lack.INVERSE:
            flag = _FLAGS[lack]
            terms = subject[1:-1] if is_enclosed(subject, "(", r"\{") else subject  # of a sequence
            for family in (own.removesuffix("()") for own in _subjects(terms)):
                if getattr(self._last(family).said, flag) != is_lacking:
                    self._mark(family, place, **{flag: is_lacking})

    def _note_geometry(
        self, family: str, phrases: list[str], sentence: Sentence, i: int, place: TextPlace
    ) -> None:
        """A name that starts anew keeps neither."""
        if not phrases or _SUPPOSED_IN_PASSING.search(sentence.before(i).lower()):
            return
        said, after = self._last(family).said, sentence.after(i)
        is_new = bool(_IS_NEW.match(after)) or any(map(_ANY_AT_ALL.search, phrases))
        of_convexity = [own for own in phrases if "convex" in own]
        is_convex = any(map(_CONVEX.search, of_convexity)) and not _OF_A_PART.match(after)
        if is_convex != said.is_convex and (of_convexity or is_new):
            self._mark(family, place, is_convex=is_convex)
        is_a_metric = "a metric" in phrases and family in _DISTANCES
        if is_a_metric or (is_new and said.is_a_metric):
            self._mark(family, place, is_a_metric=is_a_metric)

    def _note_chance(
        self, family: str, phrases: list[str], sentence: Sentence, i: int, place: TextPlace
    ) -> None:
        if any(map(_FIXED.fullmatch, phrases)):
            if not _IN_ONE_CASE.search(sentence.text.lower()):
                self._mark(family, place, is_fixed=True)
        elif _is_random(phrases, sentence, i):
            self._mark(family, place, is_random=True)
        elif self._last(family).said.is_fixed and _IS_NEW.match(sentence.after(i)):
            self._mark(family, place, is_fixed=False)


class _Heard(Mapping[str, Said]):
    """What has been said by the time of one display."""

    def __init__(self, mentions: Mentions, place: TextPlace, asked: set[str]) -> None:
        self._mentions, self._place, self._asked = mentions, place, asked

    def __getitem__(self, key: str) -> Said:
        said: Said | None = self.get(key)
        if said is None:
            raise KeyError(key)
        return said

    def get(self, key: str, default: Any = None) -> Any:
        """Most keys are missing, and an exception for each would be slow."""
        self._asked.add(key)
        return self._mentions.said(key, self._place) or default

    def __iter__(self) -> Iterator[str]:
        keys = {*self._mentions._history, *self._mentions._repurposed}
        return (key for key in keys if key in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def is_an_error_at_a_round(formula: Tokens, sentence: str) -> bool:
    """Then the e of e⁰ is a name."""
    return bool(_AT_A_ROUND.match(written(formula)) and _AN_ERROR.search(sentence))


def _is_random(phrases: list[str], sentence: Sentence, place: int) -> bool:
    return any(map(_RANDOM.search, phrases)) or is_drawn(sentence, place)


def _subjects(side: Tokens) -> list[str]:
    """The families of a list of names, such as `A, B` or `X_1, \\dots, X_n`."""
    if texts(side[:1]) == [r"\nabla"]:
        return [family.removesuffix("()") + "()" for family in _subjects(side[1:])]
    parts = [part for part in split(side, ",") if texts(part) != [r"\dots"]]
    names = [(lone_name(part), part) for part in parts]
    if not all(name for name, _ in names):
        return []
    return [f"{name[0]}()" if part[-1].text == ")" else name[0] for name, part in names if name]


def _averaged_alone(formula: Tokens) -> Iterator[str]:
    """The ξ of E[ξ], Var(ξ) and Eξ = 0."""
    own = texts(formula)
    for i in (i for i, text in enumerate(own) if text in _AVERAGES):
        if is_enclosed(formula[i + 1 : i + 4], "(", "["):
            yield from _subjects(formula[i + 2 : i + 3])
        elif own[i + 2 : i + 3] == ["="]:
            yield from _subjects(formula[i + 1 : i + 2])


def _nature_by(sign: str, sides: list[Tokens], formula: Tokens) -> Nature | None:
    if sign == r"\in":
        return nature_of_members(sides[1])
    if sign == ":" and r"\to" in texts(formula):
        return nature_of_members(sides[-1])
    is_image = texts(sides[0][-1:]) == [")"]  # f(S) is a set, though f(x) is none
    if (sign in (r"\subset", r"\subseteq") and not is_image) or (
        sign in ("=", ":=") and is_enclosed(sides[1], r"\{")
    ):
        return Nature.SET
    if _IMAGINARY.search(text := written(formula)) and not re.search(r"_\{?i", text):
        return Nature.COMPLEX
    is_displayed = sign in ("=", ":=") and any(t.endswith("matrix") for t in texts(sides[1][:1]))
    return Nature.MATRIX if is_displayed or sign in (r"\succ", r"\succeq") else None


def _indices_in(side: Tokens) -> set[str]:
    return {x for i in range(len(side)) for x in letters_in(subscript_at(side, i))}


def _is_plain_use(formula: Tokens) -> bool:
    """As in π ≈ 3.14, e = lim ... and π < x, which leave the constant as it is."""
    sides = split(formula, words.ALL_RELATIONS)
    if not sides[1:] or formula[len(sides[0])].text in (r"\in", r"\sim"):
        return False
    is_value = re.match(r"2\.7|3\.1|\\(lim|sum|exp)|4\\(sum|arctan)", written(sides[1]))
    is_order = formula[len(sides[0])].text not in ("=", ":=")
    return bool(is_value) or (is_order and written(sides[1]) not in ("0", "1"))


def _is_a_name(constant: str, formula: Tokens) -> bool:
    """Whether a formula uses e or π as no number could be used."""
    own, text = re.escape(constant), written(formula)
    operators = "|".join(map(re.escape, (*words.EXPECTATIONS, *words.VARIANCES, r"\mathrm{Cov}")))
    uses = (
        rf"({operators}|E)[(\[]?{own}[)\],']|\\(\||lVert|langle) ?{own} ?(\\\||\\rVert|,)",
        rf"(?<![\\A-Za-z_^{{]){own}('|\^\{{?(\\top|\*|\\star)| ?\\(in|sim)\b)",
        rf"^0(<|\\le) ?{own}(<|\\le)1$|^{own}(>|\\ge|\\ne)0$|(^|\()1-{own}($|\))",
        rf"(Ber\w*\}}?\(|Bin\w*\}}?\(\w,|(P\}}?|Pr\}}?)\(.*=.*\)=){own}\)?$|\{{E\}}_\{{?{own}\b",
        r"\\pi\([a-z](\\mid|\||\))|\\pi\(\\theta" if constant != "e" else r"^[^=]+=[^=()]+\+e$",
    )
    return constant in bound_in(formula) or re.search("|".join(uses), text) is not None
