"""The certified global minimum of a formula in one name."""
