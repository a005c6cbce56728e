"""What the report says of the paper in words. Verdicts and values never come from here."""

from theory.papers.model import Note, Remark

TITLE = (
    "Best Choices for Regularization Parameters in Learning Theory: On the Bias-Variance Problem"
)
AUTHORS = "Felipe Cucker and Steve Smale"

INTRODUCTION = (
    "This report checks every statement of the paper, and every step of its proofs. A faulty step "
    "leaves a theorem unsupported, which does not make it false, so the report also checks a "
    "repaired proof. The second table gives the standing of each result under both.",
    "The text that was checked is a conversion of the PDF, not the journal version. Where a slip "
    "may be the conversion's and not the authors', the finding says so.",
)

MAIN_RESULTS = {
    "lemma-1": "Lemma 1: the norm of the population's minimiser",
    "lemma-2": "Lemma 2: the norm of the sample's minimiser",
    "proposition-1.ii": "Proposition 1: the minimisers generalise",
    "lemma-5": "Lemma 5: one nearly solves the other's system",
    "proposition-2": "Proposition 2: they are close at the sample",
    "theorem-2": "Theorem 2: the confidence of a small sample error",
    "lemma-7.bound": "Lemma 7: the zero of a trinomial",
    "theorem-3": "Theorem 3: the bound `S` on the sample error",
    "main-result": "Main Result: the bound `E` on the error",
    "unique-minimiser": "Main Result: `E` has one minimiser, `gamma_star`",
    "corollary-2.limit": "Corollary 2: the least value of `E` tends to 0",
    "rate.E": "It does so as `m**(-theta/((theta + 2)*(t + 2)))`",
}

# The report takes the findings in this order: the gravest first.
REMARKS = {
    "theorem-2.middle-term": Remark(
        headline="The squares are dropped from the empirical error",
        cause="The proof subtracts two empirical errors as if they were means of residuals. They "
        "are means of squared residuals, whose difference carries the sum of the residuals as a "
        "factor.",
        effect="This is the paper's gravest error, and it is not on the safe side. With the "
        "factor, this route gives the printed Theorem 2 only for `gamma >= C_K`. The theorem is "
        "true all the same, by another proof.",
    ),
    "proposition-2.max-norm": Remark(
        headline="The inverse is no contraction in the maximum norm",
        lead="As tested.",
        cause="The proof passes from a bound on the matrix times a vector to the same bound on "
        "the vector. A positive semidefinite matrix allows that in the Euclidean norm only.",
        effect="The root-mean-square norm is enough for Theorem 2. Proposition 2 as printed needs "
        "the other proof, since converting back would cost a factor `sqrt(m)`.",
    ),
    "proposition-2.inverse-norm": Remark(
        headline="The inequality for the inverse is the wrong way round",
        cause="The argument needs the norm to be at most 1. The matrix is also only semidefinite, "
        "not definite.",
        effect="The slip is harmless in itself, but the repaired inequality is in the wrong norm "
        "for Proposition 2.",
        may_be_conversion=True,
    ),
    "lemma-5.own-points": Remark(
        headline="A bound at a fixed point is used at the sample's own points",
        lead="As tested.",
        cause="Lemmas 3 and 4 hold at a point that is fixed before the sample is drawn. The proof "
        "reads them as holding at all points at once, and applies them at the sample. There one "
        "summand depends on the point, and the mean is no longer the one that Hoeffding's "
        "inequality needs.",
        effect="This refutes the argument, not the lemma, and leaves [lemma-5.all-points] without "
        "a proof. The lemma is true, by another argument.",
    ),
    "source-norm": Remark(
        headline="The source norm may be infinite",
        lead="As tested.",
        cause="The regression function may have a component that the operator sends to zero, as "
        "here, or components that decay too slowly. The norm is then infinite for every `theta`.",
        effect="The Main Result and Corollary 2 need the norm to be finite. This is a strong "
        "hypothesis: for a smooth kernel it forces a smooth regression function.",
    ),
    "union-factor": Remark(
        headline="A sum becomes a product",
        cause="Theorem 2 has the sum `m + N`, and Section 4 continues with the product. The "
        "product is the larger only if both are at least 2, and the covering number is 1 for "
        "large `gamma`.",
        effect="Alone, the slip would overstate the confidence of Theorem 3. "
        "The slip in `c_0` errs the other way by more: [theorem-3.confidence] "
        "derives the confidence of Theorem 3 from Theorem 2 with the true factor.",
    ),
    "eq-2.c0": Remark(
        headline="The coefficient `c_0` is 32 times too small",
        cause="Substituting `v` into the exponent multiplies `m/128` by `32**2`, not by `32`.",
        effect="The slip is on the safe side. Inequality (2) and Theorem 3 still follow, but "
        "`v_star` is too large, and with it `S`, `gamma_star` and the least bound. The corrected "
        "column of the table of `gamma_star` shows by how much.",
    ),
    "hoeffding": Remark(
        headline="Hoeffding's inequality lacks a square",
        cause="The denominator must have the square of the bound.",
        effect="None: Lemmas 3 and 4 have the square.",
        may_be_conversion=True,
    ),
    "theorem-1.measure": Remark(
        headline="The integral operator has the wrong measure",
        lead="As tested.",
        cause="The operator is defined by an integral with `dt`. Theorem 1 needs it to integrate "
        "against the distribution of the inputs, and fails for another measure, here `mu`.",
        effect="None: the proof of Lemma 4 uses the right measure, and so does every other step "
        "here.",
    ),
    "theorem-1.isomorphism": Remark(
        headline="The operator may have a null space",
        lead="As tested.",
        cause="A semidefinite kernel can send a function to zero. Then the square root is no "
        "isomorphism, and the inverse in Theorem 1 does not exist.",
        effect="Theorem 1 is to be read without the inverse, as in [theorem-1.population]. Only "
        "the source norm is affected.",
    ),
    "square-root.unique": Remark(
        headline="An operator has more than one square root",
        lead="As tested.",
        cause="The negative of a square root is another.",
        effect="None: the positive square root is meant.",
    ),
    "radius.proportional": Remark(
        headline="The norm is not inversely proportional to `gamma`",
        lead="As tested.",
        cause="That is true of the bound `r_gamma`, and not of the norm that it bounds.",
        effect="None: the remark needs only that the norm falls as `gamma` grows.",
    ),
    "v-star.any-t": Remark(
        headline="The exponent `t` must be positive",
        cause="The paper allows every `t < 2`. Lemma 7 needs a positive exponent, and so does the "
        "covering bound, since a covering number grows as the radius shrinks.",
        effect="Only the range changes: every result is to be read for `0 < t < 2`.",
    ),
    "eq-3": Remark(
        headline="Bound (3) is false",
        cause="The braces have no operator; they are read as a maximum, as in Lemma 7, which is "
        "the most generous reading. There are then two slips, and the next two steps show "
        "that either one makes (3) false.",
        effect="Theorem 3 does not use (3). Corollary 2 quotes it, but needs only that `v_star` "
        "tends to 0, which the repaired bound still gives, more slowly.",
        may_be_conversion=True,
    ),
    "eq-3.exponent": Remark(
        headline="The exponent in (3) is upside down",
        cause="Lemma 7 gives the exponent `1/(t + 2)`, and (3) has its reciprocal.",
        effect="The printed entry falls much faster in `m` than `v_star` does. The repaired entry "
        "sets the true rate, which [rate.v] establishes.",
        may_be_conversion=True,
        part_of="eq-3",
    ),
    "eq-3.brackets": Remark(
        headline="A bracket is missing from (3)",
        cause="The factor 8 must multiply both logarithms.",
        effect="The printed entry is too small when `delta` is small. No theorem depends on it.",
        may_be_conversion=True,
        part_of="eq-3",
    ),
    "main-result.delta-zero": Remark(
        headline="The Main Result has no value at `delta == 0`",
        cause="The Main Result allows `delta == 0`, certainty, where `c_1` has no value.",
        effect="Only the range changes: the Main Result is to be read over the range of Theorem 3.",
        may_be_conversion=True,
    ),
    "gamma-star.any-source": Remark(
        headline="A regression function of zero has no `gamma_star`",
        cause="Equation (5) divides by a norm that is 0 when the regression function is. "
        "Then `A` vanishes, and `E` falls for ever and has no minimiser.",
        effect="The Main Result and Corollary 2 need `source_norm > 0`, or a positive upper bound "
        "in place of the norm.",
    ),
}

