"""Decisions kept in the user's cache folder, so that a second run rechecks only what changed."""

from __future__ import annotations

from theory.documents.model import Decision, Step
from theory.documents.syntax.drafts import Draft
from theory.kernel.verdicts import Verdict
from theory.running.storage import Storage

Decisions = tuple[Decision, ...]


def _is_conclusive(decisions: Decisions) -> bool:
    """Then more time could not change the result."""
    return all(decision.verdict.is_decisive for decision in decisions)


def _stands_alone(decisions: Decisions) -> bool:
    """Then the text nearby could not change the result either."""
    return all(
        d.verdict is Verdict.PROVED and not (d.grounds.facts or d.grounds.grants) for d in decisions
    )


class Cache:
    def __init__(self, timeout: float, explain: bool) -> None:
        self.storage = Storage("steps")
        self.timeout, self.explain = timeout, explain

    def _key(self, step: Step, draft: Draft, *, with_text: bool) -> str:
        """The statements that a step uses are part of its draft."""
        flags = (with_text, bool(step.caveat), bool(step.reason), self.explain)
        return f"{flags} {draft.digests[with_text]}"

    def get(self, step: Step) -> tuple[Decisions, str] | None:
        if step.draft is None or step.excerpt is None:
            return None
        for with_text in (False, True):
            key = self._key(step, step.draft, with_text=with_text)
            if (kept := self.storage.get(key)) is not None:
                timeout, decisions, interruption = kept
                if _is_conclusive(decisions) or self.timeout <= timeout:
                    return decisions, interruption
        return None

    def put(self, step: Step, decisions: Decisions, interruption: str) -> None:
        if step.draft is None or step.excerpt is None:
            return
        key = self._key(step, step.draft, with_text=not _stands_alone(decisions))
        self.storage.put(key, (self.timeout, decisions, interruption))
