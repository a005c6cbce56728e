"""Proofs about variables, means and probabilities, by reducing them to proofs about numbers."""

from collections.abc import Iterator

from numerics.terms.sorts import NUMBERS, IllSorted
from numerics.terms.tree import (
    RELATIONS,
    Op,
    Sort,
    Term,
    fresh_name,
    function,
    is_symbol,
    subterms,
    symbol,
)
from theory.kernel.evidence import Instance, Proof
from theory.kernel.linear import expand
from theory.kernel.rules import axiom
from theory.kernel.rules.learning import (
    RHO,
    below_deviation,
    below_supremum,
    extensionality,
    has_natural_range,
    inclusion,
    inversion,
    linearity,
    natural_range,
    pointwise,
    replacement,
)
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import BRIEF, GLANCE, Branch, Effort, at
from theory.search.proof.forms import swapped

TermPair = tuple[Term, Term]


def prepare_symbol(branch: Branch, term: Term) -> None:
    if has_natural_range(term):
        _assume(branch, at(natural_range, term))
    if is_symbol(term, "at", "kernel"):
        _multiply_out(branch, term)
    if is_symbol(term, "apply") and is_symbol(term.args[0], "inverse"):
        _assume(branch, at(inversion, term))


def _assume(branch: Branch, instance: Instance) -> None:
    if instance not in branch.tried:
        branch.apply(instance)
        branch.prepare(*axiom(instance).conditions, axiom(instance).conclusion)


def _multiply_out(branch: Branch, term: Term) -> None:
    subject = term**2 if is_symbol(term, "norm", "norm_K") else term
    if expand(subject) != subject:
        _assume(branch, at(linearity, subject))


def _symbols(branch: Branch, *labels: str) -> list[Term]:
    return [term for term in branch.terms if is_symbol(term, *labels)]


def _at_points(branch: Branch) -> None:
    """What the known equations and suprema say at each point in hand."""
    x = fresh_name(Sort.VARIABLE)
    for point in [term for term in branch.terms if term.sort is Sort.POINT]:
        for supremum in _symbols(branch, "sup"):
            if supremum.args[1] == RHO and point not in supremum.names:
                _assume(branch, at(below_supremum, supremum, point))
        for equation in _equations(branch):
            _assume(branch, at(replacement, equation, function(x, symbol("at", x, point))))
    for deviation in _symbols(branch, "deviation"):
        for norm in _symbols(branch, "norm_K"):
            _assume(branch, at(below_deviation, deviation, norm.args[0]))


def _equations(branch: Branch) -> list[Term]:
    return [equation for equation in _symbols(branch, "same") if branch.truth(equation)]


def _replace_equals(branch: Branch) -> None:
    """Put one side of each known equation for the other, in the numbers that mention it."""
    numbers = [term for term in branch.terms if term.op is Op.SYMBOL and term.sort in NUMBERS]
    for equation in _equations(branch):
        vectors = all(side.sort is Sort.VECTOR for side in equation.args)
        x = fresh_name(Sort.VECTOR if vectors else Sort.VARIABLE)
        for side in equation.args:
            for term in numbers:
                if side in subterms(term, inside_functions=True) and not is_symbol(
                    term, "probability"
                ):
                    try:
                        context = function(x, swapped(term, side, x))
                    except IllSorted:
                        continue
                    _assume(branch, at(replacement, equation, context))


def by_structure(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    if is_symbol(target, "same"):
        found = branch.establish(at(extensionality, target), effort)
        return branch.by_signs(target) if found else None
    for step in (_at_points, _linear, _replace_equals_linearly):
        before = len(branch.steps)
        step(branch)
        if step is _at_points and any(is_symbol(t, "probability") for t in subterms(target)):
            return _by_inclusion(branch, target, effort)
        if len(branch.steps) > before or step is _at_points:
            if (proof := by_arithmetic(branch.fork(), target, BRIEF)) is not None:
                return proof
        if step is _linear and (proof := _by_points(branch.fork(), target, effort)) is not None:
            return proof
    return None


def _linear(branch: Branch) -> None:
    for term in _symbols(branch, "mean", "inner", "inner_K", "norm", "norm_K"):
        if term.sort in NUMBERS:
            _multiply_out(branch, term)
    _at_points(branch)


def _replace_equals_linearly(branch: Branch) -> None:
    _replace_equals(branch)
    _linear(branch)


def _by_inclusion(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """Compare each probability in the target with those of which something is known."""
    probabilities = [term for term in subterms(target) if is_symbol(term, "probability")]
    # Of a probability that nothing has mentioned, arithmetic knows only that it is from 0 to 1.
    before, are_mentioned = branch.fork(), set(probabilities) <= set(subterms(*branch.stated))
    if are_mentioned and (proof := by_arithmetic(before, target, BRIEF)) is not None:
        return proof
    others = _symbols(branch, "probability")[::-1]
    others.sort(key=lambda known: known.args[0].args[0].op is not Op.AND)  # a joint event says most
    for wanted in probabilities:
        for known in others:
            if known != wanted and branch.establish(at(inclusion, known, wanted), effort):
                if (proof := by_arithmetic(branch.fork(), target, effort)) is not None:
                    return proof
    return None if are_mentioned else by_arithmetic(before, target, BRIEF)


def _orders(target: Term) -> list[TermPair]:
    """Pairs (small, big) that together give the target."""
    if target.op not in RELATIONS - {Op.NE}:
        return []
    small, big = target.args[::-1] if target.op in (Op.GT, Op.GE) else target.args
    if target.op is Op.EQ:
        return [(small, big), (big, small)]
    if small.op is Op.ABS:
        return [(small.args[0], big), (-small.args[0], big)]
    return [(small**2, big**2) if is_symbol(small, "norm") else (small, big)]


def _by_points(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """An order between means or suprema, from the same order at each point."""
    if not branch.first_time("points") or not (orders := _orders(target)):
        return None
    for small, big in orders:
        for pair in _averaged(branch, expand(small), expand(big)):
            if branch.establish(at(pointwise, *pair), BRIEF if pair[1] in branch.terms else effort):
                for term in pair:
                    branch.prepare(term)
                    _multiply_out(branch, term)
                break
        else:
            return None
    return by_arithmetic(branch, target, GLANCE)


def _averaged(branch: Branch, small: Term, big: Term) -> Iterator[TermPair]:
    point = fresh_name(Sort.POINT, "w")
    if is_symbol(small, "sup"):
        alike = [
            s for s in _symbols(branch, "sup") if s != small and s.args[1] == small.args[1] != RHO
        ]
        yield from ((small, other) for other in alike)
        yield small, symbol("sup", function(point, big), small.args[1])
        return
    means = [t for t in subterms(small, big) if is_symbol(t, "mean") and t.sort in NUMBERS]
    for measure in dict.fromkeys(mean.args[1] for mean in means):
        lower, upper = (
            symbol("mean", function(point, _integrand(side, measure, point)), measure)
            for side in (small, big)
        )
        if is_symbol(big, "sup") and big.args[1] == measure:
            yield lower, big
        yield lower, upper


def _integrand(term: Term, measure: Term, point: Term) -> Term:
    """The term with each mean replaced by its body; its own mean is the term, if that is linear."""
    if is_symbol(term, "mean") and term.args[1] == measure:
        return term.args[0](point)
    if term.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV):
        return term.with_args(_integrand(arg, measure, point) for arg in term.args)
    return term
