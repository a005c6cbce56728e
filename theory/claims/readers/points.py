"""Values for a typed claim's names, from Python's lists or in the words of a witness."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import prod
from typing import Any

from numerics.terms.errors import InputError
from numerics.terms.sorts import NUMBERS, Array, Dimension, Fn, Type, dimensions_in, with_dimensions
from numerics.terms.tree import (
    FALSE,
    TRUE,
    Op,
    Sort,
    Term,
    all_of,
    call,
    fresh_name,
    function,
    le,
    may_replace,
    name,
    number,
    substitute,
)
from theory.claims.readers.numbers import read_number
from theory.plain.parser import read_value

Variables = Mapping[str, Term]  # what the variables of the enclosing functions stand for

_TRUTHS = {"true": TRUE, "false": FALSE}
_FORMULA = re.compile(r"\(?([\w', ]+?)\)? *->(.*)", re.DOTALL)
_LISTED = re.compile(r"(\(.*), \.\.\.\) from index (-?[0-9]{1,9})(?:, by (.*))?", re.DOTALL)


def items_of(given: Any) -> Sequence[Any]:
    """The members of a list, a tuple or an array, or of one that is written out."""
    given = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(given, list | tuple) and given:
        return given
    if not isinstance(given, str) or given.strip()[:1] + given.strip()[-1:] not in ("()", "[]"):
        raise InputError(f"{given!r} is no list of values")
    items, depth = [""], 0
    for letter in given.strip()[1:-1]:
        depth += (letter in "([") - (letter in ")]")
        if letter == "," and not depth:
            items.append("")
        else:
            items[-1] += letter
    return [item.strip() for item in items]


class PointReader:
    """A dimension that is not given is that of the first array that has it."""

    def __init__(self, outcomes: int) -> None:
        self._outcomes = outcomes
        self._sizes: dict[Dimension, Dimension] = {}

    def read(
        self, names: Sequence[Term], dimensions: Sequence[Term], given: Mapping[str, object]
    ) -> dict[Term, Term]:
        for d in (d for d in dimensions if d.label in given):
            size = read_number(given[d.label], d.label)
            if size.op is not Op.NUMBER or size.sort is not Sort.INTEGER or size.value < 1:
                raise InputError(f"{d.label} is a dimension, so it cannot be {size}")
            self._sizes[d.label] = int(size.value)
        point = {}
        for x in sorted(set(names) - set(dimensions), key=lambda x: (_is_formula(x.sort), x.label)):
            if x.label not in given:
                raise InputError(f"no value is given for {x.label}")
            try:
                point[x] = self._value(x.sort, given[x.label], {})
            except InputError as error:
                raise InputError(f"{x.label}: {error}") from None
        return point | {d: number(self._size(d.label)) for d in dimensions}

    def _size(self, dimension: Dimension | None) -> int:
        if isinstance(size := self._sizes.get(dimension or 1, dimension or 1), str):
            raise InputError(f"no value is given for {size}")
        return size

    def _counted(self, dimension: Dimension | None, given: Any) -> Sequence[Any]:
        items = items_of(given)
        if isinstance(dimension, str):
            self._sizes.setdefault(dimension, len(items))
        if len(items) != self._size(dimension):
            raise InputError(f"{len(items)} values stand where {self._size(dimension)} are needed")
        return items

    def _value(self, sort: Type, given: Any, variables: Variables) -> Term:
        if isinstance(sort, Fn):
            return self._function(sort, given, variables)
        if sort is Sort.TRUTH and str(given).lower() in _TRUTHS:
            return _TRUTHS[str(given).lower()]
        if isinstance(sort, Array):
            with suppress(InputError):
                if variables and isinstance(given, str):
                    return self._formula(with_dimensions(sort, self._sizes), given, variables)
            return self._array(sort, given, variables)
        if variables and isinstance(given, str):
            return self._formula(sort, given, variables)
        value = read_number(given, "a value")
        if sort is Sort.OUTCOME and value not in map(number, range(self._outcomes)):
            raise InputError(f"the outcomes are 0 to {self._outcomes - 1}")
        is_fraction = sort is Sort.INTEGER and value.sort is not sort and value.op is Op.NUMBER
        if sort is Sort.TRUTH or value.sort not in NUMBERS or is_fraction:
            raise InputError(f"{value} is not of the type {sort}")
        return value

    def _formula(self, sort: Type, text: str, variables: Variables) -> Term:
        sorts = {label: x.sort for label, x in variables.items()}
        value = read_value(text.replace("'", "_"), sorts)
        places = {name(label, x.sort): x for label, x in variables.items()}
        if not value.names <= places.keys() or not may_replace(value, sort):
            raise InputError(f"{text} is no {sort} in terms of {', '.join(variables)}")
        return substitute(value, places)

    def _array(self, array: Array, given: Any, variables: Variables) -> Term:
        """A vector may be a flat list."""
        items = items_of(given)
        is_flat = not (isinstance(items[0], list | tuple) or str(items[0]).startswith("["))
        if is_flat and not array.dimensions[1:]:
            entries = self._counted(array.dimensions[0], items)
        else:
            rows = self._counted(array.rows, items)
            entries = [entry for row in rows for entry in self._counted(array.columns, row)]
        values = (self._value(Sort.REAL, entry, variables) for entry in entries)
        return Term(Op.ARRAY, tuple(values), with_dimensions(array, self._sizes))

    def _function(self, sort: Fn, given: Any, variables: Variables) -> Term:
        takes, *later = sort.takes
        gives = Fn(tuple(later), sort.gives) if later else sort.gives
        x = fresh_name(with_dimensions(takes, self._sizes))
        text = given.strip() if isinstance(given, str) else ""
        if takes is Sort.INTEGER and (listed := _LISTED.fullmatch(text)):
            if not _FORMULA.fullmatch(text := listed[3] or ""):
                items = items_of(listed[1] + ")")
                values = [self._value(gives, item, variables) for item in items]
                return function(x, _from_index(x - int(listed[2]), values, not listed[3]))
        if takes is Sort.INTEGER and text.endswith(" at every index"):
            return function(x, self._value(gives, text.removesuffix(" at every index"), variables))
        if formula := _FORMULA.fullmatch(text):
            return function(x, self._body(x, gives, formula[1], formula[2].strip(), variables))
        if takes is not Sort.OUTCOME:
            raise InputError("a function is given by a formula, such as 'k -> 1/k'")
        values = [self._value(gives, item, variables) for item in items_of(given)]
        if len(values) != self._outcomes:
            raise InputError(f"it needs a value for each of {self._outcomes} weights")
        return function(x, _table(x, [values[0], *values]))

    def _body(self, x: Term, gives: Type, head: str, text: str, variables: Variables) -> Term:
        """An array has one variable, or one for each entry."""
        labels = [label.strip().replace("'", "_") for label in head.split(",")]
        sizes = [self._size(size) for size in dimensions_in(x.sort)]
        if len(labels) == 1:
            try:
                return self._value(gives, text, {**variables, labels[0]: x})
            except InputError:
                if not sizes or prod(sizes) > 1:
                    raise
        if len(labels) != prod(sizes) or not sizes:
            raise InputError(f"{head} are not the entries of a {x.sort}")
        places = (divmod(i, sizes[-1])[-len(sizes) :] for i in range(len(labels)))
        entries = (call(Op.ENTRY, x, *(i + 1 for i in place)) for place in places)
        return self._value(gives, text, {**variables, **dict(zip(labels, entries, strict=True))})


def _is_formula(sort: Type) -> bool:
    return isinstance(sort, Fn) and any(isinstance(taken, Array) for taken in sort.takes)


def _table(index: Term, values: Sequence[Term]) -> Term:
    if values[0].op is not Op.FUNCTION:
        return call(Op.TABLE, index, *values)
    x = fresh_name(values[0].value)
    return function(x, _table(index, [value(x) for value in values]))


def _from_index(index: Term, values: Sequence[Term], may_go_on: bool) -> Term:
    """A last value that is repeated goes on. The others that are not listed are not known."""
    if values[0].op is Op.FUNCTION:
        x = fresh_name(values[0].value)
        return function(x, _from_index(index, [value(x) for value in values], may_go_on))
    table = call(Op.TABLE, index, values[-1], *values)
    goes_on = may_go_on and values[-2:-1] == values[-1:]
    is_known = all_of(le(0, index), TRUE if goes_on else le(index, len(values) - 1))
    unknown = fresh_name(table.sort)
    if table.sort is Sort.TRUTH:
        return all_of(call(Op.OR, is_known, unknown), table)
    return call(Op.CASES, is_known, table, unknown)
