"""Giving series their values: by telescoping, from the library's, or part by part."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from numerics.terms.tree import (
    INFINITY,
    ONE,
    ZERO,
    Op,
    Sort,
    Term,
    call,
    eq,
    flatten,
    function,
    ge,
    infinite_sign,
    substitute,
    subterms,
)
from theory.kernel.meaning import has_value
from theory.kernel.rules.spans import (
    Span,
    dominated,
    first_term,
    limit_of_sequence,
    linear_combination,
    reindexing,
    telescoping_series,
)
from theory.search.isolate import isolate
from theory.search.proof import majorants, sums
from theory.search.proof.branch import CALCULUS, ROUTINE, Branch, at
from theory.search.proof.convergence import converges
from theory.search.proof.forms import constant_of, simplified
from theory.search.proof.limits import find_limit

if TYPE_CHECKING:
    from theory.search.proof.hypergeometric import Summands

_MOST_PEELED = 5
_IN_SQUARES = ("sin", "cos", "sinh", "cosh", "atan", "atanh")  # their terms have x**(2*k)


class _Model(NamedTuple):
    """A series of the library, at some values of its names."""

    theorem: str
    values: dict[str, Term]
    series: Term


def prepare_sum(branch: Branch, term: Term) -> None:
    """Finite or not."""
    _, first, last = term.args
    if last == INFINITY and not infinite_sign(first):
        methods = (_by_differences, _as_hypergeometric, _by_parts, converges, _by_integral_test)
        for method in methods:
            if branch.attempt(partial(_on, method, term)):
                return
    else:
        sums.prepare_sum(branch, term)


def _on(method: Callable[[Branch, Term], bool], series: Term, branch: Branch) -> bool:
    return method(branch, series)


def _from(series: Term, first: Term) -> Term:
    return series.with_args([series.args[0], first, INFINITY])


def peeled(branch: Branch, series: Term, count: int) -> Term | None:
    """The series without its first terms, which has a value exactly if the whole has."""
    for _ in range(count):
        fn, first, _ = series.args
        if not branch.prove(has_value(fn(first)), ROUTINE):
            return None
        if not branch.establish(at(first_term, series), ROUTINE):
            return None
        branch.prepare(fn(first))
        branch.terms[series := _from(series, first + 1)] = None
    return series


def telescoped(branch: Branch, series: Term, partial_sum: Term) -> bool:
    """The partial sums may have no value before the first term."""
    n = branch.session.new_name(Sort.INTEGER)
    if (value := find_limit(branch, limit_of_sequence(n, partial_sum(n)))) is None:
        return False

    def after(count: int, trial: Branch) -> bool:
        start = partial_sum(series.args[1] + (count - 1))
        if not trial.plausible(call(Op.DEFINED, start)):
            return False
        if (rest := peeled(trial, series, count)) is None:
            return False
        trial.prepare(start)
        return trial.establish(at(telescoping_series, rest, partial_sum, value), ROUTINE)

    return any(branch.attempt(partial(after, count)) for count in (0, 1))


def _by_differences(branch: Branch, series: Term) -> bool:
    """Where the term is written as a difference, or is the logarithm of a quotient."""
    (fn, first, _), k = series.args, branch.session.new_name(Sort.INTEGER)
    inside = branch.child(ge(k, first + 1))
    if fn(k).op is Op.LOG:
        from theory.search.proof.hypergeometric import Summands

        whole = Summands(branch.algebra, k, series).partial_product(fn(k).args[0], first)
        return whole is not None and telescoped(branch, series, function(k, call(Op.LOG, whole)))
    if fn(k).op is Op.ADD:
        for part in flatten(Op.ADD, fn(k)):
            guess = function(k, part)
            step = eq(fn(k), guess(k) - guess(k - 1))
            if k in part.names and inside.points(step) and inside.plausible(step):
                return telescoped(branch, series, guess)
    return False


def _by_integral_test(branch: Branch, series: Term) -> bool:
    """That it converges, for falling terms."""
    fn, k = series.args[0], branch.session.new_name(Sort.INTEGER)
    partial_sum = next(majorants.by_integral_test(branch, fn(k), k), None)
    if partial_sum is None or (rest := peeled(branch, series, 1)) is None:
        return False
    bound = function(k, partial_sum(k) - partial_sum(k - 1))
    branch.terms[larger := Span(rest).of(bound)] = None
    if not telescoped(branch, larger, partial_sum):
        return False
    return branch.establish(at(dominated, rest, bound), CALCULUS)


def _by_parts(branch: Branch, series: Term) -> bool:
    fn, first, last = series.args
    k = branch.session.new_name(Sort.INTEGER)
    parts = [function(k, part) for part in _spread(fn(k), k)]
    if not 1 < len(parts) <= _MOST_PEELED:
        return False
    for summand in (series.with_args([part, first, last]) for part in parts):
        branch.prepare(summand)
        if not branch.truth(has_value(summand)):
            return False
    weighted = (arg for part in parts for arg in (ONE, part))
    return branch.establish(at(linear_combination, series, *weighted), ROUTINE)


def _spread(term: Term, k: Term) -> list[Term]:
    """Its summands, with one factor multiplied out."""
    if term.op is Op.ADD:
        return list(flatten(Op.ADD, term))
    places = {Op.MUL: len(term.args), Op.DIV: 1, Op.NEG: 1}.get(term.op, 0)
    for i, arg in enumerate(term.args[:places]):
        if k in arg.names and len(parts := _spread(arg, k)) > 1:
            return [term.with_args([*term.args[:i], part, *term.args[i + 1 :]]) for part in parts]
    return [term]


def _as_hypergeometric(branch: Branch, series: Term) -> bool:
    from theory.search.proof.hypergeometric import Summands  # SymPy is slow to import

    (fn, first, _), k = series.args, branch.session.new_name(Sort.INTEGER)
    summands = Summands(branch.algebra, k, series)
    if not summands.is_hypergeometric(fn(k)):
        return False
    if (certificate := summands.certificate(fn(k))) is not None:
        return telescoped(branch, series, function(k, certificate.partial))
    models = list(_models(branch, summands, fn(k), k))
    for model in models:
        body, start, _ = model.series.args
        if found := summands.alignment(fn(k), body(k), start - first):
            if branch.attempt(partial(_as_multiple, series, model, *found, None)):
                return True
    for model in models:
        branch.session.budget.check()
        if (certificate := summands.certificate(fn(k), model.series.args[0](k))) is not None:
            rest = function(k, certificate.partial)
            return _as_multiple(series, model, certificate.weight, ZERO, rest, branch)
    return False


def _models(branch: Branch, summands: "Summands", body: Term, k: Term) -> Iterator[_Model]:
    """The library's series whose terms grow as these do."""
    tops = [t.args[0] for t in subterms(body) if t.op is Op.BINOMIAL]
    for theorem, statement in branch.session.library.items():
        model, names = statement.show.args[0], {x.label: x for x in statement.names}
        if not theorem.startswith("series."):
            continue
        own_tops = [t.args[0] for t in subterms(model.args[0](k)) if t.op is Op.BINOMIAL]
        if len(own_tops) != len(tops):
            continue
        values = dict.fromkeys(names, ONE)
        if "a" in names:
            (a,) = isolate(own_tops[0], letter := branch.session.new_name(), names["a"])
            values["a"] = simplified(branch.algebra, substitute(a, {letter: tops[0]}))
            if k in values["a"].names:
                continue
        unit = substitute(model, {names[label]: value for label, value in values.items()})
        root = 2 if theorem.removeprefix("series.") in _IN_SQUARES else 1
        x = summands.growth(body, unit.args[0](k), root)
        if x is not None and (names or x == ONE):
            values |= {"x": x} if names else {}
            instance = substitute(model, {name: values[label] for label, name in names.items()})
            yield _Model(theorem, values, instance)


