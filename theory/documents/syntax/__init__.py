"""Reading LaTeX: tokens, macros, the rows of a display, and each formula as a term."""
