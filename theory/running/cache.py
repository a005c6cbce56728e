"""Answers kept in the user's cache folder, so that a second run rechecks only what changed."""

from __future__ import annotations

from collections.abc import Callable
from hashlib import sha256
from math import inf
from typing import Any, NamedTuple

from numerics.terms.tree import Term
from theory.claims.answers import Answer
from theory.documents.model import Decision, Decisions, Step
from theory.documents.syntax.drafts import Draft
from theory.kernel.verdicts import Verdict
from theory.running.pool import Ending
from theory.running.storage import Storage
from theory.search.task import Inquiry


def _is_conclusive(decisions: Decisions | None) -> bool:
    """Then more time could not change the result."""
    return decisions is not None and all(decision.verdict.is_decisive for decision in decisions)


def _is_unbeatable(answer: Answer) -> bool:
    """Or else more time might free a proof from z3, or find a failure beside a lack of value."""
    judgement = answer.progress.judgement
    return not (judgement is None or judgement.trusts or judgement.verdict is Verdict.UNDEFINED)


def _stands_alone(decisions: Decisions) -> bool:
    """Then the text nearby could not change the result either."""
    return all(
        d.verdict is Verdict.PROVED and not (d.grounds.facts or d.grounds.grants) for d in decisions
    )


def _names_a_line(decision: Decision, draft: Draft) -> bool:
    files = {token.source.name for token in draft.tokens} if decision.reason else ()
    return any(name and f"{name}:" in decision.reason for name in files)


class KeptEnding(NamedTuple):
    load: Callable[[], Ending[Any]]  # it can wait until the workers have their jobs
    lacks_advice: bool


class _Endings:
    """Each is stored after the longest time limit that it serves."""

    def __init__(self, name: str) -> None:
        self._storage = Storage(name)

    def get(self, key: str, timeout: float) -> KeptEnding | None:
        stored = self._storage.each(key)
        longest, lacks_advice = next(stored, (-inf, False))
        return None if timeout > longest else KeptEnding(lambda: next(stored), lacks_advice)

    def put(
        self,
        key: str,
        ending: Ending[Any],
        timeout: float,
        *,
        is_final: bool,
        lacks_advice: bool = False,
    ) -> None:
        """More time could not change an answer that `is_final`."""
        longest = inf if is_final and not ending.interruption else timeout
        self._storage.put(
            key, (longest, lacks_advice), Ending(ending.answer, ending.interruption, 0.0)
        )


class StepCache:
    def __init__(self, timeout: float, explain: bool) -> None:
        self._endings = _Endings("steps")
        self.timeout, self.explain = timeout, explain

    def _key(self, step: Step, draft: Draft, *, with_text: bool) -> str:
        """The statements that a step uses are part of its draft."""
        flags = (with_text, bool(step.caveat), bool(step.reason), self.explain)
        return f"{flags} {draft.digests[with_text]}"

    def get(self, step: Step) -> KeptEnding | None:
        if step.draft is None or step.excerpt is None:
            return None
        keys = (self._key(step, step.draft, with_text=with_text) for with_text in (False, True))
        return next(filter(None, (self._endings.get(key, self.timeout) for key in keys)), None)

    def put(self, step: Step, ending: Ending[Decisions]) -> None:
        if step.draft is None or step.excerpt is None or not ending.is_repeatable:
            return
        if any(_names_a_line(decision, step.draft) for decision in ending.answer or ()):
            return  # an edit may move that line
        if ending.answer and (echo := ending.answer[0].echo) is not None:
            _ = echo.spelt_out  # so that it is kept with it
        stands_alone = ending.answer is not None and _stands_alone(ending.answer)
        key = self._key(step, step.draft, with_text=not stands_alone)
        lacks_advice = any(decision.lacks_advice for decision in ending.answer or ())
        is_final = _is_conclusive(ending.answer)
        self._endings.put(key, ending, self.timeout, is_final=is_final, lacks_advice=lacks_advice)


class ClaimCache:
    """What it gives is not to be believed: the kernel has yet to replay the evidence."""

    def __init__(self) -> None:
        self._endings = _Endings("claims")
        self._digests: dict[int, tuple[Term, str]] = {}  # the term is held, so that its id lasts

    def _digest(self, term: Term) -> str:
        """Unlike equality, it tells spellings apart, since an answer quotes them."""
        if id(term) not in self._digests:
            text = repr((term.op, term.value, term.hint, *map(self._digest, term.args)))
            self._digests[id(term)] = term, sha256(text.encode(errors="surrogatepass")).hexdigest()
        return self._digests[id(term)][1]

    def _key(self, job: Inquiry) -> str:
        def of(*terms: Term) -> list[str]:
            return list(map(self._digest, terms))

        task = job.task
        statements = ((None, task.statement), *task.lemmas.items())
        return repr(
            (
                [(id, of(*own.given, own.show)) for id, own in statements],
                [(id, [of(*pair) for pair in values]) for id, values in task.hints],
                (sorted(task.doubted), task.cited, job.explain),
                (of(job.written, *job.given), of(*job.nearby)),
            )
        )

    def get(self, job: Inquiry) -> Ending[Answer] | None:
        kept = self._endings.get(self._key(job), job.task.seconds)
        return None if kept is None else kept.load()

    def put(self, job: Inquiry, ending: Ending[Answer]) -> None:
        if ending.is_repeatable:
            is_final = _is_unbeatable(ending.answer or Answer())
            self._endings.put(self._key(job), ending, job.task.seconds, is_final=is_final)
