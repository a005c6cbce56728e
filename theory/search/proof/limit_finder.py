"""The state of the search for one limit, and the moves that its strategies share."""

from collections.abc import Callable, Iterable

from numerics.exact.derivatives import NoFormula
from numerics.terms.tree import (
    BINDERS,
    INFINITY,
    MINUS_INFINITY,
    Sort,
    Term,
    function,
    infinite_sign,
    number,
    subterms,
)
from theory.kernel.evidence import Have, Rejected
from theory.kernel.meaning import has_value
from theory.kernel.rules.limits import Approach, squeeze, tends
from theory.search.proof import lemmas
from theory.search.proof.branch import ROUTINE, Branch, Effort, at
from theory.search.proof.forms import simplified

DEEPEST_REWRITING = 7
EITHER_INFINITY = [INFINITY, MINUS_INFINITY]
_MOST_FAILURES = 40

Strategy = Callable[["Finder", Branch, Term, int], Term | None]


class Finder:
    def __init__(
        self,
        branch: Branch,
        limit: Term,
        strategies: Callable[["Finder", Branch, Term], Iterable[Strategy]],
    ) -> None:
        self._strategies = strategies
        self.way = Approach(limit, branch.session.new_name(limit.args[0].value))
        self.x = self.way.x
        # The depth from which each attempt is given up; -1 while it is under way.
        self.blocked: dict[tuple[Term, tuple[Strategy, ...]], int] = {}
        self.outer = branch.fork()
        self._nearby: Branch | None = None

    def find(self, branch: Branch, body: Term, depth: int) -> Term | None:
        limit = self.way.of(body)
        for end in EITHER_INFINITY:
            if branch.truth(tends(limit, end)):
                return end
        # The limit in hand may be assumed to exist, but is no answer to itself.
        if branch.truth(has_value(limit)) and limit != self.way.limit:
            return simplified(branch.algebra, limit)
        return self.derive(branch, body, depth)

    def derive(self, branch: Branch, body: Term, depth: int, *only: Strategy) -> Term | None:
        """Work in a subproof, so that only the result stays in the branch."""
        limit = self.way.of(body)
        if self.blocked.get((body, only), depth + 1) <= depth or len(self.blocked) > _MOST_FAILURES:
            return None
        self.blocked[body, only] = -1
        for strategy in only or self._strategies(self, branch, body):
            child = branch.child()
            try:
                value = strategy(self, child, body, depth)
            except (Rejected, NoFormula):
                continue
            if value is not None and (proof := child.by_signs(tends(limit, value))) is not None:
                del self.blocked[body, only]
                branch.terms[limit] = None
                branch.record(Have(tends(limit, value), proof))
                if not infinite_sign(value):
                    branch.prepare(value)
                return value
        self.blocked[body, only] = depth
        return None

    def squeezed(
        self,
        branch: Branch,
        body: Term,
        depth: int,
        candidates: Iterable[lemmas.LowAndHigh],
        effort: Effort = ROUTINE,
    ) -> Term | None:
        if depth > DEEPEST_REWRITING or self.x not in body.names:
            return None
        for below, above in candidates:
            if body in (below, above):
                continue
            trial = branch.fork()
            known = above if above is not None else below
            value = None if known is None else self.find(trial, known, depth + 1)
            if known is None or value is None:
                continue
            # A bound on one side only must be met by the limit itself on the other.
            stand_in = known if infinite_sign(value) else value
            bounds = [stand_in if bound is None else bound for bound in (below, above)]
            if all(self.find(trial, bound, depth + 1) is not None for bound in bounds):
                functions = (function(self.x, bound) for bound in bounds)
                if trial.establish(at(squeeze, self.way.of(body), value, *functions), effort):
                    branch.adopt(trial)
                    return value
        return None

    def same(self, branch: Branch, body: Term, form: Term, depth: int) -> Term | None:
        return self.squeezed(branch, body, depth, [(form, form)])

    def near(self, term: Term) -> Branch:
        """A scratch branch in which x is close to its point, for learning signs."""
        if self._nearby is None:
            margin = number(100) if self.way.direction else 1 / number(100)
            self._nearby = self.outer.child(self.way.near(self.x, margin))
        nearby = self._nearby.fork()
        nearby.prepare(term)
        return nearby

    def is_explicit(self, body: Term) -> bool:
        return not any(t.op in BINDERS and self.x in t.names for t in subterms(body))

    @property
    def is_sequence(self) -> bool:
        return self.x.sort is Sort.INTEGER and self.way.direction > 0
