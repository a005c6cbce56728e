"""Certificates as JSON, format 1: each claim, its verdict and its evidence.

Terms are written once, in a table, as [operation, [earlier rows], value, spelling].
A type is a word, ["array", rows, columns] or ["fn", [what it takes], what it gives].
Each stored name passes through `certificate_names`.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flint import fmpq

from numerics.terms.errors import InputError
from numerics.terms.sorts import Array, Fn, Tuple, Type
from numerics.terms.tree import Op, Sort, Term
from theory.claims.claim import Claim, Unread
from theory.claims.readers.text_files import read_text, write_whole
from theory.claims.witnesses import model_texts, read_model
from theory.kernel.evidence import (
    Apply,
    Assignment,
    Have,
    Instance,
    Model,
    Obtain,
    Proof,
    ProofStep,
    Reduction,
    Use,
    Witness,
)
from theory.kernel.grounding.points import WEIGHTS
from theory.kernel.verdicts import Verdict
from theory.plain.declarations import declarable
from theory.plain.printed import reads_back
from theory.plain.shapes import TYPE_VALUED, well_shaped
from theory.running import certificate_names as names

if TYPE_CHECKING:
    from theory.running.results import Result

FORMAT = 1
LARGEST_FILE = 200 << 20
_OPENING = b'{"certificates":"lemmata",'
_OF_A_TYPE = {Op.FUNCTION, *TYPE_VALUED}
Evidence = Proof | Witness | Model


@dataclass(frozen=True)
class Certificate:
    claim: Claim
    verdict: Verdict
    trusts: tuple[str, ...]
    evidence: Evidence | None
    consistency: Witness | Model | None


class _Writer:
    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._numbers: dict[str, int] = {}
        self._seen: dict[int, tuple[Term, int]] = {}  # by identity, since spellings must survive

    def term(self, term: Term) -> int:
        if id(term) not in self._seen:
            args = [self.term(arg) for arg in term.args]
            row = [names.OPERATORS.stored(term.op), args, _stored_value(term), term.hint]
            if self._numbers.setdefault(key := json.dumps(row), len(self.rows)) == len(self.rows):
                self.rows.append(row)
            self._seen[id(term)] = term, self._numbers[key]
        return self._seen[id(term)][1]

    def pairs(self, assignment: Assignment) -> list[list[int]]:
        return [[self.term(x), self.term(value)] for x, value in assignment]

    def step(self, step: ProofStep) -> dict[str, Any]:
        kind = names.STEPS.stored(type(step))
        if isinstance(step, Apply):
            return {
                kind: [
                    [names.RULES.stored(i.rule), *map(self.term, i.args)] for i in step.instances
                ]
            }
        if isinstance(step, Use):
            return {kind: step.claim, "at": self.pairs(step.substitution)}
        if isinstance(step, Obtain):
            return {kind: self.term(step.existence), "name": self.term(step.name)}
        generic = {} if step.generic is None else {"name": self.term(step.generic)}
        return {kind: self.term(step.formula), **generic, "proof": self.evidence(step.proof)}

    def reduction(self, reduction: Reduction | None) -> dict[str, Any]:
        if reduction is None:
            return {}
        return {
            "reduction": {
                "facts": list(map(self.term, reduction.facts)),
                "equations": list(map(self.term, reduction.equations)),
                "proof": self.evidence(reduction.proof),
            }
        }

    def evidence(self, evidence: Evidence | None) -> dict[str, Any] | None:
        if isinstance(evidence, Proof):
            about = list(map(self.term, evidence.about))
            return {
                "steps": list(map(self.step, evidence.steps)),
                "solver": evidence.solver and names.SOLVERS.stored(evidence.solver),
                "about": about,
                **self.reduction(evidence.reduction),
                **({} if evidence.restated is None else {"restated": self.term(evidence.restated)}),
            }
        if isinstance(evidence, Witness):
            return {"point": self.pairs(evidence.point), "proof": self.evidence(evidence.proof)}
        if isinstance(evidence, Model):
            return {
                "names": [self.term(x) for x, _ in evidence.values],
                "model": model_texts(evidence),
            }
        return None


def certificates_json(targets: Sequence[Sequence[Result]]) -> str:
    """One list of claims for each target, whose ids are its own."""
    writer = _Writer()

    def entry(result: Result, claim: Claim) -> dict[str, Any]:
        judgement = result.judgement
        return {
            "id": claim.id,
            "statement": claim.statement,
            "sorts": {x: _stored_type(sort) for x, sort in claim.sorts.items()},
            "given": list(map(writer.term, claim.logic.given)),
            "show": writer.term(claim.logic.show),
            "uses": claim.uses,
            "cited": claim.cited,
            "verdict": names.VERDICTS.stored(result.verdict),
            "trusts": result.trusts,
            "evidence": writer.evidence(judgement.evidence if judgement else None),
            "consistency": writer.evidence(judgement.consistency if judgement else None),
        }

    lists = [
        [
            entry(r, r.claim)
            if isinstance(r.claim, Claim) and (r.notes is None or r.judgement is not None)
            else {"id": r.id, "verdict": names.VERDICTS.stored(r.verdict), "statement": r.statement}
            for r in results
        ]
        for results in targets
    ]
    return (
        json.dumps(
            {"certificates": "lemmata", "format": FORMAT, "targets": lists, "terms": writer.rows},
            separators=(",", ":"),
        )
        + "\n"
    )


def refuse_to_replace(path: Path) -> None:
    if not path.resolve().parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_OPENING)) in (_OPENING, b""):
                return
    if path.exists():
        raise InputError(f"{path} is not a file of certificates, so it is not replaced")


def write_certificates(path: Path, targets: Sequence[Sequence[Result]]) -> None:
    refuse_to_replace(path)
    write_whole(path.resolve(), certificates_json(targets).encode())


class _Reader:
    def __init__(self, rows: list[Any]) -> None:
        self.terms: list[Term] = []
        for operator, args, value, hint in rows:
            op, parts = names.OPERATORS.meant(operator), tuple(map(self._part, args))
            self.terms.append(well_shaped(op, parts, _value(op, value), hint))

    def _part(self, row: Any) -> Term:
        if type(row) is not int or not 0 <= row < len(self.terms):
            raise ValueError(f"there is no earlier term {row!r}")
        return self.terms[row]

    def term(self, row: Any) -> Term:
        term = self._part(row)
        if term.loose or isinstance(term.sort, Tuple):
            raise ValueError(f"term {row} has no meaning outside a function")
        return term

    def formula(self, row: Any) -> Term:
        if (term := self.term(row)).sort is not Sort.TRUTH:
            raise ValueError(f"term {row} stands where a statement is needed")
        return term

    def pairs(self, rows: Any) -> Assignment:
        return tuple((self.term(x), self.term(value)) for x, value in rows)

    def step(self, step: Any) -> ProofStep:
        words = [word for word in step if word in names.STEPS.meanings]
        if len(words) != 1:
            raise ValueError(f"a step must be one of {', '.join(names.STEPS.meanings)}")
        kind, subject = names.STEPS.meant(words[0]), step[words[0]]
        if kind is Apply:
            # The kernel rejects an unknown rule or solver, which costs only this claim.
            return Apply(
                tuple(
                    Instance(
                        names.RULES.meanings.get(_text(rule), rule), tuple(map(self.term, args))
                    )
                    for rule, *args in subject
                )
            )
        if kind is Use:
            return Use(_text(subject), self.pairs(step["at"]))
        if kind is Obtain:
            return Obtain(self.formula(subject), self.term(step["name"]))
        generic = self.term(step["name"]) if "name" in step else None
        return Have(self.formula(subject), self.proof(step["proof"]), generic)

    def proof(self, proof: Any) -> Proof:
        stored = proof["solver"]
        solver = None if stored is None else names.SOLVERS.meanings.get(_text(stored), stored)
        steps, about = tuple(map(self.step, proof["steps"])), tuple(map(self.term, proof["about"]))
        restated = self.formula(proof["restated"]) if "restated" in proof else None
        return Proof(steps, solver, about, self.reduction(proof.get("reduction")), restated)

    def reduction(self, stored: Any) -> Reduction | None:
        if stored is None:
            return None
        facts, equations = (tuple(map(self.formula, stored[key])) for key in ("facts", "equations"))
        return Reduction(facts, equations, self.proof(stored["proof"]))

    def point(self, point: Any) -> Witness | Model | None:
        if point is None:
            return None
        if "model" in point:
            return read_model(list(map(self.term, point["names"])), point["model"])
        values = tuple((self.term(x), self._value_of(self.term(x), v)) for x, v in point["point"])
        return Witness(values, self.proof(point["proof"]))

    def _value_of(self, x: Term, row: Any) -> Term:
        """Only the outcomes' weights are a tuple."""
        return self._part(row) if x == WEIGHTS and not self._part(row).loose else self.term(row)

    def certificate(self, entry: Any) -> Certificate | Unread:
        verdict = names.VERDICTS.meant(entry["verdict"])
        if "show" not in entry and not verdict.is_decisive:
            return Unread(_text(entry["id"]), _text(entry["statement"]), verdict.value)
        show, given = self.term(entry["show"]), list(map(self.term, entry["given"]))
        claim = Claim(
            entry["id"],
            show,
            given,
            uses=_texts(entry["uses"]),
            sorts={x: _type(sort) for x, sort in dict(entry["sorts"]).items()},
            cited=_text(entry["cited"]),
        )
        if not reads_back(_text(entry["statement"]), claim.sorts, claim.logic):
            raise ValueError(f"the statement of {claim.id!r} is not what its terms say")
        evidence = entry["evidence"]
        found = (
            self.proof(evidence)
            if evidence is not None and "steps" in evidence
            else self.point(evidence)
        )
        return Certificate(
            claim,
            verdict,
            _texts(entry["trusts"]),
            found,
            self.point(entry["consistency"]),
        )


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{value!r:.80} stands where a string is needed")
    return value


