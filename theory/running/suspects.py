"""The result of a suspect step, and one report for a slip that breaks several."""

from collections.abc import Iterable
from dataclasses import replace

from theory.documents.model import Step
from theory.documents.slips.model import Suspicion
from theory.documents.slips.placing import correction_of
from theory.kernel.verdicts import Verdict
from theory.running.results import Result, WitnessText, witness_text


def suspected(result: Result, step: Step, suspicion: Suspicion) -> Result:
    witness, said = None, [suspicion.evidence]
    if suspicion.instance:
        witness = WitnessText(suspicion.instance)
        witness.is_plain = False  # no kernel has checked it
        fault = "those quantities differ" if suspicion.is_of_the_inside else "it fails"
        said.append(f"As written {fault} at {witness_text(witness)}")
        if suspicion.sides is not None:
            said[-1] += ", where the left side is {} and the right side is {}".format(
                *suspicion.sides
            )
    correction = None if step.draft is None else correction_of(suspicion, step.draft)
    return replace(result, message=". ".join(said), witness=witness, correction=correction)


def repeats(results: Iterable[Result]) -> list[Result]:
    """In place of each suspect whose slip an earlier one reports. It rests on that one."""
    first: dict[object, Result] = {}
    found = []
    for result in results:
        if result.verdict is not Verdict.SUSPECT or (slip := _slip_of(result)) is None:
            continue
        if (earlier := first.setdefault(slip, result)) is not result:
            found.append(
                replace(
                    result,
                    verdict=Verdict.NEEDS_CONTEXT,
                    message=f"it fails by the slip that is reported at line {earlier.line}",
                    rests_on=tuple(dict.fromkeys((*result.rests_on, earlier.id))),
                    witness=None,
                    correction=None,
                )
            )
    return found


def _slip_of(result: Result) -> object:
    """The place at which the side, or the definition, that is blamed begins."""
    notes = result.notes
    if notes is None or (suspicion := notes.suspicion) is None or notes.step.draft is None:
        return None
    draft, edit = notes.step.draft, suspicion.edit
    if edit is not None and not edit.formula.is_the_step:
        token = edit.formula.tokens(draft)[0]
    elif suspicion.side is not None and draft.sign in draft.show:
        token = draft.show[suspicion.side and draft.show.index(draft.sign) + 1]
    else:
        return None
    return token.source, token.start
