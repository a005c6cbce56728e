"""Elaborating arithmetic, norms, inner products and the other operators that bind nothing."""

import re
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import pairwise

from numerics.terms import definitions as notions
from numerics.terms.sorts import NUMBERS, Array, Sort, dimensions_in
from numerics.terms.tree import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Op,
    Term,
    all_of,
    call,
    flatten,
    infinite_sign,
    number,
    relation,
    subterms,
    unfold,
)
from theory.documents.elaboration import arrays
from theory.documents.elaboration.arrays import is_array, is_column, is_matrix
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.errors import Declined, Foreign, Misfit, Unreal
from theory.documents.elaboration.labels import Grant, script_label, spelt
from theory.documents.elaboration.lists import is_summed_over, size_of_set
from theory.documents.elaboration.names import declared, of_a_name
from theory.documents.elaboration.symbols import may_hide_chance
from theory.documents.elaboration.unknowns import unknown
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outermost
from theory.documents.syntax.labels import symbol_label
from theory.documents.syntax.natures import ALL_BARS, BARS_HERE, Topic
from theory.documents.syntax.radicals import radical
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in
from theory.documents.syntax.tokens import Kind, written
from theory.plain.parser import read_decimal

_E = call(Op.EXP, ONE)
_FROBENIUS, _OPERATOR = ("F", "Fro", "fro", "HS"), ("op", "2to2")

_DUALS = ("*", "star")
_STRUCTURES = (Shape.INNER, Shape.TRANSPOSE, Shape.TRACE, Shape.ENTRY, Shape.PROPERTY)
_OF_FUNCTIONS = re.compile(r"[LHCWK]|\\infty|\\sup|\\mu|\\rho")  # subscripts
_NO_VALUE = ONE / ZERO
_decimal = lru_cache(maxsize=1 << 8)(read_decimal)


def literal(context: Elaborator, node: Node) -> Term:
    if node.shape is Shape.NUMBER:
        return _decimal(node.mark)
    return INFINITY if node.shape is Shape.INFINITY else _E if node.mark == "e" else PI


def group(context: Elaborator, node: Node) -> Term:
    return context.term(node.args[0])


def arithmetic(context: Elaborator, node: Node) -> Term:
    op = node.op or Op.ADD
    if op is Op.POW:
        return _power(context, node)
    if op is Op.ABS and not context.custom.is_complete and is_summed_over(context, node.args[0]):
        return size_of_set(context, node.args[0])
    if op is Op.EXP:
        return _exponential(context, node)
    if op is Op.ADD:
        _check_for_an_imaginary_part(context, node)
        args = context.summands(node.args)
    else:
        numbers_from = {Op.NEG: 1, Op.MUL: len(node.args), Op.DIV: 1}.get(op, 0)
        args = [*map(context.term, node.args[:numbers_from])]
        args += map(context.number, node.args[numbers_from:])
    if op in (Op.ADD, Op.NEG) or any(map(infinite_sign, args)):
        return call(op, *arrays.alike(args))
    if op is Op.MUL:
        if (
            "*" in node.signs
            and not context.custom.is_complete
            and all(map(context.is_untyped, args))
        ):
            raise Declined(node, "this may be a convolution")
        _check_for_a_cross(context, node, args)
        _check_numbers_among_arrays(context, node, args)
        return _product(node, args)
    if op is Op.ABS:
        if not context.record.shapeless.isdisjoint(subterms(args[0])):
            raise Declined(node, "these bars may be a determinant")
        _check_for_a_count(context, node, args[0])
        _check_for_an_imaginary_unit(context, node.args[0])
    if op is Op.SQRT and len(args) == 2:
        return radical(*args)
    if op in (Op.MAX, Op.MIN):
        _check_for_a_wedge(context, node, args)
        return reduce(lambda a, b: call(op, a, b), args)
    return call(op, *args)


def _exponential(context: Elaborator, node: Node) -> Term:
    """That of a matrix is some matrix."""
    _check_for_an_imaginary_unit(context, node.args[-1])
    exponent = context.term(node.args[-1])
    if is_matrix(exponent) and not context.custom.is_complete:
        exponent = arrays.square(exponent)
        return unknown(context, node, "expm", [exponent], exponent.sort)
    return call(Op.EXP, exponent)


