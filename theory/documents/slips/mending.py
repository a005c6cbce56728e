"""The edits after which a step holds: screened on its claim, and then read afresh."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from numerics.terms.sorts import IllSorted
from numerics.terms.tree import Sort, Term, fresh_name
from theory.documents.slips.chain import RIGHT, edited, likeness, neighbour, side_of
from theory.documents.slips.changes import Change, Slip
from theory.documents.slips.edits import changes, numeral_as, whole_numeral
from theory.documents.slips.sites import Site, sites_of
from theory.documents.slips.trials import Trial, holding, trials_of
from theory.search.corrections.bench import Bench
from theory.search.corrections.rewriting import rewritten

_MOST_SCREENED, _MOST_READ, _MOST_SOLVED, _MOST_PROVED = 300, 5, 12, 2
_MOST_NODES = 30_000  # of all the edited steps, written out
_NUMERALS = range(1, 65)


@dataclass(frozen=True)
class Mend:
    change: Change
    trial: Trial  # of the step after it
    side: int | None
    likeness: int = 0  # that the side gains to the others
    mends_a_neighbour: bool = False  # the step that shares that side
    breaks_a_neighbour: bool = False

    @property
    def rank(self) -> tuple[int, ...]:
        site = self.change.site
        return (
            not self.mends_a_neighbour,
            self.trial.is_a_copy,
            self.breaks_a_neighbour,
            not site.formula.is_the_step,
            self.change.slip.is_weak,
            self.change.slip is not Slip.BRACKET,  # few of these are tried, so few hold by chance
            self.change.slip is Slip.FACTOR_TWO or site.node.latex == "1",
            -self.likeness,
            self.side != RIGHT,
            self.change.slip.value,
            len(site.paths[0]),
        )


class Mender:
    def __init__(self, trial: Trial) -> None:
        self.draft, self.trial = trial.draft, trial
        self._held: dict[int, bool] = {}

    @cached_property
    def sites(self) -> list[Site]:
        return sites_of(self.draft, self.trial.reading)

    @cached_property
    def changes(self) -> list[Change]:
        return changes(self.sites)

    def neighbour_holds(self, side: int) -> bool:
        if side not in self._held:
            self._held[side] = holding(neighbour(self.draft, side), self.trial.budget) is not None
        return self._held[side]

    def mends(
        self, slips: Collection[Slip], side: int | None = None, at: Collection[Site] = ()
    ) -> list[Mend]:
        """The best first."""
        sampling = self.trial.sampling
        if (first := sampling.first or next(sampling.every(), None)) is None:
            return []
        wanted = [c for c in self.changes if c.slip in slips and (not at or c.site in at)]
        if Slip.NUMERAL in slips:
            wanted = [*self._solved_numerals(first), *wanted]
        own = (c for c in wanted if side is None or side_of(self.draft, c.edit) == side)
        passing = self._screened(
            own, lambda show: all(b.holds(show) for b in chain([first], sampling))
        )
        found = map(self._read, islice(passing, _MOST_READ))
        return sorted(filter(None, found), key=lambda mend: mend.rank)

    def tightening(self, slips: Collection[Slip], benches: Sequence[Bench]) -> Mend | None:
        """After it an inequality is proved, and its sides are equal at one of the benches."""
        wanted = (change for change in self.changes if change.slip in slips)
        return self._proved(wanted, lambda show: any(b.is_tight(show) for b in benches))

    def proving(self, wanted: Iterable[Change]) -> Mend | None:
        """After it the step is proved."""
        bench = self.trial.sampling.first
        return None if bench is None else self._proved(wanted, bench.holds)

    def _proved(self, wanted: Iterable[Change], test: Callable[[Term], bool]) -> Mend | None:
        passing = self._screened(wanted, test)
        for change in islice(passing, _MOST_PROVED):
            for trial in trials_of(edited(self.draft, change.edit), self.trial.budget)[:1]:
                if not trial.is_a_copy and trial.is_proved:
                    return Mend(change, trial, side_of(self.draft, change.edit))
        return None

    def _solved_numerals(self, bench: Bench) -> Iterator[Change]:
        unknown = fresh_name(Sort.INTEGER)
        numerals = [site for site in self.sites if whole_numeral(site) not in (None, 0, 1)]
        for site in numerals[-_MOST_SOLVED:]:
            show = self.trial.reading.show
            for path in site.paths:
                show = rewritten(show, path, lambda _: unknown)
            for value in bench.solutions(show, unknown, _NUMERALS)[:1]:
                yield numeral_as(site, value)

    def _screened(self, wanted: Iterable[Change], test: Callable[[Term], bool]) -> Iterator[Change]:
        first = next(self.trial.sampling.every(), None)
        most = min(_MOST_SCREENED, _MOST_NODES // first.size if first else 0)
        for change in {c.edit: c for c in islice(wanted, most)}.values():
            self.trial.budget.check()
            try:
                show = change.applied_to(self.trial.reading.show)
            except (IllSorted, IndexError):  # a part may have another form at another place
                continue
            if not show.loose and test(show):
                yield change

    def _read(self, change: Change) -> Mend | None:
        draft, budget = edited(self.draft, change.edit), self.trial.budget
        if (trial := holding(draft, budget)) is None:
            return None
        if (side := side_of(self.draft, change.edit)) is None:
            return Mend(change, trial, side)
        gain = likeness(draft, side) - likeness(self.draft, side)
        after = holding(neighbour(draft, side), budget)
        if self.neighbour_holds(side):
            return Mend(change, trial, side, gain, breaks_a_neighbour=after is None)
        return Mend(change, trial, side, gain, mends_a_neighbour=after is not None)
