"""Whether a relation fails at ordinary instances, and whether a changed one holds there."""
