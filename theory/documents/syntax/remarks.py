"""What the words beside a formula do to it. Words that are not listed here block its verdict."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import is_enclosed
from theory.documents.syntax.symbols import prose_of
from theory.documents.syntax.tokens import Kind, Token, Tokens, written


class Sense(Enum):
    CONDITION = auto()  # "for", "if": a hypothesis follows
    REASON = auto()  # "since", "by Jensen": it leaves the statement as it is
    AND = auto()
    OR = auto()
    SO = auto()  # what follows may rest on what precedes
    WEAKENING = auto()  # "for some", "almost surely": the bare statement implies what is said
    UNKNOWN = auto()


_CONDITIONS = r"for|if|when(ever)?|provided|where|with|such that|s\.? ?t\.?|subject ?to|given|on|as"
_REASONS = (
    r"since|because|by|using|use|from|due|cf|see|via|recall|apply|applying|"
    r"(now )?(note|notice|observe)"
)
_AND = r"and|while|but|whereas|and also"
_SO = r"(and )?(so( that)?|hence|thus|therefore|then|i\.e\.?|that is|which (gives|yields|implies))"
_OTHERS = (
    r"or|vs\.?|versus|otherwise|else|is|are|has|have|in|w\.\w\S*|a\.[se]\.?|almost|uniformly|"
    r"iff|unless|except|only|not|mod(ulo)?|implies|fails|holds|does"
)
_PLAIN_CONDITION = (
    r"(and )?(for( all| any| every| each)?|if|when(ever)?|provided( that)?|where|with|such that)"
)
_WEAKENING = frozenset(
    """a.e a.s all almost an a and any are as at constant constants each else enough even event
    eventually every everywhere exists fixed for given high holds if in integer integers is large
    least natural nonnegative nonzero number numbers odd on or otherwise positive probability
    provided real s.t small some st subject subjectto such sufficiently surely that the then there
    to uniformly universal absolute w.h.p w.p when whenever where with""".split()
)
_IN_A_CIRCUMSTANCE = r"at|near|under(?!.*(assum|hypothes))"
_EQUALITY_CASE = r"(with|and) equality\b.*"
_NAMES_A_REASON = re.compile(
    r"\b(inequalit|ineq|lemma|theorem|thm|prop|corollar|def|dfn|assumption|hypothes|equation|eqn?\b|"
    r"identit|rule|formula|law|bound|linear|convex|concav|smooth|lipschitz|independen|i\.?i\.?d|"
    r"symmetr|monoton|triangle|algebra|arithmetic|simplif|rearrang|expan|substitut|telescop|"
    r"induct|optimality|factor|cancel|collect|combin|complet|divid|multipl|add|subtract|sum|"
    r"integrat|differentiat|plug|tak|tower|chang|union|orthogonal|unbiased|step|fact|claim|above|"
    r"jensen|cauchy|schwarz|h\W*ö?o?lder|young|markov|chebyshev|hoeffding|chernoff|taylor|fubini|"
    r"obvious|clear|trivial|exercise|non-?negativ|according to|q\.?e\.?d|always$|"
    r"bayes|am.{1,2}gm|c-?s\b|pythagor|minkowski|bernoulli|stirling|as (desired|required|claimed))"
    r"|\w['’]s\b|\w{3}(ity|ness|ance|ence|ansive|active|action|tonic|ality)\b|"
    r"\b(trace|projection|optimal|minimi[sz]|maximi[sz]|update|recursion|iterat|woodbury|"
    r"decomposition|explicit form|"
    r"sherman|schur|bellman|gibbs|fenchel|bregman|azuma|bernstein|mcdiarmid|lotus|it[oô]\b)"
)
# These can turn a statement round, or change what its signs mean.
_TURNING = re.compile(
    r"\b(not?|never|false|fails?|wrong|incorrect|mod|modulo|approx\w*|up to|only|iff|"
    r"order(?! (optimality|condition))|"
    r"in (distribution|law|probability|expectation|the limit)|with \w* ?probability|"
    r"asymptotic\w*|heuristic\w*|converge\w*|limiting|lineari[sz]ed|truncated|"
    r"absurd\w*|impossib\w*|contradict\w*|falsity|parity|congruen\w*|boolean|tolerance|"
    r"unless|except|ignor\w+|neglect\w*|in general|complex|characteristic)\b|n['’]t"
)
_TAG = (
    r"([A-Z]\.?)?\d+(\.\d+)*[a-z]?'?|[a-e]|[ivx]{2,4}|[IVX]{1,4}|i|"
    r"(\*|\\(star|d?dagger|diamond|(heart|spade|club|diamond)suit)| )+"
)
_UP_TO_A_CONSTANT = ("c", "*", r"\ast")  # over a sign, and with no brackets round it
_NO_REMARKS = (r"\intertext{}", r"\shortintertext{}")  # prose, like that around the display


def parts_of(token: Token) -> Iterator[Tokens | str]:
    """The prose and the formulas of a text or a word, in order."""
    if not token.inner:
        yield token.text.partition("{")[2][:-1]
        return
    tokens, cuts = token.inner, list[int]()
    depth = 0  # of braces in the open formula, where a text may hold a formula of its own
    for i, own in enumerate(tokens):
        if own.text in ("$", r"\(", r"\)") and depth <= 0:
            cuts.append(i)
        is_in_a_formula = len(cuts) % 2 == 1
        depth = depth + (own.text == "{") - (own.text == "}") if is_in_a_formula else 0
    for n, (a, b) in enumerate(pairwise([-1, *cuts, len(tokens)])):
        part = tokens[a + 1 : b]
        is_cited = any(t.text in words.REFERENCES for t in part)
        yield part if n % 2 else prose_of(part) + (" (see above)" if is_cited else "")


def words_in(tokens: Tokens) -> str:
    texts = (token for token in tokens if token.kind in (Kind.TEXT, Kind.WORD))
    return " ".join(part for token in texts for part in parts_of(token) if isinstance(part, str))


def _starts(pattern: str, prose: str) -> bool:
    return re.match(rf"[\s,(\[]*({pattern})(?![A-Za-z-])", prose.lower()) is not None


def opens_a_remark(prose: str) -> bool:
    """Whether it cannot be the name of a quantity."""
    return prose.strip()[:1] in "([" or _starts(
        "|".join((_CONDITIONS, _REASONS, _AND, _SO, _OTHERS)), prose
    )


def is_whole(remark: Token) -> bool:
    """Whether it is a phrase that no formula after it completes."""
    phrases = r"a\.[se]|almost (surely|everywhere)|otherwise|else|w\.h\.p|with high probability"
    return re.fullmatch(phrases, _plain(words_in([remark]))) is not None


def is_tag(tokens: Tokens) -> bool:
    """Whether, set apart, it would be a number that was given by hand, as (3.1) or (ii)."""
    is_short = len(tokens) < 11 and is_enclosed(tokens, "(", "[")
    return is_short and re.fullmatch(_TAG, written(tokens[1:-1])) is not None


def _plain(prose: str) -> str:
    return " ".join(re.sub(r"[,;:()\[\]]", " ", prose).split()).strip(". ").lower()


def sense_of(prose: str) -> Sense:
    said = _plain(prose)
    for pattern, sense in (
        (_PLAIN_CONDITION, Sense.CONDITION),
        (_AND, Sense.AND),
        (r"or( equivalently)?|equivalently", Sense.OR),
        (_SO, Sense.SO),
        (rf"(({_REASONS})\b.*)?|{_EQUALITY_CASE}", Sense.REASON),
    ):
        if re.fullmatch(pattern, said):
            return Sense.UNKNOWN if re.search(r"\bmod(ulo)?\b", said) else sense
    if all(word.rstrip(".") in _WEAKENING or word.isdigit() for word in said.split()):
        return Sense.WEAKENING
    if said.startswith("assuming"):
        return Sense.WEAKENING
    is_a_name = re.fullmatch(r"\([A-Z][A-Za-z-]+\)", prose.strip())  # as (Gibbs)
    is_reason = (
        is_a_name or re.fullmatch(_TAG, prose.strip(" ()[]")) or _NAMES_A_REASON.search(said)
    )
    is_conditional = _starts(_CONDITIONS, said) and not _starts("as", said)
    is_plain = is_reason and not is_conditional and not _TURNING.search(said)
    if is_plain and _starts(_IN_A_CIRCUMSTANCE, said):
        return Sense.WEAKENING
    return Sense.REASON if is_plain else Sense.UNKNOWN


def _states_only_relations(text: Token) -> bool:
    """As "as $x > 0$" does, and "as $n \\to \\infty$" and "as $n$ grows" do not."""
    formulas = [part for part in parts_of(text) if not isinstance(part, str)]
    spelt = [{words.SPELLINGS.get(t.text, t.text) for t in formula} for formula in formulas]
    signs = [own & words.ALL_RELATIONS for own in spelt]
    is_plain = re.fullmatch(r"as( and)*", _plain(words_in([text]))) is not None
    return is_plain and bool(signs) and all(own and own <= {*words.RELATIONS} for own in signs)


def sense_of_text(token: Token) -> Sense:
    """Of a text that may hold formulas, as "for $x > 0$ and $y > 0$" does."""
    prose = words_in([token])
    if token.text in _NO_REMARKS:
        return Sense.REASON
    if token.text == r"\tag{}":  # a name, whatever its words
        return Sense.UNKNOWN if _TURNING.search(_plain(prose)) else Sense.REASON
    first, *rest = (part for part in parts_of(token) if isinstance(part, str))
    if _plain(first) == "as" and _states_only_relations(token):
        return Sense.REASON
    joins = rf"|and|({_PLAIN_CONDITION})(?<!and for)(?<!and if)(?<!and when)"
    if sense_of(first) is Sense.CONDITION and all(re.fullmatch(joins, _plain(s)) for s in rest):
        return Sense.CONDITION
    return sense_of(prose)


def sense_of_mark(sign: Token) -> Sense:
    """Of what is written above a relation sign."""
    mark = sign.inner
    if not mark or any(token.text in words.REFERENCES for token in mark):
        return Sense.REASON
    shown = (t for t in mark if t.text not in (*words.TEXTS, *words.UPRIGHT, *words.SILENT))
    spelt = re.sub(r"\\mathclap|\\rm\b|[{}$\s]", "", written(list(shown)))
    if _TURNING.search(_plain(prose_of(mark))) or re.search(r"mod(?![a-z]{2})", spelt):
        return Sense.UNKNOWN
    if spelt in _UP_TO_A_CONSTANT or not words.RELATIONS.keys().isdisjoint(
        words.SPELLINGS.get(t.text, t.text) for t in mark[1:-1]
    ):
        return Sense.WEAKENING  # up to a constant, or where that relation holds
    if re.fullmatch(r"\\(ding|textcircled|circled)\w+|\\(zeta|xi)_\d", spelt):
        return Sense.REASON
    if re.fullmatch(rf"(\(?({_TAG}|[a-zA-Z]|[IVX]+|[A-Z]\w?\d?)\)?,?)+", spelt[:24]):
        return Sense.REASON
    sense = sense_of(prose_of(mark))
    is_worded = re.search("[A-Za-z]{2}|[a-z]\\.[a-z]", prose_of(mark))
    return sense if is_worded and sense in (Sense.REASON, Sense.WEAKENING) else Sense.UNKNOWN
