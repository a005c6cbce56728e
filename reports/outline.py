"""What a report says, in the order that it says it, apart from any format."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from numerics.terms.abbreviations import is_standard
from numerics.terms.plain_text import is_chain
from numerics.terms.sorts import LEARNING, NUMBERS, Type
from numerics.terms.tree import RELATIONS, Op, Term, bound_name, call, eq, flatten, name, subterms
from reports.advice import comments_for
from reports.notation import harmless, typed_names, typeset_claim
from reports.overview import COLUMNS, columns_of, overview, theorem_of
from reports.result_text import ResultText
from reports.typesetting.quotations import pieces_of
from theory.claims.claim import Claim
from theory.kernel.evidence import Model
from theory.kernel.grounding.points import WEIGHTS
from theory.kernel.verdicts import Verdict
from theory.papers.model import REPAIRED, Paper, Remark
from theory.plain.parser import read_expression
from theory.running.results import Result

_MOST_ROWS = 80
_AROUND = 60  # characters of a source line, on each side of its step


@dataclass(frozen=True)
class ReportedStep:
    result: Result
    claim: Claim | None  # None if it could not be read, or cannot be typeset
    conventions: Sequence[Term] = ()

    @property
    def given(self) -> list[Term]:
        """The hypotheses, with 0 < x and x < 1 joined as 0 < x < 1."""
        joined: list[Term] = []
        if self.claim:
            for hypothesis in self.claim.given:
                links = [*flatten(Op.AND, joined[-1]), hypothesis] if joined else []
                if links and is_chain(call(Op.AND, *links)) and _one_way(links):
                    joined[-1] = call(Op.AND, *links)
                else:
                    joined.append(hypothesis)
        return joined

    def _is_minor(self, hypothesis: Term) -> bool:
        return _is_range(hypothesis) or hypothesis in self.conventions

    @property
    def ranges(self) -> list[Term]:
        """The paper's conventions, and the hypotheses that only compare names and numbers."""
        return [hypothesis for hypothesis in self.given if self._is_minor(hypothesis)]

    @property
    def suppositions(self) -> list[Term]:
        return [hypothesis for hypothesis in self.given if not self._is_minor(hypothesis)]

    @property
    def integers(self) -> list[Term]:
        """But for the dimensions, which the types show."""
        if self.claim is None:
            return []
        sizes = {size.label for size in self.claim.logic.dimensions}
        return [name(label) for label in self.claim.integers if label not in sizes]

    @property
    def witness(self) -> list[Term]:
        if self.model is not None:
            return [eq(x, value) for x, value in self.model.values if x.sort in NUMBERS]
        witness = self.result.witness
        values = witness.items() if witness is not None and witness.is_plain else ()
        return [eq(name(label), read_expression(value)) for label, value in values]

    @property
    def typed(self) -> list[str]:
        """The pieces of its relation as its author typed it, if they are safe to typeset."""
        text = self.result.notes.step.text if self.result.notes else ""
        return pieces_of(safe) if (safe := harmless(text)) else []

    @cached_property
    def told(self) -> ResultText:
        return ResultText(self.result)

    @property
    def number(self) -> str:
        return self.result.notes.step.equation_number if self.result.notes else ""

    @property
    def part(self) -> str:
        """A section's number must not run into that of a finding."""
        step = self.result.notes and self.result.notes.step
        is_a_section = step and step.section_number and not step.theorem
        return f"{'Section ' if is_a_section else ''}{theorem_of(self.result)}"

    @property
    def source(self) -> list[tuple[int, str]]:
        """The part of each line that holds the step, with the line's number."""
        excerpt = self.result.notes.step.excerpt if self.result.notes else None
        return [
            (number, line[max(0, first - _AROUND) : last + _AROUND].strip())
            for number, line, first, last in (excerpt.lines if excerpt else ())
        ]

    @property
    def comments(self) -> list[str]:
        return comments_for(self.result.notes) if self.result.notes else []

    @property
    def model(self) -> Model | None:
        evidence = self.result.judgement.evidence if self.result.judgement else None
        return evidence if isinstance(evidence, Model) else None

    @property
    def objects(self) -> list[tuple[Term, Type]]:
        """The names that belong to a learning problem."""
        sorts = self.claim.sorts.items() if self.claim else ()
        return [(name(label), sort) for label, sort in sorts if sort in LEARNING]

    @property
    def types(self) -> list[tuple[list[str], Type]]:
        return typed_names(self.claim) if self.claim else []

    @property
    def instance(self) -> list[tuple[str, str]]:
        """A witness that holds arrays or functions, as it is told."""
        witness = self.result.witness
        if witness is None or witness.is_plain or self.model is not None:
            return []
        return [(x, text) for x, text in self.told.instance.items() if x != WEIGHTS.label]

    @property
    def weights(self) -> str | None:
        return self.told.instance.get(WEIGHTS.label)


