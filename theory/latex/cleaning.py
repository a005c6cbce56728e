"""A formula's tokens without what only affects its looks, and with one spelling for each sign."""

import re
import unicodedata
from collections.abc import Iterator

from theory.latex import vocabulary as words
from theory.latex.tokens import BLANK, Kind, Stream, Token, Tokens, Unreadable, letters_of, written

DEEPEST_GROUP = 60
_GAP = 12  # small spaces that add up to this width set something apart, as a \quad does

_PAIRS = {":=": ":=", "=:": "=:", "<=": r"\le", ">=": r"\ge", "==": "=", "<<": r"\ll", ">>": r"\gg"}
_SIDED = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}
_SIDED |= dict.fromkeys("<>", (r"\langle", r"\rangle"))
_NAMED = {*words.FUNCTIONS, *words.EXTREMA, r"\argmin", r"\argmax", r"\lim", r"\det"}
_LENGTH = re.compile(r" *-?[\d.]+ *(pt|e[mx]|[mc]m|in|mu)")
_INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}


def cleaned(tokens: Tokens) -> list[Token]:
    """What cannot be cleaned becomes a fault, which spoils only the step that holds it."""
    depth = 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if depth > DEEPEST_GROUP:
            cause = f"braces nest more than {DEEPEST_GROUP} deep, the limit"
            return [token.spelt(cause, Kind.FAULT)]
    return _Cleaner(tokens).run()


def _usual(token: Token) -> Token:
    text = words.SPELLINGS.get(token.text, token.text)
    if token.kind is Kind.CHARACTER and not text.isascii():
        name = unicodedata.name(text, "").replace("LAMDA", "LAMBDA")
        if match := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name):
            text = "\\" + (match[2].lower() if match[1] == "SMALL" else match[2].capitalize())
    return token if text == token.text else token.spelt(text)


def _braced(token: Token, inside: Tokens) -> list[Token]:
    return [token.spelt("{"), *inside, token.spelt("}")]


def prose_of(tokens: Tokens) -> str:
    """The words among the tokens, without commands or braces."""
    kept = (
        " " if t.kind in BLANK or t.text in words.SPACES else t.text
        for t in tokens
        if t.text in words.SPACES or (t.kind is not Kind.COMMAND and t.text not in "{}")
    )
    return re.sub(r"\s+", " ", "".join(kept))


