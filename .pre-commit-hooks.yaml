- id: lemmata
  name: lemmata
  description: Check the steps of the derivations in LaTeX papers.
  entry: lemmata check --format concise
  language: python
  args: [.]
  pass_filenames: false
  files: \.(tex|sty|cls)$