def _with_short_places(result: Result, *, has_one_file: bool) -> Result:
    """The folders are the author's own business, and the only file goes without saying."""
    if result.file is None or result.notes is None:
        return result
    file = Path(result.file).name

    def short(place: str) -> str:
        return place.replace(f"{file}:", "line ") if has_one_file else place

    assumes = (
        assumption._replace(origin=short(Path(assumption.origin).name))
        if assumption.is_read
        else assumption
        for assumption in result.assumes
    )
    step = replace(result.notes.step, theorem=short(result.notes.step.theorem))
    message = result.message.replace(f"{result.file}:", f"{file}:")
    notes = replace(result.notes, step=step)
    return replace(result, file=file, message=message, assumes=tuple(assumes), notes=notes)


def _is_range(hypothesis: Term) -> bool:
    plain = (Op.NAME, Op.NUMBER, Op.NEG, Op.AND, *RELATIONS)
    return all(part.op in plain for part in subterms(hypothesis))


def _one_way(links: Sequence[Term]) -> bool:
    ops = {link.op for link in links}
    shared = links[-1].args[0].op is not Op.NUMBER
    return shared and ops <= RELATIONS and (ops <= {Op.LT, Op.LE} or ops <= {Op.GT, Op.GE})


@dataclass(frozen=True)
class Finding:
    step: ReportedStep
    remark: Remark | None
    definitions: list[Term]  # those that no earlier finding has shown
    repairs: list[tuple[ReportedStep, list[Term]]]  # each with the hypotheses that it changes
    dependants: list[str]
    number: int | None  # None if it only shows one part of the error before it
    undermines: bool  # a main result rests on it

    @property
    def repaired(self) -> bool:
        return any(repair.result.verdict is Verdict.PROVED for repair, _ in self.repairs)


@dataclass(frozen=True)
class MainResult:
    text: str
    stated: Result | None
    repaired: Result | None


def _is_general(named: Term) -> bool:
    return all(arg.op is Op.NAME for arg in named.args[1:])


def definitions(steps: Iterable[ReportedStep]) -> list[Term]:
    """Each named quantity, after those that its definition needs."""
    found: dict[str, Term] = {}

    def visit(term: Term) -> None:
        if term.op is Op.FUNCTION:
            visit(term(bound_name(term)))
        elif is_standard(term):
            for arg in term.args[1:]:
                visit(arg)
        elif (
            term.op is not Op.NAMED or term.value not in found or not _is_general(found[term.value])
        ):
            for arg in term.args:
                visit(arg)
            if term.op is Op.NAMED and (term.value not in found or _is_general(term)):
                found[term.value] = term

    for claim in (step.claim for step in steps if step.claim):
        for term in (*claim.given, claim.show):
            visit(term)
    return list(found.values())