class _Cleaner:
    def __init__(self, tokens: Tokens, depth: int = 0) -> None:
        self.depth = depth
        self.stream = Stream([_usual(token) for token in tokens])
        self.result: list[Token] = []

    def run(self) -> list[Token]:
        spaced, width = False, 0
        while self.stream.pending:
            token = self.stream.pending.pop()
            if token.kind in BLANK or token.text in words.SPACES:
                spaced, width = True, width + words.SPACES.get(token.text, 0)
                continue
            if width >= _GAP and not self.depth:
                self.result.append(token.spelt(r"\quad", Kind.GAP))
            width = 0
            try:
                made = list(self._clean(token))
            except Unreadable as error:
                made = [error.token.spelt(str(error), Kind.FAULT)]
            for new in made:
                self._add(new._replace(spaced=True) if spaced else new)
                spaced = False
        for i, token in enumerate(self.result):
            if token.text in _INFIXES:
                top, bottom = _braced(token, self.result[:i]), _braced(token, self.result[i + 1 :])
                return [token.spelt(_INFIXES[token.text]), *top, *bottom]
        return self.result

    def _add(self, token: Token) -> None:
        last = self.result[-1] if self.result else token.spelt("")
        if (
            (pair := last.text + token.text) in _PAIRS
            and last.text
            and (pair == ":=" or not token.spaced)
        ):
            self.result[-1] = last.spelt(_PAIRS[pair])._replace(end=token.end)
        elif pair == "!=" and not token.spaced and (last.spaced or self.stream.peek() == "0"):
            self.result[-1] = last.spelt(r"\ne")._replace(end=token.end)
        elif last.text == r"\not" and token.text in words.ALL_RELATIONS:
            self.result[-1] = last.spelt(r"\ne" if token.text == "=" else r"\relation")
        elif last.text == r"\arg" and token.text in (r"\min", r"\max"):
            self.result[-1] = last.spelt(r"\arg" + token.text[1:])
        elif last.text == "." and token.text == "." and len(self.result) > 1:
            self.result[-1] = last.spelt(r"\dots")
        elif not (last.text == r"\dots" and token.text == "." and not token.spaced):
            self.result.append(token)

    def _argument(self, token: Token) -> list[Token]:
        """As in `\\hat\\mathbf{x}`, a font may bring its own argument."""
        if self.stream.peek() in words.FONTS | words.UPRIGHT | words.ACCENTS | words.TEXTS:
            inner = self._inner(token, ())
            inner.stream, inner.result = self.stream, self.result
            return list(inner._clean(self.stream.single(token)))
        return self._inner(token, self.stream.argument(token)).run()

    def _inner(self, token: Token, tokens: Tokens) -> "_Cleaner":
        if self.depth >= DEEPEST_GROUP:
            self.stream.pending.clear()
            raise Unreadable(token, f"it is nested more than {DEEPEST_GROUP} deep, the limit")
        return _Cleaner(tokens, self.depth + 1)

    def _clean(self, token: Token) -> Iterator[Token]:
        text, stream = token.text, self.stream
        if token.kind is Kind.LETTERS:
            yield from self._letters(token)
        elif token.kind in (Kind.BEGIN, Kind.END, Kind.FAULT):
            if token.kind is Kind.BEGIN and text in (*words.ROW_ENVIRONMENTS, "array"):
                if re.fullmatch(r"\[[tbc]\]", written(stream.pending[:-4:-1])):
                    stream.optional(token)
                if text in ("array", "alignedat"):
                    stream.argument(token)
            yield token
        elif text == "{":
            yield from self._group(token, stream.until("}", token))
        elif text in words.LETTERS:
            yield token._replace(kind=Kind.LETTER)
        elif text in words.SIZES:
            yield from self._delimiter(token, stream.single(token))
        elif text in words.FONTS | words.ACCENTS:
            yield from _decorated(token, self._argument(token))
        elif text in words.UPRIGHT:
            stream.takes("*", token)
            yield from _upright(token, self._argument(token))
        elif text in words.TEXTS or text in (r"\intertext", r"\shortintertext", r"\tag"):
            yield from self._text(token)
        elif text in (r"\overset", r"\underset"):
            yield from _marked(token, stream.argument(token), self._argument(token))
        else:
            yield from self._layout(token)

    def _layout(self, token: Token) -> Iterator[Token]:
        text, stream = token.text, self.stream
        if text in words.SWITCHES:
            yield from self._switched(token)
        elif text == r"\label":
            yield token.spelt(written(stream.argument(token)).strip(), Kind.LABEL)
        elif text in words.REFERENCES:
            stream.optional(token), stream.argument(token)
            yield token.spelt(r"\text{(by a reference)}", Kind.TEXT)
        elif text in words.GAPS:
            if text == r"\hspace":
                stream.takes("*", token), stream.argument(token)
            yield token._replace(kind=Kind.GAP)
        elif text in words.DROPPED | words.COLOURED:
            stream.takes("*", token), stream.optional(token), stream.argument(token)
            if text in words.COLOURED:
                yield from self._spliced(token)
        elif text in words.TRANSPARENT | words.BRACED:
            if text == r"\smash":
                stream.optional(token)
            yield from self._spliced(token)
            if text in words.BRACED and stream.takes("_" if "under" in text else "^", token):
                self._argument(token)
        elif text in (r"\xrightarrow", r"\xleftarrow"):
            stream.optional(token), stream.argument(token)
            yield token.spelt(r"\to")
        elif text == "\\\\":
            if re.match(r"\*?\[-?[\d.]* ?(pt|e[mx]|[mc]m|in|\\)", written(stream.pending[:-12:-1])):
                stream.takes("*", token), stream.optional(token)
            yield token
        elif text in (r"\eqno", r"\leqno"):
            while stream.pending and stream.peek() != r"\label":  # the rest is the display's number
                stream.pending.pop()
        elif text in words.BREAKS:
            stream.optional(token)
        elif text in words.KERNS and (size := _LENGTH.match(written(stream.pending[:-12:-1]))):
            for _ in size[0].replace(" ", ""):
                stream.single(token)
            yield token._replace(kind=Kind.GAP)
        elif re.fullmatch(r"\\[a-z]*penalty", text):
            while stream.peek() in ("=", "-") or stream.peek().isdigit():
                stream.single(token)
        elif text not in words.SILENT:
            yield token

    def _spliced(self, token: Token) -> list[Token]:
        """Its contents stand as they are, unless they are the argument of something."""
        inside = self._argument(token)
        scripted = self.result and self.result[-1].text in ("^", "_")
        return _braced(token, inside) if scripted else inside

    def _switched(self, token: Token) -> Iterator[Token]:
        rest, font = self.stream.pending[::-1], token.spelt(words.SWITCHES[token.text])
        self.stream.pending.clear()
        yield from self._inner(token, [font, *_braced(token, rest)]).run()

    def _group(self, opening: Token, tokens: Tokens) -> Iterator[Token]:
        inside = self._inner(opening, tokens).run()
        last = self.result[-1].text if self.result else ""
        if [t.text for t in inside] == [","] and last.isdigit():
            if re.match(r"\d{3}(?!\d)", written(self.stream.pending[:-5:-1])):
                return  # between thousands
        is_argument = last in ("^", "_", "}", "]", r"\frac", r"\binom", r"\sqrt")
        is_argument |= len(self.result) > 1 and self.result[-2].text in (r"\frac", r"\binom")
        coloured = r"\color" in (token.text for token in tokens[:2])
        is_sign = len(inside) == 1 and inside[0].text in words.ALL_RELATIONS | words.OPERATORS
        if (coloured and not is_argument) or (last not in ("^", "_") and (is_sign or not inside)):
            yield from inside
        else:
            end = tokens[-1] if tokens else opening
            yield from (opening, *inside, end.spelt("}")._replace(spaced=False))

    def _letters(self, run: Token) -> Iterator[Token]:
        letters = [letter._replace(kind=Kind.LETTER) for letter in letters_of(run)]
        if self.result and self.result[-1].text in ("^", "_"):
            yield letters.pop(0)
        text = "".join(letter.text for letter in letters)
        bracket = self.stream.peek() in (*words.ROUND, *words.SIZES)
        name = max(filter(text.endswith, words.BARE), key=len, default="")
        if bracket and name:
            yield from letters[: -len(name)]
            yield (
                run.spelt(rf"\mathrm{{{name}}}", Kind.WORD)
                if name == "abs"
                else run.spelt(f"\\{name}")
            )
        elif (bracket and text in words.WORDS) or _is_a_word(text):
            yield run.spelt(rf"\mathrm{{{text}}}", Kind.WORD)
        else:
            yield from letters

    def _delimiter(self, size: Token, token: Token) -> Iterator[Token]:
        side = words.SIZES[size.text]
        token = token._replace(start=size.start) if size.source is token.source else token
        if token.text in _SIDED and side in ("l", "r"):
            yield token.spelt(_SIDED[token.text][side == "r"])
        elif token.text != ".":
            self.stream.push([token])

    def _text(self, token: Token) -> Iterator[Token]:
        self.stream.takes("*", token)
        inside = self.stream.argument(token)
        if token.text not in words.TEXTS:  # a remark on the row
            yield token._replace(kind=Kind.GAP)
            yield token.spelt(r"\text{(a remark)}", Kind.TEXT)._replace(inner=tuple(inside))
            yield from [token.spelt("\\\\")] * (token.text != r"\tag")
            return
        prose = prose_of(inside)
        if re.fullmatch(r"[A-Za-z]", prose.strip()) and token.text == r"\textbf":
            yield token.spelt(rf"\mathbf{{{prose.strip()}}}", Kind.LETTER)
        elif re.fullmatch(r"[A-Za-z]", prose.strip()) or f"\\{prose.strip()}" in _NAMED:
            yield from _upright(token, [token.spelt(c, Kind.LETTER) for c in prose.strip()])
        elif prose.strip() in (".", ",", ";"):
            yield token.spelt(prose.strip())
        elif prose.strip() or any(t.kind is Kind.COMMAND for t in inside):
            text = rf"\text{{{written(inside) if '$' in prose else prose}}}"
            yield token.spelt(text, Kind.TEXT)._replace(inner=tuple(inside))


