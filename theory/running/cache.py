"""Decisions kept in the user's cache folder, so that a second run rechecks only what changed."""

from __future__ import annotations

import pickle
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from theory.claims.readers.text_files import write_whole
from theory.documents.model import Decision, Step
from theory.documents.syntax.drafts import Draft
from theory.kernel.verdicts import Verdict

Decisions = tuple[Decision, ...]
_DIGEST = sha256().digest_size


@cache
def _version() -> bytes:
    """Of the code itself, so that a checkout between releases reuses nothing stale."""
    home = Path(__file__).parents[2]
    sources = sorted(
        path for package in ("theory", "numerics") for path in (home / package).rglob("*.py")
    )
    libraries = " ".join(map(version, ("python-flint", "z3-solver", "sympy")))
    return sha256(libraries.encode() + b"".join(path.read_bytes() for path in sources)).digest()


def _is_conclusive(decisions: Decisions) -> bool:
    """Then more time could not change the result."""
    return all(decision.verdict.is_decisive for decision in decisions)


def _stands_alone(decisions: Decisions) -> bool:
    """Then the text nearby could not change the result either."""
    return all(
        d.verdict is Verdict.PROVED and not (d.grounds.facts or d.grounds.grants) for d in decisions
    )


class Cache:
    """A fault in reading or writing costs only the time to check again."""

    def __init__(self, timeout: float, explain: bool) -> None:
        self.folder = user_cache_path("lemmata", appauthor=False) / "steps"
        self.timeout, self.explain = timeout, explain

    def _key(self, step: Step, draft: Draft, *, with_text: bool) -> str:
        """The statements that a step uses are part of its draft."""
        asked = draft if with_text else draft.without_context()
        flags = (with_text, bool(step.caveat), bool(step.reason), self.explain)
        text = f"{flags} {asked.narrowed().fingerprint()}"
        return sha256(_version() + text.encode(errors="surrogatepass")).hexdigest()

    def get(self, step: Step) -> tuple[Decisions, str] | None:
        if step.draft is None or step.excerpt is None:
            return None
        for with_text in (False, True):
            key = self._key(step, step.draft, with_text=with_text)
            with suppress(OSError):
                content = (self.folder / key).read_bytes()
                if sha256(key.encode() + content[_DIGEST:]).digest() == content[:_DIGEST]:
                    timeout, decisions, interruption = pickle.loads(content[_DIGEST:])
                    if _is_conclusive(decisions) or self.timeout <= timeout:
                        return decisions, interruption
        return None

    def put(self, step: Step, decisions: Decisions, interruption: str) -> None:
        if step.draft is None or step.excerpt is None:
            return
        key = self._key(step, step.draft, with_text=not _stands_alone(decisions))
        content = pickle.dumps((self.timeout, decisions, interruption))
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(self.folder / key, sha256(key.encode() + content).digest() + content)
