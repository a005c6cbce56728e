"""Arrays, sequences, functions and random quantities in LaTeX, as a paper would write them."""

import re
from collections.abc import Callable, Iterable, Sequence

from numerics.terms.abbreviations import ABBREVIATIONS, Parameter, is_standard
from numerics.terms.operators import DENIAL, OPERATORS
from numerics.terms.outcomes import members, without_outcome, written
from numerics.terms.plain_text import ATOM, OR, POWER, PRODUCT, RELATION, SUM, applied_name
from numerics.terms.sorts import NUMBERS, Array, Fn, Type, dimensions_in
from numerics.terms.tree import (
    ONE,
    TRUE,
    ZERO,
    Op,
    Sort,
    Term,
    any_of,
    bound_name,
    call,
    dimension,
    dimension_names,
    flatten,
    name,
    unfold,
)
from reports.typesetting.pieces import ANGLES, Setter, fenced, filled

MOST_COLUMNS = 10  # that amsmath sets
_SETS: dict[Type, str] = {
    Sort.REAL: r"\mathbb{R}",
    Sort.INTEGER: r"\mathbb{Z}",
    Sort.OUTCOME: r"\Omega",
    Sort.TRUTH: r"\{\text{true}, \text{false}\}",
}
# By the word of the plain syntax. In a property, {0} and {1} are the arguments.
_NORMS = {"norm1": "1", "norm2": "2", "norm_oo": r"\infty", "opnorm": r"\mathrm{op}"}
_CALLS = {
    "trace": r"\operatorname{tr}",
    "det": r"\det",
    "P": r"\mathbb{P}",
    "Var": r"\operatorname{Var}",
    "Cov": r"\operatorname{Cov}",
}
_PROPERTIES = {
    "semidefinite": r"{0} \succeq 0",
    "definite": r"{0} \succ 0",
    "symmetric": r"{0}\ \text{{is symmetric}}",
    "convex": r"{0}\ \text{{is convex}}",
    "differentiable": r"{0}\ \text{{is differentiable}}",
    "strongly_convex": r"{0}\ \text{{is}}\ {1}\text{{-strongly convex}}",
    "lipschitz": r"{0}\ \text{{is}}\ {1}\text{{-Lipschitz}}",
    "smooth": r"{0}\ \text{{is}}\ {1}\text{{-smooth}}",
}
_LARGE = {
    "product": r"\prod",
    "maximum": r"\max",
    "minimum": r"\min",
    "supremum": r"\sup",
    "infimum": r"\inf",
}
_RAISED = {Op.TRANSPOSE: r"\top", Op.INVERSE: "-1"}


def has_own_notation(term: Term) -> bool:
    return (term.op in OPERATORS and OPERATORS[term.op].is_typed) or is_standard(term)


def _word(term: Term) -> str:
    return str(term.value if term.op is Op.NAMED else term.op)


def _operands(term: Term) -> tuple[Term, ...]:
    return term.args[1:] if term.op is Op.NAMED else term.args


def surely(term: Term) -> Term | None:
    """What it says of every outcome, if that is what it does."""
    return without_outcome(term.args[0]) if term.op is Op.FORALL else None


def _in_angles(setter: Setter, term: Term) -> tuple[Term, Term] | None:
    """The two columns of an inner product, for an author who writes it so."""
    if term.op is not Op.MATMUL or not setter.prefers(ANGLES) or term.sort not in NUMBERS:
        return None
    row, column = term.args
    return (row.args[0], column) if row.op is Op.TRANSPOSE else None


def precedence(setter: Setter, term: Term, of_a_part: Callable[[Term], int]) -> int | None:
    if surely(term) is not None:
        return OR
    if term.op is Op.NOT and term.args[0].op is Op.EQUAL:
        return RELATION
    if term.op is Op.DIFF and applied_name(term.args[0]) is not None:
        return ATOM
    if not has_own_notation(term):
        return None
    if _in_angles(setter, term) or _is_an_indicator(term):
        return ATOM
    if term.op is Op.FIT:
        return of_a_part(term.args[0])
    if term.sort is Sort.TRUTH and term.op is not Op.APPLY:
        return RELATION
    if _word(term) in _LARGE or term.op in (Op.CASES, Op.TABLE):
        return SUM
    if term.op is Op.GRADIENT and applied_name(term.args[0]) is None:
        return SUM
    return PRODUCT if term.op is Op.MATMUL else POWER if term.op in _RAISED else ATOM


def needs_brackets(factor: Term, product: Term) -> bool:
    """A row times a column is a number, which must not seem to join the arrays beside it."""
    others = [f for f in flatten(product.op, product) if f.op is Op.MATMUL or f.sort not in NUMBERS]
    return factor.sort in NUMBERS and len(others) > 1


def variable_of(fn: Term) -> Term:
    """An outcome is ω, unless its author called it otherwise."""
    hint = "omega" if fn.value is Sort.OUTCOME and fn.hint == "w" else fn.hint
    spelt = Term(fn.op, (unfold(fn.args[0]),), fn.value, hint)
    return bound_name(spelt, (size.label for size in dimension_names(fn)))


