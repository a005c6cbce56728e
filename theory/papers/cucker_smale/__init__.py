"""Cucker and Smale's paper on the best regularization parameter: as printed, and repaired."""
