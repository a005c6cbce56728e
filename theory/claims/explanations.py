"""A proof as a few lines for a mathematician. The routine algebra between them is left out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from types import MappingProxyType

from flint import fmpq

from numerics.exact.balls import Point
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.abbreviations import body_at
from numerics.terms.sorts import Type
from numerics.terms.tree import (
    FALSE,
    RELATIONS,
    ZERO,
    Op,
    Sort,
    Term,
    all_of,
    eq,
    flatten,
    free_names,
    fresh_name,
    ge,
    gt,
    infinite_sign,
    lt,
    name,
    ne,
    negation,
    substitute,
    subterms,
)
from theory.claims.folding import Folder, borrowed, named_in
from theory.claims.knowledge import Knowledge
from theory.claims.tidying import tidied, tidied_formula
from theory.claims.wording import counted
from theory.kernel.context import Context
from theory.kernel.evidence import Apply, Have, Instance, Obtain, Proof, ProofStep, Use
from theory.kernel.meaning import split_goal
from theory.kernel.replay import added_by, subgoal
from theory.kernel.rules import axiom
from theory.kernel.statement import Statement

Parts = tuple[str | Term, ...]

_MOST_SQUARES = 3
_LETTERS: dict[Type, Sequence[str]] = {Sort.INTEGER: "ijklm", Sort.OUTCOME: ("omega",)}
_OTHER_LETTERS = "stuvrpq"
_MOST_COMPARED = 6
_LONGEST_LIMIT = 300  # characters
_CASE = "In the case "
_LOGARITHMS = "Taking logarithms, "
_COMPARE = "Compare the logarithms of "
_IMPOSSIBLE = ", which is impossible."
_LINEAR = ", by linearity."
_REASONS = {
    "tangent": "by the tangent line of the logarithm",
    "equal_logs": "by the laws of powers",
    "split_log": "by the laws of logarithms",
    "chain_rule": "by the chain rule",
    "increasing": "by the sign of the derivative",
    "nondecreasing": "by the sign of the derivative",
    "from_limit": "by the sign of the derivative, from the limit at an end",
    "concave": "by concavity",
    "crossing": "by the intermediate value theorem",
    "antiderivative": "by an antiderivative",
    "integral_parts": "by splitting the integral",
    "linear_combination": "by linearity",
    "comparison": "by comparing the integrands",
    "substitution": "by a change of variable",
    "reindexing": "by a shift of the index",
    "telescoping_series": "by a telescoping sum",
    "telescoping_product": "by a telescoping product",
    "ratio_test": "by the ratio test",
    "local_formula": "by the chain rule",
    "continuity": "by continuity",
    "telescope": "by a telescoping sum",
    "induction": "by induction",
    "subdivision": "by interval arithmetic on a subdivision",
    "squeeze": "by squeezing",
    "hospital": "by l'Hôpital's rule",
    "limit_law": "by the limit laws",
    "arctangent_sum": "by the addition formula",
    "angle_sum": "by the addition formulas",
    "factorial_step": "by the definition of the factorial",
    "gamma_step": "by the recurrence of Gamma",
    "binomial_step": "by the definition of the binomial",
    "linearity": "by linearity",
    "pointwise": "as this holds at each point",
    "inclusion": "since one event implies the other",
    "extensionality": "by the values at each point",
    "roots_of_unity": "by exact arithmetic with roots of unity",
    "compute": "by ball arithmetic",
    "termwise": "term by term",
    "combined_limits": "by linearity",
    "ordered_limits": "by passing to the limit",
    "lone_term": "since its other terms are zero",
    "exponential_product": "since exponents add",
    "factorised": "by independence",
    "least_bound": "as it is the least upper bound",
    "definiteness": "by its quadratic form",
    "written_out": "entry by entry",
    "chain_gradient": "by the chain rule",
    "polynomial_gradient": "as the linear part of the function",
}


@dataclass(frozen=True)
class Line:
    """Words and formulas, to be set side by side."""

    depth: int
    parts: Parts

    def __str__(self) -> str:
        return "  " * self.depth + "".join(map(str, self.parts))


def explain(
    statement: Statement,
    proof: Proof,
    lemmas: Mapping[str, Statement],
    written: Sequence[Term] = (),
    nearby: Sequence[Term] = (),
    titles: Mapping[str, str] = MappingProxyType({}),
    *,
    asks_solver: bool = True,
) -> tuple[Line, ...]:
    """It uses the names that the claim's `written` formulas, and the used ones `nearby`, define.

    A lemma goes by its title if it has one, and otherwise by its id.
    """
    roots = dict(_named_roots(proof))
    context = Context() if proof.reduction is None else None
    known = Knowledge(context, frozenset(flatten(Op.AND, all_of(*statement.given))), asks_solver)
    narrator = _Narrator(lemmas, titles, roots)
    told = narrator.lines(proof, known.assume(statement.hypotheses), statement.show, 0)
    lines = [_mapped(line, lambda t: substitute(t, roots)) for line in told]

    defined = named_in(*written)
    others = list(borrowed(defined, named_in(*nearby), statement.names))
    folder, letters = Folder([*defined, *others]), _letters(lines, statement, [*defined, *others])
    lines = [_mapped(line, lambda t: tidied_formula(folder.folded(t))) for line in lines]
    lines = [_mapped(line, lambda t: substitute(t, letters)) for line in lines]
    opening = [
        Line(0, ("Write ", named, " for ", tidied(named.args[0]), "."))
        for named in others
        if named in folder.used
    ]
    is_given = statement.show in known.written
    return (*opening, *_concluded(list(_without_repeats(lines)), proof, is_given=is_given))


def _concluded(lines: list[Line], proof: Proof, *, is_given: bool) -> list[Line]:
    last = lines[-1].parts if lines and lines[-1].depth == 0 else ("",)
    is_a_limit = isinstance(last[0], Term) and any(arg.op is Op.LIMIT for arg in last[0].args)
    if last[-1] == _IMPOSSIBLE:
        closing = "So the claim holds."
    elif is_a_limit and len(last) == 2 and len(str(last[0])) > _LONGEST_LIMIT:
        lines, closing = lines[:-1], f"The claim follows{str(last[1]).removeprefix(',')}"
    elif not lines and is_given:
        closing = "It is one of the facts that are given."
    elif proof.reduction is not None:
        closing = f"The claim follows by {'algebra' if lines else 'expanding, and algebra'}."
    else:
        means = "polynomial arithmetic" if lines else "polynomial arithmetic and the definitions"
        closing = f"The claim follows by {means}."
    return [*lines, Line(0, (closing,))]


def _without_repeats(lines: Iterable[Line]) -> Iterator[Line]:
    """What has been said outside all cases is not said again."""
    said: set[Term] = set()
    for line in lines:
        terms = [part for part in line.parts if isinstance(part, Term)]
        is_a_fact = len(terms) == 1 and str(line.parts[-1]).endswith(".")
        if not (is_a_fact and line.depth == 0 and terms[0] in said):
            yield line
        if is_a_fact and line.depth == 0:
            said.add(terms[0])


def _mapped(line: Line, change: Callable[[Term], Term]) -> Line:
    return Line(line.depth, tuple(p if isinstance(p, str) else change(p) for p in line.parts))


def _letters(
    lines: Iterable[Line], statement: Statement, named: Iterable[Term]
) -> dict[Term, Term]:
    """For the names that the proof introduces: their own spelling, if that is free."""
    terms = [part for line in lines for part in line.parts if isinstance(part, Term)]
    taken = {x.label for x in statement.names} | {str(each.value) for each in named}
    letters = {}
    for x in (x for x in free_names(*terms) if x not in statement.names):
        usual = _LETTERS.get(x.sort, _OTHER_LETTERS)
        spare = (letter + "'" * primes for primes in count() for letter in usual)
        if x.label.isidentifier() and x.label not in taken:
            label = x.label
        else:
            label = next(letter for letter in spare if letter not in taken)
        taken.add(label)
        letters[x] = name(label, x.sort)
    return letters


def _named_roots(proof: Proof) -> Iterator[tuple[Term, Term]]:
    """The new names that the proof shows to be a root, which can then stand for them."""
    chosen = {step.name for step in proof.steps if isinstance(step, Obtain)}
    for step in proof.steps:
        if isinstance(step, Have):
            yield from _named_roots(step.proof)
        if isinstance(step, Apply):
            for instance in step.instances:
                if instance.rule == "root_has_value" and instance.args[1] in chosen:
                    yield instance.args[1], instance.args[0]


class _Narrator:
    def __init__(
        self, lemmas: Mapping[str, Statement], titles: Mapping[str, str], roots: Mapping[Term, Term]
    ) -> None:
        self._lemmas, self._titles, self._roots = lemmas, titles, roots

    def lines(self, proof: Proof, known: Knowledge, target: Term, depth: int) -> list[Line]:
        states = [known]
        for step in proof.steps:
            shown = [step.formula] if isinstance(step, Have) else []
            facts = shown if known.context is None else added_by(step, self._lemmas)
            states.append(states[-1].assume(*facts))
        lines: list[Line] = []
        compared: list[tuple[Term, ...]] = []
        for step, before in zip(proof.steps, states, strict=False):
            instances = step.instances if isinstance(step, Apply) else ()
            compared += [i.args for i in instances if i.rule == "compare_logs"]
            if isinstance(step, Have):
                lines += self._have(step, before, target, depth)
            else:
                said = self._said_by(step, before, target)
                lines += (Line(depth, parts) for parts in said if parts)
        lines += (Line(depth, parts) for parts in _by_logarithms(compared, known, states[-1]))
        return _with_routine_cases_joined(list(_with_linearity_joined(lines)), depth)

    def _said_by(self, step: ProofStep, known: Knowledge, target: Term) -> Iterator[Parts]:
        if isinstance(step, Apply):
            yield from (_applied(instance, known) for instance in step.instances)
        elif isinstance(step, Use):
            yield self._used(step, known, target)
        elif isinstance(step, Obtain) and step.name not in self._roots:
            said = step.existence.args[0](step.name)
            yield ("Take ", step.name, *_such_that(said, known), ".")

    def _used(self, step: Use, known: Knowledge, target: Term) -> Parts:
        """An instance may serve one case only, so it keeps the hypotheses that are not known."""
        lemma, title = self._lemmas[step.claim], self._titles.get(step.claim, step.claim)
        needed = known.news([lemma.given_at(step.substitution)])
        shown = lemma.shown_at(step.substitution)
        supposed = [tidied_formula(substitute(term, self._roots)) for term in needed]
        if supposed == [tidied_formula(negation(target))] and known.is_plain(negation(shown)):
            return ("If ", *needed, f", then by {title}, ", shown, _IMPOSSIBLE)
        proviso = (" if ", all_of(*needed)) if needed else ()
        return (f"By {title}, ", *_in_words(shown, known), *proviso, ".")

    def _have(self, step: Have, known: Knowledge, outer: Term, depth: int) -> list[Line]:
        assumptions, whole = split_goal(subgoal(step))
        inside = known.assume(*assumptions)
        target = list(flatten(Op.AND, whole))[-1] if whole.args else whole
        where = known.news(assumptions)
        if not where or target == FALSE or target.op not in RELATIONS:
            inner = self.lines(step.proof, inside, outer if where else target, depth)
            if any(term.op is Op.LIMIT for term in subterms(step.formula)):
                inner = [line for line in inner if line.depth == depth][-1:]
            if where and any(isinstance(line.parts[0], str) for line in inner):
                below = (Line(line.depth + 1, line.parts) for line in inner)
                return [Line(depth, ("Suppose that ", all_of(*where), ":")), *below]
            return inner  # laws, which hold without the supposition
        inner = self.lines(step.proof, inside, target, depth + 1)
        is_about_a_root = target.op is Op.EQ and target.args[1] in self._roots
        if not inner and (step.generic is None or is_about_a_root):
            return []
        if target == outer and step.generic is None:
            return [Line(depth, (_CASE, all_of(*where), ":")), *inner]
        return [Line(depth, ("For ", all_of(*where), ", ", target, ":" if inner else ".")), *inner]


def _with_linearity_joined(lines: Iterable[Line]) -> Iterator[Line]:
    for (depth, is_linear), group in groupby(lines, lambda x: (x.depth, x.parts[-1] == _LINEAR)):
        run = list(group)
        yield from [Line(depth, ("Multiply out, by linearity.",))] if is_linear and run[1:] else run


def _with_routine_cases_joined(lines: list[Line], depth: int) -> list[Line]:
    """Cases that only compare logarithms are the prover's way to one plain step."""
    blocks: list[list[Line]] = []
    for line in lines:
        if line.depth == depth or not blocks:
            blocks.append([])
        blocks[-1].append(line)

    def is_routine(block: Sequence[Line]) -> bool:
        starts = (line.parts[0] for line in block)
        return block[0].parts[0] == _CASE and all(
            s in (_CASE, _LOGARITHMS, _COMPARE) for s in starts
        )

    joined = []
    for routine, group in groupby(dict.fromkeys(map(tuple, blocks)), is_routine):
        run = list(group)
        if routine and run[1:]:
            joined.append(Line(depth, ("Take logarithms, and distinguish cases.",)))
        else:
            joined += [line for block in run for line in block]
    return joined