def _as_multiple(
    series: Term, cited: _Model, weight: Term, shift: Term, partial_sum: Term | None, branch: Branch
) -> bool:
    """Each term is the weight times one of the theorem's, but for a part that telescopes."""
    if (known := branch.cite(cited.theorem, ROUTINE, **cited.values)) is None:
        return False
    (model, value), k = known.args, branch.session.new_name(Sort.INTEGER)
    branch.terms[model] = None
    branch.prepare(value, weight)
    lead = constant_of(branch.algebra, series.args[1] + shift - model.args[1])
    if lead is None or lead.q != 1 or abs(lead) > _MOST_PEELED:
        return False
    ours, other = (
        peeled(branch, series, max(-int(lead), 0)),
        peeled(branch, model, max(int(lead), 0)),
    )
    if ours is None or other is None:
        return False
    moved = ours.with_args([function(k, model.args[0](k + shift)), *ours.args[1:]])
    branch.terms[moved] = None
    if not branch.establish(at(reindexing, moved, other), ROUTINE):
        return False
    parts = [weight, moved.args[0]]
    if partial_sum is not None:
        rest = function(k, ours.args[0](k) - weight * moved.args[0](k))
        branch.terms[difference := ours.with_args([rest, *ours.args[1:]])] = None
        if not telescoped(branch, difference, partial_sum):
            return False
        parts += [ONE, rest]
    return branch.establish(at(linear_combination, ours, *parts), ROUTINE)