def _check_for_an_imaginary_part(context: Elaborator, node: Node) -> None:
    """Of a sum such as x + iy, a + bi or 1 + jω, where that letter counts nothing."""
    summands = (arg.args[0] if arg.op is Op.NEG else arg for arg in node.args[1:])
    for part in (own for own in summands if own.op is Op.MUL and not context.custom.is_complete):
        first, second, last = part.args[0], part.args[1], part.args[-1]
        is_leading = first.latex == "i" and second.shape is not Shape.GROUP
        is_trailing = last.latex == "i" and bool(letters_in(first.tokens) - {"i"})
        is_electrical = (first.latex, second.latex) == ("j", r"\omega")
        letter = "j" if is_electrical else "i"
        if (is_leading or is_trailing or is_electrical) and letter not in context.custom.integers:
            _check_for_an_imaginary_unit(context, node, letter)


def _check_for_an_imaginary_unit(context: Elaborator, node: Node, letter: str = "i") -> None:
    parts = list(node.walk())
    indices = (token.text for part in parts for token in part.below)
    if letter not in (*context.bound, *context.symbols.conventions.numbers, *indices):
        factors = (arg for part in parts if part.op is Op.MUL for arg in part.args)
        for unit in factors:
            if unit.latex in (letter, r"\mathrm{i}"):
                raise Unreal(unit, f"{letter} may be the imaginary unit")


def _check_for_a_count(context: Elaborator, bars: Node, inside: Term) -> None:
    """What the text says of |f| it may mean of any letter that is not declared a number."""
    keys = [f"|{token.text}|" for token in bars.args[0].tokens if token.kind is Kind.LETTER]
    keys += (ALL_BARS, BARS_HERE) if context.is_untyped(inside) else ()
    if any(map(context.custom.is_repurposed, keys)):
        raise Declined(bars, "the text gives these bars another meaning")


def _check_for_a_cross(context: Elaborator, node: Node, factors: Sequence[Term]) -> None:
    def may_be_a_vector(factor: Term) -> bool:
        names = (context.record.untyped.get(x) for x in factor.names)
        is_plain = all(x is None or context.custom.is_plainly(x, an_array=False) for x in names)
        return _may_be_an_array(context, factor) and not is_plain

    for sign, pair in zip(node.signs, pairwise(factors), strict=False):
        if sign == r"\times" and all(map(may_be_a_vector, pair)):
            raise Declined(node, "this may be a cross product")


def _check_for_a_wedge(context: Elaborator, node: Node, args: Sequence[Term]) -> None:
    if any(node.tokens[i].text in words.LATTICE for i in outermost(node.tokens)):
        are_forms = all(re.match(r"(d|\\mathrm\{d\}) ?[\\A-Za-z]", arg.latex) for arg in node.args)
        if are_forms or (not context.custom.is_complete and all(map(context.is_untyped, args))):
            raise Declined(node, "this may be a wedge product")


def _check_numbers_among_arrays(context: Elaborator, node: Node, factors: Sequence[Term]) -> None:
    """A capital before an array, or any name after one, is a number only if that is plain."""
    _check_for_shapeless_factors(context, node, factors)
    for place, factor in enumerate(factors):
        is_between = 0 < place < len(factors) - 1 and is_array(factors[place - 1])
        if is_between and not is_array(factor) and is_column(factors[place + 1]):
            names = (context.record.untyped.get(x) for x in factor.names)
            is_a_form = not is_column(factors[place - 1]) and not context.custom.is_complete
            if is_a_form and any(name is not None and is_capital(name.mark) for name in names):
                raise Misfit(node, "a matrix would stand between a row and a column")
        name = context.record.untyped.get(factor.args[0] if factor.op is Op.APPLY else factor)
        if name is not None and not is_array(factor):
            is_acting = is_capital(name.mark) and any(map(is_array, factors[place + 1 : place + 2]))
            is_acted_on = place and is_matrix(factors[place - 1])
            if (is_acting or is_acted_on) and not context.custom.is_plainly(name, an_array=False):
                raise Misfit(node, f"{name.latex} stands where an array would")


def _check_for_shapeless_factors(context: Elaborator, node: Node, factors: Sequence[Term]) -> None:
    """An unknown part that may be an array passes for a number only beside plain numbers."""
    record = context.record
    if not record.shapeless:
        return

    def is_shapeless(term: Term) -> bool:
        is_linear = term.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.INTEGER_POW, Op.NAMED)
        return term in record.shapeless or (is_linear and any(map(is_shapeless, term.args)))

    def is_doubtful(factor: Term) -> bool:
        name = record.untyped.get(factor.args[0] if factor.op is Op.APPLY else factor)
        is_plain = name is None or context.custom.is_plainly(name, an_array=False)
        return is_array(factor) or is_shapeless(factor) or not is_plain

    if any(is_shapeless(factor) and not is_array(factor) for factor in factors):
        if sum(map(is_doubtful, factors)) > 1:
            raise Misfit(node, "its factors may not commute")


