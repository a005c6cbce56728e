"""Branch and bound: a formula holds on a box if enclosures show it on each of some parts."""

from functools import lru_cache, partial

from flint import arb

from numerics.exact.balls import refined
from numerics.exact.derivatives import NoFormula, derivative
from numerics.exact.intervals import EVERYTHING, Box, Interval, hull, plus, times
from numerics.terms.tree import Op, Sort, Term, all_of, infinite_sign
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import compare, has_value, total
from theory.kernel.rules.axiom import Axiom, demand

MOST_BOXES = 1500
_DEEPEST = 45  # halvings of one range
_BITS = 96


@lru_cache(maxsize=256)
def _gradient(term: Term, names: tuple[Term, ...]) -> tuple[list[Term], Term]:
    pairs = [derivative(term, x) for x in names]
    return [slope for slope, _ in pairs], all_of(has_value(term), *(smooth for _, smooth in pairs))


def _centred(box: Box, term: Term) -> Interval:
    """The mean value form, which is tight on small boxes where the term is smooth."""
    names = tuple(x for x in box.ranges if x in term.names)
    try:
        slopes, smooth = _gradient(term, names)
    except NoFormula:
        return EVERYTHING
    if not all(box.ranges[x].is_bounded for x in names) or box.truth(smooth) is not True:
        return EVERYTHING
    centre = {x: ((box.ranges[x].lower + box.ranges[x].upper) / 2).mid() for x in names}
    if not all(box.ranges[x].lower <= c <= box.ranges[x].upper for x, c in centre.items()):
        return EVERYTHING
    result = Box({x: Interval(c, c) for x, c in centre.items()}).enclosure(term)
    for x, slope in zip(names, slopes, strict=True):
        result = plus(
            result, times(box.enclosure(slope), hull(*(e - centre[x] for e in box.ranges[x])))
        )
    return result


def _cut(lower: arb, upper: arb) -> arb:
    if lower.is_finite() and upper.is_finite():
        return ((lower + upper) / 2).mid()
    if lower.is_finite() or upper.is_finite():
        return (lower + abs(lower) + 1 if lower.is_finite() else upper - abs(upper) - 1).mid()
    return arb(0)


def _holds_throughout(formula: Term, ranges: dict[Term, Interval]) -> bool:
    names, waiting = list(ranges), [(ranges, 0)]
    for _ in range(MOST_BOXES):
        ranges, depth = waiting.pop()
        box = Box(ranges)
        truth = box.truth(formula, partial(_centred, box))
        if truth is False or (truth is None and depth >= _DEEPEST * len(names)):
            return False
        if truth is None:
            x = names[depth % len(names)]
            cut = _cut(*ranges[x])
            if not ranges[x].lower <= cut <= ranges[x].upper:
                return False
            halves = Interval(cut, ranges[x].upper), Interval(ranges[x].lower, cut)
            waiting += [({**ranges, x: half}, depth + 1) for half in halves]
        if not waiting:
            return True
    return False


def subdivision(formula: Term, *box: Term) -> Axiom:
    """A formula holds wherever it has a value in a box: a name and two literal ends for each."""
    demand(formula.sort is Sort.TRUTH and len(box) % 3 == 0 < len(box), "a formula and a box")
    ranges = list(zip(box[::3], box[1::3], box[2::3], strict=True))
    for x, *ends in ranges:
        literal = all(end.op is Op.NUMBER or infinite_sign(end) for end in ends)
        demand(x.op is Op.NAME and literal, "literal ranges of names")

    def is_shown() -> bool:
        return _holds_throughout(formula, {x: hull(*map(_end, ends)) for x, *ends in ranges})

    if not refined(is_shown, (_BITS,)):
        raise Rejected(f"ball arithmetic does not show {formula}")
    inside = (
        all_of(compare(Op.LE, lower, x), compare(Op.LE, x, upper)) for x, lower, upper in ranges
    )
    return Axiom((*inside, has_value(formula)), total(formula))


def _end(end: Term) -> arb:
    return arb.pos_inf() * infinite_sign(end) if infinite_sign(end) else arb(end.value)


RULES = (subdivision,)
