"""Plain labels for what was written in LaTeX. Two are the same only if they mean the same."""

import re
from collections import Counter
from collections.abc import Mapping

from numerics.terms.tree import Term
from theory.documents.opaque.forms import Form
from theory.documents.opaque.quantities import Quantities, text
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import partners, split
from theory.documents.syntax.labels import symbol_label as symbol_label
from theory.documents.syntax.syntax import Node, is_decorated, letters_in
from theory.documents.syntax.tokens import Kind, Tokens, written

Values = Mapping[str, Term]  # of bound variables and parameters, by the letter

_SUMMAND = r"(\d+|([2-9]|[1-9]\d+)?x)"  # 0i and 1i are pairs of indices, and no products
_INDEX = re.compile(f"[-+]?{_SUMMAND}([-+]{_SUMMAND})*")


class Speller:
    def __init__(self, quantities: Quantities, values: Values) -> None:
        self.quantities, self.values = quantities, values

    def letters(self, tokens: Tokens) -> frozenset[str]:
        places = range(len(tokens))
        given = [self.values[tokens[i].text] for i in places if self._has_value(tokens, i)]
        others = [tokens[i] for i in places if not self._has_value(tokens, i)]
        return letters_in(others) | self.quantities.letters(*given)

    def _has_value(self, tokens: Tokens, place: int) -> bool:
        return tokens[place].text in self.values and not is_decorated(tokens, place)

    def symbol(self, latex: str) -> str:
        if latex not in self.values:
            return symbol_label(latex)
        value = self.quantities.canonical(self.values[latex])
        return f"({text(value)})" if value.args else text(value)

    def label(self, name: Node) -> str:
        below, above = self.script(name.below), self.script(name.above)
        label = symbol_label(name.mark) if below or above else self.symbol(name.mark)
        if below:
            label += f"_{below}" if re.fullmatch(r"\w+", below) else f"_{{{below}}}"
        if above:
            label += above if re.fullmatch(r"['∗⋆]+", above) else f"^{{{above}}}"
        return label

    def script(self, tokens: Tokens) -> str:
        if len(tokens) < 2:
            return self._index(tokens) or self.spelt(tokens) if tokens else ""
        return ",".join(self._index(part) or self.spelt(part) for part in split(tokens, ","))

    def _index(self, tokens: Tokens) -> str:
        """In a normal form, if it is as simple as 2t + 1."""
        pattern = "".join("x" if token.kind is Kind.LETTER else token.text for token in tokens)
        if pattern.isdigit() or len(pattern) > 40 or not _INDEX.fullmatch(pattern):
            return ""
        if re.fullmatch(r"\d+x", pattern) and tokens[-1].text in self.values:
            value = self.symbol(tokens[-1].text)  # 2i may be a pair too, so it is not worked out
            return pattern[:-1] + (f"({value})" if value.isdigit() else value)
        letters, sizes = (token for token in tokens if token.kind is Kind.LETTER), Counter[str]()
        for sign, digits, letter in re.findall(r"([-+]?)(?=[\dx])(\d*)(x?)", pattern):
            for label, size in self._summands(next(letters).text) if letter else [("1", 1)]:
                sizes[label] += size * int(sign + (digits or "1"))
        ordered = sorted(
            (label == "1", size < 0, label, size) for label, size in sizes.items() if size
        )
        parts = (
            ("-" if minus else "+")
            + str(abs(size)) * bool(plain or abs(size) != 1)
            + label * (not plain)
            for plain, minus, label, size in ordered
        )
        return "".join(parts).removeprefix("+") or "0"

    def _summands(self, letter: str) -> list[tuple[str, int]]:
        if letter not in self.values:
            return [(symbol_label(letter), 1)]
        form = self.quantities.form(self.values[letter])
        if any(size.q != 1 for _, size in form):
            return [(self.symbol(letter), 1)]
        return [(text(self.quantities.term(Form.of(m))), int(size.p)) for m, size in form]

    def spelt(self, tokens: Tokens) -> str:
        closing, parts, i = partners(tokens), list[str](), 0
        while i < len(tokens):
            token, end = tokens[i], i
            if i and tokens[i - 1].text in ("_", "^"):
                end = closing.get(i, i) if token.text == "{" else i
                inside = self.script(tokens[i + 1 : end] if end > i else [token])
                parts.append(inside if len(inside) == 1 else f"{{{inside}}}")
            elif token.kind in (Kind.BEGIN, Kind.END):
                parts.append(f"{token.text}[" if token.kind is Kind.BEGIN else "]")
            else:
                part = (self.symbol if self._has_value(tokens, i) else symbol_label)(token.text)
                if token.text == r"\to" and token.inner:
                    part += f"^{{{written(token.inner)}}}"
                apart = token.text in words.ALL_RELATIONS or (len(part) > 1 and part.isalpha())
                parts.append(f" {part} " if apart else part)
            i = end + 1
        label = re.sub(r" +", " ", "".join(parts)).strip()
        joined = len(tokens) > 1 and f"\\{label}" in words.GREEK
        return " ".join(label) if joined else re.sub(r"(?<=[({\[]) | (?=[)}\],_^(])", "", label)
