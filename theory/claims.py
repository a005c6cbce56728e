"""A claim: hypotheses and a statement, with its place in a paper and the claims that it uses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numerics.errors import InputError
from numerics.plain_text import plain_text
from numerics.terms import Op, Sort, Term, name, number, substitute, subterms, unfold
from theory.kernel.statement import Statement
from theory.readers.plain import read_expression, read_statement
from theory.readers.wellformed import wellformed

Formula = Any  # a string in the plain syntax, a SymPy object, or a term of another claim
Used = str | tuple[str, Mapping[Any, Formula]]


@dataclass(frozen=True)
class Hint:
    """Terms for some of a used claim's names. The kernel still proves its hypotheses."""

    claim: str
    values: tuple[tuple[str, Term], ...]


@dataclass(frozen=True)
class Unread:
    """What stands in a file for a claim that could not be read."""

    id: str
    text: str
    message: str
    uses: tuple[str, ...] = ()
    file: str | None = None
    line: int | None = None


class Claim:
    """`show` holds, and has a value, at all real values of the names that meet `given`.

    `integers` are the names that take only integer values. `uses` lists the ids of the claims
    that this one rests on; `(id, {name: value})` also says where to apply one.
    `cited` names the source of a claim that is taken on trust.
    """

    def __init__(
        self,
        id: str,
        show: Formula,
        given: Iterable[Formula] = (),
        integers: Iterable[Any] = (),
        uses: Iterable[Used] = (),
        *,
        title: str = "",
        place: str = "",
        cited: str = "",
        repairs: Iterable[str] = (),
        file: str | None = None,
        line: int | None = None,
    ) -> None:
        if not isinstance(id, str) or not id.strip():
            raise InputError(f"a claim's id must be a string that is not blank, not {id!r}")
        self.id = id
        self.title, self.place, self.cited = title, place, cited
        self.file, self.line = file, line
        self.repairs: tuple[str, ...] = _several(repairs)
        used: list[Any] = [(u, {}) if isinstance(u, str) else u for u in _several(uses)]
        if not all(
            isinstance(u, tuple) and len(u) == 2 and isinstance(u[1], Mapping) for u in used
        ):
            raise InputError("`uses` takes ids, or pairs of an id and a dict of values")
        self.uses: tuple[str, ...] = tuple(dict.fromkeys(claim for claim, _ in used))

        formulas = [show, *_several(given)]
        self.integers, assumed = _declarations(formulas, _several(integers))
        self.show, *hypotheses = (self._read(formula, statement=True) for formula in formulas)
        self.given = (*assumed, *hypotheses)
        self.hints = tuple(
            Hint(claim, tuple((str(x), self._read(v, statement=False)) for x, v in values.items()))
            for claim, values in used
            if values
        )

    def _read(self, formula: Formula, *, statement: bool) -> Term:
        if isinstance(formula, str):
            return (read_statement if statement else read_expression)(formula, self.integers)
        if isinstance(formula, Term):
            whole = {name(x): name(x, Sort.INTEGER) for x in self.integers}
            return wellformed(substitute(formula, whole), statement=statement)
        if type(formula) is int and not statement:
            return number(formula)
        from theory.readers import from_sympy  # SymPy is slow to import

        if isinstance(formula, bool):
            raise InputError(from_sympy.ALREADY_DECIDED.format(formula))
        return wellformed(from_sympy.read_sympy(formula, self.integers), statement=statement)

    @cached_property
    def logic(self) -> Statement:
        return Statement(tuple(map(unfold, self.given)), unfold(self.show))

    @property
    def statement(self) -> str:
        """The claim as it was read, in the plain syntax."""
        return statement_text(self.integers, self.logic.given, self.logic.show)

    @property
    def abbreviated(self) -> str:
        """The same, with each named quantity under its name."""
        return statement_text(self.integers, self.given, self.show)

    @property
    def sympy(self) -> Any:
        """`show` as an unevaluated SymPy object."""
        from theory.readers.to_sympy import to_sympy

        return to_sympy(self.show)

    def __repr__(self) -> str:
        return f"<Claim {self.id}: {self.abbreviated}>"


def statement_text(integers: Iterable[str], given: Iterable[Term], show: Term) -> str:
    hypotheses = [*(f"{x} integer" for x in integers), *map(plain_text, given)]
    return (f"given {'; '.join(hypotheses)}: " if hypotheses else "") + plain_text(show)


def _several(items: Any) -> tuple[Any, ...]:
    """One item may stand for a list of one; a string is never taken letter by letter."""
    return tuple(items) if isinstance(items, Iterable) and not isinstance(items, str) else (items,)


def _declarations(
    formulas: list[Formula], integers: Iterable[Any]
) -> tuple[tuple[str, ...], list[Term]]:
    """The integer names, and the hypotheses that SymPy symbols bring with them."""
    labels = [_integer_name(x) for x in integers]
    terms = subterms(*(f for f in formulas if isinstance(f, Term)), inside_functions=True)
    labels += [t.label for t in terms if t.op is Op.NAME and t.sort is Sort.INTEGER]
    objects = [f for f in formulas if not isinstance(f, str | Term | bool)]
    if not objects:
        return tuple(dict.fromkeys(labels)), []
    from theory.readers import from_sympy

    labels += from_sympy.declared_integers(objects)
    return tuple(dict.fromkeys(labels)), from_sympy.assumed_signs(objects, labels)


def _integer_name(x: Any) -> str:
    if not isinstance(x, str):
        if not getattr(x, "is_Symbol", False):
            raise InputError(f"`integers` takes names, not {x!r}")
        return str(x.name)
    if not x.strip().isidentifier() and not x.strip().isalnum():
        raise InputError(f"{x!r} is not a name; declare each integer separately")
    return x.strip()
