"""Whether a step that fails is suspect, and the words for why."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from numerics.terms.tree import Op, Sort
from theory.documents.elaboration.claims import Elaborated
from theory.documents.slips.chain import RIGHT, edited, neighbour, without_its_chain
from theory.documents.slips.evidence import SlipEvidence, evidence_of, evidence_of_a_copy
from theory.documents.slips.insides import Inside, inside_of
from theory.documents.slips.mending import Mend
from theory.documents.slips.model import Suspicion
from theory.documents.slips.trials import Trial, splits_a_name, trials_of
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split, texts
from theory.documents.syntax.conventions import Choice
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.shorthand import sums_implicitly
from theory.documents.syntax.tokens import Tokens, written
from theory.search.budget import Budget, OutOfBudget

_MOST_READINGS, _MOST_QUOTED = 6, 36  # tokens
_A_FACTOR_D = Choice("d", "d", "factor")  # an edit that mends dy/dx as a quotient says nothing
_INSIDES_AGREE = "both sides apply their operator to the same quantity"


def suspicion(
    draft: Draft,
    readings: Sequence[Elaborated],
    plain: Sequence[Elaborated],
    budget: Budget,
    *,
    fails_in_context: bool,
) -> Suspicion | None:
    """For a step that fails. The plain readings are those without the facts of the text.

    It fails in context unless it has held at the instances that meet all the facts.
    """
    readings, plain = (
        [x for x in own if _A_FACTOR_D not in x.choices] for own in (readings, plain)
    )
    if not readings or len(readings) > _MOST_READINGS:
        return None
    if all(map(splits_a_name, readings)) or _bounds_itself(draft.show):
        return None
    if sums_implicitly(draft.chain or draft.show):
        return None
    narrow = without_its_chain(draft)
    trials = [Trial(reading, narrow, budget) for reading in readings]
    bare = [Trial(reading, draft.without_context(), budget) for reading in plain]
    with suppress(OutOfBudget):
        for own in _attempts(bare, trials, fails_in_context):
            if (evidence := evidence_of(own, fails_in_context=fails_in_context)) is not None:
                found, grounds = _told(evidence, trials[0], own[0]), own[0].grounds
                return replace(found, facts=tuple(sorted(map(draft.facts.index, grounds))))
        if fails_in_context and (evidence := evidence_of_a_copy(trials[0])):
            if all(map(evidence_of_a_copy, trials[1:])):
                return _told(evidence, trials[0], trials[0])
        if (inside := inside_of(narrow)) is not None:
            return _under_an_operator(inside, draft, budget)
    return None


def _bounds_itself(step: Tokens) -> bool:
    """‖u‖ ≤ C‖u‖ is meant to fail wherever u is not 0: that is how it shows that u is 0."""
    left, *right = (texts(side) for side in split(step, (r"\le",)))
    if right and right[0][: len(left) + 3] == [r"\frac", "{", *left, "}"]:
        right[0] = right[0][len(left) + 3 :] + left
    factor = right[0][: -len(left)] if right and right[0][-len(left) :] == left else []
    return len(left) > 2 and bool(factor) and {*factor}.isdisjoint(words.SIGNS)


def _under_an_operator(inside: Inside, whole: Draft, budget: Budget) -> Suspicion | None:
    """Only a telling edit is evidence there, since the operator may make up for a difference."""
    trials = trials_of(inside.draft, budget)
    found = evidence_of(trials, fails_in_context=False) if trials else None
    if found is None or (mend := found.mend) is None or mend.change.slip.is_weak:
        return None
    instance, sides = trials[0].failure()
    if sides is not None and f"-{max(sides)}" == min(sides):  # the domain may be symmetric
        return None
    return Suspicion(
        f"did you mean {_meant(mend, inside.draft)}? With that, {_INSIDES_AGREE}",
        instance,
        sides,
        edit=inside.in_the_step(mend.change.edit),
        facts=tuple(sorted(map(whole.facts.index, trials[0].grounds))),
        side=mend.side,
        is_of_the_inside=True,
    )


def _attempts(
    bare: Sequence[Trial], trials: Sequence[Trial], fails_in_context: bool
) -> Iterator[Sequence[Trial]]:
    """What needs no context is the surer, and the cheaper to find."""
    if 0 < len(bare) <= _MOST_READINGS:
        yield bare
        if bare[0].show == trials[0].show and not trials[0].facts:
            return
    yield trials
    is_aided = fails_in_context and any(fact.is_a_claim for fact in trials[0].facts_in_hand)
    is_hopeless = not trials[0].is_an_equation and bool(trials[0].strangers) and not trials[1:]
    if is_aided and not is_hopeless and not trials[0].fails(shapes=1):
        # An earlier step that is false can leave only instances at which this one holds too.
        draft = trials[0].draft
        unaided = replace(draft, facts=[fact for fact in draft.facts if not fact.is_a_claim])
        yield [Trial(trial.reading, unaided, trial.budget) for trial in trials]


def _told(evidence: SlipEvidence, in_context: Trial, tried: Trial) -> Suspicion:
    """Without time for a proof, the suspicion still stands."""
    draft, budget, mend = in_context.draft, in_context.budget, evidence.mend
    instance, sides = tried.failure()
    if tried is not in_context:
        with suppress(OutOfBudget):
            if (fuller := in_context.failure())[0]:
                instance, sides = fuller
    if mend is None:
        return Suspicion(evidence.words, instance, sides, side=evidence.side)
    if not evidence.is_whole:
        words = f"did you mean {_meant(mend, draft)}? With that, {evidence.words}"
        edit = mend.change.edit
        return Suspicion(words, instance, sides, edit, side=evidence.side, is_whole=False)
    mended = edited(draft, mend.change.edit)
    is_proved = _is_proved(mended, budget.share(0.7))
    outcome = _outcome(mend, mended, budget, is_proved=is_proved)
    words = f"did you mean {_meant(mend, draft)}? With that, {outcome}"
    return Suspicion(words, instance, sides, mend.change.edit, is_proved, side=evidence.side)


def _is_proved(draft: Draft | None, budget: Budget) -> bool:
    with suppress(OutOfBudget):
        return any(trial.is_proved for trial in trials_of(draft, budget)[:2])
    return False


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
    if edit.formula.is_the_step:
        return f"{text} here"
    return f"{text} in the definition of {edit.formula.definition_in(draft).head.latex}"


def _outcome(mend: Mend, mended: Draft, budget: Budget, *, is_proved: bool) -> str:
    held = "holds at every instance tried"
    if not mend.mends_a_neighbour or mend.side is None:
        return f"this step {'is proved' if is_proved else held}"
    other = "the next" if mend.side == RIGHT else "the one before"
    if not is_proved:
        return f"this step and {other} hold at every instance tried"
    if _is_proved(neighbour(mended, mend.side), budget.share(0.5)):
        return f"this step and {other} are proved"
    return f"this step is proved, and {other} {held}"
