"""Why a failure, or an edit that mends it, may be no sign of a slip."""

from itertools import permutations

from numerics.terms.tree import ZERO, Op, Sort, Term, flatten, subterms, unfold
from theory.documents.slips.changes import Change, Slip
from theory.documents.slips.mending import Mend
from theory.documents.slips.sites import Site
from theory.documents.slips.trials import Trial
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.natures import NOTHING_SAID
from theory.documents.syntax.syntax import Node, Shape
from theory.search.corrections.excuses import holds_in_a_special_case

OF_BOUNDS = frozenset({Slip.SIGN, Slip.NUMERAL, Slip.FACTOR_TWO})


def tells(mend: Mend) -> bool:
    """An edit may also make both sides vanish, or undo a symmetry of a function."""
    outer = mend.change.site.parent
    if outer is not None and outer.op is Op.POW and mend.change.site.node.latex == "-1":
        outer = outer.parent
    if outer is not None and outer.node.shape is Shape.CALL and outer.term.op is Op.APPLY:
        return False
    if mend.change.slip is Slip.SIGN and _is_in_an_unknown_norm(mend.change.site):
        return False
    if mend.change.slip is Slip.SIGN and _may_undo_a_symmetric_law(mend.change.site):
        return False
    if _needs_positive_values(mend.trial):
        return False
    if mend.change.slip is Slip.LETTER and _repeats_a_term(mend.change):
        return False
    if mend.change.slip is Slip.LETTER and _may_undo_a_definition(mend.change, mend.trial.draft):
        return False
    may_be_null = (
        mend.change.slip in OF_BOUNDS and ZERO in mend.trial.sides and not mend.trial.facts
    )
    return not (mend.trial.is_a_copy or mend.trial.restates_a_fact) and (
        may_be_null or not mend.trial.is_null
    )


def _may_undo_a_symmetric_law(site: Site) -> bool:
    """Whether it negates all of a random quantity under a mean, as in E exp(-tX)."""
    is_random = site.term.loose > 0 and any(own.value is Sort.OUTCOME for own in site.binders)
    return is_random and site.outer is not None and site.outer.op is not Op.ADD


def _needs_positive_values(trial: Trial) -> bool:
    """Who writes |x| does not take x to be positive."""
    has_bars = any(part.op is Op.ABS for part in subterms(trial.show, inside_functions=True))
    return has_bars and trial.signed.first is not None and not trial.signed.holds(trial.show)


def _is_in_an_unknown_norm(site: Site) -> bool:
    """That is read as the size of any function, though a norm is even."""
    if (outer := site.parent) is None:
        return False
    if outer.node.shape is not Shape.NORM:
        return _is_in_an_unknown_norm(outer)
    size = outer.term.args[-1] if outer.term.op is Op.NAMED else outer.term
    return size.op is Op.ABS and size.args[0].op is Op.APPLY


def _may_undo_a_definition(change: Change, draft: Draft) -> bool:
    """Whether the section makes one of the two letters out of the other."""
    pair = [site.node.family for site in (change.site, change.other) if site is not None]
    sources = {own: draft.said.get(own, NOTHING_SAID).depends_here_on for own in pair}
    return any(one in sources[other] for one, other in permutations(pair, 2))


def _repeats_a_term(change: Change) -> bool:
    """As in a - a, which can hide whatever multiplies it."""
    outer = change.site.outer
    outer = outer.outer if outer is not None and outer.op is Op.NEG else outer
    if outer is None or outer.op is not Op.ADD or change.other is None:
        return False
    terms = (own.term.args[0] if own.term.op is Op.NEG else own.term for own in outer.children)
    return change.other.term in terms


def may_vanish(mend: Mend) -> bool:
    """Whether it adds or drops a term that can be 0 though none of its quantities is."""
    change = mend.change
    parts = subterms((change.other or change.site).term, inside_functions=True)
    is_of_a_term = change.slip in (Slip.LOST_TERM, Slip.STRAY_TERM)
    return is_of_a_term and any(part.op in (Op.ADD, Op.SUM, Op.MEAN, Op.MATMUL) for part in parts)


def drops_an_unknown(change: Change) -> bool:
    """What was not understood may well be 0 or 1."""
    is_dropped = change.slip in (Slip.STRAY_TERM, Slip.STRAY_FACTOR)
    return is_dropped and any(map(_is_unknown, change.site.node.walk()))


def _is_unknown(part: Node) -> bool:
    is_unbound = part.shape in (Shape.SUM, Shape.INTEGRAL) and part.variable is None
    return is_unbound or part.shape is Shape.OPAQUE


def loses_a_side(trial: Trial) -> bool:
    """Where facts make all of a side 0, the instances are too special for an edit to tell."""
    sides = (side for side in trial.sides if side.names and not _cancels_as_written(side))
    return bool(trial.facts) and any(map(trial.vanishes, sides))


def _cancels_as_written(side: Term) -> bool:
    sums = (flatten(Op.ADD, part) for part in subterms(unfold(side), inside_functions=True))
    return any(term.op is Op.NEG and term.args[0] in own for own in sums for term in own)


def is_excused(trial: Trial) -> bool:
    """By a case, such as x < 0, or by something that often goes without saying."""
    if (bench := trial.sampling.first) is None:
        return False
    is_a_case = trial.signed.first is not None and not trial.signed.fails(0.8, shapes=1)
    return is_a_case or holds_in_a_special_case(trial.show, trial.sides, bench)
