"""Tokens as TeX's eyes see them, from which a command takes what follows it."""

from collections.abc import Iterable
from functools import cache

from theory.documents.syntax.tokens import (
    Kind,
    Source,
    Stream,
    Token,
    Tokens,
    Unreadable,
    tokenize,
    written,
)

UNSEEN = (Kind.UNSEEN, Kind.COMMENT)
_SKIPPED = (Kind.SPACE, *UNSEEN)


def as_seen(tokens: Iterable[Token]) -> list[Token]:
    """With the spaces marked that follow a command's name, a comment or another space."""
    seen, is_skipping = [], False
    for token in tokens:
        kind = token.kind
        if kind is Kind.SPACE:
            seen.append(Token(token.text, Kind.UNSEEN, *token[2:5]) if is_skipping else token)
            is_skipping = True
        else:
            seen.append(token)
            is_skipping = kind is Kind.COMMENT or (kind is Kind.COMMAND and is_word(token.text))
    return seen


def is_word(command: str) -> bool:
    return command[-1].isalpha() or command[-1] == "@"


@cache
def _lexed(text: str) -> list[Token]:
    return as_seen(tokenize(Source("", text)))


def at(call: Token, tokens: Tokens | str) -> list[Token]:
    """What a command supplies has the place of its call."""
    source, start, end = call[2:5]
    tokens = _lexed(tokens) if isinstance(tokens, str) else tokens
    return [Token(token.text, token.kind, source, start, end) for token in tokens]


def characters(call: Token, text: str) -> list[Token]:
    kinds = (Kind.SPACE if c == " " else Kind.CHARACTER for c in text)
    return [call.spelt(c, kind) for c, kind in zip(text, kinds, strict=True)]


def text_of(tokens: Tokens) -> str:
    """Two lists of tokens are the same to TeX if this is."""
    return written([token for token in tokens if token.kind not in UNSEEN])


def items_of(tokens: Tokens, separator: str = ",") -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if token.text == separator and depth == 0:
            items.append([])
        elif token.kind not in UNSEEN and (items[-1] or token.kind is not Kind.SPACE):
            items[-1].append(token)
    return items


def trimmed(item: list[Token]) -> list[Token]:
    return unbraced(item[:-1] if item and item[-1].kind is Kind.SPACE else item)


def unbraced(tokens: list[Token]) -> list[Token]:
    """Without one pair of braces that encloses them all."""
    seen, depth = [token for token in tokens if token.kind not in UNSEEN], 0
    for token in seen[:-1]:
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0:
            return tokens
    return seen[1:-1] if depth == 1 and seen[-1].text == "}" else tokens


class Reader(Stream):
    """It holds one file or argument, past whose end no command reads."""

    def __init__(self, tokens: Tokens = ()) -> None:
        super().__init__(tokens)
        self.comments: list[Token] = []  # passed on the way to an argument
        self.floor = 0  # the tokens below it are not from the macro call in progress
        self.grown = 0  # tokens that this call has made
        self.call: Token | None = None

    def ahead(self, *, spaces: bool = False) -> Token | None:
        for token in reversed(self.pending):
            if token.kind not in (UNSEEN if spaces else _SKIPPED):
                return token
        return None

    def peek(self) -> str:
        token = self.ahead()
        return "" if token is None else token.text

    def single(self, caller: Token, *, spaces: bool = False) -> Token:
        while self.pending:
            token = self.pending.pop()
            if token.kind is Kind.LETTERS and len(token.text) > 1:
                return self._first_letter(token)
            if token.kind is Kind.COMMENT:
                self.comments.append(token)
            elif token.kind not in (UNSEEN if spaces else _SKIPPED):
                return token
        raise Unreadable(caller, f"{caller.text} lacks an argument")

    def name(self, caller: Token) -> str:
        return text_of(self.argument(caller)).strip()

    def nested(self, opening: str, closing: str, caller: Token) -> list[Token]:
        """Up to the bracket that matches one already taken."""
        taken = self.until(closing, caller)
        depth = _outer_count(taken, opening)
        while depth and opening != closing:
            more = self.until(closing, caller)
            taken += [caller.spelt(closing), *more]
            depth += _outer_count(more, opening) - 1
        return taken

    def delimited(self, delimiter: Tokens, caller: Token) -> list[Token]:
        """The argument of a \\def that these tokens end."""
        wanted = [_unit(token) for token in delimiter]
        splits_words = any(text.isalpha() for text in wanted)
        taken: list[Token] = []
        outer: list[tuple[str, int]] = []  # what is in no braces, with its place in `taken`
        while self.pending and self.pending[-1].text != "}":
            token = self.pending.pop()
            if splits_words and token.kind is Kind.LETTERS and len(token.text) > 1:
                token = self._first_letter(token)
            if token.kind not in UNSEEN:
                outer.append((_unit(token), len(taken)))
            taken.append(token)
            if [text for text, _ in outer[-len(wanted) :]] == wanted:
                if token.text == "{":
                    self.pending.append(token)
                return unbraced(taken[: outer[-len(wanted)][1]])
            if token.text == "{":
                taken += [*self.until("}", caller), token.spelt("}")]
        self.searched += len(taken)
        self.push(taken)
        raise Unreadable(caller, f"{text_of(delimiter)} is missing after {caller.text}")

    def environment_body(self, name: str, caller: Token) -> list[Token]:
        """The \\end stays to be read."""
        pending, depth = self.pending, 0
        for place in reversed(range(len(pending))):
            if pending[place].text in (r"\begin", r"\end") and self.names_at(place, name):
                depth += 1 if pending[place].text == r"\begin" else -1
                if depth < 0:
                    body = pending[:place:-1]
                    del pending[place + 1 :]
                    return body
        self.searched += len(pending)
        raise Unreadable(caller, rf"\end{{{name}}} is missing")

    def names_at(self, place: int, name: str) -> bool:
        """Whether this name, in braces, follows the pending token at this place."""
        following = self.pending[max(place - len(name) - 3, 0) : place][::-1]
        return text_of(following).startswith(f"{{{name}}}")


def _unit(token: Token) -> str:
    return {Kind.SPACE: " ", Kind.PARAGRAPH: r"\par"}.get(token.kind, token.text)


def _outer_count(tokens: Tokens, text: str) -> int:
    depth = count = 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        count += depth == 0 and token.text == text
    return count
