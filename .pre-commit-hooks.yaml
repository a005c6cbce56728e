- id: lemmata
  name: lemmata
  description: Check the steps of the derivations in LaTeX and Markdown papers.
  entry: lemmata check --format concise --default-target .
  language: python
  args: []
  pass_filenames: false
  files: (?i)\.(tex|sty|cls|md|markdown|qmd|rmd|ipynb)$
