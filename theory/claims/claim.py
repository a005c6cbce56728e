"""A claim: hypotheses and a statement, with its place in a paper and the claims that it uses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any

from numerics.terms.abbreviations import unfold_labels
from numerics.terms.display import Displayed
from numerics.terms.errors import InputError
from numerics.terms.plain_text import Printer, spelt_name, type_text
from numerics.terms.sorts import LEARNING, Type, dimensions_in, is_typed
from numerics.terms.tree import (
    POWERS,
    Op,
    Sort,
    Term,
    dimension,
    dimension_names,
    free_names,
    ge,
    name,
    number,
    substitute,
    subterms,
    unfold,
)
from theory.claims.graph import Vertex
from theory.claims.variations import Variation
from theory.kernel.statement import Statement
from theory.plain.declarations import read_type
from theory.plain.parser import NO_SORTS, Sorts, read_statement, read_value
from theory.plain.printed import is_printed, read_written
from theory.plain.typography import as_it_looks
from theory.plain.wellformed import wellformed, wellformed_value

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


class Claim(Displayed):
    """`show` holds, and has a value, at all real values of the names that meet `given`.

    `show` may also be a whole statement as lemmata prints it, such as `given x > 0: log(x) < x`.
    `integers` are the names that take only integer values. `uses` lists the ids of the claims
    that this one rests on; `(id, {name: value})` also says where to apply one.
    `sorts` declares names that are not numbers, as in `{"x": "column(d)"}`.
    `cited` names the source of a claim that is taken on trust.
    `accept` gives the reason to live with a finding, which then does not affect the exit status.
    """

    def __init__(
        self,
        id: str,
        show: Formula,
        given: Iterable[Formula] = (),
        integers: Iterable[Any] = (),
        uses: Iterable[Used] = (),
        *,
        sorts: Mapping[str, str | Type] = NO_SORTS,
        title: str = "",
        place: str = "",
        cited: str = "",
        repairs: Iterable[str] = (),
        accept: str = "",
        file: str | None = None,
        line: int | None = None,
    ) -> None:
        if not isinstance(id, str) or not id.strip():
            raise InputError(f"a claim's id must be a string that is not blank, not {id!r}")
        self.id = id
        self.title, self.place, self.cited, self.accept = title, place, cited, accept
        self.file, self.line = file, line
        self.repairs: tuple[str, ...] = _several(repairs)
        used: list[Any] = [(u, {}) if isinstance(u, str) else u for u in _several(uses)]
        if not all(
            isinstance(u, tuple) and len(u) == 2 and isinstance(u[1], Mapping) for u in used
        ):
            raise InputError("`uses` takes ids, or pairs of an id and a dict of values")
        self.uses: tuple[str, ...] = tuple(dict.fromkeys(claim for claim, _ in used))

        self.companions: Sequence[Vertex] = ()  # where to look for the claims that it uses
        self.typed, self.notation = "", dict[str, str]()  # if it was read from LaTeX

        formulas = [show, *_several(given)]
        if isinstance(show, str) and is_printed(show) and isinstance(sorts, Mapping):
            declared, printed = read_written(show.strip())
            formulas = [printed.show, *printed.given, *formulas[1:]]
            sorts = {**declared, **sorts}
        self.sorts, assumed = _declarations(formulas, _several(integers), sorts)
        self.show, *hypotheses = (self._read(formula, statement=True) for formula in formulas)
        written = Statement((*assumed, *hypotheses), self.show)
        _refuse_mixture(written, self.sorts)
        self.given: tuple[Term, ...] = (*_implied_by(self.sorts, written), *written.given)
        self.hints = tuple(
            Hint(claim, tuple((str(x), self._read(v, statement=False)) for x, v in values.items()))
            for claim, values in used
            if values
        )

    def _read(self, formula: Formula, *, statement: bool) -> Term:
        if isinstance(formula, str):
            return (read_statement if statement else read_value)(formula, self.sorts)
        if type(formula) is int and not statement:
            return number(formula)
        if isinstance(formula, Term):
            term = substitute(formula, {name(x): name(x, sort) for x, sort in self.sorts.items()})
            if term != formula:
                term = _with_powers_retyped(term)
        else:
            from theory.symbolic import from_sympy  # SymPy is slow to import

            if isinstance(formula, bool):
                raise InputError(from_sympy.ALREADY_DECIDED.format(formula))
            term = from_sympy.read_sympy(formula, self.sorts)
        return wellformed(term, statement=True) if statement else wellformed_value(term)

    @property
    def integers(self) -> tuple[str, ...]:
        return tuple(label for label, sort in self.sorts.items() if sort is Sort.INTEGER)

    def renamed(self, ids: Mapping[str, str]) -> Claim:
        """The same claim, with these new ids for itself and for those that it uses."""
        twin = copy(self)
        twin.id, twin.uses = ids.get(self.id, self.id), tuple(ids.get(id, id) for id in self.uses)
        twin.hints = tuple(
            Hint(ids.get(hint.claim, hint.claim), hint.values) for hint in self.hints
        )
        return twin

    def among(self, companions: Sequence[Vertex]) -> Claim:
        twin = copy(self)
        twin.companions = companions
        return twin

    def subs(self, *changes: Any, **named: Formula) -> Claim:
        """A variant: `subs(C_K=2)`, `subs(old, new)` or `subs({old: new})`, all at once.

        `old` is a name, the label of a named constant, or a part of the formulas as written.
        The variant keeps the id and the `uses`, and is neither cited nor accepted.
        """
        if len(changes) == 2:
            changes = ({changes[0]: changes[1]},)
        if changes[1:] or not all(isinstance(each, Mapping) for each in changes):
            raise InputError("subs takes name=value, or old and new, or a dict of those")
        pairs = [pair for each in (*changes, named) for pair in each.items()]
        variation = Variation(
            (*self.given, self.show), {self._part(old): self._part(new) for old, new in pairs}
        )
        *given, show = (_with_powers_retyped(variation(f)) for f in (*self.given, self.show))
        hints = [(h.claim, {x: variation(v) for x, v in h.values}) for h in self.hints]
        variant = Claim(
            self.id,
            show,
            given,
            uses=[*self.uses, *hints],
            sorts=variation.sorts(self.sorts),
            title=self.title,
            place=self.place,
        )
        return variant.among(self.companions)

    def _part(self, formula: Formula) -> Term:
        is_number = isinstance(formula, Real | Decimal) and not isinstance(formula, bool)
        return self._read(str(formula) if is_number else formula, statement=False)

    @cached_property
    def logic(self) -> Statement:
        return Statement(tuple(map(unfold, self.given)), unfold(self.show))

    @cached_property
    def statement(self) -> str:
        """The claim as it was read, in the plain syntax."""
        *given, show = map(unfold_labels, (*self.given, self.show))
        return statement_text(self.sorts, given, show)

    @property
    def abbreviated(self) -> str:
        """The same, with each named quantity under its name."""
        return statement_text(self.sorts, self.given, self.show)

    @property
    def sympy(self) -> Any:
        """`show` as an unevaluated SymPy object."""
        from theory.symbolic.to_sympy import to_sympy

        return to_sympy(self.show)

    def __str__(self) -> str:
        return self.statement

    def __repr__(self) -> str:
        return f"<Claim {self.id}: {self.abbreviated}>"


def statement_text(sorts: Sorts, given: Sequence[Term], show: Term) -> str:
    """`plain.printed` reads this back."""
    free = {x.label: x.sort for x in free_names(*given, show)}
    declared = {**free, **sorts}
    *hypotheses, shown = map(Printer(declared).text, (*given, show))
    bound = {x: sort for x, sort in declared.items() if x not in free and sort is not Sort.REAL}
    types = {**sorts, **bound}
    parts = [*(f"{spelt_name(x)} {type_text(sort)}" for x, sort in types.items()), *hypotheses]
    return f"given {'; '.join(parts)}: {shown}" if parts else shown


def _refuse_mixture(statement: Statement, sorts: Sorts) -> None:
    if statement.is_typed or any(map(is_typed, sorts.values())):
        if statement.is_structured or not LEARNING.isdisjoint(sorts.values()):
            raise InputError(
                "a claim about a learning problem cannot also use arrays, sequences, "
                "random variables or their operators"
            )


def _implied_by(sorts: Sorts, statement: Statement) -> list[Term]:
    """A declaration makes its dimensions positive, even if no formula has the declared name."""
    sizes = (n for sort in sorts.values() for n in dimensions_in(sort) if isinstance(n, str))
    unseen = [d for d in map(dimension, dict.fromkeys(sizes)) if d not in statement.dimensions]
    facts = (ge(d, 1) for d in unseen if d in statement.names)
    return [fact for fact in facts if fact not in statement.given]


def _with_powers_retyped(term: Term) -> Term:
    """An exponent that has become an integer allows a negative base, as it would in text."""
    args = list(map(_with_powers_retyped, term.args))
    return args[0] ** args[1] if term.op in POWERS else term.with_args(args)


def _several(items: Any) -> tuple[Any, ...]:
    """One item may stand for a list of one; a string is never taken letter by letter."""
    return tuple(items) if isinstance(items, Iterable) and not isinstance(items, str) else (items,)


def _declarations(
    formulas: list[Formula], integers: Iterable[Any], sorts: Any
) -> tuple[dict[str, Type], list[Term]]:
    """The names that are not real numbers, and the hypotheses that SymPy symbols bring."""
    if not isinstance(sorts, Mapping):
        raise InputError('`sorts` maps names to sorts, as in {"f": "vector"}')
    pairs: list[tuple[str, Type]] = [(_label(x), Sort.INTEGER) for x in integers]
    built = [f for f in formulas if isinstance(f, Term)]
    terms = subterms(*built, *(d for f in built for d in dimension_names(f)), inside_functions=True)
    labels = {t.label for t in terms if t.op is Op.NAME}  # from LaTeX, these may be like k_{i-1}
    objects = [f for f in formulas if not isinstance(f, str | Term | bool)]
    if objects:
        from theory.symbolic import from_sympy

        labels |= from_sympy.labels_in(objects)
    types = {x: read_type(sort) for x, sort in sorts.items()}
    labels |= {str(size) for sort in types.values() for size in dimensions_in(sort)}
    pairs += [(x if x in labels else _label(x), sort) for x, sort in types.items()]
    pairs += [(t.label, t.sort) for t in terms if t.op is Op.NAME and t.sort is not Sort.REAL]
    if objects:
        pairs += from_sympy.declared_sorts(objects, dict(pairs))
    declared: dict[str, Type] = {}
    sizes = (n for _, sort in pairs for n in dimensions_in(sort) if isinstance(n, str))
    for label, sort in [*((size, Sort.INTEGER) for size in sizes), *pairs]:
        if declared.setdefault(label, sort) is not sort:
            raise InputError(f"{label} is declared as both {declared[label]} and {sort}")
    return declared, from_sympy.assumed_signs(objects, declared) if objects else []


def _label(x: Any) -> str:
    if not isinstance(x, str):
        if not getattr(x, "is_Symbol", False):
            raise InputError(f"`integers` and `sorts` take names, not {x!r}")
        return str(x.name)
    if not (label := as_it_looks(x).strip()).isidentifier() and not label.isalnum():
        raise InputError(f"{x!r} is not a name; declare each name separately")
    return label
