"""The text of a formula in the plain syntax, as a tree of Python's that is never executed.

Python's parser sees only placeholders for names and numbers. It would otherwise round
decimals, reject `lambda`, merge distinct Unicode names and drop all that follows a `#`.
"""

import ast
import re
from itertools import pairwise, zip_longest

from numerics.terms.errors import InputError
from numerics.terms.tree import INFINITY, PI
from theory.plain.typography import as_it_looks

DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
NAME = "[A-Za-z_À-ÖØ-öø-ɏΑ-ωϑϕϖϱϵµℓ][A-Za-z0-9_À-ÖØ-öø-ɏΑ-ωϑϕϖϱϵµℓ₀-₉]*"
_SPELLINGS = {
    "^": "**",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "−": "-",
    "–": "-",
    "×": "*",
    "·": "*",
    "⋅": "*",
    "->": ":",
}
CONSTANTS = {"pi": PI, "π": PI, "oo": INFINITY, "∞": INFINITY}
_KEYWORDS = ("and", "or", "not")
_ADVICE = {"=": "write == for equality", "|": "write abs(x)", "!": "write factorial(n)"}
_LAMBDA = "lambda "


def token_pattern(names: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<space>\s+)
          | (?P<number>{DECIMAL})
          | (?P<name>{names})
          | (?P<side>'[-+]'|"[-+]")
          | (?P<sign>\*\*|->|[<>=!]=|[-+*/@^<>()\[\],≤≥≠−–×·⋅∞])""",
        re.VERBOSE,
    )


class PlainSource:
    def __init__(self, text: str, pattern: re.Pattern[str]) -> None:
        self.text = as_it_looks(text)
        self._tokens: dict[int, re.Match[str]] = {}  # by column in `_python`
        self._python = ""
        tokens = self._scanned(pattern)
        for token, following in zip_longest(tokens, tokens[1:]):
            if following and following[0] == "->":
                self._python += _LAMBDA
            self._tokens[len(self._python)] = token
            self._python += _stand_in(token) + " "

    def _scanned(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        tokens, position = [], 0
        while position < len(self.text):
            token = pattern.match(self.text, position)
            if token is None:
                advice = _ADVICE.get(self.text[position], "it is not part of the plain syntax")
                raise self._error(position, f"cannot read {self.text[position]!r}: {advice}")
            position = token.end()
            if token.lastgroup != "space":
                tokens.append(token)
        return tokens

    def tree(self) -> ast.expr:
        if not self._tokens:
            raise InputError("the formula is empty")
        for (_, left), (column, right) in pairwise(self._tokens.items()):
            if _stand_in(left) in "_)]" and _stand_in(right) == "_":
                raise self._fault(column, f"an operator such as * is missing before {right[0]}")
            if right[0] == "->" and left.lastgroup != "name":
                raise self._fault(column, "a function is written as `x -> body`")
        try:
            return ast.parse(self._python, mode="eval").body
        except SyntaxError as error:
            if "too many nested" in error.msg:
                error.msg = "brackets are nested more than 200 deep, the limit"
            raise self._fault((error.offset or len(self._python)) - 1, error.msg) from None

    def token(self, node: ast.expr | ast.arg) -> re.Match[str]:
        """Of a leaf."""
        return self._tokens[node.col_offset]

    def fault(self, node: ast.expr | ast.arg, cause: str) -> InputError:
        return self._fault(node.col_offset, cause)

    def _fault(self, column: int, cause: str) -> InputError:
        later = (token.start() for start, token in self._tokens.items() if start >= column)
        return self._error(next(later, len(self.text)), cause)

    def _error(self, position: int, cause: str) -> InputError:
        shown = self.text if len(self.text) <= 200 else self.text[:200] + "..."
        return InputError(f"{cause} (column {position + 1} of {shown!r})")


def _stand_in(token: re.Match[str]) -> str:
    if token[0] in _KEYWORDS or (token.lastgroup == "sign" and token[0] not in CONSTANTS):
        return _SPELLINGS.get(token[0], token[0])
    return "_"