def _by_logarithms(
    pairs: Sequence[tuple[Term, ...]], before: Knowledge, after: Knowledge
) -> Iterator[Parts]:
    """The orders that the comparisons show."""
    shown, unsettled = [], []
    if len(set(pairs)) > _MOST_COMPARED:
        yield (_LOGARITHMS, "compare the powers.")
        return
    for left, right in dict.fromkeys(pairs):
        if (order := after.order(left, right)) is None:
            unsettled.append((left, " and ", right))
        elif not before.is_plain(order):
            shown.append((order,))
    if shown:
        yield (_LOGARITHMS, *_joined(shown, " and "), ".")
    elif unsettled:
        yield (_COMPARE, *_joined(unsettled, ", and of "), ".")


def _joined(items: Iterable[Parts], word: str) -> Parts:
    return tuple(part for item in items for part in (word, *item))[1:]


def _in_words(formula: Term, known: Knowledge) -> Parts:
    is_denied = formula.op is Op.NOT
    existence = negation(formula) if is_denied else formula
    if existence.op not in (Op.EXISTS, Op.SOME) or existence.is_typed:
        return (formula,)
    fn = existence.args[0]
    x = fresh_name(fn.value, fn.hint)
    if not is_denied and (said := _said_of_the_only(x, body_at(fn, x))) is not None:
        return ("there is exactly one ", x, *_such_that(said, known))
    return ("there is no " if is_denied else "there is ", x, *_such_that(body_at(fn, x), known))


