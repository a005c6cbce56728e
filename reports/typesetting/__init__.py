"""The parts of the typesetter in `reports.mathematics`."""
