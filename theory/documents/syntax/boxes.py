"""Boxes, which frame or scale a formula and leave its meaning as it is."""

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.tokens import BLANK, Kind, Stream, Token, Tokens

# The arguments before the contents: m is mandatory, and o optional.
BOXES = {
    **dict.fromkeys((r"\fbox", r"\ovalbox", r"\Ovalbox", r"\shadowbox", r"\doublebox"), ""),
    **dict.fromkeys((r"\makebox", r"\framebox"), "oo"),
    **dict.fromkeys((r"\colorbox", r"\rotatebox"), "om"),
    r"\fcolorbox": "omm",
    r"\resizebox": "mm",
    r"\scalebox": "mo",
    r"\adjustbox": "m",
    r"\raisebox": "moo",
    r"\parbox": "ooom",
}
_FENCES = {("$", "$"), (r"\(", r"\)"), (r"\[", r"\]"), ("math", "math")}
_AROUND = {*words.SILENT, *words.SPACES}


def contents(box: Token, stream: Stream) -> list[Token]:
    stream.takes("*", box)
    for kind in BOXES.get(box.text, ""):
        stream.argument(box) if kind == "m" else stream.optional(box)
    return stream.argument(box)


def formula_in(text: Tokens) -> Tokens | None:
    """The formula that is all of a text, but for the punctuation after it."""
    seen = [i for i, t in enumerate(text) if t.kind not in BLANK and t.text not in _AROUND]
    stop = [text[seen.pop()]] if seen and text[seen[-1]].text in (".", ",", ";") else []
    if len(seen) < 3:
        return None
    first, last = text[seen[0]], text[seen[-1]]
    inside = text[seen[0] + 1 : seen[-1]]
    is_command = (first.text, inside[0].text, last.text) == (r"\ensuremath", "{", "}")
    inside = inside[1:] if is_command else inside
    depth = 0
    for token in inside:
        depth += (token.text == "{") - (token.text == "}")
        if depth < 0 or (depth == 0 and token.text == last.text and token.kind is last.kind):
            if token.text != "}" or depth < 0:
                return None
    is_fenced = (first.text, last.text) in _FENCES and first.kind is not Kind.LETTERS
    return [*inside, *stop] if is_command or is_fenced else None
