"""One token for each symbol, word or marked sign. Those that print differently stay different."""

import re
from collections.abc import Iterator
from functools import cache

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.tokens import BLANK, Kind, Token, Tokens, Unreadable, braced, written

_NAMED = {*words.FUNCTIONS, *words.EXTREMA, r"\argmin", r"\argmax", r"\lim", r"\det"}
_STYLES = {r"\textbf": r"\mathbf", r"\textsf": r"\mathsf", r"\texttt": r"\mathtt"}
_STYLES |= dict.fromkeys((r"\textit", r"\emph"), r"\mathit")
_A_FONT = re.compile(r"\\math(?:bb|bf|cal|sf)\{([A-Z])\}")
_ENDINGS = {r"\mathbb{V}": ("ar",), r"\mathbb{C}": ("ov", "orr")}
_LOOKS = {*words.SPACES, *words.GAPS, *words.SILENT, *words.TEXTS, *words.SWITCHES}


def prose_of(tokens: Tokens) -> str:
    """The words among the tokens, without commands or braces."""
    kept = (
        " " if t.kind in BLANK or t.text in words.SPACES else t.text
        for t in tokens
        if t.text in words.SPACES or (t.kind is not Kind.COMMAND and t.text not in "{}")
    )
    return re.sub(r"\s+", " ", "".join(kept))


@cache
def is_a_word(run: str) -> bool:
    """Such as Regret or loss, rather than a product such as abcd or mnpq."""
    spoken = re.fullmatch(r"[A-Za-z][a-z]{3,}", run) and re.search("[aeiou]", run[1:])
    return bool(spoken and list(run) != sorted(run))


def decorated(command: Token, inside: Tokens) -> Iterator[Token]:
    inside = [t for t in inside if t.text not in "{}"] if len(inside) == 3 else inside
    if not inside:
        raise Unreadable(command, f"{command.text} lacks an argument")
    first, end = inside[0], max(command.end, inside[-1].end)
    if (
        len(inside) > 1
        and all(t.kind is Kind.LETTER for t in inside)
        and command.text in words.FONTS
    ):
        word = command.spelt(f"{command.text}{{{written(inside)}}}", Kind.WORD)
        yield word._replace(end=end)
    elif (first.kind in (Kind.LETTER, Kind.WORD, Kind.TEXT) or first.text.isdigit()) and (
        len(inside) == 1 or _is_one_subscript(inside[1:])
    ):
        letter = command.spelt(f"{command.text}{{{first.text}}}", Kind.LETTER)
        yield from (letter._replace(end=end), *inside[1:])
    else:
        yield from (command, *braced(command, inside))


def _is_one_subscript(tokens: Tokens) -> bool:
    texts = [token.text for token in tokens]
    is_braced = texts[1:2] == ["{"] and "}" not in texts[:-1]
    return texts[0] == "_" and (len(texts) == 2 or is_braced)


def _unstyled(token: Token) -> str:
    return re.sub(r"\\(?:mathrm|mathit|text)\{(.*)\}", r"\1", token.text)


def with_whole_words(tokens: list[Token]) -> list[Token]:
    """As `\\mathbb{V}ar` is one word, and no product."""
    for i in reversed([i for i, token in enumerate(tokens) if token.text in _ENDINGS]):
        for end in range(i + 2, min(i + 4, len(tokens)) + 1):
            rest = "".join(map(_unstyled, tokens[i + 1 : end]))
            if rest in _ENDINGS[tokens[i].text]:
                word = _A_FONT.sub(r"\1", tokens[i].text) + rest
                whole = tokens[i].spelt(rf"\mathrm{{{word}}}", Kind.WORD)
                tokens[i:end] = [whole._replace(end=max(whole.end, tokens[end - 1].end))]
                break
    return tokens


def upright(command: Token, inside: Tokens) -> Iterator[Token]:
    parts = [_unstyled(token) for token in inside]
    if command.text == r"\operatorname" and parts[1:] and "".join(parts[1:]).isalpha():
        parts[0] = _A_FONT.sub(r"\1", parts[0])  # a word whose initial has a font
    name = "".join(parts).replace(" ", "") if len(parts) > 1 else "".join(parts).strip()
    font = r"\mathit" if command.text == r"\mathit" else r"\mathrm"
    if (function := "\\" + name.removeprefix("\\")) in _NAMED:
        yield command.spelt(function)
    elif name == "e" or (font == r"\mathit" and re.fullmatch(r"[A-Za-z]", name)):
        yield command.spelt(name, Kind.LETTER)
    elif re.fullmatch(r"d[a-z]", name) and name != "df":
        yield from (command.spelt(r"\mathrm{d}", Kind.LETTER), command.spelt(name[1], Kind.LETTER))
    elif re.fullmatch(r"[A-Za-z]", name):
        yield command.spelt(rf"\mathrm{{{name}}}", Kind.LETTER)
    elif re.fullmatch(r"[A-Za-z][A-Za-z0-9.]*(-[A-Za-z0-9]{2,})*", name):
        yield command.spelt(rf"{font}{{{name}}}", Kind.WORD)
    else:
        yield from inside


def text_of(command: Token, inside: Tokens) -> Iterator[Token]:
    """What a command such as \\text makes of its argument."""
    prose, font = prose_of(inside), _STYLES.get(command.text, r"\mathrm")
    word = prose.strip()
    is_plain = "$" not in prose and all(
        token.kind is not Kind.COMMAND or token.text in _LOOKS for token in inside
    )
    if is_plain and re.fullmatch(r"[A-Za-z]", word) and font in words.FONTS:
        yield command.spelt(f"{font}{{{word}}}", Kind.LETTER)
    elif is_plain and (re.fullmatch(r"[A-Za-z]|Prob", word) or f"\\{word}" in _NAMED):
        yield from upright(command.spelt(font), [command.spelt(c, Kind.LETTER) for c in word])
    elif is_plain and word in (".", ",", ";", "="):
        yield command.spelt(word)
    elif word or not is_plain:
        style = command.text if command.text in (*_STYLES, r"\textsc") else r"\text"
        text = f"{style}{{{prose if is_plain else written(inside)}}}"
        yield command.spelt(text, Kind.TEXT)._replace(inner=tuple(inside))
    elif any(token.text in words.GAPS for token in inside):
        yield command.spelt(r"\quad", Kind.GAP)


def marked(command: Token, mark: Tokens, base: Tokens) -> Iterator[Token]:
    """A sign keeps the remark above it as its `inner`, unless that makes another sign of it."""
    note = re.sub(
        r"\\(mathclap|text\w*|tiny|mbox|mathrm|rm|scriptsize)\b|[{}$\s.]", "", written(mark)
    )
    sign = base[0].text if len(base) == 1 else ""
    end = max(token.end for token in (command, *base))
    if sign == "=" and note.lower() in ("def", "df", r"\delta", r"\triangle", "defn"):
        yield command.spelt(":=")._replace(end=end)
    elif sign in words.ALL_RELATIONS and re.fullmatch(
        r"[dDLpP?!]|\\math(cal|bb)[DLP]|law|dist|set|\\cdot|", note
    ):
        yield command.spelt(r"\relation")._replace(end=end)
        yield from (command.spelt("_"), *braced(command, base))
        yield from (command.spelt("^"), command.spelt(rf"\text{{{note}}}", Kind.WORD))
    elif sign in (*words.ALL_RELATIONS, *words.INFERENCES):
        yield command.spelt(sign)._replace(end=end, inner=tuple(mark))
    else:
        raise Unreadable(command, f"{command.text} is read only over a relation")
