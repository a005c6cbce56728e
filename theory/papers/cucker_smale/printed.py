"""The paper as it is printed."""

from theory.papers import standard
from theory.papers.cucker_smale import (
    asymptotics,
    best_gamma,
    commentary,
    confidence,
    definitions,
    groundwork,
    kernel_space,
    lemma_7,
    norm_bounds,
    objects,
    sample_error,
    values_at_sample,
)
from theory.papers.model import Paper, outlined
from theory.papers.steps import foundations

_PARTS = {
    "Section 2 and the final remarks": kernel_space.CLAIMS,
    "Lemmas 1 and 2": norm_bounds.CLAIMS,
    "Lemmas 3 to 6 and Proposition 2": values_at_sample.CLAIMS,
    "Proposition 1 and Theorem 2": confidence.THEOREM_2_CLAIMS,
    "Lemma 7": lemma_7.CLAIMS,
    "From Theorem 2 to Theorem 3": sample_error.CLAIMS + confidence.THEOREM_3_CLAIMS,
    "The Main Result": confidence.MAIN_CLAIMS + best_gamma.CLAIMS,
    "Corollary 2 and the rate": asymptotics.CLAIMS,
}
_GROUNDWORK, _STANDARD = foundations(
    [claim for part in _PARTS.values() for claim in part], groundwork.CLAIMS, standard.CLAIMS
)

PAPER = Paper(
    title=commentary.TITLE,
    authors=commentary.AUTHORS,
    **outlined(
        {"Theorem 1 and its consequences": _GROUNDWORK, **_PARTS, "The standard library": _STANDARD}
    ),
    introduction=commentary.INTRODUCTION,
    notation={**definitions.NOTATION, **objects.NOTATION},
    conventions=objects.convention_terms(),
    remarks=commentary.REMARKS,
    main_results=commentary.MAIN_RESULTS,
    landmarks=[
        *(
            "theorem-1.population theorem-1.sample lemma-1 lemma-2 proposition-1.i proposition-1.ii"
        ).split(),
        *(
            "lemma-3 lemma-4 lemma-5.all-points lemma-6 uniform-estimate v-star approximation eq-2"
        ).split(),
    ],
    notes=commentary.NOTES,
    example={"C_t": "1", "C_K": "1", "M": "1", "source_norm": "1"}
    | {"delta": "0.05", "theta": "1/2", "t": "1"},
    exhibits=["circle", "lecture"],
    repair="cucker-smale-repaired",
)
