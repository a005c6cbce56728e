"""Certified values, integrals, series and roots, under the contract of `reals`."""
