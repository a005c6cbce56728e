"""Proofs about arrays, sequences, functions and chance, by way of proofs about numbers."""
