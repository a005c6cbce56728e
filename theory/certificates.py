"""Certificates as JSON, format 1: each claim, its verdict and its evidence.

Terms are written once, in a table, as [operation, [earlier rows], value, spelling].
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flint import fmpq

from numerics.errors import InputError
from numerics.sorts import named_sort
from numerics.terms import POWERS, Op, Term, subterms
from theory.claims import Claim, Unread
from theory.kernel.evidence import (
    Apply,
    Assignment,
    Have,
    Instance,
    Model,
    Obtain,
    Proof,
    Step,
    Use,
    Witness,
)
from theory.kernel.verdicts import Verdict
from theory.readers.shapes import well_shaped
from theory.readers.text_files import read_text, write_whole
from theory.witnesses import model_texts, read_model

if TYPE_CHECKING:
    from theory.results import Result

FORMAT = 1
LARGEST_FILE = 200 << 20
_OPENING = b'{"certificates":"lemmata",'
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
            value = str(term.value) if term.op is Op.NUMBER else term.value
            row = [term.op, [self.term(arg) for arg in term.args], value, term.hint]
            if self._numbers.setdefault(key := json.dumps(row), len(self.rows)) == len(self.rows):
                self.rows.append(row)
            self._seen[id(term)] = term, self._numbers[key]
        return self._seen[id(term)][1]

    def pairs(self, assignment: Assignment) -> list[list[int]]:
        return [[self.term(x), self.term(value)] for x, value in assignment]

    def step(self, step: Step) -> dict[str, Any]:
        if isinstance(step, Apply):
            return {"apply": [[i.rule, *map(self.term, i.args)] for i in step.instances]}
        if isinstance(step, Use):
            return {"use": step.claim, "at": self.pairs(step.substitution)}
        if isinstance(step, Obtain):
            return {"obtain": self.term(step.existence), "name": self.term(step.name)}
        generic = {} if step.generic is None else {"name": self.term(step.generic)}
        return {"have": self.term(step.formula), **generic, "proof": self.evidence(step.proof)}

    def evidence(self, evidence: Evidence | None) -> dict[str, Any] | None:
        if isinstance(evidence, Proof):
            about = list(map(self.term, evidence.about))
            return {
                "steps": list(map(self.step, evidence.steps)),
                "solver": evidence.solver,
                "about": about,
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
            "sorts": claim.sorts,
            "given": list(map(writer.term, claim.logic.given)),
            "show": writer.term(claim.logic.show),
            "uses": claim.uses,
            "cited": claim.cited,
            "verdict": result.verdict,
            "trusts": result.trusts,
            "evidence": writer.evidence(judgement.evidence if judgement else None),
            "consistency": writer.evidence(judgement.consistency if judgement else None),
        }

    lists = [
        [
            entry(r, r.claim)
            if isinstance(r.claim, Claim) and (r.notes is None or r.judgement is not None)
            else {"id": r.id, "verdict": r.verdict, "statement": r.statement}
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
        for op, args, value, hint in rows:
            parts = tuple(map(self.term, args))
            self.terms.append(well_shaped(Op(op), parts, _value(Op(op), value), hint))

    def term(self, row: Any) -> Term:
        if type(row) is not int or not 0 <= row < len(self.terms):
            raise ValueError(f"there is no earlier term {row!r}")
        return self.terms[row]

    def pairs(self, rows: Any) -> Assignment:
        return tuple((self.term(x), self.term(value)) for x, value in rows)

    def step(self, step: Any) -> Step:
        if "apply" in step:
            return Apply(
                tuple(
                    Instance(str(rule), tuple(map(self.term, args)))
                    for rule, *args in step["apply"]
                )
            )
        if "use" in step:
            return Use(str(step["use"]), self.pairs(step["at"]))
        if "obtain" in step:
            return Obtain(self.term(step["obtain"]), self.term(step["name"]))
        generic = self.term(step["name"]) if "name" in step else None
        return Have(self.term(step["have"]), self.proof(step["proof"]), generic)

    def proof(self, proof: Any) -> Proof:
        solver = None if proof["solver"] is None else str(proof["solver"])
        return Proof(
            tuple(map(self.step, proof["steps"])), solver, tuple(map(self.term, proof["about"]))
        )

    def point(self, point: Any) -> Witness | Model | None:
        if point is None:
            return None
        if "model" in point:
            return read_model(list(map(self.term, point["names"])), point["model"])
        return Witness(self.pairs(point["point"]), self.proof(point["proof"]))

    def certificate(self, entry: Any) -> Certificate | Unread:
        verdict = Verdict(entry["verdict"])
        if "show" not in entry and not verdict.is_decisive:
            return Unread(str(entry["id"]), str(entry["statement"]), verdict.value)
        show, given = self.term(entry["show"]), list(map(self.term, entry["given"]))
        claim = Claim(
            entry["id"],
            show,
            given,
            uses=list(map(str, entry["uses"])),
            sorts=entry["sorts"],
            cited=str(entry["cited"]),
        )
        if not _says(claim, entry["statement"]):
            raise ValueError(f"the statement of {claim.id} is not what its terms say")
        evidence = entry["evidence"]
        found = (
            self.proof(evidence)
            if evidence is not None and "steps" in evidence
            else self.point(evidence)
        )
        return Certificate(
            claim,
            verdict,
            tuple(map(str, entry["trusts"])),
            found,
            self.point(entry["consistency"]),
        )


def _says(claim: Claim, statement: str) -> bool:
    """Both kinds of power print alike, so each must be the kind that a reader would build."""
    parts = subterms(claim.show, *claim.given, inside_functions=True)
    powers = (term for term in parts if term.op in POWERS)
    return claim.statement == statement and all(t.args[0] ** t.args[1] == t for t in powers)


def _value(op: Op, value: Any) -> Any:
    if op is Op.NUMBER:
        return fmpq(str(value))
    if op in (Op.NAME, Op.BOUND):
        label, sort = value
        return label, named_sort(sort)
    return named_sort(value) if op is Op.FUNCTION else value


def read_certificates(path: Path) -> list[list[Certificate | Unread]]:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    text = read_text(path, LARGEST_FILE)
    try:
        document = json.loads(text)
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
