"""A proof as a few lines for a mathematician. The routine algebra between them is left out."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from flint import fmpq

from numerics.exact.balls import Point
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.tree import (
    FALSE,
    RELATIONS,
    Op,
    Term,
    all_of,
    call,
    flatten,
    free_names,
    ge,
    name,
    substitute,
    subterms,
)
from theory.claims.tidying import tidied
from theory.kernel.evidence import Apply, Have, Instance, Obtain, Proof, Use
from theory.kernel.meaning import split_goal
from theory.kernel.replay import subgoal
from theory.kernel.rules import axiom
from theory.kernel.rules.logarithms import logarithm
from theory.kernel.statement import Statement

Parts = tuple[str | Term, ...]

_LETTERS = "stuvwrpq"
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
    "pointwise": "by the same order at each point",
    "inclusion": "since one event implies the other",
    "extensionality": "by the values at each point",
    "compute": "by ball arithmetic",
    "termwise": "by the same relation between their terms",
    "lone_term": "since its other terms are zero",
    "exponential_product": "since exponents add",
    "factorised": "by independence",
    "least_bound": "as it is the least upper bound",
    "definiteness": "by its quadratic form",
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
    statement: Statement, proof: Proof, lemmas: Mapping[str, Statement]
) -> tuple[Line, ...]:
    lines = list(dict.fromkeys(_lines(proof, partial(_cited, statement, lemmas), 0)))
    lines.append(
        Line(
            0,
            (
                "The claim follows by "
                + (
                    "polynomial arithmetic."
                    if lines
                    else "polynomial arithmetic and the definitions."
                ),
            ),
        )
    )
    terms = [part for line in lines for part in line.parts if isinstance(part, Term)]
    taken = {x.label for x in statement.names}
    letters = (letter + "'" * primes for primes in range(99) for letter in _LETTERS)
    free = (letter for letter in letters if letter not in taken)
    renaming = {x: name(next(free), x.sort) for x in free_names(*terms) if x.label not in taken}
    return tuple(
        Line(
            line.depth,
            tuple(p if isinstance(p, str) else tidied(substitute(p, renaming)) for p in line.parts),
        )
        for line in lines
    )


def _cited(statement: Statement, lemmas: Mapping[str, Statement], use: Use) -> Parts:
    """An instance may serve one case only, so it keeps the hypotheses that the claim lacks."""
    lemma, shared = lemmas[use.claim], set(flatten(Op.AND, all_of(*statement.given)))
    own = [h for h in flatten(Op.AND, lemma.given_at(use.substitution)) if h not in shared]
    proviso = (" if ", all_of(*own)) if own else ()
    return (f"By {use.claim}, ", lemma.shown_at(use.substitution), *proviso, ".")


def _lines(proof: Proof, cite: Callable[[Use], Parts], depth: int) -> Iterator[Line]:
    for step in proof.steps:
        if isinstance(step, Apply):
            yield from (Line(depth, parts) for i in step.instances if (parts := _said_by(i)))
        elif isinstance(step, Use):
            yield Line(depth, cite(step))
        elif isinstance(step, Obtain) and step.existence.args[0].size < 60:
            yield Line(
                depth, ("Take ", step.name, " with ", step.existence.args[0](step.name), ".")
            )
        elif isinstance(step, Have):
            yield from _have(step, cite, depth)


def _have(step: Have, cite: Callable[[Use], Parts], depth: int) -> Iterator[Line]:
    assumptions, target = split_goal(subgoal(step))
    target = list(flatten(Op.AND, target))[-1] if target.args else target
    if not assumptions or target == FALSE or target.op not in RELATIONS:
        about_a_limit = any(term.op is Op.LIMIT for term in subterms(step.formula))
        inner = list(_lines(step.proof, cite, depth))
        yield from inner[-1:] if about_a_limit else inner
        return
    inner = list(_lines(step.proof, cite, depth + 1))
    if inner or step.generic is not None:
        where = assumptions[0] if len(assumptions) == 1 else call(Op.AND, *assumptions)
        yield Line(depth, ("For ", where, ", ", target, ":" if inner else "."))
        yield from inner


def _is_exact(formula: Term) -> bool:
    sides = [side for part in subterms(formula) if part.op in RELATIONS for side in part.args]
    try:
        return all(isinstance(Point().value(side), fmpq) for side in sides)
    except (NoValue, Unknown):
        return False


def _said_by(instance: Instance) -> Parts:
    rule, args = instance.rule, instance.args
    if rule == "compare_logs":
        logs = (logarithm(arg)[0] for arg in args)
        return (
            args[0],
            " and ",
            args[1],
            " are ordered as their logarithms, ",
            next(logs),
            " and ",
            next(logs),
            ".",
        )
    if rule == "combination":
        squares = [
            t
            for part in args[::2]
            for t in subterms(part)
            if t.op is Op.INTEGER_POW and t.args[0].op is Op.ADD
        ]
        return (ge(squares[0], 0), ", as a square.") if len(squares) == 1 else ()
    if rule not in _REASONS or (rule == "compute" and _is_exact(args[0])):
        return ()
    parts = [
        part for part in flatten(Op.AND, axiom(instance).conclusion) if part.op is not Op.DEFINED
    ]
    main = parts[0] if rule == "tangent" else parts[-1] if parts else None
    return () if main is None else (main, f", {_REASONS[rule]}.")