def set_latex(setter: Setter, sort: Type) -> str:
    if isinstance(sort, Fn):
        takes = r" \times ".join(set_latex(setter, part) for part in sort.takes)
        return rf"{takes} \to {set_latex(setter, sort.gives)}"
    if not isinstance(sort, Array):
        return _SETS[sort]
    sizes = (sort.rows,) if sort.is_column else (sort.rows, sort.columns)
    product = r" \times ".join(setter.latex(dimension(size or 1)) for size in sizes)
    return rf"\mathbb{{R}}^{{{product}}}"


def declaration(setter: Setter, labels: Iterable[str], sort: Type) -> str:
    sign = r"\colon" if isinstance(sort, Fn) else r"\in"
    return f"{_listed(setter, map(name, labels))} {sign} {set_latex(setter, sort)}"


def ranging(setter: Setter, variable: Term) -> str:
    """A bound variable, with its set unless that goes without saying."""
    sort = variable.sort
    is_told = sort in (Sort.INTEGER, Sort.OUTCOME) or isinstance(sort, Array)
    return declaration(setter, [variable.label], sort) if is_told else setter.latex(variable)


def guarded(variable: Term, body: Term) -> tuple[list[Term], Term]:
    """`k < 1 or P` is P for k >= 1."""
    guards: list[Term] = []
    parts = list(flatten(Op.OR, body)) if body.is_typed else []
    while parts[1:] and parts[0].op in DENIAL and parts[0].args[0] == variable:
        if parts[0].args[1].op not in (Op.NUMBER, Op.NAME):
            break
        guards.append(call(DENIAL[parts[0].op], *parts.pop(0).args))
    return guards, any_of(*parts) if guards else body


def matrix_latex(rows: Sequence[Sequence[str]]) -> str:
    if len(rows[0]) > MOST_COLUMNS:
        return fenced(r";\ ".join(", ".join(row) for row in rows))
    lines = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{pmatrix}} {lines} \end{{pmatrix}}"


def _has_script(text: str, mark: str) -> bool:
    """Whether its last atom has this script already."""
    count = 1
    while count:
        text, count = re.subn(r"(?<!\\)\{(?:[^{}\\]|\\.)*\}", "x", text)
    token = r"(?:\\[A-Za-z]+x?|\\?.)"
    marks = re.search(rf"(?:[_^]{token}|')*$", text.rstrip())
    return marks is not None and mark in marks[0].replace("'", "^")


def raisable(text: str) -> str:
    return fenced(text) if _has_script(text, "^") else text


def raised(setter: Setter, base: Term, exponent: str) -> str:
    text = setter.latex(base, ATOM)
    # tr(A)^2 and E[X]^2 are each read in two ways.
    is_call = has_own_notation(base) and (
        _word(base) in _CALLS or base.op in (Op.MEAN, Op.CONDITIONAL)
    )
    return f"{fenced(text) if is_call else raisable(text)}^{{{exponent}}}"


def _lowered(setter: Setter, base: Term, indices: Iterable[Term]) -> str:
    text = setter.latex(base)
    is_name = base.op is Op.NAME or (base.op is Op.APPLY and not written(base)[1:])
    if _has_script(text, "_") or not (is_name or base.op is Op.ARRAY):
        text = fenced(text)
    return f"{text}_{{{','.join(map(setter.small, indices))}}}"


def _listed(setter: Setter, terms: Iterable[Term]) -> str:
    return ", ".join(map(setter.latex, terms))


def _random(setter: Setter, quantity: Term, at_least: int = OR) -> str:
    body = without_outcome(quantity)
    return fenced(setter.latex(quantity)) if body is None else setter.latex(body, at_least)


def _argument(setter: Setter, kind: Parameter, arg: Term, at_least: int) -> str:
    if kind is Parameter.RANDOM:
        body = without_outcome(arg)
        return setter.latex(arg if body is None else body)
    if (f := applied_name(arg)) is not None:
        return setter.latex(f)
    return fenced(setter.latex(arg)) if arg.op is Op.FUNCTION else setter.latex(arg, at_least)


def latex(setter: Setter, term: Term) -> str | None:
    """None if the term has no notation of its own here."""
    if not has_own_notation(term):
        return None
    word, args = _word(term), _operands(term)
    if word in _LARGE:
        return _large(setter, word, *args)
    if word in _NORMS or word in ("norm_p", "norm_by"):
        is_frobenius = word == Op.NORM and len(dimensions_in(args[0].sort)) == 2
        mark = "F" if is_frobenius else _NORMS.get(word)
        return filled(rf"\| # \|_{{{mark or setter.small(args[1])}}}", setter.latex(args[0]))
    if word == "indicator":
        return _indicator(setter, args[0])
    if word in _CALLS or word in _PROPERTIES:
        kinds = ABBREVIATIONS[word].parameters if term.op is Op.NAMED else (Parameter.VALUE,)
        pairs = zip(kinds, args, (SUM, ATOM), strict=False)
        texts = [_argument(setter, *each) for each in pairs]
        if word in _CALLS:
            return _CALLS[word] + fenced(", ".join(texts))
        return _PROPERTIES[word].format(*texts)
    if term.op is Op.NAMED:
        return None
    return _binder(setter, term) if OPERATORS[term.op].binds else _operation(setter, term)