def _product(node: Node, factors: list[Term]) -> Term:
    """A dot between columns is their inner product. Other signs between arrays are not read."""
    for place, sign in enumerate(node.signs, 1):
        if sign and any(map(is_array, factors[:place])) and any(map(is_array, factors[place:])):
            left, right = arrays.times(factors[:place]), arrays.times(factors[place:])
            if is_array(left) and is_array(right) and sign != r"\cdot":
                raise Declined(node, f"{sign} between arrays is not read")
            if is_column(left) and is_column(right):
                return arrays.inner(left, right)
    return arrays.times(factors)


def _power(context: Elaborator, node: Node) -> Term:
    base, conventions = context.term(node.args[0]), context.symbols.conventions
    letter = node.args[1].args[0] if node.args[1].op is Op.NEG else node.args[1]
    if letter.latex == "T" and "T" not in context.bound:
        is_a_number = "T" in conventions.numbers or "T" in context.custom.integers
        if is_array(base) and not conventions.settled.get("transpose") and context.is_untyped(base):
            raise Misfit(node, "in this reading T is a power")
        if is_array(base) and not _is_plainly_an_array(context, base):
            raise Declined(node, "this T may be a power or a transpose")
        if is_array(base) and not (is_matrix(base) and is_a_number and not _is_oblong(base)):
            return base.T if letter is node.args[1] else call(Op.INVERSE, arrays.square(base)).T
        if conventions.settled.get("transpose") and not (
            is_a_number or conventions.is_number("T") or is_array(base)
        ):
            raise Misfit(node, "this T may be a power or a transpose")
    if unfold(base) == _E:
        return _exponential(context, node)
    exponent = context.number(node.args[1])
    if is_matrix(base) and (halves := _halves_in(exponent)) is not None:
        base, exponent = _square_root(context, node, arrays.square(base)), halves
    is_an_iterate = exponent.names and node.args[0].shape is Shape.NAME
    if is_array(base) and is_an_iterate and not context.custom.is_complete:
        return of_a_name(context, node.args[0], "{}^", [exponent], base.sort)
    if is_array(base):
        if (power := arrays.power(base, exponent)) is None:
            raise Declined(node, "a matrix is raised only to a small integer")
        return power
    if infinite_sign(base) or infinite_sign(exponent):
        return call(Op.POW, base, exponent)
    return base**exponent


def _halves_in(exponent: Term) -> Term | None:
    """The -1 of -1/2."""
    if exponent.op is Op.NEG:
        return None if (halves := _halves_in(exponent.args[0])) is None else -halves
    is_odd = exponent.op is Op.DIV and exponent.args[1] == number(2) and not exponent.names
    return exponent.args[0] if is_odd else None


def _square_root(context: Elaborator, node: Node, matrix: Term) -> Term:
    """The semidefinite one. Whoever writes it takes for granted that there is one."""
    if context.custom.is_complete or not context.is_closed(matrix):
        raise Declined(node, "a matrix is raised only to a small integer")
    if context.custom.has_spoken_of(Topic.OTHER_ROOTS) or _is_lopsided(unfold(matrix)):
        raise Declined(node, "this root may not be symmetric")
    label = f"sqrt({spelt(node.args[0].bare.tokens)})"
    root = unknown(context, node, label, (), matrix.sort, unfold(matrix))
    context.record.notation.setdefault(root.label, f"{node.args[0].latex}^{{1/2}}")
    is_a_root = relation(Op.EQ, matrix, root @ root)
    context.record.granted[all_of(call(Op.SEMIDEFINITE, root), is_a_root)] = None
    context.record.assumed.append(Grant(root.label, "the semidefinite root"))
    return root


def _is_lopsided(matrix: Term) -> bool:
    """As AB is, and BAB is not."""
    if matrix.op is not Op.MATMUL:
        return any(map(_is_lopsided, filter(is_matrix, matrix.args)))
    factors = [
        {x for x in own.names if dimensions_in(x.sort)} for own in flatten(Op.MATMUL, matrix)
    ]
    return factors != factors[::-1]


