"""Instances of the claims that a step uses, found by matching their terms against its own."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product

from numerics.terms.tree import (
    BINDERS,
    RELATIONS,
    Op,
    Sort,
    Term,
    flatten,
    free_names,
    is_structured,
    may_replace,
    substitute,
    subterms,
)
from theory.claims.matching import Binding, match
from theory.kernel.evidence import Proof, Use
from theory.kernel.statement import Statement
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import BRIEF, GLANCE, Branch, Effort

LowAndHigh = tuple[Term | None, Term | None]

_FUNCTIONS = [Op.EXP, Op.LOG, Op.SQRT, Op.POW, Op.SIN, Op.COS, Op.TAN, Op.ATAN, Op.FACTORIAL]
_FUNCTIONS += (Op.ASIN, Op.ACOS, Op.ERF, Op.GAMMA, Op.BETA)
_MOST_MATCHES = 10
_MOST_CANDIDATES = 10
_MOST_INSTANCES = 3


def instantiate(branch: Branch, goal: Term) -> None:
    """Assume each used claim where it bears on the goal and its hypotheses can be proved."""
    if not branch.session.lemmas:
        return
    terms, scope = _in_view(branch, goal)
    for claim, lemma in branch.session.lemmas.items():
        if claim in branch.withheld:
            continue
        hints = [dict(hint) for used, hint in branch.session.hints if used == claim]
        hinted = [full for hint in hints for full in _in_scope(branch, hint, scope)]
        if hints and not hinted:
            continue
        starts = hinted or ([{}] if _is_about(lemma, scope) else _matches(lemma, terms))
        successes = 0
        for use in _uses(branch, claim, starts, scope):
            if use not in branch.tried:
                successes += branch.attempt(partial(_assume, lemma, use, bool(hinted), terms))
            if successes >= max(_MOST_INSTANCES, len(hinted)):
                break


def by_their_cases(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """Used claims may cover the goal between them, though none has hypotheses that always hold."""
    if not branch.session.lemmas:
        return None
    (terms, scope), before = _in_view(branch, target), len(branch.steps)
    for claim, lemma in branch.session.lemmas.items():
        if claim in branch.withheld or lemma.is_structured or lemma.show.op not in RELATIONS:
            continue
        for use in _uses(branch, claim, _matches(lemma, terms), scope):
            instance = lemma.instance(use.substitution)
            sides = (substitute(side, dict(use.substitution)) for side in lemma.show.args)
            is_relevant = all(side in terms or side.size == 1 for side in sides)
            conditions = instance.conditions[0]
            if is_relevant and use not in branch.tried and branch.truth(conditions) is not False:
                branch.record(use)
                branch.prepare(conditions, instance.conclusion)
    return by_arithmetic(branch, target, GLANCE) if len(branch.steps) > before else None


def _in_view(branch: Branch, goal: Term) -> tuple[list[Term], list[Term]]:
    """The compound terms that a claim may be matched against, and the names."""
    formulas = [goal, *branch.assumptions]
    terms = [t for t in subterms(*formulas, inside_functions=True) if t.args and not t.loose]
    return terms, free_names(*formulas)


def _uses(branch: Branch, claim: str, starts: list[Binding], scope: list[Term]) -> list[Use]:
    lemma = branch.session.lemmas[claim]
    bindings = (full for start in starts for full in _completed(branch, lemma, start, scope))
    distinct = dict.fromkeys(tuple((x, b[x]) for x in lemma.names) for b in bindings)
    return [Use(claim, substitution) for substitution in islice(distinct, _MOST_CANDIDATES)]


def _is_about(lemma: Statement, scope: list[Term]) -> bool:
    """Whether a claim about problems is spelt in the goal's names, but for points and samples."""
    spelt = {x.label for x in scope}
    others = (x for x in lemma.names if x.label not in spelt)
    return lemma.is_structured and all(x.sort in (Sort.POINT, Sort.SAMPLE) for x in others)


def _in_scope(branch: Branch, hint: Binding, scope: list[Term]) -> Iterator[Binding]:
    """A hint may mention a bound variable, which then stands for each that the proof has named."""
    bound = [x for x in free_names(*hint.values()) if x not in scope]
    for values in product(*(_named_by_proof(branch, x, scope) for x in bound)):
        renaming = dict(zip(bound, values, strict=True))
        yield {x: substitute(term, renaming) for x, term in hint.items()}


def _named_by_proof(branch: Branch, x: Term, scope: list[Term]) -> list[Term]:
    return [y for y in reversed(branch.obtained) if y in scope and may_replace(y, x.sort)][:2]


