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
