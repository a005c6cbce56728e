"""A place in a cleaned formula, and the ways to take brackets, arguments and scripts from it."""

from functools import cached_property
from typing import NamedTuple

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import partners
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written

DEEPEST = 45
_ARGUMENTS = {r"\frac": 2, r"\sqrt": 1, **dict.fromkeys(words.DECORATIONS, 1)}


class Scripts(NamedTuple):
    below: Tokens = ()
    above: Tokens = ()
    primes: Tokens = ()
    raising: range = range(0)  # the places of the superscript, with its ^


class Cursor:
    def __init__(self, tokens: Tokens, anchor: Token) -> None:
        self.tokens, self.at = tokens, 0
        self.anchor = anchor  # to blame if there are no tokens

    @cached_property
    def partners(self) -> dict[int, int]:
        return partners(self.tokens)

    def token(self, ahead: int = 0) -> Token:
        """Past the end, a token with no text."""
        if self.at + ahead < len(self.tokens):
            return self.tokens[self.at + ahead]
        return (self.tokens[-1] if self.tokens else self.anchor).spelt("")

    def peek(self, ahead: int = 0) -> str:
        place = self.at + ahead
        return self.tokens[place].text if place < len(self.tokens) else ""

    def peek_past(self, *signs: str) -> str:
        """The next text, or the one after it if that is one of these."""
        return self.peek(1) if self.peek() in signs else self.peek()

    def take(self) -> Token:
        token = self.token()
        self.at += 1
        return token

    def takes(self, *texts: str) -> bool:
        found = self.peek() in texts
        self.at += found
        return found

    def since(self, start: int) -> Tokens:
        return self.tokens[start : self.at]

    def unraised(self, start: int, scripts: Scripts) -> Tokens:
        """As `since`, without the superscript."""
        return [self.tokens[i] for i in range(start, self.at) if i not in scripts.raising]

    def stuck(self) -> Unreadable:
        token = self.token()
        if token.kind is Kind.FAULT:
            return Unreadable(token, token.text)
        if not token.text:
            after = f" after {self.tokens[-1].text}" if self.tokens else ""
            return Unreadable(token, f"an expression is missing{after}")
        if token.text in (*words.BRACKETS, *words.BRACKETS.values(), "|", r"\|"):
            return Unreadable(token, f"{token.text} has no partner")
        if token.kind is Kind.COMMAND and token.text not in words.KNOWN:
            return Unreadable(token, f"{token.text} is neither defined nor known to lemmata")
        return Unreadable(token, f"{token.text} cannot be read here")

    def limit_depth(self, depth: int, ahead: int = 0) -> None:
        if depth > DEEPEST:
            raise Unreadable(self.token(ahead), f"it is nested more than {DEEPEST} deep, the limit")

    def limit_brackets(self) -> None:
        if len(self.partners) <= DEEPEST:
            return
        ends: list[int] = []  # of the open ones
        for start, end in sorted(self.partners.items()):
            ends = [own for own in ends if own > start] + [end]
            self.limit_depth(len(ends), start)

    def enclosed(self) -> Tokens:
        """What the bracket here encloses, without moving."""
        if self.at not in self.partners:
            raise self.stuck()
        return self.tokens[self.at + 1 : self.partners[self.at]]

    def bracketed(self) -> Tokens:
        inside = self.enclosed()
        self.at += len(inside) + 2
        return inside

    def unbrace(self) -> None:
        """Go on as if the braces here had not been typed."""
        inside = self.enclosed()
        self.retype(self.at, self.at + len(inside) + 2, inside)

    def retype(self, start: int, end: int, tokens: Tokens) -> None:
        self.tokens = [*self.tokens[:start], *tokens, *self.tokens[end:]]
        self.partners = partners(self.tokens)

    def argument(self, depth: int = 0) -> Tokens:
        start = self.at
        self.limit_depth(depth)
        if self.peek() == "{":
            return self.bracketed()
        if not self.peek() or self.peek() in (*words.BRACKETS, *words.BRACKETS.values(), "^", "_"):
            raise Unreadable(self.token(), "an argument in braces is needed here")
        command = self.take().text
        for _ in range(_ARGUMENTS.get(command, 0)):
            self.argument(depth + 1)
        return self.since(start)

    def scripts(self) -> Scripts:
        found: dict[str, Tokens] = {}
        primes, raising = list[Token](), range(0)
        while self.peek() in ("_", "^", "'") and self.peek() not in found:
            mark = self.take()
            if mark.text == "'":
                primes.append(mark)
                continue
            start, script = self.at - 1, self.argument()
            while mark.text == "^" and script and script[0].text == r"\prime":
                primes.append(script[0].spelt("'"))
                script = script[1:]
            found[mark.text] = script
            raising = range(start, self.at) if mark.text == "^" and script else raising
        if self.peek() in ("_", "^"):
            raise Unreadable(self.token(), "a second script needs brackets")
        return Scripts(found.get("_", ()), found.get("^", ()), primes, raising)


def is_lone(parser: Cursor) -> bool:
    """Whether the bracket here holds one symbol, which a product would not need to bracket."""
    inside = parser.enclosed()
    rest = Cursor(inside, parser.token())
    if rest.take().kind not in (Kind.LETTER, Kind.WORD):
        return written(inside).isdigit()
    try:
        has_superscript = bool(rest.scripts().above)
    except Unreadable:
        return False
    if rest.peek() == "(" and rest.at in rest.partners and is_lone(rest):
        rest.bracketed()
    return not rest.peek() and not (has_superscript and parser.peek(len(inside) + 2) == "^")
