"""A name's label in LaTeX, such as gamma_1, or x_{t+1} and hat(x)∗ from a LaTeX claim."""

import re
import unicodedata

_GREEK = {
    *"alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi".split(),
    *"pi rho sigma tau upsilon phi varphi chi psi omega vartheta varrho ell".split(),
    *"Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split(),
}
_DECORATIONS = {
    **{word: word for word in "hat bar tilde dot vec widehat widetilde overline".split()},
    **{word: f"math{word}" for word in "bf cal bb sf".split()},
    "bm": "mathbf",
}
_MARKS = {"'": r"\prime ", "∗": "*", "⋆": r"\star "}
_SCRIPT = r"\{([\w+\-,()∗⋆' ]+)\}"
_SCRIPTED = re.compile(
    rf"(?:(\w+)\(([^\W_]+)\)|([^\W_]+))(?:_(\w+)|_{_SCRIPT})?(?:(['∗⋆]+)|\^{_SCRIPT})?"
)


def label_latex(label: str) -> str:
    found = _SCRIPTED.fullmatch(label)
    if found is None or found[1] not in (None, *_DECORATIONS):
        head, _, index = label.partition("_")
        return f"{_word(head)}_{{{_word(index)}}}" if head and index else _word(label)
    decoration, decorated, bare, index, below, marks, above = found.groups()
    text = _word(bare) if bare else rf"\{_DECORATIONS[decoration]}{{{_word(decorated)}}}"
    if index or below:
        text += f"_{{{_word(index) if index else _script(below)}}}"
    return f"{text}^{{{_script(marks or above)}}}" if marks or above else text


def _script(text: str) -> str:
    def token(found: re.Match[str]) -> str:
        return _MARKS.get(found[0]) or f"{_word(found[0])} "

    return re.sub(r"\d+|[^\W\d]+|['∗⋆]", token, text).strip()


def greek_command(character: str) -> str | None:
    words = unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split()
    if len(words) != 4 or words[0] != "GREEK" or words[2] != "LETTER":
        return None
    name = words[3].lower() if words[1] == "SMALL" else words[3].capitalize()
    return f"\\{name}" if name in _GREEK else None


def _word(text: str) -> str:
    if text in _GREEK:
        return f"\\{text}"
    letters = [
        c if c.isascii() and c.isalnum() else r"\_" if c == "_" else _foreign(c) for c in text
    ]
    return (
        letters[0]
        if len(letters) == 1
        else text
        if text.isascii() and text.isdigit()
        else rf"\mathit{{{''.join(letters)}}}"
    )


def _foreign(character: str) -> str:
    command = greek_command(character)
    if "À" <= character <= "ÿ":
        return rf"\textit{{{character}}}"
    return f"{{{command}}}" if command else rf"\mathrm{{[U{ord(character):04X}]}}"
