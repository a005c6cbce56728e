"""Words that take away what a step is otherwise granted: an inverse, a bound, a total mass of 1."""

import re
from collections.abc import Iterator

from theory.documents.prose.sentences import Sentence
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split, texts
from theory.documents.syntax.natures import Lack
from theory.documents.syntax.syntax import is_capital
from theory.documents.syntax.tokens import Kind, Tokens, written

_NOT = r"(not|n['’]t|never|no longer|fails? to)( (necessarily|always|assumed|to|be|have|of|an?))*"
_UNLESS_DENIED = r"(?<!non-)(?<!non )(?<!not )(?<!never )(?<!\bno )\b"
_FULL_RANK = r"full[ -]((column|row)[ -])?rank"
_WORDS = {  # that say it is lacking, and that say it is not
    Lack.INVERSE: (
        rf"{_UNLESS_DENIED}(singular\b(?![ -](val|vec))|rank[ -]deficien|"
        r"degenerate(?! (solution|case))|linearly dependent|(multi-?)?collinear|zero eigenvalue)|"
        r"low[ -]rank(?! (perturbation|update|correction) (of|to))|"
        r"non-?trivial (null ?space|kernel)|"
        rf"\bnon-?invertible|{_NOT} (invert(ible|ed)|{_FULL_RANK}|inverse)|\bno inverse|"
        r"\brank (at most|less than|below|(strictly )?smaller)|\brank[ -](one|1|§)",
        rf"invertible|non-?singular|not singular|{_FULL_RANK}|positive[ -]definite",
    ),
    Lack.BOUND: (rf"\bunbounded|{_NOT} bounded|without bound", r"\bbounded|compact"),
    Lack.MASS: (
        rf"\b(un|non)-?normali[sz]ed|improper|{_NOT} (normali[sz]ed|(sum|integrate) to)",
        r"\bnormali[sz]ed|probability",
    ),
}
_PATTERNS = {lack: tuple(map(re.compile, own)) for lack, own in _WORDS.items()}
_ANY = re.compile("|".join(pattern for own in _WORDS.values() for pattern in own))
_ATTRIBUTE = re.compile(r"(?:(?!(?:of|for|to|in|on|with|is|are|and|then|so)\b)[\w§()-]+,? ){0,4}$")
_PREDICATE = re.compile(
    r"(?:(?:,? and|,) §)*,? (?:which |that )?(?:is|are|be|ha(?:s|ve)|with|of|may|can|might|need|"
    r"do(?:es)?|will|must|becomes?|grows?|fails?|denotes?)"
    r"(?:(?!,? (?:and|but|while) (?:§|let|the))"
    r"(?! (?:when|if|since|because|so|then|where|unless)\b)[^.;:])*"
)
_IN_A_CONDITION = re.compile(r"\b(if|when|whenever|unless|whether)\b[^,]*$")
_NOT_SUPPOSED = re.compile(r"(\bnot|n['’]t|without) (assum|requir|suppos)\w+( that)? $")
_OF_A_PART = re.compile(r"\b(of|to|on|in|at|by|from) $")
_IS_NEW = re.compile(r" (be|denote) ")
_A_LOW_RANK = re.compile(r"\\\w+\{[rR]ank\}\([^()]+\)(=\w)?(<|\\ll|\\le ?\w<)")
_TRANSPOSES = frozenset({*words.TRANSPOSES, "T", "'"})


def lacks_in(sentence: Sentence) -> Iterator[tuple[Tokens, Lack, bool]]:
    """Each subject, with whether it lacks that. A name that starts anew lacks nothing."""
    has_a_cue = _ANY.search(sentence.text.lower()) is not None
    for i, formula in enumerate(sentence.formulas):
        is_new = _IS_NEW.match(sentence.gaps[i + 1]) is not None
        is_a_rank = bool(formula) and formula[0].kind is Kind.WORD
        if not (has_a_cue or is_new or is_a_rank):
            continue
        before = sentence.before(i).lower()
        if _IN_A_CONDITION.search(before):
            continue
        if is_a_rank and _A_LOW_RANK.match(written(formula)):
            yield formula[2 : texts(formula).index(")")], Lack.INVERSE, True
            continue
        said = _words_about(sentence, i, before) if has_a_cue else ""
        for lack, (denies, affirms) in _PATTERNS.items():
            is_affirmed = affirms.search(said) is not None
            is_denied = bool(denies.search(said) or (is_affirmed and _NOT_SUPPOSED.search(before)))
            if is_denied or is_new or is_affirmed:
                subjects = split(split(formula, {*words.ALL_RELATIONS, ":"})[0], ",")
                yield from (
                    (own, lack, is_denied)
                    for own in subjects
                    if own and "mathbb" not in own[0].text
                )


def _words_about(sentence: Sentence, place: int, before: str) -> str:
    attribute = _ATTRIBUTE.search(before[-80:])
    predicate = _PREDICATE.match(sentence.after(place).lower())
    is_its_subject = not _OF_A_PART.search(before) or re.search(r"(columns|rows) of $", before)
    said = predicate[0] if predicate and is_its_subject else ""
    if "rank §" in said:  # rank n may be all that it can have
        rank = sentence.formulas[place + 1 + said[: said.index("rank §")].count("§")]
        said = said if {"<", r"\ll", "-"} & {*texts(rank)} else said.replace("rank §", "")
    return f"{attribute[0] if attribute else ''}; {said}"


def factors_of(matrix: Tokens) -> tuple[str, ...]:
    """The families of a product, each with a prime if it is transposed. A sum has none."""
    factors: list[str] = []
    if not {*words.SIGNS, "("}.isdisjoint(texts(matrix)):
        return ()
    for last, token, after in zip(
        ["", *texts(matrix)], matrix, [*texts(matrix[1:]), ""], strict=False
    ):
        is_raised = last in ("^", "{") or token.text == "'"
        if factors and is_raised and token.text in _TRANSPOSES:
            factors[-1] += "'"
        elif token.kind is Kind.LETTER and is_capital(token.text) and last not in ("_", "^", "{"):
            factors.append(token.text + "_" * (after == "_"))
    return tuple(factors)