class ReportOutline:
    def __init__(self, paper: Paper, results: Sequence[Result], repair: Paper | None) -> None:
        self.paper, self.has_one_file = paper, len({result.file for result in results}) == 1
        results = [_with_short_places(result, has_one_file=self.has_one_file) for result in results]
        self.steps = [
            ReportedStep(result, typeset_claim(result), paper.conventions) for result in results
        ]
        self.results = {result.id: result for result in results}
        rank = {id: i for i, id in enumerate(paper.remarks)}
        self.findings: list[Finding] = []
        for step in sorted(self.steps, key=lambda step: rank.get(step.result.id, len(rank))):
            if step.result.verdict.is_flag:
                self.findings.append(self._finding(step))
        self.errors = [finding for finding in self.findings if finding.number]
        self.open = [s for s in self.steps if s.result.verdict.is_open and s.result.notes is None]
        self.is_of_a_document = any(step.source for step in self.steps)
        self.rows = overview(results, _MOST_ROWS)
        self.columns = columns_of(self.rows)
        self.total = {x: sum(row.counts[x] for row in self.rows) for x in COLUMNS}
        self.unproved = self.total["tested"] + self.total["open"]
        counts = Counter(result.verdict for result in results)
        self.counts = [(verdict, counts[verdict]) for verdict in Verdict if counts[verdict]]
        self.proved, self.cited = counts[Verdict.PROVED], counts[Verdict.CITED]
        self.trusting_z3 = sum("z3" in r.trusts and r.verdict is Verdict.PROVED for r in results)
        self.structured = any(step.claim and step.claim.logic.is_structured for step in self.steps)
        wordings = {**paper.main_results, **(repair.main_results if repair else {})}
        self.main_results = [
            MainResult(
                text,
                self.results[id] if id in paper.main_results else None,
                self.in_repair(id) if repair and id in repair else None,
            )
            for id, text in wordings.items()
        ]
        self.definitions = definitions(s for s in self.steps if s.result.notes is None)

    @cached_property
    def names(self) -> dict[str, str]:
        """By their ids, what the steps that are known by their lines alone are called."""
        by_line = (r for r in self.results.values() if r.notes and r.id.startswith(f"{r.file}:"))
        return {r.id: f"line {r.id.rpartition(':')[2]}" for r in by_line if self.has_one_file}

    def in_repair(self, id: str) -> Result:
        return self.results[REPAIRED + id if REPAIRED + id in self.results else id]

    @property
    def proofs(self) -> dict[str, ReportedStep]:
        """By their ids, in the characters that can name a command of TeX."""
        proved = [step for step in self.steps if step.result.proof is not None]
        keys = [re.sub(r"[^A-Za-z0-9:./_-]", "-", step.result.id) for step in proved]
        counts = Counter(keys)
        return {key: step for key, step in zip(keys, proved, strict=True) if counts[key] == 1}

    @property
    def sections(self) -> list[tuple[str, list[ReportedStep]]]:
        def heading(step: ReportedStep) -> str:
            return self.paper.headings.get(step.result.id, "")

        sections: list[tuple[str, list[ReportedStep]]] = []
        for title, steps in groupby(self.steps, heading):
            if title or not sections:
                sections.append((title, []))
            sections[-1][1].extend(steps)
        return sections

    def _finding(self, step: ReportedStep) -> Finding:
        id = step.result.id
        repairs = [s for s in self.steps if s.claim and id in s.claim.repairs]
        shown = [definition for earlier in self.findings for definition in earlier.definitions]
        remark, errors = self.paper.remarks.get(id), [f for f in self.findings if f.number]
        is_part = remark is not None and any(f.step.result.id == remark.part_of for f in errors)
        dependants = [s.result.id for s in self.steps if id in s.result.rests_on]
        return Finding(
            step,
            remark,
            [named for named in definitions([step]) if named not in shown and _is_general(named)],
            [(repair, [h for h in repair.ranges if h not in step.ranges]) for repair in repairs],
            dependants,
            None if is_part else len(errors) + 1,
            not self.paper.main_results.keys().isdisjoint(dependants),
        )
