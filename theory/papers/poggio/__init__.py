"""Poggio's lecture on the learning problem and regularization."""

from theory.papers import standard
from theory.papers.cucker_smale import definitions, groundwork, objects
from theory.papers.model import Note, Paper, Remark, outlined
from theory.papers.poggio import losses, risks
from theory.papers.steps import foundations

_OWN = [*losses.CLAIMS, *risks.CLAIMS]
_GROUNDWORK, _STANDARD = foundations(_OWN, groundwork.CLAIMS, standard.CLAIMS)

_REMARKS = {
    "erm.equivalence": Remark(
        headline="Generalization and consistency are not equivalent as defined",
        lead="As tested.",
        cause="Generalization is defined for each measure, and consistency uniformly over "
        "measures. Take equally likely points, all with output 1, and the minimiser that answers "
        "1 on the sample and -1 off it. Its expected excess risk is the chance `unseen` that a "
        "point is missed, which is a matter of counting. That tends to 0 for each measure, by "
        "[erm.generalizes], but not for twice as many points as draws.",
        effect="Only the definitions change: both must be uniform, and the loss bounded. The "
        "equivalence is then a known theorem, of which the repair proves one direction.",
    ),
    "ugc.necessity": Remark(
        headline="Consistency does not need uniform convergence",
        lead="As tested.",
        cause="Take the hinge loss, the constant 1, and all functions with values 2 and 3. The "
        "constant is never worse than the others, so minimisation is consistent, at the rate of "
        "[ugc.consistent]. Now let every output be -1, on twice as many points as draws. The step "
        "gives the expected gap between the two errors of the function that is 2 on the sample "
        "and 3 off it.",
        effect="Necessity needs the 0-1 loss, or Vapnik's stricter notion of consistency. "
        "Sufficiency holds.",
    ),
    "tikhonov.existence": Remark(
        headline="Regularization does not ensure a minimiser for every loss",
        lead="As tested.",
        cause="Small positive predictions bring the functional as close to 0 as one likes, but at "
        "0 itself the loss is 1. The lecture leaves the step function open at 0; here it is 1.",
        effect="The guarantees need a convex loss. For the square loss they are [tikhonov.unique] "
        "and [stability].",
    ),
    "target.zero-risk": Remark(
        headline="The target's risk is the noise",
        cause="For the square loss the target is the regression function, and its risk is the "
        "variance of the noise.",
        effect="The noise must be kept wherever the error is taken to be the risk.",
    ),
    "tikhonov.parameter": Remark(
        headline="The parameter has two names",
        lead="As tested.",
        cause="The text calls the parameter `lambda`, and the formula calls it `gamma`.",
        effect="Read `gamma` for both.",
        may_be_conversion=True,
    ),
}

PAPER = Paper(
    title="The Learning Problem and Regularization",
    authors="Tomaso Poggio",
    **outlined(
        {
            "The five losses": losses.CLAIMS,
            "Errors, regularization and stability": risks.CLAIMS,
            "From Cucker and Smale": _GROUNDWORK,
            "The standard library": _STANDARD,
        }
    ),
    introduction=[
        "This report checks the lecture's formulas, and the claims that it makes in words "
        "wherever an example can test them. Errors are those of the square loss unless a step "
        "names another. The text that was checked is a conversion of the slides.",
    ],
    notation={**definitions.NOTATION, **objects.NOTATION, **losses.NOTATION, **risks.NOTATION},
    conventions=objects.convention_terms(),
    remarks=_REMARKS,
    main_results={
        "error.decomposition": "The error decomposition",
        "ugc.sufficiency": "Uniform convergence gives consistency",
        "ivanov.solution": "Tikhonov's solution is one of Ivanov's",
        "stability": "Tikhonov's solution is stable",
    },
    landmarks=["tikhonov.unique", "minimiser", "normal.sample", "error.target", "ivanov.radius"],
    notes=[
        Note(
            "Convergence in probability",
            "The two definitions are equivalent. They quantify over sequences, which lemmata's "
            "claims cannot.",
        ),
        Note(
            "Well-posedness, and the trade-off of errors",
            "These slides are definitions and informal advice. Their pictures are lost in the "
            "conversion, and are computed again below.",
        ),
        Note(
            "Sample error",
            "That consistency is the sample error tending to 0 needs a best function in the "
            "hypothesis space, and convergence that is uniform over measures.",
        ),
    ],
    exhibits=["lecture"],
)
