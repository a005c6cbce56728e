"""Certified integrals and series, under the contract of `reals`."""
