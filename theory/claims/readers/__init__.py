"""From text or SymPy to terms, and from files to claims."""
