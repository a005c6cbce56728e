"""Rates as terms: the constant that proves one, and the path along which one fails."""
