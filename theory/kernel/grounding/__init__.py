"""A typed formula at a point, as a formula about numbers with the same value and domain."""
