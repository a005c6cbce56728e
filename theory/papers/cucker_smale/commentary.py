"""What the report says of the paper in words. Verdicts and values never come from here."""

from theory.papers.model import Note, Remark

INTRODUCTION = (
    "This report checks Sections 4 and 5 of the paper: Lemma 7, the bound `S` on the sample error, "
    "the bound `E` on the whole error, its minimiser `gamma_star`, and Corollary 2. "
    "Sections 2 and 3 are not checked. Theorem 2, and what the paper cites from its companion, "
    "enter the steps that need them as stated hypotheses, so nothing here vouches for them.",
    "The text that was checked is a conversion of the PDF, not the journal version. "
    "Where a slip may be the conversion's and not the authors', the finding says so.",
)

MAIN_RESULTS = {
    "lemma-7.unique-root": "Lemma 7: the trinomial has one positive zero",
    "lemma-7.bound": "Lemma 7: the bound on that zero",
    "theorem-3.confidence": "Theorem 3 follows from Theorem 2",
    "main-result.bound": "The bound `E` follows from Theorem 3",
    "unique-minimiser": "The bound `E` has one minimiser, `gamma_star`",
    "corollary-2.limit": "Corollary 2: the least bound tends to 0",
    "rate.E": "It does so as `m**(-theta/((theta + 2)*(t + 2)))`",
}

REMARKS = {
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
    "v-star.any-t": Remark(
        headline="The exponent `t` must be positive",
        cause="The paper allows every `t < 2`. Lemma 7 needs a positive exponent, and so does the "
        "covering bound, since a covering number grows as the radius shrinks.",
        effect="Only the range changes: every result is to be read for `0 < t < 2`.",
    ),
    "eq-3": Remark(
        headline="Bound (3) is false",
        cause="The braces have no operator; they are read as a maximum, as in Lemma 7, which is "
        "the most generous reading. There are then two slips, and the next two findings show "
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
    ),
    "eq-3.brackets": Remark(
        headline="A bracket is missing from (3)",
        cause="The factor 8 must multiply both logarithms.",
        effect="The printed entry is too small when `delta` is small. No theorem depends on it.",
        may_be_conversion=True,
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
        "Section 5, the Main Result and Corollary 2",
        "The norm `source_norm` is treated as a number, but it can be infinite for every `theta`, "
        "and then `E` is infinite too. Its finiteness is a missing hypothesis, and a strong one: "
        "for a smooth kernel it forces a smooth regression function. Every step here assumes it.",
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
        "`gamma`, fixed before the sample is drawn.",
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
