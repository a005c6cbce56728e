"""Types, the table of operators, and the tree of terms."""
