"""A statement as lemmata prints it, read back: `given n integer; n >= 1: log(n) < n`.

Beyond the plain syntax it has names in backticks, which tell a function `P` from the word P.
"""

import ast
import re

from numerics.terms.errors import InputError
from numerics.terms.plain_text import BARE_NAME, QUOTED_NAME, WORDS, spelt_name, unquoted
from numerics.terms.sorts import DECLARABLE, Type
from numerics.terms.tree import (
    FALSE,
    TRUE,
    ZERO,
    Op,
    Term,
    eq,
    flatten,
    infinite_sign,
    name,
    ne,
    number,
    unfold,
)
from theory.kernel.statement import Statement
from theory.plain.declarations import TYPE, read_type
from theory.plain.parser import Bindings, PlainReader, Sorts
from theory.plain.source import token_pattern

LONGEST_STATEMENT = 2_000_000

_PART = re.compile(f"(?:{QUOTED_NAME}|[^`;:])++")
_DECLARATION = re.compile(f"(.+) ({'|'.join(DECLARABLE)})", re.DOTALL)
_TYPED_DECLARATION = re.compile(f"({QUOTED_NAME}|{BARE_NAME}) ((?=.*[(>]){TYPE})", re.DOTALL)
# Format 1 may declare a name from LaTeX with no backticks, as in `k_{i-1} integer`.
_SCRIPTED = re.compile(
    r"[^\W\d]\w*+(\(\w+\)(_\w*+)?)?((?<=_)\{[^<>=`]{1,200}\})?(['∗⋆]+|\^\{[^<>=`]{1,200}\})?"
)


class _PrintedReader(PlainReader):
    pattern = token_pattern(f"{QUOTED_NAME}|{BARE_NAME}")
    longest = LONGEST_STATEMENT

    def _label(self, node: ast.expr | ast.arg) -> str:
        return unquoted(super()._label(node))

    def _name(self, node: ast.expr | ast.arg, scope: Bindings) -> Term:
        """A SymPy symbol may be called `sum`, which is a function only before a bracket."""
        label = self._label(node)
        return name(label, scope.sort(label))

    def _function_name(self, node: ast.expr, scope: Bindings) -> Term | None:
        is_word = self._is_name(node) and self.source.token(node)[0] in WORDS
        return None if is_word else super()._function_name(node, scope)


def _declaration(part: str) -> tuple[str, Type] | None:
    if (match := _TYPED_DECLARATION.fullmatch(part)) and match[1] != "not":
        return unquoted(match[1]), read_type(match[2])
    label = _declared_label(part)
    return None if label is None else (label, read_type(part.rpartition(" ")[2]))


def _declared_label(part: str) -> str | None:
    """The name that a part declares. `x < measure` declares none."""
    if (match := _DECLARATION.fullmatch(part)) is None:
        return None
    spelling = match[1]
    if re.fullmatch(QUOTED_NAME, spelling) or spelt_name(spelling) == spelling:
        return unquoted(spelling)
    try:
        _PrintedReader(spelling, {}).read()
    except InputError:
        is_word = spelling.isalnum()
        return spelling if _SCRIPTED.fullmatch(spelling) and not is_word else None
    return None  # `sqrt(x) integer` would pass for a hypothesis


def is_printed(text: str) -> bool:
    """Whether it has something that the plain syntax lacks."""
    return "`" in text or (text.lstrip().startswith("given ") and ":" in text)


def read_printed(text: str) -> tuple[dict[str, Type], Statement]:
    """The declarations, and the formulas."""
    sorts, written = read_written(text)
    return sorts, Statement(tuple(map(unfold, written.given)), unfold(written.show))


def read_written(text: str) -> tuple[dict[str, Type], Statement]:
    """The same, but the standard notions keep their names."""
    if len(text) > LONGEST_STATEMENT:
        raise InputError(f"a statement is longer than the limit, {LONGEST_STATEMENT} characters")
    if not "".join(text.split()).isprintable():
        raise InputError("a statement has a character that cannot be seen")
    if not re.fullmatch(f"(?:given (?:{_PART.pattern};)*+{_PART.pattern}:)?{_PART.pattern}", text):
        raise InputError("a statement is a formula, or `given ...; ...: formula`")
    *parts, show = _PART.findall(text)
    sorts: dict[str, Type] = {}
    given = []
    for position, written in enumerate(parts):
        part = (written if position else written.removeprefix("given ")).strip()
        if (declared := _declaration(part)) is None:
            given.append(part)
        elif declared[0] in sorts:
            raise InputError(f"{declared[0]} is declared twice")
        else:
            sorts[declared[0]] = declared[1]
    *hypotheses, shown = (_PrintedReader(part, sorts).read() for part in (*given, show))
    return sorts, Statement(tuple(hypotheses), shown)


def reads_back(text: str, sorts: Sorts, statement: Statement) -> bool:
    """Whether the text declares these sorts and says this statement, part for part."""
    try:
        declared, read = read_printed(text)
    except InputError:
        return False
    found, wanted = ([*map(_regular, (*s.given, s.show))] for s in (read, statement))
    return sorts.items() <= declared.items() and found == wanted


def _regular(term: Term) -> Term:
    """One tree for all that print alike and mean the same, with the same domain.

    The kind of a power is kept: the two print alike, but differ on a negative base.
    """
    if term in (TRUE, FALSE):
        return eq(ZERO, ZERO) if term == TRUE else ne(ZERO, ZERO)
    op, args = term.op, tuple(map(_regular, term.args))
    if op is Op.NEG and args[0].op is Op.NUMBER:
        return number(-args[0].value)
    if op is Op.DIV and args[0].op is args[1].op is Op.NUMBER and args[1] != ZERO:
        return number(args[0].value / args[1].value)
    if op in (Op.AND, Op.OR) and len(args) == 1:
        return args[0]
    if op in (Op.ADD, Op.MUL, Op.AND, Op.OR):
        return Term(op, tuple(part for arg in args for part in flatten(op, arg)))
    if op is Op.LIMIT and infinite_sign(args[1]):
        return Term(op, args, 0)
    return term.with_args(args)
