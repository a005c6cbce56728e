"""A LaTeX or Markdown document as steps, with their context, verdicts and cache."""
