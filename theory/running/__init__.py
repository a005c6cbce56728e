"""Scheduling, the workers, the cache, results and their certificates."""
