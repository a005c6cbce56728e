"""Inequalities between polynomials and radicals, by certificates that need no solver."""
