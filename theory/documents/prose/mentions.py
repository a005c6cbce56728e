"""What the text says of names. It only withholds verdicts, so it errs towards hearing more."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from theory.documents.prose.constants import changing_constants
from theory.documents.prose.denials import (
    divergent_in,
    lacks_in,
    under_an_infinite_supremum,
    without_moments,
)
from theory.documents.prose.extrema import (
    note_extrema,
)
from theory.documents.prose.history import History, TextPlace
from theory.documents.prose.inverses import factors_of, singular_by
from theory.documents.prose.phrases import (
    COMPLEX_WORDS,
    IS_NEW,
    LIST,
    describing_letters,
    descriptions_at,
    is_a_metric_space,
    is_drawn,
    nature_in,
    sources_at,
)
from theory.documents.prose.pronouns import Antecedents
from theory.documents.prose.reuse import is_a_name, is_an_error_at_a_round, is_given_a_meaning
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
    equated,
    lone_name,
    subscript_at,
)
from theory.documents.syntax.natures import (
    BARS_HERE,
    MATRIX_NATURES,
    Lack,
    Nature,
    Topic,
    nature_of_members,
)
from theory.documents.syntax.primes import listed_with_its_prime, named_with_a_prime
from theory.documents.syntax.relations import statements_in
from theory.documents.syntax.syntax import is_capital, letters_in
from theory.documents.syntax.tokens import Kind, Tokens, written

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
_GIVES_NUMBERS = re.compile(
    r"\b(loss(es)?|objectives?|costs?|risks?|errors?|penalty|regulari[sz]er|(log-)?likelihood|energy|"
    r"potential|norms?|functionals?|(real|scalar)[ -]valued|convex|concave)( functions?)?$"
)
_SOLVES_AN_ODE = re.compile(r" (solves?|satisf\w+|be [\w ]*solution)[\w ]*(differential eq|ODE)")
_DOTTED = re.compile(r"\\d?dot\{(.+)\}")
_FUNCTION_SPACES = re.compile(r"[LHWC][_^].*|[LC][(\[].*")
_IMAGINARY = re.compile(
    r"=.*(([-+]|\\pm ?)(i|\\mathrm\{i\}) ?[a-z\\]|([-+]|\\pm ?)([a-hj-z]|\\[a-z]+ )i$|"
    r"(e\^|\\exp).*(\\pi i|\bi\\)|e\^\{-?i ?[a-zA-Z])"
)
_MAY_BE_COMPLEX = re.compile(
    r"\b((may|can|might|could) be|possibly|in general) complex\b|\beigenvalue of (the|a) non-?symm"
)
_FROM_THE_DATA = re.compile(
    r"\b(data|sample)[ -]dependent\b|\bby cross[ -]valid|\bchosen adaptively"
)
_DO_NOT_COMMUTE = re.compile(r"\b(do|does|need|may) ?n[o'’]t (necessarily )?commute")
_NONLINEAR = re.compile(
    r"\b(non-?linear|non-?expansive|monotone|bellman|proximal|contracti\w+|averaged|resolvent|"
    r"threshold\w*|denois\w+)\b(?!.*\blinear).*\b(operator|map|mapping)s?$"
)
_KEEPS_A_SHAPE = re.compile(
    r"\b(polynomials?|non-?linearity|activation|(entry|element)-?wise)( functions?)?$"
)
_A_COMPLEX_TUPLE = re.compile(r"^[^=]+=\(.*\)\\in\\mathbb\{C\}\^")
_AVERAGES = frozenset({*words.EXPECTATIONS, *words.VARIANCES})
_FLAGS = {
    Lack.BOUND: "is_unbounded",
    Lack.CEILING: "tends_to_infinity",
    Lack.MASS: "is_unnormalised",
    Lack.MOMENTS: "may_lack_moments",
}
_SIGNS = words.ALL_RELATIONS | {":"}
_BARS = ("|", r"\lvert")
_SEARCHED = re.compile(
    r",? (is |be )?(chosen|found|determined|selected|obtained) (by|with|using|via|at each) "
    r".{0,30}(line.?search|backtrack|iteration)"
)
_BRACKET_FUNCTIONS = re.compile(
    r"(integer|integral|whole|fractional) part|(greatest|largest|nearest|closest) integer|floor|"
    r"ceiling|round(ed|ing)|iverson|commutator|gauss bracket"
)
_OF_ROWS = re.compile(r"transpos|\brows?\b")
_SIZES = re.compile(r"determinant|cardinality|number of elements")
_OTHER_ARITHMETIC = re.compile(
    r"\bmod(ulo)?\b|characteristic (two|\d|§)|finite field|\bbase (two|\d)|in binary|"
    r"floating.point (arithmetic|numbers)|"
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


class Mentions:
    def __init__(self) -> None:
        self.history = History()
        self.arithmetic: dict[int, str] = {}  # by section: words that speak of other numbers

    @property
    def changing_constants(self) -> frozenset[str]:
        return frozenset(
            x.removeprefix(_CHANGING) for x in self.history.habits if x.startswith(_CHANGING)
        )

    def _repurpose_bars(self, letter: str, place: TextPlace) -> None:
        self.history.repurpose(f"|{letter}|", place)
        self.history.repurpose(BARS_HERE, place)

    def _note_topics(self, topics: Iterable[Topic], place: TextPlace) -> None:
        for topic in (own for own in topics if not self.history.last(own).said.is_spoken_of):
            self.history.mark(topic, place, is_spoken_of=True)

    def note_range(self, formula: Tokens, next_: TextPlace) -> None:
        is_ordered = not words.ORDERS.isdisjoint(texts(formula))
        sides = split(formula, words.ALL_RELATIONS) if is_ordered else []
        if any(not letters_in(side) for side in sides):
            for family in (family for side in sides for family in _subjects(side)):
                self.history.renew(family, next_)

    def note_display(self, formula: Tokens, antecedents: Antecedents, place: TextPlace) -> None:
        self.note_formula(formula, place, place)
        note_extrema(self.history, alone := Sentence(["", ""], [formula]), antecedents, place)
        for subject in without_moments(alone, antecedents):
            self._note_lack(subject, Lack.MOMENTS, True, place)
        for matrix in (x for own in statements_in(formula) for x in singular_by(own)):
            self._note_lack(matrix, Lack.INVERSE, True, place)

    def note_formula(self, formula: Tokens, place: TextPlace, next_: TextPlace) -> None:
        """`place` is the display that it may still bear on, and `next_` the one after it."""
        own, latex = texts(formula), written(formula)
        for constant in (x for x in CONSTANTS if x in own and is_a_name(x, formula)):
            self.history.repurpose(constant, place)
        self._note_topics(topics_of_formula(latex) if formula[1:] else (), place)
        if found := _OTHER_NUMBERS.search(latex):
            self.arithmetic.setdefault(place.section, found[0].rstrip("_{/"))
            if "-1" in found[0]:
                self.history.declare("i", Nature.COMPLEX, place, next_)
        for dotted in filter(None, map(_DOTTED.fullmatch, own)):
            self.history.mark(dotted[1], place, is_function=True)
        if len(formula) == 1:  # as half of them are
            return
        if formula and own[0] in _BARS and defines_bars(latex):
            self._repurpose_bars(own[1], place)
        for sign, function in pairwise(formula) if r"\nabla" in own else ():
            if sign.text == r"\nabla" and function.kind is Kind.LETTER:
                self._note_numbers(function.text, place)
        for name in listed_with_its_prime(formula):
            self.history.repurpose(f"{name}'", place)
        for family in _averaged_alone(formula):
            self.history.mark(family, place, is_random=True)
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
                    self.history.repurpose(fence, place)
        for family in subjects:
            if sign == r"\in" and written(sides[1]).startswith(r"\mathbb{C}^"):
                self.history.declare(
                    family.rstrip("_") + "_", Nature.COMPLEX, place, next_
                )  # its entries
                self.history.repurpose(r"\langle", place)
            if sign == r"\in" and _FUNCTION_SPACES.fullmatch(written(sides[1])):
                self.history.mark(family, place, is_function=True)
            if sign == r"\in" and nature in MATRIX_NATURES:
                is_complex = written(sides[1]).startswith(r"\mathbb{C}")
                self.history.mark(family, place, has_complex_entries=is_complex)
            if sign in (r"\in", ":"):
                self.history.forget_lacks(family, next_)
            if nature is not None:
                self.history.declare(f"{family}()" if sign == ":" else family, nature, place, next_)
            is_of_outcomes = sign == ":" and written(sides[1]) == r"\Omega" and family not in "fghu"
            if sign == r"\sim" or (is_of_outcomes and not self.history.last(family).said.nature):
                self.history.mark(family, place, is_random=True)
        self.note_range(formula, next_)
        if len(sides) == 3 and sign in words.ORDERS:  # one between a_i and b_i is picked for that i
            for family in _subjects(sides[1]):
                if indices := _indices_in(sides[0]) & _indices_in(sides[2]):
                    self._note_dependence(family, indices, place)
        if (equation := equated(formula)) is not None:
            if any(self.history.last(x).said.may_lack_moments for x in sorted(equation[1])):
                self.history.mark(equation[0], place, may_lack_moments=True)
        if equation is not None and r"\dots" not in texts(formula):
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
        last = self.history.last(family)
        is_same_section = last.sections.get("value") == place.section
        here = others.union(last.said.depends_here_on if is_same_section else ())
        ever = others.union(last.said.depends_on if is_same_section or not is_new_value else ())
        if others or last.said.depends_on:
            said = replace(last.said, depends_on=(*sorted(ever),), depends_here_on=(*sorted(here),))
            self.history.add(family, place, "value", said)

    def note_sentence(
        self, sentence: Sentence, antecedents: Antecedents, place: TextPlace, next_: TextPlace
    ) -> None:
        text = sentence.lowered
        self._note_topics(topics_of_sentence(sentence), place)
        if found := _OTHER_ARITHMETIC.search(text):
            self.arithmetic.setdefault(place.section, found[0].replace("§", "p"))
        if re.search(r"complex (hilbert|inner|vector space)|hermitian (inner|product)", text):
            self.history.repurpose(r"\langle", place)
        spelt = " ".join([text, *map(written, sentence.formulas[:8])])
        habits = {habit for habit, pattern in _HABITS.items() if pattern.search(spelt)}
        habits.update(_CHANGING + name for name in changing_constants(sentence, antecedents))
        self.history.note_habits(habits)
        for subject, lack, is_lacking in lacks_in(sentence, antecedents):
            self._note_lack(subject, lack, is_lacking, place if is_lacking else next_)
        for subject in without_moments(sentence, antecedents):
            self._note_lack(subject, Lack.MOMENTS, True, place)
        for family in under_an_infinite_supremum(sentence, antecedents):
            self.history.mark(family, place, is_unbounded=True)
        note_extrema(self.history, sentence, antecedents, place)
        for family in _meant_by(_MAY_BE_COMPLEX, sentence, antecedents):
            if self.history.last(family).said.nature in (None, Nature.NUMBER):
                self.history.declare(family, Nature.COMPLEX, place, next_)
        for family in _meant_by(_DO_NOT_COMMUTE, sentence, antecedents, most=2):
            if self.history.last(family).said.nature is None:
                self.history.declare(family, Nature.MATRIX, place, next_)
        for family in _meant_by(_FROM_THE_DATA, sentence, antecedents):
            self.history.mark(family, place, is_random=True)
        for resolved, i in antecedents.readings_of_its_opening(sentence):
            self._note_pronoun(resolved, i, place, next_)
        names_a_function, names_a_size = _BRACKET_FUNCTIONS.search(text), _SIZES.search(text)
        for word, fence in (("bracket", "["), ("brace", r"\{"), ("curly", r"\{")):
            if names_a_function and word in text:
                self.history.repurpose(fence, place)
        for i, formula in enumerate(sentence.formulas):
            self.note_formula(formula, place, next_)
            opening = formula[0].text.replace(r"\lVert", r"\|") if formula else ""
            if names_a_function and opening in words.FENCES:
                self.history.repurpose(opening, place)
            if opening in _BARS and explains_bars(sentence, i):
                self._repurpose_bars(formula[1].text, place)
            if names_a_size and opening in _BARS:
                for family in _subjects(formula[1:-1]):
                    self.history.declare(family, Nature.SET, place, next_)
            for name in () if sentence.says(_OF_ROWS) else named_with_a_prime(formula):
                if not is_capital(name) or IS_NEW.match(sentence.after(i)):
                    self.history.repurpose(f"{name}'", place)
            if is_an_error_at_a_round(formula, sentence):
                self.history.repurpose("e", place)
            subjects = _subjects(split(formula, words.ALL_RELATIONS)[0])
            phrases = list(descriptions_at(sentence, i)) if subjects else []
            for family in subjects:
                self._note_variation(family, phrases, sentence, i, place)
                if len(formula) == 1 and _PICKED_FOR_EACH.search(sentence.before(i).lower()):
                    index = split(sentence.formulas[i - 1], words.ALL_RELATIONS)[0]
                    self._note_dependence(family, {*_subjects(index)} - {family}, place)
                if letters := describing_letters(sentence, i):
                    self.history.mark(family, place, described_by=letters)
                if family in CONSTANTS and is_given_a_meaning(formula, sentence):
                    self.history.repurpose(family, place)
                self._note_chance(family, phrases, sentence, i, place)
                self._note_geometry(family, phrases, sentence, i, place)
                if _IS_AN_ELEMENT.match(sentence.after(i)):
                    self.history.declare(family, Nature.MATRIX, place, next_)
                if (nature := nature_in(phrases, sentence.formulas)) is not None:
                    if (
                        nature is not Nature.MATRIX
                        or self.history.last(family).said.nature is not Nature.OBLONG
                    ):
                        self.history.declare(family, nature, place, next_)
                    if nature in MATRIX_NATURES and any(map(COMPLEX_WORDS.search, phrases)):
                        self.history.mark(family, place, has_complex_entries=True)
                    if nature is Nature.COMPLEX and any("vector" in own for own in phrases):
                        self.history.declare(family.rstrip("_") + "_", nature, place, next_)
            if is_a_metric_space(sentence, i):
                self.history.mark(formula[-2].text, place, is_a_metric=True)
            if not subjects:
                for family in _subjects(split(formula, (":",))[0]):
                    if any(map(_NONLINEAR.search, descriptions_at(sentence, i))):
                        self.history.mark(family, place, is_nonlinear=True)
                    if any(map(_RANDOM.search, descriptions_at(sentence, i))):
                        self.history.mark(family, place, is_random=True)

    def _note_pronoun(self, resolved: Sentence, i: int, place: TextPlace, next_: TextPlace) -> None:
        """The name at `i` may not be the one meant, so it keeps a nature that it has."""
        phrases = list(descriptions_at(resolved, i))
        nature = nature_in(phrases, resolved.formulas)
        for family in _subjects(resolved.formulas[i]):
            self._note_variation(family, phrases, resolved, i, place)
            if _is_random(phrases, resolved, i):
                self.history.mark(family, place, is_random=True)
            if (
                nature
                and nature is not Nature.SET
                and self.history.last(family).said.nature is None
            ):
                self.history.declare(family, nature, place, next_)

    def _note_variation(
        self, family: str, phrases: list[str], sentence: Sentence, i: int, place: TextPlace
    ) -> None:
        formula, after = sentence.formulas[i], sentence.after(i)
        if sources := sources_at(sentence, i):
            self._note_dependence(family, sources - {family}, place)
        if any(map(_GIVES_NUMBERS.search, phrases)):
            self._note_numbers(formula[0].text, place)
        said, is_new = self.history.last(family).said, IS_NEW.match(after) is not None
        for flag, cue in (("is_nonlinear", _NONLINEAR), ("keeps_a_shape", _KEEPS_A_SHAPE)):
            is_so = any(map(cue.search, phrases))
            if is_so != getattr(said, flag) and (is_so or is_new):
                self.history.mark(family, place, **{flag: is_so})
        if len(formula) == 1 and _SEARCHED.match(after):
            self.history.mark(family, place, is_searched=True)
        is_a_function = any(map(_FUNCTION.search, phrases)) or _SOLVES_AN_ODE.match(after)
        if is_a_function and r"\mapsto" not in texts(formula):
            self.history.mark(family, place, is_function=True)

    def _note_numbers(self, letter: str, place: TextPlace) -> None:
        if not self.history.last(letter).said.gives_numbers:
            self.history.mark(letter, place, gives_numbers=True)

    def _note_lack(self, subject: Tokens, lack: Lack, is_lacking: bool, place: TextPlace) -> None:
        if lack is Lack.INVERSE and (factors := factors_of(subject)):
            old = self.history.last(family := factors[0].rstrip("'")).said.singular
            others = (own for own in old if own != factors and factors[1:])
            if (new := (*sorted({factors, *old}),) if is_lacking else (*others,)) or old:
                self.history.mark(family, place, singular=new)
        elif lack is not Lack.INVERSE:
            flag = _FLAGS[lack]
            terms = subject[1:-1] if is_enclosed(subject, "(", r"\{") else subject  # of a sequence
            for family in (own.removesuffix("()") for own in _subjects(terms)):
                if getattr(self.history.last(family).said, flag) != is_lacking:
                    self.history.mark(family, place, **{flag: is_lacking})

    def _note_geometry(
        self, family: str, phrases: list[str], sentence: Sentence, i: int, place: TextPlace
    ) -> None:
        """A name that starts anew keeps neither."""
        if not phrases or _SUPPOSED_IN_PASSING.search(sentence.before(i).lower()):
            return
        said, after = self.history.last(family).said, sentence.after(i)
        is_new = bool(IS_NEW.match(after)) or any(map(_ANY_AT_ALL.search, phrases))
        of_convexity = [own for own in phrases if "convex" in own]
        is_convex = any(map(_CONVEX.search, of_convexity)) and not _OF_A_PART.match(after)
        if is_convex != said.is_convex and (of_convexity or is_new):
            self.history.mark(family, place, is_convex=is_convex)
        is_a_metric = "a metric" in phrases and family in _DISTANCES
        if is_a_metric or (is_new and said.is_a_metric):
            self.history.mark(family, place, is_a_metric=is_a_metric)

    def _note_chance(
        self, family: str, phrases: list[str], sentence: Sentence, i: int, place: TextPlace
    ) -> None:
        if any(map(_FIXED.fullmatch, phrases)):
            if not sentence.says(_IN_ONE_CASE):
                self.history.mark(family, place, is_fixed=True)
        elif _is_random(phrases, sentence, i):
            self.history.mark(family, place, is_random=True)
        elif self.history.last(family).said.is_fixed and IS_NEW.match(sentence.after(i)):
            self.history.mark(family, place, is_fixed=False)


def _meant_by(
    cue: re.Pattern[str], sentence: Sentence, antecedents: Antecedents, most: int = 1
) -> list[str]:
    return [x for own in antecedents.meant_by(cue, sentence, most) for x in _subjects(own)]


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
