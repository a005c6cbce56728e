"""The comments that give a document's steps their context."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from theory.documents.elaboration.clauses import clauses, needs_types
from theory.documents.elaboration.parser import TypedParser
from theory.documents.elaboration.statements import Statements
from theory.documents.rates.notation import varying
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outermost, split
from theory.documents.syntax.cleaning import cleaned
from theory.documents.syntax.conventions import BASE, READINGS, Conventions
from theory.documents.syntax.definitions import Definition, definition
from theory.documents.syntax.parser import parse
from theory.documents.syntax.relations import hypotheses_in, statement
from theory.documents.syntax.syntax import Shape
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, tokenize, written
from theory.plain.typography import as_it_looks

OPENING = re.compile(r"(?:%+|<!--)\s*lemmata\s*:\s*(\w*)\s*", re.IGNORECASE)
REFERENCE = re.compile(r"\\(?:eq|c|C|auto)?ref ?\{([^}]*)\}")
LASTING = ("given", "let", "function", "number", "constant", "convention", "forget", "vary")
FOR_THE_NEXT_DISPLAY = ("using", "skip", "accept")
_WORDS = (*LASTING, *FOR_THE_NEXT_DISPLAY)


@dataclass(frozen=True, eq=False)
class Comment:
    word: str  # the text's own are also "end", of a :=, and "overrule", of a let too
    token: Token
    text: str = ""
    given: Sequence[Tokens] = ()
    definitions: Sequence[Definition] = ()
    names: Sequence[str] = ()
    settles: tuple[str, str] | None = None
    varying: tuple[Tokens, ...] = ()

    @property
    def is_from_the_text(self) -> bool:
        """It stands for a := or for the end of one, and was not typed as a comment."""
        return self.token.kind is not Kind.COMMENT


def read_comment(token: Token, expand: Callable[[Tokens], Tokens]) -> Comment | None:
    if token.source.text[token.start] not in "%<":
        return None
    if (match := OPENING.match(token.text)) is None:
        _refuse_near_miss(token)
        return None
    word, text = match[1].lower(), token.text[match.end() :].removesuffix("-->").rstrip()
    word = word.removesuffix("s") if word in ("functions", "numbers", "constants") else word
    if word not in _WORDS:
        close = get_close_matches(word, _WORDS, 1)
        advice = f"write {close[0]}" if close else f"it takes {', '.join(_WORDS)}"
        raise Unreadable(token, f"a lemmata comment cannot start with {word!r}; {advice}")
    if not text and word != "skip":
        raise Unreadable(
            token, f"{word} needs {'a reason' if word == 'accept' else 'something'} after it"
        )
    if word in FOR_THE_NEXT_DISPLAY:
        labels = REFERENCE.sub(r"\1", as_it_looks(text).partition("%")[0])
        return Comment(
            word, token, text, names=[label.strip() for label in labels.split(",") if label.strip()]
        )
    if word == "convention":
        return Comment(word, token, settles=_convention(token, text))
    start = token.start + match.end()
    typed = [
        t
        for t in tokenize(token.source, start, start + len(text))
        if t.text not in ("$", r"\(", r"\)")
    ]
    for keyword in (t for t in typed if t.kind is Kind.LETTERS and t.text in ("or", "not", "in")):
        if (
            token.source.text[keyword.start - 1].isspace()
            and token.source.text[keyword.end : keyword.end + 1].isspace()
        ):
            raise Unreadable(
                keyword,
                f"the word {keyword.text} is not read; write LaTeX, with commas between hypotheses",
            )
    formula = cleaned(expand([t.spelt(",") if t.text == "and" else t for t in typed]))
    formula = formula[:-1] if formula and formula[-1].text in ".,;" else formula
    return _declaration(word, token, formula)


def _refuse_near_miss(token: Token) -> None:
    """Its hypotheses would be lost without a word."""
    near = re.match(r"(?:%+|<!--)[\s!@-]*([A-Za-z]{5,9})(\W*)(\w*)", token.text)
    name, word = (near[1].lower(), near[3].lower()) if near else ("", "")
    is_ours = name not in ("lemma", "lemmas") and get_close_matches(name, ["lemmata"], 1, 0.8)
    is_typed = get_close_matches(word, _WORDS, 1, 0.8)
    if is_ours and is_typed:
        raise Unreadable(token, f"this is nearly a lemmata comment; write lemmata: {is_typed[0]}")


def _convention(token: Token, text: str) -> tuple[str, str]:
    kind, _, reading = (
        part.strip() for part in re.sub(r"\s*=\s*|\s+", "=", text, count=1).partition("=")
    )
    if kind == "base" and BASE.fullmatch(reading):
        return kind, reading
    if kind not in READINGS:
        raise Unreadable(
            token, f"there is no convention {kind!r}; they are base, {', '.join(READINGS)}"
        )
    if reading not in READINGS[kind]:
        raise Unreadable(token, f"the convention {kind} is {' or '.join(READINGS[kind])}")
    return kind, reading


def _declaration(word: str, token: Token, formula: Tokens) -> Comment:
    if word == "given":
        given = clauses(formula)
        for hypothesis in given or [formula]:
            if needs_types(hypothesis):
                Statements(token, Conventions(parser=TypedParser)).statement(hypothesis)
            else:
                statement(hypothesis, token, Conventions())
        return Comment(word, token, given=given)
    if word == "let":
        if match := re.fullmatch(r"\\log:?=\\log_\{?(\d+)\}?", written(formula)):
            return Comment(word, token, settles=_convention(token, f"base {match[1]}"))
        return Comment(
            word,
            token,
            definitions=[_let(part, token) for part in hypotheses_in(formula) or [formula]],
        )
    if word == "vary":
        if not all(map(varying, parts := split(formula, ","))):
            raise Unreadable(token, r"write vary n \to \infty, x \to 0^+, d")
        return Comment(word, token, varying=tuple(parts))
    nodes = [parse(part, token, Conventions(surveying=True)) for part in split(formula, ",")]
    if word == "forget":
        for node in nodes:
            if node.shape is not Shape.NAME:
                raise Unreadable(node.tokens[0], f"{node.latex} is not a name")
        return Comment(word, token, names=[node.mark for node in nodes])
    if word == "function":
        nodes = [node.args[0] if node.shape is Shape.CALL else node for node in nodes]
        for node in nodes:
            if node.shape is not Shape.NAME:
                raise Unreadable(node.tokens[0], f"{node.latex} is not the name of a function")
    return Comment(
        word, token, names=[n.spelling if n.shape is Shape.NAME else n.latex for n in nodes]
    )


def _let(formula: Tokens, token: Token) -> Definition:
    signs = [i for i in outermost(formula) if formula[i].text in words.ALL_RELATIONS]
    if len(signs) != 1 or formula[signs[0]].text not in ("=", ":="):
        raise Unreadable(token, "write let name = formula")
    left, sign, body = formula[: signs[0]], formula[signs[0]], formula[signs[0] + 1 :]
    parse(body, sign, Conventions())
    return definition(left, sign, body, declared=True)
