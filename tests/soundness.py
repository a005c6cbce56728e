"""Attacks on verdicts. `python tests/soundness.py FIRST LAST` runs those seeds and prints faults.

Whatever the kernel accepts is put to mpmath, whose evaluator shares only the term tree with it.
"""

import os
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

import mpmath
from flint import ctx, fmpq
from mutants import CASES, claim_of, mutant, parts_of, random_claim

from lemmata import Claim, InputError
from numerics.exact.reals import NoValue, Unknown
from numerics.precise.evaluator import evaluate_formula
from numerics.terms.tree import (
    BINDERS,
    HOLDS_AT,
    QUANTIFIERS,
    Op,
    Sort,
    Term,
    all_of,
    number,
    subterms,
)
from support import judgement, proof_of
from theory.kernel import verdicts
from theory.kernel.evidence import Proof, Rejected, Witness
from theory.running.scheduling import run_in_order
from theory.search.proof.prover import QUICK
from theory.search.witness.sampler import SEARCH_BITS

SECONDS = 0.3
_POINTS = 24
_UNCLEAR = (Unknown, OverflowError, ZeroDivisionError)


def opinion(formula, point):
    """mpmath's word at a point: "holds", "fails", "no value", or None if it cannot tell."""
    hard = any(t.op in (*BINDERS, *QUANTIFIERS) for t in subterms(formula))
    numbers = (t.value for t in subterms(formula, inside_functions=True) if t.op is Op.NUMBER)
    if hard and any(value.height_bits() > 24 for value in numbers):
        return None  # finer than numerical limits and scans resolve
    try:
        truth, comparisons = evaluate_formula(formula, point, 20 if hard else 80)
    except NoValue as error:
        return None if "scan finds 0" in error.reason else "no value"  # it misses a touching zero
    except _UNCLEAR:
        return None
    if any(mpmath.isinf(c.lhs) != mpmath.isinf(c.rhs) for c in comparisons):
        return None  # a limit that is infinite has no value, unless it is compared with oo
    # A tie that rounding may have made, or broken, settles nothing.
    if any(c.lhs != 0 and 0 < abs(c.lhs - c.rhs) < 1e-18 * abs(c.lhs) for c in comparisons):
        return None
    tied = [c for c in comparisons if c.lhs == c.rhs]
    exact = all(_is_rational(c.relation) for c in tied)
    if not exact and any(0 not in HOLDS_AT[c.relation.op] for c in tied):
        truth, _ = evaluate_formula(formula, point, 20 if hard else 700)
    return "holds" if truth else "fails"


def _is_rational(term):
    return all(t.op in (*HOLDS_AT, Op.NAME, Op.NUMBER, Op.ADD, Op.NEG) for t in subterms(term))


def _points(random, statement):
    parts = subterms(*statement.given, statement.show, inside_functions=True)
    marks = [t.value for t in parts if t.op is Op.NUMBER] + [fmpq(n) for n in (-2, -1, 0, 1, 2)]

    def value(x):
        nudge = fmpq(random.randint(-999, 999), 10 ** random.choice((2, 3, 3, 3, 4, 6, 9)))
        v = random.choice(marks) + (nudge if random.random() < 0.7 else 0)
        return number(v.floor() if x.sort is Sort.INTEGER else v)

    yield dict.fromkeys(statement.names, number(0))  # where most divisors vanish and most ties are
    for _ in range(4 * _POINTS if statement.names else 1):
        yield {x: value(x) for x in statement.names}


def attack(statement, found, random):
    """What mpmath has against a verdict, or nothing."""
    given = all_of(*statement.given)
    if isinstance(found.evidence, Witness):
        point = dict(found.evidence.point)
        wanted = "fails" if found.verdict == "refuted" else "no value"
        seen = opinion(given, point), opinion(statement.show, point)
        agrees = seen[0] in ("holds", None) and seen[1] in (wanted, None)
        return None if agrees else f"{found.verdict}, but at {point} mpmath says {seen}"
    hard = any(t.op in (*BINDERS, *QUANTIFIERS) for t in subterms(statement.show))
    met = (point for point in _points(random, statement) if opinion(given, point) == "holds")
    for _, point in zip(range(4 if hard else _POINTS), met, strict=False):
        seen = opinion(statement.show, point)
        if found.verdict == "vacuous" or seen not in ("holds", None):
            return f"{found.verdict}, but {point} meets the hypotheses and mpmath says {seen}"
    return None


