"""Markdown and notebooks, as the tokens that the same text would have in LaTeX."""
