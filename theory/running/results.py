"""What checking says of one claim."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from flint import fmpz

from numerics.terms.display import Displayed, NoBoolean
from numerics.terms.tree import Op, Term
from theory.claims.answers import Working
from theory.claims.claim import Claim, Unread
from theory.claims.explanations import Line
from theory.claims.graph import Standing
from theory.claims.instance_texts import instance_texts
from theory.claims.trials import Trials
from theory.claims.witnesses import model_texts
from theory.documents.model import Notes
from theory.documents.slips.model import Correction
from theory.kernel import evidence
from theory.kernel.grounding.points import WEIGHTS
from theory.kernel.verdicts import Judgement, Verdict

FREE_VALUES = "it fails for free values of "


class WitnessText(NoBoolean, Displayed, dict[str, str]):
    """Each name's exact value."""

    is_plain = True  # or else it also describes a learning problem, arrays or functions


class ProofText(NoBoolean, Displayed, tuple[Line, ...]):
    def __str__(self) -> str:
        return "\n".join(map(str, self))

    __repr__ = __str__


class Assumption(NamedTuple):
    fact: str
    origin: str  # a file and line, or why it is granted

    @property
    def is_read(self) -> bool:
        """In the text."""
        return re.search(r":\d+$", self.origin) is not None


@dataclass(frozen=True)
class Result(NoBoolean, Displayed):
    id: str
    verdict: Verdict
    standing: Standing
    statement: str
    uses: tuple[str, ...]
    seconds: float
    witness: WitnessText | None
    trusts: tuple[str, ...]
    rests_on: tuple[str, ...]
    message: str
    holds_if: tuple[str, ...]
    proof: ProofText | None = field(repr=False)
    trials: Trials | None
    file: str | None
    line: int | None
    claim: Claim | Unread = field(repr=False)
    judgement: Judgement | None = field(repr=False)
    working: Working | None = field(repr=False)
    notes: Notes | None = field(default=None, repr=False)  # of a step that was read from LaTeX
    accepted: str = ""  # the reason that its author gives for accepting a finding
    is_needlessly_accepted: bool = False
    tested: int = 0  # instances that met the hypotheses and held
    assumes: tuple[Assumption, ...] = ()  # what was read from the text, or granted
    has_a_gap: bool = False  # one of those is asserted by a proof, and no step checks it
    correction: Correction | None = None  # of a suspect step
    is_ignored: bool = False  # its verdict is one that the run ignores

    @property
    def cites(self) -> tuple[str, ...]:
        """The theorems of the library that its proof uses."""
        used = () if self.judgement is None else self.judgement.relies_on
        return tuple(id for id in used if id not in self.uses)

    def fails(self, strict: bool = False) -> bool:
        """Whether it makes the exit status 1."""
        counts = self.verdict.is_flag or (strict and self.verdict.is_open)
        is_silenced = bool(self.accepted) or self.is_ignored
        return (counts and not is_silenced) or (strict and self.is_needlessly_accepted)


class Results(NoBoolean, Displayed, list[Result]):
    pass


def exact_text(term: Term) -> str:
    """In the plain syntax, with a long run of zeros as a power of ten."""
    if term.op is not Op.NUMBER:
        return str(term)
    for places in (_zeros(term.value.p), -_ten_power(term.value.q)):
        if abs(places) > 9:
            rest = (
                term.value / fmpz(10) ** places if places > 0 else term.value * fmpz(10) ** -places
            )
            return f"10**({places})" if rest == 1 else f"{rest}*10**({places})"
    return str(term)


def _zeros(n: fmpz) -> int:
    text = str(n)
    return len(text) - len(text.rstrip("0")) if n else 0


def _ten_power(denominator: fmpz) -> int:
    """The places of a decimal fraction that is mostly zeros, or 0."""
    zeros = _zeros(denominator)
    rest = denominator // fmpz(10) ** zeros
    return next((zeros + k for k in range(9) if fmpz(10) ** k % rest == 0), 0)


def witness_of(found: evidence.Witness | evidence.Model) -> WitnessText:
    if isinstance(found, evidence.Model):
        witness = WitnessText(model_texts(found))
    elif any(x.is_typed or value.is_typed for x, value in found.point):
        witness = WitnessText(instance_texts(found.point))
    else:
        return WitnessText({x.label: exact_text(value) for x, value in found.point})
    witness.is_plain = False
    return witness


def witness_text(witness: dict[str, str]) -> str:
    values = [f"{x} = {value}" for x, value in witness.items() if x != WEIGHTS.label]
    if WEIGHTS.label in witness:
        values.append(f"on outcomes with the probabilities {witness[WEIGHTS.label]}")
    return ", ".join(values)


def witness_message(
    verdict: Verdict,
    witness: dict[str, str],
    working: Working | None,
    spelt: Callable[[Term], str] = str,
) -> str:
    where = f" at {witness_text(witness)}" if len(witness) else ""
    if verdict is Verdict.UNDEFINED:
        if working is None or working.missing is None:
            return f"has no value{where}"
        why = f": {working.reason}" if working.reason else ""
        return f"{spelt(working.missing)} has no value{where}{why}"
    if working is None or working.relation is None or not (working.sides or working.matrix):
        return f"fails{where}" if where else "it is false"
    said = f"the matrix is {working.matrix}"
    if working.matrix is None and working.sides is not None:
        said = "the left side is {} and the right side is {}".format(*working.sides)
    return f"fails{where}: in {spelt(working.relation)} {said}"