def _texts(values: Any) -> tuple[str, ...]:
    if not isinstance(values, list):
        raise ValueError(f"{values!r:.80} stands where a list is needed")
    return tuple(map(_text, values))


def _stored_type(sort: Type) -> Any:
    if isinstance(sort, Array):
        return [names.COMPOUNDS.stored(Array), sort.rows, sort.columns]
    if isinstance(sort, Fn):
        takes = list(map(_stored_type, sort.takes))
        return [names.COMPOUNDS.stored(Fn), takes, _stored_type(sort.gives)]
    return names.SORTS.stored(sort)


def _type(stored: Any) -> Type:
    return declarable(_any_type(stored))


def _any_type(stored: Any) -> Type:
    if not isinstance(stored, list):
        return names.SORTS.meant(stored)
    kind, first, second = stored
    if names.COMPOUNDS.meant(kind) is Array:
        return Array(first, second)
    return Fn(tuple(map(_any_type, first)), _any_type(second))


def _stored_value(term: Term) -> Any:
    if term.op is Op.NUMBER:
        return str(term.value)
    if term.op in (Op.NAME, Op.BOUND):
        return term.value[0], _stored_type(term.sort)
    if term.op is Op.SYMBOL:
        return names.SYMBOLS.stored(term.value)
    return _stored_type(term.value) if term.op in _OF_A_TYPE else term.value


def _value(op: Op, value: Any) -> Any:
    if op is Op.NUMBER:
        return fmpq(str(value))
    if op in (Op.NAME, Op.BOUND):
        label, sort = value
        return label, _type(sort)
    if op is Op.SYMBOL:
        return names.SYMBOLS.meant(value)
    return _type(value) if op in _OF_A_TYPE else value


def _with_distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two statements in one entry, a person would read the first and JSON keep the last."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r} appears twice")
        found[key] = value
    return found


def read_certificates(path: Path) -> list[list[Certificate | Unread]]:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    text = read_text(path, LARGEST_FILE)
    try:
        document = json.loads(text, object_pairs_hook=_with_distinct_keys)
        if document["format"] != FORMAT:
            raise InputError(
                f"it has format {document['format']!r}, and this version reads {FORMAT}"
            )
        reader = _Reader(document["terms"])
        return [[reader.certificate(entry) for entry in target] for target in document["targets"]]
    except KeyError as error:
        raise InputError(f"{path} is not a file of certificates: it lacks {error}") from None
    except (ValueError, TypeError, ZeroDivisionError, RecursionError) as error:
        raise InputError(f"{path} is not a file of certificates: {error}") from None
