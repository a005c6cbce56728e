"""Small edits of a rate's exponents."""

from collections.abc import Collection, Iterator

from theory.documents.slips.model import Edit
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import partners, places_of
from theory.documents.syntax.tokens import Kind, Tokens

_DIGITS = "12345"


def exponents(tokens: Tokens) -> list[range]:
    """Those of the right side, the last first."""
    closing, cut = partners(tokens), places_of(tokens, words.ALL_RELATIONS)[0]
    starts = (i + 1 for i in range(len(tokens) - 2, cut, -1) if tokens[i].text == "^")
    return [range(i + 1, closing[i]) if i in closing else range(i, i + 1) for i in starts]


def edits(tokens: Tokens, span: range, names: Collection[str]) -> Iterator[Edit]:
    """A digit changed, a letter or digit lost or gained, or the sign."""
    is_braced = tokens[span.start - 1].text == "{"
    places = {token.text: range(i, i + 1) for i, token in enumerate(tokens)}
    letters = [own for text, own in places.items() if text in names]
    for i in span:
        own, text = range(i, i + 1), tokens[i].text
        if text.isdigit():
            yield from (Edit(own, (digit,)) for digit in _DIGITS if digit != text)
        if not is_braced:
            continue
        if tokens[i].kind is Kind.LETTER:
            yield from (Edit(own, (own, x)) for x in letters if x != places[text])
            yield from (Edit(own, (x,)) for x in letters if x != places[text])
            yield Edit(own, ("1",))
            if not tokens[i - 1].text.isdigit():
                yield Edit(own, ("2", own))
        if i + 1 in span and (text.isalnum() or tokens[i].kind is Kind.LETTER or text == "-"):
            yield Edit(range(i, i + 2), (range(i + 1, i + 2),))
        if text in "+-" and i > span.start:
            yield Edit(own, ("+" if text == "-" else "-",))
        if text.isdigit() and tokens[i + 1].kind is not Kind.LETTER:
            yield from (Edit(own, (x,) if text == "1" else (own, x)) for x in letters)
    if is_braced and tokens[span.start].text != "-":
        first = range(span.start, span.start + 1)
        yield Edit(first, ("-", first))