def _is_an_indicator(term: Term) -> bool:
    return term.op is Op.CASES and term.args[1:] == (ONE, ZERO)


def _indicator(setter: Setter, event: Term) -> str:
    return r"\mathbf{1}" + fenced(setter.latex(event), r"\{", r"\}")


def _large(setter: Setter, word: str, fn: Term, *ends: Term) -> str:
    variable = variable_of(fn)
    x, body, limits = setter.latex(variable), fn(variable), list(map(setter.small, ends))
    if word == Op.PRODUCT:
        scripts = f"_{{{x} = {limits[0]}}}^{{{limits[1]}}}"
    elif limits:
        scripts = rf"_{{{limits[0]} \le {x} \le {limits[1]}}}"
    else:
        body, condition = body.args
        where = "" if condition == TRUE else rf" \,:\, {setter.small(condition)}"
        scripts = f"_{{{ranging(setter, variable)}{where}}}"
    inside = setter.latex(body, PRODUCT)
    return f"{_LARGE[word]}{scripts} {fenced(inside) if inside.startswith('-') else inside}"


def _binder(setter: Setter, term: Term) -> str:
    fn, *rest = term.args
    if term.op is Op.GRADIENT:
        if (f := applied_name(fn)) is not None:
            return rf"\nabla {setter.latex(f)}" + fenced(setter.latex(rest[0]))
        at_a_name = rest[0].op is Op.NAME and rest[0] not in fn.names
        x = rest[0] if at_a_name else variable_of(fn)
        slope = rf"\nabla_{{{setter.latex(x)}}} {setter.latex(fn(x), POWER)}"
        there = rf"\left. {slope} \right|_{{{setter.small(x)} = {setter.small(rest[0])}}}"
        return slope if at_a_name else there
    if term.op is Op.MEAN:
        if (body := without_outcome(fn)) is not None:
            return r"\mathbb{E}" + fenced(setter.latex(body), "[", "]")
        w = variable_of(fn)
        return rf"\mathbb{{E}}_{{{setter.latex(w)}}}" + fenced(setter.latex(fn(w)), "[", "]")
    first, *others = (_random(setter, member, SUM) for member in members(fn))
    if term.op is Op.CONDITIONAL:
        at = "".join(fenced(setter.latex(outcome)) for outcome in written(term)[1:])
        return r"\mathbb{E}" + fenced(rf"{first} \mid {', '.join(others)}", "[", "]") + at
    if others[1:]:
        return rf"{', '.join([first, *others])}\ \text{{are independent}}"
    return rf"{first} \perp {others[0]}"


def _operation(setter: Setter, term: Term) -> str:
    op, args = term.op, term.args
    match op:
        case Op.APPLY:
            return _applied(setter, term)
        case Op.ENTRY:
            return _lowered(setter, args[0], args[1:])
        case Op.TRANSPOSE | Op.INVERSE:
            return raised(setter, args[0], _RAISED[op])
        case Op.MATMUL if columns := _in_angles(setter, term):
            return fenced(_listed(setter, columns), r"\langle", r"\rangle")
        case Op.MATMUL:
            factors = (setter.latex(a, PRODUCT if a.op is op else POWER) for a in args)
            return " ".join(factors)
        case Op.FIT:
            return setter.latex(args[0])
        case Op.ZEROS:
            return r"\mathbf{0}"
        case Op.IDENTITY:
            return f"I_{{{setter.latex(dimension(term.value.rows))}}}"
        case Op.ARRAY:
            entries, width = list(map(setter.small, args)), term.value.columns or 1
            return matrix_latex([entries[i : i + width] for i in range(0, len(args), width)])
        case Op.CASES if _is_an_indicator(term):
            return _indicator(setter, args[0])
        case Op.CASES | Op.TABLE:
            return _cases(setter, term)
    return fenced(_listed(setter, args))


def _applied(setter: Setter, term: Term) -> str:
    """Integers are subscripts, as in f_t(x)."""
    f, *points = written(term)
    takes = f.sort.takes if isinstance(f.sort, Fn) else ()
    count = next((i for i, sort in enumerate(takes) if sort is not Sort.INTEGER), len(takes))
    indices, others = points[:count], points[count:]
    head = _lowered(setter, f, indices) if indices else setter.latex(f)
    return head + fenced(_listed(setter, others)) if others else head


def _cases(setter: Setter, term: Term) -> str:
    branches: list[tuple[Term, str]] = []
    if term.op is Op.TABLE:
        index, term, *values = term.args
        branches += [(value, f"{setter.latex(index)} = {i}") for i, value in enumerate(values)]
    while term.op is Op.CASES:
        condition, value, term = term.args
        branches.append((value, setter.latex(condition)))
    lines = [rf"{setter.latex(value)} & \text{{if}}\ {where}" for value, where in branches]
    body = r" \\ ".join([*lines, rf"{setter.latex(term)} & \text{{otherwise}}"])
    return rf"\begin{{cases}} {body} \end{{cases}}"
