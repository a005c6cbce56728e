"""The result of a suspect step, and one report for a slip that breaks several."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from theory.documents.model import Step
from theory.documents.slips.model import Suspicion
from theory.documents.slips.placing import correction_of
from theory.documents.syntax.tokens import Token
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


def traced(results: Mapping[str, Result]) -> Iterator[Result]:
    """A slip that shows in a later step is reported at the open step whose side it is in."""
    blamed = set[str]()
    for result in results.values():
        if result.verdict is not Verdict.SUSPECT or (side := _edited_side(result)) is None:
            continue
        for source in (results[id] for id in result.uses if id in results):
            draft = source.notes and source.notes.step.draft
            if source.verdict is Verdict.NEEDS_CONTEXT and draft and side in draft.show:
                if source.id not in blamed:
                    blamed.add(source.id)
                    message = f"the step at line {result.line} uses it, and fails: {result.message}"
                    yield replace(
                        source,
                        verdict=Verdict.SUSPECT,
                        message=message,
                        correction=result.correction,
                        holds_if=(),
                        notes=source.notes and replace(source.notes, suspicion=Suspicion(message)),
                    )
                yield _resting_on(source, result)
                break


def _edited_side(result: Result) -> Token | None:
    """The start of the definition that its correction is in."""
    notes = result.notes
    edit = notes and notes.suspicion and notes.suspicion.edit
    if not (notes and edit and notes.step.draft) or edit.formula.is_the_step:
        return None
    return edit.formula.tokens(notes.step.draft)[0]


def _resting_on(earlier: Result, result: Result) -> Result:
    return replace(
        result,
        verdict=Verdict.NEEDS_CONTEXT,
        message=f"it fails by the slip that is reported at line {earlier.line}",
        rests_on=tuple(dict.fromkeys((*result.rests_on, earlier.id))),
        witness=None,
        correction=None,
    )


def repeats(results: Iterable[Result]) -> list[Result]:
    """In place of each suspect whose slip an earlier one reports. It rests on that one."""
    first: dict[object, Result] = {}
    found = []
    for result in results:
        if result.verdict is not Verdict.SUSPECT or (slip := _slip_of(result)) is None:
            continue
        if (earlier := first.setdefault(slip, result)) is not result:
            found.append(_resting_on(earlier, result))
    return found


def _slip_of(result: Result) -> object:
    """The place at which the side, or the definition, that is blamed begins."""
    notes = result.notes
    if notes is None or (suspicion := notes.suspicion) is None or notes.step.draft is None:
        return None
    draft, token = notes.step.draft, _edited_side(result)
    if token is None and suspicion.side is not None and draft.sign in draft.show:
        token = draft.show[suspicion.side and draft.show.index(draft.sign) + 1]
    return token and (token.source, token.start)
