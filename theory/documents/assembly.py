"""The steps of all the segments, each with its id, its position and its place in the graph."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from theory.claims.reach import reached
from theory.documents.interruption import may_be_interrupted
from theory.documents.model import Excerpt, Origin, Step
from theory.documents.places import Places
from theory.documents.slips.placing import correction_in
from theory.documents.steps import Findings, Unplaced
from theory.documents.syntax.tokens import Token, Tokens, Unreadable
from theory.documents.transcript import Transcript
from theory.kernel.verdicts import Verdict


def assembled(transcript: Transcript, segments: Sequence[Findings]) -> list[Step]:
    return _Assembly(transcript, segments).steps()


class _Assembly:
    def __init__(self, transcript: Transcript, segments: Sequence[Findings]) -> None:
        found = (own for segment in segments for own in segment.steps)
        self.found = sorted(found, key=lambda own: own.is_inline)  # displays take ids first
        self.lost_inputs = set(transcript.lost_inputs)
        self.faults = [*transcript.faults, *transcript.lost_inputs]
        self.faults += (fault for segment in segments for fault in segment.faults)
        self.bracketed = [sign for segment in segments for sign in segment.bracketed]
        holders = {label: own for segment in segments for label, own in segment.holders.items()}
        self.places = Places(transcript, holders)
        self.labelled = defaultdict[str, list[Unplaced]](list)
        for own in self.found:
            for label in own.labels:
                self.labelled[label].append(own)
        names = [own.name or _name_of(own.sign) for own in self.found]
        self._new_ids = _distinct([*names, *map(_name_of, (*self.faults, *self.bracketed))])
        self.ids = {own.serial: next(self._new_ids) for own in self.found}

    def steps(self) -> list[Step]:
        steps = _with_blueprint(list(map(self._step, self.found)), self._blueprint_edges())
        steps = [steps[i] for i in sorted(range(len(steps)), key=lambda i: self.found[i].passage)]
        for fault in self.faults:
            step = Step(next(self._new_ids), "", verdict=Verdict.UNREAD, reason=fault.text)
            steps.append(_at(step, fault, is_lost_input=fault in self.lost_inputs))
        for sign in self.bracketed:
            reason = "its relations are all in brackets, so it states nothing"
            step = Step(next(self._new_ids), sign.text, verdict=Verdict.SKIPPED, reason=reason)
            steps.append(_at(step, sign))
        return steps

    def _step(self, own: Unplaced) -> Step:
        may_be_interrupted()
        ids, places = self.ids, self.places
        origins = (
            Origin(x.origin.line, tuple(ids[k] for k in x.claims), x.is_unchecked)
            for x in own.sources
        )
        step = _at(
            own.step,
            own.sign,
            own.tokens,
            id=ids[own.serial],
            uses=tuple(ids[k] for k in own.used),
            refers_to=self._referred(own),
            caveat=("" if own.lender is None else ids[own.lender]) + own.step.caveat,
            origins=tuple(origins),
            display=own.opening.place,
            theorem=places.theorem(own.site),
            section_number=places.section_number(own.site),
            equation_number=places.equation_number(own.site, own.sign, *own.tokens[-1:]),
        )
        if own.misbinding is not None:
            flaw, side, edit = own.misbinding
            correction = None if edit is None else correction_in(side, edit, own.tokens)
            correction = correction and replace(correction, is_whole=False)
            step = replace(step, flaw=flaw, correction=correction)
        return step if own.stop is None else step.unread(Unreadable(*own.stop))

    def _blueprint_edges(self) -> Iterator[tuple[int, list[str]]]:
        for i, own in enumerate(self.found):
            if own.blueprint:
                targets = (x for label in own.blueprint for x in self.labelled.get(label, ()))
                yield i, self._ids_of(targets, own)

    def _referred(self, own: Unplaced) -> tuple[str, ...]:
        """For each label, the step that bears it or the last that it covers."""
        covered = filter(None, map(self.labelled.get, own.references))
        bearers = (next((x for x in steps if x.name), steps[-1]) for steps in covered)
        return tuple(self._ids_of(bearers, own))

    def _ids_of(self, steps: Iterable[Unplaced], beside: Unplaced) -> list[str]:
        return list(dict.fromkeys(self.ids[own.serial] for own in steps if own is not beside))


def _distinct(names: Iterable[str]) -> Iterator[str]:
    """A name that is taken gets the next free one of #2, #3 and so on."""
    counts = Counter[str]()
    for id in names:
        counts[id] += 1
        while counts[id] > 1 and counts[numbered := f"{id}#{counts[id]}"]:
            counts[id] += 1
        if counts[id] > 1:
            counts[id := numbered] += 1
        yield id


@lru_cache(maxsize=1 << 6)
def _file_name(path: str) -> str:
    return Path(path).name


def _name_of(sign: Token) -> str:
    return f"{_file_name(sign.source.name)}:{_line(sign)}"


def _line(token: Token) -> int:
    return token.source.position(token.start)[0]


def _at(step: Step, focus: Token, tokens: Tokens = (), **changes: Any) -> Step:
    excerpt = Excerpt.of(focus, tokens)
    return replace(step, file=focus.source.name, line=_line(focus), excerpt=excerpt, **changes)


def _with_blueprint(steps: list[Step], edges: Iterable[tuple[int, list[str]]]) -> list[Step]:
    """An edge from \\uses that would close a cycle is only shown."""
    uses = {step.id: step.uses for step in steps}
    skipped = {step.id for step in steps if step.verdict is Verdict.SKIPPED}
    used = {id for ids in uses.values() for id in ids}

    def is_loose(step: Step, id: str) -> bool:
        closes_a_cycle = step.id in used and step.id in reached(uses, [id])
        return closes_a_cycle or id in skipped or step.id in skipped

    for place, targets in edges:
        step = steps[place]
        loose = [id for id in targets if is_loose(step, id)]
        uses[step.id] = tuple(
            dict.fromkeys([*step.uses, *(id for id in targets if id not in loose)])
        )
        used.update(uses[step.id])
        steps[place] = replace(
            step, uses=uses[step.id], refers_to=tuple(dict.fromkeys([*step.refers_to, *loose]))
        )
    return steps