def _is_a_word(run: str) -> bool:
    """Such as Regret or loss, rather than a product such as abcd or mnpq."""
    spoken = re.fullmatch(r"[A-Za-z][a-z]{3,}", run) and re.search("[aeiou]", run[1:])
    return bool(spoken and list(run) != sorted(run)) or (run in words.BARE and len(run) > 2)


def _decorated(command: Token, inside: Tokens) -> Iterator[Token]:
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
        yield from (command, *_braced(command, inside))


def _is_one_subscript(tokens: Tokens) -> bool:
    texts = [token.text for token in tokens]
    braced = texts[1:2] == ["{"] and "}" not in texts[:-1]
    return texts[0] == "_" and (len(texts) == 2 or braced)


def _upright(command: Token, inside: Tokens) -> Iterator[Token]:
    parts = [re.sub(r"\\(?:mathrm|text)\{(.*)\}", r"\1", token.text) for token in inside]
    name = "".join(parts).replace(" ", "") if len(parts) > 1 else "".join(parts).strip()
    if (function := "\\" + name.removeprefix("\\")) in _NAMED:
        yield command.spelt(function)
    elif name == "e" or (command.text == r"\mathit" and len(name) == 1):
        yield command.spelt(name, Kind.LETTER)
    elif re.fullmatch(r"d[a-z]", name) and name != "df":
        yield from (command.spelt(r"\mathrm{d}", Kind.LETTER), command.spelt(name[1], Kind.LETTER))
    elif re.fullmatch(r"[A-Za-z]", name):
        yield command.spelt(rf"\mathrm{{{name}}}", Kind.LETTER)
    elif re.fullmatch(r"[A-Za-z][A-Za-z0-9.]*(-[A-Za-z0-9]{2,})*", name):
        yield command.spelt(rf"\mathrm{{{name}}}", Kind.WORD)
    else:
        yield from inside


def _marked(command: Token, mark: Tokens, base: Tokens) -> Iterator[Token]:
    """A mark over a relation is a reason, unless it makes another relation of it."""
    note = re.sub(
        r"\\(mathclap|text\w*|tiny|mbox|mathrm|rm|scriptsize)\b|[{}$\s.]", "", written(mark)
    )
    if len(base) == 1 and base[0].text in words.ALL_RELATIONS:
        sign = base[0].text
        if sign == "=" and note.lower() in ("def", "df", r"\delta", r"\triangle", "defn"):
            sign = ":="
        elif re.fullmatch(r"[dDLpP?!]|\\math(cal|bb)[DLP]|law|dist|set|\\cdot|", note):
            sign = r"\relation"
        yield command.spelt(sign)._replace(end=max(command.end, base[0].end))
    elif len(base) == 1 and base[0].text in (*words.INFERENCES, *words.OPERATORS):
        yield base[0]
    elif command.text == r"\underset" and len(base) == 1:
        yield from (base[0], command.spelt("_"), *_braced(command, _Cleaner(mark).run()))
    else:
        raise Unreadable(command, f"{command.text} is read only over a relation")
