"""Arrays whose stated dimensions do not fit, and would with other transposes."""

from collections.abc import Iterator
from itertools import islice

from numerics.terms.tree import Op, Term, subterms
from theory.documents.slips.chain import edited, side_of
from theory.documents.slips.changes import Change, Slip
from theory.documents.slips.edits import transposed_name
from theory.documents.slips.mending import Mend, Mender
from theory.documents.slips.trials import trials_of

_MOST_READ = 6


def misfits_in(show: Term) -> list[Term]:
    return [part for part in subterms(show, inside_functions=True) if part.op is Op.FIT]


def refitted(mender: Mender) -> Mend | None:
    """After it the shapes fit, though the step may still not hold."""
    for change in islice(_transpositions(mender), _MOST_READ):
        for trial in trials_of(edited(mender.draft, change.edit), mender.trial.budget)[:1]:
            if not (misfits_in(trial.show) or trial.reading.misfits):
                return Mend(change, trial, side_of(mender.draft, change.edit))
    return None


def _transpositions(mender: Mender) -> Iterator[Change]:
    """Of a name in the first part that does not fit."""
    names = misfits_in(mender.trial.show)[0].names
    own = (c for c in mender.changes if c.slip is Slip.TRANSPOSE and c.edit.formula.is_the_step)
    return (change for change in own if transposed_name(change.site) in names)
