"""The SymPy layer: claims as SymPy objects, and back."""
