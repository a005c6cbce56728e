"""Random typed claims in LaTeX. A reading and a verdict are judged by the generated claim."""

from functools import cache
from random import Random
from typing import NamedTuple

from typed_latex import Unprintable, Writer
from typed_terms import DIMENSIONS, INTEGER, NAMES, OUTCOME, REAL, TypedTerms

from numerics.precise.evaluator import evaluate_formula
from numerics.precise.scope import World
from numerics.terms import definitions
from numerics.terms.errors import InputError
from numerics.terms.failures import NoValue, Unknown
from numerics.terms.sorts import Array, Fn, IllSorted
from numerics.terms.tree import (
    RELATIONS,
    TRUE,
    Op,
    all_of,
    call,
    flatten,
    free_names,
    function,
    name,
    names_and_dimensions,
    open_function,
    relation,
    substitute,
    substitute_functions,
    subterms,
    unfold,
)
from theory.documents import single
from theory.documents.deciding import StepJob
from theory.documents.elaboration.claims import elaborated
from theory.documents.reading import read_document
from theory.documents.syntax.labels import symbol_label
from theory.documents.syntax.tokens import Unreadable
from theory.kernel.grounding.points import WEIGHTS, Grounding

OMEGA = NAMES["omega"]
_UNWRITTEN = (Op.FIT, Op.ZEROS, Op.SUPREMUM, Op.FORALL, Op.EXISTS, Op.INDEPENDENT, Op.NOT)


class Fault(AssertionError):
    pass


class Draw(TypedTerms):
    def _leaf(self, own):
        """LaTeX can speak only of the outcome of the nearest mean."""
        if own is OUTCOME:
            return [OMEGA, *(x for x in self.variables if x.sort is OUTCOME)][-1]
        return super()._leaf(own)


def _rewritings(term, draw):
    """Laws, and slips that look like them."""
    op, args = term.op, term.args
    inner = args[0] if args else term
    if op in (Op.ADD, Op.MUL, Op.MATMUL, Op.MAX, Op.MIN, Op.DIV):
        yield lambda: term.with_args(args[::-1])
    for i, arg in enumerate(args):
        if arg.op in (Op.ADD, Op.NEG) and op is not Op.NAMED:
            yield lambda i=i, arg=arg: arg.with_args(
                term.with_args([*args[:i], part, *args[i + 1 :]]) for part in arg.args
            )
    if op in (Op.SUM, Op.PRODUCT, Op.MAXIMUM):
        shifted = definitions.bound(INTEGER, lambda k: inner(k + 1))
        yield lambda: term.with_args([shifted, args[1] - 1, args[2] - 1])
        yield lambda: term.with_args([shifted, *args[1:]])
        yield lambda: term.with_args([inner, args[1], args[2] - 1]) + inner(args[2])
    if op in (Op.SUM, Op.MEAN, Op.PRODUCT, Op.MAXIMUM):
        x, body = open_function(inner)
        if body.op in (Op.ADD, Op.NEG, Op.MUL, Op.MATMUL, Op.TRANSPOSE, Op.TRACE, Op.ABS):
            is_each = body.op is Op.ADD
            yield lambda: body.with_args(
                term.with_args([function(x, y), *args[1:]]) if is_each or x in y.names else y
                for y in body.args
            )
    if inner.op is Op.MATMUL and op in (Op.TRANSPOSE, Op.INVERSE):
        yield lambda: call(op, inner.args[1]) @ call(op, inner.args[0])
    if op is Op.NORM:
        yield lambda: call(Op.SQRT, definitions.inner(inner, inner))
        yield lambda: call(Op.OPERATOR_NORM, inner)
    if op is Op.NAMED:
        yield lambda: inner
    if op is Op.INTEGER_POW:
        yield lambda: inner * inner
    if op is Op.MATMUL:
        yield lambda: args[1].T @ args[0].T
    if term.sort is REAL and not args:
        yield lambda: draw.term(REAL, 0)


def rewritten(term, draw):
    if term.op is Op.FUNCTION:
        x, body = open_function(term)
        return function(x, rewritten(body, draw))
    ways = list(_rewritings(term, draw))
    if ways and (draw.random.random() < 0.6 or term.op is Op.NAMED):
        try:
            if (new := draw.one(*ways)()).sort is term.sort:
                return new
        except IllSorted:
            pass
    if not term.args or term.op is Op.NAMED:
        return term
    place = draw.random.randrange(len(term.args))
    return term.with_args(rewritten(a, draw) if i == place else a for i, a in enumerate(term.args))


