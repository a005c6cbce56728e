"""When the reading with opaque quantities answers in place of the typed one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from numerics.terms.sorts import Array
from numerics.terms.tree import Op, unfold
from theory.documents.elaboration.claims import Elaborated, elaborated
from theory.documents.elaboration.clauses import needs_types
from theory.documents.elaboration.declarations import (
    Declarations,
    is_function,
    is_random,
    values_of,
)
from theory.documents.elaboration.errors import Conflict
from theory.documents.elaboration.parsing import surveyed
from theory.documents.model import Decision
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.natures import Nature, Said
from theory.documents.syntax.readings import readings_of
from theory.documents.syntax.syntax import Shape
from theory.documents.syntax.tokens import Unreadable, written
from theory.kernel.verdicts import Verdict


def _has_typed_hypotheses(draft: Draft) -> bool:
    return any(map(needs_types, draft.scope.given))


def plain_claim(draft: Draft, refusal: Unreadable) -> Elaborated | None:
    """For a claim that was not elaborated. None leaves it a step."""
    if isinstance(refusal, Conflict) or _has_typed_hypotheses(draft):
        raise refusal
    try:
        reading, *others = readings_of(draft)
    except Unreadable as error:
        is_typed = any(r"\mathbb{R}^" in written(h) for h in draft.scope.given)
        raise refusal if is_typed or needs_types(draft.show) else error from None
    if others or reading.echo.is_opaque or reading.echo.untied or reading.echo.may_have_a_value:
        return None
    return Elaborated(unfold(reading.goal.show), tuple(map(unfold, reading.goal.given)))


def check_reading(draft: Draft) -> None:
    """Raises with the place where reading stopped, for a step that neither path has read."""
    try:
        elaborated(draft)
    except Unreadable as refusal:
        if isinstance(refusal, Conflict) or needs_types(draft.show):
            raise
    draft.check_syntax()


def is_for_the_typed_path(draft: Draft, readings: Sequence[Elaborated]) -> bool:
    """A step about numbers stays with the reader that can say what it lacks."""
    if _has_typed_hypotheses(draft):
        return True
    if not any(reading.statement.is_typed for reading in readings):
        return False
    with suppress(Unreadable):
        return any(reading.echo.is_opaque for reading in readings_of(draft))
    return True


def without_types(draft: Draft) -> Draft | None:
    """A hypothesis that it cannot read still keeps it from taking a name for a constant number."""
    scope, said = draft.scope, dict(draft.said)
    borrowed = [b for b in draft.borrowed if not any(map(needs_types, b.given))]
    typed = [h for h in scope.given if needs_types(h)]
    if typed and scope.usage is None:
        return None
    facts, functions = [surveyed(h, draft.sign) for h in typed], set(scope.functions)
    for part in (part for fact in facts for part in fact.walk()):
        if part.shape is Shape.PROPERTY or part.op in (Op.DEFINITE, Op.SEMIDEFINITE):
            for name in (x for x in part.args if x.shape is Shape.NAME):
                said[name.family] = Said(Nature.MATRIX, is_recent=True, is_random=True)
    for name, own, _ in Declarations(facts).clues:
        functions |= {name.spelling} if is_function(own) else set()
        family = name.family + ("()" if is_function(own) else "")
        nature = Nature.MATRIX if isinstance(values_of(own), Array) else None
        earlier = draft.said.get(family, Said())
        said[family] = replace(
            earlier, nature=nature, is_recent=True, is_random=is_random(own) or earlier.is_random
        )
    dropped = [b.show for b in draft.borrowed if b not in borrowed]
    older = replace(
        scope,
        given=tuple(h for h in scope.given if not needs_types(h)),
        withdrawn=(*scope.withdrawn, *typed, *dropped),
        functions=frozenset(functions),
    )
    return replace(draft, scope=older, borrowed=borrowed, said=said) if typed or dropped else draft


def are_final(typed: Sequence[Decision]) -> bool:
    return bool(typed) and all(decision.verdict.is_decisive for decision in typed)


def are_better(opaque: Sequence[Decision], typed: Sequence[Decision], draft: Draft) -> bool:
    verdicts = {decision.verdict for decision in opaque}
    if not typed or typed[0].verdict is Verdict.UNREAD or verdicts == {Verdict.PROVED}:
        return True
    has_failed = any(decision.verdict is not Verdict.UNDECIDED for decision in typed)
    is_untied = any(decision.echo and decision.echo.untied for decision in typed)
    knows_as_much = is_untied and draft.scope.usage is not None and not _has_typed_hypotheses(draft)
    if Verdict.UNREAD in verdicts or (has_failed and Verdict.UNDECIDED in verdicts):
        return False
    if {decision.verdict for decision in (*opaque, *typed)} == {Verdict.NEEDS_CONTEXT}:
        # It names the quantities as they were written, but must hide no hypothesis.
        if not any(h.is_typed for decision in typed if decision.echo for h in decision.echo.given):
            return True
    return knows_as_much