def _said_of_the_only(x: Term, formula: Term) -> Term | None:
    """The P of "P(x), and there is no other y with P(y)"."""
    *parts, last = flatten(Op.AND, formula)
    if last.op is not Op.NOT or last.args[0].op not in (Op.EXISTS, Op.SOME):
        return None
    fn = last.args[0].args[0]
    y = fresh_name(fn.value, fn.hint)
    of_another = {*(substitute(part, {x: y}) for part in parts), ne(y, x)}
    return all_of(*parts) if set(flatten(Op.AND, body_at(fn, y))) == of_another else None


def _sentence(first: str | Term, *rest: str | Term) -> Parts:
    return (first.capitalize() if isinstance(first, str) else first, *rest)


def _such_that(formula: Term, known: Knowledge) -> Parts:
    parts = [_in_words(part, known) for part in known.news([formula])]
    plain = [part[0] for part in parts if len(part) == 1 and isinstance(part[0], Term)]
    clauses = [part for part in parts if len(part) > 1]
    if plain:
        clauses.insert(0, (all_of(*plain),))
    return (" with ", *_joined(clauses, ", and ")) if clauses else ()


def _is_exact(formula: Term) -> bool:
    sides = [side for part in subterms(formula) if part.op in RELATIONS for side in part.args]
    try:
        return all(isinstance(Point().value(side), fmpq) for side in sides)
    except (NoValue, Unknown):
        return False