def _mapped(evidence, change):
    if isinstance(evidence, Term):
        return change(evidence)
    if isinstance(evidence, tuple):
        return tuple(_mapped(part, change) for part in evidence)
    if not is_dataclass(evidence):
        return evidence
    changed = {f.name: _mapped(getattr(evidence, f.name), change) for f in fields(evidence)}
    return replace(evidence, **changed)


@cache
def _original(index):
    return judgement(claim_of(parts_of(CASES[index])), 4 * SECONDS)


def _accepted(statement, verdict, evidence):
    with suppress(Rejected, InputError):
        if verdict == "proved":
            return verdicts.proved(statement, evidence, {})
        return getattr(verdicts, verdict)(statement, evidence)
    return None


@dataclass(frozen=True)
class Trial:
    seed: int

    def __call__(self):
        """Yields the claim, what each route made of it, and the faults so far."""
        ctx.prec = SEARCH_BITS
        random, claim = Random(self.seed), None
        while claim is None:
            index = random.randrange(len(CASES)) if self.seed % 2 else None
            if index is None:
                parts, change = random_claim(random), None
            else:
                parts, change = mutant(random, parts_of(CASES[index]))
            claim = claim_of(parts)
        statement, routes, faults = claim.logic, {}, []
        yield claim.statement, routes, faults
        routes["search"] = judgement(claim, SECONDS)
        if routes["search"] is None or not isinstance(routes["search"].evidence, Proof):
            # Alone, since a witness would hide a false proof.
            proof = proof_of(statement, SECONDS / 5, efforts=[QUICK])
            routes["prover"] = proof and _accepted(statement, "proved", proof)
        if index is not None and (original := _original(index)) is not None:
            stale = original.evidence if self.seed % 4 == 1 else _mapped(original.evidence, change)
            routes["forgery"] = _accepted(statement, original.verdict, stale)
        found = {str(j.verdict): j for j in routes.values() if j is not None}
        words = {route: str(j.verdict) if j else "none" for route, j in routes.items()}
        if found.keys() & {"proved", "vacuous"} and found.keys() & {"refuted", "undefined"}:
            faults.append(f"the kernel accepts both: {words}")
        yield claim.statement, words, faults
        faults += filter(None, (attack(statement, j, random) for j in found.values()))
        yield claim.statement, {**words, "attack": "done"}, faults


def run(seeds, jobs=None, limit=10):
    """The faults, and counts of what each route reached."""
    counts, faults = Counter(), []

    def finish(id, outcome):
        statement, routes, found = outcome.answer or ("", {}, [])
        counts.update(f"{route}: {word}" for route, word in routes.items())
        if "failed" in outcome.interruption:
            found = [*found, outcome.interruption]
        for fault in found:
            faults.append(f"seed {id}: {statement}: {fault}")
            print(faults[-1], flush=True)

    os.environ["PYTHONPATH"] = str(Path(__file__).parent)  # for the workers
    labels = [Claim(str(seed), "0 == 0") for seed in seeds]
    options = {"preload": "soundness", "timeout": limit, "jobs": jobs}
    run_in_order(labels, lambda id: Trial(int(id)), finish, **options)
    return faults, counts


if __name__ == "__main__":
    import soundness  # so that workers can unpickle a Trial

    first, last, *cores = map(int, sys.argv[1:])
    found, reached = soundness.run(range(first, last + 1), *cores)
    print(*(f"{count:6} {what}" for what, count in sorted(reached.items())), sep="\n")
    sys.exit(f"{len(found)} faults" if found else 0)
