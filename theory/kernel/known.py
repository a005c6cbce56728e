"""The facts at one place in a proof about more than numbers. They are kept as they are."""

from __future__ import annotations

from collections.abc import Iterator

from numerics.terms.tree import Op, Term, flatten, negation


def conjuncts(formula: Term) -> Iterator[Term]:
    for part in flatten(Op.AND, formula):
        denied = part.args[0] if part.op is Op.NOT else None
        if denied is not None and denied.op in (Op.OR, Op.NOT):
            for disjunct in denied.args:
                yield from conjuncts(negation(disjunct) if denied.op is Op.OR else disjunct)
        else:
            yield part


class Known:
    """`assume` returns a new one. An implication gives up the premises that are known."""

    def __init__(self, facts: dict[Term, None] | None = None) -> None:
        self.facts = facts or {}

    def has(self, formula: Term) -> bool:
        return all(part in self.facts for part in conjuncts(formula))

    def assume(self, *formulas: Term) -> Known:
        extended = Known(dict(self.facts))
        for formula in formulas:
            extended._add(formula)
        return extended

    def _add(self, formula: Term) -> None:
        for part in conjuncts(formula):
            self.facts[part] = None
            if part.op is Op.OR:
                left = [case for case in part.args if not self.has(negation(case))]
                if len(left) == 1:
                    self._add(left[0])
