"""Finding points: samples that meet the hypotheses, and counterexamples among them."""
