"""Hypotheses that bear on a step's names, though they do not mention them.

A witness gives each name a value of its own. It is no counterexample if p_1 must also be a term
of a sum that is 1, or meet what is given of every p_i.
"""

import re
from collections.abc import Collection, Sequence

from numerics.terms.tree import Term, substitute
from theory.documents.opaque.quantities import Quantities, Rank


class Constraints:
    def __init__(
        self,
        quantities: Quantities,
        names: Sequence[Term],
        hypotheses: Sequence[Term],
        are_general: bool,
    ) -> None:
        """If they `are_general`, what the hypotheses say of x_i they say for each i."""
        self._known, self._names = quantities.known, names
        self.instances: list[Term] = []  # which a witness must meet too
        self._letters: set[str] = set()  # of the hypotheses that it cannot be put to
        for hypothesis in hypotheses:
            opaque = [x for x in hypothesis.names if not self._is_number(x)]
            self._letters |= quantities.letters(*opaque)
            if are_general:
                self._instantiate(hypothesis)

    def _is_number(self, x: Term) -> bool:
        return self._known[x].kind == "name" and self._known[x].rank is not Rank.ARRAY

    def _stem(self, x: Term) -> frozenset[str]:
        own = self._known[x]
        return own.letters - own.scripts or own.letters

    def _instantiate(self, hypothesis: Term) -> None:
        known = self._known
        for general in (x for x in hypothesis.names if self._is_number(x)):
            indices = {c for c in known[general].scripts if re.fullmatch(r"[a-z]|\\ell", c)}
            stem = re.split(r"[_^]\{", known[general].spelling)[0]
            kin = [
                x
                for x in self._names
                if indices and x not in hypothesis.names and known[x].spelling != stem
                if re.split(r"[_^]\{", known[x].spelling)[0] == stem
            ]
            if all(indices.isdisjoint(known[x].letters) for x in hypothesis.names - {general}):
                self.instances += [substitute(hypothesis, {general: x}) for x in kin]
                is_closed = hypothesis.names - {general} <= {*self._names}
                self._letters |= set() if is_closed or not kin else self._stem(general)
            elif kin:
                self._letters |= self._stem(general)

    def unheeded(self, letters: Collection[str]) -> list[Term]:
        """The names that these hypotheses, or others with the given letters, may hold back."""
        held = self._letters.union(letters)
        return [x for x in self._names if self._is_number(x) and self._stem(x) & held]