def _is_plainly_an_array(context: Elaborator, term: Term) -> bool:
    untyped = context.record.untyped
    names = (untyped[x] for x in term.names if x in untyped and dimensions_in(x.sort))
    return is_array(term) and all(context.custom.is_plainly(x, an_array=True) for x in names)


def _is_oblong(matrix: Term) -> bool:
    return arrays.square(matrix) is not matrix


def _array(context: Elaborator, node: Node) -> Term:
    """An array, or a number that is known to be one."""
    term = context.term(node)
    if not is_array(term) and (term.sort not in NUMBERS or _may_be_an_array(context, term)):
        raise Misfit(node, f"{node.latex} stands as an array, but is not declared as one")
    return term


def _may_be_an_array(context: Elaborator, term: Term) -> bool:
    if term.op in (Op.NAME, Op.APPLY):
        head = term.args[0] if term.args else term
        return head in context.record.untyped or head.label in context.record.untied
    if term.op is Op.ENTRY:  # x_1 may be another vector
        return True
    is_linear = term.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.SUM, Op.MEAN, Op.FUNCTION, Op.NAMED)
    if is_linear:
        return any(_may_be_an_array(context, arg) for arg in term.args)
    return term.op is not Op.MATMUL and context.is_untyped(term)


def transpose(context: Elaborator, node: Node) -> Term:
    term = _array(context, node.args[0])
    if node.tokens[-1].text == "T" and not _is_plainly_an_array(context, term):
        raise Declined(node, "this T may be a power or a transpose")
    if context.custom.may_be_complex(node):
        raise Foreign(node, f"{node.latex} may be complex, and is not conjugated")
    return term.T if is_array(term) else term


def of_a_square(context: Elaborator, node: Node) -> Term:
    term = _array(context, node.args[0])
    op = Op.TRACE if node.shape is Shape.TRACE else Op.DET
    return call(op, arrays.square(term)) if is_array(term) else term


def _subscript(node: Node) -> str:
    return re.sub(r"\\(ell_|math\w\w|text\w*)|[{} \\]", "", written(node.below))


def _weight(context: Elaborator, node: Node, vector: Term) -> Term | None:
    """The matrix in the subscript, if the subscript is one."""
    script = node.args[-1]
    heads = [part for part in script.walk() if part.shape is Shape.NAME] if node.below else []
    is_stated = any(declared(context, x) not in (None, *NUMBERS) for x in heads)
    is_said = script.shape is Shape.NAME or script.op is Op.POW
    is_said = is_said and bool(heads) and context.custom.is_a_weight(heads[0])
    if not (is_stated or is_said) or not is_column(vector):
        return None
    matrix = arrays.square(context.term(script))
    return arrays.fitted(matrix, (vector @ vector.T).sort)


def _are_coordinates(context: Elaborator, term: Term) -> bool:
    """Nobody transposes a function, or writes a matrix beside it."""
    untyped = (context.record.untyped.get(x) for x in term.names)
    is_transposed = any(part.shape is Shape.TRANSPOSE for part in context.symbols.roots[0].walk())
    is_transposed |= any(is_matrix(x) for x in context.record.symbols)
    return is_transposed or all(x is None or context.custom.is_coordinates(x) for x in untyped)


def _check_for_functions(context: Elaborator, node: Node) -> None:
    """In a norm of functions a factor may depend on the point, and cannot be taken out."""
    if context.custom.is_complete or any(part.shape is Shape.TRANSPOSE for part in node.walk()):
        return
    uses = [use for use in context.symbols.uses_in(node) if declared(context, use.name) is None]
    points = {use.name.spelling for use in uses if use.is_an_argument}
    has_a_function = any(
        context.custom.may_be_a_function(use.name) and not use.is_applied for use in uses
    )
    has_a_function |= _OF_FUNCTIONS.search(written(node.below)) is not None
    for product in (part for part in node.walk() if part.op in (Op.MUL, Op.DIV)):
        names = [{x.spelling for x in arg.walk() if x.shape is Shape.NAME} for arg in product.args]
        loose = [own for own in names if own - {*context.symbols.conventions.numbers}]
        if sum(bool(own & points) for own in names) > 1 or (has_a_function and loose[1:]):
            raise Declined(node, "this may be a norm of functions")


