"""A proof of the paper's results that needs no covering number."""

from theory.papers import standard
from theory.papers.cucker_smale import (
    asymptotics,
    best_gamma,
    commentary,
    definitions,
    groundwork,
    lemma_7,
    objects,
    sample_error,
)
from theory.papers.cucker_smale.repaired import constants, each_sample, theorems
from theory.papers.model import Paper, outlined
from theory.papers.steps import foundations

_PARTS = {
    "The repair: what holds for each sample": each_sample.CLAIMS,
    "The repair: its constants": constants.CLAIMS,
    "The repair: the theorems": theorems.CLAIMS,
}
_GROUNDWORK, _SCALAR, _STANDARD = foundations(
    [claim for part in _PARTS.values() for claim in part],
    groundwork.CLAIMS,
    [*lemma_7.CLAIMS, *sample_error.CLAIMS, *best_gamma.CLAIMS, *asymptotics.CLAIMS],
    standard.CLAIMS,
    kept=["unique-minimiser"],
)

PAPER = Paper(
    title=f"{commentary.TITLE}, with a repaired proof",
    **outlined(
        {
            "Theorem 1 and its consequences": _GROUNDWORK,
            **_PARTS,
            "Steps kept from Sections 4 and 5": _SCALAR,
            "The standard library": _STANDARD,
        }
    ),
    introduction=[
        "The repair compares the normal equations of the sample and of the population. Pinelis' "
        "inequality gives one event on which their two coefficients are close, and everything "
        "else holds for each sample in that event, and for every `gamma`. It proves Theorems 2 "
        "and 3, Lemma 5 and Proposition 2 as they are printed, the Main Result for all `gamma` at "
        "once, and a much sharper bound `E_B`.",
        "It adds the hypotheses that the paper lacks: `0 < delta <= 1`, `0 < t < 2`, and a finite "
        "positive bound `source_norm` on the source norm.",
    ],
    notation={
        **definitions.NOTATION,
        **objects.NOTATION,
        **constants.NOTATION,
        **each_sample.NOTATION,
    },
    conventions=objects.convention_terms(),
    main_results={
        **{
            id: commentary.MAIN_RESULTS[id]
            for id in ("lemma-5", "proposition-2", "theorem-2", "theorem-3", "main-result")
        },
        "corollary-2": "Corollary 2, about a bound that holds",
        "sharp-bound": "The sharp bound `E_B`, and its minimiser",
    },
    landmarks=[
        *("normal-equations norms.sharp distance.population resolvent.bound event").split(),
        *("difference.uniform sample-error.bound fixed.chance bound-B.minimiser").split(),
        *(
            "theorem-1.population theorem-1.sample eq-4 pinelis pinelis.operators spectral-bound"
        ).split(),
    ],
)