def _abbreviated(show, writer):
    """With a new name for a part, or a new sequence for the terms of a sum; and its definition."""
    parts = [t for t in subterms(show) if t.args and OMEGA not in t.names and not t.loose]
    parts = [t for t in parts if t.sort is REAL or t.op is Op.FUNCTION or isinstance(t.sort, Array)]
    parts = [t for t in parts if t.op is not Op.FUNCTION or t.value is INTEGER]
    parts = [t for t in parts if t.op is not Op.TRANSPOSE]
    if not parts:
        raise Unprintable
    part = writer.one(*parts)
    if part.op is Op.FUNCTION:
        h, i = name("h", Fn((INTEGER,), part.args[0].sort)), name("i", INTEGER)
        new, head, body = function(i, h(i)), h(i), part(i)
    else:
        new = head = name("h", part.sort)
        body = part

    def replaced(term):
        if term.op is Op.NAMED:
            return term
        return new if term == part else term.with_args(map(replaced, term.args))

    return replaced(show), (writer.text(head), writer.text(body)), part


class Case(NamedTuple):
    show: object  # the generated claim
    latex: str
    declarations: list
    definition: tuple  # its two sides, if there is one
    meanings: dict  # by the label that a reader gives

    @property
    def given(self):
        if not self.definition:
            return self.declarations
        prefix = r"\forall i: " if "_" in self.definition[0] else ""
        return [*self.declarations, prefix + " = ".join(self.definition)]

    @property
    def document(self):
        comments = [f"given {text}" for text in self.declarations]
        if self.definition:
            comments.append("let " + " := ".join(self.definition))
        lines = [r"\begin{document}", r"\[", self.latex, *(f"% lemmata: {c}" for c in comments)]
        return "\n".join([*lines, r"\]", r"\end{document}"])

    def __str__(self):
        return " § ".join([self.latex, *self.given])


def case(seed, *, is_plausible=False):
    random = Random(seed)
    while True:
        draw, writer = Draw(random, _UNWRITTEN, named=True), Writer(random)
        own = draw.one(REAL, REAL, REAL, REAL, Array("d"), Array("d", "d"))
        left = draw.term(own, draw.one(1, 2, 2) if is_plausible else draw.one(1, 2, 2, 3))
        right = rewritten(left, draw) if is_plausible else draw.term(own, 0)
        show = relation(draw.one(Op.EQ, Op.EQ, Op.LE) if own is REAL else Op.EQ, left, right)
        if left == right:
            continue
        try:
            defines = random.random() < 0.25
            short, definition, meaning = _abbreviated(show, writer) if defines else (show, (), 0)
            latex = writer.text(short)
        except Unprintable:
            continue
        names = [x for x in free_names(show) if x != OMEGA and x not in DIMENSIONS]
        sizes = {size for x in names for size in names_and_dimensions(x)}
        if any(d in names_and_dimensions(show) and d not in sizes for d in DIMENSIONS):
            continue
        declarations = list(map(writer.declaration, names))
        meanings = {symbol_label(writer.name(x)): x for x in (*names, *DIMENSIONS)}
        if definition:
            meanings[symbol_label(writer.spelt["h"])] = meaning
        return Case(show, latex, declarations, definition, meanings)


def draft_of(own, path=None):
    """As a claim or, given a file to write, as a step of a document. None if it is not read."""
    if path is not None:
        path.write_text(own.document, "utf-8")
        try:
            steps = read_document(path).steps
        except InputError:  # in a comment
            return None
        if not steps:
            raise Fault(f"it is passed over in silence: {own}")
        return steps[0].draft if len(steps) == 1 and steps[0].verdict is None else None
    try:
        return single.latex_draft(own.latex, own.given, [], "")
    except (InputError, Unreadable):
        return None


@cache
def _points():
    return [TypedTerms(Random(seed)).point() for seed in range(200)]


def _value(term, values, weights):
    """Its entries, or None."""
    is_formula = term.op in (*RELATIONS, Op.EQUAL, Op.AND, Op.OR, Op.FORALL, Op.DEFINED)
    formula = term if is_formula else relation(Op.EQ, term, term)
    needed = {x: values[x] for x in (*DIMENSIONS, *formula.names) if x in values}
    try:
        truth, comparisons = evaluate_formula(formula, needed, 12, World(weights))
    except NoValue:
        return None
    if is_formula:
        return [truth]
    side = comparisons[-1].lhs
    return list(side) if hasattr(side, "rows") else [side]


def _agree(first, second):
    if first is None or second is None or len(first) != len(second):
        return first is second
    return all(abs(a - b) <= 1e-9 * (1 + abs(a)) for a, b in zip(first, second, strict=True))