def _unknown(context: Elaborator, node: Node, sign: str, *arguments: Term) -> Term:
    if context.custom.is_complete or not letters_in(node.below).isdisjoint(context.bound):
        raise Declined(node, f"the subscript of {node.latex} is not read")
    for letter in letters_in(node.below):
        if any(context.ties(symbol_label(letter), x.mark, x.spelling) for x, _ in context.varying):
            raise Declined(node, f"the subscript of {node.latex} may depend on a bound variable")
    label = f"{sign}_{script_label(node.below)}" if node.below else sign
    is_random = context.symbols.has_a_mean and may_hide_chance(node)
    values = [*arguments, context.outcome] if is_random else [*arguments]
    return unknown(
        context, node, label, values, Sort.REAL, arguments[0].sort
    )  # on each space apart


def norm(context: Elaborator, node: Node) -> Term:
    """One that is not known is some function whose values are not negative."""
    _check_for_functions(context, node)
    x, below = _array(context, node.args[0]), _subscript(node)
    if (weight := _weight(context, node, x)) is not None:
        return notions.weighted_norm(x, weight)
    if not is_array(x):
        if context.outcome in x.names or below not in ("", "1", "2", "infty"):
            raise Declined(node, "this norm of a number is not read")
        return notions.norm(x)
    known = (_matrix_norm if is_matrix(x) else _vector_norm)(context, node, x)
    return call(Op.ABS, _unknown(context, node, "norm", x)) if known is None else known


def _vector_norm(context: Elaborator, node: Node, x: Term) -> Term | None:
    below = _subscript(node)
    if below == "2" or (
        _is_the_only_product(context, node) if below else _is_euclidean(context, x)
    ):
        return notions.norm(x)
    is_alone = not context.custom.is_complete and _is_the_only_structure(context, node)
    if is_alone and (not below or below[0].isupper()):
        context.record.coined.append("any_norm")
        return Term(Op.NAMED, (notions.norm_infinity(x).args[0], x), "any_norm")
    if not below or not (is_alone or _are_coordinates(context, x)):
        return None
    if below in ("1", "infty"):
        return notions.norm_1(x) if below == "1" else notions.norm_infinity(x)
    script = node.args[1]
    names = (part.spelling for part in script.walk() if part.shape is Shape.NAME)
    is_a_number = all(x in context.symbols.conventions.numbers and not is_capital(x) for x in names)
    # In a paper ‖·‖ₙ is an empirical norm, and ‖·‖ₜ a local one.
    is_a_number &= context.custom.is_complete or letters_in(node.below) <= {*"pqr"}
    if below == "0" or script.shape is Shape.OPAQUE or not is_a_number:
        return None
    return notions.norm_p(x, context.number(script))


def _is_the_only_structure(context: Elaborator, node: Node) -> bool:
    """Then what holds of the ∞-norm in every dimension holds of every norm.

    Any finitely many vectors of a normed space can be put in some R^d with their norms kept.
    Likewise what holds of a p-norm on every R^d holds of it on functions.
    """
    parts = list(context.symbols.nodes())
    is_varying = not letters_in(node.below).isdisjoint(
        {x.variable.mark for x in parts if x.variable}
    )
    is_random = bool(node.below) and any(part.shape is Shape.MOMENT for part in parts)
    has_others = any(
        part.shape in _STRUCTURES
        or (part.shape is Shape.NORM and written(part.below) != written(node.below))
        or (part.shape is Shape.BINDER and part.mark not in ("sum", "forall"))
        for part in parts
    )
    return not (has_others or is_varying or is_random or context.declarations.has_arrays)


def _is_the_only_product(context: Elaborator, node: Node) -> bool:
    """Then what holds of the dot product holds of the inner product with this subscript."""
    parts = list(context.symbols.nodes())
    measured = [part for part in parts if part.shape in (Shape.NORM, Shape.INNER)]
    is_alike = all(written(part.below) == written(node.below) for part in measured)
    has_others = any(
        part.shape in (Shape.TRANSPOSE, Shape.TRACE, Shape.ENTRY, Shape.PROPERTY, Shape.MOMENT)
        or (part.variable is not None and part.variable.mark in letters_in(node.below))
        for part in parts
    )
    is_undeclared = not (context.custom.is_complete or context.declarations.has_arrays)
    has_a_product = any(part.shape is Shape.INNER for part in measured)
    return is_alike and is_undeclared and has_a_product and not has_others


