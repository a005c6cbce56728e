"""How a whole document uses its names, summed from what each of its formulas shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from enum import Enum, auto
from typing import NamedTuple

from numerics.terms.tree import Op
from theory.documents.syntax.conventions import CONSTANTS, ITERATION, Usage
from theory.documents.syntax.primes import bare_primes, shows_a_transpose, with_transposes
from theory.documents.syntax.survey import NameUses, sketches
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Tokens, written

_HABIT = 8  # uses one way for each use the other way, which then settle a reading
_FIRM = 3  # formulas like X'X, after which any u'u shows that u is an array

Spelling = tuple[str, str, bool]  # its LaTeX; its tokens' kinds and spaces; if it shows X'X


class _Primes(Enum):
    """How far those of a formula are transposes."""

    LABELS = auto()
    DOUBTFUL = auto()
    HABITUAL = auto()


class Unseen(Exception):
    """A formula would have to be read again, and only its spelling is at hand."""


class _Shown(NamedTuple):
    """By one formula. Each holds families, but for the last two."""

    scalars: tuple[str, ...]
    arrays: tuple[str, ...]
    iterates: tuple[str, ...]
    calls: tuple[str, ...]  # one for each plain call
    factors: tuple[str, ...]  # likewise
    sums: tuple[bool, ...]  # whether each brackets its summands
    asked: tuple[tuple[str, bool], ...]  # whether earlier formulas had shown these to be scalars


class Census:
    def __init__(self, earlier: Census | None) -> None:
        self._earlier = earlier._shown if earlier else {}
        self._shown: dict[tuple[Spelling, _Primes], _Shown] = {}
        self._formulas: dict[Spelling, Tokens] = {}

    def entered(self, formulas: Iterable[Tokens]) -> list[Spelling]:
        spelt = [(_spelling(own), own) for own in formulas if len(own) > 1]
        self._formulas.update(spelt)
        return list({spelling[0]: spelling for spelling, _ in spelt}.values())

    def usage(self, spellings: Iterable[Spelling]) -> Usage:
        distinct = {spelling[0]: spelling for spelling in spellings}.values()
        shows = sum(own for *_, own in distinct)
        scalars, arrays = set[str](), set[str]()
        for spelling in distinct:
            primes = _Primes.HABITUAL if spelling[2] or shows >= _FIRM else _Primes.DOUBTFUL
            primes = primes if shows and "'" in spelling[0] else _Primes.LABELS
            shown = self._shown_by(spelling, primes, scalars)
            scalars.update(shown.scalars)
            arrays.update(shown.arrays)
        self._earlier, self._formulas = {}, {}
        calls = Counter(x for own in self._shown.values() for x in own.calls)
        factors = Counter(x for own in self._shown.values() for x in own.factors)
        sums = Counter(x for own in self._shown.values() for x in own.sums)
        functions = {family for family, n in calls.items() if _HABIT * n > factors[family[:-2]]}
        seldom = calls.keys() - functions  # these are neither, so both readings are checked
        return Usage(
            functions,
            {x for x, n in factors.items() if _HABIT * n > calls[x + "()"]}
            - {x[:-2] for x in seldom},
            scalars,
            arrays,
            {x for own in self._shown.values() for x in own.iterates} - (arrays - {*CONSTANTS}),
            sums[True] >= _HABIT * max(1, sums[False]),
            shows > 0,
        )

    def _shown_by(self, spelling: Spelling, primes: _Primes, scalars: Set[str]) -> _Shown:
        shown = self._earlier.get((spelling, primes))
        if shown is None or any((x in scalars) != was for x, was in shown.asked):
            if (formula := self._formulas.get(spelling)) is None:
                raise Unseen
            is_bare = primes is _Primes.DOUBTFUL and any(bare_primes(formula))
            formula = formula if is_bare or primes is _Primes.LABELS else with_transposes(formula)
            shown = _shown_in(formula, scalars, declares_arrays=r"\in\mathbb{R}^" in spelling[0])
        self._shown[spelling, primes] = shown
        return shown


def _spelling(formula: Tokens) -> Spelling:
    text = written(formula)
    kinds = "".join([own.kind[-3:].upper() if own.spaced else own.kind[-3:] for own in formula])
    return text, kinds, "'" in text and shows_a_transpose(formula)


def _shown_in(formula: Tokens, scalars: Set[str], *, declares_arrays: bool) -> _Shown:
    sides, uses = list(sketches(formula)), NameUses(earlier=scalars)
    calls, factors, sums = list[str](), list[str](), list[bool]()
    for side in sides:
        uses.note(side)
        if declares_arrays and side.shape is Shape.NAME:
            uses.arrays.add(side.family)
        for node in side.walk():
            if node.shape is Shape.CALL:
                if len(node.args) > 2 or _is_plain_argument(node.args[1]):
                    calls.append(node.family)
            elif node.op in (Op.MUL, Op.DIV, Op.POW):
                factors += (arg.family for arg in node.args if arg.shape is Shape.NAME)
            elif node.shape is Shape.SUM and node.args[0].bare.op is Op.ADD:
                sums.append(node.args[0].shape is Shape.GROUP)
    asked = tuple((x, x in scalars) for x in uses.asked)
    scalars_and_arrays = (*uses.scalars,), (*uses.arrays,)
    return _Shown(*scalars_and_arrays, _iterates(sides), (*calls,), (*factors,), (*sums,), asked)


def _iterates(sides: Sequence[Node]) -> tuple[str, ...]:
    """The x and g of x^{k+1} = x^k - ηg^k: a name is updated, and never stands without a round."""
    head = sides[0].args[0] if sides and sides[0].op is Op.ABS else next(iter(sides), None)
    if head is None or not _is_at_a_round(head):
        return ()
    name, now = head.args
    parts = [part for side in sides[1:] for part in side.walk()]
    raised = [x.args for x in parts if _is_at_a_round(x) and x.args[1].letters == now.letters]
    rounds = [own.latex for base, own in raised if base.family == name.family]
    beside = [base.family for base, _ in raised if base.family not in (name.family, *CONSTANTS)]
    is_an_error = name.mark == "e" and bool(beside)  # as in e^k = x^k - x^*
    names = [x for x in parts if x.shape is Shape.NAME]
    uses = sum(x.family == name.family for x in names)
    is_updated = bool({*rounds} - {now.latex}) or is_an_error
    is_alone = all(x.family == name.family or x.letters == now.letters for x in names)  # cⁿ⁺¹ < cⁿ
    is_counted = uses == len(rounds) and not is_alone
    return (name.family, *beside) if is_updated and is_counted else ()


def _is_at_a_round(node: Node) -> bool:
    is_a_name = node.op is Op.POW and node.args[0].shape is Shape.NAME
    return is_a_name and ITERATION.fullmatch(node.args[1].latex) is not None


def _is_plain_argument(node: Node) -> bool:
    node = node.args[0] if node.op is Op.NEG else node
    return node.shape is Shape.NAME and not node.above
