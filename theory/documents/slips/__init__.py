"""Whether a step that fails is a slip of the pen, and what was meant."""
