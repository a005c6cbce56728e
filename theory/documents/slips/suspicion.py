"""Whether a step that fails is suspect, and the words for why."""

from collections.abc import Sequence
from contextlib import suppress

from numerics.terms.tree import Op, Sort
from theory.documents.elaboration.claims import Elaborated
from theory.documents.slips.chain import RIGHT
from theory.documents.slips.evidence import evidence_of
from theory.documents.slips.mending import Mend
from theory.documents.slips.model import Part, Suspicion
from theory.documents.slips.trials import Trial
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.tokens import written
from theory.search.clock import Clock, OutOfTime

_MOST_READINGS, _MOST_QUOTED = 6, 36  # tokens


def suspicion(draft: Draft, readings: Sequence[Elaborated], clock: Clock) -> Suspicion | None:
    """The draft is narrowed, and the step is known to fail or to have shapes that do not fit."""
    if not readings or len(readings) > _MOST_READINGS:
        return None
    trials = [Trial(reading, clock) for reading in readings]
    with suppress(OutOfTime):
        if (evidence := evidence_of(draft, trials)) is None:
            return None
        instance, sides = trials[0].failure()
        if (mend := evidence.mend) is None:
            return Suspicion(evidence.words, instance, sides, side=evidence.side)
        is_proved = mend.trial.is_proved(0.4)
        words = f"did you mean {_meant(mend, draft)}? With that, {_outcome(mend, is_proved)}"
        return Suspicion(words, instance, sides, mend.change.edit, is_proved, evidence.side)
    return None


def _meant(mend: Mend, draft: Draft) -> str:
    """The edit, with as much round it as is quickly read."""
    edit, site = mend.change.edit, mend.change.site
    start, stop = edit.span.start, edit.span.stop
    while len(site.span) <= _MOST_QUOTED and site.term.sort is not Sort.TRUTH:
        start, stop = min(start, site.span.start), max(stop, site.span.stop)
        if site.outer is None or (site.outer.op is Op.ADD and stop - start > 3):
            break
        site = site.outer
    new = edit.applied_to(site.tokens)
    text = written(new[start : stop + len(new) - len(site.tokens)])
    if edit.formula.part is Part.SHOW:
        return f"{text} here"
    return f"{text} in the definition of {draft.scope.definitions[edit.formula.index].head.latex}"


def _outcome(mend: Mend, is_proved: bool) -> str:
    held = "holds at every instance tried"
    if mend.neighbour is None:
        return f"this step {'is proved' if is_proved else held}"
    other = "the next" if mend.side == RIGHT else "the one before"
    if not is_proved:
        return f"this step and {other} hold at every instance tried"
    if mend.neighbour.is_proved(0.5):
        return f"this step and {other} are proved"
    return f"this step is proved, and {other} {held}"