def _assume(lemma: Statement, use: Use, hinted: bool, terms: list[Term], branch: Branch) -> bool:
    """A hinted instance is kept as an implication even if its hypotheses stay open."""
    instance = lemma.instance(use.substitution)
    conditions = list(flatten(Op.AND, instance.conditions[0]))
    renamed = any(
        value.op is not Op.NAME or value.label != x.label for x, value in use.substitution
    )
    roots = [t for t in subterms(instance.conclusion) if t.op is Op.ROOT]
    if renamed and not hinted and roots and not any(root in terms for root in roots):
        return False  # it is about other roots, which would be slow to make sense of
    # A hypothesis about all points may need the other lemmas, at the point that its proof names.
    withheld = branch.withheld
    branch.withheld |= {use.claim} if lemma.is_structured else set(branch.session.lemmas)
    for condition in conditions:
        if not _met(branch, condition) and not hinted:
            return False
    branch.tried.add(use)
    branch.record(use)
    branch.stated += flatten(Op.AND, instance.conclusion)
    # The lemma has given these limits their values, so they need not be worked out again.
    branch.terms.update((t, None) for t in subterms(instance.conclusion) if t.op is Op.LIMIT)
    branch.prepare(*conditions, instance.conclusion)
    branch.withheld = withheld
    return True


def _met(branch: Branch, condition: Term) -> bool:
    if (known := branch.truth(condition)) is not None:
        return known
    if not branch.plausible(condition):
        return False
    polynomial = not is_structured(condition) and not any(
        t.op in _FUNCTIONS for t in subterms(condition)
    )
    return branch.prove(condition, GLANCE if polynomial else BRIEF)


def _matches(lemma: Statement, terms: list[Term]) -> list[Binding]:
    """Bindings from whole sides and named quantities, the largest first, then merged in pairs."""
    relations = [t for t in subterms(lemma.show, *lemma.given) if t.op in RELATIONS]
    sides = [side for relation in relations for side in relation.args]
    inner = subterms(lemma.show, inside_functions=True)
    marked = [t for t in inner if t.op in BINDERS or (t.op in _FUNCTIONS and t.size > 1)]
    patterns = [t for t in dict.fromkeys([lemma.show, *sides, *marked]) if t.args and not t.loose]
    found: list[Binding] = []
    for pattern in sorted(patterns, key=lambda t: -t.size):
        if found and pattern not in sides and pattern.op not in BINDERS:
            continue
        for term in terms:
            binding: Binding = {}
            if pattern.names and match(pattern, term, binding):
                if not any(binding.items() <= earlier.items() for earlier in found):
                    found.append(binding)
    found = found[:_MOST_MATCHES]
    merged = [
        {**a, **b}
        for i, a in enumerate(found)
        for b in found[i + 1 :]
        if all(a[x] == b[x] for x in a.keys() & b.keys())
    ]
    everything = set(lemma.names)
    whole = [binding for binding in found + merged if binding.keys() == everything]
    same_names: list[Binding] = [{}] if not found or not whole else []
    return whole + [b for b in found if b.keys() != everything][: 0 if whole else 2] + same_names


def _completed(
    branch: Branch, lemma: Statement, binding: Binding, scope: list[Term]
) -> Iterator[Binding]:
    """A name that matching left open keeps its spelling, or takes one that a proof brought in."""
    missing = [x for x in lemma.names if x not in binding]
    options = []
    for x in missing:
        same = [y for y in scope if y.label == x.label and may_replace(y, x.sort)]
        alike = [] if same else [y for y in scope if may_replace(y, x.sort)]
        others = _named_by_proof(branch, x, scope) or alike[:4]
        options.append(same + (others if len(missing) == 1 or not same else []))
    for values in islice(product(*options), _MOST_CANDIDATES):
        yield {**binding, **dict(zip(missing, values, strict=True))}


def bounds_on(branch: Branch, term: Term) -> Iterator[LowAndHigh]:
    """Lower and upper bounds that the used claims state for a term; an equation gives both."""
    spelt = {x.label: x for x in free_names(*branch.assumptions, term)}
    lower, upper = [], []
    for lemma in branch.session.lemmas.values():
        for relation in (r for r in flatten(Op.AND, lemma.show) if r.op in RELATIONS):
            for side, (pattern, other) in enumerate((relation.args, relation.args[::-1])):
                binding: Binding = {}
                if not pattern.args or not match(pattern, term, binding):
                    continue
                binding = {x: spelt[x.label] for x in other.names if x.label in spelt} | binding
                if not other.names <= binding.keys() or relation.op is Op.NE:
                    continue
                bound = substitute(other, binding)
                if relation.op is Op.EQ:
                    yield bound, bound
                elif (relation.op in (Op.LT, Op.LE)) == (side == 0):
                    upper.append(bound)
                else:
                    lower.append(bound)
    yield from product(lower, upper)
    yield from ((None, bound) for bound in upper)
    yield from ((bound, None) for bound in lower)
