"""γ*, its bounds, ridge regression and the experiments."""
