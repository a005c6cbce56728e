"""A formula's tokens without what only affects its looks, and with one spelling for each sign."""

import re
import unicodedata
from collections.abc import Iterator

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.boxes import BOXES, contents, formula_in
from theory.documents.syntax.brackets import outermost
from theory.documents.syntax.symbols import (
    decorated,
    is_a_word,
    marked,
    text_of,
    upright,
    with_whole_words,
)
from theory.documents.syntax.tokens import (
    BLANK,
    Kind,
    Stream,
    Token,
    Tokens,
    Unreadable,
    braced,
    letters_of,
    written,
)

DEEPEST_GROUP = 60
_GAP = 12  # small spaces that add up to this width set something apart, as a \quad does

_PAIRS = {":=": ":=", "=:": "=:", "<=": r"\le", ">=": r"\ge", "==": "=", "<<": r"\ll", ">>": r"\gg"}
_SECONDS = frozenset({*"=:<>.", *words.NEGATED, r"\min", r"\max"})  # of a pair
_SIDED = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}
_SIDED |= dict.fromkeys("<>", (r"\langle", r"\rangle"))
_LENGTH = re.compile(r" *-?[\d.]+ *(pt|e[mx]|[mc]m|in|mu)")
_PRESCRIPT = re.compile(r"(\{[^{}]*\}|\w|\\[a-z]+) ?(\\! ?)*[A-Z]")
_GOES_ON_A_PRODUCT = frozenset({*words.TIMES, "/", "^", "(", r"\left", r"\frac", *words.GREEK})
_PENALTY = re.compile(r"\\[a-z]*penalty")
TAKERS = ("^", "_", r"\frac", r"\binom", r"\sqrt")
_WRAPPERS = words.UPRIGHT | words.FONTS | words.TEXTS | words.TRANSPARENT | words.COLOURED
_WRAPPERS |= words.BRACED | {*BOXES, r"\phantom", r"\hphantom", r"\vphantom"}
_DECORATORS = words.FONTS | words.ACCENTS
_STYLERS = _DECORATORS | words.UPRIGHT | words.TEXTS
_WITH_TEXT = words.TEXTS | {*BOXES, r"\intertext", r"\shortintertext", r"\tag"}
_PLAIN = frozenset("0123456789+-=<>()[]^_/|")
_ENDS_A_SUM = frozenset({*words.ALL_RELATIONS, *words.INFERENCES, "&", "\\\\", ","})
_BEFORE_A_TERM = frozenset({*_ENDS_A_SUM, "+", "-", "(", "{"})
_ENDS_IN_A_SCRIPT = re.compile(r"[_^]\{?$")
_INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}


def cleaned(tokens: Tokens) -> list[Token]:
    """What cannot be cleaned becomes a fault, which spoils only the step that holds it."""
    depth = 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if depth > DEEPEST_GROUP:
            cause = f"braces nest more than {DEEPEST_GROUP} deep, the limit"
            return [token.spelt(cause, Kind.FAULT)]
    return _with_norm_bars(_Cleaner(tokens).run())


def _with_norm_bars(tokens: list[Token]) -> list[Token]:
    """∥ is the bar of a norm in a formula where it once has nothing on its left to relate."""
    bars = [i for i, token in enumerate(tokens) if token.text == r"\parallel"]
    bars = [i for i in bars if not _ENDS_IN_A_SCRIPT.search(written(tokens[max(i - 2, 0) : i]))]
    if len(bars) % 2 == 0 and any(i == 0 or tokens[i - 1].text in _BEFORE_A_TERM for i in bars):
        for i in bars:
            tokens[i] = tokens[i].spelt(r"\|")
    return tokens


def _usual(token: Token) -> Token:
    text = words.SPELLINGS.get(token.text, token.text)
    if not text.isascii() and token.kind is Kind.CHARACTER and len(text) == 1:
        if text.isdigit():  # as ² is to Python
            return token.spelt(f"write {text} with plain digits and ^", Kind.FAULT)
        name = unicodedata.name(text, "").replace("LAMDA", "LAMBDA")
        if name.startswith("FULLWIDTH") and not text.isalnum():
            text = unicodedata.normalize("NFKC", text)
        if match := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name):
            text = "\\" + (match[2].lower() if match[1] == "SMALL" else match[2].capitalize())
    return token if text == token.text else token.spelt(text)


