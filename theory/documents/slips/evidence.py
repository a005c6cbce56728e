"""What tells a slip from a step that only lacks its context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from numerics.terms.tree import ZERO, Op, Sort, Term, subterms
from theory.documents.elaboration.arrays import is_array
from theory.documents.slips.chain import LEFT, RIGHT, bridged, side_at, signs_beside
from theory.documents.slips.edits import Slip
from theory.documents.slips.indices import has_an_idle_index, misplaced_index
from theory.documents.slips.mending import Mend, Mender
from theory.documents.slips.model import Part
from theory.documents.slips.trials import Trial, holding
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.syntax import Shape, letters_in
from theory.search.corrections.excuses import holds_in_a_limit, holds_in_a_special_case

_TELLING = frozenset(slip for slip in Slip if not slip.is_weak) - {Slip.DIRECTION}
_WEAK = frozenset(slip for slip in Slip if slip.is_weak)
_OF_BOUNDS = frozenset({Slip.SIGN, Slip.NUMERAL, Slip.FACTOR_TWO})
_PIECEWISE = (Op.FLOOR, Op.CEIL, Op.CASES, Op.MAX, Op.MIN, Op.MAXIMUM, Op.SUPREMUM)
_SMALLEST_CALCULATION = 14  # nodes


@dataclass(frozen=True)
class Evidence:
    words: str = ""  # for what a mend does not say
    mend: Mend | None = None
    side: int | None = None  # that is blamed


def evidence_of(draft: Draft, trials: Sequence[Trial]) -> Evidence | None:
    """The cheap tests come first, since most steps that fail have none."""
    trial = trials[0]
    if len(trial.sides) != 2 or trial.relation.op is Op.NE:
        return None
    mender = Mender(draft, trial)
    if (misplaced := misplaced_index(mender.sites)) is not None:
        return Evidence(misplaced[1], side=side_at(draft, misplaced[0].span))
    if not trial.is_an_equation:
        return _of_an_inequality(mender, trials)
    if (found := _of_a_chain(mender, trials)) is not None:
        return found
    is_idle = len(trial.strangers) == 1 and has_an_idle_index(mender.sites)
    if (trial.strangers and not is_idle) or not _fail(trials):
        return None
    mends = [m for m in mender.mends({Slip.INDEX} if is_idle else _TELLING) if _tells(m)]
    if not (mends or _is_a_calculation(mender)) or _is_excused(trial):
        return None
    if mends:
        return Evidence(mend=mends[0], side=mends[0].side)
    mend = next((m for m in mender.mends(_WEAK) if not m.trial.is_a_copy), None)
    words = "its sides are built of the same quantities, and differ"
    return Evidence(words, mend, mend.side if mend else None)


def _fail(trials: Sequence[Trial]) -> bool:
    return all(trial.fails or trial.never_has_a_value for trial in trials)


def _tells(mend: Mend) -> bool:
    """An edit may also make both sides vanish, or undo a symmetry of a function."""
    outer = mend.change.site.parent
    if outer is not None and outer.node.shape is Shape.CALL and outer.term.op is Op.APPLY:
        return False
    is_null = ZERO in mend.trial.sides or mend.trial.is_null
    return not mend.trial.is_a_copy and (not is_null or mend.change.slip in _OF_BOUNDS)


def _is_excused(trial: Trial) -> bool:
    """By a case, such as x < 0, or by something that often goes without saying."""
    if any(bench.has_values and bench.failing_share < 0.8 for bench in trial.signed_benches[:1]):
        return True
    return any(holds_in_a_special_case(trial.show, trial.sides, b) for b in trial.benches[:1])


def _of_a_chain(mender: Mender, trials: Sequence[Trial]) -> Evidence | None:
    """The expressions before and after a side agree, and it agrees with neither."""
    draft, trial = mender.draft, trials[0]
    for side in (RIGHT, LEFT) if len(trial.strangers) <= 3 else ():
        if (bridge := holding(bridged(draft, side), trial.clock, is_closed=True)) is None:
            continue
        if not _fail(trials) or _is_excused(trial):
            return None
        mends = mender.mends(_TELLING, side) or mender.mends(_WEAK, side)
        if mends or (not trial.strangers and not bridge.is_a_copy):
            own = "right" if side == RIGHT else "left"
            words = f"the expressions before and after its {own} side are equal, but not to it"
            return Evidence(words, next(iter(mends), None), side)
    return None


def _is_a_calculation(mender: Mender) -> bool:
    """One of a chain, in numbers of which no more needs to be known."""
    trial = mender.trial
    parts = subterms(trial.show, inside_functions=True)
    return (
        bool(signs_beside(mender.draft))
        and trial.fails
        and not trial.one_sided
        and trial.show.size >= _SMALLEST_CALCULATION
        and trial.relation.op is Op.EQ
        and len({frozenset(_compounds(side)) for side in trial.sides}) == 1
        and not any(part.op in _PIECEWISE for part in parts)
        and not _has_kin(mender)
    )


def _compounds(term: Term) -> Iterator[Term]:
    """Its means, norms and values of functions, which may have laws of their own."""
    is_indexed = term.op is Op.APPLY and all(x.sort is Sort.INTEGER for x in term.args[1:])
    if term.op in (Op.APPLY, Op.MEAN, Op.CONDITIONAL) or any(map(is_array, term.args)):
        yield from [] if is_indexed and term.loose else [term]
    else:
        yield from (part for arg in term.args for part in _compounds(arg))


def _has_kin(mender: Mender) -> bool:
    """Whether two names share a letter, as a mean and its terms do, or one is shifted."""
    nodes = [
        s.node for s in mender.sites if s.node.shape is Shape.NAME and s.formula.part is Part.SHOW
    ]
    marks = {(node.mark, bool(node.below), len(node.above)) for node in nodes}
    return len(marks) > len({letters_in(node.tokens[:1]) for node in nodes})


def _of_an_inequality(mender: Mender, trials: Sequence[Trial]) -> Evidence | None:
    trial = mender.trial
    if any(not side.names for side in trial.sides) or len(trial.strangers) > 1 or not _fail(trials):
        return None
    if not trial.strangers:
        for mend in mender.mends(_OF_BOUNDS, tight_at=[trial.benches[0], *trial.tight_benches]):
            if not mend.trial.is_a_copy and mend.trial.holds_for_all_signs:
                return Evidence(mend=mend, side=mend.side)
    if any(bench.failing_share < 0.9 for bench in trial.benches):
        return None
    if holds_in_a_limit(trial.show, trial.unbounded, trial.benches[0]):
        return None
    turned = [m for m in mender.mends({Slip.DIRECTION}) if m.trial.holds_for_all_signs]
    if turned and mender.draft.sign.text not in signs_beside(mender.draft):
        return Evidence("it holds only the other way round", turned[0])
    if turned:
        return Evidence("it holds only the other way round")
    return None