NOTES = (
    Note(
        "Section 3, proof of Proposition 1",
        "The constant is worked out from one function, but must cover the whole ball, and `M` has "
        "two meanings. The same value does cover the ball: see [proposition-1.constant].",
    ),
    Note(
        "Section 3, Lemmas 3 and 4",
        "Their denominators vanish if there is no noise, or if the regression function is zero. "
        "The steps here exclude those cases, in which the events are certain.",
    ),
    Note(
        "Sections 2 and 3, notation",
        "The first problem integrates over the inputs, and should integrate over the points. "
        "Lemma 5's proof brackets the outputs as if they were a function. Lemma 6 has an unused "
        "`epsilon`, round brackets for square ones, and a product in the wrong order. These may "
        "be the conversion's slips.",
    ),
    Note(
        "Sections 2, 3 and 6, conversion",
        "The diagram of Section 2 and the figures of Section 6 are lost. The space of samples "
        "appears as the integers, and the definitions of `R_gamma` and `r_gamma` are garbled; "
        "they are restored from their use.",
    ),
    Note(
        "Section 4, before (1)",
        "The sample error is said to satisfy (1). The logic runs the other way: `epsilon` must be "
        "large enough to bring the failure probability down to `delta`, so `v >= v_star` is what "
        "is needed. As the paper then takes equality, the result is unaffected.",
    ),
    Note(
        "Section 1, the Main Result",
        "The bound is stated for all `gamma` with one confidence. The proof treats a single "
        "`gamma`, fixed before the sample is drawn. The repaired proof covers them all at once, "
        "so `gamma` may depend on the data.",
    ),
    Note(
        "Section 4, proof of Lemma 7",
        "The slope of `phi` at 0 from the right is minus infinity when `q < 1`. What the proof "
        "uses, that the slope is negative up to the critical point, is [lemma-7.falls].",
    ),
    Note(
        "Section 4, Remark 2",
        "The remark writes `t` for `q`, which may be the conversion's slip. Newton's method also "
        "needs a good start, such as the bound of Lemma 7: from a poor one it can leave the "
        "positive axis.",
    ),
    Note(
        "Section 4, first line, and Section 5, (5)",
        "The sample error has double bars for an absolute value, and (5) has another form of the "
        "letter `rho`. Both may be the conversion's.",
    ),
)
