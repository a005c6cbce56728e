"""The labels of names. Two are the same only if they mean the same."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outer_texts, partners, split
from theory.documents.syntax.labels import symbol_label
from theory.documents.syntax.syntax import Node
from theory.documents.syntax.tokens import Kind, Tokens

_SUMMAND = r"(\d+|([2-9]|[1-9]\d+)?x)"  # 0i and 1i are pairs of indices, and no products
_LINEAR = re.compile(f"[-+]?{_SUMMAND}([-+]{_SUMMAND})*")


@lru_cache(maxsize=1 << 10)
def label_of(name: Node) -> str:
    return joined_label(name.mark, name.below, name.above)


def joined_label(mark: str, below: Tokens, above: Tokens) -> str:
    label, lower, upper = symbol_label(mark), script_label(below), script_label(above)
    if lower:
        label += f"_{lower}" if re.fullmatch(r"\w+", lower) else f"_{{{lower}}}"
    if upper:
        label += upper if re.fullmatch(r"['∗⋆]+", upper) else f"^{{{upper}}}"
    return label


def script_label(tokens: Tokens) -> str:
    if not tokens:
        return ""
    if len(tokens) == 1 and tokens[0].kind is Kind.LETTER:  # as most others are
        return symbol_label(tokens[0].text)
    parts = split(tokens, ",") if tokens[1:] else [tokens]
    return ",".join(_normal(part) or spelt(part, is_a_script=True) for part in parts)


def _normal(tokens: Tokens) -> str:
    """In one order, if it is as simple as 2t + 1."""
    pattern = "".join("x" if token.kind is Kind.LETTER else token.text for token in tokens)
    if pattern.isdigit() or len(pattern) > 40 or not _LINEAR.fullmatch(pattern):
        return ""
    letters, sizes = (token for token in tokens if token.kind is Kind.LETTER), Counter[str]()
    for sign, digits, letter in re.findall(r"([-+]?)(?=[\dx])(\d*)(x?)", pattern):
        sizes[symbol_label(next(letters).text) if letter else ""] += int(sign + (digits or "1"))
    ordered = sorted(
        (not label, size < 0, label, abs(size)) for label, size in sizes.items() if size
    )
    parts = (
        ("-" if is_minus else "+") + (label if label and size == 1 else f"{size}{label}")
        for _, is_minus, label, size in ordered
    )
    return "".join(parts).removeprefix("+") or "0"


class Grant(NamedTuple):
    """What a name is taken to be."""

    label: str
    noun: str


def in_words(grants: Iterable[Grant]) -> list[str]:
    labels: dict[str, list[str]] = {}
    for label, noun in dict.fromkeys(grants):
        labels.setdefault(noun, []).append(label)
    return [described(own, noun) for noun, own in labels.items()]


def described(labels: Sequence[str], noun: str) -> str:
    """Such as "a, b and c are constants"."""
    *others, last = labels
    if others:
        return f"{', '.join(others)} and {last} are {noun}s"
    return f"{last} is {noun}" if noun.startswith("the ") else f"{last} is a {noun}"


@lru_cache(maxsize=1 << 10)
def as_an_operand(node: Node) -> tuple[str, str]:
    """Its label and its LaTeX, in brackets if it could seem to take in what stands beside it."""
    outer = outer_texts(node.tokens)
    if outer[0] in words.BINDERS or not words.OPERATORS.isdisjoint(outer):
        return f"({spelt(node.tokens)})", f"({node.latex})"
    return spelt(node.tokens), node.latex


def spelt(tokens: Tokens, *, is_a_script: bool = False) -> str:
    closing, parts, i = partners(tokens), list[str](), 0
    while i < len(tokens):
        token, end = tokens[i], i
        if i and tokens[i - 1].text in ("_", "^"):
            end = closing.get(i, i) if token.text == "{" else i
            inside = script_label(tokens[i + 1 : end] if end > i else [token])
            if parts[-1] == "^" and inside in ("∗", "⋆", "ᵀ") and not is_a_script:
                parts.pop()
            parts.append(inside if len(inside) == 1 else f"{{{inside}}}")
        else:
            part = symbol_label(token.text)
            if token.inner and token.text in (r"\to", r"\gets"):
                part += f"^{{{spelt(token.inner)}}} "
            is_apart = token.text in words.ALL_RELATIONS or (len(part) > 1 and part.isalpha())
            is_between = bool(i) and tokens[i - 1].text not in (*words.BRACKETS, r"\|", "|")
            is_apart |= token.text in (*words.SIGNS, "*") and is_between and not is_a_script
            ending = " " if token.text in (",", ";") and not is_a_script else ""
            parts.append(f" {part} " if is_apart else part + ending)
        i = end + 1
    label = re.sub(r" +", " ", "".join(parts)).strip()
    if len(tokens) > 1 and f"\\{label}" in words.GREEK:
        return " ".join(label)
    return re.sub(r"(?<=[({\[]) |(?<![-+∗,;]) (?=[)}\],_^(])", "", label)
