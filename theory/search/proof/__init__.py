"""Finding proofs. `prover` holds the order of the methods; each method is one module."""