def _listed(terms: Sequence[Term]) -> Parts:
    return tuple(part for term in terms for part in (", ", term))[1:]


def _said_of_squares(multipliers: Sequence[Term]) -> Parts:
    parts = subterms(*multipliers)
    squares = [t for t in parts if t.op is Op.INTEGER_POW and t.args[0].op is Op.ADD]
    if len(squares) > 1:  # a sum with no negative term is more likely a cleared denominator
        squares = [
            t for t in squares if any(u.op is Op.NUMBER and u.value < 0 for u in subterms(t))
        ]
    if len(squares) > _MOST_SQUARES:
        return (f"The difference of the sides is made up of {len(squares)} squares.",)
    reason = ", as squares." if squares[1:] else ", as a square."
    return (*_listed([ge(square, 0) for square in squares]), reason) if squares else ()


def _said_of_cones(signs: Sequence[Term], moves: Sequence[Term]) -> Parts:
    squares = sum(move.args[1] == ZERO for move in moves)
    variables = [sign.args[0] for sign in signs if sign.args[0].names]
    if not variables:
        return ()
    cones = len(moves) - squares + 1
    return (
        "Clear the denominators, and write all in terms of ",
        *_listed(variables),
        f", and of their differences in each of {cones} cases" if cones > 1 else "",
        f". Take away {counted(squares, 'square')}" if squares else "",
        ". The signs of the coefficients then show the inequality.",
    )


