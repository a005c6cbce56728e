"""Arrays whose stated dimensions do not fit, and would with other transposes."""

from collections.abc import Iterator, Sequence
from itertools import islice

from numerics.terms.tree import Op, Term, subterms
from theory.documents.slips.chain import edited, side_of
from theory.documents.slips.edits import Change, Slip
from theory.documents.slips.mending import Mend, Mender
from theory.documents.slips.model import Edit, Piece
from theory.documents.slips.trials import trials_of
from theory.documents.syntax.syntax import Shape

_MOST_READ = 6


def misfits_in(show: Term) -> list[Term]:
    return [part for part in subterms(show, inside_functions=True) if part.op is Op.FIT]


def refitted(mender: Mender) -> Mend | None:
    """After it the shapes fit, though the step may still not hold."""
    for change in islice(_transpositions(mender), _MOST_READ):
        for trial in trials_of(edited(mender.draft, change.edit), mender.trial.clock)[:1]:
            if not (misfits_in(trial.show) or trial.reading.misfits):
                return Mend(change, trial, side_of(mender.draft, change.edit))
    return None


def _transpositions(mender: Mender) -> Iterator[Change]:
    """Of a name that does not fit: at each of its places on one side, and then at all."""
    names = {x for misfit in misfits_in(mender.trial.show)[:1] for x in misfit.names}
    alike: dict[tuple[Term, int | None], list[Change]] = {}
    for change in mender.changes:
        site = change.site
        plain = site.children[0] if site.term.op is Op.TRANSPOSE and site.children else site
        if change.slip is Slip.TRANSPOSE and plain.node.shape is Shape.NAME:
            side = side_of(mender.draft, change.edit)
            if side is not None and plain.term in names:
                alike.setdefault((plain.term, side), []).append(change)
    groups = sorted(alike.items(), key=lambda group: group[0][1] != 1)
    for _, changes in groups:
        yield from [*changes, _joined(changes)] if changes[1:] else changes


def _joined(changes: Sequence[Change]) -> Change:
    changes = sorted(changes, key=lambda change: change.edit.span.start)
    start = done = changes[0].edit.span.start
    pieces: list[Piece] = []
    for change in changes:
        pieces += (range(done, change.edit.span.start), *change.edit.pieces)
        done = change.edit.span.stop
    rewrites = tuple(rewrite for change in changes for rewrite in change.rewrites)
    return Change(Slip.TRANSPOSE, Edit(range(start, done), tuple(filter(None, pieces))), rewrites)
