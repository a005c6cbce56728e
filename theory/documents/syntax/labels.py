"""The plain label of one symbol."""

import re
from functools import lru_cache

from theory.documents.syntax import vocabulary as words

_PLAIN = {r"\le": "<=", r"\ge": ">=", r"\ne": "!=", r"\|": "‖", r"\lVert": "‖", r"\rVert": "‖"}
_PLAIN |= {r"\lvert": "|", r"\rvert": "|", r"\mid": "|", r"\cdot": "·", r"\dots": "...", r"\{": "{"}
_PLAIN |= {r"\}": "}", r"\star": "⋆", r"\top": "ᵀ", r"\langle": "⟨", r"\rangle": "⟩", "\\\\": ";"}
_PLAIN |= {r"\nabla": "∇", r"\partial": "∂", r"\sum": "Σ", r"\prod": "Π", r"\int": "∫", "#": "♯"}
_PLAIN |= {"*": "∗"}  # which is no product, nor half of a power
_PLAIN |= {r"\times": "×"}


@lru_cache(maxsize=1 << 12)
def symbol_label(latex: str) -> str:
    if match := re.fullmatch(r"\\(?:mathrm|text)\{\s*(.{2,}?)\s*\}", latex, re.DOTALL):
        return f"rm({match[1]})" if f"\\{match[1]}" in words.GREEK else match[1].replace("#", "♯")
    if match := re.fullmatch(r"\\mathit\{(\w{2,})\}", latex):  # as its letters are spelt
        return f"it({match[1]})" if f"\\{match[1]}" in words.GREEK else match[1]
    if match := re.fullmatch(r"\\(\w+)\{(.*)\}", latex, re.DOTALL):
        return (
            f"{match[1].removeprefix('math').replace('boldsymbol', 'bm')}({symbol_label(match[2])})"
        )
    return _PLAIN.get(latex) or " ".join(part.lstrip("\\") for part in latex.split(" ")) or latex


_TYPED = {plain: latex for latex, plain in reversed(_PLAIN.items()) if plain not in "{}|;"}
_TYPED |= {"**": "^", "==": "=", "->": r"\mapsto", "*": " "}  # of the plain syntax
_FONTS = {"bm": r"\boldsymbol", "rm": r"\mathrm", "it": r"\mathit"}
_FONTS |= {latex[1:].removeprefix("math"): latex for latex in words.DECORATIONS - {r"\mathring"}}
_DECORATED = re.compile(rf"({'|'.join(_FONTS)})\(([^()]*)\)")
_PIECE = re.compile("|".join([r"\\?[A-Za-z]+", *map(re.escape, _TYPED)]))


def label_as_typed(label: str) -> str:
    """LaTeX again, for a label whose tokens were not kept."""

    def typed(piece: re.Match[str]) -> str:
        command = f"\\{piece[0]}"
        latex = _TYPED.get(piece[0], command if command in words.KNOWN else piece[0])
        is_raised = piece[0] in "⋆∗ᵀ" and label[: piece.start()][-1:] not in ("", " ", "{", "^")
        is_joined = latex[-1].isalpha() and label[piece.end() :][:1].isalpha()
        return ("^" if is_raised else "") + latex + (" " if is_joined else "")

    count = 1
    while count:
        label, count = _DECORATED.subn(lambda found: f"{_FONTS[found[1]]}{{{found[2]}}}", label)
    return _PIECE.sub(typed, label)
