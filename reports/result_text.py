"""A result's texts for a reader. Those of a step that was read from LaTeX are in its notation."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from numerics.terms.sorts import dimensions_in
from numerics.terms.tree import Op, Sort, Term, free_names, subterms
from reports.mathematics import Typesetter
from reports.notation import declared_names, reading_of, spellings_of
from reports.typesetting.typed import declaration
from reports.typesetting.values import told_value
from theory.claims.claim import Claim
from theory.claims.wording import abridged
from theory.documents.model import Alternative, text
from theory.documents.syntax.labels import label_as_typed
from theory.kernel.grounding.points import WEIGHTS
from theory.running.results import FREE_VALUES, Assumption, Result, witness_message, witness_text

_MOST_UNTIED = 6
_COINED = re.compile(r"(in|range)\(")  # for a set or a range, which another quantity shows
_SAID_OF_NAMES = re.compile(r"(.*?)( (?:is (?:an?|the)|are) [a-z ]+)")
# From what is typeset to what an author would type.
_AS_TYPED = (
    (r"\\(?:left|right)(?![a-z.])|(?<=[\w}])\\, (?=\\[A-Za-z]|[(|])", ""),
    (r"(?<=\d)\\, (?=[A-Za-z])", ""),
    (r"\\text\{([^{}]*)\}", r"\1"),
    (r"\\[,;] ?|(?<!\\)\\ |\\quad", " "),
    (r" +", " "),
    (r"([_^])\{(\w)\}(?![A-Za-z0-9])", r"\1\2"),
)


def as_typed(latex: str) -> str:
    for pattern, new in _AS_TYPED:
        latex = re.sub(pattern, new, latex)
    return latex.strip()


class ResultText:
    def __init__(self, result: Result) -> None:
        self._result, self._notes = result, result.notes
        self._echo = reading_of(result)

    @cached_property
    def _typesetter(self) -> Typesetter:
        return Typesetter(spellings_of([self._result]))

    def formula(self, term: Term) -> str:
        return str(term) if self._echo is None else as_typed(self._typesetter.latex(term))

    @property
    def statement(self) -> str:
        """With its hypotheses."""
        if self._echo is not None:
            return f"{self.show}, given {'; '.join(self.setting)}" if self.setting else self.show
        if self._notes is None and isinstance(claim := self._result.claim, Claim):
            return claim.abbreviated
        return self._result.statement

    @property
    def show(self) -> str:
        return self.statement if self._echo is None else self.formula(self._echo.show)

    @property
    def setting(self) -> list[str]:
        """The types and hypotheses of its reading, but for what gives it a value."""
        given = self._echo.stated if self._echo else ()
        return [*self.types, *dict.fromkeys(map(self.formula, given))]

    @property
    def types(self) -> list[str]:
        names = declared_names(self._echo) if self._echo else ()
        return [as_typed(declaration(self._typesetter, *declared)) for declared in names]

    @property
    def alternatives(self) -> list[tuple[str, list[str | Term]]]:
        """The verdict on each reading, with the parts in which it differs from another."""
        readings = self._notes.alternatives if self._notes else ()
        shared = [set(map(self.formula, reading.echo.given)) for reading in readings]
        is_one_show = len({self.formula(reading.echo.show) for reading in readings}) == 1

        def parts(reading: Alternative) -> list[str | Term]:
            if reading.regime:
                return [reading.echo.show, reading.regime]
            if not is_one_show:
                return [reading.echo.show]
            apart = [
                t
                for t in reading.echo.stated
                if not all(self.formula(t) in other for other in shared)
            ]
            return [reading.echo.show, *apart]

        return [(reading.verdict, parts(reading)) for reading in readings]

    def messages(self, *, in_full: bool = False) -> list[str]:
        """In full, an instance also has the names that are only in the facts of the text."""
        result, notes = self._result, self._notes
        if not result.message:
            return []
        if self._echo is None:
            return [result.message]
        if notes is not None and notes.alternatives:
            return [
                f"{verdict} if read as: {', '.join(self._joined([part]) for part in parts)}"
                for verdict, parts in self.alternatives
            ]
        if result.verdict == "suspect" and notes is not None and notes.suspicion is not None:
            instance = self._spelt(notes.suspicion.instance if in_full else self.instance)
            sides = "there the left side is {} and the right side is {}"
            return [
                notes.suspicion.evidence,
                *([f"as written it fails at {witness_text(instance)}"] if instance else []),
                *([sides.format(*notes.suspicion.sides)] if notes.suspicion.sides else []),
            ]
        if self.untied and result.message.startswith(FREE_VALUES):
            return [FREE_VALUES + ", ".join(self.untied)]
        if result.witness is not None:
            plain = witness_message(result.verdict, result.witness, result.working)
            typeset = witness_message(
                result.verdict, self._spelt(result.witness), result.working, self.formula
            )
            return [result.message.replace("`", "").replace(plain.replace("`", ""), typeset)]
        before, near, point = result.message.partition(" the tightest is near ")
        point, stop, after = point.partition(";")
        return [before + near + label_as_typed(point.replace("`", "")) + stop + after]

    @property
    def untied(self) -> list[str]:
        labels = [x for x in (self._notes.untied if self._notes else ()) if not _COINED.match(x)]
        return abridged([self._name(label) for label in labels], _MOST_UNTIED)

    @property
    def instance(self) -> dict[str, str]:
        """The witness by its labels. Of a suspect's, only what the step's own sides need."""
        witness = {} if self._result.witness is None else dict(self._result.witness)
        if self._echo is None or self._result.verdict != "suspect":
            return witness
        parts = list(subterms(self._echo.show, inside_functions=True))
        names = [*free_names(self._echo.show), *(t for t in parts if t.op is Op.NAMED)]
        needed = {x.label if x.op is Op.NAME else x.value for x in names}
        needed |= {size for x in names for size in dimensions_in(x.sort)}
        is_random = any(t.op is Op.FUNCTION and t.value is Sort.OUTCOME for t in parts)
        return {
            x: value
            for x, value in witness.items()
            if x in needed or (is_random and x == WEIGHTS.label)
        }

    def _spelt(self, witness: Mapping[str, str]) -> dict[str, str]:
        return {
            x if x == WEIGHTS.label else self._name(x): self._value(value)
            for x, value in witness.items()
        }

    def _value(self, plain: str) -> str:
        if not re.search(r"\*|[a-z]\(|->|pi", plain):
            return plain
        latex, words = told_value(self._typesetter, plain)
        if latex is None or words:
            return plain.replace("**", "^").replace("->", r"\mapsto")
        return as_typed(latex)

    def _name(self, label: str) -> str:
        return self._typesetter.notation.get(label) or label_as_typed(label)

    def _condition(self, plain: str) -> str:
        if self._echo is None:
            return plain
        said = _SAID_OF_NAMES.fullmatch(plain)
        return label_as_typed(said[1]) + said[2] if said else label_as_typed(plain)

    @property
    def conditions(self) -> list[str]:
        """Under which it is proved."""
        if self._notes is not None and self._notes.conditions:
            return list(map(self.formula, self._notes.conditions))
        return list(map(self._condition, self._result.holds_if))

    @property
    def proviso(self) -> str:
        return f"it is proved if {' and '.join(self.conditions)}" if self._result.holds_if else ""

    def outcome(self, *, in_full: bool = False) -> list[str]:
        accepted = f"accepted: {self._result.accepted}" if self._result.accepted else ""
        return list(filter(None, [*self.messages(in_full=in_full), self.proviso, accepted]))

    @property
    def assumptions(self) -> list[tuple[str | Term, str]]:
        """Each with its origin, and those of one origin side by side. Words may hold LaTeX."""
        granted = {text(term): term for term in self._notes.granted} if self._notes else {}

        def told(assumption: Assumption) -> str | Term:
            if assumption.fact in granted and not assumption.is_read:
                return granted[assumption.fact]
            is_latex = assumption.is_read or "\\" in assumption.fact
            return assumption.fact if is_latex else self._condition(assumption.fact)

        origins = [origin for _, origin in self._result.assumes]
        ordered = sorted(
            self._result.assumes, key=lambda assumption: origins.index(assumption.origin)
        )
        return [(told(assumption), assumption.origin) for assumption in ordered]

    @property
    def assumes(self) -> list[Assumption]:
        return [Assumption(as_typed(self._joined([x])), origin) for x, origin in self.assumptions]

    @property
    def proof(self) -> list[str]:
        lines = () if self._result.proof is None else self._result.proof
        return ["  " * line.depth + self._joined(line.parts) for line in lines]

    def _joined(self, parts: Iterable[str | Term]) -> str:
        return "".join(part if isinstance(part, str) else self.formula(part) for part in parts)