def _is_declared(context: Elaborator, x: Term) -> bool:
    return context.declarations.has_arrays and not any(
        y in context.record.untyped or y.label in context.record.untied
        for y in x.names
        if dimensions_in(y.sort)
    )


def _is_euclidean(context: Elaborator, x: Term) -> bool:
    """A bare norm is that of the inner product or the gradient beside it, or of a declared R^d."""
    if context.custom.has_spoken_of(Topic.OWN_NORM):
        return False
    parts = list(context.symbols.nodes())
    has_a_product = any(p.shape in (Shape.INNER, Shape.TRANSPOSE) and not p.below for p in parts)
    has_a_product |= any(p.shape is Shape.TRACE for p in parts)
    if not context.custom.has_spoken_of(Topic.OTHER_NORMS):
        has_a_product |= any(p.shape is Shape.GRADIENT for p in parts)
    has_a_product |= _is_euclidean_by_habit(context)
    has_a_product &= not any(p.shape is Shape.NORM and _subscript(p) in _DUALS for p in parts)
    return context.custom.is_complete or has_a_product or _is_declared(context, x)


def _is_euclidean_by_habit(context: Elaborator) -> bool:
    """The text has inner products, and no word of another norm."""
    has_spoken_of = context.custom.has_spoken_of
    is_habit = has_spoken_of(Topic.INNER_PRODUCTS) and not has_spoken_of(Topic.OTHER_NORMS)
    names = (use.name for use in context.symbols.uses_in(context.symbols.roots[0]))
    has_functions = any(
        context.custom.may_be_a_function(x) and x not in context.symbols.applied for x in names
    )
    return is_habit and not has_functions


def _matrix_norm(context: Elaborator, node: Node, x: Term) -> Term | None:
    below, conventions = _subscript(node), context.symbols.conventions
    if not below and not context.custom.is_complete and context.is_untyped(x):
        parts = (part for root in context.symbols.roots[:1] for part in root.walk())
        if any(part.shape is Shape.INNER for part in parts):
            return notions.norm(x)
        if not _is_euclidean_by_habit(context):
            return None
    if below in _FROBENIUS or (not below and conventions.reads("norm", "", "frobenius")):
        return notions.norm(x)
    return call(Op.OPERATOR_NORM, x) if below in ("", "2", *_OPERATOR) else None


def inner(context: Elaborator, node: Node) -> Term:
    if context.custom.is_repurposed(r"\langle"):
        raise Declined(node, "this inner product may be complex")
    _check_for_functions(context, node)
    x, y = (_array(context, arg) for arg in node.args[:2])
    if (weight := _weight(context, node, x)) is not None:
        return arrays.times([x.T, weight, y])
    is_usual = _subscript(node) in ("", "2", *_FROBENIUS)
    is_usual &= bool(node.below) or not context.custom.has_spoken_of(Topic.OWN_PRODUCT)
    if not is_usual and not _is_the_only_product(context, node):
        return _unknown(context, node, "inner", x, y)
    if not is_array(x) and context.outcome in {*x.names, *y.names}:
        raise Declined(node, "this inner product of numbers is not read")
    return arrays.inner(x, y)


def matrix(context: Elaborator, node: Node) -> Term:
    """One of blocks is not read."""
    entries = [entry for row in node.args for entry in row.args]
    if not context.custom.is_complete and any(map(context.custom.may_be_an_array, entries)):
        raise Declined(node, "this may be a matrix of blocks")
    rows, columns = (
        size if size > 1 else None for size in (len(node.args), len(node.args[0].args))
    )
    if (rows, columns) == (2, None):  # it may be a binomial coefficient
        if context.custom.is_complete or letters_in(node.tokens) <= {*"ijklmnrN"}:
            raise Declined(node, "this may be a binomial coefficient")
        context.record.untied[spelt(node.tokens)] = None
    return Term(Op.ARRAY, tuple(map(context.number, entries)), Array(rows, columns))


def cases(context: Elaborator, node: Node) -> Term:
    """Where no case applies there is no value."""
    values = arrays.alike(list(map(context.term, node.args[::2])))
    conditions = list(map(context.term, node.args[1::2]))
    rest = values[-1] if len(values) > len(conditions) else arrays.times([_NO_VALUE, values[0]])
    if len(values) == len(conditions) and not is_array(rest):
        rest = _NO_VALUE
    for condition, value in reversed(list(zip(conditions, values, strict=False))):
        rest = call(Op.CASES, condition, value, rest)
    return rest