class _Cleaner:
    def __init__(self, tokens: Tokens, depth: int = 0) -> None:
        self.depth = depth
        self.stream = Stream([_usual(token) for token in tokens])
        self.result: list[Token] = []

    def run(self) -> list[Token]:
        spaced, width, is_detached = False, 0, False
        while self.stream.pending:
            token = self.stream.pending.pop()
            if token.kind in BLANK or token.text in words.SPACES:
                spaced, width = True, width + words.SPACES.get(token.text, 0)
                continue
            if width >= _GAP and not self.depth:
                self.result.append(token.spelt(r"\quad", Kind.GAP))
            is_detached, width = is_detached or width > 0, 0
            try:
                if is_detached and self._may_be_a_prescript(token):
                    raise Unreadable(token, "this script may belong to the letter after it")
                made = list(self._clean(token))
                is_one = token.text in _WRAPPERS and self._last in TAKERS and len(made) != 1
                made = braced(token, made) if is_one else made  # TeX takes all as one argument
            except Unreadable as error:
                made = [error.token.spelt(str(error), Kind.FAULT)]
            is_detached = spaced and not made  # as after {}
            for new in made:
                self._add(Token(*new[:5], True, new.inner) if spaced else new)
                spaced = False
        for i, token in enumerate(self.result):
            if token.text in _INFIXES:
                top, bottom = braced(token, self.result[:i]), braced(token, self.result[i + 1 :])
                return [token.spelt(_INFIXES[token.text]), *top, *bottom]
        return with_whole_words(self.result)

    @property
    def _last(self) -> str:
        return self.result[-1].text if self.result else ""

    @property
    def _is_spaced(self) -> bool:
        """Whether a space is printed next."""
        return self.stream.peek() in words.SPACES or self.stream.peek() in words.GAPS

    def _ahead(self, count: int) -> str:
        return written(self.stream.pending[: -count - 1 : -1])

    def _may_be_a_prescript(self, token: Token) -> bool:
        """As in z ₂F₁ and A ᵗB. After an operator such as E, a script is its own."""
        if token.text not in ("^", "_") or not self._follows_an_operand:
            return False
        return self._last not in words.MEANS and _PRESCRIPT.match(self._ahead(12)) is not None

    @property
    def _follows_an_operand(self) -> bool:
        is_a_letter = bool(self.result) and self.result[-1].kind is Kind.LETTER
        return is_a_letter or self._last.isdigit() or self._last == ")"

    def _add(self, token: Token) -> None:
        if token.text not in _SECONDS:
            self.result.append(token)
            return
        last = self.result[-1] if self.result else token.spelt("")
        if (
            (pair := last.text + token.text) in _PAIRS
            and last.text
            and (pair == ":=" or not token.spaced)
        ):
            self.result[-1] = last.spelt(_PAIRS[pair])._replace(end=token.end)
        elif pair == "!=" and not token.spaced and (sign := self._unequal(last)) is not None:
            self.result[-1] = sign._replace(end=token.end)
        elif last.text == r"\not" and token.text in words.NEGATED:
            self.result[-1] = last.spelt(words.NEGATED[token.text])._replace(end=token.end)
        elif last.text == r"\arg" and token.text in (r"\min", r"\max"):
            self.result[-1] = last.spelt(r"\arg" + token.text[1:])
        elif last.text == "." and token.text == "." and len(self.result) > 1:
            self.result[-1] = last.spelt(r"\dots")
        elif not (last.text == r"\dots" and token.text == "." and not token.spaced):
            self.result.append(token)

    def _unequal(self, mark: Token) -> Token | None:
        """A programmer's != where it is meant; None where it is a factorial and an equation."""
        before = self.result[:-1]
        is_bare_zero = re.match(r"\s*0(?![\d.!]|\s*[!^])", self._ahead(6))
        if not (mark.spaced or (is_bare_zero and before and not before[-1].text.isdigit())):
            return None
        if any(token.text == "!" for token in (*before, *self.stream.pending)) or (
            before and before[-1].text.isdigit() and "_" not in written(before[-2:])
        ):
            return mark.spelt(r"!= may hold a factorial; write \ne, or ! =", Kind.FAULT)
        return mark.spelt(r"\ne")

    def _argument(self, token: Token) -> list[Token]:
        """As in `\\hat\\mathbf{x}`, a font may bring its own argument."""
        if self.stream.peek() in _STYLERS:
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
        if text in _PLAIN and token.kind is Kind.CHARACTER:  # most are
            yield token
        elif token.kind is Kind.LETTERS:
            yield from self._letters(token)
        elif token.kind in (Kind.BEGIN, Kind.END) and text in words.SIZE_ENVIRONMENTS:
            return
        elif token.kind in (Kind.BEGIN, Kind.END, Kind.FAULT):
            if token.kind is Kind.BEGIN and text in (*words.ROW_ENVIRONMENTS, "array"):
                if re.fullmatch(r"\[[tbc]\]", self._ahead(3)):
                    stream.optional(token)
                if text in ("array", "alignedat"):
                    stream.argument(token)
            yield token
        elif text == "{":
            yield from self._group(token, stream.until("}", token))
        elif text == "," and self._last.isdigit() and re.match(r"000(?!\d)", self._ahead(4)):
            yield token.spelt(words.NUMERAL_COMMA)
        elif text in words.CONNECTIVES:
            yield token.spelt(rf"\text{{ {words.CONNECTIVES[text]} }}", Kind.TEXT)
        elif text in words.LETTERS:
            yield token._replace(kind=Kind.LETTER)
        elif text in words.SIZES:
            yield from self._delimiter(token, stream.single(token))
        elif text in _DECORATORS:
            yield from decorated(token, self._argument(token))
        elif text in words.UPRIGHT:
            stream.takes("*", token)
            yield from upright(token, self._argument(token))
        elif text in _WITH_TEXT:
            yield from self._text(token)
        elif text in (r"\overset", r"\underset"):
            yield from self._marked(token, stream.argument(token), self._argument(token))
        elif text == r"\xlongequal":
            mark = [*(stream.optional(token) or ()), *stream.argument(token)]
            yield from marked(token, mark, [token.spelt("=", Kind.CHARACTER)])
        else:
            yield from self._layout(token)

    def _layout(self, token: Token) -> Iterator[Token]:
        text, stream = token.text, self.stream
        if text in words.SWITCHES:
            yield from self._switched(token)
        elif text == r"\label":
            yield token.spelt(written(stream.argument(token)).strip(), Kind.LABEL)
        elif text in words.REFERENCES:
            stream.takes("*", token)
            key = written([*(stream.optional(token) or ()), *stream.argument(token)])
            yield token.spelt(rf"\text{{(see {key})}}", Kind.TEXT)
        elif text in words.GAPS:
            if text == r"\hspace":
                stream.takes("*", token)
                stream.argument(token)
            yield token._replace(kind=Kind.GAP)
        elif text in words.DROPPED or text in words.COLOURED:
            stream.takes("*", token)
            stream.optional(token)
            stream.argument(token)
            if text in words.COLOURED:
                yield from self._argument(token)
        elif text in words.TRANSPARENT or text in words.BRACED:
            if text == r"\smash":
                stream.optional(token)
            inside = self._argument(token)
            if text in words.BRACED and stream.takes("_" if "under" in text else "^", token):
                self._argument(token)
            is_drawn_round = text in words.BRACED or text == r"\boxed"
            yield from (
                braced(token, inside) if is_drawn_round and self._may_group(inside) else inside
            )
        elif text in (r"\xrightarrow", r"\xleftarrow"):
            marks = [*(stream.optional(token) or ()), *stream.argument(token)]
            yield token.spelt(r"\to" if "right" in text else r"\gets")._replace(inner=tuple(marks))
        elif text == "\\\\":
            if re.match(r"\*?\[-?[\d.]* ?(pt|e[mx]|[mc]m|in|\\)", self._ahead(11)):
                stream.takes("*", token)
                stream.optional(token)
            yield token
        elif text in (r"\eqno", r"\leqno"):
            while stream.pending and stream.peek() != r"\label":  # the rest is the display's number
                stream.pending.pop()
        elif text in words.BREAKS:
            stream.optional(token)
        elif text in words.KERNS and (size := _LENGTH.match(self._ahead(11))):
            for _ in size[0].replace(" ", ""):
                stream.single(token)
            yield token._replace(kind=Kind.GAP)
        elif _PENALTY.fullmatch(text):
            while stream.peek() in ("=", "-") or stream.peek().isdigit():
                stream.single(token)
        elif text not in words.SILENT:
            yield token

    def _may_group(self, inside: Tokens) -> bool:
        """Whether a brace or a box round a sum may stand for brackets in a product."""
        outer = [inside[i].text for i in outermost(inside)]
        if {*outer[1:-1]}.isdisjoint(words.SIGNS) or not _ENDS_A_SUM.isdisjoint(outer):
            return False
        if inside[0].text in words.OPERATORS or inside[-1].text in words.OPERATORS:
            return False
        following = self.stream.peek()
        precedes_a_factor = following in _GOES_ON_A_PRODUCT or following.isalnum()
        return precedes_a_factor or self._follows_an_operand or self._last in (*words.TIMES, "/")

    def _marked(self, command: Token, mark: Tokens, base: Tokens) -> Iterator[Token]:
        is_sign = len(base) == 1 and base[0].text in (*words.ALL_RELATIONS, *words.INFERENCES)
        if len(base) == 1 and not is_sign and command.text == r"\underset":
            yield from (base[0], command.spelt("_"))
            yield from braced(command, self._inner(command, mark).run())
        else:
            yield from marked(command, mark, base)

    def _switched(self, token: Token) -> Iterator[Token]:
        rest, font = self.stream.pending[::-1], token.spelt(words.SWITCHES[token.text])
        self.stream.pending.clear()
        yield from self._inner(token, [font, *braced(token, rest)]).run()

    def _group(self, opening: Token, tokens: Tokens) -> Iterator[Token]:
        inside = self._inner(opening, tokens).run()
        last = self._last
        if last == "^" and written(inside).strip("{}") == r"\top":  # macros bring their own braces
            inside = [token for token in inside if token.text == r"\top"]
        if written(inside) == "," and last.isdigit() and self._ahead(1).isdigit():
            yield opening.spelt(words.NUMERAL_COMMA)
            return
        is_second = len(self.result) > 1 and self.result[-2].text in (r"\frac", r"\binom")
        is_unknown = last.startswith("\\") and last[1:].isalpha() and last not in words.KNOWN
        is_argument = last in (*TAKERS, "}", "]") or is_second or is_unknown
        coloured = r"\color" in (token.text for token in tokens[:2])
        # Braces print nothing, so a relation in them relates what stands outside too.
        relates = any(
            inside[i].text in words.ALL_RELATIONS
            or (inside[i].kind is Kind.BEGIN and inside[i].text in words.ROW_ENVIRONMENTS)
            for i in outermost(inside)
        )
        is_sign = len(inside) == 1 and inside[0].text in words.ALL_RELATIONS | words.OPERATORS
        is_one_symbol = len(inside) == 1 and inside[0].text.startswith(r"\mathbb{")
        is_one_symbol |= len(inside) == 1 and inside[0].text in words.MEANS
        is_idle = (
            (coloured or relates or is_one_symbol) and not is_argument and last != r"\substack"
        )
        is_spacing = (is_sign or not inside) and last not in ("^", "_")  # as in {=} and {} + x
        if is_idle or (is_spacing and (inside or not self._awaits_an_argument)):
            yield from inside
        else:
            end = tokens[-1] if tokens else opening
            yield from (opening, *inside, end.spelt("}")._replace(spaced=False))

    @property
    def _awaits_an_argument(self) -> bool:
        """Then an empty group is one, and the next thing must not be taken for it."""
        if self._last in TAKERS:
            return True
        depth, start = 0, -1
        for start in reversed(range(len(self.result))):  # to that of the last group or symbol
            depth += (self.result[start].text == "}") - (self.result[start].text == "{")
            if depth <= 0:
                break
        return start > 0 and self.result[start - 1].text in (r"\frac", r"\binom")

    def _letters(self, run: Token) -> Iterator[Token]:
        if len(run.text) == 1:
            yield run.spelt(run.text, Kind.LETTER)
            return
        letters = [letter.spelt(letter.text, Kind.LETTER) for letter in letters_of(run)]
        if self._last in ("^", "_"):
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
        elif (bracket and text in words.WORDS) or (text in words.BARE and len(text) > 2):
            yield run.spelt(rf"\mathrm{{{text}}}", Kind.WORD)
        elif is_a_word(text) or (text in words.SHORT_WORDS and (len(text) > 2 or self._is_spaced)):
            yield run.spelt(rf"\mathit{{{text}}}", Kind.WORD)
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
        inside = contents(token, self.stream)
        if token.text not in (*words.TEXTS, *BOXES):  # prose between rows, or a row's name
            yield token._replace(kind=Kind.GAP)
            yield token.spelt(rf"{token.text}{{}}", Kind.TEXT)._replace(inner=tuple(inside))
            if token.text != r"\tag":
                yield token.spelt("\\\\")
        elif (formula := formula_in(inside)) is not None:
            yield from self._inner(token, formula).run()
        else:
            yield from text_of(token, inside)
