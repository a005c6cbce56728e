"""Steps that hold up to a constant: ≲, ≳, ≍, O, o, Ω, Θ and Õ."""
