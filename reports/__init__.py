"""Results as terminal text, JSON, LaTeX, HTML and figures."""
