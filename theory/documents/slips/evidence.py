"""What tells a slip from a step that only lacks its context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from numerics.terms.tree import Op, Sort, Term, call, flatten, subterms, unfold
from theory.documents.elaboration.arrays import is_array
from theory.documents.slips.chain import (
    LEFT,
    RIGHT,
    bridged,
    is_recursive,
    side_at,
    side_of,
    signs_beside,
)
from theory.documents.slips.changes import Change, Slip
from theory.documents.slips.copying import miscopies
from theory.documents.slips.indices import misplaced_index
from theory.documents.slips.innocence import (
    OF_BOUNDS,
    drops_an_unknown,
    is_excused,
    loses_a_side,
    may_vanish,
    tells,
)
from theory.documents.slips.mending import Mend, Mender
from theory.documents.slips.shapes import misfits_in, refitted
from theory.documents.slips.sites import Site
from theory.documents.slips.trials import Trial, holding, splits_a_name
from theory.documents.syntax.syntax import Node, Shape, letters_in
from theory.search.corrections.excuses import holds_in_a_limit
from theory.search.corrections.hypotheses import is_a_range, is_an_equation

_TELLING = frozenset(slip for slip in Slip if not slip.is_weak) - {Slip.DIRECTION}
_WEAK = frozenset(slip for slip in Slip if slip.is_weak)
_OF_EXACT_BOUNDS = _TELLING | {Slip.FUNCTION, Slip.LOST_FACTOR}
_OF_CLOSED_EQUATIONS = frozenset({Slip.LETTER, Slip.LOST_FACTOR, Slip.FUNCTION, Slip.LOST_CONSTANT})
_PIECEWISE = (Op.FLOOR, Op.CEIL, Op.CASES, Op.MAX, Op.MIN, Op.MAXIMUM, Op.ABS)
_READING = (Op.APPLY, Op.ENTRY)
_SMALLEST_CALCULATION, _SMALLEST_CLOSED = 14, 24  # nodes
_MOST_ONE_SIDED = 3


@dataclass(frozen=True)
class SlipEvidence:
    words: str = ""  # for what a mend does not say
    mend: Mend | None = None
    side: int | None = None  # that is blamed
    is_whole: bool = True  # the mend makes the step hold


def evidence_of(trials: Sequence[Trial], *, fails_in_context: bool) -> SlipEvidence | None:
    """Every reading must fail. The cheap tests come first, since most steps have no evidence."""
    if any(len(trial.sides) != 2 or trial.relation.op is Op.NE for trial in trials):
        return None
    mender = Mender(min(trials, key=lambda own: (splits_a_name(own.reading), len(own.lone))))
    if (misplaced := misplaced_index(mender.sites)) is not None:
        site, words = misplaced
        return SlipEvidence(words, side=side_at(mender.draft, site.span))
    if all(misfits_in(trial.show) for trial in trials):
        return _of_shapes(mender)
    if not mender.trial.is_an_equation:
        if mender.trial.strangers or not all(side.names for side in mender.trial.sides):
            return None
        if fails_in_context and not trials[1:] and (found := _of_a_bound(mender)) is not None:
            return found
        found = _of_a_direction(mender)
    elif (found := _of_a_chain(mender)) is None:
        found = _of_a_stranger(mender) if mender.trial.strangers else _of_an_equation(mender)
    if found is None or not all(trial.fails() for trial in trials):
        return None
    if found.mend is None and any(splits_a_name(trial.reading) for trial in trials):
        return None
    return None if mender.trial.is_an_equation and is_excused(mender.trial) else found


def _of_shapes(mender: Mender) -> SlipEvidence | None:
    if (mend := refitted(mender)) is None:
        return None
    misfit = misfits_in(mender.trial.show)[0]
    words = f"its shapes do not fit: a {misfit.args[0].sort} stands where a {misfit.sort} is needed"
    return SlipEvidence(words, mend if mend.trial.holds else None, mend.side)


def _of_an_equation(mender: Mender) -> SlipEvidence | None:
    if mender.trial.restates_a_fact and mender.trial.facts:  # with the other sign, of another case
        return None
    if not mender.trial.fails(shapes=1) or loses_a_side(mender.trial):
        return None
    # An unstated type, as of k in (-1)^k, can also leave a step without a value.
    slips = _TELLING if mender.trial.sampling.first else {Slip.DOUBLED_FUNCTION}
    for mend in filter(tells, mender.mends(slips)):
        return SlipEvidence(mend=mend, side=mend.side)
    if not _is_a_calculation(mender):
        return _of_a_closed_equation(mender)
    weak = next((mend for mend in mender.mends(_WEAK) if not mend.trial.is_a_copy), None)
    if weak is not None and may_vanish(weak):
        return None
    words = "its sides are built of the same quantities, and differ"
    return SlipEvidence(words, weak, weak.side if weak else None)


def _of_a_closed_equation(mender: Mender) -> SlipEvidence | None:
    """Where every name is on both sides, no edit undoes a substitution, so weak ones count too."""
    trial = mender.trial
    if trial.show.size < _SMALLEST_CLOSED or not {*trial.lone}.isdisjoint(trial.unsettled):
        return None
    slips = {Slip.LOST_FACTOR} if trial.unsettled else _OF_CLOSED_EQUATIONS
    mend = next(filter(tells, mender.mends(slips)), None) if trial.sampling.first else None
    if mend is None or _has_a_loose_product(trial.show):
        return None
    if _touches_a_sum(mend.change.site) and _may_be_orthogonal(trial):
        return None
    return SlipEvidence(mend=mend, side=mend.side)


def _touches_a_sum(site: Site) -> bool:
    parts = subterms(site.term, inside_functions=True)
    return bool(site.binders) or any(part.op in (Op.SUM, Op.INTEGRAL) for part in parts)


def _of_a_stranger(mender: Mender) -> SlipEvidence | None:
    """A letter that stands once, for an index or for one that its side keeps elsewhere."""
    trial, (stranger, *others) = mender.trial, mender.trial.strangers
    places = [s for s in mender.sites if s.node.shape is Shape.NAME and stranger in s.term.names]
    if others or not places or stranger.label in trial.draft.unheeded:
        return None
    shown = (s for s in places if s.formula.is_the_step)  # a definition brings in many
    letters = [s for s in shown if s.node.mark in letters_in(s.node.tokens)]
    if not letters or not trial.sampling.fails(0.8, shapes=1):
        return None
    is_large = trial.show.size >= _SMALLEST_CALCULATION
    for mend in mender.mends({Slip.INDEX, Slip.LETTER}, at=letters):
        other = mend.change.other
        side = trial.sides[mend.side or LEFT]
        is_kept = other is not None and other.term.op is Op.NAME and other.term in side.names
        if other is not None and len(mend.change.site.span) > 1:
            is_kept &= other.node.mark == mend.change.site.node.mark
        if tells(mend) and (mend.change.slip is Slip.INDEX or (is_kept and is_large)):
            return SlipEvidence(mend=mend, side=mend.side)
    return None


def _of_a_chain(mender: Mender) -> SlipEvidence | None:
    """The expressions before and after a side agree, and it agrees with neither."""
    draft, trial = mender.draft, mender.trial
    if len(trial.strangers) > 3:
        return None
    for side in (RIGHT, LEFT):
        if (bridge := holding(bridged(draft, side), trial.budget, is_closed=True)) is None:
            continue
        if bridge.is_null or bridge.needs_an_equation:
            continue  # the chain may be an equation that is being solved
        if trial.sampling.first is None or not trial.fails():
            return None
        mends = mender.mends(_TELLING, side) or mender.mends(_WEAK, side)
        mends = [mend for mend in mends if not drops_an_unknown(mend.change)]
        if mends or not (trial.strangers or bridge.is_a_copy or _has_a_loose_product(trial.show)):
            own = "right" if side == RIGHT else "left"
            words = f"the expressions before and after its {own} side are equal, but not to it"
            return SlipEvidence(words, next(iter(mends), None), side)
    return None


def _is_a_calculation(mender: Mender) -> bool:
    """One of a chain, in numbers of which no more needs to be known.

    A function's formula from the text may be that of an earlier example.
    """
    trial = mender.trial
    parts = subterms(trial.show, inside_functions=True)
    return (
        bool(signs_beside(mender.draft))
        and not is_recursive(mender.draft)
        and trial.sampling.first is not None
        and not trial.one_sided
        and not any(own.parameters and own.is_read for own in trial.reading.unfolded)
        and trial.show.size >= _SMALLEST_CALCULATION
        and trial.relation.op is Op.EQ
        and len({frozenset(_compounds(side)) for side in trial.sides}) == 1
        and not any(part.op in _PIECEWISE for part in parts)
        and not _has_kin(mender)
        and not any(_may_be_a_series(node, unfold(term)) for node, term in trial.reading.parts)
        and not _has_a_loose_product(trial.show)
        and not _may_be_orthogonal(trial)
    )


def _may_be_a_series(node: Node, term: Term) -> bool:
    """A sum with no limits that computes with its index, as Σ 1/2ⁿ does, depends on them."""
    if term.op is not Op.SUM or node.shape not in (Shape.SUM, Shape.BINDER) or node.args[2:]:
        return False
    parts = (own for own in subterms(term.args[0].args[0]) if own.op not in _READING)
    return any(arg.op is Op.BOUND for own in parts for arg in own.args)


def _may_be_orthogonal(trial: Trial) -> bool:
    """Whether its sides differ by a sum of unknown terms that can cancel, as cross terms do."""
    parts = subterms(trial.show, inside_functions=True)
    totals = (part for part in parts if part.op in (Op.SUM, Op.INTEGRAL))
    if not any(x.is_typed for total in totals for x in total.args[0].names):
        return False
    bench = trial.signed.first
    orders = (call(op, *trial.sides) for op in (Op.LE, Op.GE))
    return bench is None or trial.relation.loose > 0 or not any(map(bench.holds, orders))


def _has_a_loose_product(show: Term) -> bool:
    """Whether a factor without its index was read into a product, which may end sooner."""
    bodies = (
        t.args[0].args[0] for t in subterms(show, inside_functions=True) if t.op is Op.PRODUCT
    )
    return any(not factor.loose for body in bodies for factor in list(flatten(Op.MUL, body))[1:])


def _compounds(term: Term) -> Iterator[Term]:
    """Its means, norms and values of functions, which may have laws of their own."""
    is_indexed = term.op is Op.APPLY and all(x.sort is Sort.INTEGER for x in term.args[1:])
    if term.op in (Op.APPLY, Op.MEAN, Op.CONDITIONAL) or any(map(is_array, term.args)):
        if not (is_indexed and term.loose):
            yield term
    else:
        yield from (part for arg in term.args for part in _compounds(arg))


def _has_kin(mender: Mender) -> bool:
    """Whether two names share a letter, as a mean and its terms do, or one is shifted."""
    nodes = [s.node for s in mender.sites if s.node.shape is Shape.NAME and s.formula.is_the_step]
    marks = {(node.mark, bool(node.below), len(node.above)) for node in nodes}
    return len(marks) > len({letters_in(node.tokens[:1]) for node in nodes})


def _of_a_bound(mender: Mender) -> SlipEvidence | None:
    """Most edits only loosen an inequality. One counts if it makes it exact."""
    trial = mender.trial
    benches = list(trial.tight_benches)
    mend = mender.tightening(_OF_EXACT_BOUNDS, benches) if benches else None
    if mend is None and not trial.one_sided and trial.fails(shapes=1):
        mend = mender.tightening(OF_BOUNDS, list(islice(trial.sampling, 1)))
    if mend is None:
        found = (x.change for x in miscopies(mender.sites) if x.others)
        if (of_kin := [own for own in found if _is_of_kin(own)]) and trial.fails(shapes=1):
            mend = mender.proving(of_kin)
    return None if mend is None else SlipEvidence(mend=mend, side=mend.side)


def _is_of_kin(change: Change) -> bool:
    """As σ₁ is of σ₂. Any other edit of a bound may only undo a fact that the author has used."""
    other = change.other
    return other is not None and other.node.mark == change.site.node.mark != other.node.latex


def evidence_of_a_copy(trial: Trial) -> SlipEvidence | None:
    """The rest of the equation need not be understood."""
    mender = Mender(trial)
    for found in miscopies(mender.sites) if trial.is_an_equation else ():
        if found.is_exchange and found.change.slip is not Slip.LETTER:
            if found.stands_apart(mender.draft.facts):
                side = side_of(mender.draft, found.change.edit)
                words = "this term, for which no other can make up, is the same on both sides"
                return SlipEvidence(words, Mend(found.change, mender.trial, side), side, False)
    return None


def _of_a_direction(mender: Mender) -> SlipEvidence | None:
    trial = mender.trial
    if trial.has_the_sides_of_a_fact:
        return None
    if len(trial.one_sided) > _MOST_ONE_SIDED or (first := trial.sampling.first) is None:
        return None
    if first.failing_share < 0.9 or holds_in_a_limit(trial.show, trial.unbounded, first):
        return None
    turned = [m for m in mender.mends({Slip.DIRECTION}) if m.trial.signed.holds(m.trial.show)]
    if any(not is_a_range(fact) and not is_an_equation(fact) for fact in trial.facts):
        turned = [m for m in turned if m.trial.is_proved]  # two bounds may leave a narrow gap
    if turned and mender.draft.sign.text not in signs_beside(mender.draft):
        return SlipEvidence("it holds only the other way round", turned[0])
    if turned:
        return SlipEvidence("it holds only the other way round")
    return None
