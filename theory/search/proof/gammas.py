"""Theorems about Γ and the factorial: reflection, duplication and Stirling's bounds."""

from flint import fmpq

from numerics.terms.operators import ORDERS
from numerics.terms.tree import Op, Term, call, substitute, subterms, total
from theory.kernel.evidence import Proof
from theory.kernel.polynomials import POSITIVE, sparse
from theory.kernel.rules.logarithms import compare_logs, logarithm
from theory.library.analysis import stirling_logarithm
from theory.search.proof import powers
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import GLANCE, Branch, Effort, at
from theory.search.proof.forms import (
    constant_of,
    monomial_term,
    polynomial_term,
    positive_form,
    power_product,
    simplified,
    swapped,
)


def by_functional_equations(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    algebra = branch.algebra
    places = [t.args[0] for t in branch.having(Op.GAMMA) if algebra.ratio(t).lone_atom is not None]
    places += [
        t.args[0] + 1
        for t in branch.having(Op.FACTORIAL)
        if places and algebra.ratio(t).lone_atom is not None
    ]
    if not places or not branch.first_time("functional equations"):
        return None
    before = len(branch.steps)

    def is_whole(term: Term) -> bool:
        value = constant_of(branch.algebra, term)
        return value is not None and value.q == 1

    def cite(theorem: str, x: Term) -> None:
        if (known := branch.cite(f"gamma.{theorem}", GLANCE, x=x)) is not None:
            branch.prepare(known)

    for i, x in enumerate(places):
        if any(is_whole(x + y) for y in places[i + 1 :]):
            cite("reflection", x)
    if len(branch.steps) > before and (proof := by_arithmetic(branch.fork(), target, effort)):
        return proof
    for x in places:
        is_paired = any(is_whole(y - 2 * x) or is_whole(y - x - fmpq(1, 2)) for y in places)
        if is_paired and branch.algebra.ratio(call(Op.GAMMA, x + fmpq(1, 2))).lone_atom is not None:
            cite("duplication", x)
    return by_arithmetic(branch, target, effort) if len(branch.steps) > before else None


def cite_stirling(branch: Branch, *terms: Term) -> bool:
    """For each factorial in the normal forms of these terms."""
    algebra = branch.algebra
    atoms = sorted({atom for term in terms for atom in algebra.ratio(term).atoms})
    counts = [t.args[0] for t in (algebra.atoms[i] for i in atoms) if t.op is Op.FACTORIAL]
    bounds = [branch.cite("stirling", GLANCE, n=n) for n in counts]
    branch.prepare(*(bound for bound in bounds if bound is not None))
    return any(bound is not None for bound in bounds)


def by_stirling(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    if target.op not in ORDERS or not branch.having(Op.FACTORIAL):
        return None
    if not branch.first_time("stirling"):
        return None
    powers.relate(branch)
    if not cite_stirling(branch, *target.args):
        return None
    sides = target.args
    if all(branch.algebra.sign(side) == POSITIVE for side in sides):
        forms = [positive_form(branch.algebra, side) for side in sides]
        logs = [logarithm(form)[0] for form in forms]
        if not any(t.op is Op.LOG and t.args[0].op is Op.FACTORIAL for t in subterms(target)):
            branch.apply(at(compare_logs, *forms))
            if not branch.prove(target.with_args(logs), effort, by_arithmetic):
                return None
    return by_arithmetic(branch, target, effort)


def stirling_error(factorial: Term) -> Term:
    return call(Op.LOG, factorial) - stirling_logarithm(factorial.args[0])


def with_errors_apart(nearby: Branch, body: Term, n: Term) -> Term | None:
    """A positive product as the exponential of a sum, or else as it is, with each log(m!) written
    as Stirling's formula and its error.
    """
    is_product = nearby.algebra.sign(body) == POSITIVE and body.op is not Op.ADD
    is_product &= not any(t.op is Op.LOG for t in subterms(body))
    log = logarithm(positive_form(nearby.algebra, body))[0] if is_product else body
    nearby.prepare(log)
    powers.relate(nearby)
    errors = {}
    for part in subterms(simplified(nearby.algebra, log)):
        if part.op is Op.LOG and part.args[0].op is Op.FACTORIAL and n in part.names:
            errors[nearby.session.new_name()] = part
    log = simplified(nearby.algebra, log)
    for error, part in errors.items():
        log = swapped(log, part, stirling_logarithm(part.args[0].args[0]) + error)
    nearby.prepare(log)
    powers.relate(nearby)
    ratio = nearby.algebra.ratio(log)
    bottom = polynomial_term(nearby.algebra, sparse(ratio.bottom))
    parts = [
        power_product([(monomial_term(nearby.algebra, *monomial), 1), (bottom, -1)])
        for monomial in sparse(ratio.top)
    ]
    log = total(
        total(p for p in parts if p.names.isdisjoint(errors) is kind) for kind in (True, False)
    )
    if not errors or any(t.op is Op.FACTORIAL and n in t.names for t in subterms(log)):
        return None
    log = substitute(log, {e: stirling_error(part.args[0]) for e, part in errors.items()})
    return call(Op.EXP, log) if is_product else log
