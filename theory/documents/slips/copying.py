"""A term that is carried from one side of a step to the other, and changes on the way."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from numerics.terms.sorts import IllSorted
from numerics.terms.tree import Op, Sort, Term, unfold
from theory.documents.slips.changes import Change, Slip
from theory.documents.slips.edits import changes
from theory.documents.slips.sites import Site
from theory.documents.syntax.facts import Fact
from theory.documents.syntax.syntax import ANY_LETTER, Shape, letters_in
from theory.search.corrections.rewriting import are_copies, rewritten

_OF_COPYING = (Slip.SIGN, Slip.NUMERAL, Slip.POWER, Slip.BRACKET, Slip.FACTOR_TWO, Slip.LETTER)
_SMALLEST = 6  # nodes


@dataclass(frozen=True)
class Miscopy:
    change: Change  # after which the term is the same on both sides
    term: Site
    others: tuple[Site, ...]  # that differ between the sides too
    is_exchange: bool  # both sides have some of those

    def stands_apart(self, facts: Sequence[Fact]) -> bool:
        """Whether it has a quantity of which the others are free, so that none makes up for it."""
        if all(x.term.op is Op.NAME for x in self.others):
            return False  # it is more likely to say how those are related
        if _has_variants(self.others):
            return False  # as x⁺ and x, between which any update may stand
        letters = frozenset[str]().union(*(letters_in(x.node.tokens) for x in self.others))
        names = frozenset[Term]().union(*(unfold(x.term).names for x in self.others))
        tied = (own for fact in facts if (own := letters_in(fact.formula)) & letters)
        hidden = letters.union(*tied)
        return ANY_LETTER not in letters and any(
            site.term.op is Op.NAME
            and site.term.sort is not Sort.INTEGER
            and site.term not in names
            and hidden.isdisjoint(letters_in(site.node.tokens[:1]))
            for site in self.term.descendants()
            if site.formula.is_the_step
        )


def _has_variants(terms: Sequence[Site]) -> bool:
    parts = (part for term in terms for part in term.node.walk() if part.shape is Shape.NAME)
    names = {part.latex: letters_in(part.tokens[:1]) for part in parts}
    return len(set(names.values())) < len(names)


def miscopies(sites: Sequence[Site]) -> Iterator[Miscopy]:
    """Those on the right first."""
    if not sites or len(sites[0].children) != 2:
        return
    left, right = _differing_terms(*sites[0].children)
    edits = changes(sites) if len(left) + len(right) > 2 else []
    for own, opposite in ((right, left), (left, right)):
        for term in (x for x in own if x.term.size >= _SMALLEST):
            inside = {term, *term.descendants()}
            for change in (c for c in edits if c.slip in _OF_COPYING and c.site in inside):
                if (mended := _mended(term, change)) is None:
                    continue
                twin = next((x for x in opposite if are_copies(mended, x.term)), None)
                if twin is not None and change.edit.formula.is_the_step:
                    others = tuple(x for x in (*left, *right) if x not in (term, twin))
                    yield Miscopy(change, term, others, len(left) > 1 and len(right) > 1)


def _mended(term: Site, change: Change) -> Term | None:
    start, value = term.paths[0], term.term
    with suppress(IllSorted, IndexError):
        for site, rewrite in change.rewrites:
            if site.paths[0][: len(start)] != start:
                return None
            value = rewritten(value, site.paths[0][len(start) :], rewrite)
        return value
    return None


def _differing_terms(one: Site, other: Site) -> tuple[list[Site], list[Site]]:
    """Of the outermost sums that differ in more than one place."""
    is_a_sum = Op.ADD in (one.op, other.op)
    left, right = (x.children if x.op is Op.ADD or not is_a_sum else [x] for x in (one, other))
    left, right = _without_copies(left, right)
    if len(left) == len(right) == 1 and (is_a_sum or _are_alike(one, other)):
        return _differing_terms(left[0], right[0])
    return (left, right) if is_a_sum else ([], [])


def _are_alike(one: Site, other: Site) -> bool:
    forms = {(x.node.shape, x.node.op, x.node.mark, len(x.node.args)) for x in (one, other)}
    return len(forms) == 1 and len(one.children) == len(other.children)


def _without_copies(left: Sequence[Site], right: Sequence[Site]) -> tuple[list[Site], list[Site]]:
    kept, rest = list[Site](), list(right)
    for site in left:
        if (twin := next((x for x in rest if are_copies(site.term, x.term)), None)) is None:
            kept.append(site)
        else:
            rest.remove(twin)
    return kept, rest
