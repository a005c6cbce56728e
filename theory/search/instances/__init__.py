"""Small instances of a typed statement: tried in NumPy, shrunk, and handed to the kernel."""
