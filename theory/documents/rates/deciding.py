"""The verdict on a rate, under each reading of what varies."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from numerics.terms.tree import Op, Term, all_of, gt, le, name, substitute
from theory.documents.advice import echo_of
from theory.documents.in_context import answer_of, grounds_of
from theory.documents.model import Decision, Echo, text
from theory.documents.rates import mending, wording
from theory.documents.rates.lending import with_supposed_rates
from theory.documents.rates.reading import rates_in
from theory.documents.rates.regimes import NamedRate
from theory.documents.slips.model import Edit, Suspicion
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.tokens import Unreadable, written
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Verdict
from theory.search.budget import Budget, OutOfBudget
from theory.search.premises import supported
from theory.search.rates.bounds import RateBound, Regime
from theory.search.rates.constants import Offer, blind_offers, offers
from theory.search.rates.paths import RatePath, is_shown, paths_of_all, paths_of_one
from theory.search.rates.terrain import RationalPoint

_MOST_NAMES, _MOST_EDITS = 12, 150
_SUPPOSED = "the text supposes it; its constant is {}, and its sides are taken to be positive"
_POSITIVE = "a quantity in a rate is taken to be positive"
_BY_CUSTOM, _AS_SAID = "the reading of the rate", "the reading of the rate, as a comment has it"

Fault = tuple[RateBound, RatePath]


def decided_rate(
    draft: Draft, budget: Budget, *, may_find: bool, is_explained: bool
) -> Iterator[tuple[Decision, ...]]:
    try:
        rates = rates_in(draft)
    except Unreadable as error:
        yield (Decision(Verdict.SKIPPED, reason=f"asymptotic, and not read: {error}"),)
        return
    deciders = [_Decider(NamedRate(rate, draft), may_find, is_explained) for rate in rates]
    found = [[decider.open()] for decider in deciders]
    yield tuple(chain(*found))
    for i, decider in enumerate(deciders):
        with suppress(OutOfBudget):
            found[i] = decider.decisions(budget.share(1 / (len(deciders) - i)))
    yield tuple(chain(*found))


class _Decider:
    def __init__(self, named: NamedRate, may_find: bool, is_explained: bool) -> None:
        self.named, self.may_find, self.is_explained = named, may_find, is_explained
        self.reading, self.draft = named.rate.reading, named.draft
        self.is_little = any(bound.is_little for bound in named.bounds)

    def decisions(self, budget: Budget) -> list[Decision]:
        named = self.named
        if len(named.names) > _MOST_NAMES:
            return [self.open()]
        if (lent := with_supposed_rates(named.rate, self.draft)) is not None:
            other = _Decider(NamedRate(lent, self.draft), False, self.is_explained)
            if (proved := other.proved(other.named.widest, budget.share(0.5))) is not None:
                return [proved]
        wide = named.widest
        faults = self._faults(paths_of_all(wide, named.terrain), budget)
        fault = next(faults, None)
        is_pointwise = self.is_little and len(wide.limits) + len(wide.fixed) < len(named.names)
        if not is_pointwise and (fault is None or named.atoms):
            if (proved := self.proved(wide, budget.share(0.6), is_blind=bool(fault))) is not None:
                return [proved]
        narrow = [own for own in named.narrowest if paths_of_one(own, named.terrain)]
        if (suspect := self._suspect(narrow or [wide], budget)) is not None:
            return [suspect]
        found = [
            self._under(own, budget.share(1 / (len(narrow) + 1 - i)))
            for i, own in enumerate(narrow)
        ]
        is_covered = any({*wide.fixed, *own.limits} >= {*named.names} for own in narrow)
        holds = any(own.verdict is Verdict.PROVED for own in found)
        if not found or (holds and not is_covered and (fault or not self.is_little)):
            found.append(self._failed(wide, fault, budget))
        if len({own.verdict for own in found}) == 1 and holds and found[1:]:
            return [replace(own, reason="; ".join(x.reason for x in found)) for own in found]
        return found if holds else [min(found, key=lambda x: x.verdict is Verdict.NEEDS_CONTEXT)]

    def _under(self, regime: Regime, budget: Budget) -> Decision:
        named = self.named
        paths = chain(paths_of_one(regime, named.terrain), paths_of_all(regime, named.terrain))
        fault = next(self._faults(paths, budget), None)
        is_whole = len(regime.fixed) + 1 == len(named.names)
        if fault is None and (is_whole or not self.is_little):
            if regime != named.widest and (proved := self.proved(regime, budget)) is not None:
                return proved
        return self._failed(regime, fault, budget)

    def _faults(self, paths: Iterator[RatePath], budget: Budget) -> Iterator[Fault]:
        for path in paths:
            budget.check()
            yield from ((bound, path) for bound in self.named.bounds if path.breaks(bound))

    # Proofs

    def proved(self, regime: Regime, budget: Budget, *, is_blind: bool = False) -> Decision | None:
        named = self.named
        logged = [x for x in named.in_bases if x not in named.meanings]
        guided = () if is_blind else offers(named.bounds, regime, named.terrain, logged)
        is_hidden = named.atoms or len(named.terrain.facts) < len(named.stated)
        is_tied = any(fact.op is Op.EQ for fact in named.terrain.facts)
        blind = blind_offers(named.bounds, regime) if is_hidden or is_tied else ()
        with suppress(OutOfBudget):
            for offer in chain(guided, blind):
                budget.check()
                if (found := self._tried(offer, regime, budget.share(0.5))) is not None:
                    return found
        return None

    def _tried(self, offer: Offer, regime: Regime, budget: Budget) -> Decision | None:
        named, reading = self.named, self.reading
        show, signs = self._meant(offer.show), [gt(x, 0) for x in named.positive]
        given = (*reading.statement.given, *offer.threshold, *reading.granted)
        support = supported(Statement(given, show), [*reading.facts, *signs], budget)
        if support.judgement is None:
            return None
        facts = list(reading.stated)
        needed = [facts[i] for i in support.needed if i < len(facts)]
        taken = [signs[i - len(facts)] for i in support.needed if i >= len(facts)]
        comments = (wording.as_a_comment(named, regime),) if regime.limits else ()
        held = frozenset[Term]().union(*(own.names for own in offer.constants))
        if not self.is_little:
            limits = regime.limits if offer.threshold else {}
            regime = Regime(limits, tuple(x for x in regime.fixed if x in held))
        words = wording.of_a_regime(named, regime)
        grounds = grounds_of(reading, self.draft, needed)
        grants = (
            (words, _AS_SAID if named.is_settled else _BY_CUSTOM),
            *((text(own), _POSITIVE) for own in taken),
            *((own, _SUPPOSED.format(named.spelling(x))) for own, x in named.rate.supposed),
            *grounds.grants,
        )
        return Decision(
            Verdict.PROVED,
            replace(self._echo(), show=show, given=support.statement.given),
            support.statement,
            answer_of(support, self.is_explained),
            f"it holds {words}{self._evidence(offer)}",
            grounds=grounds._replace(grants=grants),
            regime=words,
            comments=comments,
        )

    def _evidence(self, offer: Offer) -> str:
        if not offer.constants:
            return ""
        factors = " and ".join(text(substitute(own, self.named.shown)) for own in offer.constants)
        where = f" where {' and '.join(map(text, offer.threshold))}" if offer.threshold else ""
        return f": the factor is {factors}{where}"

    def _meant(self, term: Term) -> Term:
        return substitute(term, self.named.meanings)

    # Failures

    def _echo(self) -> Echo:
        taken = {x.label for x in self.reading.show.names}
        constant = name(next(x for x in ("C", "C_0", "constant") if x not in taken))
        parts = (le(own.small, constant * own.large) for own in self.named.rate.bounds)
        return replace(echo_of(self.reading), show=all_of(*parts), untied=())

    def open(self, regime: Regime | None = None) -> Decision:
        words = "" if regime is None else wording.of_a_regime(self.named, regime)
        reason = "no constant was proved to work, and no path to break it"
        return Decision(
            Verdict.UNDECIDED,
            self._echo(),
            reason=f"{reason} ({words})" if words else reason,
            regime=words,
        )

    def _failed(self, regime: Regime, fault: Fault | None, budget: Budget) -> Decision:
        named, undecided = self.named, self.open(regime)
        if fault is None:
            return undecided
        if free := named.quantities:
            meant = [named.meanings.get(x) for x in free]
            is_free = any(own is None or own.names - {*named.names} for own in meant)
            reason = f"it rests on what is known of {wording.listed(named, free)}"
            lacking = replace(undecided, verdict=Verdict.NEEDS_CONTEXT, reason=reason)
            return lacking if is_free else undecided
        if not is_shown(*fault, budget.share(0.7)):
            return undecided
        reason = f"{self._failure(*fault)}, which the text may rule out"
        return replace(undecided, verdict=Verdict.NEEDS_CONTEXT, reason=reason)

    def _failure(self, bound: RateBound, path: RatePath) -> str:
        what = "does not tend to 0" if bound.is_little else "diverges"
        return f"the ratio {what} {wording.of_a_path(self.named, path)}"

    def _suspect(self, regimes: Sequence[Regime], budget: Budget) -> Decision | None:
        """It must fail under each reading, whatever values the other names have."""
        named = self.named
        if not self.may_find or named.atoms or named.is_doubted:
            return None
        is_soft = self.draft.scope.settled.get("lesssim") == "unsure"
        faults = []
        for regime in chain(*map(self._with_other_ends, regimes)):
            paths = paths_of_one(regime, named.terrain) if regime.limits else []
            broken = [
                [(own, path) for own in named.bounds if path.breaks(own, is_soft=is_soft)]
                for path in paths
            ]
            if not (paths and all(broken) and self._is_explicit(*broken[0][0])):
                return None
            faults.append(broken[0][0])
        if not all(is_shown(*own, budget.share(0.5), is_soft=is_soft) for own in faults):
            return None
        words = ", and ".join(self._failure(*own) for own in faults)
        suspicion = Suspicion(words)
        with suppress(OutOfBudget):
            suspicion = self._mended(regimes[0], words, budget) or suspicion
        regime_words = wording.of_a_regime(named, regimes[0])
        grounds = grounds_of(self.reading, self.draft, list(self.reading.stated))
        grounds = grounds._replace(grants=((regime_words, _BY_CUSTOM),))
        return Decision(
            Verdict.SUSPECT, self._echo(), suspicion=suspicion, grounds=grounds, regime=regime_words
        )

    def _with_other_ends(self, regime: Regime) -> list[Regime]:
        doubtful = [x for x in regime.limits if not self.named.is_firm(x)]
        ends = [{x: end} for x in doubtful for end in self.named.all_ends(x)]
        return [replace(regime, limits={**regime.limits, **own}) for own in ends] or [regime]

    def _is_explicit(self, bound: RateBound, path: RatePath) -> bool:
        """No name that the text may have tied to those that vary can save it."""
        named, scope = self.named, self.draft.scope
        if scope.usage is None:
            return True
        for x in path.still:
            is_unsure = named.spelling(x) in self.draft.unheeded or any(
                x in fact.names and not fact.names <= {*named.names} for fact in named.stated
            )
            if x not in named.in_bases:
                if is_unsure:
                    return False
            elif not (named.is_settled or named.is_declared_constant(x)):
                if not _cancels(x, bound, path):
                    return False
            elif not (named.may_be_fixed(x) or x in named.said):
                return False
        # With one name on one side alone, as in n ≲ 1, it is a condition.
        return named.is_settled or all(
            x in bound.small.names and x in bound.large.names for x in path.moving
        )

    # Corrections

    def _mended(self, regime: Regime, words: str, budget: Budget) -> Suspicion | None:
        """By an edit after which the sides are of one order."""
        show, named = self.draft.show, self.named
        letters = {named.spelling(x) for x in named.names if x not in named.in_bases}
        spans = () if self.is_little else mending.exponents(show)
        tries = ((span, edit) for span in spans for edit in mending.edits(show, span, letters))
        paths = paths_of_one(regime, named.terrain)
        for span, edit in islice(tries, _MOST_EDITS):
            budget.check()
            if (mended := self._level_after(edit, paths)) is not None:
                decider = _Decider(mended, may_find=False, is_explained=False)
                found = decider.decisions(budget.share(0.8))
                is_proved = all(own.verdict is Verdict.PROVED for own in found)
                new = mended.draft.show
                exponent = written(new[span.start : span.stop + len(new) - len(show)])
                outcome = "this step is proved" if is_proved else "the sides are of one order"
                said = f"did you mean the exponent {exponent}? With that, {outcome}"
                return Suspicion(f"{said}. As written {words}", edit=edit, is_proved=is_proved)
        return None

    def _level_after(self, edit: Edit, paths: Sequence[RatePath]) -> NamedRate | None:
        draft = replace(self.draft, show=edit.applied_to(self.draft.show))
        with suppress(Unreadable):
            rate = rates_in(draft)[0]
            names = {x for own in rate.bounds for x in own.small.names | own.large.names}
            if names <= {*self.named.names} and not rate.reading.show.is_typed:
                if all(path.is_level(own) for path in paths for own in rate.bounds):
                    return NamedRate(rate, draft)
        return None


def _cancels(x: Term, bound: RateBound, path: RatePath) -> bool:
    """Whether the ratio is the same at another value of it."""
    other: RationalPoint = {**path.still, x: path.still[x] * 3}
    before, after = path.ratios(bound), replace(path, still=other).ratios(bound)
    return bool(after) and all(abs(a / b - 1) < 1e-30 for a, b in zip(before, after, strict=True))
