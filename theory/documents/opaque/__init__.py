"""Quantities known only by standard rules: norms, sums, expectations, products of matrices."""
