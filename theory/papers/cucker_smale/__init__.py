"""Sections 4 and 5 of Cucker and Smale's paper on the best regularization parameter."""

from theory.papers.cucker_smale import asymptotics, best_gamma, commentary, lemma_7, sample_error
from theory.papers.cucker_smale.definitions import NOTATION
from theory.papers.model import Paper

_PARTS = {
    lemma_7: "Lemma 7",
    sample_error: "From Theorem 2 to Theorem 3",
    best_gamma: "The Main Result",
    asymptotics: "Corollary 2 and the rate",
}

PAPER = Paper(
    title="Best Choices for Regularization Parameters in Learning Theory: "
    "On the Bias-Variance Problem",
    authors="Felipe Cucker and Steve Smale",
    entries=[claim for part in _PARTS for claim in part.CLAIMS],
    introduction=commentary.INTRODUCTION,
    notation=NOTATION,
    remarks=commentary.REMARKS,
    main_results=commentary.MAIN_RESULTS,
    headings={part.CLAIMS[0].id: heading for part, heading in _PARTS.items()},
    notes=commentary.NOTES,
    example={"C_t": "1", "C_K": "1", "M": "1", "source_norm": "1"}
    | {"delta": "0.05", "theta": "1/2", "t": "1"},
)