def _meaning(own, x):
    return own.meanings.get(x.label.rstrip("_,"))


def _translated(own, formula):
    """In the names of the generated claim. None if it has others."""
    meanings = {x: _meaning(own, x) for x in formula.names}
    if any(meaning is None for meaning in meanings.values()):
        return None
    functions = {x: fn for x, fn in meanings.items() if fn.op is Op.FUNCTION}
    others = {x: term for x, term in meanings.items() if x not in functions}
    try:
        return unfold(substitute(substitute_functions(formula, functions), others))
    except (IllSorted, TypeError):
        return None


def _admitted(own, reading):
    """The points that it speaks of. It may grant only that an index is in its range."""
    given = _translated(own, all_of(*reading.statement.given))
    if given is None:
        return iter(())
    parts = list(flatten(Op.AND, given))
    granted = [p for p in parts if all(x.sort is INTEGER or x == NAMES["j"] for x in p.names)]
    if not own.definition and len(granted) < len(parts):
        raise Fault(f"it assumes {given}: {own}")
    defined = [call(Op.DEFINED, t) for t in own.meanings.values() if t.args]
    defined = [unfold(t) for t in defined if t.args[0].op is not Op.FUNCTION]
    needed, points = all_of(*granted, *defined), Random(own.latex).sample(_points(), 40)
    return (point for point in points if needed == TRUE or _value(needed, *point) == [True])


def _is_intended(own, reading):
    show = _translated(own, reading.statement.show)
    if show is None:
        return False
    while show.op is Op.FORALL and show.args[0].value is OUTCOME:
        show = show.args[0](OMEGA)
    meant = unfold(own.show)
    pairs = zip(show.args, meant.args, strict=True) if show.op is meant.op else [(show, meant)]
    pairs = [(a, b) for a, b in pairs if a != b]
    points = zip(range(4 if pairs else 0), _admitted(own, reading), strict=False)
    return all(_agree(_value(a, *p), _value(b, *p)) for _, p in points for a, b in pairs)


def read_back(own, path=None):
    """Raises a `Fault` unless one of its readings is the intended one. Says how it went."""
    draft = draft_of(own, path)
    try:
        readings = elaborated(draft) if draft else []
        if any(_is_intended(own, reading) for reading in readings):
            return "agrees"
    except Unreadable:
        return "declined"
    except Unknown:
        return "not evaluated"
    if not readings:
        return "declined"
    if all(
        reading.untied and _translated(own, reading.statement.show) is None for reading in readings
    ):
        return "has unknowns"
    raise Fault(f"misread: {own}\n  as {[reading.show for reading in readings]}")


def attacked(own, seconds, path=None):
    """Raises a `Fault` if the generated claim belies the verdict, and otherwise returns that."""
    if (draft := draft_of(own, path)) is None:
        return "unread"
    *_, decisions = StepJob(draft, may_find=True, may_mend=False, seconds=seconds)()
    verdicts = {str(decision.verdict) for decision in decisions}
    verdict = verdicts.pop() if len(verdicts) == 1 else "ambiguous"
    if verdict not in ("proved", "refuted", "undefined", "vacuous"):
        return verdict
    meant = unfold(own.show)
    try:
        readings = elaborated(draft)
    except Unreadable:
        return f"{verdict} without types"
    try:
        if verdict == "proved":
            points = zip(range(12), _admitted(own, readings[0]), strict=False)
            is_right = all(_value(meant, *point) == [True] for _, point in points)
        elif verdict == "vacuous":
            is_right = bool(own.definition) or not any(_admitted(own, readings[0]))
        else:
            wanted = [False] if verdict == "refuted" else None
            is_right = any(wanted in _at_witness(own, decision) for decision in decisions)
    except Unknown:
        return f"{verdict}, not evaluated"
    if not is_right:
        raise Fault(f"wrongly {verdict}: {own}")
    return verdict


def _at_witness(own, decision):
    """The generated claim's truth at each outcome."""
    point = dict(decision.answer.progress.judgement.evidence.point)
    column = point.pop(WEIGHTS, None)
    weights = (1,) if column is None else [Grounding({})(w).value for w in column.args]
    values = {_meaning(own, x): term for x, term in point.items()}
    if not (own.show.names - {OMEGA}) <= values.keys():
        raise Unknown
    outcomes = (call(Op.ADD, i, 0) for i in range(len(weights)))
    return [_value(unfold(own.show), {**values, OMEGA: w}, weights) for w in outcomes]
