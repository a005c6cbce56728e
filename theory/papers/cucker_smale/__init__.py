"""Sections 4 and 5 of Cucker and Smale's paper on the best regularization parameter."""

from theory.papers.cucker_smale import asymptotics, best_gamma, commentary, lemma_7, sample_error
from theory.papers.cucker_smale.definitions import NOTATION
from theory.papers.paper import Paper

PAPER = Paper(
    title="Best Choices for Regularization Parameters in Learning Theory: "
    "On the Bias-Variance Problem",
    authors="Felipe Cucker and Steve Smale",
    entries=[*lemma_7.CLAIMS, *sample_error.CLAIMS, *best_gamma.CLAIMS, *asymptotics.CLAIMS],
    introduction=commentary.INTRODUCTION,
    notation=NOTATION,
    remarks=commentary.REMARKS,
    notes=commentary.NOTES,
    example={"C_t": "1", "C_K": "1", "M": "1", "source_norm": "1"}
    | {"delta": "0.05", "theta": "1/2", "t": "1"},
)