def _applied(instance: Instance, known: Knowledge) -> Parts:
    rule, args = instance.rule, instance.args
    if rule == "root_is_zero":
        (root,) = args
        fn, lower, upper = root.args
        above = [] if infinite_sign(lower) else [gt(root, lower)]
        below = [] if infinite_sign(upper) else [lt(root, upper)]
        return ("By definition, ", all_of(*above, *below, eq(fn(root), 0)), ".")
    if rule == "combination":
        return _said_of_squares(args[::2])
    if rule == "holder":
        return (args[0], ", by Hölder's inequality with the weights ", *_listed(args[3::2]), ".")
    if rule == "orthant":
        return _said_of_cones(args[0].args, args[-1].args)
    if rule not in _REASONS or (rule == "compute" and _is_exact(args[0])):
        return ()
    parts = [
        part for part in flatten(Op.AND, axiom(instance).conclusion) if part.op is not Op.DEFINED
    ]
    if rule in ("substitution", "reindexing"):
        parts = [eq(*args[:2])]
    main = parts[0] if rule == "tangent" else parts[-1] if parts else None
    if main is not None and main.op is Op.SYMBOL and len(set(main.args)) == 1 < len(main.args):
        return ()  # it is the same as itself
    if main is None:
        return ()
    is_of_means = rule == "termwise" and any(side.op is Op.MEAN for side in main.args)
    reason = "as this holds at each outcome" if is_of_means else _REASONS[rule]
    return _sentence(*_in_words(main, known), f", {reason}.")
