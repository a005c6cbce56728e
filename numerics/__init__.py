"""Terms, their two independent evaluators (Arb and mpmath), certified roots and γ*."""
